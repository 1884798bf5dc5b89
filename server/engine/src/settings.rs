//! From the options that someone asks for to a room's settings: the defaults and the limits.

use std::ops::RangeInclusive;

use snake_protocol::{
    Invalid, Map, RoomOptions, Settings,
    limits::{FIRST_TO, MAX_SIDE, MIN_GUEST_TICK_MS, MIN_TICK_MS, ROUND_SECS, TEAMS},
    require,
};

use crate::game::modes;

/// In a solo game of rounds, which cannot be played alone.
const DEFAULT_RIVALS: u16 = 3;

/// What a room may ask of the server.
#[derive(Debug)]
pub struct RoomLimits {
    /// Ends a sentence about one of them.
    scope: &'static str,
    side: u8,
    seats: u16,
    tick_ms: RangeInclusive<u16>,
}

/// For `main`, and any room of an embedded server.
pub const HOST_ROOM: RoomLimits = RoomLimits {
    scope: "",
    side: MAX_SIDE,
    seats: 500,
    tick_ms: MIN_TICK_MS..=1000,
};
/// For a room made over the network.
pub const GUEST_ROOM: RoomLimits = RoomLimits {
    scope: " in a room that a client makes",
    side: 100,
    seats: 32,
    tick_ms: MIN_GUEST_TICK_MS..=1000,
};

/// Fills in the defaults and checks the limits.
pub fn resolve(
    options: &RoomOptions,
    limits: &RoomLimits,
    solo: bool,
) -> Result<Settings, Invalid> {
    check_match_ranges(options)?;
    let mut settings = options.applied_to(&Settings {
        solo,
        ..Settings::default()
    });
    check_map(&settings)?;
    let has_rounds = modes::rules_for(&settings.mode)?.has_rounds() || settings.has_matches();
    let max_seats = limits.seats.min(settings.max_seats());

    if solo && has_rounds && options.bots.is_none() {
        settings.bots = DEFAULT_RIVALS.min(max_seats - 1);
    }
    let seats_needed = settings.bots.saturating_add(1);
    if solo {
        settings.seats = seats_needed.min(max_seats);
    } else if options.seats.is_none() {
        settings.seats = seats_needed.max(Settings::DEFAULT_SEATS).min(max_seats);
    }
    if settings.has_matches() && options.round_secs.is_none() {
        settings.round_secs = Settings::DEFAULT_ROUND_SECS;
    }

    check_limits(&settings, limits, max_seats)?;
    check_match(&settings)?;
    let mode = &settings.mode;
    require!(
        mode.allows_wrap() || !settings.wrap,
        "{mode} needs its walls; leave out --wrap"
    );
    let contest = if settings.has_matches() {
        "a match"
    } else {
        mode.name()
    };
    require!(
        !has_rounds || settings.seats > 1,
        "{contest} needs two snakes; make room for a second with --bots, --seats or --size"
    );
    Ok(settings)
}

/// A room's settings with the changes that its owner asks for. There, 0 teams means none.
pub fn change(
    current: &Settings,
    changes: &RoomOptions,
    limits: &RoomLimits,
) -> Result<Settings, Invalid> {
    check_match_ranges(&RoomOptions {
        teams: changes.teams.filter(|&teams| teams > 0),
        ..changes.clone()
    })?;
    let asked = changes.applied_to(current);
    let settings = resolve(&asked.into(), limits, current.solo)?;
    Ok(Settings {
        private: current.private,
        ..settings
    })
}

fn check_map(settings: &Settings) -> Result<(), Invalid> {
    let Some(map) = &settings.map else {
        return Ok(());
    };
    let Some(layout) = map.layout() else {
        let names: Vec<String> = Map::choices().iter().map(Map::to_string).collect();
        return Err(Invalid(format!(
            "the server has no map called {map}, and only its host can give it a file; choose from {}",
            names.join(", ")
        )));
    };
    require!(
        layout.size == settings.size,
        "the map {map} is {}; leave out --size, or the map",
        layout.size
    );
    Ok(())
}

pub fn check_match_ranges(options: &RoomOptions) -> Result<(), Invalid> {
    for (flag, value, range) in [
        ("--first-to", options.first_to, FIRST_TO),
        ("--teams", options.teams, TEAMS),
        ("--round-secs", options.round_secs, ROUND_SECS),
    ] {
        require!(
            value.is_none_or(|value| range.contains(&value)),
            "{flag} is from {} to {}",
            range.start(),
            range.end()
        );
    }
    Ok(())
}

fn check_match(settings: &Settings) -> Result<(), Invalid> {
    for (flag, value) in [
        ("--teams", settings.teams),
        ("--round-secs", settings.round_secs),
    ] {
        require!(
            value == 0 || settings.has_matches(),
            "{flag} is only for a match; add --first-to"
        );
    }
    require!(
        settings.teams <= settings.seats,
        "{} teams need at least that many seats",
        settings.teams
    );
    Ok(())
}

