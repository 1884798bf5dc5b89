//! Clients join, turn, stall, drop, resume and leave at random, and after every beat the room
//! must still make sense. A failure names its seed, which repeats it.

use std::collections::HashSet;

use snake_protocol::{Cell, require};

use super::*;
use crate::game::Tile;

const SEEDS: u64 = 80;
const BEATS: usize = 1000;

fn check(room: &Room) -> Result<(), Invalid> {
    check_owners(room)?;
    check_board(&room.game)?;
    check_seating(room)
}

fn check_owners(room: &Room) -> Result<(), Invalid> {
    for &seat in room.game.snakes().keys() {
        let Some(owner) = room.members.in_seat(seat) else {
            return Err(Invalid("a snake has no owner".into()));
        };
        require!(
            room.is_solo() || !owner.is_away(),
            "an absent player is on the board"
        );
        require!(
            owner.is_on_board(),
            "a second snake is due, or a dead one is on the board"
        );
    }
    let playing = room.members.all().filter(|member| member.is_on_board());
    require!(
        playing.count() == room.game.snakes().len(),
        "someone plays without a snake"
    );
    Ok(())
}

fn check_board(game: &Game) -> Result<(), Invalid> {
    let mut taken = HashSet::new();
    for snake in game.snakes().values() {
        let cells: HashSet<_> = snake.body.iter().copied().collect();
        require!(taken.is_disjoint(&cells), "snakes overlap");
        taken.extend(cells);
    }
    for cell in game.board().size.cells() {
        let is_marked = matches!(game.grid().get(cell), Tile::Snake(_));
        require!(
            !is_marked || taken.contains(&cell),
            "a snake has left something behind"
        );
    }
    for &cell in game.fruit().iter().chain(game.stones()) {
        require!(!taken.contains(&cell), "fruit or a stone is on something");
        taken.insert(cell);
    }
    Ok(())
}

fn check_seating(room: &Room) -> Result<(), Invalid> {
    let members = &room.members;
    for member in members.all() {
        let places_in_line = members.line().ids().filter(|&id| id == member.id).count();
        let occupant = member.seat().and_then(|seat| members.in_seat(seat));
        let is_seated = occupant.is_some_and(|occupant| occupant.id == member.id);
        require!(
            places_in_line + usize::from(is_seated) == 1,
            "someone is not in exactly one place"
        );
    }
    let names: HashSet<String> = members.all().map(|member| member.name.key()).collect();
    require!(
        names.len() == members.all().count(),
        "two members share a name"
    );

    let bot_has_a_seat = members.seated().any(|(_, member)| member.is_server_bot());
    let seat_is_to_be_had = members.free_seats() > 0 || bot_has_a_seat;
    require!(
        members.line().len() == 0 || !seat_is_to_be_had,
        "someone waits for a seat that is to be had"
    );
    Ok(())
}

struct Simulation {
    test: TestRoom,
    rng: GameRng,
    /// Still connected, but silent.
    stalled: Vec<MemberHandle>,
    /// Disconnected, with their seats held.
    dropped: Vec<MemberHandle>,
}

fn one_in(odds: usize, rng: &mut GameRng) -> bool {
    rng.below(odds) == 0
}

/// One time in `odds`, takes someone out of a list.
fn sometimes_take(
    list: &mut Vec<MemberHandle>,
    odds: usize,
    rng: &mut GameRng,
) -> Option<MemberHandle> {
    if !one_in(odds, rng) || list.is_empty() {
        return None;
    }
    Some(list.swap_remove(rng.below(list.len())))
}

impl Simulation {
    fn new(seed: u64, solo: bool) -> Self {
        let mut rng = GameRng::new(Some(seed));
        let modes = Mode::all();
        let options = RoomOptions {
            mode: Some(modes[seed as usize % modes.len()].clone()),
            size: Some(BoardSize::of(8, 12)),
            seats: Some(4),
            // A solo game of rounds cannot do without one.
            bots: Some(rng.below(3) as u16 + u16::from(solo)),
            ..RoomOptions::default()
        };
        Self {
            test: TestRoom::new(options, solo, seed),
            rng,
            stalled: Vec::new(),
            dropped: Vec::new(),
        }
    }

    fn disturb_connections(&mut self) {
        let Self {
            test,
            rng,
            stalled,
            dropped,
        } = self;
        stalled.extend(sometimes_take(&mut test.connected, 30, rng));
        test.connected.extend(sometimes_take(stalled, 20, rng));
        if let Some(handle) = sometimes_take(&mut test.connected, 40, rng) {
            test.room.leave(handle);
        }

        let mut lost = Vec::new();
        lost.extend(sometimes_take(&mut test.connected, 40, rng));
        lost.extend(sometimes_take(stalled, 40, rng));
        for handle in lost {
            if test.room.hold_seat(handle) {
                dropped.push(handle);
            } else {
                test.room.leave(handle);
            }
        }

        let mut returning = sometimes_take(dropped, 40, rng);
        // A client may give up on a stalled connection before the server does.
        if returning.is_none() && one_in(50, rng) {
            returning = stalled.last().copied();
        }
        if let Some(old) = returning {
            // The lobby would not bring a stranger to someone's solo room.
            let is_stranger = test.room.members.get(old.id).is_none();
            if !(is_stranger && test.room.is_solo()) {
                test.reconnect(old);
            }
        }
    }

