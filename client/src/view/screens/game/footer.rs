//! The line at the bottom of a live game: what is being typed, a notice, or else the keys.

use ratatui::{style::Stylize, text::Line};
use snake_protocol::{MatchState, Phase};

use crate::{
    app::{GameView, Playing, playing::lobby::LobbyRow},
    input::line_editor::LineEditor,
    link::snapshot::{Snapshot, is_server_bot},
    view::{
        look::Look,
        screens::options::ViewOptions,
        theme,
        widgets::{
            news,
            text::{Footer, GAP, Hint, hint_line, typed_line, width},
        },
    },
};

pub const SKIP_HINT: Hint = ("Enter", "next round");
const PROMPT: &str = "Say: ";

/// What the rest of the screen has, or lacks.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub width: u16,
    pub shows_chat: bool,
    /// Part of the board is out of sight.
    pub is_cropped: bool,
    pub look: &'static Look,
}

pub fn footer(
    play: &Playing,
    game: &GameView,
    around: Surroundings,
    options: ViewOptions,
) -> Line<'static> {
    if let Some(draft) = &play.chat.draft {
        let complaint = play.chat.complaint.as_ref().map(ToString::to_string);
        return chat_box(draft, complaint, around.width.into());
    }
    if let Some(notice) = play.notices.current() {
        let footer = Footer {
            status: Some(notice.into()),
            ..Footer::default()
        };
        return footer.fitted_to(around.width);
    }
    if let Some((line, age)) = game.announcement() {
        return news::announcement(line, age, around.width);
    }
    if let Some(line) = game.fresh_chat().filter(|_| !around.shows_chat) {
        return news::one_line(line);
    }
    keys(play, game, around, options)
}

fn keys(
    play: &Playing,
    game: &GameView,
    around: Surroundings,
    options: ViewOptions,
) -> Line<'static> {
    let keymap = options.keymap;
    let letters = keymap.letters();
    let all_steering_keys = format!("arrows/{letters}");
    let steering = match Vec::from_iter(game.snapshot.your_players())[..] {
        [first, second] => vec![
            (&*letters, second.name.as_str()),
            ("arrows", first.name.as_str()),
        ],
        _ => vec![(&*all_steering_keys, "steer")],
    };
    let mut status =
        why_not_playing(play, game, around).or_else(|| advice(&game.snapshot, around.look));
    let mut hints = match game.snapshot.match_state() {
        Some(MatchState::Lobby) => lobby_hints(play, game, options),
        Some(MatchState::Done) => champion_hints(game, options),
        _ => game_hints(play, game, steering, around, options),
    };
    if play.is_alone() {
        let bots = (keymap.hint("b", ""), "play bots");
        let offers = [(keymap.hint("i", ""), "invite")].into_iter();
        let place = if around.is_cropped {
            hints.len()
        } else {
            hints.len().min(1)
        };
        hints.splice(
            place..place,
            offers.chain(play.offers_bots().then_some(bots)),
        );
        status = status.or((!around.is_cropped).then(|| "Just you".into()));
    }
    if play.is_in_line() && play.offers_bots() {
        hints.insert(0, (keymap.hint("b", ""), "play bots"));
    }
    if play.offers_another_room() {
        hints.insert(0, (keymap.hint("f", ""), "find a seat"));
    }
    if play.has_chat() && !play.is_alone() {
        // In a lobby it comes early, where even a narrow window has room for it.
        let is_lobby = game.snapshot.match_state() == Some(MatchState::Lobby);
        let place = if is_lobby {
            hints.len().min(1)
        } else {
            hints.len()
        };
        hints.insert(place, (keymap.hint("t", ""), "chat"));
    }
    let leave = if play.is_pastime {
        (options.leave_key(), "go back")
    } else if play.is_in_line() && options.leave_hint().1 == "menu" {
        (options.leave_key(), "other rooms")
    } else {
        options.leave_hint()
    };
    let essential = vec![leave, (keymap.hint("?", ""), "help")];
    Footer {
        status,
        hints,
        essential,
    }
    .fitted_to(around.width)
}

fn chat_box(draft: &LineEditor, complaint: Option<String>, columns: usize) -> Line<'static> {
    let hints = hint_line(&[("Enter", "send"), ("Esc", "drop")]);
    let typed = PROMPT.len() + width(draft.text()) + "_".len();
    let after = match complaint {
        Some(why) => why.fg(theme::AMBER).into(),
        None if typed + GAP.len() + hints.width() <= columns => hints,
        None => Line::default(),
    };
    let space = columns.saturating_sub(PROMPT.len() + after.width());
    let mut line = Line::from(PROMPT.fg(theme::ACCENT).bold());
    line.extend(typed_line(draft, space.saturating_sub(1)));
    line.push_span(" ".repeat(columns.saturating_sub(line.width() + after.width())));
    line.extend(after);
    line
}

