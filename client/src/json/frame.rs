//! A snapshot as a line of JSON, and back.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize, Serializer};
use snake_protocol::{
    Board, BoardSize, Cause, Cell, ChatLine, Colour, Death, Direction, Invalid, MatchState,
    MatchStatus, Mode, Name, Note, Outcome, Personal, Phase, PlayerId, PlayerInfo, PlayerResult,
    RoundStatus, Seat, TallyInfo, Team, TeamScore, Text, Tick, assign_places, champions, require,
};

use super::line::to_json;
use crate::snapshot::{Snake, Snapshot};

const MAX_PERIOD_MS: f64 = 60_000.0;
const NANOS_PER_MILLI: f64 = 1e6;
/// Far more than any built-in map has.
const MAX_REPEATED_WALLS: usize = 1000;

/// One line, with its line end.
pub fn frame_line(snapshot: &Snapshot) -> String {
    to_json(&JsonFrame::from(snapshot)) + "\n"
}

pub fn parse_frame(line: &str) -> anyhow::Result<Snapshot> {
    let (snapshot, _) = parse_recorded(line)?;
    Ok(snapshot)
}

/// Also gives the index of the earlier frame that has its walls, if it lacks them.
pub fn parse_recorded(line: &str) -> anyhow::Result<(Snapshot, Option<usize>)> {
    let frame: JsonFrame = serde_json::from_str(line)?;
    let walls_from = frame.walls_from;
    Ok((frame.try_into()?, walls_from))
}

/// Makes a recording's lines. They are frames without their chat, which is never stored, and with
/// a large map's walls only once.
#[derive(Default)]
pub struct RecordedLines {
    count: usize,
    /// The last such walls, and the index of the frame that has them.
    walls: Vec<Cell>,
    walls_from: usize,
}

impl RecordedLines {
    pub fn line_for(&mut self, snapshot: &Snapshot) -> String {
        let mut frame = JsonFrame::from(snapshot);
        frame.chat.clear();
        let is_large_map = frame.walls.len() > MAX_REPEATED_WALLS;
        if is_large_map && frame.walls == self.walls {
            frame.stones = frame.stones[self.walls.len()..].into();
            frame.walls.clear();
            frame.walls_from = Some(self.walls_from);
        } else if is_large_map {
            self.walls.clone_from(&frame.walls);
            self.walls_from = self.count;
        }
        self.count += 1;
        to_json(&frame) + "\n"
    }
}

#[derive(Serialize, Deserialize)]
struct JsonFrame {
    tick: Tick,
    room: Name,
    mode: Mode,
    rows: u16,
    cols: u16,
    #[serde(serialize_with = "without_point_zero")]
    period_ms: f64,
    you: Option<PlayerId>,
    snakes: Vec<JsonSnake>,
    fruit: Vec<Cell>,
    stones: Arc<[Cell]>,
    wrap: bool,
    winner: Option<PlayerId>,
    round: Option<JsonRound>,
    deaths: Vec<JsonDeath>,
    #[serde(default)]
    draw: bool,
    #[serde(default)]
    solo: bool,
    #[serde(default)]
    paused: bool,
    #[serde(default)]
    players: Vec<JsonPlayer>,
    #[serde(default)]
    spectators: u32,
    #[serde(default)]
    place_in_line: Option<u32>,
    #[serde(default, rename = "match")]
    match_status: Option<JsonMatch>,
    #[serde(default)]
    locked: bool,
    #[serde(default)]
    chat: Vec<JsonChatLine>,
    #[serde(default)]
    map: Option<Name>,
    #[serde(default)]
    walls: Vec<Cell>,
    #[serde(default)]
    note: Option<Text>,
    #[serde(default)]
    teams: Vec<JsonTeam>,
    #[serde(default)]
    stand_in: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    walls_from: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct JsonMatch {
    first_to: u16,
    state: MatchState,
    champion: Option<Vec<Name>>,
}

#[derive(Serialize, Deserialize)]
struct JsonTeam {
    team: Team,
    wins: u32,
    points: u32,
}

#[derive(Serialize, Deserialize)]
struct JsonChatLine {
    name: Name,
    text: Text,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    host: bool,
}

#[derive(Serialize, Deserialize)]
struct JsonSnake {
    id: PlayerId,
    name: Name,
    bot: bool,
    body: Vec<Cell>,
    heading: Direction,
    moving: bool,
    score: u32,
    #[serde(default)]
    seat: Seat,
}

#[derive(Serialize, Deserialize)]
struct JsonRound {
    phase: Phase,
    ticks_left: Option<Tick>,
    inset: u8,
    wins: BTreeMap<String, u32>,
}

#[derive(Serialize, Deserialize)]
struct JsonDeath {
    id: PlayerId,
    name: Name,
    cause: Cause,
    by: Option<PlayerId>,
    at: Cell,
    score: u32,
}

#[derive(Serialize, Deserialize)]
struct JsonPlayer {
    seat: Seat,
    id: PlayerId,
    name: Name,
    bot: bool,
    away: bool,
    ping_ms: Option<u16>,
    wins: u32,
    /// Missing only from an old recording.
    #[serde(default)]
    colour: Option<Colour>,
    #[serde(default)]
    team: Option<Team>,
    #[serde(default)]
    ready: bool,
    #[serde(default)]
    owner: bool,
    #[serde(default)]
    kills: u32,
    #[serde(default)]
    fruit: u32,
    #[serde(default)]
    round_fruit: u32,
    #[serde(default)]
    points: u32,
    #[serde(default)]
    total: u32,
    #[serde(default)]
    last_score: u32,
}

fn without_point_zero<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        serializer.serialize_u64(*number as u64)
    } else {
        serializer.serialize_f64(*number)
    }
}

