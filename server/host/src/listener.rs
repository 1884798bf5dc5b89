//! The listening socket, and what a program tells its host about it.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use anyhow::anyhow;
use clap::value_parser;
use snake_engine::Config;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

/// A whole classroom connects in the same moment.
const BACKLOG: i32 = 4096;
const RETRY_ACCEPT: Duration = Duration::from_millis(250);
const AIRPLAY_PORT: u16 = 7000;

// What any listening program asks of its host. (A doc comment would become help text.)
#[derive(clap::Args)]
pub struct ListenerFlags {
    /// Listen on this address only [default: every interface, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = snake_cli::parse_ip)]
    pub bind: Option<IpAddr>,
    /// The most connections at once
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Config::DEFAULT_MAX_CLIENTS)]
    pub max_clients: u32,
    /// The most connections from one address other than loopback
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Config::DEFAULT_MAX_PER_IP)]
    pub max_per_ip: u32,
}

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
}

impl Listener {
    /// With no address it listens on every interface.
    pub fn bind(address: Option<IpAddr>, port: u16) -> anyhow::Result<Self> {
        // Most systems start a program with far fewer descriptors than they will let it have.
        if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%error, "cannot raise the limit on open files");
        }
        let listener = match address {
            Some(address) => Self::open(SocketAddr::new(address, port)),
            None => Self::open_everywhere(port),
        };
        listener.map_err(|error| explain_bind_error(&error, port))
    }

    /// An IPv6 socket takes IPv4 as well, but a machine may have no IPv6.
    fn open_everywhere(port: u16) -> io::Result<Self> {
        match Self::open((Ipv6Addr::UNSPECIFIED, port).into()) {
            Err(error) if error.kind() != ErrorKind::AddrInUse => {
                Self::open((Ipv4Addr::UNSPECIFIED, port).into())
            }
            result => result,
        }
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

    /// Hands each connection to `serve`, and returns up the port when `stop` comes.
    pub async fn run(
        self,
        stop: impl Future<Output = ()>,
        mut serve: impl FnMut(TcpStream, IpAddr),
    ) {
        tokio::pin!(stop);
        loop {
            tokio::select! {
                (stream, from) = self.accept() => serve(stream, from),
                () = &mut stop => break,
            }
        }
        tracing::info!("stopping");
    }

    /// Outlasts errors. The usual one, having no descriptors left, passes when someone leaves.
    async fn accept(&self) -> (TcpStream, IpAddr) {
        let mut warned = false;
        loop {
            match self.socket.accept().await {
                Ok((stream, peer)) => {
                    // This fails only for a peer that has gone already.
                    if stream.set_nodelay(true).is_ok() {
                        return (stream, peer.ip().to_canonical());
                    }
                }
                Err(error) => {
                    if !warned {
                        tracing::warn!(%error, "cannot accept connections for now");
                        warned = true;
                    }
                    tokio::time::sleep(RETRY_ACCEPT).await;
                }
            }
        }
    }

    /// Prints where it listens, and the command that gets there by each of the machine's addresses.
    pub fn announce(&self, join_command: impl Fn(SocketAddr) -> String) -> anyhow::Result<()> {
        let mut lines = vec![format!("listening on {}", self.address)];
        for ip in self.reachable_addresses() {
            let from = if ip.is_loopback() {
                "this machine"
            } else {
                "the network"
            };
            let command = join_command(SocketAddr::new(ip, self.address.port()));
            lines.push(format!("join from {from}: {command}"));
        }
        snake_cli::print(lines.join("\n"))
    }

    fn reachable_addresses(&self) -> Vec<IpAddr> {
        let bound = self.address.ip();
        if !bound.is_unspecified() {
            return vec![bound];
        }
        let mut addresses = Vec::new();
        for interface in if_addrs::get_if_addrs().unwrap_or_default() {
            let is_served = interface.ip().is_ipv4() || bound.is_ipv6();
            if is_served && !interface.is_loopback() && !interface.is_link_local() {
                addresses.push(interface.ip());
            }
        }
        addresses.sort();
        addresses.push(Ipv4Addr::LOCALHOST.into());
        addresses
    }
}

fn explain_bind_error(error: &io::Error, port: u16) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AddrInUse => {
            let hint = if port == AIRPLAY_PORT {
                " (on macOS, by AirPlay)"
            } else {
                ""
            };
            anyhow!("port {port} is already in use{hint}; choose another with --port")
        }
        ErrorKind::AddrNotAvailable => {
            anyhow!("this machine does not have that address; check --bind")
        }
        _ => anyhow!("cannot listen on port {port} ({error}); try another --port"),
    }
}
