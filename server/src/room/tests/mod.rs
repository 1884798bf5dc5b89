//! Rooms, beaten by hand.

mod bots;
mod presence;
mod rounds;
mod simulation;

use snake_protocol::{
    BoardSize, Direction, Join, Role, Target, Token, Turn, Wishes, codec, limits::HOST_ROOM,
};

use super::*;
use crate::game::Snake;

const SECOND: Duration = Duration::from_secs(1);

struct Table {
    room: Room,
    feed: Feed,
    /// Those whose acknowledgements are getting through.
    talking: Vec<Ticket>,
    tokens_made: u128,
}

/// With no walls, a snake that nobody steers lives on.
fn endless() -> Wishes {
    Wishes {
        wrap: true,
        size: Some(BoardSize::of(100, 100)),
        ..Wishes::default()
    }
}

impl Table {
    fn new(wishes: Wishes, solo: bool, seed: u64) -> Self {
        let room = Room::new(
            Name::fitted("test"),
            wishes.settle(&HOST_ROOM, solo).unwrap(),
            false,
            Some(seed),
        );
        Self {
            room,
            feed: Feed::default(),
            talking: Vec::new(),
            tokens_made: 0,
        }
    }

    fn enter(&mut self, name: &str, role: Role, token: Option<Token>) -> Ticket {
        self.tokens_made += 1;
        let join = Join {
            name: Name::fitted(name),
            role,
            room: Target::Solo,
            wishes: Wishes::default(),
            token,
        };
        *self
            .talking
            .push_mut(self.room.join(&join, Token(self.tokens_made.to_be_bytes())))
    }

    fn join(&mut self, name: &str) -> Ticket {
        self.enter(name, Role::Person, None)
    }

    fn resume(&mut self, old: Ticket) -> Ticket {
        self.enter("whoever", Role::Person, Some(old.token))
    }

    fn fall_silent(&mut self, ticket: Ticket) {
        self.talking.retain(|&other| other != ticket);
    }

    fn drop_line(&mut self, ticket: Ticket) {
        self.fall_silent(ticket);
        assert!(self.room.hold_seat(ticket));
    }

    fn beat(&mut self) -> Duration {
        self.talking
            .retain(|&ticket| self.room.act(ticket, Intent::Ack(0)));
        self.room.beat(&mut self.feed)
    }

    fn wait(&mut self, time: Duration) {
        let until = self.room.clock + time;
        while self.room.clock < until {
            self.beat();
        }
    }

    fn seat(&self, ticket: Ticket) -> Option<Seat> {
        self.room.members.get(ticket.id)?.seat
    }

    fn snake(&self, ticket: Ticket) -> Option<&Snake> {
        self.room.game.snakes().get(&self.seat(ticket)?)
    }

    fn names(&self) -> Vec<&str> {
        self.room
            .members
            .seated()
            .map(|(.., member)| member.name.as_str())
            .collect()
    }

    /// Steers to the nearest fruit until one is eaten.
    fn eat(&mut self, ticket: Ticket) {
        while self.snake(ticket).is_none_or(|snake| snake.score == 0) {
            self.beat();
            let (game, snake) = (&self.room.game, self.snake(ticket).unwrap());
            let distance = |&way: &Direction| {
                game.fruit()
                    .iter()
                    .map(|&it| {
                        game.board()
                            .distance(it, game.board().step(snake.head(), way))
                    })
                    .min()
            };
            let way = Direction::ALL
                .into_iter()
                .filter(|&way| !snake.would_reverse(game.board(), way))
                .min_by_key(distance);
            self.room
                .act(ticket, Intent::Turn(Turn::next_tick(way.unwrap())));
        }
    }

    fn read(&self, cursor: &mut Cursor) -> Vec<Update> {
        let (bytes, mut updates) = (self.feed.read(cursor), Vec::new());
        let mut rest = &bytes[..];
        while let Some((length, after)) = rest.split_first_chunk() {
            let body;
            (body, rest) = after.split_at(u32::from_be_bytes(*length) as usize);
            updates.push(codec::decode(body).unwrap());
        }
        updates
    }
}

#[test]
fn a_reader_who_skips_frames_gets_the_latest_and_every_death_once() {
    let mut table = Table::new(Wishes::default(), false, 1);
    let (ada, _) = (table.join("ada"), table.join("bob"));
    let mut cursor = table.feed.cursor(ada.id);
    table.wait(8 * SECOND);
    let updates = table.read(&mut cursor);
    assert_eq!(
        updates
            .iter()
            .filter(|it| matches!(it, Update::Death(_)))
            .count(),
        2
    );
    assert!(matches!(updates.last(), Some(Update::Frame(frame)) if frame.tick == 80));
    table.beat();
    assert!(matches!(table.read(&mut cursor)[..], [Update::Frame(_)]));
    assert_eq!(table.read(&mut cursor), [Update::Heartbeat]);
}

#[test]
fn a_slow_tick_and_a_pause_are_filled_with_heartbeats() {
    let mut table = Table::new(
        Wishes {
            tick_ms: Some(600),
            ..endless()
        },
        true,
        1,
    );
    let ada = table.join("ada");
    assert_eq!(
        [(); 4].map(|()| table.beat().as_millis()),
        [250, 250, 100, 250]
    );
    table.room.act(ada, Intent::Pause(true));
    table.wait(5 * SECOND);
    assert_eq!((table.room.game.tick(), table.beat().as_millis()), (2, 250));
}

#[test]
fn only_a_solo_room_pauses_and_restarts() {
    for solo in [false, true] {
        let mut table = Table::new(endless(), solo, 1);
        let ada = table.join("ada");
        table.eat(ada);
        table.room.act(ada, Intent::Respawn);
        table.beat();
        table.room.act(ada, Intent::Pause(true));
        assert_eq!(
            (table.room.is_paused(), table.snake(ada).unwrap().score),
            (solo, u32::from(!solo))
        );
        assert_eq!(
            table
                .room
                .take_runs()
                .iter()
                .map(|run| run.score)
                .sum::<u32>(),
            u32::from(solo)
        );
    }
}
