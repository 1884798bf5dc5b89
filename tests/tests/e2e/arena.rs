//! `snake-arena`, with bots that are programs.

use std::{
    fs,
    process::{Command, Stdio},
};

use super::*;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arena_bot.py");
/// Long enough that no bot is late because the machine is busy.
const PATIENT: &str = "--timeout-ms 30000";

/// `snake-arena` with these words, and then a bot whose command has spaces in it.
fn arena(home: &Home, words: &str, bot: &str) -> Command {
    let mut command = home.command(&format!("snake-arena {words}"));
    command.arg(bot).stderr(Stdio::piped());
    command
}

/// A bot called ada, which is this shell script.
fn ada(home: &Home, script: &str) -> &'static str {
    fs::write(home.join("ada.sh"), script).unwrap();
    "sh ada.sh"
}

fn example() -> String {
    format!("python3 '{EXAMPLE}'")
}

fn frames(home: &Home, file: &str) -> Vec<Value> {
    let text = fs::read_to_string(home.join(file)).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_results_are_the_same_with_one_job_or_two_and_a_game_can_be_played_again_alone() {
    let home = Home::default();
    if !home.has("python3") {
        return;
    }
    let play = |flags: &str| {
        let words =
            format!("play --json --seats 3 --size 10x10 {PATIENT} {flags} easy normal hard");
        Outcome::of(&mut arena(&home, &words, &example())).json()
    };
    let results = play("--games 8 --jobs 1");
    assert_eq!(results, play("--games 8 --jobs 2"));
    assert_eq!(results["games"][6], play("--games 1 --seed 7")["games"][0]);

    let row = standing(&results, "arena_bot");
    assert_eq!([&row["games"], &row["timeouts"], &row["errors"]], [6, 0, 0]);
    assert!(row["mean_score"].as_f64().unwrap() > 1.0, "{row}");
}

#[test]
fn the_table_says_whether_the_margin_could_be_chance_and_names_a_game_that_was_lost() {
    let home = Home::default();
    let table = home.run("snake-arena play easy normal --games 10").ok();
    let words: Vec<&str> = table.split_whitespace().collect();
    assert!(
        words.join(" ").contains("normal 10 10 100% 72-100%"),
        "{table}"
    );
    assert!(table.contains("normal over easy is unlikely to be chance"));

    let (_, again) = table.split_once("run again with: ").unwrap();
    let again = home.run(&format!(
        "snake-arena play easy normal --json {}",
        again.trim()
    ));
    assert_eq!(again.json()["games"][0]["winner"], "normal");

    let even = home.run("snake-arena play normal normal --games 4").ok();
    assert!(even.contains("could be chance"), "{even}");
    let alone = home
        .run("snake-arena play easy --games 4 --mode stone")
        .ok();
    assert!(
        alone.contains("worst seed") && !alone.contains("wins"),
        "{alone}"
    );
}

#[test]
fn every_mode_is_played_to_a_result_on_a_map() {
    let home = Home::default();
    for mode in snake_protocol::Mode::all() {
        let flags = format!("--json --games 2 --map cross --round-secs 30 --mode {mode}");
        let results = home
            .run(&format!("snake-arena play easy hard {flags}"))
            .json();
        assert_eq!(standing(&results, "hard")["wins"], 2, "{mode}");
    }
}

#[test]
fn a_recorded_game_replays_with_the_frames_that_the_bot_was_given_and_its_stderr() {
    let home = Home::default();
    let script = r#"while read -r frame; do echo "$frame" >> seen; echo up; done; echo "seed $SNAKE_SEED" >&2"#;
    let words = format!("play normal --games 1 --seed 5 --record games {PATIENT}");
    let table = Outcome::of(&mut arena(&home, &words, ada(&home, script))).ok();
    assert!(table.contains("snake-client replay games/game-5.jsonl"));
    let stderr = fs::read_to_string(home.join("games/game-5.ada.stderr"));
    assert_eq!(stderr.unwrap(), "seed 5\n");

    let mut recorded = frames(&home, "games/game-5.jsonl");
    let last = recorded.pop().unwrap();
    assert_eq!(last["winner"], snake(&last, "normal")["id"]);
    for frame in &mut recorded {
        frame["you"] = snake(frame, "ada")["id"].clone();
        let mut snakes = frame["snakes"].as_array_mut().unwrap().iter_mut();
        let ada = snakes.find(|snake| snake["name"] == "ada").unwrap();
        assert!(ada.as_object_mut().unwrap().remove("think_ms").is_some());
    }
    // The first is from the check that it can start.
    assert_eq!(frames(&home, "seen")[1..], recorded);
    Outcome::of(&mut arena(&home, &words, "easy")).fails(1, "game-5.jsonl already exists");

    let [x, y] = [0, 1].map(|axis| &last["deaths"][0]["at"][axis]);
    let mut pty = client(&home, "replay games/game-5.jsonl");
    pty.shows("normal wins");
    pty.press("p0");
    pty.shows_all(&["tick 1 ", " at ["]);
    pty.press("n");
    pty.shows_all(&[
        &format!("tick {} ", last["tick"]),
        &format!("ada crashed at [{x}, {y}]"),
    ]);
    pty.press("?");
    pty.shows("follow the next snake");
    pty.press("qq");
    assert_eq!(pty.exit_code(), 0);
}

#[test]
fn a_bot_that_cannot_start_is_one_error_before_any_game() {
    let home = Home::default();
    fs::write(home.join("bot.py"), "").unwrap();
    for (bot, complaint) in [
        (
            "ada=no-such-program",
            "ada cannot start: there is no program called",
        ),
        ("bot.py", "bot cannot start: it is empty"),
        ("true", "it gave no answer, and exited with code 0"),
        ("bot.py --fast", "give the whole command in quotes"),
        (
            ada(&home, "echo no module >&2; exit 4"),
            "exited with code 4, saying: no module",
        ),
    ] {
        Outcome::of(&mut arena(&home, "play normal --record games", bot)).fails(1, complaint);
        assert!(!home.join("games").exists());
    }
}

#[test]
fn bad_usage_is_one_sentence() {
    let home = Home::default();
    for (flags, complaint) in [
        ("", "<BOT>"),
        ("easy --games 0", "--games"),
        ("easy --jobs 0", "--jobs"),
        ("easy --seats 0", "--seats is from 1"),
        ("easy --round-secs 5", "--round-secs is from 10 to 600"),
        ("easy --wrap", "royale needs its walls"),
        ("easy --map maze", "there is no map or file called maze"),
        ("a=easy A=hard", "two bots are called A"),
    ] {
        home.run(&format!("snake-arena play {flags}"))
            .fails(2, complaint);
    }
}

/// Plays it against `normal`, which must win, and returns its row and what was said of it.
fn play_bad_bot(script: &str, flags: &str) -> (Value, String) {
    let home = Home::default();
    let words = format!("play normal --json --games 2 {flags}");
    let outcome = Outcome::of(&mut arena(&home, &words, ada(&home, script)));
    let report = outcome.err.clone();
    let results = outcome.json();
    assert_eq!(standing(&results, "normal")["wins"], 2);
    (standing(&results, "ada").clone(), report)
}

#[test]
fn a_bot_that_exits_floods_or_talks_nonsense_loses_its_moves_and_is_reported() {
    for (script, complaint) in [
        (
            "read f; echo up; read f; echo oops >&2; exit 3",
            "tick 2 of seed 1: it exited with code 3, saying: oops",
        ),
        ("read f; echo up", "exited with code 0"),
        ("read f; echo up; read f; kill -SEGV $$", "SIGSEGV"),
        (
            "read f; echo up; exec >&-; sleep 100",
            "closed its stdin or stdout",
        ),
        ("yes up", "printed more than one line"),
        ("yes banana", "answered `banana`"),
        ("cat /dev/zero", "not up, down, left or right"),
        (
            r"while read f; do printf 'north\033[2J\n'; done",
            "answered `north\u{fffd}[2J`",
        ),
    ] {
        // A wrong answer is waited on for the whole of the timeout, in case a right one follows.
        let (row, report) = play_bad_bot(script, "--timeout-ms 5000");
        assert!(report.contains(complaint), "{script}: {report}");
        assert!(row["errors"].as_u64() >= Some(10), "{script}: {row}");
        assert_eq!(row["timeouts"], 0);
    }
}

#[test]
fn a_bot_that_hangs_is_not_waited_for_to_the_end_of_the_game() {
    // With the walls open it lives on, and 900 moves at this timeout would take six minutes.
    let flags = "--mode classic --wrap --size 40x40 --timeout-ms 400";
    let (row, report) = play_bad_bot("read f; echo up; read f; sleep 1000", flags);
    assert!(report.contains("within 400 ms"), "{report}");
    assert!(row["timeouts"].as_u64() > Some(500), "{row}");
}

#[test]
fn a_bot_that_never_reads_cannot_block_the_arena_with_a_full_pipe() {
    let home = Home::default();
    // Its walls make a frame larger than a pipe.
    let map = home.join("walls.txt");
    let rows =
        format!("{}\n", ".".repeat(250)).repeat(40) + &format!("{}\n", "#".repeat(250)).repeat(40);
    fs::write(&map, rows).unwrap();
    let (row, report) = play_bad_bot("sleep 1000", &format!("--map {}", map.display()));
    assert!(report.contains("did not read its frame"), "{report}");
    assert!(report.contains("flush each answer"), "{report}");
    assert_eq!(row["errors"], 0);
}

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output();
    let state = String::from_utf8(state.unwrap().stdout).unwrap();
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

#[test]
fn ctrl_c_prints_the_standings_so_far_and_leaves_no_process_behind() {
    let home = Home::default();
    if !home.has("ps") {
        return;
    }
    let script = r#"trap '' INT TERM HUP; sleep 1000 & echo $$ $! >> pids
        [ "$SNAKE_SEED" = 4 ] && touch stuck && wait
        while read -r frame; do echo up; done"#;
    let words = format!("play normal --jobs 1 {PATIENT}");
    let running = Process::start(&mut arena(&home, &words, ada(&home, script)));
    wait_until(
        || home.join("stuck").exists(),
        || "the fourth game has not begun".into(),
    );
    let pids = fs::read_to_string(home.join("pids")).unwrap();
    assert!(pids.split_whitespace().any(is_running));

    signal(running.child.id(), "INT");
    assert!(running.finish().ok().starts_with("3 games of royale"));
    wait_until(
        || !pids.split_whitespace().any(is_running),
        || format!("one of {pids} is running"),
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_does_not_outlive_an_arena_that_is_killed() {
    let home = Home::default();
    if !home.has("ps") {
        return;
    }
    let script = "trap '' TERM; echo $$ > new; mv new pid; exec sleep 100";
    let running = Process::start(&mut arena(&home, "play normal", ada(&home, script)));
    wait_until(|| home.join("pid").exists(), || "it has not started".into());
    let pid = fs::read_to_string(home.join("pid")).unwrap();
    assert!(is_running(pid.trim()));
    signal(running.child.id(), "KILL");
    wait_until(|| !is_running(pid.trim()), || "it is still running".into());
}

#[test]
fn a_command_whose_script_cannot_start_is_given_the_real_cause() {
    let home = Home::default();
    for (first_line, cause) in [
        ("#!/usr/bin/env sh\r", "Windows line ends"),
        ("\u{feff}#!/bin/sh", "byte order mark"),
        (
            "#!/no/python",
            "starts with #!/no/python, and there is no such program",
        ),
    ] {
        fs::write(home.join("bot"), format!("{first_line}\necho up\n")).unwrap();
        home.run("chmod +x bot").ok();
        Outcome::of(&mut arena(&home, "play", "./bot --fast")).fails(1, cause);
    }
}

#[test]
fn the_hint_for_keeping_a_game_can_be_added_to_the_command_that_gave_it() {
    let home = Home::default();
    let command = "snake-arena play easy normal --games 3 --seed 5";
    let report = home.run(command).ok();
    let (_, hint) = report.trim().split_once("run again with: ").unwrap();
    assert!(
        home.run(&format!("{command} {hint}"))
            .ok()
            .starts_with("1 game")
    );
}

#[test]
fn the_example_and_a_built_in_bot_get_ready_and_play_a_live_match() {
    let home = Home::default();
    if !home.has("python3") {
        return;
    }
    let server = home.server("--password sesame");
    let place = format!("{} --room den --password sesame", server.address);
    let settings = "--mode royale --map pillars --first-to 20 --tick-ms 50";
    let mut owner = home.script(&format!("{place} --name eve {settings}"));
    owner.next_frame();
    let _bots = [example(), "hard".into()]
        .map(|bot| Process::start(&mut arena(&home, &format!("join {place}"), &bot)));
    owner.frame(|frame| {
        let players = frame["players"].as_array().unwrap();
        players
            .iter()
            .filter(|player| player["ready"] == true)
            .count()
            == 2
    });
    owner.send("ready");
    for name in ["arena_bot", "hard"] {
        owner.frame(|frame| {
            let players = frame["players"].as_array().unwrap();
            players
                .iter()
                .any(|player| player["name"] == name && player["fruit"].as_u64() > Some(1))
        });
    }
}

#[test]
fn in_a_live_room_a_slow_bot_gets_the_newest_frame_a_warning_and_more_lives() {
    let home = Home::default();
    let server = home.server("--size 8x8 --tick-ms 20");
    let script = r#"while read -r frame; do echo "$frame" >> seen; sleep 0.1; echo up; done"#;
    let mut join = arena(
        &home,
        &format!("join {}", server.address),
        ada(&home, script),
    );
    let bot = Process::start(&mut join);
    let watcher = home.script(&format!("{} --spectate", server.address));
    for _ in 0..4 {
        watcher.frame(|frame| frame["deaths"][0]["name"] == "ada");
    }
    signal(bot.child.id(), "INT");
    let outcome = bot.finish();
    assert!(
        outcome.err.contains("so its turns come late"),
        "{outcome:?}"
    );
    outcome.ok();
    watcher.frame(|frame| frame["players"] == json!([]));

    let seen = frames(&home, "seen");
    let ticks: Vec<u64> = seen[1..]
        .iter()
        .map(|frame| frame["tick"].as_u64().unwrap())
        .collect();
    assert!(
        ticks.array_windows().any(|[one, next]| next - one > 2),
        "{ticks:?}"
    );
    assert!(
        seen.iter()
            .all(|frame| snake(frame, "ada")["moving"] == true)
    );
}

#[test]
fn in_a_live_room_a_bot_that_exits_ends_the_program() {
    let home = Home::default();
    let server = home.server("");
    let script = "read -r frame; echo up";
    let mut join = arena(
        &home,
        &format!("join {}", server.address),
        ada(&home, script),
    );
    let outcome = Outcome::of(&mut join);
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.err.ends_with("ada exited with code 0\n"),
        "{outcome:?}"
    );
}

#[test]
fn the_last_releases_flags_give_the_same_games_and_the_same_json() {
    let released = std::fs::read_to_string(fixture("ab4846b/arena-results.json")).unwrap();
    let released: Value = serde_json::from_str(&released).unwrap();
    let home = Home::default();
    for (flags, old) in released.as_object().unwrap() {
        let new = home.run(&format!("snake-arena play --json {flags}")).json();
        assert_eq!(with_only_the_fields_of(old, &new), *old, "{flags}");
    }
}

fn with_only_the_fields_of(old: &Value, new: &Value) -> Value {
    match (old, new) {
        (Value::Object(fields), _) => {
            let kept = |(name, old): (&String, _)| {
                (name.clone(), with_only_the_fields_of(old, &new[name]))
            };
            fields.iter().map(kept).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let items = old.iter().zip(new);
            items
                .map(|(old, new)| with_only_the_fields_of(old, new))
                .collect()
        }
        _ => new.clone(),
    }
}
