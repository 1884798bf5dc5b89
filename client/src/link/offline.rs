//! The engine inside the client's own process. No other part of the client knows of its crate.

use std::{net::Ipv4Addr, path::PathBuf, sync::Arc};

use snake_engine::{Config, Engine, Via, settings};
use snake_protocol::{Invalid, Map, RoomOptions, settings::HOST_ROOM};

use super::endpoint::Route;

pub struct EmbeddedServer(Arc<Engine>);

impl EmbeddedServer {
    pub fn start(data_dir: PathBuf, seed: Option<u64>, own_map: Option<Map>) -> Self {
        let config = Config {
            own_map,
            seed,
            embedded: true,
            ..Config::new(data_dir)
        };
        Self(Arc::new(Engine::start(config)))
    }

    pub fn route(&self) -> Route {
        let engine = self.0.clone();
        Route::Pipe(Arc::new(move || {
            engine.connect(engine.admit(Ipv4Addr::LOCALHOST.into(), Via::Tcp))
        }))
    }

    /// Waits for the last scores to be written, and warns if they were not.
    pub async fn stop(self) {
        if let Some(why) = self.0.stop().await {
            snake_cli::warn(format_args!("warning: your score was not saved: {why}"));
        }
    }
}

/// Fails for options that not even a host could have.
pub fn check_options(options: &RoomOptions, solo: bool) -> Result<(), Invalid> {
    // A map that is only a name may be one that the server's host has given it.
    let options = RoomOptions {
        map: options.map.clone().filter(|map| map.layout().is_some()),
        ..options.clone()
    };
    settings::resolve(&options, &HOST_ROOM, solo)?;
    Ok(())
}
