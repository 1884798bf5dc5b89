//! What a server says in version 1.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{
    codec,
    colour::Colour,
    geometry::{BoardSize, Cell},
    invalid::Invalid,
    mode::Mode,
    settings::Settings,
    text::Name,
    tick::Tick,
    update as current,
    update::{
        Cause, Death, Frame, Outcome, Phase, PlayerId, Reason, Refusal, SavedScore, Seat, Welcome,
    },
};

#[derive(Serialize, Deserialize)]
enum Update {
    Frame(Frame),
    Heartbeat,
    Refusal(Refusal),
    Welcome(Welcome),
    Room(RoomInfo),
    Status(Status),
    Roster(Vec<PlayerInfo>),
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
        Current::Roster(players) => {
            Update::Roster(players.into_iter().map(PlayerInfo::from).collect())
        }
        Current::Stones(stones) => Update::Stones(stones),
        Current::Watching(count) => Update::Watching(count),
        Current::Personal(personal) => Update::Personal(personal.into()),
        Current::Death(death) => Update::Death(old_death(death)),
        Current::Outcome(outcome) => Update::Outcome(outcome),
        Current::Listing(listing) => Update::Listing(listing.into()),
        Current::Score(score) => Update::Score(score.into()),
        Current::Replaced => Update::Replaced,
        Current::Done => Update::Done,
        Current::StonesChanged { .. }
        | Current::Tallies(_)
        | Current::Match(_)
        | Current::Chat(_)
        | Current::Notice(_)
        | Current::Address(_)
        | Current::WebPage(_)
        | Current::FinishedMatch(_)
        | Current::Walls(_)
        | Current::Standing(_)
        | Current::Tonight(_)
        | Current::NameCode(_)
        | Current::ProtectsNames
        | Current::FrameChanges(_)
        | Current::Patch(_)
        | Current::Unknown => return Bytes::new(),
    };
    codec::encode(&update)
}

// These choices may grow. The matches have no catch-all, so whoever adds a variant is made to say
// what an old client is told instead.

fn old_refusal(refusal: Refusal) -> Refusal {
    let reason = match refusal.reason {
        Reason::Failed | Reason::Usage | Reason::Password | Reason::Unavailable => refusal.reason,
        Reason::NameCode | Reason::Unknown => Reason::Failed,
    };
    Refusal { reason, ..refusal }
}

fn old_death(death: Death) -> Death {
    let cause = match death.cause {
        Cause::Wall | Cause::Stone | Cause::Itself | Cause::Body | Cause::Head => death.cause,
        Cause::Hunger | Cause::Hazard | Cause::Unknown => Cause::Wall,
    };
    Death { cause, ..death }
}

fn old_phase(phase: Phase) -> Phase {
    match phase {
        Phase::Waiting | Phase::Countdown | Phase::Playing | Phase::Over => phase,
        Phase::Unknown => Phase::Waiting,
    }
}

fn old_saved_score(saved_score: SavedScore) -> Option<SavedScore> {
    match saved_score {
        SavedScore::Saved { .. } | SavedScore::Unsaved(_) => Some(saved_score),
        SavedScore::Unknown => None,
    }
}

pub fn decode_update(message: &[u8]) -> Result<current::Update, Invalid> {
    use current::Update as Current;
    Ok(match codec::decode_exactly(message)? {
        Update::Frame(frame) => Current::Frame(frame),
        Update::Heartbeat => Current::Heartbeat,
        Update::Refusal(refusal) => Current::Refusal(old_refusal(refusal)),
        Update::Welcome(welcome) => Current::Welcome(welcome),
        Update::Room(room) => Current::Room(room.into()),
        Update::Status(status) => Current::Status(status.into()),
        Update::Roster(players) => Current::Roster(players.into_iter().map(Into::into).collect()),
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
    mode: Mode,
    size: BoardSize,
    seats: u16,
    bots: u16,
    tick_ms: u16,
    wrap: bool,
    solo: bool,
    private: bool,
}

impl From<current::RoomInfo> for RoomInfo {
    fn from(room: current::RoomInfo) -> Self {
        let settings = room.settings;
        Self {
            name: room.name,
            mode: settings.mode,
            size: settings.size,
            seats: settings.seats,
            bots: settings.bots,
            tick_ms: settings.tick_ms,
            wrap: settings.wrap,
            solo: settings.solo,
            private: settings.private,
        }
    }
}

impl From<RoomInfo> for current::RoomInfo {
    fn from(room: RoomInfo) -> Self {
        let settings = Settings {
            mode: room.mode,
            size: room.size,
            seats: room.seats,
            bots: room.bots,
            tick_ms: room.tick_ms,
            wrap: room.wrap,
            solo: room.solo,
            private: room.private,
            ..Settings::default()
        };
        Self {
            name: room.name,
            settings,
            has_chat: false,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct PlayerInfo {
    seat: Seat,
    id: PlayerId,
    name: Name,
    bot: bool,
    away: bool,
    ping_ms: Option<u16>,
    wins: u32,
}

impl From<current::PlayerInfo> for PlayerInfo {
    fn from(player: current::PlayerInfo) -> Self {
        Self {
            seat: player.seat,
            id: player.id,
            name: player.name,
            bot: player.bot,
            away: player.away,
            ping_ms: player.ping_ms,
            wins: player.wins,
        }
    }
}

impl From<PlayerInfo> for current::PlayerInfo {
    fn from(player: PlayerInfo) -> Self {
        Self {
            seat: player.seat,
            id: player.id,
            name: player.name,
            bot: player.bot,
            away: player.away,
            ping_ms: player.ping_ms,
            wins: player.wins,
            colour: Colour::of_seat(player.seat),
            team: None,
            ready: false,
            owner: false,
            points: 0,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct RoundStatus {
    phase: Phase,
    until: Option<Tick>,
    inset: u8,
}

impl From<current::RoundStatus> for RoundStatus {
    fn from(round: current::RoundStatus) -> Self {
        // An old client would take the end of a timed round for a ring that is about to close.
        let is_time_limit = round.timed && round.phase == Phase::Playing;
        Self {
            phase: old_phase(round.phase),
            until: round.until.filter(|_| !is_time_limit),
            inset: round.inset,
        }
    }
}

impl From<RoundStatus> for current::RoundStatus {
    fn from(round: RoundStatus) -> Self {
        Self {
            phase: old_phase(round.phase),
            until: round.until,
            inset: round.inset,
            timed: false,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Status {
    period_ns: u32,
    paused: bool,
    round: Option<RoundStatus>,
}

impl From<current::Status> for Status {
    fn from(status: current::Status) -> Self {
        Self {
            period_ns: status.period_ns,
            paused: status.paused,
            round: status.round.map(Into::into),
        }
    }
}

impl From<Status> for current::Status {
    fn from(status: Status) -> Self {
        Self {
            period_ns: status.period_ns,
            paused: status.paused,
            round: status.round.map(Into::into),
            resumes_in: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Personal {
    place_in_line: Option<u32>,
    last_score: Option<u32>,
    saved_score: Option<SavedScore>,
}

impl From<current::Personal> for Personal {
    fn from(personal: current::Personal) -> Self {
        Self {
            place_in_line: personal.place_in_line,
            last_score: personal.last_score,
            saved_score: personal.saved_score.and_then(old_saved_score),
        }
    }
}

impl From<Personal> for current::Personal {
    fn from(personal: Personal) -> Self {
        Self {
            best: 0,
            has_controls: false,
            place_in_line: personal.place_in_line,
            last_score: personal.last_score,
            saved_score: personal.saved_score.and_then(old_saved_score),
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
