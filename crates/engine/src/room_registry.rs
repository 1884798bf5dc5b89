//! The open rooms: finding one, making one, and listing them.

use std::{
    collections::{HashMap, HashSet},
    net::{IpAddr, Ipv4Addr},
    sync::{Arc, LazyLock, Mutex, Weak},
    time::Duration,
};

use snake_protocol::{
    Join, Listing, MAIN_ROOM, Name, Reason, Refusal, Role, RoomInfo, RoomOptions, Settings, Target,
    Token, require, settings::RoomLimits,
};
use tokio::time::Instant;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    budget::{Budget, Permit, Shortfall, limit_key, lock},
    config::Config,
    overflow::{self, Placement},
    room::{Applicant, BOOT_ID_BYTES, Quota, Room},
    settings,
    shared_room::{Membership, SharedRoom, first_on_grid},
    stats::Stats,
    store::ScoreStore,
};

/// Bots in all the rooms that remote clients have made.
const MAX_GUEST_BOTS: u32 = 256;
/// One address's rooms may have this many of them: enough for 32 people to play the arena.
const MAX_BOTS_PER_ADDRESS: u32 = 128;

/// The host's rooms are counted against this address, and so come out of nobody's share.
const HOST: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// Rooms start on multiples of this. They stay spread over the tick, which keeps frames steady,
/// but many share each wake-up, which is most of what a frame costs beyond its write.
const START_SLOT: Duration = Duration::from_millis(10);

/// Even `main` exists only while someone is in it: that is how it does no work when empty, and how
/// it comes back after a panic.
pub struct RoomRegistry {
    rooms: Mutex<Rooms>,
    /// The numbers of those that there have been, to which invitations may still lead.
    past_copies: Mutex<HashSet<u32>>,
    room_budget: Budget,
    bot_budget: Budget,
    config: Config,
    started: Instant,
    boot_id: [u8; BOOT_ID_BYTES],
    scores: Arc<ScoreStore>,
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
    fn new(target: &Target, token: Token) -> Self {
        match target {
            Target::Shared { name, .. } => Self::named(name),
            Target::Solo => Self::Solo(token.0),
        }
    }

    fn named(name: &Name) -> Self {
        Self::Named(name.look_key())
    }

