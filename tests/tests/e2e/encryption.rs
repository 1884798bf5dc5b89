//! TLS, seen from a wiretap between the real client and the real server.

use std::{
    fs,
    io::Read,
    net::{Shutdown, TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    process::Command,
    sync::{Arc, Mutex},
    thread,
};

use snake_client::link::{Endpoint, Route};
use snake_host::TlsKey;
use snake_protocol::{Greeting, Request, RequestKind, Text};
use snake_tests::{PATIENCE, http::metric};
use snake_transport::{
    Transport,
    tls::{self, Fingerprint},
};

use super::*;

const PASSWORD: &str = "open-sesame";

#[derive(Clone, Copy, PartialEq)]
enum Meddling {
    None,
    /// It answers a TLS hello as a server from before TLS would.
    StripsTls,
}

/// A proxy that keeps every byte that passes, in either direction.
struct Wiretap {
    address: String,
    bytes: Arc<Mutex<Vec<u8>>>,
}

impl Wiretap {
    fn start(server: &Listening, meddling: Meddling) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let tap = Self {
            address: listener.local_addr().unwrap().to_string(),
            bytes: Arc::default(),
        };
        let bytes = tap.bytes.clone();
        let server = server.address.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut first = [0];
                client.peek(&mut first).unwrap();
                if meddling == Meddling::StripsTls && first == [tls::FIRST_BYTE] {
                    answer_as_an_old_server(client);
                    continue;
                }
                let server = TcpStream::connect(&server).unwrap();
                relay(&client, &server, bytes.clone());
                relay(&server, &client, bytes.clone());
            }
        });
        tap
    }

    fn has_seen(&self, text: &str) -> bool {
        let bytes = self.bytes.lock().unwrap();
        bytes
            .windows(text.len())
            .any(|window| window == text.as_bytes())
    }
}

fn answer_as_an_old_server(mut client: TcpStream) {
    let greeting = Greeting {
        version: 1,
        refusal: Some(Text::new("a message is over 512 bytes")),
    };
    client.write_all(&greeting.encode()).unwrap();
    let _ = client.read_to_end(&mut Vec::new());
}

fn relay(from: &TcpStream, to: &TcpStream, bytes: Arc<Mutex<Vec<u8>>>) {
    let mut from = from.try_clone().unwrap();
    let mut to = to.try_clone().unwrap();
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            bytes.lock().unwrap().extend(&buffer[..count]);
            let _ = to.write_all(&buffer[..count]);
        }
        let _ = to.shutdown(Shutdown::Write);
    });
}

/// As the client would have on an earlier visit, if this were not loopback.
fn remember(home: &Home, address: &str, key: &str) -> std::path::PathBuf {
    let file = home.join(&format!(
        "servers/{}.fingerprint",
        address.replace(':', "-")
    ));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, key).unwrap();
    file
}

#[tokio::test]
async fn no_password_or_name_can_be_read_in_the_bytes() {
    let home = Home::default();
    let server = home.server(&format!("--wrap --password {PASSWORD}"));
    let tap = Wiretap::start(&server, Meddling::None);
    let flags = format!("{} --name zanzibar --password {PASSWORD}", tap.address);
    client(&home, &flags).shows_all(&[">zanzibar", "? help"]);
    assert!(!tap.has_seen(PASSWORD) && !tap.has_seen("zanzibar"));

    // Someone's own client may send the password itself, without TLS. That shows that a tap can tell.
    let mut plain = Endpoint::new(Route::Tcp(tap.address.parse().unwrap()));
    plain.password = PASSWORD.parse().ok();
    plain.check_password().await.unwrap();
    assert!(tap.has_seen(PASSWORD));
}

#[test]
fn a_stripped_connection_is_sent_nothing_even_on_a_first_visit() {
    let home = Home::default();
    let server = home.server(&format!("--password {PASSWORD}"));
    let tap = Wiretap::start(&server, Meddling::StripsTls);
    for arguments in ["--json", "rooms --server", "newgame --server"] {
        let line = format!(
            "snake-client {arguments} {} --password {PASSWORD}",
            tap.address
        );
        home.run(&line).fails(1, "upgrade the server");
    }
    assert_eq!(tap.bytes.lock().unwrap().len(), 0);
}

