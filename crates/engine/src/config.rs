//! What a host decides.

use std::path::PathBuf;

use snake_protocol::{Map, Password, Settings, Text, WebPage};
use tokio::sync::watch;

#[derive(Clone, Debug)]
pub struct Config {
    /// The room called `main` has these settings.
    pub main: Settings,
    /// Whether those who name no room get a copy of `main` when it is full.
    pub overflows: bool,
    /// One from a file, which any room may then ask for by its name.
    pub own_map: Option<Map>,
    /// The random seed of every room's game.
    pub seed: Option<u64>,
    /// Any of these admits a client. If there are none, everyone is admitted.
    pub passwords: Vec<Password>,
    /// Only loopback is excused.
    pub requires_encryption: bool,
    pub data_dir: PathBuf,
    /// Servers that share a data folder tell their stored matches apart by this.
    pub port: u16,
    pub max_clients: u32,
    pub max_per_ip: u32,
    /// Not counting `main`.
    pub max_rooms: u32,
    pub has_chat: bool,
    pub protects_names: bool,
    /// The `HOST:PORT` at which other machines reach the server, if they can.
    pub network_address: watch::Receiver<Option<Text>>,
    pub ssh_port: Option<u16>,
    pub web_page: Option<WebPage>,
    /// It serves only the person whose process it is in, so it need not guard against them.
    pub embedded: bool,
}

impl Config {
    pub const DEFAULT_MAX_CLIENTS: u32 = 10_000;
    pub const DEFAULT_MAX_PER_IP: u32 = 64;
    pub const DEFAULT_MAX_ROOMS: u32 = 2000;

    pub fn new(data_dir: PathBuf) -> Self {
        Self {
            main: Settings::default(),
            overflows: true,
            own_map: None,
            seed: None,
            passwords: Vec::new(),
            requires_encryption: false,
            data_dir,
            port: 0,
            max_clients: Self::DEFAULT_MAX_CLIENTS,
            max_per_ip: Self::DEFAULT_MAX_PER_IP,
            max_rooms: Self::DEFAULT_MAX_ROOMS,
            has_chat: true,
            protects_names: false,
            network_address: watch::channel(None).1,
            ssh_port: None,
            web_page: None,
            embedded: false,
        }
    }
}
