//! Clients join, turn, stall, drop, resume, leave and give the owner's commands at random, and after
//! every beat the room must still make sense. A failure names its seed, which repeats it.

use std::{
    collections::HashSet,
    mem::{Discriminant, discriminant},
};

use super::*;
use crate::game::Tile;

const SEEDS: u64 = 80;
const BEATS: usize = 1000;

pub fn check(room: &Room) -> Result<(), Invalid> {
    check_owners(room)?;
    check_board(&room.game)?;
    check_seating(room)?;
    check_match(room)
}

fn check_owners(room: &Room) -> Result<(), Invalid> {
    for &seat in room.game.snakes().keys() {
        let Some(owner) = room.members.seats.occupant(seat) else {
            return Err(Invalid("a snake has no owner".into()));
        };
        require!(
            room.is_paused() || !owner.is_away(),
            "an absent player is on the board"
        );
        require!(
            owner.is_on_board(),
            "a second snake is due, or a dead one is on the board"
        );
    }
    let playing = room.members.all().filter(|player| player.is_on_board());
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
    for player in members.all() {
        let places_in_line = members
            .line
            .iter()
            .filter(|one| one.id == player.id)
            .count();
        let occupant = player.seat().and_then(|seat| members.seats.occupant(seat));
        let is_seated = occupant.is_some_and(|occupant| occupant.id == player.id);
        require!(
            places_in_line + usize::from(is_seated) == 1,
            "someone is not in exactly one place"
        );
    }
    let names: HashSet<String> = members.all().map(|player| player.name.key()).collect();
    require!(
        names.len() == members.all().count(),
        "two members share a name"
    );

    // In a match a bot sees its round out, and goes in the tick after.
    let is_starting = matches!(room.play.round(), Some(RoundState::Countdown { .. }));
    let must_make_way = room.play.matches().is_none() || is_starting;
    let bot_has_a_seat = must_make_way
        && members
            .seats
            .iter()
            .any(|(_, player)| player.is_server_bot());
    let seat_is_to_be_had = members.seats.free_count() > 0 || bot_has_a_seat;
    require!(
        members.line.next().is_none() || !seat_is_to_be_had,
        "someone waits for a seat that is to be had"
    );
    Ok(())
}

fn check_match(room: &Room) -> Result<(), Invalid> {
    let settings = room.settings();
    let mut colours = Vec::new();
    for (seat, player) in room.members.seats.iter() {
        require!(
            seat.0 < settings.seats,
            "someone has a seat that is not there"
        );
        let team = player.team.map_or(0, |team| team.0);
        require!(
            team <= settings.teams && (team == 0) == (settings.teams == 0),
            "someone is not in one of the room's teams"
        );
        require!(!colours.contains(&player.colour), "a colour is repeated");
        colours.push(player.colour);
    }
    let Some(matches) = room.play.matches() else {
        return Ok(());
    };
    let wins_of = |player: &Player| Some(matches.rounds()?.score_of_side(player).wins);
    let wins = room.members.everyone().filter_map(wins_of);
    let most_wins = wins.max().unwrap_or(0);
    match matches.state() {
        MatchState::Lobby => require!(
            most_wins == 0 && room.game.snakes().is_empty(),
            "the last match has left something in the lobby"
        ),
        MatchState::Playing => require!(
            most_wins < settings.first_to.into(),
            "a match that has been won goes on"
        ),
        MatchState::Done | MatchState::Unknown => require!(
            !champions(&matches.results).is_empty(),
            "a match is done without a champion"
        ),
    }
    let is_stuck = matches.is_locked || (room.clock.paused_by().is_some() && !settings.solo);
    require!(
        !is_stuck || ownership::controller(&room.members).is_some(),
        "nobody can undo a lock or a pause"
    );
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Shared,
    Solo,
    Matches,
}

struct Simulation {
    test: TestRoom,
    wall: Option<MemberHandle>,
    rng: GameRng,
    /// Still connected, but silent.
    stalled: Vec<MemberHandle>,
    /// Disconnected, with their seats held.
    dropped: Vec<MemberHandle>,
}

