//! What is the same in every game of a contest: the flags, checked and with their defaults.

use std::time::Duration;

use snake_engine::{
    game::modes::battlesnake::{MAX_SNAKES, SIDES},
    settings::resolve,
};
use snake_protocol::{
    BoardSize, Invalid, Mode, RoomOptions, RuleSettings, Ruleset, Settings, Tick, require,
    settings::{HOST_ROOM, check_round_secs},
};

use crate::{
    entrant::Entrant,
    game_flags::{GameFlags, RuleFlags},
};

/// After this many ticks, a round to the last snake alive is a draw, unless its board has more cells than this.
const STALEMATE_TICKS: Tick = 6000;
/// In a crowd, a bot that only keeps out of the way outlasts those that play.
const SEATS_FOR_ENTRIES: u16 = 2;
const BATTLESNAKE_SIZE: BoardSize = BoardSize::of(11, 11);

#[derive(Clone, Default)]
pub struct Terms {
    /// If there are any, the settings have the board and the nearest mode.
    pub rules: Option<Ruleset>,
    pub rule_settings: RuleSettings,
    pub settings: Settings,
    /// There are never more seats than players.
    pub seats: usize,
    /// A game that hunger is sure to end has no limit. Time passes at the usual tick, whatever the
    /// mode does to that.
    pub time_limit: Option<Duration>,
}

impl Terms {
    pub fn new(mut flags: GameFlags, bots: &[Entrant], people: usize) -> Result<Self, Invalid> {
        flags.room.read_map_file()?;
        let mut asked = flags.room.options();
        if bots.iter().any(|bot| bot.file.is_some()) {
            asked.seats.get_or_insert(SEATS_FOR_ENTRIES);
        }
        if bots.iter().any(|bot| bot.url().is_some()) && suits_battlesnake(&asked) {
            flags.rules.get_or_insert(Ruleset::Standard);
        }
        require!(
            flags.rules.is_some() || flags.rule_flags == RuleFlags::default(),
            "--food-chance, --minimum-food, --hazard-damage and --shrink-every need --rules"
        );
        let settings = match flags.rules {
            Some(ruleset) => settings_of_ruleset(ruleset, &asked)?,
            None => settings_of_mode(&asked)?,
        };
        let seats = usize::from(asked.seats.unwrap_or(settings.seats)).min(bots.len() + people);

        check_round_secs(asked.round_secs)?;
        let seconds = |secs: u16| Duration::from_secs(secs.into());
        let time_limit = match asked.round_secs {
            Some(secs) => Some(seconds(secs)),
            // With enough food, nothing else would end a game.
            None if flags.rule_flags != RuleFlags::default() => {
                Some(settings.tick_length() * STALEMATE_TICKS)
            }
            None if flags.rules.is_some() => None,
            None if settings.mode.has_timed_rounds() => Some(seconds(Settings::DEFAULT_ROUND_SECS)),
            None => {
                Some(settings.tick_length() * STALEMATE_TICKS.max(settings.size.area() as Tick))
            }
        };
        Ok(Self {
            rules: flags.rules,
            rule_settings: flags.rule_flags.settings(),
            settings,
            seats,
            time_limit,
        })
    }
}

/// False if the flags ask for anything that only our own games have.
fn suits_battlesnake(asked: &RoomOptions) -> bool {
    asked.mode.is_none()
        && asked.map.is_none()
        && asked.wrap.is_none()
        && settings_of_ruleset(Ruleset::Standard, asked).is_ok()
}

fn settings_of_mode(asked: &RoomOptions) -> Result<Settings, Invalid> {
    require!(
        asked.mode != Some(Mode::Party),
        "a contest plays one mode, so it cannot be a party"
    );
    // Unlike a room, a contest can have one seat in any mode, and timed rounds without a match.
    let room = RoomOptions {
        mode: asked.mode.clone().or(Some(Mode::Royale)),
        seats: asked.seats.filter(|&seats| seats != 1),
        round_secs: None,
        ..asked.clone()
    };
    resolve(&room, &HOST_ROOM, false)
}

fn settings_of_ruleset(ruleset: Ruleset, asked: &RoomOptions) -> Result<Settings, Invalid> {
    let size = asked.size.unwrap_or(BATTLESNAKE_SIZE);
    let side = size.cols();
    require!(
        size.rows() == side && side % 2 == 1 && SIDES.contains(&side),
        "with --rules, --size is an odd square from {0}x{0} to {1}x{1}, such as {BATTLESNAKE_SIZE}",
        SIDES.start(),
        SIDES.end()
    );
    let seats = asked.seats.unwrap_or(MAX_SNAKES as u16);
    require!(
        (1..=MAX_SNAKES).contains(&seats.into()),
        "with --rules, --seats is from 1 to {MAX_SNAKES}"
    );
    Ok(Settings {
        mode: ruleset.nearest_mode(),
        size,
        wrap: ruleset.wraps(),
        seats,
        ..Settings::default()
    })
}
