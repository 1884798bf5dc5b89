//! How to join, as each screen says it.

use ratatui::{
    layout::{Constraint, Rect},
    style::Stylize,
    text::{Line, Span},
};

use super::{
    list::HIGHLIGHT,
    qr_code::QrPanel,
    text::{hint_line, width, wrap},
};
use crate::{
    app::Playing,
    view::{terminal::canvas::Canvas, theme},
};

/// The words beside a QR code need this many columns.
const MIN_TEXT_WIDTH: u16 = 30;
const MAX_TEXT_WIDTH: u16 = 60;
const LEAD_IN: &str = "Join: ";

/// Returns how many rows it took.
pub fn draw_at_bottom(canvas: &mut Canvas, area: Rect, command: &str) -> u16 {
    let columns = usize::from(area.width);
    let lines: Vec<Line> = if LEAD_IN.len() + width(command) <= columns {
        vec![LEAD_IN.fg(theme::MUTED) + command.bold()]
    } else {
        let rows = wrap(command, columns).into_iter();
        rows.map(|row| Span::raw(row).bold().into()).collect()
    };
    let height = area.height.min(lines.len() as u16);
    for (y, line) in (area.bottom() - height..area.bottom()).zip(&lines) {
        canvas.draw_centered(y, line);
    }
    height
}

/// At the bottom, for someone who is alone. Returns how many rows it took.
pub fn draw_in_sidebar(canvas: &mut Canvas, mut area: Rect, command: &str) -> u16 {
    area.x += 1;
    area.width = area.width.saturating_sub(1);
    let mut lines = paragraph(
        "Nobody else is here. Friends join with:",
        area.width,
        Stylize::not_bold,
    );
    lines.extend(paragraph(command, area.width, Stylize::bold));
    let height = (lines.len() as u16 + 1).min(area.height / 2);
    let y = area.bottom() - height;
    canvas.draw_lines(Rect { y, height, ..area }, &lines);
    height
}

/// The QR code, if there is a page and room for it, beside every way to join.
pub fn draw_screen(canvas: &mut Canvas, play: &Playing) {
    let mut area = canvas.area;
    area.height = area.height.saturating_sub(1);
    canvas.draw_centered(area.bottom(), &hint_line(&[("Enter", "back to the game")]));
    let link = play.web_link();
    let code_columns = area.width.saturating_sub(MIN_TEXT_WIDTH);
    let code = link.as_deref().filter(|_| canvas.look.has_half_blocks);
    let code = code.and_then(|link| QrPanel::fitting(link, code_columns, area.height));
    let code_width = code.as_ref().map_or(0, |code| code.width() + 2);
    area = area.centered_horizontally(Constraint::Length(code_width + MAX_TEXT_WIDTH));
    if let Some(code) = code {
        code.draw(
            canvas,
            Rect {
                width: code_width,
                ..area
            },
        );
        area.x += code_width + 1;
        area.width = area.width.saturating_sub(code_width + 1);
    }

    let mut lines = vec![Line::styled("Invite others", HIGHLIGHT)];
    for (heading, way) in [
        ("From a terminal:", play.join_command()),
        ("From a phone or a browser:", link),
    ] {
        if let Some(way) = way {
            lines.extend([Line::default(), heading.fg(theme::MUTED).into()]);
            lines.extend(paragraph(&way, area.width, Stylize::bold));
        }
    }
    if play.is_in_full_room() {
        let advice = "This room is full, so a friend waits for its next seat. \
                      Or make a room together from the menu.";
        lines.push(Line::default());
        lines.extend(paragraph(advice, area.width, |row| row.fg(theme::AMBER)));
    }
    if play.is_hosting() {
        let warning = "You are the host, so leaving ends the game for everyone.";
        lines.push(Line::default());
        lines.extend(paragraph(warning, area.width, |row| row.fg(theme::AMBER)));
    }
    canvas.draw_lines(
        area.centered_vertically(Constraint::Length(lines.len() as u16)),
        &lines,
    );
}

fn paragraph(
    text: &str,
    columns: u16,
    style: impl Fn(String) -> Span<'static>,
) -> Vec<Line<'static>> {
    let rows = wrap(text, columns.into()).into_iter();
    rows.map(|row| style(row).into()).collect()
}
