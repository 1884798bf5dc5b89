//! Whole evenings of guests who sleep, reload and share names. After each thing that one does, and
//! after each beat, the rules about players in `docs/rules.md` must hold. A failure names its seed,
//! which repeats it.

use std::collections::{BTreeMap, BTreeSet};

use super::{simulation::one_in, *};

const SEEDS: u64 = 24;
const LENGTH: Duration = Duration::from_secs(45 * 60);
/// Of a long tick, so that an evening takes few beats.
const BEAT: Duration = Duration::from_millis(250);
const SEATS: u16 = 4;

/// An index into the guests.
type Who = usize;

struct Guest {
    join: Join,
    address: u8,
    /// Until they leave, or the room has forgotten them.
    handle: Option<MemberHandle>,
    sleep: Option<Sleep>,
    last_key: Duration,
}

#[derive(Clone, Copy)]
struct Sleep {
    since: Duration,
    /// The part of it that was not in a pause.
    counted: Duration,
    until: Duration,
}

/// Two share a key, and three share a name.
fn guests() -> Vec<Guest> {
    let script = Join {
        role: Role::Script,
        ..on_device(5, "bot")
    };
    let joins = [
        on_device(1, "ada"),
        on_device(1, "kid"),
        on_device(2, "sam"),
        on_device(3, "sam"),
        script,
        joining("sam", Role::Person),
        joining("eve", Role::Person),
    ];
    let guest = |(address, join)| Guest {
        join,
        address,
        handle: None,
        sleep: None,
        last_key: Duration::ZERO,
    };
    (1..).zip(joins).map(guest).collect()
}

/// What the rules are about, at one moment.
struct View {
    seated: BTreeSet<Who>,
    waiting: BTreeSet<Who>,
    controller: Option<Who>,
    state: Option<MatchState>,
    is_locked: bool,
    has_contestants: bool,
}

struct Evening {
    test: TestRoom,
    rng: GameRng,
    guests: Vec<Guest>,
    options: RoomOptions,
    // What the room should think, worked out apart from it.
    owner: Option<Who>,
    /// The last who had the controls while awake.
    last_controller: Option<Who>,
    wins: BTreeMap<Who, u32>,
    let_past_lock: BTreeSet<Who>,
    said_at: BTreeMap<u128, Vec<Duration>>,
    has_had_a_match: bool,
    /// Those who are due an explanation at the next frame.
    puzzled: BTreeMap<Who, &'static str>,
    cursor: Cursor,
    /// This goes on while the room is closed.
    now: Duration,
    coverage: BTreeMap<&'static str, usize>,
}

impl Evening {
    fn new(seed: u64) -> Self {
        let mut rng = GameRng::new(Some(seed));
        let options = RoomOptions {
            seats: Some(SEATS),
            tick_ms: Some(BEAT.as_millis() as u16),
            size: Some(BoardSize::of(12, 16)),
            ..first_to(3, [Mode::Royale, Mode::Trail][rng.below(2)].clone())
        };
        let mut test = TestRoom::new(RoomOptions::default(), false, seed);
        if seed.is_multiple_of(2) {
            test.join_as("wall", Role::Spectator, None);
        }
        Self {
            cursor: test.feed.cursor(PlayerId(0)),
            now: Duration::ZERO,
            test,
            rng,
            guests: guests(),
            options,
            owner: None,
            last_controller: None,
            wins: BTreeMap::new(),
            let_past_lock: BTreeSet::new(),
            said_at: BTreeMap::new(),
            has_had_a_match: false,
            puzzled: BTreeMap::new(),
            coverage: BTreeMap::new(),
        }
    }

    fn saw(&mut self, what: &'static str) {
        *self.coverage.entry(what).or_default() += 1;
    }

    fn player(&self, who: Who) -> Option<&Player> {
        self.test.room.members.get(self.guests[who].handle?.id)
    }

    fn who_is(&self, id: PlayerId) -> Option<Who> {
        let mut guests = self.guests.iter();
        guests.position(|guest| guest.handle.is_some_and(|handle| handle.id == id))
    }

    fn is_awake(&self, who: Who) -> bool {
        self.player(who).is_some() && self.guests[who].sleep.is_none()
    }

