//! One game of a contest, as plain state. It is a single round of the engine's, and a record of how
//! each seat fared in it.

use std::collections::BTreeMap;

use snake_client::link::snapshot::{Snake, Snapshot};
use snake_engine::{
    game::{self, Crash, Game, GameRng, modes::battlesnake::opening},
    round::{self, Round},
    scoring::{Contestant, Tally, sole_best},
};
use snake_protocol::{
    Death, Direction, Invalid, MatchState, MatchStatus, Name, Outcome, Phase, PlayerId, PlayerInfo,
    Ruleset, Seat, Tick, Turn, require,
};

use crate::terms::Terms;

/// A frame's room is this and the game's seed. A long seed leaves no room for it in a name.
const ROOM_PREFIX: &str = "seed ";

pub struct Bout {
    game: Game,
    rules: Option<Ruleset>,
    room: Name,
    /// The players, the contestants and the endings are each in order of seat.
    players: Vec<PlayerInfo>,
    /// Each is a side of its own.
    contestants: Vec<Contestant<Seat>>,
    /// A seat has no ending while its snake is alive.
    endings: Vec<Option<Ending>>,
    started_at: Tick,
    round: Round,
    /// The deaths of the last tick.
    deaths: Vec<Death>,
    outcome: Option<Outcome>,
}

/// The end of a snake's run.
#[derive(Clone)]
struct Ending {
    tick: Tick,
    /// The snake as it lay, unless it was a full board that ended the run.
    remains: Option<Snake>,
}

fn room_for(seed: u64) -> Name {
    let in_full = format!("{ROOM_PREFIX}{seed}").parse();
    in_full.unwrap_or_else(|_| Name::sanitized(&seed.to_string()))
}

pub fn seed_of(frame: &Snapshot) -> Option<u64> {
    let seed = frame
        .room
        .as_str()
        .trim_start_matches(ROOM_PREFIX)
        .parse()
        .ok()?;
    (room_for(seed) == frame.room).then_some(seed)
}

pub fn id_of(seat: Seat) -> PlayerId {
    PlayerId(u32::from(seat.0) + 1)
}

/// A game in which every snake is about to move.
fn new_game(terms: &Terms, seed: u64, snakes: usize) -> Result<Game, Invalid> {
    let settings = terms.settings.clone();
    let mut rng = GameRng::new(Some(seed));
    if let Some(ruleset) = terms.rules {
        let mut setup = opening(ruleset, settings.size, snakes, &mut rng);
        setup.rule_settings = terms.rule_settings;
        return Game::with_ruleset(ruleset, setup, settings, rng);
    }
    let mut game = Game::new(settings, rng)?;
    for seat in (0..).map(Seat).take(snakes) {
        require!(
            game.spawn(seat),
            "the board has no safe place for snake {} with seed {seed}; use fewer --seats",
            seat.0 + 1
        );
        game.freeze(seat, 1);
    }
    // The first fruit falls in this step, while the snakes are still.
    game.step();
    Ok(game)
}

