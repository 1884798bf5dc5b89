//! Who has which colour.

use super::*;

fn join_in(test: &mut TestRoom, colour: Colour) -> MemberHandle {
    let join = Join {
        colour: Some(colour),
        ..joining("ada", Role::Person)
    };
    test.try_join(&join).unwrap()
}

#[test]
fn no_colour_repeats_until_all_are_taken() {
    let mut test = TestRoom::shared(RoomOptions {
        seats: Some(14),
        ..endless()
    });
    for _ in 0..14 {
        join_in(&mut test, Colour::Red);
    }
    test.beat();
    let colours = test.each(|player| player.colour);
    assert_eq!(colours[0], Colour::Red);
    assert_eq!(colours[1..12], Colour::ALL[..11]);
    assert_eq!(colours[12..], [Colour::Red, Colour::Green]);
}

#[test]
fn a_bot_gives_up_its_colour_and_a_player_does_not() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(1),
        ..first_to(3, Mode::Royale)
    });
    let first = test.join("first");
    test.beat();
    let second = join_in(&mut test, Colour::Blue);
    test.refuses(second, Intent::Colour(Colour::Green), "green is taken");
    test.send(first, Intent::Colour(Colour::Tan));
    test.beat();
    assert_eq!(
        test.each(|player| player.colour),
        [Colour::Tan, Colour::Orange, Colour::Blue]
    );
}

#[test]
fn a_team_shares_a_colour() {
    let mut test = TestRoom::shared(RoomOptions {
        teams: Some(2),
        ..first_to(3, Mode::Royale)
    });
    for colour in [Colour::Red, Colour::Tan, Colour::Lime] {
        join_in(&mut test, colour);
    }
    test.beat();
    assert_eq!(
        test.each(|player| player.colour),
        [Colour::Blue, Colour::Orange, Colour::Blue]
    );
}
