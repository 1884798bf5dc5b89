//! One game of a contest, as plain state: a round as a match plays it, without the countdown.

use std::collections::BTreeMap;

use snake_client::snapshot::{Snake, Snapshot};
use snake_engine::{
    game::{Crash, Game, GameRng},
    scoring::{Contestant, RESPAWN_DELAY, Tally, round_winner},
};
use snake_protocol::{
    Colour, Death, Direction, Invalid, MatchState, MatchStatus, Name, Outcome, Personal, Phase,
    PlayerId, PlayerInfo, RoundStatus, Seat, Tick, Turn, require,
};

use crate::terms::{Terms, ticks_in};

pub struct Round {
    game: Game,
    seed: u64,
    /// Each of these three is by seat.
    players: Vec<PlayerInfo>,
    /// Each is a side of its own.
    contestants: Vec<Contestant<Seat>>,
    respawns_at: Vec<Option<Tick>>,
    started_at: Tick,
    ends_at: Tick,
    /// In the last tick.
    deaths: Vec<Death>,
    outcome: Option<Outcome>,
}

pub fn id_of(seat: Seat) -> PlayerId {
    PlayerId(u32::from(seat.0) + 1)
}

fn player(seat: Seat, name: Name) -> PlayerInfo {
    PlayerInfo {
        seat,
        id: id_of(seat),
        name,
        bot: true,
        away: false,
        ping_ms: None,
        wins: 0,
        colour: Colour::of_seat(seat),
        team: None,
        ready: false,
        owner: false,
        points: 0,
    }
}

