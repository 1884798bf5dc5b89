//! From a command line to the thing it asks for.

mod arguments;
mod json;
mod lists;
mod replay;
mod saved;

use std::{io::IsTerminal, path::Path};

use snake_protocol::{
    Ask, BoardSize, Command as Saved, Join, Name, Reason, Role, Target, limits::HOST_ROOM, require,
};

pub use arguments::Arguments;
use arguments::Command;

use crate::{
    app::App,
    driver::Driver,
    link::{Endpoint, Link, Route},
    preferences::PreferenceFile,
    recording::Recorder,
    terminal,
    view::{Style, Theme},
};

const TURN_BASED_SIZE: BoardSize = BoardSize::of(10, 22);
const PASSWORD_TRIES: usize = 3;

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let data_dir = snake_cli::data_dir(arguments.data_dir.clone())?;
    if let Some(Command::Replay { file }) = &arguments.command {
        let remembered = || PreferenceFile::in_folder(&data_dir).load().ok()?.theme;
        let theme = arguments
            .flags
            .theme
            .or_else(remembered)
            .unwrap_or(Theme::Blocks);
        return replay::run(
            file,
            Style {
                theme,
                colour: terminal::has_colour(),
                keymap: Default::default(),
                once: true,
            },
        )
        .await;
    }
    match arguments.server() {
        Some(address) => run_on(Route::Tcp(address), &arguments, &data_dir).await,
        #[cfg(feature = "offline")]
        None => {
            let server = crate::link::Embedded::start(data_dir.clone(), arguments.seed);
            let result = run_on(server.route(), &arguments, &data_dir).await;
            server.stop().await;
            result
        }
        #[cfg(not(feature = "offline"))]
        None => Err(Reason::Usage
            .because("this build has no server of its own; name one")
            .into()),
    }
}

async fn run_on(route: Route, arguments: &Arguments, data_dir: &Path) -> anyhow::Result<()> {
    let Arguments {
        json, ref flags, ..
    } = *arguments;
    if arguments.command.is_none() && !json {
        terminal::require("to play from a program, add --json")?;
    }
    let mut endpoint = Endpoint {
        route,
        password: arguments.password.clone(),
    };
    ask_for_password(&mut endpoint).await?;
    let command = match arguments.command {
        Some(Command::Newgame {
            size, mode, seed, ..
        }) => Saved::New {
            mode: mode.or(flags.wishes.mode).unwrap_or_default(),
            size: size.or(flags.wishes.size).unwrap_or(TURN_BASED_SIZE),
            seed: seed.or(arguments.seed),
        },
        Some(Command::Play { direction, .. }) => Saved::Move(direction),
        Some(Command::Info(_)) => Saved::Look,
        Some(Command::Endgame(_)) => Saved::End,
        Some(Command::Rooms(_)) => return lists::rooms(&endpoint, json).await,
        Some(Command::Scores(_)) => return lists::scores(&endpoint, json).await,
        Some(Command::Replay { .. }) | None => {
            // The server checks these too, but by then the menu may be up.
            flags.wishes.settle(&HOST_ROOM, flags.solo)?;
            let mut recorder = arguments
                .record
                .as_deref()
                .map(Recorder::create)
                .transpose()?;
            let played = play(endpoint, arguments, data_dir, &mut recorder).await;
            let recorded = recorder.map_or(Ok(()), Recorder::finish);
            return played.and(recorded);
        }
    };
    saved::run(
        &endpoint,
        data_dir,
        command,
        (!json).then(|| flags.theme.unwrap_or(Theme::Glyph)),
    )
    .await
}

/// Where there is someone to ask, finds out whether the server wants a password and gets one.
async fn ask_for_password(endpoint: &mut Endpoint) -> anyhow::Result<()> {
    if endpoint.password.is_some()
        || endpoint.address().is_none()
        || !std::io::stdin().is_terminal()
    {
        return Ok(());
    }
    for tries in 0.. {
        let Err(error) = endpoint.ask(Ask::Knock).await else {
            break;
        };
        if tries == PASSWORD_TRIES || snake_cli::reason(&error) != Some(Reason::Password) {
            return Err(error);
        }
        let again = if tries > 0 {
            "That password is wrong. "
        } else {
            ""
        };
        endpoint.password = Some(
            terminal::read_secret(&format!("{again}Password for {endpoint}: "))
                .await?
                .parse()?,
        );
    }
    Ok(())
}

async fn play(
    endpoint: Endpoint,
    arguments: &Arguments,
    data_dir: &Path,
    recorder: &mut Option<Recorder>,
) -> anyhow::Result<()> {
    let flags = &arguments.flags;
    let name = arguments
        .name
        .clone()
        .unwrap_or_else(|| Name::fitted(&whoami::username().unwrap_or_default()));
    let online = endpoint.address().is_some();
    let target = flags.target(online);
    require!(
        online || !flags.spectate || flags.wishes.bots > Some(0),
        "there is nobody to watch; name a server, or add --bots"
    );
    if arguments.json {
        let role = if flags.spectate {
            Role::Spectator
        } else {
            Role::Script
        };
        let join = Join {
            name,
            role,
            room: target.unwrap_or(Target::Solo),
            wishes: flags.wishes,
            token: None,
        };
        return json::run(
            Link::open(endpoint, join.clone()).await?,
            &join,
            flags.once,
            recorder.as_mut(),
        )
        .await;
    }

    let file = PreferenceFile::in_folder(data_dir);
    let remembered = file.load();
    let mut app = App::new(
        name,
        flags,
        *remembered.as_ref().unwrap_or(&Default::default()),
        online,
        terminal::has_colour(),
    );
    remembered
        .err()
        .into_iter()
        .for_each(|error| app.say(format!("{error:#}")));
    let mut driver = Driver::enter(app, endpoint, flags).await?;
    (driver.preferences, driver.recorder) = (Some(file), recorder.take());
    let farewell = terminal::run(async |console| driver.run(console).await).await;
    *recorder = driver.recorder;
    farewell?.map_or(Ok(()), snake_cli::print)
}