impl Bout {
    /// A person has the first seat.
    pub fn new(
        terms: &Terms,
        seed: u64,
        person: Option<Name>,
        bots: Vec<Name>,
    ) -> Result<Self, Invalid> {
        let first_bot = Seat(person.is_some().into());
        let mut players = Vec::new();
        let mut contestants = Vec::new();
        for (seat, name) in (0..).map(Seat).zip(person.into_iter().chain(bots)) {
            players.push(PlayerInfo::in_seat(seat, name, seat >= first_bot));
            contestants.push(Contestant {
                seat,
                side: seat,
                tally: Tally::default(),
            });
        }
        let mut game = new_game(terms, seed, players.len())?;
        Ok(Self {
            rules: terms.rules,
            room: room_for(seed),
            endings: vec![None; players.len()],
            players,
            contestants,
            started_at: game.tick(),
            round: Round::start(&mut game, terms.time_limit),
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

    /// The ticks until it died, or so far.
    pub fn lasted(&self, seat: Seat) -> Tick {
        let ending = self.endings[usize::from(seat.0)].as_ref();
        ending.map_or(self.game.tick(), |ending| ending.tick) - self.started_at
    }

    /// Its snake as it lay when it died, if it is dead.
    pub fn remains(&self, seat: Seat) -> Option<&Snake> {
        self.endings[usize::from(seat.0)].as_ref()?.remains.as_ref()
    }

    /// Places count from 1. Equals share one, and the next is left out.
    pub fn place(&self, seat: Seat) -> u32 {
        let own = self.merit(seat);
        let better = self
            .players
            .iter()
            .filter(|other| self.merit(other.seat) > own);
        1 + better.count() as u32
    }

    /// Whether it won, and then how long it lived or, in a timed round, what it ate.
    fn merit(&self, seat: Seat) -> (bool, u32) {
        let measure = if self.game.has_rounds() {
            self.lasted(seat) + u32::from(self.remains(seat).is_none())
        } else {
            self.score(seat)
        };
        (self.winner() == Some(seat), measure)
    }

    pub fn steer(&mut self, seat: Seat, direction: Direction) {
        self.game.steer(seat, Turn::next_tick(direction));
    }

    pub fn step(&mut self) {
        let report = self.game.step();
        self.deaths.clear();
        for (index, crash) in report.crashes.into_iter().enumerate() {
            let remains = self.describe_snake(crash.seat, &self.game.just_crashed()[index]);
            self.on_crash(crash, remains);
        }
        let mut longest_on_full_board = None;
        if let Some(full_board) = report.full_board {
            longest_on_full_board = full_board.winner;
            for (seat, score) in full_board.scores {
                self.end_run(seat, score, None);
            }
        }

        let is_time_up = self.round.count_down(self.game.settings().tick_length());
        if self.players.len() == 1 || self.rules == Some(Ruleset::Solo) {
            if self.game.snakes().is_empty() || is_time_up {
                self.end(self.longest_lived());
            }
        } else if !round::is_contested(&self.game, &self.contestants) {
            self.end(round::winner(&self.game, &self.contestants).or(longest_on_full_board));
        } else if is_time_up {
            self.end(round::winner(&self.game, &self.contestants));
        } else if self.round.is_timed {
            self.respawn();
        }
    }

    /// A snake that is alone has nobody to outlive, and so does not win.
    fn longest_lived(&self) -> Option<Seat> {
        let lives = self
            .players
            .iter()
            .map(|one| (one.seat, self.merit(one.seat).1));
        sole_best(lives).filter(|_| self.players.len() > 1)
    }

    fn on_crash(&mut self, crash: Crash, remains: Snake) {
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
        self.end_run(crash.seat, crash.score, Some(remains));
    }

    fn end_run(&mut self, seat: Seat, score: u32, remains: Option<Snake>) {
        let index = usize::from(seat.0);
        let tick = self.game.tick();
        self.contestants[index].tally.add_run(score);
        self.endings[index] = Some(Ending { tick, remains });
    }

    fn respawn(&mut self) {
        let tick_length = self.game.settings().tick_length();
        for (one, ending) in self.contestants.iter_mut().zip(&mut self.endings) {
            let is_due = ending.is_some() && one.tally.wait_for_respawn(tick_length);
            if is_due && self.game.spawn(one.seat) {
                *ending = None;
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

    /// The game as a spectator of a live room would see it.
    pub fn snapshot(&self) -> Snapshot {
        let game = &self.game;
        let tallies = self
            .contestants
            .iter()
            .map(|one| (one.seat, one.tally.describe(one.seat)));
        let snakes = game.snakes().iter();
        let round = if self.is_over() {
            round::describe_phase(game, Phase::Over, None)
        } else {
            self.round.describe(game, game.settings().tick_length())
        };
        Snapshot {
            tick: game.tick(),
            rules: self.rules,
            rule_settings: game.rule_settings(),
            board: game.board(),
            period: game.period(),
            round: Some(round),
            // One alone has nobody to draw with.
            outcome: self.outcome.filter(|_| self.players.len() > 1),
            snakes: snakes
                .map(|(&seat, snake)| self.describe_snake(seat, snake))
                .collect(),
            fruit: game.fruit().to_vec(),
            stones: [game.walls(), game.stones()].concat().into(),
            wall_count: game.walls().len(),
            hazards: game.hazards().iter().copied().collect(),
            deaths: self.deaths.clone(),
            players: self.players[..].into(),
            tallies: tallies.collect::<BTreeMap<_, _>>().into(),
            // A live room has timed rounds only in a match.
            match_status: round.timed.then(|| MatchStatus {
                first_to: 1,
                state: MatchState::Playing,
                ..MatchStatus::default()
            }),
            ..Snapshot::empty(self.room.clone(), game.settings())
        }
    }

    fn describe_snake(&self, seat: Seat, snake: &game::Snake) -> Snake {
        let player = &self.players[usize::from(seat.0)];
        let body = snake.body.iter().copied().collect();
        Snake {
            health: snake.health,
            wait: snake.wait.max(self.is_over().into()),
            ..Snake::of(player, body, snake.heading, snake.score)
        }
    }
}

#[cfg(test)]
mod tests;