impl Round {
    /// With every snake about to move.
    pub fn new(terms: &Terms, seed: u64, names: Vec<Name>) -> Result<Self, Invalid> {
        let mut game = Game::new(terms.settings.clone(), GameRng::new(Some(seed)))?;
        let mut players = Vec::new();
        let mut contestants = Vec::new();
        for (seat, name) in (0..).map(Seat).zip(names) {
            require!(
                game.spawn(seat),
                "the board has no safe place for snake {} with seed {seed}; use fewer --seats",
                seat.0 + 1
            );
            game.freeze(seat, 1);
            players.push(player(seat, name));
            contestants.push(Contestant {
                seat,
                side: seat,
                tally: Tally::default(),
            });
        }
        // The first fruit falls in this step, while the snakes are still.
        game.step();
        game.start_round();
        Ok(Self {
            seed,
            respawns_at: vec![None; players.len()],
            players,
            contestants,
            started_at: game.tick(),
            ends_at: game.tick() + terms.max_ticks,
            deaths: Vec::new(),
            outcome: None,
            game,
        })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    pub fn ticks(&self) -> Tick {
        self.game.tick() - self.started_at
    }

    pub fn winner(&self) -> Option<Seat> {
        let is_winner = |player: &&PlayerInfo| self.outcome == Some(Outcome::Winner(player.id));
        Some(self.players.iter().find(is_winner)?.seat)
    }

    /// The fruit that it has eaten, over all its lives.
    pub fn score(&self, seat: Seat) -> u32 {
        self.contestants[usize::from(seat.0)].eaten(&self.game)
    }

    pub fn steer(&mut self, seat: Seat, direction: Direction) {
        self.game.steer(seat, Turn::next_tick(direction));
    }

    pub fn step(&mut self) {
        let report = self.game.step();
        self.deaths.clear();
        for crash in report.crashes {
            self.on_crash(crash);
        }
        let mut longest_on_full_board = None;
        if let Some(full_board) = report.full_board {
            longest_on_full_board = full_board.winner;
            for (seat, score) in full_board.scores {
                self.end_run(seat, score);
            }
        }

        let alive = self.game.snakes().len();
        let is_time_up = self.game.tick() >= self.ends_at;
        let is_down_to_one = self.game.has_rounds() && alive <= 1;
        if self.players.len() == 1 {
            if alive == 0 || is_time_up {
                self.end(None);
            }
        } else if is_down_to_one {
            self.end(round_winner(&self.game, &self.contestants).or(longest_on_full_board));
        } else if is_time_up {
            self.end(round_winner(&self.game, &self.contestants));
        } else if !self.game.has_rounds() {
            self.respawn();
        }
    }

    fn on_crash(&mut self, crash: Crash) {
        self.deaths.push(Death {
            id: id_of(crash.seat),
            name: self.players[usize::from(crash.seat.0)].name.clone(),
            cause: crash.cause,
            by: crash.by.map(id_of),
            at: crash.at,
            score: crash.score,
        });
        if let Some(killer) = crash.by.filter(|&killer| killer != crash.seat) {
            self.contestants[usize::from(killer.0)].tally.kills += 1;
        }
        self.end_run(crash.seat, crash.score);
    }

    fn end_run(&mut self, seat: Seat, score: u32) {
        let index = usize::from(seat.0);
        self.contestants[index].tally.add_run(score);
        let delay = ticks_in(RESPAWN_DELAY, self.game.settings());
        self.respawns_at[index] = Some(self.game.tick() + delay);
    }

    fn respawn(&mut self) {
        for (seat, due) in (0..).map(Seat).zip(&mut self.respawns_at) {
            if due.is_some_and(|tick| tick <= self.game.tick()) && self.game.spawn(seat) {
                *due = None;
            }
        }
    }

    fn end(&mut self, winner: Option<Seat>) {
        self.game.end_round();
        self.outcome = Some(winner.map(id_of).map_or(Outcome::Draw, Outcome::Winner));
        if let Some(seat) = winner {
            self.players[usize::from(seat.0)].wins = 1;
        }
    }

    /// As a spectator of a live room would see it.
    pub fn snapshot(&self) -> Snapshot {
        let game = &self.game;
        let is_timed = !game.has_rounds();
        let tallies = self
            .contestants
            .iter()
            .map(|one| (one.seat, one.tally.describe(one.seat)));
        Snapshot {
            tick: game.tick(),
            room: Name::sanitized(&format!("seed {}", self.seed)),
            mode: game.settings().mode.clone(),
            board: game.board(),
            solo: false,
            period: game.period(),
            period_varies: false,
            paused: false,
            round: Some(self.describe()),
            // One alone has nobody to draw with.
            outcome: self.outcome.filter(|_| self.players.len() > 1),
            snakes: self.snakes(),
            fruit: game.fruit().to_vec(),
            map: game.settings().map.as_ref().map(|map| map.name().clone()),
            stones: [game.walls(), game.stones()].concat().into(),
            wall_count: game.walls().len(),
            deaths: self.deaths.clone(),
            chat: Vec::new(),
            players: self.players[..].into(),
            tallies: tallies.collect::<BTreeMap<_, _>>().into(),
            // A live room has timed rounds only in a match.
            match_status: is_timed.then(|| MatchStatus {
                first_to: 1,
                state: MatchState::Playing,
                ..MatchStatus::default()
            }),
            tonight: Default::default(),
            spectators: 0,
            you: None,
            second: None,
            turns_before_connection: 0,
            personal: Personal::default(),
        }
    }

    fn describe(&self) -> RoundStatus {
        let timed = !self.game.has_rounds();
        let (phase, until) = if self.is_over() {
            (Phase::Over, None)
        } else if timed {
            (Phase::Playing, Some(self.ends_at))
        } else {
            (Phase::Playing, self.game.rings().next)
        };
        RoundStatus {
            phase,
            until,
            inset: self.game.rings().closed,
            timed,
        }
    }

    fn snakes(&self) -> Vec<Snake> {
        let mut snakes = Vec::new();
        for (&seat, snake) in self.game.snakes() {
            let player = &self.players[usize::from(seat.0)];
            snakes.push(Snake {
                id: player.id,
                seat,
                name: player.name.clone(),
                bot: true,
                colour: player.colour,
                body: snake.body.iter().copied().collect(),
                heading: snake.heading,
                score: snake.score,
                wait: snake.wait.max(self.is_over().into()),
                lead: 0,
                turns_done: 0,
            });
        }
        snakes
    }
}

#[cfg(test)]
mod tests {
    use snake_engine::bot::{Brain, Search};
    use snake_protocol::{BoardSize, BotLevel, Mode, Settings};

