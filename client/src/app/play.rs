//! The screen of a live game, for a player or a spectator.

use std::time::Duration;

use snake_protocol::{Intent, Join, RoomInfo, Target};

use super::{Key, Stage, Steering};
use crate::{link::Trouble, snapshot::Snapshot};

const NOTICE_LASTS: Duration = Duration::from_secs(8);

pub struct Play {
    asked: Join,
    /// Requests since the last frame. A paste must not repeat them past the server's limit.
    requested: Vec<Intent>,
    pub room: Option<RoomInfo>,
    /// None until the first frame.
    pub stage: Option<Stage>,
    pub steering: Steering,
    pub trouble: Option<Trouble>,
    /// Something to say once, and for how much longer.
    pub notice: Option<(String, Duration)>,
    pub help: bool,
    /// A snake has been asked for and has not come yet.
    pub expecting: bool,
}

impl Play {
    pub fn new(join: &Join) -> Self {
        let steering = Steering::default();
        Self {
            asked: join.clone(),
            requested: Vec::new(),
            room: None,
            stage: None,
            steering,
            trouble: None,
            notice: None,
            help: false,
            expecting: true,
        }
    }

    pub fn joined(&mut self, room: RoomInfo) {
        if let Some(text) = other_settings(&self.asked, &room).filter(|_| self.room.is_none()) {
            self.say(text);
        }
        self.room = Some(room);
    }

    pub fn say(&mut self, text: String) {
        self.notice = Some((text, NOTICE_LASTS));
    }

    pub fn show(&mut self, snapshot: Snapshot) {
        self.steering.confirm(&snapshot);
        self.requested.clear();
        self.expecting =
            snapshot.you.is_none() || (self.expecting && snapshot.your_snake().is_none());
        self.notice = self
            .notice
            .take()
            .and_then(|(text, left)| Some((text, left.checked_sub(snapshot.period())?)));
        match &mut self.stage {
            Some(stage) => stage.show(snapshot),
            None => self.stage = Some(Stage::new(snapshot)),
        }
    }

    pub fn key(&mut self, key: Key) -> Option<Intent> {
        let intent = self
            .intent(key)
            .filter(|intent| !self.requested.contains(intent))?;
        Some(*self.requested.push_mut(intent))
    }

    fn intent(&mut self, key: Key) -> Option<Intent> {
        let stage = self.stage.as_mut()?;
        let now = &stage.now;
        let was_helping = std::mem::take(&mut self.help);
        let can_respawn = now.you.is_some() && now.your_snake().is_none() && now.round.is_none();
        if now.solo && key == Key::Char('r') {
            stage.news.clear();
        }
        match key {
            Key::Arrow(direction) => self.steering.turn(now, direction).map(Intent::Turn),
            Key::Char('r' | ' ') | Key::Enter if can_respawn => {
                self.expecting = true;
                Some(Intent::Respawn)
            }
            Key::Char('r') if now.solo => Some(Intent::Respawn),
            Key::Char('p') if now.solo && !now.paused => self.pause(),
            Key::Char('p' | ' ') | Key::Enter if now.paused => Some(Intent::Pause(false)),
            Key::Char('?') if !was_helping => {
                self.help = true;
                self.pause()
            }
            _ => {
                stage.key(key);
                None
            }
        }
    }

    /// Only a solo game can wait.
    pub fn pause(&self) -> Option<Intent> {
        let now = &self.stage.as_ref()?.now;
        (now.solo && !now.snakes.is_empty()).then_some(Intent::Pause(true))
    }
}

/// If a room that already existed is not as asked, says how it is.
pub fn other_settings(join: &Join, room: &RoomInfo) -> Option<String> {
    if matches!(join.room, Target::Shared { private: true, .. }) && !room.private {
        return Some(format!(
            "{} was already open, and is not private",
            room.name
        ));
    }
    let asked = join.wishes;
    let RoomInfo {
        name,
        mode,
        size,
        seats,
        bots,
        tick_ms,
        wrap,
        solo,
        ..
    } = room;
    let differs = asked.mode.is_some_and(|it| it.to_string() != mode.as_str())
        || asked.size.is_some_and(|it| it != *size)
        || asked.seats.is_some_and(|it| it != *seats)
        || asked.bots.is_some_and(|it| it != *bots)
        || asked.tick_ms.is_some_and(|it| it != *tick_ms)
        || (asked.wrap && !wrap);
    let edges = if *wrap { "wrap" } else { "walls" };
    let settings = format!("{mode}, {size}, seats {seats}, bots {bots}, {tick_ms} ms, {edges}");
    (differs && !solo).then(|| format!("{name} keeps its settings: {settings}"))
}
