//! `--json`: frames out as lines, moves in as words. This is how a bot in any language plays.

use std::{
    io::{self, BufRead, ErrorKind},
    thread,
};

use anyhow::Context;
use snake_cli::warn;
use snake_protocol::{Intent, Join, Standing, Turn};
use tokio::{io::AsyncWriteExt, sync::mpsc};

use crate::{
    app::other_settings,
    link::{Event, Link, Trouble},
    recording::Recorder,
};

pub async fn run(
    mut link: Link,
    asked: &Join,
    once: bool,
    recorder: Option<&mut Recorder>,
) -> anyhow::Result<()> {
    let stop = snake_cli::stop_signal(false)?;
    let result = tokio::select! {
        result = relay(&mut link, asked, once, recorder) => result,
        () = stop => Ok(()),
    };
    link.leave().await;
    result
}

async fn relay(
    link: &mut Link,
    asked: &Join,
    once: bool,
    mut recorder: Option<&mut Recorder>,
) -> anyhow::Result<()> {
    let (mut stdout, mut words) = (tokio::io::stdout(), read_words());
    // Until the first frame there is no snake to steer, so moves piped in wait for it.
    let (mut started, mut warned) = (false, false);
    loop {
        let event = tokio::select! {
            event = link.next() => event,
            Some(word) = words.recv(), if started => {
                match (word.as_str(), word.parse()) {
                    (_, Ok(direction)) => link.send(Intent::Turn(Turn::next_tick(direction))),
                    ("respawn", _) => link.send(Intent::Respawn),
                    ("quit", _) => return Ok(()),
                    ("", _) => {}
                    _ => warn(format_args!("ignored {word:?}; send up, down, left, right, respawn or quit")),
                }
                continue;
            }
        };
        let snapshot = match event {
            Event::Snapshot(snapshot) => snapshot,
            Event::Failed(error) => return Err(error),
            Event::Joined(room) if !started => {
                other_settings(asked, &room).into_iter().for_each(warn);
                continue;
            }
            Event::Trouble(Some(Trouble::Reconnecting(why))) => {
                warn(format_args!("{why}; reconnecting"));
                continue;
            }
            Event::Joined(_) | Event::Trouble(_) => continue,
        };
        started = true;
        if let (Some(Standing::Unsaved(why)), false) = (&snapshot.standing, warned) {
            warn(format_args!("warning: a score was not saved: {why}"));
            warned = true;
        }
        if recorder
            .as_mut()
            .is_some_and(|recorder| recorder.stopped_at(&snapshot))
        {
            warn("the recording has stopped: its file cannot be written");
        }
        let printed = async {
            stdout
                .write_all(snapshot.line().as_bytes())
                .await
                .and(stdout.flush().await)
        };
        match printed.await {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            printed => printed.context("cannot write to standard output")?,
        }
        if once && snapshot.your_run_is_over() {
            return Ok(());
        }
    }
}

/// Read on a thread that is never joined, since a read of stdin cannot be cancelled.
fn read_words() -> mpsc::Receiver<String> {
    let (sender, words) = mpsc::channel(16);
    thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| {
            sender.blocking_send(encoding_rs::UTF_8.decode(&line).0.trim().to_lowercase())
        })
    });
    words
}