    fn view(&self) -> View {
        let members = &self.test.room.members;
        let seated = members.seats.players();
        let waiting = members.line.waiting();
        View {
            seated: seated.filter_map(|one| self.who_is(one.id)).collect(),
            waiting: waiting.filter_map(|one| self.who_is(one.id)).collect(),
            controller: ownership::controller(members).and_then(|one| self.who_is(one.id)),
            state: self
                .test
                .room
                .play
                .matches()
                .map(play::match_room::MatchRoom::state),
            is_locked: self.test.room.play.is_locked(),
            has_contestants: members
                .all()
                .filter(|one| one.has_played)
                .any(|one| !one.is_away()),
        }
    }

    // What guests do

    fn act(&mut self, who: Who) {
        let now = self.now;
        // In some stretches everyone drifts off, and the room is left empty.
        let is_lull = (now.as_secs() / 600) % 4 == 2;
        match (self.guests[who].sleep, self.guests[who].handle) {
            (Some(sleep), _) if now >= sleep.until => self.arrive(who),
            (Some(_), _) => {}
            (None, None) if !is_lull && one_in(100, &mut self.rng) => self.arrive(who),
            (None, None) => {}
            (None, Some(handle)) if one_in(if is_lull { 100 } else { 1500 }, &mut self.rng) => {
                self.test.room.leave(handle);
                self.guests[who].handle = None;
            }
            (None, Some(handle)) if one_in(700, &mut self.rng) => {
                self.test.lose_connection(handle);
                let seconds = self.rng.choose(&[0, 5, 20, 45, 150, 700]).unwrap();
                self.guests[who].sleep = Some(Sleep {
                    since: now,
                    counted: Duration::ZERO,
                    until: now + seconds * SECOND,
                });
            }
            (None, Some(handle)) => self.press_a_key(who, handle),
        }
    }

    /// A room that has closed keeps only its settings and its owner.
    fn note_any_closing(&mut self) {
        if self.test.room.is_open() {
            return;
        }
        for guest in &mut self.guests {
            guest.handle = None;
        }
        self.last_controller = None;
        self.wins.clear();
        self.said_at.clear();
        self.puzzled.clear();
        self.has_had_a_match = false;
        if self.owner.is_some() {
            self.saw("an empty room");
        }
    }

    fn arrive(&mut self, who: Who) {
        let before = self.view();
        let settings = self.test.room.settings().clone();
        let held = self.player(who).map(|player| player.id);
        let old = self.guests[who].handle;
        let mut join = self.guests[who].join.clone();
        // Without its token, it is a reload or a new tab.
        join.token = old
            .map(|old| old.token)
            .filter(|_| one_in(2, &mut self.rng));
        if join.token.is_some() || one_in(3, &mut self.rng) {
            join.options = self.options.clone();
            join.options.first_to = Some(2 + self.rng.below(2) as u16);
        }
        if join.token.is_some() && before.state.is_none() {
            join.options = RoomOptions::default();
        }
        let was_closed = !self.test.room.is_open();
        let is_vacant = !self.test.room.members.has_players();
        let address = [192, 0, 2, self.guests[who].address];
        let joined = self.test.try_join_from(address, &join);
        let now = self.now;
        let guest = &mut self.guests[who];
        guest.sleep = None;
        guest.last_key = now;
        guest.handle = joined.as_ref().ok().copied();

        let brings_settings = join.options.first_to.is_some() && join.token.is_none();
        if was_closed {
            self.cursor = self.test.feed.cursor(PlayerId(0));
        }
        if before.state.is_none() && self.view().state.is_some() {
            self.check_upgrade(who, &before);
        } else if before.state.is_some() && brings_settings && is_vacant {
            assert_eq!(
                Some(self.test.room.settings().first_to),
                join.options.first_to,
                "rule 4"
            );
            self.become_maker(who, "a room made afresh");
        } else if before.state.is_some() {
            assert_eq!(*self.test.room.settings(), settings, "rule 4");
            let may_enter =
                !before.is_locked || self.let_past_lock.contains(&who) || self.owner == Some(who);
            assert_eq!(joined.is_ok(), may_enter, "rules 1 and 3: the lock");
        }
        let Ok(handle) = joined else {
            return self.saw("a lock that held");
        };
        self.test.listen(handle);
        if let Some(id) =
            held.filter(|_| join.key.is_some() || join.token.is_some() || before.state.is_some())
        {
            assert_eq!(handle.id, id, "rule 1: the same place");
            assert!(!self.test.room.is_current(old.unwrap()), "rule 1");
            self.saw("a place taken back");
        }
    }

