//! A snapshot as a line of JSON.

use snake_protocol::{
    Cell, ChatLine, Death, MatchState, MatchStatus, Outcome, PlayerInfo, TallyInfo, TeamScore,
    champions,
};

use super::{
    frame::{
        JsonChatLine, JsonDeath, JsonFrame, JsonMatch, JsonPlayer, JsonRound, JsonSnake, JsonTeam,
    },
    line::to_json,
};
use crate::link::snapshot::{Snake, Snapshot};

const NANOS_PER_MILLI: f64 = 1e6;
/// Far more than any built-in map has.
const MAX_REPEATED_WALLS: usize = 1000;

/// One line, with its line end.
pub fn frame_line(snapshot: &Snapshot) -> String {
    to_json(&JsonFrame::from(snapshot)) + "\n"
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
            rules: snapshot.rules,
            rule_settings: snapshot.rules.map(|_| snapshot.rule_settings),
            hazards: snapshot.hazards.clone(),
            party: snapshot.is_party,
            gold: snapshot.gold.clone(),
            bites: snapshot.bites.clone(),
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
            health: snake.health,
            fang: snake.has_fang,
            think_ms: snake.think_ms,
            shout: snake.shout.clone(),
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
