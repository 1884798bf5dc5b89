//! The menu: solo games, their settings, and a server's rooms.

use snake_protocol::{
    BoardSize, Direction, Invalid, Listing, Mode, Name, Role, RoomOptions, Score, Settings, Target,
    limits::NAME_BYTES,
};
use strum::VariantArray;

use crate::{
    key::{Key, Keymap},
    preferences::Preferences,
    theme::Theme,
};

pub struct SoloGame {
    pub title: &'static str,
    pub description: &'static str,
    mode: Mode,
    bots: u16,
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
];

/// Ticks in milliseconds, and their names.
const PACES: [(u16, &str); 5] = [
    (200, "gentle"),
    (140, "easy"),
    (100, "normal"),
    (70, "fast"),
    (50, "wild"),
];
const SIZES: [BoardSize; 6] = [
    BoardSize::of(8, 8),
    BoardSize::of(14, 20),
    Settings::DEFAULT_SIZE,
    BoardSize::of(30, 45),
    BoardSize::of(45, 70),
    BoardSize::of(100, 100),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    /// With its index in [`SOLO_GAMES`].
    Game(usize),
    Pace,
    Size,
    Wrap,
    Theme,
    /// With its index in [`Menu::rooms`].
    Room(usize),
    NewRoom,
}

pub enum MenuAction {
    Join {
        room: Target,
        options: RoomOptions,
        role: Role,
    },
    /// The one setting that was changed.
    Remember(Preferences),
    Quit,
}

/// A room being named.
#[derive(Default)]
pub struct RoomForm {
    pub name: String,
    pub mode: Mode,
    pub private: bool,
}

pub struct Menu {
    pub selected: Row,
    /// For games and rooms started from here, but for their mode, seats and bots.
    pub settings: Settings,
    pub theme: Theme,
    /// From the command line, in place of each game's own number.
    bots: Option<u16>,
    /// An embedded server has no rooms to show, since nobody else could join them.
    pub online: bool,
    pub rooms: Vec<Listing>,
    /// The room just left, to be selected when the list comes.
    pub came_from: Option<Name>,
    pub scores: Vec<Score>,
    pub form: Option<RoomForm>,
    pub notice: Option<String>,
}

/// Which way to go through a list of choices.
#[derive(Clone, Copy)]
enum Step {
    Previous,
    Next,
}

impl Menu {
    pub fn new(options: &RoomOptions, theme: Theme, remembered: Preferences, online: bool) -> Self {
        let remembered = RoomOptions {
            tick_ms: remembered.tick_ms,
            size: remembered.size,
            wrap: remembered.wrap == Some(true),
            ..RoomOptions::default()
        };
        let remembered = remembered.applied_to(&Settings::default());
        let asked_for = SOLO_GAMES
            .iter()
            .position(|game| options.mode.as_ref() == Some(&game.mode));
        Self {
            selected: Row::Game(asked_for.unwrap_or(0)),
            settings: options.applied_to(&remembered),
            theme,
            bots: options.bots,
            online,
            rooms: Vec::new(),
            came_from: None,
            scores: Vec::new(),
            form: None,
            notice: None,
        }
    }

    pub fn rows(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = (0..SOLO_GAMES.len()).map(Row::Game).collect();
        rows.extend([Row::Pace, Row::Size, Row::Wrap, Row::Theme]);
        if self.online {
            rows.extend((0..self.rooms.len()).map(Row::Room));
            rows.push(Row::NewRoom);
        }
        rows
    }

