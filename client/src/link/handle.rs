//! The owner's end of a link.

use anyhow::anyhow;
use snake_protocol::{Intent, Join};
use tokio::{sync::mpsc, task::JoinHandle, time::timeout};

use super::{
    endpoint::Endpoint,
    task::{Event, LEAVE_TIMEOUT, LinkTask},
};

/// Short, so that a consumer who stops reading stops the acknowledgements too.
const EVENT_QUEUE: usize = 4;
/// More than a server takes at once. It fills only while there is no connection, or in a flood.
const INTENT_QUEUE: usize = 256;

/// Dropping it leaves the room.
pub struct Link {
    events: mpsc::Receiver<Event>,
    intents: mpsc::Sender<Intent>,
    task: JoinHandle<()>,
}

impl Link {
    /// The first connection is not retried: a mistyped address should fail at once.
    pub async fn open(endpoint: Endpoint, join: Join) -> anyhow::Result<Self> {
        let (connection, welcome) = endpoint.join(join.clone()).await?;
        Ok(Self::spawn(endpoint, join, |task| {
            task.run(connection, welcome)
        }))
    }

    /// The same without the wait. If it fails, its one event is [`Event::NotJoined`].
    pub fn start(endpoint: Endpoint, join: Join) -> Self {
        Self::spawn(endpoint, join, LinkTask::join_and_run)
    }

    fn spawn<F>(endpoint: Endpoint, join: Join, run: impl FnOnce(LinkTask) -> F) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (event_sender, events) = mpsc::channel(EVENT_QUEUE);
        let (intents, intent_receiver) = mpsc::channel(INTENT_QUEUE);
        let task = LinkTask::new(endpoint, join, event_sender, intent_receiver);
        Self {
            events,
            intents,
            task: tokio::spawn(run(task)),
        }
    }

    pub async fn next(&mut self) -> Event {
        let event = self.events.recv().await;
        event.unwrap_or_else(|| Event::Failed(anyhow!("the connection has ended")))
    }

    pub fn has_room(&self) -> bool {
        self.intents.capacity() > 0
    }

    /// The intent is dropped if the link's queue is full.
    pub fn send(&self, intent: Intent) {
        // If the task has ended, its last event says why.
        let _ = self.intents.try_send(intent);
    }

    /// Leaves, and gives the server a moment to hear of it before the program ends.
    pub async fn leave(self) {
        drop(self.events);
        let _ = timeout(LEAVE_TIMEOUT, self.task).await;
    }
}
