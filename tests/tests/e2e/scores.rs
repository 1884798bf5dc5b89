//! High scores, and what goes wrong with their file.

use std::{fs, path::Path};

use super::*;

const QUICK_GAME: &str = "--size 12x12 --tick-ms 50";

#[derive(Debug, PartialEq)]
struct Score {
    name: String,
    points: u64,
}

impl Score {
    fn new(name: &str, points: u64) -> Self {
        Self {
            name: name.to_owned(),
            points,
        }
    }
}

fn scores(home: &Home) -> Vec<Score> {
    let rows = home.run("snake-client scores --json").json();
    let mut scores = Vec::new();
    for row in rows.as_array().unwrap() {
        let name = row["name"].as_str().unwrap();
        let points = row["score"].as_u64().unwrap();
        scores.push(Score::new(name, points));
    }
    scores
}

fn score_and_quit(home: &Home, name: &str) -> Outcome {
    let mut script = home.script(&format!("--solo {QUICK_GAME} --name {name}"));
    eat(&mut script, 1);
    script.send("quit");
    script.finish()
}

#[test]
fn offline_games_at_once_share_the_database_and_scripts_are_marked() {
    let home = Home::default();
    let empty_table = home.run("snake-client scores").ok();
    assert!(empty_table.contains("No scores yet"));
    std::thread::scope(|scope| {
        for name in ["ada", "bob", "cy"] {
            scope.spawn(|| {
                let outcome = score_and_quit(&home, name);
                assert_eq!(outcome.err, "");
            });
        }
    });
    let table = home.run("snake-client scores").ok();
    assert!(
        table.starts_with("classic, solo, 12x12, 50 ms, walls\n"),
        "{table}"
    );
    assert_eq!(table.matches("  bot").count(), 3, "{table}");
}

#[cfg(unix)]
#[test]
fn a_run_counts_when_the_server_is_stopped_under_it() {
    let hangup = cfg!(target_os = "linux").then_some("HUP");
    for signal_name in ["TERM", "INT"].into_iter().chain(hangup) {
        let home = Home::default();
        let server = home.server(&format!("{QUICK_GAME} --wrap"));
        let mut ada = home.script(&format!("{} --name ada", server.address));
        eat(&mut ada, 1);
        signal(server.process.child.id(), signal_name);
        server.process.finish().ok();
        assert_eq!(scores(&home)[0].name, "ada", "{signal_name}");
    }
}

#[cfg(unix)]
#[test]
fn a_server_under_nohup_plays_on_after_a_hangup() {
    let home = Home::default();
    let mut nohup = home.command("nohup");
    nohup.arg(path("snake-server"));
    nohup.args(["--bind", "127.0.0.1", "--port", "0"]);
    let server = home.listen(nohup);
    signal(server.process.child.id(), "HUP");
    let watcher = home.script(&format!("{} --spectate", server.address));
    watcher.frame(|frame| frame["tick"].as_u64() > Some(5));
}

#[test]
fn bots_and_privacy_each_make_another_table() {
    let home = Home::default();
    let server = home.server("");
    for flags in ["", "--bots 1", "--private"] {
        let room = format!("{} --room den{}", server.address, flags.len());
        let mut ada = home.script(&format!("{room} {QUICK_GAME} {flags} --name ada"));
        eat(&mut ada, 1);
        ada.send("quit");
        ada.finish().ok();
    }
    let line = format!("snake-client scores --server {}", server.address);
    let text = home.run(&line).ok();
    for title in ["walls\n", "walls, with bots\n", "walls, private\n"] {
        assert!(text.contains(title), "{text}");
    }
    let rows = home.run(&format!("{line} --json")).json();
    let key = |row: &Value| json!([row["with_bots"], row["private"]]);
    let keys: Vec<Value> = rows.as_array().unwrap().iter().map(key).collect();
    assert_eq!(
        json!(keys),
        json!([[false, false], [false, true], [true, false]])
    );
}

#[test]
fn a_data_folder_that_cannot_be_written_is_reported_at_start() {
    let home = Home::default();
    // Permissions would not stop the administrator, but a file in the way does.
    fs::write(home.join("file"), "").unwrap();
    let _server = home.server("--data-dir file/data");
    wait_until(
        || home.log().contains("nothing can be saved in file"),
        || home.log(),
    );
    let mut script = home.script("--solo --data-dir file/data");
    script.send("quit");
    let outcome = script.finish();
    assert!(outcome.err.contains("nothing can be saved"), "{outcome:?}");
}

