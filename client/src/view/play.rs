//! What a live game adds to its scene: your predicted snake, the keys, and the state of the link.

use ratatui::{style::Stylize, text::Line};
use snake_protocol::Phase;

use super::{
    ViewOptions,
    canvas::Canvas,
    layout::GameLayout,
    panel::Panel,
    scene::Scene,
    text::{GAP, hint_line},
};
use crate::{
    app::{GameView, PlayScreen},
    link::LinkStatus,
    theme,
};

pub fn draw(canvas: &mut Canvas, play: &PlayScreen, options: ViewOptions) {
    let panel = most_pressing_panel(play, options);
    let Some(game) = &play.game else {
        let window = canvas.area;
        canvas.draw_centered(
            window.height / 2,
            &Line::from("Joining...").fg(theme::MUTED),
        );
        if let Some(panel) = panel {
            panel.draw(canvas, options.look, window, window.bottom(), None);
        }
        return;
    };
    let layout = GameLayout::new(canvas.area, &game.snapshot);
    let scene = Scene {
        game,
        prediction: play.predictor.predict(&game.snapshot),
        footer: footer(play, game, &layout, options),
        layout,
        panel,
    };
    scene.draw(canvas, options.look);
}

fn most_pressing_panel(play: &PlayScreen, options: ViewOptions) -> Option<Panel> {
    if play.shows_help {
        return Some(help(options));
    }
    let leave = options.leave_hint();
    match &play.link_status {
        LinkStatus::Reconnecting(why) => {
            let lines = [Line::from(why.to_string()), hint_line(&[leave])];
            return Some(Panel::new(theme::AMBER, "Reconnecting...", lines));
        }
        LinkStatus::Stalled => {
            return Some(Panel::new(
                theme::AMBER,
                "Waiting for the server...",
                [hint_line(&[leave])],
            ));
        }
        LinkStatus::Connected => {}
    }
    let game = play.game.as_ref()?;
    if game.snapshot.paused {
        let resume = (options.keymap.hint("p", "Enter"), "resume");
        return Some(Panel::new(
            theme::AMBER,
            "Paused",
            [hint_line(&[resume, leave])],
        ));
    }
    Panel::for_game(game, &[options.respawn_hint(), leave])
}

fn help(options: ViewOptions) -> Panel {
    let keymap = options.keymap;
    let steering_keys = format!("arrows, {}, hjkl", keymap.letters());
    let mut lines = Vec::new();
    for (key, action) in [
        (steering_keys.as_str(), "steer, or aim while you wait"),
        (keymap.hint("r", "Enter"), "play again; restart a solo game"),
        (keymap.hint("p", ""), "pause a solo game"),
        ("Tab", "follow the next snake"),
        (keymap.hint("z", ""), "show the whole board small"),
        (options.leave_key(), "leave the game"),
        ("Ctrl-C", "quit"),
    ] {
        if !key.is_empty() {
            lines.push(format!("{key:>18}  ").bold() + format!("{action:31}").into());
        }
    }
    lines.push("".into());
    lines.push("Eat fruit to grow. Walls, stones and bodies kill.".into());
    lines.push("Head-on, only a longer snake lives.".into());
    Panel::new(theme::YOU, "Keys", lines)
}

fn footer(
    play: &PlayScreen,
    game: &GameView,
    layout: &GameLayout,
    options: ViewOptions,
) -> Line<'static> {
    if let Some(notice) = &play.notice {
        return Line::from(notice.text.clone()).fg(theme::AMBER);
    }
    let snapshot = &game.snapshot;
    let keymap = options.keymap;
    let is_alive = snapshot.your_snake().is_some();
    let status = why_not_playing(play, game, layout);
    let steering_keys = format!("arrows/{}", keymap.letters());

    let mut hints = Vec::new();
    if is_alive {
        hints.push((steering_keys.as_str(), "steer"));
    }
    if snapshot.solo && is_alive {
        hints.push((keymap.hint("p", ""), "pause"));
    }
    if snapshot.solo && (is_alive || snapshot.round.is_some()) {
        hints.push((keymap.hint("r", ""), "restart"));
    }
    if !is_alive && status.is_none() && snapshot.round.is_none() {
        hints.push(options.respawn_hint());
    }
    if !is_alive && layout.is_cropped {
        hints.push(("Tab", "next"));
    }
    if game.shows_overview {
        hints.push((keymap.hint("z", ""), "close map"));
    } else if layout.is_cropped {
        hints.push((keymap.hint("z", ""), "map"));
    }
    hints.push(options.leave_hint());
    hints.push((keymap.hint("?", ""), "help"));

    let mut line = hint_line(&hints);
    if let Some(status) = status {
        line.spans
            .insert(0, format!("{status}{GAP}").fg(theme::AMBER));
    }
    line
}

/// None if you are playing, or need only ask to.
fn why_not_playing(play: &PlayScreen, game: &GameView, layout: &GameLayout) -> Option<String> {
    let snapshot = &game.snapshot;
    if let Some(place) = snapshot.personal.place_in_line {
        return Some(format!("Seats are full: you are number {place} in line"));
    }
    if snapshot.you.is_none() {
        let followed = game.camera.following.and_then(|id| snapshot.name_of(id));
        return Some(match followed {
            Some(name) if layout.is_cropped => format!("Watching {name}"),
            _ => "Watching".into(),
        });
    }
    if snapshot.your_snake().is_some() {
        return None;
    }
    match snapshot.phase() {
        Some(Phase::Playing) => Some("You play in the next round".into()),
        None if play.awaits_snake => Some("Waiting for a safe place".into()),
        _ => None,
    }
}
