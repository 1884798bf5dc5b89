//! The Snake server without a network: the rules, the rooms that play by them, and the sessions that
//! join byte streams to those rooms. `snake-server` puts it behind a port, and a client that is
//! offline runs it in its own process.
//!
//! These items serve the sibling crates and may change in any release. The stable interfaces are
//! the command line and the wire protocol.
#![doc(hidden)]

pub mod admission;
pub mod bot;
mod config;
pub mod game;
mod lobby;
pub mod room;
mod session;
pub mod settings;
mod shared_answer;
mod shared_room;
pub mod store;

use std::{net::IpAddr, sync::Arc, time::Duration};

use snake_protocol::Text;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use admission::Admission;
pub use config::Config;
use lobby::Lobby;
use session::Services;
use shared_answer::SharedAnswer;
use store::{SavedGames, Scores};

/// How long a stopping server waits for its clients to hear of it.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

pub struct Engine {
    services: Arc<Services>,
    /// Every session and every room.
    tasks: TaskTracker,
}

impl Engine {
    /// Must be called inside a tokio runtime.
    pub fn start(config: Config) -> Self {
        let tasks = TaskTracker::new();
        let shutdown = CancellationToken::new();
        let scores = Arc::new(Scores::start(&config));
        let services = Services {
            admission: Admission::new(&config),
            saved_games: SavedGames::start(&config),
            network_address: config.network_address.clone(),
            lobby: Lobby::new(config, scores.clone(), tasks.clone(), shutdown.clone()),
            scores,
            room_list: SharedAnswer::default(),
            score_list: SharedAnswer::default(),
            shutdown,
        };
        Self {
            services: Arc::new(services),
            tasks,
        }
    }

    /// Serves one connection, of any kind, in a task of its own.
    pub fn serve(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        from: IpAddr,
    ) {
        self.tasks
            .spawn(session::serve(self.services.clone(), stream, from));
    }

    /// Ends every run, tells every client, and waits for the scores to be written. If the last of
    /// them could not be, says why.
    pub async fn stop(&self) -> Option<Text> {
        self.services.shutdown.cancel();
        self.tasks.close();
        // Only a client that has stopped reading takes longer.
        let _ = tokio::time::timeout(SHUTDOWN_GRACE, self.tasks.wait()).await;
        self.services.scores.flush().await
    }
}
