//! A bot that is a web server, speaking version 1 of the Battlesnake API. Each life of its snake is
//! one of its games, from `/start` to `/end`.

mod http;
mod life;
mod request;

use std::time::Duration;

use ::http::{StatusCode, Uri};
use anyhow::{anyhow, ensure};
use bytes::Bytes;
use http_body_util::LengthLimitError;
use serde::Deserialize;
use serde_json::Value;
use snake_client::snapshot::{Snake, Snapshot};
use snake_protocol::PlayerId;

use self::http::{HttpClient, MAX_RESPONSE_BYTES};
use super::{
    fault::{Answer, Fault, FaultKind, quoted},
    options::{BotOptions, START_TIMEOUT},
    profile::Profiles,
};
use crate::entrant::Customizations;
use life::Life;

/// The API's own limit. The rest of a shout is dropped.
const MAX_SHOUT_CHARS: usize = 256;

pub struct Battlesnake {
    client: HttpClient,
    options: BotOptions,
    lives: u32,
    life: Option<Life>,
}

impl Battlesnake {
    pub fn new(url: &Uri, options: BotOptions) -> Self {
        Self {
            client: HttpClient::new(url),
            options,
            lives: 0,
            life: None,
        }
    }

    /// Makes sure that it is a Battlesnake, and returns how it says that it looks.
    pub async fn check(&mut self) -> anyhow::Result<Customizations> {
        let url = self.client.url.clone();
        let answer = self.request("", None, START_TIMEOUT).await;
        let answer = answer.map_err(|fault| anyhow!("{url} {}", fault.what))?;
        let mut details: Value = serde_json::from_str(&answer).unwrap_or_default();
        ensure!(
            details["apiversion"] == "1" || details["apiversion"] == 1,
            "{url} is not a Battlesnake: it answered {}, without \"apiversion\": \"1\"",
            quoted(&answer)
        );
        if let Some(fields) = details.as_object_mut() {
            fields.retain(|_, value| value.is_string());
        }
        Ok(Customizations::deserialize(details)?)
    }

    /// Takes note of a frame without sending anything. Returns whether a life starts with it.
    pub fn observe(&mut self, frame: &Snapshot, you: PlayerId) -> bool {
        let moving = frame.snake(you).filter(|snake| snake.wait == 0);
        match (&mut self.life, moving) {
            (Some(life), _) => life.observe(frame),
            (None, None) => {}
            (None, Some(snake)) => {
                self.lives += 1;
                let mut id = self.options.game_id.clone();
                if self.lives > 1 {
                    id += &format!("-{}-{}", self.options.seat, self.lives);
                }
                self.life = Some(Life::new(id, self.options.timeout, frame, snake));
                return true;
            }
        }
        false
    }

    /// Does no more than observe, unless its snake is about to move for the first time.
    pub async fn start_life(&mut self, frame: &Snapshot, you: PlayerId, profiles: &Profiles) {
        if self.observe(frame, you) {
            self.announce_start(frame, profiles).await;
        }
    }

    /// The API says that the response to this, and to `/end`, is ignored.
    pub async fn announce_start(&mut self, frame: &Snapshot, profiles: &Profiles) {
        let body = self.body(frame, profiles);
        let _ = self.request("start", body, START_TIMEOUT).await;
    }

    /// The frame must have been observed.
    pub async fn ask(
        &mut self,
        frame: &Snapshot,
        profiles: &Profiles,
        timeout: Duration,
    ) -> Answer {
        let text = match self
            .request("move", self.body(frame, profiles), timeout)
            .await
        {
            Ok(text) => text,
            Err(fault) => return Err(fault).into(),
        };
        let response: Value = serde_json::from_str(&text).unwrap_or_default();
        let direction = response["move"].as_str().and_then(|word| word.parse().ok());
        let mut answer = Answer::from(direction.ok_or_else(|| {
            let what = format!(
                "answered {}, which has no move of up, down, left or right",
                quoted(&text)
            );
            Fault::new(FaultKind::Error, what)
        }));
        let shout = response["shout"].as_str().unwrap_or_default();
        answer.shout = shout.chars().take(MAX_SHOUT_CHARS).collect();
        answer
    }

    /// `remains` is its snake as it lay when it died. Without that, it is told as it was last seen.
    pub async fn end_life(
        &mut self,
        frame: &Snapshot,
        remains: Option<&Snake>,
        profiles: &Profiles,
    ) {
        let Some(life) = &mut self.life else {
            return;
        };
        life.observe(frame);
        if let Some(remains) = remains {
            life.you = remains.clone();
        }
        let body = self.body(frame, profiles);
        self.life = None;
        let _ = self.request("end", body, self.options.timeout).await;
    }

    fn body(&self, frame: &Snapshot, profiles: &Profiles) -> Option<Bytes> {
        Some(request::body(self.life.as_ref()?, frame, profiles).into())
    }

    async fn request(
        &mut self,
        path: &str,
        body: Option<Bytes>,
        timeout: Duration,
    ) -> Result<String, Fault> {
        let Ok(outcome) = tokio::time::timeout(timeout, self.client.fetch(path, body)).await else {
            let what = format!("did not answer within {} ms", timeout.as_millis());
            return Err(Fault::new(FaultKind::Timeout, what));
        };
        let what = match outcome {
            Ok((StatusCode::OK, bytes)) => return Ok(encoding_rs::UTF_8.decode(&bytes).0.into()),
            Ok((status, _)) if status.is_redirection() => format!(
                "answered /{path} with a redirect ({}); give the URL that it leads to",
                status.as_u16()
            ),
            Ok((status, _)) => format!("answered /{path} with HTTP status {}", status.as_u16()),
            Err(error) if error.is::<LengthLimitError>() => {
                format!(
                    "answered /{path} with more than {} KiB",
                    MAX_RESPONSE_BYTES >> 10
                )
            }
            Err(error) => format!("could not be reached: {error:#}"),
        };
        Err(Fault::new(FaultKind::Error, what))
    }
}
