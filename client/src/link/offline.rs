//! The server inside the client's own process. No other part of the client knows of its crate.

use std::{net::Ipv4Addr, path::PathBuf, sync::Arc};

use snake_server::{Config, Server};

use super::Route;

const PIPE_BYTES: usize = 64 * 1024;

pub struct Embedded(Arc<Server>);

impl Embedded {
    pub fn start(data_dir: PathBuf, seed: Option<u64>) -> Self {
        Self(Server::start(Config {
            seed,
            embedded: true,
            ..Config::new(data_dir)
        }))
    }

    pub fn route(&self) -> Route {
        let server = self.0.clone();
        Route::Pipe(Arc::new(move || {
            let (ours, theirs) = tokio::io::duplex(PIPE_BYTES);
            server.serve(theirs, Ipv4Addr::LOCALHOST.into());
            ours
        }))
    }

    /// Waits for the last scores to be written, and warns if they were not.
    pub async fn stop(self) {
        if let Some(why) = self.0.stop().await {
            snake_cli::warn(format_args!("warning: your score was not saved: {why}"));
        }
    }
}
