//! Updates for everyone in a room, each encoded once for all who read it.

use std::sync::OnceLock;

use bytes::Bytes;
use snake_protocol::{Cell, LENGTH_BYTES, Patch, Update};

/// Counts a feed's frames from 1. It is not the tick, since a paused game has frames too.
pub type Sequence = u64;

pub struct SharedUpdate {
    /// The frame that it came with.
    pub sequence: Sequence,
    pub update: Update,
    /// Its bytes, once it has a reader.
    encoded: OnceLock<Bytes>,
}

/// An update that stands until it is replaced.
pub struct SharedState {
    pub whole: SharedUpdate,
    /// A shorter way to say it, if there is one.
    delta: Option<Box<Delta>>,
}

/// The change to a state, for a reader that has been sent it as it was.
struct Delta {
    /// The frame that the state before came with.
    base: Sequence,
    shared: SharedUpdate,
}

impl SharedUpdate {
    pub fn new(sequence: Sequence, update: Update) -> Self {
        Self {
            sequence,
            update,
            encoded: Default::default(),
        }
    }

    pub fn bytes(&self) -> &Bytes {
        self.encoded.get_or_init(|| self.update.encode())
    }

    fn message(&self) -> &[u8] {
        &self.bytes()[LENGTH_BYTES..]
    }
}

impl SharedState {
    pub fn new(sequence: Sequence, update: Update) -> Self {
        Self {
            whole: SharedUpdate::new(sequence, update),
            delta: None,
        }
    }

    pub fn replace(&mut self, sequence: Sequence, update: Update) {
        let new = SharedUpdate::new(sequence, update);
        let delta = match (&self.whole.update, &new.update) {
            (Update::Stones(old), Update::Stones(new)) => Some(stones_changed(old, new)),
            _ => Patch::between(self.whole.message(), new.message()).map(Update::Patch),
        };
        self.delta = delta.map(|delta| {
            Box::new(Delta {
                base: self.whole.sequence,
                shared: SharedUpdate::new(sequence, delta),
            })
        });
        self.whole = new;
    }

    /// What to send to a reader that has been sent all the state up to this frame.
    pub fn bytes_after(&self, sent_through: Sequence, takes_changes: bool) -> Option<&Bytes> {
        if self.whole.sequence <= sent_through {
            return None;
        }
        let is_readable = |delta: &&Delta| {
            let is_patch = matches!(delta.shared.update, Update::Patch(_));
            delta.base <= sent_through && (takes_changes || !is_patch)
        };
        let delta = self.delta.as_deref().filter(is_readable);
        Some(delta.map_or(&self.whole, |delta| &delta.shared).bytes())
    }
}

/// Stones are added and taken away at the end of their list, so most of it is kept.
fn stones_changed(old: &[Cell], new: &[Cell]) -> Update {
    let kept = old
        .iter()
        .zip(new)
        .take_while(|(old, new)| old == new)
        .count();
    Update::StonesChanged {
        kept: kept as u32,
        added: new[kept..].to_vec(),
    }
}
