//! Turn-based games. Each command locks the store, loads a game, plays it and saves it, so the
//! file is the game and nothing is lost with the process.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, ErrorKind},
    net::IpAddr,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::Duration,
};

use snake_protocol::{
    Command, Direction, Rate, Reason, Refusal, Text, Token, Turn, Update, require,
};
use tokio::{sync::Mutex, task::spawn_blocking, time::sleep};

use super::{
    answer,
    gamestate::{self, SEAT},
};
use crate::{
    admission::AddressThrottle,
    budget::{Budget, Permit},
    config::Config,
    game::Game,
    stats::Counter,
};

const FILE: &str = "gamestate.json";
/// The folder of an embedded server's one game. No key is spelled like this, so a server that
/// shares the data directory neither serves nor deletes it.
const LOCAL: &str = "local";
const MAX_GAMES: usize = 10_000;
/// Addresses are not kept on disk, so this is counted from when the server started.
const MAX_GAMES_PER_ADDRESS: u32 = 500;
const NEW_GAME_RATE: Rate = Rate {
    burst: 16,
    interval: Duration::from_millis(60_000 / 16),
};
/// A game that has had no move for this long makes way when the server is full, and is no longer
/// in its address's share.
const UNUSED_AFTER: Duration = Duration::from_hours(30 * 24);
const SWEEP_EVERY: Duration = Duration::from_hours(1);

pub struct SavedGames {
    /// Locked for each command, so that a crowd waits here rather than on a thread each.
    store: Arc<Mutex<Store>>,
    new_games: AddressThrottle,
    pub failed_writes: Arc<Counter>,
}

impl SavedGames {
    pub fn start(config: &Config) -> Self {
        let store = Store::new(config.data_dir.join("games"), config.embedded);
        let failed_writes = store.failed_writes.clone();
        let store = Arc::new(Mutex::new(store));
        if !config.embedded {
            tokio::spawn(keep_sweeping(Arc::downgrade(&store)));
        }
        Self {
            store,
            new_games: AddressThrottle::new(NEW_GAME_RATE),
            failed_writes,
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
        let mut store = self.store.clone().lock_owned().await;
        match spawn_blocking(move || store.run(key, command, from)).await {
            Ok(answer) => answer,
            Err(_panic) => Err(Reason::Failed.because("the server failed while playing this game")),
        }
    }
}

async fn keep_sweeping(store: Weak<Mutex<Store>>) {
    while let Some(store) = store.upgrade() {
        let mut store = store.lock_owned().await;
        spawn_blocking(move || store.sweep());
        sleep(SWEEP_EVERY).await;
    }
}

/// Every call here blocks.
struct Store {
    root: PathBuf,
    embedded: bool,
    /// How many remote games there are. It is counted when first needed, and again after each
    /// sweep, since another server may share the folder.
    game_count: Option<usize>,
    shares: Budget,
    /// By each game's file.
    permits: HashMap<PathBuf, Permit>,
    failed_writes: Arc<Counter>,
}

impl Store {
    fn new(root: PathBuf, embedded: bool) -> Self {
        Self {
            root,
            embedded,
            game_count: None,
            shares: Budget::per_address(MAX_GAMES_PER_ADDRESS),
            permits: HashMap::new(),
            failed_writes: Arc::default(),
        }
    }

    fn run(&mut self, key: Token, command: Command, from: IpAddr) -> Result<Vec<Update>, Refusal> {
        let folder = if self.embedded {
            LOCAL.into()
        } else {
            key.to_hex()
        };
        let file = self.root.join(folder).join(FILE);
        match command {
            Command::New { mode, size, seed } => {
                self.start(&file, gamestate::new_game(mode, size, seed)?, from)
            }
            Command::Move(direction) => self.play(&file, direction),
            Command::Look => self.look(&file),
            Command::End => self.end(&file),
            Command::Unknown => Err(Refusal::too_old_for("this command")),
        }
    }

    fn start(&mut self, file: &Path, game: Game, from: IpAddr) -> Result<Vec<Update>, Refusal> {
        let _lock = self.lock().map_err(|error| self.unwritable(file, error))?;
        let mut updates = Vec::new();
        if self.load(file)?.is_some() {
            updates.push(Update::Replaced);
        } else if !self.embedded {
            self.count_new_game(file, from)?;
        }
        if let Err(error) = save(file, &game) {
            if updates.is_empty() {
                self.forget(file);
            }
            return Err(self.unwritable(file, error));
        }
        updates.extend(describe(&game));
        Ok(updates)
    }