// Writing

impl From<&Snapshot> for JsonFrame {
    fn from(snapshot: &Snapshot) -> Self {
        let (rows, cols) = snapshot.board.size.into();
        let wins = snapshot
            .players
            .iter()
            .map(|player| (player.name.to_string(), player.wins));
        let round = snapshot.round.map(|round| JsonRound {
            phase: round.phase,
            ticks_left: snapshot.ticks_left(),
            inset: round.inset,
            wins: wins.collect(),
        });
        let snakes = snapshot.snakes.iter();
        let snakes = snakes.map(|snake| JsonSnake::new(snake, snapshot.paused));
        let players = snapshot
            .players
            .iter()
            .map(|player| JsonPlayer::new(player, snapshot.tally(player)));
        let status = snapshot.match_status.as_ref();
        let teams = status.iter().flat_map(|status| &status.teams);
        Self {
            tick: snapshot.tick,
            room: snapshot.room.clone(),
            mode: snapshot.mode.clone(),
            rows,
            cols,
            period_ms: snapshot.period.as_nanos() as f64 / NANOS_PER_MILLI,
            you: snapshot.you,
            snakes: snakes.collect(),
            fruit: snapshot.fruit.clone(),
            stones: snapshot.stones.clone(),
            wrap: snapshot.board.wrap,
            winner: snapshot.winner(),
            round,
            deaths: snapshot.deaths.iter().map(JsonDeath::from).collect(),
            draw: snapshot.outcome == Some(Outcome::Draw),
            solo: snapshot.solo,
            paused: snapshot.paused,
            players: players.collect(),
            spectators: snapshot.spectators,
            place_in_line: snapshot.personal.place_in_line,
            match_status: status.map(JsonMatch::from),
            locked: status.is_some_and(|status| status.locked),
            chat: snapshot.chat.iter().map(JsonChatLine::from).collect(),
            map: snapshot.map.clone(),
            walls: snapshot.walls().to_vec(),
            note: snapshot.note().map(|note| note.text.clone()),
            teams: teams
                .map(|&TeamScore { team, wins, points }| JsonTeam { team, wins, points })
                .collect(),
            stand_in: snapshot.has_stand_in(),
            walls_from: None,
        }
    }
}

impl JsonSnake {
    fn new(snake: &Snake, is_paused: bool) -> Self {
        Self {
            id: snake.id,
            name: snake.name.clone(),
            bot: snake.bot,
            body: snake.body.clone(),
            heading: snake.heading,
            moving: snake.wait == 0 && !is_paused,
            score: snake.score,
            seat: snake.seat,
        }
    }
}

impl From<&MatchStatus> for JsonMatch {
    fn from(status: &MatchStatus) -> Self {
        Self {
            first_to: status.first_to,
            state: status.state,
            champion: (status.state == MatchState::Done).then(|| champions(&status.results)),
        }
    }
}

impl From<&ChatLine> for JsonChatLine {
    fn from(line: &ChatLine) -> Self {
        Self {
            name: line.name.clone(),
            text: line.text.clone(),
            host: line.is_from_host,
        }
    }
}

impl From<&Death> for JsonDeath {
    fn from(death: &Death) -> Self {
        Self {
            id: death.id,
            name: death.name.clone(),
            cause: death.cause,
            by: death.by,
            at: death.at,
            score: death.score,
        }
    }
}

impl JsonPlayer {
    fn new(player: &PlayerInfo, tally: TallyInfo) -> Self {
        Self {
            seat: player.seat,
            id: player.id,
            name: player.name.clone(),
            bot: player.bot,
            away: player.away,
            ping_ms: player.ping_ms,
            wins: player.wins,
            colour: Some(player.colour),
            team: player.team,
            ready: player.ready,
            owner: player.owner,
            kills: tally.kills,
            fruit: tally.fruit,
            round_fruit: tally.round_fruit,
            points: player.points,
            total: tally.total,
            last_score: tally.last_score,
        }
    }
}

// Reading

impl TryFrom<JsonFrame> for Snapshot {
    type Error = Invalid;

