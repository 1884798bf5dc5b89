//! A bot that is a web server, speaking version 1 of the Battlesnake API. Each life of its snake is
//! one of its games, from `/start` to `/end`.

mod http;
mod life;
mod request;

use std::time::Duration;

use self::http::{HttpClient, MAX_RESPONSE_BYTES, Unreachable};
use ::http::StatusCode;
use anyhow::{anyhow, ensure};
use bytes::Bytes;
use http_body_util::LengthLimitError;
use serde::Deserialize;
use serde_json::{Map, Value};
use snake_client::link::snapshot::{Snake, Snapshot};
use snake_protocol::{Direction, Name, PlayerId, Text};
use uuid::Uuid;

use super::{
    fault::{Answer, Fault, FaultKind, quoted},
    options::{BotOptions, START_TIMEOUT},
    profile::Profiles,
};
use crate::{entrant::Customizations, url::BotUrl};
use life::Life;
pub use request::point;

/// The API's own limit. The rest of a shout is dropped.
const MAX_SHOUT_CHARS: usize = 256;

/// Games that are played without a bot say nothing of how good it is.
#[derive(Debug, thiserror::Error)]
#[error("the server of {name} has stopped, so there is no result: it {what}")]
pub struct ServerLost {
    name: Name,
    what: Text,
}

pub struct Battlesnake {
    client: HttpClient,
    options: BotOptions,
    has_lived: bool,
    life: Option<Life>,
    /// A request from a file is sent as it stands, in place of one that is made of the frame.
    pub saved_request: Option<Bytes>,
    /// The first request that found no server.
    outage: Option<Fault>,
}

impl Battlesnake {
    pub fn new(url: &BotUrl, options: BotOptions) -> Self {
        Self {
            client: HttpClient::new(url),
            options,
            has_lived: false,
            saved_request: None,
            life: None,
            outage: None,
        }
    }

    /// Makes sure that it is a Battlesnake, and returns how it says that it looks.
    pub async fn check(&mut self) -> anyhow::Result<Customizations> {
        let url = self.client.url.clone();
        let answer = self.request("", None, START_TIMEOUT).await;
        let answer = answer.map_err(|fault| anyhow!("{url} {}", fault.what))?;
        let mut details = fields_of(&answer);
        let version = details.get("apiversion");
        ensure!(
            version.is_some_and(|version| version == "1" || version == 1),
            "{url} is not a Battlesnake: it answered {}, without \"apiversion\": \"1\"",
            quoted(&answer)
        );
        details.retain(|_, value| value.is_string());
        Ok(Customizations::deserialize(details)?)
    }

    /// After a game in which it has lost moves, this tells whether the fault was in its play.
    pub async fn check_still_running(&mut self, name: &Name) -> Result<(), ServerLost> {
        let fault = match self.outage.take() {
            Some(fault) => Err(fault),
            None => self.request("", None, START_TIMEOUT).await.map(drop),
        };
        fault.map_err(|fault| ServerLost {
            name: name.clone(),
            what: fault.what,
        })
    }

    /// Takes note of a frame without sending anything. Returns whether a life starts with it.
    pub fn observe(&mut self, frame: &Snapshot, you: PlayerId) -> bool {
        let moving = frame.snake(you).filter(|snake| snake.wait == 0);
        match (&mut self.life, moving) {
            (Some(life), _) => life.observe(frame),
            (None, None) => {}
            (None, Some(snake)) => {
                let id = if self.has_lived {
                    Uuid::new_v4()
                } else {
                    self.options.game_id
                };
                self.has_lived = true;
                self.life = Some(Life::new(
                    id.to_string(),
                    self.options.timeout,
                    frame,
                    snake,
                ));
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
        let response = fields_of(&text);
        let text_of = |field| {
            response
                .get(field)
                .and_then(Value::as_str)
                .unwrap_or_default()
        };
        // Unlike a program's answer, it must be spelled exactly, as Battlesnake's own runner demands.
        let mut directions = Direction::ALL.into_iter();
        let direction = directions.find(|one| one.to_string() == text_of("move"));
        let mut answer = Answer::from(direction.ok_or_else(|| {
            let what = format!(
                "answered {}, which has no move of up, down, left or right in lower case",
                quoted(&text)
            );
            Fault::new(FaultKind::Error, what)
        }));
        answer.shout = text_of("shout").chars().take(MAX_SHOUT_CHARS).collect();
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

    pub fn body(&self, frame: &Snapshot, profiles: &Profiles) -> Option<Bytes> {
        let life = self.life.as_ref()?;
        let made = || request::body(life, frame, profiles).into();
        Some(self.saved_request.clone().unwrap_or_else(made))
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
            Ok(response) if response.status() == StatusCode::OK => {
                return Ok(encoding_rs::UTF_8.decode(response.body()).0.into());
            }
            Ok(response) => {
                let status = response.status().as_u16();
                format!("answered /{path} with HTTP status {status}")
            }
            Err(error) if error.is::<LengthLimitError>() => {
                format!(
                    "answered /{path} with more than {} KiB",
                    MAX_RESPONSE_BYTES >> 10
                )
            }
            Err(error) if error.is::<Unreachable>() => {
                let fault = Fault::new(FaultKind::Error, format!("could not be reached: {error}"));
                return Err(self.outage.get_or_insert(fault).clone());
            }
            Err(error) => format!("did not answer /{path}: {error:#}"),
        };
        Err(Fault::new(FaultKind::Error, what))
    }
}

/// The fields of a JSON object, by their names in lower case. Battlesnake's own runner takes any case.
fn fields_of(text: &str) -> Map<String, Value> {
    let fields: Map<String, Value> = serde_json::from_str(text).unwrap_or_default();
    let in_lower_case = |(name, value): (String, Value)| (name.to_lowercase(), value);
    fields.into_iter().map(in_lower_case).collect()
}
