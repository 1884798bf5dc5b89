//! The flag for overflow rooms.

use snake_protocol::RoomOptions;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

// (A doc comment would become help text.)
#[derive(Clone, clap::Args)]
pub struct OverflowFlag {
    /// When `main` is full, seat people in copies of it [default: on, unless you give --seats,
    /// --first-to or --party]
    #[arg(
        long,
        value_name = "on|off",
        ignore_case = true,
        hide_possible_values = true
    )]
    overflow: Option<Switch>,
}

impl OverflowFlag {
    /// A host who chooses the seats, or holds matches, wants everyone in one room.
    pub fn is_on(&self, main: &RoomOptions) -> bool {
        match self.overflow {
            Some(switch) => switch == Switch::On,
            None => main.seats.is_none() && !main.asks_for_matches(),
        }
    }
}
