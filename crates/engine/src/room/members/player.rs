//! One player in a room: a client or a bot, and where they are in their life there.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_protocol::{Colour, Name, PlayerId, Seat, Team, TeamScore};

use super::client::Client;
use crate::{
    room::{
        identity::{Digest, Identity},
        play::bots::Bot,
        record::PlayerRecord,
        requests::{FinishedRun, SavedScoreSlot},
    },
    scoring::Tally,
};

/// An absence is forgotten after this long back in the game.
const FORGIVE_AFTER: Duration = Duration::from_secs(30);

pub struct Player {
    pub id: PlayerId,
    /// The name has a number if someone else had it already.
    pub name: Name,
    pub pilot: Pilot,
    life: Life,
    /// This is lower for those who have had their seats longer.
    pub seating_order: u64,
    /// A player with a seat has this colour, and one without would like it. A team's takes its place.
    pub colour: Option<Colour>,
    pub team: Option<Team>,
    /// The tally runs on during a round, and the score is as it was when the last one ended.
    pub tally: Tally,
    pub score: Score,
    /// The player has been in a round of this match.
    pub has_played: bool,
    /// The player had a seat when this round started.
    pub is_in_round: bool,
    /// The player was here when the room was locked or has played since, and was not removed.
    pub may_pass_lock: bool,
    /// The player has had to wait for a seat, and has had no snake since.
    pub has_waited: bool,
}

pub enum Pilot {
    Client(Box<Client>),
    Bot(Bot),
}

/// A score is for this match, or for the whole stay in a room without matches. A member of a team
/// has the team's wins and points for the rounds that they played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub wins: u32,
    pub points: u32,
    pub kills: u32,
    pub fruit: u32,
}

impl Score {
    pub fn of_team(self, team: Team) -> TeamScore {
        let Self { wins, points, .. } = self;
        TeamScore { team, wins, points }
    }
}

/// A round is won by a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Team(Team),
    Player(PlayerId),
}

/// A run is one snake's life, from its first spawn to its score.
///
/// ```text
/// InLine → AwaitingSnake → Playing → Lifted → Resumed
///                ↑            ↓        ↓        ↓
///                └────────── Out ←─────┴────────┘
/// ```
#[derive(Debug)]
pub enum Life {
    InLine,
    /// A snake is due, as soon as there is a safe place for it or a round to put it in.
    AwaitingSnake(Seat),
    Playing(Seat),
    /// The snake is off the board because its player went away, and is due back when they are.
    Lifted(Seat),
    /// Playing on after being lifted. Another absence soon after this would end the run.
    Resumed {
        seat: Seat,
        since: Duration,
    },
    /// Until the player asks to play again, or the next round starts.
    Out {
        seat: Seat,
        score: u32,
        saved_score: SavedScoreSlot,
    },
}

impl Player {
    pub fn new(id: PlayerId, name: Name, pilot: Pilot) -> Self {
        Self {
            id,
            name,
            pilot,
            life: Life::InLine,
            seating_order: 0,
            colour: None,
            team: None,
            tally: Tally::default(),
            score: Score::default(),
            has_played: false,
            is_in_round: false,
            may_pass_lock: false,
            has_waited: false,
        }
    }

    pub fn from_record(record: &PlayerRecord, pilot: Pilot) -> Self {
        let mut player = Self {
            colour: record.colour,
            team: record.team,
            score: record.score,
            has_played: record.has_played,
            may_pass_lock: record.may_pass_lock,
            ..Self::new(record.id, record.name.clone(), pilot)
        };
        player.tally.kills = record.score.kills;
        player.tally.fruit = record.score.fruit;
        player
    }

    pub fn come_back(self, name: Name, client: Client) -> Self {
        Self {
            name,
            pilot: Pilot::Client(Box::new(client)),
            ..self
        }
    }

    pub fn client(&self) -> Option<&Client> {
        match &self.pilot {
            Pilot::Client(client) => Some(client),
            Pilot::Bot(_) => None,
        }
    }

    pub fn client_mut(&mut self) -> Option<&mut Client> {
        match &mut self.pilot {
            Pilot::Client(client) => Some(client),
            Pilot::Bot(_) => None,
        }
    }

    pub fn identity(&self) -> Option<Identity> {
        Some(self.client()?.profile.identity)
    }

