//! Every room setting, described once. The flags, `set`, the terminal's forms, the page's forms and
//! the server's checks all read this.

use std::{collections::BTreeSet, fmt::Display, ops::RangeInclusive};

use super::{
    setting::{Proposal, Setting},
    values::Settings,
};
use crate::{
    bot_level::BotLevel,
    geometry::BoardSize,
    invalid::{Invalid, require},
    map::Map,
    mode::Mode,
    text::parse_choice,
};

/// Each comes after those that it depends on, since they are checked and fitted in this order.
pub static SETTINGS: &[&Setting] = &[
    &PARTY,
    &MODE,
    &SIZE,
    &MAP,
    &SEATS,
    &BOTS,
    &BOT_LEVEL,
    &TICK_MS,
    &WRAP,
    &FIRST_TO,
    &TEAMS,
    &ROUND_SECS,
];

/// No round of a party is any fun on a board with a shorter side.
const MIN_PARTY_SIDE: i16 = 10;

/// A room holds this as its mode, so a form offers it among the modes.
pub static PARTY: Setting = Setting {
    name: "party",
    label: "Party",
    row: 0,
    placeholder: None,
    help: || {
        let wins = Settings::PARTY_WINS;
        format!(
            "Hold matches to {wins} wins, with a different game in each round, and gold that gives a fang"
        )
    },
    parse: |text, options| {
        require!(
            switch("party", text)?,
            "to end a party, choose a mode, as in set mode royale"
        );
        put(&mut options.mode, Mode::Party)
    },
    value: |settings| if settings.is_party() { "on" } else { "off" }.into(),
    phrase: |settings| settings.mode.to_string(),
    choices: |_, _| Vec::new(),
    is_amount: false,
    applies: |_| false,
    fit: |settings, _| {
        if settings.is_party() {
            settings.map = None;
            settings.first_to = settings.first_to.max(1);
        }
        if !has_room_for_mode(settings) {
            settings.size = Settings::DEFAULT_SIZE;
        }
    },
    check: |room| {
        require!(
            !room.settings.is_party() || room.settings.map.is_none(),
            "a party chooses its own maps; leave out `map`"
        );
        require!(
            has_room_for_mode(room.settings),
            "a party needs a board of at least {MIN_PARTY_SIDE}x{MIN_PARTY_SIDE}; give a larger `size`"
        );
        Ok(())
    },
};

fn has_room_for_mode(settings: &Settings) -> bool {
    let size = settings.size;
    !settings.is_party() || size.rows().min(size.cols()) >= MIN_PARTY_SIDE
}

pub static MODE: Setting = Setting {
    name: "mode",
    label: "Mode",
    row: 0,
    placeholder: Some("MODE"),
    help: || format!("{} [default: {}]", one_of(Mode::all()), Mode::default()),
    parse: |text, options| put(&mut options.mode, parse_choice(text, &Mode::for_rooms())?),
    value: |settings| settings.mode.to_string(),
    phrase: |settings| settings.mode.to_string(),
    choices: |_, _| texts(Mode::for_rooms()),
    is_amount: false,
    applies: |_| true,
    fit: |_, _| {},
    check: |_| Ok(()),
};

const SIZES: [BoardSize; 6] = [
    BoardSize::of(8, 8),
    BoardSize::of(14, 20),
    Settings::DEFAULT_SIZE,
    BoardSize::of(30, 45),
    BoardSize::of(45, 70),
    BoardSize::of(100, 100),
];

pub static SIZE: Setting = Setting {
    name: "size",
    label: "Board",
    row: 8,
    placeholder: Some("ROWSxCOLS"),
    help: || format!("The board [default: {}]", Settings::DEFAULT_SIZE),
    parse: |text, options| put(&mut options.size, text.parse()?),
    value: |settings| settings.size.to_string(),
    phrase: |settings| format!("{}×{}", settings.size.rows(), settings.size.cols()),
    choices: |_, _| texts(SIZES),
    is_amount: false,
    applies: |_| true,
    fit: |_, _| {},
    check: |room| {
        let size = room.settings.size;
        let side = room.limits.side;
        require!(
            size.rows().max(size.cols()) <= side.into(),
            "`size` is at most {side}x{side}{}",
            room.limits.scope
        );
        Ok(())
    },
};

