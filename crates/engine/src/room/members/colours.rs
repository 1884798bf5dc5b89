//! Colours within a room, of which none repeats until all are taken.

use snake_protocol::Colour;

/// How many players have each colour.
pub struct ColourCounts([usize; Colour::ALL.len()]);

impl ColourCounts {
    pub fn of(colours: impl Iterator<Item = Colour>) -> Self {
        let mut counts = [0; Colour::ALL.len()];
        for colour in colours {
            counts[colour as usize] += 1;
        }
        Self(counts)
    }

    /// The first of those that the fewest have.
    pub fn rarest(&self) -> Colour {
        let colours = Colour::ALL.iter().copied();
        colours
            .min_by_key(|&colour| self.0[colour as usize])
            .unwrap_or_default()
    }

    pub fn is_free(&self, colour: Colour) -> bool {
        self.0[colour as usize] == self.0[self.rarest() as usize]
    }
}
