//! Royale.

use super::*;

fn royale(seed: u64) -> Table {
    Table::new(
        Wishes {
            mode: Some(Mode::Royale),
            ..Wishes::default()
        },
        false,
        seed,
    )
}

impl Table {
    fn phase(&self) -> Phase {
        self.room.round.unwrap().phase
    }

    /// Gives the ticks that it took.
    fn run_to(&mut self, phase: Phase) -> usize {
        (1..2000)
            .find(|_| self.beat() > Duration::ZERO && self.phase() == phase)
            .unwrap()
    }

    fn wins(&self) -> Vec<u32> {
        self.room
            .members
            .all()
            .map(|(_, member)| member.wins)
            .collect()
    }
}

#[test]
fn a_round_waits_for_two_counts_down_and_leaves_latecomers_for_the_next() {
    let mut table = royale(1);
    let ada = table.join("ada");
    table.wait(5 * SECOND);
    assert_eq!((table.phase(), table.snake(ada)), (Phase::Waiting, None));
    table.join("bob");
    assert_eq!(table.run_to(Phase::Countdown), 1);
    let cy = table.join("cy");
    assert_eq!(table.run_to(Phase::Playing), 30);
    table.room.act(cy, Intent::Respawn);
    assert!(
        table
            .snake(ada)
            .is_some_and(|snake| snake.moving() && snake.head() == snake.tail())
    );
    table.beat();
    assert_eq!(table.snake(cy), None);
    // Nobody steers, and that holds nothing up.
    table.run_to(Phase::Over);
    assert_eq!(table.run_to(Phase::Countdown), 40);
    assert_eq!(table.room.game.snakes().len(), 3);
}

#[test]
fn the_last_alive_wins_and_a_lost_connection_is_out_but_keeps_its_tally() {
    let mut table = royale(1);
    let (ada, bob) = (table.join("ada"), table.join("bob"));
    table.run_to(Phase::Playing);
    table.drop_line(bob);
    assert_eq!((table.run_to(Phase::Over), table.wins()), (1, vec![1, 0]));
    table.resume(bob);
    table.run_to(Phase::Playing);
    table.drop_line(ada);
    table.resume(ada);
    assert_eq!((table.run_to(Phase::Over), table.wins()), (1, vec![1, 1]));
}

#[test]
fn a_countdown_that_loses_its_second_snake_is_no_run_and_no_win() {
    let mut table = royale(1);
    let (_, bob) = (table.join("ada"), table.join("bob"));
    table.run_to(Phase::Countdown);
    table.room.leave(bob);
    table.run_to(Phase::Waiting);
    assert!(table.wins() == [0] && table.room.take_runs().iter().all(|run| run.id == bob.id));
}

#[test]
fn a_draw_is_nobodys_win() {
    let mut table = royale(1);
    let both = [table.join("ada"), table.join("bob")];
    let mut cursor = table.feed.cursor(both[0].id);
    table.run_to(Phase::Playing);
    both.into_iter().for_each(|ticket| table.drop_line(ticket));
    table.run_to(Phase::Over);
    assert!(table.read(&mut cursor).contains(&Update::Outcome(None)));
    assert_eq!(
        (table.wins(), table.run_to(Phase::Waiting)),
        (vec![0, 0], 40)
    );
}

#[test]
fn rounds_of_bots_come_to_an_end() {
    for seed in 0..10 {
        let mut table = Table::new(
            Wishes {
                mode: Some(Mode::Royale),
                bots: Some(4),
                ..Wishes::default()
            },
            false,
            seed,
        );
        table.run_to(Phase::Over);
        assert_eq!(
            table.wins().iter().sum::<u32>() as usize,
            table.room.game.snakes().len()
        );
    }
}
