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
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

use crate::addresses::addresses_for_others;

/// A whole classroom connects in the same moment.
const BACKLOG: i32 = 4096;
const RETRY_ACCEPT: Duration = Duration::from_millis(250);
/// Linux doubles this, and may go over by a packet, which still keeps what a peer that has stopped
/// reading can cost under 128 KiB. Left alone it grows to 4 MB.
const SEND_BUFFER_BYTES: usize = 32 * 1024;
/// How long a connection that is being turned away may keep the spare descriptor.
const TURN_AWAY_TIME: Duration = Duration::from_millis(20);
const AIRPLAY_PORT: u16 = 7000;

/// No connection really comes from this address, and it has none of loopback's privileges.
pub const THROUGH_TUNNEL: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);

// What any listening program asks of its host. (A doc comment would become help text.)
#[derive(Clone, clap::Args)]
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
    /// Give loopback the limits of any other address; use it behind a tunnel
    #[arg(long)]
    pub limit_loopback: bool,
}

impl ListenerFlags {
    pub fn interface(&self) -> Interface {
        Interface {
            address: self.bind,
            limits_loopback: self.limit_loopback,
        }
    }
}

/// Where to listen.
#[derive(Clone, Copy)]
pub struct Interface {
    /// None for every one that the machine has.
    pub address: Option<IpAddr>,
    /// Those who come by loopback count as coming from [`THROUGH_TUNNEL`].
    pub limits_loopback: bool,
}

impl From<IpAddr> for Interface {
    fn from(address: IpAddr) -> Self {
        Self {
            address: Some(address),
            limits_loopback: false,
        }
    }
}

/// What a listener needs to know of the protocol that it carries.
pub struct Service {
    /// The flag that chose the port.
    pub flag: &'static str,
    /// The last words to a connection for which there is no descriptor.
    pub busy_message: Vec<u8>,
    /// How long the kernel may keep trying to send to a peer that takes nothing. Linux only.
    pub stall_timeout: Duration,
}

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    limits_loopback: bool,
    busy_message: Vec<u8>,
    /// Given up when descriptors run out, so that newcomers can still be told why not.
    spare_descriptor: Option<Socket>,
}

