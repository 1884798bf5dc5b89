//! A visitor's channel: what they asked for, then the game, then their terminal back.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::{CommandFactory, FromArgMatches, Parser};
use russh::{Channel, ChannelMsg, ChannelReadHalf, ChannelWriteHalf, server::Msg};
use snake_client::{
    app::{App, Key},
    console::{Console, ENTER_SCREEN, Input, LEAVE_SCREEN, Plug},
    driver::Driver,
    flags::PlayFlags,
    link::Endpoint,
};
use snake_protocol::{Invalid, Name, Text};
use snake_server::net::Rate;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, timeout, timeout_at},
};
use tokio_util::sync::CancellationToken;

use crate::keyboard::{ESCAPE_TIME, Keyboard};

/// Columns and rows. Every cell costs the door time at every frame.
const LARGEST_WINDOW: (u32, u32) = (240, 80);
/// Keys and resizes. It is under the server's limit on messages, and above any keyboard's repeat.
const INPUTS: Rate = Rate {
    burst: 64,
    interval: Duration::from_millis(16),
};
/// A visitor who takes no output for this long is dropped.
const STALLED: Duration = Duration::from_secs(30);

/// Play Snake over SSH. Your SSH user name is your name in the game.
#[derive(Parser)]
#[command(name = "ssh -t NAME@HOST --")]
struct Options {
    #[command(flatten)]
    flags: PlayFlags,
}

pub struct Visitor {
    pub name: Name,
    pub endpoint: Endpoint,
    pub channel: Channel<Msg>,
}

/// What a visitor says before the game starts.
#[derive(Default)]
struct Wish {
    window: Option<(u16, u16)>,
    no_colour: bool,
    command: String,
}

impl Visitor {
    /// None if the visitor went, or stalled, before a goodbye.
    pub async fn run(self, deadline: Instant, stopping: &CancellationToken) -> Option<()> {
        let (mut input, output) = self.channel.split();
        let wish = timeout_at(deadline, read_wish(&mut input)).await.ok()??;
        let result = play(self.name, self.endpoint, &wish, input, &output, stopping).await;
        let (code, text) = match result {
            Ok(farewell) => (0, farewell),
            Err(error) => (
                snake_cli::exit_code(&error),
                Some(Text::new(format!("{error:#}")).to_string()),
            ),
        };
        let line_end = if wish.window.is_some() { "\r\n" } else { "\n" };
        let text: String = text
            .iter()
            .flat_map(|text| text.lines())
            .flat_map(|line| [line, line_end])
            .collect();
        let goodbye = async {
            // 1 is SSH's number for stderr.
            match code {
                0 => output.data_bytes(text).await?,
                _ => output.extended_data_bytes(1, text).await?,
            }
            output.exit_status(code.into()).await?;
            output.eof().await?;
            output.close().await
        };
        timeout(STALLED, goodbye).await.ok()?.ok()
    }
}

async fn read_wish(input: &mut ChannelReadHalf) -> Option<Wish> {
    let mut wish = Wish::default();
    loop {
        match input.wait().await? {
            ChannelMsg::RequestPty {
                col_width,
                row_height,
                ..
            } => wish.window = Some(window(col_width, row_height)),
            ChannelMsg::SetEnv {
                variable_name,
                variable_value,
                ..
            } if variable_name == "NO_COLOR" => {
                wish.no_colour = !variable_value.is_empty();
            }
            ChannelMsg::Exec { command, .. } => {
                return Some(Wish {
                    command: String::from_utf8_lossy(&command).into(),
                    ..wish
                });
            }
            ChannelMsg::RequestShell { .. } => return Some(wish),
            _ => {}
        }
    }
}

fn window(cols: u32, rows: u32) -> (u16, u16) {
    (
        cols.min(LARGEST_WINDOW.0) as u16,
        rows.min(LARGEST_WINDOW.1) as u16,
    )
}

async fn play(
    name: Name,
    endpoint: Endpoint,
    wish: &Wish,
    input: ChannelReadHalf,
    output: &ChannelWriteHalf<Msg>,
    stopping: &CancellationToken,
) -> anyhow::Result<Option<String>> {
    let words =
        shlex::split(&wish.command).ok_or_else(|| Invalid("a quote is not closed".into()))?;
    // The door's own environment is not the visitor's.
    let parser = Options::command()
        .no_binary_name(true)
        .term_width(80)
        .mut_args(|arg| arg.env(None));
    let flags = match parser.try_get_matches_from(words) {
        Ok(matches) => Options::from_arg_matches(&matches)?.flags,
        Err(error) if error.use_stderr() => bail!(snake_cli::usage(&error)),
        Err(help) => return Ok(Some(help.to_string())),
    };
    let (cols, rows) = wish
        .window
        .context("Snake needs a terminal; add -t to your ssh command")?;
    let app = App::new(name, &flags, Default::default(), true, !wish.no_colour);
    let mut driver = Driver::enter(app, endpoint, &flags)
        .await
        .map_err(|error| match snake_cli::reason(&error) {
            Some(_) => error,
            None => {
                tracing::warn!("{error}");
                anyhow!("the game server behind this door is not answering; tell the host")
            }
        })?;

    let (
        console,
        Plug {
            input: keys,
            output: frames,
        },
    ) = Console::new(cols, rows, !wish.no_colour);
    // When the keys end, the console takes it as Ctrl-C.
    tokio::spawn(
        stopping
            .clone()
            .run_until_cancelled_owned(forward_keys(input, keys)),
    );
    let (result, _) = tokio::join!(driver.run(console), forward_frames(frames, output));
    if stopping.is_cancelled() {
        bail!("the host has closed the SSH door; try again later");
    }
    result
}

async fn forward_keys(mut input: ChannelReadHalf, console: mpsc::Sender<Input>) -> Option<()> {
    let (mut keyboard, mut allowance) = (Keyboard::default(), Instant::now());
    loop {
        let keys: Vec<Key> = tokio::select! {
            message = input.wait() => match message? {
                ChannelMsg::Data { data } => data.iter().filter_map(|&byte| keyboard.feed(byte)).collect(),
                ChannelMsg::WindowChange { col_width, row_height, .. } => {
                    // Slowed rather than dropped, since the last size is the one that counts.
                    while !INPUTS.spend(&mut allowance) {
                        sleep(INPUTS.interval).await;
                    }
                    let (cols, rows) = window(col_width, row_height);
                    console.send(Input::Resize { cols, rows }).await.ok()?;
                    continue;
                }
                ChannelMsg::Close => return None,
                _ => continue,
            },
            () = sleep(ESCAPE_TIME), if keyboard.is_mid_sequence() => keyboard.flush().into_iter().collect(),
        };
        for key in keys
            .into_iter()
            .filter(|&key| key == Key::Interrupt || INPUTS.spend(&mut allowance))
        {
            console.send(Input::Key(key)).await.ok()?;
        }
    }
}

async fn forward_frames(
    mut frames: mpsc::Receiver<Vec<u8>>,
    output: &ChannelWriteHalf<Msg>,
) -> Option<()> {
    let write = async |bytes: Vec<u8>| timeout(STALLED, output.data_bytes(bytes)).await.ok()?.ok();
    write(ENTER_SCREEN.into()).await?;
    while let Some(frame) = frames.recv().await {
        write(frame).await?;
    }
    write(LEAVE_SCREEN.into()).await
}
