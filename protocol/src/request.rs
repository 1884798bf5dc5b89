//! What a client says: one [`Request`], and then, in a room, any number of [`Intent`]s.
//!
//! A variant's position is its number on the wire, and a field's is its order. So a new variant
//! goes just before `Unknown`, and a new field at the end of a message or a record.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{
    codec,
    colour::Colour,
    geometry::{BoardSize, Direction},
    invalid::Invalid,
    matches::Team,
    mode::Mode,
    record,
    secret::{NameCode, Password, Token},
    settings::RoomOptions,
    standings::StandingsQuery,
    text::Name,
    tick::Tick,
};

/// The room that every server has.
pub const MAIN_ROOM: &str = "main";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub password: Option<Password>,
    pub kind: RequestKind,
}

impl Request {
    /// The message, with its length in front.
    pub fn encode(&self) -> Bytes {
        codec::encode(self)
    }

    /// Reads a message whose length has been taken off.
    pub fn decode(message: &[u8]) -> Result<Self, Invalid> {
        record::decode(message)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RequestKind {
    Join(Join),
    CheckPassword,
    ListRooms,
    ListScores,
    /// A command for the turn-based game kept under this key.
    TurnBased(Token, Command),
    /// This lists the matches of the named room, or else of all public rooms.
    ListMatches(Option<Name>),
    ListStandings(StandingsQuery),
    /// With its code, a name that is protected already is no error.
    Protect(Name, Option<NameCode>),
    /// From a newer client.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Join {
    pub name: Name,
    pub role: Role,
    pub room: Target,
    /// These apply only if the room has to be made, or is free to be made afresh.
    #[serde(with = "record")]
    pub options: RoomOptions,
    /// From an earlier welcome, to get the same seat back.
    pub token: Option<Token>,
    pub colour: Option<Colour>,
    /// The server ignores what is in these places on the wire.
    pub unused: (bool, Option<u32>, Option<Token>),
    /// The key and the name say which player this is. It must be different for each server.
    pub key: Option<Token>,
    pub name_code: Option<NameCode>,
    /// If the name needs a code, the client would rather be refused than be given a number.
    pub can_ask_for_code: bool,
    /// The client means to make the room, and would rather be refused than join someone else's.
    pub must_be_new: bool,
    pub unused_name: Option<Name>,
    /// It can read `FrameChanges` and `Patch`.
    pub takes_changes: bool,
    /// For people who have named no room: if `main` lacks this many seats, a copy of it will do.
    pub overflow_seats: u8,
    pub name_claim: NameClaim,
    /// The join is put off, rather than make a room that is neither open nor stored.
    pub must_exist: bool,
}

/// A claim says what to do if someone else has lately scored under a person's name in the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NameClaim {
    /// Add a number to the name.
    No,
    /// Refuse the join, with a question for the person.
    Ask,
    /// Give them the name, since they are the one who scored.
    Yes,
}

impl Join {
    /// Every field that can be left out is empty.
    pub fn new(name: Name, role: Role, room: Target) -> Self {
        Self {
            name,
            role,
            room,
            options: RoomOptions::default(),
            token: None,
            colour: None,
            unused: (false, None, None),
            key: None,
            name_code: None,
            can_ask_for_code: false,
            must_be_new: false,
            unused_name: None,
            takes_changes: false,
            overflow_seats: 0,
            name_claim: NameClaim::No,
            must_exist: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Person,
    /// A program. It is labelled as a bot, and draws nothing, so it gets no lead.
    Script,
    Spectator,
}

/// The room to join.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Shared { name: Name, private: bool },
    Solo,
}

impl Target {
    pub fn public(name: &str) -> Self {
        Self::Shared {
            name: Name::sanitized(name),
            private: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    New {
        mode: Mode,
        size: BoardSize,
        seed: Option<u64>,
    },
    Move(Direction),
    Look,
    End,
    /// From a newer client.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Intent {
    /// How many beats, which are frames and heartbeats, this connection has received.
    Ack(u32),
    Turn(Turn),
    /// Play again. A solo game restarts, and in a lobby it is the same as being ready.
    Respawn,
    Pause(bool),
    Leave,
    /// The line is sent as typed, so that a bad one gets a notice and does not end the connection.
    Say(String),
    Ready(bool),
    Team(Team),
    Colour(Colour),
    // These are the owner's, as a match's pause is.
    Start,
    End,
    /// A player, or if none has this name, a spectator.
    Kick(Name),
    Lock(bool),
    Set(RoomOptions),
    KickSpectator(Name),
    HandOver(Name),
    /// A key has been pressed that asks for nothing else, so the owner is still there.
    Active,
    /// The server has been sent every turn for this tick and those before it.
    TurnsSent(Tick),
    /// From a newer client.
    #[serde(other)]
    Unknown,
}

impl Intent {
    /// The message, with its length in front.
    pub fn encode(&self) -> Bytes {
        codec::encode(self)
    }

    /// Reads a message whose length has been taken off.
    pub fn decode(message: &[u8]) -> Result<Self, Invalid> {
        record::decode(message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub direction: Direction,
    /// The tick whose step should take the turn. One already past means the next.
    pub tick: Tick,
}

impl Turn {
    pub fn next_tick(direction: Direction) -> Self {
        Self { direction, tick: 0 }
    }
}