    use super::*;

    fn round(mode: Mode, seats: usize, max_ticks: Tick) -> Round {
        let terms = Terms {
            settings: Settings {
                mode,
                ..Settings::default()
            },
            seats,
            max_ticks,
        };
        Round::new(&terms, 1, vec![Name::sanitized("ada"); seats]).unwrap()
    }

    fn circle(round: &mut Round, seat: Seat) {
        round.steer(seat, Direction::ALL[round.ticks() as usize % 4]);
    }

    #[test]
    fn the_last_snake_alive_wins_and_two_that_only_circle_draw() {
        for (circling, winner) in [(1, Some(Seat(0))), (2, None)] {
            let mut round = round(Mode::Royale, 2, 100);
            while !round.is_over() {
                for seat in 0..circling {
                    circle(&mut round, Seat(seat));
                }
                round.step();
            }
            assert_eq!(round.winner(), winner);
            assert_eq!(round.ticks() == 100, winner.is_none());
        }
    }

    #[test]
    fn in_a_timed_round_a_snake_is_back_after_20_ticks_with_what_it_ate() {
        let mut round = round(Mode::Classic, 2, 900);
        let mut eaten = 0;
        let mut absences = Vec::new();
        let mut died_at = None;
        while !round.is_over() {
            circle(&mut round, Seat(1));
            round.step();
            let snapshot = round.snapshot();
            if let Some(death) = snapshot
                .deaths
                .iter()
                .find(|death| death.id == id_of(Seat(0)))
            {
                eaten += death.score;
                died_at = Some(snapshot.tick);
            } else if snapshot.snake(id_of(Seat(0))).is_some() {
                absences.extend(died_at.take().map(|tick| snapshot.tick - tick));
            }
        }
        assert!(absences.len() > 5 && absences.iter().all(|&ticks| ticks == 20));
        assert_eq!(round.ticks(), 900);
        assert!(eaten > 0 && round.score(Seat(0)) >= eaten);
        assert_eq!(round.winner(), Some(Seat(0)));
    }

    /// Without the rotation of seats, which would hide it if one were better.
    #[test]
    fn a_bot_against_itself_wins_from_every_seat_about_equally() {
        const GAMES: u64 = 400;
        let mut terms = Terms::default();
        terms.settings.mode = Mode::Royale;
        terms.settings.size = BoardSize::of(11, 11);
        terms.max_ticks = 6000;
        let mut wins = [0; 4];
        for seed in 0..GAMES {
            let mut round = Round::new(&terms, seed, vec![Name::sanitized("ada"); 4]).unwrap();
            let mut brains = wins.map(|_| Brain::new(BotLevel::Normal, 0));
            let mut search = Search::default();
            while !round.is_over() {
                for (seat, snake) in round.game.snakes().clone() {
                    let brain = &mut brains[usize::from(seat.0)];
                    round.steer(
                        seat,
                        brain.choose(&round.game, &snake, &mut search).unwrap(),
                    );
                }
                round.step();
            }
            if let Some(seat) = round.winner() {
                wins[usize::from(seat.0)] += 1;
            }
        }
        // Three standard deviations either way.
        assert!(
            wins.iter().all(|wins| (72..=126).contains(wins)),
            "{wins:?}"
        );
    }

    #[test]
    fn one_alone_has_one_life_and_no_result() {
        let mut round = round(Mode::Classic, 1, 900);
        while !round.is_over() {
            round.step();
        }
        assert!(round.ticks() < 30);
        assert_eq!(round.snapshot().outcome, None);
    }
}
