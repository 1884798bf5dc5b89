//! Reaching a server and asking it something, with a plain reason for each way that can fail.

use std::{fmt, io::ErrorKind, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, bail, ensure};
use futures_util::{FutureExt, future::select_ok};
use snake_cli::Address;
use snake_protocol::{
    Ask, Password, Reason, Request, Update, Wire, WireError,
    codec::{Greeting, VERSION},
    limits::{DEFAULT_PORT, DROP_AFTER, HELLO_TIME, MAX_TO_CLIENT},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, DuplexStream},
    net::{TcpStream, lookup_host},
    time::{sleep, timeout},
};

/// More bytes than the longest honest answer has.
const MAX_ANSWER: usize = 2 << 20;
/// The head start that each of a host's addresses gets over the next.
const STAGGER: Duration = Duration::from_millis(200);

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<S: AsyncRead + AsyncWrite + Send + Unpin> Stream for S {}

pub type Connection = Wire<Box<dyn Stream>>;

#[derive(Clone)]
pub enum Route {
    Tcp(Address),
    /// Makes a pipe to a server in this process.
    Pipe(Arc<dyn Fn() -> DuplexStream + Send + Sync>),
}

#[derive(Clone)]
pub struct Endpoint {
    pub route: Route,
    pub password: Option<Password>,
}

impl Endpoint {
    /// Sends a request and gives the first update of the answer. A refusal is an error.
    pub async fn open(&self, ask: Ask) -> anyhow::Result<(Connection, Update)> {
        let stream: Box<dyn Stream> = match &self.route {
            Route::Tcp(address) => Box::new(dial(address).await?),
            Route::Pipe(connect) => Box::new(connect()),
        };
        let mut wire = Wire::new(stream, MAX_TO_CLIENT);
        let greet = async {
            wire.write(&Greeting::HELLO.encode()).await?;
            wire.greeting().await
        };
        let Ok(Ok(greeting)) = timeout(HELLO_TIME, greet).await else {
            let airplay =
                matches!(&self.route, Route::Tcp(address) if address.port == DEFAULT_PORT);
            let hint = if airplay {
                " (macOS keeps 7000 for AirPlay)"
            } else {
                ""
            };
            bail!("what listens at {self} does not answer as a Snake server{hint}; check the port");
        };
        if let Some(why) = greeting.refusal {
            bail!(Reason::Unavailable.because(why));
        }
        ensure!(
            greeting.version == VERSION,
            "{self} speaks another version of the protocol; upgrade snake-client"
        );
        wire.send(&Request {
            password: self.password.clone(),
            ask,
        })
        .await
        .map_err(|it| self.explain(it))?;
        let first = self.receive(&mut wire).await?;
        Ok((wire, first))
    }

    /// The whole answer to anything but a join.
    pub async fn ask(&self, ask: Ask) -> anyhow::Result<Vec<Update>> {
        let (mut wire, mut update) = self.open(ask).await?;
        let mut answer = Vec::new();
        while update != Update::Done {
            ensure!(
                wire.bytes_read() < MAX_ANSWER,
                "{self} sends an answer without end; tell its host"
            );
            answer.push(std::mem::replace(
                &mut update,
                self.receive(&mut wire).await?,
            ));
        }
        Ok(answer)
    }

    async fn receive(&self, wire: &mut Connection) -> anyhow::Result<Update> {
        let update = timeout(DROP_AFTER, wire.receive()).await;
        match update.map_err(|_| anyhow!("{self} has stopped answering; try again"))? {
            Ok(Update::Refusal(refusal)) => Err(refusal.into()),
            update => update.map_err(|error| self.explain(error)),
        }
    }

    pub fn explain(&self, error: WireError) -> anyhow::Error {
        match error {
            WireError::Junk(why) => Reason::Failed
                .because(format!("{self} sent nonsense ({why}); tell its host"))
                .into(),
            lost => anyhow!("lost {self}: {lost}"),
        }
    }

    pub fn address(&self) -> Option<&Address> {
        match &self.route {
            Route::Tcp(address) => Some(address),
            Route::Pipe(_) => None,
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.address() {
            Some(address) => address.fmt(f),
            None => f.write_str("the built-in server"),
        }
    }
}

async fn dial(address: &Address) -> anyhow::Result<TcpStream> {
    let Address { host, port } = address;
    let found = timeout(HELLO_TIME, lookup_host((host.as_str(), *port)))
        .await
        .ok()
        .and_then(Result::ok);
    // Side by side, since a name often has an IPv6 address that swallows connections.
    let attempt = |(to, turn)| {
        sleep(STAGGER * turn)
            .then(move |()| TcpStream::connect(to))
            .boxed()
    };
    let attempts: Vec<_> = found.into_iter().flatten().zip(0..).map(attempt).collect();
    ensure!(
        !attempts.is_empty(),
        "cannot find a host called {host}; check the spelling, or use its IP address"
    );
    match timeout(HELLO_TIME, select_ok(attempts)).await {
        Ok(Ok((stream, _))) => stream
            .set_nodelay(true)
            .map(|()| stream)
            .context("cannot set up the connection"),
        Ok(Err(error)) if error.kind() == ErrorKind::ConnectionRefused => {
            bail!(
                "nothing is listening at {address}; check the port, and that snake-server is running there"
            )
        }
        Ok(Err(error)) => {
            bail!("cannot reach {address} ({error}); check the address and your network")
        }
        Err(_) => bail!("{address} does not answer; check the address, and the host's firewall"),
    }
}
