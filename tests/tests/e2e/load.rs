//! The load generator itself. How fast things go is for the benchmarks.

use super::*;

#[test]
fn it_fills_rooms_reports_and_leaves() {
    let home = Home::default();
    let server = home.server("");
    let flags = "--players 5 --per-room 2 --spectators 1 --seconds 1 --json";
    let line = format!("snake-load {} {flags}", server.address);
    let report = home.run(&line).json();
    let figure = |field: &str| report[field].as_f64().unwrap();
    for field in ["frames_per_s", "delivered", "bytes_per_client_s"] {
        assert!(figure(field) > 0.0, "{report}");
    }
    assert!(figure("gap_p50_ms") <= figure("gap_p99_ms"));
    let rooms_closed = || home.log().matches("room closed").count();
    wait_until(|| rooms_closed() == 4, || home.log());
}
