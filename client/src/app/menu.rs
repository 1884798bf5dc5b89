//! The menu: solo games, their settings, and a server's rooms and lists.

use snake_protocol::{
    Colour, Direction, Listing, Mode, Name, Role, RoomInfo, RoomOptions, Score, Settings,
    StandingsQuery, Target,
    settings::{BOT_LEVEL, MAP, RoomLimits, SIZE, Setting, SettingsForm, TICK_MS, WRAP},
};
use strum::VariantArray;

use super::{
    choices::{Step, cycle, step_setting},
    pages::{MatchesPage, Page, StandingsPage},
    room_form::RoomForm,
};
use crate::{
    key::{Key, Keymap},
    link::RoomList,
    preferences::Preferences,
    snapshot::Snapshot,
    theme::{Appearance, Theme},
};

pub struct SoloGame {
    pub title: &'static str,
    pub description: &'static str,
    mode: Mode,
    bots: u16,
}

impl SoloGame {
    /// The one that is being played, if any is.
    pub fn of(snapshot: &Snapshot) -> Option<&'static Self> {
        let has_rivals = snapshot.players.len() > 1;
        let games = SOLO_GAMES.iter();
        let in_this_mode = games.filter(|game| snapshot.solo && game.mode == snapshot.mode);
        in_this_mode.max_by_key(|game| (game.bots > 0) == has_rivals)
    }
}

