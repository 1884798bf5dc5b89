//! The form for a new room. Letters always go to its name, and the arrows to its settings.

use snake_protocol::{
    BotLevel, Direction, Invalid, Name, RoomOptions, Settings, Target, limits::NAME_BYTES,
};

use super::{
    choices::{Step, cycle},
    fields::Field,
};
use crate::key::Key;

const USUAL_FIRST_TO: u16 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormRow {
    Setting(Field),
    Private,
}

pub struct RoomForm {
    pub name: String,
    pub settings: Settings,
    pub selected: FormRow,
    /// The server has what version 1 lacks.
    is_server_new: bool,
}

impl RoomForm {
    /// It starts as a match, if the server has them.
    pub fn new(mut settings: Settings, is_server_new: bool) -> Self {
        if !is_server_new {
            settings.first_to = 0;
            settings.map = None;
            settings.bot_level = BotLevel::default();
        } else if !settings.has_matches() {
            settings.first_to = USUAL_FIRST_TO;
        }
        if settings.round_secs == 0 {
            settings.round_secs = Settings::DEFAULT_ROUND_SECS;
        }
        settings.seats = settings.seats.min(settings.max_seats());
        settings.wrap &= settings.mode.allows_wrap();
        Self {
            name: String::new(),
            settings,
            selected: FormRow::Setting(Field::Mode),
            is_server_new,
        }
    }

    pub fn rows(&self) -> Vec<FormRow> {
        let mut fields = Field::all_for(&self.settings);
        fields.retain(|&field| self.is_server_new || field.is_in_version_1());
        let settings = fields.into_iter().map(FormRow::Setting);
        settings.chain([FormRow::Private]).collect()
    }

    /// Any key but Enter and Esc. The error says why a letter was not taken.
    pub fn edit(&mut self, key: Key) -> Result<(), Invalid> {
        match key {
            Key::Char(letter) if self.name.len() < NAME_BYTES => {
                let longer = format!("{}{letter}", self.name);
                longer.parse::<Name>()?;
                self.name = longer;
            }
            Key::Backspace => {
                self.name.pop();
            }
            Key::Tab => self.settings.private = !self.settings.private,
            Key::Arrow(Direction::Up) => self.select(Step::Previous),
            Key::Arrow(Direction::Down) => self.select(Step::Next),
            Key::Arrow(Direction::Left) => self.change(Step::Previous),
            Key::Arrow(Direction::Right) => self.change(Step::Next),
            _ => {}
        }
        Ok(())
    }

    fn select(&mut self, step: Step) {
        self.selected = cycle(&self.rows(), &self.selected, step);
    }

    fn change(&mut self, step: Step) {
        match self.selected {
            FormRow::Setting(field) => self.settings = field.step(&self.settings, step),
            FormRow::Private => self.settings.private = !self.settings.private,
        }
    }

    /// The room to ask for.
    pub fn submit(&self) -> Result<(Target, RoomOptions), Invalid> {
        if self.name.is_empty() {
            return Err(Invalid("type a name for the room".into()));
        }
        let room = Target::Shared {
            name: self.name.parse()?,
            private: self.settings.private,
        };
        let mut options = RoomOptions::from(self.settings.clone());
        if !self.settings.has_matches() {
            options.teams = None;
            options.round_secs = None;
        }
        Ok((room, options))
    }
}
