//! Puts a server's updates together into snapshots, believing nothing that it can check.

use std::{collections::BTreeMap, sync::Arc};

use snake_protocol::{
    Bite, Board, Cell, ChatLine, Death, Frame, FrameChanges, Invalid, MatchStatus, Name, Outcome,
    PartyRound, Personal, Phase, PlayerId, PlayerInfo, RoomInfo, Seat, SnakeFrame, Status,
    TallyInfo, Text, Today, Update,
    limits::{MAX_LEAD, MAX_SIDE},
    require,
};

use super::snapshot::{Snake, Snapshot};

/// No honest server reports this many between two frames.
const MAX_EVENTS: usize = 4096;
/// This many do not fit on any board, even with every resumed snake still coiled on one cell.
const MAX_SEGMENTS: usize = 200_000;
const MAX_CELLS: usize = MAX_SIDE as usize * MAX_SIDE as usize;

#[derive(Default)]
pub struct SnapshotBuilder {
    id: Option<PlayerId>,
    room: Option<RoomInfo>,
    status: Status,
    roster: Arc<[PlayerInfo]>,
    /// Where each seat's player is in the roster.
    roster_index: BTreeMap<Seat, usize>,
    stones: Arc<[Cell]>,
    wall_count: u32,
    watching: u32,
    in_line: u32,
    personal: Personal,
    tallies: Arc<BTreeMap<Seat, TallyInfo>>,
    match_status: Option<MatchStatus>,
    today: Arc<Today>,
    party: Option<PartyRound>,
    deaths: Vec<Death>,
    bites: Vec<Bite>,
    chat: Vec<ChatLine>,
    silenced: Vec<Name>,
    outcome: Option<Outcome>,
    last_frame: Option<Frame>,
}

impl SnapshotBuilder {
    /// A builder for a connection whose welcome has been read already.
    pub fn for_player(id: PlayerId) -> Self {
        Self {
            id: Some(id),
            ..Self::default()
        }
    }

    /// A frame completes a snapshot; the other updates are kept for it.
    pub fn apply(&mut self, update: Update) -> Result<Option<Snapshot>, Invalid> {
        match update {
            Update::Frame(frame) => return self.complete(frame).map(Some),
            Update::FrameChanges(changes) => return self.apply_changes(&changes).map(Some),
            Update::Welcome(welcome) => self.id = Some(welcome.id),
            Update::Room(room) => self.room = Some(room),
            Update::Status(status) => self.status = status,
            Update::Roster(roster) => {
                self.roster_index.clear();
                for (index, player) in roster.iter().enumerate() {
                    self.roster_index.insert(player.seat, index);
                }
                self.roster = roster.into();
            }
            Update::Stones(stones) => self.stones = stones.into(),
            Update::StonesChanged { kept, added } => self.change_stones(kept, &added)?,
            Update::Walls(count) => self.wall_count = count,
            Update::Watching(count) => self.watching = count,
            Update::Personal(personal) => self.personal = personal,
            Update::Death(death) => add_event(&mut self.deaths, death, "deaths keep")?,
            Update::Bite(bite) => add_event(&mut self.bites, bite, "bites keep")?,
            Update::Chat(line) => add_event(&mut self.chat, line, "chat keeps")?,
            Update::Party(party) => self.party = party,
            Update::Line(count) => self.in_line = count,
            Update::Silenced(name) => add_event(&mut self.silenced, name, "removals keep")?,
            Update::Tallies(tallies) => {
                let by_seat = tallies.into_iter().map(|tally| (tally.seat, tally));
                self.tallies = Arc::new(by_seat.collect());
            }
            Update::Match(status) => self.match_status = status,
            Update::Today(today) => self.today = Arc::new(today),
            Update::Outcome(outcome) => self.outcome = Some(outcome),
            // The rest are answers to requests, or are for the link itself.
            _ => {}
        }
        Ok(None)
    }

    /// Whether a notice only repeats the match's note, which comes before it.
    pub fn is_noted(&self, notice: &Text) -> bool {
        let note = self.match_status.as_ref().and_then(|one| one.note.as_ref());
        note.is_some_and(|note| note.text == *notice)
    }

