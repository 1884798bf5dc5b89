//! Each limit admits what is at it and refuses what is just past it.

use snake_protocol::codec::Greeting;

use super::*;

fn making(room: &str, wishes: Wishes) -> Join {
    Join {
        room: Target::public(room),
        wishes,
        role: Role::Spectator,
        ..joining("ada")
    }
}

#[tokio::test(start_paused = true)]
async fn a_message_over_the_limit_is_refused_from_its_length_alone() {
    for (limit, bytes) in [
        (snake_protocol::limits::MAX_TO_SERVER, 512u32),
        (snake_protocol::limits::MAX_TO_CLIENT, 256 * 1024),
    ] {
        let (mut ours, theirs) = tokio::io::duplex(1 << 20);
        let stream = [
            &bytes.to_be_bytes()[..],
            &vec![0; bytes as usize],
            &(bytes + 1).to_be_bytes(),
        ]
        .concat();
        ours.write_all(&stream).await.unwrap();
        let mut wire = Wire::new(theirs, limit);
        assert_eq!(wire.read().await.unwrap().len(), bytes as usize);
        assert!(matches!(wire.read().await, Err(WireError::Junk(_))));
    }
    let host = host();
    let mut peer = Peer::join(&host.local(), joining("ada")).await.unwrap();
    peer.wire.write(&513u32.to_be_bytes()).await.unwrap();
    assert_eq!(peer.fate().await, "a message is over 512 bytes");
}

