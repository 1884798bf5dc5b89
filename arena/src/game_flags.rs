//! The flags that choose the game: one of Battlesnake's, or a mode with the settings that a room has too.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};
use snake_cli::{RoomFlags, setting_flag};
use snake_protocol::{
    RuleSettings, Ruleset,
    settings::{MAP, MODE, ROUND_SECS, SEATS, SIZE, WRAP},
};

const RULES: &str = "rules";

#[derive(Clone)]
pub struct GameFlags {
    pub rules: Option<Ruleset>,
    pub room: RoomFlags,
    pub rule_flags: RuleFlags,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "With --rules")]
pub struct RuleFlags {
    /// The percentage of turns in which one more food falls [default: 15]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=100))]
    food_chance: Option<u16>,
    /// The food is topped up to this after each turn [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=625))]
    minimum_food: Option<u16>,
    /// The health that a turn in a hazard costs [default: 14]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=100))]
    hazard_damage: Option<u16>,
    /// In royale, the turns after which the hazards grow [default: 25]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    shrink_every: Option<u16>,
}

impl RuleFlags {
    pub fn settings(&self) -> RuleSettings {
        let usual = RuleSettings::default();
        RuleSettings {
            food_chance: self.food_chance.unwrap_or(usual.food_chance),
            minimum_food: self.minimum_food.unwrap_or(usual.minimum_food),
            hazard_damage: self.hazard_damage.unwrap_or(usual.hazard_damage),
            shrink_every: self.shrink_every.map_or(usual.shrink_every, Into::into),
        }
    }
}

impl Args for GameFlags {
    fn augment_args(command: Command) -> Command {
        let rulesets: Vec<String> = Ruleset::ALL.iter().map(Ruleset::to_string).collect();
        let command = command.next_help_heading("The game").args([
            Arg::new(RULES)
                .long(RULES)
                .value_name("NAME")
                .value_parser(str::parse::<Ruleset>)
                .conflicts_with_all([MODE.name, MAP.name, WRAP.name])
                .help(format!(
                    "One of Battlesnake's own games: {} [default: with a URL, standard]",
                    rulesets.join(", ")
                )),
            setting_flag(&MODE)
                .help("Any mode that a room can have, but a party [default: royale]"),
            setting_flag(&SIZE).help("The board [default: 20x30; with --rules, 11x11]"),
            setting_flag(&MAP).help("Walls inside the board: a built-in map, or a file"),
            setting_flag(&WRAP),
            setting_flag(&SEATS).help(
                "How many bots are in each game [default: all of them, up to 8; with --entries, 2]",
            ),
            setting_flag(&ROUND_SECS).help(
                "How long a game lasts, from 10 to 600, at ten ticks a second \
                 [default: 90; in royale and trail, and with --rules, until it is won]",
            ),
        ]);
        RuleFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for GameFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            rules: matches.get_one(RULES).copied(),
            room: RoomFlags::from_arg_matches(matches)?,
            rule_flags: RuleFlags::from_arg_matches(matches)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
