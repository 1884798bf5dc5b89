//! A program in a real pseudo-terminal, and the screen that a terminal would show for it.

use std::{
    io::{Read, Write},
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use snake_client::shell::console::{BEGIN_UPDATE, END_UPDATE};
use snake_protocol::{Cell, Settings};

use crate::{eventually, wait_until};

/// A slow terminal takes this many bytes at a time.
const SIP: usize = 64;

pub struct Pty {
    pub child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Arc<Mutex<Output>>,
    settings_before: String,
}

/// What the program has written to the terminal so far.
struct Output {
    parser: vt100::Parser,
    /// The start of a frame that is to be shown all at once.
    held: Vec<u8>,
    /// When each read came, and how many bytes it had.
    reads: Vec<(Instant, usize)>,
    /// None if it takes all that comes.
    bytes_per_second: Option<u32>,
}

impl Output {
    /// So a test never sees a screen that is half drawn.
    fn show_whole_frames(&mut self, bytes: &[u8]) {
        self.held.extend(bytes);
        let last = |mark: &str| {
            let mut places = self.held.windows(mark.len());
            places.rposition(|place| place == mark.as_bytes())
        };
        let unfinished = last(BEGIN_UPDATE).filter(|&begin| Some(begin) > last(END_UPDATE));
        let whole = self.held.drain(..unfinished.unwrap_or(self.held.len()));
        self.parser.process(whole.as_slice());
    }
}

fn pty_size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}

/// Raw mode, echo and the rest.
fn terminal_settings(master: &dyn MasterPty) -> String {
    let termios = master.get_termios().unwrap();
    format!(
        "{:?} {:?} {:?}",
        termios.input_flags, termios.output_flags, termios.local_flags
    )
}

/// The same command, in the form that `portable_pty` takes.
fn pty_command(command: &Command) -> CommandBuilder {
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
    builder
}

/// Reads until the terminal closes.
fn collect_output(mut reader: impl Read, output: &Mutex<Output>) {
    let mut buffer = [0; 16384];
    let mut limit = buffer.len();
    while let Ok(count @ 1..) = reader.read(&mut buffer[..limit]) {
        let mut output = output.lock().unwrap();
        output.reads.push((Instant::now(), count));
        output.show_whole_frames(&buffer[..count]);
        if let Some(rate) = output.bytes_per_second {
            drop(output);
            limit = SIP;
            thread::sleep(Duration::from_secs(count as u64) / rate);
        }
    }
}

/// What is drawn for a cell of the board. Each is two columns wide, below a status line and a wall.
fn symbol_at(screen: &vt100::Screen, cell: Cell) -> &str {
    let row = cell.y as u16 + 2;
    let col = 2 * cell.x as u16 + 1;
    screen.cell(row, col).map_or("", vt100::Cell::contents)
}

impl Pty {
    /// At 80×24.
    pub fn start(command: Command) -> Self {
        let size = pty_size(80, 24);
        let pair = native_pty_system().openpty(size).unwrap();
        let settings_before = terminal_settings(&*pair.master);
        let child = pair.slave.spawn_command(pty_command(&command)).unwrap();

        let rows = size.rows.try_into().unwrap();
        let cols = size.cols.try_into().unwrap();
        let output = Arc::new(Mutex::new(Output {
            parser: vt100::Parser::new(rows, cols, 0),
            held: Vec::new(),
            reads: Vec::new(),
            bytes_per_second: None,
        }));
        let reader = pair.master.try_clone_reader().unwrap();
        let shared_output = Arc::clone(&output);
        thread::spawn(move || collect_output(reader, &shared_output));
        Self {
            child,
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            output,
            settings_before,
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn slow_down(&self, bytes_per_second: u32) {
        self.output.lock().unwrap().bytes_per_second = Some(bytes_per_second);
    }

    /// Writes to the screen as another program would.
    pub fn scribble(&self, text: &str) {
        self.output.lock().unwrap().parser.process(text.as_bytes());
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.resize_screen(cols, rows);
        self.master.resize(pty_size(cols, rows)).unwrap();
    }

    fn resize_screen(&self, cols: u16, rows: u16) {
        let rows = rows.try_into().unwrap();
        let cols = cols.try_into().unwrap();
        let mut output = self.output.lock().unwrap();
        output.parser.screen_mut().set_size(rows, cols);
    }

    pub fn screen(&self) -> vt100::Screen {
        self.output.lock().unwrap().parser.screen().clone()
    }

    pub fn text(&self) -> String {
        let rows: Vec<String> = self.screen().rows(0, u16::MAX).collect();
        rows.join("\n")
    }

    /// When each read of the output came, and how many bytes it had.
    pub fn reads(&self) -> Vec<(Instant, usize)> {
        self.output.lock().unwrap().reads.clone()
    }

    pub fn read_count(&self) -> usize {
        self.output.lock().unwrap().reads.len()
    }

    /// The cells of a default board, beside its scores at 80×24, that show one of these characters.
    pub fn cells(&self, symbols: &str) -> Vec<Cell> {
        let screen = self.screen();
        let mut cells = Vec::new();
        for cell in Settings::DEFAULT_SIZE.cells() {
            let symbol = symbol_at(&screen, cell);
            if !symbol.is_empty() && symbols.contains(symbol) {
                cells.push(cell);
            }
        }
        cells
    }

    /// Waits until the text of the screen is as wanted, and returns that text.
    #[track_caller]
    pub fn until(&self, wanted: impl Fn(&str) -> bool) -> String {
        eventually(|| {
            let text = self.text();
            if wanted(&text) {
                Ok(text)
            } else {
                Err(format!("the screen is\n{text}"))
            }
        })
    }

    /// Waits until these words are on the screen.
    #[track_caller]
    pub fn shows(&self, words: &str) -> String {
        self.until(|text| text.contains(words))
    }

    /// Waits until all of these phrases are on the screen at once.
    #[track_caller]
    pub fn shows_all(&self, phrases: &[&str]) -> String {
        self.until(|text| phrases.iter().all(|phrase| text.contains(phrase)))
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && terminal_settings(&*self.master) == self.settings_before
    }

    /// Waits for the program to end with the terminal as it found it, and returns its exit code.
    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        let status = eventually(|| {
            let status = self.child.try_wait().unwrap();
            status.ok_or_else(|| format!("it still shows\n{}", self.text()))
        });
        wait_until(
            || self.is_restored(),
            || "the terminal is not restored".into(),
        );
        status.exit_code()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let is_running = matches!(self.child.try_wait(), Ok(None));
        if is_running {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
