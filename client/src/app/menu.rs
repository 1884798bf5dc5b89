//! The menu: solo games, their settings, and a server's rooms.

use snake_protocol::{
    BoardSize, Direction, Listing, Mode, Name, Score, Settings, Target, Wishes,
    limits::{CELLS_PER_SEAT, NAME_BYTES},
};
use strum::VariantArray;

use super::{Key, Keymap};
use crate::{preferences::Preferences, view::Theme};

pub struct Game {
    pub title: &'static str,
    pub blurb: &'static str,
    pub mode: Mode,
    bots: u16,
}

/// In the order of their number keys.
pub const GAMES: [Game; 5] = [
    Game {
        title: "Speed",
        blurb: "every fruit makes it faster",
        mode: Mode::Speed,
        bots: 0,
    },
    Game {
        title: "Stone",
        blurb: "every fruit drops two stones",
        mode: Mode::Stone,
        bots: 0,
    },
    Game {
        title: "Classic",
        blurb: "just you and the fruit",
        mode: Mode::Classic,
        bots: 0,
    },
    Game {
        title: "Arena",
        blurb: "share the board with bots",
        mode: Mode::Classic,
        bots: 4,
    },
    Game {
        title: "Royale",
        blurb: "outlast bots as walls close",
        mode: Mode::Royale,
        bots: 3,
    },
];

pub const PACES: [(u16, &str); 5] = [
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
    Game(usize),
    Pace,
    Size,
    Wrap,
    Theme,
    NewRoom,
    Room(usize),
}

pub enum Choice {
    Play {
        room: Target,
        wishes: Wishes,
        watch: bool,
    },
    /// The one setting that was changed.
    Set(Preferences),
    Quit,
}

/// A room being named.
#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub mode: Mode,
    pub private: bool,
}

pub struct Menu {
    pub selected: Row,
    pub tick_ms: u16,
    pub size: BoardSize,
    pub wrap: bool,
    pub theme: Theme,
    /// From the command line, in place of each game's own number.
    bots: Option<u16>,
    /// None on an embedded server, which nobody else could join.
    pub rooms: Option<Vec<Listing>>,
    /// The room just left, to be selected when the list comes.
    pub came_from: Option<Name>,
    pub scores: Vec<Score>,
    pub draft: Option<Draft>,
    pub notice: Option<String>,
}

impl Menu {
    pub fn new(
        wishes: Wishes,
        theme: Option<Theme>,
        remembered: Preferences,
        online: bool,
    ) -> Self {
        let game = GAMES.iter().position(|game| Some(game.mode) == wishes.mode);
        Self {
            selected: Row::Game(game.unwrap_or(0)),
            tick_ms: wishes
                .tick_ms
                .or(remembered.tick_ms)
                .unwrap_or(Settings::DEFAULT_TICK_MS),
            size: wishes
                .size
                .or(remembered.size)
                .unwrap_or(Settings::DEFAULT_SIZE),
            wrap: wishes.wrap || remembered.wrap == Some(true),
            theme: theme.or(remembered.theme).unwrap_or(Theme::Blocks),
            bots: wishes.bots,
            rooms: online.then(Vec::new),
            came_from: None,
            scores: Vec::new(),
            draft: None,
            notice: None,
        }
    }

    pub fn rows(&self) -> Vec<Row> {
        let online = self
            .rooms
            .iter()
            .flat_map(|rooms| (0..rooms.len()).map(Row::Room).chain([Row::NewRoom]));
        (0..GAMES.len())
            .map(Row::Game)
            .chain([Row::Pace, Row::Size, Row::Wrap, Row::Theme])
            .chain(online)
            .collect()
    }

    pub fn room(&self, at: usize) -> Option<&Listing> {
        self.rooms.as_ref()?.get(at)
    }

    /// The selection stays on its room as others come and go.
    pub fn set_rooms(&mut self, rooms: Vec<Listing>) {
        if let Row::Room(at) = self.selected {
            let same = rooms
                .iter()
                .position(|room| self.room(at).is_some_and(|old| old.name == room.name));
            self.selected = same.map_or(Row::NewRoom, Row::Room);
        }
        if let Some(at) = self
            .came_from
            .take()
            .and_then(|name| rooms.iter().position(|it| it.name == name))
        {
            self.selected = Row::Room(at);
        }
        self.rooms = Some(rooms);
    }

