//! The page as guests and walls really treat it, and in the other browsers.

use snake_tests::browser::play_short_game;

use super::*;
use crate::browser::Party;

fn short_game(kind: &str, programs: &[&str]) {
    let home = Home::default();
    // A snake that is not steered must last until a slow browser has paused the match.
    let game = "--seed 1 --mode trail --wrap --first-to 1 --bots 1 --size 60x60 --tick-ms 250";
    let server = home.server(&format!("--web-port 0 {game}"));
    play_short_game(kind, programs, &server.announced("web on "));
}

#[test]
fn a_match_is_played_in_firefox() {
    short_game("firefox", &["firefox-esr", "firefox"]);
}

#[test]
fn a_match_is_played_in_webkit() {
    short_game("webkit", &["WebKitWebDriver"]);
}

#[test]
fn double_taps_back_the_menu_and_typing_cost_an_owner_nothing() {
    let Some(mut party) = Party::start("--wrap --first-to 3 --bots 1") else {
        return;
    };
    let watcher = party.watcher("");
    let join = |name| {
        party
            .home
            .script(&format!("{} --name {name}", party.server.address))
    };
    let _guests = ["bob", "cy"].map(join);
    let phone = &mut party.browser;
    phone.join(&party.web, "main", "ada");
    phone.shows("4 here");
    phone.act(json!(["tapTwice", "I am ready"]));
    phone.shows("Ready ✓");
    phone.tap("Start now");
    phone.shows("Swipe anywhere");

    phone.act(json!(["back"]));
    phone.shows("Yes, leave in mid-match");
    watcher.frame(|frame| frame["paused"] == true);
    assert_eq!(
        phone.evaluate("document.querySelectorAll('#removals li').length"),
        2
    );
    phone.act(json!(["tapTwice", "End the match"]));
    phone.shows("Yes, end it for everyone");
    phone.tap("Resume");
    watcher.frame(|frame| frame["paused"] == false && frame["match"]["state"] == "playing");

    let composing = "new KeyboardEvent('keydown', {key: 'p', isComposing: true, cancelable: true})";
    assert_eq!(phone.evaluate(&format!("dispatchEvent({composing})")), true);
    party.browser.finish();
}

#[test]
fn arrows_steer_and_a_keyboard_turns_nothing_round() {
    let Some(mut party) = Party::start("--wrap") else {
        return;
    };
    let watcher = party.watcher("");
    let phone = &mut party.browser;
    phone.join(&party.web, "main", "ada");
    phone.act(json!(["resize", 320, 500]));
    phone.shows("score");
    phone.tap("Menu");
    phone.shows("Your snake is still moving");
    phone.act(json!(["tap", "checkbox", "Show arrows to steer with"]));
    phone.tap("Copy link");
    phone.shows("Copied");
    phone.tap("Close");
    phone.has_in_sight([320, 500], &["#arrows button"]);
    phone.tap("Up");
    for (arrow, heading) in [("Left", "left"), ("Down", "down")] {
        phone.tap(arrow);
        watcher.frame(|frame| snake(frame, "ada")["heading"] == heading);
    }

    phone.tap("Menu");
    phone.act(json!(["tap", "checkbox", "Show arrows to steer with"]));
    phone.tap("Close");
    phone.fill("Chat", "half a li");
    phone.act(json!(["resize", 320, 260]));
    phone.until("innerHeight === 260 && document.documentElement.matches('.upright')");
    phone.act(json!(["resize", 320, 500]));
    phone.tap("Menu");
    phone.tap("Leave");
    watcher.frame(|frame| player(frame, "ada").is_null());
    assert_eq!(phone.evaluate("document.getElementById('draft').value"), "");
    party.browser.finish();
}

#[test]
fn one_can_play_alone_on_ios_15_and_an_older_browser_is_told_what_it_needs() {
    let Some(mut party) = Party::start("") else {
        return;
    };
    let phone = &mut party.browser;
    phone.open(&party.web, "");
    let as_in_ios_15 = "delete CanvasRenderingContext2D.prototype.roundRect;
                        delete HTMLFormElement.prototype.requestSubmit";
    phone.act(json!(["addScript", as_in_ios_15]));
    phone.act(json!(["reload"]));
    phone.evaluate("document.querySelector('#alone summary').click()");
    phone.act(json!(["choose", "Mode", "stone"]));
    phone.tap("Play alone against bots");
    phone.until("document.querySelectorAll('#scoreboard tbody tr').length === 4");
    phone.act(json!(["reload"]));
    phone.shows("stone");

    phone.open(&party.web, "");
    phone.act(json!(["addScript", "delete Array.prototype.findLast"]));
    phone.act(json!(["reload"]));
    phone.shows("It needs iOS 15.4");
    party.browser.finish();
}

#[test]
fn the_first_screen_follows_the_server_and_says_which_name_is_too_long() {
    let Some(mut party) = Party::start("--password sesame") else {
        return;
    };
    let phone = &mut party.browser;
    phone.open(&party.web, "");
    phone.fill("Password", "sesame");
    phone.fill("Name", "たかはしさとしです");
    phone.shows("Open rooms");
    phone.tap("Play");
    phone.shows("Your name can have at most 16 letters");
    phone.fill("Name", "ada");
    phone.fill("Room", &"🐍".repeat(17));
    phone.tap("Play");
    phone.shows("The room's name is too long");
    drop(party.server);
    phone.shows("The server cannot be reached");
    assert_eq!(
        phone.evaluate("document.querySelector('#room-list button').disabled"),
        true
    );
    party.browser.finish();
}

