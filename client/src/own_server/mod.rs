//! The servers inside the client's own process: one for playing offline, and one for hosting. No
//! other part of the client knows of the server's crates.

mod flags;
mod hosted;

use std::{path::PathBuf, sync::Arc};

use anyhow::Context;
use snake_cli::Address;
use snake_engine::{Config, Engine, settings};
use snake_host::Log;
use snake_protocol::{
    Invalid, MAIN_ROOM, Map, Password, RoomOptions, Target, Text,
    settings::{HOST_ROOM, RoomLimits},
};

use crate::link::Route;
pub use flags::HostFlags;
use hosted::HostedServer;

const LOG_FILE: &str = "host.log";

pub struct OwnServers {
    /// What the two have in common.
    config: Config,
    flags: HostFlags,
    /// Each is started when it is first asked for.
    offline: Option<Arc<Engine>>,
    hosted: Option<HostedServer>,
    log: Option<Log>,
}

impl OwnServers {
    pub fn new(
        data_dir: PathBuf,
        seed: Option<u64>,
        own_map: Option<Map>,
        flags: HostFlags,
    ) -> Self {
        let config = Config {
            own_map,
            seed,
            ..Config::new(data_dir)
        };
        Self {
            config,
            flags,
            offline: None,
            hosted: None,
            log: None,
        }
    }

    pub fn offline(&mut self) -> anyhow::Result<Route> {
        let config = Config {
            embedded: true,
            ..self.config.clone()
        };
        let start = || Arc::new(Engine::start(config));
        Ok(pipe_to(self.offline.get_or_insert_with(start).clone()))
    }

    /// Returns the host's own way in, the address for everyone else, and any trouble with saving.
    pub async fn host(
        &mut self,
        main: &RoomOptions,
        password: Option<Password>,
    ) -> anyhow::Result<(Route, Address, Option<Text>)> {
        let config = Config {
            main: settings::resolve(main, &HOST_ROOM, false)?,
            overflows: self.flags.overflow.is_on(main),
            ..self.config.clone()
        };
        snake_cli::check_writable(&config.data_dir)?;
        self.start_log()?;
        let server = HostedServer::start(config, password, self.flags.clone()).await?;
        let route = pipe_to(server.engine.clone());
        let address = server.address.clone();
        let warning = server.warning.clone();
        self.hosted = Some(server);
        Ok((route, address, warning))
    }

    /// The log goes to a file, since the terminal has the game on it.
    fn start_log(&mut self) -> anyhow::Result<()> {
        if self.log.is_none() {
            let path = self.config.data_dir.join(LOG_FILE);
            // Another client may be hosting too, so nothing is cut off.
            let file = snake_cli::private_file().append(true).open(&path);
            let file = file.with_context(|| format!("cannot write {}", path.display()))?;
            self.log = Some(snake_host::log_to(file));
        }
        Ok(())
    }

    /// Returns false if the machine has no other.
    pub fn offer_next_address(&self) -> bool {
        self.hosted
            .as_ref()
            .is_some_and(|server| server.offer.choose_next())
    }

    pub fn freeze_hosted_rooms(&self) {
        if let Some(server) = &self.hosted {
            server.engine.freeze_rooms();
        }
    }

    pub async fn stop_hosting(&mut self) -> anyhow::Result<()> {
        match self.hosted.take() {
            Some(server) => server.stop().await,
            None => Ok(()),
        }
    }

    /// Waits for the last scores to be written, and warns if they were not.
    pub async fn stop(mut self) {
        if let Err(error) = self.stop_hosting().await {
            snake_cli::warn(format_args!("warning: {error:#}"));
        }
        if let Some(engine) = self.offline
            && let Some(why) = engine.stop().await
        {
            snake_cli::warn(format_args!("warning: your score was not saved: {why}"));
        }
    }
}

fn pipe_to(engine: Arc<Engine>) -> Route {
    Route::Pipe(Arc::new(move || engine.connect_host()))
}

/// Fails for options that not even a host could have. For a room on someone else's server, it then
/// names the limits that such a room has.
pub fn check_options(
    options: &RoomOptions,
    target: Option<&Target>,
    is_remote: bool,
) -> Result<(), Invalid> {
    // A map that is only a name may be one that the server's host has given it.
    let options = RoomOptions {
        map: options.map.clone().filter(|map| map.layout().is_some()),
        ..options.clone()
    };
    let solo = target == Some(&Target::Solo);
    let is_guest = is_remote && target != Some(&Target::public(MAIN_ROOM));
    if settings::resolve(&options, &HOST_ROOM, solo).is_err() {
        settings::resolve(&options, RoomLimits::of(!is_guest), solo)?;
    }
    Ok(())
}
