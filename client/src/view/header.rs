//! The line at the top of a game: where you are, your score, and how the round stands.

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::Phase;

use super::{options::ViewOptions, sidebar::abbreviate, text::GAP};
use crate::{
    app::{GameView, scoreboard},
    snapshot::Snapshot,
    theme,
};

const LEADER_NAME_WIDTH: usize = 9;

/// In the order in which they are left out of a line that is too narrow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Encrypted,
    Map,
    Mode,
    Room,
    RoundStatus,
    Alive,
    Pace,
    NotEncrypted,
    ScoreInRound,
    YourPlace,
    Best,
    Timer,
    Leaders,
    Score,
    Head,
    Tick,
}

type Facts = Vec<(Fact, Span<'static>)>;

/// As many of the facts as fit. Without a sidebar, they include who leads.
pub fn header(
    game: &GameView,
    has_sidebar: bool,
    width: usize,
    options: ViewOptions,
) -> Line<'static> {
    let mut facts = facts(game, has_sidebar);
    let fact = match options.is_encrypted {
        Some(false) => Fact::NotEncrypted,
        _ => Fact::Encrypted,
    };
    facts.extend(options.encryption().map(|label| (fact, label)));
    fitted(facts, width)
}

/// For a replay, with what it takes to find this moment in a bot's log.
pub fn replay_header(game: &GameView, has_sidebar: bool, width: usize) -> Line<'static> {
    let snapshot = &game.snapshot;
    let mut facts = facts(game, has_sidebar);
    facts.push((Fact::Tick, format!("tick {}", snapshot.tick).bold()));
    let followed = game.camera.following.and_then(|id| snapshot.snake(id));
    if let Some(death) = snapshot.your_death().or(snapshot.deaths.first()) {
        let crash = format!("{} crashed at {}", death.name, death.at);
        facts.push((Fact::Head, crash.fg(theme::RED)));
    } else if let Some(snake) = followed {
        facts.push((
            Fact::Head,
            format!("{} at {}", snake.name, snake.head()).into(),
        ));
    }
    fitted(facts, width)
}

fn fitted(mut facts: Facts, width: usize) -> Line<'static> {
    loop {
        let mut line = Line::default();
        for (_, text) in &facts {
            if !line.spans.is_empty() {
                line.push_span(GAP);
            }
            line.push_span(text.clone());
        }
        let least = facts.iter().map(|&(fact, _)| fact).min();
        if line.width() <= width || facts.iter().all(|&(fact, _)| Some(fact) == least) {
            return line;
        }
        facts.retain(|&(fact, _)| Some(fact) != least);
    }
}

fn facts(game: &GameView, has_sidebar: bool) -> Facts {
    let snapshot = &game.snapshot;
    let mut facts = vec![(
        Fact::Mode,
        snapshot.mode.to_string().fg(theme::ACCENT).bold(),
    )];
    if let Some(map) = &snapshot.map {
        facts.push((Fact::Map, format!("map {map}").into()));
    }
    if !snapshot.solo {
        facts.push((Fact::Room, format!("room {}", snapshot.room).into()));
    }
    if let Some(status) = &snapshot.match_status {
        facts.push((
            Fact::RoundStatus,
            format!("first to {}", status.first_to).into(),
        ));
    }
    if !has_sidebar {
        facts.extend(leaders(snapshot));
    }
    if let Some(score) = your_score(game).filter(|_| snapshot.has_scores()) {
        let fact = snapshot.round.map_or(Fact::Score, |_| Fact::ScoreInRound);
        facts.push((fact, format!("score {score}").bold()));
        if snapshot.personal.best > 0 {
            let fact = fact.min(Fact::Best);
            facts.push((
                fact,
                format!("best {}", snapshot.personal.best.max(score)).into(),
            ));
        }
    }
    if snapshot.period_varies {
        let cells_per_second = 1.0 / snapshot.period.as_secs_f64();
        let pace = format!("pace {cells_per_second:.1} cells/s");
        facts.push((Fact::Pace, pace.fg(theme::AMBER)));
    }
    if snapshot.phase() != Some(Phase::Playing) {
        return facts;
    }
    if !snapshot.is_timed() {
        facts.push((
            Fact::Alive,
            format!("{} alive", snapshot.snakes.len()).into(),
        ));
    }
    if let Some(seconds) = snapshot.seconds_left() {
        let timer = if snapshot.is_timed() {
            format!("{} left", clock(seconds.into()))
        } else {
            format!("walls close in {seconds}")
        };
        facts.push((Fact::Timer, timer.fg(theme::AMBER)));
    }
    facts
}

/// Every team's score, or else who leads and where you come. In a timed round, the fruit that has
/// been eaten follows the wins.
fn leaders(snapshot: &Snapshot) -> Facts {
    let in_rounds = |wins: u32, fruit: u32| {
        if snapshot.is_timed() {
            format!("{wins} +{fruit}")
        } else {
            wins.to_string()
        }
    };
    let players = scoreboard::players(snapshot);
    let teams = scoreboard::teams(&players, snapshot);
    if !teams.is_empty() {
        let mut facts = Vec::new();
        for (index, team) in teams.iter().enumerate() {
            let fact = if index < 2 {
                Fact::Leaders
            } else {
                Fact::YourPlace
            };
            let score = in_rounds(team.wins, team.round_fruit);
            facts.push((fact, format!("{} {score}", team.team.colour()).into()));
        }
        return facts;
    }

    let [leader, _, ..] = players[..] else {
        return Vec::new();
    };
    let points = match (snapshot.round, leader.score) {
        (Some(_), _) => in_rounds(leader.player.wins, leader.tally.round_fruit),
        (None, Some(score)) => score.to_string(),
        (None, None) => "-".into(),
    };
    let name = abbreviate(leader.player, snapshot, LEADER_NAME_WIDTH);
    let mut facts = vec![(
        Fact::Leaders,
        format!("top {} {points}", name.trim_end()).into(),
    )];
    if let Some(index) = players
        .iter()
        .position(|row| snapshot.is_you(row.player.id))
    {
        facts.push((
            Fact::YourPlace,
            format!("you {}/{}", index + 1, players.len()).into(),
        ));
    }
    facts
}

/// Of this run, or else of the last.
fn your_score(game: &GameView) -> Option<u32> {
    if let Some(snake) = game.snapshot.your_snake() {
        return Some(snake.score);
    }
    let ending_score = game.ending.as_ref().map(|ending| ending.score);
    game.snapshot.personal.last_score.or(ending_score)
}

/// As minutes and seconds.
pub fn clock(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
