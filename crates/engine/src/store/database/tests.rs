//! Tables, their limits, and the migration.

use snake_protocol::{Mode, PlayerId};

use super::*;
use crate::store::schema::{APPLICATION_ID, MIGRATIONS};

fn entry(name: &str, score: u32) -> ScoreEntry {
    let run = FinishedRun {
        id: PlayerId(1),
        name: Name::sanitized(name),
        bot: false,
        score,
        saved_score: Default::default(),
    };
    ScoreEntry {
        settings: Settings::default(),
        run,
        stranger: Some([127, 0, 0, 1].into()),
    }
}

fn record_all(entries: &[ScoreEntry]) -> (Vec<SavedScore>, Vec<Score>) {
    let folder = tempfile::tempdir().unwrap();
    let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
    (database.record(entries).unwrap(), database.list().unwrap())
}

/// A rank of 0 is none.
fn saved(best: u32, rank: u32, new_best: bool) -> SavedScore {
    SavedScore::Saved {
        best,
        rank: (rank > 0).then_some(rank),
        new_best,
    }
}

#[test]
fn each_name_keeps_its_best_whatever_its_case_and_names_stay_text() {
    let runs = [
        ("ada", 5),
        ("');DROP--", 7),
        ("ADA", 3),
        ("Ada", 7),
        ("cy", 0),
    ];
    let (saved_scores, list) = record_all(&runs.map(|(name, score)| entry(name, score)));
    assert_eq!(
        saved_scores,
        [
            saved(5, 1, true),
            saved(7, 1, true),
            saved(5, 2, false),
            saved(7, 1, true),
            saved(0, 0, false)
        ]
    );
    let rows: Vec<_> = list
        .iter()
        .map(|row| (row.rank, row.name.as_str(), row.score))
        .collect();
    assert_eq!(rows, [(1, "');DROP--", 7), (1, "Ada", 7)]);
}

#[test]
fn settings_that_change_the_difficulty_have_tables_of_their_own() {
    let mut entries = [(); 7].map(|()| entry("ada", 5));
    entries[1].settings.mode = Mode::Stone;
    entries[2].settings.size = BoardSize::of(8, 8);
    entries[3].settings.tick_ms = 50;
    entries[4].settings.wrap = true;
    entries[5].settings.solo = true;
    entries[6].settings.seats = 2;
    let (_, list) = record_all(&entries);
    assert_eq!(list.len(), 6);
    for entry in entries {
        assert!(
            list.iter()
                .any(|row| row.table == entry.settings.score_table())
        );
    }
}

#[test]
fn bots_or_none_and_private_or_not_have_tables_of_their_own() {
    let mut entries = [(); 6].map(|()| entry("ada", 5));
    entries[1].settings.bots = 3;
    entries[2].settings.bots = 4;
    entries[3].settings.private = true;
    entries[4].settings.solo = true;
    entries[5].settings.solo = true;
    entries[5].settings.private = true;
    let (_, list) = record_all(&entries);
    let keys: Vec<_> = list
        .iter()
        .map(|row| (row.table.solo, row.table.bots, row.table.private))
        .collect();
    assert_eq!(
        keys,
        [
            (false, 0, false),
            (false, 0, true),
            (false, 1, false),
            (true, 0, false)
        ]
    );
}

#[test]
fn one_address_can_start_50_tables() {
    let mut entries: Vec<ScoreEntry> = (0..52).map(|_| entry("ada", 5)).collect();
    for (tick_ms, entry) in (1..).zip(&mut entries) {
        entry.settings.tick_ms = tick_ms;
        entry.stranger = Some([192, 0, 2, 1].into());
    }
    entries[51].stranger = Some([192, 0, 2, 2].into());
    let (saved_scores, _) = record_all(&entries);
    assert!(matches!(
        saved_scores[49..],
        [
            SavedScore::Saved { .. },
            SavedScore::Unsaved(_),
            SavedScore::Saved { .. }
        ]
    ));
}

#[test]
fn a_list_follows_changes_by_this_process_and_by_others() {
    let folder = tempfile::tempdir().unwrap();
    let mut ours = Database::open(&folder.path().join("scores.db")).unwrap();
    let mut theirs = Database::open(&folder.path().join("scores.db")).unwrap();
    assert_eq!(ours.list().unwrap().len(), 0);
    ours.record(&[entry("ada", 5)]).unwrap();
    assert_eq!(ours.list().unwrap().len(), 1);
    theirs.record(&[entry("bob", 5)]).unwrap();
    assert_eq!(ours.list().unwrap().len(), 2);
}