pub static MAP: Setting = Setting {
    name: "map",
    label: "Map",
    row: 7,
    placeholder: Some("NAME|FILE"),
    help: || {
        let names = texts(Map::built_in()).join(", ");
        format!("Walls inside the board: {names}; or, on your own server or offline, a file")
    },
    parse: |text, options| put(&mut options.map, Map::named(text)),
    value: |settings| settings.map_or_none().to_string(),
    phrase: |settings| match &settings.map {
        Some(map) => format!("map {map}"),
        None => "no map".into(),
    },
    choices: |_, _| texts(Map::choices()),
    is_amount: false,
    applies: |settings| !settings.is_party(),
    fit: |settings, _| {
        let size = settings.size;
        let is_for_other_board = |map: &mut Map| map.layout().is_some_and(|map| map.size != size);
        settings.map.take_if(is_for_other_board);
    },
    check: check_map,
};

fn check_map(room: &Proposal) -> Result<(), Invalid> {
    let Some(map) = &room.settings.map else {
        return Ok(());
    };
    let Some(layout) = map.layout() else {
        return Err(Invalid(format!(
            "the server has no map called {map}, and only its host can give it a file; choose from {}",
            texts(Map::choices()).join(", ")
        )));
    };
    require!(
        layout.size == room.settings.size,
        "the map {map} is {}; leave out `size`, or the map",
        layout.size
    );
    Ok(())
}

pub static SEATS: Setting = Setting {
    name: "seats",
    label: "Seats",
    row: 4,
    placeholder: Some("N"),
    help: || {
        let seats = Settings::DEFAULT_SEATS;
        format!(
            "How many play at once; a crowd gets a larger board [default: {seats}, fewer on a small one]"
        )
    },
    parse: |text, options| put(&mut options.seats, number(text)?),
    value: |settings| settings.seats.to_string(),
    phrase: |settings| count(settings.seats, "seat"),
    choices: |settings, limits| {
        amounts(
            min_seats(settings)..=limits.max_seats(settings),
            settings.seats,
        )
    },
    is_amount: true,
    applies: |settings| !settings.solo,
    fit: |settings, limits| {
        let enough = settings.seats.max(min_seats(settings));
        settings.seats = enough.min(limits.max_seats(settings));
    },
    check: check_seats,
};

fn min_seats(settings: &Settings) -> u16 {
    if settings.has_rounds() { 2 } else { 1 }
}

fn check_seats(room: &Proposal) -> Result<(), Invalid> {
    let Proposal {
        settings, limits, ..
    } = room;
    require!(
        settings.seats <= limits.seats,
        "`seats` is at most {}{}",
        limits.seats,
        limits.scope
    );
    let most = limits.max_seats(settings);
    require!(
        (1..=most).contains(&settings.seats),
        "`seats` is from 1 to {most} on a {} board{}",
        settings.size,
        limits.scope
    );
    let contest = if settings.has_matches() {
        "a match"
    } else {
        settings.mode.name()
    };
    require!(
        settings.seats >= min_seats(settings),
        "{contest} needs two snakes; make room for a second with `bots`, `seats` or `size`"
    );
    Ok(())
}

pub static BOTS: Setting = Setting {
    name: "bots",
    label: "Bots",
    row: 5,
    placeholder: Some("N"),
    help: || "Bots to put in free seats [default: 0; 3 in a solo game of rounds]".into(),
    parse: |text, options| put(&mut options.bots, number(text)?),
    value: |settings| settings.bots.to_string(),
    phrase: |settings| count(settings.bots, "bot"),
    choices: |settings, limits| amounts(0..=limits.max_bots(settings), settings.bots),
    is_amount: true,
    applies: |_| true,
    fit: |settings, limits| settings.bots = settings.bots.min(limits.max_bots(settings)),
    check: |room| {
        let most = room.limits.max_bots(room.settings);
        require!(
            room.settings.bots <= most,
            "`bots` is at most {most} with these seats on a {} board",
            room.settings.size
        );
        Ok(())
    },
};

pub static BOT_LEVEL: Setting = Setting {
    name: "bot-level",
    label: "Level",
    row: 6,
    placeholder: Some("LEVEL"),
    help: || {
        let levels = one_of(BotLevel::ALL);
        format!(
            "How well they play: {levels} [default: {}]",
            BotLevel::default()
        )
    },
    parse: |text, options| put(&mut options.bot_level, text.parse()?),
    value: |settings| format!("{} bots", settings.bot_level),
    phrase: |settings| format!("{} bots", settings.bot_level),
    choices: |_, _| texts(BotLevel::ALL),
    is_amount: false,
    applies: |settings| settings.bots > 0,
    fit: |_, _| {},
    check: |_| Ok(()),
};

