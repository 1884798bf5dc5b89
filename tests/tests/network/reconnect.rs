//! The client finds its own way back.

use std::sync::Mutex;

use tokio::{io::copy_bidirectional, task::AbortHandle, time::timeout};

use super::*;

/// A cable to the server that can be cut, and a note of when each connection was tried.
#[derive(Default)]
struct Cable {
    is_unplugged: bool,
    connection: Option<AbortHandle>,
    attempts: Vec<Instant>,
}

impl Cable {
    fn cut(&mut self) {
        self.connection.take().unwrap().abort();
    }

    fn unplug(&mut self) {
        self.is_unplugged = true;
        self.cut();
    }
}

async fn link_by_cable(server: &TestServer, join: Join) -> (Link, Arc<Mutex<Cable>>) {
    let cable = Arc::new(Mutex::new(Cable::default()));
    let shared_cable = cable.clone();
    let connect = server.connector(REMOTE[0]);
    let endpoint = through(move || {
        let (client_end, mut near) = duplex(1 << 16);
        let mut cable = shared_cable.lock().unwrap();
        cable.attempts.push(Instant::now());
        if !cable.is_unplugged {
            let mut far = connect();
            let copying =
                tokio::spawn(async move { copy_bidirectional(&mut near, &mut far).await });
            cable.connection = Some(copying.abort_handle());
        }
        client_end
    });
    (Link::open(endpoint, join).await.unwrap(), cable)
}

#[tokio::test(start_paused = true)]
async fn a_cut_cable_gives_back_the_same_seat_and_turns_are_still_counted_right() {
    for room in [Target::public("den"), Target::Solo] {
        let server = server();
        let join = Join {
            room,
            options: endless(),
            ..joining("ada")
        };
        let (mut link, cable) = link_by_cable(&server, join).await;
        let before = until(&mut link, |snapshot| snapshot.snakes[0].wait == 0).await;
        let turn = Intent::Turn(Turn::next_tick(before.snakes[0].heading.clockwise()));
        link.send(turn.clone());
        until(&mut link, |snapshot| snapshot.snakes[0].turns_done == 1).await;

        // A connection that is back before the next tick does not disturb the snake at all.
        cable.lock().unwrap().unplug();
        tokio::time::sleep(SECOND / 5).await;
        cable.lock().unwrap().is_unplugged = false;
        let is_held_still =
            |snapshot: &Snapshot| snapshot.snakes.iter().any(|snake| snake.wait > 0);
        let after = until(&mut link, is_held_still).await;
        assert_eq!(after.you, before.you);
        assert_eq!(after.players.len(), 1);
        assert_eq!(after.snakes.len(), 1);
        assert!(after.tick > before.tick);
        assert_eq!(after.snakes[0].name.as_str(), "ada");
        link.send(turn.clone());
        until(&mut link, |snapshot| {
            snapshot.snakes[0].turns_done_after(snapshot.turns_before_connection) == 2
        })
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn it_backs_off_and_gives_up_after_30_seconds() {
    let server = server();
    let (mut link, cable) = link_by_cable(&server, joining("ada")).await;
    until(&mut link, |_| true).await;
    cable.lock().unwrap().unplug();
    let start = Instant::now();
    assert!(matches!(
        link.next().await,
        Event::Status(LinkStatus::Reconnecting(_))
    ));
    assert!(matches!(link.next().await, Event::Failed(_)));
    assert_eq!(start.elapsed().as_secs(), 30);
    let attempts = &cable.lock().unwrap().attempts;
    assert!((15..40).contains(&attempts.len()));
    assert!(attempts[1] - start <= SECOND / 10);
}

#[tokio::test(start_paused = true)]
async fn silence_is_reported_within_a_second_and_a_new_connection_takes_the_seat_over() {
    let server = server();
    let connect = server.connector(REMOTE[0]);
    // Each connection carries for two seconds and then hangs, without closing.
    let endpoint = through(move || {
        let (client_end, mut near) = duplex(1 << 16);
        let mut far = connect();
        tokio::spawn(async move {
            let _ = timeout(2 * SECOND, copy_bidirectional(&mut near, &mut far)).await;
            sleep(60 * SECOND).await;
        });
        client_end
    });
    let mut link = Link::open(endpoint, joining("ada")).await.unwrap();
    let start = Instant::now();
    while !matches!(link.next().await, Event::Status(LinkStatus::Stalled)) {}
    assert!((2 * SECOND..3 * SECOND).contains(&start.elapsed()));
    let after = until(&mut link, |_| true).await;
    assert_eq!(after.you, Some(PlayerId(1)));
    assert_eq!(after.players.len(), 1);
    assert_eq!(after.snakes.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_pause_or_a_restart_asked_for_while_reconnecting_takes_effect() {
    for intent in [Intent::Pause(true), Intent::Respawn] {
        for is_sent_before_the_loss_is_known in [false, true] {
            let server = server();
            let join = Join {
                room: Target::Solo,
                options: endless(),
                ..joining("ada")
            };
            let (mut link, cable) = link_by_cable(&server, join).await;
            until(&mut link, |snapshot| snapshot.tick == 20).await;

            if is_sent_before_the_loss_is_known {
                link.send(intent.clone());
                cable.lock().unwrap().cut();
            } else {
                cable.lock().unwrap().cut();
                assert!(matches!(link.next().await, Event::Status(_)));
                link.send(intent.clone());
            }
            sleep(SECOND / 2).await;
            // By now a game that merely went on would be neither paused nor at its start.
            until(&mut link, |snapshot| match intent {
                Intent::Pause(_) => snapshot.paused && !snapshot.players[0].away,
                _ => snapshot.snakes[0].body[0] == snapshot.snakes[0].body[2],
            })
            .await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_team_or_a_colour_chosen_while_reconnecting_takes_effect() {
    for (teams, choice, colour) in [
        (Some(2), Intent::Team(Team(2)), Team(2).colour()),
        (None, Intent::Colour(Colour::Tan), Colour::Tan),
    ] {
        let server = server();
        let options = RoomOptions { teams, ..a_match() };
        let (mut link, cable) = link_by_cable(&server, in_den("ada", options)).await;
        let before = until(&mut link, |snapshot| snapshot.you.is_some()).await;
        assert_ne!(before.players[0].colour, colour);

        cable.lock().unwrap().cut();
        assert!(matches!(link.next().await, Event::Status(_)));
        link.send(choice);
        until(&mut link, |snapshot| snapshot.players[0].colour == colour).await;
    }
}

#[tokio::test(start_paused = true)]
async fn in_a_match_room_a_person_tries_for_10_minutes_and_a_script_for_30_seconds() {
    for (role, seconds) in [(Role::Person, 600), (Role::Script, 30)] {
        let server = server();
        let join = Join {
            role,
            ..in_den("ada", a_match())
        };
        let (mut link, cable) = link_by_cable(&server, join).await;
        until(&mut link, |_| true).await;
        cable.lock().unwrap().unplug();
        let start = Instant::now();
        while !matches!(link.next().await, Event::Failed(_)) {}
        assert_eq!(start.elapsed().as_secs(), seconds);
    }
}
