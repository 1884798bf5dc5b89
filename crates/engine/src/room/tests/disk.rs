//! A stand-in for the store, which keeps what one room hands to it.

use std::collections::BTreeMap;

use serde::{Serialize, de::DeserializeOwned};

use super::*;

#[derive(Clone, Default)]
pub struct Disk {
    pub record: RoomRecord,
    pub results: BTreeMap<MatchId, Vec<PlayerResult>>,
    scorers: Vec<Scorer>,
    pub writes: usize,
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

impl Disk {
    pub fn write(&mut self, save: RoomSave) {
        self.writes += 1;
        if let Some(RecordChange { record, .. }) = save.record {
            self.record.game = through_json(&record.game);
            self.record.setup = through_json(&record.setup).or(self.record.setup.take());
        }
        if let Some(result) = save.result {
            self.results.insert(result.id, result.players);
            self.scorers.extend(result.scorers);
        }
    }

    pub fn read(&self, stopped_for: Duration) -> Stored {
        let RoomRecord { setup, game } = self.record.clone();
        Stored {
            private: setup.as_ref().is_some_and(|setup| setup.private),
            setup,
            unused_for: stopped_for,
            game: game.filter(|_| stopped_for < limits::LONG_HOLD),
            stopped_for,
            scorers: self.scorers.clone(),
            ..Stored::default()
        }
    }
}
