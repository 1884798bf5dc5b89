//! A match, as a state machine.
//!
//! ```text
//! Lobby → Playing → Champion
//!   ↑        ↓         ↓
//!   └────────┴─────────┘
//! ```

use std::time::Duration;

use snake_protocol::{MatchState, Outcome, PlayerResult};

use super::{
    identity::Identity,
    members::Members,
    player::{Player, Side},
    results::{self, NoChampion},
    rounds::{RoundState, Rounds, can_line_up, has_rivals, winning_side},
};
use crate::game::Game;

/// Long enough to find a camera.
const CHAMPION_TIME: Duration = Duration::from_secs(15);
/// When all sides but one have left, for another to come.
const WAIT_FOR_NEW_RIVAL: Duration = Duration::from_secs(15);
/// In each round, for a side that is away.
const WAIT_FOR_ABSENT_RIVAL: Duration = Duration::from_secs(120);

#[derive(Default)]
pub enum Match {
    #[default]
    Lobby,
    Playing(Play),
    Champion(Rounds),
}

#[derive(Default)]
pub struct Play {
    rounds: Rounds,
    waited_for_new_rival: Duration,
    waited_for_absent_rival: Duration,
}

#[derive(Clone, Copy)]
pub enum Input {
    /// The game has taken a step.
    Tick,
    /// The game has stood still for this long, for a side that is away.
    Waited(Duration),
    /// The board is full, and this is who filled it.
    BoardFull(Outcome),
    /// A player has lost their seat, and not by their own choice.
    Unseated,
    /// From a solo player who is out.
    SkipRound,
    Start,
    /// From the owner.
    End,
    /// No client has a stake in it.
    Abandon,
}

pub enum Event {
    Started,
    /// A round or a match has been won, or drawn.
    Decided(Outcome),
    RoundVoided,
    Won(Vec<PlayerResult>),
    /// With the reason, and who won if anyone did.
    EndedEarly(String),
    BackInLobby,
}

/// What a match that cannot go on is waiting for, and how much longer it will.
pub enum Wait {
    NewRival(Duration),
    AbsentRival(Duration),
}

impl Match {
    /// Returns what happened. An input that means nothing in this state changes nothing.
    pub fn step(&mut self, input: Input, game: &mut Game, members: &mut Members) -> Vec<Event> {
        let mut step = Step {
            game,
            members,
            events: Vec::new(),
        };
        *self = match (std::mem::take(self), input) {
            (Self::Lobby, Input::Start) => step.start(),

            (Self::Playing(play), Input::Tick) => step.play(play),
            (Self::Playing(play), Input::Waited(time)) => step.wait(play, time),
            (Self::Playing(play), Input::BoardFull(outcome)) => step.cut_round_short(play, outcome),
            (Self::Playing(play), Input::Unseated) => step.void_if_uncontested(play),
            (Self::Playing(play), Input::SkipRound) => step.skip_round(play),
            (Self::Playing(play), Input::End) => step.end_early(play, "the owner ended the match"),
            (Self::Playing(_), Input::Abandon) => step.return_to_lobby(),

            (Self::Champion(rounds), Input::Tick) if step.has_shown(&rounds) => {
                step.return_to_lobby()
            }
            (Self::Champion(_), Input::End | Input::Abandon) => step.return_to_lobby(),
            (Self::Champion(_), Input::Start) => {
                step.return_to_lobby();
                step.start()
            }

            (unchanged, _) => unchanged,
        };
        step.events
    }

    pub fn state(&self) -> MatchState {
        match self {
            Self::Lobby => MatchState::Lobby,
            Self::Playing(_) => MatchState::Playing,
            Self::Champion(_) => MatchState::Done,
        }
    }

    pub fn rounds(&self) -> Option<&Rounds> {
        match self {
            Self::Lobby => None,
            Self::Playing(Play { rounds, .. }) | Self::Champion(rounds) => Some(rounds),
        }
    }

    /// For a player who has been removed.
    pub fn forget_score(&mut self, identity: Identity) {
        if let Self::Playing(play) = self {
            play.rounds.forget_player(identity);
        }
    }

    pub fn wait(&self, members: &Members) -> Option<Wait> {
        let Self::Playing(play) = self else {
            return None;
        };
        if !has_rivals(members) {
            let time_left = WAIT_FOR_NEW_RIVAL - play.waited_for_new_rival;
            let is_waiting = play.rounds.state == RoundState::Waiting;
            return is_waiting.then_some(Wait::NewRival(time_left));
        }
        // The server's bots do not play on by themselves while their only rivals sleep.
        let mut clients = members.seats.clients().peekable();
        let are_all_away = clients.peek().is_some() && clients.all(Player::is_away);
        let time_left = WAIT_FOR_ABSENT_RIVAL - play.waited_for_absent_rival;
        (are_all_away || !can_line_up(members)).then_some(Wait::AbsentRival(time_left))
    }
}

