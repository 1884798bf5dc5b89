//! The screen that has a board on it. `scene` puts its parts together.

pub mod announcement;
pub mod footer;
pub mod header;
pub mod layout;
pub mod scene;
pub mod sidebar;
pub mod wall;
