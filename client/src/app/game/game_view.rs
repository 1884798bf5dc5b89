//! A game being looked at, live or recorded: the latest snapshot, what lingers from earlier ones,
//! and where the camera points.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use snake_protocol::{
    Cause, Cell, ChatLine, Colour, Death, MatchState, Name, Phase, PlayerId, Tick,
};

use super::{
    camera::Camera,
    crowd,
    happenings::Happenings,
    narration::{Ending, describe_arrivals, describe_bite, describe_death, describe_outcome},
    prediction::Prediction,
    sentence::Sentence,
};
use crate::{
    input::key::Key,
    link::snapshot::{Snake, Snapshot},
};

const MAX_NEWS: usize = 12;
/// Chat is counted apart, so that a run of crashes does not push out what people have said.
const MAX_CHAT: usize = 12;
const CHAT_LIFETIME: Duration = Duration::from_secs(60);
/// For how long a line is shown where there is room for only one.
const FRESH_CHAT: Duration = Duration::from_secs(6);
const ANNOUNCEMENT_LIFETIME: Duration = Duration::from_secs(20);
/// Time to see how a match was won, before its champion's screen.
const LAST_LOOK: Duration = Duration::from_secs(2);
const NEWS_LIFETIME: Duration = Duration::from_secs(20);
const WRECK_LIFETIME: Duration = Duration::from_millis(600);
/// How long your wreck lasts in a round. Otherwise it lasts until you play again.
const OWN_WRECK_LIFETIME: Duration = Duration::from_secs(3);

pub struct GameView {
    pub snapshot: Snapshot,
    /// Who hit whom, who won and who said what, newest first.
    pub news: VecDeque<NewsItem>,
    /// The wrecks are in order of age, oldest first.
    pub wrecks: Vec<Wreck>,
    pub happenings: Happenings,
    /// How your last run ended, until you have a snake again.
    pub ending: Option<Ending>,
    /// Each place at the keyboard has a camera.
    pub cameras: Vec<Camera>,
    /// The viewer has asked for the whole board, drawn small.
    pub shows_overview: bool,
    pub hides_chat: bool,
    /// The viewer does not want to see these people's chat.
    pub hidden_speakers: Vec<Name>,
    /// When a match that was seen to be won was won.
    pub decided_at: Option<Tick>,
}

pub struct NewsItem {
    pub news: News,
    tick: Tick,
}

pub enum News {
    Event(Sentence),
    Chat(ChatLine),
}

impl NewsItem {
    pub fn chat(&self) -> Option<&ChatLine> {
        match &self.news {
            News::Chat(line) => Some(line),
            News::Event(..) => None,
        }
    }
}

/// Where a snake lay when it crashed.
pub struct Wreck {
    pub id: PlayerId,
    pub body: Vec<Cell>,
    pub colour: Option<Colour>,
    pub crashed_at: Cell,
    pub tick: Tick,
}

impl GameView {
    pub fn new(first: Snapshot) -> Self {
        let mut view = Self {
            snapshot: first.clone(),
            news: VecDeque::new(),
            wrecks: Vec::new(),
            happenings: Happenings::default(),
            ending: None,
            cameras: Vec::new(),
            shows_overview: false,
            hides_chat: false,
            hidden_speakers: Vec::new(),
            decided_at: None,
        };
        view.show(first, &[]);
        view
    }

    /// `yours` are your snakes as they will be drawn.
    pub fn show(&mut self, next: Snapshot, yours: &[Prediction]) {
        let before = std::mem::replace(&mut self.snapshot, next);
        self.happenings.update(&before, &self.snapshot, yours);
        self.update_ending(&before);
        self.keep_final_stones(&before);
        self.update_wrecks(&before);
        self.update_news(&before);
        self.update_camera();
        if before.match_state() != self.snapshot.match_state() {
            let was_in_play = before.phase() == Some(Phase::Playing) && !before.paused;
            self.decided_at = was_in_play.then_some(self.snapshot.tick);
        }
    }

    /// The snake that the first camera is on.
    pub fn followed(&self) -> Option<&Snake> {
        self.snapshot.snake(self.cameras[0].following?)
    }

