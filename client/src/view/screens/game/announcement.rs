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
        game::narration::{Ending, describe_note, describe_outcome},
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
        return Some(for_ending(
            game.ending.as_ref()?,
            snapshot,
            hint_line(hints),
        ));
    };
    match phase {
        Phase::Waiting => Some(for_waiting(snapshot)),
        Phase::Countdown => {
            let round = match &snapshot.match_status {
                Some(status) if status.round > 0 => format!("Round {}", status.round),
                _ => "Round".into(),
            };
            Some(Panel::banner(&format!("{round} starts in {seconds}")))
        }
        Phase::Over => Some(for_round_over(snapshot, seconds, look)),
        // A box would be in the way when the new snake came.
        Phase::Playing if snapshot.is_timed() => {
            let ending = game.ending.as_ref()?;
            Some(Panel::banner(&format!("{}. Back in a moment", ending.how)))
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
        return Panel::banner(&title);
    }
    let mut body = race(snapshot, look);
    body.push(format!("Next round in {seconds}").into());
    Panel::new(theme::ACCENT, title, body)
}

fn for_ending(ending: &Ending, snapshot: &Snapshot, last_line: Line<'static>) -> Panel {
    let colour = if ending.won {
        theme::ACCENT
    } else {
        theme::RED
    };
    if !snapshot.has_scores() {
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