    fn try_from(frame: JsonFrame) -> Result<Self, Invalid> {
        require!(
            (0.0..=MAX_PERIOD_MS).contains(&frame.period_ms),
            "the period is out of range"
        );
        let match_status = read_match(&frame);
        let tallies = read_tallies(&frame);
        let round = frame.round.map(|round| RoundStatus {
            phase: round.phase,
            until: round.ticks_left.map(|left| frame.tick.saturating_add(left)),
            inset: round.inset,
            timed: match_status.is_some() && frame.mode.has_timed_rounds(),
        });
        let players: Arc<[PlayerInfo]> = frame.players.iter().map(PlayerInfo::from).collect();
        let snakes = frame
            .snakes
            .into_iter()
            .map(|snake| read_snake(snake, &players));
        let outcome = match frame.winner {
            Some(id) => Some(Outcome::Winner(id)),
            None => frame.draw.then_some(Outcome::Draw),
        };
        let snapshot = Self {
            tick: frame.tick,
            room: frame.room,
            // The JSON does not have the room's tick to compare the period with.
            period_varies: frame.mode == Mode::Speed,
            mode: frame.mode,
            board: Board {
                size: BoardSize::new(frame.rows, frame.cols)?,
                wrap: frame.wrap,
            },
            solo: frame.solo,
            period: Duration::from_secs_f64(frame.period_ms / 1000.0),
            paused: frame.paused,
            round,
            outcome,
            snakes: snakes.collect(),
            fruit: frame.fruit,
            map: frame.map,
            stones: frame.stones,
            wall_count: frame.walls.len(),
            deaths: frame.deaths.into_iter().map(Death::from).collect(),
            chat: frame.chat.into_iter().map(ChatLine::from).collect(),
            players,
            tallies: Arc::new(tallies),
            match_status,
            tonight: Arc::default(),
            spectators: frame.spectators,
            you: frame.you,
            second: None,
            turns_before_connection: 0,
            personal: Personal {
                place_in_line: frame.place_in_line,
                ..Personal::default()
            },
        };
        snapshot.validated()
    }
}

/// The JSON has no results, so they are those of the players who were there at the end.
fn read_match(frame: &JsonFrame) -> Option<MatchStatus> {
    let status = frame.match_status.as_ref()?;
    let mut results = Vec::new();
    if let Some(champions) = &status.champion {
        results.extend(frame.players.iter().map(|player| PlayerResult {
            name: player.name.clone(),
            colour: PlayerInfo::from(player).colour,
            team: player.team,
            wins: player.wins,
            kills: player.kills,
            fruit: player.fruit,
            champion: champions.contains(&player.name),
            place: 0,
            points: player.points,
            is_server_bot: false,
        }));
        assign_places(&mut results);
    }
    let teams = frame.teams.iter();
    let note = frame.note.clone().map(|text| Note {
        text,
        seconds_left: None,
    });
    Some(MatchStatus {
        first_to: status.first_to,
        state: status.state,
        locked: frame.locked,
        results,
        note,
        teams: teams
            .map(|&JsonTeam { team, wins, points }| TeamScore { team, wins, points })
            .collect(),
        has_stand_in: frame.stand_in,
        ..MatchStatus::default()
    })
}

/// A snapshot adds each snake's score to its tally, so that is taken off here.
fn read_tallies(frame: &JsonFrame) -> BTreeMap<Seat, TallyInfo> {
    let mut tallies = BTreeMap::new();
    for player in &frame.players {
        let snake = frame.snakes.iter().find(|snake| snake.id == player.id);
        let score = snake.map_or(0, |snake| snake.score);
        let tally = TallyInfo {
            seat: player.seat,
            kills: player.kills,
            fruit: player.fruit.saturating_sub(score),
            round_fruit: player.round_fruit.saturating_sub(score),
            total: player.total.saturating_sub(score),
            last_score: player.last_score,
        };
        tallies.insert(player.seat, tally);
    }
    tallies
}

/// Nobody steers a recording, so it needs nothing for prediction.
fn read_snake(snake: JsonSnake, players: &[PlayerInfo]) -> Snake {
    let player = players.iter().find(|player| player.id == snake.id);
    Snake {
        id: snake.id,
        seat: snake.seat,
        name: snake.name,
        bot: snake.bot,
        colour: player.map_or(Colour::of_seat(snake.seat), |player| player.colour),
        body: snake.body,
        heading: snake.heading,
        score: snake.score,
        wait: 0,
        lead: 0,
        turns_done: 0,
    }
}

impl From<JsonChatLine> for ChatLine {
    fn from(line: JsonChatLine) -> Self {
        Self {
            name: line.name,
            text: line.text,
            colour: None,
            is_from_host: line.host,
        }
    }
}

impl From<JsonDeath> for Death {
    fn from(death: JsonDeath) -> Self {
        Self {
            id: death.id,
            name: death.name,
            cause: death.cause,
            by: death.by,
            at: death.at,
            score: death.score,
        }
    }
}

impl From<&JsonPlayer> for PlayerInfo {
    fn from(player: &JsonPlayer) -> Self {
        Self {
            seat: player.seat,
            id: player.id,
            name: player.name.clone(),
            bot: player.bot,
            away: player.away,
            ping_ms: player.ping_ms,
            wins: player.wins,
            colour: player.colour.unwrap_or(Colour::of_seat(player.seat)),
            team: player.team,
            ready: player.ready,
            owner: player.owner,
            points: player.points,
        }
    }
}
