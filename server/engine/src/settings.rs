//! From the options that someone asks for to a room's settings: the defaults and the limits.

use std::ops::RangeInclusive;

use snake_protocol::{Invalid, RoomOptions, Settings, limits::MAX_SIDE, require};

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
    tick_ms: 10..=1000,
};
/// For a room made over the network.
pub const GUEST_ROOM: RoomLimits = RoomLimits {
    scope: " in a room that a client makes",
    side: 100,
    seats: 32,
    tick_ms: 50..=1000,
};

/// Fills in the defaults and checks the limits.
pub fn resolve(
    options: &RoomOptions,
    limits: &RoomLimits,
    solo: bool,
) -> Result<Settings, Invalid> {
    let mut settings = options.applied_to(&Settings {
        solo,
        ..Settings::default()
    });
    let has_rounds = modes::rules_for(&settings.mode)?.has_rounds();
    let max_seats = limits.seats.min(settings.size.max_seats());

    if solo && has_rounds && options.bots.is_none() {
        settings.bots = DEFAULT_RIVALS.min(max_seats - 1);
    }
    let seats_needed = settings.bots.saturating_add(1);
    if solo {
        settings.seats = seats_needed.min(max_seats);
    } else if options.seats.is_none() {
        settings.seats = seats_needed.max(Settings::DEFAULT_SEATS).min(max_seats);
    }

    check_limits(&settings, limits, max_seats)?;
    let mode = &settings.mode;
    require!(
        mode.allows_wrap() || !settings.wrap,
        "{mode} needs its walls; leave out --wrap"
    );
    require!(
        !has_rounds || settings.seats > 1,
        "{mode} needs two snakes; make room for a second with --bots, --seats or --size"
    );
    Ok(settings)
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
            wrap: true,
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
    fn asking_for_nothing_gives_the_default_settings() {
        assert_eq!(
            resolve(&RoomOptions::default(), &GUEST_ROOM, false),
            Ok(Settings::default())
        );
    }
}
