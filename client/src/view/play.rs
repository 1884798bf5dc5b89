//! A live game's screens: its lobby, its champion, and its scene with your predicted snake.

use ratatui::{layout::Rect, style::Stylize, text::Line};
use snake_protocol::MatchState;

use super::{
    canvas::Canvas,
    champion, dialog,
    footer::{SKIP_HINT, Surroundings, footer},
    header::header,
    invitation,
    layout::{GameLayout, is_wall_screen},
    lobby::LobbyScreen,
    options::ViewOptions,
    panel::Panel,
    scene::Scene,
    text::hint_line,
    wall,
};
use crate::{
    app::{GameView, PlayScreen, dialog::Dialog, narration::describe_note},
    link::LinkStatus,
    theme,
};

pub fn draw(canvas: &mut Canvas, play: &PlayScreen, options: ViewOptions) {
    if let Some(Dialog::Invitation) = play.dialog {
        return invitation::draw_screen(canvas, play, options.look);
    }
    let window = canvas.area;
    let interruption = interruption(play, options, window.height);
    let footer_for = |game, shows_chat, is_cropped| {
        let around = Surroundings {
            width: window.width,
            shows_chat,
            is_cropped,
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
            screen.draw(canvas, &footer_for(game, true, false), options);
        }
        (Some(game), _) if game.shows_champion() => {
            let footer = footer_for(game, false, false);
            let command = play.join_command();
            champion::draw(canvas, game, command, &footer, options.look, options.timing);
        }
        (Some(game), _) if is_empty_wall(game, window, options) => {
            wall::draw_invitation(canvas, play, &game.snapshot.room);
            canvas.draw_centered(window.height - 1, &footer_for(game, false, false));
        }
        (Some(game), _) => {
            let layout = GameLayout::new(window, &game.snapshot, options.look);
            let shows_chat = layout.sidebar.or(layout.news_below).is_some();
            let scene = Scene {
                game,
                yours: play.predict(&game.snapshot),
                header: header(game, &layout, window.width, options),
                footer: footer_for(game, shows_chat, layout.is_cropped),
                layout,
                panel: interruption.or_else(|| game_panel(game, options)),
                // During a match the scoreboard needs the room.
                web_link: play
                    .web_link()
                    .filter(|_| game.snapshot.match_status.is_none()),
                join_command: play.join_command().filter(|_| play.is_alone()),
            };
            return scene.draw(canvas, options.look, options.timing);
        }
    }
    if let Some(panel) = interruption {
        panel.draw(canvas, options.look, window, window.bottom(), None);
    }
}

fn is_empty_wall(game: &GameView, window: Rect, options: ViewOptions) -> bool {
    game.snapshot.players.is_empty() && is_wall_screen(window, &game.snapshot, options.look)
}

/// What comes before anything that the game has to say.
fn interruption(play: &PlayScreen, options: ViewOptions, window_height: u16) -> Option<Panel> {
    if let Some(open) = &play.dialog {
        return dialog::panel(open, play, options, window_height);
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

fn game_panel(game: &GameView, options: ViewOptions) -> Option<Panel> {
    let snapshot = &game.snapshot;
    let leave = options.leave_hint();
    if game.shows_overview && !snapshot.paused {
        return None;
    }
    if !snapshot.paused {
        let again = snapshot.round.map_or(options.respawn_hint(), |_| SKIP_HINT);
        return Panel::for_game(game, &[again, leave], options.look);
    }
    if let Some(seconds) = snapshot.resumes_in {
        return Some(Panel::banner(&format!("Play goes on in {seconds}")));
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
