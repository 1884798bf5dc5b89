//! The screens as a state machine: a key or an event goes in, and perhaps an effect comes out.
//! Nothing here does any I/O, knows the time, or draws.

pub mod appearance;
mod choices;
mod effect;
pub mod flags;
pub mod forms;
pub mod game;
mod invitation;
pub mod menu;
mod options;
pub mod playing;
pub mod preferences;

use std::mem::{replace, take};

use snake_cli::Address;
use snake_protocol::{
    FinishedMatch, Join, MAIN_ROOM, Name, NameClaim, NameCode, Reason, Role, RoomOptions, Standing,
    Target, settings::name_settings,
};

use crate::{
    input::key::{Key, Keymap},
    link::{Event, LinkId, List, ProtectedName},
};
use forms::{
    Form, FormAction,
    claim::ClaimPrompt,
    code::{Answer, CodePrompt},
};
use game::narration;
use menu::{
    Menu, MenuAction, MenuRow,
    solo_games::{self, BRAWL, SOLO_GAMES, SoloGame},
};
use playing::{
    keys::{self, PlayAction},
    local_player::LocalPlayer,
};
use preferences::Preferences;

pub use effect::Effect;
pub use game::{
    camera::Camera,
    game_view::{GameView, News, Wreck},
    prediction::{Prediction, Predictor},
};
pub use invitation::Invitation;
pub use options::AppOptions;
pub use playing::screen::Playing;

#[derive(Default)]
pub enum Screen {
    #[default]
    Menu,
    Form(Form),
    Playing(Box<Playing>),
}

impl Screen {
    pub fn playing(&self) -> Option<&Playing> {
        match self {
            Self::Playing(playing) => Some(playing),
            Self::Menu | Self::Form(_) => None,
        }
    }

    pub fn playing_mut(&mut self) -> Option<&mut Playing> {
        match self {
            Self::Playing(playing) => Some(playing),
            Self::Menu | Self::Form(_) => None,
        }
    }
}

pub struct App {
    pub screen: Screen,
    /// Where leaving a game leads: the menu, a form whose request may yet be refused, or a room in
    /// which the player is waiting while they play bots.
    behind: Screen,
    /// The menu keeps its choices while other screens are up.
    pub menu: Menu,
    /// The menu or a form shows this until the next key.
    pub notice: Option<String>,
    /// What the player has said when asked for their name's code. They are asked only once.
    code_answer: Option<Answer>,
    /// An offline server has no invitation.
    invitation: Option<Invitation>,
    /// The server was not named on the command line, so leaving it does not end the program.
    pub came_by_menu: bool,
    next_link: LinkId,
    /// This private room stood in for a solo one, so the menu has no reason to remember it.
    room_for_two: Option<Name>,
    pub keymap: Keymap,
    pub once: bool,
}

impl App {
    pub fn new(name: Name, options: AppOptions, remembered: Preferences) -> Self {
        Self {
            screen: Screen::Menu,
            behind: Screen::Menu,
            menu: Menu::new(name, &options, remembered),
            notice: None,
            code_answer: None,
            invitation: options.invitation,
            came_by_menu: false,
            next_link: LinkId::default(),
            room_for_two: None,
            keymap: options.keymap,
            once: options.once,
        }
    }

