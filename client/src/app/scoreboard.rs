//! The players in the order in which every screen lists them.

use std::cmp::Reverse;

use snake_protocol::{PlayerInfo, TallyInfo, Team};

use crate::snapshot::Snapshot;

#[derive(Clone, Copy)]
pub struct PlayerRow<'a> {
    pub player: &'a PlayerInfo,
    pub tally: TallyInfo,
    /// None without a snake on the board.
    pub score: Option<u32>,
}

pub struct TeamRow {
    pub team: Team,
    pub wins: u32,
    pub round_fruit: u32,
    pub is_alive: bool,
}

/// Best first.
pub fn players(snapshot: &Snapshot) -> Vec<PlayerRow<'_>> {
    let mut scoreboard = Vec::new();
    for player in snapshot.players.iter() {
        scoreboard.push(PlayerRow {
            player,
            tally: snapshot.tally(player),
            score: snapshot.snake(player.id).map(|snake| snake.score),
        });
    }
    if snapshot.is_timed() {
        scoreboard.sort_by_key(|row| Reverse((row.player.wins, row.tally.round_fruit)));
    } else if snapshot.match_status.is_some() {
        // Fruit decides nothing here, so it does not shuffle the list.
        scoreboard.sort_by_key(|row| Reverse((row.player.wins, row.score.is_some())));
    } else {
        scoreboard.sort_by_key(|row| Reverse((row.player.wins, row.score)));
    }
    scoreboard
}

/// Best first. Empty in a room without teams.
pub fn teams(players: &[PlayerRow]) -> Vec<TeamRow> {
    let mut teams: Vec<Team> = players.iter().filter_map(|row| row.player.team).collect();
    teams.sort_unstable();
    teams.dedup();
    let mut scoreboard = Vec::new();
    for team in teams {
        let members = || players.iter().filter(|row| row.player.team == Some(team));
        let eaten = members().map(|row| row.tally.round_fruit);
        scoreboard.push(TeamRow {
            team,
            wins: members().map(|row| row.player.wins).max().unwrap_or(0),
            round_fruit: eaten.fold(0, u32::saturating_add),
            is_alive: members().any(|row| row.score.is_some()),
        });
    }
    scoreboard.sort_by_key(|row| Reverse((row.wins, row.round_fruit)));
    scoreboard
}
