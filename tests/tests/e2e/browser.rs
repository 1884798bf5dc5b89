//! The page in a real browser, which is a phone with a touch screen unless a test says otherwise.

use snake_tests::browser::Browser;

use super::*;

const FITS_ITS_WINDOW: &str = "scrollX === 0 && scrollY === 0 && visualViewport.scale === 1
    && ['board', 'open-menu', 'draft'].every((id) => {
        const box = document.getElementById(id).getBoundingClientRect();
        return box.height > 20 && box.right <= innerWidth && box.bottom <= innerHeight;
    })";

pub struct Party {
    pub browser: Browser,
    pub server: Listening,
    pub web: String,
    pub home: Home,
}

impl Party {
    /// None if there is no browser.
    pub fn start(flags: &str) -> Option<Self> {
        Self::start_in(Home::default(), flags)
    }

    fn start_in(home: Home, flags: &str) -> Option<Self> {
        let browser = Browser::start()?;
        let server = home.server(&format!("--web-port 0 {flags}"));
        let web = server.announced("web on ");
        Some(Self {
            browser,
            server,
            web,
            home,
        })
    }

    pub fn watcher(&self, flags: &str) -> Process {
        self.home
            .script(&format!("{} --spectate {flags}", self.server.address))
    }
}

#[test]
fn a_phone_and_a_terminal_play_one_match() {
    let Some(mut party) = Party::start("--seed 1") else {
        return;
    };
    let phone = &mut party.browser;
    phone.open(&party.web, "");
    phone.fill("Name", "<i>ada</i>");
    phone.act(json!(["tap", "radio", "pink"]));
    phone.fill("Room", "friday");
    phone.evaluate("document.querySelector('summary').click()");
    phone.act(json!(["choose", "Match", "first to 1"]));
    phone.tap("Play");
    phone.shows("1 here, 0 ready");

    let mut bob = client(
        &party.home,
        &format!("{} --room friday --name bob", party.server.address),
    );
    bob.shows_all(&["<i>ada</i>", "party"]);
    assert_eq!(
        player(
            &party
                .home
                .script(&format!(
                    "{} --room friday --spectate",
                    party.server.address
                ))
                .next_frame(),
            "<i>ada</i>"
        )["colour"],
        "pink"
    );
    phone.act(json!(["choose", "Mode", "trail"]));
    phone.act(json!(["choose", "Map", "map cross"]));
    phone.act(json!(["choose", "Teams", "2 teams"]));
    bob.shows_all(&["trail", "cross", "2 orange"]);
    bob.press("t<img src=x onerror=alert(1)>\r");
    phone.shows("<img src=x onerror=alert(1)>");
    assert_eq!(
        phone.evaluate("document.querySelectorAll('#news img, i').length"),
        0
    );
    phone.fill("Chat", "good luck");
    phone.tap("Send");
    bob.shows("good luck");

    phone.tap("I am ready");
    bob.press("r");
    phone.shows("trail · cross");
    phone.tap("Menu");
    bob.shows("Paused");
    phone.tap("End the match");
    phone.shows("Yes, end it for everyone");
    phone.tap("Resume");
    // Nobody steers, so a round may be drawn, but not every one.
    let announcement = bob.shows("is the champion!");
    phone.shows("is the champion!");
    let champion = phone.evaluate("document.getElementById('champion-name').textContent");
    assert!(announcement.contains(&format!("{} is the champion!", champion.as_str().unwrap())));

    phone.tap("Menu");
    phone.tap("Remove bob");
    bob.shows("removed");
    party.browser.finish();
}

#[test]
fn swipes_chain_without_lifting_keys_steer_and_the_page_stays_put() {
    let Some(mut party) = Party::start("--wrap --size 100x100") else {
        return;
    };
    let watcher = party.watcher("");
    let phone = &mut party.browser;
    phone.join(&party.web, "main", "ada");
    phone.shows("score 0");
    let turns =
        |wanted: &str| drop(watcher.frame(|frame| snake(frame, "ada")["heading"] == wanted));

    // The first two strokes leave it going down, whichever way it began.
    phone.act(json!(["touch", 100, 600, true]));
    phone.act(json!(["touch", 160, 600]));
    phone.act(json!(["touch", 160, 660]));
    turns("down");
    for (x, y, direction) in [(220, 660, "right"), (220, 500, "up"), (100, 500, "left")] {
        phone.act(json!(["touch", x, y]));
        turns(direction);
    }
    phone.act(json!(["lift"]));
    assert_eq!(phone.evaluate(FITS_ITS_WINDOW), true);
    phone.act(json!(["resize", 844, 390]));
    phone.until(FITS_ITS_WINDOW);

    phone.press("w");
    turns("up");
    phone.press("t");
    phone.act(json!(["type", "sad"]));
    phone.press("ArrowLeft");
    turns("left");
    phone.press("Enter");
    let frame = watcher.frame(|frame| frame["chat"][0]["text"] == "sad");
    assert_eq!(snake(&frame, "ada")["heading"], "left");
    party.browser.finish();
}