#[test]
fn a_wall_of_any_shape_shows_everyone_and_its_code_and_outlasts_its_room() {
    let Some(mut party) = Party::start("--first-to 3 --size 40x40 --seats 41 --bots 40") else {
        return;
    };
    let mut owner = party.home.script(&party.server.address);
    owner.next_frame();
    let wall = &mut party.browser;
    let url = format!("http://{}/?watch", party.web);
    wall.act(json!(["open", url, {"width": 1920, "height": 1080}]));
    wall.shows("41 here");
    for size in [[1920, 1080], [960, 540], [1280, 585], [1080, 1920]] {
        wall.has_in_sight(
            size,
            &["#invitation img", "#invitation figcaption", "#players li"],
        );
    }
    owner.send("start");
    wall.shows("wins");
    party.home.run("snake-server admin say pizza is here").ok();
    wall.shows("pizza is here");
    wall.has_in_sight([1080, 1920], &["#announcement", "#invitation img"]);

    party.home.run("snake-server admin close main").ok();
    wall.shows("The host has closed this room");
    let _next = party.home.script(&party.server.address);
    wall.shows("1 watching");
    party.home.run("snake-server admin kick screen").ok();
    wall.shows("The host has removed you");
    party.browser.finish();
}

#[test]
fn a_phone_overflows_and_a_reload_finds_the_same_room() {
    let Some(mut party) = Party::start("--wrap --seats 1 --overflow on") else {
        return;
    };
    let first = party.home.script(&party.server.address);
    first.next_frame();
    let phone = &mut party.browser;
    phone.join(&party.web, "main", "ada");
    phone.shows("Main is full, so you are in main-2");
    assert_eq!(phone.evaluate("location.search"), "?room=main-2");

    drop(first);
    phone.act(json!(["reload"]));
    phone.until("document.querySelector('#room-name').textContent === 'main-2'");
    phone.tap("Menu");
    phone.tap("Leave");
    phone.until("document.querySelector('#room-wanted').value === 'main'");
    party.browser.finish();
}

#[test]
fn a_phone_in_line_plays_bots_until_it_has_a_seat() {
    let Some(mut party) = Party::start("--wrap --seats 1") else {
        return;
    };
    let mut first = party.home.script(&party.server.address);
    first.next_frame();
    let phone = &mut party.browser;
    phone.join(&party.web, "main", "ada");
    phone.shows("Other rooms");
    phone.tap("Play bots");
    phone.shows("as soon as you have a seat");
    first.send("quit");
    phone.shows("You have a seat");
    party.browser.finish();
}

#[test]
fn a_phone_hides_one_persons_chat() {
    let Some(mut party) = Party::start("--first-to 3") else {
        return;
    };
    let phone = &mut party.browser;
    phone.join(&party.web, "main", "ada");
    phone.shows("I am ready");
    let join = |name| format!("{} --name {name}", party.server.address);
    let [mut eve, mut bob] = ["eve", "bob"].map(|name| party.home.script(&join(name)));
    eve.send("say rude");
    phone.shows("rude");
    phone.tap("Menu");
    phone.tap("Hide their chat");
    phone.shows("Show their chat");
    phone.tap("Close");

    eve.send("say ruder");
    eve.frame(|frame| frame["chat"][0]["text"] == "ruder");
    bob.send("say kind");
    phone.shows("kind");
    assert_eq!(
        phone.evaluate("document.querySelector('#news').innerText"),
        "bob kind"
    );
    party.browser.finish();
}

#[test]
fn a_hidden_phone_gets_the_chat_that_it_missed_and_a_chosen_heir_outlasts_an_arrival() {
    let Some(mut party) = Party::start("") else {
        return;
    };
    let phone = &mut party.browser;
    phone.open(&party.web, "?room=den");
    phone.fill("Name", "ada");
    phone.evaluate("document.querySelector('summary').click()");
    phone.tap("Play");
    phone.shows("1 here");
    let join = |name| {
        party.home.script(&format!(
            "{} --room den --name {name}",
            party.server.address
        ))
    };
    let mut bob = join("bob");
    let hide = "Object.defineProperty(document, 'hidden', {value: true, configurable: true}) && 0";
    phone.evaluate(hide);
    bob.frame(|frame| player(frame, "ada")["away"] == true);
    bob.send("say where is ada");
    bob.frame(|frame| frame["chat"] != json!([]));
    phone.evaluate("delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))");
    phone.shows("where is ada");

    let _cy = client(
        &party.home,
        &format!("{} --room den --name cy", party.server.address),
    );
    let dee_home = Home::default();
    let _dee = client(
        &dee_home,
        &format!("{} --room den --name dee", party.server.address),
    );
    phone.shows("4 here");
    phone.tap("Menu");
    phone.act(json!(["choose", "The new owner", "dee"]));
    let _eve = join("eve");
    phone.shows("5 here");
    phone.tap("Make owner");
    bob.frame(|frame| player(frame, "dee")["owner"] == true);
    party.browser.finish();
}
