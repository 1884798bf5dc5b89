//! Turn-based games. Each command locks the store, loads a game, plays it and saves it, so the
//! file is the game and nothing is lost with the process.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    net::IpAddr,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::Duration,
};

use atomicwrites::{AllowOverwrite, AtomicFile};
use snake_protocol::{
    Command, Direction, Rate, Reason, Refusal, Text, Token, Turn, Update, require,
};
use tokio::{sync::Mutex, task::spawn_blocking, time::sleep};

use super::{
    answer,
    gamestate::{self, SEAT},
};
use crate::{Config, admission::AddressThrottle, game::Game};

const FILE: &str = "gamestate.json";
/// The folder of an embedded server's one game. No key is spelled like this, so a server that
/// shares the data directory neither serves nor expires it.
const LOCAL: &str = "local";
const MAX_GAMES: usize = 10_000;
const NEW_GAME_RATE: Rate = Rate {
    burst: 16,
    interval: Duration::from_millis(60_000 / 16),
};
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const SWEEP_EVERY: Duration = Duration::from_hours(1);

pub struct SavedGames {
    /// Locked for each command, so that a crowd waits here rather than on a thread each.
    store: Arc<Mutex<Store>>,
    new_games: AddressThrottle,
}

impl SavedGames {
    pub fn start(config: &Config) -> Self {
        let store = Store {
            root: config.data_dir.join("games"),
            embedded: config.embedded,
        };
        let store = Arc::new(Mutex::new(store));
        if !config.embedded {
            tokio::spawn(keep_sweeping(Arc::downgrade(&store)));
        }
        Self {
            store,
            new_games: AddressThrottle::new(NEW_GAME_RATE),
        }
    }

    /// The answer is in a room's terms: a frame, after the frame before it if the game has ended.
    pub async fn run(
        &self,
        key: Token,
        command: Command,
        from: IpAddr,
    ) -> Result<Vec<Update>, Refusal> {
        if matches!(command, Command::New { .. }) && !self.new_games.try_acquire(from) {
            let text = "your address may start 16 games a minute; wait a moment";
            return Err(Reason::Unavailable.because(text));
        }
        let store = self.store.clone().lock_owned().await;
        match spawn_blocking(move || store.run(key, command)).await {
            Ok(answer) => answer,
            Err(_panic) => Err(Reason::Failed.because("the server failed while playing this game")),
        }
    }
}

async fn keep_sweeping(store: Weak<Mutex<Store>>) {
    while let Some(store) = store.upgrade() {
        let store = store.lock_owned().await;
        spawn_blocking(move || store.sweep());
        sleep(SWEEP_EVERY).await;
    }
}

/// Every call here blocks.
struct Store {
    root: PathBuf,
    embedded: bool,
}

impl Store {
    fn run(&self, key: Token, command: Command) -> Result<Vec<Update>, Refusal> {
        let folder = if self.embedded {
            LOCAL.into()
        } else {
            key.to_hex()
        };
        let file = self.root.join(folder).join(FILE);
        match command {
            Command::New { mode, size, seed } => {
                self.start(&file, gamestate::new_game(mode, size, seed)?)
            }
            Command::Move(direction) => self.play(&file, direction),
            Command::Look => self.look(&file),
            Command::End => self.end(&file),
            Command::Unknown => Err(Refusal::too_old_for("this command")),
        }
    }

    fn start(&self, file: &Path, game: Game) -> Result<Vec<Update>, Refusal> {
        let _lock = self.lock().map_err(|error| self.unwritable(file, error))?;
        let mut updates = Vec::new();
        if self.load(file)?.is_some() {
            updates.push(Update::Replaced);
        } else if !self.embedded && self.remote_games().count() >= MAX_GAMES {
            return Err(
                Reason::Unavailable.because("the server keeps no more games; try again later")
            );
        }
        save(file, &game).map_err(|error| self.unwritable(file, error))?;
        updates.extend(describe(&game));
        Ok(updates)
    }

    fn play(&self, file: &Path, direction: Direction) -> Result<Vec<Update>, Refusal> {
        let (_lock, mut game) = self.lock_and_load(file)?;
        require!(
            !game.snakes()[&SEAT].would_reverse(game.board(), direction),
            "the snake cannot move {direction}, back into its own neck; choose another way"
        );
        let before = describe(&game);
        game.steer(SEAT, Turn::next_tick(direction));
        let report = game.step();

        let Some(ending) = answer::ending(&report) else {
            save(file, &game).map_err(|error| self.unwritable(file, error))?;
            return Ok(describe(&game));
        };
        delete(file).map_err(|error| self.unwritable(file, error))?;
        let mut updates = before;
        updates.extend(ending);
        updates.extend(answer::board(&game));
        Ok(updates)
    }

