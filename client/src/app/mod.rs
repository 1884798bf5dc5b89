//! The screens as a state machine: a key or an event goes in, and perhaps an effect comes out.
//! Nothing here does any I/O, knows the time, or draws.

mod camera;
mod chat_box;
mod choices;
pub mod code_prompt;
pub mod dialog;
mod game_view;
pub mod happenings;
mod invitation;
pub mod lobby;
pub mod menu;
pub mod narration;
mod notices;
pub mod pages;
mod play;
mod prediction;
pub mod room_form;
pub mod scoreboard;

use snake_protocol::{
    Colour, FinishedMatch, Intent, Join, Name, NameCode, Reason, Role, RoomOptions, Standing,
    StandingsQuery, Target, settings::without_flags,
};

use code_prompt::{Answer, CodePrompt};
pub use game_view::{GameView, News, Wreck};
pub use invitation::Invitation;
use menu::{Menu, MenuAction};
use pages::Page;
use play::PlayAction;
pub use play::PlayScreen;
pub use prediction::{Prediction, Predictor};

use crate::{
    key::{Key, Keymap},
    link::{Event, ProtectedName},
    preferences::Preferences,
    theme::{Appearance, Theme},
};

/// What the app wants done.
#[derive(Debug)]
pub enum Effect {
    Join(Join),
    Send(Intent),
    /// Back to the menu.
    Leave,
    /// Those of the public rooms, and of this one.
    ListMatches {
        private_room: Option<Name>,
    },
    ListStandings(StandingsQuery),
    Protect(Name, Option<NameCode>),
    Remember(Preferences),
    /// With something to print once the terminal is back to normal.
    Quit(anyhow::Result<Option<String>>),
}

/// What was chosen before the app started. It outranks what the menu has remembered.
#[derive(Default)]
pub struct AppOptions {
    pub theme: Option<Theme>,
    /// The best that the terminal can show, for a player who has never chosen.
    pub default_theme: Theme,
    pub no_motion: bool,
    pub keymap: Keymap,
    pub room: RoomOptions,
    /// End the program with the first run.
    pub once: bool,
    pub colour: Option<Colour>,
    /// None for a server that nobody else could join.
    pub invitation: Option<Invitation>,
}

impl AppOptions {
    pub fn appearance(&self, remembered: &Preferences) -> Appearance {
        let chosen = self.theme.or(remembered.theme);
        Appearance {
            theme: chosen.unwrap_or(self.default_theme),
            has_motion: !self.no_motion && remembered.motion.unwrap_or(true),
        }
    }
}

pub struct App {
    name: Name,
    /// What the player has said when asked for their name's code. They are asked only once.
    code_answer: Option<Answer>,
    invitation: Option<Invitation>,
    pub keymap: Keymap,
    pub once: bool,
    /// None offline.
    pub is_encrypted: Option<bool>,
    pub menu: Menu,
    /// In front of the menu, while there is one.
    pub play: Option<PlayScreen>,
    pub code_prompt: Option<CodePrompt>,
}

impl App {
    pub fn new(name: Name, options: AppOptions, remembered: Preferences) -> Self {
        let appearance = options.appearance(&remembered);
        let remembered = Preferences {
            colour: options.colour.or(remembered.colour),
            ..remembered
        };
        let is_online = options.invitation.is_some();
        let menu = Menu::new(&options.room, remembered, appearance, is_online);
        Self {
            name,
            code_answer: None,
            invitation: options.invitation,
            keymap: options.keymap,
            once: options.once,
            is_encrypted: None,
            menu,
            play: None,
            code_prompt: None,
        }
    }

    pub fn handle_key(&mut self, key: Key) -> Option<Effect> {
        if key == Key::Interrupt {
            return Some(self.quit());
        }
        if let Some(prompt) = &mut self.code_prompt {
            self.code_answer = Some(prompt.handle_key(key)?);
            let Join {
                room,
                options,
                role,
                ..
            } = self.code_prompt.take()?.request;
            return Some(Effect::Join(self.join(room, options, role)));
        }
        let Some(play) = &mut self.play else {
            return self.handle_menu_key(key);
        };
        Some(match play.handle_key(key, self.keymap)? {
            PlayAction::Send(intent) => Effect::Send(intent),
            PlayAction::Leave if self.once => self.quit(),
            PlayAction::Leave => self.back_to_menu(),
        })
    }

