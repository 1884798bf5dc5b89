//! One shell command for each move, and a file that is never lost.

use std::{fs, path::PathBuf, process::Stdio, time::Duration};

use snake_protocol::Direction;

use super::*;

fn run(home: &Home, arguments: &str) -> Outcome {
    home.run(&format!("snake-client {arguments}"))
}

fn game_file(home: &Home) -> PathBuf {
    home.join("games/local/gamestate.json")
}

fn home_with_game(text: &str) -> Home {
    let home = Home::default();
    fs::create_dir_all(home.join("games/local")).unwrap();
    fs::write(game_file(&home), text).unwrap();
    home
}

/// A saved game in the first version of the file format.
fn format_1() -> String {
    fs::read_to_string(fixture("gamestate-1.json")).unwrap()
}

fn head_x(frame: &Value) -> i64 {
    let head = &frame["snakes"][0]["body"][0];
    head[0].as_i64().unwrap()
}

/// Whether the snake has a second cell, which is not under its head.
fn has_neck(frame: &Value) -> bool {
    let body = &frame["snakes"][0]["body"];
    body[1].is_array() && body[1] != body[0]
}

#[test]
fn a_move_is_the_same_with_or_without_its_flag() {
    let after = |command| {
        let home = Home::default();
        run(&home, "newgame --seed 1").ok();
        run(&home, command).json()
    };
    let frame = after("play UP --json");
    assert_eq!(frame["snakes"][0]["heading"], "up");
    assert_eq!(frame, after("play --move up --json"));
    run(&Home::default(), "play up --move down").fails(2, "cannot be used with");
}

#[test]
fn a_game_goes_from_a_lone_head_to_the_border() {
    let home = Home::default();
    let board = run(&home, "newgame --seed 1").ok();
    assert_eq!(board.matches('◯').count(), 1);
    assert_eq!(board.matches('◈').count(), 1);
    assert_eq!(board.lines().count(), 14);
    assert!(board.contains("Score: 0"));
    assert!(!board.contains('●'));
    assert!(!board.contains("replaced"));
    let board = run(&home, "newgame --seed 1").ok();
    assert!(board.contains("replaced the game in progress"));

    for (direction, head) in [("LEFT", [10, 5]), ("left", [9, 5]), ("right", [10, 5])] {
        let frame = run(&home, &format!("play --move {direction} --json")).json();
        assert_eq!(frame["snakes"][0]["body"], json!([head]));
        assert_eq!(frame["rows"], 10);
        assert_eq!(frame["cols"], 22);
    }
    for _ in 0..5 {
        let board = run(&home, "play --move up").ok();
        assert!(!board.contains("Game over"));
    }
    let board = run(&home, "play --move up").ok();
    assert!(board.contains('✕'), "{board}");
    assert!(board.contains('◯'), "{board}");
    assert!(board.contains("Game over. You hit the wall."), "{board}");
    assert!(!game_file(&home).exists());
}

#[test]
fn without_a_game_each_command_says_how_to_start_one() {
    let home = Home::default();
    run(&home, "newgame --size 15x30").ok();
    let frame = run(&home, "endgame --json").json();
    assert_eq!(frame["cols"], 30);
    for command in ["play --move up", "info", "endgame"] {
        run(&home, command).fails(1, "snake-client newgame");
    }
}

#[test]
fn a_move_into_the_neck_is_refused_at_every_length_and_changes_nothing() {
    let home = Home::default();
    let mut frame = run(&home, "newgame --size 6x6 --seed 2 --json").json();
    while frame["snakes"][0]["score"] != 4 {
        let direction = towards_fruit(&frame);
        frame = run(&home, &format!("play --move {direction} --json")).json();
        if has_neck(&frame) {
            let back = direction.parse::<Direction>().unwrap().opposite();
            let before = fs::read(game_file(&home)).unwrap();
            run(&home, &format!("play --move {back}")).fails(2, "neck");
            assert_eq!(fs::read(game_file(&home)).unwrap(), before);
        }
    }
}

#[test]
fn a_file_of_format_1_opens_however_it_was_saved_and_plays_on_the_same() {
    let windows = format!("\u{feff}{}", format_1().replace('\n', "\r\n"));
    for text in [format_1(), windows] {
        let home = home_with_game(&text);
        let frame = run(&home, "info --json").json();
        assert_eq!(
            frame["snakes"][0]["body"],
            json!([[3, 2], [2, 2], [2, 3], [3, 3], [4, 3]])
        );
        assert_eq!(frame["mode"], "stone");
        assert_eq!(frame["stones"], json!([[0, 0], [7, 5]]));
        assert_eq!(frame["tick"], 31);

        let frame = run(&home, "play --move right --json").json();
        assert_eq!(frame["snakes"][0]["score"], 5);
        assert_eq!(frame["fruit"], json!([[2, 1]]));
    }
}

