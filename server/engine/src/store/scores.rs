//! The thread that owns the score database. Runs and matches go to it through a queue, and no room
//! waits: each run brings a slot for the answer, which its room reads when it next publishes.

use std::{
    net::IpAddr,
    path::PathBuf,
    thread,
    time::{Duration, SystemTime},
};

use bytes::Bytes;
use snake_protocol::{
    FinishedMatch, Name, PlayerResult, Reason, Refusal, RoomInfo, Settings, Standing, Text, Update,
    Version,
};
use tokio::sync::{mpsc, oneshot};

use super::{
    database::{Database, Entry},
    match_history::{self, MatchEntry},
};
use crate::{
    Config,
    room::{BestRequest, FinishedRun},
};

const FILE: &str = "scores.db";
/// Room for every client's run to end at once, as they do when the server stops.
const QUEUE_LENGTH: usize = 16_384;
/// The pause after a transaction, in which a busy server's runs pile up for the next.
const PAUSE_AFTER_WRITING: Duration = Duration::from_millis(100);

enum Job {
    Record(Entry),
    RecordMatch(MatchEntry),
    LookUpBest(Settings, BestRequest),
    Query(Query),
}

/// It is answered after every run that was queued before it has been written.
enum Query {
    List(Version, oneshot::Sender<Result<Bytes, Text>>),
    ListMatches(Option<Name>, oneshot::Sender<Result<Bytes, Text>>),
    LastError(oneshot::Sender<Option<Text>>),
}

pub struct Scores {
    jobs: mpsc::Sender<Job>,
    main: Settings,
    embedded: bool,
}

impl Scores {
    pub fn start(config: &Config) -> Self {
        let (jobs, queue) = mpsc::channel(QUEUE_LENGTH);
        let path = config.data_dir.join(FILE);
        // A remote client is not told where the host keeps things.
        let shown_path = if config.embedded {
            path.clone()
        } else {
            FILE.into()
        };
        let writer = ScoreWriter {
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
        }
    }

    /// The run's standing is set when it is on disk, or known not to be.
    pub fn record(&self, settings: &Settings, room_made_by: IpAddr, run: FinishedRun) {
        let Ok(place_in_queue) = self.jobs.try_reserve() else {
            run.set_standing(Standing::Unsaved(Text::new(
                "the server's disk is not keeping up",
            )));
            return;
        };
        let by_host = self.embedded || *settings == self.main;
        let stranger = (!by_host).then_some(room_made_by);
        place_in_queue.send(Job::Record(Entry {
            settings: settings.clone(),
            run,
            stranger,
        }));
    }

    pub fn record_match(&self, room: RoomInfo, room_made_by: IpAddr, results: Vec<PlayerResult>) {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let entry = MatchEntry {
            finished: FinishedMatch {
                room: room.name,
                mode: room.settings.mode,
                ended: since_1970.as_secs(),
                results,
            },
            // Offline there is nobody to hide it from.
            private: room.settings.private && !self.embedded,
            room_made_by,
        };
        if self.jobs.try_send(Job::RecordMatch(entry)).is_err() {
            tracing::warn!("a match was not saved: the disk is not keeping up");
        }
    }

    /// It goes unanswered rather than take room in the queue that a score may need.
    pub fn look_up_best(&self, settings: &Settings, request: BestRequest) {
        if self.jobs.capacity() > QUEUE_LENGTH / 2 {
            let _ = self
                .jobs
                .try_send(Job::LookUpBest(settings.clone(), request));
        }
    }

    /// The whole answer, encoded on the other thread, since it can be a megabyte.
    pub async fn list(&self, version: Version) -> Result<Bytes, Refusal> {
        or_refusal(self.query(|reply| Query::List(version, reply)).await)
    }

    pub async fn list_matches(&self, room: Option<Name>) -> Result<Bytes, Refusal> {
        or_refusal(self.query(|reply| Query::ListMatches(room, reply)).await)
    }

    /// Waits for the runs handed over so far. If the last could not be saved, says why.
    pub async fn flush(&self) -> Option<Text> {
        self.query(Query::LastError).await.flatten()
    }

    /// None if the thread has died.
    async fn query<T>(&self, query: impl FnOnce(oneshot::Sender<T>) -> Query) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.jobs.send(Job::Query(query(reply))).await.ok()?;
        answer.await.ok()
    }
}

fn or_refusal(answer: Option<Result<Bytes, Text>>) -> Result<Bytes, Refusal> {
    match answer {
        Some(answer) => answer.map_err(|why| Reason::Failed.because(why)),
        None => Err(Reason::Failed.because("the score table has failed")),
    }
}

struct ScoreWriter {
    path: PathBuf,
    shown_path: PathBuf,
    /// Opened when first needed, and again after any failure.
    database: Option<Database>,
    /// Why the last runs were not saved.
    last_error: Option<Text>,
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
                self.answer(query);
            }
            if !entries.is_empty() {
                thread::sleep(PAUSE_AFTER_WRITING);
            }
        }
    }

    /// All that have piled up go in one transaction, so a slow disk makes batches, not a backlog.
    fn record(&mut self, entries: &[Entry]) {
        if entries.is_empty() {
            return;
        }
        let standings = match self.with_database(|database| database.record(entries)) {
            Ok(standings) => {
                self.last_error = None;
                standings
            }
            Err(why) => {
                if self.last_error.as_ref() != Some(&why) {
                    tracing::warn!("scores are not being saved: {why}");
                }
                self.last_error = Some(why.clone());
                vec![Standing::Unsaved(why); entries.len()]
            }
        };
        for (entry, standing) in entries.iter().zip(standings) {
            entry.run.set_standing(standing);
        }
    }

    fn record_matches(&mut self, entries: &[MatchEntry]) {
        if !entries.is_empty()
            && let Err(why) = self.with_database(|database| database.record_matches(entries))
        {
            tracing::warn!("a match was not saved: {why}");
            self.last_error = Some(why);
        }
    }

    fn look_up_bests(&mut self, requests: &[(Settings, BestRequest)]) {
        if requests.is_empty() || !self.has_file() {
            return;
        }
        // A player is told what is wrong when there is a score to save.
        let _ = self.with_database(|database| {
            for (settings, request) in requests {
                request.answer(database.best(settings, &request.name, request.bot)?);
            }
            Ok(())
        });
    }

    /// An asker who has gone needs no answer.
    fn answer(&mut self, query: Query) {
        match query {
            Query::List(version, reply) => {
                let _ = reply.send(self.list(version));
            }
            Query::ListMatches(room, reply) => {
                let _ = reply.send(self.list_matches(room.as_ref()));
            }
            Query::LastError(reply) => {
                let _ = reply.send(self.last_error.clone());
            }
        }
    }

    fn list(&mut self, version: Version) -> Result<Bytes, Text> {
        let scores = if self.has_file() {
            self.with_database(Database::list)?
        } else {
            Vec::new()
        };
        Ok(version.encode_answer(scores.into_iter().map(Update::Score)))
    }

    fn list_matches(&mut self, room: Option<&Name>) -> Result<Bytes, Text> {
        if !self.has_file() {
            return Ok(match_history::encode_list(Vec::new()));
        }
        self.with_database(|database| database.list_matches(room))
    }

    /// Only saving makes the file. If there is no telling, opening it will say why.
    fn has_file(&self) -> bool {
        self.path.try_exists().unwrap_or(true)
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
