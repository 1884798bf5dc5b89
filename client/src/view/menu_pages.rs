//! The pages that the menu opens: the form for a new room, and the finished matches.

use ratatui::{
    layout::{Constraint, Position, Rect},
    style::Stylize,
    text::Line,
    widgets::{Paragraph, Widget, Wrap},
};
use snake_protocol::{FinishedMatch, settings::MAP};

use super::{
    canvas::Canvas,
    list::{HIGHLIGHT, action_row, setting_row},
    map_preview, results,
    text::{Footer, fit},
    wall::take_rows,
};
use crate::{
    app::{
        menu::History,
        narration::{describe_champion, describe_time},
        room_form::{FormRow, RoomForm},
    },
    theme::{self, Look},
};

const FORM_WIDTH: u16 = 36;
const FORM_HEIGHT: u16 = 20;
/// Clear of the name of a map.
const PREVIEW_INDENT: u16 = 26;
const HISTORY_WIDTH: u16 = 70;
const HISTORY_HEIGHT: u16 = 32;
const MATCHES_SHOWN: usize = 5;
const NOTICE_ROWS: u16 = 2;

pub fn draw_form(canvas: &mut Canvas, form: &RoomForm, notice: Option<&str>, look: &Look) {
    let footer = Footer {
        status: None,
        hints: vec![("arrows", "choose"), ("Tab", "private")],
        essential: vec![("Enter", "make it"), ("Esc", "cancel")],
    };
    let mut area = draw_frame(canvas, "New room", FORM_HEIGHT, footer, notice)
        .centered_horizontally(Constraint::Length(FORM_WIDTH));
    let mut name = Line::from(format!("  Name:     {}_", form.name)).bold();
    if form.name.is_empty() {
        name.push_span("  type one".fg(theme::MUTED).not_bold());
    }
    canvas.draw_line(take_rows(&mut area, 2), &name);

    let settings = form.settings();
    let rows = form.rows();
    let line = |&row: &FormRow| {
        let (label, value) = match row {
            FormRow::Setting(setting) => (setting.label, (setting.value)(&settings)),
            FormRow::Private if form.is_private => ("Shown", "private".into()),
            FormRow::Private => ("Shown", "listed".into()),
        };
        setting_row(label, value, row == form.selected)
    };
    let selected = rows
        .iter()
        .position(|&row| row == form.selected)
        .unwrap_or(0);
    let scroll = (selected + 1).saturating_sub(area.height.into());
    let lines: Vec<Line> = rows.iter().skip(scroll).map(line).collect();
    canvas.draw_lines(area, &lines);
    let x = area.x + PREVIEW_INDENT;
    if form.selected == FormRow::Setting(&MAP) && x + map_preview::WIDTH <= canvas.area.width {
        map_preview::draw(canvas, Position::new(x, area.y), &settings, look);
    }
}

pub fn draw_history(canvas: &mut Canvas, history: &History, notice: Option<&str>) {
    let footer = Footer {
        status: None,
        hints: vec![("up/down", "select")],
        essential: vec![("Esc", "back")],
    };
    let mut area = draw_frame(canvas, "Match results", HISTORY_HEIGHT, footer, notice)
        .centered_horizontally(Constraint::Length(HISTORY_WIDTH));
    let Some(matches) = &history.matches else {
        return;
    };
    let Some(selected) = matches.get(history.selected) else {
        let advice = "None yet. Make a room, and play one.".fg(theme::MUTED);
        return canvas.draw_centered(area.y, &advice.into());
    };

    let scroll = (history.selected + 1).saturating_sub(MATCHES_SHOWN);
    for (index, finished) in matches.iter().enumerate().skip(scroll).take(MATCHES_SHOWN) {
        let label = summary(finished, area.width);
        canvas.draw_line(
            take_rows(&mut area, 1),
            &action_row(&label, index == history.selected),
        );
    }
    take_rows(&mut area, 1);
    let table = results::table(&selected.results, area.height.into());
    for (y, line) in (area.y..area.bottom()).zip(&table) {
        canvas.draw_centered(y, line);
    }
}

fn summary(finished: &FinishedMatch, width: u16) -> String {
    let time = describe_time(finished.ended);
    let champion = describe_champion(&finished.results);
    let room = finished.room.as_str();
    if width < HISTORY_WIDTH {
        // Without the year.
        return format!("{} {} {champion}", &time[5..], fit(room, 9));
    }
    format!("{time}  {}  {:8} {champion}", fit(room, 16), finished.mode)
}

/// Draws what every page has, and returns the space that is left between.
fn draw_frame(
    canvas: &mut Canvas,
    title: &str,
    height: u16,
    footer: Footer,
    notice: Option<&str>,
) -> Rect {
    let mut area = canvas.area.centered_vertically(Constraint::Length(height));
    area.height = area.height.saturating_sub(1);
    canvas.draw_centered(area.bottom(), &footer.fitted_to(area.width));
    if let Some(notice) = notice {
        let rows = NOTICE_ROWS.min(area.height);
        area.height -= rows;
        let space = Rect::new(area.x, area.bottom(), area.width, rows);
        let text = Paragraph::new(notice.fg(theme::AMBER)).centered();
        canvas.patch(space, |buffer| {
            text.wrap(Wrap { trim: true }).render(space, buffer);
        });
    }
    canvas.draw_centered(take_rows(&mut area, 2).y, &Line::styled(title, HIGHLIGHT));
    area
}
