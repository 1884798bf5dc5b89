//! A visitor's channel: what they asked for, then the game, then their terminal back.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, anyhow, bail};
use clap::{CommandFactory, FromArgMatches, Parser};
use russh::{Channel, ChannelMsg, ChannelReadHalf, ChannelWriteHalf, server::Msg};
use snake_client::{
    app::{App, Invitation},
    console::{Console, ENTER_SCREEN, Input, LEAVE_SCREEN},
    driver::Driver,
    flags::PlayFlags,
    key::Key,
    link::Endpoint,
    preferences::Preferences,
    view::WindowSize,
};
use snake_protocol::{Invalid, Name, Rate, RateLimiter};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, timeout, timeout_at},
};
use tokio_util::sync::CancellationToken;

use crate::keyboard::Keyboard;

/// Every cell costs the door time at every frame.
const LARGEST_WINDOW: WindowSize = WindowSize {
    cols: 240,
    rows: 80,
};
/// Keys and resizes. It is under the server's limit on messages, and above any keyboard's repeat.
const INPUT_RATE: Rate = Rate {
    burst: 64,
    interval: Duration::from_millis(16),
};
/// A visitor who takes no output for this long is dropped.
pub const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// SSH's number for that stream.
const STDERR: u32 = 1;

type Output = ChannelWriteHalf<Msg>;

/// Play Snake over SSH. Your SSH user name is your name in the game.
#[derive(Parser)]
#[command(name = "ssh -t NAME@HOST --")]
struct Options {
    #[command(flatten)]
    flags: PlayFlags,
}

pub struct Visitor {
    pub name: Name,
    pub server: Endpoint,
    pub channel: Channel<Msg>,
}

/// What an SSH client asks for before the game starts.
struct SessionRequest {
    door: SocketAddr,
    /// None if it has asked for no terminal.
    window: Option<WindowSize>,
    has_colour: bool,
    command: String,
}

impl Visitor {
    /// `door` is the address that the visitor reached.
    pub async fn run(
        self,
        door: SocketAddr,
        login_deadline: Instant,
        shutdown: &CancellationToken,
    ) {
        let (mut input, output) = self.channel.split();
        let reading = read_request(&mut input, door);
        let Ok(Some(request)) = timeout_at(login_deadline, reading).await else {
            return;
        };
        let exit = play(self.name, self.server, &request, input, &output, shutdown).await;
        // A visitor who has gone, or has stalled, gets no goodbye.
        let _ = timeout(WRITE_TIMEOUT, report_exit(&output, &request, exit)).await;
    }
}

async fn read_request(input: &mut ChannelReadHalf, door: SocketAddr) -> Option<SessionRequest> {
    let mut request = SessionRequest {
        door,
        window: None,
        has_colour: true,
        command: String::new(),
    };
    loop {
        match input.wait().await? {
            ChannelMsg::RequestPty {
                col_width,
                row_height,
                ..
            } => {
                request.window = Some(window_size(col_width, row_height));
            }
            ChannelMsg::SetEnv {
                variable_name,
                variable_value,
                ..
            } if variable_name == "NO_COLOR" => {
                request.has_colour = variable_value.is_empty();
            }
            ChannelMsg::Exec { command, .. } => {
                request.command = String::from_utf8_lossy(&command).into();
                return Some(request);
            }
            ChannelMsg::RequestShell { .. } => return Some(request),
            _ => {}
        }
    }
}

fn window_size(cols: u32, rows: u32) -> WindowSize {
    WindowSize {
        cols: cols.min(LARGEST_WINDOW.cols.into()) as u16,
        rows: rows.min(LARGEST_WINDOW.rows.into()) as u16,
    }
}

/// Returns what is to be printed afterwards.
async fn play(
    name: Name,
    server: Endpoint,
    request: &SessionRequest,
    input: ChannelReadHalf,
    output: &Output,
    shutdown: &CancellationToken,
) -> anyhow::Result<Option<String>> {
    let words =
        shlex::split(&request.command).ok_or_else(|| Invalid("a quote is not closed".into()))?;
    let flags = match parse_flags(words) {
        Ok(flags) => flags,
        Err(error) if error.use_stderr() => bail!(snake_cli::usage_error(&error)),
        Err(help) => return Ok(Some(help.to_string())),
    };
    let window = request
        .window
        .context("Snake needs a terminal; add -t to your ssh command")?;
    let app = App::new(
        name,
        flags.app_options(Some(Invitation::Ssh(request.door.into()))),
        Preferences::default(),
    );
    let mut driver = Driver::connect(app, server, &flags)
        .await
        .map_err(hide_server_address)?;

    let (console, terminal) = Console::new(window, request.has_colour);
    // When the keys end, the console takes it as Ctrl-C.
    let keys = KeyForwarder::new(terminal.input).run(input);
    tokio::spawn(shutdown.clone().run_until_cancelled_owned(keys));
    let (exit, _written) =
        tokio::join!(driver.run(console), forward_frames(terminal.output, output));
    if shutdown.is_cancelled() {
        bail!("the host has closed the SSH door; try again later");
    }
    exit
}

