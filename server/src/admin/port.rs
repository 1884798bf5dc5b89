//! How a command reaches the server. The server listens on a loopback port of its own, and leaves
//! a file in its data folder with that port and a random token. Whoever can read the file may
//! govern. A request is one line of JSON, and its answer is JSON up to the end of the connection.

use std::{
    fs,
    io::ErrorKind,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use snake_engine::{admin::Admin, admission::ConnectionLimiter};
use snake_host::{Listener, Service};
use snake_protocol::{Token, limits::HANDSHAKE_TIMEOUT};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};

use super::command::{Answer, Command};

/// In the data folder. It has a file for each server, named after the game's port.
const FOLDER: &str = "admin";
const MAX_REQUEST_BYTES: u64 = 4096;
const MAX_CONNECTIONS: u32 = 256;
/// A command may have to wait for the disk.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Credentials {
    address: SocketAddr,
    token: Token,
}

#[derive(Serialize, Deserialize)]
struct Request {
    token: Token,
    command: Command,
}

/// The server's end.
pub struct AdminPort {
    listener: Listener,
    token: Token,
    _file: CredentialsFile,
}

/// Dropping it removes the file.
struct CredentialsFile(PathBuf);

impl Drop for CredentialsFile {
    fn drop(&mut self) {
        // One that is left, as after a crash, leads nowhere and does no harm.
        let _ = fs::remove_file(&self.0);
    }
}

impl AdminPort {
    pub fn bind(data_dir: &Path, game_port: u16) -> anyhow::Result<Self> {
        let service = Service {
            flag: "--port",
            busy_message: serde_json::to_vec(&Err::<Answer, _>(
                "the server has no file descriptor to spare",
            ))?,
            stall_timeout: ANSWER_TIMEOUT,
        };
        let listener = Listener::bind(IpAddr::from(Ipv4Addr::LOCALHOST).into(), 0, service)?;
        let credentials = Credentials {
            address: listener.address(),
            token: Token(rand::random()),
        };
        let file = data_dir.join(FOLDER).join(format!("{game_port}.json"));
        snake_cli::replace_file(&file, &serde_json::to_string(&credentials)?)
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(Self {
            listener,
            token: credentials.token,
            _file: CredentialsFile(file),
        })
    }

    pub async fn run(self, admin: Admin, stop: impl Future<Output = ()>) {
        let connections = ConnectionLimiter::new(MAX_CONNECTIONS, MAX_CONNECTIONS);
        let serve = |stream, from| {
            let Ok(permit) = connections.try_acquire(from) else {
                return;
            };
            let admin = admin.clone();
            tokio::spawn(async move {
                // Whoever asked sees any failure for themselves.
                let _ = answer(stream, self.token, &admin).await;
                drop(permit);
            });
        };
        self.listener.run(stop, serve).await;
    }
}

async fn answer(mut stream: TcpStream, token: Token, admin: &Admin) -> anyhow::Result<()> {
    let mut line = String::new();
    let mut reader = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES));
    timeout(HANDSHAKE_TIMEOUT, reader.read_line(&mut line)).await??;
    let request: Request = serde_json::from_str(&line)?;
    let result = if request.token == token {
        request.command.carry_out(admin).await
    } else {
        Err(anyhow!("the token in the data folder is not this server's"))
    };
    let reply = serde_json::to_vec(&result.map_err(|error| format!("{error:#}")))?;
    Ok(timeout(ANSWER_TIMEOUT, stream.write_all(&reply)).await??)
}

/// The host's end.
pub struct RunningServer {
    game_port: u16,
    stream: TcpStream,
    token: Token,
}

impl RunningServer {
    pub async fn find(data_dir: &Path, game_port: Option<u16>) -> anyhow::Result<Self> {
        let shown = data_dir.display();
        let known = read_credentials(&data_dir.join(FOLDER))
            .with_context(|| format!("cannot read {shown}; run this as the server's own user"))?;
        let mut running = Vec::new();
        for (port, credentials) in known {
            if game_port.is_none_or(|wanted| wanted == port)
                && let Ok(Ok(stream)) =
                    timeout(HANDSHAKE_TIMEOUT, TcpStream::connect(credentials.address)).await
            {
                running.push(Self {
                    game_port: port,
                    stream,
                    token: credentials.token,
                });
            }
        }
        if running.len() > 1 {
            let ports: Vec<String> = running
                .iter()
                .map(|one| one.game_port.to_string())
                .collect();
            bail!(
                "servers on ports {} share {shown}; choose one with --port",
                ports.join(" and ")
            );
        }
        let on_port = game_port
            .map(|port| format!(" on port {port}"))
            .unwrap_or_default();
        running.pop().with_context(|| {
            format!("no server{on_port} is running with its data in {shown}; check --data-dir")
        })
    }

    pub async fn ask(mut self, command: Command) -> anyhow::Result<Answer> {
        let request = Request {
            token: self.token,
            command,
        };
        let line = serde_json::to_string(&request)? + "\n";
        let mut reply = Vec::new();
        let exchange = async {
            self.stream.write_all(line.as_bytes()).await?;
            self.stream.read_to_end(&mut reply).await
        };
        let is_answered = matches!(timeout(ANSWER_TIMEOUT, exchange).await, Ok(Ok(_)));
        ensure!(is_answered, "the server did not answer; see its log");
        let result: Result<Answer, String> = serde_json::from_slice(&reply).context(
            "the server's answer makes no sense; is it the same version as this program?",
        )?;
        result.map_err(anyhow::Error::msg)
    }
}

/// By the game's port.
fn read_credentials(folder: &Path) -> std::io::Result<Vec<(u16, Credentials)>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let path = entry?.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if let Ok(port) = stem.parse()
            && let Ok(credentials) = serde_json::from_slice(&fs::read(&path)?)
        {
            found.push((port, credentials));
        }
    }
    found.sort_by_key(|(port, _)| *port);
    Ok(found)
}
