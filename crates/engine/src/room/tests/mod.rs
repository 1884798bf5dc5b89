//! Rooms, with their beats called by hand.

mod bots;
mod chat;
mod colours;
mod crashes;
mod disk;
mod evenings;
mod game_night;
mod matches;
mod owner;
mod parties;
mod points;
mod presence;
mod restarts;
mod rounds;
mod simulation;
mod stalls;

use std::time::Duration;

use disk::Disk;
use snake_protocol::{
    connection::Acknowledged,
    settings::{HOST_ROOM, name_settings},
    *,
};

use super::{
    members::{
        ownership,
        player::{Life, Player},
    },
    play::{rounds::RoundState, runs},
    record::*,
    requests::*,
    *,
};
use crate::{
    dismissals::Dismissals,
    game::{Game, GameRng, Snake},
    origin::{Origin, Via},
    settings::resolve,
};

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);

struct TestRoom {
    room: Room,
    feed: Feed,
    /// Those whose acknowledgements are getting through.
    connected: Vec<MemberHandle>,
    tokens_made: u128,
    /// What the room has handed to the store, and a test has not yet taken.
    runs: Vec<FinishedRun>,
    results: Option<Vec<PlayerResult>>,
    disk: Disk,
    dismissals: Dismissals,
    /// As on a server, a room that has been used and is empty opens again from its record.
    has_been_used: bool,
    stopped_for: Duration,
    listeners: Vec<Listener>,
}

/// A connection whose notices are being kept.
struct Listener {
    handle: MemberHandle,
    cursor: Cursor,
    notices: Vec<String>,
}

/// With no walls, a snake that nobody steers lives on.
fn endless() -> RoomOptions {
    RoomOptions {
        wrap: Some(true),
        size: Some(BoardSize::of(100, 100)),
        ..RoomOptions::default()
    }
}

fn turn(direction: Direction) -> Intent {
    Intent::Turn(Turn::next_tick(direction))
}

fn joining(name: &str, role: Role) -> Join {
    Join::new(Name::sanitized(name), role, Target::public("test"))
}

/// A person on one of many devices, each of which has its own key.
fn on_device(device: u16, name: &str) -> Join {
    Join {
        key: Some(Token(u128::from(device).to_be_bytes())),
        ..joining(name, Role::Person)
    }
}

/// A match of royale, or with another mode, of rounds that last 10 seconds.
fn first_to(wins: u16, mode: Mode) -> RoomOptions {
    RoomOptions {
        wrap: Some(mode.allows_wrap()),
        mode: Some(mode),
        first_to: Some(wins),
        round_secs: Some(10),
        ..endless()
    }
}

fn name(text: &str) -> Name {
    Name::sanitized(text)
}

fn bringing(options: RoomOptions, join: Join) -> Join {
    Join { options, ..join }
}

fn waking(old: MemberHandle, join: Join) -> Join {
    Join {
        token: Some(old.token),
        ..join
    }
}

const NAMES: [&str; 6] = ["ada", "bob", "cy", "di", "eve", "flo"];

/// Gives the request of one of [`NAMES`], from their own device.
fn guest(name: &str) -> Join {
    let device = NAMES.iter().position(|&one| one == name).unwrap();
    on_device(device as u16, name)
}

fn seats_of_royale(wins: u16, seats: u16) -> RoomOptions {
    RoomOptions {
        seats: Some(seats),
        size: None,
        ..first_to(wins, Mode::Royale)
    }
}

/// Gives a lobby that ada has made, with the first of [`NAMES`] in it.
fn lobby_of<const N: usize>(options: RoomOptions) -> (TestRoom, [MemberHandle; N]) {
    let mut test = TestRoom::shared(options);
    let guests = std::array::from_fn(|index| test.enter(&guest(NAMES[index])));
    test.beat();
    (test, guests)
}

fn state(test: &TestRoom) -> MatchState {
    test.match_status().state
}

