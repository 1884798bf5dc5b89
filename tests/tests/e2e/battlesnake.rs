//! `snake-arena` with Battlesnakes, against a server that takes nothing but what the API documents.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use super::*;
use api::*;

/// Every field of a request, each of which must be there and have this type.
#[allow(dead_code, reason = "some are here only to be required")]
pub mod api {
    use serde::Deserialize;

    macro_rules! objects {
        ($($name:ident { $($field:ident: $kind:ty),* })*) => {$(
            #[derive(Clone, Debug, PartialEq, Hash, Deserialize)]
            #[serde(deny_unknown_fields, rename_all = "camelCase")]
            pub struct $name { $(pub $field: $kind),* }
        )*};
    }

    objects! {
        Request { game: Game, turn: i32, board: Board, you: Snake }
        Game { id: String, ruleset: Ruleset, map: String, timeout: i32, source: String }
        Ruleset { name: String, version: String, settings: Settings }
        Settings {
            food_spawn_chance: i32, minimum_food: i32, hazard_damage_per_turn: i32,
            hazard_map: String, hazard_map_author: String, royale: Royale, squad: Squad
        }
        Royale { shrink_every_n_turns: i32 }
        Squad {
            allow_body_collisions: bool, shared_elimination: bool, shared_health: bool,
            shared_length: bool
        }
        Board { height: i32, width: i32, food: Vec<Coord>, hazards: Vec<Coord>, snakes: Vec<Snake> }
        Snake {
            id: String, name: String, health: i32, body: Vec<Coord>, latency: String, head: Coord,
            length: usize, shout: String, squad: String, customizations: Customizations
        }
        Customizations { color: String, head: String, tail: String }
        Coord { x: i32, y: i32 }
    }
}

pub const DETAILS: &str = r#"{"apiversion":"1"}"#;
pub const MOVES: [(&str, i32, i32); 4] = [
    ("up", 0, 1),
    ("right", 1, 0),
    ("down", 0, -1),
    ("left", -1, 0),
];

/// A status and a body, or None to say nothing. The body of a 307 is also where it leads.
pub type Reply = Option<(u16, String)>;
type OnMove = fn(&Request) -> Reply;

pub struct Server {
    pub url: String,
    /// The path and the body of each POST, in order.
    posts: Arc<Mutex<Vec<(String, String)>>>,
}

impl Server {
    pub fn start(details: &'static str, on_move: OnMove) -> Self {
        Self::start_with(details, on_move, true)
    }

    fn start_with(details: &'static str, on_move: OnMove, keeps_connections: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/ada", listener.local_addr().unwrap());
        let posts: Arc<Mutex<Vec<_>>> = Arc::default();
        let log = posts.clone();
        let respond = move |line: &str, body: String| {
            if let Some((_, path)) = line.split_once(" /moved") {
                return Some((307, format!("/ada{path}")));
            }
            let Some(path) = line.strip_prefix("POST /ada/") else {
                assert_eq!(line, "GET /ada");
                return Some((200, details.into()));
            };
            log.lock().unwrap().push((path.into(), body.clone()));
            match path {
                "move" => on_move(&serde_json::from_str(&body).unwrap()),
                _ => Some((200, String::new())),
            }
        };
        thread::spawn(move || {
            for stream in listener.incoming() {
                let respond = respond.clone();
                thread::spawn(move || serve(stream.unwrap(), keeps_connections, respond));
            }
        });
        Self { url, posts }
    }

    /// What one snake was sent in one game, for each that there was.
    pub fn lives(&self) -> Vec<Vec<(String, Request)>> {
        let mut lives: HashMap<_, Vec<_>> = HashMap::new();
        for (path, body) in self.posts.lock().unwrap().iter() {
            let request: Request = serde_json::from_str(body).unwrap();
            let key = (request.game.id.clone(), request.you.id.clone());
            lives.entry(key).or_default().push((path.clone(), request));
        }
        lives.into_values().collect()
    }
}

/// Until the arena closes the connection, or else only once.
fn serve(
    stream: TcpStream,
    keeps_connection: bool,
    respond: impl Fn(&str, String) -> Reply,
) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    loop {
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let line = head.first()?.strip_suffix(" HTTP/1.1").unwrap();
        let header = |name: &str| {
            let value =
                |line: &String| Some(line.to_lowercase().strip_prefix(name)?.trim().to_owned());
            head.iter().find_map(value)
        };
        let mut body = vec![0; header("content-length:").map_or(0, |text| text.parse().unwrap())];
        reader.read_exact(&mut body).ok()?;
        assert!(body.is_empty() || header("content-type:").unwrap() == "application/json");
        if let Some((status, text)) = respond(line, String::from_utf8(body).unwrap()) {
            let location = if status == 307 { &text } else { "" };
            let reply = format!(
                "HTTP/1.1 {status} -\r\nlocation: {location}\r\ncontent-length: {}\r\n\r\n{text}",
                text.len()
            );
            (&stream).write_all(reply.as_bytes()).ok()?;
            if !keeps_connection {
                return None;
            }
        }
    }
}

