//! The screens as a state machine: a key or an event goes in, and perhaps an effect comes out.
//! Nothing here does any I/O, knows the time, or draws.

mod camera;
mod game_view;
pub mod menu;
pub mod narration;
mod play;
mod prediction;

use snake_protocol::{Intent, Join, Name, Role, RoomOptions, Target};

pub use game_view::GameView;
use menu::{Menu, MenuAction};
pub use play::PlayScreen;
pub use prediction::{Prediction, Predictor};

use crate::{
    key::{Key, Keymap},
    link::Event,
    preferences::Preferences,
    theme::Theme,
};

/// What the app wants done.
#[derive(Debug)]
pub enum Effect {
    Join(Join),
    Send(Intent),
    /// Back to the menu.
    Leave,
    Remember(Preferences),
    /// With something to print once the terminal is back to normal.
    Quit(anyhow::Result<Option<String>>),
}

/// What was chosen before the app started. It outranks what the menu has remembered.
#[derive(Default)]
pub struct AppOptions {
    pub theme: Option<Theme>,
    pub keymap: Keymap,
    pub room: RoomOptions,
    /// End the program with the first run.
    pub once: bool,
    /// The server is one that other people could join.
    pub online: bool,
}

pub struct App {
    name: Name,
    pub keymap: Keymap,
    pub once: bool,
    pub menu: Menu,
    /// In front of the menu, while there is one.
    pub play: Option<PlayScreen>,
}

impl App {
    pub fn new(name: Name, options: AppOptions, remembered: Preferences) -> Self {
        let theme = options.theme.or(remembered.theme).unwrap_or_default();
        let menu = Menu::new(&options.room, theme, remembered, options.online);
        Self {
            name,
            keymap: options.keymap,
            once: options.once,
            menu,
            play: None,
        }
    }

    pub fn handle_key(&mut self, key: Key) -> Option<Effect> {
        if key == Key::Interrupt {
            return Some(self.quit());
        }
        let Some(play) = &mut self.play else {
            return self.handle_menu_key(key);
        };
        match self.keymap.translate(key) {
            Key::Char('q') | Key::Esc if play.shows_help => {
                play.shows_help = false;
                None
            }
            Key::Char('q') | Key::Esc if self.once => Some(self.quit()),
            Key::Char('q') | Key::Esc => Some(self.back_to_menu()),
            Key::Suspend => play.pause().map(Effect::Send),
            key => play.handle_key(key).map(Effect::Send),
        }
    }

    fn handle_menu_key(&mut self, key: Key) -> Option<Effect> {
        Some(match self.menu.handle_key(key, self.keymap)? {
            MenuAction::Join {
                room,
                options,
                role,
            } => Effect::Join(self.join(room, options, role)),
            MenuAction::Remember(preferences) => Effect::Remember(preferences),
            MenuAction::Quit => self.quit(),
        })
    }

    pub fn handle_event(&mut self, event: Event) -> Option<Effect> {
        let play = self.play.as_mut()?;
        match event {
            Event::Joined(room) => play.on_joined(room),
            Event::Snapshot(snapshot) => play.show(*snapshot),
            Event::Status(status) => play.link_status = status,
            Event::Failed(error) => return Some(Effect::Quit(Err(error))),
        }
        let run_is_over = play.game.as_ref()?.snapshot.your_run_is_over();
        if self.once && run_is_over {
            return Some(self.quit());
        }
        None
    }

    /// Opens the game's screen, and returns the request that will fill it.
    pub fn join(&mut self, room: Target, options: RoomOptions, role: Role) -> Join {
        let join = Join {
            name: self.name.clone(),
            role,
            room,
            options,
            token: None,
        };
        self.play = Some(PlayScreen::new(join.clone()));
        join
    }

    pub fn on_join_failed(&mut self, error: &anyhow::Error) {
        self.play = None;
        self.show_error(error);
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.show_notice(format!("{error:#}"));
    }

    /// On whichever screen is up.
    pub fn show_notice(&mut self, text: String) {
        match &mut self.play {
            Some(play) => play.show_notice(text),
            None => self.menu.notice = Some(text),
        }
    }

    fn back_to_menu(&mut self) -> Effect {
        if let Some(play) = self.play.take()
            && let Some(room) = play.room
            && !room.settings.private
        {
            self.menu.came_from = Some(room.name);
        }
        Effect::Leave
    }

    fn quit(&self) -> Effect {
        let game = self.play.as_ref().and_then(|play| play.game.as_ref());
        let summary = match game {
            Some(game) if self.once => narration::run_summary(&game.snapshot, game.ending.as_ref()),
            _ => None,
        };
        Effect::Quit(Ok(summary))
    }
}
