//! Copies of `main`, for people who have named no room.

use super::*;

fn anyone(number: u16) -> Join {
    Join {
        overflow_seats: 1,
        key: Some(Token(u128::from(number).to_be_bytes())),
        ..joining(&format!("guest{number}"))
    }
}

fn two_seats() -> RoomOptions {
    RoomOptions {
        seats: Some(2),
        ..endless()
    }
}

/// The peer, and its room or else its place in line.
async fn arrive(endpoint: &Endpoint, join: Join) -> (Peer, String) {
    let mut peer = Peer::join(endpoint, join).await.unwrap();
    let snapshot = peer.next().await.unwrap();
    let place = match snapshot.personal.place_in_line {
        Some(place) => format!("line {place}"),
        None => snapshot.room.to_string(),
    };
    (peer, place)
}

async fn crowd(endpoint: &Endpoint, count: u16) -> Vec<Peer> {
    let mut peers = Vec::new();
    for number in 0..count {
        peers.push(Peer::join(endpoint, anyone(number)).await.unwrap());
    }
    peers
}

#[tokio::test(start_paused = true)]
async fn three_hundred_are_all_seated_in_full_rooms_that_are_nobodys_share() {
    let server = TestServer::start(endless(), |config| {
        config.max_per_ip = 400;
        config.max_rooms = 37;
    });
    let endpoint = server.from(REMOTE[0]);
    let _crowd = crowd(&endpoint, 300).await;
    let rooms = server.local().rooms().await.unwrap();
    let players: Vec<u16> = rooms.iter().map(|room| room.players).collect();
    assert_eq!(players, [vec![8; 37], vec![4]].concat());
    assert_eq!(rooms[9].name.as_str(), "main-10");
    assert!(rooms.iter().all(|room| room.settings == rooms[0].settings));
}

#[tokio::test(start_paused = true)]
async fn a_newcomer_takes_main_or_else_the_fullest_copy() {
    let server = server();
    let endpoint = server.local();
    let mut peers = crowd(&endpoint, 24).await;
    // This leaves 7 in main, 6 in main-2 and 7 in main-3.
    for index in [16, 9, 8, 0] {
        peers.remove(index).connection.leave().await;
    }
    for (number, room) in (100..).zip(["main", "main-3", "main-2", "main-2", "main-4"]) {
        let (peer, place) = arrive(&endpoint, anyone(number)).await;
        assert_eq!(place, room);
        peers.push(peer);
    }
}

#[tokio::test(start_paused = true)]
async fn two_at_one_keyboard_get_a_room_with_space_for_both() {
    let server = server();
    let _crowd = crowd(&server.local(), 7).await;
    let pair = Join {
        overflow_seats: 2,
        ..anyone(100)
    };
    assert_eq!(arrive(&server.local(), pair).await.1, "main-2");
}

#[tokio::test(start_paused = true)]
async fn a_copys_name_cannot_be_taken_before_or_after_it_opens() {
    let server = TestServer::start(two_seats(), |_| ());
    let endpoint = server.local();
    let named = |room, options| Join {
        room: Target::public(room),
        options,
        ..joining("ada")
    };
    let (_early, room) = arrive(&endpoint, named("Main-3", a_match())).await;
    assert_eq!(room, "main-3");
    let _crowd = crowd(&endpoint, 2).await;
    let (mut overflowing, room) = arrive(&endpoint, anyone(9)).await;
    assert_eq!(room, "main-3");
    let snapshot = overflowing
        .until(|snapshot| snapshot.players.len() == 2)
        .await;
    assert_eq!(snapshot.match_status, None);
}

#[tokio::test(start_paused = true)]
async fn scripts_and_those_who_name_main_wait_and_so_does_anyone_with_no_room_to_go_to() {
    let script = Join {
        role: Role::Script,
        ..anyone(9)
    };
    for (join, overflows, max_rooms) in [
        (script, true, 9),
        (joining("ada"), true, 9),
        (anyone(9), false, 9),
        (anyone(9), true, 0),
    ] {
        let server = TestServer::start(two_seats(), |config| {
            config.overflows = overflows;
            config.max_rooms = max_rooms;
        });
        let _crowd = crowd(&server.local(), 2).await;
        assert_eq!(arrive(&server.local(), join).await.1, "line 1");
    }
}

#[tokio::test(start_paused = true)]
async fn someone_who_opens_the_game_again_finds_their_seat_in_its_copy() {
    let server = TestServer::start(two_seats(), |_| ());
    let endpoint = server.local();
    let mut peers = crowd(&endpoint, 3).await;
    let mut sleeper = peers.remove(2);
    let before = sleeper.next().await.unwrap();
    drop(sleeper);
    peers.remove(0).connection.leave().await;
    peers[0].next().await.unwrap();

    let (mut back, room) = arrive(&endpoint, anyone(2)).await;
    assert_eq!(room, "main-2");
    assert_eq!(back.next().await.unwrap().you, before.you);
}

#[tokio::test(start_paused = true)]
async fn after_a_restart_a_copy_is_a_copy_again() {
    let main = RoomOptions {
        size: Some(BoardSize::of(200, 200)),
        ..two_seats()
    };
    let server = TestServer::start(main, |_| ());
    let endpoint = server.local();
    let returning = Join {
        room: Target::public("main-5"),
        options: endpoint.rooms().await.unwrap().remove(0).settings.into(),
        token: Some(Token([7; 16])),
        ..joining("ada")
    };
    let _ada = arrive(&endpoint, returning).await;
    let _crowd = crowd(&endpoint, 2).await;
    assert_eq!(arrive(&endpoint, anyone(9)).await.1, "main-5");
}

#[tokio::test(start_paused = true)]
async fn an_invitation_to_a_copy_that_has_closed_opens_a_copy() {
    let server = TestServer::start(two_seats(), |_| ());
    let endpoint = server.local();
    let mut peers = crowd(&endpoint, 3).await;
    peers.remove(2).connection.leave().await;
    let invited = Join {
        room: Target::public("main-2"),
        ..joining("ada")
    };
    let _ada = arrive(&endpoint, invited).await;
    assert_eq!(arrive(&endpoint, anyone(9)).await.1, "main-2");
}
