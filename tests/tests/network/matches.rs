//! Matches, the owner and chat, through real connections.

use std::sync::Mutex;

use super::*;

fn watching(room: &str) -> Join {
    Join::new(
        Name::sanitized("wall"),
        Role::Spectator,
        Target::public(room),
    )
}

fn is_in(state: MatchState) -> impl Fn(&Snapshot) -> bool {
    move |snapshot| snapshot.match_state() == Some(state)
}

/// The next thing that is not a snapshot or a change of room.
async fn next_news(link: &mut Link) -> Event {
    for _ in 0..100 {
        match link.next().await {
            Event::Snapshot(_) | Event::Joined(_) => {}
            event => return event,
        }
    }
    panic!("nothing came but frames");
}

async fn assert_notice(link: &mut Link, words: &str) {
    let event = next_news(link).await;
    let is_it = matches!(&event, Event::Notice(text) if text.as_str().contains(words));
    assert!(is_it, "{event:?}");
}

/// A link that is read, and so stays present, until the test ends.
async fn bystander(endpoint: Endpoint, join: Join) {
    let mut link = Link::open(endpoint, join).await.unwrap();
    tokio::spawn(async move { while !matches!(link.next().await, Event::Failed(_)) {} });
}

#[tokio::test(start_paused = true)]
async fn a_room_of_spectators_takes_the_first_players_settings_unless_it_is_main() {
    let server = server();
    let mut wall = Link::open(server.local(), watching("den")).await.unwrap();
    until(&mut wall, |snapshot| snapshot.match_status.is_none()).await;
    let too_large = RoomOptions {
        seats: Some(201),
        ..a_match()
    };
    assert_refused(
        Peer::join(&server.local(), in_den("ada", too_large)).await,
        "`seats`",
    );

    bystander(server.local(), in_den("ada", a_match())).await;
    bystander(server.local(), in_den("bob", endless())).await;
    let lobby = until(&mut wall, |snapshot| snapshot.players.len() == 2).await;
    assert_eq!(
        (lobby.match_state(), lobby.mode),
        (Some(MatchState::Lobby), Mode::Royale)
    );

    bystander(server.local(), watching(MAIN_ROOM)).await;
    let join = Join {
        options: a_match(),
        ..joining("cy")
    };
    let mut cy = Peer::join(&server.local(), join).await.unwrap();
    assert_eq!(cy.next().await.unwrap().match_status, None);
}

