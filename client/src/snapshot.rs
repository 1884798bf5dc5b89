//! All that is known at one tick. It is what the screen draws, what `--json` prints and what a
//! recording holds, so fields may be added but never changed.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize, Serializer};
use snake_protocol::{
    Board, BoardSize, Cell, Death, Direction, Invalid, Name, Phase, Player, PlayerId, Seat,
    Standing, Tick, require,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub tick: Tick,
    pub room: Name,
    pub mode: Name,
    #[serde(flatten)]
    pub size: Size,
    #[serde(serialize_with = "without_point_zero")]
    pub period_ms: f64,
    pub you: Option<PlayerId>,
    pub snakes: Vec<Snake>,
    pub fruit: Vec<Cell>,
    pub stones: Arc<[Cell]>,
    pub wrap: bool,
    pub winner: Option<PlayerId>,
    pub round: Option<Round>,
    /// Since the snapshot before.
    pub deaths: Vec<Death>,
    #[serde(default)]
    pub draw: bool,
    #[serde(default)]
    pub solo: bool,
    #[serde(default)]
    pub paused: bool,
    #[serde(default)]
    pub players: Arc<[Player]>,
    #[serde(default)]
    pub spectators: u32,
    #[serde(default)]
    pub place_in_line: Option<u32>,
    #[serde(skip)]
    pub last_score: Option<u32>,
    #[serde(skip)]
    pub standing: Option<Standing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snake {
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    /// Head first, and never empty.
    pub body: Vec<Cell>,
    pub heading: Direction,
    pub moving: bool,
    pub score: u32,
    #[serde(default)]
    pub seat: Seat,
    #[serde(skip)]
    pub wait: u16,
    #[serde(skip)]
    pub lead: u8,
    #[serde(skip)]
    pub turns_done: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub phase: Phase,
    /// To the next phase or ring, if one is due.
    pub ticks_left: Option<Tick>,
    pub inset: u8,
    pub wins: BTreeMap<String, u32>,
}

/// A board's size, written as two fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "RowsAndCols", into = "RowsAndCols")]
pub struct Size(pub BoardSize);

#[derive(Serialize, Deserialize)]
struct RowsAndCols {
    rows: u16,
    cols: u16,
}

impl TryFrom<RowsAndCols> for Size {
    type Error = Invalid;

    fn try_from(RowsAndCols { rows, cols }: RowsAndCols) -> Result<Self, Invalid> {
        (rows, cols).try_into().map(Self)
    }
}

impl From<Size> for RowsAndCols {
    fn from(size: Size) -> Self {
        let (rows, cols) = size.0.into();
        Self { rows, cols }
    }
}

fn without_point_zero<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        to.serialize_u64(*number as u64)
    } else {
        to.serialize_f64(*number)
    }
}

impl Snapshot {
    /// What the rest of the client relies on, whether this came from a server or a file.
    pub fn checked(self) -> Result<Self, Invalid> {
        let size = self.size.0;
        let bodies = self.snakes.iter().flat_map(|snake| &snake.body);
        let mut cells = bodies.chain(&self.fruit).chain(self.stones.iter());
        require!(
            cells.all(|&cell| size.contains(cell)),
            "something is off the board"
        );
        require!(
            self.deaths.iter().all(|it| size.depth(it.at) >= -1),
            "a crash is beyond the walls"
        );
        require!(
            self.snakes.iter().all(|snake| !snake.body.is_empty()),
            "a snake has no head"
        );
        require!(
            (0.0..=60_000.0).contains(&self.period_ms),
            "the period is out of range"
        );
        Ok(self)
    }

    /// One line of JSON, with its line end.
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a snapshot is plain data with string keys") + "\n"
    }

    pub fn board(&self) -> Board {
        Board {
            size: self.size.0,
            wrap: self.wrap,
        }
    }

    pub fn period(&self) -> Duration {
        Duration::from_secs_f64(self.period_ms / 1000.0)
    }

    pub fn snake(&self, id: PlayerId) -> Option<&Snake> {
        self.snakes.iter().find(|snake| snake.id == id)
    }

    pub fn your_snake(&self) -> Option<&Snake> {
        self.snake(self.you?)
    }

    pub fn your_death(&self) -> Option<&Death> {
        self.deaths.iter().rfind(|death| Some(death.id) == self.you)
    }

    pub fn your_run_is_over(&self) -> bool {
        self.you.is_some() && (self.last_score.is_some() || self.winner == self.you)
    }

    pub fn name_of(&self, id: PlayerId) -> Option<&Name> {
        let seated = self.players.iter().map(|it| (it.id, &it.name));
        let alive = self.snakes.iter().map(|it| (it.id, &it.name));
        let dead = self.deaths.iter().map(|it| (it.id, &it.name));
        seated
            .chain(alive)
            .chain(dead)
            .find(|it| it.0 == id)
            .map(|it| it.1)
    }

    /// Whether a round has just been decided, or the board filled.
    pub fn is_decided(&self) -> bool {
        self.winner.is_some() || self.draw
    }

    pub fn phase(&self) -> Option<Phase> {
        self.round.as_ref().map(|round| round.phase)
    }

    /// Rings of cells that have turned to wall.
    pub fn inset(&self) -> i16 {
        self.round.as_ref().map_or(0, |round| round.inset.into())
    }

    /// Whole seconds to the next phase or ring, rounded up.
    pub fn seconds_left(&self) -> Option<u32> {
        Some((f64::from(self.round.as_ref()?.ticks_left?) * self.period_ms / 1000.0).ceil() as u32)
    }
}
