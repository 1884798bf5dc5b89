//! Bad input gets one sentence and the right exit code.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
};

use super::*;

#[track_caller]
fn frame_after_tick(script: &Process, tick: u64) -> Value {
    script.frame(|frame| frame["tick"].as_u64().is_some_and(|current| current > tick))
}

#[test]
fn bad_values_exit_2_and_name_the_cause() {
    let home = Home::default();
    let cases = [
        ("snake-client --solo --json --size 3x3", "4x4 to 250x250"),
        ("snake-client --solo --json --size big", "ROWSxCOLS"),
        (
            "snake-client --solo --json --mode chess",
            "classic, speed, stone, royale",
        ),
        ("snake-client --solo --json --tick-ms 9", "from 10 to 1000"),
        (
            "snake-client --json --name seventeen-columns",
            "at most 16 letters",
        ),
        ("snake-client --json --name a\x1b[2Jb", "control"),
        ("snake-client --json --keys abc", "four different keys"),
        ("snake-client --json --spectat", "--spectate"),
        ("snake-client --json host:99999", "port from 1 to 65535"),
        ("snake-client play", "--move"),
        ("snake-client newgame --mode speed", "classic or stone"),
        (
            "snake-server --bind 127.0.0.1 --port 0 --size 251x10",
            "4x4 to 250x250",
        ),
        (
            "snake-server --bind 127.0.0.1 --port 0 --size 8x8 --seats 5",
            "from 1 to 4",
        ),
        (
            "snake-server --bind 127.0.0.1 --port 0 --mode royale --wrap",
            "leave out --wrap",
        ),
    ];
    for (line, words) in cases {
        home.run(line).fails(2, words);
    }
}

#[test]
fn a_password_that_is_too_long_is_not_repeated() {
    let home = Home::default();
    let password = "x".repeat(129);
    let outcome = home.run(&format!("snake-client rooms --password {password}"));
    assert!(!outcome.err.contains("xxx"));
    outcome.fails(2, "1 to 128 bytes");
}

#[test]
fn every_program_has_completions_whatever_is_in_the_environment() {
    for program in ["snake-client", "snake-server", "snake-arena"] {
        let home = Home::default();
        let completions = home.run(&format!("{program} --completions Bash")).ok();
        assert!(completions.contains("--help"), "{program}");
    }
}

#[test]
fn there_must_be_a_terminal_or_json() {
    let home = Home::default();
    home.run("snake-client --solo").fails(1, "needs a terminal");
}

#[test]
fn a_first_connection_that_fails_is_not_retried() {
    let home = Home::default();
    // The near end of a connection holds a port on which nothing listens.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let unused_address = holder.local_addr().unwrap();
    home.run(&format!("snake-client --json {unused_address}"))
        .fails(1, "nothing is listening");
    // An empty label fails in the resolver itself, with no query sent.
    home.run("snake-client --json no..host")
        .fails(1, "cannot find a host called no..host");
}

#[test]
fn something_else_on_the_port_is_named_as_such() {
    let replies: [&[u8]; 3] = [b"HTTP/1.1 400 Bad Request\r\n\r\n", b"\0\0\0\x02hi", b""];
    for reply in replies {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let other_server = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(reply).unwrap();
            let _ = stream.read_to_end(&mut Vec::new());
        });
        Home::default()
            .run(&format!("snake-client --json {address}"))
            .fails(1, "does not answer as a Snake server");
        other_server.join().unwrap();
    }
}

#[test]
fn a_port_in_use_is_refused() {
    let home = Home::default();
    let first_server = home.server("");
    let port = first_server.port();
    home.run(&format!("snake-server --bind 127.0.0.1 --port {port}"))
        .fails(1, "already in use");
}

#[test]
fn junk_and_other_versions_get_a_readable_refusal_and_end_only_their_own_connection() {
    let home = Home::default();
    let server = home.server("--wrap");
    let ada = home.script(&format!("{} --name ada", server.address));
    let before = ada.next_frame();
    let cases: [(&[u8], &str); 4] = [
        (b"GET / HTTP/1.1\r\n\r\n", "this is a Snake server"),
        (
            b"\0\0\0\x06SNAK\0\x01",
            "version 2 of the protocol and the client 1; upgrade the client",
        ),
        (
            b"\0\0\0\x06SNAK\0\x03",
            "and the client 3; ask the host to upgrade the server",
        ),
        (
            b"\0\0\0\x06SNAK\0\x02\0\0\0\x02\xff\xff",
            "not in the Snake protocol",
        ),
    ];
    for (junk, words) in cases {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(junk).unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        assert!(String::from_utf8_lossy(&reply).contains(words), "{reply:?}");
    }
    let after = frame_after_tick(&ada, 20);
    assert_eq!(after["you"], before["you"]);
}

#[test]
fn a_client_says_which_end_to_upgrade_when_the_server_has_another_version() {
    for (version, words) in [
        (
            1,
            "version 1 of the protocol and the client 2; ask the host to upgrade the server",
        ),
        (
            3,
            "version 3 of the protocol and the client 2; upgrade the client",
        ),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let home = Home::default();
        let client = home.script(&address.to_string());
        let (mut stream, _) = listener.accept().unwrap();
        let refusal = [b"\0\0\0\x08SNAK\0", &[version][..], b"no"].concat();
        stream.write_all(&refusal).unwrap();
        client.finish().fails(1, words);
    }
}

#[cfg(unix)]
#[test]
fn running_out_of_descriptors_does_not_stop_the_server() {
    let home = Home::default();
    let mut limited = home.command("sh -c");
    limited
        .arg("ulimit -n 40; exec \"$0\" --bind 127.0.0.1 --port 0 --wrap")
        .arg(path("snake-server"));
    let server = home.listen(limited);
    let ada = home.script(&server.address);
    ada.next_frame();
    let crowd: Vec<_> = (0..60)
        .map(|_| TcpStream::connect(&server.address).unwrap())
        .collect();
    wait_until(|| home.log().contains("cannot accept"), || home.log());
    frame_after_tick(&ada, 15);
    let warnings = home.log().matches("cannot accept").count();
    assert!(warnings < 60, "it spins");
    home.run(&format!("snake-client --json {}", server.address))
        .fails(1, "too busy");
    drop(crowd);
    let newcomer = home.script(&server.address);
    newcomer.frame(|frame| frame["you"] != Value::Null);
}