    pub fn shows_champion(&self) -> bool {
        let now = &self.snapshot;
        let is_last_look = self
            .decided_at
            .is_some_and(|tick| is_recent(tick, LAST_LOOK, now));
        now.match_state() == Some(MatchState::Done) && (now.paused || !is_last_look)
    }

    /// The news, newest first, without anyone's chat but the host's if that is hidden.
    pub fn visible_news(&self) -> impl Iterator<Item = &NewsItem> {
        let is_visible =
            |item: &&NewsItem| !self.hides_chat || item.chat().is_none_or(|line| line.is_from_host);
        self.news.iter().filter(is_visible)
    }

    /// Hides what they have said and will say, or if it is hidden, shows what they say from now on.
    pub fn toggle_speaker(&mut self, name: Name) {
        if self.hidden_speakers.contains(&name) {
            self.hidden_speakers.retain(|hidden| *hidden != name);
            return;
        }
        self.forget_chat_of(&name);
        self.hidden_speakers.push(name);
    }

    fn forget_chat_of(&mut self, name: &Name) {
        let is_theirs = |line: &ChatLine| line.name == *name && !line.is_from_host;
        self.news.retain(|item| !item.chat().is_some_and(is_theirs));
    }

    /// The last thing said, if that was only just now.
    pub fn fresh_chat(&self) -> Option<&ChatLine> {
        let item = self.visible_news().find(|item| item.chat().is_some())?;
        item.chat()
            .filter(|_| is_recent(item.tick, FRESH_CHAT, &self.snapshot))
    }

    /// What the host has lately said, and how long ago.
    pub fn announcement(&self) -> Option<(&ChatLine, Duration)> {
        let now = &self.snapshot;
        let is_from_host = |item: &&NewsItem| item.chat().is_some_and(|line| line.is_from_host);
        let item = self.news.iter().find(is_from_host)?;
        let age = now.period * now.tick.checked_sub(item.tick)?;
        (age <= ANNOUNCEMENT_LIFETIME).then_some((item.chat()?, age))
    }

    /// Shows a snapshot that does not follow from the last.
    pub fn cut_to(&mut self, snapshot: Snapshot) {
        self.news.clear();
        self.wrecks.clear();
        self.happenings = Happenings::default();
        self.ending = None;
        self.snapshot = snapshot.clone();
        self.show(snapshot, &[]);
    }

    /// The keys that only change the view.
    pub fn handle_key(&mut self, key: Key) {
        match key {
            Key::Char('z') => self.shows_overview = !self.shows_overview,
            Key::Tab if self.snapshot.your_snake().is_none() => {
                self.cameras[0].pin_next(&self.snapshot);
                self.update_camera();
            }
            _ => {}
        }
    }

    pub fn your_wrecks(&self) -> impl Iterator<Item = &Wreck> {
        let wrecks = self.wrecks.iter();
        wrecks.filter(|wreck| self.snapshot.is_you(wreck.id))
    }

    fn update_ending(&mut self, before: &Snapshot) {
        let now = &self.snapshot;
        let is_in_lobby = now.match_state() == Some(MatchState::Lobby);
        if now.you_are_alive() || now.you.is_none() || is_in_lobby {
            self.ending = None;
        } else if let Some(ending) = Ending::between(before, now) {
            self.ending = Some(ending);
        }
    }

    /// A snake's stones go when it does. Where nobody is left to play on, the board that you died on
    /// stays on the screen instead.
    fn keep_final_stones(&mut self, before: &Snapshot) {
        let now = &mut self.snapshot;
        if self.ending.is_some() && now.snakes.is_empty() && now.board == before.board {
            now.stones = before.stones.clone();
            now.wall_count = before.wall_count;
        }
    }

