//! The command with no name: playing or watching in real time, on the terminal or through JSON.

use std::{path::Path, sync::Arc};

use snake_protocol::{Join, Name, Role, Target, require};

use super::{arguments::Arguments, script};
use crate::{
    app::{App, Invitation},
    driver::Driver,
    link::{Credentials, Endpoint},
    preferences::{PreferenceFile, Preferences},
    recording::Recorder,
    terminal,
};

pub async fn run(
    mut endpoint: Endpoint,
    arguments: &Arguments,
    data_dir: &Path,
) -> anyhow::Result<()> {
    let flags = &arguments.flags;
    let options = flags.settings.options();
    // The server checks these too, but by then the menu may be up.
    #[cfg(feature = "offline")]
    crate::link::offline::check_options(&options, flags.solo)?;
    if flags.spectate && !endpoint.is_remote() {
        require!(
            options.bots.unwrap_or(0) > 0,
            "there is nobody to watch; name a server, or add --bots"
        );
    }

    let name = arguments.name_or_login();
    let problem = prepare_data_folder(&mut endpoint, arguments, data_dir);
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
        let room = flags.target(endpoint.is_remote()).unwrap_or(Target::Solo);
        let join = Join {
            options,
            colour: flags.colour,
            ..Join::new(name, role, room)
        };
        script::run(endpoint, join, flags.once, recorder.as_mut()).await
    } else {
        play_on_terminal(endpoint, name, arguments, data_dir, problem, &mut recorder).await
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
    name: Name,
    arguments: &Arguments,
    data_dir: &Path,
    mut problem: Option<anyhow::Error>,
    recorder: &mut Option<Recorder>,
) -> anyhow::Result<()> {
    let invitation = endpoint.address().cloned().map(Invitation::Client);
    let options = arguments
        .flags
        .app_options(invitation, terminal::best_theme());
    let preference_file = PreferenceFile::in_folder(data_dir);
    let remembered = preference_file.load().unwrap_or_else(|error| {
        problem.get_or_insert(error);
        Preferences::default()
    });

    let app = App::new(name, options, remembered);
    let mut driver = Driver::connect(app, endpoint, &arguments.flags).await?;
    if let Some(error) = problem {
        driver.app.show_error(&error);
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
