//! `snake-arena`: bots against bots on the engine's rules, against you, or in a live room.

mod arguments;
mod bot;
mod bot_seat;
mod bout;
mod commands;
mod confinement;
mod contest;
mod entrant;
mod entries;
mod game_flags;
mod launch;
mod recorder;
mod referee;
mod results;
mod schedule;
mod terms;
mod url;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use commands::{ask, join, play, replay, trial};

fn main() -> ExitCode {
    snake_cli::main(run)
}

async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let wrapper = arguments.wrapper.as_ref();
    match arguments.command {
        Command::Play(arguments) => play::run(arguments, wrapper).await,
        Command::Try(arguments) => trial::run(arguments, wrapper).await,
        Command::Ask(arguments) => ask::run(arguments, wrapper).await,
        Command::Join(arguments) => join::run(arguments, wrapper).await,
        Command::Replay(arguments) => replay::run(arguments).await,
        Command::Unzip(arguments) => launch::unzip::run(&arguments),
        Command::Confine(arguments) => confinement::confine(&arguments),
    }
}
