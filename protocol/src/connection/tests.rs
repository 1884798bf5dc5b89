//! Both ends joined by hand, with no stream and no clock.

use std::time::{Duration, Instant};

use super::*;
use crate::*;

const MILLISECOND: Duration = Duration::from_millis(1);
const WELCOME: Welcome = Welcome {
    id: PlayerId(1),
    token: Token([0; 16]),
};

fn join(mode: Mode) -> Request {
    let join = Join {
        options: RoomOptions {
            mode: Some(mode),
            ..RoomOptions::default()
        },
        ..Join::new(Name::sanitized("ada"), Role::Person, Target::Solo)
    };
    Request {
        password: None,
        kind: RequestKind::Join(join),
    }
}

fn without_length(message: &[u8]) -> &[u8] {
    &message[LENGTH_BYTES..]
}

/// Every message takes 10 ms to arrive.
struct Pair {
    client: ClientConnection,
    server: ServerConnection,
    now: Instant,
}

impl Pair {
    fn new() -> Self {
        let now = Instant::now();
        let client = ClientConnection::new(join(Mode::Stone), now);
        Self {
            client,
            server: ServerConnection::new(now),
            now,
        }
    }

    fn joined() -> Self {
        let mut pair = Self::new();
        let Some(ServerEvent::Reply(greeting)) = pair.send_to_server() else {
            panic!("the server did not greet");
        };
        assert_eq!(pair.send_to_client(&greeting), Ok(None));
        let expected = ServerEvent::Request {
            request: join(Mode::Stone),
            round_trip: 20 * MILLISECOND,
        };
        assert_eq!(pair.send_to_server(), Some(expected));
        let welcome = pair.server.welcome(WELCOME, Duration::ZERO);
        assert_eq!(
            pair.send_to_client(&welcome),
            Ok(Some(Update::Welcome(WELCOME)))
        );
        pair
    }

    fn send_to_server(&mut self) -> Option<ServerEvent> {
        self.now += 10 * MILLISECOND;
        let message = self.client.poll_transmit()?;
        Some(
            self.server
                .receive(without_length(&message), self.now)
                .unwrap(),
        )
    }

    fn send_to_client(&mut self, message: &[u8]) -> Result<Option<Update>, ClientError> {
        self.now += 10 * MILLISECOND;
        self.client.receive(without_length(message), self.now)
    }

    /// Sends a heartbeat, and returns what comes back.
    fn beat(&mut self) -> Option<ServerEvent> {
        assert_eq!(self.server.on_beat(Duration::ZERO, 7, self.now), Ok(true));
        let heartbeat = Update::Heartbeat.encode();
        self.send_to_client(&heartbeat).unwrap();
        self.send_to_server()
    }
}

fn greeting(version: u16, refusal: Option<&str>) -> bytes::Bytes {
    let refusal = refusal.map(Text::new);
    Greeting { version, refusal }.encode()
}

#[test]
fn a_server_refuses_any_other_version_and_says_which_end_to_upgrade() {
    for (version, words) in [
        (1, "and the client 1; upgrade the client"),
        (3, "and the client 3; ask the host to upgrade the server"),
    ] {
        let Pair {
            mut server, now, ..
        } = Pair::new();
        let hello = greeting(version, None);
        let refusal = server.receive(without_length(&hello), now).unwrap_err();
        let text = format!("the server speaks version 2 of the protocol {words}");
        assert_eq!(server.refuse(refusal), greeting(2, Some(&text)));
    }
}

#[test]
fn a_client_gives_up_on_any_other_version_whatever_the_server_says() {
    for (version, advice) in [
        (1, "ask the host to upgrade the server"),
        (3, "upgrade the client"),
    ] {
        let expected = Reason::Failed.because(format!(
            "the server speaks version {version} of the protocol and the client 2; {advice}"
        ));
        for refusal in [None, Some("no")] {
            let result = Pair::new().send_to_client(&greeting(version, refusal));
            assert_eq!(result, Err(ClientError::Refused(expected.clone())));
        }
    }
}

#[test]
fn a_refusal_in_our_own_version_is_worth_another_try() {
    let result = Pair::new().send_to_client(&greeting(2, Some("full")));
    let expected = Reason::Unavailable.because("full");
    assert_eq!(result, Err(ClientError::Refused(expected)));
}

#[test]
fn a_spectator_acknowledges_every_tenth_beat_and_that_times_the_round_trip() {
    let mut pair = Pair::joined();
    for beat in 1..=40 {
        let acknowledged = Acknowledged {
            tick: 7,
            round_trip: 20 * MILLISECOND,
        };
        let expected = (beat % 10 == 1).then_some(ServerEvent::Acknowledged(acknowledged));
        assert_eq!(pair.beat(), expected, "beat {beat}");
    }
}

#[test]
fn a_new_player_acknowledges_each_of_ten_beats_and_then_every_240_ms() {
    let mut pair = Pair::joined();
    let you = PlayerInfo {
        seat: Seat(3),
        id: WELCOME.id,
        name: Name::sanitized("ada"),
        bot: false,
        away: false,
        ping_ms: None,
        wins: 0,
        colour: crate::Colour::Green,
        team: None,
        ready: false,
        owner: false,
        points: 0,
    };
    pair.send_to_client(&Update::Roster(vec![you]).encode())
        .unwrap();
    assert_eq!(pair.client.seat(), Some(Seat(3)));

    let mut acknowledged = Vec::new();
    for beat in 1..=16 {
        pair.now += 80 * MILLISECOND;
        if pair.beat().is_some() {
            acknowledged.push(beat);
        }
    }
    assert_eq!(acknowledged, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 16]);
}

#[test]
fn the_server_measures_silence_on_the_rooms_clock_alone() {
    let mut pair = Pair::joined();
    let after_a_long_stall = pair.now + Duration::from_secs(3600);
    assert_eq!(
        pair.server
            .on_beat(10_000 * MILLISECOND, 7, after_a_long_stall),
        Ok(true)
    );
    assert!(
        pair.server
            .on_beat(10_001 * MILLISECOND, 7, after_a_long_stall)
            .is_err()
    );
}

#[test]
fn the_client_gives_up_at_the_fourth_stall_in_a_row_however_long_each_was() {
    let mut pair = Pair::joined();
    let frame = Update::Frame(Frame {
        tick: 1,
        snakes: Vec::new(),
        fruit: Vec::new(),
    });
    pair.server.on_beat(Duration::ZERO, 1, pair.now).unwrap();
    pair.send_to_client(&frame.encode()).unwrap();
    pair.send_to_server();
    for _ in 0..2 {
        pair.beat();
        for _ in 0..3 {
            pair.now += Duration::from_secs(3600);
            assert_eq!(pair.client.on_timeout(pair.now), Ok(()));
            assert_eq!(pair.client.deadline(), pair.now + 750 * MILLISECOND);
        }
    }
    assert_eq!(pair.client.on_timeout(pair.now), Err(ClientError::Silent));
}

#[test]
fn only_the_acknowledgement_of_a_new_beat_shows_that_a_client_is_reading() {
    let mut pair = Pair::joined();
    pair.server
        .on_beat(9000 * MILLISECOND, 90, pair.now)
        .unwrap();
    for intent in [Intent::Ack(0), Intent::Respawn, Intent::Unknown] {
        pair.client.send(&intent);
        pair.send_to_server();
    }
    assert_eq!(pair.server.write_timeout(), 1000 * MILLISECOND);
    assert!(
        pair.server
            .on_beat(10_001 * MILLISECOND, 100, pair.now)
            .is_err()
    );
}
