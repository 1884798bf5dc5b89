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

/// The path of each of our programs, by name.
static BUILT: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(build_programs);

/// Cargo builds only a package's own binaries for its tests, so we ask it for the others.
fn build_programs() -> HashMap<String, PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--workspace",
        "--bins",
        "--message-format=json-render-diagnostics",
    ]);
    if cfg!(debug_assertions) {
        cargo.arg("--examples");
    } else {
        cargo.arg("--release");
    }
    // What cargo tells a test about its package would make build scripts think they were stale.
    for (name, _) in std::env::vars() {
        if name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST") {
            cargo.env_remove(name);
        }
    }
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo.stderr(Stdio::inherit());
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "the programs do not build");

    let mut programs = HashMap::new();
    for line in output.stdout.lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if let Some(name) = message["target"]["name"].as_str()
            && let Some(executable) = message["executable"].as_str()
        {
            programs.insert(name.to_owned(), PathBuf::from(executable));
        }
    }
    programs
}

/// Says that a test is skipped for lack of something, so that Rust alone runs the suite. Under
/// `.ci/run`, which installs everything, that is a failure.
pub fn skip<T>(missing: &str) -> Option<T> {
    assert!(
        std::env::var_os("SNAKE_SKIP_NO_TESTS").is_none(),
        "CI needs {missing}"
    );
    // Straight to stderr, since a test that passes has its printing hidden.
    snake_cli::warn(format_args!("skipped a test that needs {missing}"));
    None
}

pub fn path(program: &str) -> &'static Path {
    &BUILT[program]
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures")
        .join(name)
}

/// Stands for one user's machine: a temporary data directory, and none of the caller's preferences.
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
        let mut command = match BUILT.get(program) {
            Some(our_binary) => Command::new(our_binary),
            None => Command::new(program),
        };
        command
            .args(words)
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            // So the theme is `blocks`, whose board can be read as text.
            .env("LC_ALL", "C")
            .env("SNAKE_DATA_DIR", self.0.path());
        for name in [
            "SNAKE_NAME",
            "SNAKE_NAME_CODE",
            "SNAKE_COLOUR",
            "SNAKE_THEME",
            "SNAKE_KEYS",
            "SNAKE_PASSWORD",
            "SNAKE_WEB_URL",
            "NO_COLOR",
            "COLORTERM",
            "LANG",
            "LC_CTYPE",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// Whether a program that is not ours is installed. If not, the test is to be skipped.
    pub fn has(&self, program: &str) -> bool {
        let is_installed = self.command(&format!("{program} -V")).output().is_ok();
        is_installed || skip::<()>(program).is_some()
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    pub fn server(&self, flags: &str) -> Listening {
        let line = format!("snake-server --bind 127.0.0.1 --port 0 {flags}");
        self.listen(self.command(&line))
    }

    /// Starts a program that says where it listens. Its log goes to a file in this home.
    pub fn listen(&self, mut command: Command) -> Listening {
        let log = File::options()
            .create(true)
            .append(true)
            .open(self.join("log"))
            .unwrap();
        let process = Process::start(command.stderr(log));
        let first_line = process.line();
        let Some(address) = first_line.strip_prefix("listening on ") else {
            panic!("it said {first_line:?}");
        };
        Listening {
            address: address.to_owned(),
            process,
        }
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.join("log")).unwrap()
    }

    /// OpenSSH, with none of the caller's configuration or keys. `rest` includes the destination.
    pub fn ssh(&self, door_address: &str, rest: &str) -> Command {
        let options = [
            "-F none",
            "-o UserKnownHostsFile=known_hosts",
            "-o StrictHostKeyChecking=accept-new",
            "-o LogLevel=ERROR",
            "-o PubkeyAuthentication=no",
        ]
        .join(" ");
        let port = door_address.rsplit(':').next().unwrap();
        self.command(&format!("ssh {options} -p {port} {rest}"))
    }

    /// OpenSSH offers only this key, which is made if it is new. Its name is its type.
    pub fn ssh_with_key(&self, door_address: &str, key: &str, rest: &str) -> Command {
        if !self.join(key).exists() {
            let mut keygen = self.command(&format!("ssh-keygen -q -t {key} -f {key} -N"));
            Outcome::of(keygen.arg("")).ok();
        }
        let without_key = self.ssh(door_address, rest);
        // The first value of an option stands.
        let options = "-o PubkeyAuthentication=yes -o IdentitiesOnly=yes -o IdentityAgent=none";
        let mut command = self.command(&format!("ssh {options} -i {key}"));
        command.args(without_key.get_args());
        command
    }

    /// A `--json` client.
    pub fn script(&self, flags: &str) -> Process {
        let mut command = self.command(&format!("snake-client --json {flags}"));
        command.stderr(Stdio::piped());
        Process::start(&mut command)
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts that it succeeded, and returns its output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts that it failed with this code, and with one line that holds these words.
    #[track_caller]
    pub fn fails(self, code: i32, words: &str) {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert_eq!(self.err.lines().count(), 1, "{self:?}");
        assert!(self.err.contains(words), "{self:?}");
    }
}

/// A running program, and the address that it listens on.
pub struct Listening {
    pub address: String,
    pub process: Process,
}

impl Listening {
    pub fn port(&self) -> &str {
        self.address.rsplit(':').next().unwrap()
    }

    /// Reads on through what it printed at its start, and returns the rest of the line that begins so.
    #[track_caller]
    pub fn announced(&self, start: &str) -> String {
        loop {
            if let Some(rest) = self.process.line().strip_prefix(start) {
                return rest.to_owned();
            }
        }
    }
}

/// A running program whose output is read line by line. It is killed when dropped.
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
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            for line in stdout.lines().map_while(Result::ok) {
                let Ok(()) = sender.send(line) else { break };
            }
        });
        Self { child, lines }
    }

    #[track_caller]
    pub fn line(&self) -> String {
        self.lines
            .recv_timeout(PATIENCE)
            .expect("the program has no more to say")
    }

    /// For a program that has time limits of its own.
    #[track_caller]
    pub fn line_however_late(&self) -> String {
        self.lines.recv().expect("the program has ended")
    }

    #[track_caller]
    pub fn next_frame(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// Reads frames up to the first that is wanted.
    #[track_caller]
    pub fn frame(&self, mut wanted: impl FnMut(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let frame = self.next_frame();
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
        let stdin = self.child.stdin.as_mut().unwrap();
        writeln!(stdin, "{line}").unwrap();
    }

    /// Waits for it to end. The output is what had not been read yet.
    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        let status = eventually(|| {
            let status = self.child.try_wait().unwrap();
            status.ok_or("it is still running".into())
        });
        let err = match self.child.stderr.take() {
            Some(stderr) => std::io::read_to_string(stderr).unwrap(),
            None => String::new(),
        };
        let out = self.lines.iter().map(|line| line + "\n").collect();
        Outcome {
            code: status.code(),
            out,
            err,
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
    let kill = format!("kill -{name} {pid}");
    let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(status.success());
}
