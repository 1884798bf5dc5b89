//! Whatever one client does, the others' game goes on, frame for frame.

use super::*;

/// Runs `misbehave` beside an honest player, who must get every frame on time and never be turned.
async fn beside_a_player(misbehave: impl AsyncFnOnce(&TestServer)) {
    let server = server();
    let mut ada = Peer::join(&server.local(), joining("ada")).await.unwrap();
    let first = ada.next().await.unwrap();
    let start = Instant::now();
    let heading = first.your_snake().unwrap().heading;
    let play = async {
        for ticks in 1..=150 {
            let snapshot = ada.next().await.unwrap();
            assert_eq!(snapshot.tick, first.tick + ticks);
            assert_eq!(start.elapsed(), ticks * SECOND / 10);
            assert_eq!(snapshot.your_snake().unwrap().heading, heading);
        }
    };
    tokio::join!(play, misbehave(&server));
}

#[tokio::test(start_paused = true)]
async fn one_who_stops_reading_is_sent_32_beats_and_no_more() {
    beside_a_player(async |server| {
        let mut eve = Peer::join(&server.local(), joining("eve")).await.unwrap();
        sleep(12 * SECOND).await;
        let mut frames = 0;
        while let Ok(message) = eve.connection.transport.read().await {
            if let Ok(Update::Frame(_)) = Version::NEWEST.decode_update(&message) {
                frames += 1;
            }
        }
        assert_eq!(frames, 32);
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn one_who_stalls_and_recovers_skips_to_the_present() {
    beside_a_player(async |server| {
        let watching = Join {
            role: Role::Spectator,
            ..joining("eve")
        };
        let mut eve = Peer::join(&server.local(), watching).await.unwrap();
        sleep(8 * SECOND).await;
        let after_the_backlog = eve.until(|snapshot| snapshot.tick > 40).await;
        assert!(after_the_backlog.tick > 80);
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn one_who_sends_a_byte_a_second_runs_out_of_time() {
    beside_a_player(async |server| {
        let mut stream = server.connector(REMOTE[0])();
        for &byte in &Greeting::hello(Version::NEWEST).encode()[..5] {
            stream.write_u8(byte).await.unwrap();
            sleep(SECOND).await;
        }
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).await.unwrap();
        assert!(String::from_utf8_lossy(&reply).contains("within 5s"));
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn one_who_floods_or_acknowledges_the_unsent_is_told_and_loses_the_seat() {
    let far_ahead = Intent::Turn(Turn {
        direction: Direction::Up,
        tick: Tick::MAX,
    });
    for (intent, words) in [
        (far_ahead, "over 100 messages"),
        (Intent::Ack(0), "over 100 messages"),
        (Intent::Unknown, "over 100 messages"),
        (Intent::Ack(999), "not sent"),
    ] {
        beside_a_player(async |server| {
            let mut eve = Peer::join(&server.local(), joining("eve")).await.unwrap();
            eve.send_bytes(&Version::NEWEST.encode_intent(intent).repeat(10_000))
                .await;
            assert!(eve.final_error().await.contains(words));
            assert_eq!(players_in_main(server).await, 1);
        })
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn one_who_forges_a_token_or_steers_from_the_stands_steers_nobody_else() {
    for role in [Role::Person, Role::Spectator] {
        beside_a_player(async |server| {
            let forged = Join {
                role,
                token: Some(Token([0; 16])),
                ..joining("ada")
            };
            let mut eve = Peer::join(&server.local(), forged).await.unwrap();
            for direction in Direction::ALL.repeat(5) {
                eve.send(Intent::Turn(Turn::next_tick(direction))).await;
                assert_ne!(eve.next().await.unwrap().you, Some(PlayerId(1)));
            }
        })
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_name_that_is_not_text_is_refused() {
    beside_a_player(async |server| {
        for name in ["\x1b[2J", "a\r\nb", "\u{202e}a"] {
            let mut request = request(RequestKind::Join(joining("XXXX")));
            request[7..11].copy_from_slice(name.as_bytes());
            let mut transport = greeted(server).await;
            transport.write(&request).await.unwrap();
            let refusal =
                Reason::Failed.because("a name cannot hold control or direction characters");
            assert_eq!(read_update(&mut transport).await, Update::Refusal(refusal));
        }
    })
    .await;
}
