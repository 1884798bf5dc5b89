//! The players in the order in which every screen lists them.

use std::{cmp::Reverse, collections::BTreeMap};

use snake_protocol::{Phase, PlayerInfo, TallyInfo, Team};

use super::crowd;
use crate::link::snapshot::Snapshot;

#[derive(Clone, Copy)]
pub struct PlayerRow<'a> {
    /// From 1. In a crowd, where many are equal, equals share one.
    pub place: usize,
    pub player: &'a PlayerInfo,
    pub tally: TallyInfo,
    /// None without a snake on the board.
    pub score: Option<u32>,
}

impl PlayerRow<'_> {
    /// Between runs, this is the score of the last run.
    pub fn latest_score(&self) -> u32 {
        self.score.unwrap_or(self.tally.last_score)
    }
}

pub struct TeamRow {
    pub team: Team,
    pub wins: u32,
    pub points: u32,
    pub round_fruit: u32,
    pub is_alive: bool,
}

/// Best first.
pub fn players(snapshot: &Snapshot) -> Vec<PlayerRow<'_>> {
    let mut scoreboard = Vec::new();
    for player in snapshot.players.iter() {
        scoreboard.push(PlayerRow {
            place: 0,
            player,
            tally: snapshot.tally(player),
            score: snapshot.snake(player.id).map(|snake| snake.score),
        });
    }
    if snapshot.round.is_none() {
        // The next sort leaves equals in this order.
        scoreboard.sort_by_key(|row| Reverse((row.tally.total, row.score.is_some())));
    } else if crowd::is_crowd(snapshot) {
        // In its first round a crowd has nothing else to be led by.
        scoreboard.sort_by_key(|row| Reverse(row.tally.kills));
    }
    let merit_of = |row: &PlayerRow| {
        let in_this_round = if snapshot.round.is_none() {
            Some(row.latest_score())
        } else if snapshot.is_timed() {
            Some(row.tally.round_fruit)
        } else if snapshot.match_status.is_some() {
            // Fruit decides nothing here, so it does not shuffle the list.
            row.score.map(|_| 0)
        } else {
            row.score
        };
        merit(row.player.wins, row.player.points, in_this_round, snapshot)
    };
    scoreboard.sort_by_key(merit_of);
    for index in 0..scoreboard.len() {
        scoreboard[index].place = match &scoreboard[..=index] {
            [.., above, row] if crowd::is_crowd(snapshot) && merit_of(above) == merit_of(row) => {
                above.place
            }
            _ => index + 1,
        };
    }
    scoreboard
}

/// Best first, with any whose players have all left. Empty in a room without teams.
pub fn teams(players: &[PlayerRow], snapshot: &Snapshot) -> Vec<TeamRow> {
    let mut scores = BTreeMap::new();
    for PlayerRow { player, .. } in players {
        scores.extend(player.team.map(|team| (team, (player.wins, player.points))));
    }
    for score in snapshot
        .match_status
        .iter()
        .flat_map(|status| &status.teams)
    {
        scores.insert(score.team, (score.wins, score.points));
    }
    let mut scoreboard = Vec::new();
    for (team, (wins, points)) in scores {
        let members = || players.iter().filter(|row| row.player.team == Some(team));
        let eaten = members().map(|row| row.tally.round_fruit);
        scoreboard.push(TeamRow {
            team,
            wins,
            points,
            round_fruit: eaten.fold(0, u32::saturating_add),
            is_alive: members().any(|row| row.score.is_some()),
        });
    }
    scoreboard.sort_by_key(|row| merit(row.wins, row.points, Some(row.round_fruit), snapshot));
    scoreboard
}

/// Wins come first. Then comes the round while it is being played, and the points when it is not.
fn merit(
    wins: u32,
    points: u32,
    in_this_round: Option<u32>,
    snapshot: &Snapshot,
) -> impl Ord + use<> {
    let is_being_played = snapshot.phase() == Some(Phase::Playing);
    let live = in_this_round.filter(|_| is_being_played);
    Reverse((wins, live, points, in_this_round))
}
