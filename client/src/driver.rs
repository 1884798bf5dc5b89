//! The loop that joins an [`App`] to a console and a server, and carries out its effects.

use std::{future::pending, time::Duration};

use futures_util::{FutureExt, future::BoxFuture};
use snake_protocol::{Ask, Update};
use tokio::time::{MissedTickBehavior, interval};

use crate::{
    app::{App, Effect, Key},
    console::Console,
    flags::PlayFlags,
    link::{Endpoint, Event, Link},
    preferences::PreferenceFile,
    recording::Recorder,
    view,
};

/// How often the menu asks for the rooms. Any screen is drawn at least this often, which is how
/// a terminal that has closed without a signal is found out.
const REFRESH: Duration = Duration::from_secs(1);

pub struct Driver {
    app: App,
    endpoint: Endpoint,
    link: Option<Link>,
    pub preferences: Option<PreferenceFile>,
    pub recorder: Option<Recorder>,
}

type Task<T> = Option<BoxFuture<'static, anyhow::Result<T>>>;

impl Driver {
    /// Joins the room that the flags lead to, if any. This comes before any screen, so that a
    /// failure is a plain line of text.
    pub async fn enter(
        mut app: App,
        endpoint: Endpoint,
        flags: &PlayFlags,
    ) -> anyhow::Result<Self> {
        let link = match flags.target(endpoint.address().is_some()) {
            Some(room) => Some(
                Link::open(
                    endpoint.clone(),
                    app.join(room, flags.wishes, flags.spectate),
                )
                .await?,
            ),
            None => None,
        };
        Ok(Self {
            app,
            endpoint,
            link,
            preferences: None,
            recorder: None,
        })
    }

    /// Until the player quits. Gives what is to be printed then.
    pub async fn run(&mut self, mut console: Console) -> anyhow::Result<Option<String>> {
        let (mut joining, mut rooms): (Task<Link>, Task<Vec<Update>>) = (None, None);
        let mut scores = self.ask(Ask::Scores).filter(|_| self.link.is_none());
        let mut refresh = interval(REFRESH);
        refresh.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let mut pressed = None;
            let effect = tokio::select! {
                // Keys first: they were pressed at the frame on screen, not the one coming in.
                biased;
                key = console.key(|screen| view::draw(&self.app, screen)) => self.app.key(*pressed.insert(key)),
                event = next_event(&mut self.link) => {
                    refresh.reset();
                    self.record(&event);
                    self.app.event(event)
                }
                link = finish(&mut joining) => {
                    self.app.play.take_if(|_| link.is_err());
                    self.link = self.report(link);
                    None
                }
                answer = finish(&mut rooms) => {
                    self.report(answer).into_iter().for_each(|it| self.app.menu.set_rooms(Update::listings(it)));
                    None
                }
                answer = finish(&mut scores) => {
                    self.app.menu.scores = self.report(answer).map(Update::scores).unwrap_or_default();
                    None
                }
                _ = refresh.tick() => {
                    if self.app.play.is_none() && self.app.menu.rooms.is_some() && rooms.is_none() {
                        rooms = self.ask(Ask::Rooms);
                    }
                    None
                }
            };
            match effect {
                None => {}
                Some(Effect::Send(intent)) => self.link.iter().for_each(|link| link.send(intent)),
                Some(Effect::Join(join)) => {
                    // A task, so that a join given up on still ends with a goodbye and holds no seat.
                    let opening = tokio::spawn(Link::open(self.endpoint.clone(), join));
                    joining = Some(async { opening.await? }.boxed());
                    (rooms, scores) = (None, None);
                }
                Some(Effect::Leave) => {
                    let (link, endpoint) = (self.link.take(), self.endpoint.clone());
                    let leaving = tokio::spawn(async move { leave(link).await });
                    // Asked afterwards, so that the run just left is among them.
                    scores = Some(
                        leaving
                            .then(|_| async move { endpoint.ask(Ask::Scores).await })
                            .boxed(),
                    );
                    joining = None;
                    refresh.reset_immediately();
                }
                Some(Effect::Remember(choice)) => {
                    let saved = self
                        .preferences
                        .as_ref()
                        .map_or(Ok(()), |file| file.remember(choice));
                    self.report(saved);
                }
                Some(Effect::Quit(result)) => {
                    leave(self.link.take()).await;
                    return result;
                }
            }
            if pressed == Some(Key::Suspend) {
                console.suspend().await;
            }
        }
    }

    fn ask(&self, ask: Ask) -> Task<Vec<Update>> {
        let endpoint = self.endpoint.clone();
        Some(async move { endpoint.ask(ask).await }.boxed())
    }

    fn record(&mut self, event: &Event) {
        if let (Event::Snapshot(snapshot), Some(recorder)) = (event, &mut self.recorder)
            && recorder.stopped_at(snapshot)
        {
            self.app
                .say("The recording has stopped: its file cannot be written".into());
        }
    }

    /// Puts an error on the screen.
    fn report<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result
            .map_err(|error| self.app.say(format!("{error:#}")))
            .ok()
    }
}

async fn next_event(link: &mut Option<Link>) -> Event {
    match link {
        Some(link) => link.next().await,
        None => pending().await,
    }
}

async fn leave(link: Option<Link>) {
    if let Some(link) = link {
        link.leave().await;
    }
}

/// The task's result, which empties its slot; or never, if there is no task.
async fn finish<T>(slot: &mut Task<T>) -> anyhow::Result<T> {
    let Some(task) = slot else {
        return pending().await;
    };
    let result = task.await;
    *slot = None;
    result
}
