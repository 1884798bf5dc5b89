//! The line at the top of a game: where you are, your score, and how the round stands.

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::{Cause, Phase, PlayerInfo};

use super::layout::GameLayout;
use crate::{
    app::{
        GameView,
        game::{
            crowd,
            scoreboard::{self, PlayerRow},
        },
        menu::solo_games::SoloGame,
    },
    link::snapshot::Snapshot,
    view::{
        screens::options::ViewOptions,
        terminal::canvas::Canvas,
        theme,
        widgets::text::{GAP, clock, cut_name},
    },
};

const LEADER_NAME_WIDTH: usize = 9;

/// The facts are in the order in which they are left out of a line that is too narrow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Ping,
    Map,
    Mode,
    Room,
    RoundStatus,
    Alive,
    Pace,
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

/// The header has as many facts as fit. Without a sidebar, they include who leads.
pub fn header(
    game: &GameView,
    layout: &GameLayout,
    canvas: &Canvas,
    options: ViewOptions,
) -> Line<'static> {
    let mut facts = facts(game, layout.sidebar.is_some());
    let ping = game.snapshot.your_player().and_then(|you| you.ping_ms);
    if let Some(millis) = ping.filter(|_| options.shows_ping) {
        facts.push((Fact::Ping, format!("{millis:>3} ms").fg(theme::MUTED)));
    }
    arranged(facts, layout, canvas)
}

/// A replay's header also has what it takes to find this moment in a bot's log.
pub fn replay_header(game: &GameView, layout: &GameLayout, canvas: &Canvas) -> Line<'static> {
    let snapshot = &game.snapshot;
    let mut facts = facts(game, layout.sidebar.is_some());
    facts.push((Fact::Tick, format!("tick {}", snapshot.tick).bold()));
    let followed = game.followed();
    if let Some(death) = snapshot.your_death().or(snapshot.deaths.first()) {
        let verb = match death.cause {
            Cause::Hunger | Cause::Hazard => "died",
            _ => "crashed",
        };
        let crash = format!("{} {verb} at {}", death.name, death.at);
        facts.push((Fact::Head, crash.fg(theme::RED)));
    } else if let Some(snake) = followed {
        facts.push((
            Fact::Head,
            format!("{} at {}", snake.name, snake.head()).into(),
        ));
    }
    arranged(facts, layout, canvas)
}

/// On paper, where you are is on the left and how you are doing is on the right.
fn arranged(facts: Facts, layout: &GameLayout, canvas: &Canvas) -> Line<'static> {
    let facts = fitted(facts, canvas.area.width.into());
    let width_of_line = joined(&facts).width();
    let spare = usize::from(layout.width).saturating_sub(width_of_line + 2);
    let is_place = |(fact, _): &&(Fact, Span)| (Fact::Map..=Fact::RoundStatus).contains(fact);
    let (left, right) = facts.split_at(facts.iter().take_while(is_place).count());
    if !canvas.has_paper() || left.is_empty() {
        return joined(&facts);
    }
    let gap = spare + if right.is_empty() { 0 } else { GAP.len() };
    let mut line = joined(left) + Span::raw(" ".repeat(gap));
    line.extend(joined(right));
    line
}

fn fitted(mut facts: Facts, width: usize) -> Facts {
    loop {
        let least = facts.iter().map(|&(fact, _)| fact).min();
        let is_last = facts.iter().all(|&(fact, _)| Some(fact) == least);
        if joined(&facts).width() <= width || is_last {
            return facts;
        }
        facts.retain(|&(fact, _)| Some(fact) != least);
    }
}

