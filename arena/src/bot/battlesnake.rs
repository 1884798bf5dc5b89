//! A bot that is a web server, speaking version 1 of the Battlesnake API. Each life of its snake is
//! one of its games, from `/start` to `/end`.

use std::time::Duration;

use anyhow::{anyhow, ensure};
use serde_json::Value;
use snake_client::snapshot::Snapshot;
use snake_protocol::Direction;
use snake_transport::tls::PROVIDER;
use tokio::{task::spawn_blocking, time::Instant};
use ureq::{
    Agent,
    config::Config,
    http::Uri,
    tls::TlsConfig,
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};

use super::{
    battlesnake_request::Run,
    fault::{Fault, FaultKind, quoted},
    options::{BotOptions, START_TIMEOUT},
};

const MAX_RESPONSE_BYTES: u64 = 64 << 10;

pub struct Battlesnake {
    agent: Agent,
    url: Uri,
    options: BotOptions,
    lives: u32,
    run: Option<Run>,
}

#[derive(Debug, Default)]
struct LoopbackFirst(DefaultResolver);

impl Resolver for LoopbackFirst {
    fn resolve(
        &self,
        url: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.0.resolve(url, config, timeout)?;
        snake_cli::prefer_ipv4_loopback(&mut addresses);
        Ok(addresses)
    }
}

impl Battlesnake {
    pub fn new(url: &Uri, options: BotOptions) -> Self {
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(PROVIDER.clone());
        let config = Agent::config_builder()
            // A proxy in the environment would capture even localhost.
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("snake-arena/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .build();
        Self {
            agent: Agent::with_parts(config, DefaultConnector::new(), LoopbackFirst::default()),
            url: url.clone(),
            options,
            lives: 0,
            run: None,
        }
    }

    pub async fn check(&self) -> anyhow::Result<()> {
        let url = &self.url;
        let answer = self.request("", None, START_TIMEOUT).await;
        let answer = answer.map_err(|fault| anyhow!("{url} {}", fault.what))?;
        let details: Value = serde_json::from_str(&answer).unwrap_or_default();
        ensure!(
            details["apiversion"] == "1" || details["apiversion"] == 1,
            "{url} is not a Battlesnake: it answered {}, without \"apiversion\": \"1\"",
            quoted(&answer)
        );
        Ok(())
    }

    pub async fn ask(&mut self, frame: &Snapshot, timeout: Duration) -> Result<Direction, Fault> {
        let is_first = self.run.is_none();
        let mut run = self.run.take().unwrap_or_else(|| self.new_life(frame));
        run.observe(frame);
        if is_first {
            self.notify("start", run.request(frame), START_TIMEOUT)
                .await;
        }
        let asked_at = Instant::now();
        let answer = self
            .request("move", Some(run.request(frame)), timeout)
            .await;
        run.latency = asked_at.elapsed().min(timeout);
        self.run = Some(run);

        let answer = answer?;
        let response: Value = serde_json::from_str(&answer).unwrap_or_default();
        let direction = response["move"].as_str().and_then(|word| word.parse().ok());
        direction.ok_or_else(|| {
            let what = format!("answered {}, which has no move", quoted(&answer));
            Fault::new(FaultKind::Error, what)
        })
    }

    pub async fn end_run(&mut self, frame: &Snapshot) {
        if let Some(mut run) = self.run.take() {
            run.observe(frame);
            self.notify("end", run.request(frame), self.options.timeout)
                .await;
        }
    }

    fn new_life(&mut self, frame: &Snapshot) -> Run {
        self.lives += 1;
        let mut id = self.options.game_id.clone();
        if self.lives > 1 {
            id += &format!("-{}-{}", self.options.seat, self.lives);
        }
        Run::new(id, self.options.timeout, frame)
    }

    /// The API says that the response to these is ignored.
    async fn notify(&self, path: &str, body: String, timeout: Duration) {
        let _ = self.request(path, Some(body), timeout).await;
    }

    /// A POST if there is a body, and otherwise a GET.
    async fn request(
        &self,
        path: &str,
        body: Option<String>,
        timeout: Duration,
    ) -> Result<String, Fault> {
        let agent = self.agent.clone();
        let url = below(&self.url, path);
        let outcome = spawn_blocking(move || fetch(&agent, &url, body, timeout)).await;
        let error = |what: String| Err(Fault::new(FaultKind::Error, what));
        match outcome.expect("a request does not panic") {
            Ok((200, text)) => Ok(text),
            Ok((status @ 300..400, _)) => error(format!(
                "answered /{path} with a redirect ({status}); give the URL that it leads to"
            )),
            Ok((status, _)) => error(format!("answered /{path} with HTTP status {status}")),
            Err(ureq::Error::Timeout(_)) => {
                let what = format!("did not answer within {} ms", timeout.as_millis());
                Err(Fault::new(FaultKind::Timeout, what))
            }
            Err(ureq::Error::BodyExceedsLimit(_)) => {
                error(format!("answered /{path} with more than 64 KiB"))
            }
            Err(ureq::Error::Io(why)) => error(format!("could not be reached: {why}")),
            Err(why) => error(format!("could not be reached: {why}")),
        }
    }
}

/// The status and the body.
fn fetch(
    agent: &Agent,
    url: &str,
    body: Option<String>,
    timeout: Duration,
) -> Result<(u16, String), ureq::Error> {
    let mut response = match body {
        Some(body) => {
            let request = agent.post(url).content_type("application/json");
            let request = request.config().timeout_global(Some(timeout)).build();
            request.send(body)?
        }
        None => {
            let request = agent.get(url).config().timeout_global(Some(timeout));
            request.build().call()?
        }
    };
    let body = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES);
    let bytes = body.read_to_vec()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok((response.status().as_u16(), text.into()))
}

/// A bot may live under a path, and have a query that goes with every request.
fn below(url: &Uri, path: &str) -> String {
    let whole = url.to_string();
    if path.is_empty() {
        return whole;
    }
    let (base, query) = whole.split_at(whole.find('?').unwrap_or(whole.len()));
    format!("{}/{path}{query}", base.trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_go_below_the_bots_url() {
        for (url, expected) in [
            ("http://localhost:8000", "http://localhost:8000/move"),
            ("http://localhost/ada/", "http://localhost/ada/move"),
            (
                "https://localhost/ada?a=b",
                "https://localhost/ada/move?a=b",
            ),
        ] {
            assert_eq!(below(&url.parse().unwrap(), "move"), expected);
        }
    }
}
