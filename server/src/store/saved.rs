//! Turn-based games. Each command locks the store, loads a game, plays it and saves it, so the
//! file is the game and nothing is lost with the process.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use snake_protocol::{Command, Reason, Refusal, Token, Update};
use tokio::{sync::Mutex, task::spawn_blocking};

use super::{
    gamestate,
    turn::{introduce, picture, play},
};
use crate::{
    Config,
    game::Game,
    net::{Rate, Throttle},
};

const FILE: &str = "gamestate.json";
/// The folder of an embedded server's one game. No key is spelled like this, so a server that
/// shares the data directory neither serves nor expires it.
const LOCAL: &str = "local";
const MAX_GAMES: usize = 10_000;
const NEW_GAMES: Rate = Rate {
    burst: 16,
    interval: Duration::from_millis(60_000 / 16),
};
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const SWEEP_EVERY: Duration = Duration::from_hours(1);

pub struct SavedGames {
    /// Locked for each command, so that a crowd waits here rather than on a thread each.
    store: Arc<Mutex<Store>>,
    new_games: Throttle,
}

struct Store {
    root: PathBuf,
    embedded: bool,
}

impl SavedGames {
    pub fn start(config: &Config) -> Self {
        let store = Arc::new(Mutex::new(Store {
            root: config.data_dir.join("games"),
            embedded: config.embedded,
        }));
        if !config.embedded {
            let store = Arc::downgrade(&store);
            tokio::spawn(async move {
                while let Some(store) = store.upgrade() {
                    let store = store.lock_owned().await;
                    spawn_blocking(move || store.sweep());
                    tokio::time::sleep(SWEEP_EVERY).await;
                }
            });
        }
        Self {
            store,
            new_games: Throttle::new(NEW_GAMES),
        }
    }

    /// The answer is in a room's terms: a frame, after the frame before it if the game has ended.
    pub async fn run(
        &self,
        key: Token,
        command: Command,
        from: IpAddr,
    ) -> Result<Vec<Update>, Refusal> {
        if matches!(command, Command::New { .. }) && !self.new_games.spend(from) {
            return Err(Reason::Unavailable
                .because("your address may start 16 games a minute; wait a moment"));
        }
        let store = self.store.clone().lock_owned().await;
        let done = spawn_blocking(move || store.run(key, command)).await;
        done.map_err(|_| Reason::Failed.because("the server failed while playing this game"))?
    }
}

impl Store {
    fn run(&self, key: Token, command: Command) -> Result<Vec<Update>, Refusal> {
        let folder = self.root.join(if self.embedded {
            LOCAL.into()
        } else {
            key.to_hex()
        });
        let file = folder.join(FILE);
        let unsaved = |error: io::Error| {
            self.fault(
                &file,
                format!("cannot be written ({error}), so nothing has changed"),
            )
        };
        let no_game = || {
            let (place, flag) = if self.embedded {
                ("offline", "")
            } else {
                ("on this server", " and the same --server")
            };
            Reason::Failed.because(format!(
                "there is no game in progress {place}; start one with `snake-client newgame`{flag}"
            ))
        };
        let starts = matches!(command, Command::New { .. });
        if !starts && !file.try_exists().unwrap_or(true) {
            return Err(no_game());
        }
        // Looking needs no lock, since the file is only ever replaced whole.
        let _lock = (command != Command::Look)
            .then(|| self.lock())
            .transpose()
            .map_err(unsaved)?;
        let old = self.load(&file)?;

        let (game, mut answer) = match (command, old) {
            (Command::New { mode, size, seed }, old) => {
                if old.is_none() && !self.embedded && self.remote_games().count() >= MAX_GAMES {
                    return Err(Reason::Unavailable
                        .because("the server keeps no more games; try again later"));
                }
                let game = gamestate::new_game(mode, size, seed)?;
                let answer = old
                    .map(|_| Update::Replaced)
                    .into_iter()
                    .chain(introduce(&game))
                    .collect();
                (game, answer)
            }
            (_, None) => return Err(no_game()),
            (Command::Move(direction), Some(mut game)) => {
                let answer = [introduce(&game).to_vec(), play(&mut game, direction)?].concat();
                (game, answer)
            }
            (Command::Look | Command::End, Some(game)) => {
                let answer = introduce(&game).to_vec();
                (game, answer)
            }
        };
        match command {
            Command::Look => {}
            _ if command == Command::End || game.snakes().is_empty() => {
                delete(&folder).map_err(unsaved)?
            }
            _ => save(&file, &game).map_err(unsaved)?,
        }
        answer.extend(picture(&game));
        Ok(answer)
    }

