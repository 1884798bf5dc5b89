//! Rounds: wait for two sides, count down, play, show who won, and again.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use snake_protocol::{Outcome, Phase, PlayerId, RoundStatus, Team, Tick};

use super::judging::Field;
use crate::{
    game::Game,
    room::members::{
        Members,
        player::{Player, Score, Side},
    },
    round::{self, Round, describe_phase},
    scoring::{self, Performance},
};

const COUNTDOWN: Duration = Duration::from_secs(3);
const TIME_BETWEEN_ROUNDS: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Rounds {
    pub state: RoundState,
    pub played: u32,
    /// A player's own score is kept with the player.
    pub team_scores: BTreeMap<Team, Score>,
    /// The snakes of this round were put on the board at this time.
    pub lined_up_at: Duration,
    /// These sides have been on the board in this round.
    performances: BTreeMap<Side, Performance>,
    lineup: BTreeSet<PlayerId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum RoundState {
    /// A second side has yet to come.
    #[default]
    Waiting,
    Countdown {
        until: Tick,
    },
    Playing(Round),
    Over {
        until: Tick,
    },
}

impl Rounds {
    /// This follows each step of the game. It returns the outcome if a round has just been decided.
    pub fn advance(
        &mut self,
        game: &mut Game,
        members: &mut Members,
        now: Duration,
    ) -> Option<Outcome> {
        match self.state {
            RoundState::Waiting => self.line_up(game, members, now),
            RoundState::Countdown { .. } if !has_two_sides(on_board(members)) => {
                cancel_runs(game, members);
                self.line_up(game, members, now);
            }
            RoundState::Countdown { until } if game.tick() >= until => self.start(game, members),
            RoundState::Playing(mut round) => {
                self.note_survivors(game, members);
                let field = self.field(game, members);
                if round.count_down(game.period()) || !field.is_contested(game) {
                    return Some(self.judge(game, members, &field));
                }
                self.state = RoundState::Playing(round);
                if round.is_timed {
                    ask_for_snakes(members, game.period());
                }
            }
            RoundState::Over { until } if game.tick() >= until => {
                members.end_runs(game.clear());
                self.line_up(game, members, now);
            }
            RoundState::Countdown { .. } | RoundState::Over { .. } => {}
        }
        None
    }

    /// Starts a countdown with everyone who is here, if that makes two sides.
    fn line_up(&mut self, game: &mut Game, members: &mut Members, now: Duration) {
        if !can_line_up(members) {
            self.state = RoundState::Waiting;
            return;
        }
        game.draw_round();
        for (seat, player) in members.seats.iter_mut() {
            player.is_in_round = true;
            player.tally.round_fruit = 0;
            if !player.is_away() && game.spawn(seat) {
                player.on_spawned(seat);
            }
        }
        if game.settings().is_party() {
            self.arm_those_behind(game, members);
        }
        self.lined_up_at = now;
        self.state = RoundState::Countdown {
            until: freeze_all(game, members, COUNTDOWN),
        };
    }

    /// The sides with clients that have the fewest wins start with a fang, unless all are level.
    fn arm_those_behind(&self, game: &mut Game, members: &Members) {
        let wins = |player: &Player| self.score_of_side(player).wins;
        let clients = || members.seats.clients().filter(|one| one.is_on_board());
        let fewest = clients().map(wins).min();
        if fewest == clients().map(wins).max() {
            return;
        }
        let behind: BTreeSet<Side> = clients()
            .filter(|one| Some(wins(one)) == fewest)
            .map(Player::side)
            .collect();
        for (seat, player) in members.seats.iter() {
            if behind.contains(&player.side()) {
                game.give_fang(seat);
            }
        }
    }

    fn start(&mut self, game: &mut Game, members: &mut Members) {
        let length = Duration::from_secs(game.settings().round_secs.into());
        let time_limit = (!game.has_rounds()).then_some(length);
        self.state = RoundState::Playing(Round::start(game, time_limit));
        self.performances.clear();
        self.lineup.clear();
        self.note_survivors(game, members);
    }

    fn note_survivors(&mut self, game: &Game, members: &mut Members) {
        for player in members.seats.players_mut().filter(|one| one.is_on_board()) {
            player.has_played = game.settings().has_matches();
            player.may_pass_lock |= player.has_played;
            self.lineup.insert(player.id);
            let performance = self.performances.entry(player.side()).or_default();
            if !player.is_server_bot() {
                performance.has_a_client = true;
                performance.measure = game.tick();
            }
        }
    }

    /// Outside a match, anyone can win.
    fn field(&self, game: &Game, members: &Members) -> Field {
        let mut with_clients = BTreeSet::new();
        for (&side, performance) in &self.performances {
            if performance.has_a_client && game.settings().has_matches() {
                with_clients.insert(side);
            }
        }
        Field::new(game, members, &with_clients)
    }

    /// Ends a round that has run its course.
    fn judge(&mut self, game: &mut Game, members: &mut Members, field: &Field) -> Outcome {
        if !game.has_rounds() {
            let eaten = scoring::eaten_by_side(game, &field.contestants);
            for (side, performance) in &mut self.performances {
                performance.measure = eaten.get(side).copied().unwrap_or(0);
            }
        }
        let outcome = members.seats.outcome(field.winner(game));
        self.end(outcome, game, members);
        outcome
    }

    /// Ends a round that is to the last side alive, before it has come to that. A timed round goes on.
    pub fn cut_short(
        &mut self,
        outcome: Outcome,
        game: &mut Game,
        members: &mut Members,
    ) -> Option<Outcome> {
        if !matches!(self.state, RoundState::Playing(round) if !round.is_timed) {
            return None;
        }
        self.end(outcome, game, members);
        Some(outcome)
    }

    /// Ends the round without a result if only one side is left in it.
    pub fn void_if_uncontested(&mut self, game: &mut Game, members: &mut Members) {
        let RoundState::Playing(round) = self.state else {
            return;
        };
        let field = self.field(game, members);
        let players = field
            .contestants
            .iter()
            .filter_map(|one| members.seats.occupant(one.seat));
        let is_in =
            |player: &&Player| player.is_on_board() || (round.is_timed && player.is_in_round);
        if !has_two_sides(players.filter(is_in)) {
            game.end_round();
            members.end_runs(game.clear());
            self.state = RoundState::Waiting;
            let why = "the round does not count, because the last rival has lost their seat";
            members.mail.tell_all(why);
        }
    }

    /// Wins and points are given only here.
    fn end(&mut self, outcome: Outcome, game: &mut Game, members: &mut Members) {
        let winner = winning_side(outcome, members);
        if let Some(winner) = winner {
            self.performances.entry(winner).or_default().measure = u32::MAX;
        }
        let earned = BTreeMap::from_iter(scoring::points(&self.performances));
        let add_round = |score: &mut Score, side: Side| {
            score.wins += u32::from(winner == Some(side));
            score.points += earned.get(&side).unwrap_or(&0);
        };
        for &side in self.performances.keys() {
            if let Side::Team(team) = side {
                add_round(self.team_scores.entry(team).or_default(), side);
            }
        }
        for player in members.everyone_mut() {
            if self.lineup.contains(&player.id) {
                let side = player.side();
                add_round(&mut player.score, side);
            }
        }
        members.count_tallies(game.scores().collect());
        members.mail.report_outcome(outcome);
        self.played += 1;
        self.hold(TIME_BETWEEN_ROUNDS, game, members);
    }

    /// Keeps the board as it is for this long.
    pub fn hold(&mut self, time: Duration, game: &mut Game, members: &Members) {
        game.end_round();
        self.state = RoundState::Over {
            until: freeze_all(game, members, time),
        };
    }

    /// Rounds are counted from 1.
    pub fn number(&self) -> u32 {
        let is_under_way = !matches!(self.state, RoundState::Over { .. });
        self.played + u32::from(is_under_way)
    }

    pub fn score_of_side(&self, player: &Player) -> Score {
        match player.team {
            Some(team) => self.team_scores.get(&team).copied().unwrap_or_default(),
            None => player.score,
        }
    }
}

impl RoundState {
    /// This is the round as clients are told it.
    pub fn describe(self, game: &Game) -> RoundStatus {
        match self {
            Self::Waiting => describe_phase(game, Phase::Waiting, None),
            Self::Countdown { until } => describe_phase(game, Phase::Countdown, Some(until)),
            Self::Playing(round) => round.describe(game, game.period()),
            Self::Over { until } => describe_phase(game, Phase::Over, Some(until)),
        }
    }
}

pub fn winning_side(outcome: Outcome, members: &Members) -> Option<Side> {
    match outcome {
        Outcome::Winner(id) => members.get(id).map(Player::side),
        Outcome::Draw => None,
    }
}

/// A seat that is being held counts, since its player may be back at any moment.
pub fn has_rivals(members: &Members) -> bool {
    has_two_sides(members.seats.players())
}

pub fn can_line_up(members: &Members) -> bool {
    has_two_sides(members.seats.present())
}

pub fn has_two_sides<'a>(players: impl Iterator<Item = &'a Player>) -> bool {
    round::has_two_sides(players.map(Player::side))
}

fn on_board(members: &Members) -> impl Iterator<Item = &Player> {
    let players = members.seats.players();
    players.filter(|player| player.is_on_board())
}

fn ask_for_snakes(members: &mut Members, time_passed: Duration) {
    for player in members.seats.players_mut() {
        if player.tally.wait_for_respawn(time_passed) {
            player.ask_for_snake();
        }
    }
}

/// Clears the board of snakes that never moved, without scoring them.
fn cancel_runs(game: &mut Game, members: &mut Members) {
    for (seat, _score) in game.clear() {
        if let Some(player) = members.seats.occupant_mut(seat) {
            player.on_run_cancelled(seat);
        }
    }
}

/// Keeps every snake still for this long, and returns the last tick of that.
fn freeze_all(game: &mut Game, members: &Members, time: Duration) -> Tick {
    let ticks = game.ticks_in(time);
    for (seat, _) in members.seats.iter() {
        game.freeze(seat, ticks);
    }
    game.tick() + Tick::from(ticks)
}