/// Ticks in milliseconds, and their names.
const PACES: [(u16, &str); 5] = [
    (200, "gentle"),
    (140, "easy"),
    (100, "normal"),
    (70, "fast"),
    (50, "wild"),
];

pub static TICK_MS: Setting = Setting {
    name: "tick-ms",
    label: "Pace",
    row: 9,
    placeholder: Some("MS"),
    help: || {
        format!(
            "Milliseconds between moves [default: {}]",
            Settings::DEFAULT_TICK_MS
        )
    },
    parse: |text, options| put(&mut options.tick_ms, number(text)?),
    value: describe_pace,
    phrase: describe_pace,
    choices: |_, _| texts(PACES.map(|(ms, _)| ms)),
    is_amount: false,
    applies: |_| true,
    fit: |_, _| {},
    check: |room| {
        let range = &room.limits.tick_ms;
        require!(
            range.contains(&room.settings.tick_ms),
            "`tick-ms` is from {} to {}{}",
            range.start(),
            range.end(),
            room.limits.scope
        );
        Ok(())
    },
};

fn describe_pace(settings: &Settings) -> String {
    let named = PACES.into_iter().find(|&(ms, _)| ms == settings.tick_ms);
    let name = named.map_or("custom", |(_, name)| name);
    format!("{name}, {} ms", settings.tick_ms)
}

pub static WRAP: Setting = Setting {
    name: "wrap",
    label: "Wrap",
    row: 10,
    placeholder: None,
    help: || "Open the walls: leave by one side and come back by the other".into(),
    parse: |text, options| put(&mut options.wrap, switch("wrap", text)?),
    value: |settings| if settings.wrap { "on" } else { "off" }.into(),
    phrase: |settings| if settings.wrap { "wrap" } else { "no wrap" }.into(),
    choices: |_, _| texts(["off", "on"]),
    is_amount: false,
    applies: |settings| settings.mode.allows_wrap(),
    fit: |settings, _| settings.wrap &= settings.mode.allows_wrap(),
    check: |room| {
        let Settings { mode, wrap, .. } = room.settings;
        require!(
            mode.allows_wrap() || !wrap,
            "{mode} needs its walls; leave out `wrap`"
        );
        Ok(())
    },
};

const WINS: RangeInclusive<u16> = 1..=20;

pub static FIRST_TO: Setting = Setting {
    name: "first-to",
    label: "Match",
    row: 1,
    placeholder: Some("N"),
    help: || {
        "Hold matches, with a lobby and an owner: the first side to win N rounds is champion".into()
    },
    parse: |text, options| put(&mut options.first_to, number(text)?),
    value: |settings| match settings.first_to {
        0 => "none: come and go".into(),
        wins => format!("first to {wins}"),
    },
    phrase: |settings| match settings.first_to {
        0 => "no matches".into(),
        wins => format!("first to {wins}"),
    },
    choices: |settings, _| texts(u16::from(settings.is_party())..=*WINS.end()),
    is_amount: true,
    applies: |_| true,
    fit: |_, _| {},
    check: |room| check_range("first-to", room.asked.first_to, WINS),
};

const TEAM_COUNTS: RangeInclusive<u16> = 2..=4;

pub static TEAMS: Setting = Setting {
    name: "teams",
    label: "Teams",
    row: 2,
    placeholder: Some("N"),
    help: || "Split a match's players into N teams".into(),
    parse: |text, options| match text.trim().to_lowercase().as_str() {
        "off" | "none" => put(&mut options.teams, 0),
        _ => put(&mut options.teams, number(text)?),
    },
    value: |settings| match settings.teams {
        0 => "off".into(),
        teams => teams.to_string(),
    },
    phrase: |settings| count(settings.teams, "team"),
    choices: |settings, _| {
        let possible = TEAM_COUNTS.filter(|&teams| teams <= settings.seats);
        texts([0].into_iter().chain(possible))
    },
    is_amount: true,
    applies: Settings::has_matches,
    fit: |settings, _| {
        settings.teams = settings.teams.min(settings.seats);
        if !settings.has_matches() || !TEAM_COUNTS.contains(&settings.teams) {
            settings.teams = 0;
        }
    },
    check: |room| {
        let Settings { teams, seats, .. } = *room.settings;
        check_range("teams", room.asked.teams, TEAM_COUNTS)?;
        check_is_for_match("teams", teams, room.settings)?;
        require!(
            teams <= seats,
            "{teams} teams need at least that many seats"
        );
        Ok(())
    },
};

