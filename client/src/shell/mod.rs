//! The thin asynchronous shell round the app. A `console` gives keys and takes pictures, and the
//! `driver` carries them between it, the app and the links.

pub mod console;
pub mod driver;
mod pacer;
pub mod servers;
pub mod terminal;