/// Runs a client against someone else's server, and returns the first request that it sends.
async fn request_to_a_stranger(home: &Home, mut client: Command) -> (Request, Fingerprint) {
    let key = TlsKey::load(&home.join("stranger"), true).unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let _client = Process::start(client.arg(listener.local_addr().unwrap().to_string()));
    let (stream, _) = listener.accept().await.unwrap();
    let mut transport = Transport::new(key.acceptor().accept(stream).await.unwrap(), 1024);
    transport.read().await.unwrap();
    let hello = Greeting::HELLO.encode();
    transport.write(&hello).await.unwrap();
    let request = Request::decode(&transport.read().await.unwrap());
    (request.unwrap(), key.fingerprint)
}

#[tokio::test]
async fn a_strangers_server_is_sent_no_password_or_code_that_works_elsewhere() {
    let home = Home::default();
    let mut client = home.command("snake-client --json");
    client.env("SNAKE_PASSWORD", PASSWORD);
    client.env("SNAKE_NAME_CODE", "0000-0000-0000");
    let (request, key) = request_to_a_stranger(&home, client).await;
    assert!(matches!(request.kind, RequestKind::Join(join) if join.name_code.is_none()));
    let hash = key.hash_password(&PASSWORD.parse().unwrap());
    assert_eq!(request.password, Some(hash));

    let own = home.server(&format!("--password {PASSWORD}"));
    let mut stranger = Endpoint::new(Route::Tcp(own.address.parse().unwrap()));
    stranger.password = request.password;
    let refusal = stranger.check_password().await.unwrap_err();
    assert!(refusal.to_string().contains("is wrong"), "{refusal}");
}

#[test]
fn a_changed_key_stops_everything_until_it_is_accepted() {
    let home = Home::default();
    let server = home.server(&format!("--wrap --password {PASSWORD}"));
    let key = server.announced("TLS key: ");
    let address = &server.address;
    let old_key = "ab".repeat(32);
    let file = remember(&home, address, &old_key);
    let rooms = format!("snake-client rooms --server {address} --password wrong");
    home.run(&rooms)
        .fails(1, &format!("add --fingerprint {key}"));
    home.run(&format!("{rooms} --fingerprint {old_key}"))
        .fails(1, "not the one given");

    let mut cautious = client(&home, &format!("{address} --password wrong"));
    cautious.shows_all(&["has changed", "Type yes"]);
    cautious.press("\r");
    assert_eq!(cautious.exit_code(), 1);
    assert!(
        !home.log().contains("wrong password"),
        "a password was sent"
    );

    let mut trusting = client(
        &home,
        &format!("{address} --name ada --password {PASSWORD}"),
    );
    trusting.shows("Type yes");
    trusting.press("YES\r");
    trusting.shows(">ada");
    assert_eq!(fs::read_to_string(file).unwrap().trim(), key);
}

#[test]
fn the_key_is_private_outlasts_a_restart_and_is_never_replaced() {
    let home = Home::default();
    let key = home.server("").announced("TLS key: ");
    let file = home.join("tls_key.pem");
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_eq!(home.server("").announced("TLS key: "), key);
    assert_ne!(Home::default().server("").announced("TLS key: "), key);

    fs::write(&file, "damaged").unwrap();
    home.run("snake-server --bind 127.0.0.1 --port 0")
        .fails(1, "restore it or move it away");
    assert_eq!(fs::read_to_string(file).unwrap(), "damaged");
}

#[test]
fn a_stalled_handshake_counts_against_the_limit_and_is_cut_off() {
    let home = Home::default();
    let server = home.server("--max-clients 1 --metrics 127.0.0.1:0");
    let metrics = server.announced("metrics on ");
    let mut stalled = TcpStream::connect(&server.address).unwrap();
    stalled.write_all(&[tls::FIRST_BYTE, 3, 1]).unwrap();
    let rooms = format!("snake-client rooms --server {}", server.address);
    home.run(&rooms).fails(1, "the server is full");

    stalled.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(stalled.read(&mut [0]).unwrap(), 0);
    wait_until(|| home.run(&rooms).code == Some(0), || home.log());
    assert_eq!(
        metric(&metrics, r#"snake_refusals_total{reason="tls_handshake"}"#),
        1.0
    );
}
