//! The client's main loop. It waits for a key, the server or a timer, hands that to the [`App`],
//! and carries out the effect that comes back.

use std::{cmp::Reverse, future::pending, ops::ControlFlow, time::Duration};

use futures_util::future::BoxFuture;
use snake_protocol::{FinishedMatch, Join, Name, Role, Score, Standing, Tick};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};

use crate::{
    app::{App, Effect, needs_code},
    console::Console,
    flags::PlayFlags,
    key::Key,
    link::{Endpoint, Event, Link, ProtectedName, RoomList},
    preferences::{PreferenceFile, Preferences},
    recording::Recorder,
    view,
};

/// How often the menu asks for the rooms. Any screen is drawn at least this often, which is how
/// a terminal that has closed without a signal is found out.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

/// What is to be printed after the player has quit, or why the game failed.
type Exit = anyhow::Result<Option<String>>;

pub struct Driver {
    pub app: App,
    endpoint: Endpoint,
    link: Option<Link>,
    joining: InFlight<Link>,
    rooms: InFlight<RoomList>,
    /// For the page of the menu that is open.
    list: InFlight<List>,
    protecting: InFlight<ProtectedName>,
    scores: InFlight<Vec<Score>>,
    refresh: Interval,
    /// The latest, and when it came.
    tick: Tick,
    tick_came_at: Instant,
    pub preferences: Option<PreferenceFile>,
    pub recorder: Option<Recorder>,
}

enum List {
    Matches(Vec<FinishedMatch>),
    Standings(Vec<Standing>),
}

enum Wakeup {
    Key(Key),
    Link(Event),
    Joined(anyhow::Result<Link>),
    Rooms(anyhow::Result<RoomList>),
    List(anyhow::Result<List>),
    Protected(anyhow::Result<ProtectedName>),
    Scores(anyhow::Result<Vec<Score>>),
    Refresh,
}