    fn update_wrecks(&mut self, before: &Snapshot) {
        let now = &self.snapshot;
        if before.board.size != now.board.size {
            self.wrecks.clear();
        }
        self.wrecks
            .retain(|wreck| wreck.lingers(now, self.ending.as_ref()));
        // One for each player bounds what a server can make us keep.
        let excess = self.wrecks.len().saturating_sub(now.players.len().max(1));
        self.wrecks.drain(..excess);

        let snakes = before.snakes.iter().map(|snake| (snake.id, snake));
        let mut snakes: BTreeMap<_, _> = snakes.collect();
        for death in &now.deaths {
            let snake = snakes.remove(&death.id);
            self.wrecks.push(Wreck {
                id: death.id,
                body: snake.map(|snake| snake.body.clone()).unwrap_or_default(),
                colour: snake.map(|snake| snake.colour),
                crashed_at: death.at,
                tick: now.tick,
            });
        }
    }

    fn update_news(&mut self, before: &Snapshot) {
        let now = &self.snapshot;
        let mut add = |news| {
            self.news.push_front(NewsItem {
                news,
                tick: now.tick,
            });
        };
        for bite in now
            .bites
            .iter()
            .filter(|bite| crowd::is_bite_news(bite, now))
        {
            add(News::Event(describe_bite(bite, now)));
        }
        for death in &now.deaths {
            if crowd::is_news(death, now) && !is_told_by_rival(death, &now.deaths) {
                add(News::Event(describe_death(death, now)));
            }
        }
        if before.outcome.is_none()
            && let Some(outcome) = describe_outcome(now)
        {
            add(News::Event(Sentence::about(&outcome, now.winners_colour())));
        }
        // The lobby's own list shows who is there.
        let is_in_lobby = now.match_state() == Some(MatchState::Lobby);
        if !is_in_lobby && !now.solo && !Arc::ptr_eq(&before.players, &now.players) {
            for sentence in describe_arrivals(before, now) {
                add(News::Event(sentence));
            }
        }
        for line in &now.chat {
            if line.is_from_host || !self.hidden_speakers.contains(&line.name) {
                add(News::Chat(line.clone()));
            }
        }
        for name in self.snapshot.silenced.clone() {
            self.forget_chat_of(&name);
        }
        self.forget_old_news();
    }

    fn forget_old_news(&mut self) {
        let mut events = 0;
        let mut chat_lines = 0;
        self.news.retain(|item| {
            let (count, limit, lifetime) = match item.news {
                News::Event(..) => (&mut events, MAX_NEWS, NEWS_LIFETIME),
                News::Chat(_) => (&mut chat_lines, MAX_CHAT, CHAT_LIFETIME),
            };
            *count += 1;
            *count <= limit && is_recent(item.tick, lifetime, &self.snapshot)
        });
    }

    fn update_camera(&mut self) {
        let snapshot = &self.snapshot;
        let new_camera = || Camera::new(snapshot.board.size.centre());
        self.cameras
            .resize_with(snapshot.keyboard().count(), new_camera);
        for (camera, id) in self.cameras.iter_mut().zip(snapshot.keyboard()) {
            let wreck = self.wrecks.iter().find(|wreck| Some(wreck.id) == id);
            let snake = id.and_then(|id| snapshot.snake(id));
            camera.update(snapshot, snake, wreck.map(|wreck| wreck.crashed_at));
        }
    }
}

impl Wreck {
    fn lingers(&self, now: &Snapshot, your_ending: Option<&Ending>) -> bool {
        let has_respawned = now.snake(self.id).is_some();
        if has_respawned {
            return false;
        }
        if now.is_you(self.id) && (your_ending.is_some() || now.shares_keyboard()) {
            return now.round.is_none() || is_recent(self.tick, OWN_WRECK_LIFETIME, now);
        }
        is_recent(self.tick, WRECK_LIFETIME, now)
    }
}

/// A tick later than now is from another room, or from before a jump in a recording.
fn is_recent(tick: Tick, lifetime: Duration, now: &Snapshot) -> bool {
    match now.tick.checked_sub(tick) {
        Some(age) => now.period * age <= lifetime,
        None => false,
    }
}

/// Two who kill each other head-on are one piece of news, told of whichever joined first.
fn is_told_by_rival(death: &Death, deaths: &[Death]) -> bool {
    deaths.iter().any(|rival| {
        let is_mutual = death.by == Some(rival.id) && rival.by == Some(death.id);
        is_mutual && rival.cause == Cause::Head && rival.id < death.id
    })
}