    pub fn is(&self, identity: Identity) -> bool {
        self.identity().is_some_and(|own| own.matches(identity))
    }

    pub fn has_token(&self, token: Digest) -> bool {
        self.client().is_some_and(|one| one.profile.token == token)
    }

    /// Whether the player would lose anything much if the room forgot them.
    pub fn has_stake(&self) -> bool {
        self.has_played || self.may_pass_lock
    }

    pub fn life(&self) -> &Life {
        &self.life
    }

    pub fn seat(&self) -> Option<Seat> {
        match self.life {
            Life::InLine => None,
            Life::AwaitingSnake(seat)
            | Life::Playing(seat)
            | Life::Lifted(seat)
            | Life::Resumed { seat, .. }
            | Life::Out { seat, .. } => Some(seat),
        }
    }

    pub fn is_on_board(&self) -> bool {
        matches!(self.life, Life::Playing(_) | Life::Resumed { .. })
    }

    pub fn is_server_bot(&self) -> bool {
        self.client().is_none()
    }

    /// A person is neither one of the server's bots nor a client's script.
    pub fn is_person(&self) -> bool {
        self.client().is_some_and(Client::is_person)
    }

    pub fn side(&self) -> Side {
        self.team.map_or(Side::Player(self.id), Side::Team)
    }

    pub fn shown_colour(&self) -> Colour {
        let colour = self.team.map(Team::colour).or(self.colour);
        colour.unwrap_or_default()
    }

    /// The server's bots are always ready.
    pub fn is_ready(&self) -> bool {
        self.client().is_none_or(|client| client.is_ready)
    }

    pub fn is_away(&self) -> bool {
        self.client().is_some_and(|one| one.presence.is_away())
    }

    /// Gives the seat of a snake that would be lifted, rather than lost, if its player went away now.
    pub fn seat_to_lift(&self, now: Duration) -> Option<Seat> {
        match self.life {
            Life::Playing(seat) => Some(seat),
            Life::Resumed { seat, since } if now - since >= FORGIVE_AFTER => Some(seat),
            _ => None,
        }
    }

    /// Brings the ping and the lead up to date for a frame. Only a person draws a snake ahead.
    pub fn update_latency(&mut self, period: Duration, now: Duration) {
        let needs_lead = self.is_person() && self.is_on_board();
        if let Some(client) = self.client_mut() {
            client.latency.update_ping(now);
            if needs_lead {
                client.latency.update_lead(period);
            }
        }
    }

    // These are all the ways in which a life changes.

    pub fn take_seat(&mut self, seat: Seat) {
        self.life = Life::AwaitingSnake(seat);
    }

    pub fn give_up_seat(&mut self) {
        self.life = Life::InLine;
        self.is_in_round = false;
        self.tally.round_fruit = 0;
        if let Some(client) = self.client_mut().filter(|client| client.is_person()) {
            client.is_ready = false;
        }
    }

    /// This is done between matches, when the player has no snake.
    pub fn start_afresh(&mut self) {
        self.life = self.seat().map_or(Life::InLine, Life::AwaitingSnake);
        self.is_in_round = false;
        self.has_played = false;
        self.tally = Tally::default();
        self.score = Score::default();
    }

    pub fn ask_for_snake(&mut self) {
        if let Life::Out { seat, .. } = self.life {
            self.life = Life::AwaitingSnake(seat);
        }
    }

    pub fn on_spawned(&mut self, seat: Seat) {
        self.has_waited = false;
        self.life = Life::Playing(seat);
    }

    pub fn on_resumed(&mut self, seat: Seat, now: Duration) {
        self.life = Life::Resumed { seat, since: now };
    }

    pub fn on_lifted(&mut self, seat: Seat) {
        self.life = Life::Lifted(seat);
    }

    /// The snake was taken away before it had moved, so that was no run.
    pub fn on_run_cancelled(&mut self, seat: Seat) {
        self.life = Life::AwaitingSnake(seat);
    }

    /// Returns the run, unless it was one of the server's bots', which are not ranked.
    pub fn on_run_ended(&mut self, seat: Seat, score: u32) -> Option<FinishedRun> {
        let saved_score = SavedScoreSlot::default();
        self.life = Life::Out {
            seat,
            score,
            saved_score: saved_score.clone(),
        };
        self.tally.add_run(score);
        let client = self.client()?;
        Some(client.finish_run(self.id, score, saved_score))
    }
}
