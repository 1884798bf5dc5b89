//! The menu's screen.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout},
    style::Stylize,
    text::{Line, Span},
    widgets::{Paragraph, Widget, Wrap},
};
use snake_protocol::Score;

use super::{Style, fit, hints, shorten, theme};
use crate::app::menu::{Draft, GAMES, Menu, PACES, Row};

const LOGO: [&str; 3] = [
    "▄▀▀▀ █▄  █ ▄▀▀▄ █ ▄▀ █▀▀▀",
    " ▀▀▄ █ ▀▄█ █▄▄█ █▀▄  █▀▀ ",
    "▀▀▀  ▀   ▀ ▀  ▀ ▀  ▀ ▀▀▀▀",
];
const LIST_WIDTH: u16 = 52;
const SCORES_WIDTH: u16 = 24;

pub fn draw(screen: &mut Buffer, menu: &Menu, style: Style) {
    let (mut lines, mut selected) = (Vec::new(), 0);
    for row in menu.rows() {
        if matches!(row, Row::Pace | Row::Room(0)) {
            lines.push(Line::default());
        }
        if row == Row::Room(0) {
            lines.push(
                Line::from("  Rooms on this server                seats +watch").fg(theme::MUTED),
            );
        }
        let mut line = describe(menu, row);
        if row == menu.selected {
            line.spans[0].style = ratatui::style::Style::new().fg(theme::YOU).bold();
            selected = lines.len() as u16;
        }
        line.spans.insert(
            0,
            if row == menu.selected { "> " } else { "  " }
                .fg(theme::YOU)
                .bold(),
        );
        lines.push(line);
    }

    let logo: Vec<Line> = match screen.area.height >= 20 && !style.look().closed_ring.is_ascii() {
        true => LOGO.map(Line::from).into(),
        false => vec!["S N A K E".into()],
    };
    let heights = [logo.len() + 1, lines.len(), 3, 1].map(|it| it as u16);
    let area = screen.area.centered(
        Constraint::Length(LIST_WIDTH + SCORES_WIDTH),
        Constraint::Length(heights.iter().sum()),
    );
    let rows = [
        Constraint::Length(heights[0]),
        Constraint::Fill(1),
        Constraint::Length(3),
        Constraint::Length(1),
    ];
    let [top, middle, notice, bottom] = Layout::vertical(rows).areas(area);
    let scores_width = if area.width >= LIST_WIDTH + SCORES_WIDTH {
        SCORES_WIDTH
    } else {
        0
    };
    let [list, side] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(scores_width)]).areas(middle);

    Paragraph::new(logo)
        .fg(theme::YOU)
        .bold()
        .centered()
        .render(top, screen);
    Paragraph::new(lines)
        .scroll(((selected + 1).saturating_sub(list.height), 0))
        .render(list, screen);
    Paragraph::new(high_scores(menu)).render(side, screen);
    if let Some(text) = &menu.notice {
        Paragraph::new(text.as_str().fg(theme::AMBER))
            .centered()
            .wrap(Wrap { trim: true })
            .render(notice, screen);
    }
    shorten(keys(menu, style), bottom.width)
        .centered()
        .render(bottom, screen);
}

