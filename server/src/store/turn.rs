//! A turn-based game told in a room's messages, so that a client reads both the same way.

use snake_protocol::{
    Death, Direction, Frame, Name, Personal, Player, PlayerId, Refusal, RoomInfo, Settings, Token,
    Turn, Update, require,
};

use super::gamestate::SEAT;
use crate::game::{Crash, Game};

const YOU: PlayerId = PlayerId(1);

/// Makes a move. If it ends the game, gives the position before it and how it ended.
pub fn play(game: &mut Game, direction: Direction) -> Result<Vec<Update>, Refusal> {
    let neck = game.snakes()[&SEAT].would_reverse(game.board(), direction);
    require!(
        !neck,
        "the snake cannot move {direction}, back into its own neck; choose another way"
    );
    let before = picture(game);
    game.steer(SEAT, Turn::next_tick(direction));
    let report = game.step();
    let (ending, score) = match (report.crashes.first(), report.finish) {
        (
            Some(&Crash {
                cause, at, score, ..
            }),
            _,
        ) => (
            Update::Death(Death {
                id: YOU,
                name: player(),
                cause,
                by: None,
                at,
                score,
            }),
            score,
        ),
        (None, Some(finish)) => (Update::Outcome(Some(YOU)), finish.scores[0].1),
        (None, None) => return Ok(Vec::new()),
    };
    let personal = Update::Personal(Personal {
        last_score: Some(score),
        ..Personal::default()
    });
    Ok(before.into_iter().chain([ending, personal]).collect())
}

fn player() -> Name {
    Name::fitted("you")
}

/// What a room would send before its first frame.
pub fn introduce(game: &Game) -> [Update; 3] {
    let size = game.board().size;
    let settings = Settings {
        mode: game.mode(),
        size,
        seats: 1,
        bots: 0,
        tick_ms: 0,
        wrap: false,
        solo: true,
    };
    let you = Player {
        seat: SEAT,
        id: YOU,
        name: player(),
        bot: false,
        away: false,
        ping_ms: None,
        wins: 0,
    };
    [
        Update::Welcome {
            id: YOU,
            token: Token([0; 16]),
        },
        Update::Room(RoomInfo::new(Name::fitted("turn-based"), &settings, true)),
        Update::Roster(vec![you]),
    ]
}

pub fn picture(game: &Game) -> [Update; 2] {
    let snakes = game
        .snakes()
        .iter()
        .map(|(&seat, snake)| snake.frame(seat, game.board()))
        .collect();
    let frame = Frame {
        tick: game.tick(),
        snakes,
        fruit: game.fruit().to_vec(),
    };
    [Update::Stones(game.stones().to_vec()), Update::Frame(frame)]
}