const ROUND_LENGTHS: [u16; 10] = [10, 20, 30, 45, 60, 90, 120, 180, 300, 600];

pub static ROUND_SECS: Setting = Setting {
    name: "round-secs",
    label: "Round",
    row: 3,
    placeholder: Some("SECONDS"),
    help: || {
        let seconds = Settings::DEFAULT_ROUND_SECS;
        let in_party = Settings::PARTY_ROUND_SECS;
        format!(
            "How long a match's round lasts, in any mode but royale and trail [default: {seconds}; {in_party} in a party]"
        )
    },
    parse: |text, options| put(&mut options.round_secs, number(text)?),
    value: |settings| format!("{} seconds", settings.round_secs),
    phrase: |settings| format!("{} seconds", settings.round_secs),
    choices: |settings, _| {
        let mut lengths = BTreeSet::from(ROUND_LENGTHS);
        lengths.insert(settings.round_secs);
        texts(lengths)
    },
    is_amount: true,
    applies: |settings| settings.has_matches() && settings.mode.has_timed_rounds(),
    fit: |settings, _| {
        if !settings.has_matches() {
            settings.round_secs = 0;
        } else if settings.round_secs == 0 {
            settings.round_secs = settings.default_round_secs();
        }
    },
    check: |room| {
        check_round_secs(room.asked.round_secs)?;
        check_is_for_match("round-secs", room.settings.round_secs, room.settings)
    },
};

/// A contest in the arena has rounds too, without a match.
pub fn check_round_secs(seconds: Option<u16>) -> Result<(), Invalid> {
    check_range("round-secs", seconds, 10..=600)
}

/// A message names a setting in backticks. This takes them off, and puts `prefix` before the name:
/// `--` for a command line, and nothing for a screen. A file's field is no setting.
pub fn name_settings(message: impl Display, prefix: &str) -> String {
    let mut message = message.to_string();
    for Setting { name, .. } in SETTINGS {
        message = message.replace(&format!("field `{name}`"), &format!("field \"{name}\""));
        message = message.replace(&format!("`{name}`"), &format!("{prefix}{name}"));
    }
    message
}

fn check_range(name: &str, asked: Option<u16>, range: RangeInclusive<u16>) -> Result<(), Invalid> {
    require!(
        asked.is_none_or(|value| range.contains(&value)),
        "`{name}` is from {} to {}",
        range.start(),
        range.end()
    );
    Ok(())
}

fn check_is_for_match(name: &str, value: u16, settings: &Settings) -> Result<(), Invalid> {
    require!(
        value == 0 || settings.has_matches(),
        "`{name}` is only for a match; add `first-to`"
    );
    Ok(())
}

fn put<T>(option: &mut Option<T>, value: T) -> Result<(), Invalid> {
    *option = Some(value);
    Ok(())
}

/// One that is too large to send becomes the largest, so that its refusal names the real limit.
fn number(text: &str) -> Result<u16, Invalid> {
    let parsed = text.trim().parse::<u64>();
    let number = parsed.map_err(|why| Invalid(why.to_string()))?;
    Ok(number.try_into().unwrap_or(u16::MAX))
}

/// Naming a switch, with no value, turns it on.
fn switch(name: &str, text: &str) -> Result<bool, Invalid> {
    match text.trim().to_lowercase().as_str() {
        "" | "on" | "true" | "yes" => Ok(true),
        "off" | "false" | "no" => Ok(false),
        _ => Err(Invalid(format!("set {name} on, or set {name} off"))),
    }
}

fn texts(values: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

/// Past a classroom they go by tens, which arrow keys can get through.
fn amounts(range: RangeInclusive<u16>, current: u16) -> Vec<String> {
    const ONE_BY_ONE: u16 = 40;
    let most = *range.end();
    let is_offered = |&amount: &u16| {
        amount <= ONE_BY_ONE || amount.is_multiple_of(10) || [current, most].contains(&amount)
    };
    texts(range.filter(is_offered))
}

/// The values are joined as in "easy, normal or hard".
fn one_of(values: impl IntoIterator<Item = impl Display>) -> String {
    let mut names = texts(values);
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}

fn count(number: u16, thing: &str) -> String {
    match number {
        0 => format!("no {thing}s"),
        1 => format!("1 {thing}"),
        _ => format!("{number} {thing}s"),
    }
}
