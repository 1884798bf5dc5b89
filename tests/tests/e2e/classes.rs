//! A class's contest: entries as students hand them in, the report, and a student's own tools.

use std::{collections::BTreeSet, fs, os::unix::fs::PermissionsExt, path::Path};

use super::{confinement::can_confine, *};

/// The timeout is so long that no bot is late because the machine is busy.
pub const PLAY: &str = "snake-arena play --rules standard --timeout-ms 30000";
pub const UP_SH: &str = "while read -r frame; do\necho up\ndone\n";
/// These two ask how they were started, as scripts often do.
const UP_PY: &str = "#!/usr/bin/env python3
import fileinput, os, random  # Zoë
if __name__ == '__main__' and os.path.exists(__file__):
    for _ in fileinput.input():
        print(random.choice(['up']))
";
const UP_JS: &str = "#!/usr/bin/env node
const lines = require('readline').createInterface({input: process.stdin})
lines.on('line', () => console.log(require.main === module ? 'up' : 'not main'))
";
const CIRCLE_SH: &str = "set -- up right down left\nwhile read -r frame; do echo $1; echo \"went $1\" >&2; set -- $2 $3 $4 $1; done\n";

pub fn write(home: &Home, path: &str, contents: impl AsRef<[u8]>) {
    let path = home.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

pub fn read(home: &Home, path: &str) -> String {
    fs::read_to_string(home.join(path)).unwrap()
}

/// The flags that enter the folder `class`, on any system.
pub fn class() -> &'static str {
    if can_confine() {
        "--entries class"
    } else {
        "--entries class --unconfined"
    }
}

