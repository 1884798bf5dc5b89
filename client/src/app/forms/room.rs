//! The form for a new room. Letters always go to its name, and the arrows to its settings.

use snake_protocol::{
    Direction, Invalid, Name, RoomOptions, Settings, Target,
    limits::NAME_BYTES,
    require,
    settings::{GUEST_ROOM, MODE, Setting, SettingsForm},
};

use crate::{
    app::choices::{Step, cycle, step_setting},
    input::{key::Key, line_editor::LineEditor},
};

const USUAL_FIRST_TO: u16 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormRow {
    Setting(&'static Setting),
    Private,
}

pub struct RoomForm {
    pub name: LineEditor,
    form: SettingsForm,
    pub is_private: bool,
    pub selected: FormRow,
}

impl RoomForm {
    /// A new room starts as a match.
    pub fn new(mut settings: Settings) -> Self {
        if !settings.has_matches() {
            settings.first_to = USUAL_FIRST_TO;
        }
        Self {
            name: LineEditor::default(),
            form: SettingsForm::for_new_room(settings, &GUEST_ROOM),
            is_private: false,
            selected: FormRow::Setting(&MODE),
        }
    }

    pub fn settings(&self) -> Settings {
        self.form.settings()
    }

    pub fn rows(&self) -> Vec<FormRow> {
        let settings = SettingsForm::rows_for(&self.settings());
        let rows = settings.into_iter().map(FormRow::Setting);
        rows.chain([FormRow::Private]).collect()
    }

    /// Takes any key but Enter and Esc. Returns why a letter was not taken, or what else a choice changed.
    pub fn edit(&mut self, key: Key) -> Option<String> {
        match key {
            Key::Tab => self.is_private = !self.is_private,
            Key::Arrow(Direction::Up) => self.select(Step::Previous),
            Key::Arrow(Direction::Down) => self.select(Step::Next),
            Key::Arrow(Direction::Left) => return self.change(Step::Previous),
            Key::Arrow(Direction::Right) => return self.change(Step::Next),
            _ => return Some(self.name.handle_key(key, check_name).err()?.0),
        }
        None
    }

    fn select(&mut self, step: Step) {
        self.selected = cycle(&self.rows(), &self.selected, step);
    }

    fn change(&mut self, step: Step) -> Option<String> {
        match self.selected {
            FormRow::Setting(setting) => return step_setting(&mut self.form, setting, step),
            FormRow::Private => self.is_private = !self.is_private,
        }
        None
    }

    /// The room to ask for.
    pub fn submit(&self) -> Result<(Target, RoomOptions), Invalid> {
        if self.name.text().is_empty() {
            return Err(Invalid("type a name for the room".into()));
        }
        let room = Target::Shared {
            name: self.name.text().parse()?,
            private: self.is_private,
        };
        Ok((room, self.form.options()))
    }
}

fn check_name(typed: &str) -> Result<(), Invalid> {
    typed.parse::<Name>()?;
    require!(typed.len() <= NAME_BYTES, "that is too many spaces");
    Ok(())
}
