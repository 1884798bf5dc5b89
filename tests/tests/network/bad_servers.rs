//! The client trusts a server no more than the server trusts it.

use snake_protocol::codec::{Greeting, encode};

use super::*;

/// What the client makes of a server that welcomes it and then sends these bytes.
async fn failure(bytes: Vec<u8>) -> String {
    let settings = Wishes::default()
        .settle(&snake_protocol::limits::HOST_ROOM, false)
        .unwrap();
    let player = Player {
        seat: Seat(0),
        id: PlayerId(1),
        name: Name::fitted("ada"),
        bot: false,
        away: false,
        ping_ms: None,
        wins: 0,
    };
    let opening = [
        Greeting::HELLO.encode(),
        encode(&Update::Welcome {
            id: PlayerId(1),
            token: Token([0; 16]),
        }),
        encode(&Update::Room(RoomInfo::new(
            Name::fitted("main"),
            &settings,
            false,
        ))),
        encode(&Update::Roster(vec![player])),
        bytes.into(),
    ];
    let endpoint = through(move || {
        let ((ours, mut theirs), opening) = (tokio::io::duplex(1 << 20), opening.concat());
        tokio::spawn(async move {
            theirs
                .write_all(&opening)
                .await
                .and(theirs.read_to_end(&mut Vec::new()).await)
        });
        ours
    });
    let mut link = Link::open(endpoint, joining("ada")).await.unwrap();
    loop {
        match link.next().await {
            Event::Failed(error) => return error.to_string(),
            Event::Snapshot(snapshot) => panic!("it believed {snapshot:?}"),
            Event::Joined(_) | Event::Trouble(_) => {}
        }
    }
}

fn frame(seat: u16, head: (i16, i16), stacked: u16, copies: usize, fruit: (i16, i16)) -> Vec<u8> {
    let body = Body {
        head: head.into(),
        steps: vec![0xfc],
        stacked,
    };
    let snake = SnakeFrame {
        seat: Seat(seat),
        body,
        heading: Direction::Up,
        score: 0,
        wait: 0,
        lead: 0,
        turns_done: 0,
    };
    encode(&Update::Frame(Frame {
        tick: 1,
        snakes: vec![snake; copies],
        fruit: vec![fruit.into()],
    }))
    .into()
}

#[tokio::test(start_paused = true)]
async fn nonsense_ends_the_game_with_its_cause() {
    let death = Death {
        id: PlayerId(1),
        name: Name::fitted("a"),
        cause: Cause::Wall,
        by: None,
        at: Cell::new(0, 0),
        score: 0,
    };
    for (bytes, words) in [
        (
            b"\0\0\0\x03\xff\xff\xff".to_vec(),
            "not in the Snake protocol",
        ),
        (b"\xff\xff\xff\xff".to_vec(), "over 262144 bytes"),
        (
            b"\0\0\0\x0d\x04\x01a\x01a\0\0\0\0\0\0\0\0".to_vec(),
            "4x4 to 250x250",
        ),
        (
            b"\0\0\0\x0d\x06\x01\0\x01\x04\x1b[2J\0\0\0\0".to_vec(),
            "control or direction",
        ),
        (frame(0, (1, 1), 0, 1, (5, 5)), "a snake is off the board"),
        (
            frame(0, (i16::MIN, i16::MAX), 0, 1, (5, 5)),
            "a snake is off the board",
        ),
        (
            frame(0, (9, 9), 0, 1, (30, 5)),
            "something is off the board",
        ),
        (frame(7, (9, 9), 0, 1, (5, 5)), "a snake has no player"),
        (
            frame(0, (9, 9), u16::MAX, 9999, (5, 5)),
            "longer than any board",
        ),
        (
            encode(&Update::Death(death)).repeat(5000),
            "deaths keep coming",
        ),
    ] {
        let failure = failure(bytes).await;
        assert!(failure.contains(words), "{failure}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_without_end_is_cut_off() {
    let endpoint = through(|| {
        let (ours, mut theirs) = tokio::io::duplex(1 << 20);
        let stones = encode(&Update::Stones(vec![Cell::new(0, 0); 100_000]));
        tokio::spawn(async move {
            theirs
                .write_all(&[Greeting::HELLO.encode(), stones.repeat(20).into()].concat())
                .await
        });
        ours
    });
    assert_refused(endpoint.ask(Ask::Rooms).await, "without end");
}

#[tokio::test(start_paused = true)]
async fn escape_codes_in_a_refusal_are_cleaned() {
    assert_eq!(
        failure(b"\0\0\0\x08\x02\0\x05\x1b[2J\n".to_vec()).await,
        "�[2J�"
    );
}

#[tokio::test(start_paused = true)]
async fn a_server_that_only_ever_says_welcome_is_given_up_on() {
    assert!(
        failure(Vec::new())
            .await
            .contains("did not come back in 30s")
    );
}
