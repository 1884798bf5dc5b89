//! Rooms that outlast their people, and the limits on protected names.

use super::*;

async fn make_and_leave(endpoint: Endpoint, room: &str) {
    let join = Join {
        room: Target::public(room),
        ..in_den("ada", a_match())
    };
    let mut link = Link::open(endpoint, join).await.unwrap();
    until(&mut link, |_| true).await;
    link.leave().await;
    sleep(SECOND).await;
}

/// Whether a guest who only names the room finds a lobby. They stay for as long as the test lasts.
async fn has_matches(endpoint: Endpoint, room: &str) -> bool {
    let join = Join::new(Name::sanitized("bob"), Role::Person, Target::public(room));
    let mut link = Link::open(endpoint, join).await.unwrap();
    let snapshot = until(&mut link, |_| true).await;
    tokio::spawn(async move { while !matches!(link.next().await, Event::Failed(_)) {} });
    snapshot.match_status.is_some()
}

#[tokio::test(start_paused = true)]
async fn an_empty_match_room_is_unlisted_for_15_minutes_and_then_gone() {
    for (minutes, is_there) in [(14, true), (15, false)] {
        let server = server();
        make_and_leave(server.local(), "den").await;
        assert_eq!(server.local().rooms().await.unwrap().len(), 1);
        sleep(minutes * 60 * SECOND).await;
        assert_eq!(has_matches(server.local(), "den").await, is_there);
    }
}

#[tokio::test(start_paused = true)]
async fn the_room_that_has_been_empty_longest_is_the_first_to_go() {
    let server = TestServer::start(endless(), |config| config.max_rooms = 2);
    for room in ["first", "second", "third"] {
        make_and_leave(server.local(), room).await;
    }
    assert!(has_matches(server.local(), "second").await);
    assert!(!has_matches(server.local(), "first").await);
    assert_refused(
        Peer::join(&server.local(), in_den("cy", a_match())).await,
        "all the rooms",
    );
}

#[tokio::test(start_paused = true)]
async fn an_empty_room_counts_against_no_share_of_rooms_and_the_host_can_close_it() {
    let server = TestServer::start(endless(), |config| config.max_rooms = 2);
    make_and_leave(server.from(REMOTE[0]), "first").await;
    make_and_leave(server.from(REMOTE[0]), "second").await;
    server
        .engine
        .admin()
        .close(&Name::sanitized("second"))
        .unwrap();
    assert!(!has_matches(server.local(), "second").await);
}

#[tokio::test(start_paused = true)]
async fn the_host_removes_a_player_and_not_a_wall_screen_of_the_same_name() {
    let server = server();
    let watching = Join {
        role: Role::Spectator,
        ..joining("sam")
    };
    let _wall = Peer::join(&server.local(), watching).await.unwrap();
    let _sam = Peer::join(&server.local(), joining("sam")).await.unwrap();
    for role in ["player", "spectator"] {
        let removed = server.engine.admin().kick(&Name::sanitized("Sam")).unwrap();
        assert_eq!(
            removed.iter().map(|one| &one.role).collect::<Vec<_>>(),
            [role]
        );
    }
}

// These wait for the disk, which virtual time would not.

#[tokio::test]
async fn an_address_protects_as_many_names_a_day_as_it_has_connections() {
    let server = TestServer::start(endless(), |config| {
        config.protects_names = true;
        config.max_per_ip = 3;
    });
    let protect = async |from, name| server.from(from).protect(Name::sanitized(name), None).await;
    assert_refused(
        protect(REMOTE[0], "ada 2").await,
        "ends in a space and a number",
    );
    for name in ["ada", "bob", "cy"] {
        protect(REMOTE[0], name).await.unwrap();
    }
    assert_refused(
        protect(REMOTE[0], "di").await,
        "as many names as it may today",
    );
    protect(REMOTE[1], "di").await.unwrap();
}

#[tokio::test]
async fn wrong_codes_are_limited_as_wrong_passwords_are() {
    let server = TestServer::start(endless(), |config| config.protects_names = true);
    let protected = server
        .local()
        .protect(Name::sanitized("ada"), None)
        .await
        .unwrap();
    tokio::time::pause();
    let guess = |from, code: NameCode| {
        let endpoint = server.from(from);
        let join = Join {
            name_code: Some(code),
            can_ask_for_code: true,
            ..joining("ada")
        };
        tokio::spawn(async move { Peer::join(&endpoint, join).await.map(drop) })
    };
    let wrong: Vec<_> = (0..10)
        .map(|number| guess(REMOTE[0], NameCode::from_random([number; 12])))
        .collect();
    for attempt in wrong {
        assert_refused(attempt.await.unwrap(), "not the code");
    }
    let right = async |from| guess(from, protected.code.clone()).await.unwrap();
    assert_refused(right(REMOTE[0]).await, "too many wrong codes");
    right(REMOTE[1]).await.unwrap();
}
