//! The menu's list.

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::Listing;

use crate::{
    app::menu::{Menu, MenuRow, solo_games::SOLO_GAMES},
    view::{
        theme,
        widgets::{
            list::{HIGHLIGHT, setting_value},
            marks::swatch,
            text::fit,
        },
    },
};

pub const WIDTH: u16 = 38;
const SECOND_COLUMN: usize = 17;

/// Also returns which of them is selected.
pub fn lines(menu: &Menu) -> (Vec<Line<'static>>, usize) {
    let mut lines: Vec<Line> = Vec::new();
    let mut selected_line = 0;
    for row in menu.rows() {
        if matches!(row, MenuRow::Colour | MenuRow::Room(0)) {
            lines.push(Line::default());
        }
        if row == MenuRow::Room(0) {
            lines.push("  Rooms on this server".fg(theme::MUTED).into());
        }
        let RowText { label, detail } = describe_row(menu, row);
        let text = if row == menu.selected {
            let spans = [Span::styled(format!("> {label}"), HIGHLIGHT), detail];
            Line::from_iter(spans.map(|span| span.bg(theme::SELECTION)))
        } else {
            Span::raw(format!("  {label}")) + detail
        };
        // Two to a line, so that they are in sight in a window of the usual height.
        match lines.last_mut() {
            Some(line) if matches!(row, MenuRow::Matches | MenuRow::Protect) => {
                line.push_span(" ".repeat(SECOND_COLUMN.saturating_sub(line.width())));
                line.extend(text);
            }
            _ => lines.push(text),
        }
        if row == menu.selected {
            selected_line = lines.len() - 1;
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

fn describe_row(menu: &Menu, row: MenuRow) -> RowText {
    let choice = |name: &str, value: &str| RowText {
        label: format!("   {name:9}"),
        detail: setting_value(value, row == menu.selected).into(),
    };
    let command = |label: &str, detail: &'static str| RowText {
        label: label.into(),
        detail: detail.fg(theme::MUTED),
    };
    let on_or_off = |is_on| if is_on { "on" } else { "off" };
    match row {
        MenuRow::Play => choice("Play", SOLO_GAMES[menu.game].title),
        MenuRow::Host => command("h  Host", "       a match for friends"),
        MenuRow::Join => command("j  Join", "       someone else's game"),
        MenuRow::Name => RowText {
            label: "   Name".into(),
            detail: format!("       {}", menu.name).into(),
        },
        MenuRow::SecondPlayer => {
            let name = menu.setup.second_player.as_ref();
            choice("Player 2", name.map_or("off", |name| name.as_str()))
        }
        MenuRow::Bots => choice("Bots", on_or_off(menu.setup.has_bots)),
        MenuRow::Setting(setting) => choice(setting.label, &(setting.value)(&menu.setup.settings)),
        MenuRow::Theme => choice("Theme", &menu.appearance.theme.to_string()),
        MenuRow::Motion => choice("Motion", on_or_off(menu.appearance.has_motion)),
        MenuRow::Colour => {
            let colour = menu.colour.map(|colour| colour.to_string());
            choice("Colour", colour.as_deref().unwrap_or("any"))
        }
        MenuRow::Room(index) => describe_room(&menu.server.rooms[index]),
        MenuRow::NewRoom => command("n  New room", ""),
        MenuRow::Matches => command("m  Match results", ""),
        MenuRow::Standings => command("t  Standings", ""),
        MenuRow::Protect => command("p  Protect my name", ""),
    }
}

fn describe_room(room: &Listing) -> RowText {
    let settings = &room.settings;
    let detail = format!("{:8}{}/{}", settings.mode, room.players, settings.seats);
    RowText {
        label: format!("   {}", fit(room.name.as_str(), 17)),
        detail: detail.fg(theme::MUTED),
    }
}
