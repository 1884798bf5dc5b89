//! High scores, and what goes wrong with their file.

use std::fs;

use super::*;

const QUICK: &str = "--size 12x12 --tick-ms 50";

fn scores(home: &Home) -> Vec<(String, u64)> {
    let list = home.run("snake-client scores --json").json();
    list.as_array()
        .unwrap()
        .iter()
        .map(|row| {
            (
                row["name"].as_str().unwrap().into(),
                row["score"].as_u64().unwrap(),
            )
        })
        .collect()
}

fn score_and_quit(home: &Home, name: &str) -> Outcome {
    let mut script = home.script(&format!("--solo {QUICK} --name {name}"));
    eat(&mut script, 1);
    script.send("quit");
    script.finish()
}

#[test]
fn offline_games_at_once_share_the_database_and_scripts_are_marked() {
    let home = Home::default();
    assert!(
        home.run("snake-client scores")
            .ok()
            .contains("No scores yet")
    );
    std::thread::scope(|scope| {
        for name in ["ada", "bob", "cy"] {
            scope.spawn(|| assert_eq!(score_and_quit(&home, name).err, ""));
        }
    });
    let table = home.run("snake-client scores").ok();
    assert!(
        table.starts_with("classic, solo, 12x12, 50 ms, walls\n")
            && table.matches("  bot").count() == 3,
        "{table}"
    );
}

#[cfg(unix)]
#[test]
fn a_run_counts_when_the_server_is_stopped_under_it() {
    let home = Home::default();
    let server = home.server(&format!("{QUICK} --wrap"));
    let mut ada = home.script(&format!("{} --name ada", server.address));
    eat(&mut ada, 1);
    signal(server.process.child.id(), "TERM");
    server.process.finish().ok();
    assert_eq!(scores(&home)[0].0, "ada");
}

#[cfg(unix)]
#[test]
fn a_score_shown_as_saved_survives_a_kill_and_is_in_the_menu() {
    let home = Home::default();
    // On a board this small a snake that runs straight soon meets a fruit.
    let mut pty = client(&home, "--solo --size 4x4 --tick-ms 10 --name ada");
    while !pty
        .until(|text| text.contains("Rank 1") || text.contains("Not on the score"))
        .contains("A new record!")
    {
        pty.press("r");
        pty.until(|text| !text.contains("Not on the score"));
    }
    signal(pty.pid(), "KILL");
    pty.child.wait().unwrap();
    assert_eq!(scores(&home)[0].0, "ada");
    let mut menu = client(&home, "--mode classic --size 4x4 --tick-ms 10");
    menu.until(|text| text.contains("Classic high scores") && text.contains(" 1 ada"));
    menu.press("j\x1b[A\x1b[A");
    menu.shows("Stone: no scores");
}

#[test]
fn a_run_is_listed_as_soon_as_its_player_has_left() {
    let home = Home::default();
    let server = home.server(&format!("{QUICK} --wrap"));
    let mut ada = home.script(&format!("{} --name ada", server.address));
    eat(&mut ada, 1);
    ada.send("quit");
    ada.finish().ok();
    assert!(
        home.run(&format!("snake-client scores --server {}", server.address))
            .ok()
            .contains("1  ada")
    );
}

#[test]
fn a_database_of_version_1_opens_and_takes_new_scores() {
    let home = Home::default();
    fs::copy(fixture("scores-1.db"), home.join("scores.db")).unwrap();
    let kept = scores(&home);
    assert_eq!(kept, [("ada".into(), 12), ("蛇".into(), 3)]);
    score_and_quit(&home, "bob").ok();
    assert!(scores(&home).len() == 3 && kept.iter().all(|row| scores(&home).contains(row)));
}

#[test]
fn a_damaged_newer_foreign_or_locked_database_costs_a_warning_and_is_left_alone() {
    for (sql, words) in [
        (None, "not a database"),
        (Some("PRAGMA user_version = 2"), "newer version"),
        (Some("PRAGMA application_id = 7"), "another program's"),
        (Some("BEGIN EXCLUSIVE"), "locked"),
    ] {
        let home = Home::default();
        let file = home.join("scores.db");
        fs::write(
            &file,
            &fs::read(fixture("scores-1.db")).unwrap()[usize::from(sql.is_none())..],
        )
        .unwrap();
        let run = |sql| {
            rusqlite::Connection::open(&file)
                .and_then(|db| db.execute_batch(sql).map(|()| db))
                .unwrap()
        };
        drop(sql.map(run));
        // The lock comes after the read, which would release it.
        let (before, _lock) = (
            fs::read(&file).unwrap(),
            sql.filter(|_| words == "locked").map(run),
        );
        let outcome = score_and_quit(&home, "bob");
        assert!(
            outcome.code == Some(0)
                && outcome.err.contains("not saved")
                && outcome.err.contains(words),
            "{outcome:?}"
        );
        home.run("snake-client scores").fails(1, words);
        assert_eq!(fs::read(&file).unwrap(), before);
    }
}
