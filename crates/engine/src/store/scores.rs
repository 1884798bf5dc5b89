//! The thread that owns the score database. Runs and matches go to it through a queue, and no room
//! waits: each run brings a slot for the answer, which its room reads when it next publishes.

use std::{net::IpAddr, path::PathBuf, sync::Arc, thread, time::Duration};

use bytes::Bytes;
use snake_protocol::{
    FinishedMatch, Name, PlayerResult, Reason, Refusal, RoomInfo, SavedScore, Settings,
    StandingsQuery, Text, Tonight, Update, Version,
};
use tokio::sync::{mpsc, oneshot};

use super::{
    database::{Database, ScoreEntry},
    match_history::{self, MatchEntry},
};
use crate::{
    config::Config,
    room::{BestRequest, FinishedRun, StoreRequest, TonightSlot},
    stats::Counter,
};

pub const FILE: &str = "scores.db";
/// Room for every client's run to end at once, as they do when the server stops.
const QUEUE_LENGTH: usize = 16_384;
/// The pause after a transaction, in which a busy server's runs pile up for the next.
const PAUSE_AFTER_WRITING: Duration = Duration::from_millis(100);

enum Job {
    Record(ScoreEntry),
    RecordMatch(MatchEntry),
    LookUpBest(Settings, BestRequest),
    Query(Query),
}

/// It is answered after every run that was queued before it has been written.
type Query = Box<dyn FnOnce(&mut ScoreWriter) + Send>;