fn line(test: &TestRoom) -> Vec<&str> {
    let players = test.room.members.line.iter();
    players.map(|player| player.name.as_str()).collect()
}

#[track_caller]
fn assert_turned_away(test: &mut TestRoom, join: &Join, words: &str) {
    let refusal = test.try_join(join).unwrap_err();
    assert!(refusal.text.as_str().contains(words), "{refusal}");
}

fn open_room(settings: Settings, seed: u64, quota: Quota, stored: Stored) -> Room {
    let is_solo = settings.solo;
    let info = RoomInfo {
        name: name("test"),
        settings,
        has_chat: true,
    };
    let mut room = Room::new(info, Some(seed), quota).unwrap();
    if !is_solo {
        room.restore(stored);
    }
    room
}

fn quota(hosts_settings: Option<Settings>) -> Quota {
    Quota {
        hosts_settings,
        ..Quota::unshared(&HOST_ROOM)
    }
}

impl TestRoom {
    fn new(options: RoomOptions, solo: bool, seed: u64) -> Self {
        let settings = resolve(&options, &HOST_ROOM, solo).unwrap();
        Self::of(open_room(settings, seed, quota(None), Stored::default()))
    }

    /// This room has the host's settings, as `main` does.
    fn main(options: &RoomOptions) -> Self {
        let settings = resolve(options, &HOST_ROOM, false).unwrap();
        let quota = quota(Some(settings.clone()));
        Self::of(open_room(settings, 1, quota, Stored::default()))
    }

    fn of(room: Room) -> Self {
        Self {
            room,
            feed: Feed::default(),
            connected: Vec::new(),
            tokens_made: 0,
            runs: Vec::new(),
            results: None,
            disk: Disk::default(),
            dismissals: Dismissals::default(),
            has_been_used: false,
            stopped_for: Duration::ZERO,
            listeners: Vec::new(),
        }
    }

    fn shared(options: RoomOptions) -> Self {
        Self::new(options, false, 1)
    }

    fn solo(options: RoomOptions) -> Self {
        Self::new(options, true, 1)
    }

    fn try_join(&mut self, join: &Join) -> Result<MemberHandle, Refusal> {
        self.try_join_from([127, 0, 0, 1], join)
    }

    fn try_join_from(&mut self, address: [u8; 4], join: &Join) -> Result<MemberHandle, Refusal> {
        self.tokens_made += 1;
        let token = Token(self.tokens_made.to_be_bytes());
        self.admit(&Applicant::new(
            join,
            Origin::tcp(address.into()),
            token,
            None,
        ))
    }

    fn admit(&mut self, applicant: &Applicant) -> Result<MemberHandle, Refusal> {
        self.collect_from_store();
        let token = applicant.join.token;
        if let Some(why) = token.and_then(|token| self.dismissals.reason_for(token)) {
            return Err(why);
        }
        if self.has_been_used && !self.room.is_open() && !self.room.settings().solo {
            self.reopen(applicant.join);
        }
        let handle = self.room.join(applicant)?;
        self.has_been_used = true;
        self.connected.push(handle);
        Ok(handle)
    }

    fn reopen(&mut self, join: &Join) {
        let mut stored = self.disk.read(std::mem::take(&mut self.stopped_for));
        let quota = quota(self.room.quota.hosts_settings.clone());
        let settings = opening_settings(join, &quota, &mut stored).unwrap();
        self.room = open_room(settings, self.room.game.rng().seed(), quota, stored);
        self.feed = Feed::default();
        self.connected.clear();
        self.listeners.clear();
    }

    /// Loses all but what the store has been handed. The next to join opens the room again.
    fn crash(&mut self, stopped_for: Duration) {
        self.collect_from_store();
        let quota = quota(self.room.quota.hosts_settings.clone());
        self.room = open_room(Settings::default(), 1, quota, Stored::default());
        self.connected.clear();
        self.dismissals = Dismissals::default();
        self.stopped_for = stopped_for;
    }

