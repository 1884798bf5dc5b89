//! What the Snake programs do alike: read arguments, report errors, find their data and stop.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

mod address;
mod files;

use std::{
    io::{self, Write},
    process::{self, ExitCode},
};

use anyhow::Context;
use clap::{Arg, Parser, error::ContextKind, value_parser};
use clap_complete::Shell;
use snake_protocol::{Invalid, Reason, Refusal, Text};

pub use address::{Address, parse_ip};
pub use files::{create_secret, data_dir, replace_file};

/// Parses the command line, runs the program on one thread, and reports any error.
pub fn main<A: Parser>(program: impl AsyncFnOnce(A) -> anyhow::Result<()>) -> ExitCode {
    let result = arguments().and_then(|arguments| {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let result = runtime.block_on(program(arguments));
        // A name lookup or a write to a full pipe may never return.
        runtime.shutdown_background();
        result
    });
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    warn(format_args!("{error:#}"));
    exit_code(&error).into()
}

/// 2 for bad usage, and 1 for any other failure.
pub fn exit_code(error: &anyhow::Error) -> u8 {
    if reason(error) == Some(Reason::Usage) || error.is::<Invalid>() {
        2
    } else {
        1
    }
}

/// If the error is a server's refusal, its kind.
pub fn reason(error: &anyhow::Error) -> Option<Reason> {
    error
        .downcast_ref::<Refusal>()
        .map(|refusal| refusal.reason)
}

fn arguments<A: Parser>() -> anyhow::Result<A> {
    let completions = Arg::new("completions")
        .long("completions")
        .value_name("SHELL")
        .value_parser(value_parser!(Shell))
        .ignore_case(true)
        .help_heading(None)
        .help("Print a completion script for this shell");
    // `SNAKE_NAME=` is how people unset a variable for one command.
    let is_blank = |arg: &Arg| {
        arg.get_env()
            .and_then(std::env::var_os)
            .is_some_and(|it| it.is_empty())
    };
    let mut command = A::command()
        .arg(completions)
        .mut_args(|arg| if is_blank(&arg) { arg.env(None) } else { arg });
    // Completions need none of the arguments that running does.
    let lenient = command.clone().ignore_errors(true).try_get_matches().ok();
    if let Some(&shell) = lenient
        .iter()
        .find_map(|it| it.get_one::<Shell>("completions"))
    {
        let (name, mut script) = (command.get_name().to_owned(), Vec::new());
        clap_complete::generate(shell, &mut command, name, &mut script);
        print(String::from_utf8_lossy(&script))?;
        process::exit(0);
    }
    let matches = match command.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => {
            let Invalid(said) = usage(&error);
            // The value may not be one that was typed.
            let blamed = command
                .get_arguments()
                .find(|arg| said.contains(&format!("for '{arg}'")));
            let variable = blamed
                .and_then(Arg::get_env)
                .filter(|name| std::env::var_os(name).is_some());
            let hint = variable
                .map(|name| format!(", and check {}", name.display()))
                .unwrap_or_default();
            return Err(Invalid(said + &hint).into());
        }
        Err(help) => help.exit(),
    };
    Ok(A::from_arg_matches(&matches)?)
}

/// clap's complaint as one sentence, which never repeats a password.
pub fn usage(error: &clap::Error) -> Invalid {
    let about = error
        .get(ContextKind::InvalidArg)
        .map(ToString::to_string)
        .unwrap_or_default();
    if let (true, Some(cause)) = (
        about.starts_with("--password"),
        std::error::Error::source(error),
    ) {
        return Invalid(cause.to_string());
    }
    let text = error.render().to_string();
    let said = text
        .split("\n\nUsage:")
        .next()
        .and_then(|it| it.split("\n\nFor more").next());
    let said = said
        .unwrap_or_default()
        .trim_start_matches("error: ")
        .replace("\n\n  tip:", ";");
    Invalid(format!(
        "{}; see --help",
        said.split_whitespace().collect::<Vec<_>>().join(" ")
    ))
}

/// Prints a line. A reader that has gone, as `head` does, is no error.
pub fn print(text: impl std::fmt::Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints one clean line on stderr, if there still is a stderr.
pub fn warn(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", Text::new(text));
}

/// Catches the signals that ask a program to stop, from now on, and resolves at the first.
#[cfg(unix)]
pub fn stop_signal(on_hangup: bool) -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // Catching it unasked would undo `nohup`.
    let mut hangup = on_hangup
        .then(|| signal(SignalKind::hangup()))
        .transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

/// Catches the signals that ask a program to stop, from now on, and resolves at the first.
#[cfg(windows)]
pub fn stop_signal(_on_hangup: bool) -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    let mut close = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
