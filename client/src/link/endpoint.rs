//! Reaching a server and asking it something, with a plain reason for each way that can fail.

use std::{fmt, io::ErrorKind, net::SocketAddr, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, bail};
use futures_util::future::select_ok;
use snake_cli::Address;
use snake_protocol::{
    FinishedMatch, Join, LENGTH_BYTES, Listing, Name, NameCode, Password, Reason, Request,
    RequestKind, Score, Standing, StandingsQuery, Text, Token, Update, Welcome,
    connection::{ClientError, check_greeting},
    limits::{DEFAULT_PORT, HANDSHAKE_TIMEOUT},
};
use snake_transport::tls::{self, ConnectError, Fingerprint};
use tokio::{
    io::DuplexStream,
    net::{TcpStream, lookup_host},
    sync::Mutex,
    task::spawn_blocking,
    time::{sleep, timeout},
};

use super::{
    connection::{Connection, ConnectionError, Stream},
    credentials::Credentials,
    trust::Trust,
};

/// The head start that each of a host's addresses gets over the next.
const STAGGER: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
#[error("cannot find a host called {0}; check the spelling, or use its IP address")]
pub struct UnknownHost(pub String);

#[derive(Debug, thiserror::Error)]
#[error("what listens at {server} does not answer as a Snake server{hint}; check the port")]
pub struct NotSnake {
    server: String,
    hint: &'static str,
}

#[derive(Clone)]
pub enum Route {
    Tls(Address, Arc<Trust>),
    /// This route is not encrypted. Only the load generator and tests take it.
    Tcp(Address),
    /// The function makes a pipe to a server in this process.
    Pipe(Arc<dyn Fn() -> DuplexStream + Send + Sync>),
}

impl Route {
    pub fn tls(
        address: Address,
        data_dir: &Path,
        demanded: Option<Fingerprint>,
    ) -> anyhow::Result<Self> {
        let trust = Trust::load(&address, data_dir, demanded)?;
        Ok(Self::Tls(address, Arc::new(trust)))
    }
}

/// A server's rooms, and what else its menu can offer.
pub struct RoomList {
    pub rooms: Vec<Listing>,
    pub protects_names: bool,
}

pub struct List<Row> {
    pub rows: Vec<Row>,
    /// The server's word that it has left some out.
    pub notice: Option<Text>,
}

/// The last password to be hashed, which is slow to do again.
struct HashedPassword {
    password: Password,
    server: Fingerprint,
    hash: Password,
}

pub struct ProtectedName {
    pub code: NameCode,
    /// Why this device has not remembered the code.
    pub problem: Option<anyhow::Error>,
}

/// A server, and what it takes to connect to it.
#[derive(Clone)]
pub struct Endpoint {
    route: Route,
    pub password: Option<Password>,
    hashed_password: Arc<Mutex<Option<HashedPassword>>>,
    /// A visitor over SSH has no files here, and so no credentials.
    pub credentials: Option<Arc<Credentials>>,
    /// Such a visitor may have a key all the same.
    pub visitors_key: Option<Token>,
    /// Whether to ask for frames as changes.
    pub takes_changes: bool,
}

impl Endpoint {
    pub fn new(route: Route) -> Self {
        Self {
            route,
            password: None,
            hashed_password: Arc::default(),
            credentials: None,
            visitors_key: None,
            takes_changes: true,
        }
    }

    /// A refusal is an error, here and in all the requests below.
    pub async fn join(&self, mut join: Join) -> anyhow::Result<(Connection, Welcome)> {
        join.takes_changes = self.takes_changes;
        join.key = join.key.or(self.visitors_key);
        if let Some(given) = self.given_code().filter(|_| join.name_code.is_none()) {
            // The code may be for another server, so this one must first ask for it.
            for name_code in [None, Some(given.clone())] {
                let asking = Join {
                    name_code,
                    can_ask_for_code: true,
                    ..join.clone()
                };
                match self.try_join(asking).await {
                    Err(error) if needs_code(&error) => {}
                    joined => return joined,
                }
            }
            join.name_code = Some(given);
        }
        self.try_join(join).await
    }

