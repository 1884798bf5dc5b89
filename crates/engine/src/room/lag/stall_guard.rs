//! Keeps a hiccup on a player's link from running their snake into an obstacle.
//!
//! A client says when it has sent all its turns for a tick `T`. One that never does sends them before
//! frame `T - lead` arrives, so its acknowledgement of that frame says as much. Until then the
//! player's input is overdue, and their snake stops short rather than crash.

use std::{collections::VecDeque, time::Duration};

use snake_protocol::Tick;

use crate::game::Game;

/// After a stall, the time that a player gets to see where their snake is and react.
const TIME_TO_REACT: Duration = Duration::from_millis(300);
/// So that holding back acknowledgements is no way to cheat, a snake stands for only this long in
/// any [`ALLOWANCE_WINDOW`].
const ALLOWANCE: Duration = Duration::from_secs(2);
const ALLOWANCE_WINDOW: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct StallGuard {
    /// The newest frame that the player is known to have.
    acknowledged: Tick,
    /// The client has said that it has no more turns for this tick.
    pub turns_sent: Option<Tick>,
    /// Their lead at the last tick.
    lead: u8,
    /// By this frame they have had time to react to the last jump of their screen.
    reacted_by: Tick,
    /// The last tick for which a key pressed in that time can be stamped.
    recovered_at: Tick,
    /// The ticks for which the snake has stood lately, oldest first.
    stops: VecDeque<Stop>,
}

struct Stop {
    at: Duration,
    length: Duration,
}

impl StallGuard {
    pub fn on_acknowledged(&mut self, frame: Tick, lead: u8, game: &Game) {
        self.acknowledged = frame;
        let was_overdue = frame + Tick::from(lead) <= game.tick();
        if was_overdue {
            self.allow_time_to_react(game);
        }
    }

    pub fn on_turns_sent(&mut self, tick: Tick, game: &Game) {
        self.turns_sent = Some(tick);
        if tick <= game.tick() {
            self.allow_time_to_react(game);
        }
    }

    /// Whether the snake should stop short of an obstacle in the coming tick. It is asked at every
    /// tick.
    pub fn protects(&mut self, lead: u8, game: &Game, now: Duration) -> bool {
        // Several hiccups raise the lead, and the snake that is drawn jumps ahead as after one.
        if lead > self.lead {
            self.allow_time_to_react(game);
        }
        self.lead = lead;
        let drawn_tick = game.tick() + Tick::from(lead);
        if game.tick() <= self.reacted_by {
            self.recovered_at = self.recovered_at.max(drawn_tick);
        }

        let coming_tick = game.tick() + 1;
        let complete_to = self
            .turns_sent
            .unwrap_or(self.acknowledged + Tick::from(lead));
        let is_overdue = complete_to < coming_tick;
        let is_recovering = coming_tick <= self.recovered_at;
        if lead == 0 || !(is_overdue || is_recovering) {
            return false;
        }
        self.stops.retain(|stop| now - stop.at <= ALLOWANCE_WINDOW);
        let used: Duration = self.stops.iter().map(|stop| stop.length).sum();
        used + game.period() <= ALLOWANCE
    }

    fn allow_time_to_react(&mut self, game: &Game) {
        self.reacted_by = game.tick() + Tick::from(game.ticks_in(TIME_TO_REACT));
    }

    pub fn on_stopped(&mut self, period: Duration, now: Duration) {
        self.stops.push_back(Stop {
            at: now,
            length: period,
        });
    }
}
