//! Reading a command line: clap, with `--completions` added and each complaint cut to a sentence.

use std::{env, error::Error, process};

use clap::{Arg, Command, Parser, error::ContextKind, value_parser};
use clap_complete::Shell;
use snake_protocol::Invalid;

use crate::output::print;

const COMPLETIONS: &str = "completions";
const SECRET_FLAGS: [&str; 2] = ["--password", "--name-code"];

/// For `--help`, `--version` and `--completions` it prints and exits.
pub fn parse<A: Parser>() -> anyhow::Result<A> {
    let mut command = A::command()
        .arg(completions_flag())
        .mut_args(ignore_empty_variable);
    if let Some(shell) = completions_wanted(&command) {
        let name = command.get_name().to_owned();
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, name, &mut script);
        print(String::from_utf8_lossy(&script))?;
        process::exit(0);
    }
    match command.try_get_matches_from_mut(env::args_os()) {
        Ok(matches) => Ok(A::from_arg_matches(&matches)?),
        Err(error) if error.use_stderr() => {
            Err(blame_variable(&command, usage_error(&error)).into())
        }
        Err(help) => help.exit(),
    }
}

fn completions_flag() -> Arg {
    Arg::new(COMPLETIONS)
        .long(COMPLETIONS)
        .value_name("SHELL")
        .value_parser(value_parser!(Shell))
        .ignore_case(true)
        .help_heading(None)
        .display_order(usize::MAX)
        .help("Print a completion script for this shell")
}

/// Errors are ignored, since completions need none of the arguments that running does.
fn completions_wanted(command: &Command) -> Option<Shell> {
    let matches = command.clone().ignore_errors(true).try_get_matches().ok()?;
    matches.get_one(COMPLETIONS).copied()
}

/// `SNAKE_NAME=` is how people unset a variable for one command.
fn ignore_empty_variable(arg: Arg) -> Arg {
    match arg.get_env().and_then(env::var_os) {
        Some(value) if value.is_empty() => arg.env(None),
        _ => arg,
    }
}

/// A bad value may have come from the environment rather than have been typed.
fn blame_variable(command: &Command, Invalid(complaint): Invalid) -> Invalid {
    let is_blamed = |arg: &&Arg| complaint.contains(&format!("for '{arg}'"));
    match command
        .get_arguments()
        .find(is_blamed)
        .and_then(Arg::get_env)
    {
        Some(variable) if env::var_os(variable).is_some() => {
            Invalid(format!("{complaint}, and check {}", variable.display()))
        }
        _ => Invalid(complaint),
    }
}

/// clap's complaint as one sentence, which never repeats a secret.
pub fn usage_error(error: &clap::Error) -> Invalid {
    let text_of = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let arg = text_of(ContextKind::InvalidArg);
    let is_secret_flag = SECRET_FLAGS.iter().any(|flag| arg.starts_with(flag));
    let value = text_of(ContextKind::InvalidValue);
    let has_login = value.contains("://") && value.contains('@');
    if (is_secret_flag || has_login)
        && let Some(cause) = error.source()
    {
        return Invalid(format!("invalid value for '{arg}': {cause}"));
    }
    let mut text = error.render().to_string();
    for trailer in ["\n\nUsage:", "\n\nFor more"] {
        if let Some(start) = text.find(trailer) {
            text.truncate(start);
        }
    }
    let text = text
        .trim_start_matches("error: ")
        .replace("\n\n  tip:", ";");
    let words: Vec<&str> = text.split_whitespace().collect();
    Invalid(format!("{}; see --help", words.join(" ")))
}
