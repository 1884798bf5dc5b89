//! The command with no name: playing or watching in real time, on the terminal or through JSON.

use std::{path::Path, sync::Arc};

use snake_protocol::{Join, Role, Target, require};

use super::{arguments::Arguments, script};
use crate::{
    app::{
        App, AppOptions, Invitation,
        preferences::{PreferenceFile, Preferences},
    },
    json::recorder::Recorder,
    link::{Credentials, Endpoint},
    own_server,
    shell::{driver::Driver, servers::Servers, terminal},
};

pub async fn run(
    mut endpoint: Endpoint,
    arguments: &Arguments,
    servers: &mut Servers,
) -> anyhow::Result<()> {
    let flags = &arguments.flags;
    let options = flags.settings.options();
    // The server checks these too, but by then the menu may be up.
    let room = flags.target(endpoint.is_remote());
    own_server::check_options(&options, room.as_ref(), endpoint.is_remote())?;
    require!(
        !arguments.json || flags.second_player.is_none(),
        "--player-2 is for a terminal; with --json, run a client for each player"
    );
    if flags.spectate && !endpoint.is_remote() && !arguments.host {
        require!(
            options.bots.unwrap_or(0) > 0,
            "there is nobody to watch; name a server, or add --bots"
        );
    }

    let problem = prepare_data_folder(&mut endpoint, arguments, &servers.data_dir);
    let mut recorder = match &arguments.record {
        Some(path) => Some(Recorder::create(path)?),
        None => None,
    };
    let played = if arguments.json {
        if let Some(error) = problem {
            snake_cli::warn(format_args!("warning: {error:#}"));
        }
        let role = if flags.spectate {
            Role::Spectator
        } else {
            Role::Script
        };
        // A script does not take the name that a person has chosen in the menu.
        let name = arguments.name_or_login(&Preferences::default());
        let join = Join {
            options,
            colour: flags.colour,
            ..Join::new(name, role, room.unwrap_or(Target::Solo))
        };
        script::run(endpoint, join, flags.once, recorder.as_mut()).await
    } else {
        play_on_terminal(endpoint, arguments, servers, problem, &mut recorder).await
    };
    let recorded = recorder.map_or(Ok(()), Recorder::finish);
    played.and(recorded)
}

/// The player's key is there, or offline, their scores. Returns what is wrong with it, which stops
/// no game.
fn prepare_data_folder(
    endpoint: &mut Endpoint,
    arguments: &Arguments,
    data_dir: &Path,
) -> Option<anyhow::Error> {
    if !endpoint.is_remote() {
        return snake_cli::check_writable(data_dir).err();
    }
    let (credentials, problem) = Credentials::load(data_dir, arguments.name_code.clone());
    endpoint.credentials = Some(Arc::new(credentials));
    problem
}

/// The recorder is lent to the driver, and is back in its place however this ends.
async fn play_on_terminal(
    endpoint: Endpoint,
    arguments: &Arguments,
    servers: &mut Servers,
    mut problem: Option<anyhow::Error>,
    recorder: &mut Option<Recorder>,
) -> anyhow::Result<()> {
    let invitation = endpoint.address().cloned().map(Invitation::Client);
    let flags = &arguments.flags;
    let options = AppOptions {
        can_change_server: true,
        ..flags.app_options(invitation, terminal::best_theme())
    };
    let preference_file = PreferenceFile::in_folder(&servers.data_dir);
    let remembered = preference_file.load().unwrap_or_else(|error| {
        problem.get_or_insert(error);
        Preferences::default()
    });

    let app = App::new(arguments.name_or_login(&remembered), options, remembered);
    let mut driver = Driver::new(app, endpoint);
    driver.servers = Some(servers);
    if !arguments.host {
        driver.join_as_flagged(flags).await?;
    }
    if let Some(error) = problem {
        driver.app.show_error(&error);
    }
    if arguments.host {
        driver.host(&flags.settings.options(), flags.role()).await;
    }
    driver.preferences = Some(preference_file);
    driver.recorder = recorder.take();
    let exit = terminal::run(async |console| driver.run(console).await).await;
    *recorder = driver.recorder;
    match exit? {
        Some(summary) => snake_cli::print(summary),
        None => Ok(()),
    }
}