    /// Joins, and keeps the notices that come.
    #[track_caller]
    fn enter(&mut self, join: &Join) -> MemberHandle {
        let handle = self.try_join(join).unwrap();
        self.listen(handle);
        handle
    }

    fn listen(&mut self, handle: MemberHandle) {
        self.listeners.push(Listener {
            handle,
            cursor: self.feed.cursor(handle.id),
            notices: Vec::new(),
        });
    }

    /// Those that have come since the last call.
    fn take_notices(&mut self, handle: MemberHandle) -> Vec<String> {
        let listener = self.listeners.iter_mut().find(|one| one.handle == handle);
        std::mem::take(&mut listener.unwrap().notices)
    }

    #[track_caller]
    fn assert_told(&mut self, handle: MemberHandle, words: &str) {
        self.wait(SECOND / 2);
        let notices = self.take_notices(handle);
        assert!(notices.iter().any(|one| one.contains(words)), "{notices:?}");
    }

    fn collect_from_store(&mut self) {
        for request in self.room.take_store_requests() {
            match request {
                StoreRequest::SaveRun(_, run) => self.runs.push(run),
                StoreRequest::SaveRoom(save) => {
                    let results = save.result.as_ref().map(|result| result.players.clone());
                    let results = results.filter(|results| !champions(results).is_empty());
                    self.results = results.or(self.results.take());
                    self.disk.write(*save);
                }
                StoreRequest::LookUpBest(..) | StoreRequest::LookUpToday(..) => {}
            }
        }
        for (token, why) in self.room.take_dismissals() {
            self.dismissals.add(token, why);
        }
    }

    fn take_finished_runs(&mut self) -> Vec<FinishedRun> {
        self.collect_from_store();
        std::mem::take(&mut self.runs)
    }

    /// Gives the results of a match that has had a champion since the last call.
    fn take_match_results(&mut self) -> Option<Vec<PlayerResult>> {
        self.collect_from_store();
        self.results.take()
    }

    fn join_as(&mut self, name: &str, role: Role, token: Option<Token>) -> MemberHandle {
        let join = Join {
            token,
            ..joining(name, role)
        };
        self.try_join(&join).unwrap()
    }

    fn join(&mut self, name: &str) -> MemberHandle {
        self.join_as(name, Role::Person, None)
    }

    fn reconnect(&mut self, old: MemberHandle) -> MemberHandle {
        self.join_as("whoever", Role::Person, Some(old.token))
    }

    fn fall_silent(&mut self, handle: MemberHandle) {
        self.connected.retain(|&other| other != handle);
    }

    fn lose_connection(&mut self, handle: MemberHandle) {
        self.fall_silent(handle);
        assert!(self.room.hold_place(handle));
    }

    fn beat(&mut self) -> Duration {
        self.connected
            .retain(|&handle| self.room.is_current(handle));
        for &handle in &self.connected {
            self.room.handle_intent(handle, Intent::Ack(0)).unwrap();
        }
        let wait = self.room.beat(&mut self.feed);
        self.collect_from_store();
        let mut listeners = std::mem::take(&mut self.listeners);
        listeners.retain(|one| self.connected.contains(&one.handle));
        for listener in &mut listeners {
            for update in self.read(&mut listener.cursor) {
                if let Update::Notice(text) = update {
                    listener.notices.push(text.to_string());
                }
            }
        }
        self.listeners = listeners;
        wait
    }

    fn try_send(&mut self, handle: MemberHandle, intent: Intent) -> Result<(), Invalid> {
        self.room.handle_intent(handle, intent)
    }

    #[track_caller]
    fn send(&mut self, handle: MemberHandle, intent: Intent) {
        self.try_send(handle, intent).unwrap();
    }

