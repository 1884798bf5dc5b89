//! The open rooms: finding one, opening one from its record, and listing them.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    net::{IpAddr, Ipv4Addr},
    sync::{Arc, LazyLock, Mutex, Weak},
    time::Duration,
};

use snake_protocol::{
    Listing, MAIN_ROOM, Name, Reason, Refusal, Role, RoomInfo, Target, Text, Token, name_of_copy,
    number_of_copy, require, settings::RoomLimits,
};
use tokio::{sync::Mutex as AsyncMutex, time::Instant};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    budget::{Budget, Permit, Shortfall, lock},
    config::Config,
    dismissals::Dismissals,
    overflow::{self, Placement},
    room::{self, Applicant, Quota, Room, record::Stored},
    shared_room::{Membership, SharedRoom, first_on_grid},
    stats::Stats,
    store::{Loaded, RoomStore, ScoreStore},
};

/// This many records can be read at once.
const RECORD_LOCKS: usize = 32;

/// Bots in all the rooms that remote clients have made.
const MAX_GUEST_BOTS: u32 = 256;
/// One address's rooms may have this many of them: enough for 32 people to play the arena.
const MAX_BOTS_PER_ADDRESS: u32 = 128;

/// The host's rooms are counted against this address, and so come out of nobody's share.
const HOST: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// Rooms start on multiples of this. They stay spread over the tick, which keeps frames steady,
/// but many share each wake-up, which is most of what a frame costs beyond its write.
const START_SLOT: Duration = Duration::from_millis(10);

/// Even `main` is open only while someone is in it: that is how it does no work when empty, and how
/// it comes back after a panic.
pub struct RoomRegistry {
    rooms: Mutex<Rooms>,
    /// A room's record is read or deleted under the lock that its name picks, so it cannot be out
    /// of date by the time that the room opens.
    record_locks: [AsyncMutex<()>; RECORD_LOCKS],
    hasher: RandomState,
    pub store: Arc<RoomStore>,
    pub dismissals: Arc<Dismissals>,
    room_budget: Budget,
    bot_budget: Budget,
    config: Config,
    started: Instant,
    stats: Arc<Stats>,
    tasks: TaskTracker,
    shutdown: CancellationToken,
}

type Rooms = HashMap<RoomKey, Weak<SharedRoom>>;

#[derive(PartialEq, Eq, Hash)]
enum RoomKey {
    /// Names that look alike lead to one room, so that none can pose as another.
    Named(String),
    /// Found only by its player's token.
    Solo([u8; 16]),
}

static MAIN_KEY: LazyLock<RoomKey> = LazyLock::new(|| RoomKey::named(&Name::sanitized(MAIN_ROOM)));

impl RoomKey {
    fn solo(token: Token) -> Self {
        Self::Solo(token.0)
    }

    fn named(name: &Name) -> Self {
        Self::Named(name.look_key())
    }

    fn is_main(&self) -> bool {
        *self == *MAIN_KEY
    }
}

/// This is the room that a client is to go to.
struct Destination {
    name: Name,
    /// The server has chosen a copy of `main` for them, and so pays for it.
    is_overflow: bool,
}

