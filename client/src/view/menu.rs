//! The menu's screen.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Position, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
    widgets::{Paragraph, Widget, Wrap},
};
use snake_protocol::{Listing, Score, settings::MAP};

use super::{
    canvas::Canvas,
    list::{HIGHLIGHT, setting_value},
    map_preview,
    options::ViewOptions,
    smooth::{Logo, draw_margins},
    text::{Footer, fit, shorten, swatch, width},
};
use crate::{
    app::menu::{Menu, MenuRow, SOLO_GAMES},
    theme,
};

/// Each `#` is a block of colour, two columns wide.
const LOGO: [&str; 5] = [
    "### #  # ### # # ###",
    "#   ## # # # # # #  ",
    "### # ## ### ##  ## ",
    "  # #  # # # # # #  ",
    "### #  # # # # # ###",
];
const LIST_WIDTH: u16 = 52;
const SECOND_COLUMN: usize = 20;
const MOTION_COLUMN: usize = 24;
const SCORES_WIDTH: u16 = 24;
const NOTICE_ROWS: u16 = 3;
const MAX_SCORES: usize = 10;

pub fn draw(canvas: &mut Canvas, menu: &Menu, options: ViewOptions) {
    let mut parts = None;
    canvas.patch(canvas.area, |buffer| {
        parts = Some(draw_text(buffer, menu, options));
    });
    let Some((middle, logo)) = parts else {
        return;
    };
    if options.look.is_smooth {
        draw_margins(canvas, LIST_WIDTH + SCORES_WIDTH);
    }
    if let Some(logo) = logo {
        logo.draw(canvas, middle.y.saturating_sub(logo.rows() + 1));
    }
    if menu.selected == MenuRow::Setting(&MAP) && menu.settings.map.is_some() {
        draw_map(canvas, middle, menu, options);
    }
}

/// Beside the list, or where there is no room for that, in place of the title and the games.
fn draw_map(canvas: &mut Canvas, middle: Rect, menu: &Menu, options: ViewOptions) {
    let mut corner = Position::new(middle.right().saturating_sub(map_preview::WIDTH), middle.y);
    if middle.width < LIST_WIDTH + SCORES_WIDTH {
        let end_of_games = middle.y + SOLO_GAMES.len() as u16;
        let Some(y) = end_of_games.checked_sub(map_preview::HEIGHT) else {
            return;
        };
        for position in Rect::new(0, 0, canvas.area.width, end_of_games).positions() {
            canvas.put(position, ' ', Style::new().into());
        }
        corner = Position::new(corner.x / 2, y);
    }
    map_preview::draw(canvas, corner, &menu.settings, options.look);
}

/// Returns where the list and the scores are, and any logo that it has left room for above them.
fn draw_text(buffer: &mut Buffer, menu: &Menu, options: ViewOptions) -> (Rect, Option<Logo>) {
    let list_width = buffer.area.width.min(LIST_WIDTH);
    let (list, selected_line) = list(menu, list_width.into());
    // Besides these there are the hints, and a blank row under the title.
    let rows_left = buffer.area.height.saturating_sub(list.len() as u16 + 2);
    let fits_both = rows_left >= LOGO.len() as u16 + NOTICE_ROWS;
    let notice_rows = if fits_both || menu.notice.is_some() {
        NOTICE_ROWS
    } else {
        1
    };
    let rows_for_title = rows_left.saturating_sub(notice_rows);
    let logo = Logo::fitting(buffer.area.width, rows_for_title).filter(|_| options.look.is_smooth);
    let title = match &logo {
        Some(logo) => vec![Line::default(); logo.rows().into()],
        None => title(list_width.into(), rows_for_title.into()),
    };

    let title_rows = title.len() as u16 + 1;
    let full_width = LIST_WIDTH + SCORES_WIDTH;
    let full_height = title_rows + list.len() as u16 + notice_rows + 1;
    let area = buffer.area.centered(
        Constraint::Length(full_width),
        Constraint::Length(full_height),
    );
    let [title_area, middle, notice_area, hints_area] = area.layout(&Layout::vertical([
        Constraint::Length(title_rows),
        Constraint::Fill(1),
        Constraint::Length(notice_rows),
        Constraint::Length(1),
    ]));
    let scores_width = if area.width >= full_width {
        SCORES_WIDTH
    } else {
        0
    };
    let [list_area, scores_area] = middle.layout(&Layout::horizontal([
        Constraint::Fill(1),
        Constraint::Length(scores_width),
    ]));

    Paragraph::new(title)
        .style(HIGHLIGHT)
        .centered()
        .render(title_area, buffer);
    let scroll = (selected_line + 1).saturating_sub(list_area.height);
    Paragraph::new(list)
        .scroll((scroll, 0))
        .render(list_area, buffer);
    Paragraph::new(high_scores(menu)).render(scores_area, buffer);
    if let Some(notice) = &menu.notice {
        Paragraph::new(notice.as_str().fg(theme::AMBER))
            .centered()
            .wrap(Wrap { trim: true })
            .render(notice_area, buffer);
    }
    hints(menu, options, hints_area.width)
        .centered()
        .render(hints_area, buffer);
    (middle, logo)
}

