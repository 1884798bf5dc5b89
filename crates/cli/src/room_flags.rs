//! A flag for each room setting.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, error::ErrorKind};
use snake_protocol::{
    Invalid, Map, RoomOptions, parse_choice,
    settings::{MAP, MODE, PARTY, SETTINGS, Setting},
};

use crate::map_file;

#[derive(Clone, Debug, Default)]
pub struct RoomFlags {
    options: RoomOptions,
    /// It is not read unless the program asks for that, as one that serves strangers must not.
    map_file: Option<PathBuf>,
}

impl RoomFlags {
    pub fn options(&self) -> RoomOptions {
        self.options.clone()
    }

    /// For a program that runs the server itself: reads the file, if `--map` names one.
    pub fn read_map_file(&mut self) -> Result<(), Invalid> {
        if let Some(path) = self.map_file.take() {
            self.options.map = Some(map_file::read(&path)?);
        }
        Ok(())
    }
}

/// Its value is kept as text, which has been found to be readable.
pub fn setting_flag(setting: &'static Setting) -> Arg {
    let check = |text: &str| {
        (setting.parse)(text, &mut RoomOptions::default())?;
        Ok::<_, Invalid>(text.to_owned())
    };
    let flag = Arg::new(setting.name)
        .long(setting.name)
        .help((setting.help)())
        .value_parser(check);
    let flag = if *setting == PARTY {
        flag.conflicts_with_all([MODE.name, MAP.name])
    } else {
        flag
    };
    match setting.placeholder {
        Some(placeholder) => flag.value_name(placeholder),
        None => flag
            .action(ArgAction::Set)
            .num_args(0)
            .default_missing_value("on"),
    }
}

impl Args for RoomFlags {
    fn augment_args(command: Command) -> Command {
        let flags = SETTINGS.iter().map(|setting| setting_flag(setting));
        command.args(flags.map(|flag| flag.help_heading("Room settings")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for RoomFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    /// A command need not have a flag for every setting.
    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for &setting in SETTINGS {
            let Ok(Some(text)) = matches.try_get_one::<String>(setting.name) else {
                continue;
            };
            (setting.parse)(text, &mut self.options)
                .map_err(|why| clap::Error::raw(ErrorKind::ValueValidation, why))?;
            if *setting == MAP && parse_choice(text, &Map::choices()).is_err() {
                self.map_file = Some(text.into());
            }
        }
        Ok(())
    }
}
