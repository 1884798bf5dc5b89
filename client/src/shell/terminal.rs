//! This process's own terminal: taking it over, and giving it back however the program ends.

use std::{
    io::{self, IsTerminal, Write},
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    thread,
};

use anyhow::{Context, ensure};
use crossterm::{
    event::{self, Event, KeyCode, KeyEvent, KeyModifiers},
    terminal,
};
use snake_cli::Signals;
use snake_protocol::Direction;
use tokio::sync::mpsc;

use super::console::{Console, ENTER_SCREEN, Input, LEAVE_SCREEN, TerminalChannels};
use crate::{
    app::appearance::Theme,
    input::{
        escape::EscapeFilter,
        key::{Edit, Key, MAX_PASTED},
        line_editor::LineEditor,
    },
    view::{WindowSize, colour_depth::ColourDepth, look},
};

/// What Rust itself exits with after a panic.
const PANIC_EXIT_CODE: i32 = 101;

/// Whether the game has the terminal. It changes only under the lock of standard output.
static IS_TAKEN_OVER: AtomicBool = AtomicBool::new(false);

pub fn require(advice: &str) -> anyhow::Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "this needs a terminal; {advice}"
    );
    Ok(())
}

pub fn best_theme() -> Theme {
    let colours = ColourDepth::of(&termprofile::Env);
    look::best_theme(colours, supports_unicode::supports_unicode())
}

/// Runs `screens` on the terminal, and restores it afterwards. A signal to stop arrives as a key.
pub async fn run<T>(screens: impl AsyncFnOnce(Console) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let stop = snake_cli::stop_signal(Signals::All)?;
    restore_on_panic();
    let size = take_over().context("cannot take over the terminal")?;

    #[cfg_attr(not(unix), expect(unused_mut))]
    let (mut console, TerminalChannels { input, output }) =
        Console::new(size, ColourDepth::of(&termprofile::Env));
    #[cfg(unix)]
    console
        .job_control
        .replace(crate::shell::console::JobControl {
            stop: stop_job,
            resume: resume_job,
        });
    let signals = input.clone();
    tokio::spawn(async move {
        stop.await;
        signals.send(Input::Key(Key::Terminate)).await
    });
    // Never joined: on a terminal that has hung up, a read does not return.
    thread::spawn(move || read_input(input, size));
    thread::spawn(|| write_frames(output));

    let _restore = RestoreOnDrop;
    screens(console).await
}

/// So that the terminal is given back even if its user is cancelled.
struct RestoreOnDrop;

impl Drop for RestoreOnDrop {
    fn drop(&mut self) {
        restore();
    }
}

/// Reads a line without showing it, and leaves the terminal as it was even after a signal. Signals
/// stay caught, so from then on the caller must watch for them.
pub async fn read_password(prompt: &str) -> anyhow::Result<String> {
    let stop = snake_cli::stop_signal(Signals::All)?;
    terminal::enable_raw_mode()?;
    let _ = write!(io::stderr(), "{prompt}");
    let password = tokio::select! {
        typed = tokio::task::spawn_blocking(read_line) => typed.ok().flatten(),
        () = stop => None,
    };
    let _ = terminal::disable_raw_mode();
    // Ends the prompt's line.
    snake_cli::warn("");
    password.context("no password was given; ask the host for it")
}

/// None if the typist gives up.
fn read_line() -> Option<String> {
    let mut line = LineEditor::default();
    let mut escapes = EscapeFilter::default();
    loop {
        match read_key(&mut escapes).ok()? {
            Some(Key::Enter) => return Some(line.text().into()),
            Some(Key::Interrupt | Key::Esc) => return None,
            Some(key) => line.handle_key(key, |_| Ok(())).ok()?,
            None => {}
        }
    }
}

