//! `gamestate.json`: a turn-based game as a file that people can read.

use serde::{Deserialize, Serialize};
use snake_protocol::{
    BoardSize, Cell, Direction, Invalid, Mode, Seat, Settings, Tick, as_typed, require,
};

use crate::game::{Game, GameRng, Setup, Snake, modes};

const VERSION: u64 = 1;
/// The one seat of a turn-based game.
pub const SEAT: Seat = Seat(0);

#[derive(Serialize, Deserialize)]
struct GameState {
    version: u64,
    #[serde(deserialize_with = "as_typed")]
    mode: Mode,
    rows: u16,
    cols: u16,
    moves: Tick,
    score: u32,
    #[serde(deserialize_with = "as_typed")]
    heading: Direction,
    body: Vec<Cell>,
    fruit: Vec<Cell>,
    stones: Vec<Cell>,
    seed: u64,
    /// How many random numbers have been drawn from the seed.
    rolls: u64,
}

fn settings(mode: Mode, size: BoardSize) -> Result<Settings, Invalid> {
    let mut playable = Mode::all();
    playable.retain(|mode| modes::rules_for(mode).is_ok_and(|rules| rules.can_be_turn_based()));
    if !playable.contains(&mode) {
        let names: Vec<&str> = playable.iter().map(Mode::name).collect();
        let names = names.join(" or ");
        return Err(Invalid(format!("a turn-based game is {names}, not {mode}")));
    }
    Ok(Settings {
        mode,
        size,
        seats: 1,
        tick_ms: 0,
        solo: true,
        private: true,
        ..Settings::default()
    })
}

/// Just a head, in the middle of the board.
pub fn new_game(mode: Mode, size: BoardSize, seed: Option<u64>) -> Result<Game, Invalid> {
    let snake = Snake::new([size.centre()], Direction::Right, 0);
    let setup = Setup {
        snakes: vec![(SEAT, snake)],
        ..Setup::default()
    };
    Game::from_setup(setup, settings(mode, size)?, GameRng::new(seed))
}

/// The file for a game whose snake is alive.
pub fn render(game: &Game) -> serde_json::Result<String> {
    let snake = &game.snakes()[&SEAT];
    let (rows, cols) = game.board().size.into();
    let state = GameState {
        version: VERSION,
        mode: game.settings().mode.clone(),
        rows,
        cols,
        moves: game.tick(),
        score: snake.score,
        heading: snake.heading,
        body: snake.body.iter().copied().collect(),
        fruit: game.fruit().to_vec(),
        stones: game.stones().to_vec(),
        seed: game.rng().seed(),
        rolls: game.rng().draws(),
    };
    // A field to a line. Pretty-printing would give every number a line, and no value has a quote
    // after a comma.
    let compact = serde_json::to_string(&state)?;
    let spaced = compact.replace(",\"", ",\n  \"").replace("\":", "\": ");
    let fields = spaced.trim_matches(['{', '}']);
    Ok(format!("{{\n  {fields}\n}}\n"))
}

/// The error completes the sentence "the file …".
pub fn parse(bytes: &[u8]) -> Result<Game, Invalid> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let damaged = |error| Invalid(format!("is damaged ({error})"));
    let Versioned { version } = serde_json::from_str(&text).map_err(damaged)?;
    require!(
        version <= VERSION,
        "is from a newer version of Snake (format {version}; this one reads {VERSION})"
    );
    let state = serde_json::from_str(&text).map_err(damaged)?;
    restore(state).map_err(|why| Invalid(format!("holds an impossible game ({why})")))
}

fn restore(state: GameState) -> Result<Game, Invalid> {
    let score = state.score;
    let length = state.body.len();
    require!(state.version > 0, "there is no format 0");
    require!(state.moves < Tick::MAX, "it has run out of moves");
    require!(
        length as u64 == u64::from(score) + 1,
        "a score of {score} does not fit a snake of {length}"
    );
    // A meal doubles the tail, and the next move undoes that.
    let third_from_last = state.body.iter().nth_back(2);
    require!(
        third_from_last != state.body.last(),
        "the snake's tail is piled up"
    );
    require!(
        state.fruit.len() == 1,
        "it has {} fruit, not 1",
        state.fruit.len()
    );

    let settings = settings(state.mode, BoardSize::new(state.rows, state.cols)?)?;
    let max_stones = modes::rules_for(&settings.mode)?.max_stones(score);
    require!(
        state.stones.len() <= max_stones,
        "it has more stones than its mode and score allow"
    );

    let setup = Setup {
        tick: state.moves,
        snakes: vec![(SEAT, Snake::new(state.body, state.heading, score))],
        fruit: state.fruit,
        stones: state.stones,
        ..Setup::default()
    };
    Game::from_setup(setup, settings, GameRng::resume(state.seed, state.rolls))
}
