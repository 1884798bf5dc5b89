//! Whatever one client does, the others' game goes on, frame for frame.

use super::*;

/// Runs `mischief` beside an honest player, who must get every frame on time and never be turned.
async fn beside_a_player(mischief: impl AsyncFnOnce(&Host)) {
    let host = host();
    let mut ada = Peer::join(&host.local(), joining("ada")).await.unwrap();
    let (first, start) = (ada.next().await.unwrap(), Instant::now());
    let play = async {
        for tick in 1..=150 {
            let now = ada.next().await.unwrap();
            assert_eq!(
                (now.tick, start.elapsed()),
                (first.tick + tick, tick * SECOND / 10)
            );
            assert_eq!(
                now.your_snake().unwrap().heading,
                first.your_snake().unwrap().heading
            );
        }
    };
    tokio::join!(play, mischief(&host));
}

#[tokio::test(start_paused = true)]
async fn one_who_stops_reading_is_sent_32_beats_and_no_more() {
    beside_a_player(async |host| {
        let mut eve = Peer::join(&host.local(), joining("eve")).await.unwrap();
        sleep(12 * SECOND).await;
        let mut frames = 0;
        while let Ok(update) = eve.wire.receive().await {
            frames += u32::from(matches!(update, Update::Frame(_)));
        }
        assert_eq!(frames, 32);
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn one_who_stalls_and_recovers_skips_to_the_present() {
    beside_a_player(async |host| {
        let mut eve = Peer::join(
            &host.local(),
            Join {
                role: Role::Spectator,
                ..joining("eve")
            },
        )
        .await
        .unwrap();
        sleep(8 * SECOND).await;
        assert!(eve.until(|now| now.tick > 40).await.tick > 80);
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn one_who_sends_a_byte_a_second_runs_out_of_time() {
    beside_a_player(async |host| {
        let (mut stream, mut reply) = (host.pipe(AFAR[0])(), Vec::new());
        for &byte in &codec::Greeting::HELLO.encode()[..5] {
            stream.write_u8(byte).await.unwrap();
            sleep(SECOND).await;
        }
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
        (Intent::Ack(999), "not sent"),
    ] {
        beside_a_player(async |host| {
            let mut eve = Peer::join(&host.local(), joining("eve")).await.unwrap();
            eve.wire
                .write(&codec::encode(&intent).repeat(10_000))
                .await
                .unwrap();
            assert!(eve.fate().await.contains(words));
            assert_eq!(
                Update::listings(host.local().ask(Ask::Rooms).await.unwrap())[0].players,
                1
            );
        })
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn one_who_forges_a_token_or_steers_from_the_stands_steers_nobody_else() {
    for role in [Role::Person, Role::Spectator] {
        beside_a_player(async |host| {
            let mut eve = Peer::join(
                &host.local(),
                Join {
                    role,
                    token: Some(Token([0; 16])),
                    ..joining("ada")
                },
            )
            .await
            .unwrap();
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
    beside_a_player(async |host| {
        for name in ["\x1b[2J", "a\r\nb", "\u{202e}a"] {
            let mut request = codec::encode(&Request {
                password: None,
                ask: Ask::Join(joining("XXXX")),
            })
            .to_vec();
            request[7..11].copy_from_slice(name.as_bytes());
            let mut wire = Wire::new(host.pipe(AFAR[0])(), 1024);
            wire.write(&[&codec::Greeting::HELLO.encode()[..], &request].concat())
                .await
                .unwrap();
            wire.greeting().await.unwrap();
            let refusal =
                Reason::Failed.because("a name cannot hold control or direction characters");
            assert_eq!(
                wire.receive::<Update>().await.unwrap(),
                Update::Refusal(refusal)
            );
        }
    })
    .await;
}
