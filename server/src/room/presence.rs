//! Coming and going: joining, being seated, falling silent, coming back and leaving.

use std::time::Duration;

use snake_protocol::{
    Join, Listing, Phase, PlayerId, Role, Token,
    limits::{AWAY_AFTER, SEAT_HOLD},
};

use super::{Kind, Room, lag::Lag};

/// A player who could play and does not makes way, after this long, for someone who is waiting.
const IDLE_AFTER: Duration = Duration::from_secs(60);

/// One connection's claim to its place in a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket {
    pub id: PlayerId,
    pub token: Token,
    /// A spectator has none, since nobody can take a spectator's place over.
    connection: Option<u32>,
}

impl Room {
    /// Lets a client in, as its old self if its token is known here and otherwise with `fresh`.
    pub fn join(&mut self, join: &Join, fresh: Token) -> Ticket {
        self.stale = true;
        if join.role == Role::Spectator {
            self.members.spectators += 1;
            return Ticket {
                id: self.members.new_id(),
                token: fresh,
                connection: None,
            };
        }
        if let Some(ticket) = join.token.and_then(|token| self.take_over(token)) {
            self.hear(ticket);
            return ticket;
        }
        let (given_name, script) = (join.name.clone(), join.role == Role::Script);
        let id = self.members.add(
            &join.name,
            Kind::Client {
                given_name,
                script,
                token: fresh,
                connection: 0,
            },
        );
        self.members.seat_from_line(self.clock);
        Ticket {
            id,
            token: fresh,
            connection: Some(0),
        }
    }

    fn take_over(&mut self, shown: Token) -> Option<Ticket> {
        self.members
            .all_mut()
            .find_map(|(id, member)| match &mut member.kind {
                Kind::Client {
                    token, connection, ..
                } if *token == shown => {
                    *connection += 1;
                    (member.turns_received, member.lag) = (0, Lag::default());
                    Some(Ticket {
                        id,
                        token: shown,
                        connection: Some(*connection),
                    })
                }
                _ => None,
            })
    }

    pub fn honours(&self, ticket: Ticket) -> bool {
        let current = self
            .members
            .get(ticket.id)
            .and_then(|member| match member.kind {
                Kind::Client { connection, .. } => Some(connection),
                Kind::Bot(_) => None,
            });
        current == ticket.connection
    }

    /// Notes a sign of life. False if the ticket is no longer good.
    pub(super) fn hear(&mut self, ticket: Ticket) -> bool {
        let good = self.honours(ticket);
        if let (true, Some(member)) = (good, self.members.get_mut(ticket.id)) {
            member.heard_at = self.clock;
            // A shared room gives this time when it puts the snake back.
            let resumes_solo = member.away_since.take().is_some() && self.settings.solo;
            let counting_down = self
                .round
                .is_some_and(|stage| stage.phase != Phase::Playing);
            if let (true, Some(seat)) = (resumes_solo && !counting_down, member.seat) {
                self.game.give_time_to_aim(seat);
            }
        }
        good
    }

    pub fn record_round_trip(&mut self, ticket: Ticket, round_trip: Duration) {
        if let Some(member) = self.members.get_mut(ticket.id) {
            member.lag.record(round_trip);
        }
    }

    /// Keeps a seat for a player whose connection is lost. False if there is no seat to keep.
    pub fn hold_seat(&mut self, ticket: Ticket) -> bool {
        let seated = self.honours(ticket)
            && self
                .members
                .get(ticket.id)
                .is_some_and(|it| it.seat.is_some());
        if seated {
            self.go_away(ticket.id);
        }
        seated
    }

    /// The end of a ticket, which must not be used again.
    pub fn leave(&mut self, ticket: Ticket) {
        match ticket.connection {
            None => self.members.spectators -= 1,
            Some(_) if self.honours(ticket) => self.dismiss(ticket.id),
            Some(_) => {}
        }
    }

    pub(super) fn dismiss(&mut self, id: PlayerId) {
        self.end_run_of(id);
        self.members.remove(id);
    }

    fn end_run_of(&mut self, id: PlayerId) {
        if let Some(seat) = self.members.get(id).and_then(|member| member.seat) {
            self.end_run(seat);
        }
    }

    fn go_away(&mut self, id: PlayerId) {
        let Some(member) = self
            .members
            .get_mut(id)
            .filter(|it| it.away_since.is_none())
        else {
            return;
        };
        (member.away_since, self.stale) = (Some(self.clock), true);
        let on_board = member
            .seat
            .filter(|seat| self.game.snakes().contains_key(seat));
        match on_board {
            None => {}
            Some(_) if self.settings.solo => {}
            // Or pulling the cable would be a way to dodge.
            Some(seat) if member.was_lifted || self.round.is_some() => self.end_run(seat),
            Some(seat) => {
                (member.was_lifted, member.wants_snake) = (true, true);
                self.game.lift(seat);
            }
        }
    }

    pub(super) fn check_presence(&mut self) {
        let overdue = self
            .members
            .seated()
            .filter_map(|(id, _, member)| match member.away_since {
                _ if member.is_house_bot() => None,
                Some(since) => (self.clock - since > SEAT_HOLD).then_some((id, true)),
                None => (self.clock - member.heard_at > AWAY_AFTER).then_some((id, false)),
            });
        for (id, expired) in overdue.collect::<Vec<_>>() {
            if expired {
                self.dismiss(id)
            } else {
                self.go_away(id)
            }
        }
    }

    /// Those in line get free seats first, then the seats of bots, then those of idle players.
    pub(super) fn fill_seats(&mut self) {
        let period = self.game.period();
        for (_, member) in self
            .members
            .all_mut()
            .filter(|(_, it)| it.away_since.is_none())
        {
            let could_play = |seat| self.round.is_none() || self.game.snakes().contains_key(&seat);
            if member.seat.is_some_and(could_play) {
                member.idle += period;
            }
        }
        self.members.seat_from_line(self.clock);
        for _ in 0..self.members.line().len() {
            if let Some(id) = self.spare_bot() {
                self.dismiss(id);
            } else if let Some(id) = self.idlest() {
                self.end_run_of(id);
                self.members.send_to_back_of_line(id);
            } else {
                break;
            }
            self.members.seat_from_line(self.clock);
        }
        self.add_bots();
    }

    fn idlest(&self) -> Option<PlayerId> {
        let idle = self
            .members
            .seated()
            .filter(|(.., it)| it.idle >= IDLE_AFTER && it.away_since.is_none());
        idle.max_by_key(|(.., member)| member.idle)
            .map(|(id, ..)| id)
    }

    /// Bots alone do not keep a room open.
    pub fn is_empty(&self) -> bool {
        self.members.spectators == 0 && self.members.all().all(|(_, member)| member.is_house_bot())
    }

    pub fn listing(&self) -> Listing {
        Listing {
            name: self.info.name.clone(),
            mode: self.info.mode.clone(),
            rows: self.info.size.rows() as u8,
            cols: self.info.size.cols() as u8,
            tick_ms: self.info.tick_ms,
            wrap: self.info.wrap,
            seats: self.info.seats,
            players: self
                .members
                .seated()
                .filter(|(.., member)| !member.is_house_bot())
                .count() as u16,
            spectators: self.members.watching(),
        }
    }
}
