//! A tick, and what follows from it for the round and the match.

use std::time::Duration;

use snake_protocol::{Death, Text, Update};

use super::{
    matches::{Event, Input},
    pause::Pause,
    runs, seating,
    state::RoomState,
};
use crate::game::Crash;

pub fn tick(room: &mut RoomState) {
    let now = room.clock;
    room.bots.play(&mut room.game, &mut room.members);
    runs::protect_stalled(&mut room.game, &mut room.members, now);
    let period = room.game.period();
    let report = room.game.step();
    runs::charge_for_standing(&mut room.members, &report.stopped_short, period, now);
    for crash in report.crashes {
        on_crash(room, crash);
    }
    if let Some(full_board) = report.full_board {
        let outcome = room.members.seats.outcome(full_board.winner);
        room.members.end_runs(full_board.scores);
        step(room, Input::BoardFull(outcome));
    }

    seating::add_idle_time(room);
    seating::fill_seats(room);
    let evening = room.format.evening();
    if evening.is_some_and(|evening| evening.is_due_to_start(&room.members, now)) {
        step(room, Input::Start);
    }
    step(room, Input::Tick);

    if room.format.allows_respawn() {
        let is_open = room.format.round().is_none();
        runs::spawn_due(&mut room.game, &mut room.members, now, |player| {
            is_open || player.is_in_round
        });
    }
}

/// In place of a tick, for this long. People still come and go.
pub fn stand_still(room: &mut RoomState, time: Duration) {
    seating::fill_seats(room);
    if room.pause == Pause::ForAbsent {
        // The side that is being waited for may have had to give its seat up.
        step(room, Input::Unseated);
        step(room, Input::Waited(time));
    }
}

fn on_crash(room: &mut RoomState, crash: Crash) {
    let seats = &mut room.members.seats;
    let killer = crash.by.and_then(|seat| seats.occupant_mut(seat));
    let by = killer.map(|killer| {
        killer.tally.kills += 1;
        killer.id
    });
    if let Some(player) = seats.occupant(crash.seat) {
        room.outbox.events.push(Update::Death(Death {
            id: player.id,
            name: player.name.clone(),
            cause: crash.cause,
            by,
            at: crash.at,
            score: crash.score,
        }));
    }
    room.members.end_runs([(crash.seat, crash.score)]);
}

/// Moves the rounds or the match on, and acts on what happens.
pub fn step(room: &mut RoomState, input: Input) {
    for event in room.format.step(input, &mut room.game, &mut room.members) {
        match event {
            Event::Decided(outcome) => room.outbox.report_outcome(outcome),
            Event::Won(results) => {
                if results.iter().any(|result| !result.is_server_bot) {
                    room.outbox.save_match(room.info(), results);
                }
            }
            Event::RoundVoided => {
                let why = "the round does not count, because the last rival has lost their seat";
                room.outbox.events.push(Update::Notice(Text::new(why)));
            }
            Event::Started => room.pause = Pause::Off,
            Event::EndedEarly(why) => {
                room.pause = Pause::Off;
                // Another note may take its place before the next frame.
                room.outbox.report_note(Some(Text::new(why)));
            }
            Event::BackInLobby => {
                room.pause = Pause::Off;
                seating::rotate(room);
            }
        }
    }
}
