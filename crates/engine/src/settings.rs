//! From the options that someone asks for to a room's settings: the defaults, and then each
//! setting's own check.

use snake_protocol::{
    Invalid, RoomOptions, Settings,
    settings::{Proposal, RoomLimits, SETTINGS},
};

use crate::game::modes;

/// In a solo game of rounds, which cannot be played alone.
const DEFAULT_RIVALS: u16 = 3;

/// The settings of a new room.
pub fn resolve(asked: &RoomOptions, limits: &RoomLimits, solo: bool) -> Result<Settings, Invalid> {
    let settings = with_defaults(asked, limits, solo);
    check(asked, &settings, limits)?;
    Ok(settings)
}

/// A room's settings with the changes that its owner asks for. There, 0 teams means none.
pub fn change(
    current: &Settings,
    changes: &RoomOptions,
    limits: &RoomLimits,
) -> Result<Settings, Invalid> {
    let changed = RoomOptions::from(changes.applied_to(current));
    let settings = Settings {
        private: current.private,
        ..with_defaults(&changed, limits, current.solo)
    };
    let asked = RoomOptions {
        teams: changed.teams,
        ..changes.clone()
    };
    check(&asked, &settings, limits)?;
    Ok(settings)
}

fn with_defaults(asked: &RoomOptions, limits: &RoomLimits, solo: bool) -> Settings {
    let mut settings = asked.applied_to(&Settings {
        solo,
        ..Settings::default()
    });
    if asked.seats.is_none() && settings.bots > Settings::default().max_seats() {
        settings.seats = settings.bots.saturating_add(1);
    }
    if settings.is_hall() && !solo && asked.size.is_none() && settings.map.is_none() {
        settings.size = limits.hall_for(settings.seats);
    }
    let max_seats = limits.max_seats(&settings);
    if solo && settings.has_rounds() && asked.bots.is_none() {
        settings.bots = DEFAULT_RIVALS.min(max_seats - 1);
    }
    let seats_needed = settings.bots.saturating_add(1);
    if solo {
        settings.seats = seats_needed.min(max_seats);
    } else if asked.seats.is_none() {
        settings.seats = seats_needed.max(Settings::DEFAULT_SEATS).min(max_seats);
    }
    if settings.has_matches() && asked.round_secs.is_none() {
        settings.round_secs = settings.default_round_secs();
    }
    settings
}

fn check(asked: &RoomOptions, settings: &Settings, limits: &RoomLimits) -> Result<(), Invalid> {
    modes::rules_for(&settings.mode)?;
    let proposal = Proposal {
        asked,
        settings,
        limits,
    };
    for setting in SETTINGS {
        (setting.check)(&proposal)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use snake_protocol::{
        BoardSize, Map, Mode,
        settings::{GUEST_ROOM, HOST_ROOM, name_settings},
    };

    use super::*;

    fn on_command_line(Invalid(why): Invalid) -> String {
        name_settings(why, "--")
    }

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
            (&HOST_ROOM, 250, 1000, 10, None),
            (&HOST_ROOM, 250, 1001, 10, Some("--seats")),
            (&HOST_ROOM, 250, 1000, 9, Some("--tick-ms")),
            (&HOST_ROOM, 8, 4, 1000, None),
            (&HOST_ROOM, 8, 5, 1000, Some("--seats")),
            (&HOST_ROOM, 8, 0, 1000, Some("--seats")),
            (&HOST_ROOM, 8, 4, 1001, Some("--tick-ms")),
            (&GUEST_ROOM, 100, 200, 50, None),
            (&GUEST_ROOM, 101, 200, 50, Some("--size")),
            (&GUEST_ROOM, 100, 201, 50, Some("--seats")),
            (&GUEST_ROOM, 100, 200, 49, Some("--tick-ms")),
        ] {
            let error = resolve(&options(side, Some(seats), tick_ms), limits, false).err();
            let error = error.map(on_command_line);
            let flag = error.as_ref().and_then(|error| error.split(' ').next());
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
    fn a_hall_gets_a_board_to_suit_unless_it_is_given_one() {
        let size = |seats, size, limits| {
            let options = RoomOptions {
                seats: Some(seats),
                size,
                ..RoomOptions::default()
            };
            match resolve(&options, limits, false) {
                Ok(settings) => settings.size.to_string(),
                Err(why) => on_command_line(why),
            }
        };
        let of_bots = RoomOptions {
            bots: Some(100),
            ..RoomOptions::default()
        };
        assert_eq!(resolve(&of_bots, &HOST_ROOM, false).unwrap().seats, 101);
        assert_eq!(size(37, None, &GUEST_ROOM), "20x30");
        assert_eq!(size(38, None, &GUEST_ROOM), "44x44");
        assert_eq!(size(200, None, &GUEST_ROOM), "100x100");
        assert_eq!(size(1000, None, &HOST_ROOM), "224x224");
        assert_eq!(size(u16::MAX, None, &HOST_ROOM), "--seats is at most 1000");
        assert_eq!(
            size(201, None, &GUEST_ROOM),
            "--seats is at most 200 in a room that a client makes"
        );
        assert_eq!(
            size(38, Some(Settings::DEFAULT_SIZE), &HOST_ROOM),
            "--seats is from 1 to 37 on a 20x30 board"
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
            assert_eq!(error.map(on_command_line).as_deref(), refusal);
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
        let refusal = on_command_line(change(&settings, &resized, &GUEST_ROOM).unwrap_err());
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
