//! The Snake server: the rules, the rooms that play by them, and the connections to those rooms.
//!
//! These items serve the sibling crates and may change in any release. The stable interfaces are
//! the command line and the wire protocol.
#![doc(hidden)]

pub mod game;
mod lobby;
pub mod net;
pub mod room;
pub mod store;

use std::{net::IpAddr, path::PathBuf, sync::Arc, time::Duration};

use snake_protocol::{
    Listing, Password, Reason, Refusal, Settings, Text, Wishes, limits::HOST_ROOM,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    time::Instant,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use lobby::{LiveRoom, Lobby};
use net::{Bouncer, Gate, Rate, Throttle};
use store::{SavedGames, Scores};

pub const MAX_ROOMS: u32 = 2000;
/// From one address: enough for a classroom in which everyone has the menu open.
const REQUESTS: Rate = Rate {
    burst: 200,
    interval: Duration::from_millis(10),
};
/// How long a stopping server waits for its clients to hear of it.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Config {
    pub main: Settings,
    /// For every room's game.
    pub seed: Option<u64>,
    pub password: Option<Password>,
    pub data_dir: PathBuf,
    pub max_clients: u32,
    pub max_per_ip: u32,
    /// Not counting `main`.
    pub max_rooms: u32,
    /// It serves only the person whose process it is in, so it need not guard against them.
    pub embedded: bool,
}

impl Config {
    pub fn new(data_dir: PathBuf) -> Self {
        Self {
            main: Wishes::default()
                .settle(&HOST_ROOM, false)
                .expect("the defaults are within the limits"),
            seed: None,
            password: None,
            data_dir,
            max_clients: net::MAX_CLIENTS,
            max_per_ip: net::MAX_PER_IP,
            max_rooms: MAX_ROOMS,
            embedded: false,
        }
    }
}

pub struct Server {
    config: Config,
    started: Instant,
    lobby: Lobby,
    /// How `main` is listed while nobody is in it.
    empty_main: Listing,
    gate: Gate,
    /// Counts the seats held for absent players.
    holds: Gate,
    requests: Throttle,
    bouncer: Bouncer,
    scores: Scores,
    saved: SavedGames,
    stopping: CancellationToken,
    tasks: TaskTracker,
}

impl Server {
    /// Must be called inside a tokio runtime.
    pub fn start(config: Config) -> Arc<Self> {
        Arc::new(Self {
            started: Instant::now(),
            lobby: Lobby::default(),
            empty_main: lobby::main_room(&config).listing(),
            gate: Gate::new(config.max_clients, config.max_per_ip),
            holds: Gate::new(config.max_clients, config.max_per_ip),
            requests: Throttle::new(REQUESTS),
            bouncer: Bouncer::default(),
            scores: Scores::start(&config),
            saved: SavedGames::start(&config),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            config,
        })
    }

    /// Serves one connection, of any kind, in a task of its own.
    pub fn serve(
        self: &Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        from: IpAddr,
    ) {
        self.tasks
            .spawn(net::session::serve(self.clone(), stream, from));
    }

    /// Ends every run, tells every client, and waits for the scores to be written. If the last of
    /// them could not be, says why.
    pub async fn stop(&self) -> Option<Text> {
        self.stopping.cancel();
        self.tasks.close();
        // Only a client that has stopped reading takes longer.
        let _ = tokio::time::timeout(GRACE, self.tasks.wait()).await;
        self.scores.flush().await
    }

    async fn check_password(&self, given: Option<Password>, from: IpAddr) -> Result<(), Refusal> {
        match (&self.config.password, given) {
            (None, _) => Ok(()),
            (Some(_), None) => {
                Err(Reason::Password
                    .because("the server needs a password; give it with --password"))
            }
            (Some(right), Some(given)) => self.bouncer.check(from, async { given == *right }).await,
        }
    }

    /// Hands a room's finished runs to the score table, which answers in its own time.
    fn record_runs(&self, live: &Arc<LiveRoom>) {
        let runs = live.lock().map(|mut room| room.take_runs());
        for run in runs.into_iter().flatten() {
            let (room, id, score) = (Arc::downgrade(live), run.id, run.score);
            self.scores.record(live.settings, run, move |standing| {
                if let Some(mut room) = room.upgrade().as_ref().and_then(|live| live.lock()) {
                    room.set_standing(id, score, standing);
                }
            });
        }
    }
}

/// Logs until the result is dropped. A thread of its own does the writing, and lines are dropped
/// when it falls behind, so a stalled terminal or pipe holds up no tick.
pub fn log_to_stderr() -> impl Drop {
    let builder = tracing_appender::non_blocking::NonBlockingBuilder::default();
    let (writer, guard) = builder.buffered_lines_limit(4096).finish(std::io::stderr());
    tracing_subscriber::fmt()
        .with_writer(writer)
        .with_target(false)
        .init();
    guard
}
