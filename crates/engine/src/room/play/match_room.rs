//! One match after another in a room, and what lasts between them.
//!
//! ```text
//! Lobby → Playing → Done
//!   ↑        ↓        ↓
//!   └────────┴────────┘
//! ```

use std::time::Duration;

use snake_protocol::{Invalid, MatchState, Outcome, PlayerResult, Text, require};

use super::{
    lobby::{self, Lobby},
    matches::{Event, Match, Wait},
    results,
    rounds::{RoundState, Rounds},
    seating,
    today::TodayCache,
};
use crate::{
    game::Game,
    room::{
        clock::{Clock, WARNING},
        members::{
            Members, ownership,
            player::{Player, Side},
        },
        record::{MatchRecord, Progress},
        requests::MatchResult,
    },
};

/// The champion is shown for long enough to find a camera.
const CHAMPION_TIME: Duration = Duration::from_secs(15);
/// Players who are all ready for a rematch still see the champion for this long.
const MIN_CHAMPION_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct MatchRoom {
    /// There is no match in the lobby.
    current: Option<Match>,
    pub lobby: Lobby,
    pub is_locked: bool,
    pub today: TodayCache,
    /// The last match's results, and why it ended early if it did, stand until the next one starts.
    pub results: Vec<PlayerResult>,
    pub early_end: Option<Text>,
    /// The store has yet to be given this.
    new_result: Option<MatchResult>,
}

impl MatchRoom {
    pub fn from_record(record: MatchRecord) -> Self {
        let mut restored = Self {
            current: record.progress.map(Match::from_record),
            is_locked: record.is_locked,
            results: record.last_results,
            ..Self::default()
        };
        restored.lobby.has_had_a_match = record.has_had_a_match;
        restored
    }

    // What moves a match on

    pub fn start(&mut self, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        if self.current.is_some() {
            self.return_to_lobby(game, members, clock);
        }
        self.current = Some(Match::new(members));
        self.lobby.on_match_started(members);
        self.results.clear();
        self.early_end = None;
        clock.resume_at_once();
    }

    /// This follows each step of the game.
    pub fn advance(&mut self, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        if self.is_champion_seen(game, members) {
            self.return_to_lobby(game, members, clock);
        }
        if self.current.is_none() && self.lobby.is_due_to_start(members, clock.now()) {
            self.start(game, members, clock);
        }
        if let Some(playing) = self.playing_mut() {
            let event = playing.advance(game, members, clock.now());
            self.act_on(event, game, members, clock);
        }
    }

    fn is_champion_seen(&self, game: &Game, members: &Members) -> bool {
        let done = self.current.as_ref().filter(|one| one.champion.is_some());
        let Some(RoundState::Over { until }) = done.map(|one| one.rounds.state) else {
            return false;
        };
        let time_left = game.period() * until.saturating_sub(game.tick());
        let wants_rematch = members.has_players() && lobby::is_everyone_ready(members);
        time_left.is_zero() || (wants_rematch && time_left <= CHAMPION_TIME - MIN_CHAMPION_TIME)
    }

    /// The game has stood still for this long, for a side that is away.
    pub fn wait(
        &mut self,
        time: Duration,
        game: &mut Game,
        members: &mut Members,
        clock: &mut Clock,
    ) {
        let playing = self.playing_mut();
        let event = playing.and_then(|playing| playing.count_wait(time, members));
        self.act_on(event, game, members, clock);
    }

    pub fn cut_round_short(
        &mut self,
        outcome: Outcome,
        game: &mut Game,
        members: &mut Members,
        clock: &mut Clock,
    ) {
        if let Some(playing) = self.playing_mut()
            && let Some(outcome) = playing.rounds.cut_short(outcome, game, members)
        {
            let event = playing.after_round(outcome, members);
            self.act_on(Some(event), game, members, clock);
        }
    }

    /// Goes on to the next round, if one has just ended.
    pub fn skip_break(&mut self, game: &Game) {
        if let Some(playing) = self.playing_mut()
            && let RoundState::Over { until } = &mut playing.rounds.state
        {
            *until = game.tick();
        }
    }

    /// This follows the loss of a seat that was not the player's own choice.
    pub fn void_round_if_uncontested(&mut self, game: &mut Game, members: &mut Members) {
        if let Some(playing) = self.playing_mut() {
            playing.rounds.void_if_uncontested(game, members);
        }
    }

