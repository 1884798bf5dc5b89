//! Rooms in `scores.db`: what is kept, who shares it, and what a bad disk costs.

use rusqlite::Connection;

use super::*;

fn in_room(name: &str, room: &str, options: RoomOptions) -> Join {
    Join {
        room: Target::public(room),
        key: Some(Token([name.as_bytes()[0]; 16])),
        ..in_den(name, options)
    }
}

fn making_private(room: &str) -> Join {
    Join {
        room: Target::Shared {
            name: Name::sanitized(room),
            private: true,
        },
        ..in_room("ada", room, a_match())
    }
}

/// Joins and leaves. Returns the room's settings, and the first frame.
async fn visit(endpoint: Endpoint, join: Join) -> (Settings, Snapshot) {
    let mut link = Link::open(endpoint, join).await.unwrap();
    let settings = loop {
        if let Event::Joined(room) = link.next().await {
            break room.settings;
        }
    };
    let snapshot = until(&mut link, |_| true).await;
    link.leave().await;
    sleep(SECOND).await;
    (settings, snapshot)
}

/// Gives the settings that a guest finds, who only names the room.
async fn settings_of(server: &TestServer, room: &str) -> Settings {
    let guest = in_room("bob", room, RoomOptions::default());
    visit(server.local(), guest).await.0
}

async fn make(server: &TestServer, join: Join) {
    visit(server.local(), join).await;
    assert_eq!(server.engine.admin().flush().await, None);
}

/// The store runs on real time, so the frames that it takes cannot be counted.
async fn notice_with(link: &mut Link, words: &str) {
    let start = std::time::Instant::now();
    while start.elapsed() < 60 * SECOND {
        if matches!(link.next().await, Event::Notice(text) if text.as_str().contains(words)) {
            return;
        }
    }
    panic!("no notice said {words:?}");
}

fn database(server: &TestServer) -> Connection {
    Connection::open(server.data.join("scores.db")).unwrap()
}

#[tokio::test(start_paused = true)]
async fn an_empty_room_is_unlisted_counts_against_no_limit_and_is_as_it_was_left() {
    let server = TestServer::start(endless(), |config| config.max_rooms = 2);
    for room in ["first", "second", "third"] {
        visit(server.from(REMOTE[0]), in_room("ada", room, a_match())).await;
    }
    assert_eq!(server.local().rooms().await.unwrap().len(), 1);
    assert!(settings_of(&server, "first").await.has_matches());
    let server = server.restart().await;
    assert!(settings_of(&server, "SECOND").await.has_matches());
}

#[tokio::test(start_paused = true)]
async fn a_private_room_is_private_and_its_makers_on_every_server_of_its_folder() {
    let server = server();
    make(&server, making_private("den")).await;
    let other = server.sibling(1);
    let intruder = in_room("bob", "d\u{435}n", endless());
    let (settings, snapshot) = visit(other.local(), intruder).await;
    assert!(settings.private && settings.has_matches());
    assert!(snapshot.has_stand_in());
    let (_, snapshot) = visit(other.local(), in_room("ada", "den", RoomOptions::default())).await;
    assert!(snapshot.you_can_hand_over());
}

