//! `--metrics`.

use snake_tests::http::{get, metric};

use super::*;

#[track_caller]
fn comes_to(address: &str, name: &str, value: f64) {
    let describe = || format!("{name} is {}", metric(address, name));
    wait_until(|| metric(address, name) == value, describe);
}

#[test]
fn metrics_count_clients_rooms_ticks_and_refusals_and_hold_no_users_text() {
    let home = Home::default();
    let server = home.server("--metrics 127.0.0.1:0 --password sesame --wrap");
    let metrics = server.announced("metrics on ");
    let address = &server.address;
    assert_eq!(get(&metrics, "/healthz").body, "ok\n");
    assert_eq!(get(&metrics, "/").status, 404);
    assert_eq!(metric(&metrics, "snake_rooms"), 0.0);

    let player = home.script(&format!(
        "{address} --password sesame --name zanzibar --room xanadu"
    ));
    player.frame(|frame| frame["tick"].as_u64() > Some(3));
    home.run(&format!("snake-client --json {address} --password wrong"))
        .fails(1, "password is wrong");
    comes_to(&metrics, r#"snake_refusals_total{reason="password"}"#, 1.0);
    assert_eq!(metric(&metrics, r#"snake_clients{via="tcp"}"#), 1.0);
    assert_eq!(metric(&metrics, r#"snake_clients{via="ssh"}"#), 0.0);
    assert_eq!(metric(&metrics, "snake_rooms"), 1.0);
    assert_eq!(metric(&metrics, "snake_disk_write_failures_total"), 0.0);
    assert!(metric(&metrics, r#"snake_tick_lateness_seconds_bucket{le="+Inf"}"#) > 3.0);

    let text = get(&metrics, "/metrics").body;
    assert!(
        !text.contains("zanzibar") && !text.contains("xanadu"),
        "{text}"
    );
    assert!(
        text.lines()
            .all(|line| line.starts_with("snake_") || line.starts_with('#'))
    );
    drop(player);
    comes_to(&metrics, r#"snake_clients{via="tcp"}"#, 0.0);
}

#[cfg(unix)]
#[test]
fn a_client_that_stalls_is_counted_as_skipping_frames() {
    let home = Home::default();
    let server = home.server("--metrics 127.0.0.1:0 --tick-ms 10 --wrap");
    let metrics = server.announced("metrics on ");
    let player = home.script(&server.address);
    player.next_frame();
    signal(player.child.id(), "STOP");
    let skipped = || metric(&metrics, "snake_frames_skipped_total");
    wait_until(
        || skipped() > 100.0,
        || format!("{} were skipped", skipped()),
    );
}

#[test]
fn a_score_that_cannot_be_saved_is_counted() {
    let home = Home::default();
    std::fs::create_dir(home.join("scores.db")).unwrap();
    let server = home.server("--metrics 127.0.0.1:0 --size 8x8 --tick-ms 50");
    let metrics = server.announced("metrics on ");
    let mut player = home.script(&server.address);
    eat(&mut player, 1);
    player.send("quit");
    let failures = || metric(&metrics, "snake_disk_write_failures_total");
    wait_until(|| failures() > 0.0, || home.log());
}

#[test]
fn a_bad_address_is_bad_usage() {
    let outcome = Home::default().run("snake-server --bind 127.0.0.1 --port 0 --metrics 9100");
    outcome.fails(2, "such as 127.0.0.1:9100");
}
