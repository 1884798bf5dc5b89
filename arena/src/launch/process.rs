//! A bot's process, which takes all of its children with it when it is stopped or dropped.

use std::{
    collections::VecDeque,
    io,
    path::{Path, is_separator},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, ensure};
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tempfile::TempDir;
use tokio::{
    io::AsyncReadExt,
    process::{ChildStderr, ChildStdin, ChildStdout, Command},
    sync::watch,
    time::timeout,
};

use super::{
    command::{Folder, Launch},
    copy::{copy_contents, private_folder},
    diagnosis,
};

/// A process has this long to end once its stdin is closed, and as long again for its stderr to arrive.
const GRACE: Duration = Duration::from_millis(250);
/// Only this much of the end of a bot's stderr is kept.
const MAX_STDERR_BYTES: usize = 256 << 10;
/// This variable tells the confinement which folder is the entry's, since it may run in a subfolder.
pub const FOLDER_VARIABLE: &str = "SNAKE_ENTRY_FOLDER";

#[derive(Clone, Copy)]
pub enum Stderr {
    Kept,
    /// It goes where ours does.
    Shown,
}

pub struct Process {
    child: Box<dyn ChildWrapper>,
    /// The process leads a group with the same id. There is none once that has been killed.
    id: Option<u32>,
    stderr: watch::Receiver<VecDeque<u8>>,
    _copy: Option<TempDir>,
}

impl Process {
    pub fn start(
        launch: &Launch,
        seed: u64,
        stderr: Stderr,
    ) -> anyhow::Result<(Self, ChildStdin, ChildStdout)> {
        let words = [&launch.wrapper[..], &launch.words].concat();
        let program = &words[0].to_string_lossy();
        diagnosis::check_first_line(program)?;
        let mut copy = None;
        let root = match &launch.folder {
            Folder::Current => Path::new(""),
            Folder::Own(folder) => {
                ensure!(folder.is_dir(), "its folder has gone");
                folder
            }
            Folder::CopyOf(prepared) => {
                let made = copy.insert(private_folder()?).path();
                copy_contents(prepared.path(), made).context("it cannot be copied")?;
                made
            }
        };
        let folder = root.join(&launch.subfolder);
        // Windows would look for a relative program from our folder, and not from its own.
        let mut command = if program.contains(is_separator) {
            Command::new(folder.join(&words[0]))
        } else {
            Command::new(&words[0])
        };
        if folder.is_dir() {
            command.current_dir(folder);
        }
        command
            .args(&words[1..])
            .env_remove("SNAKE_PASSWORD")
            .env_remove("SNAKE_NAME_CODE")
            .env(FOLDER_VARIABLE, root)
            .env("SNAKE_SEED", seed.to_string())
            // Or a Python bot that forgets to flush would seem never to answer.
            .env("PYTHONUNBUFFERED", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(match stderr {
                Stderr::Kept => Stdio::piped(),
                Stderr::Shown => Stdio::inherit(),
            });
        #[cfg(unix)]
        command.process_group(0);

        let mut child = tied_to_this_thread(command)?
            .spawn()
            .map_err(|error| diagnosis::explain_failure_to_start(program, &error))?;
        let stdin = child.stdin().take().expect("it is piped");
        let stdout = child.stdout().take().expect("it is piped");
        let (kept, stderr) = watch::channel(VecDeque::new());
        if let Some(pipe) = child.stderr().take() {
            tokio::spawn(keep_end(pipe, kept));
        }
        let process = Self {
            id: child.id(),
            child,
            stderr,
            _copy: copy,
        };
        Ok((process, stdin, stdout))
    }

    /// Gives it a moment to end, and then ends it. Says how it ended, if it did so by itself.
    pub async fn stop(&mut self) -> Option<ExitStatus> {
        self.stop_after(GRACE).await
    }

    pub async fn stop_after(&mut self, time: Duration) -> Option<ExitStatus> {
        let status = timeout(time, self.child.wait()).await;
        self.kill_group();
        // This fails only if it has gone already.
        let _ = Box::into_pin(self.child.kill()).await;
        let to_the_end = async { while self.stderr.changed().await.is_ok() {} };
        // A child that has left the group may hold the pipe open.
        let _ = timeout(GRACE, to_the_end).await;
        status.ok()?.ok()
    }

    pub fn stderr(&self) -> Vec<u8> {
        self.stderr.borrow().clone().into()
    }

    /// Windows has no groups, but ends the whole of a job.
    fn kill_group(&mut self) {
        let Some(_id) = self.id.take() else { return };
        #[cfg(unix)]
        if let Some(group) = rustix::process::Pid::from_raw(_id.cast_signed()) {
            // This fails only if they have all gone already.
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_group();
    }
}

/// Linux and Windows end the process even if the arena is killed and cannot. Each bot is stopped on
/// the thread that started it.
fn tied_to_this_thread(command: Command) -> io::Result<CommandWrap> {
    let mut command = CommandWrap::from(command);
    command.wrap(KillOnDrop);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    command.wrap(process_wrap::tokio::PropagateThreadDeath::new(
        rustix::process::Signal::KILL.as_raw(),
    )?);
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    Ok(command)
}

async fn keep_end(mut pipe: ChildStderr, kept: watch::Sender<VecDeque<u8>>) {
    let mut chunk = [0; 8192];
    while let Ok(count @ 1..) = pipe.read(&mut chunk).await
        && !kept.is_closed()
    {
        kept.send_modify(|kept| {
            let excess = (kept.len() + count).saturating_sub(MAX_STDERR_BYTES);
            kept.drain(..excess);
            kept.extend(&chunk[..count]);
        });
    }
}
