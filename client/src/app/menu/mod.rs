//! The menu: the ways to play, who is playing, a server's rooms and lists, and the settings.

mod game_setup;
mod server_lists;
pub mod solo_games;

use snake_protocol::{
    BotLevel, Colour, Direction, Mode, Name, Role, RoomOptions, Score, Target,
    settings::{BOT_LEVEL, MAP, RoomLimits, SIZE, Setting, TICK_MS, WRAP},
};
use strum::VariantArray;

use super::{
    appearance::{Appearance, Theme},
    choices::{Step, cycle},
    forms::{
        Form,
        join::JoinForm,
        lists::{MatchesPage, StandingsPage},
        name::NameForm,
        room::RoomForm,
    },
    options::AppOptions,
    preferences::Preferences,
};
use crate::{
    input::key::{Key, Keymap},
    link::RoomList,
};
use game_setup::GameSetup;
use server_lists::ServerLists;
use solo_games::{BRAWL, SOLO_GAMES, SoloGame, levels_above};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuRow {
    Play,
    Host,
    Join,
    Name,
    SecondPlayer,
    /// Whether two players have bots beside them.
    Bots,
    /// A room's row has its index among the server's rooms.
    Room(usize),
    NewRoom,
    Matches,
    Standings,
    Protect,
    Colour,
    Setting(&'static Setting),
    Theme,
    Motion,
}

pub enum MenuAction {
    Join {
        room: Target,
        options: RoomOptions,
        role: Role,
    },
    Host(RoomOptions),
    Open(Form),
    Protect,
    /// The preferences hold only the setting that was changed.
    Remember(Preferences),
    Quit,
}

pub struct Menu {
    pub selected: MenuRow,
    /// The game that Play starts, as an index in [`SOLO_GAMES`].
    pub game: usize,
    pub name: Name,
    pub setup: GameSetup,
    pub appearance: Appearance,
    /// Without a colour, the player takes whichever is free.
    pub colour: Option<Colour>,
    pub can_change_server: bool,
    pub remembered: Preferences,
    pub server: ServerLists,
}

impl Menu {
    pub fn new(name: Name, options: &AppOptions, remembered: Preferences) -> Self {
        let is_asked_for = |game: &SoloGame| options.room.mode.as_ref() == Some(&game.mode);
        Self {
            selected: MenuRow::Play,
            game: SOLO_GAMES.iter().position(is_asked_for).unwrap_or(BRAWL),
            name,
            setup: GameSetup::new(options, &remembered),
            appearance: options.appearance(&remembered),
            colour: options.colour.or(remembered.colour),
            can_change_server: options.can_change_server,
            remembered,
            server: ServerLists::new(options.invitation.is_some()),
        }
    }

    pub fn rows(&self) -> Vec<MenuRow> {
        let server = &self.server;
        let mut rows = vec![MenuRow::Play];
        if self.can_change_server {
            rows.extend([MenuRow::Host, MenuRow::Join]);
        }
        rows.extend([MenuRow::Name, MenuRow::SecondPlayer]);
        if self.setup.second_player.is_some() {
            rows.push(MenuRow::Bots);
        }
        if server.is_online {
            rows.extend((0..server.rooms.len()).map(MenuRow::Room));
            rows.extend([MenuRow::NewRoom, MenuRow::Matches, MenuRow::Standings]);
        } else if self.can_change_server {
            // The matches that were hosted from here are in the same file as the offline scores.
            rows.extend([MenuRow::Standings, MenuRow::Matches]);
        }
        if server.protects_names {
            rows.push(MenuRow::Protect);
        }
        rows.push(MenuRow::Colour);
        rows.extend([&BOT_LEVEL, &MAP, &TICK_MS, &SIZE, &WRAP].map(MenuRow::Setting));
        rows.push(MenuRow::Theme);
        if self.appearance.theme == Theme::Smooth {
            rows.push(MenuRow::Motion);
        }
        rows
    }

    /// The high scores of the selected room, or else of Play's game, best first.
    pub fn selected_scores(&self) -> impl Iterator<Item = &Score> {
        let game = &SOLO_GAMES[self.game];
        let settings = match self.selected {
            MenuRow::Room(index) => self.server.rooms[index].settings.clone(),
            _ => self.setup.solo_settings(game),
        };
        let table = settings.score_table();
        self.server
            .scores
            .iter()
            .filter(move |score| score.table == table)
    }

    /// The levels of bot that are still to be beaten in a game, easiest first. That is done alone.
    pub fn unbeaten(&self, game: &SoloGame) -> &'static [BotLevel] {
        if game.bots == 0 || game.mode == Mode::Party || self.setup.second_player.is_some() {
            return &[];
        }
        levels_above(self.remembered.beaten.get(game.key).copied())
    }

    pub fn on_server_changed(&mut self, is_online: bool) {
        self.server = ServerLists::new(is_online);
        self.setup.limits = RoomLimits::of(!is_online);
        self.selected = MenuRow::Play;
    }

    /// The selection stays on its room as others come and go.
    pub fn set_rooms(&mut self, list: RoomList) {
        let server = &mut self.server;
        server.protects_names = list.protects_names;
        let row_of = |name: &Name| {
            let index = list.rooms.iter().position(|room| room.name == *name);
            index.map(MenuRow::Room)
        };
        if let MenuRow::Room(index) = self.selected {
            self.selected = row_of(&server.rooms[index].name).unwrap_or(MenuRow::NewRoom);
        }
        if let Some(name) = server.came_from.take()
            && let Some(row) = row_of(&name)
        {
            self.selected = row;
        }
        server.rooms = list.rooms;
    }

    pub fn handle_key(&mut self, key: Key, keymap: Keymap) -> Option<MenuAction> {
        self.server.came_from = None;
        // These two outrank the keys that steer.
        match key {
            Key::Char('h' | 'H') if self.can_change_server => return self.choose(MenuRow::Host),
            Key::Char('j' | 'J') if self.can_change_server => return self.choose(MenuRow::Join),
            _ => {}
        }
        match keymap.translate(key) {
            Key::Char('q') | Key::Esc => Some(MenuAction::Quit),
            Key::Char(digit @ '1'..='9') => self.start_game(digit as usize - '1' as usize),
            Key::Char('b') => self.take_on_next_level(),
            Key::Char('v') => self.join_selected_room(Role::Spectator),
            Key::Char('n') => self.choose(MenuRow::NewRoom),
            Key::Char('m') => self.choose(MenuRow::Matches),
            Key::Char('t') => self.choose(MenuRow::Standings),
            // It cannot be undone, so its key only leads to it.
            Key::Char('p') if self.server.protects_names => {
                self.selected = MenuRow::Protect;
                None
            }
            // An invitation needs no key before it.
            Key::Pasted(_) => self.choose(MenuRow::Join),
            Key::Arrow(Direction::Up) => self.move_selection(Step::Previous),
            Key::Arrow(Direction::Down) | Key::Tab => self.move_selection(Step::Next),
            Key::Arrow(Direction::Left) => self.change_setting(Step::Previous),
            Key::Arrow(Direction::Right) => self.change_setting(Step::Next),
            Key::Enter | Key::Char(' ') => self.choose(self.selected),
            _ => None,
        }
    }

    /// Nothing happens if the menu has no such row.
    fn choose(&mut self, row: MenuRow) -> Option<MenuAction> {
        self.selected = self.rows().into_iter().find(|&listed| listed == row)?;
        let open = |form| Some(MenuAction::Open(form));
        match row {
            MenuRow::Play => self.start_game(self.game),
            MenuRow::Host => Some(MenuAction::Host(self.setup.hosted_match())),
            MenuRow::Join => {
                let form = JoinForm::new(self.remembered.recent.clone());
                open(Form::Join(Box::new(form)))
            }
            MenuRow::Name => open(Form::Name(NameForm::new(false, Some(&self.name)))),
            MenuRow::SecondPlayer => open(Form::Name(NameForm::new(
                true,
                self.setup.second_player.as_ref(),
            ))),
            MenuRow::Bots
            | MenuRow::Setting(_)
            | MenuRow::Theme
            | MenuRow::Motion
            | MenuRow::Colour => self.change_setting(Step::Next),
            MenuRow::Room(_) => self.join_selected_room(Role::Person),
            MenuRow::NewRoom => {
                let form = RoomForm::new(self.setup.new_room());
                open(Form::NewRoom(form))
            }
            MenuRow::Matches => open(Form::Matches(MatchesPage {
                private_room: self.server.private_room.clone(),
                ..MatchesPage::default()
            })),
            MenuRow::Standings => {
                let page = StandingsPage::new(self.server.last_match_room.clone());
                open(Form::Standings(page))
            }
            MenuRow::Protect => Some(MenuAction::Protect),
        }
    }

    fn move_selection(&mut self, step: Step) -> Option<MenuAction> {
        self.selected = cycle(&self.rows(), &self.selected, step);
        None
    }

    fn start_game(&mut self, index: usize) -> Option<MenuAction> {
        let options = self.setup.options_for(SOLO_GAMES.get(index)?);
        self.selected = MenuRow::Play;
        self.game = index;
        Some(MenuAction::Join {
            room: Target::Solo,
            options,
            role: Role::Person,
        })
    }

    fn take_on_next_level(&mut self) -> Option<MenuAction> {
        self.setup.settings.bot_level = *self.unbeaten(&SOLO_GAMES[self.game]).first()?;
        self.start_game(self.game)
    }

    fn join_selected_room(&self, role: Role) -> Option<MenuAction> {
        let MenuRow::Room(index) = self.selected else {
            return None;
        };
        let room = Target::Shared {
            name: self.server.rooms[index].name.clone(),
            private: false,
        };
        Some(MenuAction::Join {
            room,
            options: RoomOptions::default(),
            role,
        })
    }

    fn change_setting(&mut self, step: Step) -> Option<MenuAction> {
        let mut changed = Preferences::default();
        match self.selected {
            MenuRow::Play => {
                let indices = Vec::from_iter(0..SOLO_GAMES.len());
                self.game = cycle(&indices, &self.game, step);
                return None;
            }
            MenuRow::SecondPlayer => {
                let is_off = self.setup.second_player.is_none();
                self.setup.second_player = is_off.then(|| Name::sanitized("guest"));
                return None;
            }
            MenuRow::Bots => {
                self.setup.has_bots = !self.setup.has_bots;
                return None;
            }
            MenuRow::Setting(setting) => changed = self.setup.step(setting, step),
            MenuRow::Theme => {
                self.appearance.theme = cycle(Theme::VARIANTS, &self.appearance.theme, step);
                changed.theme = Some(self.appearance.theme);
            }
            MenuRow::Motion => {
                self.appearance.has_motion = !self.appearance.has_motion;
                changed.motion = Some(self.appearance.has_motion);
            }
            MenuRow::Colour => {
                let last = Colour::ALL[Colour::ALL.len() - 1];
                self.colour = Some(cycle(Colour::ALL, &self.colour.unwrap_or(last), step));
                changed.colour = self.colour;
            }
            _ => return None,
        }
        Some(MenuAction::Remember(changed))
    }
}
