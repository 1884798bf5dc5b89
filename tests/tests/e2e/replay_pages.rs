//! A replay as one HTML file, opened from the disk in a real browser.

use snake_tests::browser::Browser;

use super::{
    battlesnake_files::log,
    classes::{PLAY, UP_SH, class, read, write},
    *,
};

const TRICK: &str = "</script><img src=x onerror=alert(1)>";
const CONTROLS: [&str; 6] = ["#board", "#scrubber", "#back", "#pause", "#speed", "#tick"];

fn open(browser: &mut Browser, home: &Home, page: &str) {
    browser.act(json!([
        "open",
        format!("file://{}", home.join(page).display())
    ]));
}

fn scrub_to(browser: &mut Browser, frame: u32) {
    browser.fill("Position", &frame.to_string());
}

#[test]
fn games_play_in_a_row_with_their_shouts_as_text_and_no_request() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let home = Home::default();
    let lines: String = log().iter().map(|value| format!("{value}\n")).collect();
    write(
        &home,
        "<b>.jsonl",
        lines
            .replace("I am old", TRICK)
            .replace("\"old\"", "\"</script>\""),
    );
    let eight = "hard ".repeat(8);
    home.run(&format!(
        "snake-arena play {eight} --mode classic --round-secs 30 --games 1 --record ."
    ))
    .ok();
    let line = "snake-arena replay <b>.jsonl game-1.jsonl --html page.html";
    home.run(line).ok();
    let page = read(&home, "page.html");
    assert!(page.len() < 400_000);
    home.run(line).fails(1, "page.html already exists");
    assert_eq!(read(&home, "page.html"), page);

    open(&mut browser, &home, "page.html");
    browser.shows("classic");
    browser.tap("Pause");
    scrub_to(&mut browser, 250);
    browser.shows("tick 251");
    browser.act(json!(["choose", "Game", "<b>"]));
    browser.tap("Step forward");
    browser.shows("turn 1");
    browser.shows(TRICK);
    assert_eq!(
        browser.evaluate("document.getElementById('coordinates').value"),
        "up"
    );
    scrub_to(&mut browser, 3);
    browser.shows("</script> wins");
    browser.shows("3: new crashed");
    for size in [[320, 500], [720, 330], [1920, 1080]] {
        browser.has_in_sight(size, &CONTROLS);
    }
    let loaded = "performance.getEntriesByType('resource').length + document.images.length";
    assert_eq!(browser.evaluate(loaded), 0);
    browser.finish();
}

#[test]
fn a_recording_of_a_release_plays_and_the_help_has_no_flag_for_a_server() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let home = Home::default();
    let mut count = 0;
    for release in std::fs::read_dir(fixture("")).unwrap().flatten() {
        let files = std::fs::read_dir(release.path())
            .into_iter()
            .flatten()
            .flatten();
        for file in files.filter(|file| file.file_name().to_string_lossy().ends_with(".jsonl")) {
            count += 1;
            let page = format!("{count}.html");
            Outcome::of(
                home.command(&format!("snake-client replay --html {page}"))
                    .arg(file.path()),
            )
            .ok();
            open(&mut browser, &home, &page);
            browser.until(
                "document.getElementById('scrubber').value > 0 || pause.textContent === 'Play'",
            );
        }
    }
    assert!(count >= 2);
    browser.finish();
    let help = home.run("snake-client replay --help").ok();
    assert!(help.contains("--html") && !help.contains("--password") && !help.contains("--json"));
}

#[test]
fn a_report_has_a_final_between_the_students_and_links_to_each_ones_games() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let home = Home::default();
    for name in ["index", "a#b"] {
        write(&home, &format!("class/{name}.sh"), UP_SH);
    }
    home.run(&format!("{PLAY} hard {} --games 6 --report marks", class()))
        .ok();
    for name in ["index", "a#b"] {
        open(&mut browser, &home, "marks/index.html");
        browser.shows("turn ");
        assert_eq!(browser.evaluate("games.length"), 3);
        assert_eq!(browser.evaluate("snakes.innerText.includes('hard')"), false);
        browser.evaluate(&format!(
            "[...document.links].find((link) => link.text === '{name}').click()"
        ));
        browser.shows(&format!("{name}, from {name}.sh"));
        browser.shows("turn ");
    }
    browser.finish();
}