pub fn one_in(odds: usize, rng: &mut GameRng) -> bool {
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
    fn new(seed: u64, kind: Kind) -> Self {
        let solo = kind == Kind::Solo;
        let has_matches = kind == Kind::Matches;
        let mut rng = GameRng::new(Some(seed));
        let modes = Mode::all();
        let options = RoomOptions {
            mode: Some(modes[seed as usize % modes.len()].clone()),
            size: Some(BoardSize::of(8, 12)),
            seats: Some(4),
            // A solo game of rounds cannot do without one.
            bots: Some(rng.below(3) as u16 + u16::from(solo)),
            bot_level: rng.choose(&BotLevel::ALL),
            first_to: has_matches.then_some(2),
            round_secs: has_matches.then_some(10),
            teams: (has_matches && one_in(2, &mut rng)).then_some(2),
            ..RoomOptions::default()
        };
        let mut test = TestRoom::new(options, solo, seed);
        // A wall screen keeps the room open, and with it the feed that is being followed.
        let wall = (!solo).then(|| test.join_as("wall", Role::Spectator, None));
        test.connected.clear();
        Self {
            test,
            wall,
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
            ..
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
            if test.room.hold_place(handle) {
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
            // The registry would not bring a stranger to someone's solo room.
            let is_stranger = test.room.members.get(old.id).is_none();
            if !(is_stranger && test.room.settings().solo) {
                // It may have been removed, or locked out.
                let join = Join {
                    token: Some(old.token),
                    ..joining("whoever", Role::Person)
                };
                let _ = test.try_join(&join);
            }
        }
    }

    fn let_someone_in(&mut self) {
        if self.test.room.settings().solo {
            if self.test.room.members.is_empty() {
                self.test.join("ada");
            }
        } else if one_in(20, &mut self.rng) {
            let role = self
                .rng
                .choose(&[Role::Person, Role::Script, Role::Spectator]);
            let join = Join {
                colour: self.rng.choose(Colour::ALL),
                ..joining("ada", role.unwrap())
            };
            // The room may be locked.
            let _ = self.test.try_join(&join);
        }
    }

    /// Anything that a match has, from whoever happens to be here. Returns whether it was obeyed.
    fn send_a_command(&mut self) -> Option<(Intent, bool)> {
        let handle = self.rng.choose(&self.test.connected)?;
        if !self.test.room.is_current(handle) || !one_in(6, &mut self.rng) {
            return None;
        }
        let intent = self.random_command();
        self.test.send(handle, Intent::Active);
        let controller = ownership::controller(&self.test.room.members);
        let is_owner = controller.is_some_and(|player| player.id == handle.id);
        let needs_owner = matches!(
            intent,
            Intent::Start
                | Intent::End
                | Intent::Kick(_)
                | Intent::Lock(_)
                | Intent::Set(_)
                | Intent::Pause(_)
        );
        let is_obeyed = self.test.try_send(handle, intent.clone()).is_ok();
        assert!(!is_obeyed || is_owner || !needs_owner, "{intent:?}");
        Some((intent, is_obeyed))
    }

    fn random_command(&mut self) -> Intent {
        let rng = &mut self.rng;
        let number = rng.below(6) as u16;
        let mut changes = RoomOptions::default();
        match rng.below(8) {
            6 => changes.map = Some(Map::choices().swap_remove(usize::from(number) % 3)),
            7 => changes.bot_level = rng.choose(&BotLevel::ALL),
            0 => changes.mode = Some(Mode::all().swap_remove(rng.below(Mode::all().len()))),
            1 => changes.seats = Some(number + 1),
            2 => changes.bots = Some(number),
            3 => changes.teams = Some(number),
            4 => changes.first_to = Some(number / 2),
            _ => changes.size = Some(BoardSize::of(6 + number as u8, 12)),
        }
        // What stops a match is rare, or none would get anywhere.
        match rng.below(24) {
            0 => Intent::End,
            1 => Intent::Pause(true),
            2 => Intent::Lock(true),
            3 => Intent::Kick(Name::sanitized("ada").numbered(number.into())),
            4..=5 => Intent::Start,
            6..=9 => Intent::Pause(false),
            10..=12 => Intent::Lock(false),
            13 => Intent::Ready(number > 0),
            14..=15 => Intent::Team(Team(number)),
            16 => Intent::Colour(Colour::ALL[usize::from(number)]),
            17 => Intent::Say("hi".into()),
            _ => Intent::Set(changes),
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
            let turn = Turn {
                direction: self.rng.choose(&Direction::ALL).unwrap(),
                tick: self.test.room.game.tick() + self.rng.below(20) as u32,
            };
            // A solo game that was restarted or paused this often would never get anywhere.
            let lets_it_run = self.test.room.settings().solo && !one_in(15, &mut self.rng);
            let has_matches = self.test.room.settings().has_matches();
            let intent = match self.rng.below(4) {
                0 => Intent::Turn(turn),
                1 if lets_it_run => Intent::Turn(turn),
                1 if !has_matches || one_in(20, &mut self.rng) => Intent::Respawn,
                2 if !has_matches => Intent::Pause(!lets_it_run),
                _ => Intent::Ack(0),
            };
            // A shared room refuses to pause.
            let _ = self.test.try_send(handle, intent);
        }
    }

    fn everyone_leaves(&mut self) {
        self.stalled.extend(self.wall);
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
    matches_won: usize,
    matches_won_by_teams: usize,
    commands_obeyed: HashSet<Discriminant<Intent>>,
    commands_refused: usize,
}

/// Applies any change to `stones`.
fn follow_stones(updates: Vec<Update>, stones: &mut Vec<Cell>) {
    for update in updates {
        match update {
            Update::Stones(whole) => *stones = whole,
            Update::StonesChanged { kept, added } => {
                stones.truncate(kept as usize);
                stones.extend(added);
            }
            _ => {}
        }
    }
}

fn simulate(kind: Kind) -> Coverage {
    let mut coverage = Coverage::default();
    for seed in 0..SEEDS {
        let mut simulation = Simulation::new(seed, kind);
        let mut reader = simulation.test.feed.cursor(PlayerId(1));
        let mut stones = Vec::new();
        for _ in 0..BEATS {
            simulation.disturb_connections();
            simulation.let_someone_in();
            simulation.send_intents();
            if kind == Kind::Matches {
                match simulation.send_a_command() {
                    Some((intent, true)) => {
                        coverage.commands_obeyed.insert(discriminant(&intent));
                    }
                    Some((_, false)) => coverage.commands_refused += 1,
                    None => {}
                }
            }

            let test = &mut simulation.test;
            let tick = test.room.game.tick();
            let mut newcomer = test.feed.cursor(PlayerId(1));
            test.beat();
            let context = format!("seed {seed}, tick {tick}");
            assert_eq!(check(&test.room), Ok(()), "{context}");
            // A reader who is sent each change has the same stones as a newcomer.
            follow_stones(test.read(&mut reader), &mut stones);
            let mut whole = Vec::new();
            let updates = test.read(&mut newcomer);
            if updates != [Update::Heartbeat] {
                follow_stones(updates, &mut whole);
                assert_eq!(stones, whole, "{context}");
            }
            // A wait for a side that is away can start just after a tick.
            if test.room.is_paused() && !test.room.clock.is_waiting_for_absent() {
                assert_eq!(test.room.game.tick(), tick, "{context}");
                coverage.paused_beats += 1;
            }
            let runs = test.take_finished_runs();
            coverage.scoring_runs += runs.iter().filter(|run| run.score > 0).count();
            if let Some(results) = test.take_match_results() {
                coverage.matches_won += 1;
                coverage.matches_won_by_teams += usize::from(results[0].team.is_some());
            }
        }
        simulation.everyone_leaves();
        simulation.test.wait(20 * MINUTE + SECOND);
        assert!(!simulation.test.room.is_open(), "seed {seed}");
    }
    coverage
}

#[test]
fn the_room_stays_sound_whatever_its_clients_do() {
    let coverage = simulate(Kind::Shared);
    assert!(coverage.scoring_runs > 0);
    assert_eq!(coverage.paused_beats, 0);
}

#[test]
fn a_solo_room_stays_sound_whatever_its_player_does() {
    let coverage = simulate(Kind::Solo);
    assert!(coverage.scoring_runs > 0);
    assert!(coverage.paused_beats > 0);
}

#[test]
fn a_room_with_matches_stays_sound_whatever_its_owners_and_guests_do() {
    let coverage = simulate(Kind::Matches);
    assert!(coverage.matches_won_by_teams > 10);
    assert!(coverage.matches_won > coverage.matches_won_by_teams + 10);
    assert_eq!(coverage.commands_obeyed.len(), 10);
    assert!(coverage.commands_refused > 0);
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