fn parse_flags(words: Vec<String>) -> Result<PlayFlags, clap::Error> {
    let parser = Options::command()
        .no_binary_name(true)
        .term_width(80)
        // The door's own environment is not the visitor's.
        .mut_args(|arg| arg.env(None));
    let matches = parser.try_get_matches_from(words)?;
    Ok(Options::from_arg_matches(&matches)?.flags)
}

/// A refusal is for the visitor. A failure to reach the server is for the host.
fn hide_server_address(error: anyhow::Error) -> anyhow::Error {
    if snake_cli::refusal_reason(&error).is_some() {
        return error;
    }
    tracing::warn!("{error}");
    anyhow!("the game server behind this door is not answering; tell the host")
}

/// Ends the channel as a program would end: with its last words and its exit code.
async fn report_exit(
    output: &Output,
    request: &SessionRequest,
    exit: anyhow::Result<Option<String>>,
) -> Result<(), russh::Error> {
    let line_end = if request.window.is_some() {
        "\r\n"
    } else {
        "\n"
    };
    let with_line_ends =
        |text: &str| -> String { text.lines().flat_map(|line| [line, line_end]).collect() };
    match exit {
        Ok(text) => {
            output
                .data_bytes(with_line_ends(&text.unwrap_or_default()))
                .await?;
            output.exit_status(0).await?;
        }
        Err(error) => {
            let text = snake_cli::error_line(format_args!("{error:#}"));
            output
                .extended_data_bytes(STDERR, with_line_ends(text.as_str()))
                .await?;
            output
                .exit_status(snake_cli::exit_code(&error).into())
                .await?;
        }
    }
    output.eof().await?;
    output.close().await
}

async fn forward_frames(
    mut frames: mpsc::Receiver<Vec<u8>>,
    output: &Output,
) -> anyhow::Result<()> {
    let write = async |bytes: Vec<u8>| -> anyhow::Result<()> {
        timeout(WRITE_TIMEOUT, output.data_bytes(bytes)).await??;
        Ok(())
    };
    write(ENTER_SCREEN.into()).await?;
    while let Some(frame) = frames.recv().await {
        write(frame).await?;
    }
    write(LEAVE_SCREEN.into()).await
}

/// Carries a visitor's keys and resizes to their console, within a rate limit.
struct KeyForwarder {
    console: mpsc::Sender<Input>,
    keyboard: Keyboard,
    limiter: RateLimiter,
}

type Forwarded = Result<(), mpsc::error::SendError<Input>>;

impl KeyForwarder {
    fn new(console: mpsc::Sender<Input>) -> Self {
        Self {
            console,
            keyboard: Keyboard::default(),
            limiter: RateLimiter::new(INPUT_RATE, Instant::now().into_std()),
        }
    }

    /// Until the channel or the console closes.
    async fn run(mut self, mut input: ChannelReadHalf) -> Forwarded {
        loop {
            let message = match self.keyboard.timeout() {
                Some(time) => timeout(time, input.wait()).await,
                None => Ok(input.wait().await),
            };
            match message {
                Ok(Some(ChannelMsg::Data { data })) => {
                    for key in self.keyboard.feed(&data) {
                        self.send_key(key).await?;
                    }
                }
                Ok(Some(ChannelMsg::WindowChange {
                    col_width,
                    row_height,
                    ..
                })) => {
                    self.send_resize(window_size(col_width, row_height)).await?;
                }
                Ok(Some(ChannelMsg::Close) | None) => return Ok(()),
                Ok(Some(_)) => {}
                Err(_elapsed) => {
                    if let Some(key) = self.keyboard.flush() {
                        self.send_key(key).await?;
                    }
                }
            }
        }
    }

    /// Past the limit it is dropped, unless it is Ctrl-C.
    async fn send_key(&mut self, key: Key) -> Forwarded {
        if key == Key::Interrupt || self.try_acquire() {
            self.console.send(Input::Key(key)).await?;
        }
        Ok(())
    }

    /// Past the limit it waits, since the last size is the one that counts.
    async fn send_resize(&mut self, size: WindowSize) -> Forwarded {
        while !self.try_acquire() {
            sleep(INPUT_RATE.interval).await;
        }
        self.console.send(Input::Resize(size)).await
    }

    fn try_acquire(&mut self) -> bool {
        self.limiter.try_acquire(Instant::now().into_std())
    }
}
