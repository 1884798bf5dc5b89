//! A program in a real pseudo-terminal, and the screen that a terminal would show for it.

use std::{
    io::{Read, Write},
    num::NonZeroU16,
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use snake_protocol::Cell;

use crate::eventually;

pub struct Pty {
    pub child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    seen: Arc<Mutex<Seen>>,
    settings_before: String,
}

struct Seen {
    parser: vt100::Parser,
    /// When each read came, and how many bytes it had.
    reads: Vec<(Instant, usize)>,
}

fn size(cols: u16, rows: u16) -> (PtySize, NonZeroU16, NonZeroU16) {
    (
        PtySize {
            rows,
            cols,
            ..PtySize::default()
        },
        rows.try_into().unwrap(),
        cols.try_into().unwrap(),
    )
}

/// Raw mode, echo and the rest.
fn settings(master: &dyn MasterPty) -> String {
    let termios = master.get_termios().unwrap();
    format!(
        "{:?}",
        (
            termios.input_flags,
            termios.output_flags,
            termios.local_flags
        )
    )
}

impl Pty {
    /// At 80×24.
    pub fn start(command: Command) -> Self {
        let (size, rows, cols) = size(80, 24);
        let pair = native_pty_system().openpty(size).unwrap();
        let settings_before = settings(&*pair.master);
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        builder.env("TERM", "xterm-256color");
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => builder.env(name, value),
                None => builder.env_remove(name),
            }
        }
        let child = pair.slave.spawn_command(builder).unwrap();

        let seen = Arc::new(Mutex::new(Seen {
            parser: vt100::Parser::new(rows, cols, 0),
            reads: Vec::new(),
        }));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), seen.clone());
        thread::spawn(move || {
            let mut bytes = [0; 16384];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let mut seen = shared.lock().unwrap();
                seen.reads.push((Instant::now(), count));
                seen.parser.process(&bytes[..count]);
            }
        });
        Self {
            child,
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            seen,
            settings_before,
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        let (size, rows, cols) = size(cols, rows);
        self.seen
            .lock()
            .unwrap()
            .parser
            .screen_mut()
            .set_size(rows, cols);
        self.master.resize(size).unwrap();
    }

    pub fn screen(&self) -> vt100::Screen {
        self.seen.lock().unwrap().parser.screen().clone()
    }

    pub fn text(&self) -> String {
        let screen = &self.screen();
        screen.rows(0, u16::MAX).collect::<Vec<_>>().join("\n")
    }

    pub fn reads(&self) -> Vec<(Instant, usize)> {
        self.seen.lock().unwrap().reads.clone()
    }

    /// The cells of a default board, beside its scores at 80×24, that show one of these characters.
    pub fn cells(&self, symbols: &str) -> Vec<Cell> {
        let screen = self.screen();
        let shows = |cell: &Cell| {
            let symbol = screen
                .cell(cell.y as u16 + 2, 2 * cell.x as u16 + 1)
                .map_or("", |it| it.contents());
            !symbol.is_empty() && symbols.contains(symbol)
        };
        snake_protocol::Settings::DEFAULT_SIZE
            .cells()
            .filter(shows)
            .collect()
    }

    #[track_caller]
    pub fn until(&self, wanted: impl Fn(&str) -> bool) -> String {
        eventually(|| {
            Some(self.text())
                .filter(|text| wanted(text))
                .ok_or_else(|| format!("the screen is\n{}", self.text()))
        })
    }

    #[track_caller]
    pub fn shows(&self, words: &str) -> String {
        self.until(|text| text.contains(words))
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && settings(&*self.master) == self.settings_before
    }

    /// Waits for the program to end with the terminal as it found it, and gives its exit code.
    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        let status = eventually(|| {
            self.child
                .try_wait()
                .unwrap()
                .ok_or(format!("it still shows\n{}", self.text()))
        });
        eventually(|| {
            self.is_restored()
                .then_some(())
                .ok_or("the terminal is not restored".into())
        });
        status.exit_code()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
