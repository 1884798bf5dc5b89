//! The screens as a state machine: a key or an event goes in, and perhaps an effect comes out.
//! Nothing here does any I/O or knows the time.

mod keys;
pub mod menu;
mod play;
mod stage;
mod steering;

use snake_protocol::{Intent, Join, Name, Role, Target, Wishes};

pub use keys::{Key, Keymap};
use menu::{Choice, Menu};
pub use play::{Play, other_settings};
pub use stage::{Ending, Stage, verdict};
pub use steering::{Projection, Steering};

use crate::{flags::PlayFlags, link::Event, preferences::Preferences, view::Style};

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

pub struct App {
    name: Name,
    colour: bool,
    keymap: Keymap,
    /// End the program with the first run.
    once: bool,
    pub menu: Menu,
    /// In front of the menu, while there is one.
    pub play: Option<Play>,
}

impl App {
    pub fn new(
        name: Name,
        flags: &PlayFlags,
        remembered: Preferences,
        online: bool,
        colour: bool,
    ) -> Self {
        let menu = Menu::new(flags.wishes, flags.theme, remembered, online);
        Self {
            name,
            colour,
            keymap: flags.keys.unwrap_or_default(),
            once: flags.once,
            menu,
            play: None,
        }
    }

    pub fn style(&self) -> Style {
        Style {
            theme: self.menu.theme,
            colour: self.colour,
            keymap: self.keymap,
            once: self.once,
        }
    }

    pub fn key(&mut self, key: Key) -> Option<Effect> {
        let Some(play) = &mut self.play else {
            return self.menu_key(key);
        };
        match self.keymap.translate(key) {
            Key::Char('q') | Key::Esc if std::mem::take(&mut play.help) => None,
            Key::Interrupt => Some(self.quit()),
            Key::Char('q') | Key::Esc if self.once => Some(self.quit()),
            Key::Char('q') | Key::Esc => {
                self.menu.came_from = play
                    .room
                    .take()
                    .filter(|room| !room.private)
                    .map(|room| room.name);
                self.play = None;
                Some(Effect::Leave)
            }
            Key::Suspend => play.pause().map(Effect::Send),
            key => play.key(key).map(Effect::Send),
        }
    }

    fn menu_key(&mut self, key: Key) -> Option<Effect> {
        let choice = if key == Key::Interrupt {
            Choice::Quit
        } else {
            self.menu.key(key, self.keymap)?
        };
        Some(match choice {
            Choice::Play {
                room,
                wishes,
                watch,
            } => Effect::Join(self.join(room, wishes, watch)),
            Choice::Set(preferences) => Effect::Remember(preferences),
            Choice::Quit => self.quit(),
        })
    }

    /// Opens the game's screen, and gives the request that will fill it.
    pub fn join(&mut self, room: Target, wishes: Wishes, watch: bool) -> Join {
        let role = if watch { Role::Spectator } else { Role::Person };
        let join = Join {
            name: self.name.clone(),
            role,
            room,
            wishes,
            token: None,
        };
        self.play = Some(Play::new(&join));
        join
    }

    pub fn event(&mut self, event: Event) -> Option<Effect> {
        let play = self.play.as_mut()?;
        match event {
            Event::Joined(room) => play.joined(room),
            Event::Snapshot(snapshot) => play.show(*snapshot),
            Event::Trouble(trouble) => play.trouble = trouble,
            Event::Failed(error) => return Some(Effect::Quit(Err(error))),
        }
        (self.once && play.stage.as_ref()?.now.your_run_is_over()).then(|| self.quit())
    }

    /// Shows something that went wrong, on whichever screen is up.
    pub fn say(&mut self, text: String) {
        match &mut self.play {
            Some(play) => play.say(text),
            None => self.menu.notice = Some(text),
        }
    }

    fn quit(&self) -> Effect {
        let stage = self
            .play
            .as_ref()
            .and_then(|play| play.stage.as_ref())
            .filter(|_| self.once);
        let result = stage.and_then(|stage| match (&stage.ending, stage.now.your_snake()) {
            (Some(ending), _) => Some(format!("{}. Score: {}", ending.how, ending.score)),
            (None, Some(snake)) if stage.now.is_decided() => {
                Some(format!("{}. Score: {}", verdict(&stage.now), snake.score))
            }
            (None, snake) => snake
                .map(|snake| snake.score)
                .or(stage.now.last_score)
                .map(|score| format!("Score: {score}")),
        });
        Effect::Quit(Ok(result))
    }
}