/// In the order of their number keys.
pub static SOLO_GAMES: &[SoloGame] = &[
    SoloGame {
        title: "Speed",
        description: "every fruit makes it faster",
        mode: Mode::Speed,
        bots: 0,
    },
    SoloGame {
        title: "Stone",
        description: "every fruit drops two stones",
        mode: Mode::Stone,
        bots: 0,
    },
    SoloGame {
        title: "Classic",
        description: "just you and the fruit",
        mode: Mode::Classic,
        bots: 0,
    },
    SoloGame {
        title: "Arena",
        description: "share the board with bots",
        mode: Mode::Classic,
        bots: 4,
    },
    SoloGame {
        title: "Royale",
        description: "outlast bots as walls close",
        mode: Mode::Royale,
        bots: 3,
    },
    SoloGame {
        title: "Feast",
        description: "crashed snakes turn to fruit",
        mode: Mode::Feast,
        bots: 5,
    },
    SoloGame {
        title: "Trail",
        description: "light cycles: box the bots in",
        mode: Mode::Trail,
        bots: 3,
    },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuRow {
    /// With its index in [`SOLO_GAMES`].
    Game(usize),
    Setting(&'static Setting),
    Theme,
    Motion,
    Colour,
    /// With its index in [`Menu::rooms`].
    Room(usize),
    NewRoom,
    Matches,
    Standings,
    Protect,
}

pub enum MenuAction {
    Join {
        room: Target,
        options: RoomOptions,
        role: Role,
    },
    MakeRoom(Target, RoomOptions),
    ListMatches {
        private_room: Option<Name>,
    },
    ListStandings(StandingsQuery),
    Protect,
    /// The one setting that was changed.
    Remember(Preferences),
    Quit,
}

pub struct Menu {
    pub selected: MenuRow,
    /// For games and rooms started from here, but for their mode, seats and bots.
    pub settings: Settings,
    pub appearance: Appearance,
    /// None takes whichever is free.
    pub colour: Option<Colour>,
    /// From the command line, in place of each game's own number.
    bots: Option<u16>,
    /// An embedded server has no rooms to show, since nobody else could join them.
    pub online: bool,
    pub rooms: Vec<Listing>,
    /// The room just left, to be selected when the list comes.
    came_from: Option<Name>,
    /// The last that was visited. Its matches are listed only for those who name it.
    private_room: Option<Name>,
    /// Private or not.
    last_match_room: Option<Name>,
    protects_names: bool,
    /// The server is new enough.
    has_matches: bool,
    pub scores: Vec<Score>,
    /// While there is one, it is shown in place of the rest.
    pub page: Option<Page>,
    pub notice: Option<String>,
}

impl Menu {
    pub fn new(
        options: &RoomOptions,
        remembered: Preferences,
        appearance: Appearance,
        online: bool,
    ) -> Self {
        let remembered_options = RoomOptions {
            tick_ms: remembered.tick_ms,
            size: remembered.size,
            wrap: remembered.wrap,
            bot_level: remembered.bot_level,
            ..RoomOptions::default()
        };
        let remembered_map = RoomOptions {
            map: remembered
                .map
                .filter(|map| map.layout().is_some() && options.size.is_none()),
            ..RoomOptions::default()
        };
        let mut settings = Settings::default();
        for layer in [&remembered_options, &remembered_map, options] {
            settings = layer.applied_to(&settings);
        }
        let asked_for = SOLO_GAMES
            .iter()
            .position(|game| options.mode.as_ref() == Some(&game.mode));
        Self {
            selected: MenuRow::Game(asked_for.unwrap_or(0)),
            settings,
            appearance,
            colour: remembered.colour,
            bots: options.bots,
            online,
            rooms: Vec::new(),
            came_from: None,
            private_room: None,
            has_matches: true,
            last_match_room: None,
            protects_names: false,
            scores: Vec::new(),
            page: None,
            notice: None,
        }
    }

    pub fn rows(&self) -> Vec<MenuRow> {
        let mut rows: Vec<MenuRow> = (0..SOLO_GAMES.len()).map(MenuRow::Game).collect();
        rows.push(MenuRow::Colour);
        rows.extend([&BOT_LEVEL, &MAP, &TICK_MS, &SIZE, &WRAP].map(MenuRow::Setting));
        rows.push(MenuRow::Theme);
        if self.appearance.theme == Theme::Smooth {
            rows.push(MenuRow::Motion);
        }
        if self.online {
            rows.extend((0..self.rooms.len()).map(MenuRow::Room));
            rows.push(MenuRow::NewRoom);
        }
        if self.online && self.has_matches {
            rows.extend([MenuRow::Matches, MenuRow::Standings]);
        }
        if self.protects_names {
            rows.push(MenuRow::Protect);
        }
        rows
    }

    /// The high scores of the selected game or room, best first. None on any other row.
    pub fn selected_scores(&self) -> Option<impl Iterator<Item = &Score>> {
        let settings = match self.selected {
            MenuRow::Game(index) => Settings {
                solo: true,
                bots: self.bots_for(&SOLO_GAMES[index]),
                ..self.settings_for(&SOLO_GAMES[index].mode)
            },
            MenuRow::Room(index) => self.rooms[index].settings.clone(),
            _ => return None,
        };
        let table = settings.score_table();
        Some(self.scores.iter().filter(move |score| score.table == table))
    }

    pub fn on_left(&mut self, room: RoomInfo) {
        if room.settings.has_matches() && !room.settings.solo {
            self.last_match_room = Some(room.name.clone());
        }
        if !room.settings.private {
            self.came_from = Some(room.name);
        } else if !room.settings.solo {
            self.private_room = Some(room.name);
        }
    }

    /// The selection stays on its room as others come and go.
    pub fn set_rooms(&mut self, list: RoomList) {
        self.has_matches = list.version.has_matches();
        self.protects_names = list.protects_names;
        let rooms = list.rooms;
        let row_of = |name: &Name| {
            rooms
                .iter()
                .position(|room| room.name == *name)
                .map(MenuRow::Room)
        };
        if let MenuRow::Room(index) = self.selected {
            self.selected = row_of(&self.rooms[index].name).unwrap_or(MenuRow::NewRoom);
        }
        if let Some(name) = self.came_from.take()
            && let Some(row) = row_of(&name)
        {
            self.selected = row;
        }
        self.rooms = rooms;
    }

    pub fn handle_key(&mut self, key: Key, keymap: Keymap) -> Option<MenuAction> {
        self.notice = None;
        self.came_from = None;
        if self.page.is_some() {
            return self.handle_page_key(key, keymap);
        }
        match keymap.translate(key) {
            Key::Char('q') | Key::Esc => Some(MenuAction::Quit),
            Key::Char(digit @ '1'..='9') => self.start_game(digit as usize - '1' as usize),
            Key::Char('v') => self.join_selected_room(Role::Spectator),
            Key::Char('n') => self.choose(MenuRow::NewRoom),
            Key::Char('m') => self.choose(MenuRow::Matches),
            Key::Char('t') => self.choose(MenuRow::Standings),
            // It cannot be undone, so its key only leads to it.
            Key::Char('p') if self.protects_names => {
                self.selected = MenuRow::Protect;
                None
            }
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
        match row {
            MenuRow::Game(index) => self.start_game(index),
            MenuRow::Setting(_) | MenuRow::Theme | MenuRow::Motion | MenuRow::Colour => {
                self.change_setting(Step::Next)
            }
            MenuRow::Room(_) => self.join_selected_room(Role::Person),
            MenuRow::NewRoom => {
                let form = RoomForm::new(self.settings.clone(), self.has_matches);
                self.page = Some(Page::NewRoom(form));
                None
            }
            MenuRow::Matches => {
                self.page = Some(Page::Matches(MatchesPage::default()));
                let private_room = self.private_room.clone();
                Some(MenuAction::ListMatches { private_room })
            }
            MenuRow::Standings => {
                let page = StandingsPage::new(self.last_match_room.clone());
                let query = page.query();
                self.page = Some(Page::Standings(page));
                Some(MenuAction::ListStandings(query))
            }
            MenuRow::Protect => Some(MenuAction::Protect),
        }
    }

    fn move_selection(&mut self, step: Step) -> Option<MenuAction> {
        self.selected = cycle(&self.rows(), &self.selected, step);
        None
    }

    fn start_game(&mut self, index: usize) -> Option<MenuAction> {
        let game = SOLO_GAMES.get(index)?;
        self.selected = MenuRow::Game(index);
        let options = RoomOptions {
            seats: None,
            bots: Some(self.bots_for(game)),
            ..self.settings_for(&game.mode).into()
        };
        Some(MenuAction::Join {
            room: Target::Solo,
            options,
            role: Role::Person,
        })
    }

    fn bots_for(&self, game: &SoloGame) -> u16 {
        let seats_for_bots = self.settings.max_seats() - 1;
        self.bots.unwrap_or(game.bots.min(seats_for_bots))
    }

    fn join_selected_room(&self, role: Role) -> Option<MenuAction> {
        let MenuRow::Room(index) = self.selected else {
            return None;
        };
        let room = Target::Shared {
            name: self.rooms[index].name.clone(),
            private: false,
        };
        Some(MenuAction::Join {
            room,
            options: RoomOptions::default(),
            role,
        })
    }

    fn settings_for(&self, mode: &Mode) -> Settings {
        // Speed starts at twice its tick, so half of the pace makes it start at the pace.
        let shortest_tick = *self.limits().tick_ms.start();
        let tick_ms = match mode {
            Mode::Speed => (self.settings.tick_ms / 2).max(shortest_tick),
            _ => self.settings.tick_ms,
        };
        Settings {
            mode: mode.clone(),
            tick_ms,
            wrap: self.settings.wrap && mode.allows_wrap(),
            ..self.settings.clone()
        }
    }

    fn change_setting(&mut self, step: Step) -> Option<MenuAction> {
        let mut changed = Preferences::default();
        match self.selected {
            MenuRow::Setting(setting) => {
                self.step_setting(setting, step);
                let chosen = &self.settings;
                changed.tick_ms = (*setting == TICK_MS).then_some(chosen.tick_ms);
                changed.size = (*setting == SIZE).then_some(chosen.size);
                changed.wrap = (*setting == WRAP).then_some(chosen.wrap);
                changed.bot_level = (*setting == BOT_LEVEL).then_some(chosen.bot_level);
                // Choosing a size takes the map away.
                let changes_map = *setting == MAP || *setting == SIZE;
                changed.map = changes_map.then(|| chosen.map_or_none());
            }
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

    /// The menu's settings are for any game, whatever mode the command line has named.
    fn step_setting(&mut self, setting: &Setting, step: Step) {
        let for_any_mode = Settings {
            mode: Mode::default(),
            ..self.settings.clone()
        };
        let mut form = SettingsForm::for_new_room(for_any_mode, self.limits());
        step_setting(&mut form, setting, step);
        self.settings = Settings {
            // A new room's form fits these to its own board.
            seats: self.settings.seats,
            ..form.settings()
        };
    }

    fn limits(&self) -> &'static RoomLimits {
        RoomLimits::of(!self.online)
    }

    fn handle_page_key(&mut self, key: Key, keymap: Keymap) -> Option<MenuAction> {
        match (self.page.as_mut()?, keymap.translate(key)) {
            (_, Key::Esc) => self.page = None,
            // Its letters are text.
            (Page::NewRoom(form), _) => match use_form(form, key) {
                Ok(action) => return action,
                Err(why) => self.notice = Some(why),
            },
            (_, Key::Char('q' | 'm' | 't')) => self.page = None,
            (Page::Matches(page), key) => page.handle_key(key),
            (Page::Standings(page), key) => {
                return page.handle_key(key).map(MenuAction::ListStandings);
            }
        }
        None
    }
}

/// The error is a notice for the player.
fn use_form(form: &mut RoomForm, key: Key) -> Result<Option<MenuAction>, String> {
    if key != Key::Enter {
        return form.edit(key).map_or(Ok(None), Err);
    }
    let (room, options) = form.submit().map_err(|why| why.0)?;
    Ok(Some(MenuAction::MakeRoom(room, options)))
}
