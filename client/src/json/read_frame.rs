//! A line of JSON as a snapshot.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use snake_protocol::{
    Board, BoardSize, ChatLine, Colour, Death, FULL_HEALTH, Invalid, MatchStatus, Mode, Note,
    Outcome, Personal, PlayerInfo, PlayerResult, RoundStatus, Seat, Settings, TallyInfo, TeamScore,
    assign_places, require,
};

use super::frame::{JsonChatLine, JsonDeath, JsonFrame, JsonPlayer, JsonSnake, JsonTeam};
use crate::link::snapshot::{Snake, Snapshot};

const MAX_PERIOD_MS: f64 = 60_000.0;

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
            // The JSON does not have the room's tick to compare the period with.
            period_varies: frame.mode == Mode::Speed,
            mode: frame.mode,
            rules: frame.rules,
            rule_settings: frame.rule_settings.unwrap_or_default(),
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
            hazards: frame.hazards,
            is_party: frame.party,
            gold: frame.gold,
            bites: frame.bites,
            deaths: frame.deaths.into_iter().map(Death::from).collect(),
            chat: frame.chat.into_iter().map(ChatLine::from).collect(),
            players,
            tallies: Arc::new(tallies),
            match_status,
            spectators: frame.spectators,
            you: frame.you,
            personal: Personal {
                place_in_line: frame.place_in_line,
                ..Personal::default()
            },
            ..Self::empty(frame.room, &Settings::default())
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
        health: snake.health.min(FULL_HEALTH),
        has_fang: snake.fang,
        wait: 0,
        lead: 0,
        turns_done: 0,
        think_ms: snake.think_ms,
        shout: snake.shout,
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