#[test]
fn the_seat_comes_back_after_a_hidden_tab_a_reload_and_a_locked_screen() {
    let Some(mut party) = Party::start("--wrap --password sesame") else {
        return;
    };
    let watcher = party.watcher("--password sesame --room den --mode stone --wrap");
    watcher.next_frame();
    let phone = &mut party.browser;
    phone.join(&party.web, "den", "ada");
    phone.shows("This server needs a password");
    phone.fill("Password", "sesamo");
    phone.tap("Play");
    phone.shows("That password is wrong");
    phone.fill("Password", " sesame ");
    phone.tap("Play");
    let id = player(
        &watcher.frame(|frame| !player(frame, "ada").is_null()),
        "ada",
    )["id"]
        .clone();
    let is_away = |away: bool| {
        watcher.frame(|frame| {
            player(frame, "ada")["id"] == id && player(frame, "ada")["away"] == away
        });
    };
    phone.shows("score");

    // This is noticed at the next frame, as when a snake spawns in a tab that is hidden already.
    phone.evaluate(
        "void Object.defineProperty(document, 'hidden', {value: true, configurable: true})",
    );
    is_away(true);
    phone.evaluate("delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))");
    is_away(false);
    phone.act(json!(["go", "about:blank"]));
    is_away(true);
    phone.act(json!(["go", format!("http://{}/?room=den", party.web)]));
    is_away(false);
    phone.act(json!(["freeze", true]));
    is_away(true);
    phone.act(json!(["freeze", false]));
    is_away(false);

    party.browser.finish();
}

#[test]
fn the_page_makes_its_room_again_after_a_restart_but_stays_out_after_a_kick() {
    let Some(mut party) = Party::start("") else {
        return;
    };
    let watcher = party.watcher("--room den --mode stone");
    watcher.next_frame();
    let phone = &mut party.browser;
    phone.join(&party.web, "den", "ada");
    phone.shows("stone");
    drop(watcher);
    drop(party.server);
    phone.shows("Reconnecting");
    let port = party.web.rsplit(':').next().unwrap();
    let server = party.home.server(&format!("--web-port {port}"));
    let rooms = format!("snake-client rooms --json --server {}", server.address);
    wait_until(
        || party.home.run(&rooms).json()[1]["mode"] == "stone",
        || party.home.log(),
    );

    party.home.run("snake-server admin kick ada").ok();
    phone.shows("The host has removed you");
    phone.act(json!(["reload"]));
    phone.until("document.getElementById('name').value === 'ada'");
    assert_eq!(
        phone.evaluate("document.getElementById('room-wanted').value"),
        "den"
    );
    party.browser.finish();
}

#[test]
fn a_wall_screen_needs_no_name_and_shows_the_standings_and_a_code_for_its_room() {
    let Some(mut party) = Party::start("--web-url https://snake.example") else {
        return;
    };
    let flags = format!(
        "{} --room a&b --name ada --bots 2 --wrap",
        party.server.address
    );
    let ada = party.home.script(&flags);
    ada.next_frame();
    let wall = &mut party.browser;
    let url = format!("http://{}/?room=a%26b&watch", party.web);
    wall.act(json!(["open", url, {"width": 1920, "height": 1080}]));
    wall.shows("ada");
    wall.shows("https://snake.example/?room=a%26b");
    wall.until("document.querySelector('#invitation img').naturalWidth > 0");
    wall.until("document.getElementById('board').clientHeight > 0.85 * innerHeight");

    let terminal = client(
        &party.home,
        &format!("{} --room a&b --spectate", party.server.address),
    );
    terminal.shows("ada");
    terminal.resize(200, 50);
    terminal.shows_all(&["█▀▀▀▀▀█", "https://snake.example/?room=a%26b"]);
    party.browser.finish();
}