    fn handle_menu_key(&mut self, key: Key) -> Option<Effect> {
        Some(match self.menu.handle_key(key, self.keymap)? {
            MenuAction::Join {
                room,
                options,
                role,
            } => Effect::Join(self.join(room, options, role)),
            MenuAction::MakeRoom(room, options) => Effect::Join(Join {
                must_be_new: true,
                ..self.join(room, options, Role::Person)
            }),
            MenuAction::Remember(preferences) => Effect::Remember(preferences),
            MenuAction::ListMatches { private_room } => Effect::ListMatches { private_room },
            MenuAction::ListStandings(query) => Effect::ListStandings(query),
            MenuAction::Protect => Effect::Protect(self.name.clone(), self.name_code()),
            MenuAction::Quit => self.quit(),
        })
    }

    pub fn handle_event(&mut self, event: Event) -> Option<Effect> {
        let play = self.play.as_mut()?;
        match event {
            Event::Joined(room) => {
                // Kept until now, in case the server refused what was in it.
                self.menu.page = None;
                play.on_joined(room);
            }
            Event::Notice(why) => play.on_notice(&why),
            Event::Address(address) => play.on_address(&address),
            Event::WebPage(page) => play.web_page = Some(page),
            Event::Snapshot(snapshot) => play.show(*snapshot),
            Event::Status(status) => play.on_status(status),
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
            options,
            colour: self.menu.colour,
            name_code: self.name_code(),
            can_ask_for_code: !matches!(self.code_answer, Some(Answer::WithoutCode)),
            ..Join::new(self.name.clone(), role, room)
        };
        self.play = Some(PlayScreen::new(join.clone(), self.invitation.clone()));
        join
    }

    fn name_code(&self) -> Option<NameCode> {
        match &self.code_answer {
            Some(Answer::Code(code)) => Some(code.clone()),
            Some(Answer::WithoutCode) | None => None,
        }
    }

    pub fn on_protected(&mut self, ProtectedName { code, problem }: ProtectedName) {
        let mut text = narration::describe_protection(&self.name, &code);
        if problem.is_some() {
            text += ". This device could not remember it";
        }
        self.code_answer = Some(Answer::Code(code));
        self.show_notice(text);
    }

    pub fn on_matches(&mut self, matches: Vec<FinishedMatch>) {
        if let Some(Page::Matches(page)) = &mut self.menu.page {
            page.matches = Some(matches);
            page.selected = 0;
        }
    }

    pub fn on_standings(&mut self, standings: Vec<Standing>) {
        if let Some(Page::Standings(page)) = &mut self.menu.page {
            page.show(standings, &self.name);
        }
    }

    /// Of the connection to the server. For a visitor over SSH, what counts is their own.
    pub fn note_encryption(&mut self, is_encrypted: Option<bool>) {
        self.is_encrypted = match self.invitation {
            Some(Invitation::Ssh(_)) => Some(true),
            _ => is_encrypted,
        };
    }

    pub fn on_join_failed(&mut self, error: &anyhow::Error) {
        match self.play.take() {
            Some(play) if needs_code(error) => {
                self.code_prompt = Some(CodePrompt {
                    request: play.request,
                    typed: Default::default(),
                    problem: error.to_string(),
                });
            }
            _ => self.show_error(error),
        }
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.show_notice(without_flags(format_args!("{error:#}")));
    }

    /// On whichever screen is up.
    pub fn show_notice(&mut self, text: String) {
        match &mut self.play {
            Some(play) => play.show_notice(text),
            None => self.menu.notice = Some(text),
        }
    }

    fn back_to_menu(&mut self) -> Effect {
        if let Some(room) = self.play.take().and_then(|play| play.room) {
            self.menu.on_left(room);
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

/// Whether a join has been refused for want of the name's code.
pub fn needs_code(error: &anyhow::Error) -> bool {
    snake_cli::refusal_reason(error) == Some(Reason::NameCode)
}
