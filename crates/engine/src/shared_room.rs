//! A room in a running server: the lock that its sessions share, the task that beats it in real
//! time, and a session's membership of it.

use std::{
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use snake_protocol::Name;
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};
use tokio_util::sync::CancellationToken;
use tracing::info;

use crate::{
    dismissals::Dismissals,
    pulse::Pulse,
    room::{Cursor, Feed, MemberHandle, Room},
    stats::Stats,
    store::RoomStore,
};

pub struct SharedRoom {
    /// The pulse has the moment of the room's last beat.
    room: Mutex<(Room, Pulse)>,
    feed: watch::Receiver<Feed>,
    store: Arc<RoomStore>,
    dismissals: Arc<Dismissals>,
    /// What the room saves is counted against this address.
    opened_by: IpAddr,
    pub name: Name,
}

/// A session's place in a room. Dropping it leaves the room.
pub struct Membership {
    pub room: Arc<SharedRoom>,
    pub handle: MemberHandle,
    /// It closes when the room does.
    pub feed: watch::Receiver<Feed>,
    pub cursor: Cursor,
}

impl SharedRoom {
    /// Returns the room, and the end of its feed that [`Self::run`] writes to.
    pub fn new(
        room: Room,
        opened_by: IpAddr,
        store: Arc<RoomStore>,
        dismissals: Arc<Dismissals>,
    ) -> (Arc<Self>, watch::Sender<Feed>) {
        let (sender, feed) = watch::channel(Feed::default());
        let shared = Self {
            name: room.name().clone(),
            room: Mutex::new((room, Pulse::now())),
            feed,
            store,
            dismissals,
            opened_by,
        };
        (Arc::new(shared), sender)
    }

    /// The only way to the room, so nothing can wait while holding its lock, and whatever it has
    /// for the store is queued at once. None if a panic has left the room's state in doubt.
    pub fn with<T>(&self, action: impl FnOnce(&mut Room) -> T) -> Option<T> {
        self.with_pulse(|room, _| action(room))
    }

    fn with_pulse<T>(&self, action: impl FnOnce(&mut Room, &mut Pulse) -> T) -> Option<T> {
        let (room, pulse) = &mut *self.room.lock().ok()?;
        // After a freeze, a session may bring news of a lost connection before the next beat comes.
        if pulse.has_stopped() {
            *pulse = Pulse::now();
            room.on_server_frozen();
        }
        let result = action(room, pulse);
        for request in room.take_store_requests() {
            self.store.submit(request, self.opened_by);
        }
        for (token, why) in room.take_dismissals() {
            self.dismissals.add(token, why);
        }
        Some(result)
    }

    /// For a client whom the room has just let in.
    pub fn membership(self: &Arc<Self>, handle: MemberHandle) -> Membership {
        let mut feed = self.feed.clone();
        let cursor = feed.borrow_and_update().cursor(handle.id);
        Membership {
            room: self.clone(),
            handle,
            feed,
            cursor,
        }
    }

    /// Unlike [`Self::with`], this also gives None for a room that has closed.
    pub fn with_open<T>(&self, action: impl FnOnce(&mut Room) -> T) -> Option<T> {
        self.with(|room| room.is_open().then(|| action(room)))?
    }

    /// Beats the room until it closes or the server stops.
    pub async fn run(
        self: Arc<Self>,
        feed: watch::Sender<Feed>,
        first_beat: Instant,
        stats: Arc<Stats>,
        shutdown: CancellationToken,
    ) {
        let Some(settings) = self.with(|room| room.settings().clone()) else {
            return;
        };
        info!(room = self.name.as_str(), mode = %settings.mode, "room opened");
        shutdown
            .run_until_cancelled(self.keep_beating(&feed, first_beat, settings.solo, &stats))
            .await;
        self.with(Room::end_all_runs);
        info!(room = self.name.as_str(), "room closed");
    }

    async fn keep_beating(
        &self,
        feed: &watch::Sender<Feed>,
        mut due: Instant,
        solo: bool,
        stats: &Stats,
    ) {
        loop {
            sleep_until(due).await;
            stats.count_beat(due.elapsed());
            let wait = self.with_pulse(|room, pulse| {
                *pulse = Pulse::now();
                room.is_open().then(|| beat(room, feed))
            });
            let Some(wait) = wait.flatten() else {
                return;
            };
            due = next_beat(due, wait, Instant::now(), solo);
        }
    }
}

/// Beats a room and wakes its feed's readers. Returns the time to the next beat.
fn beat(room: &mut Room, feed: &watch::Sender<Feed>) -> Duration {
    let mut wait = Duration::ZERO;
    feed.send_modify(|feed| wait = room.beat(feed));
    wait
}

/// A shared room keeps to a fixed grid, and skips what it has missed rather than hurry through it.
/// A solo room has nobody to keep in step with, so none of its frames is ever short.
fn next_beat(last_due: Instant, wait: Duration, now: Instant, solo: bool) -> Instant {
    if solo {
        return now + wait;
    }
    let soonest = now + wait / 2;
    first_on_grid(last_due + wait, wait, soonest)
}

/// The first of `origin`, `origin + step`, `origin + 2 * step`... that is not before `soonest`.
pub fn first_on_grid(origin: Instant, step: Duration, soonest: Instant) -> Instant {
    let steps = soonest
        .saturating_duration_since(origin)
        .div_duration_f64(step);
    origin + step.mul_f64(steps.ceil())
}

/// Why a membership is no use any more.
pub enum Evicted {
    /// The member has gone, or another connection has taken its place.
    Replaced,
    RoomClosed,
}

impl Membership {
    /// Does something in the room as this member.
    pub fn act<T>(&self, action: impl FnOnce(&mut Room, MemberHandle) -> T) -> Result<T, Evicted> {
        let result = self.room.with(|room| {
            if !room.is_current(self.handle) {
                return Err(Evicted::Replaced);
            }
            Ok(action(room, self.handle))
        });
        result.unwrap_or(Err(Evicted::RoomClosed))
    }

    /// Waits until a held place has been reclaimed or given up, or the room has closed.
    pub async fn wait_while_held(&mut self) {
        while self.act(|_, _| ()).is_ok() {
            if self.feed.changed().await.is_err() {
                return;
            }
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.room.with(|room| room.leave(self.handle));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beats_keep_to_the_grid_and_never_come_back_to_back() {
        let start = Instant::now();
        let next = |late_ms, solo| {
            let now = start + Duration::from_millis(late_ms);
            let due = next_beat(start, Duration::from_millis(100), now, solo);
            (due - start).as_millis()
        };
        assert_eq!(
            [0, 3, 50, 51, 99, 1020, 1080].map(|late| next(late, false)),
            [100, 100, 100, 200, 200, 1100, 1200]
        );
        assert_eq!([0, 3, 1020].map(|late| next(late, true)), [100, 103, 1120]);
    }
}