pub struct ScoreStore {
    jobs: mpsc::Sender<Job>,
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
        let writer = ScoreWriter {
            failed_writes: failed_writes.clone(),
            path,
            shown_path,
            database: None,
            last_error: None,
        };
        thread::spawn(move || writer.run(queue));
        Self {
            jobs,
            main: config.main.clone(),
            embedded: config.embedded,
            failed_writes,
        }
    }

    /// It never waits.
    pub fn submit(&self, request: StoreRequest, room_made_by: IpAddr) {
        match request {
            StoreRequest::SaveRun(settings, run) => self.record(settings, room_made_by, run),
            StoreRequest::SaveMatch(room, results) => {
                self.record_match(room, room_made_by, results);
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

    fn record_match(&self, room: RoomInfo, room_made_by: IpAddr, results: Vec<PlayerResult>) {
        let entry = MatchEntry {
            finished: FinishedMatch {
                room: room.name,
                mode: room.settings.mode,
                ended: match_history::unix_time() as u64,
                results,
            },
            // Offline there is nobody to hide it from.
            private: room.settings.private && !self.embedded,
            room_made_by,
        };
        if self.jobs.try_send(Job::RecordMatch(entry)).is_err() {
            self.failed_writes.add(1);
            tracing::warn!("a match was not saved: the disk is not keeping up");
        }
    }

    /// A question goes unanswered rather than take room in the queue that a score may need.
    fn ask_if_idle(&self, question: Job) {
        if self.jobs.capacity() > QUEUE_LENGTH / 2 {
            let _ = self.jobs.try_send(question);
        }
    }

    /// The whole answer, encoded on the other thread, since it can be a megabyte.
    pub async fn list(&self, version: Version) -> Result<Bytes, Refusal> {
        let list = self.query(move |writer| {
            let scores = writer.read(Database::list)?;
            Ok(version.encode_answer(scores.into_iter().map(Update::Score)))
        });
        list.await.map_err(|why| Reason::Failed.because(why))
    }

    pub async fn list_matches(&self, room: Option<Name>) -> Result<Bytes, Refusal> {
        let list = self.read(move |database| database.list_matches(room.as_ref()).map(Some));
        let list = list.await.map_err(|why| Reason::Failed.because(why))?;
        Ok(list.unwrap_or_else(|| match_history::encode_list(Vec::new())))
    }

    /// The ratings are fitted on a third thread, so that neither ticks nor scores wait for them.
    pub async fn list_standings(&self, query: StandingsQuery) -> Result<Bytes, Refusal> {
        let read = self.read(move |file| match_history::read_standings(file.connection(), &query));
        let standings = read.await.map_err(|why| Reason::Failed.because(why))?;
        let answer = tokio::task::spawn_blocking(|| {
            let rows = standings.with_ratings().into_iter();
            Version::NEWEST.encode_answer(rows.map(Update::Standing))
        });
        answer.await.map_err(|why| Reason::Failed.because(why))
    }

    /// Waits for the runs handed over so far. If the last could not be saved, says why.
    pub async fn flush(&self) -> Option<Text> {
        let last_error = self.query(|writer| Ok(writer.last_error.clone()));
        last_error.await.ok()?
    }

    /// With no file, it gives the default.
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

struct ScoreWriter {
    path: PathBuf,
    shown_path: PathBuf,
    /// Opened when first needed, and again after any failure.
    database: Option<Database>,
    /// Why the last runs were not saved.
    last_error: Option<Text>,
    failed_writes: Arc<Counter>,
}

impl ScoreWriter {
    fn run(mut self, mut queue: mpsc::Receiver<Job>) {
        let mut jobs = Vec::new();
        while queue.blocking_recv_many(&mut jobs, QUEUE_LENGTH) > 0 {
            let mut entries = Vec::new();
            let mut matches = Vec::new();
            let mut best_requests = Vec::new();
            let mut queries = Vec::new();
            for job in jobs.drain(..) {
                match job {
                    Job::Record(entry) => entries.push(entry),
                    Job::RecordMatch(entry) => matches.push(entry),
                    Job::LookUpBest(settings, request) => best_requests.push((settings, request)),
                    Job::Query(query) => queries.push(query),
                }
            }
            self.record(&entries);
            self.record_matches(&matches);
            self.look_up_bests(&best_requests);
            for query in queries {
                query(&mut self);
            }
            if !entries.is_empty() {
                thread::sleep(PAUSE_AFTER_WRITING);
            }
        }
    }

    /// All that have piled up go in one transaction, so a slow disk makes batches, not a backlog.
    fn record(&mut self, entries: &[ScoreEntry]) {
        if entries.is_empty() {
            return;
        }
        let saved_scores = match self.write(|database| database.record(entries)) {
            Ok(saved_scores) => {
                self.last_error = None;
                saved_scores
            }
            Err(why) => {
                if self.last_error.as_ref() != Some(&why) {
                    tracing::warn!("scores are not being saved: {why}");
                }
                self.last_error = Some(why.clone());
                vec![SavedScore::Unsaved(why); entries.len()]
            }
        };
        for (entry, saved_score) in entries.iter().zip(saved_scores) {
            entry.run.set_saved_score(saved_score);
        }
    }

    fn record_matches(&mut self, entries: &[MatchEntry]) {
        if !entries.is_empty()
            && let Err(why) = self.write(|database| database.record_matches(entries))
        {
            tracing::warn!("a match was not saved: {why}");
            self.last_error = Some(why);
        }
    }

    fn look_up_bests(&mut self, requests: &[(Settings, BestRequest)]) {
        if requests.is_empty() {
            return;
        }
        // A player is told what is wrong when there is a score to save.
        let _ = self.read(|database| {
            for (settings, request) in requests {
                request.answer(database.best(settings, &request.name, request.bot)?);
            }
            Ok(())
        });
    }

    /// If they cannot be read, the room goes on showing the last that could.
    fn look_up_tonight(&mut self, room: Name, slot: &TonightSlot) {
        let query = StandingsQuery {
            room: Some(room),
            since_secs: Some(Tonight::LENGTH.as_secs()),
        };
        let read = self.read(|file| match_history::read_standings(file.connection(), &query));
        if let Ok(standings) = read {
            slot.get_or_init(|| standings.tonight());
        }
    }

    /// Only saving makes the file. If there is no telling whether it is there, opening it says why.
    fn read<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Database) -> anyhow::Result<T>,
    ) -> Result<T, Text> {
        if !self.path.try_exists().unwrap_or(true) {
            return Ok(T::default());
        }
        self.with_database(work)
    }

    fn write<T>(
        &mut self,
        work: impl FnOnce(&mut Database) -> anyhow::Result<T>,
    ) -> Result<T, Text> {
        let written = self.with_database(work);
        written.inspect_err(|_| self.failed_writes.add(1))
    }

    fn with_database<T>(
        &mut self,
        work: impl FnOnce(&mut Database) -> anyhow::Result<T>,
    ) -> Result<T, Text> {
        let describe =
            |error| Text::new(format!("cannot use {}: {error}", self.shown_path.display()));
        let mut database = match self.database.take() {
            Some(database) => database,
            None => Database::open(&self.path).map_err(describe)?,
        };
        let value = work(&mut database).map_err(describe)?;
        self.database = Some(database);
        Ok(value)
    }
}