    fn apply_changes(&mut self, changes: &FrameChanges) -> Result<Snapshot, Invalid> {
        let (Some(last_frame), Some(room)) = (&self.last_frame, &self.room) else {
            return Err(Invalid("changes came before any frame".into()));
        };
        let frame = changes.apply(last_frame, room.settings.board())?;
        for death in &changes.deaths {
            let Some(death) = death.named(&self.roster) else {
                return Err(Invalid("a death has no player".into()));
            };
            add_event(&mut self.deaths, death, "deaths keep")?;
        }
        self.complete(frame)
    }

    fn change_stones(&mut self, kept: u32, added: &[Cell]) -> Result<(), Invalid> {
        let Some(kept) = self.stones.get(..kept as usize) else {
            return Err(Invalid("stones are kept that were never sent".into()));
        };
        require!(
            kept.len() + added.len() <= MAX_CELLS,
            "there are more stones than fit on any board"
        );
        self.stones = [kept, added].concat().into();
        Ok(())
    }

    fn complete(&mut self, frame: Frame) -> Result<Snapshot, Invalid> {
        let outcome = self.outcome_for_frame();
        let Some(RoomInfo { name, settings, .. }) = &self.room else {
            return Err(Invalid("a frame came before its room".into()));
        };
        let segments: usize = frame.snakes.iter().map(|snake| snake.body.length()).sum();
        require!(
            segments <= MAX_SEGMENTS,
            "the snakes are longer than any board"
        );
        require!(
            frame.fruit.len() <= MAX_CELLS,
            "there is more fruit than fits on any board"
        );
        let mut snakes = Vec::with_capacity(frame.snakes.len());
        for snake in &frame.snakes {
            snakes.push(self.unpack(snake, settings.board())?);
        }
        let is_seated = |&id: &PlayerId| self.roster.iter().any(|player| player.id == id);

        let mut snapshot = Snapshot {
            tick: frame.tick,
            period: self.status.period(),
            period_varies: self.status.period() != settings.tick_length(),
            paused: self.status.paused,
            resumes_in: self.status.resumes_in,
            round: self.status.round,
            outcome,
            snakes,
            fruit: frame.fruit.clone(),
            stones: self.stones.clone(),
            wall_count: self.wall_count as usize,
            players: self.roster.clone(),
            spectators: self.watching,
            in_line: self.in_line,
            silenced: std::mem::take(&mut self.silenced),
            you: self.id.filter(is_seated),
            personal: self.personal.clone(),
            deaths: std::mem::take(&mut self.deaths),
            bites: std::mem::take(&mut self.bites),
            chat: std::mem::take(&mut self.chat),
            tallies: self.tallies.clone(),
            match_status: self.match_status.clone(),
            today: self.today.clone(),
            ..Snapshot::empty(name.clone(), settings)
        };
        if let Some(party) = &self.party {
            add_party(&mut snapshot, party);
        }
        self.last_frame = Some(frame);
        snapshot.validated()
    }

    /// A round's outcome stands until the next round. A full board's is for one frame.
    fn outcome_for_frame(&mut self) -> Option<Outcome> {
        match self.status.round {
            None => self.outcome.take(),
            Some(round) if round.phase == Phase::Over => self.outcome,
            Some(_) => {
                self.outcome = None;
                None
            }
        }
    }

    fn unpack(&self, snake: &SnakeFrame, board: Board) -> Result<Snake, Invalid> {
        let Some(&index) = self.roster_index.get(&snake.seat) else {
            return Err(Invalid("a snake has no player".into()));
        };
        let body = snake.body.unpack(board)?;
        Ok(Snake {
            wait: snake.wait,
            lead: snake.lead.min(MAX_LEAD),
            turns_done: snake.turns_done,
            ..Snake::of(&self.roster[index], body, snake.heading, snake.score)
        })
    }
}

fn add_event<T>(events: &mut Vec<T>, event: T, what_keeps: &str) -> Result<(), Invalid> {
    require!(
        events.len() < MAX_EVENTS,
        "{what_keeps} coming without a frame"
    );
    events.push(event);
    Ok(())
}

fn add_party(snapshot: &mut Snapshot, party: &PartyRound) {
    snapshot.mode = party.mode.clone();
    snapshot.map.clone_from(&party.map);
    snapshot.gold.clone_from(&party.gold);
    for snake in &mut snapshot.snakes {
        snake.has_fang = party.fangs.contains(&snake.seat);
    }
}
