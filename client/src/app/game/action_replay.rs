//! The moment that decided a round of a match, shown again at half speed before the next round.

use std::{collections::VecDeque, time::Duration};

use snake_protocol::{Phase, Tick};

use super::game_view::GameView;
use crate::link::snapshot::Snapshot;

const LENGTH: Duration = Duration::from_millis(1500);
/// This much of it is from after the round's end, so that the crash is not its last picture.
const AFTERMATH: Duration = Duration::from_millis(300);
/// The round's result is shown for this long first.
const DELAY: Duration = Duration::from_secs(1);
const SLOWNESS: u32 = 2;

#[derive(Default)]
pub struct ActionReplay {
    /// These frames have yet to be shown again, oldest first.
    frames: VecDeque<Snapshot>,
    last_tick_of_round: Tick,
    /// There is a view only while the replay is running.
    pub view: Option<GameView>,
    /// The view's latest frame was shown this long before the room's latest tick.
    pub frame_age: Duration,
}

impl ActionReplay {
    pub fn follow(&mut self, live: &Snapshot) {
        let is_knockout = live.match_status.is_some() && !live.is_timed();
        match live.phase().filter(|_| is_knockout && !live.paused) {
            Some(Phase::Playing) => {
                self.last_tick_of_round = live.tick;
                self.record(live);
            }
            Some(Phase::Over) if self.is_under_way() => self.play(live),
            _ => *self = Self::default(),
        }
    }

    /// Whether there is more to be seen of the round that has ended.
    pub fn is_under_way(&self) -> bool {
        !self.frames.is_empty() || self.view.is_some()
    }

    fn record(&mut self, live: &Snapshot) {
        while live.period * self.frames.len() as u32 >= LENGTH {
            self.frames.pop_front();
        }
        self.frames.push_back(Snapshot {
            period: live.period * SLOWNESS,
            ..live.clone()
        });
    }

    fn play(&mut self, live: &Snapshot) {
        let since_end = live.period * live.tick.saturating_sub(self.last_tick_of_round);
        if since_end <= AFTERMATH.max(live.period) {
            return self.record(live);
        }
        self.frame_age += live.period;
        if since_end <= DELAY || self.frame_age < live.period * SLOWNESS {
            return;
        }
        self.frame_age = Duration::ZERO;
        match (self.frames.pop_front(), &mut self.view) {
            (Some(frame), Some(view)) => view.show(frame, &[]),
            (frame, _) => self.view = frame.map(GameView::new),
        }
    }
}