    async fn try_join(&self, join: Join) -> anyhow::Result<(Connection, Welcome)> {
        let mut connection = self.connect(RequestKind::Join(join.clone())).await?;
        let welcome = match connection.next_update().await {
            Ok(Update::Welcome(welcome)) => welcome,
            Ok(_) => return Err(self.explain(ClientError::NoWelcome)),
            Err(error) => return Err(self.explain(error)),
        };
        // A wrong one would have been refused.
        if let Some(code) = join.name_code.filter(|_| join.can_ask_for_code) {
            // If it cannot be saved, it is asked for again next time.
            let _ = self.remember_code(&connection.server, &join.name, code);
        }
        Ok((connection, welcome))
    }

    pub async fn protect(
        &self,
        name: Name,
        code: Option<NameCode>,
    ) -> anyhow::Result<ProtectedName> {
        match (self.try_protect(&name, code).await, self.given_code()) {
            // As for a join, the code goes only to a server that has refused without it.
            (Err(error), Some(given)) if needs_code(&error) => {
                self.try_protect(&name, Some(given)).await
            }
            (result, _) => result,
        }
    }

    async fn try_protect(
        &self,
        name: &Name,
        code: Option<NameCode>,
    ) -> anyhow::Result<ProtectedName> {
        let connection = self
            .connect(RequestKind::Protect(name.clone(), code))
            .await?;
        let server = connection.server.clone();
        let Some(Update::NameCode(code)) = self.read_answer(connection).await?.pop() else {
            bail!("{self} sent no code; tell its host");
        };
        let problem = self.remember_code(&server, name, code.clone()).err();
        Ok(ProtectedName { code, problem })
    }

    fn given_code(&self) -> Option<NameCode> {
        self.credentials.as_ref()?.given_code.clone()
    }

    fn remember_code(&self, server: &str, name: &Name, code: NameCode) -> anyhow::Result<()> {
        match &self.credentials {
            Some(credentials) => credentials.remember_code(server, name, code),
            None => Ok(()),
        }
    }

    pub async fn check_password(&self) -> anyhow::Result<()> {
        self.request(RequestKind::CheckPassword).await?;
        Ok(())
    }

    pub async fn rooms(&self) -> anyhow::Result<Vec<Listing>> {
        Ok(self.room_list().await?.rooms)
    }

    pub async fn room_list(&self) -> anyhow::Result<RoomList> {
        let mut list = RoomList {
            rooms: Vec::new(),
            protects_names: false,
        };
        for update in self.request(RequestKind::ListRooms).await? {
            match update {
                Update::Listing(room) => list.rooms.push(room),
                Update::ProtectsNames => list.protects_names = true,
                _ => {}
            }
        }
        Ok(list)
    }

    pub async fn standings(&self, query: StandingsQuery) -> anyhow::Result<List<Standing>> {
        let row = |update| match update {
            Update::Standing(standing) => Some(standing),
            _ => None,
        };
        self.list(RequestKind::ListStandings(query), row).await
    }

    /// Lists one room's matches, or else those of every public room, newest first.
    pub async fn matches(&self, room: Option<Name>) -> anyhow::Result<List<FinishedMatch>> {
        let row = |update| match update {
            Update::FinishedMatch(finished) => Some(finished),
            _ => None,
        };
        self.list(RequestKind::ListMatches(room), row).await
    }

    pub async fn scores(&self) -> anyhow::Result<Vec<Score>> {
        let row = |update| match update {
            Update::Score(score) => Some(score),
            _ => None,
        };
        Ok(self.list(RequestKind::ListScores, row).await?.rows)
    }

    async fn list<Row>(
        &self,
        kind: RequestKind,
        row: fn(Update) -> Option<Row>,
    ) -> anyhow::Result<List<Row>> {
        let mut list = List {
            rows: Vec::new(),
            notice: None,
        };
        for update in self.request(kind).await? {
            match update {
                Update::Notice(text) => list.notice = Some(text),
                other => list.rows.extend(row(other)),
            }
        }
        Ok(list)
    }

