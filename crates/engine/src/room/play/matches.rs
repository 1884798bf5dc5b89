//! One match: rounds until a side has won enough, and the waits for a side that is missing.

use std::{sync::Arc, time::Duration};

use snake_protocol::{Outcome, TeamScore};

use super::rounds::{RoundState, Rounds, has_rivals, has_two_sides};
use crate::{
    game::Game,
    room::{
        members::{
            Members,
            player::{Player, Score, Side},
            presence::PATIENCE,
        },
        record::{MatchId, Progress},
        requests::Receipt,
    },
};

/// When all sides but one have left, a match waits this long for another to come.
const WAIT_FOR_NEW_RIVAL: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Match {
    pub id: MatchId,
    pub rounds: Rounds,
    pub champion: Option<Side>,
    pub receipt: Arc<Receipt>,
    /// The server's bots started it by themselves, for spectators.
    is_exhibition: bool,
    waited_for_new_rival: Duration,
    /// This is counted afresh in each round.
    waited_for_absent_rival: Duration,
}

pub enum Event {
    RoundEnded,
    Won(Side),
    /// The match cannot go on, for this reason.
    GaveUp(&'static str),
}

/// A match that cannot go on is waiting for one of these, and will for this much longer.
pub enum Wait {
    NewRival(Duration),
    /// No time is counted while nobody is being kept waiting.
    AbsentRival(Option<Duration>),
}

impl Match {
    pub fn new(members: &Members) -> Self {
        Self {
            id: rand::random(),
            is_exhibition: !members.has_players(),
            ..Self::default()
        }
    }

    pub fn from_record(progress: Progress) -> Self {
        let mut resumed = Self {
            id: progress.match_id,
            ..Self::default()
        };
        resumed.rounds.played = progress.rounds_played;
        for TeamScore { team, wins, points } in progress.teams {
            let score = Score {
                wins,
                points,
                ..Score::default()
            };
            resumed.rounds.team_scores.insert(team, score);
        }
        resumed
    }

    pub fn progress(&self) -> Progress {
        let teams = self.rounds.team_scores.iter();
        Progress {
            match_id: self.id,
            rounds_played: self.rounds.played,
            teams: teams.map(|(&team, score)| score.of_team(team)).collect(),
        }
    }

    /// This follows each step of the game.
    pub fn advance(
        &mut self,
        game: &mut Game,
        members: &mut Members,
        now: Duration,
    ) -> Option<Event> {
        match self.wait(members) {
            Some(Wait::NewRival(_)) => self.waited_for_new_rival += game.period(),
            _ => self.waited_for_new_rival = Duration::ZERO,
        }
        if self.waited_for_new_rival >= WAIT_FOR_NEW_RIVAL {
            return Some(Event::GaveUp("only one side was left"));
        }
        let outcome = self.rounds.advance(game, members, now)?;
        Some(self.after_round(outcome, members))
    }

    /// The game has stood still for this long, for a side that is away.
    pub fn count_wait(&mut self, time: Duration, members: &Members) -> Option<Event> {
        if let Some(Wait::AbsentRival(Some(_))) = self.wait(members) {
            self.waited_for_absent_rival += time;
        }
        let has_run_out = self.waited_for_absent_rival >= PATIENCE;
        has_run_out.then_some(Event::GaveUp("a side did not come back"))
    }

    pub fn after_round(&mut self, outcome: Outcome, members: &Members) -> Event {
        self.waited_for_absent_rival = Duration::ZERO;
        let wins_needed = members.settings().first_to.into();
        if let Outcome::Winner(id) = outcome
            && let Some(winner) = members.get(id)
            && self.rounds.score_of_side(winner).wins >= wins_needed
        {
            return Event::Won(winner.side());
        }
        Event::RoundEnded
    }

    pub fn wait(&self, members: &Members) -> Option<Wait> {
        if !has_rivals(members) {
            let time_left = WAIT_FOR_NEW_RIVAL - self.waited_for_new_rival;
            let is_waiting = self.rounds.state == RoundState::Waiting;
            return is_waiting.then_some(Wait::NewRival(time_left));
        }
        // Newcomers cannot take the place of those who have played and are away.
        let seated = || members.seats.players();
        let is_anyone_missed = seated().any(|player| player.has_played && player.is_away());
        let present = || members.seats.present();
        let contenders = || present().filter(|player| player.has_played || !is_anyone_missed);
        // Nor do the server's bots play on by themselves while their only rivals sleep.
        let is_a_client_there = contenders().any(|player| !player.is_server_bot());
        if has_two_sides(contenders()) && (is_a_client_there || !seated().any(Player::is_away)) {
            return None;
        }
        let time_left = PATIENCE - self.waited_for_absent_rival;
        Some(Wait::AbsentRival(is_a_client_there.then_some(time_left)))
    }

    /// Whether the match is no longer for those whom it was started for. Bots make way for a player.
    pub fn is_deserted(&self, members: &Members) -> bool {
        if self.is_exhibition || !members.has_players() {
            return self.is_exhibition == members.has_players();
        }
        let has_played = |player: &Player| player.has_played && !player.is_server_bot();
        members.former.iter().any(has_played) && !members.all().any(has_played)
    }
}
