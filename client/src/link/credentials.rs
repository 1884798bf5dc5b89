//! What tells a server who is playing: this device's player key, and the codes of protected names.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use ring::hmac;
use serde::{Deserialize, Serialize};
use snake_protocol::{Name, NameCode, Token};

const KEY_FILE: &str = "player.key";
const CODES_FILE: &str = "name-codes.json";
const CODES_VERSION: u32 = 1;

/// A server is named here by its TLS key.
pub struct Credentials {
    key: Token,
    data_dir: PathBuf,
    /// This code came from the command line or the environment, which do not say what server it is for.
    pub given_code: Option<NameCode>,
}

#[derive(Serialize, Deserialize)]
struct Codes {
    version: u32,
    /// By server, and then by the key of the name.
    codes: BTreeMap<String, BTreeMap<String, NameCode>>,
}

impl Credentials {
    /// Nothing here stops a game. If a file cannot be used, the error is a warning for the player.
    pub fn load(data_dir: &Path, given_code: Option<NameCode>) -> (Self, Option<anyhow::Error>) {
        let new_key = Token(rand::random());
        let key = load_key(&data_dir.join(KEY_FILE), new_key);
        let credentials = Self {
            key: *key.as_ref().unwrap_or(&new_key),
            data_dir: data_dir.into(),
            given_code,
        };
        let problem = key.and_then(|_| credentials.read_codes()).err();
        (credentials, problem)
    }

    /// No server can work out from its own what another is sent.
    pub fn key_for(&self, server: &str) -> Token {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.key.0);
        let mut bytes = [0; 16];
        bytes.copy_from_slice(&hmac::sign(&key, server.as_bytes()).as_ref()[..16]);
        Token(bytes)
    }

    /// The code that is offered, or else any that is remembered. The given code is held back if it
    /// is known to be another server's.
    pub fn code_to_send(
        &self,
        server: &str,
        name: &Name,
        offered: Option<NameCode>,
    ) -> Option<NameCode> {
        let mut by_server = self.read_codes().map(|file| file.codes).unwrap_or_default();
        let remembered = by_server
            .remove(server)
            .unwrap_or_default()
            .remove(&name.key());
        let mut elsewhere = by_server.values().flat_map(BTreeMap::values);
        let is_anothers =
            offered == self.given_code && elsewhere.any(|code| offered.as_ref() == Some(code));
        offered.filter(|_| !is_anothers).or(remembered)
    }

    /// A file that cannot be read is left as it is.
    pub fn remember_code(&self, server: &str, name: &Name, code: NameCode) -> anyhow::Result<()> {
        let path = self.data_dir.join(CODES_FILE);
        let cannot_write = || format!("cannot write {}", path.display());
        let _lock = snake_cli::lock_folder(&self.data_dir).with_context(cannot_write)?;
        let mut file = self.read_codes()?;
        let codes = file.codes.entry(server.into()).or_default();
        if codes.insert(name.key(), code.clone()) == Some(code) {
            return Ok(());
        }
        let text = serde_json::to_string_pretty(&file)? + "\n";
        snake_cli::replace_file(&path, &text).with_context(cannot_write)
    }

    fn read_codes(&self) -> anyhow::Result<Codes> {
        let path = self.data_dir.join(CODES_FILE);
        let read = || {
            let Some(text) = snake_cli::read_text(&path)? else {
                return Ok(Codes {
                    version: CODES_VERSION,
                    codes: BTreeMap::new(),
                });
            };
            let file: Codes = serde_json::from_str(&text)?;
            ensure!(
                file.version <= CODES_VERSION,
                "it is from a newer version of Snake"
            );
            Ok(file)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }
}

/// Makes the file with `new_key` if it is missing, and never replaces one.
fn load_key(path: &Path, new_key: Token) -> anyhow::Result<Token> {
    snake_cli::create_secret(path, &format!("{}\n", new_key.to_hex()))?;
    let text = snake_cli::read_text(path);
    let text = text.with_context(|| format!("cannot read {}", path.display()))?;
    Token::from_hex(text.unwrap_or_default().trim()).with_context(|| {
        format!(
            "{KEY_FILE} is damaged, so this game has a key of its own; delete {} to get a new one",
            path.display()
        )
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_key_lasts_differs_for_each_server_and_survives_an_editor() {
        let folder = tempfile::tempdir().unwrap();
        let key_for = |server| {
            let (credentials, problem) = Credentials::load(folder.path(), None);
            assert!(problem.is_none(), "{problem:?}");
            credentials.key_for(server)
        };
        let first = key_for("one");
        assert_ne!(first, key_for("another"));

        let path = folder.path().join(KEY_FILE);
        let text = fs::read_to_string(&path).unwrap();
        assert_ne!(first.to_hex(), text.trim());
        fs::write(
            &path,
            format!("\u{feff} {}\r\n", text.trim().to_uppercase()),
        )
        .unwrap();
        assert_eq!(key_for("one"), first);
    }

    #[test]
    fn a_damaged_file_is_reported_and_left_as_it_is() {
        let ada = Name::sanitized("ada");
        for file in [KEY_FILE, CODES_FILE] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(file);
            fs::write(&path, "oops").unwrap();
            let (credentials, problem) = Credentials::load(folder.path(), None);
            assert!(format!("{:#}", problem.unwrap()).contains(file));
            let saved = credentials.remember_code("one", &ada, NameCode::from_random([1; 12]));
            assert_eq!(saved.is_ok(), file == KEY_FILE);
            assert_eq!(fs::read_to_string(&path).unwrap(), "oops");
        }
    }

    #[test]
    fn a_code_is_sent_only_to_its_own_server_even_if_it_is_given() {
        let folder = tempfile::tempdir().unwrap();
        let code = NameCode::from_random([1; 12]);
        let given = Some(code.clone());
        let (credentials, _) = Credentials::load(folder.path(), given.clone());
        let [ada, shouted] = ["ada", "ADA"].map(Name::sanitized);
        credentials.remember_code("one", &ada, code).unwrap();
        assert_eq!(credentials.code_to_send("one", &shouted, None), given);
        assert_eq!(credentials.code_to_send("another", &ada, None), None);
        assert_eq!(credentials.code_to_send("another", &ada, given), None);
    }

    #[test]
    fn codes_that_are_remembered_at_once_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (credentials, _) = &Credentials::load(folder.path(), None);
        let ada = &Name::sanitized("ada");
        std::thread::scope(|scope| {
            for number in 0..8 {
                let code = NameCode::from_random([number; 12]);
                scope.spawn(move || credentials.remember_code(&number.to_string(), ada, code));
            }
        });
        assert_eq!(credentials.read_codes().unwrap().codes.len(), 8);
    }
}
