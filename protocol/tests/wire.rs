//! Every message, byte by byte. These bytes are the protocol: a change to one is a new version.
#![allow(clippy::unwrap_used)]

use std::fmt::Debug;

use proptest::{prelude::*, test_runner::RngSeed};
use serde::{Serialize, de::DeserializeOwned};
use snake_protocol::{codec::*, *};

/// What goes in the fields. The bytes beside each message are for [`Values::golden`].
#[derive(Debug)]
struct Values {
    number: u32,
    name: Name,
    cell: Cell,
    flag: bool,
}

const TOKEN: Token = Token([0xab; 16]);
const BOARD: Board = Board {
    size: BoardSize::of(20, 30),
    wrap: true,
};

impl Values {
    fn golden() -> Self {
        Self {
            number: 300,
            name: Name::fitted("ada"),
            cell: Cell::new(7, -1),
            flag: true,
        }
    }

    fn requests(&self) -> Vec<(Request, &'static str)> {
        let (name, size) = (self.name.clone(), BOARD.size);
        let plain = |ask| Request {
            password: None,
            ask,
        };
        let join = Join {
            name: name.clone(),
            role: Role::Person,
            room: Target::Solo,
            wishes: Wishes::default(),
            token: None,
        };
        let short = Some(self.number as u16);
        let wishes = Wishes {
            mode: Some(Mode::Stone),
            size: Some(size),
            seats: Some(8),
            bots: Some(2),
            tick_ms: short,
            wrap: true,
        };
        let room = Target::Shared {
            name: name.clone(),
            private: self.flag,
        };
        let full = Join {
            name,
            role: Role::Script,
            room,
            wishes,
            token: Some(TOKEN),
        };
        let new = Command::New {
            mode: Mode::Classic,
            size,
            seed: Some(self.number.into()),
        };
        vec![
            (
                plain(Ask::Join(join)),
                "00 00 03616461 00 01 0000000000 00 00",
            ),
            (
                plain(Ask::Join(full)),
                "00 00 03616461 01 00 03616461 01 0102 01141e 0108 0102 01fb2c01 01 01TOKEN",
            ),
            (
                Request {
                    password: Some("pw".parse().unwrap()),
                    ask: Ask::Knock,
                },
                "01 027077 01",
            ),
            (plain(Ask::Rooms), "00 02"),
            (plain(Ask::Scores), "00 03"),
            (
                plain(Ask::Saved(TOKEN, new)),
                "00 04 TOKEN 00 00 141e 01fb2c01",
            ),
            (
                plain(Ask::Saved(TOKEN, Command::Move(Direction::Left))),
                "00 04 TOKEN 01 03",
            ),
            (plain(Ask::Saved(TOKEN, Command::Look)), "00 04 TOKEN 02"),
            (plain(Ask::Saved(TOKEN, Command::End)), "00 04 TOKEN 03"),
        ]
    }

    fn intents(&self) -> Vec<(Intent, &'static str)> {
        vec![
            (Intent::Ack(self.number), "00 fb2c01"),
            (
                Intent::Turn(Turn {
                    direction: Direction::Down,
                    tick: self.number,
                }),
                "01 02 fb2c01",
            ),
            (Intent::Respawn, "02"),
            (Intent::Pause(self.flag), "03 01"),
            (Intent::Leave, "04"),
        ]
    }

    fn updates(&self) -> Vec<(Update, &'static str)> {
        let (
            &Self {
                number, cell, flag, ..
            },
            name,
        ) = (self, || self.name.clone());
        let (id, seat, size) = (PlayerId(3), Seat(1), BOARD.size);
        let body = Body::pack(
            BOARD,
            Cell::new(7, 4),
            [(6, 4), (6, 5), (6, 5)].map(Cell::from).into_iter(),
        );
        let snake = SnakeFrame {
            seat,
            body,
            heading: Direction::Right,
            score: 1,
            wait: 0,
            lead: 2,
            turns_done: 255,
        };
        let room = RoomInfo {
            name: name(),
            mode: name(),
            size,
            seats: 8,
            bots: 0,
            tick_ms: 100,
            wrap: flag,
            solo: false,
            private: true,
        };
        let round = Some(Round {
            phase: Phase::Playing,
            until: Some(number),
            inset: 1,
        });
        let player = Player {
            seat,
            id,
            name: name(),
            bot: flag,
            away: false,
            ping_ms: Some(40),
            wins: 2,
        };
        let personal = |standing| {
            Update::Personal(Personal {
                place_in_line: None,
                last_score: Some(5),
                standing: Some(standing),
            })
        };
        let death = Death {
            id,
            name: name(),
            cause: Cause::Body,
            by: Some(PlayerId(4)),
            at: cell,
            score: 2,
        };
        let listing = Listing {
            name: name(),
            mode: name(),
            rows: 20,
            cols: 30,
            tick_ms: 100,
            wrap: false,
            seats: 8,
            players: 2,
            spectators: number,
        };
        let score = Score {
            mode: name(),
            rows: 20,
            cols: 30,
            tick_ms: 100,
            wrap: false,
            solo: true,
            rank: 1,
            name: name(),
            bot: false,
            score: number,
        };
        vec![
            (
                Update::Frame(Frame {
                    tick: number,
                    snakes: vec![snake],
                    fruit: vec![Cell::new(12, 9)],
                }),
                "00 fb2c01 01 01 0e08 012d 01 01 01 00 02 ff 01 1812",
            ),
            (Update::Heartbeat, "01"),
            (
                Update::Refusal(Reason::Password.because(name())),
                "02 02 03616461",
            ),
            (Update::Welcome { id, token: TOKEN }, "03 03 TOKEN"),
            (
                Update::Room(room),
                "04 03616461 03616461 141e 08 00 64 01 00 01",
            ),
            (
                Update::Status(Status {
                    period_ns: 100_000_000,
                    paused: flag,
                    round,
                }),
                "05 fc00e1f505 01 01 02 01fb2c01 01",
            ),
            (
                Update::Roster(vec![player]),
                "06 01 01 03 03616461 01 00 0128 02",
            ),
            (Update::Stones(vec![cell]), "07 01 0e01"),
            (Update::Watching(number), "08 fb2c01"),
            (
                personal(Standing::Saved {
                    best: 9,
                    rank: Some(2),
                    record: flag,
                }),
                "09 00 0105 01 00 09 0102 01",
            ),
            (
                personal(Standing::Unsaved(Text::new(name()))),
                "09 00 0105 01 01 03616461",
            ),
            (Update::Death(death), "0a 03 03616461 03 0104 0e01 02"),
            (Update::Outcome(Some(id)), "0b 0103"),
            (
                Update::Listing(listing),
                "0c 03616461 03616461 14 1e 64 00 08 02 fb2c01",
            ),
            (
                Update::Score(score),
                "0d 03616461 14 1e 64 00 01 01 03616461 00 fb2c01",
            ),
            (Update::Replaced, "0e"),
            (Update::Done, "0f"),
        ]
    }
}