#[test]
fn a_wall_that_is_asked_for_the_password_stays_a_wall_and_a_new_room_is_never_a_strangers() {
    let Some(mut party) = Party::start("--password sesame") else {
        return;
    };
    let flags = format!(
        "{} --password sesame --room den --first-to 2",
        party.server.address
    );
    let owner = party.home.script(&flags);
    owner.next_frame();
    let browser = &mut party.browser;
    browser.open(&party.web, "?room=den&watch");
    browser.shows("needs a password");
    browser.fill("Password", "sesame");
    browser.press("Enter");
    browser.shows("1 here, 0 ready, 1 watching");

    browser.open(&party.web, "?room=den");
    browser.fill("Name", "ada");
    browser.fill("Password", "sesame");
    browser.evaluate("document.querySelector('summary').click()");
    browser.act(json!(["choose", "Mode", "royale"]));
    browser.act(json!(["choose", "Board", "8×8"]));
    browser.until("!document.querySelector('#new-settings').innerText.includes('5 seats')");
    browser.tap("Play");
    browser.shows("There is a room called den already");
    browser.fill("Room", "hall");
    browser.act(json!(["choose", "Map", "map cross"]));
    browser.shows("That also makes it 12 seats, 20×30");
    browser.tap("Play");
    browser.shows("1 here, 0 ready");
    assert_eq!(
        browser.evaluate("document.getElementById('notice').textContent"),
        ""
    );

    browser.act(json!(["back"]));
    browser.tap("Play");
    browser.shows("you, owner");
    party.browser.finish();
}

#[test]
fn a_new_tab_takes_over_from_a_hidden_one_and_the_room_can_be_handed_over() {
    let Some(mut party) = Party::start("") else {
        return;
    };
    let bob = client(
        &party.home,
        &format!("{} --room den --name bob", party.server.address),
    );
    bob.shows(">bob");
    let phone = &mut party.browser;
    phone.open(&party.web, "");
    phone.shows("den");
    phone.fill("Name", "cleo");
    phone.fill("Room", "den");
    phone.evaluate("document.querySelector('summary').click()");
    phone.tap("Play");
    phone.shows("2 here, 0 ready");

    phone.act(json!(["newTab", format!("http://{}/?room=den", party.web)]));
    phone.shows("you, owner");
    phone.shows("2 here, 0 ready");
    phone.tap("Menu");
    phone.tap("Make owner");
    phone.shows("Bob has the controls, because they own the room");
    bob.shows("Hand the room over");

    phone.act(json!([
        "newTab",
        format!("http://{}/?room=den&watch", party.web)
    ]));
    phone.shows("1 watching");
    let who = party.home.run("snake-server admin who").ok();
    assert!(who.contains("screen"), "{who}");
    party.browser.finish();
}

#[test]
fn a_phone_protects_its_name_another_is_asked_for_the_code_and_both_see_the_standings() {
    let home = Home::default();
    std::fs::copy(fixture("1a827cc/scores.db"), home.join("scores.db")).unwrap();
    let Some(mut party) = Party::start_in(home, "--protect-names --wrap") else {
        return;
    };
    let phone = &mut party.browser;
    phone.open(&party.web, "");
    phone.fill("Name", "ada");
    phone.evaluate("document.querySelector('#standings summary').click()");
    phone.shows("Zoë");
    phone.tap("Protect my name");
    phone.shows("The name ada is protected");
    let code = phone.evaluate("document.querySelector('#protected strong').textContent");
    phone.tap("Play");
    phone.shows("score");

    let label = "The name’s code. Without it, your name gets a number";
    phone.join(&party.web, "den", "ada");
    phone.shows("The name ada is protected by a code");
    phone.tap("Play");
    phone.shows("so you are ada 2");
    phone.join(&party.web, "hall", "ada");
    phone.fill(label, "0000 0000 0000");
    phone.tap("Play");
    phone.shows("That is not the code");
    phone.fill(label, code.as_str().unwrap());
    phone.tap("Play");
    phone.shows("score");
    phone.act(json!(["go", format!("http://{}/?room=yard", party.web)]));
    phone.shows("score");
    let watcher = party.watcher("--room yard");
    assert_eq!(watcher.next_frame()["players"][0]["name"], "ada");
    party.browser.finish();
}