/// The logo, if there is room for it.
fn title(columns: usize, rows: usize) -> Vec<Line<'static>> {
    if rows < LOGO.len() || columns < 2 * LOGO[0].len() {
        return vec!["S N A K E".into()];
    }
    let block = |pixel| {
        if pixel == '#' {
            "  ".reversed()
        } else {
            "  ".into()
        }
    };
    LOGO.iter()
        .map(|row| row.chars().map(block).collect())
        .collect()
}

/// Its lines, and which of them is selected.
fn list(menu: &Menu, columns: usize) -> (Vec<Line<'static>>, u16) {
    let mut lines: Vec<Line> = Vec::new();
    let mut selected_line = 0;
    let is_narrow = columns < LIST_WIDTH.into();
    for row in menu.rows() {
        if row == MenuRow::Colour || row == MenuRow::Room(0) {
            lines.push(Line::default());
        }
        if row == MenuRow::Room(0) {
            let gap = if is_narrow { 8 } else { 16 };
            let heading = format!("  Rooms on this server{:gap$}seats +watch", "");
            lines.push(shorten(&heading, columns).fg(theme::MUTED).into());
        }
        let RowText { label, mut detail } = describe_row(menu, row, is_narrow);
        let columns_left = columns.saturating_sub("> ".len() + width(&label));
        detail.content = shorten(&detail.content, columns_left).into();
        let text = if row == menu.selected {
            let spans = [Span::styled(format!("> {label}"), HIGHLIGHT), detail];
            Line::from_iter(spans.map(|span| span.bg(theme::SELECTION)))
        } else {
            Span::styled("  ", HIGHLIGHT) + label.into() + detail
        };
        // Two to a line, so that they are in sight in a window of the usual height.
        let is_second =
            !is_narrow && matches!(row, MenuRow::Motion | MenuRow::Matches | MenuRow::Protect);
        let column = if row == MenuRow::Motion {
            MOTION_COLUMN
        } else {
            SECOND_COLUMN
        };
        match lines.last_mut() {
            Some(line) if is_second => {
                line.push_span(" ".repeat(column.saturating_sub(line.width())));
                line.extend(text);
            }
            _ => lines.push(text),
        }
        if row == menu.selected {
            selected_line = lines.len() as u16 - 1;
        }
        if let (MenuRow::Colour, Some(colour), Some(line)) = (row, menu.colour, lines.last_mut()) {
            line.extend([" ".into(), swatch("<><><>", colour)]);
        }
    }
    (lines, selected_line)
}

struct RowText {
    /// The part that is highlighted when the row is selected.
    label: String,
    detail: Span<'static>,
}