#[tokio::test(start_paused = true)]
async fn there_are_5_seconds_to_say_hello() {
    let host = host();
    for (ms, answered) in [(4990, true), (5010, false)] {
        let mut wire = Wire::new(host.pipe(AFAR[0])(), 1024);
        wire.write(&Greeting::HELLO.encode()).await.unwrap();
        wire.greeting().await.unwrap();
        sleep(Duration::from_millis(ms)).await;
        let _ = wire
            .send(&Request {
                password: None,
                ask: Ask::Knock,
            })
            .await;
        assert_eq!(
            wire.receive::<Update>().await.unwrap() == Update::Done,
            answered
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_connection_is_dropped_after_10_seconds_of_silence() {
    let host = host();
    for (ms, kept) in [(9900, true), (10_300, false)] {
        let mut peer = Peer::join(&host.local(), joining("ada")).await.unwrap();
        sleep(Duration::from_millis(ms)).await;
        peer.send(Intent::Leave).await;
        assert_eq!(peer.fate().await.contains("heard nothing for 10s"), !kept);
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_may_send_100_messages_a_second_for_ever_but_not_110() {
    let host = host();
    for (per_frame, kept) in [(10, true), (11, false)] {
        let mut peer = Peer::join(&host.local(), joining("ada")).await.unwrap();
        let minute = async {
            for _ in 0..600 {
                peer.next().await?;
                for _ in 0..per_frame {
                    peer.send(Intent::Respawn).await;
                }
            }
            anyhow::Ok(())
        };
        let result = minute.await;
        if kept {
            result.unwrap()
        } else {
            assert_refused(result, "over 100 messages a second")
        }
    }
}

#[tokio::test(start_paused = true)]
async fn connections_are_limited_in_all_and_by_address_but_not_for_loopback() {
    let host = Host::start(endless(), |config| config.max_clients = 200);
    let mut inside = Vec::new();
    // One IPv6 /64 is one address, and so are the two ways to write an IPv4 one.
    for (first, second) in [
        (AFAR[0], "::ffff:192.0.2.1"),
        ("2001:db8::1", "2001:db8::2"),
    ] {
        for _ in 0..64 {
            inside.push(
                Peer::join(&host.from(first), making("main", endless()))
                    .await
                    .unwrap(),
            );
        }
        assert_refused(
            host.from(second).ask(Ask::Knock).await,
            "too many connections",
        );
    }
    while inside.len() < 200 {
        inside.push(
            Peer::join(&host.local(), making("main", endless()))
                .await
                .unwrap(),
        );
    }
    assert_refused(
        host.from(AFAR[1]).ask(Ask::Knock).await,
        "the server is full",
    );
    inside.remove(0);
    sleep(SECOND).await;
    host.from(AFAR[0]).ask(Ask::Knock).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn an_address_may_make_200_requests_at_once() {
    let host = host();
    for _ in 0..200 {
        host.from(AFAR[0]).ask(Ask::Rooms).await.unwrap();
    }
    assert_refused(
        host.from(AFAR[0]).ask(Ask::Rooms).await,
        "too many requests",
    );
    host.from(AFAR[1]).ask(Ask::Rooms).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn seats_held_for_one_address_are_limited_like_its_connections() {
    let host = Host::start(endless(), |config| config.max_per_ip = 2);
    for _ in 0..5 {
        Peer::join(&host.from(AFAR[0]), joining("eve"))
            .await
            .unwrap()
            .next()
            .await
            .unwrap();
        sleep(SECOND).await;
    }
    assert_eq!(
        Update::listings(host.local().ask(Ask::Rooms).await.unwrap())[0].players,
        2
    );
}

#[tokio::test(start_paused = true)]
async fn rooms_are_limited_but_main_and_open_ones_can_still_be_joined() {
    let host = Host::start(endless(), |config| config.max_rooms = 2);
    let enter = async |room| Peer::join(&host.local(), making(room, Wishes::default())).await;
    let mut inside = [enter("a").await.unwrap(), enter("b").await.unwrap()];
    assert_refused(enter("c").await, "all the rooms it allows");
    assert!(enter("MAIN").await.is_ok() && enter("b").await.is_ok());
    inside[0].send(Intent::Leave).await;
    inside[0].fate().await;
    assert!(enter("c").await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn remote_rooms_share_256_bots() {
    let (host, mut inside) = (host(), Vec::new());
    let with_bots = async |room: u16, bots| {
        let wishes = Wishes {
            bots: Some(bots),
            ..Wishes::default()
        };
        Peer::join(&host.local(), making(&room.to_string(), wishes)).await
    };
    for room in 0..8 {
        inside.push(with_bots(room, 32).await.unwrap());
    }
    assert_refused(with_bots(8, 1).await, "only 0 bots to spare");
    assert!(with_bots(8, 0).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn an_address_may_start_16_turn_based_games_a_minute() {
    let host = host();
    let new = Command::New {
        mode: Mode::Classic,
        size: BoardSize::of(9, 9),
        seed: None,
    };
    let start = async |from| host.from(from).ask(Ask::Saved(Token([1; 16]), new)).await;
    for _minute in 0..2 {
        for _ in 0..16 {
            start(AFAR[0]).await.unwrap();
        }
        assert_refused(start(AFAR[0]).await, "16 games a minute");
        start(AFAR[1]).await.unwrap();
        sleep(60 * SECOND).await;
    }
}

#[tokio::test(start_paused = true)]
async fn wrong_passwords_are_slowed_by_address_even_in_parallel() {
    let host = Host::start(endless(), |config| config.password = "sesame".parse().ok());
    let guess = |from, word: &str| {
        let endpoint = Endpoint {
            password: word.parse().ok(),
            ..host.from(from)
        };
        tokio::spawn(async move { endpoint.ask(Ask::Knock).await })
    };
    for _ in 0..20 {
        guess(AFAR[0], "sesame").await.unwrap().unwrap();
    }
    for wrong in [(); 10].map(|()| guess(AFAR[0], "sesamo")) {
        assert_refused(wrong.await.unwrap(), "is wrong");
    }
    assert_refused(
        guess(AFAR[0], "sesame").await.unwrap(),
        "too many wrong passwords",
    );
    guess(AFAR[1], "sesame").await.unwrap().unwrap();
    sleep(3 * SECOND).await;
    guess(AFAR[0], "sesame").await.unwrap().unwrap();
}
