//! The open rooms, and the task that keeps each one beating.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use snake_protocol::{
    Join, Listing, MAIN_ROOM, Name, Reason, Refusal, Role, Settings, Target, Token,
    limits::{GUEST_ROOM, HOST_ROOM},
    require,
};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};
use tracing::info;

use crate::{
    Config, Server,
    room::{Cursor, Feed, Room, Ticket},
};

/// Bots in all the rooms that remote clients have made.
const GUEST_BOTS: u16 = 256;

/// Rooms start on multiples of this. They stay spread over the tick, which keeps frames steady,
/// but many share each wake-up, which is most of what a frame costs beyond its write.
const SLOT: Duration = Duration::from_millis(10);

/// A room shared between its task and its sessions. Nothing waits while holding the lock.
pub struct LiveRoom {
    state: Mutex<Room>,
    feed: watch::Receiver<Feed>,
    pub settings: Settings,
}

impl LiveRoom {
    /// None once a panic has left the room's state in doubt.
    pub fn lock(&self) -> Option<MutexGuard<'_, Room>> {
        self.state.lock().ok()
    }

    /// A room that has once been empty stays closed.
    fn lock_if_open(&self) -> Option<MutexGuard<'_, Room>> {
        self.lock().filter(|room| !room.is_empty())
    }
}

/// All that a session needs of the room it has joined.
pub struct Place {
    pub room: Arc<LiveRoom>,
    pub ticket: Ticket,
    pub feed: watch::Receiver<Feed>,
    pub cursor: Cursor,
}

