//! Who can win a room's round. In a match, nobody is left to watch the server's bots play on.

use std::collections::BTreeSet;

use snake_protocol::Seat;

use crate::{
    game::Game,
    room::members::{
        Members,
        player::{Player, Side},
    },
    round,
    scoring::Contestant,
};

/// The players who can win a round.
pub struct Field {
    pub contestants: Vec<Contestant<Side>>,
    /// One side's clients began the round against bots, and they are out.
    is_left_to_bots: bool,
}

impl Field {
    /// The sides in `with_clients` began the round with a client. Bots of other sides can win only if
    /// there is just one such side. Where the last alive wins, a side is out with its last client.
    pub fn new(game: &Game, members: &Members, with_clients: &BTreeSet<Side>) -> Self {
        let can_win = |player: &Player| {
            if with_clients.contains(&player.side()) {
                !player.is_server_bot() || !game.has_rounds()
            } else {
                with_clients.len() < 2
            }
        };
        let mut contestants = Vec::new();
        let mut is_a_client_alive = false;
        for (seat, player) in members.seats.iter().filter(|(_, one)| can_win(one)) {
            is_a_client_alive |= player.is_on_board() && !player.is_server_bot();
            contestants.push(Contestant {
                seat,
                side: player.side(),
                tally: player.tally,
            });
        }
        Self {
            contestants,
            is_left_to_bots: game.has_rounds() && with_clients.len() == 1 && !is_a_client_alive,
        }
    }

    pub fn is_contested(&self, game: &Game) -> bool {
        !self.is_left_to_bots && round::is_contested(game, &self.contestants)
    }

    /// Finds who wins if the round ends now, or None for a draw.
    pub fn winner(&self, game: &Game) -> Option<Seat> {
        if !self.is_left_to_bots {
            return round::winner(game, &self.contestants);
        }
        let length =
            |one: &Contestant<Side>| Some((game.snakes().get(&one.seat)?.length(), one.seat));
        let (_, longest) = self.contestants.iter().filter_map(length).max()?;
        Some(longest)
    }
}