/// Any move that is safe by the API's own geometry, towards the middle or, when hungry, food.
fn choose(request: &Request) -> (&'static str, Coord) {
    let Request { board, you, .. } = request;
    let middle = Coord {
        x: board.width / 2,
        y: board.height / 2,
    };
    let goal = board
        .food
        .first()
        .filter(|_| you.length < 5)
        .unwrap_or(&middle);
    let moves = MOVES.map(|(word, x, y)| {
        let to = Coord {
            x: you.head.x + x,
            y: you.head.y + y,
        };
        (word, to)
    });
    let cost = |(_, to): &(&str, Coord)| {
        let is_inside = (0..board.width).contains(&to.x) && (0..board.height).contains(&to.y);
        let is_body = board.snakes.iter().any(|snake| snake.body.contains(to));
        let is_fatal = !is_inside || is_body || board.hazards.contains(to);
        (is_fatal, (to.x - goal.x).abs() + (to.y - goal.y).abs())
    };
    moves.into_iter().min_by_key(cost).unwrap()
}

fn play_well(request: &Request) -> Reply {
    Some((
        200,
        json!({"move": choose(request).0, "shout": "hi"}).to_string(),
    ))
}

/// That one life is a start, a move for each turn, and an end, and that each follows from the last.
fn check_life(life: &[(String, Request)]) {
    let [(first, start), moves @ .., (last, end)] = life else {
        panic!("{life:?}");
    };
    assert_eq!([first, last], ["start", "end"]);
    assert_eq!(start, &moves[0].1);
    assert_eq!(start.you.health, 100);
    assert_eq!(end.turn as usize, moves.len());
    for (turn, (path, request)) in (0..).zip(moves) {
        assert_eq!((path.as_str(), request.turn), ("move", turn));
        assert!(request.board.snakes.contains(&request.you));
        for snake in &request.board.snakes {
            assert_eq!(
                (&snake.head, snake.length),
                (&snake.body[0], snake.body.len())
            );
            assert!(snake.latency.parse::<u32>().is_ok());
        }
    }
    for [(_, before), (_, after)] in moves.array_windows() {
        let (_, to) = choose(before);
        // A move back into the neck, when there is no other, is ignored.
        if to != before.you.body[1] {
            assert_eq!(after.you.head, to);
        }
        let has_eaten = before.board.food.contains(&after.you.head);
        let health = if has_eaten {
            100
        } else {
            (before.you.health - 1).max(1)
        };
        assert_eq!(after.you.health, health);
    }
}

#[test]
fn a_battlesnake_gets_what_the_api_documents_and_goes_where_it_says() {
    let home = Home::default();
    let server = Server::start(DETAILS, play_well);
    let url = &server.url;
    let line =
        format!("snake-arena play a={url} b={url} --json --games 4 --map cross --timeout-ms 30000");
    // A proxy that would refuse everything, were it used.
    let closed = Server::start("", |_| None);
    let results = Outcome::of(home.command(&line).env("ALL_PROXY", &closed.url)).json();
    assert_eq!(standing(&results, "a")["errors"], 0);

    let lives = server.lives();
    assert_eq!(lives.len(), 8);
    for life in &lives {
        check_life(life);
        let (_, start) = &life[0];
        assert_eq!((start.board.height, start.board.width), (20, 30));
        assert_eq!(start.board.hazards.len(), 44);
        assert_eq!(start.game.ruleset.settings.hazard_damage_per_turn, 100);
        assert_eq!(start.game.timeout, 30000);
    }
    let requests = || lives.iter().flatten().map(|(_, request)| request);
    assert!(requests().any(|request| request.you.health == 1));
    for request in requests() {
        let has_ring = request.board.hazards.contains(&Coord { x: 0, y: 0 });
        assert_eq!(has_ring, request.turn >= 200);
    }
    assert!(requests().any(|request| request.turn >= 200));
}

#[test]
fn a_server_that_closes_each_connection_without_saying_so_loses_no_move() {
    let server = Server::start_with(DETAILS, play_well, false);
    let flags = "--json --games 2 --mode classic --round-secs 20 --timeout-ms 30000";
    let results = Home::default()
        .run(&format!("snake-arena play a={} {flags}", server.url))
        .json();
    assert_eq!(standing(&results, "a")["errors"], 0);
    for life in server.lives() {
        check_life(&life);
    }
}

#[test]
fn trail_is_told_as_constrictor_with_its_lengths() {
    let home = Home::default();
    let server = Server::start(DETAILS, play_well);
    let flags = "--games 1 --mode trail --wrap --timeout-ms 30000";
    home.run(&format!("snake-arena play {} hard {flags}", server.url))
        .ok();
    let life = &server.lives()[0];
    let lengths: Vec<usize> = life[1..5]
        .iter()
        .map(|(_, request)| request.you.length)
        .collect();
    assert_eq!(lengths, [3, 3, 4, 5]);
    assert_eq!(life[0].1.game.ruleset.name, "wrapped_constrictor");
}

