//! Nothing that a player or a wall needs is off the screen or under something else, at any size.

use snake_tests::browser::Browser;

use super::*;
use crate::browser::Party;

const SIZES: [[u32; 2]; 5] = [[320, 500], [390, 720], [720, 330], [800, 450], [1920, 1080]];
const CROWDS: [u16; 3] = [2, 12, 200];

fn start(players: u16) -> Option<Party> {
    let bots = players - 1;
    Party::start(&format!(
        "--mode feast --first-to 3 --wrap --seats {players} --bots {bots}"
    ))
}

#[track_caller]
fn at_every_size(browser: &mut Browser, selectors: &[&str]) {
    for size in SIZES {
        browser.has_in_sight(size, selectors);
    }
}

#[test]
fn a_player_has_what_they_need_in_sight() {
    for players in CROWDS {
        let Some(mut party) = start(players) else {
            return;
        };
        let phone = &mut party.browser;
        phone.open(&party.web, "?room=main");
        at_every_size(phone, &["#name", "#play"]);
        phone.fill("Name", "ada");
        phone.tap("Play");
        at_every_size(
            phone,
            &[
                "#room-name",
                "#open-menu",
                "#ready",
                "#start",
                "#invite",
                "#draft",
            ],
        );
        phone.tap("Invite");
        at_every_size(phone, &["#menu figure img", "#close-menu"]);
        phone.tap("Close");
        phone.tap("Start now");
        at_every_size(
            phone,
            &["#board", "#headline", "#open-menu", "#scoreboard .you"],
        );

        phone.tap("Menu");
        phone.act(json!(["tap", "checkbox", "Show arrows to steer with"]));
        phone.tap("Resume");
        admin(&party.home, "say pizza is here").ok();
        at_every_size(phone, &["#board", "#open-menu", "#arrows button"]);
        party.browser.finish();
    }
}

#[test]
fn a_wall_has_its_code_and_its_game_in_sight() {
    for players in CROWDS {
        let Some(mut party) = start(players) else {
            return;
        };
        let mut owner = party.home.script(&party.server.address);
        owner.next_frame();
        let wall = &mut party.browser;
        wall.open(&party.web, "?watch");
        let walls = &SIZES[3..];
        for &size in walls {
            wall.has_in_sight(
                size,
                &["#counts", "#invitation img", "#invitation figcaption"],
            );
        }
        wall.has_in_sight([1920, 1080], &["#players li"]);
        owner.send("start");
        for &size in walls {
            wall.has_in_sight(
                size,
                &[
                    "#board",
                    "#invitation img",
                    "#scoreboard tbody tr:first-child",
                ],
            );
        }
        party.browser.finish();
    }
}
