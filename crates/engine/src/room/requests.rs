//! What a room asks of the store. A room never waits for the store, so a request brings a slot,
//! which the store fills in its own time and from its own thread.

use std::sync::{
    Arc, Mutex, OnceLock,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use snake_protocol::{Name, PlayerId, PlayerResult, SavedScore, Settings, Text, Today};

use super::record::{MatchId, RoomRecord, Scorer};
use crate::budget::lock;

pub enum StoreRequest {
    SaveRun(Settings, FinishedRun),
    SaveRoom(Box<RoomSave>),
    LookUpBest(Settings, BestRequest),
    LookUpToday(Name, TodaySlot),
}

pub type SavedScoreSlot = Arc<OnceLock<SavedScore>>;
pub type TodaySlot = Arc<OnceLock<Today>>;

/// A record and a result that come together are written together.
pub struct RoomSave {
    pub name: Name,
    pub settings: Settings,
    pub record: Option<RecordChange>,
    pub result: Option<MatchResult>,
}

pub struct RecordChange {
    pub record: RoomRecord,
    /// A setup that has not changed here is not written over another server's.
    pub has_new_setup: bool,
    pub receipt: Arc<Receipt>,
}

/// A match has this result if it goes no further.
pub struct MatchResult {
    pub id: MatchId,
    pub players: Vec<PlayerResult>,
    pub scorers: Vec<Scorer>,
    pub receipt: Arc<Receipt>,
}

/// A receipt says how the saving of one room or one match is going, however often it is saved.
#[derive(Default)]
pub struct Receipt(Mutex<Progress>);

#[derive(Default)]
struct Progress {
    /// The store decides once whether this is within its limits.
    is_allowed: Option<bool>,
    problem: Option<Text>,
    is_news: bool,
}

impl Receipt {
    /// Asks `decide` only the first time.
    pub fn is_allowed(&self, decide: impl FnOnce() -> bool) -> bool {
        *lock(&self.0).is_allowed.get_or_insert_with(decide)
    }

    pub fn refuse(&self, why: String) {
        let mut progress = lock(&self.0);
        progress.is_allowed = Some(false);
        progress.is_news |= progress.problem.replace(Text::new(why)).is_none();
    }

    pub fn set_problem(&self, problem: Option<Text>) {
        let mut progress = lock(&self.0);
        if progress.is_allowed != Some(false) {
            progress.is_news |= progress.problem != problem;
            progress.problem = problem;
        }
    }

    /// A problem that lasts is returned only once.
    pub fn take_news(&self) -> Option<Text> {
        let mut progress = lock(&self.0);
        let is_news = std::mem::take(&mut progress.is_news);
        progress.problem.clone().filter(|_| is_news)
    }
}

/// A client's run goes to the score table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FinishedRun {
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    pub score: u32,
    pub saved_score: SavedScoreSlot,
}

impl FinishedRun {
    /// Only the first answer counts.
    pub fn set_saved_score(&self, saved_score: SavedScore) {
        self.saved_score.get_or_init(|| saved_score);
    }
}

/// This asks the score table for the best score under a name.
pub struct BestRequest {
    pub name: Name,
    pub bot: bool,
    pub(super) best: Arc<AtomicU32>,
}

impl BestRequest {
    pub fn answer(&self, score: u32) {
        self.best.fetch_max(score, Relaxed);
    }
}
