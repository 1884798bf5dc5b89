//! What a room publishes. It is one value, encoded once and overwritten by each frame, so a slow
//! reader costs nothing: it picks up whatever has changed since it last looked.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use bytes::Bytes;
use snake_protocol::{Frame, Personal, Player, PlayerId, SnakeFrame, Status, Update, codec};

use super::Room;

/// Enough for everyone in the largest room to die four times while a reader is stalled.
const EVENTS_KEPT: usize = 2048;

/// An encoded message, and the number of the frame that it came with.
#[derive(Default)]
struct Entry {
    number: u64,
    bytes: Bytes,
}

#[derive(Default)]
pub struct Feed {
    /// The room's own time at its latest beat.
    pub clock: Duration,
    frame: Entry,
    /// The latest of each kind of message that rarely changes.
    parts: [(Option<Update>, Entry); 5],
    events: VecDeque<Entry>,
    personal: BTreeMap<PlayerId, Personal>,
    /// The last frame that came with anything else.
    changed: u64,
}

/// How far one client has read.
pub struct Cursor {
    id: PlayerId,
    /// The last frame sent, or the one before the client came.
    seen: u64,
    /// The same, but 0 until a frame has been sent.
    knows: u64,
    personal: Personal,
}

impl Feed {
    pub fn cursor(&self, id: PlayerId) -> Cursor {
        Cursor {
            id,
            seen: self.frame.number,
            knows: 0,
            personal: Personal::default(),
        }
    }

    /// The bytes for one beat: what this client lacks and then the frame, or else a heartbeat.
    pub fn read(&self, cursor: &mut Cursor) -> Bytes {
        let Cursor { seen, knows, .. } = *cursor;
        if seen == self.frame.number {
            return codec::encode(&Update::Heartbeat);
        }
        (cursor.seen, cursor.knows) = (self.frame.number, self.frame.number);
        if self.changed <= knows {
            return self.frame.bytes.clone();
        }
        let personal = self.personal.get(&cursor.id).cloned().unwrap_or_default();
        let changed = std::mem::replace(&mut cursor.personal, personal.clone()) != personal;
        let personal = changed.then(|| codec::encode(&Update::Personal(personal)));
        let parts = self
            .parts
            .iter()
            .map(|(_, entry)| entry)
            .filter(|part| part.number > knows);
        let events = self
            .events
            .range(self.events.partition_point(|event| event.number <= seen)..);
        let shared = parts
            .chain(events)
            .chain([&self.frame])
            .map(|entry| &entry.bytes[..]);
        personal
            .as_deref()
            .into_iter()
            .chain(shared)
            .collect::<Vec<_>>()
            .concat()
            .into()
    }

    fn write(
        &mut self,
        frame: Frame,
        parts: [Update; 5],
        events: &[Update],
        personal: BTreeMap<PlayerId, Personal>,
    ) {
        let number = self.frame.number + 1;
        let entry = |update: &Update| Entry {
            number,
            bytes: codec::encode(update),
        };
        self.frame = Entry {
            number,
            bytes: codec::encode(&Update::Frame(frame)),
        };
        for ((old, encoded), new) in self.parts.iter_mut().zip(parts) {
            if old.as_ref() != Some(&new) {
                (*encoded, *old, self.changed) = (entry(&new), Some(new), number);
            }
        }
        if !events.is_empty() || personal != self.personal {
            self.events.extend(events.iter().map(entry));
            self.events
                .drain(..self.events.len().saturating_sub(EVENTS_KEPT));
            (self.personal, self.changed) = (personal, number);
        }
    }
}

impl Room {
    pub(super) fn publish(&mut self, feed: &mut Feed) {
        let (board, period, seats) = (
            self.game.board(),
            self.game.period(),
            self.settings.seats.into(),
        );
        let (mut snakes, mut roster) = (Vec::with_capacity(seats), Vec::with_capacity(seats));
        let mut personal = BTreeMap::<PlayerId, Personal>::new();
        for (id, member) in self.members.all_mut() {
            let Some(seat) = member.seat else { continue };
            let (name, bot, away) = (
                member.name.clone(),
                !member.is_person(),
                member.away_since.is_some(),
            );
            let ping_ms = member.lag.ping_ms(self.clock);
            roster.push(Player {
                seat,
                id,
                name,
                bot,
                away,
                ping_ms,
                wins: member.wins,
            });
            let Some(snake) = self.game.snakes().get(&seat) else {
                if !member.wants_snake && !member.is_house_bot() {
                    let (last_score, standing) = (member.last_score, member.standing.clone());
                    personal.insert(
                        id,
                        Personal {
                            place_in_line: None,
                            last_score,
                            standing,
                        },
                    );
                }
                continue;
            };
            let lead = if bot { 0 } else { member.lag.lead(period) };
            let turns_done = member.turns_received.wrapping_sub(snake.turns.len() as u8);
            snakes.push(SnakeFrame {
                lead,
                turns_done,
                ..snake.frame(seat, board)
            });
        }
        for (&id, place) in self.members.line().iter().zip(1..) {
            personal.entry(id).or_default().place_in_line = Some(place);
        }

        let round = self.round.map(|stage| stage.describe(&self.game));
        let parts = [
            Update::Room(self.info.clone()),
            Update::Status(Status {
                period_ns: period.as_nanos() as u32,
                paused: self.is_paused(),
                round,
            }),
            Update::Roster(roster),
            Update::Stones(self.game.stones().to_vec()),
            Update::Watching(self.members.watching()),
        ];
        let frame = Frame {
            tick: self.game.tick(),
            snakes,
            fruit: self.game.fruit().to_vec(),
        };
        feed.write(frame, parts, &self.events, personal);
        self.events.clear();
        self.stale = false;
    }
}
