//! The thread that owns the score database. Runs go to it through a queue, and nobody waits: each
//! run brings a slot for the answer, which its room reads when it next publishes.

use std::{net::IpAddr, path::PathBuf, thread, time::Duration};

use bytes::Bytes;
use snake_protocol::{Reason, Refusal, Settings, Standing, Text, Update, Version};
use tokio::sync::{mpsc, oneshot};

use super::database::{Database, Entry};
use crate::{Config, room::FinishedRun};

const FILE: &str = "scores.db";
/// Room for every client's run to end at once, as they do when the server stops.
const QUEUE_LENGTH: usize = 16_384;
/// The pause after a transaction, in which a busy server's runs pile up for the next.
const PAUSE_AFTER_WRITING: Duration = Duration::from_millis(100);

enum Job {
    Record(Entry),
    Query(Query),
}

/// It is answered after every run that was queued before it has been written.
enum Query {
    List(Version, oneshot::Sender<Result<Bytes, Text>>),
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

    /// The whole answer, encoded on the other thread, since it can be a megabyte.
    pub async fn list(&self, version: Version) -> Result<Bytes, Refusal> {
        match self.query(|reply| Query::List(version, reply)).await {
            Some(answer) => answer.map_err(|why| Reason::Failed.because(why)),
            None => Err(Reason::Failed.because("the score table has failed")),
        }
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
            let mut queries = Vec::new();
            for job in jobs.drain(..) {
                match job {
                    Job::Record(entry) => entries.push(entry),
                    Job::Query(query) => queries.push(query),
                }
            }
            self.record(&entries);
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

    /// An asker who has gone needs no answer.
    fn answer(&mut self, query: Query) {
        match query {
            Query::List(version, reply) => {
                let _ = reply.send(self.list(version));
            }
            Query::LastError(reply) => {
                let _ = reply.send(self.last_error.clone());
            }
        }
    }

    fn list(&mut self, version: Version) -> Result<Bytes, Text> {
        let scores = match self.path.try_exists() {
            // Only a score makes the file.
            Ok(false) => Vec::new(),
            _ => self.with_database(Database::list)?,
        };
        Ok(version.encode_answer(scores.into_iter().map(Update::Score)))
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