impl Listener {
    pub fn bind(interface: Interface, port: u16, service: Service) -> anyhow::Result<Self> {
        // Most systems start a program with far fewer descriptors than they will let it have.
        if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%error, "cannot raise the limit on open files");
        }
        let socket = match interface.address {
            Some(address) => open(SocketAddr::new(address, port), &service),
            None => open_everywhere(port, &service),
        };
        let socket = socket.map_err(|error| explain_bind_error(&error, port, service.flag))?;
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            limits_loopback: interface.limits_loopback,
            busy_message: service.busy_message,
            spare_descriptor: new_descriptor(),
        })
    }

    /// Hands each connection to `serve`, and gives up the port when `stop` comes.
    pub async fn run(
        mut self,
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
    }

    /// Outlasts errors. The usual one, having no descriptors left, passes when someone leaves.
    async fn accept(&mut self) -> (TcpStream, IpAddr) {
        let mut warned = false;
        loop {
            let (stream, peer) = match self.socket.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    if !warned {
                        tracing::warn!(%error, "cannot accept connections for now");
                        warned = true;
                    }
                    if self.spare_descriptor.take().is_none() {
                        sleep(RETRY_ACCEPT).await;
                    }
                    continue;
                }
            };
            if self.spare_descriptor.is_none() {
                self.spare_descriptor = new_descriptor();
            }
            if self.spare_descriptor.is_none() {
                let _ = timeout(TURN_AWAY_TIME, turn_away(stream, &self.busy_message)).await;
                self.spare_descriptor = new_descriptor();
            } else if stream.set_nodelay(true).is_ok() {
                // That fails only for a peer that has gone already.
                return (stream, self.counted_as(peer.ip().to_canonical()));
            }
        }
    }

    fn counted_as(&self, peer: IpAddr) -> IpAddr {
        if self.limits_loopback && peer.is_loopback() {
            THROUGH_TUNNEL
        } else {
            peer
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A line with the command that gets here by each of the machine's addresses.
    pub fn invitations(&self, join_command: impl Fn(SocketAddr) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        for ip in self.reachable_addresses() {
            let from = if ip.is_loopback() {
                "this machine"
            } else {
                "the network"
            };
            let command = join_command(SocketAddr::new(ip, self.address.port()));
            lines.push(format!("join from {from}: {command}"));
        }
        lines
    }

    /// Gives the first address at which other machines can reach it, or else the one for this machine.
    pub fn best_address(&self) -> SocketAddr {
        SocketAddr::new(self.reachable_addresses()[0], self.address.port())
    }

    /// There is always one, and any on loopback come last.
    fn reachable_addresses(&self) -> Vec<IpAddr> {
        let bound = self.address.ip();
        if !bound.is_unspecified() {
            return vec![bound];
        }
        let mut addresses = addresses_for_others(bound);
        addresses.push(Ipv4Addr::LOCALHOST.into());
        addresses
    }
}

/// An IPv6 socket takes IPv4 as well, but a machine may have no IPv6.
fn open_everywhere(port: u16, service: &Service) -> io::Result<TcpListener> {
    // On macOS it would bind although another program has the port for IPv4, and get no guests.
    drop(open((Ipv4Addr::UNSPECIFIED, port).into(), service)?);
    match open((Ipv6Addr::UNSPECIFIED, port).into(), service) {
        Err(error) if error.kind() != ErrorKind::AddrInUse => {
            open((Ipv4Addr::UNSPECIFIED, port).into(), service)
        }
        result => result,
    }
}

/// Its connections inherit its buffer size and its timeout.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn open(address: SocketAddr, service: &Service) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Lets a restart have its port at once. On Windows it would let two servers share one.
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(service.stall_timeout))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

fn new_descriptor() -> Option<Socket> {
    Socket::new(Domain::IPV4, Type::STREAM, None).ok()
}

/// It reads the peer's greeting, since closing with that unread would reset the connection.
pub async fn turn_away(mut stream: TcpStream, message: &[u8]) -> io::Result<usize> {
    stream.write_all(message).await?;
    stream.read(&mut [0; 1024]).await
}

fn explain_bind_error(error: &io::Error, port: u16, flag: &str) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AddrInUse => {
            let hint = if port == AIRPLAY_PORT {
                " (on macOS, by AirPlay)"
            } else {
                ""
            };
            anyhow!("port {port} is already in use{hint}; choose another with {flag}")
        }
        ErrorKind::AddrNotAvailable => {
            anyhow!("this machine does not have the address to listen on; check --bind or {flag}")
        }
        _ => anyhow!("cannot listen on port {port} ({error}); try another {flag}"),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use socket2::SockRef;

    use super::*;

    #[tokio::test]
    async fn a_peer_that_stops_reading_is_sent_under_128_kib_and_has_a_timeout() {
        let stall_timeout = Duration::from_secs(10);
        let service = Service {
            flag: "--port",
            busy_message: Vec::new(),
            stall_timeout,
        };
        let mut listener =
            Listener::bind(IpAddr::from(Ipv4Addr::LOCALHOST).into(), 0, service).unwrap();
        let peer = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        peer.set_recv_buffer_size(4096).unwrap();
        peer.connect(&listener.address.into()).unwrap();

        let (stream, _) = listener.accept().await;
        let socket = SockRef::from(&stream);
        assert_eq!(socket.tcp_user_timeout().unwrap(), Some(stall_timeout));
        let mut taken = 0;
        while let Ok(count) = socket.send(&[0; 9000]) {
            taken += count;
        }
        assert!((SEND_BUFFER_BYTES..128 * 1024).contains(&taken), "{taken}");
    }
}
