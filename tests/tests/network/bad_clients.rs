//! Whatever one client does, the others' game goes on, frame for frame.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
        let mut eve = Peer::join(&server.with_whole_frames(), joining("eve"))
            .await
            .unwrap();
        sleep(12 * SECOND).await;
        let mut frames = 0;
        while let Ok(message) = eve.connection.transport.read().await {
            if let Ok(Update::Frame(_)) = Update::decode(&message) {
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
        for &byte in &Greeting::HELLO.encode()[..5] {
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
            eve.send_bytes(&intent.encode().repeat(10_000)).await;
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

#[tokio::test(start_paused = true)]
async fn one_who_stops_reading_but_repeats_an_acknowledgement_is_closed_in_10_seconds() {
    beside_a_player(async |server| {
        let watching = Join {
            role: Role::Spectator,
            ..joining("eve")
        };
        let mut eve = Peer::join(&server.local(), watching).await.unwrap();
        let spectators = async || server.local().rooms().await.unwrap()[0].spectators;
        for _ in 0..10 {
            eve.send(Intent::Ack(0)).await;
            assert_eq!(spectators().await, 1);
            sleep(SECOND).await;
        }
        sleep(SECOND / 4).await;
        assert_eq!(spectators().await, 0);
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_name_that_is_too_wide_is_not_let_in_as_a_player_or_as_a_room() {
    let server = server();
    let wide = Name::try_from("seventeen-columns".to_owned()).unwrap();
    let as_room = Target::Shared {
        name: wide.clone(),
        private: false,
    };
    for join in [
        Join {
            name: wide,
            ..joining("")
        },
        Join {
            room: as_room,
            ..joining("ada")
        },
    ] {
        assert_refused(
            Peer::join(&server.local(), join).await,
            "name can have at most 16 letters",
        );
    }
}

/// On virtual time no work takes any, so this counts how much of a burst gets in between two polls
/// of a task that is ready to run, as a room is when its tick is due.
#[tokio::test(start_paused = true)]
async fn a_burst_of_requests_is_answered_one_at_a_time_with_other_tasks_in_between() {
    let server = TestServer::start(endless(), |config| config.max_per_ip = 200);
    let answered = Arc::new(AtomicUsize::new(0));
    let mut crowd = Vec::new();
    for _ in 0..200 {
        crowd.push(greeted(&server).await);
    }
    for mut transport in crowd {
        let answered = answered.clone();
        tokio::spawn(async move {
            transport
                .write(&request(RequestKind::Join(joining("root"))))
                .await
                .unwrap();
            transport.read().await.unwrap();
            answered.fetch_add(1, Relaxed);
        });
    }
    let mut seen = 0;
    while seen < 200 {
        tokio::task::yield_now().await;
        let now = answered.load(Relaxed);
        assert!(now - seen <= 2, "{} at once", now - seen);
        seen = now;
    }
}
