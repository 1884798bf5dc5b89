//! The open rooms: finding one, making one, changing one within the limits, and listing them.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use snake_protocol::{
    Join, Listing, MAIN_ROOM, Name, Reason, Refusal, Role, RoomInfo, RoomOptions, Settings, Target,
    Token, Version, require,
};
use tokio::time::Instant;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Config,
    admission::{Budget, Permit, Shortfall, lock},
    room::{MemberHandle, Room},
    settings::{self, GUEST_ROOM, HOST_ROOM, RoomLimits},
    shared_room::{Membership, RoomPermits, SharedRoom, first_on_grid},
    stats::Stats,
    store::Scores,
};

/// Bots in all the rooms that remote clients have made.
const MAX_GUEST_BOTS: u32 = 256;
/// Of those, in the rooms that one address has made: enough for 32 people to play the arena.
const MAX_BOTS_PER_ADDRESS: u32 = 128;

/// Rooms start on multiples of this. They stay spread over the tick, which keeps frames steady,
/// but many share each wake-up, which is most of what a frame costs beyond its write.
const START_SLOT: Duration = Duration::from_millis(10);

/// Even `main` exists only while someone is in it: that is how it does no work when empty, and how
/// it comes back after a panic.
pub struct Lobby {
    rooms: Mutex<Rooms>,
    room_budget: Budget,
    bot_budget: Budget,
    config: Config,
    started: Instant,
    scores: Arc<Scores>,
    stats: Arc<Stats>,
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
        stats: Arc<Stats>,
        tasks: TaskTracker,
        shutdown: CancellationToken,
    ) -> Self {
        let max_bots = if config.embedded {
            u32::MAX
        } else {
            MAX_GUEST_BOTS
        };
        Self {
            rooms: Mutex::default(),
            room_budget: Budget::new(config.max_rooms, config.max_rooms.div_ceil(2)),
            bot_budget: Budget::new(max_bots, MAX_BOTS_PER_ADDRESS),
            config,
            started: Instant::now(),
            scores,
            stats,
            tasks,
            shutdown,
        }
    }

    /// Joins the room asked for, making it if need be.
    pub fn join(&self, join: &Join, version: Version, from: IpAddr) -> Result<Membership, Refusal> {
        join.name.check_width()?;
        match &join.room {
            Target::Shared { name, .. } => name.check_width()?,
            Target::Solo => require!(
                join.role != Role::Spectator,
                "a solo game has no spectators"
            ),
        }
        let new_token = Token(rand::random());
        let mut rooms = lock(&self.rooms);

        let key = RoomKey::new(&join.room, join.token.unwrap_or(new_token));
        if let Some(shared) = rooms.get(&key).and_then(Weak::upgrade)
            && let Some(joined) = shared.with_open(|room| {
                self.take_over_settings(&shared, room, join)?;
                room.join(join, version, new_token)
            })
        {
            return Ok(shared.membership(joined?));
        }

        // Before the map grows, it forgets the rooms that have closed.
        if rooms.len() == rooms.capacity() {
            rooms.retain(|_, room| room.strong_count() > 0);
            let open = rooms.len();
            rooms.reserve(open);
        }
        let key = RoomKey::new(&join.room, new_token);
        let membership = self.open_room(&key, join, version, new_token, from)?;
        rooms.insert(key, Arc::downgrade(&membership.room));
        Ok(membership)
    }

    fn open_room(
        &self,
        key: &RoomKey,
        join: &Join,
        version: Version,
        token: Token,
        from: IpAddr,
    ) -> Result<Membership, Refusal> {
        let info = if key.is_main() {
            self.main_room()
        } else {
            self.requested_room(join)?
        };
        let bots = self.bots_from_budget(&info.settings, key.is_main());
        let permits = RoomPermits {
            room: (!key.is_main()).then(|| self.take_room(from)).transpose()?,
            bots: self
                .bot_budget
                .try_take(from, bots)
                .map_err(too_many_bots)?,
        };

        let mut room = Room::new(info, self.config.seed)?;
        let handle = room.join(join, version, token)?;
        let (room, feed) = SharedRoom::new(room, from, permits, self.scores.clone());
        let membership = room.membership(handle);
        let first_beat = first_on_grid(self.started, START_SLOT, Instant::now());
        self.tasks
            .spawn(room.run(feed, first_beat, self.stats.clone(), self.shutdown.clone()));
        Ok(membership)
    }

    fn take_over_settings(
        &self,
        shared: &SharedRoom,
        room: &mut Room,
        join: &Join,
    ) -> Result<(), Refusal> {
        let wants_privacy = matches!(join.room, Target::Shared { private: true, .. });
        let has_options = join.options != RoomOptions::default();
        if shared.is_main || !room.takes_settings_from(join) {
            return Ok(());
        }
        let mut settings = if has_options {
            self.requested_room(join)?.settings
        } else {
            room.settings().clone()
        };
        settings.private = wants_privacy || room.settings().private;
        if settings == *room.settings() {
            return Ok(());
        }
        self.reconfigure(shared, room, settings)
    }

    /// At the owner's request. If it is refused, nothing has changed.
    pub fn change_settings(
        &self,
        shared: &SharedRoom,
        room: &mut Room,
        asker: MemberHandle,
        changes: &RoomOptions,
    ) -> Result<(), Refusal> {
        room.check_may_reconfigure(asker)?;
        let settings = settings::change(
            room.settings(),
            &self.with_own_map(changes),
            self.limits(shared.is_main),
        )?;
        self.reconfigure(shared, room, settings)
    }

    fn reconfigure(
        &self,
        shared: &SharedRoom,
        room: &mut Room,
        settings: Settings,
    ) -> Result<(), Refusal> {
        let mut permits = lock(&shared.permits);
        let mut pay_for = |settings: &Settings| match &mut *permits {
            Some(permits) => {
                let bots = self.bots_from_budget(settings, shared.is_main);
                self.bot_budget.try_resize(&mut permits.bots, bots)
            }
            None => Ok(()),
        };
        pay_for(&settings).map_err(too_many_bots)?;
        let reconfigured = room.reconfigure(settings);
        // If the room has refused, this puts the budget back as it was.
        pay_for(room.settings()).map_err(too_many_bots)?;
        Ok(reconfigured?)
    }

    /// A map comes from a client as a name. If that is the name of the host's own, this fills it in.
    fn with_own_map(&self, options: &RoomOptions) -> RoomOptions {
        let mut options = options.clone();
        if options.map == self.config.own_map {
            options.map.clone_from(&self.config.own_map);
        }
        options
    }

    fn limits(&self, is_main: bool) -> &'static RoomLimits {
        if is_main || self.config.embedded {
            &HOST_ROOM
        } else {
            &GUEST_ROOM
        }
    }

    /// Those that the host has given `main` are free.
    fn bots_from_budget(&self, settings: &Settings, is_main: bool) -> u32 {
        let free = if is_main { self.config.main.bots } else { 0 };
        settings.bots.saturating_sub(free).into()
    }

    fn main_room(&self) -> RoomInfo {
        RoomInfo {
            name: Name::sanitized(MAIN_ROOM),
            settings: self.config.main.clone(),
            has_chat: self.config.has_chat,
        }
    }

    fn requested_room(&self, join: &Join) -> Result<RoomInfo, Refusal> {
        let solo = join.room == Target::Solo;
        let settings =
            settings::resolve(&self.with_own_map(&join.options), self.limits(false), solo)?;
        let (name, private) = match join.room.clone() {
            Target::Shared { name, private } => (name, private),
            Target::Solo => (Name::sanitized("solo"), true),
        };
        Ok(RoomInfo {
            name,
            settings: Settings {
                private,
                ..settings
            },
            has_chat: self.config.has_chat,
        })
    }

    fn take_room(&self, from: IpAddr) -> Result<Permit, Refusal> {
        self.room_budget.try_take(from, 1).map_err(|shortfall| {
            Reason::Unavailable.because(match shortfall {
                Shortfall::InAll { .. } => {
                    "the server has all the rooms it allows; join one of them"
                }
                Shortfall::ForAddress { .. } => {
                    "your address has made its share of the rooms; join one of them"
                }
            })
        })
    }

    /// All of them, private and solo too.
    pub fn rooms(&self) -> Vec<Arc<SharedRoom>> {
        let rooms = lock(&self.rooms);
        rooms.values().filter_map(Weak::upgrade).collect()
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
        for (key, room) in lock(&self.rooms).iter() {
            let listing = room
                .upgrade()
                .and_then(|room| room.with_open(|room| room.listing()));
            match listing.filter(|listing| !listing.settings.private) {
                Some(listing) if key.is_main() => main = listing,
                Some(listing) => listings.push(listing),
                None => {}
            }
        }
        listings.sort_by_cached_key(|listing| listing.name.key());
        listings.insert(0, main);
        listings
    }
}

fn too_many_bots(shortfall: Shortfall) -> Refusal {
    Reason::Unavailable.because(match shortfall {
        Shortfall::InAll { left } => {
            format!("the server has only {left} bots to spare; ask for fewer")
        }
        Shortfall::ForAddress { left } => {
            format!("your address has only {left} bots left of its share; ask for fewer")
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Engine;

    fn watch(engine: &Engine, room: &str) -> Membership {
        let join = Join::new(
            Name::sanitized("ada"),
            Role::Spectator,
            Target::public(room),
        );
        engine
            .services
            .lobby
            .join(&join, Version::NEWEST, [127, 0, 0, 1].into())
            .unwrap()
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
