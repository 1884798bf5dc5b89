//! How many colours a terminal has.

use termprofile::{DetectorSettings, EnvVarSource, NoTerminal, TermProfile, TermVars};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColourDepth {
    None,
    Sixteen,
    /// The palette of 256.
    Indexed,
    Rgb,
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
        let most = Self::most_possible(variables);
        let settings = DetectorSettings::new().enable_tmux_info(false);
        let mut variables = TermVars::from_source(variables, &NoTerminal, settings);
        variables.meta.is_terminal = true;
        // Those speak of a build service's logs.
        variables.special = Default::default();
        let depth = match TermProfile::detect_with_vars(variables) {
            TermProfile::NoTty | TermProfile::NoColor => Self::None,
            TermProfile::Ansi16 => Self::Sixteen,
            TermProfile::Ansi256 => Self::Indexed,
            TermProfile::TrueColor => Self::Rgb,
        };
        depth.min(most)
    }

    /// Other variables may be left over from a better terminal, such as the one that GNU screen runs in.
    fn most_possible(variables: &impl EnvVarSource) -> Self {
        let term = variables.var("TERM").unwrap_or_default();
        let is_screen = term.starts_with("screen");
        if term.starts_with("vt1")
            || term.starts_with("vt2")
            || term == "linux"
            || (is_screen && !term.contains("256color"))
        {
            Self::Sixteen
        } else if variables.var("STY").is_some() || (is_screen && variables.var("TMUX").is_none()) {
            Self::Indexed
        } else {
            Self::Rgb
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
            ColourDepth::Indexed
        );
        assert_eq!(depth(&[full, ("NO_COLOR", "please")]), ColourDepth::None);
        assert_eq!(depth(&[("TERM", "xterm")]), ColourDepth::Sixteen);
        let in_tmux = [("TERM", "vt100"), ("TMUX", "/tmp/tmux-0/default,1,0")];
        assert_eq!(depth(&in_tmux), ColourDepth::Sixteen);
        assert_eq!(depth(&[full, ("COLORTERM", "truecolor")]), ColourDepth::Rgb);
        for (term, expected) in [
            ("screen", ColourDepth::Sixteen),
            ("screen.xterm-256color", ColourDepth::Indexed),
        ] {
            assert_eq!(
                depth(&[("TERM", term), ("COLORTERM", "truecolor")]),
                expected
            );
        }
    }
}
