//! Who hit whom, and who said what.

use std::time::Duration;

use ratatui::{
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::ChatLine;

use super::{
    marks::{self, swatch},
    text,
};
use crate::{
    app::{
        GameView, News,
        game::{narration::describe_speaker, sentence::Sentence},
    },
    view::{look::Look, terminal::canvas::Canvas, theme},
};

const TIME_FOR_A_PART: Duration = Duration::from_secs(3);

/// What was said comes first, since crashes are many and can be seen on the board. Each part has
/// its newest at the top.
pub fn draw(canvas: &mut Canvas, area: Rect, game: &GameView) {
    let rows = usize::from(area.height);
    let mut events = Vec::new();
    for item in game.visible_news() {
        if let News::Event(sentence) = &item.news {
            let style = if events.is_empty() {
                Style::new()
            } else {
                Style::new().fg(theme::MUTED)
            };
            events.push(wrap_sentence(sentence, style, area.width, canvas.look));
        }
    }
    // Only a line that is still fresh may take all the rows.
    let rows_for_chat = if events.is_empty() || game.fresh_chat().is_some() {
        rows
    } else {
        rows / 2
    };
    let mut lines = whole_items(chat(game, area.width), rows_for_chat);
    let rows_left = rows - lines.len();
    events.truncate(
        events
            .iter()
            .take_while(|item| item.len() <= rows_left)
            .count(),
    );
    lines.extend(whole_items(events, rows_left));
    canvas.draw_lines(area, &lines);
}

/// The newest line is at the bottom, above where chat is typed.
pub fn draw_chat(canvas: &mut Canvas, area: Rect, game: &GameView) {
    let mut lines = Vec::new();
    for mut item in chat(game, area.width) {
        if !lines.is_empty() && lines.len() + item.len() > area.height.into() {
            break;
        }
        item.append(&mut lines);
        lines = item;
    }
    canvas.draw_lines(area, &lines);
}

pub fn chat_rows(game: &GameView, width: u16) -> u16 {
    chat(game, width).iter().map(Vec::len).sum::<usize>() as u16
}

/// The rows of each line, newest first.
fn chat(game: &GameView, width: u16) -> Vec<Vec<Line<'static>>> {
    let lines = game.visible_news().filter_map(|item| item.chat());
    lines
        .map(|line| wrap(marker(line), &quote(line), Style::new(), width))
        .collect()
}

/// One that is too long for a line is shown a part at a time.
pub fn announcement(line: &ChatLine, age: Duration, width: u16) -> Line<'static> {
    let mut parts = wrap(
        marker(line),
        &quote(line),
        Style::new().fg(theme::AMBER).bold(),
        width,
    );
    let turns = age.div_duration_f32(TIME_FOR_A_PART) as usize;
    parts.swap_remove(turns % parts.len())
}

pub fn one_line(line: &ChatLine) -> Line<'static> {
    marker(line) + quote(line).into()
}

fn marker(line: &ChatLine) -> Span<'static> {
    if line.is_from_host {
        return "!".fg(theme::AMBER).reversed();
    }
    line.colour.map_or(" ".into(), |colour| swatch(" ", colour))
}

fn quote(line: &ChatLine) -> String {
    format!("{}: {}", describe_speaker(line), line.text)
}

fn wrap(marker: Span<'static>, text: &str, style: Style, width: u16) -> Vec<Line<'static>> {
    let rows = text::wrap(text, usize::from(width).saturating_sub(1)).into_iter();
    rows.map(|row| marker.clone() + Span::styled(row, style))
        .collect()
}

fn wrap_sentence(sentence: &Sentence, style: Style, width: u16, look: &Look) -> Vec<Line<'static>> {
    let Sentence { text, colours } = sentence;
    let mut lines = Vec::new();
    let mut done = 0;
    for row in text::wrap(text, usize::from(width).saturating_sub(1)) {
        done += text[done..].find(&row).unwrap_or(0);
        let end = done + row.len();
        let mut line = Line::from(" ");
        for (range, colour) in colours {
            let name = range.start.clamp(done, end)..range.end.clamp(done, end);
            line.push_span(Span::styled(text[done..name.start].to_owned(), style));
            done = name.end;
            line.push_span(marks::name(&text[name], *colour, look));
        }
        line.push_span(Span::styled(text[done..end].to_owned(), style));
        done = end;
        lines.push(line);
    }
    lines
}

/// Items are kept while they fit. Only the first is ever cut short.
fn whole_items(items: Vec<Vec<Line<'static>>>, max_rows: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for item in items {
        if !lines.is_empty() && lines.len() + item.len() > max_rows {
            break;
        }
        lines.extend(item);
    }
    lines.truncate(max_rows);
    lines
}
