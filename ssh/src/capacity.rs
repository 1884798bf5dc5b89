//! How many visitors the door takes, and how large a window each gets. It draws all their screens
//! ten times a second, and each cell costs it time and memory.

use std::net::IpAddr;

use clap::value_parser;
use snake_client::view::WindowSize;
use snake_engine::budget::{Budget, Permit};
use snake_protocol::{Reason, Refusal};

const DEFAULT_MAX_VISITORS: u32 = 256;
/// Every visitor may have a standard window. Larger ones share this many more cells for each place.
const SPARE_CELLS_PER_PLACE: u32 = 1000;
/// A window is drawn within the first of these that there are cells to spare for.
const LARGER_WINDOWS: [WindowSize; 2] = [
    WindowSize {
        cols: 240,
        rows: 80,
    },
    WindowSize {
        cols: 120,
        rows: 36,
    },
];

// (A doc comment would become help text.)
#[derive(clap::Args)]
pub struct SshFlags {
    /// The most SSH visitors at once
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = DEFAULT_MAX_VISITORS)]
    pub max_ssh_visitors: u32,
}

pub struct Capacity {
    places: Budget,
    spare_cells: Budget,
}

/// One visitor's share, which goes back when this is dropped.
pub struct Place {
    _place: Permit,
    spare_cells: Permit,
}

impl Capacity {
    pub fn new(max_visitors: u32) -> Self {
        let cells = max_visitors.saturating_mul(SPARE_CELLS_PER_PLACE);
        Self {
            places: Budget::new(max_visitors, max_visitors),
            spare_cells: Budget::new(cells, cells),
        }
    }

    pub fn admit(&self, from: IpAddr) -> Result<Place, Refusal> {
        let why = "the SSH door is full; try again later, or join with snake-client";
        let place = self.places.try_take(from, 1);
        Ok(Place {
            _place: place.map_err(|_| Reason::Unavailable.because(why))?,
            spare_cells: self.spare_cells.empty_permit(from),
        })
    }
}

impl Place {
    /// The part of a window of this size that will be drawn.
    pub fn fit_window(&mut self, cols: u32, rows: u32) -> WindowSize {
        let cut_to = |most: WindowSize| WindowSize {
            cols: cols.min(most.cols.into()) as u16,
            rows: rows.min(most.rows.into()) as u16,
        };
        let cells = |window: WindowSize| u32::from(window.cols) * u32::from(window.rows);
        for window in LARGER_WINDOWS.map(cut_to) {
            let extra = cells(window).saturating_sub(cells(WindowSize::STANDARD));
            if self.spare_cells.try_resize(extra).is_ok() {
                return window;
            }
        }
        self.spare_cells.release();
        cut_to(WindowSize::STANDARD)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_shrink_as_the_door_fills_and_grow_again_when_there_is_room() {
        let capacity = Capacity::new(20);
        let admit = || capacity.admit([127, 0, 0, 1].into());
        let mut places: Vec<Place> = (0..20).map(|_| admit().unwrap()).collect();
        assert!(admit().is_err());
        let widen = |place: &mut Place| place.fit_window(60_000, 60_000).cols;
        let widths: Vec<u16> = places.iter_mut().map(widen).collect();
        assert_eq!(widths[..4], [240, 120, 80, 80]);

        places.remove(0);
        assert_eq!(widen(&mut places[5]), 240);
        assert!(admit().is_ok());
    }
}