    fn count_new_game(&mut self, file: &Path, from: IpAddr) -> Result<(), Refusal> {
        let Ok(permit) = self.shares.try_take(from, 1) else {
            let text = "your address has its share of the server's games; end one first";
            return Err(Reason::Unavailable.because(text));
        };
        let count = self.game_count.unwrap_or_else(|| self.remote_games().len());
        self.game_count = Some(count);
        if count >= MAX_GAMES {
            self.make_way()?;
        }
        self.game_count = self.game_count.map(|count| count + 1);
        self.permits.insert(file.into(), permit);
        Ok(())
    }

    /// Deletes the game that has been unused for longest.
    fn make_way(&mut self) -> Result<(), Refusal> {
        let files = self
            .remote_games()
            .into_iter()
            .map(|folder| folder.join(FILE));
        let unused = files.filter(|file| idle_time(file) > UNUSED_AFTER);
        let Some(oldest) = unused.max_by_key(|file| idle_time(file)) else {
            let text = "the server keeps no more games; try again later";
            return Err(Reason::Unavailable.because(text));
        };
        // An error would name the file, and so give away another player's key.
        let text = "the server cannot make room for another game; tell its host";
        self.delete(&oldest)
            .map_err(|_| Reason::Failed.because(text))
    }

    fn delete(&mut self, file: &Path) -> Result<(), Refusal> {
        fs::remove_file(file).map_err(|error| self.unwritable(file, error))?;
        self.forget(file);
        Ok(())
    }

    /// For a game that has no file.
    fn forget(&mut self, file: &Path) {
        self.game_count = self.game_count.map(|count| count.saturating_sub(1));
        self.permits.remove(file);
        if let Some(folder) = file.parent() {
            remove_if_unused(folder);
        }
    }

    fn play(&mut self, file: &Path, direction: Direction) -> Result<Vec<Update>, Refusal> {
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
        self.delete(file)?;
        let mut updates = before;
        updates.extend(ending);
        updates.extend(answer::board(&game));
        Ok(updates)
    }

    fn look(&self, file: &Path) -> Result<Vec<Update>, Refusal> {
        // On Windows a file that is being read cannot be replaced, so a reader keeps writers out.
        // If there is no lock to open, nobody can be writing.
        let lock = File::open(self.root.join(snake_cli::LOCK_FILE)).ok();
        if let Some(lock) = &lock {
            lock.lock_shared()
                .map_err(|error| self.file_error(file, format!("cannot be read ({error})")))?;
        }
        let game = self.load(file)?.ok_or_else(|| self.no_game())?;
        Ok(describe(&game))
    }

    fn end(&mut self, file: &Path) -> Result<Vec<Update>, Refusal> {
        let (_lock, game) = self.lock_and_load(file)?;
        self.delete(file)?;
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
        snake_cli::lock_folder(&self.root)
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
             start one there with `snake-client newgame`"
        })
    }

    fn unwritable(&self, file: &Path, error: io::Error) -> Refusal {
        self.failed_writes.add(1);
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
    fn remote_games(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        entries
            .filter(|entry| Token::from_hex(&entry.file_name().to_string_lossy()).is_some())
            .map(|entry| entry.path())
            .collect()
    }

    /// Removes the folders that a crash has left without a game, and gives addresses their shares of
    /// unused games back.
    fn sweep(&mut self) {
        self.game_count = None;
        for folder in self.remote_games() {
            if let Ok(_lock) = self.lock() {
                remove_if_unused(&folder);
            }
        }
        self.permits
            .retain(|file, _| file.exists() && idle_time(file) <= UNUSED_AFTER);
    }
}

fn describe(game: &Game) -> Vec<Update> {
    let mut updates = answer::introduction(game).to_vec();
    updates.extend(answer::board(game));
    updates
}

/// The time since a game's last move, or zero if that cannot be told.
fn idle_time(file: &Path) -> Duration {
    let modified = fs::metadata(file).and_then(|metadata| metadata.modified());
    let elapsed = modified.ok().and_then(|time| time.elapsed().ok());
    elapsed.unwrap_or_default()
}

fn save(file: &Path, game: &Game) -> io::Result<()> {
    let text = gamestate::render(game)?;
    if let Some(folder) = file.parent() {
        remove_temporaries(folder);
    }
    snake_cli::replace_file(file, &text)
}

/// The lock must be held. Then none is in use, however young it is.
fn remove_temporaries(folder: &Path) {
    let _ = snake_cli::remove_temporaries(folder, Duration::ZERO);
}

/// A folder with a game in it stays, as does one with someone's copy.
fn remove_if_unused(folder: &Path) {
    remove_temporaries(folder);
    let _ = fs::remove_dir(folder);
}

#[cfg(test)]
mod tests;
