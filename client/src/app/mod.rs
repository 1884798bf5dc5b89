//! The screens as a state machine: a key or an event goes in, and perhaps an effect comes out.
//! Nothing here does any I/O, knows the time, or draws.

mod camera;
mod chat_box;
mod choices;
pub mod code_prompt;
mod commands_sent;
pub mod crowd;
pub mod dialog;
mod game_setup;
mod game_view;
pub mod happenings;
mod invitation;
pub mod join_form;
pub mod lobby;
pub mod menu;
pub mod name_form;
pub mod narration;
mod notices;
mod options;
pub mod pages;
mod play;
mod play_keys;
mod prediction;
pub mod room_form;
pub mod scoreboard;
mod second_player;
mod server_lists;
pub mod solo_games;

use snake_cli::Address;
use snake_protocol::{
    FinishedMatch, Intent, Join, MAIN_ROOM, Name, NameCode, Role, RoomOptions, Standing,
    StandingsQuery, Target, settings::name_settings,
};

pub use camera::Camera;
use code_prompt::{Answer, CodePrompt};
pub use game_view::{GameView, News, Wreck};
pub use invitation::Invitation;
use menu::{Menu, MenuAction};
pub use options::AppOptions;
use pages::Page;
pub use play::PlayScreen;
use play_keys::PlayAction;
pub use prediction::{Prediction, Predictor};
use second_player::SecondPlayer;
use solo_games::{ARENA, SOLO_GAMES, SoloGame};

use crate::{
    destination::Destination,
    key::{Key, Keymap},
    link::{Event, LinkId, List, ProtectedName, needs_code},
    preferences::Preferences,
};

/// What the app wants done. It also wants just the links that [`App::links`] lists.
#[derive(Debug)]
pub enum Effect {
    Send(LinkId, Intent),
    Host(RoomOptions),
    Dial(Box<Destination>),
    /// From a server that was hosted or dialled.
    GoOffline,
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

pub struct App {
    /// What the player has said when asked for their name's code. They are asked only once.
    code_answer: Option<Answer>,
    /// None offline.
    invitation: Option<Invitation>,
    /// The server was not named on the command line, so leaving it does not end the program.
    pub came_by_menu: bool,
    next_link: LinkId,
    pub keymap: Keymap,
    pub once: bool,
    pub menu: Menu,
    /// In front of the menu, while there is one.
    pub play: Option<PlayScreen>,
    /// Behind a game against bots: the room in which the player is waiting for company or a seat.
    waiting_room: Option<PlayScreen>,
    pub code_prompt: Option<CodePrompt>,
}

impl App {
    pub fn new(name: Name, options: AppOptions, remembered: Preferences) -> Self {
        Self {
            menu: Menu::new(name, &options, remembered),
            code_answer: None,
            invitation: options.invitation,
            came_by_menu: false,
            next_link: LinkId::default(),
            keymap: options.keymap,
            once: options.once,
            play: None,
            waiting_room: None,
            code_prompt: None,
        }
    }

    /// The links that there should be, each with the request that opens it.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Join)> {
        let screens = self.play.iter().chain(&self.waiting_room);
        screens.flat_map(PlayScreen::links)
    }

    // Keys

    pub fn handle_key(&mut self, key: Key) -> Vec<Effect> {
        if key == Key::Interrupt {
            return vec![self.quit()];
        }
        if self.code_prompt.is_some() {
            self.answer_code_prompt(key);
            return Vec::new();
        }
        let Some(play) = &mut self.play else {
            return Vec::from_iter(self.handle_menu_key(key));
        };
        let link = play.link;
        let actions = play_keys::handle_key(play, key, self.keymap).into_iter();
        let effects = actions.filter_map(|action| match action {
            PlayAction::Send(intent) => Some(Effect::Send(link, intent)),
            PlayAction::SendForSecond(link, intent) => Some(Effect::Send(link, intent)),
            PlayAction::PlayBots => self.play_bots_meanwhile(),
            PlayAction::Leave => self.leave_room(),
        });
        effects.collect()
    }

