//! The ways in besides the game's port. They run on other threads than the one that ticks.

use std::{net::SocketAddr, path::Path, sync::Arc};

use snake_engine::Engine;
use snake_host::{DoorThreads, TlsKey};
use snake_protocol::WebPage;
use snake_ssh::{HOST_KEY_FILE, SshListener};
use snake_web::WebListener;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{admin::AdminPort, arguments::Arguments, metrics::MetricsListener};

pub struct Doors {
    ssh: Option<SshListener>,
    web: Option<WebListener>,
    metrics: Option<MetricsListener>,
    admin: Option<AdminPort>,
    threads: DoorThreads,
}

pub struct OpenDoors {
    tasks: TaskTracker,
    stop: CancellationToken,
    _threads: DoorThreads,
}

impl Doors {
    pub fn bind(arguments: &Arguments, data_dir: &Path) -> anyhow::Result<Self> {
        let interface = arguments.listener.interface();
        let host_key = arguments
            .ssh_host_key
            .clone()
            .unwrap_or(data_dir.join(HOST_KEY_FILE));
        let bind_ssh = |port| SshListener::bind(interface, port, &host_key, &arguments.ssh);
        let bind_web = |port| WebListener::bind(interface, port, &arguments.web);
        let threads = DoorThreads::start()?;
        Ok(Self {
            ssh: threads
                .enter(|| arguments.ssh_port.map(bind_ssh))
                .transpose()?,
            web: threads
                .enter(|| arguments.web_port.map(bind_web))
                .transpose()?,
            metrics: threads
                .enter(|| arguments.metrics.map(MetricsListener::bind))
                .transpose()?,
            admin: None,
            threads,
        })
    }

    /// It needs a data folder that can be written to.
    pub fn bind_admin(&mut self, data_dir: &Path, game_port: u16) -> anyhow::Result<()> {
        self.admin = Some(
            self.threads
                .enter(|| AdminPort::bind(data_dir, game_port))?,
        );
        Ok(())
    }

    pub fn web_page(&self) -> Option<WebPage> {
        self.web.as_ref().map(WebListener::page)
    }

    pub fn ssh_port(&self) -> Option<u16> {
        Some(self.ssh.as_ref()?.address().port())
    }

    pub fn addresses(&self) -> Vec<String> {
        let doors = [
            ("ssh", self.ssh.as_ref().map(SshListener::address)),
            ("web", self.web.as_ref().map(WebListener::address)),
            (
                "metrics",
                self.metrics.as_ref().map(MetricsListener::address),
            ),
        ];
        let describe =
            |(name, address): (&str, Option<SocketAddr>)| Some(format!("{name} on {}", address?));
        doors.into_iter().filter_map(describe).collect()
    }

    pub fn invitations(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(web) = &self.web {
            lines.extend(web.invitations());
        }
        if let Some(ssh) = &self.ssh {
            lines.extend(ssh.invitations());
            lines.push(format!("ssh host key: {}", ssh.fingerprint()));
        }
        lines
    }

    pub fn qr_code(&self) -> Vec<String> {
        self.web
            .as_ref()
            .map(WebListener::qr_code)
            .unwrap_or_default()
    }

    pub fn open(self, engine: &Arc<Engine>, key: &TlsKey) -> OpenDoors {
        let tasks = TaskTracker::new();
        let stop = CancellationToken::new();
        let stopped = || stop.clone().cancelled_owned();
        self.threads.enter(|| {
            if let Some(ssh) = self.ssh {
                tasks.spawn(ssh.run(engine.clone(), stopped()));
            }
            if let Some(web) = self.web {
                tasks.spawn(web.run(engine.clone(), key.clone(), stopped()));
            }
            if let Some(metrics) = self.metrics {
                tasks.spawn(metrics.run(engine.clone(), stopped()));
            }
            if let Some(admin) = self.admin {
                tasks.spawn(admin.run(engine.admin(), stopped()));
            }
        });
        OpenDoors {
            tasks,
            stop,
            _threads: self.threads,
        }
    }
}

impl OpenDoors {
    /// The threads last as long as this does, since the engine may yet have last words to send.
    pub async fn close(&self) {
        self.stop.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