    /// A lock and a pause end with the last one who could undo them. A script cannot be counted on
    /// to undo what a person has done.
    pub fn on_departure(&mut self, was_person: bool, members: &Members, clock: &mut Clock) {
        let mut candidates = members.seats.players().chain(ownership::owner(members));
        let was_last_person = was_person && !candidates.any(Player::is_person);
        if was_last_person || ownership::controller(members).is_none() {
            self.is_locked = false;
            clock.resume_after(WARNING);
        }
    }

    fn act_on(
        &mut self,
        event: Option<Event>,
        game: &mut Game,
        members: &mut Members,
        clock: &mut Clock,
    ) {
        match event {
            Some(Event::RoundEnded) => self.note_result(members),
            Some(Event::Won(champion)) => self.crown(champion, game, members),
            Some(Event::GaveUp(cause)) => self.end(cause, game, members, clock),
            None => {}
        }
    }

    // How a match ends

    /// Ends a match as it stands, or stops showing its champion.
    pub fn end(&mut self, cause: &str, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        let Some(playing) = self.playing() else {
            return self.return_to_lobby(game, members, clock);
        };
        let why = match results::leader(&playing.rounds, members) {
            Ok(leader) => {
                let side = leader.side();
                members.mail.report_outcome(Outcome::Winner(leader.id));
                self.crown(side, game, members);
                clock.resume_at_once();
                format!("{cause}, so the leader wins")
            }
            Err(why_not) => {
                self.note_result(members);
                forget_readiness(members);
                self.return_to_lobby(game, members, clock);
                format!("no champion: {cause}, and {why_not}")
            }
        };
        self.early_end = Some(Text::new(why));
        // Another note may take its place before the next frame.
        members.mail.report_note(self.early_end.clone());
    }

    /// The result that was noted after the last round stands.
    pub fn end_if_deserted(&mut self, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        if self
            .current
            .as_ref()
            .is_some_and(|one| one.is_deserted(members))
        {
            self.return_to_lobby(game, members, clock);
        }
    }

    fn crown(&mut self, champion: Side, game: &mut Game, members: &mut Members) {
        let Some(current) = &mut self.current else {
            return;
        };
        current.champion = Some(champion);
        current.rounds.hold(CHAMPION_TIME, game, members);
        members.count_tallies(game.scores().collect());
        self.results = results::of_players(current, members);
        self.note_result(members);
        self.today.expire();
        forget_readiness(members);
    }

    fn note_result(&mut self, members: &Members) {
        let current = self.current.as_ref();
        self.new_result = current.and_then(|current| results::to_save(current, members));
    }

    fn return_to_lobby(&mut self, game: &mut Game, members: &mut Members, clock: &mut Clock) {
        self.current = None;
        self.today.expire();
        members.end_runs(game.clear());
        members.start_afresh();
        clock.resume_at_once();
        if !self.is_locked {
            seating::rotate(game, members, clock.now());
        }
    }

    pub fn take_new_result(&mut self) -> Option<MatchResult> {
        self.new_result.take()
    }

    // Questions

    pub fn has_new_result(&self) -> bool {
        self.new_result.is_some()
    }

    pub fn state(&self) -> MatchState {
        match &self.current {
            None => MatchState::Lobby,
            Some(current) if current.champion.is_some() => MatchState::Done,
            Some(_) => MatchState::Playing,
        }
    }

    pub fn require_lobby(&self, what: &str) -> Result<(), Invalid> {
        require!(
            self.current.is_none(),
            "{what} can be changed only in the lobby, between matches"
        );
        Ok(())
    }

    pub fn rounds(&self) -> Option<&Rounds> {
        Some(&self.current.as_ref()?.rounds)
    }

    pub fn progress(&self) -> Option<Progress> {
        self.playing().map(Match::progress)
    }

    pub fn awaits_absent_side(&self, members: &Members) -> bool {
        let wait = self.playing().and_then(|playing| playing.wait(members));
        matches!(wait, Some(Wait::AbsentRival(_)))
    }

    pub(super) fn playing(&self) -> Option<&Match> {
        self.current.as_ref().filter(|one| one.champion.is_none())
    }

    fn playing_mut(&mut self) -> Option<&mut Match> {
        self.current.as_mut().filter(|one| one.champion.is_none())
    }
}

fn forget_readiness(members: &mut Members) {
    for client in members.clients_mut() {
        client.is_ready = false;
    }
}
