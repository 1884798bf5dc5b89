//! The turn-based game: one shell command, one move, one board.

use std::{fs, io::ErrorKind, path::Path};

use anyhow::{Context, bail};
use snake_cli::{Address, print, warn};
use snake_protocol::{Ask, Command, Token, Update};

use crate::{
    app::{Ending, Stage},
    link::{Assembly, Endpoint},
    view::{self, Theme},
};

/// Prints the frame if there is no theme.
pub async fn run(
    endpoint: &Endpoint,
    data_dir: &Path,
    command: Command,
    theme: Option<Theme>,
) -> anyhow::Result<()> {
    let kept = endpoint
        .address()
        .map(|server| key_for(server, data_dir, matches!(command, Command::New { .. })));
    // An embedded server has one game, and needs no key. To any other, this one finds no game.
    let key = kept
        .transpose()?
        .flatten()
        .unwrap_or_else(|| Token(rand::random()));
    let answer = endpoint.ask(Ask::Saved(key, command)).await?;
    let replaced = answer
        .contains(&Update::Replaced)
        .then_some("This replaced the game in progress.");

    let (mut assembly, mut before, mut now) = (Assembly::default(), None, None);
    for update in answer {
        if let Some(frame) = assembly
            .take(update)
            .map_err(|why| endpoint.explain(why.into()))?
        {
            before = now.replace(frame);
        }
    }
    let Some(now) = now else {
        bail!("{endpoint} sent no board; tell its host")
    };
    let Some(theme) = theme else {
        replaced.into_iter().for_each(warn);
        return print(now.line().trim_end());
    };

    let ending = before
        .as_ref()
        .and_then(|before| Ending::between(before, &now));
    let crash = now.your_death().map(|death| death.at);
    let score = ending
        .as_ref()
        .map(|it| it.score)
        .or(now.your_snake().map(|it| it.score))
        .unwrap_or(0);
    // A finished game's board is empty, so the one before it is shown, with the last move on it.
    let mut shown = before.unwrap_or(now);
    if let (Some(snake), true) = (
        shown.snakes.first_mut(),
        ending.as_ref().is_some_and(|it| it.won),
    ) {
        snake.body.splice(..0, shown.fruit.drain(..));
    }
    let remark = match (ending, command) {
        (Some(ending), _) => Some(format!("Game over. {}.", ending.how)),
        (None, Command::End) => Some("Game ended.".into()),
        (None, Command::New { .. }) => {
            let server = endpoint
                .address()
                .map(|it| format!(" --server {it}"))
                .unwrap_or_default();
            let replaced = replaced.map(|it| format!("{it}\n")).unwrap_or_default();
            Some(format!(
                "{replaced}Move with: snake-client play{server} --move up|down|left|right"
            ))
        }
        (None, Command::Move(_) | Command::Look) => None,
    };
    let board = view::board_as_text(&Stage::new(shown), crash, theme);
    print(
        [board, format!("Score: {score}")]
            .into_iter()
            .chain(remark)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

/// Each host has its own key, so that one cannot play your game on another. It is made here and
/// kept before it is used, so no crash can leave a game whose key nobody has.
fn key_for(server: &Address, data_dir: &Path, make: bool) -> anyhow::Result<Option<Token>> {
    let path = data_dir
        .join("keys")
        .join(format!("{}.key", server.host.replace([':', '%'], "_")));
    if make {
        snake_cli::create_secret(&path, &(Token(rand::random()).to_hex() + "\n"))?;
    }
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let key = Token::from_hex(encoding_rs::UTF_8.decode(&bytes).0.trim());
    key.map(Some).with_context(|| {
        format!(
            "{} does not hold a key; move it away to start again",
            path.display()
        )
    })
}
