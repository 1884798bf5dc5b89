//! A visitor's channel: what they asked for, then the game, then their terminal back.

use std::{collections::HashMap, net::SocketAddr, time::Duration};

use anyhow::{Context, bail};
use clap::{CommandFactory, FromArgMatches, Parser};
use russh::{Channel, ChannelMsg, ChannelReadHalf, ChannelWriteHalf, Pty, server::Msg};
use snake_client::{
    app::{App, Invitation, flags::PlayFlags, preferences::Preferences},
    link::Endpoint,
    shell::{
        console::{Console, ENTER_SCREEN, LEAVE_SCREEN},
        driver::Driver,
    },
    view::{WindowSize, colour_depth::ColourDepth, look::best_theme},
};
use snake_protocol::{Invalid, Name};
use tokio::{
    sync::mpsc,
    time::{Instant, timeout, timeout_at},
};
use tokio_util::sync::CancellationToken;

use crate::{capacity::Place, input::InputForwarder};

/// The only variables that a visitor's environment is read for.
const TERMINAL_VARIABLES: [&str; 5] = ["NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE", "LANG"];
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
    /// The size of its terminal, if it has asked for one.
    window: Option<WindowSize>,
    /// Its terminal's modes say that it takes UTF-8.
    has_utf8_mode: bool,
    variables: HashMap<String, String>,
    command: String,
}

impl SessionRequest {
    /// Some clients tell it by their terminal's modes, and some by their locale.
    fn has_utf8(&self) -> bool {
        let is_utf8 = |value: &String| value.to_lowercase().replace('-', "").ends_with("utf8");
        self.has_utf8_mode || self.variables.values().any(is_utf8)
    }
}

impl Visitor {
    /// `door` is the address that the visitor reached.
    pub async fn run(
        self,
        mut place: Place,
        door: SocketAddr,
        login_deadline: Instant,
        shutdown: &CancellationToken,
    ) {
        let (mut input, output) = self.channel.split();
        let reading = read_request(&mut input, door, &mut place);
        let Ok(Some(request)) = timeout_at(login_deadline, reading).await else {
            return;
        };
        let keys = InputForwarder::new(input, place);
        let exit = play(self.name, self.server, &request, keys, &output, shutdown).await;
        // A visitor who has gone, or has stalled, gets no goodbye.
        let _ = timeout(WRITE_TIMEOUT, report_exit(&output, &request, exit)).await;
    }
}

async fn read_request(
    input: &mut ChannelReadHalf,
    door: SocketAddr,
    place: &mut Place,
) -> Option<SessionRequest> {
    let mut request = SessionRequest {
        door,
        window: None,
        has_utf8_mode: false,
        variables: HashMap::new(),
        command: String::new(),
    };
    loop {
        match input.wait().await? {
            ChannelMsg::RequestPty {
                term,
                col_width,
                row_height,
                terminal_modes,
                ..
            } => {
                request.has_utf8_mode = terminal_modes.contains(&(Pty::IUTF8, 1));
                request.window = Some(place.fit_window(col_width, row_height));
                request.variables.insert("TERM".into(), term);
            }
            ChannelMsg::SetEnv {
                variable_name,
                variable_value,
                ..
            } if TERMINAL_VARIABLES.contains(&variable_name.as_str()) => {
                request.variables.insert(variable_name, variable_value);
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

/// Returns what is to be printed afterwards.
async fn play(
    name: Name,
    server: Endpoint,
    request: &SessionRequest,
    keys: InputForwarder,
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
    let colours = ColourDepth::of(&request.variables);
    let invitation = Invitation::Ssh(request.door.into());
    let theme = best_theme(colours, request.has_utf8());
    let options = flags.app_options(Some(invitation), theme);
    let app = App::new(name, options, Preferences::default());
    let mut driver = Driver::new(app, server);
    driver.join_as_flagged(&flags).await?;

    let (mut console, terminal) = Console::new(window, colours);
    console.draws_between_ticks = false;
    // When the keys end, the console ends the game.
    let keys = keys.run(terminal.input);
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
        if !frame.is_empty() {
            write(frame).await?;
        }
    }
    write(LEAVE_SCREEN.into()).await
}
