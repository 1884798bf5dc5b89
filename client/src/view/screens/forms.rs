//! The pages that the menu opens: its forms, its lists, and the questions about a name.

use ratatui::{
    layout::{Constraint, Position, Rect},
    style::{Styled, Stylize},
    text::{Line, Span},
};
use snake_protocol::{FinishedMatch, Text, limits::NAME_COLUMNS, settings::MAP};

use crate::{
    app::{
        forms::{
            Form,
            claim::ClaimPrompt,
            code::CodePrompt,
            join::JoinForm,
            lists::{MatchesPage, StandingsPage},
            name::NameForm,
            room::{FormRow, RoomForm},
        },
        game::narration::{describe_champion, describe_time},
    },
    view::{
        board::{map_preview, pixels::draw_margins},
        terminal::canvas::{Canvas, take_rows},
        theme,
        widgets::{
            list::{HIGHLIGHT, action_row, setting_row},
            results, standings,
            text::{Footer, fit, shorten, typed_line, wrap},
        },
    },
};

const TYPED_COLUMNS: usize = 29;
const FORM_WIDTH: u16 = 36;
const FORM_HEIGHT: u16 = 20;
/// The preview starts here, clear of the name of a map.
const PREVIEW_INDENT: u16 = 26;
const LIST_WIDTH: u16 = 70;
const CARD_WIDTH: u16 = LIST_WIDTH + 4;
const LIST_HEIGHT: u16 = 32;
const MATCHES_SHOWN: usize = 5;
const PROMPT_HEIGHT: u16 = 10;
const JOIN_HEIGHT: u16 = 18;
const NOTICE_ROWS: u16 = 3;

pub fn draw(canvas: &mut Canvas, form: &Form, notice: Option<&str>) {
    match form {
        Form::Join(form) => draw_join(canvas, form, notice),
        Form::Name(form) => draw_name(canvas, form, notice),
        Form::NewRoom(form) => draw_new_room(canvas, form, notice),
        Form::Code(prompt) => draw_code_prompt(canvas, prompt),
        Form::Claim(prompt) => draw_claim_prompt(canvas, prompt),
        Form::Matches(page) => draw_matches(canvas, page, notice),
        Form::Standings(page) => draw_standings(canvas, page, notice),
    }
}

fn draw_new_room(canvas: &mut Canvas, form: &RoomForm, notice: Option<&str>) {
    let footer = Footer::new(
        &[("arrows", "choose"), ("Tab", "private")],
        &[("Enter", "make it"), ("Esc", "cancel")],
    );
    let mut area = draw_frame(canvas, "New room", FORM_HEIGHT, footer, notice)
        .centered_horizontally(Constraint::Length(FORM_WIDTH));
    let mut name = Line::from("  Name:     ").bold();
    name.extend(typed_line(&form.name, TYPED_COLUMNS));
    if form.name.text().is_empty() {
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
        map_preview::draw(canvas, Position::new(x, area.y), &settings);
    }
}

fn draw_matches(canvas: &mut Canvas, page: &MatchesPage, notice: Option<&str>) {
    let footer = Footer::new(&[("up/down", "select")], &[("Esc", "back")]);
    let mut area = draw_frame(canvas, "Match results", LIST_HEIGHT, footer, notice)
        .centered_horizontally(Constraint::Length(LIST_WIDTH));
    let Some(matches) = &page.matches else {
        return;
    };
    let Some(selected) = matches.get(page.selected) else {
        let advice = "None yet. Make a room, and play one.".fg(theme::MUTED);
        return canvas.draw_centered(area.y, &advice.into());
    };

    let scroll = (page.selected + 1).saturating_sub(MATCHES_SHOWN);
    for (index, finished) in matches.iter().enumerate().skip(scroll).take(MATCHES_SHOWN) {
        let label = summary(finished, area.width);
        canvas.draw_line(
            take_rows(&mut area, 1),
            &action_row(&label, index == page.selected),
        );
    }
    take_rows(&mut area, 1);
    let table = results::lines(&selected.results, None, area, canvas.look);
    for (y, line) in (area.y..area.bottom()).zip(&table) {
        canvas.draw_centered(y, line);
    }
}

fn summary(finished: &FinishedMatch, width: u16) -> String {
    let time = describe_time(finished.ended);
    let champion = describe_champion(&finished.results);
    let room = finished.room.as_str();
    if width < LIST_WIDTH {
        // Without the year.
        return format!("{} {} {champion}", &time[5..], fit(room, 9));
    }
    format!("{time}  {}  {:8} {champion}", fit(room, 16), finished.mode)
}

fn draw_standings(canvas: &mut Canvas, page: &StandingsPage, notice: Option<&str>) {
    let mut hints = vec![("left/right", "period")];
    hints.extend(page.last_room.as_ref().map(|_| ("Tab", "room")));
    hints.push(("up/down", "scroll"));
    let footer = Footer::new(&hints, &[("Esc", "back")]);
    let mut area = draw_frame(canvas, "Standings", LIST_HEIGHT, footer, notice);
    let room = page.room.as_ref().map(|name| format!("room {name}"));
    let scope = format!(
        "{}, < {} >",
        room.as_deref().unwrap_or("public rooms"),
        page.period.label
    );
    canvas.draw_centered(take_rows(&mut area, 2).y, &scope.into());
    let Some(rows) = &page.standings else {
        return;
    };
    if rows.is_empty() {
        return canvas.draw_centered(area.y, &"No matches to count.".fg(theme::MUTED).into());
    }

    let shown = usize::from(area.height.saturating_sub(1));
    let scroll = (page.selected + 1).saturating_sub(shown).min(rows.len());
    let rows = &rows[scroll..rows.len().min(scroll + shown)];
    let mut table = standings::standings_table(rows);
    if let Some(row) = table.rows.get_mut(page.selected.saturating_sub(scroll)) {
        row.style = HIGHLIGHT.bg(theme::SELECTION);
    }
    let name_columns = usize::from(area.width).saturating_sub(table.width_without_names());
    for line in table.lines(name_columns.min(NAME_COLUMNS)) {
        // Only the text is highlighted, and not the rest of the window's row.
        let spans = line.iter().map(|span| span.clone().set_style(line.style));
        let line = Line::from_iter(spans);
        canvas.draw_centered(take_rows(&mut area, 1).y, &line);
    }
}

