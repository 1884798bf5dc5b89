//! The way to the thread that owns `scores.db`. Runs go to it through a queue, and no room
//! waits: each brings a slot for the answer, which its room reads when it next publishes.

use std::{
    net::IpAddr,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
};

use bytes::Bytes;
use rusqlite::Connection;
use snake_protocol::{Name, Reason, Refusal, SavedScore, Settings, StandingsQuery, Text, Update};
use tokio::sync::{mpsc, oneshot};

use super::{
    database::{Database, ScoreEntry, connect},
    match_history,
    rooms::ServerRun,
    today_reader::TodayReader,
    unsaved::Unsaved,
    writer::{Job, QUEUE_LENGTH, ScoreWriter},
};
use crate::{
    config::Config,
    room::requests::{BestRequest, FinishedRun, TodaySlot},
    stats::Counter,
};

pub const FILE: &str = "scores.db";

pub struct ScoreStore {
    jobs: mpsc::Sender<Job>,
    today: TodayReader,
    pub(super) path: PathBuf,
    pub(super) unsaved: Arc<Mutex<Unsaved>>,
    pub(super) run: ServerRun,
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
        let unsaved = Arc::new(Mutex::default());
        let run = ServerRun {
            port: config.port,
            number: rand::random(),
        };
        let writer = ScoreWriter::new(
            path.clone(),
            shown_path,
            unsaved.clone(),
            run,
            failed_writes.clone(),
        );
        thread::spawn(move || writer.run(queue));
        Self {
            jobs,
            today: TodayReader::start(path.clone()),
            path,
            unsaved,
            run,
            main: config.main.clone(),
            embedded: config.embedded,
            failed_writes,
        }
    }

    pub(super) fn look_up_best(&self, settings: Settings, request: BestRequest) {
        self.ask_if_idle(Job::LookUpBest(settings, request));
    }

    /// The question goes by way of the writer, so that it counts all that was handed over before it.
    pub(super) fn look_up_today(&self, room: Name, slot: TodaySlot) {
        let reader = self.today.clone();
        let pass_on = move |writer: &mut ScoreWriter| {
            if writer.read(|_| Ok(true)) == Ok(true) {
                reader.ask(room, slot);
            }
        };
        self.ask_if_idle(Job::Query(Box::new(pass_on)));
    }

    /// A writer whose queue is busy has no need to be woken.
    pub(super) fn wake(&self) {
        self.ask_if_idle(Job::Save);
    }

    /// The run's saved score is set when it is on disk, or known not to be.
    pub(super) fn record(&self, settings: Settings, room_made_by: IpAddr, run: FinishedRun) {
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
