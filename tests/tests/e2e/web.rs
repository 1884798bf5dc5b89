//! The web port, without a browser.

use std::{io::Read, net::TcpStream};

use futures_util::{SinkExt, StreamExt};
use snake_protocol::{Greeting, LENGTH_BYTES};
use snake_tests::{
    PATIENCE, browser,
    http::{get, get_gzipped, send},
    peer::{Peer, joining},
    websocket::{self, Headers},
};
use tokio_tungstenite::tungstenite::Message;

use super::*;

const FIRST: Headers = &[
    ("x-forwarded-for", "192.0.2.1"),
    ("x-forwarded-proto", "https"),
];
const SECOND: Headers = &[("x-forwarded-for", "192.0.2.1, 192.0.2.2")];

fn start(home: &Home, flags: &str) -> (Listening, String) {
    let server = home.server(&format!("--web-port 0 --wrap {flags}"));
    let web = server.announced("web on ");
    (server, web)
}

async fn join(web: &str, headers: Headers, name: &str) -> Result<Peer, String> {
    let peer = Peer::join(&websocket::endpoint(web, headers), joining(name)).await;
    peer.map_err(|error| error.to_string())
}

#[test]
fn the_pages_own_tests_pass() {
    if let Some(mut node) = browser::node() {
        Outcome::of(node.arg("--test")).ok();
    }
}

#[test]
fn the_page_rebuilds_every_snapshot_from_changes_in_every_mode() {
    let home = Home::default();
    let files = ["whole", "changes"].map(|name| home.join(name));
    for mode in snake_protocol::Mode::all() {
        for seed in 0..2 {
            let Some(mut node) = browser::node() else {
                return;
            };
            let streams = snake_tests::changes::play(&mode, seed);
            std::fs::write(&files[0], streams.whole).unwrap();
            std::fs::write(&files[1], streams.changes).unwrap();
            let snapshots = Outcome::of(node.arg("rebuild.js").args(&files)).json();
            assert!(snapshots.as_u64() > Some(100), "{mode} {seed}");
        }
    }
}

#[test]
fn the_whole_page_is_at_most_100_kb_and_has_a_content_security_policy() {
    let home = Home::default();
    let (_server, web) = start(&home, "");
    let mut paths = vec![
        "/".to_owned(),
        "/choices.json".into(),
        "/qr.svg?link=http://192.168.100.200:8080/?room=friday".into(),
    ];
    for entry in std::fs::read_dir(fixture("../../crates/web/page")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name != "index.html" && name != "types.js" {
            paths.push(format!("/{name}"));
        }
    }
    let mut bytes = 0;
    for path in paths {
        let response = get_gzipped(&web, &path);
        assert_eq!(response.status, 200, "{path}");
        assert!(
            response
                .head
                .contains("content-security-policy: default-src 'none'"),
            "{path}"
        );
        bytes += response.body_bytes;
    }
    assert!(bytes <= 100_000, "{bytes}");
    assert_eq!(get(&web, "/../Cargo.toml").status, 404);
}

#[test]
fn a_file_is_compressed_only_for_those_who_ask() {
    let home = Home::default();
    let (_server, web) = start(&home, "");
    let source = std::fs::read_to_string(fixture("../../crates/web/page/room.js")).unwrap();
    assert_eq!(get(&web, "/room.js").body, source);
    let compressed = get_gzipped(&web, "/room.js");
    assert!(compressed.head.contains("content-encoding: gzip"));
    assert!(compressed.body_bytes < source.len() / 2);
}

#[test]
fn the_pages_form_fits_its_choices_to_the_room_and_refuses_nonsense() {
    let home = Home::default();
    let (_server, web) = start(&home, "");
    let ask = |query: &str| get(&web, &format!("/choices.json?{query}"));
    let form = |query: &str| serde_json::from_str::<Value>(&ask(query).body).unwrap();
    let twelve = "wanted=%7B%22seats%22:12,%22firstTo%22:3%7D";
    let small = form(&format!("{twelve}&setting=size&value=8x8"));
    assert_eq!(small["options"]["seats"], 4);
    assert_eq!(small["wanted"]["seats"], 12);

    let most_seats = |room: &str| {
        let form = form(&format!("{twelve}&room={room}"));
        let mut rows = form["rows"].as_array().unwrap().iter();
        let seats = rows.find(|row| row["name"] == "seats").unwrap();
        seats["choices"].as_array().unwrap().last().unwrap()["phrase"].clone()
    };
    assert_eq!(most_seats("open"), "37 seats");
    assert_eq!(most_seats("main"), "37 seats");
    for query in ["wanted=oops", "setting=colour", "setting=seats&value=many"] {
        assert_eq!(ask(query).status, 400, "{query}");
    }
}

#[test]
fn the_server_prints_the_address_and_a_qr_code() {
    let home = Home::default();
    let (server, _) = start(&home, "--web-url HTTPS://snake.example");
    assert_eq!(
        server.announced("join from a browser: "),
        "https://snake.example/"
    );
    server.announced("    █▀▀▀▀▀█");
    home.run("snake-server --bind 127.0.0.1 --port 0 --web-port 0 --web-url snake.example")
        .fails(2, "write it as https://");
}

