//! Matches: a lobby, rounds until one side has enough wins, the champion, and the lobby again.

use std::time::Duration;

use snake_protocol::{
    Invalid, MatchState, MatchStatus, Outcome, PlayerId, PlayerResult, Reason, Refusal, Team,
    require,
};

use super::{
    access::Access,
    match_score::MatchScore,
    members::Members,
    player::{Player, Side},
    rounds::{RoundState, can_line_up, has_rivals},
};
use crate::game::Game;

/// Long enough to find a camera.
const CHAMPION_TIME: Duration = Duration::from_secs(15);
/// A match with only one side left waits this long for another, and then ends as it stands.
const WAIT_FOR_RIVALS: Duration = Duration::from_secs(15);

pub struct Matches {
    state: MatchState,
    pub round: RoundState,
    rounds_played: u32,
    time_without_rivals: Duration,
    pub score: MatchScore,
    pub access: Access,
    /// Of the last match, until the next one starts.
    results: Vec<PlayerResult>,
    are_results_unsaved: bool,
}

impl Matches {
    pub fn new() -> Self {
        Self {
            state: MatchState::Lobby,
            round: RoundState::Waiting,
            rounds_played: 0,
            time_without_rivals: Duration::ZERO,
            score: MatchScore::default(),
            access: Access::default(),
            results: Vec::new(),
            are_results_unsaved: false,
        }
    }

    pub fn state(&self) -> MatchState {
        self.state
    }

    /// Called after each step of the game. Returns the outcome if a round has just been decided.
    pub fn advance(&mut self, game: &mut Game, members: &mut Members) -> Option<Outcome> {
        if self.state == MatchState::Lobby && can_line_up(members) && all_are_ready(members) {
            self.begin();
        }
        match (self.state, self.round) {
            (MatchState::Playing, _) if self.has_waited_too_long(game, members) => {
                self.stop(game, members)
            }
            (MatchState::Playing, _) => {
                let outcome = self.round.advance(game, members)?;
                self.on_round_over(outcome, game, members);
                Some(outcome)
            }
            (MatchState::Done, RoundState::Over { until }) if game.tick() >= until => {
                self.return_to_lobby(game, members);
                None
            }
            _ => None,
        }
    }

    fn begin(&mut self) {
        self.state = MatchState::Playing;
        self.results.clear();
    }

    fn has_waited_too_long(&mut self, game: &Game, members: &Members) -> bool {
        if has_rivals(members) || self.round != RoundState::Waiting {
            self.time_without_rivals = Duration::ZERO;
        } else {
            self.time_without_rivals += game.period();
        }
        self.time_without_rivals >= WAIT_FOR_RIVALS
    }

    /// For a solo player who is out. The round goes to the longest snake, so skipping dodges nothing.
    pub fn skip_round(&mut self, game: &mut Game, members: &mut Members) -> Option<Outcome> {
        let longest = game.snakes().iter().max_by_key(|(_, snake)| snake.length());
        let outcome = members.outcome(longest.map(|(&seat, _)| seat));
        let decided = self.decide_round(outcome, game, members);
        if let (MatchState::Playing, RoundState::Over { until }) = (self.state, &mut self.round) {
            *until = game.tick();
        }
        decided
    }

    /// Ends a round that is to the last side alive, and no other.
    pub fn decide_round(
        &mut self,
        outcome: Outcome,
        game: &mut Game,
        members: &mut Members,
    ) -> Option<Outcome> {
        if self.round != RoundState::Playing {
            return None;
        }
        self.round.end(outcome, game, members);
        self.on_round_over(outcome, game, members);
        Some(outcome)
    }

    fn on_round_over(&mut self, outcome: Outcome, game: &mut Game, members: &mut Members) {
        self.rounds_played += 1;
        let Outcome::Winner(id) = outcome else {
            return;
        };
        let Some(winner) = members.get(id) else {
            return;
        };
        self.score.on_round_won(winner);
        if self.score.wins_of(winner) >= game.settings().first_to.into() {
            self.crown(winner.side(), game, members);
        }
    }

    fn crown(&mut self, champion: Side, game: &mut Game, members: &mut Members) {
        self.state = MatchState::Done;
        self.round.hold(CHAMPION_TIME, game, members);
        self.results = self.score.results(champion, game, members);
        self.are_results_unsaved = self.score.has_had_a_client(members);
        forget_readiness(members);
    }

    /// Ends a match early. A side that leads alone is its champion, and otherwise it has no result.
    fn stop(&mut self, game: &mut Game, members: &mut Members) -> Option<Outcome> {
        let Some(leader) = self.score.leader(members) else {
            forget_readiness(members);
            self.return_to_lobby(game, members);
            return None;
        };
        self.crown(leader, game, members);
        let mut seated = members.seated();
        let winner = seated.find(|(_, player)| player.side() == leader);
        Some(members.outcome(winner.map(|(seat, _)| seat)))
    }

