//! What a build without the `offline` feature has in place of servers of its own.

use std::path::PathBuf;

use snake_cli::Address;
use snake_protocol::{Invalid, Map, Password, Reason, RoomOptions, Target, Text};

use crate::link::Route;

#[derive(Clone, clap::Args)]
pub struct HostFlags;

pub struct OwnServers;

impl OwnServers {
    pub fn new(_: PathBuf, _: Option<u64>, _: Option<Map>, _: HostFlags) -> Self {
        Self
    }

    pub fn offline(&mut self) -> anyhow::Result<Route> {
        Err(refusal())
    }

    pub async fn host(
        &mut self,
        _: &RoomOptions,
        _: Option<Password>,
    ) -> anyhow::Result<(Route, Address, Option<Text>)> {
        Err(refusal())
    }

    pub fn offer_next_address(&self) -> bool {
        false
    }

    pub fn freeze_hosted_rooms(&self) {}

    pub async fn stop_hosting(&mut self) -> anyhow::Result<()> {
        Ok(())
    }

    pub async fn stop(self) {}
}

fn refusal() -> anyhow::Error {
    let why = "this build has no server of its own; name one";
    Reason::Usage.because(why).into()
}

/// The server checks them.
pub fn check_options(_: &RoomOptions, _: Option<&Target>, _: bool) -> Result<(), Invalid> {
    Ok(())
}
