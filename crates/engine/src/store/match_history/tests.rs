//! A history that has no end.

use rusqlite::StatementStatus;
use snake_protocol::{Colour, LENGTH_BYTES, Mode};
use tempfile::TempDir;

use super::*;
use crate::standings::today;
use crate::store::database::{Database, connect};

/// The time at which it ended tells it from the others.
fn entry(room: &str, ended: u64) -> MatchEntry {
    let player = PlayerResult {
        name: Name::sanitized("'); DROP--"),
        colour: Colour::Orange,
        team: Some(Team(2)),
        wins: 3,
        kills: 4,
        fruit: 5,
        champion: true,
        place: 1,
        points: 6,
        is_server_bot: false,
    };
    MatchEntry {
        finished: FinishedMatch {
            room: Name::sanitized(room),
            mode: Mode::Stone,
            ended,
            results: vec![player],
        },
        private: room == "secret",
        id: rand::random(),
    }
}

fn save_all(
    database: &mut Database,
    entries: impl IntoIterator<Item = MatchEntry>,
) -> anyhow::Result<()> {
    let transaction = database.begin_writing()?;
    for entry in entries {
        save(&transaction, &entry)?;
    }
    Ok(transaction.commit()?)
}

fn database_with(entries: impl IntoIterator<Item = MatchEntry>) -> (TempDir, Database) {
    let folder = tempfile::tempdir().unwrap();
    let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
    save_all(&mut database, entries).unwrap();
    (folder, database)
}

fn listed(database: &Database, room: Option<&str>) -> Vec<Update> {
    let bytes = list(database.connection(), room.map(Name::sanitized)).unwrap();
    let mut unread = &bytes[..];
    let mut updates = Vec::new();
    while let Some((length, rest)) = unread.split_first_chunk::<LENGTH_BYTES>() {
        let (message, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
        updates.push(Update::decode(message).unwrap());
        unread = rest;
    }
    assert_eq!(updates.pop(), Some(Update::Done));
    updates
}

fn as_listed(room: &str, ended: u64) -> Update {
    Update::FinishedMatch(entry(room, ended).finished)
}

#[test]
fn matches_come_back_whole_and_newest_first_and_a_private_rooms_only_by_name() {
    let (_folder, database) =
        database_with([entry("den", 1), entry("secret", 2), entry("hall", 3)]);
    assert_eq!(
        listed(&database, None),
        [as_listed("hall", 3), as_listed("den", 1)]
    );
    assert_eq!(listed(&database, Some("SECRET")), [as_listed("secret", 2)]);
}

#[test]
fn every_match_is_kept_and_counted_and_a_list_that_stops_short_says_so() {
    // Many end in the same second, so a query that starts again must find its place among those.
    let (_folder, database) = database_with((0..30_000).map(|number| entry("den", number / 1000)));
    let standings = read_standings(database.connection(), &StandingsQuery::default());
    let row = &today(standings.unwrap(), Standings::default()).standings[0];
    assert_eq!(
        [row.matches, row.won, row.points],
        [30_000, 30_000, 180_000]
    );

    let mut updates = listed(&database, None);
    let Some(Update::Notice(notice)) = updates.pop() else {
        panic!("there is no notice");
    };
    let words = format!("only the newest {} matches", updates.len());
    assert!(notice.as_str().starts_with(&words), "{notice}");
    assert_eq!(updates[0], as_listed("den", 29));
}

#[test]
fn recent_matches_are_found_in_as_many_steps_however_long_the_history() {
    let steps_with = |old_matches: u64, room: Option<&str>| {
        let rooms = ["den", "hall", "secret"].into_iter().cycle();
        let old = (0..old_matches)
            .zip(rooms)
            .map(|(ended, room)| entry(room, ended));
        let (_folder, database) = database_with(old.chain([entry("den", unix_time() as u64)]));
        let query = StandingsQuery {
            room: room.map(Name::sanitized),
            since_secs: Some(3600),
        };
        let db = database.connection();
        let today = today(read_standings(db, &query).unwrap(), Standings::default());
        assert_eq!(today.standings[0].matches, 1);
        let statement = db.prepare_cached(&select_matches(query.room.as_ref()));
        let statement = statement.unwrap();
        statement.get_status(StatementStatus::VmStep) / statement.get_status(StatementStatus::Run)
    };
    for room in [Some("den"), None] {
        // A busy machine may make either query start again, which changes its count a little.
        assert!(steps_with(3000, room) < 3 * steps_with(3, room), "{room:?}");
    }
}

#[test]
fn a_match_can_be_saved_in_the_middle_of_a_long_query() {
    const OLD_MATCHES: u64 = 10_000;
    let (folder, mut database) = database_with((0..OLD_MATCHES).map(|ended| entry("den", ended)));
    let reader = connect(&folder.path().join("scores.db")).unwrap();
    let mut database = Some(&mut database);
    std::thread::scope(|scope| {
        let mut saving = None;
        let mut was_saved = false;
        for_each_match(&reader, &StandingsQuery::default(), |_, _| {
            if let Some(database) = database.take() {
                saving = Some(scope.spawn(|| save_all(database, [entry("den", 0)])));
            }
            // The query lasts for longer than a save would wait for its lock.
            std::thread::sleep(Duration::from_millis(1));
            was_saved = saving
                .as_ref()
                .is_some_and(std::thread::ScopedJoinHandle::is_finished);
            Ok(if was_saved {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })
        .unwrap();
        assert!(was_saved);
        saving.unwrap().join().unwrap().unwrap();
    });
}