    fn return_to_lobby(&mut self, game: &mut Game, members: &mut Members) {
        members.end_runs(game.clear());
        for player in members.all_mut() {
            player.start_afresh(player.seat());
        }
        self.state = MatchState::Lobby;
        self.round = RoundState::Waiting;
        self.rounds_played = 0;
        self.time_without_rivals = Duration::ZERO;
        self.score = MatchScore::default();
    }

    // Coming and going

    /// Before a client joins. Bots that have been playing to nobody but spectators make way.
    pub fn interrupt_bots(&mut self, game: &mut Game, members: &mut Members) {
        let is_only_bots = || !members.has_players() && !self.score.has_had_a_client(members);
        if self.state != MatchState::Lobby && is_only_bots() {
            self.return_to_lobby(game, members);
        }
    }

    /// For a client who has just been added, and so has the name that they will go by.
    pub fn admit(&mut self, id: PlayerId, members: &mut Members) -> Result<(), Refusal> {
        let player = members.get_mut(id).expect("it has just been added");
        if self.access.admits_player(&player.name) {
            self.score.restore(player);
            return Ok(());
        }
        members.remove(id);
        Err(Reason::Failed.because("the room is locked; ask its owner, or join as a spectator"))
    }

    // What players ask for

    pub fn set_ready(&self, player: &mut Player, ready: bool) {
        // One that crosses with the start of a match is not for the next.
        if self.state != MatchState::Playing
            && let Some(client) = &mut player.client
        {
            client.ready = ready;
        }
    }

    pub fn change_team(
        &self,
        id: PlayerId,
        team: Team,
        game: &Game,
        members: &mut Members,
    ) -> Result<(), Invalid> {
        let teams = game.settings().teams;
        require!(teams > 0, "this room has no teams");
        require!((1..=teams).contains(&team.0), "the teams are 1 to {teams}");
        self.require_lobby("teams")?;
        members.seated_player_mut(id)?.team = Some(team);
        members.deal_into_teams(Player::is_server_bot);
        Ok(())
    }

    pub fn require_lobby(&self, what: &str) -> Result<(), Invalid> {
        require!(
            self.state == MatchState::Lobby,
            "{what} can be changed only in the lobby, between matches"
        );
        Ok(())
    }

    pub fn start(&mut self, game: &mut Game, members: &mut Members) -> Result<(), Invalid> {
        require!(
            self.state != MatchState::Playing,
            "the match has started already"
        );
        let sides = if game.settings().teams > 0 {
            "teams with players"
        } else {
            "players"
        };
        require!(can_line_up(members), "a match needs two {sides}");
        if self.state == MatchState::Done {
            self.return_to_lobby(game, members);
        }
        self.begin();
        Ok(())
    }

    /// Returns an outcome if that has made a champion.
    pub fn end(
        &mut self,
        game: &mut Game,
        members: &mut Members,
    ) -> Result<Option<Outcome>, Invalid> {
        require!(self.state != MatchState::Lobby, "no match is being played");
        if self.state == MatchState::Playing {
            return Ok(self.stop(game, members));
        }
        self.return_to_lobby(game, members);
        Ok(None)
    }

    // What comes of it

    /// Each match's, once. There are none for a match of nothing but the server's bots.
    pub fn take_unsaved_results(&mut self) -> Option<Vec<PlayerResult>> {
        std::mem::take(&mut self.are_results_unsaved).then(|| self.results.clone())
    }

    /// As clients are told it, but for the pause.
    pub fn describe(&self, game: &Game) -> MatchStatus {
        let is_under_way =
            self.state == MatchState::Playing && !matches!(self.round, RoundState::Over { .. });
        MatchStatus {
            first_to: game.settings().first_to,
            state: self.state,
            round: self.rounds_played + u32::from(is_under_way),
            locked: self.access.is_locked(),
            resumes_in: None,
            results: self.results.clone(),
        }
    }
}

/// Those who are away hold nobody up, unless they are the only clients.
fn all_are_ready(members: &Members) -> bool {
    let mut is_a_client_ready = false;
    for (_, player) in members.seated().filter(|(_, player)| !player.is_away()) {
        if !player.is_ready() {
            return false;
        }
        is_a_client_ready |= !player.is_server_bot();
    }
    let has_only_bots = !members.has_players();
    is_a_client_ready || has_only_bots
}

fn forget_readiness(members: &mut Members) {
    for client in members
        .all_mut()
        .filter_map(|player| player.client.as_mut())
    {
        client.ready = false;
    }
}
