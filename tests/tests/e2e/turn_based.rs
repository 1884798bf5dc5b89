//! One shell command for each move, and a file that is never lost.

use std::{fs, path::PathBuf, process::Stdio};

use super::*;

fn run(home: &Home, arguments: &str) -> Outcome {
    home.run(&format!("snake-client {arguments}"))
}

fn file(home: &Home) -> PathBuf {
    home.join("games/local/gamestate.json")
}

fn with_file(text: &str) -> Home {
    let home = Home::default();
    fs::create_dir_all(home.join("games/local")).unwrap();
    fs::write(file(&home), text).unwrap();
    home
}

fn format_1() -> String {
    fs::read_to_string(fixture("gamestate-1.json")).unwrap()
}

#[test]
fn a_game_goes_from_a_lone_head_to_the_border() {
    let home = Home::default();
    let board = run(&home, "newgame --seed 1").ok();
    assert_eq!(
        (
            board.matches('◯').count(),
            board.matches('◈').count(),
            board.lines().count()
        ),
        (1, 1, 14)
    );
    assert!(board.contains("Score: 0") && !board.contains('●') && !board.contains("replaced"));
    assert!(
        run(&home, "newgame --seed 1")
            .ok()
            .contains("replaced the game in progress")
    );

    for (way, head) in [("LEFT", [10, 5]), ("left", [9, 5]), ("right", [10, 5])] {
        let frame = run(&home, &format!("play --move {way} --json")).json();
        assert_eq!(
            (&frame["snakes"][0]["body"], &frame["rows"], &frame["cols"]),
            (&json!([head]), &json!(10), &json!(22))
        );
    }
    (0..5).for_each(|_| assert!(!run(&home, "play --move up").ok().contains("Game over")));
    let last = run(&home, "play --move up").ok();
    assert!(
        last.contains('✕') && last.contains('◯') && last.contains("Game over. You hit the wall."),
        "{last}"
    );
    assert!(!file(&home).exists());
}

#[test]
fn without_a_game_each_command_says_how_to_start_one() {
    let home = Home::default();
    run(&home, "newgame --size 15x30").ok();
    assert_eq!(run(&home, "endgame --json").json()["cols"], 30);
    for command in ["play --move up", "info", "endgame"] {
        run(&home, command).fails(1, "snake-client newgame");
    }
}

#[test]
fn a_move_into_the_neck_is_refused_at_every_length_and_changes_nothing() {
    let home = Home::default();
    let mut frame = run(&home, "newgame --size 6x6 --seed 2 --json").json();
    while frame["snakes"][0]["score"] != 4 {
        let way = towards_fruit(&frame);
        frame = run(&home, &format!("play --move {way} --json")).json();
        if frame["snakes"][0]["body"][1]
            .as_array()
            .is_some_and(|neck| json!(neck) != frame["snakes"][0]["body"][0])
        {
            let (back, before) = (
                way.parse::<snake_protocol::Direction>().unwrap().opposite(),
                fs::read(file(&home)).unwrap(),
            );
            run(&home, &format!("play --move {back}")).fails(2, "neck");
            assert_eq!(fs::read(file(&home)).unwrap(), before);
        }
    }
}

#[test]
fn a_file_of_format_1_opens_however_it_was_saved_and_plays_on_the_same() {
    let windows = format!("\u{feff}{}", format_1().replace('\n', "\r\n"));
    for text in [format_1(), windows] {
        let home = with_file(&text);
        let frame = run(&home, "info --json").json();
        assert_eq!(
            frame["snakes"][0]["body"],
            json!([[3, 2], [2, 2], [2, 3], [3, 3], [4, 3]])
        );
        assert_eq!(
            (&frame["mode"], &frame["stones"], &frame["tick"]),
            (&json!("stone"), &json!([[0, 0], [7, 5]]), &json!(31))
        );
        let frame = run(&home, "play --move right --json").json();
        assert_eq!(
            (&frame["snakes"][0]["score"], &frame["fruit"]),
            (&json!(5), &json!([[2, 1]]))
        );
    }
}

