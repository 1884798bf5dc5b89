//! What a program prints.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anyhow::Context;
use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};
use snake_protocol::{Text, settings::name_settings};
use unicode_width::UnicodeWidthStr;

/// Prints a line. A reader that has gone, as `head` does, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints one clean line on stderr, if there still is a stderr.
pub fn warn(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", error_line(text));
}

/// A message as a command line shows it: safe for a terminal, and with each setting as its flag.
pub fn error_line(text: impl Display) -> Text {
    Text::new(name_settings(text, "--"))
}

/// Spaces are added up to this many columns, whatever the script.
pub fn pad(text: &str, columns: usize) -> String {
    let spaces = columns.saturating_sub(text.width());
    format!("{text}{:spaces$}", "")
}

/// A link as a QR code in half blocks, to be shown black on white. None if the link is too long.
pub fn qr_rows(link: &str) -> Option<Vec<String>> {
    // A screen has no smudges to correct for, and the least correction gives the smallest code.
    let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
    let picture = code.render::<Dense1x2>().build();
    Some(picture.lines().map(str::to_owned).collect())
}