    fn answer_code_prompt(&mut self, key: Key) -> Option<()> {
        self.code_answer = Some(self.code_prompt.as_mut()?.handle_key(key)?);
        let request = self.code_prompt.take()?.request;
        self.join(request.room, request.options, request.role);
        self.play.as_mut()?.request.overflow_seats = request.overflow_seats;
        Some(())
    }

    fn handle_menu_key(&mut self, key: Key) -> Option<Effect> {
        Some(match self.menu.handle_key(key, self.keymap)? {
            MenuAction::Join {
                room,
                options,
                role,
            } => {
                self.join(room, options, role);
                return None;
            }
            MenuAction::MakeRoom(room, options) => {
                self.join(room, options, Role::Person);
                self.play.as_mut()?.request.must_be_new = true;
                return None;
            }
            MenuAction::Host(options) => Effect::Host(options),
            MenuAction::Dial(destination) => Effect::Dial(destination),
            MenuAction::Remember(choice) => {
                self.code_answer.take_if(|_| choice.name.is_some());
                self.remember(choice)
            }
            MenuAction::ListMatches { private_room } => Effect::ListMatches { private_room },
            MenuAction::ListStandings(query) => Effect::ListStandings(query),
            MenuAction::Protect => Effect::Protect(self.menu.name.clone(), self.name_code()),
            MenuAction::Quit if self.came_by_menu => self.go_offline(),
            MenuAction::Quit => self.quit(),
        })
    }

    // Going from room to room

    /// Opens the game's screen, and returns the request that will fill it.
    pub fn join(&mut self, mut room: Target, options: RoomOptions, role: Role) -> Join {
        let second_name = self
            .menu
            .setup
            .second_player
            .clone()
            .filter(|_| role == Role::Person);
        if room == Target::Solo && second_name.is_some() {
            // A solo room takes only one connection.
            room = Target::Shared {
                name: Name::sanitized(&format!("two-{:06x}", rand::random_range(0..1 << 24))),
                private: true,
            };
        }
        let join = Join {
            options,
            colour: self.menu.colour,
            name_code: self.name_code(),
            can_ask_for_code: !matches!(self.code_answer, Some(Answer::WithoutCode)),
            ..Join::new(self.menu.name.clone(), role, room.clone())
        };
        let mut play = PlayScreen::new(self.new_link(), join.clone(), self.invitation.clone());
        if let Some(name) = second_name {
            play.second = Some(SecondPlayer::new(
                self.new_link(),
                Join::new(name, role, room),
            ));
        }
        self.play = Some(play);
        join
    }

    /// As [`Self::join`], for someone who has named no room, and will take a seat in any copy of `main`.
    pub fn join_anywhere(&mut self, options: RoomOptions, role: Role) -> Join {
        let mut join = self.join(Target::public(MAIN_ROOM), options, role);
        if let Some(play) = &mut self.play {
            join.overflow_seats = 1 + u8::from(play.second.is_some());
            play.request = join.clone();
        }
        join
    }

    fn new_link(&mut self) -> LinkId {
        let link = self.next_link;
        self.next_link.0 += 1;
        link
    }

    fn play_bots_meanwhile(&mut self) -> Option<Effect> {
        let until = if self.play.as_ref()?.is_in_line() {
            "you have a seat"
        } else {
            "someone joins"
        };
        self.waiting_room = self.play.take();
        // The second player has been turned away, or the first would not be alone.
        self.menu.setup.second_player = None;
        let options = self.menu.setup.options_for(&SOLO_GAMES[ARENA]);
        self.join(Target::Solo, options, Role::Person);
        let play = self.play.as_mut()?;
        play.is_pastime = true;
        play.show_notice(format!("You will be taken back as soon as {until}"));
        None
    }

