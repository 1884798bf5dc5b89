//! One answer for all who are waiting for the same list, so that a crowd costs little more than
//! one of them does.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use bytes::Bytes;
use snake_protocol::Refusal;
use tokio::{
    sync::Mutex,
    time::{Instant, sleep_until},
};

/// After a long answer there is a pause before the next is built. It is some ten times what the
/// building takes, which keeps that to a tenth of the server's time however often it is asked for.
const PAUSE_PER_KIB: Duration = Duration::from_millis(1);
const MAX_PAUSE: Duration = Duration::from_millis(200);

type Answer = Result<Bytes, Refusal>;

/// `Question` tells apart the lists of one kind, of which one is built at a time.
#[derive(Default)]
pub struct SharedAnswer<Question = ()> {
    builds_started: AtomicU64,
    latest: Mutex<Option<Build<Question>>>,
}

struct Build<Question> {
    question: Question,
    number: u64,
    answer: Answer,
    pause_until: Instant,
}

impl<Question: PartialEq> SharedAnswer<Question> {
    /// The answer is never stale: its building started after this was called.
    pub async fn get(&self, question: Question, build: impl Future<Output = Answer>) -> Answer {
        let started_before_asking = self.builds_started.load(Relaxed);
        let mut latest = self.latest.lock().await;
        if let Some(last) = &*latest {
            if last.number > started_before_asking && last.question == question {
                return last.answer.clone();
            }
            if last.pause_until > Instant::now() {
                sleep_until(last.pause_until).await;
            }
        }

        let number = self.builds_started.fetch_add(1, Relaxed) + 1;
        let answer = build.await;
        let kib = answer.as_ref().map_or(0, |bytes| bytes.len() / 1024);
        let pause = (PAUSE_PER_KIB * kib as u32).min(MAX_PAUSE);
        *latest = Some(Build {
            question,
            number,
            answer: answer.clone(),
            pause_until: Instant::now() + pause,
        });
        answer
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::task::JoinSet;

    use super::*;

    /// Returns the number of the build that answered.
    async fn ask(shared: Arc<SharedAnswer>, builds: Arc<AtomicU64>) -> u8 {
        let build = async {
            let number = builds.fetch_add(1, Relaxed) + 1;
            Ok(vec![number as u8; 50_000].into())
        };
        shared.get((), build).await.unwrap()[0]
    }

    #[tokio::test(start_paused = true)]
    async fn a_thousand_who_ask_at_once_cost_two_builds_and_a_later_one_gets_a_fresh_answer() {
        let shared = Arc::new(SharedAnswer::default());
        let builds = Arc::new(AtomicU64::new(0));
        let mut crowd = JoinSet::new();
        for _ in 0..1000 {
            crowd.spawn(ask(shared.clone(), builds.clone()));
        }
        crowd.join_all().await;
        assert_eq!(builds.load(Relaxed), 2);
        assert_eq!(ask(shared, builds).await, 3);
    }
}
