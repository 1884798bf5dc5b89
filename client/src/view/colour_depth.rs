//! How many colours a terminal has, and how each is asked for.

use std::fmt::{self, Write};

use anstyle::Ansi256Color;
use anstyle_lossy::{palette::VGA, xterm_to_ansi};
use termprofile::{DetectorSettings, EnvVarSource, NoTerminal, TermProfile, TermVars};

/// What a style's parameters for each layer count from.
pub const FOREGROUND: u8 = 30;
pub const BACKGROUND: u8 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColourDepth {
    None,
    Sixteen,
    /// 256 or more.
    Full,
}

impl ColourDepth {
    /// `variables` are this process's, or those that an SSH visitor has sent.
    pub fn of(variables: &impl EnvVarSource) -> Self {
        if variables
            .var("NO_COLOR")
            .is_some_and(|value| !value.is_empty())
        {
            return Self::None;
        }
        // Other variables may be left over from a better terminal.
        if variables
            .var("TERM")
            .is_some_and(|term| term.starts_with("vt1") || term.starts_with("vt2"))
        {
            return Self::Sixteen;
        }
        let settings = DetectorSettings::new().enable_tmux_info(false);
        let mut variables = TermVars::from_source(variables, &NoTerminal, settings);
        variables.meta.is_terminal = true;
        // Those speak of a build service's logs.
        variables.special = Default::default();
        match TermProfile::detect_with_vars(variables) {
            TermProfile::NoTty | TermProfile::NoColor => Self::None,
            TermProfile::Ansi16 => Self::Sixteen,
            TermProfile::Ansi256 | TermProfile::TrueColor => Self::Full,
        }
    }

    /// The parameter, with its separator, for an index in the 256-colour palette or 0 for none.
    pub(super) fn write(self, output: &mut String, layer: u8, index: u8) -> fmt::Result {
        if index == 0 {
            return write!(output, "{};", layer + 9);
        }
        if self == Self::Full {
            return write!(output, "{};5;{index};", layer + 8);
        }
        let nearest = xterm_to_ansi(Ansi256Color(index), VGA);
        match Ansi256Color::from_ansi(nearest).index() {
            plain @ 0..8 => write!(output, "{};", layer + plain),
            bright => write!(output, "{};", layer + 60 + (bright - 8)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn a_terminal_gets_the_colours_that_it_has() {
        let depth = |variables: &[(&str, &str)]| {
            ColourDepth::of(&HashMap::<&str, &str>::from_iter(variables.iter().copied()))
        };
        let full = ("TERM", "xterm-256color");
        assert_eq!(
            depth(&[full, ("CI", "true"), ("NO_COLOR", "")]),
            ColourDepth::Full
        );
        assert_eq!(depth(&[full, ("NO_COLOR", "please")]), ColourDepth::None);
        assert_eq!(depth(&[("TERM", "xterm")]), ColourDepth::Sixteen);
        let in_tmux = [("TERM", "vt100"), ("TMUX", "/tmp/tmux-0/default,1,0")];
        assert_eq!(depth(&in_tmux), ColourDepth::Sixteen);

        let mut parameters = String::new();
        ColourDepth::Sixteen
            .write(&mut parameters, FOREGROUND, 231)
            .unwrap();
        ColourDepth::Sixteen
            .write(&mut parameters, BACKGROUND, 34)
            .unwrap();
        assert_eq!(parameters, "97;42;");
    }
}
