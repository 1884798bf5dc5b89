//! A bot that is a program: a line of JSON in, a direction out.

use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use snake_client::{json, link::snapshot::Snapshot};
use snake_protocol::Direction;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{ChildStdin, ChildStdout},
    time::{Instant, timeout_at},
};

use super::{
    fault::{Answer, Fault, FaultKind, quoted},
    options::{BotOptions, START_TIMEOUT},
};
use crate::launch::{self, Launch, Process};

/// A line that is longer counts as several.
const MAX_LINE_BYTES: usize = 4 << 10;
/// A line that is no direction is a wrong answer, unless a direction follows it within this time.
const GRACE: Duration = Duration::from_secs(2);
/// That wait can run past a move's time, to keep a slow bot in step, but by only this much in a game.
const MAX_OVERTIME: Duration = Duration::from_secs(4);
/// After so many wrong answers on end, no direction is expected to follow the next.
const WRONG_ANSWERS_WAITED_ON: u32 = 2;

pub struct Program {
    process: Process,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    state: State,
    /// What is left to write of the last frame, and what has been read of its answer. They are here
    /// so that an exchange that runs out of time can be taken up again.
    unsent: Bytes,
    line: Vec<u8>,
    /// The first line that was no direction, since the last frame was sent.
    stray_line: Option<String>,
    wrong_answers_on_end: u32,
    has_printed: bool,
    /// For a move other than the first.
    move_timeout: Duration,
    overtime_left: Duration,
}

enum State {
    Starting,
    Idle,
    /// It has not answered the last frame, and gets no other until it has.
    Late,
    Exited(Fault),
}

impl Program {
    pub fn start(launch: &Launch, options: &BotOptions) -> anyhow::Result<Self> {
        let (process, stdin, stdout) = Process::start(launch, options.seed, options.stderr)?;
        Ok(Self {
            process,
            stdin,
            stdout: BufReader::new(stdout),
            state: State::Starting,
            unsent: Bytes::new(),
            line: Vec::new(),
            stray_line: None,
            wrong_answers_on_end: 0,
            has_printed: false,
            move_timeout: options.timeout,
            overtime_left: MAX_OVERTIME,
        })
    }

    pub fn is_starting(&self) -> bool {
        matches!(self.state, State::Starting)
    }

    /// Only Linux says what is waiting in a pipe to the end that writes.
    fn has_unread_input(&self) -> bool {
        #[cfg(target_os = "linux")]
        if rustix::io::ioctl_fionread(&self.stdin).is_ok_and(|count| count > 0) {
            return true;
        }
        !self.unsent.is_empty()
    }

    pub async fn ask(&mut self, frame: &Snapshot, timeout: Duration) -> Answer {
        let mut answer = Answer::from(self.ask_for_direction(frame, timeout).await);
        if answer.direction.is_some() {
            self.discard_output();
            answer.fault = self.stray_line.take().map(|line| {
                misprint(format!(
                    "printed more than one line for a move, and {} was skipped",
                    quoted(&line)
                ))
            });
        }
        answer
    }

    async fn ask_for_direction(
        &mut self,
        frame: &Snapshot,
        timeout: Duration,
    ) -> Result<Direction, Fault> {
        let mut timeout = timeout;
        match &self.state {
            State::Exited(fault) => return Err(fault.clone()),
            State::Starting => timeout = timeout.max(START_TIMEOUT),
            State::Late => self.catch_up(timeout).await?,
            State::Idle => {}
        }
        self.discard_output();
        let earlier_line = self.stray_line.take();
        self.unsent = json::frame_line(frame).into();
        let direction = self.wait_for_direction(timeout).await?;
        self.stray_line = earlier_line.or(self.stray_line.take());
        Ok(direction)
    }