#[test]
fn a_commit_is_synced_with_the_removal_of_its_journal() {
    const EXTRA: u8 = 3;
    let folder = tempfile::tempdir().unwrap();
    let database = Database::open(&folder.path().join("scores.db")).unwrap();
    let level = database
        .connection
        .query_row("PRAGMA synchronous", [], |row| row.get(0));
    assert_eq!(level, Ok(EXTRA));
}

#[test]
fn version_1_is_migrated_with_every_row_and_solo_royale_among_the_tables_with_bots() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.db");
    let old = Connection::open(&path).unwrap();
    old.execute_batch(MIGRATIONS[0]).unwrap();
    old.pragma_update(None, "application_id", APPLICATION_ID)
        .unwrap();
    old.execute_batch(
        "PRAGMA user_version = 1;
         INSERT INTO score_table VALUES (7, 'royale', 20, 30, 100, 0, 1);
         INSERT INTO score_table VALUES (9, 'classic', 20, 30, 100, 0, 0);
         INSERT INTO best VALUES (1, 7, 'ada', 0, 'Ada', 4);
         WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n WHERE i < 201)
         INSERT INTO best SELECT i, 9, 'p' || i, i % 2, 'P' || i, 5 FROM n;",
    )
    .unwrap();
    let rows = || -> String {
        let sql = "SELECT group_concat(concat_ws(' ', id, score_table, name_key, bot, name, score))
                   FROM best";
        old.query_row(sql, [], |row| row.get(0)).unwrap()
    };
    let before = rows();

    let list = Database::open(&path).unwrap().list().unwrap();
    assert_eq!(rows(), before);
    assert_eq!(list[0].table, Settings::default().score_table());
    assert_eq!(list[10].name.as_str(), "Ada");
    assert_eq!(list[10].table.bots, 1);
}

#[test]
fn a_table_keeps_10_000_names_lists_10_and_pushes_nobody_out_for_another() {
    let folder = tempfile::tempdir().unwrap();
    let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
    database.record(&[entry("ada", 5)]).unwrap();
    let fill = "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)
                INSERT INTO best SELECT i, 1, i, 0, i, 5 FROM n";
    database.connection.execute(fill, []).unwrap();

    let runs = [entry("last", 1), entry("extra", 99), entry("last", 2)];
    let saved_scores = database.record(&runs).unwrap();
    assert_eq!(saved_scores[0], saved(1, 10_000, true));
    assert!(matches!(&saved_scores[1], SavedScore::Unsaved(why) if why.as_str().contains("10000")));
    assert_eq!(saved_scores[2], saved(2, 10_000, true));
    assert_eq!(database.list().unwrap().len(), 10);
}

#[test]
fn strangers_can_start_1000_tables_and_the_host_more() {
    let mut entries: Vec<ScoreEntry> = (0..1002).map(|_| entry("ada", 5)).collect();
    for (tick_ms, entry) in (1..).zip(&mut entries) {
        entry.settings.tick_ms = tick_ms;
    }
    entries[1001].stranger = None;
    let (saved_scores, _) = record_all(&entries);
    assert!(matches!(
        saved_scores[999..],
        [
            SavedScore::Saved { .. },
            SavedScore::Unsaved(_),
            SavedScore::Saved { .. }
        ]
    ));
}

#[test]
fn a_full_or_read_only_database_is_an_error_that_loses_no_old_score() {
    for fault in ["PRAGMA max_page_count = 1", "PRAGMA query_only = 1"] {
        let folder = tempfile::tempdir().unwrap();
        let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
        database.record(&[entry("ada", 5)]).unwrap();
        database.connection.execute_batch(fault).unwrap();
        let many: Vec<ScoreEntry> = (0..199)
            .map(|number| entry(&format!("{number:016}"), 9))
            .collect();
        assert!(database.record(&many).is_err(), "{fault}");
        assert_eq!(database.list().unwrap().len(), 1);
    }
}

#[test]
fn a_file_of_any_version_opens_without_the_header_that_a_dump_leaves_out() {
    for version in 1..=MIGRATIONS.len() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scores.db");
        let rebuilt = Connection::open(&path).unwrap();
        rebuilt.execute_batch(MIGRATIONS[0]).unwrap();
        let rows = "INSERT INTO score_table VALUES (7, 'classic', 20, 30, 100, 0, 0);
                    INSERT INTO best VALUES (1, 7, 'ada', 0, 'Ada', 4)";
        rebuilt.execute_batch(rows).unwrap();
        rebuilt
            .execute_batch(&MIGRATIONS[1..version].concat())
            .unwrap();

        let list = Database::open(&path).unwrap().list().unwrap();
        assert_eq!(list[0].name.as_str(), "Ada");
        assert!(schema::is_current(&rebuilt).unwrap());
    }
}
