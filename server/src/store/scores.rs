//! The thread that owns the score database. Rooms hand it runs and do not wait.

use std::{path::PathBuf, thread, time::Duration};

use bytes::Bytes;
use snake_protocol::{Reason, Refusal, Settings, Standing, Text, Update, codec};
use tokio::sync::{Mutex, mpsc, oneshot};

use super::database::{Database, Entry};
use crate::{Config, room::Run};

const FILE: &str = "scores.db";
/// Room for every client's run to end at once, as they do when the server stops.
const QUEUE: usize = 16_384;

/// The pause after a transaction, in which a busy server's runs pile up for the next.
const REST: Duration = Duration::from_millis(100);

type Reply = Box<dyn FnOnce(Standing) + Send>;

enum Job {
    Record(Entry, Reply),
    List(oneshot::Sender<Result<Bytes, Text>>),
    Flush(oneshot::Sender<Option<Text>>),
}

pub struct Scores {
    jobs: mpsc::Sender<Job>,
    /// One reader at a time, so that readers cannot crowd runs out of the queue.
    reading: Mutex<()>,
    main: Settings,
    embedded: bool,
}

impl Scores {
    pub fn start(config: &Config) -> Self {
        let (jobs, queue) = mpsc::channel(QUEUE);
        let path = config.data_dir.join(FILE);
        // A remote client is not told where the host keeps things.
        let shown = if config.embedded {
            path.clone()
        } else {
            FILE.into()
        };
        let keeper = Keeper {
            path,
            shown,
            database: None,
            trouble: None,
        };
        thread::spawn(move || keeper.run(queue));
        Self {
            jobs,
            reading: Mutex::new(()),
            main: config.main,
            embedded: config.embedded,
        }
    }

    /// `reply` is called when the run is on disk, or known not to be.
    pub fn record(
        &self,
        settings: Settings,
        run: Run,
        reply: impl FnOnce(Standing) + Send + 'static,
    ) {
        let entry = Entry {
            settings,
            run,
            by_host: self.embedded || settings == self.main,
        };
        match self.jobs.try_reserve() {
            Ok(slot) => slot.send(Job::Record(entry, Box::new(reply))),
            Err(_) => reply(Standing::Unsaved(Text::new(
                "the server's disk is not keeping up",
            ))),
        }
    }

    /// The whole answer, encoded on the other thread, since it can be a megabyte.
    pub async fn list(&self) -> Result<Bytes, Refusal> {
        let _turn = self.reading.lock().await;
        let answer = self
            .ask(Job::List)
            .await
            .unwrap_or_else(|| Err(Text::new("the score table has failed")));
        answer.map_err(|why| Reason::Failed.because(why))
    }

    /// Waits for the runs handed over so far. If the last could not be saved, says why.
    pub async fn flush(&self) -> Option<Text> {
        self.ask(Job::Flush).await?
    }

    async fn ask<T>(&self, job: fn(oneshot::Sender<T>) -> Job) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.jobs.send(job(reply)).await.ok()?;
        answer.await.ok()
    }
}

struct Keeper {
    path: PathBuf,
    shown: PathBuf,
    /// Opened when first needed, and again after any failure.
    database: Option<Database>,
    /// Why the last runs were not saved.
    trouble: Option<Text>,
}

impl Keeper {
    fn run(mut self, mut queue: mpsc::Receiver<Job>) {
        let mut jobs = Vec::new();
        while queue.blocking_recv_many(&mut jobs, QUEUE) > 0 {
            let (mut runs, mut lists, mut flushes) = (Vec::new(), Vec::new(), Vec::new());
            for job in jobs.drain(..) {
                match job {
                    Job::Record(entry, reply) => runs.push((entry, reply)),
                    Job::List(reply) => lists.push(reply),
                    Job::Flush(reply) => flushes.push(reply),
                }
            }
            let rest = if runs.is_empty() {
                Duration::ZERO
            } else {
                REST
            };
            self.record(runs);
            // An asker who has gone needs no answer.
            lists
                .into_iter()
                .for_each(|reply| drop(reply.send(self.list())));
            flushes
                .into_iter()
                .for_each(|reply| drop(reply.send(self.trouble.clone())));
            thread::sleep(rest);
        }
    }

    /// All that have piled up go in one transaction, so a slow disk makes batches, not a backlog.
    fn record(&mut self, runs: Vec<(Entry, Reply)>) {
        if runs.is_empty() {
            return;
        }
        let result =
            self.with_database(|database| database.record(runs.iter().map(|(entry, _)| entry)));
        let trouble = result.as_ref().err().cloned();
        if let Some(why) = trouble.as_ref().filter(|_| trouble != self.trouble) {
            tracing::warn!("scores are not being saved: {why}");
        }
        self.trouble = trouble;
        let standings = result.unwrap_or_else(|why| vec![Standing::Unsaved(why); runs.len()]);
        runs.into_iter()
            .zip(standings)
            .for_each(|((_, reply), standing)| reply(standing));
    }

    fn list(&mut self) -> Result<Bytes, Text> {
        let scores = match self.path.try_exists() {
            Ok(false) => Vec::new(),
            _ => self.with_database(|database| database.list())?,
        };
        Ok(codec::encode_answer(scores.into_iter().map(Update::Score)))
    }

    fn with_database<T>(
        &mut self,
        work: impl FnOnce(&mut Database) -> anyhow::Result<T>,
    ) -> Result<T, Text> {
        let database = self
            .database
            .take()
            .map_or_else(|| Database::open(&self.path), Ok);
        let result = database.and_then(|mut database| {
            let value = work(&mut database)?;
            self.database = Some(database);
            Ok(value)
        });
        result.map_err(|error| Text::new(format!("cannot use {}: {error}", self.shown.display())))
    }
}
