//! One module for each screen that a viewer can see.

pub mod champion;
pub mod forms;
pub mod game;
pub mod lobby;
pub mod menu;
pub mod menu_details;
pub mod menu_rows;
pub mod options;
pub mod overlay;
pub mod playing;
pub mod replay;
pub mod trial;
