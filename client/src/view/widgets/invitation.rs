//! How to join, as each screen says it.

use ratatui::{
    layout::{Constraint, Rect},
    style::Stylize,
    text::{Line, Span},
};

use super::{
    list::HIGHLIGHT,
    qr_code::QrPanel,
    text::{GAP, hint_line, wrap},
};
use crate::{
    app::Playing,
    view::{terminal::canvas::Canvas, theme},
};

/// The words beside a QR code need this many columns.
const MIN_TEXT_WIDTH: u16 = 30;
const MAX_TEXT_WIDTH: u16 = 60;

/// Returns how many rows it took.
pub fn draw_at_bottom(canvas: &mut Canvas, area: Rect, ways: &[String]) -> u16 {
    let columns = usize::from(area.width);
    let mut lines: Vec<Line> = Vec::new();
    for (lead_in, way) in ["Join: ", "or: ", "or: "].into_iter().zip(ways) {
        let addition = lead_in.fg(theme::MUTED) + way.clone().bold();
        match lines.last_mut() {
            Some(last) if last.width() + GAP.len() + addition.width() <= columns => {
                last.push_span(GAP);
                last.extend(addition);
            }
            _ if addition.width() <= columns => lines.push(addition),
            _ => lines.extend(paragraph(way, area.width, Stylize::bold)),
        }
    }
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
    let hints = [("Enter", "back to the game"), ("Tab", "another address")];
    let hints = hint_line(&hints[..=usize::from(play.is_hosting())]);
    let notice = play
        .notices
        .current()
        .map(|notice| notice.to_owned().fg(theme::AMBER).into());
    canvas.draw_centered(area.bottom(), &notice.unwrap_or(hints));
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
        ("With nothing installed:", play.ssh_command()),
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
