//! This process's own terminal: taking it over, and giving it back however the program ends.

use std::{
    io::{self, IsTerminal, Write},
    thread,
};

use anyhow::{Context, ensure};
use crossterm::{
    event::{self, Event, KeyCode, KeyEvent, KeyModifiers},
    terminal,
};
use snake_cli::Hangup;
use snake_protocol::Direction;
use tokio::sync::mpsc;

use crate::{
    console::{Console, ENTER_SCREEN, Input, LEAVE_SCREEN, TerminalChannels},
    key::Key,
    view::WindowSize,
};

/// What Rust itself exits with after a panic.
const PANIC_EXIT_CODE: i32 = 101;

pub fn require(advice: &str) -> anyhow::Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "this needs a terminal; {advice}"
    );
    Ok(())
}

/// Runs `screens` on the terminal, and restores it afterwards. A signal to stop arrives as Ctrl-C.
pub async fn run<T>(screens: impl AsyncFnOnce(Console) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let stop = snake_cli::stop_signal(Hangup::Catch)?;
    restore_on_panic();
    let size = take_over().context("cannot take over the terminal")?;

    let (mut console, TerminalChannels { input, output }) = Console::new(size, has_colour());
    #[cfg(unix)]
    console.on_suspend.replace(suspend);
    let signals = input.clone();
    tokio::spawn(async move {
        stop.await;
        signals.send(Input::Key(Key::Interrupt)).await
    });
    // Never joined: on a terminal that has hung up, a read does not return.
    thread::spawn(|| read_input(input));
    let writer = thread::spawn(|| write_frames(output));

    let result = screens(console).await;
    // The last frame must not come after the terminal is restored.
    let _ = writer.join();
    restore();
    result
}

/// Reads a line without showing it, and leaves the terminal as it was even after a signal.
pub async fn read_password(prompt: &str) -> anyhow::Result<String> {
    let stop = snake_cli::stop_signal(Hangup::Catch)?;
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
    let mut line = String::new();
    loop {
        let Some(Input::Key(key)) = translate(event::read().ok()?) else {
            continue;
        };
        match key {
            Key::Char(letter) => line.push(letter),
            Key::Backspace => {
                line.pop();
            }
            Key::Enter => return Some(line),
            Key::Interrupt | Key::Esc => return None,
            _ => {}
        }
    }
}

fn has_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn read_input(console: mpsc::Sender<Input>) {
    while let Ok(event) = event::read() {
        if let Some(input) = translate(event)
            && console.blocking_send(input).is_err()
        {
            return;
        }
    }
}

fn write_frames(mut frames: mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    while let Some(frame) = frames.blocking_recv() {
        write(&frame)?;
    }
    Ok(())
}

fn take_over() -> io::Result<WindowSize> {
    // Asking is also what turns escape sequences on.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    let (cols, rows) = terminal::size()?;
    terminal::enable_raw_mode()?;
    write(ENTER_SCREEN.as_bytes())?;
    Ok(WindowSize { cols, rows })
}

/// This can only fail on a terminal that is no longer there.
fn restore() {
    let _ = write(LEAVE_SCREEN.as_bytes());
    let _ = terminal::disable_raw_mode();
}

fn restore_on_panic() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _no_more_frames = io::stdout().lock();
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
fn suspend() -> WindowSize {
    let _no_more_frames = io::stdout().lock();
    restore();
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
    take_over().unwrap_or(WindowSize::STANDARD)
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
        KeyCode::Char(letter) => Key::Char(letter),
        KeyCode::Up => Key::Arrow(Direction::Up),
        KeyCode::Down => Key::Arrow(Direction::Down),
        KeyCode::Left => Key::Arrow(Direction::Left),
        KeyCode::Right => Key::Arrow(Direction::Right),
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Esc,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        _ => return None,
    })
}
