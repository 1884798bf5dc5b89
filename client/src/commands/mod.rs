//! From a command line to the thing it asks for.

mod arguments;
mod frame_printer;
mod lists;
mod login;
mod play;
mod protect;
pub mod replay;
mod script;
mod turn_based;
mod words;

use std::{io::IsTerminal, path::Path, time::Duration};

use anyhow::{anyhow, bail};
use snake_cli::Signals;
use snake_protocol::{BoardSize, Command as TurnBased, StandingsQuery};

use crate::{
    app::{appearance::Theme, preferences::PreferenceFile},
    link::{Endpoint, Route, UnknownHost},
    own_server::OwnServers,
    shell::{servers::Servers, terminal},
};
pub use arguments::Arguments;
use arguments::Command;
use turn_based::Output;

const TURN_BASED_SIZE: BoardSize = BoardSize::of(10, 22);
/// After a signal, time for a game to say goodbye and end by itself.
const TIME_TO_END: Duration = Duration::from_millis(400);

pub async fn run(mut arguments: Arguments) -> anyhow::Result<()> {
    let data_dir = snake_cli::data_dir(arguments.data_dir.clone())?;
    if let Some(Command::Replay { file, html, .. }) = &arguments.command {
        let remembered = PreferenceFile::in_folder(&data_dir)
            .load()
            .unwrap_or_default();
        let options = arguments.flags.app_options(None, terminal::best_theme());
        let files = std::slice::from_ref(file);
        return replay::run(files, html.as_deref(), options.appearance(&remembered)).await;
    }
    let address = arguments.server();
    if address.is_none() {
        arguments.flags.settings.read_map_file()?;
    }
    let own_map = arguments.flags.settings.options().map;
    let own_map = own_map.filter(|map| map.layout().is_some());
    let mut servers = Servers {
        own: OwnServers::new(
            data_dir.clone(),
            arguments.seed,
            own_map,
            arguments.hosting.clone(),
        ),
        data_dir,
        password: arguments.password.clone(),
    };
    let route = match address {
        Some(address) => Route::tls(address, &servers.data_dir, arguments.fingerprint)?,
        None => servers.own.offline()?,
    };
    let result = run_on(route, &arguments, &mut servers).await;
    servers.own.stop().await;
    result.map_err(suggest_command)
}

/// A mistyped command is taken for the name of a host.
fn suggest_command(error: anyhow::Error) -> anyhow::Error {
    if let Some(UnknownHost(host)) = error.downcast_ref()
        && let Some(command) = arguments::command_like(host)
    {
        return anyhow!("cannot find a host called {host}; did you mean the command `{command}`?");
    }
    error
}

async fn run_on(route: Route, arguments: &Arguments, servers: &mut Servers) -> anyhow::Result<()> {
    if arguments.command.is_none() && !arguments.json {
        terminal::require("to play from a program, add --json")?;
    }
    let mut endpoint = Endpoint::new(route);
    endpoint.password = arguments.password.clone();
    if endpoint.is_remote() && std::io::stdin().is_terminal() {
        let has_prompted = login::ask_what_is_needed(&mut endpoint).await?;
        if has_prompted {
            return until_signal(run_command(endpoint, arguments, servers)).await;
        }
    }
    run_command(endpoint, arguments, servers).await
}

/// Does what signals would have done, had the password prompt not caught them.
async fn until_signal(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let stop = snake_cli::stop_signal(Signals::All)?;
    tokio::pin!(command);
    tokio::select! {
        result = &mut command => return result,
        () = stop => {}
    }
    match tokio::time::timeout(TIME_TO_END, command).await {
        Ok(result) => result,
        Err(_elapsed) => bail!("interrupted"),
    }
}

async fn run_command(
    endpoint: Endpoint,
    arguments: &Arguments,
    servers: &mut Servers,
) -> anyhow::Result<()> {
    if arguments.command.is_none() {
        return play::run(endpoint, arguments, servers).await;
    }
    ask_once(&endpoint, arguments, &servers.data_dir).await
}

async fn ask_once(
    endpoint: &Endpoint,
    arguments: &Arguments,
    data_dir: &Path,
) -> anyhow::Result<()> {
    let command = match &arguments.command {
        None | Some(Command::Replay { .. }) => unreachable!("neither asks a server anything"),
        Some(Command::Rooms(_)) => return lists::rooms(endpoint, arguments.json).await,
        Some(Command::Scores(_)) => return lists::scores(endpoint, arguments.json).await,
        Some(Command::Matches { room, .. }) => {
            let room = room.clone().or(arguments.flags.room.clone());
            return lists::matches(endpoint, room, arguments.json).await;
        }
        Some(Command::Standings { room, since, .. }) => {
            let query = StandingsQuery {
                room: room.clone().or(arguments.flags.room.clone()),
                since_secs: since.map(|time| time.as_secs()),
            };
            return lists::standings(endpoint, query, arguments.json).await;
        }
        Some(Command::Protect { name, .. }) => {
            let remembered = PreferenceFile::in_folder(data_dir)
                .load()
                .unwrap_or_default();
            let name = name
                .clone()
                .unwrap_or_else(|| arguments.name_or_login(&remembered));
            return protect::run(endpoint.clone(), name, arguments, data_dir).await;
        }
        Some(Command::Newgame {
            size, mode, seed, ..
        }) => {
            // The same flags may also come before the word `newgame`.
            let earlier = arguments.flags.settings.options();
            TurnBased::New {
                mode: mode.clone().or(earlier.mode).unwrap_or_default(),
                size: size.or(earlier.size).unwrap_or(TURN_BASED_SIZE),
                seed: seed.or(arguments.seed),
            }
        }
        Some(Command::Play { way, .. }) => TurnBased::Move(way.direction()),
        Some(Command::Info(_)) => TurnBased::Look,
        Some(Command::Endgame(_)) => TurnBased::End,
    };
    let output = if arguments.json {
        Output::Json
    } else {
        Output::Board(arguments.flags.theme.unwrap_or(Theme::Glyph))
    };
    turn_based::run(endpoint, data_dir, command, output).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_host_that_is_nearly_a_command_gets_a_suggestion() {
        let message = |host: &str| suggest_command(UnknownHost(host.into()).into()).to_string();
        assert!(message("scroes").ends_with("did you mean the command `scores`?"));
        assert!(message("arcade").ends_with("use its IP address"));
    }
}
