//! A live game's screens: its lobby, its champion, and its scene with your predicted snake.

use ratatui::{style::Stylize, text::Line};
use snake_protocol::MatchState;

use super::{
    champion,
    game::{
        announcement,
        footer::{SKIP_HINT, Surroundings, footer},
        header::header,
        layout::{GameLayout, is_wall_screen},
        scene::Scene,
        wall,
    },
    lobby::LobbyScreen,
    options::ViewOptions,
    overlay,
};
use crate::{
    app::{GameView, Playing, game::narration::describe_note, playing::overlay::Overlay},
    link::LinkStatus,
    view::{
        board::pixels::Timing,
        look::Look,
        terminal::canvas::Canvas,
        theme,
        widgets::{invitation, panel::Panel, text::hint_line},
    },
};

pub fn draw(canvas: &mut Canvas, play: &Playing, options: ViewOptions) {
    if let Some(Overlay::Invitation) = play.overlay {
        return invitation::draw_screen(canvas, play);
    }
    let window = canvas.area;
    let interruption = interruption(play, options, window.height);
    let look = canvas.look;
    let has_replay = options.timing != Timing::Still && play.replay.is_under_way();
    let footer_for = |game, shows_chat, is_cropped| {
        let around = Surroundings {
            width: window.width,
            shows_chat,
            is_cropped,
            look,
        };
        footer(play, game, around, options)
    };

    match (&play.game, &play.room) {
        (None, _) => {
            let joining = Line::from("Joining...").fg(theme::MUTED);
            canvas.draw_centered(window.height / 2, &joining);
        }
        (Some(game), Some(room)) if game.snapshot.match_state() == Some(MatchState::Lobby) => {
            let screen = LobbyScreen {
                play,
                game,
                settings: &room.settings,
            };
            screen.draw(canvas, &footer_for(game, true, false));
        }
        (Some(game), _) if game.shows_champion() && !has_replay => {
            let footer = footer_for(game, false, false);
            champion::draw(canvas, game, &play.join_commands(), &footer, options.timing);
        }
        (Some(game), _) if is_empty_wall(game, canvas) => {
            wall::draw_invitation(canvas, play, &game.snapshot.room);
            canvas.draw_centered(window.height - 1, &footer_for(game, false, false));
        }
        (Some(game), _) => {
            let layout = GameLayout::new(window, &game.snapshot, canvas.look);
            let shows_chat = layout.sidebar.or(layout.news_below).is_some();
            let footer = footer_for(game, shows_chat, layout.is_cropped);
            let (mut scene, timing) = live_scene(canvas, play, game, layout, footer, options);
            scene.panel = interruption.or(scene.panel);
            return scene.draw(canvas, timing);
        }
    }
    if let Some(panel) = interruption {
        panel.draw(canvas, window, window.bottom(), None);
    }
}

/// Also gives the time that its board is to show, which is not the game's during an action replay.
fn live_scene<'a>(
    canvas: &Canvas,
    play: &'a Playing,
    game: &'a GameView,
    layout: GameLayout,
    footer: Line<'static>,
    options: ViewOptions,
) -> (Scene<'a>, Timing) {
    let mut scene = Scene {
        game,
        action: game,
        yours: play.predict(&game.snapshot),
        your_timing: Some(options.your_timing),
        header: header(game, &layout, canvas, options),
        footer,
        layout,
        panel: game_panel(game, options, canvas.look),
        // During a match the scoreboard needs the room.
        web_link: play
            .web_link()
            .filter(|_| game.snapshot.match_status.is_none()),
        join_command: play.join_command().filter(|_| play.is_alone()),
    };
    if let Some(news) = &play.victory {
        scene.panel = Some(Panel::under_good_news(scene.panel.take(), news));
    }
    let Some(replay) = play
        .replay
        .view
        .as_ref()
        .filter(|_| options.timing != Timing::Still)
    else {
        return (scene, options.timing);
    };
    scene.action = replay;
    scene.yours.clear();
    scene.panel = Some(announcement::for_action_replay(&game.snapshot));
    let timing = match options.timing {
        Timing::SinceTick(time) => Timing::SinceTick(time + play.replay.frame_age),
        other => other,
    };
    (scene, timing)
}

fn is_empty_wall(game: &GameView, canvas: &Canvas) -> bool {
    game.snapshot.players.is_empty() && is_wall_screen(canvas.area, &game.snapshot, canvas.look)
}

/// What comes before anything that the game has to say.
fn interruption(play: &Playing, options: ViewOptions, window_height: u16) -> Option<Panel> {
    if let Some(open) = &play.overlay {
        return overlay::panel(open, play, options, window_height);
    }
    let leave = hint_line(&[options.leave_hint()]);
    match &play.link_status {
        LinkStatus::Reconnecting(why) => {
            let lines = [Line::from(why.to_string()), leave];
            Some(Panel::new(theme::AMBER, "Reconnecting...", lines))
        }
        LinkStatus::Stalled => Some(Panel::new(
            theme::AMBER,
            "Waiting for the server...",
            [leave],
        )),
        LinkStatus::Connected => None,
    }
}

fn game_panel(game: &GameView, options: ViewOptions, look: &Look) -> Option<Panel> {
    let snapshot = &game.snapshot;
    let leave = options.leave_hint();
    if game.shows_overview && !snapshot.paused {
        return None;
    }
    if !snapshot.paused {
        let again = snapshot.round.map_or(options.respawn_hint(), |_| SKIP_HINT);
        return announcement::for_game(game, &[again, leave], look);
    }
    if let Some(seconds) = snapshot.resumes_in {
        return Some(Panel::banner(&format!("Play goes on in {seconds}"), None));
    }
    let resume = (options.keymap.hint("p", "Enter"), "resume");
    let controls = (options.keymap.hint("o", ""), "owner's controls");
    let note = snapshot.note();
    // Nobody can end a wait for a side that is away, except by ending the match.
    let is_waiting = note.is_some_and(|note| note.seconds_left.is_some());
    let mut lines: Vec<Line> = note.iter().map(|note| describe_note(note).into()).collect();
    if snapshot.you_are_owner() && is_waiting {
        lines.push(hint_line(&[controls]));
    } else if snapshot.you_are_owner() {
        lines.push(hint_line(&[resume, controls]));
    } else if snapshot.solo {
        lines.push(hint_line(&[resume, leave]));
    } else if !is_waiting {
        lines.push("The room's owner will resume it".into());
    }
    Some(Panel::new(theme::AMBER, "Paused", lines))
}
