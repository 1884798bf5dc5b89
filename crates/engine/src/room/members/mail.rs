//! What a room has for its clients and its server, and has yet to hand over.

use std::fmt::Display;

use snake_protocol::{Name, Outcome, PlayerId, Refusal, Text, Update};

use crate::room::{identity::Digest, requests::StoreRequest};

#[derive(Clone, Copy)]
pub enum Audience {
    All,
    Only(PlayerId),
    AllBut(PlayerId),
}

impl Audience {
    pub fn includes(self, id: PlayerId) -> bool {
        match self {
            Self::All => true,
            Self::Only(one) => one == id,
            Self::AllBut(one) => one != id,
        }
    }
}

#[derive(Default)]
pub struct Mail {
    /// These deaths, outcomes, lines of chat and notices have come since the last frame.
    events: Vec<(Audience, Update)>,
    /// The latest outcome stands for as long as its round is over.
    pub outcome: Option<Outcome>,
    last_note: Option<Text>,
    /// This player was the last to have the controls and be there to know it.
    pub last_controller: Option<(PlayerId, Name)>,
    /// A client is waiting for a frame, even if the game is paused and nothing has changed.
    pub is_frame_owed: bool,
    pub for_store: Vec<StoreRequest>,
    pub dismissals: Vec<(Digest, Refusal)>,
}

impl Mail {
    pub fn send(&mut self, audience: Audience, update: Update) {
        self.events.push((audience, update));
    }

    pub fn send_to_all(&mut self, update: Update) {
        self.send(Audience::All, update);
    }

    pub fn tell_all(&mut self, text: impl Display) {
        self.send_to_all(Update::Notice(Text::new(text)));
    }

    pub fn tell_all_but(&mut self, id: PlayerId, text: impl Display) {
        self.send(Audience::AllBut(id), Update::Notice(Text::new(text)));
    }

    pub fn report_outcome(&mut self, outcome: Outcome) {
        self.send_to_all(Update::Outcome(outcome));
        self.outcome = Some(outcome);
    }

    /// A new note is a notice too, for scripts, which show no notes.
    pub fn report_note(&mut self, note: Option<Text>) {
        if let Some(text) = note.as_ref().filter(|_| note != self.last_note) {
            self.tell_all(text);
        }
        self.last_note = note;
    }

    pub fn take_events(&mut self) -> Vec<(Audience, Update)> {
        std::mem::take(&mut self.events)
    }
}
