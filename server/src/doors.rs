//! The ways in besides the game's port. They run on other threads than the one that ticks.

use std::{net::SocketAddr, path::Path, sync::Arc};

use snake_engine::Engine;
use snake_protocol::WebPage;
use snake_ssh::{Backend, HOST_KEY_FILE, SshListener};
use snake_web::WebListener;
use tokio::runtime::{Builder, Runtime};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{admin::AdminPort, arguments::Arguments, metrics::MetricsListener};

pub struct Doors {
    ssh: Option<SshListener>,
    web: Option<WebListener>,
    metrics: Option<MetricsListener>,
    admin: Option<AdminPort>,
    threads: Threads,
}

pub struct OpenDoors {
    tasks: TaskTracker,
    stop: CancellationToken,
    _threads: Threads,
}

/// A runtime that can be dropped from within another. It is None only then.
struct Threads(Option<Runtime>);

impl Drop for Threads {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Threads {
    /// One core is left for the ticks.
    fn start() -> std::io::Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let runtime = Builder::new_multi_thread()
            .worker_threads((cores - 1).clamp(1, 8))
            .thread_name("doors")
            .enable_all()
            .build()?;
        Ok(Self(Some(runtime)))
    }

    /// Sockets and tasks that are made meanwhile belong to these threads.
    fn enter<T>(&self, make: impl FnOnce() -> T) -> T {
        let _context = self.0.as_ref().map(Runtime::enter);
        make()
    }
}

impl Doors {
    pub fn bind(arguments: &Arguments, data_dir: &Path) -> anyhow::Result<Self> {
        let address = arguments.listener.bind;
        let host_key = arguments
            .ssh_host_key
            .clone()
            .unwrap_or(data_dir.join(HOST_KEY_FILE));
        let bind_ssh =
            |port| SshListener::bind(address, port, "--ssh-port", &host_key, &arguments.ssh);
        let bind_web = |port| WebListener::bind(address, port, &arguments.web);
        let threads = Threads::start()?;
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

    pub fn open(self, engine: &Arc<Engine>) -> OpenDoors {
        let tasks = TaskTracker::new();
        let stop = CancellationToken::new();
        let stopped = || stop.clone().cancelled_owned();
        self.threads.enter(|| {
            if let Some(ssh) = self.ssh {
                tasks.spawn(ssh.run(Backend::InProcess(engine.clone()), stopped()));
            }
            if let Some(web) = self.web {
                tasks.spawn(web.run(engine.clone(), stopped()));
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