#[tokio::test(start_paused = true)]
async fn an_owner_is_held_to_a_guests_limits_and_their_share_of_the_bots() {
    let server = server();
    let with_bots = |bots| RoomOptions {
        seats: Some(32),
        bots: Some(bots),
        ..a_match()
    };
    for number in 0..4 {
        let join = Join {
            room: Target::public(&format!("room{number}")),
            ..in_den("ada", with_bots(30))
        };
        bystander(server.from(REMOTE[0]), join).await;
    }
    let mut ada = Link::open(server.from(REMOTE[0]), in_den("ada", a_match()))
        .await
        .unwrap();
    ada.send(Intent::Set(RoomOptions {
        tick_ms: Some(49),
        ..RoomOptions::default()
    }));
    assert_notice(&mut ada, "`tick-ms` is from 50").await;
    ada.send(Intent::Set(with_bots(9)));
    assert_notice(&mut ada, "only 8 bots left").await;
    for bots in [8, 0, 8] {
        ada.send(Intent::Set(with_bots(bots)));
        until(&mut ada, |snapshot| {
            snapshot.players.len() == 1 + usize::from(bots)
        })
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn someone_who_is_removed_is_told_and_does_not_come_back_by_themselves() {
    let server = TestServer::start(a_match(), |_| ());
    let ada = Link::open(server.local(), joining("ada")).await.unwrap();
    let mut pest = Link::open(server.local(), joining("pest")).await.unwrap();
    ada.send(Intent::Kick(Name::sanitized("pest")));
    assert_notice(&mut pest, "ada has removed pest").await;
    let Event::Failed(error) = next_news(&mut pest).await else {
        panic!("the link went on");
    };
    assert_eq!(error.to_string(), "ada has removed you from the room");
}

#[tokio::test(start_paused = true)]
async fn a_server_that_comes_back_with_no_record_gets_a_rooms_settings_from_its_clients() {
    let running = Arc::new(Mutex::new(Arc::new(server())));
    let current = running.clone();
    let endpoint = through(move || current.lock().unwrap().connector("127.0.0.1")());
    let mut ada = Link::open(endpoint.clone(), in_den("ada", a_match()))
        .await
        .unwrap();
    bystander(endpoint, in_den("bob", RoomOptions::default())).await;
    ada.send(Intent::Set(RoomOptions {
        teams: Some(2),
        first_to: Some(5),
        ..RoomOptions::default()
    }));
    ada.send(Intent::Start);
    until(&mut ada, is_in(MatchState::Playing)).await;

    let old = std::mem::replace(&mut *running.lock().unwrap(), Arc::new(server()));
    old.stop().await;
    let both_are_back =
        |snapshot: &Snapshot| is_in(MatchState::Lobby)(snapshot) && snapshot.players.len() == 2;
    let lobby = until(&mut ada, both_are_back).await;
    assert_eq!(lobby.match_status.unwrap().first_to, 5);
    assert_eq!(lobby.players[1].team, Some(Team(2)));
}

#[tokio::test(start_paused = true)]
async fn chat_can_be_turned_off() {
    let server = TestServer::start(endless(), |config| config.has_chat = false);
    let mut ada = Link::open(server.local(), joining("ada")).await.unwrap();
    assert!(matches!(ada.next().await, Event::Joined(room) if !room.has_chat));
    ada.send(Intent::Say("hi".into()));
    assert_notice(&mut ada, "the host has turned chat off").await;
}

#[tokio::test(start_paused = true)]
async fn only_a_client_on_the_servers_own_machine_is_told_its_network_address() {
    let address = Text::new("192.0.2.9:7000");
    let (network, network_address) = tokio::sync::watch::channel(Some(address.clone()));
    let server = TestServer::start(endless(), |config| config.network_address = network_address);
    let mut wall = Link::open(server.local(), watching("den")).await.unwrap();
    assert!(matches!(wall.next().await, Event::Address(told) if told == address));
    let moved = Text::new("198.51.100.4:7000");
    network.send(Some(moved.clone())).unwrap();
    let told_again =
        async { while !matches!(wall.next().await, Event::Address(told) if told == moved) {} };
    tokio::time::timeout(SECOND, told_again).await.unwrap();
    let mut stranger = Link::open(server.from(REMOTE[0]), watching("den"))
        .await
        .unwrap();
    assert!(matches!(stranger.next().await, Event::Joined(_)));
}

#[tokio::test(start_paused = true)]
async fn one_who_means_to_make_a_room_never_lands_in_a_strangers() {
    let server = server();
    let making = |name: &str, room: &str| Join {
        must_be_new: true,
        room: Target::Shared {
            name: Name::sanitized(room),
            private: true,
        },
        ..in_den(name, a_match())
    };
    let _early = Peer::join(&server.local(), in_den("cy", RoomOptions::default()))
        .await
        .unwrap();
    let _ada = Peer::join(&server.local(), making("ada", "den"))
        .await
        .unwrap();
    for taken in ["DEN", "main"] {
        let joined = server.local().join(making("bob", taken)).await;
        assert_refused(joined, "already; give yours another name");
    }
}

#[tokio::test(start_paused = true)]
async fn what_is_said_just_before_leaving_is_heard_in_order() {
    let server = server();
    let mut ada = Peer::join(&server.local(), joining("ada")).await.unwrap();
    let mut bob = Peer::join(&server.local(), joining("bob")).await.unwrap();
    let last_words = [
        Intent::Say("good".into()),
        Intent::Say("bye".into()),
        Intent::Leave,
    ];
    let encoded = last_words.map(|intent| intent.encode());
    bob.send_bytes(&encoded.concat()).await;
    let heard = ada.until(|frame| !frame.chat.is_empty()).await.chat;
    let lines: Vec<&str> = heard.iter().map(|line| line.text.as_str()).collect();
    assert_eq!(lines, ["good", "bye"]);
}
