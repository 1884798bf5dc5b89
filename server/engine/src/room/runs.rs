//! What happens to the members' snakes, other than by the rules: they are spawned, lifted off the
//! board, held back in a stall, and retired.

use std::time::Duration;

use snake_protocol::{PlayerId, Seat};

use super::{
    member::{Life, Member},
    members::Members,
};
use crate::game::Game;

/// Gives a snake to each of the eligible who is due one, if there is a safe place for it.
pub fn spawn_due(
    game: &mut Game,
    members: &mut Members,
    now: Duration,
    is_eligible: impl Fn(&Member) -> bool,
) {
    for (seat, member) in members.seated_mut() {
        let was_lifted = match member.life() {
            Life::AwaitingSnake(_) => false,
            Life::Lifted(_) => true,
            _ => continue,
        };
        if member.is_away() || !is_eligible(member) || !game.spawn(seat) {
            continue;
        }
        if was_lifted {
            member.on_resumed(seat, now);
        } else {
            member.on_spawned(seat);
        }
    }
}

pub fn end(game: &mut Game, members: &mut Members, id: PlayerId) {
    if let Some(seat) = members.get(id).and_then(Member::seat)
        && let Some(score) = game.retire(seat)
    {
        members.end_runs([(seat, score)]);
    }
}

/// Takes the snakes of absent players off the board. Where players respawn, a first absence only
/// lifts a snake. Any other ends its run, or pulling the cable would be a way to dodge.
pub fn remove_absent(game: &mut Game, members: &mut Members, now: Duration, may_respawn: bool) {
    let mut ended = Vec::new();
    for (_, member) in members.seated_mut() {
        if !member.is_away() || !member.is_on_board() {
            continue;
        }
        match member.seat_to_lift(now) {
            Some(seat) if may_respawn => {
                game.lift(seat);
                member.on_lifted(seat);
            }
            _ => ended.push(member.id),
        }
    }
    for id in ended {
        end(game, members, id);
    }
}

/// Before a step.
pub fn protect_stalled(game: &mut Game, members: &mut Members, now: Duration) {
    for (seat, member) in members.seated_mut() {
        if let Some(client) = &mut member.client
            && client.needs_protection(game, now)
        {
            game.protect(seat);
        }
    }
}

/// After a step of this length, in which these protected snakes stood still.
pub fn charge_for_standing(members: &mut Members, seats: &[Seat], step: Duration, now: Duration) {
    for &seat in seats {
        if let Some(member) = members.in_seat_mut(seat)
            && let Some(client) = &mut member.client
        {
            client.stall_guard.on_stopped(step, now);
        }
    }
}