fn assert_golden<T: Serialize + Debug>(messages: Vec<(T, &str)>) {
    for (message, hex) in messages {
        let body = hex.replace(' ', "").replace("TOKEN", &TOKEN.to_hex());
        let written: String = encode(&message)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(
            written,
            format!("{:08x}{body}", body.len() / 2),
            "{message:?}"
        );
    }
}

fn assert_survive<T: Serialize + DeserializeOwned + PartialEq + Debug>(messages: Vec<(T, &str)>) {
    for (message, _) in messages {
        assert_eq!(decode(&encode(&message)[4..]), Ok(message));
    }
}

#[test]
fn each_message_has_its_golden_bytes() {
    assert_golden(Values::golden().requests());
    assert_golden(Values::golden().intents());
    assert_golden(Values::golden().updates());
}

#[test]
fn the_greeting_has_its_golden_bytes() {
    assert_eq!(Greeting::HELLO.encode(), &b"\0\0\0\x06SNAK\0\x01"[..]);
    assert_eq!(
        Greeting::refuse("no").encode(),
        &b"\0\0\0\x08SNAK\0\x01no"[..]
    );
    assert_eq!(
        Greeting::decode(b"SNAK\0\x01no"),
        Some(Greeting::refuse("no"))
    );
}

#[test]
fn huge_claims_trailing_bytes_and_bad_values_are_refused() {
    assert!(decode::<Request>(b"\x01\xfd\xff\xff\xff\xff\xff\xff\xff\x7f").is_err());
    assert!(decode::<Update>(b"\x07\xfd\xff\xff\xff\xff\xff\xff\xff\x7f").is_err());
    assert!(
        decode::<Intent>(b"\x02\x00")
            .unwrap_err()
            .0
            .contains("left over")
    );
    assert!(
        decode::<Name>(b"\x03a\x1bb")
            .unwrap_err()
            .0
            .contains("control")
    );
    assert!(
        decode::<BoardSize>(b"\x00\x00")
            .unwrap_err()
            .0
            .contains("4x4")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_message_survives_encoding(number: u32, name: String, cell: (i16, i16), flag: bool) {
        let values = Values { number, name: Name::fitted(&name), cell: cell.into(), flag };
        assert_survive(values.requests());
        assert_survive(values.intents());
        assert_survive(values.updates());
    }

    #[test]
    fn any_body_survives_packing(steps in prop::collection::vec(0..4usize, 0..40), stacked in 0..5usize) {
        let mut cells = vec![Cell::new(0, 0)];
        steps.iter().for_each(|&way| cells.push(BOARD.step(cells[cells.len() - 1], Direction::ALL[way])));
        cells.extend(vec![cells[cells.len() - 1]; stacked]);
        prop_assert_eq!(Body::pack(BOARD, cells[0], cells[1..].iter().copied()).unpack(BOARD), Ok(cells));
    }

    /// Random bytes rarely get past the first field, so real messages are spoiled as well.
    #[test]
    fn no_bytes_make_a_decoder_panic(noise: Vec<u8>, at: prop::sample::Index, byte: u8) {
        let values = Values::golden();
        let real = values.updates().into_iter().map(|it| encode(&it.0)).chain(values.requests().into_iter().map(|it| encode(&it.0)));
        let spoiled = real.map(|bytes| {
            let mut body = bytes[4..].to_vec();
            *at.get_mut(&mut body) = byte;
            body
        });
        for bytes in spoiled.chain([noise]) {
            let _ = (Greeting::decode(&bytes), decode::<Request>(&bytes), decode::<Intent>(&bytes));
            if let Ok(update) = decode::<Update>(&bytes) {
                assert_survive(vec![(update, "")]);
            }
        }
    }
}
