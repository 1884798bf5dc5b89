//! The client's main loop. It waits for a key, the server or a timer, hands that to the [`App`],
//! and carries out the effect that comes back.

use std::{cmp::Reverse, future::pending, ops::ControlFlow, time::Duration};

use futures_util::future::BoxFuture;
use snake_protocol::{FinishedMatch, Name, Role, RoomOptions, Score, Standing, Tick};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};

use super::{
    console::Console,
    servers::{Reached, Servers},
};
use crate::{
    app::{
        App, Effect, Playing,
        flags::PlayFlags,
        preferences::{PreferenceFile, Preferences},
    },
    input::key::Key,
    json::recorder::Recorder,
    link::{Endpoint, Event, Link, LinkId, Links, List, ProtectedName, RoomList},
    view,
};

/// How often the menu asks for the rooms. Any screen is drawn at least this often, which is how
/// a terminal that has closed without a signal is found out.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

/// What is to be printed after the player has quit, or why the game failed.
type Exit = anyhow::Result<Option<String>>;

pub struct Driver<'a> {
    pub app: App,
    endpoint: Endpoint,
    links: Links,
    /// A visitor over SSH stays on one server, and so has none to go between.
    pub servers: Option<&'a mut Servers>,
    dialling: InFlight<Reached>,
    rooms: InFlight<RoomList>,
    /// The list for the form that is open.
    list: InFlight<PageList>,
    protecting: InFlight<ProtectedName>,
    scores: InFlight<Vec<Score>>,
    refresh: Interval,
    /// The latest tick, and the one at which your own snake is drawn.
    frame: Arrival,
    your_step: Arrival,
    pub preferences: Option<PreferenceFile>,
    pub recorder: Option<Recorder>,
}

enum PageList {
    Matches(List<FinishedMatch>),
    Standings(List<Standing>),
}

enum Wakeup {
    Key(Key),
    Link(LinkId, Event),
    Dialled(anyhow::Result<Reached>),
    Rooms(anyhow::Result<RoomList>),
    List(anyhow::Result<PageList>),
    Protected(anyhow::Result<ProtectedName>),
    Scores(anyhow::Result<Vec<Score>>),
    Refresh,
}

