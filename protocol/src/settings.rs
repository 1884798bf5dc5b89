//! How a room is set up: what people ask for, and what that comes to within the limits.

use std::{str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{
    Board, BoardSize, Invalid, choose,
    limits::{CELLS_PER_SEAT, RoomLimits},
    require,
};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    #[default]
    Classic,
    Speed,
    Stone,
    Royale,
}

impl FromStr for Mode {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        choose(text, Self::VARIANTS)
    }
}

// Room settings as asked for, on a command line or the wire; what is left out takes its default.
// (A doc comment here would become the programs' help text.)
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "Room settings")]
pub struct Wishes {
    /// classic, speed, stone or royale [default: classic]
    #[arg(long)]
    pub mode: Option<Mode>,
    /// The board [default: 20x30]
    #[arg(long, value_name = "ROWSxCOLS")]
    pub size: Option<BoardSize>,
    /// How many play at once; the rest wait in line [default: 8, fewer on a small board]
    #[arg(long, value_name = "N")]
    pub seats: Option<u16>,
    /// Bots to put in free seats [default: 0; 3 in solo royale]
    #[arg(long, value_name = "N")]
    pub bots: Option<u16>,
    /// Milliseconds between moves [default: 100]
    #[arg(long, value_name = "MS")]
    pub tick_ms: Option<u16>,
    /// Open the walls: leave by one side and come back by the other
    #[arg(long)]
    pub wrap: bool,
}

impl Wishes {
    /// Fills in the defaults and checks the limits.
    pub fn settle(self, limits: &RoomLimits, solo: bool) -> Result<Settings, Invalid> {
        let mode = self.mode.unwrap_or_default();
        let size = self.size.unwrap_or(Settings::DEFAULT_SIZE);
        let tick_ms = self.tick_ms.unwrap_or(Settings::DEFAULT_TICK_MS);
        let RoomLimits {
            scope,
            side,
            tick_ms: ref ticks,
            ..
        } = *limits;
        require!(
            size.rows().max(size.cols()) <= side.into(),
            "--size is at most {side}x{side}{scope}"
        );
        require!(
            ticks.contains(&tick_ms),
            "--tick-ms is from {} to {}{scope}",
            ticks.start(),
            ticks.end()
        );

        let royale = mode == Mode::Royale;
        let most = limits.seats.min((size.area() / CELLS_PER_SEAT) as u16);
        let bots = self
            .bots
            .unwrap_or(if solo && royale { 3.min(most - 1) } else { 0 });
        let seats = match self.seats {
            _ if solo => bots.saturating_add(1).min(most),
            Some(seats) => seats,
            None => bots
                .saturating_add(1)
                .max(Settings::DEFAULT_SEATS)
                .min(most),
        };
        require!(
            (1..=most).contains(&seats),
            "--seats is from 1 to {most} on a {size} board{scope}"
        );
        let room_for = seats - u16::from(solo);
        require!(
            bots <= room_for,
            "--bots is at most {room_for} with these seats on a {size} board"
        );
        require!(
            !(royale && self.wrap),
            "royale needs its walls; leave out --wrap"
        );
        require!(
            !royale || seats > 1,
            "royale needs two snakes; make room for a second with --bots, --seats or --size"
        );
        Ok(Settings {
            mode,
            size,
            seats,
            bots,
            tick_ms,
            wrap: self.wrap,
            solo,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub mode: Mode,
    pub size: BoardSize,
    pub seats: u16,
    pub bots: u16,
    pub tick_ms: u16,
    pub wrap: bool,
    /// For one person, who may pause and restart it.
    pub solo: bool,
}

impl Settings {
    pub const DEFAULT_SIZE: BoardSize = BoardSize::of(20, 30);
    pub const DEFAULT_SEATS: u16 = 8;
    pub const DEFAULT_TICK_MS: u16 = 100;

    pub fn board(&self) -> Board {
        Board {
            size: self.size,
            wrap: self.wrap,
        }
    }

    pub fn tick(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{GUEST_ROOM, HOST_ROOM};

    fn wishes(side: u8, seats: Option<u16>, tick_ms: u16) -> Wishes {
        Wishes {
            size: Some(BoardSize::of(side, side)),
            seats,
            tick_ms: Some(tick_ms),
            ..Wishes::default()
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
            let error = wishes(side, Some(seats), tick_ms)
                .settle(limits, false)
                .err();
            let flag = error.as_ref().and_then(|error| error.0.split(' ').next());
            assert_eq!(flag, refusal, "{side} {seats} {tick_ms}");
        }
    }

    #[test]
    fn default_seats_shrink_to_the_board_and_grow_for_bots() {
        let seats = |wishes: Wishes| wishes.settle(&HOST_ROOM, false).unwrap().seats;
        assert_eq!(
            [4, 8, 20].map(|side| seats(wishes(side, None, 100))),
            [1, 4, 8]
        );
        assert_eq!(
            seats(Wishes {
                bots: Some(12),
                ..Wishes::default()
            }),
            13
        );
    }

    #[test]
    fn royale_has_walls_and_rivals() {
        let royale = Wishes {
            mode: Some(Mode::Royale),
            ..Wishes::default()
        };
        let solo = royale.settle(&HOST_ROOM, true).unwrap();
        assert_eq!((solo.bots, solo.seats), (3, 4));
        assert!(
            Wishes {
                wrap: true,
                ..royale
            }
            .settle(&HOST_ROOM, false)
            .is_err()
        );
        assert!(
            Wishes {
                bots: Some(0),
                ..royale
            }
            .settle(&HOST_ROOM, true)
            .is_err()
        );
    }
}
