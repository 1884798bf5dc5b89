//! `try`: you, at the keyboard, against bots. It is refereed as a contest's game is, at a person's pace.

use std::{collections::VecDeque, future::pending, time::Duration};

use anyhow::Context;
use snake_cli::Signals;
use snake_client::{
    app::{AppOptions, GameView, appearance::Appearance, preferences::PreferenceFile},
    input::key::{Key, Keymap},
    link::snapshot::Snapshot,
    shell::{
        console::{Console, REDRAW_INTERVAL},
        terminal,
    },
    view::{self, TrialStatus},
};
use snake_protocol::{ChatLine, Direction, Invalid, Name, Seat, Text, limits::TURN_QUEUE, require};
use tokio::time::{Instant, sleep_until};

use crate::{
    arguments::TryArguments,
    bot_seat::FirstFault,
    bout::{Bout, id_of},
    contest::{self, Contest},
    entrant::{self, Wrapper},
    recorder,
    referee::Referee,
    schedule::Schedule,
    terms::Terms,
};

const YOU: Seat = Seat(0);
/// Battlesnake's board is small, and its snakes start beside a wall.
const SLOWER_UNDER_RULES: f64 = 2.0;

pub async fn run(arguments: TryArguments, wrapper: Option<&Wrapper>) -> anyhow::Result<()> {
    let entries = arguments.bots.into_iter();
    let entrants = entrant::name_all(entries.map(|entry| entry.wrapped(wrapper)))?;
    let terms = Terms::new(arguments.game, &entrants, 1)?;
    check_seats(&terms)?;
    terminal::require("snake-arena play needs none")?;
    let seed = arguments
        .seed
        .unwrap_or_else(|| rand::random::<u32>().into());
    let (entrants, _) = tokio::select! {
        checked = contest::check_all(entrants, &terms, seed, terms.seats) => checked?,
        () = snake_cli::stop_signal(Signals::Usual)? => return Ok(()),
    };
    if let Some(folder) = &arguments.record {
        recorder::prepare(folder, seed..seed + 1)?;
    }
    let usual_pace = terms.rules.map_or(1.0, |_| SLOWER_UNDER_RULES);
    let asked_pace = |ms| Duration::from_millis(ms).div_duration_f64(terms.settings.tick_length());
    let pace = arguments.tick_ms.map_or(usual_pace, asked_pace);
    let contest = Contest {
        schedule: Schedule::new(entrants.len(), terms.seats - 1, 0..0),
        entrants,
        terms,
        timeout: Duration::from_millis(arguments.timeout_ms),
        record_in: arguments.record,
    };
    let preferences = PreferenceFile::in_folder(&snake_cli::data_dir(arguments.data_dir)?);
    let options = AppOptions {
        theme: arguments.theme,
        default_theme: terminal::best_theme(),
        ..AppOptions::default()
    };

    let mut faults = Vec::new();
    let status = terminal::run(async |console| {
        let mut screen = Screen {
            console,
            appearance: options.appearance(&preferences.load().unwrap_or_default()),
            keymap: arguments.keys.unwrap_or_default(),
            pace,
            status: TrialStatus::default(),
            turns: VecDeque::new(),
        };
        screen.play_games(&contest, seed, &mut faults).await?;
        Ok(screen.status)
    });
    let TrialStatus { won, played, .. } = status.await?;
    for (name, fault) in faults {
        snake_cli::warn(format_args!("{name} {fault}"));
    }
    if played > 0 {
        snake_cli::print(format_args!("You won {won} of {played}."))?;
    }
    Ok(())
}

fn check_seats(terms: &Terms) -> Result<(), Invalid> {
    require!(
        terms.seats > 1,
        "you need a seat too, so --seats is at least 2"
    );
    Ok(())
}

struct Screen {
    console: Console,
    appearance: Appearance,
    keymap: Keymap,
    /// How many times longer than usual a tick lasts.
    pace: f64,
    status: TrialStatus,
    /// Typed, and waiting for their ticks.
    turns: VecDeque<Direction>,
}

/// Why a game is left.
enum Leave {
    ForNext,
    ForGood,
}

/// What is on the screen, and since when.
struct Shown {
    game: GameView,
    since: Instant,
}

impl Screen {
    /// Keeps each bot's first fault.
    async fn play_games(
        &mut self,
        contest: &Contest,
        first_seed: u64,
        faults: &mut Vec<(Name, FirstFault)>,
    ) -> anyhow::Result<()> {
        for seed in first_seed.. {
            let mut referee = Referee::start(contest, seed, Some(Name::sanitized("you")))?;
            let leave = self.play(&mut referee).await?;
            for seat in referee.finish().await?.seats {
                let name = &contest.entrants[seat.entrant].name;
                let is_first = faults.iter().all(|(other, _)| other != name);
                if let Some(fault) = seat.first_fault.filter(|_| is_first) {
                    faults.push((name.clone(), fault));
                }
            }
            if matches!(leave, Leave::ForGood) {
                break;
            }
        }
        Ok(())
    }

