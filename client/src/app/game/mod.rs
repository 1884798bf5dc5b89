//! A game as a viewer follows it, whether it is live or recorded.

pub mod action_replay;
pub mod camera;
pub mod crowd;
pub mod game_view;
pub mod happenings;
pub mod narration;
pub mod prediction;
pub mod scoreboard;
pub mod sentence;
