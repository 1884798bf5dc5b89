//! The way to the thread that owns `scores.db`. Runs and matches go to it through a queue, and no room
//! waits: each brings a slot for the answer, which its room reads when it next publishes.

use std::{net::IpAddr, path::PathBuf, sync::Arc, thread};

use bytes::Bytes;
use rusqlite::Connection;
use snake_protocol::{
    FinishedMatch, Name, PlayerResult, Rate, Reason, Refusal, RoomInfo, SavedScore, Settings,
    StandingsQuery, Text, Update,
};
use tokio::sync::{mpsc, oneshot};

use super::{
    database::{Database, ScoreEntry, connect},
    match_history::{self, MatchEntry},
    writer::{Job, QUEUE_LENGTH, ScoreWriter},
};
use crate::{
    admission::AddressThrottle,
    config::Config,
    room::{FinishedRun, ProblemSlot, StoreRequest},
    stats::Counter,
};

pub const FILE: &str = "scores.db";
/// This many from the rooms that one address has made.
const MATCHES_PER_DAY: u32 = 2000;

pub struct ScoreStore {
    jobs: mpsc::Sender<Job>,
    path: PathBuf,
    new_matches: AddressThrottle,
    main: Settings,
    embedded: bool,
    pub failed_writes: Arc<Counter>,
}

impl ScoreStore {
    pub fn start(config: &Config) -> Self {
        let (jobs, queue) = mpsc::channel(QUEUE_LENGTH);
        let path = config.data_dir.join(FILE);
        // A remote client is not told where the host keeps things.
        let shown_path = if config.embedded {
            path.clone()
        } else {
            FILE.into()
        };
        let failed_writes = Arc::new(Counter::default());
        let writer = ScoreWriter::new(path.clone(), shown_path, failed_writes.clone());
        thread::spawn(move || writer.run(queue));
        Self {
            jobs,
            path,
            new_matches: AddressThrottle::new(Rate::per_day(MATCHES_PER_DAY)),
            main: config.main.clone(),
            embedded: config.embedded,
            failed_writes,
        }
    }

    /// It never waits.
    pub fn submit(&self, request: StoreRequest, room_made_by: IpAddr) {
        match request {
            StoreRequest::SaveRun(settings, run) => self.record(settings, room_made_by, run),
            StoreRequest::SaveMatch(room, results, problem) => {
                self.record_match(room, room_made_by, results, problem);
            }
            StoreRequest::LookUpBest(settings, request) => {
                self.ask_if_idle(Job::LookUpBest(settings, request));
            }
            StoreRequest::LookUpTonight(room, slot) => {
                let query = move |writer: &mut ScoreWriter| writer.look_up_tonight(room, &slot);
                self.ask_if_idle(Job::Query(Box::new(query)));
            }
        }
    }

    /// The run's saved score is set when it is on disk, or known not to be.
    fn record(&self, settings: Settings, room_made_by: IpAddr, run: FinishedRun) {
        let Ok(place_in_queue) = self.jobs.try_reserve() else {
            self.failed_writes.add(1);
            run.set_saved_score(SavedScore::Unsaved(Text::new(
                "the server's disk is not keeping up",
            )));
            return;
        };
        let by_host = self.embedded || settings == self.main;
        let stranger = (!by_host).then_some(room_made_by);
        place_in_queue.send(Job::Record(ScoreEntry {
            settings,
            run,
            stranger,
        }));
    }

    fn record_match(
        &self,
        room: RoomInfo,
        room_made_by: IpAddr,
        results: Vec<PlayerResult>,
        problem: ProblemSlot,
    ) {
        if !self.new_matches.try_acquire(room_made_by) {
            let why = format!(
                "this match was not saved: one address's rooms may save {MATCHES_PER_DAY} a day"
            );
            problem.get_or_init(|| Text::new(why));
            return;
        }
        let entry = MatchEntry {
            finished: FinishedMatch {
                room: room.name,
                mode: room.settings.mode,
                ended: match_history::unix_time() as u64,
                results,
            },
            // Offline there is nobody to hide it from.
            private: room.settings.private && !self.embedded,
            problem: problem.clone(),
        };
        if self.jobs.try_send(Job::RecordMatch(entry)).is_err() {
            self.failed_writes.add(1);
            let why = "a match was not saved: the server's disk is not keeping up";
            tracing::warn!("{why}");
            problem.get_or_init(|| Text::new(why));
        }
    }

    /// A question goes unanswered rather than take room in the queue that a score may need.
    fn ask_if_idle(&self, question: Job) {
        if self.jobs.capacity() > QUEUE_LENGTH / 2 {
            let _ = self.jobs.try_send(question);
        }
    }

    /// The whole answer, encoded on the other thread, since it can be a megabyte.
    pub async fn list(&self) -> Result<Bytes, Refusal> {
        let list = self.query(move |writer| {
            let scores = writer.read(Database::list)?;
            Ok(Update::encode_answer(scores.into_iter().map(Update::Score)))
        });
        list.await.map_err(|why| Reason::Failed.because(why))
    }

    pub async fn list_matches(&self, room: Option<Name>) -> Result<Bytes, Refusal> {
        self.search_history(|db| match_history::list(db, room))
            .await
    }

    pub async fn list_standings(&self, query: StandingsQuery) -> Result<Bytes, Refusal> {
        self.search_history(move |db| {
            let standings = match_history::read_standings(db, &query)?;
            Ok(Update::encode_answer(standings.into_answer()))
        })
        .await
    }

    /// A search can take seconds, so it has a thread and a connection of its own, and no save waits
    /// for it. It starts once all that was handed over before it has been saved.
    async fn search_history(
        &self,
        search: impl FnOnce(&Connection) -> anyhow::Result<Bytes> + Send + 'static,
    ) -> Result<Bytes, Refusal> {
        let has_file = self.read(|_| Ok(true)).await;
        if !has_file.map_err(|why| Reason::Failed.because(why))? {
            return Ok(Update::encode_answer([]));
        }
        let path = self.path.clone();
        let searching = tokio::task::spawn_blocking(move || search(&connect(&path)?));
        let answer = searching.await.unwrap_or_else(|panic| Err(panic.into()));
        answer.map_err(|why| Reason::Failed.because(format!("cannot read {FILE}: {why}")))
    }

    /// Waits for the runs and matches handed over so far. If any cannot be saved, says why.
    pub async fn flush(&self) -> Option<Text> {
        self.query(|writer| Ok(writer.save())).await.ok()?
    }

    /// This flushes, and nothing is written afterwards.
    pub async fn close(&self) -> Option<Text> {
        let closing = self.query(|writer| {
            writer.is_closed = true;
            Ok(writer.save())
        });
        closing.await.ok()?
    }

    /// If there is no file, this gives the default.
    pub async fn read<T: Default + Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Text> {
        self.query(|writer| writer.read(work)).await
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Text> {
        self.query(|writer| writer.write(work)).await
    }

    async fn query<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut ScoreWriter) -> Result<T, Text> + Send + 'static,
    ) -> Result<T, Text> {
        let (reply, answer) = oneshot::channel();
        // An asker who has gone needs no answer.
        let query = Box::new(|writer: &mut ScoreWriter| drop(reply.send(work(writer))));
        // If the thread has died, this drops the reply.
        let _ = self.jobs.send(Job::Query(query)).await;
        let answer = answer.await;
        answer.unwrap_or_else(|_| Err(Text::new("the score table has failed")))
    }
}
