//! What a server says. A [`Frame`] comes every tick; the rest comes, when it changes, just before.
//!
//! A variant's position is its number on the wire, and a field's is its order. So a new variant
//! goes just before `Unknown`, and a new field at the end of a message or a record.

use std::time::Duration;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{
    body::Body,
    changes::{FrameChanges, Patch},
    codec,
    colour::Colour,
    geometry::{Cell, Direction},
    invalid::Invalid,
    matches::{FinishedMatch, MatchStatus, Team},
    party::{Bite, PartyRound},
    record,
    seat::{PlayerId, Seat},
    secret::{NameCode, Token},
    settings::Settings,
    standings::{Standing, Today},
    text::{Name, Text},
    tick::Tick,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    Frame(Frame),
    Heartbeat,
    /// The last message of a connection that the server ends.
    Refusal(Refusal),
    Welcome(Welcome),
    Room(RoomInfo),
    Status(Status),
    Roster(#[serde(with = "record::each")] Vec<PlayerInfo>),
    /// A map's walls come first.
    Stones(Vec<Cell>),
    /// How many are spectators or in line.
    Watching(u32),
    Personal(Personal),
    Death(Death),
    Outcome(Outcome),
    Listing(Listing),
    Score(Score),
    /// A new turn-based game took the place of one in progress.
    Replaced,
    /// The end of the answer to any request but a join.
    Done,
    /// A client that has the last `Stones` keeps so many of them, and adds these.
    StonesChanged {
        kept: u32,
        added: Vec<Cell>,
    },
    /// Tallies change more often than the roster, so they come apart from it. A seat that is left out
    /// has zeros.
    Tallies(#[serde(with = "record::each")] Vec<TallyInfo>),
    /// It is None in a room without matches.
    Match(Option<MatchStatus>),
    Chat(ChatLine),
    /// Why an intent was refused, or why something has happened. The connection goes on.
    Notice(Text),
    /// The `HOST:PORT` at which others can join. Only a client on the server's own machine is told.
    Address(Text),
    FinishedMatch(FinishedMatch),
    /// How many of the stones are really the walls of a map.
    Walls(u32),
    WebPage(WebPage),
    Standing(Standing),
    /// It is empty during a match, and in a room without matches.
    Today(Today),
    /// The code for the newly protected name.
    NameCode(NameCode),
    /// A server that lets names be protected puts this in its list of rooms.
    ProtectsNames,
    /// This replaces `Frame` for a client that takes changes and has the frame before.
    FrameChanges(FrameChanges),
    /// This replaces `Roster`, `Tallies` or `Match` for such a client, if it has the one before.
    Patch(Patch),
    /// It is None except while the rounds of a party are being played.
    Party(Option<PartyRound>),
    Bite(Bite),
    /// The port of the server's SSH door.
    SshPort(u16),
    /// How many of those who are watching are in line.
    Line(u32),
    /// What has been said under this name is to be taken off the screen.
    Silenced(Name),
    /// A newer server has sent a variant that this build lacks.
    #[serde(other)]
    Unknown,
}

impl Update {
    /// The message, with its length in front.
    pub fn encode(&self) -> Bytes {
        codec::encode(self)
    }

    /// Reads a message whose length has been taken off.
    pub fn decode(message: &[u8]) -> Result<Self, Invalid> {
        record::decode(message)
    }

    /// The whole answer to a request: these updates, and then `Done`.
    pub fn encode_answer(updates: impl IntoIterator<Item = Self>) -> Bytes {
        let mut bytes = Vec::new();
        for update in updates.into_iter().chain([Self::Done]) {
            bytes.extend_from_slice(&update.encode());
        }
        bytes.into()
    }

    /// A beat is what a room sends at each turn of its loop, and what a client acknowledges.
    pub fn is_beat(&self) -> bool {
        matches!(
            self,
            Self::Frame(_) | Self::FrameChanges(_) | Self::Heartbeat
        )
    }
}

/// Where a browser can join.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WebPage {
    /// The port for plain HTTP, on the same host as the game.
    pub port: u16,
    /// The address that the host has given for the page. It outranks the port.
    pub url: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub tick: Tick,
    /// Snakes are not records, which would cost a byte for each snake in each frame.
    pub snakes: Vec<SnakeFrame>,
    pub fruit: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SnakeFrame {
    pub seat: Seat,
    pub body: Body,
    pub heading: Direction,
    pub score: u32,
    /// Ticks for which it will stay still. At 0 it moves in the next.
    pub wait: u16,
    /// How many ticks ahead its owner should draw it.
    pub lead: u8,
    /// How many turns from its owner's connection have been taken or dropped, modulo 256.
    pub turns_done: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{text}")]
pub struct Refusal {
    pub reason: Reason,
    pub text: Text,
}

/// What a client can do about a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// Nothing.
    Failed,
    /// Ask for something else.
    Usage,
    /// Give the right password.
    Password,
    /// Try again soon.
    Unavailable,
    /// Give the name's code, or play without it.
    NameCode,
    /// Put the text to the player as a question, and join again with their answer.
    NameInUse,
    /// Nothing that this build knows of.
    #[serde(other)]
    Unknown,
}

impl Reason {
    pub fn because(self, text: impl std::fmt::Display) -> Refusal {
        Refusal {
            reason: self,
            text: Text::new(text),
        }
    }
}

impl Refusal {
    /// Refuses something that a newer client has asked for.
    pub fn too_old_for(what: &str) -> Self {
        Reason::Usage.because(format!(
            "the server is too old for {what}; ask its host to upgrade"
        ))
    }
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Reason::Usage.because(invalid)
    }
}

/// The first answer to a join.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub id: PlayerId,
    /// A later join that brings this token gets the same seat back.
    pub token: Token,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomInfo {
    pub name: Name,
    #[serde(with = "record")]
    pub settings: Settings,
    pub has_chat: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// The time from this tick to the next; 0 in a turn-based game.
    pub period_ns: u32,
    pub paused: bool,
    #[serde(with = "record")]
    pub round: Option<RoundStatus>,
    /// Seconds until a pause ends, once it is ending.
    pub resumes_in: Option<u8>,
}

impl Status {
    pub fn period(&self) -> Duration {
        Duration::from_nanos(self.period_ns.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundStatus {
    pub phase: Phase,
    /// The tick of the next phase or ring, if one is due.
    pub until: Option<Tick>,
    /// Rings of cells that have turned to wall.
    pub inset: u8,
    /// It is played until a set time, with respawns, rather than to the last side alive.
    pub timed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Waiting,
    Countdown,
    Playing,
    Over,
    /// A newer server has sent a variant that this build lacks.
    #[serde(other)]
    Unknown,
}

/// Someone with a seat, whether or not their snake is on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub seat: Seat,
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    /// The connection is lost or silent, and the seat is being held.
    pub away: bool,
    /// The server's bots have no ping.
    pub ping_ms: Option<u16>,
    /// A member of a team has the team's wins.
    pub wins: u32,
    pub colour: Colour,
    pub team: Option<Team>,
    pub ready: bool,
    /// It has the owner's controls, if only as a stand-in.
    pub owner: bool,
    /// A member of a team has the team's points.
    pub points: u32,
}

/// What the player in a seat has done in this match, or since joining a room without matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TallyInfo {
    pub seat: Seat,
    pub kills: u32,
    /// Fruit is counted only in a match, and without the score of a snake that is on the board.
    pub fruit: u32,
    /// How much of `fruit` is from this round.
    pub round_fruit: u32,
    /// In a room without matches, the sum of the scores of the runs that have ended.
    pub total: u32,
    /// The score of the last run in `total`.
    pub last_score: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    pub name: Name,
    pub text: Text,
    /// Someone without a seat has no colour, and may have the same name as a player.
    pub colour: Option<Colour>,
    /// Anyone can take the name, but only the server's host can set this.
    pub is_from_host: bool,
}

impl ChatLine {
    pub fn from_host(text: Text) -> Self {
        Self {
            name: Name::sanitized("host"),
            text,
            colour: None,
            is_from_host: true,
        }
    }
}

/// What concerns one client alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Personal {
    /// The next to be seated has place 1.
    pub place_in_line: Option<u32>,
    /// A run's score stands here from its end until the next run is asked for.
    pub last_score: Option<u32>,
    /// How that run compares, once the score table has answered.
    #[serde(with = "record")]
    pub saved_score: Option<SavedScore>,
    /// The best score under this name with the room's settings, or 0.
    pub best: u32,
    /// This tells an owner who is in line, and so is not in the roster, that they have the controls.
    pub has_controls: bool,
    /// The time that a person's lead has to cover. It is absent if they need none.
    pub lead_ms: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SavedScore {
    /// The score is on disk. There is no rank for a name that has not made the table.
    Saved {
        best: u32,
        rank: Option<u32>,
        new_best: bool,
    },
    Unsaved(Text),
    /// A newer server has sent a variant that this build lacks.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    pub id: PlayerId,
    pub name: Name,
    pub cause: Cause,
    pub by: Option<PlayerId>,
    /// Where the head went, which may be off the board.
    pub at: Cell,
    pub score: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Wall,
    Stone,
    #[serde(rename = "self")]
    Itself,
    Body,
    Head,
    /// These two are only in the arena's games.
    Hunger,
    Hazard,
    /// A newer server has sent a variant that this build lacks.
    #[serde(other)]
    Unknown,
}

/// How a round ended, or a game whose board filled up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Draw,
    Winner(PlayerId),
}

/// A row of the list of rooms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub name: Name,
    #[serde(with = "record")]
    pub settings: Settings,
    /// Seats taken by clients; the server's own bots give theirs up, so they do not count.
    pub players: u16,
    pub spectators: u32,
}

/// A row of a high-score table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// The table's key, from [`Settings::score_table`].
    #[serde(with = "record")]
    pub table: Settings,
    pub rank: u32,
    pub name: Name,
    pub bot: bool,
    pub score: u32,
}

impl PlayerInfo {
    /// Makes a player of a game that has no room, where the seat decides the id and the colour.
    pub fn in_seat(seat: Seat, name: Name, bot: bool) -> Self {
        Self {
            seat,
            id: PlayerId(u32::from(seat.0) + 1),
            name,
            bot,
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
}