#[cfg(unix)]
#[test]
fn a_score_shown_as_saved_survives_a_kill_and_is_in_the_menu() {
    let home = Home::default();
    // On a board this small a snake that runs straight soon meets a fruit.
    let mut pty = client(&home, "--solo --size 4x4 --tick-ms 10 --name ada");
    loop {
        let screen = pty.until(|text| text.contains("Rank 1") || text.contains("Not on the score"));
        if screen.contains("A new record!") {
            break;
        }
        pty.press("r");
        pty.until(|text| !text.contains("Not on the score"));
    }
    signal(pty.pid(), "KILL");
    pty.child.wait().unwrap();
    assert_eq!(scores(&home)[0].name, "ada");
    let mut menu = client(&home, "--mode classic --size 4x4 --tick-ms 10");
    menu.shows_all(&["Classic high scores", " 1 ada"]);
    menu.press("\x1b[D");
    menu.shows("Stone: no high scores");
}

#[test]
fn a_run_is_listed_as_soon_as_its_player_has_left() {
    let home = Home::default();
    let server = home.server(&format!("{QUICK_GAME} --wrap"));
    let mut ada = home.script(&format!("{} --name ada", server.address));
    eat(&mut ada, 1);
    ada.send("quit");
    ada.finish().ok();
    let line = format!("snake-client scores --server {}", server.address);
    let table = home.run(&line).ok();
    assert!(table.contains("1  ada"));
}

#[test]
fn a_database_of_version_1_is_migrated_whole_and_takes_new_scores() {
    let home = Home::default();
    fs::copy(fixture("scores-1.db"), home.join("scores.db")).unwrap();
    let old_scores = scores(&home);
    assert_eq!(old_scores, [Score::new("ada", 12), Score::new("蛇", 3)]);
    score_and_quit(&home, "bob").ok();
    let all_scores = scores(&home);
    assert_eq!(all_scores.len(), 3);
    for score in &old_scores {
        assert!(all_scores.contains(score), "{score:?} is gone");
    }
    let database = execute(&home.join("scores.db"), "");
    let version = database.pragma_query_value(None, "user_version", |row| row.get(0));
    assert_eq!(version, Ok(4));
}

/// What can be wrong with the database.
enum Fault {
    FirstByteMissing,
    ChangedBy(&'static str),
    Locked,
}

/// Runs SQL on a database, and returns the connection, which holds any lock that the SQL took.
fn execute(file: &Path, sql: &str) -> rusqlite::Connection {
    let connection = rusqlite::Connection::open(file).unwrap();
    connection.execute_batch(sql).unwrap();
    connection
}

#[test]
fn a_damaged_newer_foreign_or_locked_database_costs_a_warning_and_is_left_alone() {
    let cases = [
        (Fault::FirstByteMissing, "not a database"),
        (Fault::ChangedBy("PRAGMA user_version = 5"), "newer version"),
        (
            Fault::ChangedBy("PRAGMA application_id = 7"),
            "another program's",
        ),
        (Fault::Locked, "locked"),
    ];
    for (fault, words) in cases {
        let home = Home::default();
        let file = home.join("scores.db");
        let mut bytes = fs::read(fixture("scores-1.db")).unwrap();
        if let Fault::FirstByteMissing = fault {
            bytes.remove(0);
        }
        fs::write(&file, bytes).unwrap();
        if let Fault::ChangedBy(sql) = fault {
            execute(&file, sql);
        }
        let before = fs::read(&file).unwrap();
        // The lock comes after the read, which would release it.
        let _lock = match fault {
            Fault::Locked => Some(execute(&file, "BEGIN EXCLUSIVE")),
            _ => None,
        };

        let outcome = score_and_quit(&home, "bob");
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
        assert!(outcome.err.contains("not saved"), "{outcome:?}");
        assert!(outcome.err.contains(words), "{outcome:?}");
        home.run("snake-client scores").fails(1, words);
        assert_eq!(fs::read(&file).unwrap(), before);
    }
}