fn read_key(escapes: &mut EscapeFilter) -> io::Result<Option<Key>> {
    if let Some(timeout) = escapes.timeout()
        && !event::poll(timeout)?
    {
        return Ok(escapes.flush());
    }
    Ok(match translate(event::read()?) {
        Some(Input::Key(key)) => escapes.feed(key),
        _ => None,
    })
}

fn read_input(console: mpsc::Sender<Input>, mut size: WindowSize) -> anyhow::Result<()> {
    loop {
        let event = event::read()?;
        // crossterm loses a resize that comes in the same moment as a key.
        if let Ok((cols, rows)) = terminal::size()
            && size != (WindowSize { cols, rows })
        {
            size = WindowSize { cols, rows };
            console.blocking_send(Input::Resize(size))?;
        }
        match event {
            Event::Paste(text) => {
                for key in text.chars().filter_map(Key::pasted).take(MAX_PASTED) {
                    console.blocking_send(Input::Key(key))?;
                }
            }
            event => {
                if let Some(input) = translate(event) {
                    console.blocking_send(input)?;
                }
            }
        }
    }
}

fn write_frames(mut frames: mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    while let Some(frame) = frames.blocking_recv() {
        let stdout = io::stdout().lock();
        // It has closed without a signal.
        if frame.is_empty() && !stdout.is_terminal() {
            break;
        }
        if IS_TAKEN_OVER.load(SeqCst) {
            write(&frame)?;
        }
    }
    Ok(())
}

fn take_over() -> io::Result<WindowSize> {
    let (cols, rows) = terminal::size()?;
    let _lock = io::stdout().lock();
    terminal::enable_raw_mode()?;
    IS_TAKEN_OVER.store(true, SeqCst);
    write(ENTER_SCREEN.as_bytes())?;
    Ok(WindowSize { cols, rows })
}

/// Only once, since it clears the screen.
fn restore() {
    let _lock = io::stdout().lock();
    if IS_TAKEN_OVER.swap(false, SeqCst) {
        // These can only fail on a terminal that is no longer there.
        let _ = write(LEAVE_SCREEN.as_bytes());
        let _ = terminal::disable_raw_mode();
    }
}

fn restore_on_panic() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report_panic(panic);
        std::process::exit(PANIC_EXIT_CODE);
    }));
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// Raw mode turns Ctrl-Z into a key, so the signal that the terminal would have sent is ours to send.
#[cfg(unix)]
fn stop_job() {
    restore();
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
}

/// Touching the terminal from the background would stop the process again.
#[cfg(unix)]
fn resume_job() -> Option<WindowSize> {
    let foreground = rustix::termios::tcgetpgrp(io::stdin());
    if foreground.is_ok_and(|group| group != rustix::process::getpgrp()) {
        return None;
    }
    Some(take_over().unwrap_or(WindowSize::STANDARD))
}

fn translate(event: Event) -> Option<Input> {
    match event {
        Event::Resize(cols, rows) => Some(Input::Resize(WindowSize { cols, rows })),
        // Windows reports releases as well.
        Event::Key(key) if !key.is_release() => translate_key(key).map(Input::Key),
        _ => None,
    }
}

fn translate_key(key: KeyEvent) -> Option<Key> {
    Some(match key.code {
        KeyCode::Char(letter) if key.modifiers == KeyModifiers::CONTROL => {
            Key::with_control(letter)?
        }
        // With Ctrl as well it is AltGr, which types.
        KeyCode::Char(_) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
            return None;
        }
        KeyCode::Char(letter) => Key::Char(letter),
        KeyCode::Up => Key::Arrow(Direction::Up),
        KeyCode::Down => Key::Arrow(Direction::Down),
        KeyCode::Left => Key::Arrow(Direction::Left),
        KeyCode::Right => Key::Arrow(Direction::Right),
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Esc,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Edit(Edit::DeleteNextChar),
        KeyCode::Home => Key::Edit(Edit::GoToStart),
        KeyCode::End => Key::Edit(Edit::GoToEnd),
        _ => return None,
    })
}