fn describe_row(menu: &Menu, row: MenuRow, is_narrow: bool) -> RowText {
    let choice = |name: &str, value: String| RowText {
        label: format!("   {name:7}"),
        detail: setting_value(&value, row == menu.selected).into(),
    };
    let command = |label: &str| RowText {
        label: label.into(),
        detail: "".into(),
    };
    match row {
        MenuRow::Game(index) => {
            let game = &SOLO_GAMES[index];
            RowText {
                label: format!("{}  {:9}", index + 1, game.title),
                detail: game.description.fg(theme::MUTED),
            }
        }
        MenuRow::Setting(setting) => choice(setting.label, (setting.value)(&menu.settings)),
        MenuRow::Theme => choice("Theme", menu.appearance.theme.to_string()),
        MenuRow::Motion if menu.appearance.has_motion => choice("Motion", "on".into()),
        MenuRow::Motion => choice("Motion", "off".into()),
        MenuRow::Colour => choice(
            "Colour",
            menu.colour
                .map_or("any".into(), |colour| colour.to_string()),
        ),
        MenuRow::Room(index) => describe_room(&menu.rooms[index], is_narrow),
        MenuRow::NewRoom => command("n  New room"),
        MenuRow::Matches => command("m  Match results"),
        MenuRow::Standings => command("t  Standings"),
        MenuRow::Protect => command("p  Protect my name"),
    }
}

fn describe_room(room: &Listing, is_narrow: bool) -> RowText {
    let settings = &room.settings;
    let size = if is_narrow {
        String::new()
    } else {
        fit(&settings.size.to_string(), 8)
    };
    let mut detail = format!(
        "{:8}{size}{}/{}",
        settings.mode, room.players, settings.seats
    );
    if room.spectators > 0 {
        detail += &format!(" +{}", room.spectators);
    }
    if settings.has_matches() {
        detail += ", match";
    }
    RowText {
        label: format!("   {}", fit(room.name.as_str(), 17)),
        detail: detail.fg(theme::MUTED),
    }
}

fn high_scores(menu: &Menu) -> Vec<Line<'static>> {
    let Some(scores) = menu.selected_scores() else {
        return Vec::new();
    };
    let mut lines: Vec<Line> = scores.take(MAX_SCORES).map(score_row).collect();
    let title = match menu.selected {
        MenuRow::Game(index) => SOLO_GAMES[index].title,
        _ => "Room",
    };
    let heading = if lines.is_empty() {
        format!("   {title}: no scores")
    } else {
        format!("   {title} high scores")
    };
    lines.insert(0, Line::from(heading).fg(theme::MUTED));
    lines
}

fn score_row(row: &Score) -> Line<'static> {
    let name = if row.bot {
        format!("{} (bot)", fit(row.name.as_str(), 10).trim_end())
    } else {
        row.name.to_string()
    };
    let rank = format!("{:>2} ", row.rank).fg(theme::MUTED);
    rank + format!("{}{:>5}", fit(&name, 16), row.score).into()
}

fn hints(menu: &Menu, options: ViewOptions, columns: u16) -> Line<'static> {
    let select = ("up/down", "select");
    let digits = format!("1-{}", SOLO_GAMES.len());
    // What a narrow window can best do without is last.
    let hints = match menu.selected {
        MenuRow::Game(_) => vec![(digits.as_str(), "play"), select, ("Enter", "play")],
        MenuRow::Setting(_) | MenuRow::Theme | MenuRow::Motion | MenuRow::Colour => {
            vec![("left/right", "change"), select]
        }
        MenuRow::Room(_) => {
            vec![
                ("Enter", "join"),
                ("v", "watch"),
                select,
                ("t", "standings"),
            ]
        }
        MenuRow::NewRoom => vec![("Enter", "set it up"), select],
        MenuRow::Matches | MenuRow::Standings => vec![("Enter", "see them"), select],
        MenuRow::Protect => vec![("Enter", "protect it, and show its code"), select],
    };
    let essential = vec![(options.leave_key(), "quit")];
    Footer {
        status: None,
        hints,
        essential,
    }
    .fitted_to(columns)
}
