//! The load generator itself. How fast things go is for the benchmarks.

use super::*;

#[test]
fn it_fills_rooms_reports_and_leaves() {
    let home = Home::default();
    let server = home.server("");
    let report = home
        .run(&format!(
            "snake-load {} --players 5 --per-room 2 --spectators 1 --seconds 1 --json",
            server.address
        ))
        .json();
    for field in ["frames_per_s", "delivered", "bytes_per_client_s"] {
        assert!(report[field].as_f64().unwrap() > 0.0, "{report}");
    }
    assert!(report["gap_p50_ms"].as_f64().unwrap() <= report["gap_p99_ms"].as_f64().unwrap());
    eventually(|| {
        (home.log().matches("room closed").count() == 4)
            .then_some(())
            .ok_or(home.log())
    });
}