    /// The links that there should be, each with the request that opens it.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Join)> {
        let screens = [&self.screen, &self.behind].into_iter();
        screens.filter_map(Screen::playing).flat_map(Playing::links)
    }

    // Keys

    pub fn handle_key(&mut self, key: Key) -> Vec<Effect> {
        if key == Key::Interrupt
            && self
                .screen
                .playing_mut()
                .is_some_and(Playing::ask_before_quitting)
        {
            return Vec::new();
        }
        if matches!(key, Key::Interrupt | Key::Terminate) {
            return vec![self.quit()];
        }
        self.notice = None;
        match &mut self.screen {
            Screen::Menu => {
                let action = self.menu.handle_key(key, self.keymap);
                Vec::from_iter(action.and_then(|action| self.obey_menu(action, key)))
            }
            Screen::Form(form) => {
                let action = form.handle_key(key, self.keymap);
                let action = action.unwrap_or_else(|why| Some(FormAction::Tell(why.0)));
                Vec::from_iter(action.and_then(|action| self.obey_form(action)))
            }
            Screen::Playing(playing) => {
                let actions = keys::handle_key(playing, key, self.keymap).into_iter();
                actions
                    .filter_map(|action| self.obey_game(action))
                    .collect()
            }
        }
    }

    fn obey_menu(&mut self, action: MenuAction, key: Key) -> Option<Effect> {
        match action {
            MenuAction::Join {
                room,
                options,
                role,
            } => {
                self.join(room, options, role);
                None
            }
            MenuAction::Open(form) => {
                let question = form.question();
                self.screen = Screen::Form(form);
                if let Key::Pasted(_) = key {
                    self.handle_key(key);
                }
                question
            }
            MenuAction::Host(options) => Some(Effect::Host(options)),
            MenuAction::Remember(choice) => Some(self.remember(choice)),
            MenuAction::Protect => Some(Effect::Protect(self.menu.name.clone(), self.name_code())),
            MenuAction::Quit if self.came_by_menu => Some(self.go_offline()),
            MenuAction::Quit => Some(self.quit()),
        }
    }

    fn obey_form(&mut self, action: FormAction) -> Option<Effect> {
        match action {
            FormAction::Close => self.screen = Screen::Menu,
            FormAction::Tell(text) => self.notice = Some(text),
            FormAction::Rename(name) => {
                self.return_to_play_row();
                self.menu.name = name.clone();
                self.code_answer = None;
                return Some(self.remember(Preferences {
                    name: Some(name),
                    ..Preferences::default()
                }));
            }
            FormAction::RenameSecondPlayer(name) => {
                self.return_to_play_row();
                self.menu.setup.second_player = name;
            }
            FormAction::MakeRoom(room, options) => {
                let request = self.request(room, options, Role::Person);
                self.enter(Join {
                    must_be_new: true,
                    ..request
                });
            }
            FormAction::Answer(answer, refused) => {
                self.code_answer = Some(answer);
                self.go_back();
                let request = self.request(refused.room, refused.options, refused.role);
                self.enter(Join {
                    overflow_seats: refused.overflow_seats,
                    ..request
                });
            }
            FormAction::Claim(request) => {
                self.go_back();
                self.enter(*request);
            }
            FormAction::Perform(effect) => return Some(effect),
        }
        None
    }

    fn return_to_play_row(&mut self) {
        self.screen = Screen::Menu;
        self.menu.selected = MenuRow::Play;
    }

    fn obey_game(&mut self, action: PlayAction) -> Option<Effect> {
        match action {
            PlayAction::Send(player, intent) => {
                let link = self.screen.playing()?.players[player].link;
                Some(Effect::Send(link, intent))
            }
            PlayAction::PlayBots => self.play_bots_meanwhile(),
            PlayAction::FindSeat => {
                self.go_back();
                self.join_anywhere(RoomOptions::default(), Role::Person);
                None
            }
            PlayAction::OfferNextAddress => Some(Effect::OfferNextAddress),
            PlayAction::Leave => self.leave_room(),
            PlayAction::Quit => Some(self.quit()),
        }
    }

    // Going from room to room

    /// Opens the game's screen, and returns the request that will fill it.
    pub fn join(&mut self, room: Target, options: RoomOptions, role: Role) -> Join {
        self.enter(self.request(room, options, role))
    }

    /// This join is for someone who has named no room, and will take a seat in any copy of `main`.
    pub fn join_anywhere(&mut self, options: RoomOptions, role: Role) -> Join {
        self.enter(Join {
            overflow_seats: 1 + u8::from(self.partner(role).is_some()),
            ..self.request(Target::public(MAIN_ROOM), options, role)
        })
    }

    fn request(&self, room: Target, options: RoomOptions, role: Role) -> Join {
        Join {
            options,
            colour: self.menu.colour,
            name_code: self.name_code(),
            can_ask_for_code: !matches!(self.code_answer, Some(Answer::WithoutCode)),
            name_claim: NameClaim::Ask,
            ..Join::new(self.menu.name.clone(), role, room)
        }
    }

    fn partner(&self, role: Role) -> Option<Name> {
        let name = self.menu.setup.second_player.clone();
        name.filter(|_| role == Role::Person)
    }

    fn enter(&mut self, mut request: Join) -> Join {
        let partner = self.partner(request.role);
        if request.room == Target::Solo && partner.is_some() {
            // A solo room takes only one connection.
            let name = Name::sanitized(&format!("two-{:06x}", rand::random_range(0..1 << 24)));
            self.room_for_two = Some(name.clone());
            request.room = Target::Shared {
                name,
                private: true,
            };
        }
        let partners = partner.map(|name| Join::new(name, request.role, request.room.clone()));
        let requests = [request.clone()].into_iter().chain(partners);
        let players = requests.map(|request| LocalPlayer::new(self.new_link(), request));
        let playing = Playing::new(players.collect(), self.invitation.clone());
        self.behind = replace(&mut self.screen, Screen::Playing(Box::new(playing)));
        request
    }

    /// Returns the screen that has been left.
    fn go_back(&mut self) -> Screen {
        replace(&mut self.screen, take(&mut self.behind))
    }

    fn new_link(&mut self) -> LinkId {
        let link = self.next_link;
        self.next_link.0 += 1;
        link
    }

    fn play_bots_meanwhile(&mut self) -> Option<Effect> {
        let until = if self.screen.playing()?.is_in_line() {
            "you have a seat"
        } else {
            "someone joins"
        };
        // The second player has been turned away, or the first would not be alone.
        self.menu.setup.second_player = None;
        let options = self.menu.setup.options_for(&SOLO_GAMES[BRAWL]);
        self.join(Target::Solo, options, Role::Person);
        let play = self.screen.playing_mut()?;
        play.is_pastime = true;
        play.show_notice(format!("You will be taken back as soon as {until}"));
        None
    }

    fn leave_room(&mut self) -> Option<Effect> {
        if self.once && self.behind.playing().is_none() {
            return Some(self.quit());
        }
        let Screen::Playing(play) = self.go_back() else {
            return None;
        };
        if play.is_hosting() {
            return Some(self.go_offline());
        }
        let room = play.room?;
        if !play.is_pastime && self.room_for_two.as_ref() != Some(&room.name) {
            self.menu.server.on_left(room);
        }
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

    /// Whether the Join form is waiting for a server, and the player has not given it up.
    pub fn is_dialling(&self) -> bool {
        matches!(&self.screen, Screen::Form(Form::Join(form)) if form.dialling.is_some())
    }

    pub fn on_dialled(&mut self, address: Address) {
        let Screen::Form(Form::Join(form)) = &mut self.screen else {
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
        if let Screen::Form(Form::Join(form)) = &mut self.screen {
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
        while self.screen.playing().is_some() {
            self.go_back();
        }
    }

    // What servers say

    pub fn handle_event(&mut self, link: LinkId, event: Event) -> Option<Effect> {
        if self
            .behind
            .playing()
            .is_some_and(|room| room.first().link == link)
        {
            return self.handle_event_in_waiting_room(link, event);
        }
        let play = self.screen.playing_mut()?;
        let has_just_joined = play.room.is_none() && matches!(event, Event::Joined(_));
        let has_new_settings = matches!(event, Event::Joined(_));
        let was_refused = matches!(event, Event::NotJoined(_));
        match play.handle_event(link, event) {
            Err(error) if was_refused => self.on_join_failed(&error),
            Err(error) => Some(self.on_link_lost(error)),
            Ok(()) if has_just_joined => {
                // A form was kept until now, in case the server refused what was in it.
                if let Screen::Form(_) = self.behind {
                    self.behind = Screen::Menu;
                }
                self.remember_server()
                    .or_else(|| self.remember_hosted_match())
            }
            Ok(()) if has_new_settings => self.remember_hosted_match(),
            Ok(()) if self.once && play.snapshot()?.your_run_is_over() => Some(self.quit()),
            Ok(()) => self.remember_beaten_bots(),
        }
    }

    fn handle_event_in_waiting_room(&mut self, link: LinkId, event: Event) -> Option<Effect> {
        let room = self.behind.playing_mut()?;
        let was_in_line = room.is_in_line();
        if let Err(error) = room.handle_event(link, event) {
            return Some(self.on_link_lost(error));
        }
        let why = match (was_in_line, room.is_in_line()) {
            (true, false) => "You have a seat",
            (false, _) if !room.is_alone() => "Someone has joined you",
            _ => return None,
        };
        room.on_called_back(why);
        self.go_back();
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

    /// Returns false unless the server's refusal of a join is a question for the player.
    pub fn put_any_question(&mut self, error: &anyhow::Error) -> bool {
        let Some(play) = self.screen.playing() else {
            return false;
        };
        let request = Box::new(play.first().request.clone());
        let form = match snake_cli::refusal_reason(error) {
            Some(Reason::NameCode) => Form::Code(CodePrompt {
                request,
                typed: Default::default(),
                problem: error.to_string(),
            }),
            Some(Reason::NameInUse) => Form::Claim(ClaimPrompt {
                request,
                question: error.to_string(),
            }),
            _ => return false,
        };
        self.screen = Screen::Form(form);
        true
    }

    fn on_join_failed(&mut self, error: &anyhow::Error) -> Option<Effect> {
        let was_hosting = self.screen.playing()?.is_hosting();
        if self.put_any_question(error) {
            return None;
        }
        self.go_back();
        let is_server_gone = self.came_by_menu && snake_cli::refusal_reason(error).is_none();
        let effect = (was_hosting || is_server_gone).then(|| self.go_offline());
        self.show_error(error);
        effect
    }

    /// Adds the server to the list that Join offers.
    fn remember_server(&mut self) -> Option<Effect> {
        let invitation @ Invitation::Client(_) = self.invitation.as_ref()? else {
            return None;
        };
        let play = self.screen.playing()?;
        let room = play.room.as_ref()?;
        let main = Name::sanitized(MAIN_ROOM);
        // A copy of `main` may be gone by then.
        let was_named = play.first().request.overflow_seats == 0;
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

    fn remember_hosted_match(&mut self) -> Option<Effect> {
        let play = self.screen.playing().filter(|play| play.is_hosting())?;
        let settings = &play.room.as_ref()?.settings;
        let choice = self.menu.setup.on_hosted(settings)?;
        Some(self.remember(choice))
    }

    fn remember_beaten_bots(&mut self) -> Option<Effect> {
        let play = self.screen.playing_mut()?;
        let snapshot = play.snapshot()?;
        let game = SoloGame::of(snapshot)?;
        let level = play.room.as_ref()?.settings.bot_level;
        if !self.menu.unbeaten(game).contains(&level) || !game.is_beaten_in(snapshot) {
            return None;
        }
        play.victory = Some(format!("You have beaten the {level} bots!"));
        play.show_notice(match solo_games::levels_above(Some(level)) {
            [next, ..] => format!("The menu now offers {next} bots"),
            [] => "There are no better bots".into(),
        });
        Some(self.remember(Preferences {
            beaten: [(game.key.into(), level)].into(),
            ..Preferences::default()
        }))
    }

    fn remember(&mut self, choice: Preferences) -> Effect {
        let remembered = take(&mut self.menu.remembered);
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
        if let Screen::Form(Form::Matches(page)) = &mut self.screen {
            page.matches = Some(matches.rows);
            page.selected = 0;
            self.notice = matches.notice.map(|text| text.to_string());
        }
    }

    pub fn on_standings(&mut self, standings: List<Standing>) {
        if let Screen::Form(Form::Standings(page)) = &mut self.screen {
            page.show(standings.rows, &self.menu.name);
            self.notice = standings.notice.map(|text| text.to_string());
        }
    }

    /// Offline and for the host, the server is in this process instead.
    pub fn is_across_a_network(&self) -> bool {
        self.invitation.is_some() && !self.is_hosting()
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.show_notice(name_settings(format_args!("{error:#}"), ""));
    }

    /// Shows it on whichever screen is up.
    pub fn show_notice(&mut self, text: String) {
        match self.screen.playing_mut() {
            Some(play) => play.show_notice(text),
            None => self.notice = Some(text),
        }
    }

    fn quit(&self) -> Effect {
        let game = self.screen.playing().and_then(|play| play.game.as_ref());
        let summary = match game {
            Some(game) if self.once => narration::run_summary(&game.snapshot, game.ending.as_ref()),
            _ => None,
        };
        Effect::Quit(Ok(summary))
    }
}