#[test]
fn touching_the_body_ends_the_game() {
    let home = home_with_game(&format_1());
    let board = run(&home, "play --move down").ok();
    assert!(board.ends_with("Score: 4\nGame over. You ran into your own body.\n"));
}

#[test]
fn filling_the_board_wins() {
    let home = Home::default();
    run(&home, "newgame --size 4x4 --seed 1").ok();
    let tour = "right down left left left up up up right right right down left left down right";
    let mut board = String::new();
    for direction in tour.split(' ').cycle().take(256) {
        board = run(&home, &format!("play --move {direction}")).ok();
        if board.contains("Game over") {
            break;
        }
    }
    assert_eq!(board.matches('●').count(), 15, "{board}");
    assert!(
        board.ends_with("Score: 16\nGame over. You win: the board is full.\n"),
        "{board}"
    );
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_left_as_it_is() {
    let cases = [
        (format_1()[..60].into(), "is damaged (EOF"),
        (String::new(), "is damaged"),
        (
            format_1().replace("\"version\": 1", "\"version\": 2"),
            "is from a newer version",
        ),
        (
            format_1().replace("[2,3]", "[5,5]"),
            "holds an impossible game (the snake is broken",
        ),
        (
            format_1().replace("[[4,2]]", "[[2,2]]"),
            "holds an impossible game (a fruit is on top",
        ),
        (
            format_1().replace("[7,5]", "[8,5]"),
            "holds an impossible game (a stone is off the board",
        ),
        (
            format_1().replace("\"score\": 4", "\"score\": 99"),
            "holds an impossible game (a score of 99",
        ),
        (
            format_1().replace("right", "left"),
            "holds an impossible game (the snake's heading",
        ),
    ];
    for (text, cause) in cases {
        let home = home_with_game(&text);
        for command in ["info", "play --move up", "newgame", "endgame"] {
            run(&home, command).fails(1, &format!("gamestate.json {cause}"));
        }
        assert_eq!(fs::read_to_string(game_file(&home)).unwrap(), text);
    }
}

#[test]
fn twenty_moves_at_once_apply_one_after_another() {
    let home = Home::default();
    let server = home.server("");
    let on_server = format!("--server {}", server.address);
    for location in ["", &on_server] {
        run(&home, &format!("newgame --size 5x60 {location}")).ok();
        let mut plays = Vec::new();
        for _ in 0..20 {
            plays.push(home.script(&format!("play --move right {location}")));
        }
        let mut head_columns = Vec::new();
        for play in plays {
            let frame = play.finish().json();
            head_columns.push(head_x(&frame));
        }
        head_columns.sort();
        let expected: Vec<i64> = (31..=50).collect();
        assert_eq!(head_columns, expected);
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_game_before_or_after_the_move() {
    let home = Home::default();
    let frame = run(&home, "newgame --size 5x250 --json").json();
    let mut x_before = head_x(&frame);
    for moment in 0..60 {
        let mut child = home
            .command("snake-client play --move right")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // This picks the moment of the kill; the test holds whenever that is.
        std::thread::sleep(Duration::from_micros(200 * moment));
        child.kill().unwrap();
        child.wait().unwrap();
        let frame = run(&home, "info --json").json();
        let x_after = head_x(&frame);
        assert!(x_after == x_before || x_after == x_before + 1);
        x_before = x_after;
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_is_an_error_that_leaves_the_old_file() {
    let home = home_with_game(&format_1());
    let mut limited = home.command("sh -c");
    limited
        .arg("trap '' XFSZ; ulimit -f 0; exec \"$0\" play --move up")
        .arg(path("snake-client"));
    Outcome::of(&mut limited).fails(1, "gamestate.json cannot be written");
    assert_eq!(fs::read_to_string(game_file(&home)).unwrap(), format_1());
}

#[test]
fn a_server_keeps_each_clients_game_through_a_restart_and_the_client_only_a_key() {
    let host = Home::default();
    let ada = Home::default();
    let bob = Home::default();
    let server = host.server("");
    run(&ada, &format!("newgame --server {}", server.address)).ok();
    let board_before = run(&ada, &format!("play --move up --server {}", server.address)).ok();
    drop(server);

    let server = host.server("");
    let info = format!("info --server {}", server.address);
    let board_after = run(&ada, &info).ok();
    assert_eq!(board_after, board_before);
    run(&bob, &info).fails(1, "no game");

    let key = fs::read_to_string(ada.join("keys/127.0.0.1.key")).unwrap();
    let saved_game = host.join(&format!("games/{}/gamestate.json", key.trim()));
    assert!(saved_game.exists());
    assert!(!ada.join("games").exists());
}
