//! The Snake server without a network: the rules, the rooms that play by them, and the sessions that
//! join byte streams to those rooms. `snake-server` puts it behind a port, and a client that is
//! offline runs it in its own process.
//!
//! These items serve the sibling crates and may change in any release. The stable interfaces are
//! the command line and the wire protocol.
#![doc(hidden)]

pub mod admin;
pub mod admission;
pub mod bot;
pub mod budget;
mod config;
mod dismissals;
pub mod game;
pub mod moderation;
mod origin;
mod overflow;
mod protected_names;
mod pulse;
pub mod rating;
pub mod room;
mod room_registry;
pub mod round;
pub mod scoring;
mod services;
mod session;
mod session_registry;
pub mod settings;
mod shared_answer;
mod shared_room;
mod slots;
mod standings;
pub mod stats;
pub mod store;
mod store_sync;

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
    time::Duration,
};

use snake_protocol::Text;
use tokio::{
    io::{AsyncRead, AsyncWrite, DuplexStream},
    runtime::Handle,
    time::Instant,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use admin::Admin;
use admission::Admission;
pub use config::Config;
pub use origin::{Arrival, Origin, Via};
use protected_names::ProtectedNames;
use room_registry::RoomRegistry;
use services::Services;
use session_registry::SessionRegistry;
use shared_answer::SharedAnswer;
use slots::Slots;
use stats::{RefusalKind, Stats};
use store::{SavedGames, ScoreStore};

/// How long a stopping server waits for its clients to hear of it.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
/// A socket would hold this much for a client that has stalled.
const PIPE_BYTES: usize = 64 << 10;

pub struct Engine {
    services: Arc<Services>,
    /// Every session and every room.
    tasks: TaskTracker,
    /// Where they run, whichever thread a door is on.
    runtime: Handle,
}

impl Engine {
    /// Must be called inside a tokio runtime.
    pub fn start(config: Config) -> Self {
        let tasks = TaskTracker::new();
        let shutdown = CancellationToken::new();
        let scores = Arc::new(ScoreStore::start(&config));
        let stats = Arc::new(Stats::default());
        let services = Services {
            sessions: SessionRegistry::default(),
            slots: Slots::default(),
            admission: Admission::new(&config),
            saved_games: SavedGames::start(&config),
            protected_names: ProtectedNames::new(&config, scores.clone()),
            network_address: config.network_address.clone(),
            ssh_port: config.ssh_port,
            web_page: config.web_page.clone(),
            rooms: RoomRegistry::new(
                config,
                scores.clone(),
                stats.clone(),
                tasks.clone(),
                shutdown.clone(),
            ),
            stats,
            scores,
            room_list: SharedAnswer::default(),
            score_list: SharedAnswer::default(),
            match_list: SharedAnswer::default(),
            standings: SharedAnswer::default(),
            shutdown,
        };
        Self {
            services: Arc::new(services),
            tasks,
            runtime: Handle::current(),
        }
    }

    /// Reads the bans and the protected names, and from then on follows changes to `scores.db`. A
    /// server calls it before its first connection. The error is a warning, since it goes on trying.
    pub async fn follow_store(&self) -> Result<(), Text> {
        store_sync::start(self.services.clone()).await
    }

    /// Counts a new connection against the limits, until the result and its clones are dropped.
    pub fn admit(&self, address: IpAddr, via: Via) -> Arrival {
        let permit = self.services.admission.connections.try_acquire(address);
        if permit.is_err() {
            self.stats().refusals(RefusalKind::Full).add(1);
        }
        Arrival {
            origin: Origin {
                address,
                via,
                encrypted: via == Via::Ssh,
            },
            guessers: vec![address],
            at: Instant::now(),
            permit: permit.map(Arc::new),
        }
    }

    /// Serves one connection, of any kind, in a task of its own.
    pub fn serve(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        arrival: Arrival,
    ) {
        let session = session::serve(self.services.clone(), stream, arrival);
        self.tasks.spawn_on(session, &self.runtime);
    }

    /// Serves a client in this process, and returns its end of the pipe.
    pub fn connect(&self, arrival: Arrival) -> DuplexStream {
        let (client_end, server_end) = tokio::io::duplex(PIPE_BYTES);
        self.serve(server_end, arrival);
        client_end
    }

    /// The same, for the person whose process this is. Nobody else's wrong guesses keep them out.
    pub fn connect_host(&self) -> DuplexStream {
        self.connect(Arrival {
            guessers: Vec::new(),
            ..self.admit(Ipv4Addr::LOCALHOST.into(), Via::Tcp)
        })
    }

    /// For work on the ticks' thread that comes in bursts. Before each of its steps, any tick that
    /// is due runs.
    pub async fn between_ticks<T>(&self, work: impl Future<Output = T>) -> T {
        self.services.slots.run(work).await
    }

    /// Returns once the ticks' thread has had time to answer.
    pub async fn ping(&self) {
        // This fails only if that thread has ended, and then it never will answer.
        if self.runtime.spawn(async {}).await.is_err() {
            std::future::pending::<()>().await;
        }
    }

    pub fn admin(&self) -> Admin {
        Admin(self.services.clone())
    }

    /// How many times the default number of people the host expects from one address.
    pub fn crowd_factor(&self) -> u32 {
        self.services.admission.crowd_factor
    }

    pub fn stats(&self) -> &Stats {
        &self.services.stats
    }

    /// This counts the clients who are in rooms and came this way.
    pub fn clients(&self, via: Via) -> usize {
        let entries = self.services.sessions.all().into_iter();
        let connected = entries.filter(|entry| entry.is_connected());
        connected.filter(|entry| entry.origin.via == via).count()
    }

    pub fn rooms(&self) -> usize {
        self.services.rooms.all().len()
    }

    pub fn failed_writes(&self) -> u64 {
        self.services.scores.failed_writes.get() + self.services.saved_games.failed_writes.get()
    }

    /// Saves every room as it is now, for the next run of the server. It is the first step in
    /// stopping, so that those who are then shown out keep their places.
    pub fn freeze_rooms(&self) {
        for room in self.services.rooms.all() {
            room.with_open(room::Room::save);
        }
        self.services.rooms.store.freeze();
    }

    /// Ends every run, tells every client, and waits for the scores to be written. If the last of
    /// them could not be, says why.
    pub async fn stop(&self) -> Option<Text> {
        self.freeze_rooms();
        self.services.shutdown.cancel();
        self.tasks.close();
        // Only a client that has stopped reading takes longer.
        let _ = tokio::time::timeout(SHUTDOWN_GRACE, self.tasks.wait()).await;
        self.close_store().await
    }

    /// Writes the scores that are waiting, and none after them.
    pub async fn close_store(&self) -> Option<Text> {
        self.services.scores.close().await
    }
}