    fn is_main(&self) -> bool {
        *self == *MAIN_KEY
    }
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
            past_copies: Mutex::default(),
            room_budget: Budget::new(config.max_rooms, config.max_rooms.div_ceil(2)),
            bot_budget: Budget::new(max_bots, MAX_BOTS_PER_ADDRESS),
            config,
            started: Instant::now(),
            boot_id: rand::random(),
            scores,
            stats,
            tasks,
            shutdown,
        }
    }

    pub fn new_token(&self) -> Token {
        let mut token = Token(rand::random());
        token.0[..BOOT_ID_BYTES].copy_from_slice(&self.boot_id);
        token
    }

    /// Joins the room asked for, making it if need be.
    pub fn join(&self, applicant: &Applicant) -> Result<Membership, Refusal> {
        let join = applicant.join;
        join.name.check_fits("your name")?;
        match &join.room {
            Target::Shared { name, .. } => name.check_fits("a room's name")?,
            Target::Solo => require!(
                join.role != Role::Spectator,
                "a solo game has no spectators"
            ),
        }
        let rooms = &mut *lock(&self.rooms);
        if let Some(joined) = self.join_overflow(applicant, rooms) {
            return joined;
        }
        let key = RoomKey::new(&join.room, join.token.unwrap_or(applicant.new_token));
        if let Some(joined) = join_if_open(&key, applicant, rooms) {
            return joined;
        }

        let key = RoomKey::new(&join.room, applicant.new_token);
        let from = applicant.address;
        let (info, quota) = if key.is_main() {
            (self.main_room(), self.quota(true, from))
        } else {
            let mut quota = self.quota(false, from);
            let info = match self.lost_copy_of_main(applicant) {
                Some(info) => {
                    quota.is_overflow = true;
                    quota.limits = RoomLimits::of(true);
                    info
                }
                None => self.requested_room(join, &quota)?,
            };
            quota.place = Some(self.take_room(from, rooms)?);
            (info, quota)
        };
        self.open_room(key, info, quota, applicant, rooms)
    }

    /// None if they are to go to the room that they have named, even if that means waiting.
    fn join_overflow(
        &self,
        applicant: &Applicant,
        rooms: &mut Rooms,
    ) -> Option<Result<Membership, Refusal>> {
        let join = applicant.join;
        let seats_wanted = self.config.main.seats.min(join.overflow_seats.into());
        let may_overflow = self.config.overflows && join.role == Role::Person && seats_wanted > 0;
        if !may_overflow || !RoomKey::new(&join.room, applicant.new_token).is_main() {
            return None;
        }
        let main = rooms.get(&MAIN_KEY).and_then(Weak::upgrade);
        let open = rooms.values().filter_map(Weak::upgrade);
        let copies: Vec<Arc<SharedRoom>> = open.filter(|room| room.is_overflow).collect();
        let joined = match overflow::place(applicant, seats_wanted.into(), main, &copies) {
            Placement::Main => return None,
            Placement::Back(name) => return join_if_open(&RoomKey::named(&name), applicant, rooms),
            Placement::Fullest(name) => join_if_open(&RoomKey::named(&name), applicant, rooms)?,
            Placement::New => self.open_overflow(applicant, rooms)?,
        };
        if let Ok(membership) = &joined {
            let news = format!(
                "{MAIN_ROOM} is full, so you are in {}",
                membership.room.name
            );
            let _ = membership.act(|room, member| room.tell(member, news));
        }
        Some(joined)
    }

    /// None if the server has no room to spare.
    fn open_overflow(
        &self,
        applicant: &Applicant,
        rooms: &mut Rooms,
    ) -> Option<Result<Membership, Refusal>> {
        let quota = Quota {
            is_overflow: true,
            place: Some(self.take_room(HOST, rooms).ok()?),
            ..self.quota(true, HOST)
        };
        let is_free = |name: &Name| {
            let room = rooms.get(&RoomKey::named(name)).and_then(Weak::upgrade);
            room.and_then(|room| room.with_open(|_| ())).is_none()
        };
        let info = RoomInfo {
            name: overflow::names().find(is_free)?,
            ..self.main_room()
        };
        lock(&self.past_copies).extend(overflow::number_of(&info.name));
        Some(self.open_room(RoomKey::named(&info.name), info, quota, applicant, rooms))
    }

    /// The overflow room that a client is reconnecting to or was invited to, if that has closed. The
    /// client could be pretending, so it pays for the room as for one of its own.
    fn lost_copy_of_main(&self, applicant: &Applicant) -> Option<RoomInfo> {
        let join = applicant.join;
        let Target::Shared {
            name,
            private: false,
        } = &join.room
        else {
            return None;
        };
        let number = overflow::number_of(name)?;
        let is_copy = if applicant.is_reconnecting() {
            join.options == RoomOptions::from(self.config.main.clone())
        } else {
            join.options == RoomOptions::default() && lock(&self.past_copies).contains(&number)
        };
        (self.config.overflows && is_copy).then(|| RoomInfo {
            name: name.clone(),
            ..self.main_room()
        })
    }

    fn open_room(
        &self,
        key: RoomKey,
        info: RoomInfo,
        quota: Quota,
        applicant: &Applicant,
        rooms: &mut Rooms,
    ) -> Result<Membership, Refusal> {
        // A room that has no place of its own is `main`. What it and its copies save is the host's.
        let is_the_hosts = quota.place.is_none() || quota.is_overflow;
        let made_by = if is_the_hosts {
            HOST
        } else {
            applicant.address
        };
        let mut room = Room::new(info, self.config.seed, quota)?;
        let handle = room.join(applicant)?;
        let (room, feed) = SharedRoom::new(room, made_by, self.scores.clone());
        let membership = room.membership(handle);

        // Before the map grows, it forgets the rooms that have closed.
        if rooms.len() == rooms.capacity() {
            rooms.retain(|_, room| room.strong_count() > 0);
            rooms.reserve(rooms.len());
        }
        rooms.insert(key, Arc::downgrade(&room));
        let first_beat = first_on_grid(self.started, START_SLOT, Instant::now());
        self.tasks
            .spawn(room.run(feed, first_beat, self.stats.clone(), self.shutdown.clone()));
        Ok(membership)
    }

    fn quota(&self, is_main: bool, from: IpAddr) -> Quota {
        Quota {
            limits: RoomLimits::of(is_main || self.config.embedded),
            is_offline: self.config.embedded,
            is_overflow: false,
            own_map: self.config.own_map.clone(),
            free_bots: if is_main { self.config.main.bots } else { 0 },
            bots: self.bot_budget.empty_permit(from),
            place: None,
        }
    }

    fn main_room(&self) -> RoomInfo {
        RoomInfo {
            name: Name::sanitized(MAIN_ROOM),
            settings: self.config.main.clone(),
            has_chat: self.config.has_chat,
        }
    }

    fn requested_room(&self, join: &Join, quota: &Quota) -> Result<RoomInfo, Refusal> {
        let solo = join.room == Target::Solo;
        let settings = settings::resolve(&quota.with_own_map(&join.options), quota.limits, solo)?;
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

    /// When rooms run short, the one that has been dormant longest makes way.
    fn take_room(&self, from: IpAddr, rooms: &Rooms) -> Result<Permit, Refusal> {
        let is_same_address = |room: &SharedRoom| limit_key(room.made_by) == limit_key(from);
        loop {
            let shortfall = match self.room_budget.try_take(from, 1) {
                Ok(permit) => return Ok(permit),
                Err(shortfall) => shortfall,
            };
            let is_short_in_all = matches!(shortfall, Shortfall::InAll { .. });
            let open = rooms.values().filter_map(Weak::upgrade);
            let would_help = open.filter(|room| is_short_in_all || is_same_address(room));
            let dormant =
                would_help.filter_map(|room| Some((room.with(|room| room.time_dormant())??, room)));
            let Some((_, oldest)) = dormant.max_by_key(|(time, _)| *time) else {
                return Err(too_many_rooms(shortfall));
            };
            oldest.with(Room::close);
        }
    }

    /// All of them, private and solo too.
    pub fn all(&self) -> Vec<Arc<SharedRoom>> {
        let rooms = lock(&self.rooms);
        rooms.values().filter_map(Weak::upgrade).collect()
    }

    /// The public rooms: `main`, the others by name, and last its overflow, which may be long.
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
                .and_then(|room| room.with_open(|room| room.listing())?);
            match listing {
                Some(listing) if key.is_main() => main = listing,
                Some(listing) => listings.push(listing),
                None => {}
            }
        }
        listings.sort_by_cached_key(|one| (overflow::number_of(&one.name), one.name.key()));
        listings.insert(0, main);
        listings
    }
}