/// The first span is the row's label.
fn describe(menu: &Menu, row: Row) -> Line<'static> {
    let pair = |label: String, detail: Span<'static>| Line::from(vec![label.into(), detail]);
    let setting = |label: &str, value: String| {
        let value = if row == menu.selected {
            format!("< {value} >")
        } else {
            format!("  {value}")
        };
        pair(format!("   {label:7}"), value.into())
    };
    match row {
        Row::Game(at) => pair(
            format!("{}  {:9}", at + 1, GAMES[at].title),
            GAMES[at].blurb.fg(theme::MUTED),
        ),
        Row::Pace => {
            let name = PACES
                .iter()
                .find(|pace| pace.0 == menu.tick_ms)
                .map_or("custom", |pace| pace.1);
            setting("Pace", format!("{name}, {} ms", menu.tick_ms))
        }
        Row::Size => setting("Board", menu.size.to_string()),
        Row::Wrap => setting("Wrap", if menu.wrap { "on" } else { "off" }.into()),
        Row::Theme => setting("Theme", menu.theme.to_string()),
        Row::NewRoom => match &menu.draft {
            None => pair("n  New room".into(), "".into()),
            Some(Draft {
                name,
                mode,
                private,
            }) => {
                let settings =
                    format!("< {mode} > {}", if *private { "private" } else { "listed" });
                pair(
                    format!("   Name: {}", fit(&format!("{name}_"), 18)),
                    settings.into(),
                )
            }
        },
        Row::Room(at) => menu.room(at).map_or_else(
            || pair(String::new(), "".into()),
            |room| {
                let size = format!("{}x{}", room.rows, room.cols);
                let watching = if room.spectators > 0 {
                    format!(" +{}", room.spectators)
                } else {
                    String::new()
                };
                let detail = format!(
                    "{:8}{size:8}{}/{}{watching}",
                    room.mode, room.players, room.seats
                );
                pair(
                    format!("   {}", fit(room.name.as_str(), 17)),
                    detail.fg(theme::MUTED),
                )
            },
        ),
    }
}

/// For the selected room, or the selected game at the menu's settings.
fn high_scores(menu: &Menu) -> Vec<Line<'static>> {
    let mut table: Vec<&Score> = match menu.selected {
        Row::Game(at) => {
            let wishes = menu.wishes(GAMES[at].mode);
            let wanted = (
                GAMES[at].mode.to_string(),
                menu.size.into(),
                menu.tick_ms,
                wishes.wrap,
            );
            let key = |it: &Score| {
                (
                    it.mode.to_string(),
                    (u16::from(it.rows), u16::from(it.cols)),
                    it.tick_ms,
                    it.wrap,
                )
            };
            menu.scores
                .iter()
                .filter(|it| it.solo && key(it) == wanted)
                .collect()
        }
        Row::Room(at) => {
            let table = |it: &Score| (it.mode.clone(), it.rows, it.cols, it.tick_ms, it.wrap);
            let wanted = menu
                .room(at)
                .map(|it| (it.mode.clone(), it.rows, it.cols, it.tick_ms, it.wrap));
            menu.scores
                .iter()
                .filter(|it| !it.solo && Some(table(it)) == wanted)
                .collect()
        }
        _ => return Vec::new(),
    };
    table.truncate(10);
    let row = |score: &&Score| {
        let name = if score.bot {
            format!("{} (bot)", fit(score.name.as_str(), 10).trim_end())
        } else {
            score.name.to_string()
        };
        Line::from(vec![
            format!("{:>2} ", score.rank).fg(theme::MUTED),
            format!("{}{:>5}", fit(&name, 16), score.score).into(),
        ])
    };
    let whose = if let Row::Game(at) = menu.selected {
        GAMES[at].title
    } else {
        "Room"
    };
    let heading = format!(
        "   {whose}{}",
        if table.is_empty() {
            ": no scores"
        } else {
            " high scores"
        }
    );
    [Line::from(heading).fg(theme::MUTED)]
        .into_iter()
        .chain(table.iter().map(row))
        .collect()
}

fn keys(menu: &Menu, style: Style) -> Line<'static> {
    let (select, quit) = (
        ("up/down", "select"),
        (style.keymap.hint("q", "Esc"), "quit"),
    );
    match menu.selected {
        _ if menu.draft.is_some() => hints(&[
            ("arrows", "mode"),
            ("Tab", "private"),
            ("Enter", "make it"),
            ("Esc", "cancel"),
        ]),
        Row::Game(_) => hints(&[("1-5", "play"), select, ("Enter", "play"), quit]),
        Row::Room(_) => hints(&[select, ("Enter", "join"), ("v", "watch"), quit]),
        Row::NewRoom => hints(&[select, ("Enter", "name it"), quit]),
        Row::Pace | Row::Size | Row::Wrap | Row::Theme => {
            hints(&[select, ("left/right", "change"), quit])
        }
    }
}
