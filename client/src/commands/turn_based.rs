//! The turn-based game: one shell command, one move, one board.

use std::path::Path;

use anyhow::{Context, bail};
use snake_cli::{Address, print, warn};
use snake_protocol::{Command, RequestKind, Token, Update};

use crate::{
    app::{GameView, appearance::Theme, game::narration::Ending},
    json,
    link::{Endpoint, SnapshotBuilder, snapshot::Snapshot},
    view,
};

const REPLACED: &str = "This replaced the game in progress.";

pub enum Output {
    Json,
    Board(Theme),
}

/// What the server made of a command.
struct Answer {
    replaced_a_game: bool,
    /// The game before the move, if that ended it.
    before: Option<Snapshot>,
    now: Snapshot,
}

pub async fn run(
    endpoint: &Endpoint,
    data_dir: &Path,
    command: Command,
    output: Output,
) -> anyhow::Result<()> {
    let saved_key = match endpoint.address() {
        Some(server) => load_key(server, data_dir, &command)?,
        None => None,
    };
    // An embedded server has one game, and needs no key. To any other, this one finds no game.
    let key = saved_key.unwrap_or_else(|| Token(rand::random()));
    let answer = ask(endpoint, key, command.clone()).await?;

    let Output::Board(theme) = output else {
        if answer.replaced_a_game {
            warn(REPLACED);
        }
        return print(json::frame_line(&answer.now).trim_end());
    };
    let mut lines = describe(&answer, theme);
    if answer.replaced_a_game {
        lines.push(REPLACED.into());
    }
    match command {
        Command::New { .. } => lines.push(how_to_move(endpoint)),
        Command::End => lines.push("Game ended.".into()),
        _ => {}
    }
    print(lines.join("\n"))
}

async fn ask(endpoint: &Endpoint, key: Token, command: Command) -> anyhow::Result<Answer> {
    let updates = endpoint
        .request(RequestKind::TurnBased(key, command))
        .await?;
    let replaced_a_game = updates.contains(&Update::Replaced);
    let mut builder = SnapshotBuilder::default();
    let mut before = None;
    let mut now = None;
    for update in updates {
        if let Some(snapshot) = builder.apply(update).map_err(|why| endpoint.explain(why))? {
            before = now;
            now = Some(snapshot);
        }
    }
    let Some(now) = now else {
        bail!("{endpoint} sent no board; tell its host");
    };
    Ok(Answer {
        replaced_a_game,
        before,
        now,
    })
}

/// The board, the score, and how the game ended if it has.
fn describe(answer: &Answer, theme: Theme) -> Vec<String> {
    let now = &answer.now;
    let Some(before) = &answer.before else {
        return describe_in_progress(now, theme);
    };
    let Some(ending) = Ending::between(before, now) else {
        return describe_in_progress(now, theme);
    };
    // A finished game's board is empty, so the one before it is shown, with the last move on it.
    let mut shown = before.clone();
    if ending.won
        && let Some(snake) = shown.snakes.first_mut()
        && let Some(last_fruit) = shown.fruit.pop()
    {
        snake.body.insert(0, last_fruit);
    }
    let crash = now.your_death().map(|death| death.at);
    vec![
        view::board_as_text(&GameView::new(shown), crash, theme),
        format!("Score: {}", ending.score),
        format!("Game over. {}.", ending.how),
    ]
}

fn describe_in_progress(snapshot: &Snapshot, theme: Theme) -> Vec<String> {
    let score = snapshot.your_snake().map_or(0, |snake| snake.score);
    vec![
        view::board_as_text(&GameView::new(snapshot.clone()), None, theme),
        format!("Score: {score}"),
    ]
}

fn how_to_move(endpoint: &Endpoint) -> String {
    let server_flag = match endpoint.address() {
        Some(address) => format!(" --server {}", address.for_shell()),
        None => String::new(),
    };
    format!("Move with: snake-client play{server_flag} --move up|down|left|right")
}

/// Each host has its own key, so that one cannot play your game on another. A new game makes it
/// here, and keeps it before it is used, so no crash can leave a game whose key nobody has.
fn load_key(server: &Address, data_dir: &Path, command: &Command) -> anyhow::Result<Option<Token>> {
    let file_name = format!("{}.key", server.host.replace([':', '%'], "_"));
    let path = data_dir.join("keys").join(file_name);
    if matches!(command, Command::New { .. }) {
        let new_key = Token(rand::random());
        snake_cli::create_secret(&path, &format!("{}\n", new_key.to_hex()))?;
    }
    let text = snake_cli::read_text(&path);
    let Some(text) = text.with_context(|| format!("cannot read {}", path.display()))? else {
        return Ok(None);
    };
    let Some(key) = Token::from_hex(text.trim()) else {
        bail!(
            "{} does not hold a key; move it away to start again",
            path.display()
        );
    };
    Ok(Some(key))
}
