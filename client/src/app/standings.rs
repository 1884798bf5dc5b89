//! The players in the order in which every screen lists them.

use std::cmp::Reverse;

use snake_protocol::{Player, Tally, Team};

use crate::snapshot::Snapshot;

#[derive(Clone, Copy)]
pub struct PlayerStanding<'a> {
    pub player: &'a Player,
    pub tally: Tally,
    /// None without a snake on the board.
    pub score: Option<u32>,
}

pub struct TeamStanding {
    pub team: Team,
    pub wins: u32,
    pub round_fruit: u32,
    pub is_alive: bool,
}

/// Best first.
pub fn players(snapshot: &Snapshot) -> Vec<PlayerStanding<'_>> {
    let mut standings = Vec::new();
    for player in snapshot.players.iter() {
        standings.push(PlayerStanding {
            player,
            tally: snapshot.tally(player),
            score: snapshot.snake(player.id).map(|snake| snake.score),
        });
    }
    if snapshot.is_timed() {
        standings.sort_by_key(|row| Reverse((row.player.wins, row.tally.round_fruit)));
    } else if snapshot.match_status.is_some() {
        // Fruit decides nothing here, so it does not shuffle the list.
        standings.sort_by_key(|row| Reverse((row.player.wins, row.score.is_some())));
    } else {
        standings.sort_by_key(|row| Reverse((row.player.wins, row.score)));
    }
    standings
}

/// Best first. Empty in a room without teams.
pub fn teams(players: &[PlayerStanding]) -> Vec<TeamStanding> {
    let mut teams: Vec<Team> = players.iter().filter_map(|row| row.player.team).collect();
    teams.sort_unstable();
    teams.dedup();
    let mut standings = Vec::new();
    for team in teams {
        let members = || players.iter().filter(|row| row.player.team == Some(team));
        let eaten = members().map(|row| row.tally.round_fruit);
        standings.push(TeamStanding {
            team,
            wins: members().map(|row| row.player.wins).max().unwrap_or(0),
            round_fruit: eaten.fold(0, u32::saturating_add),
            is_alive: members().any(|row| row.score.is_some()),
        });
    }
    standings.sort_by_key(|row| Reverse((row.wins, row.round_fruit)));
    standings
}