    fn let_someone_in(&mut self) {
        if self.test.room.is_solo() {
            if self.test.room.is_empty() {
                self.test.join("ada");
            }
        } else if one_in(20, &mut self.rng) {
            let role = self
                .rng
                .choose(&[Role::Person, Role::Script, Role::Spectator]);
            self.test.join_as("ada", role.unwrap(), None);
        }
    }

    fn send_intents(&mut self) {
        for handle in self.test.connected.clone() {
            if !self.test.room.is_current(handle) {
                continue;
            }
            // Some have a lead, and their acknowledgements come late enough to be protected.
            let beat = Acknowledged {
                tick: self
                    .test
                    .room
                    .game
                    .tick()
                    .saturating_sub(self.rng.below(4) as u32),
                round_trip: Duration::from_millis(60) * (handle.id.0 % 3),
            };
            self.test.room.handle_ack(handle, beat);
            let turn = Intent::Turn(Turn {
                direction: self.rng.choose(&Direction::ALL).unwrap(),
                tick: self.test.room.game.tick() + self.rng.below(20) as u32,
            });
            // A solo game that was restarted or paused this often would never get anywhere.
            let lets_it_run = self.test.room.is_solo() && !one_in(15, &mut self.rng);
            let intents = if lets_it_run {
                [turn, turn, Intent::Pause(false), Intent::Ack(0)]
            } else {
                [turn, Intent::Respawn, Intent::Pause(true), Intent::Ack(0)]
            };
            self.test
                .room
                .handle_intent(handle, self.rng.choose(&intents).unwrap());
        }
    }

    fn everyone_leaves(&mut self) {
        for handle in self.stalled.drain(..).chain(self.test.connected.drain(..)) {
            self.test.room.leave(handle);
        }
    }
}

/// What the simulations got as far as, so that they cannot pass by doing nothing.
#[derive(Default)]
struct Coverage {
    paused_beats: usize,
    scoring_runs: usize,
}

/// Applies any change to `stones`, and puts the whole list in its place.
fn with_whole_stones(mut updates: Vec<Update>, stones: &mut Vec<Cell>) -> Vec<Update> {
    for update in &mut updates {
        match update {
            Update::Stones(whole) => stones.clone_from(whole),
            Update::StonesChanged { kept, added } => {
                stones.truncate(*kept as usize);
                stones.append(added);
                *update = Update::Stones(stones.clone());
            }
            _ => {}
        }
    }
    updates
}

fn simulate(solo: bool) -> Coverage {
    let mut coverage = Coverage::default();
    for seed in 0..SEEDS {
        let mut simulation = Simulation::new(seed, solo);
        // Two clients who watch throughout, and must be told the same things.
        let mut old_reader = simulation.test.feed.cursor(PlayerId(1));
        let mut new_reader = simulation.test.feed.cursor(PlayerId(1));
        let mut stones = Vec::new();
        for _ in 0..BEATS {
            simulation.disturb_connections();
            simulation.let_someone_in();
            simulation.send_intents();

            let test = &mut simulation.test;
            let tick = test.room.game.tick();
            test.beat();
            let context = format!("seed {seed}, tick {tick}");
            assert_eq!(check(&test.room), Ok(()), "{context}");
            let old_updates = test.read_as(Version::V1, &mut old_reader);
            let new_updates = with_whole_stones(test.read(&mut new_reader), &mut stones);
            assert_eq!(old_updates, new_updates, "{context}");
            if test.room.is_paused() {
                assert_eq!(test.room.game.tick(), tick, "{context}");
                coverage.paused_beats += 1;
            }
            let runs = test.room.take_finished_runs();
            coverage.scoring_runs += runs.iter().filter(|run| run.score > 0).count();
        }
        simulation.everyone_leaves();
        simulation.test.wait(31 * SECOND);
        assert!(simulation.test.room.is_empty(), "seed {seed}");
    }
    coverage
}

#[test]
fn the_room_stays_sound_whatever_its_clients_do() {
    let coverage = simulate(false);
    assert!(coverage.scoring_runs > 0);
    assert_eq!(coverage.paused_beats, 0);
}

#[test]
fn a_solo_room_stays_sound_whatever_its_player_does() {
    let coverage = simulate(true);
    assert!(coverage.scoring_runs > 0);
    assert!(coverage.paused_beats > 0);
}

#[test]
fn the_check_can_fail() {
    let mut test = TestRoom::shared(endless());
    let ada = test.join("ada");
    test.beat();
    test.room.members.remove(ada.id);
    assert_eq!(check(&test.room).unwrap_err().0, "a snake has no owner");
}
