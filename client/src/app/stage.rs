//! A game being looked at, live or recorded: the latest snapshot, what lingers from earlier ones,
//! and where the camera points.

use std::{cmp::Reverse, collections::VecDeque, time::Duration};

use snake_protocol::{Cause, Cell, Death, PlayerId, Tick};

use super::Key;
use crate::snapshot::Snapshot;

const NEWS_KEPT: usize = 12;
const NEWS_LASTS: Duration = Duration::from_secs(20);
const WRECK_LASTS: Duration = Duration::from_millis(600);
/// In a round. Otherwise it lasts until you play again.
const OWN_WRECK_LASTS: Duration = Duration::from_secs(3);

pub struct Stage {
    pub now: Snapshot,
    /// Who hit whom, newest first.
    pub news: VecDeque<(Tick, String)>,
    pub wrecks: Vec<Wreck>,
    /// How your last run ended, until you have a snake again.
    pub ending: Option<Ending>,
    /// The cell that a board too large for the window is centred on.
    pub focus: Cell,
    pub following: Option<PlayerId>,
    /// The viewer chose whom to follow, so a new leader does not take the camera.
    pinned: bool,
    /// The whole board, small.
    pub overview: bool,
}

pub struct Wreck {
    pub id: PlayerId,
    pub body: Vec<Cell>,
    pub at: Cell,
    tick: Tick,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// A sentence without its full stop.
    pub how: String,
    pub score: u32,
    pub won: bool,
}

impl Stage {
    pub fn new(first: Snapshot) -> Self {
        let size = first.size.0;
        let mut stage = Self {
            now: first.clone(),
            news: VecDeque::new(),
            wrecks: Vec::new(),
            ending: None,
            focus: Cell::new(size.cols() / 2, size.rows() / 2),
            following: None,
            pinned: false,
            overview: false,
        };
        stage.show(first);
        stage
    }

    pub fn show(&mut self, next: Snapshot) {
        let mut before = std::mem::replace(&mut self.now, next);
        let now = &self.now;
        if now.your_snake().is_some() || now.you.is_none() {
            self.ending = None;
        } else if let Some(ending) = Ending::between(&before, now) {
            self.ending = Some(ending);
        }

        // A tick that goes back is a new room, or a jump in a recording.
        let lasts = |since: Tick, time| {
            now.tick
                .checked_sub(since)
                .is_some_and(|age| now.period() * age <= time)
        };
        let yours = |wreck: &Wreck| {
            Some(wreck.id) == now.you
                && self.ending.is_some()
                && (now.round.is_none() || lasts(wreck.tick, OWN_WRECK_LASTS))
        };
        self.wrecks
            .retain(|wreck| lasts(wreck.tick, WRECK_LASTS) || yours(wreck));
        self.wrecks
            .retain(|wreck| now.snake(wreck.id).is_none() && before.size == now.size);
        self.wrecks
            .drain(..self.wrecks.len().saturating_sub(now.players.len().max(1)));
        self.news.retain(|&(tick, _)| lasts(tick, NEWS_LASTS));
        for death in &now.deaths {
            let was = before.snakes.iter_mut().find(|snake| snake.id == death.id);
            let body = was
                .map(|snake| std::mem::take(&mut snake.body))
                .unwrap_or_default();
            self.wrecks.push(Wreck {
                id: death.id,
                body,
                at: death.at,
                tick: now.tick,
            });
            // Two who die head-on are one piece of news.
            let mutual = |it: &Death| {
                it.cause == Cause::Head && it.by == Some(death.id) && Some(it.id) == death.by
            };
            if death.by > Some(death.id) || !now.deaths.iter().any(mutual) {
                self.news.push_front((now.tick, tell(death, now)));
            }
        }
        if now.is_decided() && !before.is_decided() {
            self.news.push_front((now.tick, verdict(now)));
        }
        self.news.truncate(NEWS_KEPT);
        self.aim();
    }

    /// Shows a snapshot that does not follow from the last.
    pub fn cut_to(&mut self, snapshot: Snapshot) {
        (self.news, self.wrecks, self.ending) = Default::default();
        self.now = snapshot.clone();
        self.show(snapshot);
    }

    /// The keys that only change the view.
    pub fn key(&mut self, key: Key) {
        match key {
            Key::Char('z') => self.overview = !self.overview,
            Key::Tab if self.now.your_snake().is_none() => {
                let ids = || self.now.snakes.iter().map(|snake| snake.id);
                self.following = ids()
                    .find(|&id| Some(id) > self.following)
                    .or_else(|| ids().next());
                self.pinned = true;
                self.aim();
            }
            _ => {}
        }
    }

    fn aim(&mut self) {
        let now = &self.now;
        let followed = self.following.and_then(|id| now.snake(id));
        self.pinned &= followed.is_some() && now.your_snake().is_none();
        let own_wreck = self
            .wrecks
            .iter()
            .find(|wreck| Some(wreck.id) == now.you)
            .filter(|_| !self.pinned);
        // Among equals the camera stays where it is.
        let leader = || {
            now.snakes
                .iter()
                .max_by_key(|it| (it.score, Some(it.id) == self.following, Reverse(it.id)))
        };
        let target = now
            .your_snake()
            .or(followed.filter(|_| self.pinned))
            .or_else(leader);
        if let Some(wreck) = own_wreck {
            (self.focus, self.following) = (wreck.at, None);
        } else if let Some(snake) = target {
            (self.focus, self.following) = (snake.body[0], Some(snake.id));
        }
    }
}

impl Ending {
    /// How your run ended from one snapshot to the next, if it did.
    pub fn between(before: &Snapshot, now: &Snapshot) -> Option<Self> {
        if let Some(death) = now.your_death() {
            return Some(Self {
                how: tell(death, now),
                score: death.score,
                won: false,
            });
        }
        let score = now
            .last_score
            .filter(|_| before.last_score.is_none() && now.round.is_none())?;
        let how = match now.is_decided() {
            true => format!("{}: the board is full", verdict(now)),
            false => "Your run ended while you were away".into(),
        };
        Some(Self {
            how,
            score,
            won: now.winner == now.you,
        })
    }
}

/// Who won, as the viewer would say it.
pub fn verdict(now: &Snapshot) -> String {
    match now.winner {
        None => "A draw".into(),
        winner if winner == now.you => "You win".into(),
        Some(id) => format!(
            "{} wins",
            now.name_of(id).map_or("Someone", |name| name.as_str())
        ),
    }
}

/// Who hit what, as the viewer would say it.
fn tell(death: &Death, now: &Snapshot) -> String {
    let yours = Some(death.id) == now.you;
    let who = if yours { "You" } else { death.name.as_str() };
    let whom = match death.by {
        Some(id) if Some(id) == now.you => "you",
        by => by
            .and_then(|id| now.name_of(id))
            .map_or("a rival", |name| name.as_str()),
    };
    match death.cause {
        Cause::Wall => format!("{who} hit the wall"),
        Cause::Stone => format!("{who} hit a stone"),
        Cause::Itself => format!(
            "{who} bit {} own body",
            if yours { "your" } else { "their" }
        ),
        Cause::Body => format!("{who} ran into {whom}"),
        Cause::Head => format!("{who} hit {whom} head-on"),
    }
}