#[test]
fn in_a_timed_round_each_life_is_a_game_of_its_own() {
    let home = Home::default();
    let server = Server::start(DETAILS, play_well);
    let flags = "--games 1 --mode feast --size 8x8 --timeout-ms 30000";
    home.run(&format!("snake-arena play {} hard {flags}", server.url))
        .ok();
    let lives = server.lives();
    assert!(lives.len() > 1);
    for life in &lives {
        check_life(life);
    }
}

#[test]
fn a_battlesnake_plays_in_a_live_room() {
    let home = Home::default();
    let server = Server::start(DETAILS, play_well);
    let room = home.server("--size 10x10");
    let line = format!("snake-arena join {} ada={}", room.address, server.url);
    let _bot = Process::start(&mut home.command(&line));
    let watcher = home.script(&format!("{} --spectate", room.address));
    watcher.frame(|frame| snake(frame, "ada")["score"] == 2);
    assert_eq!(server.lives()[0][0].1.game.timeout, 70);
}

#[test]
fn a_bad_battlesnake_loses_its_moves_and_is_reported() {
    let cases: [(OnMove, &str, &str); 6] = [
        (
            |_| Some((500, "oops".into())),
            "errors",
            "answered /move with HTTP status 500",
        ),
        (
            |_| Some((307, "move".into())),
            "errors",
            "redirects more than 10 times",
        ),
        (
            |_| Some((200, r#"{"move":"UP"}"#.into())),
            "errors",
            "in lower case",
        ),
        (
            |_| Some((200, r#"{"move":7}"#.into())),
            "errors",
            "which has no move",
        ),
        (
            |_| Some((200, " ".repeat(1 << 20))),
            "errors",
            "more than 64 KiB",
        ),
        (|_| None, "timeouts", "did not answer within 700 ms"),
    ];
    let home = Home::default();
    for (on_move, count, complaint) in cases {
        let url = Server::start(DETAILS, on_move).url;
        let timeout = if count == "errors" { 30000 } else { 700 };
        let flags = format!("--json --games 1 --mode royale --timeout-ms {timeout}");
        let outcome = home.run(&format!("snake-arena play ada={url} normal {flags}"));
        assert!(outcome.err.contains(complaint), "{outcome:?}");
        let results = outcome.json();
        assert_eq!(
            standing(&results, "ada")[count],
            results["games"][0]["ticks"]
        );
    }
}

#[test]
fn a_server_that_is_no_battlesnake_is_refused_before_any_game() {
    let server = Server::start("<html>", |_| None);
    let with_login = server.url.replace("//", "//ada:sesame@");
    let outcome = Home::default().run(&format!("snake-arena play {with_login}"));
    assert!(!outcome.err.contains("sesame"), "{outcome:?}");
    outcome.fails(1, "is not a Battlesnake: it answered `<html>`");
    assert!(server.lives().is_empty());

    let outcome = Home::default().run("snake-arena play http://ada:ses/ame@127.0.0.1");
    assert!(!outcome.err.contains("ses"), "{outcome:?}");
    outcome.fails(2, "%2F");
}

#[test]
fn a_redirect_is_followed_and_a_fields_name_may_be_in_any_case() {
    let server = Server::start(r#"{"APIVersion":"1"}"#, |_| {
        Some((200, r#"{"Move":"up"}"#.into()))
    });
    let url = server.url.replace("/ada", "/moved");
    let line = format!("snake-arena play ada={url} easy --json --games 2 --timeout-ms 30000");
    assert_eq!(
        standing(&Home::default().run(&line).json(), "ada")["errors"],
        0
    );
    assert_eq!(server.lives().len(), 2);
}

#[test]
fn a_server_is_never_asked_for_two_moves_at_once() {
    static THINKING: Mutex<()> = Mutex::new(());
    let server = Server::start(DETAILS, |_| {
        let Ok(_alone) = THINKING.try_lock() else {
            return Some((503, String::new()));
        };
        thread::sleep(std::time::Duration::from_millis(5));
        Some((200, r#"{"move":"up"}"#.into()))
    });
    let url = &server.url;
    let line = format!("snake-arena play a={url} b={url} --json --games 6 --timeout-ms 30000");
    let results = Home::default().run(&line).json();
    assert_eq!(
        ["a", "b"].map(|name| &standing(&results, name)["errors"]),
        [0, 0]
    );
}

#[test]
fn a_server_that_stops_ends_the_contest_without_a_verdict() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let answer = |_: &str, _| Some((200, r#"{"apiversion":"1","move":"up"}"#.into()));
    // Each game has a connection of its own.
    thread::spawn(move || {
        for stream in listener.incoming().take(4) {
            serve(stream.unwrap(), true, answer);
        }
    });
    let line = format!("snake-arena play ada={url} easy --games 400 --timeout-ms 30000");
    let outcome = Home::default().run(&line);
    assert_eq!(outcome.out, "");
    outcome.fails(1, "the server of ada has stopped, so there is no result");
}
