//! A turn-based game told in a room's messages, so that a client reads both the same way.

use snake_protocol::{
    Colour, Death, Frame, Name, Outcome, Personal, PlayerId, PlayerInfo, RoomInfo, Token, Update,
    Welcome,
};

use super::gamestate::SEAT;
use crate::game::{Game, Report};

const PLAYER: PlayerId = PlayerId(1);
const PLAYER_NAME: &str = "you";

/// What a room would send before its first frame.
pub fn introduction(game: &Game) -> [Update; 3] {
    let room = RoomInfo {
        name: Name::sanitized("turn-based"),
        settings: game.settings().clone(),
        has_chat: false,
    };
    let player = PlayerInfo {
        seat: SEAT,
        id: PLAYER,
        name: Name::sanitized(PLAYER_NAME),
        bot: false,
        away: false,
        ping_ms: None,
        wins: 0,
        colour: Colour::default(),
        team: None,
        ready: false,
        owner: false,
        points: 0,
    };
    [
        Update::Welcome(Welcome {
            id: PLAYER,
            token: Token([0; 16]),
        }),
        Update::Room(room),
        Update::Roster(vec![player]),
    ]
}

pub fn board(game: &Game) -> [Update; 2] {
    let snakes = game
        .snakes()
        .iter()
        .map(|(&seat, snake)| snake.frame(seat, game.board()));
    let frame = Frame {
        tick: game.tick(),
        snakes: snakes.collect(),
        fruit: game.fruit().to_vec(),
    };
    [Update::Stones(game.stones().to_vec()), Update::Frame(frame)]
}

/// How a move ended the game and with what score, if it did.
pub fn ending(report: &Report) -> Option<[Update; 2]> {
    let last_score = |score| {
        Update::Personal(Personal {
            last_score: Some(score),
            ..Personal::default()
        })
    };
    if let Some(crash) = report.crashes.first() {
        let death = Death {
            id: PLAYER,
            name: Name::sanitized(PLAYER_NAME),
            cause: crash.cause,
            by: None,
            at: crash.at,
            score: crash.score,
        };
        return Some([Update::Death(death), last_score(crash.score)]);
    }
    let &(_, score) = report.full_board.as_ref()?.scores.first()?;
    Some([Update::Outcome(Outcome::Winner(PLAYER)), last_score(score)])
}