    fn has_record(&self, who: Who) -> bool {
        let guest = &self.guests[who];
        let origin = Origin::tcp([192, 0, 2, guest.address].into());
        let applicant = Applicant::new(&guest.join, origin, Token([0; 16]), None);
        let mut former = self.test.room.members.former.iter();
        former.any(|one| one.has_played && one.may_pass_lock && one.is(applicant.profile.identity))
    }

    fn check_upgrade(&mut self, who: Who, before: &View) {
        let mut earlier = before.seated.iter().chain(&before.waiting);
        assert!(
            earlier.all(|&one| self.player(one).is_some()),
            "rule 4: everyone stays"
        );
        let has_contest =
            before.seated.len() > 1 && before.seated.iter().any(|&one| !self.is_person(one));
        assert!(!has_contest, "rule 4: a script's game is left alone");
        // Until now, a seat was held for only 30 seconds.
        for one in 0..self.guests.len() {
            if self.player(one).is_none() {
                self.guests[one].handle = None;
            }
        }
        self.become_maker(who, "an early guest's room upgraded");
    }

    fn become_maker(&mut self, who: Who, how: &'static str) {
        self.owner = Some(who);
        self.last_controller = None;
        self.wins.clear();
        self.has_had_a_match = false;
        self.saw(how);
    }

    fn is_person(&self, who: Who) -> bool {
        self.guests[who].join.role == Role::Person
    }

    fn press_a_key(&mut self, who: Who, handle: MemberHandle) {
        let target = self.rng.below(self.guests.len());
        let name = self.player(target).map(|player| player.name.clone());
        let number = self.rng.below(1200);
        // The first guest is often busy with something else.
        let is_distracted = who == 0 && (self.now.as_secs() / 300).is_multiple_of(2);
        let intent = match (number, name) {
            _ if is_distracted => return,
            (0..100, _) => turn(self.rng.choose(&Direction::ALL).unwrap()),
            (100..130, _) => Intent::Ready(true),
            (130..133, _) => Intent::Pause(true),
            (133..160, _) => Intent::Pause(false),
            (160..162, _) => Intent::Lock(true),
            (162..166, _) => Intent::Lock(false),
            (166..168, _) => Intent::End,
            (168..170, Some(name)) => Intent::Kick(name),
            (170..173, Some(name)) => Intent::HandOver(name),
            (173..183, _) => Intent::Set(RoomOptions {
                first_to: Some(2 + number as u16 % 2),
                ..RoomOptions::default()
            }),
            (183..500, _) => Intent::Say("hi".into()),
            _ => return,
        };
        self.guests[who].last_key = self.now;
        let settings = self.test.room.settings().clone();
        let was_locked = self.view().is_locked;
        if self.test.try_send(handle, intent.clone()).is_err() {
            return;
        }
        match intent {
            Intent::Say(_) => self.check_chat(who),
            Intent::Lock(true) if !was_locked => {
                let is_in = |&one: &Who| self.player(one).is_some() || self.has_record(one);
                self.let_past_lock = (0..self.guests.len()).filter(is_in).collect();
            }
            Intent::Kick(_) => {
                assert_ne!(self.owner, Some(target), "rule 3: the owner was removed");
                self.guests[target].handle = None;
                self.wins.remove(&target);
                self.let_past_lock.remove(&target);
            }
            Intent::HandOver(_) => {
                assert_eq!(self.owner, Some(who), "rule 3: a stand-in handed over");
                self.owner = Some(target);
                self.saw("a room handed over");
            }
            Intent::Set(_) if settings != *self.test.room.settings() => {
                let players: Vec<&Player> = self.test.room.members.all().collect();
                let is_ready = |one: &Player| one.is_person() && one.is_ready();
                assert!(!players.into_iter().any(is_ready), "rule 5: still ready");
                self.saw("a change of settings");
            }
            _ => {}
        }
    }

    fn check_chat(&mut self, who: Who) {
        let guest = &self.guests[who];
        let key = guest.join.key.map(|key| u128::from_be_bytes(key.0));
        let now = self.now;
        let said = self
            .said_at
            .entry(key.unwrap_or(100 + who as u128))
            .or_default();
        said.retain(|&time| now - time < 10 * SECOND);
        said.push(now);
        assert!(said.len() <= 10, "rule 1: a key's chat allowance");
    }