    fn leave_room(&mut self) -> Option<Effect> {
        if self.waiting_room.is_some() {
            self.play = self.waiting_room.take();
            return None;
        }
        if self.once {
            return Some(self.quit());
        }
        let play = self.play.take()?;
        if play.is_hosting() {
            return Some(self.go_offline());
        }
        self.menu.server.on_left(play.room?);
        None
    }

    // Going from server to server

    pub fn on_hosting(&mut self, address: Address, role: Role) {
        self.change_server(Some(Invitation::Host(address)));
        self.join(Target::public(MAIN_ROOM), RoomOptions::default(), role);
    }

    pub fn is_hosting(&self) -> bool {
        matches!(self.invitation, Some(Invitation::Host(_)))
    }

    /// False once the player has given it up.
    pub fn is_dialling(&self) -> bool {
        matches!(&self.menu.page, Some(Page::Join(form)) if form.dialling.is_some())
    }

    pub fn on_dialled(&mut self, address: Address) {
        let Some(Page::Join(form)) = &mut self.menu.page else {
            return;
        };
        let Some(destination) = form.dialling.take() else {
            return;
        };
        self.change_server(Some(Invitation::Client(address)));
        let options = destination.settings.options();
        match destination.target() {
            Some(room) => self.join(room, options, destination.role()),
            None => self.join_anywhere(options, destination.role()),
        };
    }

    pub fn on_dial_failed(&mut self, error: &anyhow::Error) {
        if let Some(Page::Join(form)) = &mut self.menu.page {
            form.on_failed(error);
        }
        self.show_error(error);
    }

    fn go_offline(&mut self) -> Effect {
        self.change_server(None);
        Effect::GoOffline
    }

    fn change_server(&mut self, invitation: Option<Invitation>) {
        self.came_by_menu = invitation.is_some();
        self.menu.on_server_changed(invitation.is_some());
        self.invitation = invitation;
        self.code_answer = None;
        self.play = None;
        self.waiting_room = None;
    }

    // What servers say

    pub fn handle_event(&mut self, link: LinkId, event: Event) -> Option<Effect> {
        if self
            .waiting_room
            .as_ref()
            .is_some_and(|room| room.link == link)
        {
            return self.handle_event_in_waiting_room(event);
        }
        let play = self.play.as_mut()?;
        if play.link != link {
            play.handle_event_for_second(event);
            return None;
        }
        let has_just_joined = play.room.is_none() && matches!(event, Event::Joined(_));
        let was_refused = matches!(event, Event::NotJoined(_));
        match play.handle_event(event) {
            Err(error) if was_refused => self.on_join_failed(&error),
            Err(error) => Some(self.on_link_lost(error)),
            Ok(()) if has_just_joined => {
                // Kept until now, in case the server refused what was in it.
                self.menu.page = None;
                self.remember_server()
            }
            Ok(()) if self.once && play.game.as_ref()?.snapshot.your_run_is_over() => {
                Some(self.quit())
            }
            Ok(()) => self.remember_beaten_bots(),
        }
    }

    fn handle_event_in_waiting_room(&mut self, event: Event) -> Option<Effect> {
        let room = self.waiting_room.as_mut()?;
        let was_in_line = room.is_in_line();
        if let Err(error) = room.handle_event(event) {
            return Some(self.on_link_lost(error));
        }
        let why = match (was_in_line, room.is_in_line()) {
            (true, false) => "You have a seat",
            (false, _) if !room.is_alone() => "Someone has joined you",
            _ => return None,
        };
        room.on_called_back(why);
        self.play = self.waiting_room.take();
        None
    }

    fn on_link_lost(&mut self, error: anyhow::Error) -> Effect {
        if !self.came_by_menu {
            return Effect::Quit(Err(error));
        }
        let effect = self.go_offline();
        self.show_error(&error);
        effect
    }