impl Place {
    fn new(room: &Arc<LiveRoom>, ticket: Ticket) -> Self {
        let mut feed = room.feed.clone();
        let cursor = feed.borrow_and_update().cursor(ticket.id);
        Self {
            room: room.clone(),
            ticket,
            feed,
            cursor,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Named(String),
    /// Found only by its player's token.
    Solo([u8; 16]),
}

impl Key {
    fn main() -> Self {
        Self::Named(MAIN_ROOM.into())
    }
}

/// Even `main` exists only while someone is in it: that is how it does no work when empty, and how
/// it comes back after a panic.
#[derive(Default)]
pub struct Lobby(Mutex<HashMap<Key, Weak<LiveRoom>>>);

impl Lobby {
    fn rooms(&self) -> MutexGuard<'_, HashMap<Key, Weak<LiveRoom>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Joins the room asked for, making it if need be.
    pub fn join(&self, server: &Arc<Server>, join: &Join) -> Result<Place, Refusal> {
        let token = Token(rand::random());
        let key = |token: Token| match &join.room {
            Target::Shared { name, .. } => Key::Named(name.key()),
            Target::Solo => Key::Solo(token.0),
        };
        require!(
            join.room != Target::Solo || join.role != Role::Spectator,
            "a solo game has no spectators"
        );
        let mut rooms = self.rooms();
        if let Some(live) = rooms
            .get(&key(join.token.unwrap_or(token)))
            .and_then(Weak::upgrade)
            && let Some(mut room) = live.lock_if_open()
        {
            return Ok(Place::new(&live, room.join(join, token)));
        }

        rooms.retain(|_, room| {
            room.upgrade()
                .is_some_and(|room| room.lock_if_open().is_some())
        });
        let (mut room, settings) = match &join.room {
            _ if key(token) == Key::main() => (main_room(&server.config), server.config.main),
            target => {
                let limits = if server.config.embedded {
                    &HOST_ROOM
                } else {
                    &GUEST_ROOM
                };
                let settings = join.wishes.settle(limits, *target == Target::Solo)?;
                check_space(server, &rooms, &settings)?;
                let (name, private) = match target {
                    Target::Shared { name, private } => (name.clone(), *private),
                    Target::Solo => (Name::fitted("solo"), true),
                };
                (
                    Room::new(name, settings, private, server.config.seed),
                    settings,
                )
            }
        };
        info!(room = room.info().name.as_str(), mode = %settings.mode, "room opened");
        let ticket = room.join(join, token);
        let (publisher, feed) = watch::channel(Feed::default());
        let live = Arc::new(LiveRoom {
            state: Mutex::new(room),
            feed,
            settings,
        });
        rooms.insert(key(token), Arc::downgrade(&live));
        let place = Place::new(&live, ticket);
        server
            .tasks
            .spawn(keep_beating(server.clone(), live, publisher));
        Ok(place)
    }

    /// The public rooms: `main`, and then the others by name.
    pub fn list(&self, server: &Server) -> Vec<Listing> {
        let listing = |room: &Weak<LiveRoom>| {
            room.upgrade()?
                .lock_if_open()
                .filter(|room| !room.info().private)
                .map(|room| room.listing())
        };
        let mut list: Vec<Listing> = self.rooms().values().filter_map(listing).collect();
        if !list.iter().any(|room| room.name.as_str() == MAIN_ROOM) {
            list.push(server.empty_main.clone());
        }
        list.sort_by_cached_key(|room| (room.name.as_str() != MAIN_ROOM, room.name.key()));
        list
    }
}

pub fn main_room(config: &Config) -> Room {
    Room::new(Name::fitted(MAIN_ROOM), config.main, false, config.seed)
}

fn check_space(
    server: &Server,
    rooms: &HashMap<Key, Weak<LiveRoom>>,
    new: &Settings,
) -> Result<(), Refusal> {
    let made = rooms
        .iter()
        .filter(|(key, _)| **key != Key::main())
        .filter_map(|(_, room)| room.upgrade());
    let (count, bots) = made.fold((0, 0), |(count, bots), room| {
        (count + 1, bots + room.settings.bots)
    });
    if count >= server.config.max_rooms {
        return Err(
            Reason::Unavailable.because("the server has all the rooms it allows; join one of them")
        );
    }
    if !server.config.embedded && bots + new.bots > GUEST_BOTS {
        let left = GUEST_BOTS - bots;
        return Err(Reason::Unavailable.because(format!(
            "the server has only {left} bots to spare; ask for fewer"
        )));
    }
    Ok(())
}

/// Ends when the room is empty or broken, or the server stops. Sessions see the feed close.
async fn keep_beating(server: Arc<Server>, live: Arc<LiveRoom>, feed: watch::Sender<Feed>) {
    let mut due =
        server.started + SLOT.mul_f64(server.started.elapsed().div_duration_f64(SLOT).ceil());
    let beats = async {
        loop {
            sleep_until(due).await;
            let mut wait = Duration::ZERO;
            match live.lock_if_open() {
                Some(mut room) => feed.send_modify(|feed| wait = room.beat(feed)),
                None => break,
            }
            server.record_runs(&live);
            due = next_beat(due, wait, Instant::now(), live.settings.solo);
        }
    };
    server.stopping.run_until_cancelled(beats).await;
    if let Some(mut room) = live.lock() {
        room.end_all_runs();
        info!(room = room.info().name.as_str(), "room closed");
    }
    server.record_runs(&live);
}

/// A shared room keeps to a fixed grid, and skips what it has missed rather than hurry through it.
/// A solo room has nobody to keep in step with, so none of its frames is ever short.
fn next_beat(last_due: Instant, wait: Duration, now: Instant, solo: bool) -> Instant {
    let mut due = if solo { now } else { last_due } + wait;
    let soonest = now + wait / 2;
    if due < soonest {
        due += wait.mul_f64((soonest - due).div_duration_f64(wait).ceil());
    }
    due
}

#[cfg(test)]
mod tests {
    use snake_protocol::Wishes;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_panic_ends_one_room_and_main_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let server = Server::start(Config::new(folder.path().into()));
        let join = |room| {
            let (name, room) = (Name::fitted("ada"), Target::public(room));
            let join = Join {
                name,
                role: Role::Spectator,
                room,
                wishes: Wishes::default(),
                token: None,
            };
            server.lobby.join(&server, &join).unwrap()
        };
        let (mut main, mut other) = (join(MAIN_ROOM), join("other"));
        let room = main.room.clone();
        let fault = tokio::spawn(async move { room.lock().map(|_held| panic!("on purpose")) });
        assert!(fault.await.is_err());
        while main.feed.changed().await.is_ok() {}

        let mut main = join(MAIN_ROOM);
        for _ in 0..5 {
            assert!(main.feed.changed().await.is_ok() && other.feed.changed().await.is_ok());
        }
    }

    #[test]
    fn beats_keep_to_the_grid_and_never_come_back_to_back() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let next =
            |late, solo| (next_beat(start, ms(100), start + ms(late), solo) - start).as_millis();
        assert_eq!(
            [0, 3, 50, 51, 99, 1020, 1080].map(|late| next(late, false)),
            [100, 100, 100, 200, 200, 1100, 1200]
        );
        assert_eq!([0, 3, 1020].map(|late| next(late, true)), [100, 103, 1120]);
    }
}
