//! A snake whose player's input is overdue stops short of an obstacle, within an allowance.

use super::{super::lag::latency::Latency, *};

/// It gives a lead of one tick.
const ROUND_TRIP: Duration = Duration::from_millis(60);
const TICKS_TO_REACT: u32 = 3;

/// One player, who never turns unless a test does it.
struct Run {
    test: TestRoom,
    ada: MemberHandle,
    round_trip: Duration,
}

impl Run {
    fn new(role: Role, round_trip: Duration) -> Self {
        let mut test = TestRoom::shared(RoomOptions::default());
        let ada = test.join_as("ada", role, None);
        Self {
            test,
            ada,
            round_trip,
        }
    }

    /// Acknowledges the frame of this many ticks ago.
    fn acknowledge(&mut self, ticks_ago: u32) {
        let tick = self.test.room.game.tick().saturating_sub(ticks_ago);
        self.test.room.handle_ack(
            self.ada,
            Acknowledged {
                tick,
                round_trip: self.round_trip,
            },
        );
    }

    /// On a good link, until the next move would be into the wall.
    fn reach_the_wall(&mut self) {
        loop {
            self.test.beat();
            let board = self.test.room.game.board();
            let snake = self.test.snake(self.ada).unwrap();
            if !board.size.contains(board.step(snake.head(), snake.heading)) {
                return;
            }
            self.acknowledge(0);
        }
    }

    fn survives_a_tick(&mut self) -> bool {
        self.test.beat();
        self.test.snake(self.ada).is_some()
    }

    fn ticks_survived_on_a_good_link(&mut self) -> u32 {
        let mut ticks = 0;
        loop {
            self.acknowledge(0);
            if !self.survives_a_tick() {
                return ticks;
            }
            ticks += 1;
        }
    }
}

#[test]
fn with_its_input_on_time_a_snake_crashes() {
    let mut run = Run::new(Role::Person, ROUND_TRIP);
    run.reach_the_wall();
    run.acknowledge(0);
    assert!(!run.survives_a_tick());
}

#[test]
fn without_a_lead_there_is_no_protection() {
    for (role, round_trip) in [(Role::Script, ROUND_TRIP), (Role::Person, Duration::ZERO)] {
        let mut run = Run::new(role, round_trip);
        run.reach_the_wall();
        assert!(!run.survives_a_tick());
    }
}

#[test]
fn it_stands_through_a_stall_and_until_its_player_has_had_300_ms_to_see() {
    let mut run = Run::new(Role::Person, ROUND_TRIP);
    run.reach_the_wall();
    for _ in 0..5 {
        assert!(run.survives_a_tick());
    }
    run.acknowledge(5);
    assert_eq!(run.ticks_survived_on_a_good_link(), TICKS_TO_REACT + 1);
}

#[test]
fn a_lead_that_rises_is_a_jump_to_react_to_and_its_turns_are_waited_for_after_it_falls() {
    let mut run = Run::new(Role::Person, ROUND_TRIP);
    run.reach_the_wall();
    let set_round_trip = |run: &mut Run, round_trip| {
        let client = run.test.room.members.client_mut(run.ada.id).unwrap();
        client.latency = Latency::default();
        client.latency.record(round_trip, Duration::ZERO);
        client.latency.update_lead(Duration::from_millis(100));
    };
    run.acknowledge(0);
    set_round_trip(&mut run, Duration::from_millis(550));
    assert!(run.survives_a_tick());
    set_round_trip(&mut run, ROUND_TRIP);
    assert_eq!(run.ticks_survived_on_a_good_link(), 5);
}

#[test]
fn a_turn_that_comes_late_saves_it() {
    let mut run = Run::new(Role::Person, ROUND_TRIP);
    run.reach_the_wall();
    assert!(run.survives_a_tick());
    let stood = run.test.snake(run.ada).unwrap().clone();
    run.test.send(run.ada, turn(stood.heading.clockwise()));
    assert!(run.survives_a_tick());
    assert_ne!(run.test.snake(run.ada).unwrap().head(), stood.head());
}

#[test]
fn holding_back_acknowledgements_gains_two_seconds_in_any_thirty() {
    let mut run = Run::new(Role::Person, ROUND_TRIP);
    let mut stood_at = Vec::new();
    for tick in 0..1200 {
        let before = run.test.snake(run.ada).cloned();
        run.acknowledge(8);
        run.test.send(run.ada, Intent::Respawn);
        run.test.beat();
        if let Some(before) = before.filter(Snake::is_moving)
            && run.test.snake(run.ada).map(Snake::head) == Some(before.head())
        {
            stood_at.push(tick);
        }
    }
    let in_30_seconds_from = |&start: &u32| {
        stood_at
            .iter()
            .filter(|tick| (start..start + 300).contains(tick))
            .count()
    };
    assert_eq!(stood_at.iter().map(in_30_seconds_from).max(), Some(20));
    assert!(stood_at.len() > 20, "the allowance never came back");
}
