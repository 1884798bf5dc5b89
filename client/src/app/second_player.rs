//! The second player at one keyboard. They have a connection of their own, so any server takes them
//! for one more player. The screen is drawn from the first player's frames.

use snake_protocol::{Direction, Intent, Join, MatchState, PlayerId, Settings};

use super::{
    choices::Step,
    commands_sent::CommandsSent,
    lobby::change_side,
    prediction::{Prediction, Predictor},
};
use crate::{
    link::{LinkId, LinkStatus},
    snapshot::Snapshot,
};

pub struct SecondPlayer {
    pub link: LinkId,
    pub request: Join,
    /// None while they have no seat.
    pub id: Option<PlayerId>,
    pub place_in_line: Option<u32>,
    turns_before_connection: u8,
    predictor: Predictor,
    pub sent: CommandsSent,
}

impl SecondPlayer {
    pub fn new(link: LinkId, request: Join) -> Self {
        Self {
            link,
            request,
            id: None,
            place_in_line: None,
            turns_before_connection: 0,
            predictor: Predictor::default(),
            sent: CommandsSent::default(),
        }
    }

    pub fn on_own_snapshot(&mut self, snapshot: &Snapshot) {
        self.id = snapshot.you;
        self.place_in_line = snapshot.personal.place_in_line;
        self.turns_before_connection = snapshot.turns_before_connection;
        self.sent.clear();
    }

    /// A server that has restarted may give their id to someone else.
    pub fn on_status(&mut self, status: &LinkStatus) {
        if let LinkStatus::Reconnecting(_) = status {
            self.id = None;
        }
    }

    pub fn reconcile(&mut self, shown: &Snapshot) {
        self.predictor.reconcile(&self.as_theirs(shown));
    }

    pub fn predict(&self, shown: &Snapshot) -> Option<Prediction> {
        self.predictor.predict(&self.as_theirs(shown))
    }

    /// In a lobby, left and right choose their team or their colour.
    pub fn steer(
        &mut self,
        direction: Direction,
        shown: &Snapshot,
        settings: &Settings,
    ) -> Option<Intent> {
        let theirs = self.as_theirs(shown);
        if theirs.match_state() != Some(MatchState::Lobby) {
            return self
                .predictor
                .stamp_turn(&theirs, direction)
                .map(Intent::Turn);
        }
        let step = match direction {
            Direction::Left => Step::Previous,
            Direction::Right => Step::Next,
            Direction::Up | Direction::Down => return None,
        };
        Some(change_side(theirs.your_player()?, step, &theirs, settings))
    }

    pub fn can_respawn(&self, shown: &Snapshot) -> bool {
        let is_dead = self.id.is_some_and(|id| shown.snake(id).is_none());
        is_dead && shown.round.is_none() && !shown.paused
    }

    fn as_theirs(&self, shown: &Snapshot) -> Snapshot {
        Snapshot {
            you: self.id,
            second: None,
            turns_before_connection: self.turns_before_connection,
            ..shown.clone()
        }
    }
}
