//! What a room publishes. It is one value, overwritten by each frame, so a slow reader costs
//! nothing: it picks up whatever has changed since it last looked.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::OnceLock,
    time::Duration,
};

use bytes::Bytes;
use smallvec::{SmallVec, smallvec};
use snake_protocol::{
    Cell, Frame, Outcome, Personal, PlayerId, Tick, Update, Version, limits::SILENCE_TIMEOUT,
};

/// Enough for everyone in the largest room to die four times while a reader is stalled.
const EVENTS_KEPT: usize = 2048;
/// A reader that has been stalled for longer than this has been dropped.
const EVENT_LIFETIME: Duration = SILENCE_TIMEOUT.saturating_add(Duration::from_secs(1));

/// An update that is longer, such as a large map's walls, is shared by its readers and not copied.
pub const LONG_UPDATE_BYTES: usize = 16 << 10;

/// Bytes to be sent one after another. There is only one part unless an update is long.
pub type Parts = SmallVec<[Bytes; 1]>;

/// Counts a feed's frames from 1. It is not the tick, since a paused game has frames too.
type Sequence = u64;

/// An update, and the one member whom it is for, if it is not for everyone.
pub type Addressed = (Option<PlayerId>, Update);

/// A frame, and all that goes with it.
pub struct Publication {
    pub frame: Frame,
    /// Updates that stand until they are replaced: the same kinds, in the same order, every time.
    pub state: Vec<Update>,
    /// Updates that each reader is to get once.
    pub events: Vec<Addressed>,
    /// That of a round which is over. A newcomer has missed it as an event, and needs it.
    pub outcome: Option<Outcome>,
    /// For those members who have anything personal to be told.
    pub personal: BTreeMap<PlayerId, Personal>,
}

#[derive(Default)]
pub struct Feed {
    /// The room's own time at its latest beat.
    pub room_time: Duration,
    frame: Option<SharedUpdate>,
    state: Vec<State>,
    /// Oldest first.
    events: VecDeque<Event>,
    outcome: Option<Outcome>,
    personal: BTreeMap<PlayerId, Personal>,
    /// The last frame that came with anything else.
    last_change: Sequence,
}

/// An update for everyone. It is encoded once for each version that has a reader.
struct SharedUpdate {
    /// The frame that it came with.
    sequence: Sequence,
    update: Update,
    encoded: [OnceLock<Bytes>; Version::ALL.len()],
}

struct State {
    whole: SharedUpdate,
    /// A shorter way to say it, if there is one.
    delta: Option<Box<Delta>>,
}

/// For a reader that has been sent the state as it was.
struct Delta {
    /// The frame that the state before came with.
    base: Sequence,
    shared: SharedUpdate,
}

struct Event {
    room_time: Duration,
    recipient: Option<PlayerId>,
    shared: SharedUpdate,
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

/// Joins short updates together, so that they take one write.
#[derive(Default)]
struct PartsBuilder {
    finished: Parts,
    last: Vec<u8>,
}

impl PartsBuilder {
    fn push(&mut self, update: &Bytes) {
        if update.len() <= LONG_UPDATE_BYTES {
            self.last.extend_from_slice(update);
            return;
        }
        self.finished.push(std::mem::take(&mut self.last).into());
        self.finished.push(update.clone());
    }

    fn end_with(mut self, frame: &Bytes) -> Parts {
        self.last.extend_from_slice(frame);
        self.finished.push(self.last.into());
        self.finished
    }
}

impl SharedUpdate {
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

impl State {
    fn replace(&mut self, sequence: Sequence, update: Update) {
        self.delta = match (&self.whole.update, &update) {
            (Update::Stones(old), Update::Stones(new)) => Some(Box::new(Delta {
                base: self.whole.sequence,
                shared: SharedUpdate::new(sequence, stones_changed(old, new)),
            })),
            _ => None,
        };
        self.whole = SharedUpdate::new(sequence, update);
    }

