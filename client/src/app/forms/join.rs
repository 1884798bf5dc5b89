//! The page on which a server's address is typed or pasted, or chosen from the last few.

use snake_protocol::{Direction, Invalid, Reason, require};

use crate::{
    input::{key::Key, line_editor::LineEditor},
    link::destination::Destination,
};

/// The limit is in bytes.
const MAX_TYPED: usize = 400;

pub struct JoinForm {
    pub address: LineEditor,
    /// There is no password until the server at that address asks for one.
    pub password: Option<LineEditor>,
    pub is_on_password: bool,
    /// The last few servers, newest first.
    pub recent: Vec<String>,
    /// An index in `recent`, unless it is the typed address that counts.
    pub selected: Option<usize>,
    /// What is being dialled. Any key gives it up.
    pub dialling: Option<Destination>,
    /// Nothing has been typed since Enter, so a paste is a fresh try.
    was_tried: bool,
}

impl JoinForm {
    pub fn new(recent: Vec<String>) -> Self {
        Self {
            address: LineEditor::default(),
            password: None,
            is_on_password: false,
            selected: (!recent.is_empty()).then_some(0),
            recent,
            dialling: None,
            was_tried: false,
        }
    }

    /// Returns where to dial, once that is settled.
    pub fn handle_key(&mut self, key: Key) -> Result<Option<Destination>, Invalid> {
        let was_dialling = self.dialling.take();
        match key {
            // A second press does not start again.
            Key::Enter if was_dialling.is_some() => self.dialling = was_dialling,
            Key::Enter => {
                self.was_tried = true;
                self.dialling = Some(self.destination()?);
                return Ok(self.dialling.clone());
            }
            Key::Arrow(Direction::Up | Direction::Down) | Key::Tab if self.password.is_some() => {
                self.is_on_password = !self.is_on_password;
            }
            Key::Arrow(Direction::Up) => {
                self.selected = self.selected.and_then(|index| index.checked_sub(1));
            }
            Key::Arrow(Direction::Down) | Key::Tab => {
                let next = self.selected.map_or(0, |index| index + 1);
                self.selected = self.recent.len().checked_sub(1).map(|last| next.min(last));
            }
            _ => self.edit(key)?,
        }
        Ok(None)
    }

    pub fn on_failed(&mut self, error: &anyhow::Error) {
        self.dialling = None;
        if snake_cli::refusal_reason(error) == Some(Reason::Password) {
            self.password.get_or_insert_default();
            self.is_on_password = true;
        }
    }

    fn edit(&mut self, key: Key) -> Result<(), Invalid> {
        let check = |text: &str| {
            require!(
                text.len() <= MAX_TYPED,
                "that is longer than any invitation"
            );
            Ok(())
        };
        let line = match &mut self.password {
            Some(password) if self.is_on_password => password,
            password => {
                // It was for another server.
                *password = None;
                self.selected = None;
                &mut self.address
            }
        };
        if std::mem::take(&mut self.was_tried) && matches!(key, Key::Pasted(_)) {
            *line = LineEditor::default();
        }
        line.handle_key(key, check)
    }

    fn destination(&mut self) -> Result<Destination, Invalid> {
        if let Some(index) = self.selected.take() {
            self.address = LineEditor::new(self.recent[index].clone());
        }
        let mut destination: Destination = self.address.text().parse()?;
        if let Some(password) = &self.password {
            destination.password = Some(password.text().parse()?);
        }
        Ok(destination)
    }
}
