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
use snake_protocol::Direction;

use crate::{
    app::Key,
    console::{Console, ENTER_SCREEN, Input, LEAVE_SCREEN, Plug},
};

pub fn require(advice: &str) -> anyhow::Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "this needs a terminal; {advice}"
    );
    Ok(())
}

pub fn has_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Reads a line without showing it, and leaves the terminal as it was even after a signal.
pub async fn read_secret(prompt: &str) -> anyhow::Result<String> {
    let stop = snake_cli::stop_signal(true)?;
    terminal::enable_raw_mode()?;
    let _ = write!(io::stderr(), "{prompt}");
    let typed = tokio::task::spawn_blocking(|| {
        let mut secret = String::new();
        loop {
            match translate(event::read().ok()?) {
                Some(Input::Key(Key::Char(letter))) => secret.push(letter),
                Some(Input::Key(Key::Backspace)) => drop(secret.pop()),
                Some(Input::Key(Key::Enter)) => return Some(secret),
                Some(Input::Key(Key::Interrupt | Key::Esc)) => return None,
                _ => {}
            }
        }
    });
    let secret = tokio::select! {
        typed = typed => typed.ok().flatten(),
        () = stop => None,
    };
    let _ = terminal::disable_raw_mode();
    snake_cli::warn("");
    secret.context("no password was given; ask the host for it")
}

/// Runs `screens` on the terminal, and restores it afterwards. A signal to stop arrives as Ctrl-C.
pub async fn run<T>(screens: impl AsyncFnOnce(Console) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let stop = snake_cli::stop_signal(true)?;
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _no_more_frames = io::stdout().lock();
        restore();
        report_panic(panic);
        std::process::exit(101);
    }));
    let (cols, rows) = take_over().context("cannot take over the terminal")?;

    let (mut console, Plug { input, mut output }) = Console::new(cols, rows, has_colour());
    #[cfg(unix)]
    console.suspend.replace(suspend);
    let signals = input.clone();
    tokio::spawn(async move {
        stop.await;
        signals.send(Input::Key(Key::Interrupt)).await
    });
    // Never joined: on a terminal that has hung up, a read does not return.
    thread::spawn(move || {
        while let Ok(event) = event::read() {
            if translate(event).is_some_and(|it| input.blocking_send(it).is_err()) {
                break;
            }
        }
    });
    let writer = thread::spawn(move || {
        while output
            .blocking_recv()
            .is_some_and(|frame| write(&frame).is_ok())
        {}
    });

    let result = screens(console).await;
    let _ = writer.join();
    restore();
    result
}

fn take_over() -> io::Result<(u16, u16)> {
    // Asking is also what turns escape sequences on.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    let size = terminal::size()?;
    terminal::enable_raw_mode()?;
    write(ENTER_SCREEN.as_bytes()).map(|()| size)
}

/// This can only fail on a terminal that is no longer there.
fn restore() {
    let _ = write(LEAVE_SCREEN.as_bytes());
    let _ = terminal::disable_raw_mode();
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// Raw mode turns Ctrl-Z into a key, so the signal that the terminal would have sent is ours to send.
#[cfg(unix)]
fn suspend() -> (u16, u16) {
    let _no_more_frames = io::stdout().lock();
    restore();
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
    take_over().unwrap_or_default()
}

fn translate(event: Event) -> Option<Input> {
    if let Event::Resize(cols, rows) = event {
        return Some(Input::Resize { cols, rows });
    }
    // Windows reports releases as well.
    let KeyEvent {
        code, modifiers, ..
    } = event.as_key_event().filter(|key| !key.is_release())?;
    let key = match code {
        KeyCode::Char(letter) if modifiers == KeyModifiers::CONTROL => Key::with_control(letter)?,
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
    };
    Some(Input::Key(key))
}
