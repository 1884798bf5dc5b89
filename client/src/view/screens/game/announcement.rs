//! The boxes that the game itself calls for: a death, and a round's countdown and result.

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::{MatchState, Phase, SavedScore};

use super::header::both_scores;
use crate::{
    app::{
        GameView,
        game::narration::{Ending, describe_match_point, describe_note, describe_outcome},
    },
    link::snapshot::Snapshot,
    view::{
        look::Look,
        theme,
        widgets::{
            panel::Panel,
            scoreboard::race,
            text::{Hint, hint_line},
        },
    },
};

/// What the game itself has to say, if anything. `hints` are offered after a death.
pub fn for_game(game: &GameView, hints: &[Hint], look: &Look) -> Option<Panel> {
    let snapshot = &game.snapshot;
    let seconds = snapshot.seconds_left().unwrap_or(0);
    let Some(phase) = snapshot.phase() else {
        let wait = snapshot.period * snapshot.your_snake().map_or(0, |snake| snake.wait).into();
        // Only someone who has waited in line has longer than a second.
        if wait.as_secs_f64() > 1.0 + snapshot.period.as_secs_f64() {
            return Some(Panel::banner("You have a seat. Get ready!", None));
        }
        return Some(for_ending(
            game.ending.as_ref()?,
            snapshot,
            hint_line(hints),
        ));
    };
    match phase {
        Phase::Waiting => Some(for_waiting(snapshot)),
        Phase::Countdown => Some(for_countdown(snapshot, seconds)),
        Phase::Over => Some(for_round_over(snapshot, seconds, look)),
        // A box would be in the way when the new snake came.
        Phase::Playing if snapshot.is_timed() => {
            let ending = game.ending.as_ref()?;
            Some(Panel::banner(
                &format!("{}. Back in a moment", ending.how),
                None,
            ))
        }
        // The dead watch the living, so their box goes when their wreck does.
        Phase::Playing | Phase::Unknown if game.your_wrecks().next().is_some() => Some(for_ending(
            game.ending.as_ref()?,
            snapshot,
            if snapshot.solo {
                hint_line(hints)
            } else {
                "Out until the next round".into()
            },
        )),
        Phase::Playing | Phase::Unknown => None,
    }
}

fn for_countdown(snapshot: &Snapshot, seconds: u32) -> Panel {
    let mode = &snapshot.mode;
    let text = match snapshot.match_status.as_ref().map(|status| status.round) {
        _ if snapshot.is_party => format!(
            "{} in {seconds}: {}",
            mode.name().to_uppercase(),
            mode.aim()
        ),
        Some(round @ 1..) => format!("Round {round} starts in {seconds}"),
        _ => format!("Round starts in {seconds}"),
    };
    let banner = Panel::banner(&text, None);
    let Some(match_point) = describe_match_point(snapshot) else {
        return banner;
    };
    match snapshot.at_match_point()[..] {
        [only] => banner.and_below(&match_point, Some(only.colour)),
        _ => banner.and_below(&match_point, None),
    }
}

pub fn for_action_replay(live: &Snapshot) -> Panel {
    let outcome = describe_outcome(live).unwrap_or_default();
    Panel::banner(&outcome, live.winners_colour()).and_below("Replay, at half speed", None)
}

fn for_waiting(snapshot: &Snapshot) -> Panel {
    match snapshot.match_state() {
        None => Panel::new(theme::AMBER, "Waiting for a second snake", []),
        Some(MatchState::Lobby) => Panel::new(theme::AMBER, "In the lobby", []),
        Some(_) => {
            let note = snapshot.note().map(describe_note);
            let note = note.unwrap_or("If nobody comes, the match ends".into());
            Panel::new(theme::AMBER, "Waiting for a rival", [note.into()])
        }
    }
}

fn for_round_over(snapshot: &Snapshot, seconds: u32, look: &Look) -> Panel {
    let title = match describe_outcome(snapshot) {
        Some(outcome) => format!("{outcome}!"),
        None => "The round is over".into(),
    };
    let is_last = snapshot.ticks_left().is_none();
    if is_last || snapshot.match_state() == Some(MatchState::Done) {
        return Panel::banner(&title, snapshot.winners_colour());
    }
    let mut body = race(snapshot, look);
    body.push(format!("Next round in {seconds}").into());
    Panel::new(
        snapshot
            .winners_colour()
            .map_or(theme::ACCENT, theme::shade),
        title,
        body,
    )
}

fn for_ending(ending: &Ending, snapshot: &Snapshot, last_line: Line<'static>) -> Panel {
    let colour = if ending.won {
        theme::ACCENT
    } else {
        theme::RED
    };
    if !snapshot.has_scores() || snapshot.match_status.is_some() {
        return Panel::new(colour, &ending.how, [last_line]);
    }
    if snapshot.shares_keyboard() {
        let scores = Line::from(both_scores(snapshot)).bold();
        return Panel::new(colour, &ending.how, [scores, last_line]);
    }
    let score = Line::from(format!("Score {}", ending.score)).bold();
    let saved_score = describe_saved_score(snapshot.personal.saved_score.as_ref());
    Panel::new(colour, &ending.how, [score, saved_score.into(), last_line])
}

fn describe_saved_score(saved_score: Option<&SavedScore>) -> Span<'static> {
    match saved_score {
        Some(&SavedScore::Saved {
            best,
            rank,
            new_best,
        }) => match rank {
            Some(1) if new_best => "A new record! Rank 1".fg(theme::ACCENT).bold(),
            Some(rank) if new_best => format!("A new best for you! Rank {rank}").fg(theme::ACCENT),
            Some(rank) => format!("Your best is {best}, rank {rank}").fg(theme::MUTED),
            None => "Not on the score table yet".fg(theme::MUTED),
        },
        Some(SavedScore::Unsaved(why)) => format!("Not saved: {why}").fg(theme::AMBER),
        Some(SavedScore::Unknown) | None => "".into(),
    }
}