    async fn play(&mut self, referee: &mut Referee<'_>) -> anyhow::Result<Leave> {
        self.turns.clear();
        self.status.is_waiting = true;
        let mut shown = Shown {
            game: GameView::new(self.as_seen(&referee.bout)),
            since: Instant::now(),
        };
        let mut is_counted = false;
        loop {
            let due = shown.since + shown.game.snapshot.period;
            let is_over = referee.bout.is_over();
            let tick = async {
                referee.consult_bots().await?;
                if is_over {
                    pending::<()>().await;
                }
                sleep_until(due).await;
                anyhow::Ok(())
            };
            if let Some(leave) = self.show_during(tick, &mut shown).await? {
                return Ok(leave);
            }

            let faults = referee.new_faults();
            let bout = &mut referee.bout;
            self.steer(bout);
            bout.step();
            let mut frame = self.as_seen(bout);
            frame.chat = faults
                .into_iter()
                .map(|fault| confession(fault, &frame))
                .collect();
            shown.game.show(frame, &[]);
            shown.since = Instant::now();
            if !is_counted && shown.game.snapshot.you_are_out() {
                is_counted = true;
                self.status.played += 1;
                self.status.won += u32::from(bout.winner() == Some(YOU));
            }
        }
    }

    /// Draws and takes keys until the tick is over, and the game is not waiting for a key.
    async fn show_during(
        &mut self,
        tick: impl Future<Output = anyhow::Result<()>>,
        shown: &mut Shown,
    ) -> anyhow::Result<Option<Leave>> {
        tokio::pin!(tick);
        let mut is_due = false;
        while !is_due || self.status.is_waiting {
            let Self {
                status, appearance, ..
            } = *self;
            let draw = |canvas: &mut _| {
                view::draw_trial(
                    canvas,
                    &shown.game,
                    status,
                    appearance,
                    shown.since.elapsed(),
                );
            };
            let key = tokio::select! {
                biased;
                key = self.console.next_key(draw) => key,
                result = &mut tick, if !is_due => {
                    result.context("the game cannot go on")?;
                    is_due = true;
                    continue;
                }
                () = sleep_until(Instant::now() + REDRAW_INTERVAL) => continue,
            };
            if let Some(leave) = self.handle_key(key, &mut shown.game).await {
                return Ok(Some(leave));
            }
        }
        Ok(None)
    }

    async fn handle_key(&mut self, key: Key, game: &mut GameView) -> Option<Leave> {
        let is_on = game.snapshot.outcome.is_none();
        let can_steer = !game.snapshot.you_are_out();
        match self.keymap.translate(key) {
            Key::Interrupt | Key::Terminate | Key::Esc | Key::Char('q') => {
                return Some(Leave::ForGood);
            }
            Key::Enter | Key::Char('r') if !can_steer => return Some(Leave::ForNext),
            Key::Char('p' | ' ') if is_on => self.status.is_waiting = !self.status.is_waiting,
            Key::Suspend => {
                self.status.is_waiting = is_on;
                self.console.suspend().await;
            }
            Key::Arrow(direction) => {
                self.status.is_waiting = false;
                if self.turns.back() != Some(&direction) && self.turns.len() < TURN_QUEUE {
                    self.turns.push_back(direction);
                }
            }
            key => game.handle_key(key),
        }
        None
    }

    /// A turn into the neck is passed over, even under rules that would let it kill.
    fn steer(&mut self, bout: &mut Bout) {
        let board = bout.game().board();
        let Some(snake) = bout.game().snakes().get(&YOU) else {
            return self.turns.clear();
        };
        let mut turns = std::iter::from_fn(|| self.turns.pop_front());
        let is_a_turn = |&way: &Direction| way != snake.heading && !snake.would_reverse(board, way);
        // The first key of a game may be the way that the snake already faces.
        let turn = if bout.ticks() == 0 {
            turns.next()
        } else {
            turns.find(is_a_turn)
        };
        if let Some(direction) = turn {
            bout.steer(YOU, direction);
        }
    }

    fn as_seen(&self, bout: &Bout) -> Snapshot {
        let mut frame = bout.snapshot();
        frame.you = Some(id_of(YOU));
        frame.solo = true;
        frame.period = frame.period.mul_f64(self.pace);
        if bout.ticks() == 0 {
            // A snake that waits is labelled.
            for snake in &mut frame.snakes {
                snake.wait = 1;
            }
        }
        frame
    }
}

/// A bot's fault is shown as if it had said so in the chat.
fn confession((seat, what): (Seat, Text), frame: &Snapshot) -> ChatLine {
    let player = &frame.players[usize::from(seat.0)];
    ChatLine {
        name: player.name.clone(),
        text: what,
        colour: Some(player.colour),
        is_from_host: false,
    }
}
