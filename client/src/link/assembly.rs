//! Puts a server's updates together into snapshots, believing nothing that it can check.

use std::{collections::BTreeMap, sync::Arc};

use snake_protocol::{
    Cell, Death, Frame, Invalid, Personal, Phase, Player, PlayerId, RoomInfo, Seat, SnakeFrame,
    Status, Update, limits::MAX_LEAD, require,
};

use crate::snapshot::{Round, Size, Snake, Snapshot};

/// More than any honest server reports between two frames.
const MAX_DEATHS: usize = 4096;
/// More than fit on any board, even with every resumed snake still coiled on one cell.
const MAX_SEGMENTS: usize = 200_000;

#[derive(Default)]
pub struct Assembly {
    id: Option<PlayerId>,
    room: Option<RoomInfo>,
    status: Status,
    roster: Arc<[Player]>,
    by_seat: BTreeMap<Seat, usize>,
    stones: Arc<[Cell]>,
    watching: u32,
    personal: Personal,
    deaths: Vec<Death>,
    outcome: Option<Option<PlayerId>>,
}

impl Assembly {
    /// A frame completes a snapshot; the other updates are kept for it.
    pub fn take(&mut self, update: Update) -> Result<Option<Snapshot>, Invalid> {
        match update {
            Update::Frame(frame) => return self.complete(frame).map(Some),
            Update::Welcome { id, .. } => self.id = Some(id),
            Update::Room(room) => self.room = Some(room),
            Update::Status(status) => self.status = status,
            Update::Roster(roster) => {
                self.by_seat = roster.iter().map(|player| player.seat).zip(0..).collect();
                self.roster = roster.into();
            }
            Update::Stones(stones) => self.stones = stones.into(),
            Update::Watching(count) => self.watching = count,
            Update::Personal(personal) => self.personal = personal,
            Update::Death(death) => self.deaths.push(death),
            Update::Outcome(winner) => self.outcome = Some(winner),
            Update::Heartbeat | Update::Refusal(_) | Update::Listing(_) | Update::Score(_) => {}
            Update::Replaced | Update::Done => {}
        }
        require!(
            self.deaths.len() <= MAX_DEATHS,
            "deaths keep coming without a frame"
        );
        Ok(None)
    }

    fn complete(&mut self, frame: Frame) -> Result<Snapshot, Invalid> {
        let room = self
            .room
            .as_ref()
            .ok_or_else(|| Invalid("a frame came before its room".into()))?;
        let segments: usize = frame.snakes.iter().map(|snake| snake.body.length()).sum();
        require!(
            segments <= MAX_SEGMENTS,
            "the snakes are longer than any board"
        );
        let Status {
            period_ns,
            paused,
            round,
        } = self.status;
        let snake = |SnakeFrame {
                         seat,
                         body,
                         heading,
                         score,
                         wait,
                         lead,
                         turns_done,
                     }| {
            let at = self
                .by_seat
                .get(&seat)
                .ok_or_else(|| Invalid("a snake has no player".into()))?;
            let Player {
                id, ref name, bot, ..
            } = self.roster[*at];
            let (name, body) = (name.clone(), body.unpack(room.board())?);
            let (moving, lead) = (wait == 0 && !paused, lead.min(MAX_LEAD));
            Ok(Snake {
                id,
                name,
                bot,
                body,
                heading,
                moving,
                score,
                seat,
                wait,
                lead,
                turns_done,
            })
        };
        let snakes = frame
            .snakes
            .into_iter()
            .map(snake)
            .collect::<Result<_, Invalid>>()?;

        // A round's outcome stands while its banner is up. A full board's is for one frame.
        let outcome = match round {
            Some(round) if round.phase == Phase::Over => self.outcome,
            _ => self.outcome.take().filter(|_| round.is_none()),
        };
        let snapshot = Snapshot {
            tick: frame.tick,
            room: room.name.clone(),
            mode: room.mode.clone(),
            size: Size(room.size),
            period_ms: f64::from(period_ns) / 1e6,
            you: self
                .id
                .filter(|&id| self.roster.iter().any(|player| player.id == id)),
            snakes,
            fruit: frame.fruit,
            stones: self.stones.clone(),
            wrap: room.wrap,
            winner: outcome.flatten(),
            round: round.map(|round| Round {
                phase: round.phase,
                ticks_left: round.until.map(|until| until.saturating_sub(frame.tick)),
                inset: round.inset,
                wins: self
                    .roster
                    .iter()
                    .map(|player| (player.name.to_string(), player.wins))
                    .collect(),
            }),
            deaths: std::mem::take(&mut self.deaths),
            draw: outcome == Some(None),
            solo: room.solo,
            paused,
            players: self.roster.clone(),
            spectators: self.watching,
            place_in_line: self.personal.place_in_line,
            last_score: self.personal.last_score,
            standing: self.personal.standing.clone(),
        };
        snapshot.checked()
    }
}
