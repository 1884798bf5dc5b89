//! Each limit admits what is at it and refuses what is just past it.

use snake_protocol::limits::{MAX_TO_CLIENT, MAX_TO_SERVER};

use super::*;

async fn watch(endpoint: Endpoint, room: &str, options: RoomOptions) -> anyhow::Result<Peer> {
    let join = Join {
        room: Target::public(room),
        options,
        role: Role::Spectator,
        ..joining("ada")
    };
    Peer::join(&endpoint, join).await
}

#[tokio::test(start_paused = true)]
async fn a_message_over_the_limit_is_refused_from_its_length_alone() {
    for (limit, length) in [(MAX_TO_SERVER, 512), (MAX_TO_CLIENT, 256 * 1024)] {
        let (mut sender, receiver) = duplex(1 << 20);
        sender.write_u32(length).await.unwrap();
        sender.write_all(&vec![0; length as usize]).await.unwrap();
        sender.write_u32(length + 1).await.unwrap();
        let mut transport = Transport::new(receiver, limit);
        assert_eq!(transport.read().await.unwrap().len(), length as usize);
        assert!(matches!(
            transport.read().await,
            Err(TransportError::Unacceptable(_))
        ));
    }
    let server = server();
    let mut peer = Peer::join(&server.local(), joining("ada")).await.unwrap();
    peer.send_bytes(&513u32.to_be_bytes()).await;
    assert_eq!(peer.final_error().await, "a message is over 512 bytes");
}

