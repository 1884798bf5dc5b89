//! What a room publishes. It is one value, overwritten by each frame, so a slow reader costs
//! nothing: it picks up whatever has changed since it last looked.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::OnceLock,
    time::Duration,
};

use bytes::Bytes;
use snake_protocol::{Frame, Personal, PlayerId, Update, Version};

/// Enough for everyone in the largest room to die four times while a reader is stalled.
const EVENTS_KEPT: usize = 2048;

/// Counts a feed's frames from 1. It is not the tick, since a paused game has frames too.
type Sequence = u64;

/// A frame, and all that goes with it.
pub struct Publication {
    pub frame: Frame,
    /// Updates that stand until they are replaced: the same kinds, in the same order, every time.
    pub state: Vec<Update>,
    /// Updates that each reader is to get once.
    pub events: Vec<Update>,
    /// For those members who have anything personal to be told.
    pub personal: BTreeMap<PlayerId, Personal>,
}

#[derive(Default)]
pub struct Feed {
    /// The room's own time at its latest beat.
    pub room_time: Duration,
    frame: Option<Entry>,
    state: Vec<Entry>,
    /// Oldest first.
    events: VecDeque<Entry>,
    personal: BTreeMap<PlayerId, Personal>,
    /// The last frame that came with anything else.
    last_change: Sequence,
}

/// An update for everyone. It is encoded once for each version that has a reader.
struct Entry {
    /// The frame that it came with.
    sequence: Sequence,
    update: Update,
    encoded: [OnceLock<Bytes>; Version::ALL.len()],
}

/// How far one client has read.
pub struct Cursor {
    id: PlayerId,
    /// Starts at the frame before the client came, since earlier events are none of its business.
    events_sent_through: Sequence,
    /// Starts at 0, since a newcomer needs all of the state, however old.
    state_sent_through: Sequence,
    personal_sent: Personal,
}

impl Entry {
    fn new(sequence: Sequence, update: Update) -> Self {
        Self {
            sequence,
            update,
            encoded: Default::default(),
        }
    }

    fn bytes(&self, version: Version) -> &Bytes {
        self.encoded[version.index()].get_or_init(|| version.encode_update(&self.update))
    }
}

impl Feed {
    /// For a client who joins now.
    pub fn cursor(&self, id: PlayerId) -> Cursor {
        Cursor {
            id,
            events_sent_through: self.sequence(),
            state_sent_through: 0,
            personal_sent: Personal::default(),
        }
    }

    /// The bytes for one beat: what this client lacks and then the frame, or else a heartbeat.
    pub fn read(&self, cursor: &mut Cursor, version: Version) -> Bytes {
        let unread_frame = self
            .frame
            .as_ref()
            .filter(|frame| frame.sequence > cursor.events_sent_through);
        let Some(frame) = unread_frame else {
            return version.encode_update(&Update::Heartbeat);
        };

        let bytes = if self.last_change > cursor.state_sent_through {
            let mut bytes = self.changes_since(cursor, version);
            bytes.extend_from_slice(frame.bytes(version));
            bytes.into()
        } else {
            // The usual case, in which every reader shares one buffer.
            frame.bytes(version).clone()
        };
        cursor.events_sent_through = frame.sequence;
        cursor.state_sent_through = frame.sequence;
        bytes
    }

    /// Everything but the frame that this client has not been sent.
    fn changes_since(&self, cursor: &mut Cursor, version: Version) -> Vec<u8> {
        let mut bytes = Vec::new();

        let personal = self.personal.get(&cursor.id).cloned().unwrap_or_default();
        if personal != cursor.personal_sent {
            cursor.personal_sent = personal.clone();
            bytes.extend_from_slice(&version.encode_update(&Update::Personal(personal)));
        }

        for entry in &self.state {
            if entry.sequence > cursor.state_sent_through {
                bytes.extend_from_slice(entry.bytes(version));
            }
        }

        let already_sent = self
            .events
            .partition_point(|event| event.sequence <= cursor.events_sent_through);
        for event in self.events.range(already_sent..) {
            bytes.extend_from_slice(event.bytes(version));
        }
        bytes
    }

    pub(super) fn write(&mut self, publication: Publication) {
        let sequence = self.sequence() + 1;
        self.frame = Some(Entry::new(sequence, Update::Frame(publication.frame)));

        self.state
            .reserve_exact(publication.state.len() - self.state.len());
        for (index, update) in publication.state.into_iter().enumerate() {
            match self.state.get_mut(index) {
                Some(entry) if entry.update == update => continue,
                Some(entry) => *entry = Entry::new(sequence, update),
                None => self.state.push(Entry::new(sequence, update)),
            }
            self.last_change = sequence;
        }

        for event in publication.events {
            if self.events.len() == EVENTS_KEPT {
                self.events.pop_front();
            }
            self.events.push_back(Entry::new(sequence, event));
            self.last_change = sequence;
        }

        if publication.personal != self.personal {
            self.personal = publication.personal;
            self.last_change = sequence;
        }
    }

    fn sequence(&self) -> Sequence {
        self.frame.as_ref().map_or(0, |frame| frame.sequence)
    }
}
