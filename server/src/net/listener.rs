//! The listening socket, and what a program tells its host about it.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use anyhow::anyhow;
use clap::value_parser;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

use super::{Gate, MAX_CLIENTS, MAX_PER_IP};

/// A whole classroom connects in the same moment.
const BACKLOG: i32 = 4096;
const RETRY_ACCEPT: Duration = Duration::from_millis(250);

// What any listening program asks of its host. (A doc comment would become help text.)
#[derive(clap::Args)]
pub struct ListenerFlags {
    /// Listen on this address only [default: every interface, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = snake_cli::parse_ip)]
    pub bind: Option<IpAddr>,
    /// The most connections at once
    #[arg(long, value_name = "N", default_value_t = MAX_CLIENTS, value_parser = value_parser!(u32).range(1..))]
    pub max_clients: u32,
    /// The most connections from one address other than loopback
    #[arg(long, value_name = "N", default_value_t = MAX_PER_IP, value_parser = value_parser!(u32).range(1..))]
    pub max_per_ip: u32,
}

impl ListenerFlags {
    pub fn gate(&self) -> Gate {
        Gate::new(self.max_clients, self.max_per_ip)
    }
}

pub struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
}

impl Listener {
    pub fn bind(address: Option<IpAddr>, port: u16) -> anyhow::Result<Self> {
        // Most systems start a program with far fewer descriptors than they will let it have.
        if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%error, "cannot raise the limit on open files");
        }
        let open = |ip: IpAddr| Self::open(SocketAddr::new(ip, port));
        let listener = match address {
            Some(address) => open(address),
            None => open(Ipv6Addr::UNSPECIFIED.into()).or_else(|error| match error.kind() {
                ErrorKind::AddrInUse => Err(error),
                _ => open(Ipv4Addr::UNSPECIFIED.into()),
            }),
        };
        listener.map_err(|error| match error.kind() {
            ErrorKind::AddrInUse if port == 7000 => {
                anyhow!(
                    "port 7000 is already in use (on macOS, by AirPlay); choose another with --port"
                )
            }
            ErrorKind::AddrInUse => {
                anyhow!("port {port} is already in use; choose another with --port")
            }
            ErrorKind::AddrNotAvailable => {
                anyhow!("this machine does not have that address; check --bind")
            }
            _ => anyhow!("cannot listen on port {port} ({error}); try another --port"),
        })
    }

    fn open(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        // Lets a restart have its port at once. On Windows it would let two servers share one.
        #[cfg(unix)]
        socket.set_reuse_address(true)?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        let socket = TcpListener::from_std(socket.into())?;
        Ok(Self {
            address: socket.local_addr()?,
            socket,
        })
    }

    /// Hands each connection to `serve`, and gives up the port when `stop` comes.
    pub async fn run(
        self,
        stop: impl Future<Output = ()>,
        mut serve: impl FnMut(TcpStream, IpAddr),
    ) {
        tokio::pin!(stop);
        loop {
            tokio::select! {
                (stream, from) = self.accept() => serve(stream, from),
                () = &mut stop => return tracing::info!("stopping"),
            }
        }
    }

    /// Outlasts errors. The usual one, having no descriptors left, passes when someone leaves.
    async fn accept(&self) -> (TcpStream, IpAddr) {
        let mut warned = false;
        loop {
            match self.socket.accept().await {
                Ok((stream, peer)) if stream.set_nodelay(true).is_ok() => {
                    return (stream, peer.ip().to_canonical());
                }
                Ok(_) => {}
                Err(error) => {
                    if !std::mem::replace(&mut warned, true) {
                        tracing::warn!(%error, "cannot accept connections for now");
                    }
                    tokio::time::sleep(RETRY_ACCEPT).await;
                }
            }
        }
    }

    /// Prints where it listens, and the command that gets there by each of the machine's addresses.
    pub fn announce(&self, command: impl Fn(SocketAddr) -> String) -> anyhow::Result<()> {
        let bound = self.address.ip();
        let mut addresses = vec![bound];
        if bound.is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
            let useful = interfaces
                .filter(|it| !it.is_loopback() && !it.is_link_local())
                .map(|it| it.ip());
            addresses = useful
                .filter(|ip| ip.is_ipv4() || bound.is_ipv6())
                .collect();
            addresses.sort();
            addresses.push(Ipv4Addr::LOCALHOST.into());
        }
        let line = |ip: IpAddr| {
            let whence = if ip.is_loopback() {
                "from this machine"
            } else {
                "from the network"
            };
            format!(
                "\njoin {whence}: {}",
                command(SocketAddr::new(ip, self.address.port()))
            )
        };
        snake_cli::print(format!(
            "listening on {}{}",
            self.address,
            addresses.into_iter().map(line).collect::<String>()
        ))
    }
}
