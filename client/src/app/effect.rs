//! What the app asks the driver to do.

use snake_protocol::{Intent, Name, NameCode, RoomOptions, StandingsQuery};

use super::preferences::Preferences;
use crate::link::{LinkId, destination::Destination};

#[derive(Debug)]
pub enum Effect {
    Send(LinkId, Intent),
    Host(RoomOptions),
    /// The host wants guests to be given another of the machine's addresses.
    OfferNextAddress,
    Dial(Box<Destination>),
    /// The player leaves a server that was hosted or dialled.
    GoOffline,
    /// The list has the matches of the public rooms, and of this one.
    ListMatches {
        private_room: Option<Name>,
    },
    ListStandings(StandingsQuery),
    Protect(Name, Option<NameCode>),
    Remember(Preferences),
    /// Any text is to be printed once the terminal is back to normal.
    Quit(anyhow::Result<Option<String>>),
}