    /// For a reader that has been sent all the state up to this frame.
    fn bytes_after(&self, sent_through: Sequence, version: Version) -> Option<&Bytes> {
        if self.whole.sequence <= sent_through {
            return None;
        }
        let delta = self
            .delta
            .as_ref()
            .filter(|delta| delta.base <= sent_through);
        match delta.map(|delta| delta.shared.bytes(version)) {
            // It is empty in a version that cannot carry it.
            Some(bytes) if !bytes.is_empty() => Some(bytes),
            _ => Some(self.whole.bytes(version)),
        }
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

impl Feed {
    /// That of the latest frame.
    pub fn tick(&self) -> Tick {
        match self.frame.as_ref().map(|shared| &shared.update) {
            Some(Update::Frame(frame)) => frame.tick,
            _ => 0,
        }
    }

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
    pub fn read(&self, cursor: &mut Cursor, version: Version) -> Parts {
        let unread_frame = self
            .frame
            .as_ref()
            .filter(|frame| frame.sequence > cursor.events_sent_through);
        let Some(frame) = unread_frame else {
            return smallvec![version.encode_update(&Update::Heartbeat)];
        };

        let parts = if self.last_change > cursor.state_sent_through {
            let changes = self.changes_since(cursor, version);
            changes.end_with(frame.bytes(version))
        } else {
            // The usual case, in which every reader shares one buffer.
            smallvec![frame.bytes(version).clone()]
        };
        cursor.events_sent_through = frame.sequence;
        cursor.state_sent_through = frame.sequence;
        parts
    }

    /// Everything but the frame that this client has not been sent.
    fn changes_since(&self, cursor: &mut Cursor, version: Version) -> PartsBuilder {
        let mut parts = PartsBuilder::default();

        let personal = self.personal.get(&cursor.id).cloned().unwrap_or_default();
        if personal != cursor.personal_sent {
            cursor.personal_sent = personal.clone();
            parts.push(&version.encode_update(&Update::Personal(personal)));
        }

        for state in &self.state {
            if let Some(bytes) = state.bytes_after(cursor.state_sent_through, version) {
                parts.push(bytes);
            }
        }

        let already_sent = self
            .events
            .partition_point(|event| event.shared.sequence <= cursor.events_sent_through);
        let mut sent_an_outcome = false;
        let is_theirs = |event: &&Event| event.recipient.is_none_or(|id| id == cursor.id);
        for event in self.events.range(already_sent..).filter(is_theirs) {
            parts.push(event.shared.bytes(version));
            sent_an_outcome |= matches!(event.shared.update, Update::Outcome(_));
        }

        let is_newcomer = cursor.state_sent_through == 0;
        if let Some(outcome) = self.outcome
            && is_newcomer
            && !sent_an_outcome
        {
            parts.push(&version.encode_update(&Update::Outcome(outcome)));
        }
        parts
    }

    /// Whether it would tell a reader anything, given that no tick has passed.
    pub(super) fn is_news(&self, publication: &Publication) -> bool {
        let state = self.state.iter().map(|state| &state.whole.update);
        !publication.events.is_empty()
            || !state.eq(&publication.state)
            || publication.personal != self.personal
    }

    pub(super) fn write(&mut self, publication: Publication) {
        let sequence = self.sequence() + 1;
        self.frame = Some(SharedUpdate::new(
            sequence,
            Update::Frame(publication.frame),
        ));

        self.state
            .reserve_exact(publication.state.len() - self.state.len());
        for (index, update) in publication.state.into_iter().enumerate() {
            match self.state.get_mut(index) {
                Some(state) if state.whole.update == update => continue,
                Some(state) => state.replace(sequence, update),
                None => self.state.push(State {
                    whole: SharedUpdate::new(sequence, update),
                    delta: None,
                }),
            }
            self.last_change = sequence;
        }

        for (recipient, event) in publication.events {
            self.events.push_back(Event {
                room_time: self.room_time,
                recipient,
                shared: SharedUpdate::new(sequence, event),
            });
            self.last_change = sequence;
        }
        self.forget_old_events();
        self.outcome = publication.outcome;

        if publication.personal != self.personal {
            self.personal = publication.personal;
            self.last_change = sequence;
        }
    }

    fn forget_old_events(&mut self) {
        while let Some(oldest) = self.events.front() {
            let has_expired = self.room_time - oldest.room_time > EVENT_LIFETIME;
            if !has_expired && self.events.len() <= EVENTS_KEPT {
                break;
            }
            self.events.pop_front();
        }
        // A room that was once busy does not keep the memory for it.
        if self.events.capacity() > 4 * self.events.len().max(1) {
            self.events.shrink_to_fit();
        }
    }

    /// How many frames there have been.
    pub fn sequence(&self) -> Sequence {
        self.frame.as_ref().map_or(0, |frame| frame.sequence)
    }
}
