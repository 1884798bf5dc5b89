//! What the server lets one room have: its limits, the host's own map, and its part of the budgets.

use std::{net::Ipv4Addr, time::Duration};

use snake_protocol::{Invalid, Map, Reason, Refusal, RoomOptions, Settings, settings::RoomLimits};

use super::members::ownership::Ownership;
use crate::{
    budget::{Budget, Permit, Shortfall},
    settings,
};

pub struct Quota {
    pub limits: &'static RoomLimits,
    /// All its players are at one keyboard.
    pub is_offline: bool,
    /// The host has chosen these for `main` and its copies. Any other room has none.
    pub hosts_settings: Option<Settings>,
    pub own_map: Option<Map>,
    /// The bots that the host has given `main` come out of no budget.
    pub free_bots: u16,
    pub bots: Permit,
    /// This is its place among the rooms. `main` needs none.
    pub place: Option<Permit>,
}

impl Quota {
    /// This quota is for a room that shares no server with others.
    pub fn unshared(limits: &'static RoomLimits) -> Self {
        Self {
            limits,
            is_offline: false,
            hosts_settings: None,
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

    pub fn resolve(&self, options: &RoomOptions, solo: bool) -> Result<Settings, Invalid> {
        settings::resolve(&self.with_own_map(options), self.limits, solo)
    }

    pub(super) fn first_ownership(&self) -> Ownership {
        let since = Duration::ZERO;
        match self.hosts_settings {
            Some(_) => Ownership::Server,
            None => Ownership::Unclaimed { since },
        }
    }

    /// Takes from the budget, or gives back to it, so as to have just the bots of these settings.
    pub fn pay_for(&mut self, settings: &Settings) -> Result<(), Refusal> {
        let bots = settings.bots.saturating_sub(self.free_bots);
        self.bots.try_resize(bots.into()).map_err(too_many_bots)
    }

    /// A room that has closed gives back all that it had.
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
