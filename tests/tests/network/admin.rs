//! What a host decides, for clients at addresses other than loopback.

use snake_engine::moderation::Moderation;

use super::*;

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

async fn failure(link: &mut Link) -> String {
    loop {
        if let Event::Failed(error) = link.next().await {
            return error.to_string();
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_plain_client_is_told_that_encryption_is_required() {
    let server = TestServer::start(endless(), |config| config.requires_encryption = true);
    let remote = server.from(REMOTE[0]);
    assert_refused(remote.rooms().await, "only encrypted connections; upgrade");
    server.local().rooms().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn one_who_is_kicked_does_not_reconnect() {
    let server = server();
    let remote = server.from(REMOTE[0]);
    let mut eve = Link::open(remote, joining("eve")).await.unwrap();
    until(&mut eve, |_| true).await;
    server.engine.admin().kick(&name("Eve")).unwrap();
    assert!(failure(&mut eve).await.contains("the host has removed you"));
    sleep(60 * SECOND).await;
    assert_eq!(players_in_main(&server).await, 0);
}

#[tokio::test(start_paused = true)]
async fn one_who_is_kicked_while_away_cannot_reclaim_the_seat() {
    let server = server();
    let remote = server.from(REMOTE[0]);
    let (connection, welcome) = remote.join(joining("eve")).await.unwrap();
    drop(connection);
    sleep(SECOND).await;
    assert!(server.engine.admin().who().is_empty());
    server.engine.admin().kick(&name("eve")).unwrap();

    let mut again = joining("eve");
    again.token = Some(welcome.token);
    assert_refused(remote.join(again).await, "the host has removed you");
}

#[tokio::test]
async fn a_ban_takes_a_whole_ipv6_network_and_a_name_at_two_addresses_bans_nobody() {
    let server = server();
    let admin = server.engine.admin();
    let mut elsewhere = joining("eve");
    elsewhere.room = Target::public("den");
    let _namesake = Peer::join(&server.from(REMOTE[0]), elsewhere)
        .await
        .unwrap();
    let mut eve = Peer::join(&server.from("2001:db8::1"), joining("eve"))
        .await
        .unwrap();
    let moderation = Moderation::new(&admin);
    assert_refused(moderation.address_of(&name("eve")), "several addresses");

    let ban = moderation
        .ban("2001:db8::2".parse().unwrap(), None, None)
        .await
        .unwrap();
    assert_eq!(ban.removed.len(), 1);
    assert!(eve.final_error().await.contains("banned"));
    assert_refused(server.from("2001:db8::ffff").rooms().await, "banned");
    server.from("2001:db8:0:1::1").rooms().await.unwrap();
    assert_eq!(admin.who()[0].room, name("den"));
}

#[tokio::test(start_paused = true)]
async fn someone_who_has_left_can_be_found_for_an_hour() {
    let server = server();
    let moderation = Moderation::new(&server.engine.admin());
    let eve = Peer::join(&server.from(REMOTE[1]), joining("eve")).await;
    eve.unwrap().connection.leave().await;
    sleep(3590 * SECOND).await;
    let address = moderation.address_of(&name("EVE")).unwrap();
    assert_eq!(address.to_string(), REMOTE[1]);
    sleep(20 * SECOND).await;
    assert_refused(moderation.address_of(&name("eve")), "in the last hour");
}
