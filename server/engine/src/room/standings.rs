//! How a match stands, beyond each member's own tally: the teams' wins, and those who have left.

use std::collections::{BTreeMap, VecDeque};

use snake_protocol::{PlayerResult, Team};

use super::{
    member::{Member, Side},
    members::Members,
    rounds::sole_best,
};
use crate::game::Game;

/// Past this, the first to have left are forgotten.
const MAX_DEPARTED: usize = 256;
/// A match's results name no more than this many, best first.
const MAX_RESULTS: usize = 100;

#[derive(Default)]
pub struct Standings {
    team_wins: BTreeMap<Team, u32>,
    /// With the key of each one's name.
    departed: VecDeque<(String, Member)>,
}

impl Standings {
    pub fn wins_of(&self, member: &Member) -> u32 {
        match member.team {
            Some(team) => self.team_wins.get(&team).copied().unwrap_or(0),
            None => member.tally.wins,
        }
    }

    /// The member's own tally has been given the win already.
    pub fn on_round_won(&mut self, winner: &Member) {
        if let Some(team) = winner.team {
            *self.team_wins.entry(team).or_default() += 1;
        }
    }

    pub fn on_left(&mut self, member: Member) {
        if !member.tally.has_played || member.is_server_bot() {
            return;
        }
        if self.departed.len() == MAX_DEPARTED {
            self.departed.pop_front();
        }
        self.departed.push_back((member.name.key(), member));
    }

    /// Whoever left under the same name gives a newcomer their tally, team and colour.
    pub fn restore(&mut self, member: &mut Member) {
        let key = member.name.key();
        let index = self.departed.iter().position(|(left, _)| *left == key);
        let Some((_, earlier)) = index.and_then(|index| self.departed.remove(index)) else {
            return;
        };
        member.tally = earlier.tally;
        member.team = earlier.team;
        if let Some(client) = &mut member.client {
            client.wanted_colour.get_or_insert(earlier.colour);
        }
    }

    pub fn departed(&self) -> impl Iterator<Item = &Member> {
        self.departed.iter().map(|(_, member)| member)
    }

    /// All who have played, whether or not they are still here.
    fn players<'a>(&'a self, members: &'a Members) -> impl Iterator<Item = &'a Member> {
        let here = members.all().filter(|member| member.tally.has_played);
        here.chain(self.departed())
    }

    pub fn has_had_a_client(&self, members: &Members) -> bool {
        self.players(members).any(|member| !member.is_server_bot())
    }

    /// The side with more wins than any other.
    pub fn leader(&self, members: &Members) -> Option<Side> {
        let wins: BTreeMap<Side, u32> = self
            .players(members)
            .map(|member| (member.side(), self.wins_of(member)))
            .collect();
        sole_best(wins)
    }

    /// Best first.
    pub fn results(&self, champion: Side, game: &Game, members: &Members) -> Vec<PlayerResult> {
        let running: BTreeMap<_, _> = game.scores().collect();
        let mut results = Vec::new();
        for member in self.players(members) {
            let uncounted = member.seat().and_then(|seat| running.get(&seat));
            results.push(PlayerResult {
                name: member.name.clone(),
                colour: member.shown_colour(),
                team: member.team,
                wins: self.wins_of(member),
                kills: member.tally.kills,
                fruit: member.tally.fruit + uncounted.unwrap_or(&0),
                champion: member.side() == champion,
            });
        }
        results.sort_by_key(PlayerResult::rank);
        results.truncate(MAX_RESULTS);
        results
    }
}
