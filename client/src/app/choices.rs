//! Going through a list of choices with the arrow keys.

use snake_protocol::settings::{Setting, SettingsForm};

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

/// Moves one setting of a form a step on. An amount stops at the ends of its choices. Returns a
/// sentence about any others that have changed with it.
pub fn step_setting(form: &mut SettingsForm, setting: &Setting, step: Step) -> Option<String> {
    let choices = form.choices(setting);
    let texts: Vec<&str> = choices.iter().map(|choice| choice.text.as_str()).collect();
    let current = choices.iter().find(|choice| choice.is_current);
    let current = current.map_or("", |choice| &choice.text);
    let end = match step {
        Step::Previous => texts.first()?,
        Step::Next => texts.last()?,
    };
    if setting.is_amount && current == *end {
        return None;
    }
    form.choose(setting, cycle(&texts, &current, step))
        .expect("a setting reads its choices")
}
