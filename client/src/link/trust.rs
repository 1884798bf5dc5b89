//! Whether a server is the one that it was last time. Its key is taken on trust at first, and from
//! then on it must show the same one.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::Context;
use snake_cli::Address;
use snake_transport::tls::Fingerprint;

pub struct Trust {
    server: Address,
    file: PathBuf,
    /// The user has given this one. It outranks the one that is remembered, and then takes its place.
    demanded: Option<Fingerprint>,
    known: Mutex<Option<Fingerprint>>,
}

/// The server is not what it should be, and has been sent nothing.
#[derive(Debug, thiserror::Error)]
#[error("{problem}; {advice}")]
pub struct Untrusted {
    pub problem: String,
    advice: String,
    pub key: Fingerprint,
    pub can_be_accepted: bool,
}

impl Trust {
    pub fn load(
        server: &Address,
        data_dir: &Path,
        demanded: Option<Fingerprint>,
    ) -> anyhow::Result<Self> {
        let name = format!("{}-{}", server.host.replace([':', '%'], "_"), server.port);
        let file = data_dir.join("servers").join(name + ".fingerprint");
        let key = match (read(&file), demanded) {
            (Ok(key), _) => key,
            (Err(_), Some(_)) => None,
            (Err(error), None) => return Err(error),
        };
        Ok(Self {
            server: server.clone(),
            file,
            demanded,
            known: Mutex::new(key),
        })
    }

    /// A server on loopback is not remembered: nobody is in between, and test servers come and go
    /// there.
    pub fn check(&self, key: Fingerprint, is_loopback: bool) -> Result<(), Untrusted> {
        let remembered = *self.known();
        let expected = self.demanded.or(remembered);
        if expected.is_some_and(|expected| expected != key) {
            return Err(self.complaint(key));
        }
        let is_worth_keeping = remembered.is_some() || !is_loopback;
        if Some(key) != remembered && is_worth_keeping {
            self.accept(key);
        }
        Ok(())
    }

    /// From now on this is the key to expect.
    pub fn accept(&self, key: Fingerprint) {
        *self.known() = Some(key);
        let saved = snake_cli::replace_file(&self.file, &format!("{key}\n"));
        if let Err(error) = saved {
            let file = self.file.display();
            snake_cli::warn(format_args!(
                "warning: cannot remember the server's key in {file}: {error}"
            ));
        }
    }

    fn complaint(&self, key: Fingerprint) -> Untrusted {
        let server = &self.server;
        let (problem, advice) = match self.demanded {
            Some(_) => (
                format!("{server} has the key {key}, not the one given"),
                "check --fingerprint with its host".into(),
            ),
            None => (
                format!("the key of {server} has changed, so someone may be posing as it"),
                format!("if its host confirms the new one, add --fingerprint {key}"),
            ),
        };
        Untrusted {
            problem,
            advice,
            key,
            can_be_accepted: self.demanded.is_none(),
        }
    }

    fn known(&self) -> MutexGuard<'_, Option<Fingerprint>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read(file: &Path) -> anyhow::Result<Option<Fingerprint>> {
    let shown = file.display();
    let text = snake_cli::read_text(file).with_context(|| format!("cannot read {shown}"))?;
    let Some(text) = text else {
        return Ok(None);
    };
    let key = text.parse().ok();
    key.map(Some)
        .with_context(|| format!("{shown} does not hold a key; delete it to start again"))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn key(digit: &str) -> Fingerprint {
        digit.repeat(64).parse().unwrap()
    }

    /// The file is read afresh, as a new run of the client would read it.
    fn load(folder: &Path, server: &str, demanded: Option<Fingerprint>) -> Trust {
        Trust::load(&server.parse().unwrap(), folder, demanded).unwrap()
    }

    #[test]
    fn the_first_key_is_remembered_for_that_host_and_port_until_another_is_accepted() {
        let folder = tempfile::tempdir().unwrap();
        let check = |server, key| load(folder.path(), server, None).check(key, false);
        assert!(check("host", key("1")).is_ok());
        assert!(check("HOST:7000", key("1")).is_ok());
        assert!(check("host:7001", key("2")).is_ok());
        assert!(
            check("host", key("2"))
                .unwrap_err()
                .problem
                .contains("has changed")
        );

        assert!(
            load(folder.path(), "host", Some(key("2")))
                .check(key("1"), false)
                .is_err()
        );
        assert!(
            load(folder.path(), "host", Some(key("2")))
                .check(key("2"), false)
                .is_ok()
        );
        assert!(check("host", key("2")).is_ok());
        assert!(check("host", key("1")).is_err());
    }

    #[test]
    fn a_key_on_loopback_is_not_remembered() {
        let folder = tempfile::tempdir().unwrap();
        let trust = load(folder.path(), "localhost", None);
        assert!(trust.check(key("1"), true).is_ok() && trust.check(key("2"), true).is_ok());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