fn files_in(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

/// In the ways that Windows saves text.
pub fn savings(text: &str) -> [(&'static str, Vec<u8>); 3] {
    let with_crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{with_crlf}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [
        ("crlf", with_crlf.into()),
        ("bom", marked.into()),
        ("utf16", utf16),
    ]
}

/// The names of those who played, all of whom must have played without a fault.
pub fn sound_players(results: &Value) -> BTreeSet<&str> {
    let rows = results["standings"].as_array().unwrap();
    for row in rows {
        assert!(
            row["games"] != 0 && row["errors"] == 0 && row["timeouts"] == 0,
            "{row}"
        );
    }
    rows.iter()
        .map(|row| row["name"].as_str().unwrap())
        .collect()
}

#[test]
fn scripts_run_however_windows_has_saved_them() {
    let home = Home::default();
    if !home.has("python3") || !home.has("node") {
        return;
    }
    for (extension, script) in [("SH", UP_SH), ("py", UP_PY), ("js", UP_JS)] {
        for (saving, bytes) in savings(script) {
            write(
                &home,
                &format!("class/{extension} {saving}.{extension}"),
                bytes,
            );
        }
    }
    let [(_, with_crlf), ..] = savings(&format!("#!/bin/sh\n{UP_SH}"));
    write(&home, "bot", with_crlf);
    fs::set_permissions(home.join("bot"), fs::Permissions::from_mode(0o755)).unwrap();
    let results = home
        .run(&format!(
            "{PLAY} --json --games 2 --seats 8 {} ./bot",
            class()
        ))
        .json();
    assert_eq!(results["not_started"], json!([]));
    assert_eq!(sound_players(&results).len(), 10);
}

#[test]
fn entries_have_names_of_their_own_and_run_in_their_own_folders() {
    let home = Home::default();
    if !home.has("python3") {
        return;
    }
    let alone = format!("[ $(ls -A | wc -l) = 1 ] || exit 1\n{UP_SH}");
    write(&home, "class/.hidden", "");
    for name in [
        "Ada Lovelace",
        "ada lovelace",
        "Zoe\u{308}",
        "-x",
        "Alexandria Montgomery",
        "Alexandria Montgolfier",
        "hard",
    ] {
        write(&home, &format!("class/{name}.sh"), &alone);
    }
    write(&home, "class/j.smith/run", "sh main.sh\r\n");
    write(&home, "class/j.smith/main.sh", UP_SH);
    write(&home, "class/zipped/bot/README.md", "Hello");
    write(
        &home,
        "class/zipped/bot/bot.sh",
        format!("cat README.md >&2 || exit 1\n{UP_SH}"),
    );
    write(&home, "class/__MACOSX/junk", "");
    // It must not be what the other's `import random` finds.
    write(
        &home,
        "class/random.py",
        "import sys\nfor _ in sys.stdin: print('up')\n",
    );
    write(&home, "class/eve.py", UP_PY);

    let results = home
        .run(&format!(
            "{PLAY} --json --games 2 --seats 8 hard {}",
            class()
        ))
        .json();
    let names = "Ada Lovelace,ada lovelace 2,Zoë,-x,Alexandria Montg,Alexandria Mon 2,hard,hard 2,j.smith,zipped,random,eve";
    assert_eq!(sound_players(&results), names.split(',').collect());
    assert_eq!(
        standing(&results, "Alexandria Mon 2")["file"],
        "Alexandria Montgomery.sh"
    );

    let mut command = home.command(&format!(
        "{PLAY} --json --games 1 class/j.smith/ class/zipped"
    ));
    write(
        &home,
        "class/Ada Lovelace.sh",
        format!("cat .hidden || exit 1\n{UP_SH}"),
    );
    let results = Outcome::of(command.arg("class/Ada Lovelace.sh")).json();
    assert_eq!(
        sound_players(&results),
        ["Ada Lovelace", "j.smith", "zipped"].into()
    );
}

#[test]
fn entries_that_cannot_start_are_all_listed_and_the_contest_goes_on() {
    let home = Home::default();
    let broken = [
        (
            "notes.txt",
            "Hello",
            "notes.txt cannot start: it has no #! line",
        ),
        (
            "helper.sh",
            "echo loaded",
            "helper.sh cannot start: it gave no answer, and exited with code 0",
        ),
        ("empty.sh", "\n", "empty.sh cannot start: it is empty"),
        (
            "fails.sh",
            "echo no module >&2; exit 4",
            "exited with code 4, saying: no module",
        ),
        (
            "old.py",
            "#!/no/python\npass",
            "starts with #!/no/python, and there is no such program",
        ),
        (
            "two/a.sh",
            UP_SH,
            "two cannot start: its folder has several programs (a.sh, b.sh)",
        ),
        ("two/b.sh", UP_SH, "call the right one main or bot"),
        (
            "java/Bot.java",
            "class Bot {}",
            "java cannot start: it has no file called run",
        ),
    ];
    for (path, text, _) in broken {
        write(&home, &format!("class/{path}"), text);
    }
    let outcome = home.run(&format!("{PLAY} --json --games 1 easy {}", class()));
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.err.contains("none of the entries can start"),
        "{outcome:?}"
    );

    write(&home, "class/ada.sh", UP_SH);
    let outcome = home.run(&format!(
        "{PLAY} --json --games 1 easy {} --report marks",
        class()
    ));
    for (.., complaint) in broken {
        assert!(outcome.err.contains(complaint), "{complaint}: {outcome:?}");
    }
    let results = outcome.json();
    assert_eq!(sound_players(&results), ["ada", "easy"].into());
    assert_eq!(results["not_started"].as_array().unwrap().len(), 7);
    assert!(read(&home, "marks/empty.txt").contains("It could not start: it is empty"));
    home.run(&format!("{PLAY} easy class/two"))
        .fails(1, "two cannot start: its folder has several");
}

#[test]
fn an_entry_plays_on_from_its_copy_if_the_original_goes_missing() {
    let home = Home::default();
    let original = home.join("class/bob");
    let vanish = format!("[ $SNAKE_SEED = 2 ] && rm -r '{}'", original.display());
    write(&home, "class/bob/bot.sh", format!("{vanish}\n{UP_SH}"));
    let flags = "--json --games 3 --jobs 1 hard --entries class --unconfined";
    let results = home.run(&format!("{PLAY} {flags}")).json();
    assert!(!original.exists());
    assert_eq!(sound_players(&results), ["bob", "hard"].into());
    assert_eq!(standing(&results, "bob")["games"], 3);
}

#[test]
fn entries_play_duels_unless_seats_are_given() {
    let home = Home::default();
    for name in ["ada", "bob", "20231234"] {
        write(&home, &format!("class/{name}/bot.sh"), UP_SH);
    }
    let line = format!("{PLAY} --games 3 {}", class());
    let table = home.run(&format!("{line} --report marks")).ok();
    assert!(table.contains("2 bots in each"), "{table}");
    assert!(read(&home, "marks/standings.csv").contains(",20231234,"));
    let table = home.run(&format!("{line} --seats 8")).ok();
    assert!(table.contains("3 bots in each"), "{table}");
    // A program may not play a seed twice in the same way.
    assert!(table.ends_with("add: --record games\n"), "{table}");
}

#[test]
fn a_bot_that_had_no_game_has_no_rank() {
    let home = Home::default();
    let table = home
        .run(&format!(
            "{PLAY} easy normal hard --seats 2 --games 1 --report marks"
        ))
        .ok();
    assert!(
        table.contains("1 bot had no game") && !table.contains("hard"),
        "{table}"
    );
    assert!(read(&home, "marks/standings.csv").contains("\n,hard,,"));
    assert!(read(&home, "marks/hard.txt").contains("before it had a game"));
}

#[test]
fn an_empty_folder_too_many_entries_or_a_used_report_folder_is_refused_before_any_game() {
    let home = Home::default();
    write(&home, "empty/.DS_Store", "");
    write(&home, "marks/mine.txt", "precious");
    for number in 0..500 {
        write(&home, &format!("class/{number}.sh"), "touch ../started");
    }
    home.run(&format!("{PLAY} --entries empty"))
        .fails(1, "empty is empty");
    home.run(&format!("{PLAY} --entries missing"))
        .fails(1, "cannot read the folder of entries");
    home.run(&format!("{PLAY} {} easy", class()))
        .fails(2, "at most 500 entries, and this has 501");
    home.run(&format!("{PLAY} {} --report marks", class()))
        .fails(1, "marks is not empty");
    assert!(!home.join("started").exists());
    assert_eq!(files_in(&home.join("marks")), ["mine.txt".into()].into());
}

#[test]
fn a_bot_that_only_circles_starves_and_the_table_marks_those_too_close_to_call() {
    let home = Home::default();
    write(&home, "circle.sh", CIRCLE_SH);
    let line = format!("{PLAY} circle.sh normal hard normal --seats 2 --games 101");
    let table = home.run(&line).ok();
    let rows: Vec<&str> = table.lines().skip(3).take(4).collect();
    assert!(
        rows[0].starts_with("hard") && rows[3].starts_with("circle"),
        "{table}"
    );
    assert!(rows[2].contains('~') && !rows[3].contains('~'), "{table}");
    assert!(table.contains("cannot tell a bot that is marked ~ apart"));

    let results = home.run(&format!("{line} --json")).json();
    for row in results["standings"].as_array().unwrap() {
        let [low, rating, high] =
            ["rating_low", "rating", "rating_high"].map(|field| row[field].as_f64().unwrap());
        assert!(low < rating && rating < high, "{row}");
        assert!(row["games"] == 50 || row["games"] == 51, "{row}");
    }
    let games = results["games"].as_array().unwrap().iter();
    let players = games.flat_map(|game| game["players"].as_array().unwrap());
    assert!(
        players
            .into_iter()
            .any(|player| player["name"] == "circle" && player["cause"] == "hunger")
    );
}

#[test]
fn a_report_has_the_standings_and_for_each_bot_a_page_and_its_three_worst_games() {
    let home = Home::default();
    write(&home, "class/=Zoë, B.sh", CIRCLE_SH);
    write(
        &home,
        "class/quits.sh",
        "read -r frame; echo up; read -r frame; echo oops >&2; exit 3",
    );
    let line = format!("{PLAY} hard {} --seats 3 --games 20", class());
    let table = home.run(&format!("{line} --report marks")).ok();
    assert!(table.contains("Each bot's report is in marks."));
    let pages = ["=Zoë, B.txt", "hard.txt", "quits.txt"];
    let all = pages.into_iter().chain([
        "standings.csv",
        "games",
        "index.html",
        "=Zoë, B.html",
        "hard.html",
        "quits.html",
    ]);
    assert_eq!(
        files_in(&home.join("marks")),
        all.map(String::from).collect()
    );

    let csv = read(&home, "marks/standings.csv");
    let rows: Vec<&str> = csv.lines().collect();
    assert!(
        rows[0].starts_with("\u{feff}rank,name,rating,") && rows[1].starts_with("1,hard,"),
        "{csv}"
    );
    assert!(
        rows[2].starts_with("2,\"'=Zoë, B\",") && rows[3].ends_with(",quits.sh,"),
        "{csv}"
    );

    let pages = pages.map(|page| read(&home, &format!("marks/{page}")));
    assert!(pages[0].contains("It died of hunger") && pages[0].contains("of the 30000 ms allowed"));
    assert!(pages[2].contains("At tick 1 of seed 1, it exited with code 3, saying: oops"));
    assert_eq!(pages[2].matches("saying: oops").count(), 1);
    let mut named = BTreeSet::new();
    for page in &pages {
        let games = page
            .lines()
            .filter_map(|line| line.split_once("replay games/"));
        assert_eq!(games.clone().count(), 3, "{page}");
        named.extend(games.map(|(_, file)| file.to_owned()));
    }
    let mut kept = files_in(&home.join("marks/games"));
    kept.retain(|file| file.ends_with(".jsonl"));
    assert_eq!(kept, named);

    // With every game kept, even in the report's own folder, it is the same report.
    home.run(&format!(
        "{line} --report again --record again/games --jobs 1"
    ))
    .ok();
    assert_eq!(read(&home, "again/standings.csv"), csv);
    for game in named {
        let last_tick =
            |report| last_frame(&read(&home, &format!("{report}/games/{game}")))["tick"].clone();
        assert_eq!(last_tick("again"), last_tick("marks"));
    }
}

#[test]
fn ask_prints_the_answer_the_time_and_stderr_for_the_frame_that_the_bot_had() {
    let home = Home::default();
    let script = r#"while read -r frame; do echo "$frame" >> seen; printf 'seed %s\033[2J\n' $SNAKE_SEED >&2; echo up; done"#;
    write(&home, "ada.sh", script);
    home.run(&format!(
        "{PLAY} ada.sh hard --games 1 --seed 4 --record games"
    ))
    .ok();
    let ask = |words: &str| {
        home.run(&format!("snake-arena ask {words}").replace("GAME", "games/game-4.jsonl"))
    };

    let printed = ask("ada.sh GAME --tick 1").ok();
    assert!(
        printed.starts_with("answer: up, which takes ada from ["),
        "{printed}"
    );
    assert!(
        printed.contains("\ntime: ") && printed.ends_with("stderr:\nseed 4\u{fffd}[2J\n"),
        "{printed}"
    );
    // The first is from the check that it can start.
    let seen = read(&home, "seen");
    assert_eq!(seen.lines().nth(2), seen.lines().last());

    assert!(
        ask("normal GAME --tick 1 --as HARD")
            .ok()
            .contains("which takes hard from")
    );
    ask("normal GAME --tick 1").fails(1, "with --as and one of: ");
    ask("normal GAME --tick 1 --as bob").fails(1, "nobody is called bob");
    ask("ada.sh GAME --tick 999").fails(1, "has no tick 999; it goes from 0 to ");
    write(&home, "ada.sh", "read -r frame; echo oops >&2; exit 3");
    let outcome = ask("ada.sh GAME --tick 1");
    assert!(
        outcome.code == Some(1) && outcome.out.ends_with("stderr:\noops\n"),
        "{outcome:?}"
    );
}

#[test]
fn a_replay_shows_health_and_hazards_and_changes_speed() {
    let home = Home::default();
    write(&home, "circle.sh", CIRCLE_SH);
    home.run(
        "snake-arena play circle.sh --rules royale --games 1 --timeout-ms 30000 --record games",
    )
    .ok();
    let recording = read(&home, "games/game-1.jsonl");
    let last: Value = serde_json::from_str(recording.lines().last().unwrap()).unwrap();
    assert!(last["hazards"].as_array().unwrap().len() >= 11);

    let mut pty = client(&home, "replay games/game-1.jsonl");
    pty.shows("tick ");
    pty.press("p0-");
    let start = pty.shows_all(&["tick 0 ", "len health", "3    100", "at 0.5x"]);
    assert!(!start.contains("//"));
    pty.press("++++++p");
    pty.shows_all(&[
        "at 8x",
        "////",
        &format!("tick {} ", last["tick"]),
        "circle died at",
    ]);
}

#[test]
fn try_plays_you_against_bots_one_game_after_another() {
    let home = Home::default();
    write(&home, "circle.sh", CIRCLE_SH);
    write(
        &home,
        "quits.sh",
        "read -r frame; echo up; read -r frame; exit 3",
    );
    let flags = "--rules wrapped --seed 1 --tick-ms 10 --timeout-ms 30000 --record games";
    let mut pty = Pty::start(home.command(&format!("snake-arena try circle.sh quits.sh {flags}")));
    pty.shows_all(&["Steer to start", "tick 0 ", "YOU"]);
    // The second key would be a turn into the neck.
    pty.press("\x1b[C\x1b[D");
    pty.shows_all(&["Enter next game", " of 1", "exited with"]);
    pty.press("\r");
    pty.shows_all(&["Steer to start", " of 1"]);
    pty.press("q");
    assert_eq!(pty.exit_code(), 0);
    pty.until(|text| text.contains("You won") && text.contains("of 1."));

    let recording = read(&home, "games/game-1.jsonl");
    let frame: Value = serde_json::from_str(recording.lines().nth(5).unwrap()).unwrap();
    assert_eq!(
        [
            &snake(&frame, "you")["heading"],
            &snake(&frame, "you")["bot"]
        ],
        [&json!("right"), &json!(false)]
    );
    home.run("snake-arena try hard")
        .fails(1, "this needs a terminal");
    home.run("snake-arena try hard --seats 1")
        .fails(2, "--seats is at least 2");
}
