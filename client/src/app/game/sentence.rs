//! A sentence in which the players' names have their colours.

use std::{fmt, ops::Range};

use snake_protocol::Colour;

#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pub text: String,
    /// The ranges are bytes of the text, and are in order.
    pub colours: Vec<(Range<usize>, Colour)>,
}

impl Sentence {
    pub fn about(name: &str, colour: Option<Colour>) -> Self {
        Self::default().name(name, colour)
    }

    pub fn name(mut self, name: &str, colour: Option<Colour>) -> Self {
        let range = self.text.len()..self.text.len() + name.len();
        self.colours.extend(colour.map(|colour| (range, colour)));
        self.words(name)
    }

    pub fn words(mut self, words: &str) -> Self {
        self.text += words;
        self
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}
