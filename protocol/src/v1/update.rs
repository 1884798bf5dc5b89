//! What a server says in version 1.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::decode_exactly;
use crate::{
    self as current, BoardSize, Cause, Cell, Death, Frame, Invalid, Mode, Name, Outcome, Phase,
    Player, Reason, Refusal, Round, Settings, Standing, Welcome, codec,
};

#[derive(Serialize, Deserialize)]
enum Update {
    Frame(Frame),
    Heartbeat,
    Refusal(Refusal),
    Welcome(Welcome),
    Room(RoomInfo),
    Status(Status),
    Roster(Vec<Player>),
    Stones(Vec<Cell>),
    Watching(u32),
    Personal(Personal),
    Death(Death),
    Outcome(Outcome),
    Listing(Listing),
    Score(Score),
    Replaced,
    Done,
}

pub fn encode_update(update: &current::Update) -> Bytes {
    use current::Update as Current;
    let update = match update.clone() {
        Current::Frame(frame) => Update::Frame(frame),
        Current::Heartbeat => Update::Heartbeat,
        Current::Refusal(refusal) => Update::Refusal(old_refusal(refusal)),
        Current::Welcome(welcome) => Update::Welcome(welcome),
        Current::Room(room) => Update::Room(room.into()),
        Current::Status(status) => Update::Status(status.into()),
        Current::Roster(players) => Update::Roster(players),
        Current::Stones(stones) => Update::Stones(stones),
        Current::Watching(count) => Update::Watching(count),
        Current::Personal(personal) => Update::Personal(personal.into()),
        Current::Death(death) => Update::Death(old_death(death)),
        Current::Outcome(outcome) => Update::Outcome(outcome),
        Current::Listing(listing) => Update::Listing(listing.into()),
        Current::Score(score) => Update::Score(score.into()),
        Current::Replaced => Update::Replaced,
        Current::Done => Update::Done,
        Current::StonesChanged { .. } | Current::Unknown => return Bytes::new(),
    };
    codec::encode(&update)
}

// These choices may grow. The matches have no catch-all, so whoever adds a variant is made to say
// what an old client is told instead.

fn old_refusal(refusal: Refusal) -> Refusal {
    let reason = match refusal.reason {
        Reason::Failed | Reason::Usage | Reason::Password | Reason::Unavailable => refusal.reason,
        Reason::Unknown => Reason::Failed,
    };
    Refusal { reason, ..refusal }
}

fn old_death(death: Death) -> Death {
    let cause = match death.cause {
        Cause::Wall | Cause::Stone | Cause::Itself | Cause::Body | Cause::Head => death.cause,
        Cause::Unknown => Cause::Wall,
    };
    Death { cause, ..death }
}

fn old_round(round: Round) -> Round {
    let phase = match round.phase {
        Phase::Waiting | Phase::Countdown | Phase::Playing | Phase::Over => round.phase,
        Phase::Unknown => Phase::Waiting,
    };
    Round { phase, ..round }
}

fn old_standing(standing: Standing) -> Option<Standing> {
    match standing {
        Standing::Saved { .. } | Standing::Unsaved(_) => Some(standing),
        Standing::Unknown => None,
    }
}

pub fn decode_update(message: &[u8]) -> Result<current::Update, Invalid> {
    use current::Update as Current;
    Ok(match decode_exactly(message)? {
        Update::Frame(frame) => Current::Frame(frame),
        Update::Heartbeat => Current::Heartbeat,
        Update::Refusal(refusal) => Current::Refusal(old_refusal(refusal)),
        Update::Welcome(welcome) => Current::Welcome(welcome),
        Update::Room(room) => Current::Room(room.into()),
        Update::Status(status) => Current::Status(status.into()),
        Update::Roster(players) => Current::Roster(players),
        Update::Stones(stones) => Current::Stones(stones),
        Update::Watching(count) => Current::Watching(count),
        Update::Personal(personal) => Current::Personal(personal.into()),
        Update::Death(death) => Current::Death(old_death(death)),
        Update::Outcome(outcome) => Current::Outcome(outcome),
        Update::Listing(listing) => Current::Listing(listing.try_into()?),
        Update::Score(score) => Current::Score(score.try_into()?),
        Update::Replaced => Current::Replaced,
        Update::Done => Current::Done,
    })
}

