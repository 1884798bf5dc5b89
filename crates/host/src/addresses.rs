//! The addresses by which other machines reach this one, and which of them guests are offered.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use snake_cli::Address;
use snake_protocol::Text;
use tokio::{sync::watch, task::spawn_blocking, time::sleep};

/// It is set aside for examples, so only the default route leads to it.
const ELSEWHERE: &str = "203.0.113.1:9";
/// The names of interfaces to a VPN start like this, in lower case.
const TUNNELS: [&str; 8] = [
    "tun",
    "tap",
    "utun",
    "wg",
    "tailscale",
    "zt",
    "ppp",
    "ipsec",
];
/// These lead only to containers and virtual machines.
const INTERNAL: [&str; 6] = ["docker", "br-", "virbr", "vmnet", "vboxnet", "vethernet"];
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// The better kinds come first. A guest in the same room can reach only the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Network {
    Local,
    Tunnel,
    Internal,
}

impl Network {
    fn of(name: &str, is_point_to_point: bool) -> Self {
        let name = name.to_lowercase();
        let is_among = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        if is_point_to_point || is_among(&TUNNELS) || name.contains("vpn") {
            Self::Tunnel
        } else if is_among(&INTERNAL) {
            Self::Internal
        } else {
            Self::Local
        }
    }
}

/// Lists those that lead to a socket that is bound like this, best first. Loopback is left out.
pub fn addresses_for_others(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return Vec::from_iter(Some(bound).filter(|address| !address.is_loopback()));
    }
    let mut found = Vec::new();
    for one in if_addrs::get_if_addrs().unwrap_or_default() {
        let is_usable = !one.is_loopback() && !one.is_link_local() && one.is_oper_up();
        if is_usable && (one.ip().is_ipv4() || bound.is_ipv6()) {
            found.push((Network::of(&one.name, one.is_p2p()), one.ip()));
        }
    }
    best_first(found, default_route_address())
}

fn best_first(mut found: Vec<(Network, IpAddr)>, on_default_route: Option<IpAddr>) -> Vec<IpAddr> {
    found.sort_by_key(|&(network, address)| (network, Some(address) != on_default_route, address));
    found.into_iter().map(|(_, address)| address).collect()
}

/// Connecting a UDP socket only chooses a route, and sends nothing.
fn default_route_address() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(ELSEWHERE).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

/// The address in a server's invitations. It follows the machine from one network to another.
pub struct Offer {
    bound: SocketAddr,
    /// The host's choice stands for as long as the machine has that address.
    chosen: Mutex<Option<IpAddr>>,
    current: watch::Sender<Option<Text>>,
}

impl Offer {
    pub fn new(bound: SocketAddr) -> Self {
        let offer = Self {
            bound,
            chosen: Mutex::default(),
            current: watch::Sender::new(None),
        };
        offer.update(false);
        offer
    }

    pub fn subscribe(&self) -> watch::Receiver<Option<Text>> {
        self.current.subscribe()
    }

    /// Returns false if the machine has no other address.
    pub fn choose_next(&self) -> bool {
        self.update(true)
    }

    pub async fn follow_network(self: Arc<Self>) {
        loop {
            sleep(CHECK_INTERVAL).await;
            let offer = self.clone();
            let _ = spawn_blocking(move || offer.update(false)).await;
        }
    }

    /// Returns whether the offer has changed.
    fn update(&self, wants_next: bool) -> bool {
        let addresses = addresses_for_others(self.bound.ip());
        let mut chosen = self.chosen.lock().unwrap_or_else(PoisonError::into_inner);
        let mut index = addresses
            .iter()
            .position(|&one| Some(one) == *chosen)
            .unwrap_or(0);
        if wants_next {
            index = (index + 1) % addresses.len().max(1);
            *chosen = addresses.get(index).copied();
        }
        let with_port = |&ip| Text::new(Address::from(SocketAddr::new(ip, self.bound.port())));
        let new = addresses.get(index).map(with_port);
        self.current
            .send_if_modified(|old| std::mem::replace(old, new.clone()) != new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_local_network_comes_first_even_if_a_vpn_has_the_default_route() {
        let interfaces = [
            ("docker0", false, "172.17.0.1"),
            ("corp", true, "10.8.0.2"),
            ("wg0", false, "10.9.0.2"),
            ("eth0", false, "10.0.0.4"),
            ("Wi-Fi", false, "192.168.1.5"),
        ];
        let order = |on_default_route: &str| {
            let found = interfaces
                .map(|(name, is_p2p, ip)| (Network::of(name, is_p2p), ip.parse().unwrap()));
            format!(
                "{:?}",
                best_first(found.into(), on_default_route.parse().ok())
            )
        };
        assert_eq!(
            order("10.9.0.2"),
            "[10.0.0.4, 192.168.1.5, 10.9.0.2, 10.8.0.2, 172.17.0.1]"
        );
        assert!(order("192.168.1.5").starts_with("[192.168.1.5, 10.0.0.4"));
    }
}