    // What must hold

    fn beat(&mut self) {
        let before = self.view();
        let holds_stand_still = self.test.room.clock.stops_holds();
        let wait = self.test.beat();
        let mut cursor = std::mem::replace(&mut self.cursor, self.test.feed.cursor(PlayerId(0)));
        for update in self.test.read(&mut cursor) {
            self.on_update(update);
        }
        self.cursor = cursor;
        if before.state.is_some() {
            self.check_changes(&before);
            self.check_controls();
            self.check_holds(&before);
            self.check_ownership();
            self.check_match(&before);
        }
        self.now += wait;
        let counted = if holds_stand_still {
            Duration::ZERO
        } else {
            wait
        };
        for sleep in self
            .guests
            .iter_mut()
            .filter_map(|guest| guest.sleep.as_mut())
        {
            sleep.counted += counted;
        }
        for (who, change) in std::mem::take(&mut self.puzzled) {
            if let Some(handle) = self.guests[who].handle.filter(|_| self.is_awake(who)) {
                assert!(
                    !self.test.take_notices(handle).is_empty(),
                    "rule 6: {who} was not told of {change}"
                );
                self.saw("an explanation");
            }
        }
        for listener in &mut self.test.listeners {
            listener.notices.clear();
        }
        assert_eq!(simulation::check(&self.test.room), Ok(()));
    }

    fn on_update(&mut self, update: Update) {
        let matches = self.test.room.play.matches();
        // A match that ends early names its champion, which is no win.
        let is_a_round = matches.is_some_and(|matches| matches.early_end.is_none());
        if let Update::Outcome(Outcome::Winner(id)) = update
            && let Some(who) = self.who_is(id).filter(|_| is_a_round)
        {
            *self.wins.entry(who).or_default() += 1;
        }
    }

    /// The controls may change hands twice between frames, which needs no explaining.
    fn check_controls(&mut self) {
        if let Some(new) = self.view().controller.filter(|&new| self.is_awake(new))
            && let Some(old) = self.last_controller.replace(new).filter(|&old| old != new)
        {
            self.puzzled
                .extend(self.is_awake(old).then_some((old, "losing the controls")));
            self.puzzled.insert(new, "gaining the controls");
        }
    }

    /// Rules 5 and 6 are about what has just happened.
    fn check_changes(&mut self, before: &View) {
        let now = self.view();
        for &who in before.seated.difference(&now.seated) {
            if self.player(who).is_some() {
                self.puzzled.insert(who, "a lost seat");
            }
        }
        if let Some(results) = self.test.take_match_results() {
            let champion = self.test.room.members.named(&champions(&results)[0]);
            assert!(champion.is_some_and(|one| !one.is_away()), "rule 5");
            self.saw("a champion");
        }
        let is_rematch = before.state == Some(MatchState::Done) && now.state != before.state;
        let has_ended = before.state != now.state && now.state == Some(MatchState::Lobby);
        if !has_ended && !is_rematch {
            return;
        }
        self.wins.clear();
        // A match that all its players have left ends unremarked, since the rest never played in it.
        if before.state == Some(MatchState::Playing) && before.has_contestants {
            self.puzzled.extend(
                now.seated
                    .intersection(&before.seated)
                    .map(|&who| (who, "an early end")),
            );
            self.saw("a match without a champion");
        }
        if !now.is_locked && !before.waiting.is_empty() {
            let due = before.waiting.len().min(usize::from(SEATS / 2));
            assert!(
                before.waiting.intersection(&now.seated).count() >= due,
                "rule 5"
            );
            self.saw("a turn for someone in line");
        }
    }