    /// Keeps out other processes, such as twenty embedded servers at once.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.root)?;
        let file = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(self.root.join(".lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn load(&self, file: &Path) -> Result<Option<Game>, Refusal> {
        let advice = if self.embedded {
            "mend it, or move it away to start again"
        } else {
            "tell the host"
        };
        match fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.fault(file, format!("cannot be read ({error})"))),
            Ok(bytes) => match gamestate::parse(&bytes) {
                Ok(game) => Ok(Some(game)),
                Err(why) => Err(self.fault(file, format!("{why} and was left as it is; {advice}"))),
            },
        }
    }

    /// A remote client is not told where the host keeps things, nor the log a whole key.
    fn fault(&self, file: &Path, what: String) -> Refusal {
        tracing::warn!(
            "a turn-based game's file {}",
            snake_protocol::Text::new(&what)
        );
        let shown = file
            .strip_prefix(&self.root)
            .ok()
            .filter(|_| !self.embedded);
        let shown = shown.map_or(file.into(), |inner| Path::new("games").join(inner));
        Reason::Failed.because(format!("{} {what}", shown.display()))
    }

    fn remote_games(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        entries
            .filter(|it| it.file_name().to_str().and_then(Token::from_hex).is_some())
            .map(|it| it.path())
    }

    /// Deletes the games that nobody has moved in for too long.
    fn sweep(&self) {
        let modified = |folder: &Path| {
            fs::metadata(folder.join(FILE))
                .or_else(|_| fs::metadata(folder))?
                .modified()
        };
        let expired = |folder: &PathBuf| {
            modified(folder).is_ok_and(|it| it.elapsed().is_ok_and(|idle| idle > KEPT_FOR))
        };
        for folder in self.remote_games().filter(expired) {
            if let Err(error) = self.lock().and_then(|_lock| fs::remove_dir_all(folder)) {
                tracing::warn!(%error, "cannot delete an expired game");
            }
        }
    }
}

fn save(file: &Path, game: &Game) -> io::Result<()> {
    snake_cli::replace_file(file, &gamestate::render(game)?)
}

fn delete(folder: &Path) -> io::Result<()> {
    fs::remove_file(folder.join(FILE))?;
    // The game is over whether or not this works. A folder with someone's copy in it stays.
    let _ = fs::remove_dir(folder);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use snake_protocol::{BoardSize, Mode};

    use super::*;

    const NEW: Command = Command::New {
        mode: Mode::Classic,
        size: BoardSize::of(9, 9),
        seed: None,
    };

    fn key(number: usize) -> Token {
        Token((number as u128).to_be_bytes())
    }

    #[test]
    fn a_server_keeps_10000_games_and_their_owners_can_still_replace_them() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store {
            root: folder.path().into(),
            embedded: false,
        };
        (1..MAX_GAMES)
            .for_each(|number| fs::create_dir(store.root.join(key(number).to_hex())).unwrap());
        assert!(store.run(key(0), NEW).is_ok());
        assert_eq!(
            store.run(key(MAX_GAMES), NEW).unwrap_err().reason,
            Reason::Unavailable
        );
        assert!(store.run(key(0), NEW).unwrap().contains(&Update::Replaced));
    }

    #[test]
    fn a_game_goes_after_30_idle_days_but_never_an_offline_one() {
        let folder = tempfile::tempdir().unwrap();
        let [remote, local] = [false, true].map(|embedded| Store {
            root: folder.path().into(),
            embedded,
        });
        let games = [
            (&remote, key(1).to_hex(), 719),
            (&remote, key(2).to_hex(), 721),
            (&local, LOCAL.into(), 9999),
        ];
        for (number, (store, name, idle_hours)) in (1..).zip(&games) {
            store.run(key(number), NEW).unwrap();
            let file = File::options()
                .write(true)
                .open(store.root.join(name).join(FILE))
                .unwrap();
            file.set_modified(SystemTime::now() - Duration::from_hours(*idle_hours))
                .unwrap();
        }
        remote.sweep();
        assert_eq!(
            games.map(|(store, name, _)| store.root.join(name).exists()),
            [true, false, true]
        );
    }
}
