//! A server in this process, and a client that speaks the protocol bare and may misbehave. Both
//! work on tokio's virtual time.

use std::{net::IpAddr, sync::Arc};

use snake_client::{
    link::{Acks, Assembly, Connection, Endpoint, Route},
    snapshot::Snapshot,
};
use snake_protocol::{
    Ask, Intent, Join, MAIN_ROOM, Name, Role, Target, Token, Update, Wishes, limits::HOST_ROOM,
};
use snake_server::{Config, Server};

use crate::programs::Home;

pub struct Host {
    pub server: Arc<Server>,
    pub home: Home,
}

impl Host {
    pub fn start(main: Wishes, adjust: impl FnOnce(&mut Config)) -> Self {
        let home = Home::default();
        let mut config = Config {
            main: main.settle(&HOST_ROOM, false).unwrap(),
            seed: Some(1),
            ..Config::new(home.join(""))
        };
        adjust(&mut config);
        Self {
            server: Server::start(config),
            home,
        }
    }

    /// The address is only what the server is told: the connection is a pipe in memory.
    pub fn pipe(&self, from: &str) -> impl Fn() -> tokio::io::DuplexStream + use<> {
        let (server, from) = (self.server.clone(), from.parse::<IpAddr>().unwrap());
        move || {
            let (ours, theirs) = tokio::io::duplex(1 << 20);
            server.serve(theirs, from);
            ours
        }
    }

    pub fn from(&self, address: &str) -> Endpoint {
        Endpoint {
            route: Route::Pipe(Arc::new(self.pipe(address))),
            password: None,
        }
    }

    pub fn over_slow_network(&self, round_trip_ms: u64, seed: u64) -> Endpoint {
        let to_server = self.pipe("127.0.0.1");
        let pipe = move || {
            let (ours, theirs) = tokio::io::duplex(1 << 16);
            crate::lag::delay(theirs, to_server(), round_trip_ms, seed);
            ours
        };
        Endpoint {
            route: Route::Pipe(Arc::new(pipe)),
            password: None,
        }
    }

    pub fn local(&self) -> Endpoint {
        self.from("127.0.0.1")
    }
}

pub fn joining(name: &str) -> Join {
    let room = Target::public(MAIN_ROOM);
    Join {
        name: Name::fitted(name),
        role: Role::Person,
        room,
        wishes: Wishes::default(),
        token: None,
    }
}

pub struct Peer {
    pub wire: Connection,
    pub token: Token,
    assembly: Assembly,
    acks: Acks,
    seated: bool,
}

impl Peer {
    pub async fn join(endpoint: &Endpoint, join: Join) -> anyhow::Result<Self> {
        let (wire, welcome) = endpoint.open(Ask::Join(join)).await?;
        let Update::Welcome { token, .. } = welcome else {
            anyhow::bail!("{welcome:?} is no welcome")
        };
        let mut assembly = Assembly::default();
        assembly.take(welcome)?;
        Ok(Self {
            wire,
            token,
            assembly,
            acks: Acks::default(),
            seated: false,
        })
    }

    /// The next snapshot, acknowledging as a client should.
    pub async fn next(&mut self) -> anyhow::Result<Snapshot> {
        loop {
            let update = self.wire.receive().await?;
            if let Update::Refusal(refusal) = update {
                return Err(refusal.into());
            }
            let is_beat = matches!(update, Update::Frame(_) | Update::Heartbeat);
            let snapshot = self.assembly.take(update)?;
            self.seated = snapshot.as_ref().map_or(self.seated, |it| it.you.is_some());
            if let Some(ack) = is_beat.then(|| self.acks.beat(self.seated)).flatten() {
                self.send(ack).await;
            }
            if let Some(snapshot) = snapshot {
                return Ok(snapshot);
            }
        }
    }

    pub async fn until(&mut self, wanted: impl Fn(&Snapshot) -> bool) -> Snapshot {
        for _ in 0..2000 {
            if let Some(snapshot) = Some(self.next().await.unwrap()).filter(&wanted) {
                return snapshot;
            }
        }
        panic!("no such frame came");
    }

    /// Reads on to the end, and says what ended it.
    pub async fn fate(&mut self) -> String {
        for _ in 0..2000 {
            if let Err(error) = self.next().await {
                return error.to_string();
            }
        }
        panic!("the connection did not end");
    }

    /// A connection that has ended shows at the next read.
    pub async fn send(&mut self, intent: Intent) {
        let _ = self.wire.send(&intent).await;
    }
}
