//! `gamestate.json`: a turn-based game as a file that people can read.

use serde::{Deserialize, Serialize};
use snake_protocol::{Board, BoardSize, Cell, Direction, Invalid, Mode, Seat, Tick, require};

use crate::game::{Dice, Game, Position, Rules, Snake};

const VERSION: u64 = 1;
/// The one seat of a turn-based game.
pub const SEAT: Seat = Seat(0);

#[derive(Serialize, Deserialize)]
struct GameState {
    version: u64,
    mode: Mode,
    rows: u16,
    cols: u16,
    moves: Tick,
    score: u32,
    heading: Direction,
    body: Vec<Cell>,
    fruit: Vec<Cell>,
    stones: Vec<Cell>,
    seed: u64,
    /// How many numbers have been drawn from the seed.
    rolls: u64,
}

fn rules(mode: Mode, size: BoardSize) -> Result<Rules, Invalid> {
    require!(
        matches!(mode, Mode::Classic | Mode::Stone),
        "a turn-based game is classic or stone, not {mode}"
    );
    Ok(Rules {
        mode,
        board: Board { size, wrap: false },
        tick: Default::default(),
    })
}

/// Just a head, in the middle of the board.
pub fn new_game(mode: Mode, size: BoardSize, seed: Option<u64>) -> Result<Game, Invalid> {
    let snake = Snake::new(
        [Cell::new(size.cols() / 2, size.rows() / 2)],
        Direction::Right,
        0,
    );
    Game::at(
        Position {
            snakes: vec![(SEAT, snake)],
            ..Position::default()
        },
        rules(mode, size)?,
        Dice::new(seed),
    )
}

/// The file for a game whose snake is alive.
pub fn render(game: &Game) -> serde_json::Result<String> {
    let (snake, (seed, rolls)) = (&game.snakes()[&SEAT], game.dice().state());
    let (rows, cols) = game.board().size.into();
    let state = GameState {
        version: VERSION,
        mode: game.mode(),
        rows,
        cols,
        moves: game.tick(),
        score: snake.score,
        heading: snake.heading,
        body: snake.body.iter().copied().collect(),
        fruit: game.fruit().to_vec(),
        stones: game.stones().to_vec(),
        seed,
        rolls,
    };
    // A field to a line. Pretty-printing would give every number a line, and no value has a quote
    // after a comma.
    let fields = serde_json::to_string(&state)?
        .replace(",\"", ",\n  \"")
        .replace("\":", "\": ");
    Ok(format!("{{\n  {}\n}}\n", fields.trim_matches(['{', '}'])))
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
    let GameState {
        version,
        mode,
        rows,
        cols,
        moves,
        score,
        heading,
        body,
        fruit,
        stones,
        seed,
        rolls,
    } = state;
    require!(version > 0, "there is no format 0");
    require!(moves < Tick::MAX, "it has run out of moves");
    require!(
        body.len() as u64 == u64::from(score) + 1,
        "a score of {score} does not fit a snake of {}",
        body.len()
    );
    require!(
        body.iter().nth_back(2) != body.last(),
        "the snake's tail is piled up"
    );
    require!(fruit.len() == 1, "it has {} fruit, not 1", fruit.len());
    let most = if mode == Mode::Stone {
        2 * score as usize
    } else {
        0
    };
    require!(
        stones.len() <= most,
        "it has more stones than its mode and score allow"
    );
    let position = Position {
        tick: moves,
        snakes: vec![(SEAT, Snake::new(body, heading, score))],
        fruit,
        stones,
    };
    Game::at(
        position,
        rules(mode, (rows, cols).try_into()?)?,
        Dice::resume(seed, rolls),
    )
}