#[tokio::test(start_paused = true)]
async fn there_are_5_seconds_to_say_hello() {
    let server = server();
    for (millis, is_answered) in [(4990, true), (5010, false)] {
        let mut transport = greeted(&server).await;
        sleep(Duration::from_millis(millis)).await;
        let _ = transport.write(&request(RequestKind::CheckPassword)).await;
        assert_eq!(
            read_update(&mut transport).await == Update::Done,
            is_answered
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_connection_is_dropped_after_10_seconds_of_silence() {
    let server = server();
    for (millis, is_dropped) in [(9900, false), (10_300, true)] {
        let mut peer = Peer::join(&server.local(), joining("ada")).await.unwrap();
        sleep(Duration::from_millis(millis)).await;
        peer.send(Intent::Leave).await;
        assert_eq!(
            peer.final_error().await.contains("heard nothing for 10s"),
            is_dropped
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_may_send_100_messages_a_second_for_ever_but_not_110() {
    let server = server();
    let send_for_a_minute = async |per_frame| {
        let mut peer = Peer::join(&server.local(), joining("ada")).await.unwrap();
        for _ in 0..600 {
            peer.next().await?;
            for _ in 0..per_frame {
                peer.send(Intent::Respawn).await;
            }
        }
        anyhow::Ok(())
    };
    send_for_a_minute(10).await.unwrap();
    assert_refused(send_for_a_minute(11).await, "over 100 messages a second");
}

#[tokio::test(start_paused = true)]
async fn connections_are_limited_in_all_and_by_address_but_not_for_loopback() {
    let server = TestServer::start(endless(), |config| config.max_clients = 200);
    let mut connected = Vec::new();
    // One IPv6 /64 is one address, and so are the two ways to write an IPv4 one.
    for (first, second) in [
        (REMOTE[0], "::ffff:192.0.2.1"),
        ("2001:db8::1", "2001:db8::2"),
    ] {
        for _ in 0..64 {
            connected.push(watch(server.from(first), "main", endless()).await.unwrap());
        }
        assert_refused(
            server.from(second).check_password().await,
            "too many connections",
        );
    }
    while connected.len() < 200 {
        connected.push(watch(server.local(), "main", endless()).await.unwrap());
    }
    assert_refused(
        server.from(REMOTE[1]).check_password().await,
        "the server is full",
    );
    connected.remove(0);
    sleep(SECOND).await;
    server.from(REMOTE[0]).check_password().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn an_address_may_make_200_requests_at_once() {
    let server = server();
    for _ in 0..200 {
        server.from(REMOTE[0]).rooms().await.unwrap();
    }
    assert_refused(server.from(REMOTE[0]).rooms().await, "too many requests");
    server.from(REMOTE[1]).rooms().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn seats_held_for_one_address_are_limited_like_its_connections() {
    let server = TestServer::start(endless(), |config| config.max_per_ip = 2);
    for _ in 0..5 {
        let mut eve = Peer::join(&server.from(REMOTE[0]), joining("eve"))
            .await
            .unwrap();
        eve.next().await.unwrap();
        drop(eve);
        sleep(SECOND).await;
    }
    assert_eq!(players_in_main(&server).await, 2);
}

#[tokio::test(start_paused = true)]
async fn rooms_are_limited_but_main_and_open_ones_can_still_be_joined() {
    let server = TestServer::start(endless(), |config| config.max_rooms = 2);
    let enter = async |room| watch(server.local(), room, RoomOptions::default()).await;
    let mut in_a = enter("a").await.unwrap();
    let _in_b = enter("b").await.unwrap();
    assert_refused(enter("c").await, "all the rooms it allows");
    assert!(enter("MAIN").await.is_ok());
    assert!(enter("b").await.is_ok());
    in_a.send(Intent::Leave).await;
    in_a.final_error().await;
    assert!(enter("c").await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn remote_rooms_share_256_bots() {
    let server = server();
    let with_bots = async |room: u16, bots| {
        let options = RoomOptions {
            bots: Some(bots),
            ..RoomOptions::default()
        };
        watch(server.local(), &room.to_string(), options).await
    };
    let mut connected = Vec::new();
    for room in 0..8 {
        connected.push(with_bots(room, 32).await.unwrap());
    }
    assert_refused(with_bots(8, 1).await, "only 0 bots to spare");
    assert!(with_bots(8, 0).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn an_address_may_start_16_turn_based_games_a_minute() {
    let server = server();
    let start = async |from| {
        let new_game = Command::New {
            mode: Mode::Classic,
            size: BoardSize::of(9, 9),
            seed: None,
        };
        server
            .from(from)
            .request(RequestKind::TurnBased(Token([1; 16]), new_game))
            .await
    };
    for _minute in 0..2 {
        for _ in 0..16 {
            start(REMOTE[0]).await.unwrap();
        }
        assert_refused(start(REMOTE[0]).await, "16 games a minute");
        start(REMOTE[1]).await.unwrap();
        sleep(60 * SECOND).await;
    }
}

#[tokio::test(start_paused = true)]
async fn wrong_passwords_are_slowed_by_address_even_in_parallel() {
    let server = TestServer::start(endless(), |config| {
        config.passwords = vec!["sesame".parse().unwrap()];
    });
    let guess = |from, password: &str| {
        let mut endpoint = server.from(from);
        endpoint.password = password.parse().ok();
        tokio::spawn(async move { endpoint.check_password().await })
    };
    for _ in 0..20 {
        guess(REMOTE[0], "sesame").await.unwrap().unwrap();
    }
    let all_at_once: Vec<_> = (0..10).map(|_| guess(REMOTE[0], "sesamo")).collect();
    for wrong in all_at_once {
        assert_refused(wrong.await.unwrap(), "is wrong");
    }
    assert_refused(
        guess(REMOTE[0], "sesame").await.unwrap(),
        "too many wrong passwords",
    );
    guess(REMOTE[1], "sesame").await.unwrap().unwrap();
    sleep(3 * SECOND).await;
    guess(REMOTE[0], "sesame").await.unwrap().unwrap();

    // All of loopback may be one tunnel, but the host's own client does not come through that.
    let by_tunnel = (1..=30).map(|last| guess(format!("127.0.0.{last}").leak(), "sesamo"));
    let mut checked = 0;
    for wrong in Vec::from_iter(by_tunnel) {
        checked += usize::from(
            wrong
                .await
                .unwrap()
                .unwrap_err()
                .to_string()
                .contains("is wrong"),
        );
    }
    assert_eq!(checked, 10);
    let engine = server.engine.clone();
    let mut host = snake_tests::peer::through(move || engine.connect_host());
    host.password = "sesame".parse().ok();
    host.check_password().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn one_address_may_have_half_of_the_bots_and_half_of_the_rooms() {
    let server = TestServer::start(endless(), |config| config.max_rooms = 10);
    let make = async |from, room: u16, bots| {
        let options = RoomOptions {
            bots: Some(bots),
            ..RoomOptions::default()
        };
        watch(server.from(from), &room.to_string(), options).await
    };
    let mut connected = Vec::new();
    for room in 0..4 {
        connected.push(make(REMOTE[0], room, 32).await.unwrap());
    }
    assert_refused(make(REMOTE[0], 4, 1).await, "only 0 bots left of its share");
    connected.push(make(REMOTE[0], 4, 0).await.unwrap());
    assert_refused(make(REMOTE[0], 5, 0).await, "its share of the rooms");
    connected.push(make(REMOTE[1], 5, 32).await.unwrap());

    connected[0].send(Intent::Leave).await;
    connected[0].final_error().await;
    assert!(make(REMOTE[0], 6, 32).await.is_ok());
}