fn draw_code_prompt(canvas: &mut Canvas, prompt: &CodePrompt) {
    let footer = Footer::new(&[], &[("Enter", "send"), ("Esc", "play without it")]);
    let title = format!("Are you {}?", prompt.request.name);
    let mut area = draw_frame(canvas, &title, PROMPT_HEIGHT, footer, Some(&prompt.problem));
    let mut typed = Line::from("Code: ").bold();
    typed.extend(typed_line(&prompt.typed, TYPED_COLUMNS));
    canvas.draw_centered(take_rows(&mut area, 2).y, &typed);
    let advice = "Without it, your name gets a number.".fg(theme::MUTED);
    canvas.draw_centered(area.y, &advice.into());
}

fn draw_claim_prompt(canvas: &mut Canvas, prompt: &ClaimPrompt) {
    let footer = Footer::new(&[], &[("y", "yes"), ("n", "no")]);
    let mut area = draw_frame(canvas, "That name has points", PROMPT_HEIGHT, footer, None);
    for row in wrap(&prompt.question, area.width.into()) {
        canvas.draw_centered(take_rows(&mut area, 1).y, &row.bold().into());
    }
    let advice = "If not, your name gets a number.".fg(theme::MUTED);
    canvas.draw_centered(area.y + 1, &advice.into());
}

fn draw_name(canvas: &mut Canvas, form: &NameForm, notice: Option<&str>) {
    let footer = Footer::new(&[], &[("Enter", "done"), ("Esc", "cancel")]);
    let [title, advice] = if form.is_second_player {
        ["Player 2", "Leave it empty to play by yourself."]
    } else {
        ["Your name", "Others see it, and your scores go by it."]
    };
    let mut area = draw_frame(canvas, title, PROMPT_HEIGHT, footer, notice);
    let mut typed = Line::from("Name: ").bold();
    typed.extend(typed_line(&form.typed, TYPED_COLUMNS));
    canvas.draw_centered(take_rows(&mut area, 2).y, &typed);
    canvas.draw_centered(area.y, &advice.fg(theme::MUTED).into());
}

fn draw_join(canvas: &mut Canvas, form: &JoinForm, notice: Option<&str>) {
    let has_choice = form.password.is_some() || !form.recent.is_empty();
    let footer = Footer::new(
        &Vec::from_iter(has_choice.then_some(("up/down", "select"))),
        &[("Enter", "join"), ("Esc", "cancel")],
    );
    let dialling = form.dialling.as_ref();
    let dialling = dialling.map(|destination| format!("Connecting to {}...", destination.address));
    let mut area = draw_frame(
        canvas,
        "Join",
        JOIN_HEIGHT,
        footer,
        dialling.as_deref().or(notice),
    )
    .centered_horizontally(Constraint::Length(LIST_WIDTH));
    let columns = usize::from(area.width).saturating_sub("> Password ".len());

    let is_on_address =
        form.selected.is_none() && (form.password.is_none() || !form.is_on_password);
    let mut address = action_row("Address  ", is_on_address);
    if is_on_address {
        address.extend(typed_line(&form.address, columns));
    } else {
        address.push_span(fit(form.address.text(), columns));
    }
    let mut lines = vec![address];
    if let Some(password) = &form.password {
        let hidden = "*".repeat(password.text().chars().count());
        lines.push(action_row("Password ", form.is_on_password) + Span::raw(hidden));
    } else {
        let advice = "  Type HOST:PORT, or paste a link or a snake-client line.";
        lines.push(shorten(advice, area.width.into()).fg(theme::MUTED).into());
    }
    if !form.recent.is_empty() {
        lines.extend([Line::default(), "  Recent".fg(theme::MUTED).into()]);
    }
    for (index, server) in form.recent.iter().enumerate() {
        let server = Text::new(server);
        lines.push(action_row(server.as_str(), form.selected == Some(index)));
    }
    canvas.draw_lines(take_rows(&mut area, JOIN_HEIGHT), &lines);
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
        let rows = wrap(notice, area.width.min(CARD_WIDTH).into());
        area.height -= (rows.len() as u16).min(NOTICE_ROWS).min(area.height);
        for (y, row) in (area.bottom()..).zip(rows).take(NOTICE_ROWS.into()) {
            canvas.draw_centered(y, &row.fg(theme::AMBER).into());
        }
    }
    draw_margins(canvas, CARD_WIDTH);
    let card = area.centered_horizontally(Constraint::Length(CARD_WIDTH));
    canvas.tint(card, theme::CARD);
    canvas.tint(Rect { height: 1, ..card }, theme::SELECTION);
    canvas.draw_centered(take_rows(&mut area, 2).y, &Line::styled(title, HIGHLIGHT));
    area
}
