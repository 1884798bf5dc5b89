//! A `scores.db` that is locked, shared, cut short by a crash, or cannot be written.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
};

use rusqlite::Connection;

use super::*;

/// It has matches with Zoë in them.
fn home_with_scores() -> Home {
    let home = Home::default();
    fs::copy(fixture("1a827cc/scores.db"), home.join("scores.db")).unwrap();
    home
}

fn ask(home: &Home, server: &Listening, list: &str) -> Outcome {
    home.run(&format!("snake-client {list} --server {}", server.address))
}

#[test]
fn bans_that_cannot_be_read_at_the_start_apply_as_soon_as_they_can() {
    let home = Home::default();
    let first = home.server("");
    home.run("snake-server admin ban 127.0.0.1").ok();
    drop(first);
    let holder = Connection::open(home.join("scores.db")).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();

    let server = home.server("--wrap");
    assert!(home.log().contains("no bans apply"), "{}", home.log());
    let eve = home.script(&server.address);
    eve.next_frame();
    drop(holder);
    eve.finish().fails(1, "banned");
}

#[test]
fn servers_that_share_a_folder_obey_each_others_bans_and_forgetting() {
    let home = home_with_scores();
    let first = home.server("");
    let second = home.server("--wrap");
    let admin = |command| {
        home.run(&format!(
            "snake-server admin --port {} {command}",
            first.port()
        ))
    };
    assert!(ask(&home, &second, "matches").ok().contains("Zoë"));
    admin("forget Zoë").ok();
    assert!(!ask(&home, &second, "matches").ok().contains("Zoë"));

    let eve = home.script(&second.address);
    eve.next_frame();
    admin("ban 127.0.0.1").ok();
    eve.finish().fails(1, "banned");
    admin("unban 127.0.0.1").ok();
    wait_until(
        || ask(&home, &second, "rooms").code == Some(0),
        || home.log(),
    );
}

#[test]
fn a_backup_after_a_crash_has_what_was_saved_before_it() {
    let running = home_with_scores();
    let writer = Connection::open(running.join("scores.db")).unwrap();
    writer
        .execute_batch("BEGIN; DELETE FROM match_player")
        .unwrap();
    writer.cache_flush().unwrap();
    let crashed = Home::default();
    for file in ["scores.db", "scores.db-journal"] {
        fs::copy(running.join(file), crashed.join(file)).unwrap();
    }

    fs::create_dir(crashed.join("restored")).unwrap();
    crashed
        .run("snake-server admin backup restored/scores.db")
        .ok();
    let restored = crashed.server("--data-dir restored");
    assert!(ask(&crashed, &restored, "matches").ok().contains("Zoë"));
    assert!(!crashed.join("scores.db-journal").exists());
}

#[test]
fn a_match_that_cannot_be_saved_is_announced_and_saved_when_it_can_be() {
    let home = Home::default();
    fs::create_dir(home.join("scores.db")).unwrap();
    let server = home.server("--seed 1 --mode royale --first-to 1 --bots 1 --tick-ms 20");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows("I am ready");
    ada.press("r");
    ada.shows("this match is not saved yet");
    let backup = home.run("snake-server admin backup copy.db");
    assert!(backup.err.contains("lacks the latest"), "{backup:?}");

    fs::remove_dir(home.join("scores.db")).unwrap();
    wait_until(
        || ask(&home, &server, "matches").out.contains("ada"),
        || home.log(),
    );
    ada.shows("ada leads today");
}

fn set_mode(home: &Home, path: &str, mode: u32) {
    fs::set_permissions(home.join(path), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn only_their_owner_can_read_the_files_whether_they_are_new_or_were_there() {
    let old = home_with_scores();
    fs::write(old.join("host.log"), "earlier\n").unwrap();
    fs::create_dir(old.join("games")).unwrap();
    for (path, mode) in [("scores.db", 0o644), ("host.log", 0o664), ("games", 0o755)] {
        set_mode(&old, path, mode);
    }
    for home in [&old, &Home::default()] {
        let server = home.server("");
        admin(home, "ban 192.0.2.1").ok();
        admin(home, "backup copy.db").ok();
        ask(home, &server, "newgame").ok();
        client(home, "--host").shows("snake-client 127.0.0.1");
        for path in ["scores.db", "copy.db", "host.log", "games", "keys", "admin"] {
            let mode = fs::metadata(home.join(path)).unwrap().mode();
            assert_eq!(mode & 0o077, 0, "{path}");
        }
    }
    assert!(
        fs::read(old.join("host.log"))
            .unwrap()
            .starts_with(b"earlier")
    );
}

#[test]
fn a_server_that_can_read_its_scores_but_not_save_them_says_so_at_the_start() {
    const NOBODY: u32 = 65534;
    let home = Home::default();
    let first = home.server("");
    admin(&home, "ban 192.0.2.1").ok();
    drop(first);
    fs::create_dir(home.join("data")).unwrap();
    fs::copy(home.join("scores.db"), home.join("data/scores.db")).unwrap();
    set_mode(&home, "data/scores.db", 0o444);
    fs::copy(path("snake-server"), home.join("server")).unwrap();

    let mut command = home.command("./server --bind 127.0.0.1 --port 0 --data-dir data");
    // No mode stops root from writing.
    if chown(home.join("data"), Some(NOBODY), None).is_ok() {
        set_mode(&home, "", 0o755);
        command.uid(NOBODY);
    }
    let _server = home.listen(command);
    let warning = "nothing can be saved: cannot use scores.db: this user may not write to it";
    assert!(home.log().contains(warning), "{}", home.log());
}
