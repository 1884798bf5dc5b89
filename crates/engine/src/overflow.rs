//! Where someone who has named no room plays, when `main` is full: in a copy of it.

use std::sync::Arc;

use snake_protocol::{MAIN_ROOM, Name};

use crate::{room::Applicant, shared_room::SharedRoom};

/// `main` itself is the first.
const FIRST_NUMBER: u32 = 2;

pub enum Placement {
    Main,
    /// It is holding a place for them already.
    Back(Name),
    Fullest(Name),
    New,
}

/// `main` is None while nobody is in it.
pub fn place(
    applicant: &Applicant,
    seats_wanted: usize,
    main: Option<Arc<SharedRoom>>,
    copies: &[Arc<SharedRoom>],
) -> Placement {
    let identities = applicant.own_identities();
    let is_waiting_for_them = |shared: &&Arc<SharedRoom>| {
        shared.with_open(|room| room.holds_place_for(&identities)) == Some(true)
    };
    let vacancies = |shared: &SharedRoom| shared.with_open(|room| room.vacancies());

    if main.iter().any(|main| is_waiting_for_them(&main)) {
        return Placement::Main;
    }
    if let Some(copy) = copies.iter().find(is_waiting_for_them) {
        return Placement::Back(copy.name.clone());
    }
    let in_main = main.as_deref().and_then(vacancies);
    if in_main.is_none_or(|seats| seats >= seats_wanted) {
        return Placement::Main;
    }
    let with_space = copies.iter().filter_map(|copy| {
        let seats = vacancies(copy).filter(|&seats| seats >= seats_wanted)?;
        Some((seats, number_of(&copy.name)?))
    });
    match with_space.min() {
        Some((_, number)) => Placement::Fullest(name_of(number)),
        None => Placement::New,
    }
}

/// In the order in which they are used.
pub fn names() -> impl Iterator<Item = Name> {
    (FIRST_NUMBER..).map(name_of)
}

/// None unless it is one of [`names`].
pub fn number_of(name: &Name) -> Option<u32> {
    let (_, digits) = name.as_str().split_once('-')?;
    let number = digits.parse().ok()?;
    (number >= FIRST_NUMBER && name_of(number) == *name).then_some(number)
}

fn name_of(number: u32) -> Name {
    Name::sanitized(&format!("{MAIN_ROOM}-{number}"))
}