/// One step's work. Each method is a transition, and returns the state that it leads to.
struct Step<'a> {
    game: &'a mut Game,
    members: &'a mut Members,
    events: Vec<Event>,
}

impl Step<'_> {
    fn start(&mut self) -> Match {
        self.events.push(Event::Started);
        Match::Playing(Play::default())
    }

    fn play(&mut self, mut play: Play) -> Match {
        if has_rivals(self.members) || play.rounds.state != RoundState::Waiting {
            play.waited_for_new_rival = Duration::ZERO;
        } else {
            play.waited_for_new_rival += self.game.period();
        }
        if play.waited_for_new_rival >= WAIT_FOR_NEW_RIVAL {
            return self.end_early(play, "only one side was left");
        }
        let outcome = play.rounds.advance(self.game, self.members);
        self.after_round(play, outcome)
    }

    fn wait(&mut self, mut play: Play, time: Duration) -> Match {
        play.waited_for_absent_rival += time;
        if play.waited_for_absent_rival >= WAIT_FOR_ABSENT_RIVAL {
            return self.end_early(play, "a side did not come back");
        }
        Match::Playing(play)
    }

    fn cut_round_short(&mut self, mut play: Play, outcome: Outcome) -> Match {
        let outcome = play.rounds.cut_short(outcome, self.game, self.members);
        self.after_round(play, outcome)
    }

    fn void_if_uncontested(&mut self, mut play: Play) -> Match {
        if play.rounds.void_if_uncontested(self.game, self.members) {
            self.events.push(Event::RoundVoided);
        }
        Match::Playing(play)
    }

    /// The round goes to the longest snake, so skipping dodges nothing.
    fn skip_round(&mut self, play: Play) -> Match {
        let snakes = self.game.snakes().iter();
        let longest = snakes.max_by_key(|(_, snake)| snake.length());
        let outcome = self.members.seats.outcome(longest.map(|(&seat, _)| seat));
        let mut next = self.cut_round_short(play, outcome);
        if let Match::Playing(play) = &mut next
            && let RoundState::Over { until } = &mut play.rounds.state
        {
            *until = self.game.tick();
        }
        next
    }

    /// There is an outcome only if a round has just ended.
    fn after_round(&mut self, mut play: Play, outcome: Option<Outcome>) -> Match {
        let Some(outcome) = outcome else {
            return Match::Playing(play);
        };
        self.events.push(Event::Decided(outcome));
        play.waited_for_absent_rival = Duration::ZERO;
        let wins_needed = self.game.settings().first_to.into();
        match winning_side(outcome, self.members) {
            Some(side) if play.rounds.score_of(side).wins >= wins_needed => self.crown(play, side),
            _ => Match::Playing(play),
        }
    }

    fn end_early(&mut self, play: Play, cause: &str) -> Match {
        let why_not = match results::leader(&play.rounds, self.members) {
            Ok(leader) => {
                let side = leader.side();
                let why = format!("{cause}, so the leader wins");
                self.events.push(Event::Decided(Outcome::Winner(leader.id)));
                self.events.push(Event::EndedEarly(why));
                return self.crown(play, side);
            }
            Err(NoChampion::Tie) => "it was a tie",
            Err(NoChampion::LeaderAbsent) => "the leader was not here",
        };
        let why = format!("no champion: {cause}, and {why_not}");
        self.events.push(Event::EndedEarly(why));
        self.forget_readiness();
        self.return_to_lobby()
    }

    fn crown(&mut self, Play { mut rounds, .. }: Play, champion: Side) -> Match {
        rounds.hold(CHAMPION_TIME, self.game, self.members);
        let results = results::of_match(champion, &rounds, self.game, self.members);
        self.events.push(Event::Won(results));
        self.forget_readiness();
        Match::Champion(rounds)
    }

    fn has_shown(&self, rounds: &Rounds) -> bool {
        matches!(rounds.state, RoundState::Over { until } if self.game.tick() >= until)
    }

    fn return_to_lobby(&mut self) -> Match {
        self.members.end_runs(self.game.clear());
        self.members.start_afresh();
        self.events.push(Event::BackInLobby);
        Match::Lobby
    }

    fn forget_readiness(&mut self) {
        for player in self.members.all_mut() {
            if let Some(client) = &mut player.client {
                client.ready = false;
            }
        }
    }
}
