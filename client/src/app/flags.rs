//! The options that say where and how to play. None of them touches a disk or names a server, so
//! they are also the ones that a visitor over SSH may give.

use snake_cli::RoomFlags;
use snake_protocol::{Colour, MAIN_ROOM, Name, Role, Target};

use super::appearance::Theme;
use crate::{
    app::{AppOptions, Invitation},
    input::key::Keymap,
};

#[derive(Clone, Debug, clap::Args)]
pub struct PlayFlags {
    /// Join this room, or make it with the room settings
    #[arg(long, value_name = "NAME")]
    pub room: Option<Name>,
    /// Leave a room that you make out of the list of rooms
    #[arg(long, requires = "room")]
    pub private: bool,
    /// Play alone, or against --bots, in a room that can pause and restart
    #[arg(long, conflicts_with_all = ["room", "spectate", "seats"])]
    pub solo: bool,
    /// Add a second player at this keyboard, who steers with wasd
    #[arg(long = "player-2", value_name = "NAME", conflicts_with_all = ["spectate", "once"])]
    pub second_player: Option<Name>,
    /// Only watch
    #[arg(long)]
    pub spectate: bool,
    #[arg(long, visible_alias = "color", env = "SNAKE_COLOUR", help = colour_help())]
    pub colour: Option<Colour>,
    /// How the board is drawn: smooth, blocks, ascii, glyph or golf
    #[arg(long, env = "SNAKE_THEME", global = true)]
    pub theme: Option<Theme>,
    /// Turn off gliding and effects
    #[arg(long, global = true)]
    pub no_motion: bool,
    /// Four more keys that steer: up, left, down, right
    #[arg(long, value_name = "wasd", env = "SNAKE_KEYS")]
    pub keys: Option<Keymap>,
    /// End with your first run, and print its score
    #[arg(long, conflicts_with = "spectate")]
    pub once: bool,
    #[command(flatten)]
    pub settings: RoomFlags,
}

impl PlayFlags {
    /// The room to go straight into. Offline there may be none, and the menu comes first.
    pub fn target(&self, online: bool) -> Option<Target> {
        if self.solo {
            Some(Target::Solo)
        } else if let Some(name) = self.room.clone() {
            Some(Target::Shared {
                name,
                private: self.private,
            })
        } else if online {
            Some(Target::public(MAIN_ROOM))
        } else if self.spectate {
            Some(Target::public("offline"))
        } else {
            None
        }
    }

    pub fn role(&self) -> Role {
        if self.spectate {
            Role::Spectator
        } else {
            Role::Person
        }
    }

    pub fn app_options(&self, invitation: Option<Invitation>, default_theme: Theme) -> AppOptions {
        AppOptions {
            theme: self.theme,
            default_theme,
            no_motion: self.no_motion,
            keymap: self.keys.unwrap_or_default(),
            room: self.settings.options(),
            once: self.once,
            colour: self.colour,
            invitation,
            second_player: self.second_player.clone(),
            can_change_server: false,
        }
    }
}

fn colour_help() -> String {
    let names: Vec<String> = Colour::ALL.iter().map(Colour::to_string).collect();
    format!("Your snake's colour, if it is free: {}", names.join(", "))
}
