//! How a match stands when it ends: who leads, and each player's result.

use std::collections::BTreeMap;

use snake_protocol::{PlayerResult, Team, assign_places};

use super::{
    departed::Record,
    members::Members,
    player::{Player, Side},
    rounds::Rounds,
};
use crate::{game::Game, scoring::sole_best};

pub enum NoChampion {
    Tie,
    LeaderAbsent,
}

/// Someone who is here, from the side that has more wins than any other.
pub fn leader<'a>(rounds: &Rounds, members: &'a Members) -> Result<&'a Player, NoChampion> {
    let wins = rounds
        .scores
        .iter()
        .map(|(&side, score)| (side, score.wins));
    let side = sole_best(wins).ok_or(NoChampion::Tie)?;
    let mut present = members.seats.present();
    let leader = present.find(|player| player.side() == side && player.has_played);
    leader.ok_or(NoChampion::LeaderAbsent)
}

/// For all who have played, whether or not they are still here, best first. A player has the place
/// and the wins of their side, but only the points that they earned. Nobody who has left is champion.
pub fn of_match(
    champion: Side,
    rounds: &Rounds,
    game: &Game,
    members: &Members,
) -> Vec<PlayerResult> {
    let result_of = |record: &Record| {
        let score = rounds.score_of(record.side());
        PlayerResult {
            name: record.name.clone(),
            colour: record
                .team
                .map(Team::colour)
                .or(record.colour)
                .unwrap_or_default(),
            team: record.team,
            wins: score.wins,
            kills: record.tally.kills,
            fruit: record.tally.fruit,
            champion: false,
            place: 0,
            points: score.points,
            is_server_bot: false,
        }
    };
    let running: BTreeMap<_, _> = game.scores().collect();
    let mut results = Vec::new();
    let mut earned = BTreeMap::new();
    for player in members.all().filter(|player| player.has_played) {
        let record = Record::of(player);
        earned.insert(record.name.key(), rounds.points_earned_by(&record));
        let mut result = result_of(&record);
        result.champion = player.side() == champion;
        let uncounted = player.seat().and_then(|seat| running.get(&seat));
        result.fruit += uncounted.unwrap_or(&0);
        result.is_server_bot = player.is_server_bot();
        results.push(result);
    }
    for record in members.departed.in_match() {
        earned.insert(record.name.key(), rounds.points_earned_by(record));
        results.push(result_of(record));
    }
    assign_places(&mut results);
    for result in &mut results {
        result.points = earned[&result.name.key()];
    }
    results
}
