//! The client trusts a server no more than the server trusts it.

use super::*;

/// A server that sends these bytes to each connection, and then only listens.
fn scripted_server(bytes: Vec<u8>) -> Endpoint {
    through(move || {
        let (client_end, mut server_end) = duplex(1 << 20);
        let bytes = bytes.clone();
        tokio::spawn(async move {
            server_end.write_all(&bytes).await?;
            server_end.read_to_end(&mut Vec::new()).await
        });
        client_end
    })
}

/// What the client makes of a server that welcomes it and then sends these bytes.
async fn failure(bytes: &[u8]) -> String {
    let id = PlayerId(1);
    let room = RoomInfo {
        name: Name::sanitized("main"),
        settings: Settings::default(),
        has_chat: false,
    };
    let player = PlayerInfo {
        seat: Seat(0),
        id,
        name: Name::sanitized("ada"),
        bot: false,
        away: false,
        ping_ms: None,
        wins: 0,
        colour: Colour::Green,
        team: None,
        ready: false,
        owner: false,
        points: 0,
    };
    let mut script = Greeting::HELLO.encode().to_vec();
    for update in [
        Update::Welcome(Welcome {
            id,
            token: Token([0; 16]),
        }),
        Update::Room(room),
        Update::Roster(vec![player]),
    ] {
        script.extend(update.encode());
    }
    script.extend(bytes);

    let mut link = Link::open(scripted_server(script), joining("ada"))
        .await
        .unwrap();
    loop {
        match link.next().await {
            Event::NotJoined(error) | Event::Failed(error) => return error.to_string(),
            Event::Snapshot(snapshot) => panic!("it believed {snapshot:?}"),
            Event::Joined(_)
            | Event::Notice(_)
            | Event::Address(_)
            | Event::WebPage(_)
            | Event::SshPort(_)
            | Event::MoveOn(_)
            | Event::Status(_) => {}
        }
    }
}

/// It runs three cells to the left of its head.
fn snake(seat: u16, head: (i16, i16), stacked: u16) -> SnakeFrame {
    SnakeFrame {
        seat: Seat(seat),
        body: Body {
            head: head.into(),
            steps: Steps(vec![0xfc]),
            stacked,
        },
        heading: Direction::Up,
        score: 0,
        wait: 0,
        lead: 0,
        turns_done: 0,
    }
}

fn frame(snakes: Vec<SnakeFrame>, fruit: (i16, i16)) -> Update {
    Update::Frame(Frame {
        tick: 1,
        snakes,
        fruit: vec![fruit.into()],
    })
}

#[tokio::test(start_paused = true)]
async fn nonsense_ends_the_game_with_its_cause() {
    let cases: [(&[u8], &str); 4] = [
        (b"\0\0\0\x03\xff\xff\xff", "not in the Snake protocol"),
        (b"\xff\xff\xff\xff", "over 262144 bytes"),
        (b"\0\0\0\x08\x04\x01a\x04\x01a\0\0", "4x4 to 250x250"),
        (
            b"\0\0\0\x0a\x06\x01\x07\0\x01\x04\x1b[2J",
            "control or direction",
        ),
    ];
    for (bytes, words) in cases {
        let failure = failure(bytes).await;
        assert!(failure.contains(words), "{failure}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_impossible_game_ends_with_its_cause() {
    let death = Death {
        id: PlayerId(1),
        name: Name::sanitized("a"),
        cause: Cause::Wall,
        by: None,
        at: Cell::new(0, 0),
        score: 0,
    };
    let far_corner = (i16::MIN, i16::MAX);
    let giants = vec![snake(0, (9, 9), u16::MAX); 9999];
    for (update, copies, words) in [
        (
            frame(vec![snake(0, (1, 1), 0)], (5, 5)),
            1,
            "a snake is off the board",
        ),
        (
            frame(vec![snake(0, far_corner, 0)], (5, 5)),
            1,
            "a snake is off the board",
        ),
        (
            frame(vec![snake(0, (9, 9), 0)], (30, 5)),
            1,
            "something is off the board",
        ),
        (
            frame(vec![snake(7, (9, 9), 0)], (5, 5)),
            1,
            "a snake has no player",
        ),
        (frame(giants, (5, 5)), 1, "longer than any board"),
        (Update::Death(death), 5000, "deaths keep coming"),
    ] {
        let failure = failure(&update.encode().repeat(copies)).await;
        assert!(failure.contains(words), "{failure}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_without_end_is_cut_off() {
    let stones = Update::Stones(vec![Cell::new(0, 0); 100_000]).encode();
    let unknown = Update::Unknown.encode();
    for endless in [stones.repeat(20), unknown.repeat(500_000)] {
        let script = [&Greeting::HELLO.encode()[..], &endless].concat();
        assert_refused(scripted_server(script).rooms().await, "without end");
    }
}

#[tokio::test(start_paused = true)]
async fn escape_codes_in_a_refusal_are_cleaned() {
    assert_eq!(failure(b"\0\0\0\x08\x02\0\x05\x1b[2J\n").await, "�[2J�");
}

#[tokio::test(start_paused = true)]
async fn a_server_that_only_ever_says_welcome_is_given_up_on() {
    assert!(failure(b"").await.contains("did not come back in 30s"));
}

#[tokio::test(start_paused = true)]
async fn changes_to_stones_that_make_no_sense_end_the_game() {
    let changes = |kept, added| Update::StonesChanged {
        kept,
        added: vec![Cell::new(0, 0); added],
    };
    for (updates, words) in [
        (vec![changes(1, 0)], "never sent"),
        (
            vec![changes(0, 60_000), changes(60_000, 60_000)],
            "more stones than fit",
        ),
    ] {
        let encoded: Vec<_> = updates.iter().map(Update::encode).collect();
        assert!(failure(&encoded.concat()).await.contains(words));
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_that_sends_only_heartbeats_is_given_up_on_in_10_seconds() {
    let endpoint = through(|| {
        let (client_end, server_end) = duplex(1 << 16);
        tokio::spawn(only_heartbeats(server_end));
        client_end
    });
    let start = Instant::now();
    let mut link = Link::open(endpoint, joining("ada")).await.unwrap();
    let Event::Failed(error) = link.next().await else {
        panic!("something came of heartbeats");
    };
    assert!(error.to_string().contains("sends no game"), "{error}");
    assert_eq!(start.elapsed(), 10 * SECOND);
}

async fn only_heartbeats(mut stream: DuplexStream) -> std::io::Result<()> {
    let welcome = Welcome {
        id: PlayerId(1),
        token: Token([0; 16]),
    };
    stream.write_all(&Greeting::HELLO.encode()).await?;
    stream.write_all(&Update::Welcome(welcome).encode()).await?;
    loop {
        stream.write_all(&Update::Heartbeat.encode()).await?;
        sleep(SECOND / 4).await;
    }
}
