//! What a client says in version 1.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{
    codec,
    geometry::{BoardSize, Direction},
    invalid::Invalid,
    mode::Mode,
    request as current,
    request::{Role, Target, Turn},
    secret::{Password, Token},
    settings::{RoomOptions, SETTINGS, Settings},
    text::Name,
    update::Refusal,
};

#[derive(Serialize, Deserialize)]
struct Request {
    password: Option<Password>,
    kind: RequestKind,
}

#[derive(Serialize, Deserialize)]
enum RequestKind {
    Join(Join),
    CheckPassword,
    ListRooms,
    ListScores,
    TurnBased(Token, Command),
}

#[derive(Serialize, Deserialize)]
struct Join {
    name: Name,
    role: Role,
    room: Target,
    mode: Option<ModeNumber>,
    size: Option<BoardSize>,
    seats: Option<u16>,
    bots: Option<u16>,
    tick_ms: Option<u16>,
    wrap: bool,
    token: Option<Token>,
}

#[derive(Serialize, Deserialize)]
enum Command {
    New {
        mode: ModeNumber,
        size: BoardSize,
        seed: Option<u64>,
    },
    Move(Direction),
    Look,
    End,
}

#[derive(Serialize, Deserialize)]
enum ModeNumber {
    Classic,
    Speed,
    Stone,
    Royale,
}

pub fn encode_request(request: &current::Request) -> Result<Bytes, Refusal> {
    use current::RequestKind as Current;
    let current::Request { password, kind } = request.clone();
    let kind = match kind {
        Current::Join(join) => RequestKind::Join(join.try_into()?),
        Current::CheckPassword => RequestKind::CheckPassword,
        Current::ListRooms => RequestKind::ListRooms,
        Current::ListScores => RequestKind::ListScores,
        Current::TurnBased(key, command) => RequestKind::TurnBased(key, command.try_into()?),
        Current::ListMatches(_) | Current::ListStandings(_) => {
            return Err(Refusal::too_old_for("matches"));
        }
        Current::Protect(..) => return Err(Refusal::too_old_for("protected names")),
        Current::Unknown => return Err(Refusal::too_old_for("this request")),
    };
    Ok(codec::encode(&Request { password, kind }))
}

pub fn decode_request(message: &[u8]) -> Result<current::Request, Invalid> {
    use current::RequestKind as Current;
    let Request { password, kind } = codec::decode_exactly(message)?;
    let kind = match kind {
        RequestKind::Join(join) => Current::Join(join.into()),
        RequestKind::CheckPassword => Current::CheckPassword,
        RequestKind::ListRooms => Current::ListRooms,
        RequestKind::ListScores => Current::ListScores,
        RequestKind::TurnBased(key, command) => Current::TurnBased(key, command.into()),
    };
    Ok(current::Request { password, kind })
}

impl TryFrom<current::Join> for Join {
    type Error = Refusal;

    fn try_from(join: current::Join) -> Result<Self, Refusal> {
        let current::Join {
            name,
            role,
            room,
            options,
            token,
            ..
        } = join;
        let usual = Settings::default();
        let asked = options.applied_to(&usual);
        for setting in SETTINGS {
            if let Some(feature) = setting.newer_feature
                && setting.differs(&asked, &usual)
            {
                return Err(Refusal::too_old_for(feature));
            }
        }
        let RoomOptions {
            mode,
            size,
            seats,
            bots,
            tick_ms,
            wrap,
            ..
        } = options;
        let mode = mode.map(ModeNumber::try_from).transpose()?;
        Ok(Self {
            name,
            role,
            room,
            mode,
            size,
            seats,
            bots,
            tick_ms,
            wrap: wrap == Some(true),
            token,
        })
    }
}

impl From<Join> for current::Join {
    fn from(join: Join) -> Self {
        let options = RoomOptions {
            mode: join.mode.map(Mode::from),
            size: join.size,
            seats: join.seats,
            bots: join.bots,
            tick_ms: join.tick_ms,
            wrap: join.wrap.then_some(true),
            ..RoomOptions::default()
        };
        Self {
            options,
            token: join.token,
            ..Self::new(join.name, join.role, join.room)
        }
    }
}

impl TryFrom<current::Command> for Command {
    type Error = Refusal;

    fn try_from(command: current::Command) -> Result<Self, Refusal> {
        use current::Command as Current;
        match command {
            Current::New { mode, size, seed } => Ok(Self::New {
                mode: mode.try_into()?,
                size,
                seed,
            }),
            Current::Move(direction) => Ok(Self::Move(direction)),
            Current::Look => Ok(Self::Look),
            Current::End => Ok(Self::End),
            Current::Unknown => Err(Refusal::too_old_for("this command")),
        }
    }
}

impl From<Command> for current::Command {
    fn from(command: Command) -> Self {
        match command {
            Command::New { mode, size, seed } => Self::New {
                mode: mode.into(),
                size,
                seed,
            },
            Command::Move(direction) => Self::Move(direction),
            Command::Look => Self::Look,
            Command::End => Self::End,
        }
    }
}

impl TryFrom<Mode> for ModeNumber {
    type Error = Refusal;

    fn try_from(mode: Mode) -> Result<Self, Refusal> {
        match mode {
            Mode::Classic => Ok(Self::Classic),
            Mode::Speed => Ok(Self::Speed),
            Mode::Stone => Ok(Self::Stone),
            Mode::Royale => Ok(Self::Royale),
            newer => Err(Refusal::too_old_for(newer.name())),
        }
    }
}

impl From<ModeNumber> for Mode {
    fn from(number: ModeNumber) -> Self {
        match number {
            ModeNumber::Classic => Self::Classic,
            ModeNumber::Speed => Self::Speed,
            ModeNumber::Stone => Self::Stone,
            ModeNumber::Royale => Self::Royale,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Intent {
    Ack(u32),
    Turn(Turn),
    Respawn,
    Pause(bool),
    Leave,
}

pub fn encode_intent(intent: &current::Intent) -> Bytes {
    use current::Intent as Current;
    let intent = match *intent {
        Current::Ack(count) => Intent::Ack(count),
        Current::Turn(turn) => Intent::Turn(turn),
        Current::Respawn => Intent::Respawn,
        Current::Pause(paused) => Intent::Pause(paused),
        Current::Leave => Intent::Leave,
        Current::Say(_)
        | Current::Ready(_)
        | Current::Team(_)
        | Current::Colour(_)
        | Current::Start
        | Current::End
        | Current::Kick(_)
        | Current::Lock(_)
        | Current::Set(_)
        | Current::KickSpectator(_)
        | Current::HandOver(_)
        | Current::Active
        | Current::Unknown => return Bytes::new(),
    };
    codec::encode(&intent)
}

pub fn decode_intent(message: &[u8]) -> Result<current::Intent, Invalid> {
    use current::Intent as Current;
    Ok(match codec::decode_exactly(message)? {
        Intent::Ack(count) => Current::Ack(count),
        Intent::Turn(turn) => Current::Turn(turn),
        Intent::Respawn => Current::Respawn,
        Intent::Pause(paused) => Current::Pause(paused),
        Intent::Leave => Current::Leave,
    })
}
