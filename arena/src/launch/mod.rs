//! How a program is run: as a command says, or as a file or a folder shows by what is in it.

mod command;
mod compiler;
pub mod copy;
mod diagnosis;
mod language;
mod process;
pub mod search;
pub mod source;
mod submission;
pub mod unzip;

pub use command::Launch;
pub use diagnosis::last_words;
pub use process::{FOLDER_VARIABLE, Process, Stderr};
pub use submission::{Part, Submission};