impl Driver<'_> {
    pub fn new(app: App, endpoint: Endpoint) -> Self {
        let mut refresh = interval(REFRESH_INTERVAL);
        refresh.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            app,
            endpoint,
            links: Links::default(),
            servers: None,
            dialling: InFlight(None),
            rooms: InFlight(None),
            list: InFlight(None),
            protecting: InFlight(None),
            scores: InFlight(None),
            refresh,
            frame: Arrival::new(),
            your_step: Arrival::new(),
            preferences: None,
            recorder: None,
        }
    }

    /// Joins the room that the flags lead to, if any. This comes before any screen, so that a
    /// failure is a plain line of text.
    pub async fn join_as_flagged(&mut self, flags: &PlayFlags) -> anyhow::Result<()> {
        let is_online = self.app.menu.server.is_online;
        let Some(room) = flags.target(is_online) else {
            return Ok(());
        };
        let options = flags.settings.options();
        let join = if is_online && flags.room.is_none() && !flags.solo {
            self.app.join_anywhere(options, flags.role())
        } else {
            self.app.join(room, options, flags.role())
        };
        match Link::open(self.endpoint.clone(), join).await {
            Err(error) if self.app.put_any_question(&error) => {}
            opened => self.links.insert(LinkId::default(), opened?),
        }
        Ok(())
    }

    /// Starts a server and joins it. If that fails, the menu says why.
    pub async fn host(&mut self, main: &RoomOptions, role: Role) {
        let Some(servers) = &mut self.servers else {
            return;
        };
        match servers.host(main).await {
            Ok(server) => {
                self.app.on_hosting(server.address.clone(), role);
                if server.endpoint.password.is_some() {
                    self.app
                        .show_notice("Your guests need the password that you gave".into());
                }
                self.switch_to(server.endpoint, server.problem);
            }
            Err(error) => self.app.show_error(&error.context("cannot host")),
        }
    }

    /// Runs until the player quits.
    pub async fn run(&mut self, mut console: Console) -> Exit {
        if self.app.screen.playing().is_none() {
            self.refresh_scores(async {});
        }
        loop {
            self.update_links();
            let wakeup = self.draw_and_wait(&mut console).await;
            let is_suspend = matches!(wakeup, Wakeup::Key(Key::Suspend));
            if is_suspend && self.app.is_hosting() {
                self.app
                    .show_notice("Ctrl-Z would stop the game for everyone".into());
                continue;
            }
            for effect in self.handle(wakeup) {
                if let ControlFlow::Break(exit) = self.perform(effect).await {
                    // A host who leaves is to keep their place in the match.
                    if let Some(servers) = &self.servers {
                        servers.own.freeze_hosted_rooms();
                    }
                    self.links.keep_only(&[]).await;
                    return exit;
                }
            }
            if is_suspend {
                console.suspend().await;
            }
        }
    }

    /// Opens the links that the app has come to want, and leaves the rest.
    fn update_links(&mut self) {
        let mut wanted = Vec::new();
        for (id, join) in self.app.links() {
            self.links.open_if_missing(id, &self.endpoint, join);
            wanted.push(id);
        }
        if self.links.count() > wanted.len() {
            let leaving = tokio::spawn(self.links.keep_only(&wanted));
            self.refresh.reset_immediately();
            // After that, so that the run just left is among the scores.
            self.refresh_scores(async { _ = leaving.await });
        }
        if self.app.screen.playing().is_some() {
            self.rooms.cancel();
            self.scores.cancel();
        }
        if !self.app.is_dialling() {
            self.dialling.cancel();
        }
    }

    /// This is where the screen is drawn: the console draws once each time that it is asked for a
    /// key, which is after every wakeup, unless a key is already waiting or the terminal is busy.
    async fn draw_and_wait(&mut self, console: &mut Console) -> Wakeup {
        let play = self.app.screen.playing();
        self.frame
            .note(play.and_then(|play| Some(play.snapshot()?.tick)));
        self.your_step.note(play.and_then(Playing::drawn_tick));
        let draw = |canvas: &mut _| {
            view::draw(
                canvas,
                &self.app,
                self.frame.at.elapsed(),
                self.your_step.at.elapsed(),
            );
        };
        tokio::select! {
            // Keys first: they were pressed at the frame on screen, not the one coming in.
            biased;
            key = console.next_key(draw) => Wakeup::Key(key),
            (link, event) = self.links.next() => Wakeup::Link(link, event),
            server = self.dialling.result() => Wakeup::Dialled(server),
            rooms = self.rooms.result() => Wakeup::Rooms(rooms),
            list = self.list.result() => Wakeup::List(list),
            name = self.protecting.result() => Wakeup::Protected(name),
            scores = self.scores.result() => Wakeup::Scores(scores),
            _ = self.refresh.tick() => Wakeup::Refresh,
        }
    }

    fn handle(&mut self, wakeup: Wakeup) -> Vec<Effect> {
        match wakeup {
            Wakeup::Key(key) => return self.app.handle_key(key),
            Wakeup::Link(link, event) => {
                if self
                    .app
                    .screen
                    .playing()
                    .is_some_and(|play| play.first().link == link)
                {
                    self.refresh.reset();
                    self.record(&event);
                }
                return Vec::from_iter(self.app.handle_event(link, event));
            }
            Wakeup::Dialled(Ok(server)) => {
                self.app.on_dialled(server.address);
                self.switch_to(server.endpoint, server.problem);
            }
            Wakeup::Dialled(Err(error)) => self.app.on_dial_failed(&error),
            Wakeup::Rooms(Ok(list)) => self.app.menu.set_rooms(list),
            Wakeup::List(Ok(PageList::Matches(matches))) => self.app.on_matches(matches),
            Wakeup::List(Ok(PageList::Standings(standings))) => self.app.on_standings(standings),
            Wakeup::Protected(Ok(name)) => self.app.on_protected(name),
            Wakeup::Rooms(Err(error))
            | Wakeup::List(Err(error))
            | Wakeup::Protected(Err(error)) => {
                self.app.show_error(&error);
            }
            Wakeup::Scores(Ok(scores)) => self.app.menu.server.scores = scores,
            Wakeup::Scores(Err(error)) => {
                self.app.menu.server.scores.clear();
                // Nobody asked for them, so whatever else has gone wrong matters more.
                if self.app.notice.is_none() {
                    self.app.show_error(&error);
                }
            }
            Wakeup::Refresh => self.refresh_rooms(),
        }
        Vec::new()
    }

    async fn perform(&mut self, effect: Effect) -> ControlFlow<Exit> {
        match effect {
            Effect::Send(link, intent) => self.links.send(link, intent),
            Effect::Host(main) => self.host(&main, Role::Person).await,
            Effect::OfferNextAddress => {
                if !self
                    .servers
                    .as_ref()
                    .is_some_and(|servers| servers.own.offer_next_address())
                {
                    self.app
                        .show_notice("This machine has no other address".into());
                }
            }
            Effect::Dial(destination) => {
                if let Some(servers) = &self.servers {
                    self.dialling.start(servers.dial(*destination));
                }
            }
            Effect::GoOffline => {
                if let Err(error) = self.go_offline().await {
                    return ControlFlow::Break(Err(error));
                }
            }
            Effect::ListMatches { private_room } => self.list_matches(private_room),
            Effect::ListStandings(query) => {
                let endpoint = self.endpoint.clone();
                self.list
                    .start(async move { endpoint.standings(query).await.map(PageList::Standings) });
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

    async fn go_offline(&mut self) -> anyhow::Result<()> {
        if let Some(servers) = &mut self.servers {
            let problem = servers.own.stop_hosting().await.err();
            let endpoint = servers.offline()?;
            self.switch_to(endpoint, problem);
            self.refresh_scores(async {});
        }
        Ok(())
    }

    /// What was asked of the last server is of no more interest.
    fn switch_to(&mut self, endpoint: Endpoint, problem: Option<anyhow::Error>) {
        self.endpoint = endpoint;
        self.rooms.cancel();
        self.list.cancel();
        self.protecting.cancel();
        if let Some(error) = problem {
            self.app.show_error(&error);
        }
    }

    fn refresh_scores(&mut self, first: impl Future<Output = ()> + Send + 'static) {
        let endpoint = self.endpoint.clone();
        self.scores.start(async move {
            first.await;
            endpoint.scores().await
        });
    }

    fn refresh_rooms(&mut self) {
        let shows_rooms = self.app.screen.playing().is_none() && self.app.menu.server.is_online;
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
                matches
                    .rows
                    .retain(|finished| finished.room.key() != room.key());
                let of_room = endpoint.matches(Some(room)).await?;
                matches.rows.extend(of_room.rows);
                matches.notice = matches.notice.or(of_room.notice);
                matches.rows.sort_by_key(|finished| Reverse(finished.ended));
            }
            Ok(PageList::Matches(matches))
        });
    }

    fn remember(&mut self, choice: Preferences) {
        if let Some(file) = &self.preferences
            && let Err(error) = file.remember(choice)
        {
            self.app.show_error(&error);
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

/// A tick, and when it came.
struct Arrival {
    tick: Option<Tick>,
    at: Instant,
}

impl Arrival {
    fn new() -> Self {
        Self {
            tick: None,
            at: Instant::now(),
        }
    }

    fn note(&mut self, tick: Option<Tick>) {
        if tick != self.tick {
            self.tick = tick;
            self.at = Instant::now();
        }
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

    /// This is never ready if there is no request, and it loses nothing if it is cancelled.
    async fn result(&mut self) -> anyhow::Result<T> {
        let Some(request) = &mut self.0 else {
            return pending().await;
        };
        let result = request.await;
        self.0 = None;
        result
    }
}
