//! Players who share a name, and the limits on protected names.

use super::*;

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
