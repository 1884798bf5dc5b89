//! Someone at this keyboard. Each has a link of their own, so a server takes them for any other player.

use snake_protocol::{Direction, Intent, Join, PlayerId, Tick};

use super::commands_sent::CommandsSent;
use crate::{
    app::game::prediction::{Prediction, Predictor},
    link::{
        LinkId,
        snapshot::{Snake, Snapshot},
    },
};

pub struct LocalPlayer {
    pub link: LinkId,
    /// The request that opens the link.
    pub request: Join,
    /// Their id, while they have a seat.
    pub id: Option<PlayerId>,
    pub place_in_line: Option<u32>,
    predictor: Predictor,
    pub sent: CommandsSent,
}

impl LocalPlayer {
    pub fn new(link: LinkId, request: Join) -> Self {
        Self {
            link,
            request,
            id: None,
            place_in_line: None,
            predictor: Predictor::default(),
            sent: CommandsSent::default(),
        }
    }

    /// Takes what concerns this player alone from a snapshot of their own link.
    pub fn on_own_snapshot(&mut self, snapshot: &Snapshot) {
        self.id = snapshot.you;
        self.place_in_line = snapshot.personal.place_in_line;
        self.predictor.turns_before_connection = snapshot.turns_before_connection;
        self.sent.clear();
    }

    pub fn move_on(&mut self, tick: Tick) {
        self.predictor.moved_on_to = tick;
    }

    pub fn reconcile(&mut self, shown: &Snapshot) {
        self.predictor.reconcile(self.snake(shown));
    }

    pub fn drawn_tick(&self, shown: &Snapshot) -> Option<Tick> {
        Some(self.predictor.drawn_tick(shown, self.snake(shown)?))
    }

    pub fn predict(&self, shown: &Snapshot) -> Option<Prediction> {
        Some(self.predictor.predict(shown, self.snake(shown)?))
    }

    pub fn steer(&mut self, direction: Direction, shown: &Snapshot) -> Option<Intent> {
        let snake = self.snake(shown)?;
        let turn = self.predictor.stamp_turn(shown, snake, direction)?;
        Some(Intent::Turn(turn))
    }

    pub fn snake<'a>(&self, shown: &'a Snapshot) -> Option<&'a Snake> {
        shown.snake(self.id?)
    }

    pub fn can_respawn(&self, shown: &Snapshot) -> bool {
        self.id.is_some() && self.snake(shown).is_none() && shown.round.is_none()
    }
}
