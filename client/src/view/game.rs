//! The layout of a game: a line of facts, the board and the scores, and a line of keys.

use ratatui::{
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::Phase;

use super::{
    Canvas, Style,
    board::{Camera, extent},
    hints, overview,
    panel::Panel,
    shorten, sidebar, theme,
};
use crate::app::{Play, Projection, Stage};

/// The narrowest is what the default board leaves of 80 columns.
const SIDEBAR: (u16, u16) = (18, 27);
/// The scores are left out rather than leave the board less than this.
const LEAST_BOARD: u16 = 32;
/// The scores and the news get this many rows even beside a small board.
const LEAST_SIDEBAR_ROWS: u16 = 14;

pub fn draw_play(screen: &mut Canvas, play: &Play, style: Style) {
    let panel = Panel::for_play(play, style);
    let Some(stage) = &play.stage else {
        screen.centered(
            screen.area.height / 2,
            &Line::from("Joining...").fg(theme::MUTED),
        );
        return panel
            .into_iter()
            .for_each(|panel| panel.draw(screen, screen.area, screen.area.bottom(), None, style));
    };
    let yours = play.steering.project(&stage.now);
    let tick_ms = play.room.as_ref().map(|room| room.tick_ms);
    draw(
        screen,
        Scene {
            stage,
            yours,
            tick_ms,
            panel,
        },
        style,
        |cropped| footer(play, stage, cropped, style),
    );
}

pub struct Scene<'a> {
    pub stage: &'a Stage,
    pub yours: Option<Projection>,
    /// The room's tick, against which a changing period shows as a pace.
    pub tick_ms: Option<u16>,
    pub panel: Option<Panel>,
}

/// `footer` is told whether part of the board is out of sight.
pub fn draw(
    screen: &mut Canvas,
    scene: Scene,
    style: Style,
    footer: impl FnOnce(bool) -> Line<'static>,
) {
    let (all, stage, now) = (screen.area, scene.stage, &scene.stage.now);
    let whole = extent(now.size.0);
    let alone = now.solo && now.players.len() < 2 && now.round.is_none();
    let side = match all
        .width
        .saturating_sub(whole.0)
        .clamp(SIDEBAR.0, SIDEBAR.1)
    {
        side if !alone && all.width >= side + LEAST_BOARD.min(whole.0) => side,
        _ => 0,
    };
    let (width, height) = (
        whole.0.min((all.width - side) & !1),
        whole.1.min(all.height.saturating_sub(2)),
    );
    let tallest = if side > 0 {
        height.max(LEAST_SIDEBAR_ROWS)
    } else {
        height
    };
    let frame = Rect::new(0, 0, width + side, tallest + 2).intersection(all);
    let frame = Rect {
        x: (all.width - frame.width).div_ceil(2),
        y: (all.height - frame.height).div_ceil(2),
        ..frame
    };
    let board = Rect::new(frame.x, frame.y + 1, width, height).intersection(all);

    let mut keep = None;
    if stage.overview {
        screen.patch(board, |patch| {
            overview::draw(patch, board, style.look(), stage)
        });
    } else {
        let focus = scene
            .yours
            .as_ref()
            .map_or(stage.focus, |yours| yours.body[0]);
        let mut camera = Camera::new(screen, board, style.look(), now.size.0, focus);
        camera.draw(stage, scene.yours.as_ref());
        keep = Some(camera.locate(focus).y);
    }
    if side > 0 {
        let gap = u16::from(side > SIDEBAR.0);
        let area = Rect::new(
            board.right() + gap,
            board.y,
            side - gap,
            frame.height.saturating_sub(2),
        );
        sidebar::draw(screen, area.intersection(all), stage);
    }
    screen.centered(frame.y, &header(stage, scene.tick_ms, all.width));
    if frame.height > 1 {
        let footer = shorten(footer((width, height) != whole), all.width);
        screen.centered(frame.bottom() - 1, &footer);
    }
    scene
        .panel
        .into_iter()
        .for_each(|panel| panel.draw(screen, board, frame.bottom() - 1, keep, style));
}

fn header(stage: &Stage, tick_ms: Option<u16>, width: u16) -> Line<'static> {
    let now = &stage.now;
    let last_score = now
        .last_score
        .or(stage.ending.as_ref().map(|ending| ending.score));
    let mut facts: Vec<Span> = vec![now.mode.to_string().fg(theme::YOU).bold()];
    facts.extend((!now.solo).then(|| format!("room {}", now.room).into()));
    facts.extend(
        now.your_snake()
            .map(|snake| snake.score)
            .or(last_score)
            .map(|it| format!("score {it}").bold()),
    );
    if tick_ms.map_or(now.mode.as_str() == "speed", |tick| {
        f64::from(tick) != now.period_ms
    }) {
        facts.push(format!("pace {:.1} cells/s", 1000.0 / now.period_ms).fg(theme::AMBER));
    }
    if now.phase() == Some(Phase::Playing) {
        facts.push(format!("{} alive", now.snakes.len()).into());
        facts.extend(
            now.seconds_left()
                .map(|seconds| format!("walls close in {seconds}").fg(theme::AMBER)),
        );
    }
    // The mode and the room are the first to go.
    while facts.len() > 1
        && facts.iter().map(|fact| fact.width() + 3).sum::<usize>() > usize::from(width) + 3
    {
        facts.remove(0);
    }
    facts
        .into_iter()
        .flat_map(|fact| ["   ".into(), fact])
        .skip(1)
        .collect()
}

fn footer(play: &Play, stage: &Stage, cropped: bool, style: Style) -> Line<'static> {
    if let Some((notice, _)) = &play.notice {
        return Line::from(notice.clone()).fg(theme::AMBER);
    }
    let (now, keymap) = (&stage.now, style.keymap);
    let alive = now.your_snake().is_some();
    let followed = stage
        .following
        .and_then(|id| now.name_of(id))
        .filter(|_| cropped && !alive);
    let state = match (now.you, now.place_in_line) {
        (_, Some(place)) => format!("Seats are full: you are number {place} in line"),
        (None, _) => followed.map_or("Watching".into(), |name| format!("Watching {name}")),
        _ if !alive && now.phase() == Some(Phase::Playing) => "You play in the next round".into(),
        _ if !alive && now.round.is_none() && play.expecting => "Waiting for a safe place".into(),
        _ => String::new(),
    };
    let steer = format!("arrows/{}", keymap.letters());
    let keys = [
        (alive, steer.as_str(), "steer"),
        (now.solo && alive, keymap.hint("p", ""), "pause"),
        (
            now.solo && (alive || now.round.is_some()),
            keymap.hint("r", ""),
            "restart",
        ),
        (
            !alive && state.is_empty() && now.round.is_none(),
            keymap.hint("r", "Enter"),
            "play again",
        ),
        (cropped && !alive, "Tab", "next"),
        (
            cropped || stage.overview,
            keymap.hint("z", ""),
            if stage.overview { "close map" } else { "map" },
        ),
        (true, style.leave().0, style.leave().1),
        (true, keymap.hint("?", ""), "help"),
    ];
    let keys: Vec<_> = keys
        .into_iter()
        .filter(|it| it.0 && !it.1.is_empty())
        .map(|it| (it.1, it.2))
        .collect();
    let mut line = hints(&keys);
    if !state.is_empty() {
        line.spans.insert(0, format!("{state}   ").fg(theme::AMBER));
    }
    line
}
