//! What a room has for its clients and for the store. A room never waits for the store, so a
//! question brings a slot, which the store fills in its own time and from its own thread.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use snake_protocol::{
    Name, Outcome, PlayerId, PlayerResult, RoomInfo, SavedScore, Settings, Text, Tonight, Update,
};

#[derive(Default)]
pub struct Outbox {
    /// Deaths, outcomes, chat and notices for everyone, since the last frame.
    pub events: Vec<Update>,
    /// The latest, which stands for as long as a round is over.
    pub outcome: Option<Outcome>,
    /// The last that was reported.
    note: Option<Text>,
    /// A client is waiting for a frame, even if the game is paused and nothing has changed.
    pub is_frame_owed: bool,
    pub for_store: Vec<StoreRequest>,
    /// Any with saving the last match.
    match_problem: ProblemSlot,
}

impl Outbox {
    pub fn save_match(&mut self, room: RoomInfo, results: Vec<PlayerResult>) {
        self.match_problem = ProblemSlot::default();
        let request = StoreRequest::SaveMatch(room, results, self.match_problem.clone());
        self.for_store.push(request);
    }

    pub fn report_match_problem(&mut self) {
        if let Some(problem) = self.match_problem.get().cloned() {
            self.events.push(Update::Notice(problem));
            self.match_problem = ProblemSlot::default();
        }
    }

    pub fn report_outcome(&mut self, outcome: Outcome) {
        self.events.push(Update::Outcome(outcome));
        self.outcome = Some(outcome);
    }

    /// A new note is a notice too, for scripts, which show no notes.
    pub fn report_note(&mut self, note: Option<Text>) {
        if note != self.note {
            self.events.extend(note.clone().map(Update::Notice));
            self.note = note;
        }
    }
}

pub enum StoreRequest {
    SaveRun(Settings, FinishedRun),
    SaveMatch(RoomInfo, Vec<PlayerResult>, ProblemSlot),
    LookUpBest(Settings, BestRequest),
    /// For the room of this name.
    LookUpTonight(Name, TonightSlot),
}

pub type SavedScoreSlot = Arc<OnceLock<SavedScore>>;
/// It stays empty if all goes well.
pub type ProblemSlot = Arc<OnceLock<Text>>;
pub type TonightSlot = Arc<OnceLock<Tonight>>;

/// A client's run, for the score table.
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

/// A question for the score table: the best score under this name.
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
