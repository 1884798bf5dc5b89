//! The page, in a real browser the size of a phone.

use serde_json::json;
use snake_tests::{browser::Browser, programs::Home};

use snake_tests::lag::Network;

use crate::lag::start_proxy;

const LOADS: usize = 10;
const TURNS: u32 = 400;
const ROUND_TRIP_MS: u64 = 150;
/// From the start of loading until a frame has been shown, and then painted.
const TIME_TO_FIRST_FRAME: &str = "new Promise((resolve) => {
    const check = () => document.getElementById('room').dataset.view === 'game'
        ? requestAnimationFrame(() => resolve(performance.now()))
        : requestAnimationFrame(check);
    check();
})";
const BYTES_FETCHED: &str =
    "performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)";

pub fn run() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let home = Home::default();
    let server = home.server("--web-port 0 --wrap --size 60x60 --bots 1");
    let web = server.announced("web on ");

    let mut slowest: f64 = 0.0;
    let mut bytes = json!(0);
    for _ in 0..LOADS {
        browser.open(&web, "?watch");
        slowest = slowest.max(browser.evaluate(TIME_TO_FIRST_FRAME).as_f64().unwrap());
        bytes = browser.evaluate(BYTES_FETCHED);
        browser.act(json!(["go", "about:blank"]));
    }
    println!("  the page: {bytes} bytes");
    println!("  the slowest first frame of {LOADS}, with an empty cache: {slowest:.0} ms");

    browser.join(
        &start_proxy(web, Network::clean(ROUND_TRIP_MS)),
        "main",
        "ada",
    );
    browser.shows("score");
    let tally = browser.act(json!(["countTurns", TURNS]));
    println!(
        "  at {ROUND_TRIP_MS} ms: {} of {} turns landed",
        tally["landed"], tally["turns"]
    );
    browser.finish();
}