impl RoomRegistry {
    pub fn new(
        config: Config,
        scores: Arc<ScoreStore>,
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
            record_locks: Default::default(),
            hasher: RandomState::new(),
            store: Arc::new(RoomStore::new(&config, scores)),
            dismissals: Arc::default(),
            room_budget: Budget::new(config.max_rooms, config.max_rooms.div_ceil(2)),
            bot_budget: Budget::new(max_bots, MAX_BOTS_PER_ADDRESS),
            config,
            started: Instant::now(),
            stats,
            tasks,
            shutdown,
        }
    }

    /// Joins the room asked for, opening it if need be.
    pub async fn join(&self, applicant: &Applicant<'_>) -> Result<Membership, Refusal> {
        let join = applicant.join;
        join.name.check_fits("your name")?;
        let Target::Shared { name, private } = &join.room else {
            return self.join_solo(applicant);
        };
        name.check_fits("a room's name")?;
        require!(
            !self.is_copy_of_main(name) || !(*private || join.must_be_new) || join.token.is_some(),
            "{name} is a copy of {MAIN_ROOM}; give your room another name"
        );
        loop {
            let destination = self.destination(name, applicant);
            if let Some(joined) = self.join_if_open(&RoomKey::named(&destination.name), applicant) {
                return joined.inspect(|membership| explain_overflow(&destination, membership));
            }
            let _record = self.lock_record(&destination.name).await;
            if self.find(&destination.name).is_none() {
                let stored = self.load(&destination.name, applicant).await?;
                let is_stored = stored.as_ref().is_some_and(|one| one.name.is_some());
                if join.must_exist && !is_stored && !self.has_hosts_settings(name) {
                    return Err(Reason::Unavailable
                        .because(format!("there is no room called {name} just now")));
                }
                let joined = self.open_shared(&destination, stored, applicant);
                return joined.inspect(|membership| explain_overflow(&destination, membership));
            }
        }
    }

    /// Someone who has named no room goes to a copy of `main` rather than wait.
    fn destination(&self, named: &Name, applicant: &Applicant) -> Destination {
        let join = applicant.join;
        let seats_wanted = self.config.main.seats.min(join.overflow_seats.into());
        let may_overflow = self.config.overflows && join.role == Role::Person && seats_wanted > 0;
        let is_main = RoomKey::named(named).is_main();
        let mut name = match number_of_copy(named) {
            Some(number) => name_of_copy(number),
            None if is_main => Name::sanitized(MAIN_ROOM),
            None => named.clone(),
        };
        let mut is_overflow = false;
        if may_overflow && is_main {
            let mut copies = self.all();
            // An open copy has its plain name, so the other rooms' looks need not be worked out.
            copies.retain(|room| room.name.as_str().starts_with(MAIN_ROOM));
            copies.retain(|room| self.is_copy_of_main(&room.name));
            let copy =
                match overflow::place(applicant, seats_wanted.into(), self.find(named), &copies) {
                    Placement::Main => None,
                    Placement::Copy(name) => Some(name),
                    Placement::New if self.room_budget.try_take(HOST, 1).is_err() => None,
                    Placement::New => overflow::names().find(|name| self.find(name).is_none()),
                };
            is_overflow = copy.is_some();
            name = copy.unwrap_or(name);
        }
        Destination { name, is_overflow }
    }

    fn is_copy_of_main(&self, name: &Name) -> bool {
        self.config.overflows && number_of_copy(name).is_some()
    }

    fn has_hosts_settings(&self, name: &Name) -> bool {
        RoomKey::named(name).is_main() || self.is_copy_of_main(name)
    }

    async fn lock_record(&self, name: &Name) -> impl Sized {
        let hash = self.hasher.hash_one(name.look_key());
        self.record_locks[hash as usize % RECORD_LOCKS].lock().await
    }

    /// Returns None for a room of which nothing is ever stored.
    async fn load(
        &self,
        name: &Name,
        applicant: &Applicant<'_>,
    ) -> Result<Option<Stored>, Refusal> {
        let is_plain_main = self.has_hosts_settings(name) && !self.config.main.has_matches();
        if self.config.embedded || is_plain_main {
            return Ok(None);
        }
        let Loaded { stored, is_locked } = self.store.load(name).await;
        // A client that is reconnecting will try again, and has a match to lose.
        if is_locked && applicant.is_reconnecting() {
            return Err(Reason::Unavailable.because("the server cannot read its rooms just now"));
        }
        Ok(Some(stored))
    }

    fn open_shared(
        &self,
        destination: &Destination,
        stored: Option<Stored>,
        applicant: &Applicant,
    ) -> Result<Membership, Refusal> {
        let name = &destination.name;
        let key = RoomKey::named(name);
        let is_the_hosts = key.is_main() || destination.is_overflow;
        let payer = if is_the_hosts {
            HOST
        } else {
            applicant.origin.address
        };
        let mut quota = self.quota(payer);
        if self.has_hosts_settings(name) {
            quota.limits = RoomLimits::of(true);
            quota.hosts_settings = Some(self.config.main.clone());
        }
        if is_the_hosts {
            quota.free_bots = self.config.main.bots;
        }
        if !key.is_main() {
            quota.place = Some(self.take_place(payer)?);
        }
        let room = self.new_room(name, stored, quota, applicant)?;
        self.open(key, room, payer, applicant)
    }

    fn join_solo(&self, applicant: &Applicant) -> Result<Membership, Refusal> {
        require!(!applicant.is_spectator(), "a solo game has no spectators");
        if let Some(token) = applicant.join.token
            && let Some(joined) = self.join_if_open(&RoomKey::solo(token), applicant)
        {
            return joined;
        }
        let quota = Quota {
            place: Some(self.take_place(applicant.origin.address)?),
            ..self.quota(applicant.origin.address)
        };
        let room = self.new_room(&Name::sanitized("solo"), None, quota, applicant)?;
        self.open(
            RoomKey::solo(applicant.new_token),
            room,
            applicant.origin.address,
            applicant,
        )
    }

    fn new_room(
        &self,
        name: &Name,
        stored: Option<Stored>,
        quota: Quota,
        applicant: &Applicant,
    ) -> Result<Room, Refusal> {
        let is_remembered = stored.is_some();
        let mut stored = stored.unwrap_or_default();
        let info = RoomInfo {
            settings: room::opening_settings(applicant.join, &quota, &mut stored)?,
            name: stored.name.clone().unwrap_or_else(|| name.clone()),
            has_chat: self.config.has_chat,
        };
        let mut room = Room::new(info, self.config.seed, quota)?;
        if is_remembered {
            room.restore(stored);
        }
        Ok(room)
    }

    fn open(
        &self,
        key: RoomKey,
        mut room: Room,
        payer: IpAddr,
        applicant: &Applicant,
    ) -> Result<Membership, Refusal> {
        let handle = room.join(applicant)?;
        let (room, feed) =
            SharedRoom::new(room, payer, self.store.clone(), self.dismissals.clone());
        let membership = room.membership(handle);

        let mut rooms = lock(&self.rooms);
        // Before the map grows, it forgets the rooms that have closed.
        if rooms.len() == rooms.capacity() {
            rooms.retain(|_, room| room.strong_count() > 0);
            let open = rooms.len();
            rooms.reserve(open);
        }
        rooms.insert(key, Arc::downgrade(&room));
        let first_beat = first_on_grid(self.started, START_SLOT, Instant::now());
        self.tasks
            .spawn(room.run(feed, first_beat, self.stats.clone(), self.shutdown.clone()));
        Ok(membership)
    }

    fn quota(&self, payer: IpAddr) -> Quota {
        Quota {
            limits: RoomLimits::of(self.config.embedded),
            is_offline: self.config.embedded,
            hosts_settings: None,
            own_map: self.config.own_map.clone(),
            free_bots: 0,
            bots: self.bot_budget.empty_permit(payer),
            place: None,
        }
    }

    fn take_place(&self, payer: IpAddr) -> Result<Permit, Refusal> {
        self.room_budget.try_take(payer, 1).map_err(too_many_rooms)
    }

    fn join_if_open(
        &self,
        key: &RoomKey,
        applicant: &Applicant,
    ) -> Option<Result<Membership, Refusal>> {
        let shared = lock(&self.rooms).get(key)?.upgrade()?;
        let joined = shared.with_open(|room| room.join(applicant))?;
        Some(joined.map(|handle| shared.membership(handle)))
    }

    /// Finds a shared room, if it is open.
    pub fn find(&self, name: &Name) -> Option<Arc<SharedRoom>> {
        let shared = lock(&self.rooms).get(&RoomKey::named(name))?.upgrade()?;
        shared.with_open(|_| ())?;
        Some(shared)
    }

    /// Empties a room and deletes its record. Returns whether it had one.
    pub async fn close(&self, name: &Name, why: &Refusal) -> Result<bool, Text> {
        let _record = self.lock_record(name).await;
        if let Some(shared) = self.find(name) {
            shared.with(|room| room.close(why));
        }
        self.store.delete(name.clone()).await
    }

    /// This includes the private rooms and the solo ones.
    pub fn all(&self) -> Vec<Arc<SharedRoom>> {
        let rooms = lock(&self.rooms);
        rooms.values().filter_map(Weak::upgrade).collect()
    }

    /// The public rooms: `main`, the others by name, and last its overflow, which may be long.
    pub fn list(&self) -> Vec<Listing> {
        let mut main = Listing {
            name: Name::sanitized(MAIN_ROOM),
            settings: self.config.main.clone(),
            players: 0,
            spectators: 0,
        };
        let mut listings = Vec::new();
        for (key, room) in lock(&self.rooms).iter() {
            let listing = room
                .upgrade()
                .and_then(|room| room.with_open(|room| room.listing())?);
            match listing {
                Some(listing) if key.is_main() => main = listing,
                Some(listing) => listings.push(listing),
                None => {}
            }
        }
        listings.sort_by_cached_key(|one| (number_of_copy(&one.name), one.name.key()));
        listings.insert(0, main);
        listings
    }
}

