//! Why a program did not start or has ended, in words that its author can act on.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    path::Path,
};

use anyhow::{anyhow, ensure};

/// Linux reads no more than this of a `#!` line.
const MAX_FIRST_LINE_BYTES: u64 = 256;
/// A stack trace can come after the error, and is looked through for this many lines that are
/// not indented.
const MAX_TRACE_LINES: usize = 40;

fn first_line(file: &str) -> Option<String> {
    if !Path::new(file).is_file() {
        return None;
    }
    let mut start = Vec::new();
    let mut file = File::open(file).ok()?.take(MAX_FIRST_LINE_BYTES);
    file.read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(&start).split('\n').next()?.into())
}

/// The system would blame a missing file for these.
pub fn check_first_line(command: &str) -> anyhow::Result<()> {
    let line = first_line(command).unwrap_or_default();
    let advice = format!("or name its interpreter, as in \"python3 {command}\"");
    ensure!(
        !line.starts_with("\u{feff}#!"),
        "{command} has a byte order mark before its #! line; save it without one, {advice}"
    );
    ensure!(
        !(line.starts_with("#!") && line.ends_with('\r')),
        "{command} has Windows line ends (CR LF), which break its #! line; save it with LF, {advice}"
    );
    Ok(())
}

pub fn explain_failure_to_start(command: &str, error: &io::Error) -> anyhow::Error {
    let is_not_found = error.kind() == ErrorKind::NotFound;
    match first_line(command) {
        Some(line) if is_not_found && line.starts_with("#!") && command.contains('/') => {
            anyhow!("{command} starts with {line}, and there is no such program")
        }
        Some(_) => anyhow!(
            "{command} cannot be run by itself ({error}); give the whole command in quotes, such as \"python3 bot.py\" or \"./bot\""
        ),
        None if is_not_found => anyhow!(
            "there is no program called {command}, and no such file or folder; a bot is easy, normal, hard, a file, a folder, a command in quotes or an http:// URL"
        ),
        None => anyhow!("{command}: {error}"),
    }
}

/// The line of a program's stderr that says what went wrong. Only Python puts it last.
pub fn last_words(stderr: &str) -> Option<String> {
    let mut unindented = 0;
    let is_near_the_end = |line: &&str| {
        unindented += usize::from(!line.starts_with(char::is_whitespace));
        unindented <= MAX_TRACE_LINES
    };
    let mut last_first: Vec<&str> = stderr
        .trim()
        .lines()
        .rev()
        .take_while(is_near_the_end)
        .collect();
    last_first.retain(|line| !line.trim().is_empty());
    let names_an_error = |line: &&str| {
        let lowercase = line.to_lowercase();
        let has_word = ["error", "exception", "panic"]
            .iter()
            .any(|word| lowercase.contains(word));
        has_word && !line.starts_with(char::is_whitespace)
    };
    let index = last_first.iter().position(names_an_error).unwrap_or(0);
    let line = last_first.get(index)?.trim();
    if line.ends_with(':') && index > 0 {
        return Some(format!("{line} {}", last_first[index - 1].trim()));
    }
    match last_first[index..]
        .iter()
        .find_map(|line| python_place(line))
    {
        Some(place) => Some(format!("{line} ({place})")),
        None => Some(line.into()),
    }
}

/// `a.py, line 3`, from a line of a traceback.
fn python_place(line: &str) -> Option<String> {
    let (path, rest) = line.trim().strip_prefix("File \"")?.split_once("\", ")?;
    let file = Path::new(path).file_name()?.display();
    Some(format!("{file}, {}", rest.split(',').next()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_found_wherever_a_language_puts_it() {
        for (stderr, expected) in [
            (
                "Traceback:\n  File \"/b/./a.py\", line 3, in f\n    raise KeyError\nKeyError: 'x'\n",
                "KeyError: 'x' (a.py, line 3)",
            ),
            (
                "a.js:1\nthrow new Error('boom')\n^\n\nError: boom\n    at onError (a.js:1)\n\nNode.js v20.1.0\n",
                "Error: boom",
            ),
            (
                "thread 'main' panicked at a.rs:1:2:\nboom\nnote: run with `RUST_BACKTRACE=1`\n",
                "thread 'main' panicked at a.rs:1:2: boom",
            ),
            (
                "panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n\ta.go:3\nexit status 2",
                "panic: boom",
            ),
            ("thinking\r\ngiving up\r\n", "giving up"),
        ] {
            assert_eq!(last_words(stderr).unwrap(), expected);
        }
        let java = format!(
            "Caused by: java.lang.Error: boom\n{}",
            "\tat Bot.f\n".repeat(1024)
        );
        assert_eq!(
            last_words(&java).unwrap(),
            "Caused by: java.lang.Error: boom"
        );
        assert_eq!(last_words(" \n"), None);
    }
}
