//! Every message, byte by byte. Bytes that have been released never change.
#![allow(clippy::unwrap_used)]

use std::fmt::Debug;

use bytes::Bytes;
use proptest::{prelude::*, test_runner::RngSeed};
use snake_protocol::*;

const TOKEN: Token = Token([0xab; 16]);
const BOARD: Board = Board {
    size: BoardSize::of(20, 30),
    wrap: true,
};

/// A message, and in hexadecimal what it is with [`Values::golden`].
struct Example<T> {
    message: T,
    hex: &'static str,
}

fn example<T>(message: T, hex: &'static str) -> Example<T> {
    Example { message, hex }
}

/// Messages that have gained fields since release 1a827cc: the bytes that it wrote, which must still
/// be read as the same message, and the bytes that are written now.
const GROWN: [(&str, &str); 9] = [
    ("11 01 04 01 02 09 04", "11 01 06 01 02 09 04 00 00"),
    (
        "00 00 03616461 00 01 0b 0000000000 00 000000 0000 00 00 00",
        "00 00 03616461 00 01 0b 0000000000 00 000000 0000 00 00 00 00 00 00 00 00 00 00 00 00 00 00",
    ),
    (
        "00 00 03616461 01 00 03616461 01 \
         19 010573746f6e65 01141e 0108 0102 01fb2c01 0101 000000 0000 01TOKEN 00 00",
        "00 00 03616461 01 00 03616461 01 \
         19 010573746f6e65 01141e 0108 0102 01fb2c01 0101 000000 0000 01TOKEN 00 00 00 00 00 00 00 00 00 00 00 00 00",
    ),
    (
        "00 00 03616461 00 01 0f 0000000000 0100 0103 0102 015a 0000 00 0103 01",
        "00 00 03616461 00 01 0f 0000000000 0100 0103 0102 015a 0000 00 0103 01 00 00 00 00 00 00 00 00 00 00 00",
    ),
    (
        "06 01 0f 01 03 03616461 01 00 0128 02 01 00 00 00",
        "06 01 10 01 03 03616461 01 00 0128 02 01 00 00 00 00",
    ),
    (
        "09 00 0105 06 01 00 09 0102 01 00",
        "09 00 0105 06 01 00 09 0102 01 00 00 00",
    ),
    (
        "09 00 0105 06 01 01 03616461 00",
        "09 00 0105 06 01 01 03616461 00 00 00",
    ),
    (
        "12 01 03 02 04 01 0102 01 0b 03616461 02 0102 03 04 05 01",
        "12 01 03 02 04 01 0102 01 0e 03616461 02 0102 03 04 05 01 00 00 00 0100 00 00 00",
    ),
    (
        "16 03616461 0573746f6e65 fc00000080 01 0b 03616461 02 0102 03 04 05 01",
        "16 03616461 0573746f6e65 fc00000080 01 0e 03616461 02 0102 03 04 05 01 00 00 00",
    ),
];

