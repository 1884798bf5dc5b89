//! The thread that owns `scores.db`. What it cannot save it keeps, and tries again.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use rusqlite::ErrorCode;
use snake_protocol::{SavedScore, Settings, Text};
use tokio::sync::mpsc;

use super::{
    database::{Database, ScoreEntry},
    rooms::ServerRun,
    schema::DAMAGED,
    unsaved::Unsaved,
};
use crate::{budget::lock, room::requests::BestRequest, stats::Counter};

/// Room for every client's run to end at once, as they do when the server stops.
pub const QUEUE_LENGTH: usize = 16_384;
/// The pause after a transaction, in which a busy server's runs pile up for the next.
const PAUSE_AFTER_WRITING: Duration = Duration::from_millis(100);
/// This many best scores are kept for another try. Later ones are refused.
const MAX_UNSAVED: usize = 1000;

pub enum Job {
    Record(ScoreEntry),
    /// There is something new among the [`Unsaved`].
    Save,
    LookUpBest(Settings, BestRequest),
    Query(Query),
}

/// It is answered after every run that was queued before it has been written.
type Query = Box<dyn FnOnce(&mut ScoreWriter) + Send>;

pub struct ScoreWriter {
    path: PathBuf,
    shown_path: PathBuf,
    /// Opened when first needed, and again after any failure.
    database: Option<Database>,
    unsaved_runs: Vec<ScoreEntry>,
    unsaved: Arc<Mutex<Unsaved>>,
    run: ServerRun,
    /// Why those are not saved.
    last_error: Option<Text>,
    failed_writes: Arc<Counter>,
    /// The thread ends with the jobs that it has in hand.
    pub is_closed: bool,
}

impl ScoreWriter {
    pub fn new(
        path: PathBuf,
        shown_path: PathBuf,
        unsaved: Arc<Mutex<Unsaved>>,
        run: ServerRun,
        failed_writes: Arc<Counter>,
    ) -> Self {
        Self {
            path,
            shown_path,
            database: None,
            unsaved_runs: Vec::new(),
            unsaved,
            run,
            last_error: None,
            failed_writes,
            is_closed: false,
        }
    }

    pub fn run(mut self, mut queue: mpsc::Receiver<Job>) {
        let mut jobs = Vec::new();
        while !self.is_closed && queue.blocking_recv_many(&mut jobs, QUEUE_LENGTH) > 0 {
            let is_result = |job: &Job| matches!(job, Job::Record(_) | Job::Save);
            let has_results = jobs.iter().any(is_result);
            let mut best_requests = Vec::new();
            let mut queries = Vec::new();
            for job in jobs.drain(..) {
                match job {
                    Job::Record(entry) => self.unsaved_runs.push(entry),
                    Job::Save => {}
                    Job::LookUpBest(settings, request) => best_requests.push((settings, request)),
                    Job::Query(query) => queries.push(query),
                }
            }
            if has_results {
                self.save();
            }
            self.look_up_bests(&best_requests);
            for query in queries {
                query(&mut self);
            }
            if has_results {
                thread::sleep(PAUSE_AFTER_WRITING);
            }
        }
    }

    /// Saves all that have piled up, so a slow disk makes batches and not a backlog. Returns why
    /// any are left.
    pub fn save(&mut self) -> Option<Text> {
        let runs = self.save_runs();
        let rooms = self.save_rooms_and_matches();
        let error = runs.and(rooms).err();
        match &error {
            _ if error == self.last_error => {}
            Some(why) => tracing::warn!("scores are not being saved: {why}"),
            None => tracing::info!("scores are being saved again"),
        }
        self.last_error.clone_from(&error);
        error
    }

    fn save_runs(&mut self) -> Result<(), Text> {
        let entries = std::mem::take(&mut self.unsaved_runs);
        if entries.is_empty() {
            return Ok(());
        }
        match self.write(|database| database.record(&entries)) {
            Ok(saved_scores) => {
                for (entry, saved_score) in entries.iter().zip(saved_scores) {
                    entry.run.set_saved_score(saved_score);
                }
                Ok(())
            }
            Err(why) => {
                for entry in entries {
                    entry.run.set_saved_score(SavedScore::Unsaved(why.clone()));
                    self.keep_for_later(entry);
                }
                Err(why)
            }
        }
    }

    fn keep_for_later(&mut self, entry: ScoreEntry) {
        let runs = &mut self.unsaved_runs;
        match runs.iter().position(|kept| kept.competes_with(&entry)) {
            Some(index) if entry.run.score > runs[index].run.score => runs[index] = entry,
            None if runs.len() < MAX_UNSAVED => runs.push(entry),
            Some(_) | None => {}
        }
    }

    fn save_rooms_and_matches(&mut self) -> Result<(), Text> {
        let batch = lock(&self.unsaved).clone();
        if batch.is_empty() {
            return Ok(());
        }
        let run = self.run;
        let saved = self.write(|database| {
            let transaction = database.begin_writing()?;
            batch.write(&transaction, run)?;
            Ok(transaction.commit()?)
        });
        batch.report(saved.as_ref().err());
        if saved.is_ok() {
            lock(&self.unsaved).remove_written(&batch);
        }
        saved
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

    /// Only saving makes the file. If there is no telling whether it is there, opening it says why.
    pub fn read<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Database) -> anyhow::Result<T>,
    ) -> Result<T, Text> {
        if !self.path.try_exists().unwrap_or(true) {
            return Ok(T::default());
        }
        self.with_database(work)
    }

    pub fn write<T>(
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
        let describe = |error| {
            let why = explain(&error);
            Text::new(format!("cannot use {}: {why}", self.shown_path.display()))
        };
        let mut database = match self.database.take() {
            Some(database) => database,
            None => Database::open(&self.path).map_err(describe)?,
        };
        let value = work(&mut database).map_err(describe)?;
        self.database = Some(database);
        Ok(value)
    }
}

/// SQLite's own words for these do not say what to do.
fn explain(error: &anyhow::Error) -> String {
    let cause = error.downcast_ref();
    match cause.and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DatabaseCorrupt) => DAMAGED.into(),
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => {
            "this user may not write to it; check its owner, its mode and its folder".into()
        }
        _ => error.to_string(),
    }
}