fn join_if_open(
    key: &RoomKey,
    applicant: &Applicant,
    rooms: &Rooms,
) -> Option<Result<Membership, Refusal>> {
    let shared = rooms.get(key)?.upgrade()?;
    let joined = shared.with_open(|room| room.join(applicant))?;
    Some(joined.map(|handle| shared.membership(handle)))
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
    use super::*;
    use crate::Engine;

    fn watch(engine: &Engine, room: &str) -> Membership {
        let join = Join::new(
            Name::sanitized("ada"),
            Role::Spectator,
            Target::public(room),
        );
        let rooms = &engine.services.rooms;
        let applicant = Applicant::local(&join, rooms.new_token());
        rooms.join(&applicant).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn no_room_can_pose_as_another() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::start(Config::new(folder.path().into()));
        assert_eq!(watch(&engine, "m\u{430}in").room.name.as_str(), MAIN_ROOM);
        let den = watch(&engine, "den");
        assert!(Arc::ptr_eq(&den.room, &watch(&engine, "D\u{415}N").room));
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
        assert_eq!(engine.services.rooms.list()[0].spectators, 1);
        let session = tokio::spawn(async move {
            let _membership = membership;
            panic!("on purpose");
        });
        assert!(session.await.is_err());
        assert_eq!(engine.services.rooms.list()[0].spectators, 0);
    }
}