#[test]
fn slow_and_oversized_requests_are_cut_off() {
    let home = Home::default();
    let (_server, web) = start(&home, "");
    let mut slow = TcpStream::connect(&web).unwrap();
    slow.write_all(b"GET / HTTP/1.1\r\n").unwrap();
    let padding = "x".repeat(17 << 10);
    assert_eq!(
        send(&web, &format!("GET / HTTP/1.1\r\nPadding: {padding}")).status,
        431
    );
    assert_eq!(
        get(&web, &format!("/qr.svg?link={}", "x".repeat(513))).status,
        414
    );
    slow.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(slow.read(&mut [0]).unwrap(), 0);
}

#[tokio::test]
async fn a_websocket_from_another_origin_is_refused() {
    let home = Home::default();
    let (_server, web) = start(&home, "");
    let refusal = websocket::connect(&web, &[("origin", "http://127.0.0.1")]).await;
    assert!(refusal.unwrap_err().to_string().contains("403"));
}

#[tokio::test]
async fn text_a_huge_message_or_a_flood_of_pings_ends_a_websocket_with_the_reason() {
    let home = Home::default();
    let (_server, web) = start(&home, "");
    let hello = Message::binary(&b"\0\0\0\x06SNAK\0\x02"[..]);
    let pings = |count| vec![Message::Ping(Vec::new().into()); count];
    for (messages, reason) in [
        (pings(3), None),
        (pings(1000), Some("pings or empty")),
        (vec![Message::text("hi")], Some("must be binary")),
        (
            vec![Message::binary(vec![0; 5000])],
            Some("over 4096 bytes"),
        ),
    ] {
        let mut socket = websocket::connect(&web, &[]).await.unwrap();
        for message in messages.into_iter().chain([hello.clone()]) {
            // The server may have closed it already.
            let _ = socket.send(message).await;
        }
        let mut answers =
            socket.filter(|message| std::future::ready(!matches!(message, Ok(Message::Pong(_)))));
        let answer = answers.next().await.unwrap().unwrap().into_data();
        let greeting = Greeting::decode(&answer[LENGTH_BYTES..]).unwrap();
        assert_eq!(greeting.refusal.is_some(), reason.is_some());
        let said = greeting
            .refusal
            .map(|text| text.to_string())
            .unwrap_or_default();
        assert!(said.contains(reason.unwrap_or_default()), "{said}");
    }
}

#[test]
fn a_connection_past_the_limit_is_told_so() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let home = Home::default();
    let (_server, web) = start(&home, "");
    let connect = || std::net::TcpStream::connect(&web).unwrap();
    // On a slow machine the first may have timed out before the last has connected.
    let answer = snake_tests::eventually(|| {
        let _others: Vec<_> = (0..2048).map(|_| connect()).collect();
        let mut last = connect();
        write!(last, "GET /icon.svg HTTP/1.0\r\n\r\n").unwrap();
        let answer = std::io::read_to_string(last).unwrap();
        if answer.contains(" 200 ") {
            Err(answer)
        } else {
            Ok(answer)
        }
    });
    assert!(
        answer.starts_with("HTTP/1.1 503") && answer.contains("the server is full"),
        "{answer}"
    );
}

#[tokio::test]
async fn behind_a_proxy_limits_bans_and_encryption_go_by_the_forwarded_address() {
    let home = Home::default();
    let (_server, web) = start(&home, "--max-per-ip 1 --require-tls");
    let mut ada = join(&web, FIRST, "ada").await.unwrap();
    let who = home.run("snake-server admin who --json").json();
    let expected = json!({"name": "ada", "room": "main", "role": "player", "address": "192.0.2.1", "via": "web", "encrypted": true});
    assert_eq!(who, json!([expected]));
    assert!(
        join(&web, FIRST, "twin")
            .await
            .err()
            .unwrap()
            .contains("too many connections")
    );
    assert!(
        join(&web, SECOND, "bob")
            .await
            .err()
            .unwrap()
            .contains("its https address")
    );

    home.run("snake-server admin ban ada").ok();
    assert!(ada.final_error().await.contains("banned"));
    join(&web, &[], "cy").await.unwrap();
}

#[tokio::test]
async fn with_loopback_limited_forwarded_headers_count_for_nothing_and_the_password_applies() {
    let home = Home::default();
    let (_server, web) = start(&home, "--limit-loopback --password sesame");
    assert!(
        join(&web, FIRST, "eve")
            .await
            .err()
            .unwrap()
            .contains("needs a password")
    );
    let mut endpoint = websocket::endpoint(&web, FIRST);
    endpoint.password = "sesame".parse().ok();
    let _ada = Peer::join(&endpoint, joining("ada")).await.unwrap();
    let who = home.run("snake-server admin who --json").json();
    assert_eq!(who[0]["address"], "0.0.0.0");
    assert_eq!(who[0]["encrypted"], false);
}

#[tokio::test]
async fn made_up_addresses_gain_no_guesses_unless_the_proxy_is_named() {
    for (flags, is_limited) in [("", true), ("--trusted-proxy 127.0.0.1", false)] {
        let home = Home::default();
        let (_server, web) = start(&home, &format!("--password sesame {flags}"));
        let guess = async |number| {
            let forwarded = vec![("x-forwarded-for", &*format!("192.0.2.{number}").leak())];
            let mut endpoint = websocket::endpoint(&web, forwarded.leak());
            endpoint.password = "sesamo".parse().ok();
            endpoint.check_password().await.unwrap_err().to_string()
        };
        let answers = futures_util::future::join_all((1..=30).map(guess)).await;
        let was_refused = answers.iter().any(|answer| answer.contains("too many"));
        assert_eq!(was_refused, is_limited, "{answers:?}");
    }
}
