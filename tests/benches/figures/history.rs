//! What a long history of matches costs: standings, and a save and a lobby beside them.

use std::{
    fs,
    time::{Duration, Instant},
};

use snake_client::link::{Endpoint, snapshot::Snapshot};
use snake_protocol::*;
use snake_tests::{
    peer::{Peer, joining},
    programs::{Home, fixture},
};

use crate::{bystander::*, crowd::Crowd};

const TRIES: usize = 9;

pub fn run() {
    let short = standings(10_000, 8, 500);
    let long = standings(100_000, 8, 500);
    let ratio = long.div_duration_f64(short);
    println!("  ten times the matches took {ratio:.1} times as long");
    standings(1000, 100, 10_000);
}

/// The matches are ten minutes apart, up to now. A name with a lower number tends to finish higher.
fn fill(home: &Home, matches: u32, players: u32, names: u32) {
    fs::copy(fixture("ab4846b/scores.db"), home.join("scores.db")).unwrap();
    let fill = format!(
        "DELETE FROM match_player; DELETE FROM finished_match;
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {matches})
         INSERT INTO finished_match
         SELECT i, 'den', 'den', 0, 'royale', unixepoch() - 600 * ({matches} - i) FROM n;
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {players}),
         drawn AS (SELECT id, i, (id * 37 + i * 101) % {names} AS who FROM finished_match, n),
         placed AS (SELECT *, row_number() OVER (
             PARTITION BY id ORDER BY who + abs(random() % {names})) AS place FROM drawn)
         INSERT INTO match_player
         SELECT id, place, 'p' || who, 'p' || who, 'red', NULL, 0, 0, 0, place = 1, place,
                {players} - place, 0 FROM placed"
    );
    let database = rusqlite::Connection::open(home.join("scores.db")).unwrap();
    database.execute_batch(&fill).unwrap();
}

/// Returns the median time that they take.
fn standings(matches: u32, players: u32, names: u32) -> Duration {
    let home = Home::default();
    fill(&home, matches, players, names);
    let server = home.server("--protect-names");
    let endpoint = endpoint(&server);
    let runtime = crate::runtime(false);
    let ask = async |_| drop(endpoint.standings(StandingsQuery::default()).await.unwrap());

    let mut time = Duration::ZERO;
    let title = format!("standings of {matches} matches of {players}, among {names} names");
    measure(&title, &server, || time = runtime.block_on(median(ask)));
    println!("    they came in {time:.0?}");

    let lobby = runtime.block_on(median(async |_| open_lobby(&endpoint).await));
    println!("    a lobby had today's standings after {lobby:.0?}");

    // Protecting a name is a write whose answer waits for the disk.
    let save = async |name: String| {
        drop(
            endpoint
                .protect(Name::sanitized(&name), None)
                .await
                .unwrap(),
        );
    };
    let alone = runtime.block_on(median(async |number| save(format!("a{number}")).await));
    let beside = runtime.block_on(async {
        tokio::select! {
            time = median(async |number| save(format!("b{number}")).await) => time,
            () = async { loop { ask(0).await } } => unreachable!(),
        }
    });
    println!("    a save took {alone:.1?} alone, and {beside:.1?} while standings were being read");

    let mut crowd = Crowd::greeted(&server, 200);
    measure("  200 who ask at once", &server, || {
        crowd.ask(|_| RequestKind::ListStandings(StandingsQuery::default()));
    });
    time
}

async fn open_lobby(endpoint: &Endpoint) {
    let join = Join {
        room: Target::public("den"),
        options: RoomOptions {
            first_to: Some(3),
            ..RoomOptions::default()
        },
        ..joining("ada")
    };
    let mut ada = Peer::join(endpoint, join).await.unwrap();
    ada.until(|now: &Snapshot| !now.today.standings.is_empty())
        .await;
    ada.connection.leave().await;
}

async fn median(work: impl AsyncFn(usize)) -> Duration {
    let mut times = Vec::new();
    for number in 0..TRIES {
        tokio::time::sleep(Duration::from_millis(200)).await;
        let start = Instant::now();
        work(number).await;
        times.push(start.elapsed());
    }
    times.sort();
    times[TRIES / 2]
}