    /// Waits for the answer to the last frame, and drops it.
    async fn catch_up(&mut self, timeout: Duration) -> Result<(), Fault> {
        match self.wait_for_direction(timeout).await {
            Err(fault) if !matches!(self.state, State::Idle) => return Err(fault),
            _ => {}
        }
        self.stray_line = None;
        Ok(())
    }

    async fn wait_for_direction(&mut self, timeout: Duration) -> Result<Direction, Fault> {
        let due = Instant::now() + timeout;
        let direction = self.read_direction(due, timeout).await;
        self.overtime_left = self.overtime_left.saturating_sub(due.elapsed());
        direction
    }

    async fn read_direction(
        &mut self,
        due: Instant,
        timeout: Duration,
    ) -> Result<Direction, Fault> {
        self.state = State::Late;
        let mut deadline = due;
        let mut wrong_line = None;
        // A timeout does not fire while a line is ready, so the clock is read as well.
        while Instant::now() < deadline
            && let Ok(line) = timeout_at(deadline, self.exchange()).await
        {
            let Some(line) = line else {
                return Err(self.on_exit().await);
            };
            self.has_printed = true;
            if let Ok(direction) = line.parse() {
                self.state = State::Idle;
                self.wrong_answers_on_end = 0;
                if wrong_line.is_some() && Instant::now() > due {
                    // One fault is enough for one move.
                    self.stray_line = None;
                    return Err(self.lateness(timeout));
                }
                return Ok(direction);
            }
            // What it prints before it has read its frame answers nothing.
            if wrong_line.is_none() && !self.has_unread_input() {
                wrong_line = Some(line.clone());
                let wait = GRACE.max(self.move_timeout.min(timeout));
                deadline = (Instant::now() + wait).min(due + self.overtime_left);
            }
            self.stray_line.get_or_insert(line);
            if self.wrong_answers_on_end >= WRONG_ANSWERS_WAITED_ON {
                break;
            }
        }
        // One that has printed a line of its own and then read its frame is only slow.
        let will_not_answer =
            self.wrong_answers_on_end >= WRONG_ANSWERS_WAITED_ON || self.has_unread_input();
        let stray_line = self.stray_line.clone().filter(|_| will_not_answer);
        let Some(line) = wrong_line.or(stray_line) else {
            return Err(self.lateness(timeout));
        };
        self.stray_line = None;
        self.state = State::Idle;
        self.wrong_answers_on_end += 1;
        Err(wrong_answer(&line))
    }

