//! Where someone who has named no room plays, when `main` is full: in a copy of it.

use std::sync::Arc;

use snake_protocol::{FIRST_COPY, Name, name_of_copy, number_of_copy};

use crate::{room::Applicant, shared_room::SharedRoom};

pub enum Placement {
    Main,
    /// This copy is holding a place for them, or else is the fullest that has space.
    Copy(Name),
    New,
}

/// `main` is None while nobody is in it.
pub fn place(
    applicant: &Applicant,
    seats_wanted: usize,
    main: Option<Arc<SharedRoom>>,
    copies: &[Arc<SharedRoom>],
) -> Placement {
    let is_waiting_for_them = |shared: &&Arc<SharedRoom>| {
        shared.with_open(|room| room.holds_place_for(applicant)) == Some(true)
    };
    let vacancies = |shared: &SharedRoom| shared.with_open(|room| room.vacancies());

    if main.iter().any(|main| is_waiting_for_them(&main)) {
        return Placement::Main;
    }
    if let Some(copy) = copies.iter().find(is_waiting_for_them) {
        return Placement::Copy(copy.name.clone());
    }
    let in_main = main.as_deref().and_then(vacancies);
    if in_main.is_none_or(|seats| seats >= seats_wanted) {
        return Placement::Main;
    }
    let with_space = copies.iter().filter_map(|copy| {
        let seats = vacancies(copy).filter(|&seats| seats >= seats_wanted)?;
        Some((seats, number_of_copy(&copy.name)?))
    });
    match with_space.min() {
        Some((_, number)) => Placement::Copy(name_of_copy(number)),
        None => Placement::New,
    }
}

/// These are in the order in which they are used.
pub fn names() -> impl Iterator<Item = Name> {
    (FIRST_COPY..).map(name_of_copy)
}
