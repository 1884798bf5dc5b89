//! A bot that is a program: a line of JSON in, a direction out.

use std::{io::ErrorKind, path::Path, process::ExitStatus, time::Duration};

use anyhow::{anyhow, bail};
use bytes::Bytes;
use snake_client::{json, snapshot::Snapshot};
use snake_protocol::Direction;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{ChildStdin, ChildStdout},
};

use super::{
    fault::{Fault, FaultKind, quoted},
    options::{BotOptions, START_TIMEOUT},
    process::Process,
};

/// A line that is longer counts as several.
const MAX_LINE_BYTES: usize = 4 << 10;

pub struct Program {
    process: Process,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    state: State,
    /// What is left to write of the last frame, and what has been read of its answer. They are here
    /// so that an exchange that runs out of time can be taken up again.
    unsent: Bytes,
    line: Vec<u8>,
}

enum State {
    Starting,
    Idle,
    /// It has not answered the last frame, and gets no other until it has.
    Late,
    Exited {
        status: Option<ExitStatus>,
        fault: Fault,
    },
}

impl Program {
    pub fn start(words: &[String], options: &BotOptions) -> anyhow::Result<Self> {
        let command = &words[0];
        let started = Process::start(words, options.seed, options.stderr);
        let (process, stdin, stdout) = started.map_err(|error| {
            if Path::new(command).is_file() {
                anyhow!(
                    "{command} cannot be run by itself ({error}); give the whole command in quotes, such as \"python3 bot.py\" or \"./bot\""
                )
            } else if error.kind() == ErrorKind::NotFound {
                anyhow!("there is no program called {command}; a bot is easy, normal, hard, a command in quotes or an http:// URL")
            } else {
                anyhow!("{command}: {error}")
            }
        })?;
        Ok(Self {
            process,
            stdin,
            stdout: BufReader::new(stdout),
            state: State::Starting,
            unsent: Bytes::new(),
            line: Vec::new(),
        })
    }

    /// A program that fails without having read anything cannot start. Whatever else it does wrong
    /// is for the games to show.
    pub async fn check(mut self, frame: &Snapshot) -> anyhow::Result<()> {
        let _ = self.ask(frame, START_TIMEOUT).await;
        if let State::Exited { status, fault } = &self.state
            && status.is_some_and(|status| !status.success())
            && self.has_unread_input()
        {
            bail!("it {}; run it by itself to see more", fault.what);
        }
        self.stop().await;
        Ok(())
    }

    /// Only Linux says what is waiting in a pipe to the end that writes.
    fn has_unread_input(&self) -> bool {
        #[cfg(target_os = "linux")]
        if rustix::io::ioctl_fionread(&self.stdin).is_ok_and(|count| count > 0) {
            return true;
        }
        !self.unsent.is_empty()
    }

    pub async fn ask(&mut self, frame: &Snapshot, timeout: Duration) -> Result<Direction, Fault> {
        let mut timeout = timeout;
        match &self.state {
            State::Exited { fault, .. } => return Err(fault.clone()),
            State::Starting => timeout = timeout.max(START_TIMEOUT),
            State::Late => drop(self.finish_exchange(timeout).await?),
            State::Idle => {}
        }
        self.unsent = json::frame_line(frame).into();
        let answer = self.finish_exchange(timeout).await?;
        let has_said_more = self.discard_output();

        let complaint = match answer.parse() {
            Ok(direction) if !has_said_more => return Ok(direction),
            Ok(_) => "printed more than one line for a move".into(),
            Err(_) => format!("answered {}, not up, down, left or right", quoted(&answer)),
        };
        let what = format!("{complaint}; print anything else to stderr");
        Err(Fault::new(FaultKind::Error, what))
    }

    async fn finish_exchange(&mut self, timeout: Duration) -> Result<String, Fault> {
        self.state = State::Late;
        match tokio::time::timeout(timeout, self.exchange()).await {
            Ok(Some(answer)) => {
                self.state = State::Idle;
                Ok(answer)
            }
            Ok(None) => Err(self.on_exit().await),
            Err(_elapsed) => {
                let what = if self.has_unread_input() {
                    "did not read its frame"
                } else {
                    "did not answer"
                };
                let what = format!("{what} within {} ms", timeout.as_millis());
                Err(Fault::new(FaultKind::Timeout, what))
            }
        }
    }

