//! `snake-arena`: bots against bots on the engine's rules, or a bot in a live room.

mod arguments;
mod bot;
mod entrant;
mod game_flags;
mod join;
mod play;
mod recorder;
mod referee;
mod report;
mod round;
mod schedule;
mod standings;
mod statistics;
mod terms;

use std::process::ExitCode;

use arguments::{Arguments, Command};

fn main() -> ExitCode {
    snake_cli::main(run)
}

async fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.command {
        Command::Play(arguments) => play::run(arguments).await,
        Command::Join(arguments) => join::run(arguments).await,
    }
}