    fn lateness(&self, timeout: Duration) -> Fault {
        let what = if self.has_unread_input() {
            "did not read its frame"
        } else {
            "did not answer"
        };
        let mut what = format!("{what} within {} ms", timeout.as_millis());
        if !self.has_printed {
            what += "; a bot must read one line at a time, and flush each answer";
        }
        Fault::new(FaultKind::Timeout, what)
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

    /// Drops what has come unasked, so that it is not taken for the next answer.
    fn discard_output(&mut self) {
        let Some(Ok(extra)) = self.stdout.fill_buf().now_or_never() else {
            return;
        };
        let length = extra.len();
        let text = String::from_utf8_lossy(extra);
        if let Some(line) = text.trim().lines().next() {
            self.stray_line.get_or_insert(line.into());
        }
        if text.lines().any(|line| line.parse::<Direction>().is_ok()) {
            self.wrong_answers_on_end = 0;
        }
        self.stdout.consume(length);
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
        let last_words = launch::last_words(&String::from_utf8_lossy(&stderr));
        // Java says on stdout why it cannot start.
        if let Some(last_words) = last_words.or(self.stray_line.take()) {
            what += &format!(", saying: {last_words}");
        }
        let fault = Fault::new(FaultKind::Exit, what);
        self.state = State::Exited(fault.clone());
        fault
    }

    /// Returns the end of its stderr.
    pub async fn stop(mut self) -> Vec<u8> {
        drop(self.stdin);
        self.process.stop().await;
        self.process.stderr()
    }
}

fn wrong_answer(line: &str) -> Fault {
    misprint(format!(
        "answered {}, not up, down, left or right",
        quoted(line)
    ))
}

fn misprint(complaint: String) -> Fault {
    let what = format!("{complaint}; print anything else to stderr");
    Fault::new(FaultKind::Error, what)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use snake_protocol::Name;

    use super::*;
    use crate::{bout::Bout, launch::Stderr, terms::Terms};

    const PATIENCE: Duration = Duration::from_secs(30);

    fn shell(script: &str) -> Program {
        let options = BotOptions {
            seed: 1,
            seat: 0,
            game_id: Default::default(),
            timeout: PATIENCE,
            stderr: Stderr::Kept,
        };
        let launch = Launch::of_command(&["sh", "-c", script].map(String::from));
        Program::start(&launch, &options).unwrap()
    }

    async fn answer(
        program: &mut Program,
        timeout: Duration,
    ) -> (Option<Direction>, Option<FaultKind>) {
        let bout = Bout::new(&Terms::default(), 1, None, vec![Name::sanitized("ada")]).unwrap();
        let answer = program.ask(&bout.snapshot(), timeout).await;
        (answer.direction, answer.fault.map(|fault| fault.kind))
    }

    async fn ask(program: &mut Program, timeout: Duration) -> Result<Direction, FaultKind> {
        let (direction, fault) = answer(program, timeout).await;
        fault.map_or_else(|| Ok(direction.unwrap()), Err)
    }

    #[tokio::test]
    async fn a_line_of_its_own_is_counted_once_and_every_answer_is_for_its_own_frame() {
        let mut program = shell(
            "echo hello; read f; sleep 0.05; echo left; read f; echo up
             read f; echo thinking; sleep 0.05; echo right; read f; echo down",
        );
        let error = Some(FaultKind::Error);
        for (direction, fault) in [
            (Direction::Left, error),
            (Direction::Up, None),
            (Direction::Right, error),
            (Direction::Down, None),
        ] {
            assert_eq!(
                answer(&mut program, PATIENCE).await,
                (Some(direction), fault)
            );
        }
    }

    #[tokio::test]
    async fn wrong_answers_and_a_slow_one_after_a_line_of_its_own_leave_it_in_step() {
        let mut program = shell(
            "read f; echo up; read f; echo None; read f; echo right
             read f; echo thinking; sleep 0.3; echo left; read f; echo down",
        );
        assert_eq!(ask(&mut program, PATIENCE).await, Ok(Direction::Up));
        assert_eq!(ask(&mut program, GRACE).await, Err(FaultKind::Error));
        assert_eq!(ask(&mut program, PATIENCE).await, Ok(Direction::Right));
        let brief = Duration::from_millis(100);
        assert_eq!(ask(&mut program, brief).await, Err(FaultKind::Timeout));
        assert_eq!(ask(&mut program, PATIENCE).await, Ok(Direction::Down));
    }

    #[tokio::test]
    async fn a_bot_that_keeps_answering_wrongly_is_not_waited_on() {
        let mut program = shell("read f; echo north; read f; echo down");
        program.wrong_answers_on_end = WRONG_ANSWERS_WAITED_ON;
        let forever = Duration::from_secs(86_400);
        program.move_timeout = forever;
        assert_eq!(ask(&mut program, forever).await, Err(FaultKind::Error));
        assert_eq!(ask(&mut program, PATIENCE).await, Ok(Direction::Down));
    }

    #[tokio::test]
    async fn no_output_extends_a_time_limit() {
        for flood in ["yes banana", "yes ''", "read f; yes banana", "yes >&2"] {
            let mut program = shell(flood);
            program.state = State::Idle;
            program.overtime_left = Duration::ZERO;
            let asking = ask(&mut program, Duration::from_millis(50));
            let answer = tokio::time::timeout(PATIENCE, asking).await;
            assert!(answer.unwrap().is_err(), "{flood}");
        }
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