    /// The whole answer to anything but a join.
    pub async fn request(&self, kind: RequestKind) -> anyhow::Result<Vec<Update>> {
        let connection = self.connect(kind).await?;
        self.read_answer(connection).await
    }

    async fn read_answer(&self, mut connection: Connection) -> anyhow::Result<Vec<Update>> {
        let mut answer = Vec::new();
        loop {
            match connection.next_update().await {
                Ok(Update::Done) => return Ok(answer),
                Ok(update) => answer.push(update),
                Err(error) => return Err(self.explain(error)),
            }
        }
    }

    async fn connect(&self, kind: RequestKind) -> anyhow::Result<Connection> {
        let (stream, key): (Box<dyn Stream>, _) = match &self.route {
            Route::Tls(address, trust) => {
                let (stream, key) = self.dial_tls(address, trust).await?;
                (stream, Some(key))
            }
            Route::Tcp(address) => (Box::new(dial(address).await?), None),
            Route::Pipe(make_pipe) => (Box::new(make_pipe()), None),
        };
        let server = key.map_or_else(|| self.to_string(), |key| key.to_string());
        let request = Request {
            // This comes before the greeting, since the server times what follows that.
            password: self.password_for(key).await?,
            kind: self.with_credentials(kind, &server),
        };
        let opened = Connection::open(stream, server, request).await;
        opened.map_err(|error| self.explain(error))
    }

    /// A server that has a key is sent only a hash, since the password may be for another server.
    async fn password_for(&self, key: Option<Fingerprint>) -> anyhow::Result<Option<Password>> {
        let (Some(password), Some(server)) = (self.password.clone(), key) else {
            return Ok(self.password.clone());
        };
        let mut last = self.hashed_password.lock().await;
        if let Some(last) = &*last
            && last.password == password
            && last.server == server
        {
            return Ok(Some(last.hash.clone()));
        }
        let hashing = spawn_blocking(move || HashedPassword {
            hash: server.hash_password(&password),
            password,
            server,
        });
        Ok(Some(last.insert(hashing.await?).hash.clone()))
    }

    /// A key and a code depend on which server has answered, so they are added only then.
    fn with_credentials(&self, mut request: RequestKind, server: &str) -> RequestKind {
        let Some(credentials) = &self.credentials else {
            return request;
        };
        let (name, code) = match &mut request {
            RequestKind::Join(join) => {
                join.key = Some(credentials.key_for(server));
                (&join.name, &mut join.name_code)
            }
            RequestKind::Protect(name, code) => (&*name, code),
            _ => return request,
        };
        *code = credentials.code_to_send(server, name, code.take());
        request
    }

    async fn dial_tls(
        &self,
        address: &Address,
        trust: &Trust,
    ) -> anyhow::Result<(Box<dyn Stream>, Fingerprint)> {
        let stream = dial(address).await?;
        let is_loopback = stream
            .peer_addr()
            .is_ok_and(|peer| peer.ip().to_canonical().is_loopback());
        let refusal = match timeout(HANDSHAKE_TIMEOUT, tls::connect(stream)).await {
            Ok(Ok((stream, key))) => {
                trust.check(key, is_loopback)?;
                return Ok((Box::new(stream), key));
            }
            // A server that is full, or of another version, says so without encryption.
            Ok(Err(ConnectError::NotTls(answer))) => {
                check_greeting(answer.get(LENGTH_BYTES..).unwrap_or_default()).err()
            }
            Ok(Err(ConnectError::Failed(_))) | Err(_) => None,
        };
        Err(self.explain(refusal.unwrap_or(ClientError::NotASnakeServer)))
    }

