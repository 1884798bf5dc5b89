//! The game's port and the page, as `snake-server` has them. They run on threads of their own, so
//! the host's terminal can hold up no tick.

use std::{net::Ipv6Addr, sync::Arc};

use anyhow::{anyhow, bail, ensure};
use snake_cli::Address;
use snake_engine::{Config, Engine};
use snake_host::{DoorThreads, GamePort, Offer, TlsKey};
use snake_protocol::{Password, Text, limits::DEFAULT_PORT};
use snake_web::WebListener;
use tokio::{
    sync::oneshot,
    task::{JoinHandle, spawn_blocking},
};

use super::flags::HostFlags;

const DEFAULT_WEB_PORT: u16 = 8080;
/// So many from the usual one are tried first, since they are easy to type.
const NEARBY_PORTS: u16 = 10;

/// These are the first four fields of a [`HostedServer`].
type Started = (Arc<Engine>, Address, Arc<Offer>, Option<Text>);

pub struct HostedServer {
    pub engine: Arc<Engine>,
    /// Others can reach the server at this address.
    pub address: Address,
    pub offer: Arc<Offer>,
    /// What keeps it from using `scores.db` at its start.
    pub warning: Option<Text>,
    /// The server stops when this is dropped.
    running: oneshot::Sender<()>,
    thread: JoinHandle<anyhow::Result<()>>,
}

impl HostedServer {
    pub async fn start(
        config: Config,
        password: Option<Password>,
        flags: HostFlags,
    ) -> anyhow::Result<Self> {
        let (report_start, started) = oneshot::channel();
        let (running, stop) = oneshot::channel();
        let thread = spawn_blocking(|| {
            snake_cli::block_on(serve(config, password, flags, report_start, stop))
        });
        let Ok((engine, address, offer, warning)) = started.await else {
            thread.await??;
            bail!("the server has stopped");
        };
        Ok(Self {
            engine,
            address,
            offer,
            warning,
            running,
            thread,
        })
    }

    /// Returns when the guests have been told, and the scores written.
    pub async fn stop(self) -> anyhow::Result<()> {
        drop(self.running);
        self.thread.await?
    }
}

async fn serve(
    mut config: Config,
    password: Option<Password>,
    flags: HostFlags,
    report_start: oneshot::Sender<Started>,
    stop: oneshot::Receiver<()>,
) -> anyhow::Result<()> {
    let interface = flags.listener.interface();
    ensure!(
        interface.address.is_some()
            || !snake_host::addresses_for_others(Ipv6Addr::UNSPECIFIED.into()).is_empty(),
        "this machine is on no network; connect to one, or start with --bind 127.0.0.1"
    );
    let game_port = bind(flags.port, DEFAULT_PORT, |port| {
        GamePort::bind(interface, port)
    })?;
    config.port = flags.port.unwrap_or(game_port.address().port());
    config.network_address = game_port.offer.subscribe();
    let threads = DoorThreads::start()?;
    let bind_web = |port| threads.enter(|| WebListener::bind(interface, port, &flags.web));
    let web = bind(flags.web_port, DEFAULT_WEB_PORT, bind_web)?;
    let key = TlsKey::load(&config.data_dir, true)?;
    config.passwords = key.accepted_passwords(password);
    config.web_page = Some(web.page());
    config.max_clients = flags.listener.max_clients;
    config.max_per_ip = flags.listener.max_per_ip;

    let engine = Arc::new(Engine::start(config));
    let warning = engine.follow_store().await.err();
    let page = web.run(engine.clone(), key.clone(), std::future::pending());
    let page = threads.enter(|| tokio::spawn(page));
    let _ = report_start.send((
        engine.clone(),
        game_port.best_address().into(),
        game_port.offer.clone(),
        warning,
    ));
    game_port.run(&engine, key, async { _ = stop.await }).await;

    engine.freeze_rooms();
    page.abort();
    let _ = page.await;
    engine.admin().dismiss_everyone();
    match engine.stop().await {
        Some(why) => Err(anyhow!("some scores or matches are lost: {why}")),
        None => Ok(()),
    }
}

/// The port that was asked for, or else the usual one or any other that is free.
fn bind<T>(
    asked_for: Option<u16>,
    usual: u16,
    bind_to: impl Fn(u16) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if let Some(port) = asked_for {
        return bind_to(port);
    }
    let mut nearby = usual..usual + NEARBY_PORTS;
    let bound = nearby.find_map(|port| bind_to(port).ok());
    bound.map_or_else(|| bind_to(0), Ok)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_port_gives_way_to_another_unless_it_was_asked_for() {
        let with_busy = |asked_for, busy: std::ops::Range<u16>| {
            let bind_to = |port| {
                ensure!(!busy.contains(&port));
                Ok(port)
            };
            bind(asked_for, 7000, bind_to).ok()
        };
        assert_eq!(with_busy(None, 1..2), Some(7000));
        assert_eq!(with_busy(None, 7000..7002), Some(7002));
        assert_eq!(with_busy(None, 7000..8000), Some(0));
        assert_eq!(with_busy(Some(7000), 7000..7001), None);
    }
}