fn explain_overflow(destination: &Destination, membership: &Membership) {
    if destination.is_overflow {
        let news = format!("{MAIN_ROOM} is full, so you are in {}", destination.name);
        let _ = membership.act(|room, member| room.tell(member, news));
    }
}

fn too_many_rooms(shortfall: Shortfall) -> Refusal {
    Reason::Unavailable.because(match shortfall {
        Shortfall::InAll { .. } => "the server has all the rooms it allows; join one of them",
        Shortfall::ForAddress { .. } => {
            "your address has made its share of the rooms; join one of them"
        }
    })
}

#[cfg(test)]
mod tests {
    use snake_protocol::Join;

    use super::*;
    use crate::Engine;

    async fn watch(engine: &Engine, room: &str) -> Membership {
        let join = Join::new(
            Name::sanitized("ada"),
            Role::Spectator,
            Target::public(room),
        );
        let rooms = &engine.services.rooms;
        let applicant = Applicant::local(&join, Token(rand::random()));
        rooms.join(&applicant).await.unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn no_room_can_pose_as_another() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::start(Config::new(folder.path().into()));
        assert_eq!(
            watch(&engine, "m\u{430}in").await.room.name.as_str(),
            MAIN_ROOM
        );
        let den = watch(&engine, "den").await;
        assert!(Arc::ptr_eq(
            &den.room,
            &watch(&engine, "D\u{415}N").await.room
        ));
    }

    #[tokio::test(start_paused = true)]
    async fn a_panic_ends_one_room_and_main_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::start(Config::new(folder.path().into()));
        let mut main = watch(&engine, MAIN_ROOM).await;
        let mut other = watch(&engine, "other").await;
        let room = main.room.clone();
        let fault = tokio::spawn(async move { room.with(|_| panic!("on purpose")) });
        assert!(fault.await.is_err());
        while main.feed.changed().await.is_ok() {}

        let mut main = watch(&engine, MAIN_ROOM).await;
        for _ in 0..5 {
            assert!(main.feed.changed().await.is_ok());
            assert!(other.feed.changed().await.is_ok());
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_session_that_panics_still_leaves_its_room() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::start(Config::new(folder.path().into()));
        let membership = watch(&engine, MAIN_ROOM).await;
        assert_eq!(engine.services.rooms.list()[0].spectators, 1);
        let session = tokio::spawn(async move {
            let _membership = membership;
            panic!("on purpose");
        });
        assert!(session.await.is_err());
        assert_eq!(engine.services.rooms.list()[0].spectators, 0);
    }
}
