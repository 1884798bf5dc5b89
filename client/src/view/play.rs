//! What a live game adds to its scene: your predicted snake, the keys, and the state of the link.

use ratatui::{style::Stylize, text::Line};
use snake_protocol::Phase;

use super::{
    ViewOptions,
    canvas::Canvas,
    layout::GameLayout,
    panel::Panel,
    scene::Scene,
    text::{Footer, hint_line},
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
        footer: footer(play, game, &layout, options, canvas.area.width),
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

/// It fits a window of 40 columns.
fn help(options: ViewOptions) -> Panel {
    let keymap = options.keymap;
    let steer = format!("steer, as do {} and hjkl", keymap.letters());
    let mut lines = Vec::new();
    for (key, action) in [
        ("arrows", steer.as_str()),
        (keymap.hint("r", "Enter"), "play again; restart if solo"),
        (keymap.hint("p", ""), "pause a solo game"),
        ("Tab", "follow the next snake"),
        (keymap.hint("z", ""), "show the whole board small"),
        (options.leave_key(), "leave the game"),
        ("Ctrl-L", "draw the screen again"),
        ("Ctrl-C", "quit"),
    ] {
        if !key.is_empty() {
            lines.push(format!("{key:>6}  ").bold() + format!("{action:27}").into());
        }
    }
    for rule in [
        "",
        "Eat fruit to grow.",
        "Walls, stones and bodies kill.",
        "Head-on, only a longer snake lives.",
        "While you wait, steer to aim.",
    ] {
        lines.push(rule.into());
    }
    Panel::new(theme::ACCENT, "Keys", lines)
}

fn footer(
    play: &PlayScreen,
    game: &GameView,
    layout: &GameLayout,
    options: ViewOptions,
    width: u16,
) -> Line<'static> {
    if let Some(notice) = &play.notice {
        let footer = Footer {
            status: Some(notice.text.clone()),
            ..Footer::default()
        };
        return footer.fitted_to(width);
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
    let essential = vec![options.leave_hint(), (keymap.hint("?", ""), "help")];
    Footer {
        status,
        hints,
        essential,
    }
    .fitted_to(width)
}

/// None if you are playing, or need only ask to.
fn why_not_playing(play: &PlayScreen, game: &GameView, layout: &GameLayout) -> Option<String> {
    let snapshot = &game.snapshot;
    if let Some(place) = snapshot.personal.place_in_line {
        return Some(format!("Full: you are number {place} in line"));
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