    /// This is rule 2.
    fn check_holds(&mut self, before: &View) {
        let now = self.view();
        let members = &self.test.room.members;
        let ghosts = members.all().filter(|one| self.who_is(one.id).is_none());
        assert_eq!(ghosts.count(), 0, "rule 1: a ghost");
        for who in 0..self.guests.len() {
            let guest = &self.guests[who];
            let Some(sleep) = guest.sleep.filter(|_| guest.handle.is_some()) else {
                continue;
            };
            let is_held = self.player(who).is_some();
            let is_close_call = sleep.counted.abs_diff(10 * MINUTE) < SECOND;
            let should_be_held = sleep.counted <= 10 * MINUTE;
            assert!(
                is_close_call || is_held == should_be_held,
                "rule 2: {who}'s place after {:?}",
                sleep.counted
            );
            let is_overdue = sleep.counted > 30 * SECOND;
            assert!(
                !(is_overdue && now.seated.contains(&who) && !now.waiting.is_empty()),
                "rule 2: a seat held too long"
            );
            let is_lobby = now.state == Some(MatchState::Lobby);
            if before.seated.contains(&who) && !now.seated.contains(&who) && is_held {
                assert!(
                    !before.waiting.is_empty() && (is_overdue || is_lobby),
                    "rule 2: a seat lost early"
                );
                self.saw("a sleeper's seat taken");
            }
            assert!(
                before.seated.contains(&who) || !now.seated.contains(&who),
                "rule 2: a sleeper was seated"
            );
        }
    }

    /// This is rule 3.
    fn check_ownership(&mut self) {
        let now = self.view();
        let is_candidate = |&&one: &&Who| self.is_person(one);
        let people = now.seated.iter().filter(is_candidate).count();
        if self.owner.is_some_and(|owner| !self.is_person(owner)) {
            let ownership = self.test.room.members.ownership;
            let is_owner = |&one: &Who| {
                self.player(one)
                    .and_then(Player::identity)
                    .is_some_and(|identity| ownership.belongs_to(identity))
            };
            self.owner = (0..self.guests.len()).find(is_owner).or(self.owner);
        }
        let Some(owner) = self.owner else {
            return;
        };
        if self.is_awake(owner) {
            assert_eq!(now.controller, Some(owner), "rule 3");
            let is_anyone_awake = now.seated.iter().filter(|one| self.is_awake(**one)).count() > 0;
            assert!(
                self.is_person(owner) || people == 0 || !is_anyone_awake,
                "rule 3: a script outranks a person"
            );
        } else if now.controller.is_some_and(|one| one != owner) {
            self.saw("a stand-in");
        }
    }

    /// These are rules 1 to 3, as they bear on a match.
    fn check_match(&mut self, before: &View) {
        let now = self.view();
        if now.state != Some(MatchState::Playing) {
            return;
        }
        let owners_sleep = self
            .owner
            .filter(|&owner| self.player(owner).is_some())
            .and_then(|owner| self.guests[owner].sleep);
        if let Some(sleep) =
            owners_sleep.filter(|_| !self.has_had_a_match && before.state != now.state)
        {
            let idle_since = self.guests[self.owner.unwrap()].last_key.min(sleep.since);
            assert!(
                self.now - idle_since >= 2 * MINUTE,
                "rule 3: the first match did not wait"
            );
        }
        self.has_had_a_match = true;
        for player in self.test.roster() {
            let Some(who) = self.who_is(player.id) else {
                continue;
            };
            assert_eq!(
                player.wins,
                self.wins.get(&who).copied().unwrap_or(0),
                "rule 1: {who}'s wins"
            );
        }
        let awake = now.seated.iter().filter(|&&one| self.is_awake(one)).count();
        if awake < 2 && now.seated.len() >= 2 {
            assert!(
                self.test.room.is_paused() && !self.test.note().is_empty(),
                "rule 2: no wait"
            );
            self.saw("a wait for a rival");
        }
    }

    fn run(&mut self) {
        while self.now < LENGTH {
            for who in 0..self.guests.len() {
                let before = self.view();
                let was_open = self.test.room.is_open();
                self.act(who);
                if before.state.is_some() && was_open {
                    self.check_changes(&before);
                }
                self.note_any_closing();
            }
            if self.test.room.is_open() {
                self.beat();
                self.note_any_closing();
            } else {
                self.now += BEAT;
            }
        }
    }
}

#[test]
fn the_rules_about_players_hold_all_evening() {
    let mut coverage: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in 0..SEEDS {
        // It is shown only if the test fails.
        println!("seed {seed}");
        let mut evening = Evening::new(seed);
        evening.run();
        for (what, count) in evening.coverage {
            *coverage.entry(what).or_default() += count;
        }
    }
    println!("{coverage:#?}");
    assert_eq!(coverage.len(), 14);
    assert!(coverage.values().all(|&count| count >= 3));
}
