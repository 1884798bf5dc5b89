//! The room settings that a contest has too, with what is different about them here.

use clap::{ArgMatches, Args, Command, FromArgMatches};
use snake_cli::{RoomFlags, setting_flag};
use snake_protocol::settings::{MAP, MODE, ROUND_SECS, SEATS, SIZE, WRAP};

pub struct GameFlags(pub RoomFlags);

impl Args for GameFlags {
    fn augment_args(command: Command) -> Command {
        command.next_help_heading("The game").args([
            setting_flag(&MODE)
                .help("Any mode that a room can have")
                .default_value("royale"),
            setting_flag(&SIZE),
            setting_flag(&MAP).help("Walls inside the board: a built-in map, or a file"),
            setting_flag(&WRAP),
            setting_flag(&SEATS)
                .help("How many bots are in each game [default: all of them, up to 8]"),
            setting_flag(&ROUND_SECS).help(
                "How long a game lasts, at ten ticks a second \
                 [default: 90; in royale and trail, until it is won]",
            ),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for GameFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        RoomFlags::from_arg_matches(matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.update_from_arg_matches(matches)
    }
}
