//! How play in a room is organised, and what happens at each tick.

pub mod bots;
mod judging;
mod lobby;
pub mod match_room;
mod matches;
pub mod notes;
mod results;
pub mod rounds;
pub mod runs;
pub mod seating;
mod today;

use snake_protocol::{Invalid, MatchState, Outcome, limits::HEARTBEAT};

use super::{clock::Clock, members::Members};
use crate::{game::Game, round::Round};
use match_room::MatchRoom;
use rounds::{RoundState, Rounds};
use seating::Stage;

pub enum Play {
    /// Players come and go as they like.
    Open,
    /// One round follows another, without end.
    Rounds(Rounds),
    Matches(Box<MatchRoom>),
}

impl Play {
    pub fn new(game: &Game) -> Self {
        if game.settings().has_matches() {
            Self::Matches(Box::default())
        } else if game.has_rounds() {
            Self::Rounds(Rounds::default())
        } else {
            Self::Open
        }
    }

    /// Decides from who is there whether a match ends, waits or goes on.
    pub fn check_sides(&mut self, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        let mut is_a_side_awaited = false;
        if let Self::Matches(matches) = self {
            matches.end_if_deserted(game, members, clock);
            is_a_side_awaited = matches.awaits_absent_side(members) && !game.settings().solo;
        }
        clock.update_pause(is_a_side_awaited);
    }

    pub fn tick(&mut self, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        let now = clock.now();
        runs::protect_stalled(game, members, now);
        let period = game.period();
        let report = game.step();
        runs::charge_for_standing(members, &report.stopped_short, period, now);
        for bite in &report.bites {
            runs::on_bite(members, bite);
        }
        for crash in report.crashes {
            runs::on_crash(members, crash);
        }
        if let Some(full_board) = report.full_board {
            let outcome = members.seats.outcome(full_board.winner);
            members.end_runs(full_board.scores);
            self.on_board_full(outcome, game, members, clock);
        }

        seating::fill_seats(game, members, self.stage(), now);
        match self {
            Self::Open => {}
            Self::Rounds(rounds) => _ = rounds.advance(game, members, now),
            Self::Matches(matches) => matches.advance(game, members, clock),
        }
        if self.allows_respawn() {
            let is_open = matches!(self, Self::Open);
            runs::spawn_due(game, members, now, |player| is_open || player.is_in_round);
        }
    }

    fn on_board_full(
        &mut self,
        outcome: Outcome,
        game: &mut Game,
        members: &mut Members,
        clock: &mut Clock,
    ) {
        match self {
            Self::Open => members.mail.report_outcome(outcome),
            Self::Rounds(rounds) => _ = rounds.cut_short(outcome, game, members),
            Self::Matches(matches) => matches.cut_round_short(outcome, game, members, clock),
        }
    }

    /// This takes the place of a tick in a pause. People still come and go.
    pub fn stand_still(&mut self, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        seating::fill_seats(game, members, self.stage(), clock.now());
        if let Self::Matches(matches) = self
            && clock.is_waiting_for_absent()
        {
            // The side that is being waited for may have had to give its seat up.
            matches.void_round_if_uncontested(game, members);
            matches.wait(game.period().min(HEARTBEAT), game, members, clock);
        }
    }

    fn stage(&self) -> Stage {
        let match_state = self.matches().map(MatchRoom::state);
        let Some(rounds) = self.rounds() else {
            return match_state.map_or(Stage::Open, |_| Stage::Lobby);
        };
        match (rounds.state, match_state) {
            (RoundState::Playing(round), Some(MatchState::Playing)) => Stage::RoundOfMatch(round),
            (RoundState::Over { .. }, _) => Stage::AfterRound {
                lined_up_at: rounds.lined_up_at,
            },
            _ => Stage::Other,
        }
    }

    /// A lobby has no rounds.
    pub fn rounds(&self) -> Option<&Rounds> {
        match self {
            Self::Open => None,
            Self::Rounds(rounds) => Some(rounds),
            Self::Matches(matches) => matches.rounds(),
        }
    }

    /// A lobby is waiting for its first round.
    pub fn round(&self) -> Option<RoundState> {
        match self {
            Self::Open => None,
            _ => Some(self.rounds().map_or(RoundState::Waiting, |all| all.state)),
        }
    }

    /// Whether a player without a snake can get one just now.
    pub fn allows_respawn(&self) -> bool {
        matches!(
            self.round(),
            None | Some(RoundState::Playing(Round { is_timed: true, .. }))
        )
    }

    pub fn is_locked(&self) -> bool {
        self.matches().is_some_and(|matches| matches.is_locked)
    }

    pub fn matches(&self) -> Option<&MatchRoom> {
        match self {
            Self::Matches(matches) => Some(matches),
            Self::Open | Self::Rounds(_) => None,
        }
    }

    /// The error is for a client who has asked for something that needs matches.
    pub fn matches_mut(&mut self) -> Result<&mut MatchRoom, Invalid> {
        match self {
            Self::Matches(matches) => Ok(matches),
            Self::Open | Self::Rounds(_) => Err(Invalid(
                "this room has no matches; make one that has, with `first-to`".into(),
            )),
        }
    }
}