    pub fn on_join_failed(&mut self, error: &anyhow::Error) -> Option<Effect> {
        let play = std::mem::replace(&mut self.play, self.waiting_room.take())?;
        if needs_code(error) {
            self.code_prompt = Some(CodePrompt {
                request: play.request,
                typed: Default::default(),
                problem: error.to_string(),
            });
            return None;
        }
        let is_server_gone = self.came_by_menu && snake_cli::refusal_reason(error).is_none();
        let effect = (play.is_hosting() || is_server_gone).then(|| self.go_offline());
        self.show_error(error);
        effect
    }

    /// For the list that Join offers.
    fn remember_server(&mut self) -> Option<Effect> {
        let invitation @ Invitation::Client(_) = self.invitation.as_ref()? else {
            return None;
        };
        let room = self.play.as_ref()?.room.as_ref()?;
        let main = Name::sanitized(MAIN_ROOM);
        // A copy of `main` may be gone by then.
        let was_named = self.play.as_ref()?.request.overflow_seats == 0;
        let is_worth_naming = was_named && !room.settings.private;
        let command = invitation.command(if is_worth_naming { &room.name } else { &main }, false);
        let (_program, arguments) = command.split_once(' ')?;
        let recent = vec![arguments.into()];
        let is_new = !self.menu.remembered.recent.starts_with(&recent);
        is_new.then(|| {
            self.remember(Preferences {
                recent,
                ..Preferences::default()
            })
        })
    }

    fn remember_beaten_bots(&mut self) -> Option<Effect> {
        let play = self.play.as_mut()?;
        let snapshot = &play.game.as_ref()?.snapshot;
        let game = SoloGame::of(snapshot)?;
        let level = play.room.as_ref()?.settings.bot_level;
        if !self.menu.unbeaten(game).contains(&level) || !game.is_beaten_in(snapshot) {
            return None;
        }
        play.show_notice(match solo_games::levels_above(Some(level)) {
            [next, ..] => format!("You have beaten the {level} bots! The menu offers {next} ones"),
            [] => format!("You have beaten the {level} bots, and there are none better!"),
        });
        Some(self.remember(Preferences {
            beaten: [(game.title.into(), level)].into(),
            ..Preferences::default()
        }))
    }

    fn remember(&mut self, choice: Preferences) -> Effect {
        let remembered = std::mem::take(&mut self.menu.remembered);
        self.menu.remembered = remembered.updated(choice.clone());
        Effect::Remember(choice)
    }

    fn name_code(&self) -> Option<NameCode> {
        match &self.code_answer {
            Some(Answer::Code(code)) => Some(code.clone()),
            Some(Answer::WithoutCode) | None => None,
        }
    }

    pub fn on_protected(&mut self, ProtectedName { code, problem }: ProtectedName) {
        let mut text = narration::describe_protection(&self.menu.name, &code);
        if problem.is_some() {
            text += ". This device could not remember it";
        }
        self.code_answer = Some(Answer::Code(code));
        self.show_notice(text);
    }

    pub fn on_matches(&mut self, matches: List<FinishedMatch>) {
        if let Some(Page::Matches(page)) = &mut self.menu.page {
            page.matches = Some(matches.rows);
            page.selected = 0;
            self.menu.notice = matches.notice.map(|text| text.to_string());
        }
    }

    pub fn on_standings(&mut self, standings: List<Standing>) {
        if let Some(Page::Standings(page)) = &mut self.menu.page {
            page.show(standings.rows, &self.menu.name);
            self.menu.notice = standings.notice.map(|text| text.to_string());
        }
    }

    /// False offline, and for the host, whose server is in this process.
    pub fn is_across_a_network(&self) -> bool {
        self.invitation.is_some() && !self.is_hosting()
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.show_notice(name_settings(format_args!("{error:#}"), ""));
    }

    /// On whichever screen is up.
    pub fn show_notice(&mut self, text: String) {
        match &mut self.play {
            Some(play) => play.show_notice(text),
            None => self.menu.notice = Some(text),
        }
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