    #[track_caller]
    fn refuses(&mut self, handle: MemberHandle, intent: Intent, words: &str) {
        let Invalid(refusal) = self.try_send(handle, intent).unwrap_err();
        let refusal = name_settings(refusal, "--");
        assert!(refusal.contains(words), "{refusal}");
    }

    /// Returns the beats that it took.
    #[track_caller]
    fn run_to(&mut self, wanted: Phase) -> usize {
        for beats in 1..2000 {
            self.beat();
            if self.phase() == wanted {
                return beats;
            }
        }
        panic!("the round never got to {wanted:?}");
    }

    fn phase(&self) -> Phase {
        let round = self.room.play.round().unwrap();
        round.describe(&self.room.game).phase
    }

    /// All that a newcomer would be told, as of the last frame.
    fn published(&self) -> Vec<Update> {
        self.read(&mut Feed::default().cursor(PlayerId(0)))
    }

    fn roster(&self) -> Vec<PlayerInfo> {
        let roster = self
            .published()
            .into_iter()
            .find_map(|update| match update {
                Update::Roster(players) => Some(players),
                _ => None,
            });
        roster.unwrap()
    }

    /// Something about each player in the roster.
    fn each<T>(&self, property: impl Fn(&PlayerInfo) -> T) -> Vec<T> {
        self.roster().iter().map(property).collect()
    }

    fn match_status(&self) -> MatchStatus {
        let status = self
            .published()
            .into_iter()
            .find_map(|update| match update {
                Update::Match(status) => status,
                _ => None,
            });
        status.unwrap()
    }

    /// Plays a round of royale in which these are out at once.
    fn knock_out(&mut self, losers: &[MemberHandle]) {
        self.run_to(Phase::Playing);
        self.take_out(losers);
        self.run_to(Phase::Over);
    }

    fn take_out(&mut self, losers: &[MemberHandle]) {
        let room = &mut self.room;
        for loser in losers {
            runs::end(&mut room.game, &mut room.members, loser.id);
        }
    }

    fn note(&self) -> String {
        let note = self.match_status().note;
        note.map(|note| note.text.to_string()).unwrap_or_default()
    }

    /// Whoever has the controls.
    fn owner(&mut self) -> String {
        self.wait(SECOND / 2);
        let mut owners = self.roster();
        owners.retain(|player| player.owner);
        assert_eq!(owners.len(), 1);
        owners[0].name.to_string()
    }

    fn wait(&mut self, time: Duration) {
        let until = self.room.clock.now() + time;
        while self.room.clock.now() < until {
            self.beat();
        }
    }

    fn seat(&self, handle: MemberHandle) -> Option<Seat> {
        self.room.members.get(handle.id)?.seat()
    }

    fn snake(&self, handle: MemberHandle) -> Option<&Snake> {
        self.room.game.snakes().get(&self.seat(handle)?)
    }

    fn names(&self) -> Vec<&str> {
        self.room
            .members
            .seats
            .iter()
            .map(|(_, player)| player.name.as_str())
            .collect()
    }

    /// Steers to the nearest fruit until one is eaten.
    fn eat(&mut self, handle: MemberHandle) {
        while self.snake(handle).is_none_or(|snake| snake.score == 0) {
            self.beat();
            let direction = towards_fruit(&self.room.game, self.snake(handle).unwrap());
            self.send(handle, turn(direction));
        }
    }