#[tokio::test(start_paused = true)]
async fn a_stored_match_belongs_to_its_port() {
    let server = server();
    let _ada = Peer::join(&server.local(), in_room("ada", "den", a_match()))
        .await
        .unwrap();
    server.stop().await;
    for (port, players) in [(1, 1), (0, 2)] {
        let other = server.sibling(port);
        let (_, snapshot) = visit(other.local(), in_room("bob", "den", a_match())).await;
        assert_eq!(snapshot.players.len(), players);
        other.stop().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_reconnecting_clients_settings_count_only_where_there_is_no_record() {
    let server = server();
    make(&server, in_room("ada", "den", a_match())).await;
    for (room, has_matches) in [("den", true), ("lair", false)] {
        let returning = Join {
            token: Some(Token([9; 16])),
            ..in_room("bob", room, endless())
        };
        let (settings, _) = visit(server.local(), returning).await;
        assert_eq!(settings.has_matches(), has_matches);
        assert_eq!(settings.wrap, !has_matches);
    }
}

#[tokio::test(start_paused = true)]
async fn closing_a_room_deletes_its_record_whether_or_not_anyone_is_in_it() {
    let server = server();
    make(&server, making_private("empty")).await;
    let _ada = Peer::join(&server.local(), making_private("open"))
        .await
        .unwrap();
    let admin = server.engine.admin();
    for (room, removed) in [("open", 1), ("empty", 0)] {
        let name = Name::sanitized(room);
        assert_eq!(admin.close(&name).await.unwrap().len(), removed);
        assert_refused(admin.close(&name).await, "there is no shared room");
    }
    let server = server.restart().await;
    for room in ["empty", "open"] {
        assert_eq!(settings_of(&server, room).await, Settings::default());
    }
}

#[tokio::test(start_paused = true)]
async fn forgetting_a_name_takes_it_out_of_the_stored_matches() {
    let server = server();
    for name in ["ada", "zelda"] {
        Peer::join(&server.local(), in_room(name, "den", a_match()))
            .await
            .unwrap();
    }
    let server = server.restart().await;
    server
        .engine
        .admin()
        .forget(Name::sanitized("Zelda"))
        .await
        .unwrap();
    let sql = "SELECT record FROM room_match";
    let record: String = database(&server)
        .query_row(sql, [], |row| row.get(0))
        .unwrap();
    assert!(
        record.contains("ada") && !record.contains("zelda"),
        "{record}"
    );
}

#[tokio::test(start_paused = true)]
async fn no_key_token_or_code_is_stored() {
    let server = TestServer::start(endless(), |config| config.protects_names = true);
    let code = NameCode::from_random([7; 12]);
    let key = Token(rand::random());
    let join = Join {
        key: Some(key),
        name_code: Some(code.clone()),
        ..making_private("den")
    };
    let (_connection, welcome) = server.local().join(join).await.unwrap();
    server.stop().await;
    let file = std::fs::read(server.data.join("scores.db")).unwrap();
    let holds = |secret: &[u8]| file.windows(secret.len()).any(|part| part == secret);
    assert!(holds(b"\"ada\""));
    for token in [key, welcome.token] {
        let as_json = format!("{:?}", token.0).replace(' ', "");
        assert!(
            !holds(&token.0) && !holds(token.to_hex().as_bytes()) && !holds(as_json.as_bytes())
        );
    }
    assert!(!holds(code.reveal().as_bytes()));
}

#[tokio::test(start_paused = true)]
async fn a_damaged_record_costs_only_its_rooms_settings_and_never_its_privacy() {
    let server = server();
    for room in ["damaged", "sound"] {
        make(&server, making_private(room)).await;
    }
    let damage = "UPDATE room SET setup = '{\"options\": 7' WHERE name = 'damaged'";
    assert_eq!(database(&server).execute(damage, []).unwrap(), 1);
    let damaged = settings_of(&server, "damaged").await;
    assert!(damaged.private && !damaged.has_matches());
    assert!(settings_of(&server, "sound").await.has_matches());
}

#[tokio::test(start_paused = true)]
async fn a_room_stays_private_in_a_dump_whose_header_cannot_be_put_back() {
    let server = server();
    make(&server, making_private("den")).await;
    let server = server.restart().await;
    let locker = database(&server);
    let as_dumped = "PRAGMA application_id = 0; PRAGMA user_version = 0; BEGIN IMMEDIATE";
    locker.execute_batch(as_dumped).unwrap();
    assert!(settings_of(&server, "den").await.private);
}

#[tokio::test(start_paused = true)]
async fn a_room_whose_record_cannot_be_read_is_private_and_writes_over_nothing() {
    let server = server();
    make(&server, making_private("den")).await;
    let locker = database(&server);
    locker.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let mut bob = Link::open(server.local(), in_room("bob", "den", endless()))
        .await
        .unwrap();
    notice_with(&mut bob, "this room's record cannot be read").await;
    assert_eq!(server.local().rooms().await.unwrap().len(), 1);

    drop(locker);
    bob.leave().await;
    let server = server.restart().await;
    assert!(settings_of(&server, "den").await.has_matches());
}

#[tokio::test(start_paused = true)]
async fn an_owner_is_told_that_a_room_is_not_saved_and_it_is_saved_when_it_can_be() {
    let server = server();
    make(&server, making_private("first")).await;
    let locker = database(&server);
    locker.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut ada = Link::open(server.local(), making_private("den"))
        .await
        .unwrap();
    notice_with(&mut ada, "this room is not saved yet").await;
    ada.leave().await;
    assert!(settings_of(&server, "den").await.private);

    drop(locker);
    let server = server.restart().await;
    assert!(settings_of(&server, "den").await.private);
}

#[tokio::test(start_paused = true)]
async fn a_full_store_makes_way_only_from_a_room_that_has_been_unused_for_30_days() {
    let server = server();
    make(&server, making_private("first")).await;
    let fill = "WITH RECURSIVE number(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM number LIMIT 99999)
                INSERT INTO room SELECT n, n, n, 1, '', unixepoch() - (n = 2) * 31 * 86400 FROM number";
    database(&server).execute(fill, []).unwrap();
    make(&server, making_private("second")).await;
    let mut ada = Link::open(server.local(), making_private("third"))
        .await
        .unwrap();
    notice_with(&mut ada, "the server has 100000 already").await;
    for room in ["first", "second"] {
        assert!(settings_of(&server, room).await.has_matches());
    }
}

#[tokio::test(start_paused = true)]
async fn a_database_of_any_release_stores_rooms_and_keeps_its_scores() {
    for name in ["1a827cc/scores.db", "ab4846b/scores.db", "scores-1.db"] {
        let server = server();
        std::fs::copy(
            snake_tests::programs::fixture(name),
            server.data.join("scores.db"),
        )
        .unwrap();
        let count_scores = |server: &TestServer| -> u32 {
            let count =
                database(server).query_row("SELECT count(*) FROM best", [], |row| row.get(0));
            count.unwrap()
        };
        let scores = count_scores(&server);
        make(&server, making_private("new room")).await;
        let server = server.restart().await;
        assert!(settings_of(&server, "new room").await.private, "{name}");
        assert!(scores > 0 && count_scores(&server) == scores, "{name}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_join_that_must_find_its_room_makes_none() {
    let server = server();
    let wall = || Join {
        must_exist: true,
        ..in_den("wall", RoomOptions::default())
    };
    assert_refused(server.local().join(wall()).await, "no room called den");
    let _ada = Peer::join(&server.local(), in_den("ada", a_match()))
        .await
        .unwrap();
    server.local().join(wall()).await.unwrap();
}
