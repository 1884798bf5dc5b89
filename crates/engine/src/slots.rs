//! Work that comes in bursts, done a little at a time between ticks.
//!
//! Without this a burst would all be ready to run at once, and a tick would wait behind it.

use std::{
    collections::VecDeque,
    future::{pending, poll_fn},
    pin::pin,
    sync::Arc,
    task::Poll,
};

use snake_protocol::Intent;
use tokio::{sync::Mutex, task::JoinHandle};

/// Past this a client's messages are left unread.
const MAX_WAITING_COMMANDS: usize = 128;

#[derive(Clone, Default)]
pub struct Slots(Arc<Mutex<()>>);

impl Slots {
    /// Lets callers through one at a time, and between any two, lets every tick that is due run.
    /// All the others wait while this is not being polled.
    pub async fn wait(&self) {
        let _slot = self.0.lock().await;
        tokio::task::yield_now().await;
    }

    /// Takes each step of some work in a slot of its own. The work must not wait for a slot itself.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            self.wait().await;
            let mut has_stepped = false;
            let step = poll_fn(|context| {
                if std::mem::replace(&mut has_stepped, true) {
                    // It has been woken for its next step.
                    return Poll::Ready(None);
                }
                work.as_mut().poll(context).map(Some)
            });
            if let Some(result) = step.await {
                return result;
            }
        }
    }
}

/// One client's commands, which wait for slots while its turns and frames go past them.
#[derive(Default)]
pub struct CommandQueue {
    waiting: VecDeque<Intent>,
    /// A task waits for it, so that nobody is held up while the session is busy writing.
    slot: Option<JoinHandle<()>>,
}

impl CommandQueue {
    /// Gives back an intent that need not wait. All but the moves of a game do, since they may go
    /// through a whole room or need an answer written.
    pub fn push_if_costly(&mut self, intent: Intent) -> Option<Intent> {
        match intent {
            Intent::Ack(_)
            | Intent::Turn(_)
            | Intent::TurnsSent(_)
            | Intent::Leave
            | Intent::Active => Some(intent),
            Intent::Respawn if self.waiting.is_empty() => Some(intent),
            _ => {
                self.waiting.push_back(intent);
                None
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING_COMMANDS
    }

    /// Never ready if there is none. Loses nothing if it is cancelled.
    pub async fn next(&mut self, slots: &Slots) -> Intent {
        if self.is_empty() {
            return pending().await;
        }
        let slot = self.slot.get_or_insert_with(|| {
            let slots = slots.clone();
            tokio::spawn(async move { slots.wait().await })
        });
        // It fails only if the program is ending.
        let _ = slot.await;
        self.slot = None;
        let intent = self.waiting.pop_front().expect("one was waiting");
        if self.is_empty() {
            self.waiting.shrink_to_fit();
        }
        intent
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use tokio::task::{JoinSet, yield_now};

    use super::*;

    #[tokio::test]
    async fn other_tasks_run_between_any_two_steps_of_a_burst() {
        let slots = Slots::default();
        let steps = Arc::new(AtomicU32::new(0));
        let mut burst = JoinSet::new();
        for _ in 0..20 {
            let slots = slots.clone();
            let steps = steps.clone();
            let work = async move {
                for _ in 0..3 {
                    steps.fetch_add(1, Relaxed);
                    yield_now().await;
                }
            };
            burst.spawn(async move { slots.run(work).await });
        }
        let bystander = tokio::spawn(async move {
            let mut seen = 0;
            while seen < 60 {
                yield_now().await;
                let now = steps.load(Relaxed);
                assert!(now - seen <= 2, "{seen} to {now}");
                seen = now;
            }
        });
        bystander.await.unwrap();
    }
}
