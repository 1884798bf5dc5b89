//! How a match stands, beyond each player's own tally: the teams' wins, and those who have left.

use std::collections::{BTreeMap, VecDeque};

use snake_protocol::{PlayerResult, Team};

use super::{
    members::Members,
    player::{Player, Side},
};
use crate::{game::Game, scoring::sole_best};

/// Past this, the first to have left are forgotten.
const MAX_DEPARTED: usize = 256;
/// A match's results name no more than this many, best first.
const MAX_RESULTS: usize = 100;

#[derive(Default)]
pub struct MatchScore {
    team_wins: BTreeMap<Team, u32>,
    /// With the key of each one's name.
    departed: VecDeque<(String, Player)>,
}

impl MatchScore {
    pub fn wins_of(&self, player: &Player) -> u32 {
        match player.team {
            Some(team) => self.team_wins.get(&team).copied().unwrap_or(0),
            None => player.wins,
        }
    }

    /// The player's own tally has been given the win already.
    pub fn on_round_won(&mut self, winner: &Player) {
        if let Some(team) = winner.team {
            *self.team_wins.entry(team).or_default() += 1;
        }
    }

    pub fn on_left(&mut self, player: Player) {
        if !player.has_played || player.is_server_bot() {
            return;
        }
        if self.departed.len() == MAX_DEPARTED {
            self.departed.pop_front();
        }
        self.departed.push_back((player.name.key(), player));
    }

    /// Whoever left under the same name gives a newcomer their tally, team and colour.
    pub fn restore(&mut self, player: &mut Player) {
        let key = player.name.key();
        let index = self.departed.iter().position(|(left, _)| *left == key);
        let Some((_, earlier)) = index.and_then(|index| self.departed.remove(index)) else {
            return;
        };
        player.has_played = earlier.has_played;
        player.wins = earlier.wins;
        player.tally = earlier.tally;
        player.team = earlier.team;
        if let Some(client) = &mut player.client {
            client.wanted_colour.get_or_insert(earlier.colour);
        }
    }

    pub fn departed(&self) -> impl Iterator<Item = &Player> {
        self.departed.iter().map(|(_, player)| player)
    }

    /// All who have played, whether or not they are still here.
    fn players<'a>(&'a self, members: &'a Members) -> impl Iterator<Item = &'a Player> {
        let here = members.all().filter(|player| player.has_played);
        here.chain(self.departed())
    }

    pub fn has_had_a_client(&self, members: &Members) -> bool {
        self.players(members).any(|player| !player.is_server_bot())
    }

    /// The side with more wins than any other.
    pub fn leader(&self, members: &Members) -> Option<Side> {
        let wins: BTreeMap<Side, u32> = self
            .players(members)
            .map(|player| (player.side(), self.wins_of(player)))
            .collect();
        sole_best(wins)
    }

    /// Best first.
    pub fn results(&self, champion: Side, game: &Game, members: &Members) -> Vec<PlayerResult> {
        let running: BTreeMap<_, _> = game.scores().collect();
        let mut results = Vec::new();
        for player in self.players(members) {
            let uncounted = player.seat().and_then(|seat| running.get(&seat));
            results.push(PlayerResult {
                name: player.name.clone(),
                colour: player.shown_colour(),
                team: player.team,
                wins: self.wins_of(player),
                kills: player.tally.kills,
                fruit: player.tally.fruit + uncounted.unwrap_or(&0),
                champion: player.side() == champion,
            });
        }
        results.sort_by_key(PlayerResult::rank);
        results.truncate(MAX_RESULTS);
        results
    }
}
