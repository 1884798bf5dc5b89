//! The menu's screen.

use ratatui::{
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::Line,
};

use super::{menu_details, menu_rows, options::ViewOptions};
use crate::{
    app::{
        App,
        menu::{MenuRow, solo_games::SOLO_GAMES},
    },
    view::{
        board::pixels::{Logo, draw_margins},
        terminal::canvas::Canvas,
        theme,
        widgets::{
            list::HIGHLIGHT,
            text::{Footer, wrap},
        },
    },
};

/// Each `#` is a block of colour, two columns wide.
const LOGO: [&str; 5] = [
    "### #  # ### # # ###",
    "#   ## # # # # # #  ",
    "### # ## ### ##  ## ",
    "  # #  # # # # # #  ",
    "### #  # # # # # ###",
];
const WIDTH: u16 = menu_rows::WIDTH + menu_details::WIDTH;
const NOTICE_ROWS: u16 = 3;

pub fn draw(canvas: &mut Canvas, app: &App, options: ViewOptions) {
    let menu = &app.menu;
    let window = canvas.area;
    let (list, selected_line) = menu_rows::lines(menu);
    // Besides these there are the hints, and a blank row under the title.
    let rows_left = window.height.saturating_sub(list.len() as u16 + 2);
    let fits_both = rows_left > LOGO.len() as u16 + NOTICE_ROWS;
    let notice_rows = if fits_both || app.notice.is_some() {
        NOTICE_ROWS
    } else {
        1
    };
    // A logo larger than the smallest keeps clear of the window's edge.
    let space = rows_left.saturating_sub(notice_rows);
    let rows_for_title = space - u16::from(space > LOGO.len() as u16);
    let logo = Logo::fitting(canvas, rows_for_title);
    let title = match &logo {
        Some(logo) => vec![Line::default(); logo.rows().into()],
        None => title(window.width.into(), rows_for_title.into()),
    };

    let title_rows = title.len() as u16 + 1;
    let height = title_rows + list.len() as u16 + notice_rows + 1;
    let has_details = window.width >= WIDTH;
    let width = if has_details { WIDTH } else { menu_rows::WIDTH };
    let area = window.centered(Constraint::Length(width), Constraint::Length(height));
    let [title_area, middle, notice_area, hints_area] = area.layout(&Layout::vertical([
        Constraint::Length(title_rows),
        Constraint::Fill(1),
        Constraint::Length(notice_rows),
        Constraint::Length(1),
    ]));

    draw_margins(canvas, WIDTH);
    draw_centred_lines(canvas, title_area, title);
    if let Some(logo) = logo {
        logo.draw(canvas, title_area.y);
    }
    let [list_area, details_area] = middle.layout(&Layout::horizontal([
        Constraint::Length(menu_rows::WIDTH),
        Constraint::Fill(1),
    ]));
    let scroll = (selected_line + 1).saturating_sub(list_area.height.into());
    canvas.draw_lines(list_area, &list[scroll.min(list.len())..]);
    if has_details {
        menu_details::draw(canvas, details_area, menu);
    } else {
        let above = Rect {
            height: (list_area.y + selected_line as u16).saturating_sub(scroll as u16),
            ..window
        };
        menu_details::draw_map_over(canvas, above, menu);
    }
    if let Some(notice) = &app.notice {
        let rows = wrap(notice, window.width.min(WIDTH).into()).into_iter();
        let lines = rows.map(|row| row.fg(theme::AMBER).into()).collect();
        draw_centred_lines(canvas, notice_area, lines);
    }
    canvas.draw_centered(hints_area.y, &hints(app, options, window.width));
}

fn draw_centred_lines(canvas: &mut Canvas, area: Rect, lines: Vec<Line>) {
    for (row, line) in area.rows().zip(lines) {
        canvas.draw_centered(row.y, &line);
    }
}

/// The logo, if there is room for it.
fn title(columns: usize, rows: usize) -> Vec<Line<'static>> {
    if rows < LOGO.len() || columns < 2 * LOGO[0].len() {
        return vec![Line::styled("S N A K E", HIGHLIGHT)];
    }
    let block = |pixel| {
        if pixel == '#' {
            "  ".fg(theme::ACCENT).reversed()
        } else {
            "  ".into()
        }
    };
    LOGO.iter()
        .map(|row| row.chars().map(block).collect())
        .collect()
}

fn hints(app: &App, options: ViewOptions, columns: u16) -> Line<'static> {
    let select = ("up/down", "select");
    let change = ("left/right", "change");
    let digits = format!("1-{}", SOLO_GAMES.len());
    // What a narrow window can best do without is last.
    let hints = match app.menu.selected {
        MenuRow::Play => vec![
            ("Enter", "play"),
            (digits.as_str(), "play that one"),
            select,
        ],
        MenuRow::Host => vec![("Enter", "start hosting"), select],
        MenuRow::Join => vec![("Enter", "give an address"), select],
        MenuRow::Name => vec![("Enter", "change it"), select],
        MenuRow::SecondPlayer => vec![("left/right", "on or off"), ("Enter", "name them"), select],
        MenuRow::Bots
        | MenuRow::Setting(_)
        | MenuRow::Theme
        | MenuRow::Motion
        | MenuRow::Colour => {
            vec![change, select]
        }
        MenuRow::Room(_) => vec![
            ("Enter", "join"),
            ("v", "watch"),
            select,
            ("t", "standings"),
        ],
        MenuRow::NewRoom => vec![("Enter", "set it up"), select],
        MenuRow::Matches | MenuRow::Standings => vec![("Enter", "see them"), select],
        MenuRow::Protect => vec![("Enter", "protect it, and show its code"), select],
    };
    let way_out = if app.came_by_menu {
        "leave this server"
    } else {
        "quit"
    };
    Footer::new(&hints, &[(options.leave_key(), way_out)]).fitted_to(columns)
}