fn bytes_of(hex: &str) -> Vec<u8> {
    let digits = hex.replace(' ', "").replace("TOKEN", &TOKEN.to_hex());
    let byte = |start| u8::from_str_radix(&digits[start..start + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

/// What goes in the fields.
#[derive(Debug)]
struct Values {
    number: u32,
    name: Name,
    cell: Cell,
    flag: bool,
}

impl Values {
    fn golden() -> Self {
        Self {
            number: 300,
            name: Name::sanitized("ada"),
            cell: Cell::new(7, -1),
            flag: true,
        }
    }

    fn requests(&self) -> Vec<Example<Request>> {
        let request = |kind| Request {
            password: None,
            kind,
        };
        let turn_based = |command| request(RequestKind::TurnBased(TOKEN, command));
        let check_password = Request {
            password: Some("pw".parse().unwrap()),
            kind: RequestKind::CheckPassword,
        };
        let new_game = Command::New {
            mode: Mode::Classic,
            size: BOARD.size,
            seed: Some(self.number.into()),
        };
        vec![
            example(
                request(RequestKind::Join(self.plain_join())),
                "00 00 03616461 00 01 0b 0000000000 00 000000 0000 00 00 00",
            ),
            example(
                request(RequestKind::Join(self.full_join())),
                "00 00 03616461 01 00 03616461 01 \
                     19 010573746f6e65 01141e 0108 0102 01fb2c01 0101 000000 0000 01TOKEN 00 00",
            ),
            example(check_password, "01 027077 01"),
            example(request(RequestKind::ListRooms), "00 02"),
            example(request(RequestKind::ListScores), "00 03"),
            example(
                turn_based(new_game),
                "00 04 TOKEN 00 07636c6173736963 141e 01fb2c01",
            ),
            example(
                turn_based(Command::Move(Direction::Left)),
                "00 04 TOKEN 01 03",
            ),
            example(turn_based(Command::Look), "00 04 TOKEN 02"),
            example(turn_based(Command::End), "00 04 TOKEN 03"),
        ]
    }

    fn plain_join(&self) -> Join {
        Join::new(self.name.clone(), Role::Person, Target::Solo)
    }

    fn full_join(&self) -> Join {
        Join {
            name: self.name.clone(),
            role: Role::Script,
            room: Target::Shared {
                name: self.name.clone(),
                private: self.flag,
            },
            options: RoomOptions {
                mode: Some(Mode::Stone),
                size: Some(BOARD.size),
                seats: Some(8),
                bots: Some(2),
                tick_ms: Some(self.number as u16),
                wrap: Some(true),
                ..RoomOptions::default()
            },
            token: Some(TOKEN),
            ..self.plain_join()
        }
    }

    fn intents(&self) -> Vec<Example<Intent>> {
        let turn = Turn {
            direction: Direction::Down,
            tick: self.number,
        };
        vec![
            example(Intent::Ack(self.number), "00 fb2c01"),
            example(Intent::Turn(turn), "01 02 fb2c01"),
            example(Intent::Ack(70_000), "00 fc70110100"),
            example(Intent::Respawn, "02"),
            example(Intent::Pause(self.flag), "03 01"),
            example(Intent::Leave, "04"),
        ]
    }

    fn updates(&self) -> Vec<Example<Update>> {
        let mut updates = self.frame_and_events();
        updates.extend(self.room_state());
        updates.extend(self.personal_state());
        updates.extend(self.answers());
        updates
    }

    fn frame_and_events(&self) -> Vec<Example<Update>> {
        let id = PlayerId(3);
        let behind_head = [(6, 4), (6, 5), (6, 5)].map(Cell::from);
        let snake = SnakeFrame {
            seat: Seat(1),
            body: Body::pack(BOARD, Cell::new(7, 4), behind_head.into_iter()),
            heading: Direction::Right,
            score: 1,
            wait: 0,
            lead: 2,
            turns_done: 255,
        };
        let frame = Frame {
            tick: self.number,
            snakes: vec![snake],
            fruit: vec![Cell::new(12, 9)],
        };
        let death = Death {
            id,
            name: self.name.clone(),
            cause: Cause::Body,
            by: Some(PlayerId(4)),
            at: self.cell,
            score: 2,
        };
        let refusal = Reason::Password.because(&self.name);
        let welcome = Welcome { id, token: TOKEN };
        vec![
            example(
                Update::Frame(frame),
                "00 fb2c01 01 01 0e08 012d 01 01 01 00 02 ff 01 1812",
            ),
            example(Update::Heartbeat, "01"),
            example(Update::Refusal(refusal), "02 02 03616461"),
            example(Update::Welcome(welcome), "03 03 TOKEN"),
            example(Update::Death(death), "0a 03 03616461 03 0104 0e01 02"),
            example(Update::Outcome(Outcome::Winner(id)), "0b 0103"),
            example(Update::Outcome(Outcome::Draw), "0b 00"),
        ]
    }

    fn room_state(&self) -> Vec<Example<Update>> {
        let settings = Settings {
            wrap: self.flag,
            private: true,
            ..self.settings()
        };
        let room = RoomInfo {
            name: self.name.clone(),
            settings,
            has_chat: false,
        };
        let round = RoundStatus {
            phase: Phase::Playing,
            until: Some(self.number),
            inset: 1,
            timed: false,
        };
        let status = Status {
            period_ns: 100_000_000,
            paused: self.flag,
            round: Some(round),
            resumes_in: None,
        };
        vec![
            example(
                Update::Room(room),
                "04 03616461 11 03616461 141e 08 00 64 01 00 01 000000 0000 00",
            ),
            example(
                Update::Status(status),
                "05 fc00e1f505 01 08 01 02 01fb2c01 01 00 00",
            ),
            example(
                Update::Roster(vec![self.player()]),
                "06 01 0f 01 03 03616461 01 00 0128 02 01 00 00 00",
            ),
            example(Update::Stones(vec![self.cell]), "07 01 0e01"),
            example(Update::Watching(self.number), "08 fb2c01"),
        ]
    }

    fn personal_state(&self) -> Vec<Example<Update>> {
        let personal = |saved_score| {
            Update::Personal(Personal {
                place_in_line: None,
                last_score: Some(5),
                saved_score: Some(saved_score),
                ..Personal::default()
            })
        };
        let saved = SavedScore::Saved {
            best: 9,
            rank: Some(2),
            new_best: self.flag,
        };
        vec![
            example(personal(saved), "09 00 0105 06 01 00 09 0102 01 00"),
            example(
                personal(SavedScore::Unsaved(Text::new(&self.name))),
                "09 00 0105 06 01 01 03616461 00",
            ),
        ]
    }

    fn answers(&self) -> Vec<Example<Update>> {
        let listing = Listing {
            name: self.name.clone(),
            settings: self.settings(),
            players: 2,
            spectators: self.number,
        };
        let solo = Settings {
            solo: true,
            ..self.settings()
        };
        let score = Score {
            table: solo.score_table(),
            rank: 1,
            name: self.name.clone(),
            bot: false,
            score: self.number,
        };
        vec![
            example(
                Update::Listing(listing),
                "0c 03616461 11 03616461 141e 08 00 64 00 00 00 000000 0000 02 fb2c01",
            ),
            example(
                Update::Score(score),
                "0d 11 03616461 141e 00 00 64 00 01 00 000000 0000 01 03616461 00 fb2c01",
            ),
            example(Update::Replaced, "0e"),
            example(Update::Done, "0f"),
        ]
    }

    fn settings(&self) -> Settings {
        Settings {
            mode: self.name.clone().into(),
            size: BOARD.size,
            ..Settings::default()
        }
    }

    fn player(&self) -> PlayerInfo {
        PlayerInfo {
            seat: Seat(1),
            id: PlayerId(3),
            name: self.name.clone(),
            bot: self.flag,
            away: false,
            ping_ms: Some(40),
            wins: 2,
            colour: Colour::Blue,
            team: None,
            ready: false,
            owner: false,
            points: 0,
        }
    }
}

/// Lets one check serve the three kinds of message.
trait Message: Sized + PartialEq + Debug {
    const ENCODE: fn(&Self) -> Bytes;
    const DECODE: fn(&[u8]) -> Result<Self, Invalid>;

    fn without_length(&self) -> Vec<u8> {
        Self::ENCODE(self)[LENGTH_BYTES..].to_vec()
    }
}

impl Message for Request {
    const ENCODE: fn(&Self) -> Bytes = Self::encode;
    const DECODE: fn(&[u8]) -> Result<Self, Invalid> = Self::decode;
}

impl Message for Intent {
    const ENCODE: fn(&Self) -> Bytes = Self::encode;
    const DECODE: fn(&[u8]) -> Result<Self, Invalid> = Self::decode;
}

impl Message for Update {
    const ENCODE: fn(&Self) -> Bytes = Self::encode;
    const DECODE: fn(&[u8]) -> Result<Self, Invalid> = Self::decode;
}

fn assert_all_golden<T: Message>(examples: Vec<Example<T>>) {
    for Example { message, hex } in examples {
        assert_golden(message, hex);
    }
}

/// The message is read from these bytes, and is written as them, with any fields that it has gained.
#[track_caller]
fn assert_golden<T: Message>(message: T, hex: &str) {
    assert_eq!(T::DECODE(&bytes_of(hex)).as_ref(), Ok(&message));
    let grown = GROWN.iter().find(|(released, _)| *released == hex);
    let body = bytes_of(grown.map_or(hex, |(_, today)| today));
    let expected = Bytes::from([&(body.len() as u32).to_be_bytes()[..], &body].concat());
    assert_eq!(
        format!("{:x}", T::ENCODE(&message)),
        format!("{expected:x}"),
        "{message:?}"
    );
    assert_survives(message);
}

fn assert_survives<T: Message>(message: T) {
    assert_eq!(T::DECODE(&message.without_length()), Ok(message));
}

fn assert_all_survive<T: Message>(examples: Vec<Example<T>>) {
    for example in examples {
        assert_survives(example.message);
    }
}

fn assert_extra_fields_are_ignored<T: Message>(examples: Vec<Example<T>>) {
    for Example { message, .. } in examples {
        let mut bytes = message.without_length();
        bytes.extend(b"\x05later\xff");
        assert_eq!(T::DECODE(&bytes), Ok(message));
    }
}

#[test]
fn each_message_has_its_golden_bytes() {
    assert_all_golden(Values::golden().requests());
    assert_all_golden(Values::golden().intents());
    assert_all_golden(Values::golden().updates());
}

#[test]
fn changes_to_the_stones_have_their_golden_bytes() {
    let changes = Update::StonesChanged {
        kept: 300,
        added: vec![Cell::new(7, -1)],
    };
    assert_golden(changes, "10 fb2c01 01 0e01");
}

fn match_options() -> RoomOptions {
    RoomOptions {
        wrap: Some(false),
        first_to: Some(3),
        teams: Some(2),
        round_secs: Some(90),
        ..RoomOptions::default()
    }
}

#[test]
fn what_a_client_says_of_matches_and_chat_has_its_golden_bytes() {
    let ada = Values::golden().name;
    for (intent, hex) in [
        (Intent::Say("hi".into()), "05 026869"),
        (Intent::Ready(true), "06 01"),
        (Intent::Team(Team(2)), "07 02"),
        (Intent::Colour(Colour::Red), "08 0b"),
        (Intent::Start, "09"),
        (Intent::End, "0a"),
        (Intent::Kick(ada.clone()), "0b 03616461"),
        (Intent::KickSpectator(ada.clone()), "0e 03616461"),
        (Intent::Lock(true), "0c 01"),
        (
            Intent::Set(match_options()),
            "0d 0000000000 0100 0103 0102 015a 0000",
        ),
    ] {
        assert_golden(intent, hex);
    }
    let join = Join {
        options: match_options(),
        colour: Some(Colour::Pink),
        unused: (true, None, None),
        ..Values::golden().plain_join()
    };
    for (kind, hex) in [
        (RequestKind::ListMatches(Some(ada)), "00 05 01 03616461"),
        (
            RequestKind::Join(join),
            "00 00 03616461 00 01 0f 0000000000 0100 0103 0102 015a 0000 00 0103 01",
        ),
    ] {
        let request = Request {
            password: None,
            kind,
        };
        assert_golden(request, hex);
    }
}

fn released_result() -> PlayerResult {
    PlayerResult {
        name: Values::golden().name,
        colour: Colour::Orange,
        team: Some(Team(2)),
        wins: 3,
        kills: 4,
        fruit: 5,
        champion: true,
        place: 0,
        points: 0,
        is_server_bot: false,
    }
}

fn code() -> NameCode {
    "0000-0000-000A".parse().unwrap()
}

#[test]
fn what_a_client_says_of_players_and_standings_has_its_golden_bytes() {
    let ada = Values::golden().name;
    for (intent, hex) in [
        (Intent::HandOver(ada.clone()), "0f 03616461"),
        (Intent::Active, "10"),
        (Intent::TurnsSent(300), "11 fb2c01"),
    ] {
        assert_golden(intent, hex);
    }
    let request = |kind| Request {
        password: None,
        kind,
    };
    let query = StandingsQuery {
        room: Some(ada.clone()),
        since_secs: Some(300),
    };
    for (kind, hex) in [
        (
            RequestKind::ListStandings(query),
            "00 06 0103616461 01fb2c01",
        ),
        (
            RequestKind::Protect(ada, Some(code())),
            "00 07 03616461 010e303030302d303030302d30303041",
        ),
    ] {
        assert_golden(request(kind), hex);
    }

    let plain = Join::new(Values::golden().name, Role::Person, Target::public("ada"));
    let known = request(RequestKind::Join(Join {
        key: Some(TOKEN),
        name_code: Some(code()),
        can_ask_for_code: true,
        must_be_new: true,
        name_claim: NameClaim::Ask,
        must_exist: true,
        takes_changes: true,
        overflow_seats: 1,
        ..plain
    }));
    assert_golden(
        known,
        "00 00 03616461 00 00 03616461 00 0b 0000000000 00 000000 0000 00 00 00 \
         00 00 01TOKEN 010e303030302d303030302d30303041 01 01 00 01 01 01 01",
    );
}

#[test]
fn a_join_with_its_unused_places_filled_and_no_claim_is_read() {
    let hex = "00 00 03616461 00 00 03616461 00 0b 0000000000 00 000000 0000 00 00 01 \
               0102 01TOKEN 01TOKEN 00 00 01 0103616461 01 01";
    let RequestKind::Join(join) = Request::decode(&bytes_of(hex)).unwrap().kind else {
        panic!("that is a join");
    };
    assert_eq!(join.key, Some(TOKEN));
    assert_eq!(join.overflow_seats, 1);
    assert_eq!(join.name_claim, NameClaim::No);
}

#[test]
fn the_longest_join_fits_in_a_message() {
    let name: Name = format!("ab{}", "\u{332}".repeat(31)).parse().unwrap();
    let settings = Settings {
        map: Some(name.clone().into()),
        first_to: 20,
        teams: 4,
        round_secs: 600,
        tick_ms: 1000,
        seats: 1000,
        bots: 1000,
        ..Settings::default()
    };
    let join = Join {
        options: settings.into(),
        token: Some(TOKEN),
        colour: Some(Colour::Red),
        unused: (true, Some(u32::MAX), Some(TOKEN)),
        key: Some(TOKEN),
        name_code: Some(code()),
        ..Join::new(name.clone(), Role::Person, Target::public(name.as_str()))
    };
    let request = Request {
        password: Some("x".repeat(limits::PASSWORD_BYTES).parse().unwrap()),
        kind: RequestKind::Join(join),
    };
    assert!(request.without_length().len() <= limits::MAX_TO_SERVER);
}

#[test]
fn what_a_server_says_of_players_and_standings_has_its_golden_bytes() {
    let standing = Standing {
        rank: 1,
        name: Values::golden().name,
        points: 9,
        matches: 3,
        won: 2,
        rating: 1500,
    };
    let today = Today {
        headline: Some(Text::new("hi")),
        standings: vec![standing.clone()],
        month: vec![standing.clone()],
    };
    let status = MatchStatus {
        results: vec![PlayerResult {
            place: 1,
            points: 9,
            is_server_bot: true,
            ..released_result()
        }],
        note: Some(Note {
            text: Text::new("hi"),
            seconds_left: Some(90),
        }),
        teams: vec![TeamScore {
            team: Team(2),
            wins: 3,
            points: 9,
        }],
        has_stand_in: true,
        unused: Some(TOKEN),
        ..MatchStatus::default()
    };
    for (update, hex) in [
        (Update::Standing(standing), "19 01 03616461 09 03 02 fbb80b"),
        (
            Update::Today(today),
            "1a 01026869 01 0b 01 03616461 09 03 02 fbb80b 01 0b 01 03616461 09 03 02 fbb80b",
        ),
        (
            Update::NameCode(code()),
            "1b 0e303030302d303030302d30303041",
        ),
        (Update::ProtectsNames, "1c"),
        (
            Update::Match(Some(status)),
            "12 01 00 00 00 00 00 01 0e 03616461 02 0102 03 04 05 01 01 09 01 \
             06 01 026869 015a 01 03 02 03 09 01 01TOKEN",
        ),
    ] {
        assert_golden(update, hex);
    }
    let refusal = |reason: Reason| Update::Refusal(reason.because("no"));
    assert_golden(refusal(Reason::NameCode), "02 04 026e6f");
}

#[test]
fn changes_have_their_golden_bytes() {
    let snake = SnakeFrame {
        seat: Seat(1),
        body: Body::pack(BOARD, Cell::new(7, 4), [Cell::new(7, 4); 2].into_iter()),
        heading: Direction::Right,
        score: 0,
        wait: 10,
        lead: 2,
        turns_done: 0,
    };
    let changes = FrameChanges {
        tick: 300,
        snakes: vec![splice(2, 1, snake)],
        headings: [Direction::Left, Direction::Down].into_iter().collect(),
        eaters: vec![Seat(4)],
        tails_stay: false,
        fruit: vec![splice(0, 1, Cell::new(12, 9))],
        deaths: vec![NamelessDeath {
            id: PlayerId(3),
            cause: Cause::Body,
            by: Some(PlayerId(5)),
            at: Cell::new(7, 4),
            score: 2,
        }],
    };
    assert_golden(
        Update::FrameChanges(changes),
        "1d fb2c01 01 02 01 01 01 0e08 0103 02 01 00 0a 02 00 012d 0104 00 01 00 01 01 1812 01 03 03 0105 0e08 02",
    );

    let patch = Patch::between(
        &bytes_of("11 01 04 01 02 09 04"),
        &bytes_of("11 01 04 01 03 09 04"),
    );
    assert_golden(Update::Patch(patch.unwrap()), "1e 11 01 04 01 01 03");
}

fn splice<T>(keep: u32, remove: u32, item: T) -> Splice<T> {
    Splice {
        keep,
        remove,
        insert: vec![item],
    }
}

#[test]
fn a_patch_needs_what_it_patches_and_cannot_outgrow_a_message() {
    let patch = |insert| {
        let splices = vec![Splice {
            keep: 1,
            remove: 0,
            insert,
        }];
        Update::Patch(Patch { kind: 17, splices }).without_length()
    };
    let mut patcher = Patcher::default();
    assert!(patcher.expand(&patch(vec![1])).is_err());
    patcher.expand(&[17, 0]).unwrap();
    assert_eq!(patcher.expand(&patch(vec![1])), Ok(&[17, 1, 0][..]));
    let half = patch(vec![0; limits::MAX_TO_CLIENT / 2]);
    assert!(patcher.expand(&half).is_ok());
    assert!(patcher.expand(&half).is_err());
}

#[test]
fn a_total_follows_the_released_fields_of_a_tally() {
    let total = TallyInfo {
        total: 9,
        last_score: 4,
        ..TallyInfo::default()
    };
    assert_golden(Update::Tallies(vec![total]), "11 01 06 00 00 00 00 09 04");
}

#[test]
fn what_a_server_says_of_matches_and_chat_has_its_golden_bytes() {
    let ada = Values::golden().name;
    let results = vec![released_result()];
    let status = MatchStatus {
        first_to: 3,
        state: MatchState::Done,
        round: 4,
        locked: true,
        resumes_in: Some(2),
        results: results.clone(),
        ..MatchStatus::default()
    };
    let finished = FinishedMatch {
        room: ada.clone(),
        mode: Mode::Stone,
        ended: 1 << 31,
        results,
    };
    let tally = TallyInfo {
        seat: Seat(1),
        kills: 2,
        fruit: 9,
        round_fruit: 4,
        ..TallyInfo::default()
    };
    let line = ChatLine {
        name: ada,
        text: Text::new("hi"),
        colour: Some(Colour::Blue),
        is_from_host: false,
    };
    let page = WebPage {
        port: 80,
        url: Some(Text::new("hi")),
    };
    for (update, hex) in [
        (Update::Tallies(vec![tally]), "11 01 04 01 02 09 04"),
        (Update::Walls(9), "17 09"),
        (Update::WebPage(page), "18 50 01026869"),
        (Update::Match(None), "12 00"),
        (
            Update::Match(Some(status)),
            "12 01 03 02 04 01 0102 01 0b 03616461 02 0102 03 04 05 01",
        ),
        (Update::Chat(line), "13 03616461 026869 0101 00"),
        (Update::Notice(Text::new("no")), "14 026e6f"),
        (Update::Address(Text::new("a:1")), "15 03613a31"),
        (
            Update::FinishedMatch(finished),
            "16 03616461 0573746f6e65 fc00000080 01 0b 03616461 02 0102 03 04 05 01",
        ),
    ] {
        assert_golden(update, hex);
    }
}

#[test]
fn a_map_travels_as_its_name_and_a_built_in_one_is_known_by_it() {
    let set = |map: Map| {
        Intent::Set(RoomOptions {
            map: Some(map),
            bot_level: Some(BotLevel::Hard),
            ..RoomOptions::default()
        })
    };
    let fort = Map::from(Name::sanitized("fort"));
    assert!(fort.layout().is_some());
    assert_golden(set(fort), "0d 000000000000 000000 0104666f7274 0102");
    assert_eq!(Map::from(Name::sanitized("moon")).layout(), None);
}

#[test]
fn a_name_is_read_whatever_its_width_is_thought_to_be() {
    for name in ["seventeen-columns", "\u{200b}"] {
        let death = [&[0x0a, 3, name.len() as u8], name.as_bytes(), &[0; 5]].concat();
        let Ok(Update::Death(death)) = Update::decode(&death) else {
            panic!("{name:?} was refused");
        };
        assert_eq!(death.name.as_str(), name);
    }
}

#[test]
fn the_greeting_has_its_golden_bytes() {
    let refusal = Greeting {
        version: 1,
        refusal: Some(Text::new("no")),
    };
    assert_eq!(Greeting::HELLO.encode(), &b"\0\0\0\x06SNAK\0\x02"[..]);
    assert_eq!(refusal.encode(), &b"\0\0\0\x08SNAK\0\x01no"[..]);
    assert_eq!(Greeting::decode(b"SNAK\0\x01no"), Some(refusal));
}

#[test]
fn huge_claims_and_bad_values_are_refused() {
    let complaint = |update: &[u8]| Update::decode(update).unwrap_err().0;
    assert!(Request::decode(b"\x01\xfd\xff\xff\xff\xff\xff\xff\xff\x7f").is_err());
    assert!(Update::decode(b"\x07\xfd\xff\xff\xff\xff\xff\xff\xff\x7f").is_err());
    assert!(complaint(b"\x04\x03a\x1bb").contains("control"));
    let empty_board = [&b"\x00\x04"[..], &TOKEN.0, b"\x00\x01a\x00\x00"].concat();
    assert!(Request::decode(&empty_board).unwrap_err().0.contains("4x4"));
}

#[test]
fn fields_after_the_known_ones_are_ignored() {
    assert_extra_fields_are_ignored(Values::golden().requests());
    assert_extra_fields_are_ignored(Values::golden().intents());
    assert_extra_fields_are_ignored(Values::golden().updates());
}

#[test]
fn a_record_may_be_longer_or_shorter_than_expected() {
    let longer = b"\x12\x01\x03\x03ada\x01\x00\x01\x28\x02\x01\x00\x00\x00\x00\xff\xff";
    let shorter = b"\x07\x01\x03\x03ada\x01";
    let roster = [&b"\x06\x02"[..], longer, shorter].concat();
    let whole = Values::golden().player();
    let with_zeros = PlayerInfo {
        away: false,
        ping_ms: None,
        wins: 0,
        colour: Colour::Green,
        ..whole.clone()
    };
    assert_eq!(
        Update::decode(&roster),
        Ok(Update::Roster(vec![whole, with_zeros]))
    );
}

#[test]
fn every_choice_that_may_grow_has_a_fallback() {
    let update = |bytes: &[u8]| Update::decode(bytes).unwrap();
    let request = |bytes: &[u8]| Request::decode(bytes).unwrap().kind;

    assert_eq!(update(b"\x63\xff\xff"), Update::Unknown);
    assert_eq!(Intent::decode(b"\x63\xff\xff"), Ok(Intent::Unknown));
    assert_eq!(request(b"\x00\x63\xff\xff"), RequestKind::Unknown);
    let command = [&b"\x00\x04"[..], &TOKEN.0, b"\x63\xff"].concat();
    assert_eq!(
        request(&command),
        RequestKind::TurnBased(TOKEN, Command::Unknown)
    );

    assert_eq!(
        update(b"\x02\x63\x02no"),
        Update::Refusal(Reason::Unknown.because("no"))
    );
    assert!(matches!(
        update(b"\x0a\x03\x01a\x63\x00\x00\x00\x07"),
        Update::Death(Death {
            cause: Cause::Unknown,
            score: 7,
            ..
        })
    ));
    let round = Some(RoundStatus {
        phase: Phase::Unknown,
        until: None,
        inset: 2,
        timed: false,
    });
    assert_eq!(
        update(b"\x05\x00\x00\x04\x01\x63\x00\x02"),
        Update::Status(Status {
            round,
            ..Status::default()
        })
    );
    let saved_score = Some(SavedScore::Unknown);
    assert_eq!(
        update(b"\x09\x00\x00\x03\x01\x63\xff"),
        Update::Personal(Personal {
            saved_score,
            ..Personal::default()
        })
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_message_survives_encoding(number: u32, name: String, cell: (i16, i16), flag: bool) {
        let values = Values { number, name: Name::sanitized(&name), cell: cell.into(), flag };
            assert_all_survive(values.requests());
            assert_all_survive(values.intents());
            assert_all_survive(values.updates());
    }

    #[test]
    fn any_body_survives_packing(
        steps in prop::collection::vec(0..4usize, 0..40),
        stacked in 0..5usize,
    ) {
        let head = Cell::new(0, 0);
        let mut cells = vec![head];
        let mut tail = head;
        for step in steps {
            tail = BOARD.step(tail, Direction::ALL[step]);
            cells.push(tail);
        }
        cells.extend(vec![tail; stacked]);
        let packed = Body::pack(BOARD, head, cells[1..].iter().copied());
        prop_assert_eq!(packed.unpack(BOARD), Ok(cells));
    }

    #[test]
    fn no_bytes_make_a_decoder_panic(noise: Vec<u8>, place: prop::sample::Index, byte: u8) {
            decode_in_every_way(&noise);
            // Random bytes rarely get past the first field, so real messages are spoiled as well.
            for mut bytes in real_messages() {
                *place.get_mut(&mut bytes) = byte;
                decode_in_every_way(&bytes);
            }
    }
}

fn real_messages() -> Vec<Vec<u8>> {
    let mut messages = Vec::new();
    for example in Values::golden().updates() {
        messages.push(example.message.without_length());
    }
    for example in Values::golden().requests() {
        messages.push(example.message.without_length());
    }
    messages
}

fn decode_in_every_way(bytes: &[u8]) {
    let _ = Greeting::decode(bytes);
    let _ = Request::decode(bytes);
    let _ = Intent::decode(bytes);
    if let Ok(update) = Update::decode(bytes) {
        assert_survives(update);
    }
}

#[test]
fn a_partys_round_and_a_bite_have_these_bytes() {
    let round = PartyRound {
        mode: Mode::Trail,
        map: Some(Name::sanitized("fort")),
        gold: vec![Cell::new(1, 2)],
        fangs: vec![Seat(3)],
    };
    let bite = Bite {
        id: PlayerId(1),
        by: PlayerId(2),
        at: Cell::new(3, 4),
        lost: 5,
    };
    for (update, hex) in [
        (
            Update::Party(Some(round)),
            "1f 01 05747261696c 01 04666f7274 01 0204 01 03",
        ),
        (Update::Bite(bite), "20 01 02 0608 05"),
    ] {
        assert_golden(update, hex);
    }
}

#[test]
fn the_ssh_port_the_line_a_silenced_name_and_a_leads_time_have_these_bytes() {
    let personal = Personal {
        lead_ms: Some(30),
        ..Personal::default()
    };
    for (update, hex) in [
        (Update::SshPort(22), "21 16"),
        (Update::Line(3), "22 03"),
        (Update::Silenced(Values::golden().name), "23 03616461"),
        (Update::Personal(personal), "09 00 00 01 00 00 00 011e"),
    ] {
        assert_golden(update, hex);
    }
}