    /// The next line that is not blank. None if the program has closed either pipe.
    async fn exchange(&mut self) -> Option<String> {
        self.stdin.write_all_buf(&mut self.unsent).await.ok()?;
        loop {
            let room = MAX_LINE_BYTES - self.line.len();
            let mut limited = (&mut self.stdout).take(room as u64);
            limited.read_until(b'\n', &mut self.line).await.ok()?;
            if self.line.is_empty() {
                return None;
            }
            let line = std::mem::take(&mut self.line);
            let (text, ..) = encoding_rs::UTF_8.decode(&line);
            if !text.trim().is_empty() {
                return Some(text.into());
            }
        }
    }

    /// Drops what came along with an answer, so that it is not taken for the next. True if that was
    /// anything but space.
    fn discard_output(&mut self) -> bool {
        let extra = self.stdout.buffer();
        let has_text = !extra.trim_ascii().is_empty();
        self.stdout.consume(extra.len());
        has_text
    }

    async fn on_exit(&mut self) -> Fault {
        let status = self.process.stop().await;
        let mut what = match status {
            Some(status) => match status.code() {
                Some(code) => format!("exited with code {code}"),
                None => format!("was ended by {status}"),
            },
            None => "closed its stdin or stdout".into(),
        };
        let stderr = self.process.stderr();
        if let Some(last_words) = String::from_utf8_lossy(&stderr).trim().lines().last() {
            what += &format!(", saying: {}", last_words.trim());
        }
        let fault = Fault::new(FaultKind::Exit, what);
        self.state = State::Exited {
            status,
            fault: fault.clone(),
        };
        fault
    }

    /// Returns the end of its stderr.
    pub async fn stop(mut self) -> Vec<u8> {
        drop(self.stdin);
        self.process.stop().await;
        self.process.stderr()
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use snake_protocol::Name;

    use super::*;
    use crate::{bot::Stderr, round::Round, terms::Terms};

    const PATIENCE: Duration = Duration::from_secs(30);

    fn shell(script: &str) -> Program {
        let options = BotOptions {
            seed: 1,
            seat: 0,
            game_id: String::new(),
            timeout: PATIENCE,
            stderr: Stderr::Kept,
        };
        Program::start(&["sh", "-c", script].map(String::from), &options).unwrap()
    }

    async fn ask(program: &mut Program, timeout: Duration) -> Result<Direction, FaultKind> {
        let round = Round::new(&Terms::default(), 1, vec![Name::sanitized("ada")]).unwrap();
        let answer = program.ask(&round.snapshot(), timeout).await;
        answer.map_err(|fault| fault.kind)
    }

    #[tokio::test]
    async fn a_late_answer_is_never_taken_for_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let gate = folder.path().join("gate");
        let mut program = shell(&format!(
            "read f; echo left; read f; printf u; until [ -e '{}' ]; do sleep 0.01; done; echo p
             read f; echo down",
            gate.display()
        ));
        assert_eq!(ask(&mut program, PATIENCE).await, Ok(Direction::Left));
        for _ in 0..3 {
            let answer = ask(&mut program, Duration::from_millis(20)).await;
            assert_eq!(answer, Err(FaultKind::Timeout));
        }
        std::fs::write(gate, "").unwrap();
        assert_eq!(ask(&mut program, PATIENCE).await, Ok(Direction::Down));
    }

    #[tokio::test]
    async fn case_space_line_ends_and_a_byte_order_mark_do_not_matter() {
        let mut program = shell(
            r"read f; printf '\357\273\277Up\r\n'; read f; printf '\n LEFT \n\n'; read f; printf down",
        );
        for direction in [Direction::Up, Direction::Left, Direction::Down] {
            assert_eq!(ask(&mut program, PATIENCE).await, Ok(direction));
        }
        assert_eq!(ask(&mut program, PATIENCE).await, Err(FaultKind::Exit));
    }

    #[tokio::test]
    async fn only_the_end_of_a_flood_on_stderr_is_kept() {
        let mut program = shell("read f; head -c 5000000 /dev/zero >&2; echo end >&2; echo up");
        assert_eq!(ask(&mut program, PATIENCE).await, Ok(Direction::Up));
        let stderr = program.stop().await;
        assert_eq!(stderr.len(), 256 << 10);
        assert!(stderr.ends_with(b"end\n"));
    }
}
