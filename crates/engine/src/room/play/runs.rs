//! What happens to the players' snakes, other than by the rules: they are spawned, lifted off the
//! board, held back in a stall, and retired.

use std::time::Duration;

use snake_protocol::{Death, PlayerId, Seat, Update};

use crate::{
    game::{Bite, Crash, Game},
    room::{
        clock::WARNING,
        members::{
            Members,
            player::{Life, Player},
        },
    },
};

/// Gives a snake to each of the eligible who is due one, if there is a safe place for it.
pub fn spawn_due(
    game: &mut Game,
    members: &mut Members,
    now: Duration,
    is_eligible: impl Fn(&Player) -> bool,
) {
    for (seat, player) in members.seats.iter_mut() {
        let was_lifted = match player.life() {
            Life::AwaitingSnake(_) => false,
            Life::Lifted(_) => true,
            _ => continue,
        };
        if player.is_away() || !is_eligible(player) || !game.spawn(seat) {
            continue;
        }
        if player.has_waited && player.is_person() {
            game.freeze(seat, game.ticks_in(WARNING));
        }
        if was_lifted {
            player.on_resumed(seat, now);
        } else {
            player.on_spawned(seat);
        }
    }
}

pub fn end(game: &mut Game, members: &mut Members, id: PlayerId) {
    if let Some(seat) = members.get(id).and_then(Player::seat)
        && let Some(score) = game.retire(seat)
    {
        members.end_runs([(seat, score)]);
    }
}

pub fn on_bite(members: &mut Members, bite: &Bite) {
    if let Some(victim) = members.seats.occupant(bite.seat)
        && let Some(biter) = members.seats.occupant(bite.by)
    {
        members.mail.send_to_all(Update::Bite(snake_protocol::Bite {
            id: victim.id,
            by: biter.id,
            at: bite.lost[0],
            lost: bite.lost.len() as u32,
        }));
    }
}

pub fn on_crash(members: &mut Members, crash: Crash) {
    let killer = crash.by.and_then(|seat| members.seats.occupant_mut(seat));
    let by = killer.map(|killer| {
        killer.tally.kills += 1;
        killer.id
    });
    if let Some(player) = members.seats.occupant(crash.seat) {
        members.mail.send_to_all(Update::Death(Death {
            id: player.id,
            name: player.name.clone(),
            cause: crash.cause,
            by,
            at: crash.at,
            score: crash.score,
        }));
    }
    members.end_runs([(crash.seat, crash.score)]);
}

/// Takes the snakes of absent players off the board. Where players respawn, a first absence only
/// lifts a snake. Any other ends its run, or pulling the cable would be a way to dodge.
pub fn remove_absent(game: &mut Game, members: &mut Members, now: Duration, may_respawn: bool) {
    let mut ended = Vec::new();
    for player in members.seats.players_mut() {
        if !player.is_away() || !player.is_on_board() {
            continue;
        }
        match player.seat_to_lift(now) {
            Some(seat) if may_respawn => {
                game.lift(seat);
                player.on_lifted(seat);
            }
            _ => ended.push(player.id),
        }
    }
    for id in ended {
        end(game, members, id);
        members.tell(id, "you were away, so your snake was taken off the board");
    }
}

/// This comes before a step.
pub fn protect_stalled(game: &mut Game, members: &mut Members, now: Duration) {
    for (seat, player) in members.seats.iter_mut() {
        if let Some(client) = player.client_mut()
            && client.needs_protection(game, now)
        {
            game.protect(seat);
        }
    }
}

/// This comes after a step of this length, in which these protected snakes stood still.
pub fn charge_for_standing(members: &mut Members, seats: &[Seat], step: Duration, now: Duration) {
    for &seat in seats {
        if let Some(player) = members.seats.occupant_mut(seat)
            && let Some(client) = player.client_mut()
        {
            client.stall_guard.on_stopped(step, now);
        }
    }
}
