//! Names beside the snakes' heads: for spectators always, and for players while the snakes wait.
//! A bite has a label too.

use std::collections::HashSet;

use ratatui::{
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::{Cell, Direction, Phase};

use super::{
    cues::is_waiting_to_start,
    viewport::{CELL_COLUMNS, Viewport},
};
use crate::{
    app::{GameView, Prediction, game::scoreboard},
    link::snapshot::{Snake, Snapshot},
    view::{terminal::canvas::Canvas, theme, widgets::marks::swatch},
};

/// With more heads than this in sight, names would hide the game.
const MAX_LABELS: usize = 40;

struct Label {
    text: Span<'static>,
    head: Cell,
    facing: Option<Direction>,
}

pub fn draw(canvas: &mut Canvas, viewport: Viewport, game: &GameView, yours: &[Prediction]) {
    let snapshot = &game.snapshot;
    let mut labels = Vec::new();
    for wound in game
        .happenings
        .wounds
        .iter()
        .filter(|wound| viewport.contains(wound.at))
    {
        labels.push(Label {
            text: " CHOMP! ".fg(theme::BLACK).bg(theme::YELLOW).bold(),
            head: wound.at,
            facing: None,
        });
    }
    labels.extend(names(snapshot, viewport, yours, canvas.has_paper()));
    if labels.is_empty() {
        return;
    }
    let bodies = snapshot.snakes.iter().flat_map(|snake| &snake.body);
    let things = bodies
        .chain(&snapshot.fruit)
        .chain(&snapshot.gold)
        .chain(snapshot.stones.iter());
    let occupied: HashSet<Cell> = things
        .copied()
        .filter(|&cell| viewport.contains(cell))
        .collect();

    let head_overhangs = canvas.has_paper() && viewport.cell_columns > CELL_COLUMNS;
    let mut placed: Vec<Rect> = Vec::new();
    for label in &labels {
        // The least harm first: a head matters most, then a wall, and then anything else.
        let harm = |&area: &Rect| {
            [
                labels
                    .iter()
                    .any(|other| viewport.area_of(other.head).intersects(area)),
                area.positions()
                    .any(|position| viewport.cell_at(position).is_none()),
                area.positions()
                    .filter_map(|position| viewport.cell_at(position))
                    .any(|cell| occupied.contains(&cell)),
            ]
        };
        // Two that overlap cannot be read, so one is left out.
        let is_clear = |area: &Rect| {
            let with_margin = Rect::new(area.x.saturating_sub(1), area.y, area.width + 2, 1);
            !placed.iter().any(|other| other.intersects(with_margin))
        };
        if let Some(area) = places(label, viewport, head_overhangs)
            .filter(is_clear)
            .min_by_key(harm)
        {
            canvas.draw_line(area, &Line::from(label.text.clone()));
            placed.push(area);
        }
    }
}

/// Yours comes first, and so gets the best place.
fn names(
    snapshot: &Snapshot,
    viewport: Viewport,
    yours: &[Prediction],
    is_smooth: bool,
) -> Vec<Label> {
    let is_about_to_move = snapshot.phase() == Some(Phase::Countdown)
        || (snapshot.paused && snapshot.match_status.is_some());
    let mut labels = Vec::new();
    for snake in snapshot.your_snakes() {
        if !is_about_to_move && !is_waiting_to_start(snake, snapshot) {
            continue;
        }
        let who = if snapshot.is_called_you(snake.id) {
            " YOU ".into()
        } else {
            format!(" {} ", snake.name)
        };
        // In `smooth` your head is white, and nothing else shows your colour yet.
        let text = if is_smooth {
            swatch(who, snake.colour)
        } else {
            who.reversed()
        };
        let prediction = Prediction::find(yours, snake.id);
        labels.push(Label {
            text: text.bold(),
            head: prediction.map_or(snake.head(), Prediction::head),
            facing: Some(prediction.map_or(snake.heading, |prediction| prediction.facing)),
        });
    }
    if is_about_to_move || snapshot.you.is_none() {
        // The leaders come first, since a crowd has no room for every name.
        let ranked = scoreboard::players(snapshot)
            .into_iter()
            .map(|row| row.player.id);
        let rivals = ranked.filter(|&id| !snapshot.is_you(id));
        labels.extend(rivals.filter_map(|id| snapshot.snake(id)).map(name_label));
    }
    labels.retain(|label| viewport.contains(label.head));
    labels.truncate(MAX_LABELS);
    labels
}

fn name_label(snake: &Snake) -> Label {
    Label {
        text: snake.name.to_string().bold().bg(theme::PAPER),
        head: snake.head(),
        facing: Some(snake.heading),
    }
}

/// On each side of the head but the one that it faces, moved if need be to stay on the board.
fn places(label: &Label, viewport: Viewport, head_overhangs: bool) -> impl Iterator<Item = Rect> {
    let head = viewport.area_of(label.head);
    let width = label.text.width() as u16;
    let centred = (head.x + head.width / 2).saturating_sub(width / 2);
    let sides = [
        (
            Direction::Up,
            centred,
            head.y.saturating_sub(1 + u16::from(head_overhangs)),
        ),
        (Direction::Down, centred, head.bottom()),
        (Direction::Right, head.right() + 1, head.y),
        (Direction::Left, head.x.saturating_sub(width + 1), head.y),
    ];
    let behind_or_beside = sides
        .into_iter()
        .filter(|(side, ..)| Some(*side) != label.facing);
    behind_or_beside.map(move |(_, x, y)| Rect::new(x, y, width, 1).clamp(viewport.area))
}
