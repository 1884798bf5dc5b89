//! Going through a list of choices with the arrow keys.

/// Which way to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Previous,
    Next,
}

/// The choice one step on, round and round. From a value that is not among them, the first.
pub fn cycle<T: Clone + PartialEq>(choices: &[T], current: &T, step: Step) -> T {
    let count = choices.len();
    let position = choices.iter().position(|choice| choice == current);
    let index = match (position, step) {
        (Some(index), Step::Next) => (index + 1) % count,
        (Some(index), Step::Previous) => (index + count - 1) % count,
        (None, _) => 0,
    };
    choices[index].clone()
}

/// The nearest choice above or below this number, or the number itself if there is none.
pub fn nudge(choices: impl IntoIterator<Item = u16>, current: u16, step: Step) -> u16 {
    let choices = choices.into_iter();
    let nearest = match step {
        Step::Next => choices.filter(|&choice| choice > current).min(),
        Step::Previous => choices.filter(|&choice| choice < current).max(),
    };
    nearest.unwrap_or(current)
}
