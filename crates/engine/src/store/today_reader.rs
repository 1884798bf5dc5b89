//! The thread that adds up the standings for rooms' screens. A month can hold many matches, so it has
//! a connection of its own, and no save waits for it.

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::Duration,
};

use snake_protocol::{Name, StandingsQuery, Today};

use super::{database::connect, match_history, writer::QUEUE_LENGTH};
use crate::{room::requests::TodaySlot, standings};

#[derive(Clone)]
pub struct TodayReader(mpsc::SyncSender<(Name, TodaySlot)>);

impl TodayReader {
    pub fn start(path: PathBuf) -> Self {
        let (requests, queue) = mpsc::sync_channel::<(Name, TodaySlot)>(QUEUE_LENGTH);
        thread::spawn(move || {
            for (room, slot) in queue {
                // If they cannot be read, the room goes on showing the last that could.
                if let Ok(today) = read(&path, &room) {
                    slot.get_or_init(|| today);
                }
            }
        });
        Self(requests)
    }

    /// The file must exist. A room that gets no answer asks again later.
    pub fn ask(&self, room: Name, slot: TodaySlot) {
        let _ = self.0.try_send((room, slot));
    }
}

fn read(path: &Path, room: &Name) -> anyhow::Result<Today> {
    let connection = connect(path)?;
    let of_last = |time: Duration| {
        let query = StandingsQuery {
            room: Some(room.clone()),
            since_secs: Some(time.as_secs()),
        };
        match_history::read_standings(&connection, &query)
    };
    Ok(standings::today(
        of_last(Today::LENGTH)?,
        of_last(Today::MONTH)?,
    ))
}