    pub fn pace_name(&self) -> &'static str {
        let named = PACES
            .into_iter()
            .find(|&(tick_ms, _)| tick_ms == self.settings.tick_ms);
        named.map_or("custom", |(_, name)| name)
    }

    /// The high scores of the selected game or room, best first. None on any other row.
    pub fn selected_scores(&self) -> Option<impl Iterator<Item = &Score>> {
        let settings = match self.selected {
            Row::Game(index) => Settings {
                solo: true,
                bots: self.bots_for(&SOLO_GAMES[index]),
                ..self.settings_for(&SOLO_GAMES[index].mode)
            },
            Row::Room(index) => self.rooms[index].settings.clone(),
            _ => return None,
        };
        let table = settings.score_table();
        Some(self.scores.iter().filter(move |score| score.table == table))
    }

    /// The selection stays on its room as others come and go.
    pub fn set_rooms(&mut self, rooms: Vec<Listing>) {
        let row_of = |name: &Name| {
            rooms
                .iter()
                .position(|room| room.name == *name)
                .map(Row::Room)
        };
        if let Row::Room(index) = self.selected {
            self.selected = row_of(&self.rooms[index].name).unwrap_or(Row::NewRoom);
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
        if self.form.is_some() {
            return self.handle_form_key(key);
        }
        match keymap.translate(key) {
            Key::Char('q') | Key::Esc => Some(MenuAction::Quit),
            Key::Char(digit @ '1'..='9') => self.start_game(digit as usize - '1' as usize),
            Key::Char('v') => self.join_selected_room(Role::Spectator),
            Key::Char('n') if self.online => self.open_form(),
            Key::Arrow(Direction::Up) => self.move_selection(Step::Previous),
            Key::Arrow(Direction::Down) | Key::Tab => self.move_selection(Step::Next),
            Key::Arrow(Direction::Left) => self.change_setting(Step::Previous),
            Key::Arrow(Direction::Right) => self.change_setting(Step::Next),
            Key::Enter | Key::Char(' ') => match self.selected {
                Row::Game(index) => self.start_game(index),
                Row::Pace | Row::Size | Row::Wrap | Row::Theme => self.change_setting(Step::Next),
                Row::Room(_) => self.join_selected_room(Role::Person),
                Row::NewRoom => self.open_form(),
            },
            _ => None,
        }
    }

    fn move_selection(&mut self, step: Step) -> Option<MenuAction> {
        self.selected = cycle(&self.rows(), &self.selected, step);
        None
    }

    fn start_game(&mut self, index: usize) -> Option<MenuAction> {
        let game = SOLO_GAMES.get(index)?;
        self.selected = Row::Game(index);
        let options = RoomOptions {
            bots: Some(self.bots_for(game)),
            ..self.options_for(&game.mode)
        };
        Some(MenuAction::Join {
            room: Target::Solo,
            options,
            role: Role::Person,
        })
    }

    fn bots_for(&self, game: &SoloGame) -> u16 {
        let seats_for_bots = self.settings.size.max_seats() - 1;
        self.bots.unwrap_or(game.bots.min(seats_for_bots))
    }

    fn join_selected_room(&self, role: Role) -> Option<MenuAction> {
        let Row::Room(index) = self.selected else {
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
        Settings {
            mode: mode.clone(),
            wrap: self.settings.wrap && mode.allows_wrap(),
            ..self.settings.clone()
        }
    }

    /// The seats and the bots are left to the server.
    fn options_for(&self, mode: &Mode) -> RoomOptions {
        RoomOptions {
            seats: None,
            bots: None,
            ..self.settings_for(mode).into()
        }
    }

    fn change_setting(&mut self, step: Step) -> Option<MenuAction> {
        let settings = &mut self.settings;
        let mut changed = Preferences::default();
        match self.selected {
            Row::Pace => {
                let ticks = PACES.map(|(tick_ms, _)| tick_ms);
                settings.tick_ms = cycle(&ticks, &settings.tick_ms, step);
                changed.tick_ms = Some(settings.tick_ms);
            }
            Row::Size => {
                settings.size = cycle(&SIZES, &settings.size, step);
                changed.size = Some(settings.size);
            }
            Row::Wrap => {
                settings.wrap = !settings.wrap;
                changed.wrap = Some(settings.wrap);
            }
            Row::Theme => {
                self.theme = cycle(Theme::VARIANTS, &self.theme, step);
                changed.theme = Some(self.theme);
            }
            Row::Game(_) | Row::Room(_) | Row::NewRoom => return None,
        }
        Some(MenuAction::Remember(changed))
    }

    fn open_form(&mut self) -> Option<MenuAction> {
        self.selected = Row::NewRoom;
        self.form = Some(RoomForm::default());
        None
    }

    fn handle_form_key(&mut self, key: Key) -> Option<MenuAction> {
        let form = self.form.as_mut()?;
        match key {
            Key::Enter => return self.submit_form(),
            Key::Esc => self.form = None,
            Key::Char(letter) if form.name.len() < NAME_BYTES => {
                let longer = format!("{}{letter}", form.name);
                match longer.parse::<Name>() {
                    Ok(_) => form.name = longer,
                    Err(why) => self.notice = Some(why.to_string()),
                }
            }
            Key::Backspace => {
                form.name.pop();
            }
            Key::Tab => form.private = !form.private,
            Key::Arrow(Direction::Left | Direction::Up) => {
                form.mode = cycle(&Mode::all(), &form.mode, Step::Previous);
            }
            Key::Arrow(Direction::Right | Direction::Down) => {
                form.mode = cycle(&Mode::all(), &form.mode, Step::Next);
            }
            _ => {}
        }
        None
    }

    fn submit_form(&mut self) -> Option<MenuAction> {
        let name = match self.form.as_ref()?.name.parse() {
            Ok(name) => name,
            Err(Invalid(why)) => {
                self.notice = Some(why);
                return None;
            }
        };
        let RoomForm { mode, private, .. } = self.form.take()?;
        Some(MenuAction::Join {
            room: Target::Shared { name, private },
            options: self.options_for(&mode),
            role: Role::Person,
        })
    }
}

/// The choice one step on, round and round. From a value that is not among them, the first.
fn cycle<T: Clone + PartialEq>(choices: &[T], current: &T, step: Step) -> T {
    let count = choices.len();
    let position = choices.iter().position(|choice| choice == current);
    let index = match (position, step) {
        (Some(index), Step::Next) => (index + 1) % count,
        (Some(index), Step::Previous) => (index + count - 1) % count,
        (None, _) => 0,
    };
    choices[index].clone()
}