#[test]
fn touching_the_body_ends_the_game() {
    assert!(
        run(&with_file(&format_1()), "play --move down")
            .ok()
            .ends_with("Score: 4\nGame over. You bit your own body.\n")
    );
}

#[test]
fn filling_the_board_wins() {
    let home = Home::default();
    run(&home, "newgame --size 4x4 --seed 1").ok();
    let tour = "right down left left left up up up right right right down left left down right"
        .split(' ')
        .cycle();
    let mut boards = tour
        .take(256)
        .map(|way| run(&home, &format!("play --move {way}")).ok());
    let last = boards.find(|board| board.contains("Game over")).unwrap();
    assert!(
        last.matches('●').count() == 15
            && last.ends_with("Score: 16\nGame over. You win: the board is full.\n"),
        "{last}"
    );
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_left_as_it_is() {
    for (text, cause) in [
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
    ] {
        let home = with_file(&text);
        for command in ["info", "play --move up", "newgame", "endgame"] {
            run(&home, command).fails(1, &format!("gamestate.json {cause}"));
        }
        assert_eq!(fs::read_to_string(file(&home)).unwrap(), text);
    }
}

#[test]
fn twenty_moves_at_once_apply_one_after_another() {
    let home = Home::default();
    let server = home.server("");
    for on in [String::new(), format!("--server {}", server.address)] {
        run(&home, &format!("newgame --size 5x60 {on}")).ok();
        let plays: Vec<Process> = (0..20)
            .map(|_| home.script(&format!("play --move right {on}")))
            .collect();
        let mut heads: Vec<_> = plays
            .into_iter()
            .map(|it| {
                it.finish().json()["snakes"][0]["body"][0][0]
                    .as_i64()
                    .unwrap()
            })
            .collect();
        heads.sort();
        assert_eq!(heads, (31..=50).collect::<Vec<_>>());
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_game_before_or_after_the_move() {
    let home = Home::default();
    let mut x = run(&home, "newgame --size 5x250 --json").json()["snakes"][0]["body"][0][0]
        .as_i64()
        .unwrap();
    for moment in 0..60 {
        let mut child = home
            .command("snake-client play --move right")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // This picks the moment of the kill; the test holds whenever that is.
        std::thread::sleep(std::time::Duration::from_micros(200 * moment));
        child.kill().unwrap();
        child.wait().unwrap();
        let before = std::mem::replace(
            &mut x,
            run(&home, "info --json").json()["snakes"][0]["body"][0][0]
                .as_i64()
                .unwrap(),
        );
        assert!(x == before || x == before + 1);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_is_an_error_that_leaves_the_old_file() {
    let home = with_file(&format_1());
    let mut full = home.command("sh -c");
    full.arg("trap '' XFSZ; ulimit -f 0; exec \"$0\" play --move up")
        .arg(path("snake-client"));
    Outcome::of(&mut full).fails(1, "gamestate.json cannot be written");
    assert_eq!(fs::read_to_string(file(&home)).unwrap(), format_1());
}

#[test]
fn a_server_keeps_each_clients_game_through_a_restart_and_the_client_only_a_key() {
    let (host, ada, bob) = (Home::default(), Home::default(), Home::default());
    let server = host.server("");
    run(&ada, &format!("newgame --server {}", server.address)).ok();
    let moved = run(&ada, &format!("play --move up --server {}", server.address)).ok();
    drop(server);
    let server = host.server("");
    assert_eq!(
        run(&ada, &format!("info --server {}", server.address)).ok(),
        moved
    );
    run(&bob, &format!("info --server {}", server.address)).fails(1, "no game");

    let key = fs::read_to_string(ada.join("keys/127.0.0.1.key")).unwrap();
    assert!(
        host.join(&format!("games/{}/gamestate.json", key.trim()))
            .exists()
            && !ada.join("games").exists()
    );
}
