//! Clients join, turn, stall, drop, resume and leave at random, and after every beat the room
//! must still make sense. A failure names its seed, which repeats it.

use std::collections::HashSet;

use snake_protocol::{Invalid, require};

use super::*;
use crate::game::Tile;

fn check(room: &Room) -> Result<(), Invalid> {
    let (members, game) = (&room.members, &room.game);
    let mut taken = HashSet::new();
    for (&seat, snake) in game.snakes() {
        let owner = members.in_seat(seat).map(|(_, member)| member);
        require!(owner.is_some(), "a snake has no owner");
        require!(
            room.settings.solo || owner.is_some_and(|it| it.away_since.is_none()),
            "an absent player is on the board"
        );
        require!(
            !owner.is_some_and(|it| it.wants_snake) || room.round.is_some(),
            "a second snake is due"
        );
        let cells: HashSet<_> = snake.body.iter().copied().collect();
        require!(
            cells.into_iter().all(|cell| taken.insert(cell)),
            "snakes overlap"
        );
    }
    let marked = game
        .board()
        .size
        .cells()
        .filter(|&cell| matches!(game.grid().get(cell), Tile::Snake(_)));
    require!(
        marked.into_iter().all(|cell| taken.contains(&cell)),
        "a snake has left something behind"
    );
    require!(
        game.fruit()
            .iter()
            .chain(game.stones())
            .all(|&cell| taken.insert(cell)),
        "fruit or a stone is on something"
    );

    for (id, member) in members.all() {
        let in_line = members.line().iter().filter(|&&other| other == id).count();
        let seated = member
            .seat
            .and_then(|seat| members.in_seat(seat))
            .is_some_and(|it| it.0 == id);
        require!(
            in_line + usize::from(seated) == 1,
            "someone is not in exactly one place"
        );
    }
    let names: HashSet<String> = members.all().map(|(_, member)| member.name.key()).collect();
    require!(
        names.len() == members.all().count(),
        "two members share a name"
    );
    let spare = members.free_seats() > 0 || room.spare_bot().is_some();
    require!(
        members.line().is_empty() || !spare,
        "someone waits for a seat that is to be had"
    );
    Ok(())
}

#[test]
fn the_room_stays_sound_whatever_its_clients_do() {
    for seed in 0..80 {
        let mut dice = Dice::new(Some(seed));
        let mode = [Mode::Classic, Mode::Speed, Mode::Stone, Mode::Royale][seed as usize % 4];
        let (size, bots) = (Some(BoardSize::of(8, 12)), Some(dice.below(3) as u16));
        let mut table = Table::new(
            Wishes {
                mode: Some(mode),
                size,
                bots,
                seats: Some(4),
                ..Wishes::default()
            },
            false,
            seed,
        );
        let (mut stalled, mut dropped) = (Vec::new(), Vec::new());
        for _ in 0..1000 {
            let mut any_of = |list: &mut Vec<Ticket>, odds| {
                (dice.below(odds) == 0 && !list.is_empty())
                    .then(|| list.swap_remove(dice.below(list.len())))
            };
            stalled.extend(any_of(&mut table.talking, 30));
            table.talking.extend(any_of(&mut stalled, 20));
            any_of(&mut table.talking, 40)
                .into_iter()
                .for_each(|ticket| table.room.leave(ticket));
            for ticket in [any_of(&mut table.talking, 40), any_of(&mut stalled, 40)]
                .into_iter()
                .flatten()
            {
                if table.room.hold_seat(ticket) {
                    dropped.push(ticket)
                } else {
                    table.room.leave(ticket)
                }
            }
            // A client may give up on a stalled connection before the server does.
            let returning = any_of(&mut dropped, 40)
                .or_else(|| stalled.last().copied().filter(|_| dice.below(50) == 0));
            returning.into_iter().for_each(|old| _ = table.resume(old));
            if dice.below(20) == 0 {
                table.enter(
                    "ada",
                    [Role::Person, Role::Script, Role::Spectator][dice.below(3)],
                    None,
                );
            }
            for &ticket in &table.talking {
                let turn = Turn {
                    direction: Direction::ALL[dice.below(4)],
                    tick: table.room.game.tick() + dice.below(20) as u32,
                };
                let intents = [
                    Intent::Turn(turn),
                    Intent::Respawn,
                    Intent::Pause(true),
                    Intent::Ack(0),
                ];
                table.room.act(ticket, intents[dice.below(4)]);
            }
            table.beat();
            assert_eq!(
                check(&table.room),
                Ok(()),
                "seed {seed}, tick {}",
                table.room.game.tick()
            );
        }
        [stalled, table.talking.split_off(0)]
            .concat()
            .into_iter()
            .for_each(|ticket| table.room.leave(ticket));
        table.wait(31 * SECOND);
        assert!(table.room.is_empty(), "seed {seed}");
    }
}

#[test]
fn the_check_can_fail() {
    let mut table = Table::new(endless(), false, 1);
    let ada = table.join("ada");
    table.beat();
    table.room.members.remove(ada.id);
    assert_eq!(check(&table.room).unwrap_err().0, "a snake has no owner");
}