    pub fn key(&mut self, key: Key, keymap: Keymap) -> Option<Choice> {
        (self.notice, self.came_from) = (None, None);
        if let Some(draft) = self.draft.take() {
            return self.edit(draft, key);
        }
        match (keymap.translate(key), self.selected) {
            (Key::Char('q') | Key::Esc, _) => return Some(Choice::Quit),
            (Key::Char(digit @ '1'..='5'), _) => {
                return Some(self.start(digit as usize - '1' as usize));
            }
            (Key::Arrow(Direction::Up), row) => self.selected = cycle(&self.rows(), row, false),
            (Key::Arrow(Direction::Down) | Key::Tab, row) => {
                self.selected = cycle(&self.rows(), row, true)
            }
            (Key::Arrow(way), _) => return self.change(way == Direction::Right),
            (Key::Enter | Key::Char(' '), Row::Game(at)) => return Some(self.start(at)),
            (key @ (Key::Enter | Key::Char(' ' | 'v')), Row::Room(at)) => {
                let room = Target::Shared {
                    name: self.room(at)?.name.clone(),
                    private: false,
                };
                return Some(Choice::Play {
                    room,
                    wishes: Wishes::default(),
                    watch: key == Key::Char('v'),
                });
            }
            (Key::Enter | Key::Char(' '), Row::NewRoom) | (Key::Char('n'), _)
                if self.rooms.is_some() =>
            {
                (self.selected, self.draft) = (Row::NewRoom, Some(Draft::default()));
            }
            (Key::Enter | Key::Char(' '), _) => return self.change(true),
            _ => {}
        }
        None
    }

    fn start(&mut self, at: usize) -> Choice {
        self.selected = Row::Game(at);
        let Game { mode, bots, .. } = GAMES[at];
        let fit = (self.size.area() / CELLS_PER_SEAT - 1) as u16;
        let bots = self.bots.unwrap_or(bots.min(fit));
        Choice::Play {
            room: Target::Solo,
            wishes: Wishes {
                bots: Some(bots),
                ..self.wishes(mode)
            },
            watch: false,
        }
    }

    pub fn wishes(&self, mode: Mode) -> Wishes {
        let wrap = self.wrap && mode != Mode::Royale;
        Wishes {
            mode: Some(mode),
            size: Some(self.size),
            tick_ms: Some(self.tick_ms),
            wrap,
            ..Wishes::default()
        }
    }

    fn change(&mut self, forward: bool) -> Option<Choice> {
        let mut set = Preferences::default();
        match self.selected {
            Row::Pace => {
                self.tick_ms =
                    *set.tick_ms
                        .insert(cycle(&PACES.map(|it| it.0), self.tick_ms, forward))
            }
            Row::Size => self.size = *set.size.insert(cycle(&SIZES, self.size, forward)),
            Row::Wrap => self.wrap = *set.wrap.insert(!self.wrap),
            Row::Theme => {
                self.theme = *set
                    .theme
                    .insert(cycle(Theme::VARIANTS, self.theme, forward))
            }
            Row::Game(_) | Row::NewRoom | Row::Room(_) => return None,
        }
        Some(Choice::Set(set))
    }

    fn edit(&mut self, mut draft: Draft, key: Key) -> Option<Choice> {
        match key {
            Key::Esc => return None,
            Key::Enter => match draft.name.parse::<Name>() {
                Ok(name) => {
                    let room = Target::Shared {
                        name,
                        private: draft.private,
                    };
                    return Some(Choice::Play {
                        room,
                        wishes: self.wishes(draft.mode),
                        watch: false,
                    });
                }
                Err(why) => self.notice = Some(why.0),
            },
            Key::Char(typed) if draft.name.len() < NAME_BYTES => {
                let longer = format!("{}{typed}", draft.name);
                match longer.parse::<Name>() {
                    Ok(_) => draft.name = longer,
                    Err(why) => self.notice = Some(why.0),
                }
            }
            Key::Backspace => drop(draft.name.pop()),
            Key::Tab => draft.private = !draft.private,
            Key::Arrow(way) => {
                draft.mode = cycle(
                    Mode::VARIANTS,
                    draft.mode,
                    matches!(way, Direction::Right | Direction::Down),
                );
            }
            _ => {}
        }
        self.draft = Some(draft);
        None
    }
}

/// The next or the previous choice, round and round. From a value not among them, the first.
fn cycle<T: Copy + PartialEq>(choices: &[T], current: T, forward: bool) -> T {
    let step = if forward { 1 } else { choices.len() - 1 };
    choices[choices
        .iter()
        .position(|&it| it == current)
        .map_or(0, |at| (at + step) % choices.len())]
}