#[derive(Serialize, Deserialize)]
struct RoomInfo {
    name: Name,
    settings: Settings,
}

impl From<current::RoomInfo> for RoomInfo {
    fn from(room: current::RoomInfo) -> Self {
        Self {
            name: room.name,
            settings: room.settings,
        }
    }
}

impl From<RoomInfo> for current::RoomInfo {
    fn from(room: RoomInfo) -> Self {
        Self {
            name: room.name,
            settings: room.settings,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Status {
    period_ns: u32,
    paused: bool,
    round: Option<Round>,
}

impl From<current::Status> for Status {
    fn from(status: current::Status) -> Self {
        Self {
            period_ns: status.period_ns,
            paused: status.paused,
            round: status.round.map(old_round),
        }
    }
}

impl From<Status> for current::Status {
    fn from(status: Status) -> Self {
        Self {
            period_ns: status.period_ns,
            paused: status.paused,
            round: status.round.map(old_round),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Personal {
    place_in_line: Option<u32>,
    last_score: Option<u32>,
    standing: Option<Standing>,
}

impl From<current::Personal> for Personal {
    fn from(personal: current::Personal) -> Self {
        Self {
            place_in_line: personal.place_in_line,
            last_score: personal.last_score,
            standing: personal.standing.and_then(old_standing),
        }
    }
}

impl From<Personal> for current::Personal {
    fn from(personal: Personal) -> Self {
        Self {
            place_in_line: personal.place_in_line,
            last_score: personal.last_score,
            standing: personal.standing.and_then(old_standing),
        }
    }
}

/// The settings that both a listing and a score have.
#[derive(Serialize, Deserialize)]
struct BoardSettings {
    mode: Mode,
    rows: u8,
    cols: u8,
    tick_ms: u16,
    wrap: bool,
}

impl From<Settings> for BoardSettings {
    fn from(settings: Settings) -> Self {
        Self {
            mode: settings.mode,
            rows: settings.size.rows() as u8,
            cols: settings.size.cols() as u8,
            tick_ms: settings.tick_ms,
            wrap: settings.wrap,
        }
    }
}

/// What was not sent is zero.
impl TryFrom<BoardSettings> for Settings {
    type Error = Invalid;

    fn try_from(board: BoardSettings) -> Result<Self, Invalid> {
        Ok(Self {
            mode: board.mode,
            size: BoardSize::new(board.rows.into(), board.cols.into())?,
            tick_ms: board.tick_ms,
            wrap: board.wrap,
            seats: 0,
            ..Self::default()
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Listing {
    name: Name,
    board: BoardSettings,
    seats: u16,
    players: u16,
    spectators: u32,
}

impl From<current::Listing> for Listing {
    fn from(listing: current::Listing) -> Self {
        Self {
            name: listing.name,
            seats: listing.settings.seats,
            board: listing.settings.into(),
            players: listing.players,
            spectators: listing.spectators,
        }
    }
}

impl TryFrom<Listing> for current::Listing {
    type Error = Invalid;

    fn try_from(listing: Listing) -> Result<Self, Invalid> {
        let Listing {
            name,
            board,
            seats,
            players,
            spectators,
        } = listing;
        let settings = Settings {
            seats,
            ..board.try_into()?
        };
        Ok(Self {
            name,
            settings,
            players,
            spectators,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Score {
    board: BoardSettings,
    solo: bool,
    rank: u32,
    name: Name,
    bot: bool,
    score: u32,
}

impl From<current::Score> for Score {
    fn from(row: current::Score) -> Self {
        Self {
            solo: row.table.solo,
            board: row.table.into(),
            rank: row.rank,
            name: row.name,
            bot: row.bot,
            score: row.score,
        }
    }
}

impl TryFrom<Score> for current::Score {
    type Error = Invalid;

    fn try_from(row: Score) -> Result<Self, Invalid> {
        let Score {
            board,
            solo,
            rank,
            name,
            bot,
            score,
        } = row;
        let table = Settings {
            solo,
            ..board.try_into()?
        };
        Ok(Self {
            table,
            rank,
            name,
            bot,
            score,
        })
    }
}