    fn read(&self, cursor: &mut Cursor) -> Vec<Update> {
        let bytes = self.feed.read(cursor).concat();
        let mut updates = Vec::new();
        let mut unread = &bytes[..];
        while let Some((length, rest)) = unread.split_first_chunk::<LENGTH_BYTES>() {
            let (message, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
            updates.push(Update::decode(message).unwrap());
            unread = rest;
        }
        updates
    }
}

fn towards_fruit(game: &Game, snake: &Snake) -> Direction {
    let board = game.board();
    let distance_to_fruit = |&direction: &Direction| {
        let next = board.step(snake.head(), direction);
        game.fruit()
            .iter()
            .map(|&fruit| board.distance(fruit, next))
            .min()
    };
    let allowed = Direction::ALL
        .into_iter()
        .filter(|&direction| !snake.would_reverse(board, direction));
    allowed.min_by_key(distance_to_fruit).unwrap()
}

#[test]
fn a_reader_who_skips_frames_gets_the_latest_and_every_death_once() {
    let mut test = TestRoom::shared(RoomOptions::default());
    let ada = test.join("ada");
    test.join("bob");
    let mut cursor = test.feed.cursor(ada.id);
    test.wait(8 * SECOND);
    let updates = test.read(&mut cursor);
    let deaths = updates
        .iter()
        .filter(|update| matches!(update, Update::Death(_)));
    assert_eq!(deaths.count(), 2);
    assert!(matches!(updates.last(), Some(Update::Frame(frame)) if frame.tick == 80));
    test.beat();
    assert!(matches!(test.read(&mut cursor)[..], [Update::Frame(_)]));
    assert_eq!(test.read(&mut cursor), [Update::Heartbeat]);
}

#[test]
fn readers_share_the_bytes_of_a_frame() {
    let mut test = TestRoom::shared(endless());
    let ada = test.join("ada");
    let mut cursors = [test.feed.cursor(ada.id), test.feed.cursor(ada.id)];
    test.beat();
    for cursor in &mut cursors {
        test.feed.read(cursor);
    }
    test.beat();
    let [first, second] = cursors.map(|mut cursor| test.feed.read(&mut cursor).remove(0));
    assert_eq!(first.as_ptr(), second.as_ptr());
}

#[test]
fn a_slow_tick_and_a_pause_are_filled_with_heartbeats() {
    let mut test = TestRoom::solo(RoomOptions {
        tick_ms: Some(600),
        ..endless()
    });
    let ada = test.join("ada");
    for expected_wait in [250, 250, 100, 250] {
        assert_eq!(test.beat().as_millis(), expected_wait);
    }
    test.send(ada, Intent::Pause(true));
    test.wait(5 * SECOND);
    assert_eq!(test.room.game.tick(), 2);
    assert_eq!(test.beat().as_millis(), 250);
}

#[test]
fn only_a_solo_room_pauses_and_restarts() {
    for solo in [false, true] {
        let mut test = TestRoom::new(endless(), solo, 1);
        let ada = test.join("ada");
        test.eat(ada);
        test.send(ada, Intent::Respawn);
        test.beat();
        assert_eq!(test.try_send(ada, Intent::Pause(true)).is_ok(), solo);
        assert_eq!(test.room.is_paused(), solo);
        assert_eq!(test.snake(ada).unwrap().score, u32::from(!solo));
        let recorded: u32 = test.take_finished_runs().iter().map(|run| run.score).sum();
        assert_eq!(recorded, u32::from(solo));
    }
}

#[test]
fn a_reader_is_sent_changes_to_the_stones_unless_it_has_missed_some() {
    let stone = RoomOptions {
        mode: Some(Mode::Stone),
        bots: Some(20),
        ..endless()
    };
    let mut test = TestRoom::shared(stone);
    let mut prompt = test.feed.cursor(PlayerId(0));
    let mut stalled = test.feed.cursor(PlayerId(0));
    test.beat();
    test.read(&mut prompt);
    test.read(&mut stalled);

    let is_whole = |update: &Update| matches!(update, Update::Stones(_));
    let is_change = |update: &Update| matches!(update, Update::StonesChanged { .. });
    let mut updates = Vec::new();
    for _ in 0..100 {
        test.beat();
        updates.extend(test.read(&mut prompt));
    }
    assert!(updates.iter().any(is_change));
    assert!(!updates.iter().any(is_whole));
    let whole = Update::Stones(test.room.game.stones().to_vec());
    assert!(test.read(&mut stalled).contains(&whole));
}
