//! Real browsers. Most tests use headless Chromium, which `crates/web/tests/browser.js` drives.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use crate::{
    eventually,
    programs::{Home, Outcome, Process, skip},
};

const CHROMIUM_NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

pub struct Browser(Process);

fn find_program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let mut candidates = env::split_paths(&path).map(|folder| folder.join(name));
    candidates.find(|file| file.is_file())
}

/// To be run in `crates/web/tests`. None, which it says, if Node is not installed.
pub fn node() -> Option<Command> {
    let Some(program) = find_program("node") else {
        return skip("Node");
    };
    let mut command = Command::new(program);
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/web/tests"));
    Some(command)
}

/// Plays a match with `short-game.js`, or says what it lacks for that. `programs` are the names that
/// the browser or its driver may have.
pub fn play_short_game(kind: &str, programs: &[&str], web: &str) -> Option<()> {
    let mut command = node_with_packages()?;
    let Some(program) = programs.iter().copied().find_map(find_program) else {
        return skip(programs[0]);
    };
    if kind == "webkit" {
        // It has no mode without a window.
        let mut in_window = Command::new(find_program("xvfb-run").or_else(|| skip("xvfb-run"))?);
        in_window.arg("--auto-servernum").arg(command.get_program());
        in_window.current_dir(command.get_current_dir()?);
        command = in_window;
    }
    // Browsers leave caches and profiles wherever they may.
    let scratch = Home::default();
    for variable in ["HOME", "TMPDIR"] {
        command.env(variable, scratch.join(""));
    }
    Outcome::of(command.args(["short-game.js", kind]).arg(program).arg(web)).ok();
    Some(())
}

fn node_with_packages() -> Option<Command> {
    let node = node()?;
    if !node.get_current_dir()?.join("../node_modules").exists() {
        return skip("the packages that `npm ci --prefix crates/web` installs");
    }
    Some(node)
}

impl Browser {
    /// None, which it says, if anything that it needs is not installed.
    pub fn start() -> Option<Self> {
        let mut node = node_with_packages()?;
        let Some(chromium) = CHROMIUM_NAMES.into_iter().find_map(find_program) else {
            return skip("Chromium");
        };
        Some(Self(Process::start(node.arg("browser.js").arg(chromium))))
    }

    /// An action of `browser.js`, and then its arguments.
    #[track_caller]
    pub fn act(&mut self, action: Value) -> Value {
        self.0.send(&action.to_string());
        let mut answer: Value = serde_json::from_str(&self.0.line_however_late()).unwrap();
        if let Some(error) = answer["error"].as_str() {
            panic!("{action} failed: {error}");
        }
        answer["value"].take()
    }

    /// On a phone that has not been here before. `rest` follows the slash.
    #[track_caller]
    pub fn open(&mut self, address: &str, rest: &str) {
        self.act(json!(["open", format!("http://{address}/{rest}")]));
    }

    /// From a link to a room, as far as being in it.
    #[track_caller]
    pub fn join(&mut self, address: &str, room: &str, name: &str) {
        self.open(address, &format!("?room={room}"));
        self.fill("Name", name);
        self.tap("Play");
    }

    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.act(json!(["fill", label, text]));
    }

    #[track_caller]
    pub fn tap(&mut self, button: &str) {
        self.act(json!(["tap", "button", button]));
    }

    #[track_caller]
    pub fn press(&mut self, key: &str) {
        self.act(json!(["press", key]));
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) {
        self.act(json!(["shows", text]));
    }

    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.act(json!(["evaluate", expression]))
    }

    /// Waits until it is true in the page.
    #[track_caller]
    pub fn until(&mut self, expression: &str) {
        eventually(|| match self.evaluate(expression) {
            Value::Bool(true) => Ok(()),
            other => Err(format!("{expression} is {other}")),
        });
    }

    /// Waits until, at this size, all that the selectors match is on the screen and under nothing.
    #[track_caller]
    pub fn has_in_sight(&mut self, [width, height]: [u32; 2], selectors: &[&str]) {
        self.act(json!(["resize", width, height]));
        eventually(|| match self.act(json!(["findMisplaced", selectors])) {
            faults if faults == json!([]) => Ok(()),
            faults => Err(format!("at {width}x{height}: {faults}")),
        });
    }

    /// Asserts that no script has failed, and that nothing broke the content security policy.
    #[track_caller]
    pub fn finish(mut self) {
        assert_eq!(self.act(json!(["errors"])), json!([]));
        drop(self.0.child.stdin.take());
        self.0.finish().ok();
    }
}
