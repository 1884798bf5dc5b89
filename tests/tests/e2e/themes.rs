//! Which theme a terminal gets, and what is remembered of a choice.

use super::*;

/// As only `smooth` draws it, on the board and in the logo.
const FRUIT: &str = "◖◗";

fn in_utf8(home: &Home, flags: &str, variables: &[(&str, &str)]) -> Pty {
    let mut command = home.command(&format!("snake-client --bind 127.0.0.1 {flags}"));
    command.env("LC_ALL", "C.UTF-8");
    command.envs(variables.iter().copied());
    Pty::start(command)
}

#[test]
fn the_default_is_the_best_that_the_terminal_can_show() {
    let home = Home::default();
    for (variables, theme) in [
        (&[][..], "smooth"),
        (&[("COLORTERM", "truecolor")], "smooth"),
        (&[("LC_ALL", "C")], "blocks"),
        (&[("TERM", "xterm")], "blocks"),
        (&[("TERM", "linux")], "blocks"),
        (&[("NO_COLOR", "1")], "blocks"),
        (&[("SNAKE_THEME", "glyph")], "glyph"),
    ] {
        let is_smooth = theme == "smooth";
        in_utf8(&home, "", variables)
            .until(|menu| menu.contains(theme) && menu.contains(FRUIT) == is_smooth);
    }
}

#[test]
fn a_theme_that_was_saved_stays() {
    let home = Home::default();
    std::fs::write(
        home.join("preferences.json"),
        r#"{"version":1,"theme":"blocks"}"#,
    )
    .unwrap();
    let menu = in_utf8(&home, "", &[]).shows("blocks");
    assert!(!menu.contains(FRUIT));
}

#[test]
fn motion_is_turned_off_by_a_flag_for_once_and_by_the_menu_for_good() {
    let home = Home::default();
    let shows_motion = |pty: &Pty, state: &str| {
        pty.until(|text| {
            let row = text
                .split_once("Motion")
                .and_then(|(_, rest)| rest.lines().next());
            row.is_some_and(|row| row.contains(state))
        })
    };
    shows_motion(&in_utf8(&home, "--no-motion", &[]), "off");
    let mut menu = in_utf8(&home, "", &[]);
    shows_motion(&menu, "on");
    // Up from the first row is the last.
    menu.press("\x1b[A\r");
    shows_motion(&menu, "off");
    menu.press("q");
    assert_eq!(menu.exit_code(), 0);
    shows_motion(&in_utf8(&home, "", &[]), "off");
}

#[test]
fn a_visitor_gets_pixels_if_their_ssh_tells_of_utf8() {
    let home = Home::default();
    if !home.has("ssh") {
        return;
    }
    let server = home.server("--wrap --ssh-port 0");
    let door = server.announced("ssh on ");
    for (locale, has_pixels) in [("en_GB.UTF-8", true), ("C", false)] {
        let arguments = format!("-o SetEnv=LANG={locale} ada@127.0.0.1");
        let visitor = Pty::start(home.ssh(&door, &arguments));
        assert_eq!(visitor.shows("? help").contains(FRUIT), has_pixels);
    }
}