fn lobby_hints(play: &Playing, game: &GameView, options: ViewOptions) -> Vec<Hint<'static>> {
    let room = play.room.as_ref();
    let ready = (options.keymap.hint("r", "Space"), "ready");
    let select = ("up/down", "select");
    match room.and_then(|room| play.lobby.selected(&game.snapshot, &room.settings)) {
        None => Vec::new(),
        Some(LobbyRow::Ready) => vec![("Enter", "ready"), select],
        Some(LobbyRow::Start | LobbyRow::Lock | LobbyRow::Remove | LobbyRow::HandOver) => {
            vec![("Enter", "do it"), select, ready]
        }
        Some(LobbyRow::Team | LobbyRow::Colour | LobbyRow::Setting(_)) => {
            vec![("left/right", "change"), ready, select]
        }
    }
}

/// Says what gold and fangs are for, or for whom a rematch is waiting.
fn advice(snapshot: &Snapshot, look: &Look) -> Option<String> {
    if snapshot.match_state() == Some(MatchState::Done) {
        let clients = || {
            snapshot
                .players
                .iter()
                .filter(|one| !is_server_bot(one) && !one.away)
        };
        let ready = clients().filter(|one| one.ready).count();
        return (ready > 0)
            .then(|| format!("{ready} of {} ready for another match", clients().count()));
    }
    if snapshot.your_snakes().any(|snake| snake.has_fang) {
        return Some("You have a fang! Run into a snake's body to bite it off".into());
    }
    let gold = look.gold.trim_end_matches([' ', '`']);
    let is_in_round = matches!(snapshot.phase(), Some(Phase::Countdown | Phase::Playing));
    (snapshot.is_party && is_in_round)
        .then(|| format!("Gold ({gold}) gives a fang, which bites through snakes"))
}

fn champion_hints(game: &GameView, options: ViewOptions) -> Vec<Hint<'static>> {
    let mut hints = owner_hints(game, options);
    if game.snapshot.your_players().any(|you| !you.ready) {
        hints.insert(0, ("Enter", "play again"));
    }
    hints
}

fn owner_hints(game: &GameView, options: ViewOptions) -> Vec<Hint<'static>> {
    if !game.snapshot.you_are_owner() {
        return Vec::new();
    }
    let pause = if game.snapshot.paused {
        "resume"
    } else {
        "pause"
    };
    let keymap = options.keymap;
    vec![
        (keymap.hint("o", ""), "owner"),
        (keymap.hint("p", ""), pause),
    ]
}

fn game_hints<'a>(
    play: &Playing,
    game: &GameView,
    steering: Vec<Hint<'a>>,
    around: Surroundings,
    options: ViewOptions,
) -> Vec<Hint<'a>> {
    let snapshot = &game.snapshot;
    let keymap = options.keymap;
    let is_alive = snapshot.you_are_alive();
    let may_play = why_not_playing(play, game, around).is_none() && snapshot.round.is_none();
    let is_anyone_out = snapshot.your_snake().is_none()
        || (!snapshot.paused && play.partners().iter().any(|one| one.can_respawn(snapshot)));

    let mut hints = owner_hints(game, options);
    if is_alive {
        hints.extend(steering);
    }
    if is_anyone_out && may_play {
        hints.push(options.respawn_hint());
    }
    if snapshot.solo && snapshot.match_status.is_none() && is_alive {
        let pause = if snapshot.paused { "resume" } else { "pause" };
        hints.push((keymap.hint("p", ""), pause));
    }
    if snapshot.can_restart() && is_alive {
        hints.push((keymap.hint("r", ""), "restart"));
    }
    if snapshot.can_skip() {
        hints.push(SKIP_HINT);
    }
    if !is_alive && around.is_cropped {
        hints.push(("Tab", "next"));
    }
    if game.shows_overview {
        hints.push((keymap.hint("z", ""), "close map"));
    } else if around.is_cropped {
        hints.push((keymap.hint("z", ""), "map"));
    }
    hints
}

/// There is no reason to give if you are playing, or need only ask to.
fn why_not_playing(play: &Playing, game: &GameView, around: Surroundings) -> Option<String> {
    let snapshot = &game.snapshot;
    if let Some(place) = snapshot.personal.place_in_line {
        return Some(format!("Full: you are number {place} in line"));
    }
    for partner in play.partners() {
        if let Some(place) = partner.place_in_line {
            return Some(format!(
                "{} is number {place} in line",
                partner.request.name
            ));
        }
    }
    if snapshot.you.is_none() {
        let followed = game.cameras[0]
            .following
            .and_then(|id| snapshot.name_of(id));
        return Some(match followed {
            Some(name) if around.is_cropped => format!("Watching {name}"),
            _ => advice(snapshot, around.look).unwrap_or("Watching".into()),
        });
    }
    if snapshot.you_are_alive() {
        return None;
    }
    match snapshot.phase() {
        Some(Phase::Playing) if snapshot.is_timed() && game.ending.is_some() => None,
        Some(Phase::Playing) => Some("You play in the next round".into()),
        None if play.awaits_snake => Some("Waiting for a safe place".into()),
        _ => None,
    }
}