    /// Looking needs no lock, since the file is only ever replaced whole.
    fn look(&self, file: &Path) -> Result<Vec<Update>, Refusal> {
        let game = self.load(file)?.ok_or_else(|| self.no_game())?;
        Ok(describe(&game))
    }

    fn end(&self, file: &Path) -> Result<Vec<Update>, Refusal> {
        let (_lock, game) = self.lock_and_load(file)?;
        delete(file).map_err(|error| self.unwritable(file, error))?;
        Ok(describe(&game))
    }

    fn lock_and_load(&self, file: &Path) -> Result<(File, Game), Refusal> {
        // Asked first, since taking the lock makes a folder and a file.
        if matches!(file.try_exists(), Ok(false)) {
            return Err(self.no_game());
        }
        let lock = self.lock().map_err(|error| self.unwritable(file, error))?;
        let game = self.load(file)?.ok_or_else(|| self.no_game())?;
        Ok((lock, game))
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
        let bytes = match fs::read(file) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(self.file_error(file, format!("cannot be read ({error})"))),
        };
        let advice = if self.embedded {
            "mend it, or move it away to start again"
        } else {
            "tell the host"
        };
        match gamestate::parse(&bytes) {
            Ok(game) => Ok(Some(game)),
            Err(why) => {
                Err(self.file_error(file, format!("{why} and was left as it is; {advice}")))
            }
        }
    }

    fn no_game(&self) -> Refusal {
        Reason::Failed.because(if self.embedded {
            "there is no game in progress offline; start one with `snake-client newgame`"
        } else {
            "there is no game in progress on this server; \
             start one with `snake-client newgame` and the same --server"
        })
    }

    fn unwritable(&self, file: &Path, error: io::Error) -> Refusal {
        self.file_error(
            file,
            format!("cannot be written ({error}), so nothing has changed"),
        )
    }

    /// A remote client is not told where the host keeps things, nor the log a whole key.
    fn file_error(&self, file: &Path, problem: String) -> Refusal {
        tracing::warn!("a turn-based game's file {}", Text::new(&problem));
        let shown_path = match file.strip_prefix(&self.root) {
            Ok(inner) if !self.embedded => Path::new("games").join(inner),
            _ => file.into(),
        };
        Reason::Failed.because(format!("{} {problem}", shown_path.display()))
    }

    /// The folders that are named after a key.
    fn remote_games(&self) -> impl Iterator<Item = PathBuf> {
        let readable_entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        readable_entries
            .filter(|entry| Token::from_hex(&entry.file_name().to_string_lossy()).is_some())
            .map(|entry| entry.path())
    }

    /// Deletes the games that nobody has moved in for too long.
    fn sweep(&self) {
        for folder in self.remote_games() {
            if idle_time(&folder).is_some_and(|idle| idle > KEPT_FOR)
                && let Err(error) = self.lock().and_then(|_lock| fs::remove_dir_all(folder))
            {
                tracing::warn!(%error, "cannot delete an expired game");
            }
        }
    }
}

fn describe(game: &Game) -> Vec<Update> {
    let mut updates = answer::introduction(game).to_vec();
    updates.extend(answer::board(game));
    updates
}

/// Since the game's last move, or if the folder has no game, since it changed.
fn idle_time(folder: &Path) -> Option<Duration> {
    let metadata = fs::metadata(folder.join(FILE)).or_else(|_| fs::metadata(folder));
    metadata.ok()?.modified().ok()?.elapsed().ok()
}

fn save(file: &Path, game: &Game) -> io::Result<()> {
    let text = gamestate::render(game)?;
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    AtomicFile::new(file, AllowOverwrite).write(|file| file.write_all(text.as_bytes()))?;
    Ok(())
}

fn delete(file: &Path) -> io::Result<()> {
    fs::remove_file(file)?;
    if let Some(folder) = file.parent() {
        // The game is over whether or not this works. A folder with someone's copy in it stays.
        let _ = fs::remove_dir(folder);
    }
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
        for number in 1..MAX_GAMES {
            fs::create_dir(store.root.join(key(number).to_hex())).unwrap();
        }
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
        let remote = Store {
            root: folder.path().into(),
            embedded: false,
        };
        let local = Store {
            root: folder.path().into(),
            embedded: true,
        };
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