impl Driver {
    /// Joins the room that the flags lead to, if any. This comes before any screen, so that a
    /// failure is a plain line of text.
    pub async fn connect(
        mut app: App,
        endpoint: Endpoint,
        flags: &PlayFlags,
    ) -> anyhow::Result<Self> {
        let mut link = None;
        let mut scores = InFlight(None);
        if let Some(room) = flags.target(app.menu.online) {
            let role = if flags.spectate {
                Role::Spectator
            } else {
                Role::Person
            };
            let join = app.join(room, flags.settings.options(), role);
            match Link::open(endpoint.clone(), join).await {
                Err(error) if needs_code(&error) => app.on_join_failed(&error),
                opened => link = Some(opened?),
            }
        } else {
            let endpoint = endpoint.clone();
            scores.start(async move { endpoint.scores().await });
        }
        app.note_encryption(endpoint.is_encrypted());
        let mut refresh = interval(REFRESH_INTERVAL);
        refresh.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            app,
            endpoint,
            link,
            joining: InFlight(None),
            rooms: InFlight(None),
            list: InFlight(None),
            protecting: InFlight(None),
            scores,
            refresh,
            tick: 0,
            tick_came_at: Instant::now(),
            preferences: None,
            recorder: None,
        })
    }

    /// Until the player quits.
    pub async fn run(&mut self, mut console: Console) -> Exit {
        loop {
            let wakeup = self.draw_and_wait(&mut console).await;
            let is_suspend = matches!(wakeup, Wakeup::Key(Key::Suspend));
            if let Some(effect) = self.handle(wakeup)
                && let ControlFlow::Break(exit) = self.perform(effect)
            {
                leave(self.link.take()).await;
                return exit;
            }
            if is_suspend {
                console.suspend().await;
            }
        }
    }

    /// This is where the screen is drawn: the console draws once each time that it is asked for a
    /// key, which is after every wakeup, unless a key is already waiting or the terminal is busy.
    async fn draw_and_wait(&mut self, console: &mut Console) -> Wakeup {
        let draw = |canvas: &mut _| view::draw(canvas, &self.app, self.tick_came_at.elapsed());
        tokio::select! {
            // Keys first: they were pressed at the frame on screen, not the one coming in.
            biased;
            key = console.next_key(draw) => Wakeup::Key(key),
            event = next_event(&mut self.link) => Wakeup::Link(event),
            link = self.joining.result() => Wakeup::Joined(link),
            rooms = self.rooms.result() => Wakeup::Rooms(rooms),
            list = self.list.result() => Wakeup::List(list),
            name = self.protecting.result() => Wakeup::Protected(name),
            scores = self.scores.result() => Wakeup::Scores(scores),
            _ = self.refresh.tick() => Wakeup::Refresh,
        }
    }

    fn handle(&mut self, wakeup: Wakeup) -> Option<Effect> {
        match wakeup {
            Wakeup::Key(key) => return self.app.handle_key(key),
            Wakeup::Link(event) => {
                self.refresh.reset();
                self.note_tick(&event);
                self.record(&event);
                self.app.note_encryption(self.endpoint.is_encrypted());
                return self.app.handle_event(event);
            }
            Wakeup::Joined(Ok(link)) => self.link = Some(link),
            Wakeup::Joined(Err(error)) => self.app.on_join_failed(&error),
            Wakeup::Rooms(Ok(list)) => self.app.menu.set_rooms(list),
            Wakeup::List(Ok(List::Matches(matches))) => self.app.on_matches(matches),
            Wakeup::List(Ok(List::Standings(standings))) => self.app.on_standings(standings),
            Wakeup::Protected(Ok(name)) => self.app.on_protected(name),
            Wakeup::Rooms(Err(error))
            | Wakeup::List(Err(error))
            | Wakeup::Protected(Err(error)) => {
                self.app.show_error(&error);
            }
            Wakeup::Scores(Ok(scores)) => self.app.menu.scores = scores,
            Wakeup::Scores(Err(error)) => {
                self.app.menu.scores.clear();
                self.app.show_error(&error);
            }
            Wakeup::Refresh => self.refresh_rooms(),
        }
        None
    }

    fn perform(&mut self, effect: Effect) -> ControlFlow<Exit> {
        match effect {
            Effect::Send(intent) => {
                if let Some(link) = &self.link {
                    link.send(intent);
                }
            }
            Effect::Join(join) => self.join_room(join),
            Effect::Leave => self.leave_room(),
            Effect::ListMatches { private_room } => self.list_matches(private_room),
            Effect::ListStandings(query) => {
                let endpoint = self.endpoint.clone();
                self.list
                    .start(async move { endpoint.standings(query).await.map(List::Standings) });
            }
            // To start it again would be to drop the only copy of the code.
            Effect::Protect(..) if !self.protecting.is_idle() => {}
            Effect::Protect(name, code) => {
                let endpoint = self.endpoint.clone();
                self.protecting
                    .start(async move { endpoint.protect(name, code).await });
            }
            Effect::Remember(choice) => self.remember(choice),
            Effect::Quit(exit) => return ControlFlow::Break(exit),
        }
        ControlFlow::Continue(())
    }

    fn join_room(&mut self, join: Join) {
        // A task, so that a join given up on still ends with a goodbye and holds no seat.
        let opening = tokio::spawn(Link::open(self.endpoint.clone(), join));
        self.joining.start(async { opening.await? });
        self.rooms.cancel();
        self.scores.cancel();
    }

    fn leave_room(&mut self) {
        self.joining.cancel();
        self.refresh.reset_immediately();
        let leaving = tokio::spawn(leave(self.link.take()));
        let endpoint = self.endpoint.clone();
        self.scores.start(async move {
            // First, so that the run just left is among the scores.
            leaving.await?;
            endpoint.scores().await
        });
    }

    fn refresh_rooms(&mut self) {
        let shows_rooms = self.app.play.is_none() && self.app.menu.online;
        if shows_rooms && self.rooms.is_idle() {
            let endpoint = self.endpoint.clone();
            self.rooms.start(async move { endpoint.room_list().await });
        }
    }

    fn list_matches(&mut self, private_room: Option<Name>) {
        let endpoint = self.endpoint.clone();
        self.list.start(async move {
            let mut matches = endpoint.matches(None).await?;
            if let Some(room) = private_room {
                matches.retain(|finished| finished.room.key() != room.key());
                matches.extend(endpoint.matches(Some(room)).await?);
                matches.sort_by_key(|finished| Reverse(finished.ended));
            }
            Ok(List::Matches(matches))
        });
    }

    fn remember(&mut self, choice: Preferences) {
        if let Some(file) = &self.preferences
            && let Err(error) = file.remember(choice)
        {
            self.app.show_error(&error);
        }
    }

    fn note_tick(&mut self, event: &Event) {
        if let Event::Snapshot(snapshot) = event
            && snapshot.tick != self.tick
        {
            self.tick = snapshot.tick;
            self.tick_came_at = Instant::now();
        }
    }

    fn record(&mut self, event: &Event) {
        if let Event::Snapshot(snapshot) = event
            && let Some(recorder) = &mut self.recorder
            && recorder.record(snapshot).is_err()
        {
            self.app
                .show_notice("The recording has stopped: its file cannot be written".into());
        }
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

/// At most one request that is waiting for the server.
struct InFlight<T>(Option<BoxFuture<'static, anyhow::Result<T>>>);

impl<T> InFlight<T> {
    fn start(&mut self, request: impl Future<Output = anyhow::Result<T>> + Send + 'static) {
        self.0 = Some(Box::pin(request));
    }

    fn cancel(&mut self) {
        self.0 = None;
    }

    fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    /// Never ready if there is no request. Loses nothing if it is cancelled.
    async fn result(&mut self) -> anyhow::Result<T> {
        let Some(request) = &mut self.0 else {
            return pending().await;
        };
        let result = request.await;
        self.0 = None;
        result
    }
}
