//! What a room publishes. It is one value, overwritten by each frame, so a slow reader costs
//! nothing: it picks up whatever has changed since it last looked.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use bytes::Bytes;
use smallvec::{SmallVec, smallvec};
use snake_protocol::{
    Board, Frame, FrameChanges, NamelessDeath, Outcome, Personal, PlayerId, PlayerInfo, Tick,
    Update, limits::SILENCE_TIMEOUT,
};

use super::shared_update::{Sequence, SharedState, SharedUpdate};
use crate::room::members::mail::Audience;

/// Enough for everyone in the largest room to die four times while a reader is stalled.
const EVENTS_KEPT: usize = 4096;
/// A reader that has been stalled for longer than this has been dropped.
const EVENT_LIFETIME: Duration = SILENCE_TIMEOUT.saturating_add(Duration::from_secs(1));

/// An update that is longer, such as a large map's walls, is shared by its readers and not copied.
pub const LONG_UPDATE_BYTES: usize = 16 << 10;

/// Bytes to be sent one after another. There is only one part unless an update is long.
pub type Parts = SmallVec<[Bytes; 1]>;

/// A frame, and all that goes with it.
pub struct Publication {
    pub frame: Frame,
    pub board: Board,
    pub tails_stay: bool,
    /// Updates that stand until they are replaced: the same kinds, in the same order, every time.
    pub state: Vec<Update>,
    /// Updates that each reader is to get once.
    pub events: Vec<(Audience, Update)>,
    /// A newcomer has missed the outcome of a round that is over, and needs it.
    pub outcome: Option<Outcome>,
    /// Only members who have anything personal to be told are listed.
    pub personal: BTreeMap<PlayerId, Personal>,
}

#[derive(Default)]
pub struct Feed {
    /// The room's own time at its latest beat.
    pub room_time: Duration,
    frame: Option<SharedUpdate>,
    /// The same frame, for a reader that takes changes and has the one before.
    frame_changes: Option<SharedUpdate>,
    state: Vec<SharedState>,
    /// Oldest first.
    events: VecDeque<Event>,
    outcome: Option<Outcome>,
    personal: BTreeMap<PlayerId, Personal>,
    /// The last frame that came with anything else.
    last_change: Sequence,
}

struct Event {
    room_time: Duration,
    audience: Audience,
    /// Whoever is sent its frame as changes finds it in those.
    is_in_changes: bool,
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
    pub takes_changes: bool,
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

impl Feed {
    /// This is the tick of the latest frame.
    pub fn tick(&self) -> Tick {
        self.last_frame().map_or(0, |frame| frame.tick)
    }

    fn last_frame(&self) -> Option<&Frame> {
        match &self.frame.as_ref()?.update {
            Update::Frame(frame) => Some(frame),
            _ => None,
        }
    }

    /// This cursor is for a client who joins now.
    pub fn cursor(&self, id: PlayerId) -> Cursor {
        Cursor {
            id,
            events_sent_through: self.sequence(),
            state_sent_through: 0,
            personal_sent: Personal::default(),
            takes_changes: false,
        }
    }

    /// The bytes for one beat: what this client lacks and then the frame, or else a heartbeat.
    pub fn read(&self, cursor: &mut Cursor) -> Parts {
        let unread_frame = self
            .frame
            .as_ref()
            .filter(|frame| frame.sequence > cursor.events_sent_through);
        let Some(frame) = unread_frame else {
            return smallvec![Update::Heartbeat.encode()];
        };

        let has_frame_before = cursor.state_sent_through + 1 == frame.sequence;
        let changes = self.frame_changes.as_ref();
        let changes = changes.filter(|_| cursor.takes_changes && has_frame_before);
        let frame = changes.unwrap_or(frame);

        let parts = if self.last_change > cursor.state_sent_through {
            let unsent = self.unsent(cursor, changes.is_some());
            unsent.end_with(frame.bytes())
        } else {
            // The usual case, in which every reader shares one buffer.
            smallvec![frame.bytes().clone()]
        };
        cursor.events_sent_through = frame.sequence;
        cursor.state_sent_through = frame.sequence;
        parts
    }

    /// Everything but the frame that this client has not been sent.
    fn unsent(&self, cursor: &mut Cursor, gets_changes: bool) -> PartsBuilder {
        let mut parts = PartsBuilder::default();

        let personal = self.personal.get(&cursor.id).cloned().unwrap_or_default();
        if personal != cursor.personal_sent {
            cursor.personal_sent = personal.clone();
            parts.push(&Update::Personal(personal).encode());
        }

        for state in &self.state {
            let sent_through = cursor.state_sent_through;
            if let Some(bytes) = state.bytes_after(sent_through, cursor.takes_changes) {
                parts.push(bytes);
            }
        }

        let already_sent = self
            .events
            .partition_point(|event| event.shared.sequence <= cursor.events_sent_through);
        let mut sent_an_outcome = false;
        let is_theirs = |event: &&Event| {
            let is_told_anyway = gets_changes && event.is_in_changes;
            event.audience.includes(cursor.id) && !is_told_anyway
        };
        for event in self.events.range(already_sent..).filter(is_theirs) {
            parts.push(event.shared.bytes());
            sent_an_outcome |= matches!(event.shared.update, Update::Outcome(_));
        }

        let is_newcomer = cursor.state_sent_through == 0;
        if let Some(outcome) = self.outcome
            && is_newcomer
            && !sent_an_outcome
        {
            parts.push(&Update::Outcome(outcome).encode());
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
        let mut changes = self.changes_in(&publication);
        let mut has_deaths_in_changes = false;
        if let Some(changes) = &mut changes
            && let Some(deaths) = nameless_deaths(&publication)
        {
            changes.deaths = deaths;
            has_deaths_in_changes = true;
        }
        let changes = changes.map(Update::FrameChanges);
        self.frame_changes = changes.map(|update| SharedUpdate::new(sequence, update));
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
                None => self.state.push(SharedState::new(sequence, update)),
            }
            self.last_change = sequence;
        }

        for (audience, event) in publication.events {
            self.events.push_back(Event {
                room_time: self.room_time,
                audience,
                is_in_changes: has_deaths_in_changes && matches!(event, Update::Death(_)),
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

    fn changes_in(&self, new: &Publication) -> Option<FrameChanges> {
        FrameChanges::between(self.last_frame()?, &new.frame, new.board, new.tails_stay)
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

/// None if any of the dead has already left the roster.
fn nameless_deaths(publication: &Publication) -> Option<Vec<NamelessDeath>> {
    let roster: &[PlayerInfo] = publication.state.iter().find_map(|update| match update {
        Update::Roster(roster) => Some(roster),
        _ => None,
    })?;
    let mut deaths = Vec::new();
    for (_, event) in &publication.events {
        if let Update::Death(death) = event {
            deaths.push(NamelessDeath::of(death, roster)?);
        }
    }
    Some(deaths)
}
