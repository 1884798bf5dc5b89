//! The real binaries, freshly built, each with a temporary data directory and a loopback port.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{LazyLock, mpsc},
    thread,
    time::Instant,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{PATIENCE, eventually};

/// Cargo builds only a package's own binaries for its tests, so we ask it for the others.
static BUILT: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--workspace",
        "--bins",
        "--message-format=json-render-diagnostics",
    ]);
    cargo.arg(if cfg!(debug_assertions) {
        "--examples"
    } else {
        "--release"
    });
    // What cargo tells a test about its package would make build scripts think they were stale.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST"))
    {
        cargo.env_remove(name);
    }
    let output = cargo
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "the programs do not build");
    let messages = output
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    messages
        .filter_map(|it| {
            Some((
                it["target"]["name"].as_str()?.into(),
                it["executable"].as_str()?.into(),
            ))
        })
        .collect()
});

pub fn path(program: &str) -> &'static Path {
    &BUILT[program]
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures")
        .join(name)
}

/// A machine of one's own: a data directory, and none of the caller's preferences.
pub struct Home(TempDir);

impl Default for Home {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

/// What a program did.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Home {
    pub fn join(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// `line` is a program of ours or of the system's, then its arguments, split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ').filter(|word| !word.is_empty());
        let program = words.next().unwrap();
        let mut command = Command::new(
            BUILT
                .get(program)
                .map_or(Path::new(program), PathBuf::as_path),
        );
        command
            .args(words)
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env("SNAKE_DATA_DIR", self.0.path());
        for name in [
            "SNAKE_NAME",
            "SNAKE_THEME",
            "SNAKE_KEYS",
            "SNAKE_PASSWORD",
            "NO_COLOR",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// Whether a program that is not ours is installed. A test that needs a missing one is skipped,
    /// so that Rust alone runs the suite, except in CI, where that is a failure.
    pub fn has(&self, program: &str) -> bool {
        let found = self.command(&format!("{program} -V")).output().is_ok();
        assert!(
            found || std::env::var_os("CI").is_none(),
            "{program} is not installed"
        );
        if !found {
            // Straight to stderr, since a test that passes has its printing hidden.
            snake_cli::warn(format_args!("skipped a test that needs {program}"));
        }
        found
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    pub fn server(&self, flags: &str) -> Listening {
        self.listen(self.command(&format!("snake-server --bind 127.0.0.1 --port 0 {flags}")))
    }

    /// Starts a program that says where it listens. Its log goes to a file in this home.
    pub fn listen(&self, mut command: Command) -> Listening {
        let log = File::options()
            .create(true)
            .append(true)
            .open(self.join("log"))
            .unwrap();
        let process = Process::start(command.stderr(log));
        let first = process.line();
        let address = first
            .strip_prefix("listening on ")
            .unwrap_or_else(|| panic!("it said {first:?}"))
            .into();
        Listening { address, process }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.join("log")).unwrap()
    }

    pub fn door(&self, server: &Listening, flags: &str) -> Listening {
        self.listen(self.command(&format!(
            "snake-ssh --bind 127.0.0.1 --port 0 {} {flags}",
            server.address
        )))
    }

    /// OpenSSH, with none of the caller's configuration or keys. `rest` includes the destination.
    pub fn ssh(&self, door: &Listening, rest: &str) -> Command {
        let options = "-F none -o UserKnownHostsFile=known_hosts -o StrictHostKeyChecking=accept-new -o LogLevel=ERROR";
        self.command(&format!(
            "ssh {options} -o PubkeyAuthentication=no -p {} {rest}",
            door.port()
        ))
    }

    /// A `--json` client.
    pub fn script(&self, flags: &str) -> Process {
        Process::start(
            self.command(&format!("snake-client --json {flags}"))
                .stderr(Stdio::piped()),
        )
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// It failed with this code, and one line that holds these words.
    #[track_caller]
    pub fn fails(self, code: i32, words: &str) {
        assert!(
            self.code == Some(code) && self.err.lines().count() == 1 && self.err.contains(words),
            "{self:?}"
        );
    }
}

pub struct Listening {
    pub address: String,
    pub process: Process,
}

impl Listening {
    pub fn port(&self) -> &str {
        self.address.rsplit(':').next().unwrap()
    }
}

/// Killed when dropped.
pub struct Process {
    pub child: Child,
    lines: mpsc::Receiver<String>,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (stdout, (sender, lines)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    #[track_caller]
    pub fn line(&self) -> String {
        self.lines
            .recv_timeout(PATIENCE)
            .expect("the program has no more to say")
    }

    /// Reads frames up to the first that is wanted.
    #[track_caller]
    pub fn frame(&self, mut wanted: impl FnMut(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let frame = serde_json::from_str(&self.line()).unwrap();
            if wanted(&frame) {
                return frame;
            }
            assert!(
                start.elapsed() < PATIENCE,
                "gave up waiting; the last frame was {frame}"
            );
        }
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Waits for it to end. The output is what had not been read yet.
    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        let status = eventually(|| {
            self.child
                .try_wait()
                .unwrap()
                .ok_or("it is still running".into())
        });
        let err = self
            .child
            .stderr
            .take()
            .map(|stderr| std::io::read_to_string(stderr).unwrap());
        Outcome {
            code: status.code(),
            out: self.lines.iter().map(|line| line + "\n").collect(),
            err: err.unwrap_or_default(),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Sends a signal, by name, to a process that we started.
#[cfg(unix)]
pub fn signal(pid: u32, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {pid}")])
            .status()
            .unwrap()
            .success()
    );
}
