//! What the server lets one room have: its limits, the host's own map, and its part of the budgets.

use std::net::Ipv4Addr;

use snake_protocol::{Map, Reason, Refusal, RoomOptions, Settings, settings::RoomLimits};

use crate::budget::{Budget, Permit, Shortfall};

pub struct Quota {
    pub limits: &'static RoomLimits,
    /// All its players are at one keyboard.
    pub is_offline: bool,
    /// It is a copy of `main`, and has the same rules.
    pub is_overflow: bool,
    pub own_map: Option<Map>,
    /// Those that the host has given `main`, which come out of no budget.
    pub free_bots: u16,
    pub bots: Permit,
    /// Its place among the rooms. `main` needs none.
    pub place: Option<Permit>,
}

impl Quota {
    /// For a room that shares no server with others.
    pub fn unshared(limits: &'static RoomLimits) -> Self {
        Self {
            limits,
            is_offline: false,
            is_overflow: false,
            own_map: None,
            free_bots: 0,
            bots: Budget::per_address(u32::MAX).empty_permit(Ipv4Addr::LOCALHOST.into()),
            place: None,
        }
    }

    /// A map comes from a client as a name. If that is the name of the host's own, this fills it in.
    pub fn with_own_map(&self, options: &RoomOptions) -> RoomOptions {
        let mut options = options.clone();
        if options.map == self.own_map {
            options.map.clone_from(&self.own_map);
        }
        options
    }

    /// Takes from the budget, or gives back to it, so as to have just the bots of these settings.
    pub fn pay_for(&mut self, settings: &Settings) -> Result<(), Refusal> {
        let bots = settings.bots.saturating_sub(self.free_bots);
        self.bots.try_resize(bots.into()).map_err(too_many_bots)
    }

    /// For a room that has closed.
    pub fn release(&mut self) {
        self.bots.release();
        self.place = None;
    }
}

fn too_many_bots(shortfall: Shortfall) -> Refusal {
    Reason::Unavailable.because(match shortfall {
        Shortfall::InAll { left } => {
            format!("the server has only {left} bots to spare; ask for fewer")
        }
        Shortfall::ForAddress { left } => {
            format!("your address has only {left} bots left of its share; ask for fewer")
        }
    })
}
