//! The screen of a live game, for a player or a spectator.

use std::time::Duration;

use snake_protocol::{Intent, Join, RoomInfo};

use super::{GameView, Predictor, narration::describe_mismatch};
use crate::{key::Key, link::LinkStatus, snapshot::Snapshot};

const NOTICE_LIFETIME: Duration = Duration::from_secs(8);

pub struct PlayScreen {
    request: Join,
    /// A paste must not repeat these past the server's rate limit.
    sent_this_frame: Vec<Intent>,
    pub room: Option<RoomInfo>,
    /// None until the first frame.
    pub game: Option<GameView>,
    pub predictor: Predictor,
    pub link_status: LinkStatus,
    pub notice: Option<Notice>,
    pub shows_help: bool,
    /// A snake has been asked for and has not come yet.
    pub awaits_snake: bool,
}

/// Something to say for a while.
pub struct Notice {
    pub text: String,
    time_left: Duration,
}

impl PlayScreen {
    pub fn new(request: Join) -> Self {
        Self {
            request,
            sent_this_frame: Vec::new(),
            room: None,
            game: None,
            predictor: Predictor::default(),
            link_status: LinkStatus::Connected,
            notice: None,
            shows_help: false,
            awaits_snake: true,
        }
    }

    pub fn on_joined(&mut self, room: RoomInfo) {
        let is_first_time = self.room.is_none();
        if is_first_time && let Some(text) = describe_mismatch(&self.request, &room) {
            self.show_notice(text);
        }
        self.room = Some(room);
    }

    pub fn show_notice(&mut self, text: String) {
        self.notice = Some(Notice {
            text,
            time_left: NOTICE_LIFETIME,
        });
    }

    pub fn show(&mut self, snapshot: Snapshot) {
        self.predictor.reconcile(&snapshot);
        self.sent_this_frame.clear();
        self.age_notice(snapshot.period);
        if snapshot.you.is_none() {
            // A snake comes with a seat, unasked.
            self.awaits_snake = true;
        } else if snapshot.your_snake().is_some() {
            self.awaits_snake = false;
        }
        match &mut self.game {
            Some(game) => game.show(snapshot),
            None => self.game = Some(GameView::new(snapshot)),
        }
    }

    fn age_notice(&mut self, time: Duration) {
        let Some(notice) = &mut self.notice else {
            return;
        };
        match notice.time_left.checked_sub(time) {
            Some(time_left) => notice.time_left = time_left,
            None => self.notice = None,
        }
    }

    /// What to send for a key, if anything. Steering keys must have been made arrows.
    pub fn handle_key(&mut self, key: Key) -> Option<Intent> {
        let intent = self.intent_for(key)?;
        if self.sent_this_frame.contains(&intent) {
            return None;
        }
        self.sent_this_frame.push(intent);
        Some(intent)
    }

    fn intent_for(&mut self, key: Key) -> Option<Intent> {
        let game = self.game.as_mut()?;
        let snapshot = &game.snapshot;
        // Any key closes the help.
        let showed_help = self.shows_help;
        self.shows_help = false;
        if snapshot.solo && key == Key::Char('r') {
            game.news.clear();
        }

        let is_dead = snapshot.you.is_some() && snapshot.your_snake().is_none();
        let can_respawn = is_dead && snapshot.round.is_none();
        match key {
            Key::Arrow(direction) => self
                .predictor
                .stamp_turn(snapshot, direction)
                .map(Intent::Turn),
            Key::Char('r' | ' ') | Key::Enter if can_respawn => {
                self.awaits_snake = true;
                Some(Intent::Respawn)
            }
            Key::Char('r') if snapshot.solo => Some(Intent::Respawn),
            Key::Char('p' | ' ') | Key::Enter if snapshot.paused => Some(Intent::Pause(false)),
            Key::Char('p') => self.pause(),
            Key::Char('?') if !showed_help => {
                self.shows_help = true;
                self.pause()
            }
            _ => {
                game.handle_key(key);
                None
            }
        }
    }

    /// Only a solo game can wait.
    pub fn pause(&self) -> Option<Intent> {
        let snapshot = &self.game.as_ref()?.snapshot;
        let can_pause = snapshot.solo && !snapshot.snakes.is_empty();
        can_pause.then_some(Intent::Pause(true))
    }
}