    /// An error in words for the player. What the server refused, or sent nonsense for, is a
    /// `Refusal`, whose reason says whether to try again.
    pub fn explain(&self, error: impl Into<ConnectionError>) -> anyhow::Error {
        let error = match error.into() {
            ConnectionError::Protocol(error) => error,
            ConnectionError::Lost(how) => return anyhow!("lost {self}: {how}"),
            ConnectionError::WriteTimedOut => return anyhow!("{self} has stopped reading"),
        };
        match error {
            ClientError::Refused(refusal)
                if refusal.reason == Reason::Password && self.password.is_none() =>
            {
                let advice = "the server needs a password; give it with --password";
                Reason::Password.because(advice).into()
            }
            ClientError::Refused(refusal) => refusal.into(),
            ClientError::NoGame => Reason::Failed
                .because(format!(
                    "{self} let you in but sends no game; tell its host"
                ))
                .into(),
            ClientError::Malformed(why) => Reason::Failed
                .because(format!("{self} sent nonsense ({why}); tell its host"))
                .into(),
            ClientError::NotASnakeServer => {
                let is_default_port = self
                    .address()
                    .is_some_and(|address| address.port == DEFAULT_PORT);
                let hint = if is_default_port {
                    " (macOS keeps 7000 for AirPlay)"
                } else {
                    ""
                };
                let server = self.to_string();
                NotSnake { server, hint }.into()
            }
            ClientError::NoAnswer => anyhow!("{self} has stopped answering; try again"),
            ClientError::Silent => anyhow!("{self} has stopped answering"),
            ClientError::EndlessAnswer => {
                anyhow!("{self} sends an answer without end; tell its host")
            }
            ClientError::NoWelcome => {
                anyhow!("{self} did not answer with a welcome; tell its host")
            }
        }
    }

    /// A server in this process has no address.
    pub fn address(&self) -> Option<&Address> {
        match &self.route {
            Route::Tls(address, _) | Route::Tcp(address) => Some(address),
            Route::Pipe(_) => None,
        }
    }

    pub fn trust(&self) -> Option<&Trust> {
        match &self.route {
            Route::Tls(_, trust) => Some(trust),
            Route::Tcp(_) | Route::Pipe(_) => None,
        }
    }

    pub fn is_remote(&self) -> bool {
        self.address().is_some()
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

/// Whether a request has been refused for want of the name's code.
fn needs_code(error: &anyhow::Error) -> bool {
    snake_cli::refusal_reason(error) == Some(Reason::NameCode)
}

/// Tries a host's addresses side by side, since a name often has an IPv6 address that swallows
/// connections.
async fn dial(address: &Address) -> anyhow::Result<TcpStream> {
    let mut attempts = Vec::new();
    for (rank, socket_address) in (0..).zip(look_up(address).await) {
        attempts.push(Box::pin(async move {
            sleep(STAGGER * rank).await;
            TcpStream::connect(socket_address).await
        }));
    }
    if attempts.is_empty() {
        bail!(UnknownHost(address.host.clone()));
    }

    match timeout(HANDSHAKE_TIMEOUT, select_ok(attempts)).await {
        Ok(Ok((stream, _slower_attempts))) => {
            stream
                .set_nodelay(true)
                .context("cannot set up the connection")?;
            Ok(stream)
        }
        Ok(Err(error)) if error.kind() == ErrorKind::ConnectionRefused => bail!(
            "nothing is listening at {address}; \
             check the port, and that snake-server is running there"
        ),
        Ok(Err(error)) => {
            bail!("cannot reach {address} ({error}); check the address and your network")
        }
        Err(_elapsed) => {
            bail!("{address} does not answer; check the address, and the host's firewall")
        }
    }
}

async fn look_up(address: &Address) -> Vec<SocketAddr> {
    let lookup = lookup_host((address.host.as_str(), address.port));
    let mut addresses = match timeout(HANDSHAKE_TIMEOUT, lookup).await {
        Ok(Ok(found)) => found.collect(),
        Ok(Err(_)) | Err(_) => Vec::new(),
    };
    snake_cli::prefer_ipv4_loopback(&mut addresses);
    addresses
}