fn joined(facts: &[(Fact, Span<'static>)]) -> Line<'static> {
    let mut line = Line::default();
    for (_, text) in facts {
        if !line.spans.is_empty() {
            line.push_span(GAP);
        }
        line.push_span(text.clone());
    }
    line
}

fn facts(game: &GameView, has_sidebar: bool) -> Facts {
    let snapshot = &game.snapshot;
    let title = match (snapshot.rules, SoloGame::of(snapshot)) {
        (Some(ruleset), _) => ruleset.to_string(),
        (None, Some(game)) => game.title.into(),
        (None, None) => snapshot.mode.to_string(),
    };
    let mut facts = vec![(Fact::Mode, title.fg(theme::ACCENT).bold())];
    if let Some(map) = &snapshot.map {
        facts.push((Fact::Map, format!("map {map}").into()));
    }
    if !snapshot.solo {
        facts.push((Fact::Room, format!("room {}", snapshot.room).into()));
    }
    if let Some(status) = &snapshot.match_status {
        let stakes =
            if snapshot.at_match_point().is_empty() || snapshot.phase() == Some(Phase::Over) {
                format!("first to {}", status.first_to).into()
            } else {
                "match point".fg(theme::AMBER).bold()
            };
        facts.push((Fact::RoundStatus, stakes));
    }
    if !has_sidebar {
        facts.extend(leaders(snapshot));
    }
    if (!has_sidebar && !crowd::is_crowd(snapshot)) || crowd::shows_place(snapshot) {
        facts.extend(your_place(snapshot));
    }
    // A match is decided by what the scoreboard shows, and not by one run.
    if snapshot.has_scores() && snapshot.match_status.is_none() {
        facts.extend(your_scores(game));
    }
    let followed = game.followed();
    if let Some(snake) = followed.filter(|_| snapshot.rules.is_some() && !has_sidebar) {
        facts.push((Fact::Score, format!("health {}", snake.health).bold()));
    }
    if snapshot.period_varies && snapshot.match_status.is_none() {
        let cells_per_second = 1.0 / snapshot.period.as_secs_f64();
        let pace = format!("pace {cells_per_second:.1} cells/s");
        facts.push((Fact::Pace, pace.fg(theme::AMBER)));
    }
    if snapshot.phase() != Some(Phase::Playing) {
        return facts;
    }
    if !snapshot.is_timed() {
        // In a crowd it is your place, and matters as much.
        let fact = if crowd::is_crowd(snapshot) {
            Fact::YourPlace
        } else {
            Fact::Alive
        };
        facts.push((fact, format!("{} alive", snapshot.snakes.len()).into()));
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

/// Every team's score, or else who leads. In a timed round, the fruit that has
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
    let points = match snapshot.round {
        Some(_) => in_rounds(leader.player.wins, leader.tally.round_fruit),
        None => leader.latest_score().to_string(),
    };
    let names = snapshot.players.iter().map(|one| one.name.as_str());
    let name = cut_name(leader.player.name.as_str(), names, LEADER_NAME_WIDTH);
    let text = format!("top {} {points}", name.trim_end());
    vec![(Fact::Leaders, text.into())]
}

/// Someone in a team, or alone, has no place to show.
fn your_place(snapshot: &Snapshot) -> Option<(Fact, Span<'static>)> {
    let players = scoreboard::players(snapshot);
    let is_yours = |row: &&PlayerRow| snapshot.is_called_you(row.player.id);
    let you = players.iter().find(is_yours)?;
    let text = format!("you {}/{}", you.place, players.len());
    (you.player.team.is_none() && players.len() > 1).then(|| (Fact::YourPlace, text.into()))
}

fn your_scores(game: &GameView) -> Facts {
    let snapshot = &game.snapshot;
    let fact = snapshot.round.map_or(Fact::Score, |_| Fact::ScoreInRound);
    if snapshot.shares_keyboard() {
        return vec![(fact, both_scores(snapshot).bold())];
    }
    let Some(score) = your_score(game) else {
        return Vec::new();
    };
    let mut facts = vec![(fact, format!("score {score}").bold())];
    if snapshot.personal.best > 0 {
        let best = snapshot.personal.best.max(score);
        facts.push((fact.min(Fact::Best), format!("best {best}").into()));
    }
    facts
}

/// The scores of everyone at the keyboard.
pub fn both_scores(snapshot: &Snapshot) -> String {
    let describe = |player: &PlayerInfo| {
        let live = snapshot.snake(player.id).map(|snake| snake.score);
        let score = live.unwrap_or(snapshot.tally(player).last_score);
        format!("{} {score}", player.name)
    };
    Vec::from_iter(snapshot.your_players().map(describe)).join(GAP)
}

/// The score of this run, or else of the last.
fn your_score(game: &GameView) -> Option<u32> {
    if let Some(snake) = game.snapshot.your_snake() {
        return Some(snake.score);
    }
    let ending_score = game.ending.as_ref().map(|ending| ending.score);
    game.snapshot.personal.last_score.or(ending_score)
}
