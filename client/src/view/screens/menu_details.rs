//! Beside the menu's list: the games and what there is to beat in them, or the selected room or map.

use ratatui::{
    layout::{Constraint, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::{BotLevel, Listing, Score, settings::MAP};

use crate::{
    app::menu::{
        Menu, MenuRow,
        solo_games::{SOLO_GAMES, SoloGame, levels_above},
    },
    view::{
        board::map_preview,
        look::Look,
        terminal::canvas::Canvas,
        theme,
        widgets::{list::HIGHLIGHT, marks, text::fit},
    },
};

pub const WIDTH: u16 = 41;

pub fn draw(canvas: &mut Canvas, area: Rect, menu: &Menu) {
    if is_choosing_a_map(menu) {
        return map_preview::draw(canvas, area.as_position(), &menu.setup.settings);
    }
    let mut lines = match menu.selected {
        MenuRow::Room(index) => describe_room(&menu.server.rooms[index]),
        _ => games(menu, canvas.look),
    };
    lines.push(Line::default());
    lines.extend(high_scores(menu));
    canvas.tint(area, theme::CARD);
    canvas.draw_lines(area, &lines);
}

/// Draws the map over the title, in a window that has no room beside the list.
pub fn draw_map_over(canvas: &mut Canvas, area: Rect, menu: &Menu) {
    if is_choosing_a_map(menu) && area.height >= map_preview::HEIGHT {
        for position in area.positions() {
            canvas.put(position, ' ', Style::new().into());
        }
        let preview = area.centered(
            Constraint::Length(map_preview::WIDTH),
            Constraint::Length(map_preview::HEIGHT),
        );
        map_preview::draw(canvas, preview.as_position(), &menu.setup.settings);
    }
}

fn is_choosing_a_map(menu: &Menu) -> bool {
    menu.selected == MenuRow::Setting(&MAP) && menu.setup.settings.map.is_some()
}

fn games(menu: &Menu, look: &Look) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (index, game) in SOLO_GAMES.iter().enumerate() {
        let style = if index == menu.game {
            HIGHLIGHT
        } else {
            Style::new()
        };
        let mut line = Line::default();
        line.push_span(Span::styled(
            format!(" {} {:8}", index + 1, game.title),
            style,
        ));
        line.push_span(describe_game(game, menu, look));
        lines.push(line);
    }
    let game = &SOLO_GAMES[menu.game];
    if let Some(next) = menu.unbeaten(game).first() {
        let challenge = format!(" beat {next} bots: {}", game.goal());
        lines.extend([Line::default(), " b".bold() + challenge.into()]);
    }
    lines
}

/// Once any of its bots have been beaten, that takes the place of its description.
fn describe_game(game: &SoloGame, menu: &Menu, look: &Look) -> Span<'static> {
    let Some(level) = menu.remembered.beaten.get(game.key) else {
        return game.description.fg(theme::MUTED);
    };
    let levels_left = levels_above(Some(*level)).len();
    let marks = marks::levels(BotLevel::ALL.len() - levels_left, levels_left, look);
    format!("{marks} {level} bots beaten").fg(theme::AMBER)
}

fn describe_room(room: &Listing) -> Vec<Line<'static>> {
    let settings = &room.settings;
    let mut game = format!(" {}, {}", settings.mode, settings.size);
    if settings.has_matches() {
        game += &format!(", a match to {}", settings.first_to);
    }
    let people = format!(
        " {} of {} seats taken, {} watching",
        room.players, settings.seats, room.spectators
    );
    vec![
        Line::styled(format!(" {}", room.name), HIGHLIGHT),
        game.into(),
        people.into(),
    ]
}

fn high_scores(menu: &Menu) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = menu.selected_scores().map(score_row).collect();
    let game = &SOLO_GAMES[menu.game];
    let heading = match menu.selected {
        MenuRow::Room(_) if lines.is_empty() => " No high scores yet".into(),
        MenuRow::Room(_) => " High scores".into(),
        // It has bots to beat instead.
        _ if lines.is_empty() && game.bots > 0 => return lines,
        _ if lines.is_empty() => format!(" {}: no high scores yet", game.title),
        _ => format!(" {} high scores", game.title),
    };
    lines.insert(0, Line::from(heading).fg(theme::MUTED));
    lines
}

fn score_row(row: &Score) -> Line<'static> {
    let name = if row.bot {
        format!("{} (bot)", row.name)
    } else {
        row.name.to_string()
    };
    let rank = format!("{:>2} ", row.rank).fg(theme::MUTED);
    rank + format!("{}{:>5}", fit(&name, 22), row.score).into()
}
