//! The open rooms: finding one, making one, and listing them.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use snake_protocol::{
    Join, Listing, MAIN_ROOM, Name, Reason, Refusal, Role, RoomInfo, Settings, Target, Token,
    require,
};
use tokio::time::Instant;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Config,
    room::Room,
    settings::{self, GUEST_ROOM, HOST_ROOM},
    shared_room::{Membership, SharedRoom, first_on_grid},
    store::Scores,
};

/// Bots in all the rooms that remote clients have made.
const MAX_GUEST_BOTS: u16 = 256;

/// Rooms start on multiples of this. They stay spread over the tick, which keeps frames steady,
/// but many share each wake-up, which is most of what a frame costs beyond its write.
const START_SLOT: Duration = Duration::from_millis(10);

/// Even `main` exists only while someone is in it: that is how it does no work when empty, and how
/// it comes back after a panic.
pub struct Lobby {
    rooms: Mutex<Rooms>,
    config: Config,
    started: Instant,
    scores: Arc<Scores>,
    tasks: TaskTracker,
    shutdown: CancellationToken,
}

type Rooms = HashMap<RoomKey, Weak<SharedRoom>>;

#[derive(PartialEq, Eq, Hash)]
enum RoomKey {
    Named(String),
    /// Found only by its player's token.
    Solo([u8; 16]),
}

impl RoomKey {
    fn new(target: &Target, token: Token) -> Self {
        match target {
            Target::Shared { name, .. } => Self::Named(name.key()),
            Target::Solo => Self::Solo(token.0),
        }
    }

    fn is_main(&self) -> bool {
        matches!(self, Self::Named(name) if name == MAIN_ROOM)
    }
}

impl Lobby {
    pub fn new(
        config: Config,
        scores: Arc<Scores>,
        tasks: TaskTracker,
        shutdown: CancellationToken,
    ) -> Self {
        Self {
            rooms: Mutex::default(),
            config,
            started: Instant::now(),
            scores,
            tasks,
            shutdown,
        }
    }

    /// Joins the room asked for, making it if need be.
    pub fn join(&self, join: &Join) -> Result<Membership, Refusal> {
        require!(
            join.room != Target::Solo || join.role != Role::Spectator,
            "a solo game has no spectators"
        );
        let new_token = Token(rand::random());
        let mut rooms = self.rooms();

        let key = RoomKey::new(&join.room, join.token.unwrap_or(new_token));
        if let Some(room) = rooms.get(&key).and_then(Weak::upgrade)
            && let Some(membership) = room.join(join, new_token)
        {
            return Ok(membership);
        }
        self.open_room(&mut rooms, join, new_token)
    }

    fn open_room(
        &self,
        rooms: &mut Rooms,
        join: &Join,
        token: Token,
    ) -> Result<Membership, Refusal> {
        rooms.retain(|_, room| listing_if_open(room).is_some());
        let key = RoomKey::new(&join.room, token);
        let info = if key.is_main() {
            self.main_room()
        } else {
            let info = self.requested_room(join)?;
            self.check_capacity(rooms, &info.settings)?;
            info
        };

        let room = Room::new(info, self.config.seed)?;
        let (room, feed) = SharedRoom::new(room, self.scores.clone());
        let membership = room.join_first(join, token);
        rooms.insert(key, Arc::downgrade(&room));
        let first_beat = first_on_grid(self.started, START_SLOT, Instant::now());
        self.tasks
            .spawn(room.run(feed, first_beat, self.shutdown.clone()));
        Ok(membership)
    }

    fn main_room(&self) -> RoomInfo {
        RoomInfo {
            name: Name::sanitized(MAIN_ROOM),
            settings: self.config.main.clone(),
            private: false,
        }
    }

    fn requested_room(&self, join: &Join) -> Result<RoomInfo, Refusal> {
        let limits = if self.config.embedded {
            &HOST_ROOM
        } else {
            &GUEST_ROOM
        };
        let settings = settings::resolve(&join.options, limits, join.room == Target::Solo)?;
        Ok(match join.room.clone() {
            Target::Shared { name, private } => RoomInfo {
                name,
                settings,
                private,
            },
            Target::Solo => RoomInfo {
                name: Name::sanitized("solo"),
                settings,
                private: true,
            },
        })
    }

    fn check_capacity(&self, rooms: &Rooms, new_room: &Settings) -> Result<(), Refusal> {
        let mut room_count = 0;
        let mut bot_count = 0;
        for (key, room) in rooms {
            if !key.is_main()
                && let Some(room) = room.upgrade()
            {
                room_count += 1;
                bot_count += room.settings.bots;
            }
        }
        if room_count >= self.config.max_rooms {
            let text = "the server has all the rooms it allows; join one of them";
            return Err(Reason::Unavailable.because(text));
        }
        let spare_bots = MAX_GUEST_BOTS.saturating_sub(bot_count);
        if !self.config.embedded && new_room.bots > spare_bots {
            let text = format!("the server has only {spare_bots} bots to spare; ask for fewer");
            return Err(Reason::Unavailable.because(text));
        }
        Ok(())
    }

    /// The public rooms: `main`, and then the others by name.
    pub fn list(&self) -> Vec<Listing> {
        let RoomInfo { name, settings, .. } = self.main_room();
        let mut main = Listing {
            name,
            settings,
            players: 0,
            spectators: 0,
        };
        let mut listings = Vec::new();
        for (key, room) in self.rooms().iter() {
            match listing_if_open(room).flatten() {
                Some(listing) if key.is_main() => main = listing,
                Some(listing) => listings.push(listing),
                None => {}
            }
        }
        listings.sort_by_cached_key(|listing| listing.name.key());
        listings.insert(0, main);
        listings
    }

    fn rooms(&self) -> MutexGuard<'_, Rooms> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn listing_if_open(room: &Weak<SharedRoom>) -> Option<Option<Listing>> {
    room.upgrade()?.with_open(|room| room.listing())
}

#[cfg(test)]
mod tests {
    use snake_protocol::RoomOptions;

    use super::*;
    use crate::Engine;

    fn watch(engine: &Engine, room: &str) -> Membership {
        let join = Join {
            name: Name::sanitized("ada"),
            role: Role::Spectator,
            room: Target::public(room),
            options: RoomOptions::default(),
            token: None,
        };
        engine.services.lobby.join(&join).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn a_panic_ends_one_room_and_main_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::start(Config::new(folder.path().into()));
        let mut main = watch(&engine, MAIN_ROOM);
        let mut other = watch(&engine, "other");
        let room = main.room.clone();
        let fault = tokio::spawn(async move { room.with(|_| panic!("on purpose")) });
        assert!(fault.await.is_err());
        while main.feed.changed().await.is_ok() {}

        let mut main = watch(&engine, MAIN_ROOM);
        for _ in 0..5 {
            assert!(main.feed.changed().await.is_ok());
            assert!(other.feed.changed().await.is_ok());
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_session_that_panics_still_leaves_its_room() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::start(Config::new(folder.path().into()));
        let membership = watch(&engine, MAIN_ROOM);
        assert_eq!(engine.services.lobby.list()[0].spectators, 1);
        let session = tokio::spawn(async move {
            let _membership = membership;
            panic!("on purpose");
        });
        assert!(session.await.is_err());
        assert_eq!(engine.services.lobby.list()[0].spectators, 0);
    }
}
