//! How a match stands: who leads, and each player's result.

use std::{collections::BTreeMap, time::Duration};

use snake_protocol::{PlayerResult, assign_places};

use super::{matches::Match, rounds::Rounds};
use crate::{
    room::{
        members::{Members, player::Player},
        record::Scorer,
        requests::MatchResult,
    },
    scoring::sole_best,
};

fn participants(members: &Members) -> impl Iterator<Item = &Player> {
    members.everyone().filter(|player| player.has_played)
}

/// Finds someone who is here from the side that has the most wins, or says why there is nobody.
pub fn leader<'a>(rounds: &Rounds, members: &'a Members) -> Result<&'a Player, &'static str> {
    let wins_of = |player: &Player| (player.side(), rounds.score_of_side(player).wins);
    let wins: BTreeMap<_, _> = participants(members).map(wins_of).collect();
    let side = sole_best(wins).ok_or("it was a tie")?;
    let mut present = members.seats.present();
    let leader = present.find(|player| player.side() == side && player.has_played);
    leader.ok_or("the leader was not here")
}

/// Lists all who have played, best first. A player has the place and the wins of their side, but only
/// the points that they earned. Nobody who has left is champion.
pub fn of_players(played: &Match, members: &Members) -> Vec<PlayerResult> {
    let mut results = Vec::new();
    let mut own_points = BTreeMap::new();
    for player in participants(members) {
        let of_side = played.rounds.score_of_side(player);
        let is_here = members.get(player.id).is_some();
        own_points.insert(player.name.as_str(), player.score.points);
        results.push(PlayerResult {
            name: player.name.clone(),
            colour: player.shown_colour(),
            team: player.team,
            wins: of_side.wins,
            kills: player.score.kills,
            fruit: player.score.fruit,
            champion: is_here && played.champion == Some(player.side()),
            place: 0,
            points: of_side.points,
            is_server_bot: player.is_server_bot(),
        });
    }
    assign_places(&mut results);
    for result in &mut results {
        result.points = own_points[result.name.as_str()];
    }
    results
}

/// A match is saved once a client has finished a round of it. A solo match, which has no points to
/// win, is saved only if it has a champion.
pub fn to_save(played: &Match, members: &Members) -> Option<MatchResult> {
    let is_unfinished_solo = members.settings().solo && played.champion.is_none();
    let has_a_client = participants(members).any(|player| !player.is_server_bot());
    if played.rounds.played == 0 || is_unfinished_solo || !has_a_client {
        return None;
    }
    let mut scorers = Vec::new();
    for player in participants(members).filter(|player| player.score.points > 0) {
        scorers.extend(player.identity().map(|identity| Scorer {
            name: player.name.clone(),
            device: identity.device,
            age: Duration::ZERO,
        }));
    }
    Some(MatchResult {
        id: played.id,
        players: of_players(played, members),
        scorers,
        receipt: played.receipt.clone(),
    })
}
