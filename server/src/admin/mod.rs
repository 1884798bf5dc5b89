//! `snake-server admin`: the host's commands, which one process sends and the running server obeys.

mod command;
mod port;
mod report;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::json;
use snake_engine::store::backup::{back_up, has_database};

use command::{Answer, Command};
pub use port::AdminPort;
use port::RunningServer;

#[derive(Args)]
pub struct AdminArguments {
    #[command(subcommand)]
    action: Action,
    /// Answer in JSON
    #[arg(long, global = true)]
    json: bool,
    /// The game's port, if several servers share the data folder
    #[arg(long = "port", value_name = "PORT", global = true)]
    game_port: Option<u16>,
}

#[derive(Subcommand)]
enum Action {
    #[command(flatten)]
    Send(Command),
    /// Copy the scores, matches, bans and mutes to a new file, even while games run
    Backup { file: PathBuf },
}

/// `port` is any that was given before the word `admin`.
pub async fn run(
    arguments: AdminArguments,
    port: Option<u16>,
    data_dir: &Path,
) -> anyhow::Result<()> {
    let server = RunningServer::find(data_dir, arguments.game_port.or(port)).await;
    let command = match arguments.action {
        Action::Send(command) => command,
        Action::Backup { file } => return backup(server, data_dir, &file, arguments.json).await,
    };
    command.check()?;
    let answer = server?.ask(command).await?;
    for warning in report::warnings(&answer) {
        snake_cli::warn(warning);
    }
    if arguments.json {
        snake_cli::print(report::json(&answer))
    } else {
        snake_cli::print(report::text(&answer))
    }
}

/// This process makes the copy, so the path and the right to write there are the user's own.
async fn backup(
    server: anyhow::Result<RunningServer>,
    data_dir: &Path,
    file: &Path,
    as_json: bool,
) -> anyhow::Result<()> {
    match server {
        Ok(server) => {
            if let Answer::NotFlushed(why) = server.ask(Command::Flush).await? {
                snake_cli::warn(format_args!(
                    "warning: the backup lacks the latest scores or matches: {why}"
                ));
            }
        }
        Err(_) if has_database(data_dir) => {}
        Err(error) => return Err(error),
    }
    back_up(data_dir, file)?;
    if as_json {
        snake_cli::print(json!({ "file": file.to_string_lossy() }))
    } else {
        snake_cli::print(format_args!("Saved {}.", file.display()))
    }
}
