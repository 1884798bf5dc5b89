//! A server in this process, and a bare client that may misbehave. Both work on tokio's virtual
//! time.

use std::{net::IpAddr, sync::Arc, thread};

use snake_client::link::{Connection, Endpoint, Route, SnapshotBuilder, snapshot::Snapshot};
use snake_engine::{Config, Engine, Via, settings::resolve};
use snake_protocol::{
    Intent, Join, MAIN_ROOM, Name, Role, RoomOptions, Target, settings::HOST_ROOM,
};
use tokio::io::{DuplexStream, duplex};

use crate::{lag::Network, programs::Home};

/// More than any test waits for.
const MAX_FRAMES: usize = 2000;

pub struct TestServer {
    pub engine: Arc<Engine>,
    pub data: Arc<Home>,
    config: Config,
}

impl TestServer {
    pub fn start(main: RoomOptions, adjust: impl FnOnce(&mut Config)) -> Self {
        let home = Home::default();
        let mut config = Config {
            main: resolve(&main, &HOST_ROOM, false).unwrap(),
            seed: Some(1),
            ..Config::new(home.join(""))
        };
        adjust(&mut config);
        Self {
            engine: Arc::new(Engine::start(config.clone())),
            data: Arc::new(home),
            config,
        }
    }

    /// Starts another server on the same data folder.
    pub fn sibling(&self, port: u16) -> Self {
        let config = Config {
            port,
            ..self.config.clone()
        };
        Self {
            engine: Arc::new(Engine::start(config.clone())),
            data: self.data.clone(),
            config,
        }
    }

    pub async fn restart(self) -> Self {
        self.stop().await;
        self.sibling(self.config.port)
    }

    /// Each call of the result makes a connection. The address is only what the server is told:
    /// the connection is a pipe in memory.
    pub fn connector(&self, from: &str) -> impl Fn() -> DuplexStream + use<> {
        let engine = self.engine.clone();
        let from: IpAddr = from.parse().unwrap();
        move || {
            let (client_end, server_end) = duplex(1 << 20);
            engine.serve(server_end, engine.admit(from, Via::Tcp));
            client_end
        }
    }

    pub async fn stop(&self) {
        self.engine.stop().await;
    }

    pub fn from(&self, address: &str) -> Endpoint {
        through(self.connector(address))
    }

    pub fn local(&self) -> Endpoint {
        self.from("127.0.0.1")
    }

    /// This endpoint does not ask for changes, and so is sent every frame whole.
    pub fn with_whole_frames(&self) -> Endpoint {
        let mut endpoint = self.local();
        endpoint.takes_changes = false;
        endpoint
    }

    pub fn over(&self, network: Network, seed: u64) -> Endpoint {
        let connect = self.connector("127.0.0.1");
        through(move || {
            let (client_end, network_end) = duplex(1 << 16);
            network.join(network_end, connect(), seed);
            client_end
        })
    }
}

/// The sessions outlive it, and their last scores would make its data folder again.
impl Drop for TestServer {
    fn drop(&mut self) {
        let close = async {
            self.engine.close_store().await;
            Ok(())
        };
        thread::scope(|scope| drop(scope.spawn(|| snake_cli::block_on(close))));
    }
}

pub fn through(connect: impl Fn() -> DuplexStream + Send + Sync + 'static) -> Endpoint {
    Endpoint::new(Route::Pipe(Arc::new(connect)))
}

/// A person's request to join `main`.
pub fn joining(name: &str) -> Join {
    Join::new(
        Name::sanitized(name),
        Role::Person,
        Target::public(MAIN_ROOM),
    )
}

/// One connection, which does nothing between calls and never reconnects.
pub struct Peer {
    pub connection: Connection,
    endpoint: Endpoint,
    builder: SnapshotBuilder,
}

impl Peer {
    pub async fn join(endpoint: &Endpoint, join: Join) -> anyhow::Result<Self> {
        let (connection, welcome) = endpoint.join(join).await?;
        Ok(Self {
            connection,
            endpoint: endpoint.clone(),
            builder: SnapshotBuilder::for_player(welcome.id),
        })
    }

    pub async fn next(&mut self) -> anyhow::Result<Snapshot> {
        loop {
            let update = self.connection.next_update().await;
            let update = update.map_err(|error| self.endpoint.explain(error))?;
            if let Some(snapshot) = self.builder.apply(update)? {
                return Ok(snapshot);
            }
        }
    }

    pub async fn until(&mut self, is_wanted: impl Fn(&Snapshot) -> bool) -> Snapshot {
        for _ in 0..MAX_FRAMES {
            let snapshot = self.next().await.unwrap();
            if is_wanted(&snapshot) {
                return snapshot;
            }
        }
        panic!("no such frame came");
    }

    /// Reads on to the end, and says what ended it.
    pub async fn final_error(&mut self) -> String {
        for _ in 0..MAX_FRAMES {
            if let Err(error) = self.next().await {
                return error.to_string();
            }
        }
        panic!("the connection did not end");
    }

    /// A connection that has ended shows at the next read.
    pub async fn send(&mut self, intent: Intent) {
        self.connection.send(intent).await.unwrap();
    }

    pub async fn send_bytes(&mut self, bytes: &[u8]) {
        self.connection.transport.write(bytes).await.unwrap();
    }
}