fn check_limits(settings: &Settings, limits: &RoomLimits, max_seats: u16) -> Result<(), Invalid> {
    let RoomLimits { scope, side, .. } = limits;
    let size = settings.size;
    require!(
        size.rows().max(size.cols()) <= i16::from(*side),
        "--size is at most {side}x{side}{scope}"
    );
    require!(
        limits.tick_ms.contains(&settings.tick_ms),
        "--tick-ms is from {} to {}{scope}",
        limits.tick_ms.start(),
        limits.tick_ms.end()
    );
    require!(
        (1..=max_seats).contains(&settings.seats),
        "--seats is from 1 to {max_seats} on a {size} board{scope}"
    );
    // Bots give up their seats to newcomers, but a solo game has none.
    let max_bots = if settings.solo {
        settings.seats - 1
    } else {
        settings.seats
    };
    require!(
        settings.bots <= max_bots,
        "--bots is at most {max_bots} with these seats on a {size} board"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use snake_protocol::{BoardSize, Mode};

    use super::*;

    fn options(side: u8, seats: Option<u16>, tick_ms: u16) -> RoomOptions {
        RoomOptions {
            size: Some(BoardSize::of(side, side)),
            seats,
            tick_ms: Some(tick_ms),
            ..RoomOptions::default()
        }
    }

    #[test]
    fn each_room_limit_admits_its_edge_and_nothing_past_it() {
        for (limits, side, seats, tick_ms, refusal) in [
            (&HOST_ROOM, 250, 500, 10, None),
            (&HOST_ROOM, 250, 501, 10, Some("--seats")),
            (&HOST_ROOM, 250, 500, 9, Some("--tick-ms")),
            (&HOST_ROOM, 8, 4, 1000, None),
            (&HOST_ROOM, 8, 5, 1000, Some("--seats")),
            (&HOST_ROOM, 8, 0, 1000, Some("--seats")),
            (&HOST_ROOM, 8, 4, 1001, Some("--tick-ms")),
            (&GUEST_ROOM, 100, 32, 50, None),
            (&GUEST_ROOM, 101, 32, 50, Some("--size")),
            (&GUEST_ROOM, 100, 33, 50, Some("--seats")),
            (&GUEST_ROOM, 100, 32, 49, Some("--tick-ms")),
        ] {
            let error = resolve(&options(side, Some(seats), tick_ms), limits, false).err();
            let flag = error.as_ref().and_then(|error| error.0.split(' ').next());
            assert_eq!(flag, refusal, "{side} {seats} {tick_ms}");
        }
    }

    #[test]
    fn default_seats_shrink_to_the_board_and_grow_for_bots() {
        let seats = |options: RoomOptions| resolve(&options, &HOST_ROOM, false).unwrap().seats;
        assert_eq!(
            [4, 8, 20].map(|side| seats(options(side, None, 100))),
            [1, 4, 8]
        );
        assert_eq!(
            seats(RoomOptions {
                bots: Some(12),
                ..RoomOptions::default()
            }),
            13
        );
    }

    #[test]
    fn royale_has_walls_and_rivals() {
        let royale = RoomOptions {
            mode: Some(Mode::Royale),
            ..RoomOptions::default()
        };
        let solo = resolve(&royale, &HOST_ROOM, true).unwrap();
        assert_eq!(solo.bots, 3);
        assert_eq!(solo.seats, 4);
        let wrapped = RoomOptions {
            wrap: Some(true),
            ..royale.clone()
        };
        assert!(resolve(&wrapped, &HOST_ROOM, false).is_err());
        let alone = RoomOptions {
            bots: Some(0),
            ..royale
        };
        assert!(resolve(&alone, &HOST_ROOM, true).is_err());
    }

    #[test]
    fn each_match_limit_admits_its_edge_and_nothing_past_it() {
        for (first_to, teams, round_secs, refusal) in [
            (Some(1), Some(2), Some(10), None),
            (Some(20), Some(4), Some(600), None),
            (Some(0), None, None, Some("--first-to is from 1 to 20")),
            (Some(21), None, None, Some("--first-to is from 1 to 20")),
            (Some(3), Some(0), None, Some("--teams is from 2 to 4")),
            (Some(3), Some(1), None, Some("--teams is from 2 to 4")),
            (Some(3), Some(5), None, Some("--teams is from 2 to 4")),
            (
                Some(3),
                None,
                Some(9),
                Some("--round-secs is from 10 to 600"),
            ),
            (
                Some(3),
                None,
                Some(601),
                Some("--round-secs is from 10 to 600"),
            ),
            (
                None,
                Some(2),
                None,
                Some("--teams is only for a match; add --first-to"),
            ),
        ] {
            let options = RoomOptions {
                first_to,
                teams,
                round_secs,
                ..RoomOptions::default()
            };
            let error = resolve(&options, &GUEST_ROOM, false).err();
            assert_eq!(error.as_ref().map(|error| error.0.as_str()), refusal);
        }
    }

    #[test]
    fn what_a_menu_is_told_of_each_mode_is_what_its_rules_say() {
        for mode in Mode::all() {
            let has_rounds = modes::rules_for(&mode).unwrap().has_rounds();
            assert_eq!(mode.has_timed_rounds(), !has_rounds, "{mode}");
        }
    }

    #[test]
    fn a_map_sets_the_size_and_its_floor_the_seats() {
        let map = Map::from_drawing("small", &"....####\n".repeat(8)).unwrap();
        let on_map = RoomOptions {
            map: Some(map),
            ..RoomOptions::default()
        };
        let settings = resolve(&on_map, &GUEST_ROOM, false).unwrap();
        assert_eq!((settings.size, settings.seats), (BoardSize::of(8, 8), 2));

        let resized = options(9, None, 100);
        let refusal = change(&settings, &resized, &GUEST_ROOM).unwrap_err().0;
        assert!(refusal.contains("is 8x8; leave out --size"), "{refusal}");
        let without_map = RoomOptions {
            map: Some(Map::none()),
            ..resized
        };
        assert_eq!(
            change(&settings, &without_map, &GUEST_ROOM).unwrap().map,
            None
        );
    }

    #[test]
    fn asking_for_nothing_gives_the_default_settings() {
        assert_eq!(
            resolve(&RoomOptions::default(), &GUEST_ROOM, false),
            Ok(Settings::default())
        );
    }
}
