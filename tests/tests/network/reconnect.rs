//! The client finds its own way back.

use std::sync::Mutex;

use snake_client::snapshot::Snapshot;
use tokio::task::JoinHandle;

use super::*;

/// A cable to the server that can be cut, and a note of when each connection was tried.
#[derive(Default)]
struct Cable {
    unplugged: bool,
    carrier: Option<JoinHandle<()>>,
    tries: Vec<Instant>,
}

async fn link(host: &Host, join: Join) -> (Link, Arc<Mutex<Cable>>) {
    let (cable, to_server) = (Arc::new(Mutex::new(Cable::default())), host.pipe(AFAR[0]));
    let shared = cable.clone();
    let endpoint = through(move || {
        let ((ours, mut theirs), mut cable) = (tokio::io::duplex(1 << 16), shared.lock().unwrap());
        cable.tries.push(Instant::now());
        if !cable.unplugged {
            let mut server = to_server();
            cable.carrier = Some(tokio::spawn(async move {
                _ = tokio::io::copy_bidirectional(&mut theirs, &mut server).await
            }));
        }
        ours
    });
    (Link::open(endpoint, join).await.unwrap(), cable)
}

fn cut(cable: &Mutex<Cable>, for_good: bool) {
    let mut cable = cable.lock().unwrap();
    cable.unplugged = for_good;
    cable.carrier.take().unwrap().abort();
}

async fn until(link: &mut Link, wanted: impl Fn(&Snapshot) -> bool) -> Snapshot {
    for _ in 0..1000 {
        match link.next().await {
            Event::Snapshot(now) if wanted(&now) => return *now,
            Event::Failed(error) => panic!("{error}"),
            _ => {}
        }
    }
    panic!("no such frame came");
}

#[tokio::test(start_paused = true)]
async fn a_cut_cable_gives_back_the_same_seat_and_turns_are_still_counted_right() {
    for room in [Target::public("den"), Target::Solo] {
        let host = host();
        let (mut link, cable) = link(
            &host,
            Join {
                room,
                wishes: endless(),
                ..joining("ada")
            },
        )
        .await;
        let before = until(&mut link, |now| now.snakes[0].moving).await;
        let turn = Intent::Turn(Turn::next_tick(before.snakes[0].heading.clockwise()));
        link.send(turn);
        until(&mut link, |now| now.snakes[0].turns_done == 1).await;

        cut(&cable, false);
        let after = until(&mut link, |now| {
            now.snakes.iter().any(|snake| !snake.moving)
        })
        .await;
        assert_eq!(
            (after.you, after.players.len(), after.snakes.len()),
            (before.you, 1, 1)
        );
        assert!(after.tick > before.tick && after.snakes[0].name.as_str() == "ada");
        link.send(turn);
        until(&mut link, |now| now.snakes[0].turns_done == 2).await;
    }
}

#[tokio::test(start_paused = true)]
async fn it_backs_off_and_gives_up_after_30_seconds() {
    let host = host();
    let (mut link, cable) = link(&host, joining("ada")).await;
    until(&mut link, |_| true).await;
    cut(&cable, true);
    let start = Instant::now();
    assert!(matches!(
        link.next().await,
        Event::Trouble(Some(Trouble::Reconnecting(_)))
    ));
    assert!(matches!(link.next().await, Event::Failed(_)));
    assert_eq!(start.elapsed().as_secs(), 30);
    let tries = &cable.lock().unwrap().tries;
    assert!((15..40).contains(&tries.len()) && tries[1] - start <= SECOND / 10);
}

#[tokio::test(start_paused = true)]
async fn silence_is_reported_within_a_second_and_a_new_connection_takes_the_seat_over() {
    let host = host();
    let to_server = host.pipe(AFAR[0]);
    // Each connection carries for two seconds and then hangs, without closing.
    let endpoint = through(move || {
        let ((ours, mut theirs), mut server) = (tokio::io::duplex(1 << 16), to_server());
        tokio::spawn(async move {
            let _ = tokio::time::timeout(
                2 * SECOND,
                tokio::io::copy_bidirectional(&mut theirs, &mut server),
            )
            .await;
            sleep(60 * SECOND).await;
        });
        ours
    });
    let (mut link, start) = (
        Link::open(endpoint, joining("ada")).await.unwrap(),
        Instant::now(),
    );
    while !matches!(link.next().await, Event::Trouble(Some(Trouble::Stalled))) {}
    assert!((2 * SECOND..3 * SECOND).contains(&start.elapsed()));
    let after = until(&mut link, |_| true).await;
    assert_eq!(
        (after.you, after.players.len(), after.snakes.len()),
        (Some(PlayerId(1)), 1, 1)
    );
}
