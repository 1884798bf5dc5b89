//! Names that only someone with the code may use. Joins look in memory, so none waits for the disk.

use std::{
    net::IpAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use snake_protocol::{Join, Name, NameCode, Rate, Reason, Refusal, Role, Text, require};

use crate::{
    admission::{AddressThrottle, GuessThrottle},
    budget::lock,
    config::Config,
    store::{
        Database, ScoreStore,
        protections::{self, Index, Protection},
    },
};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub struct ProtectedNames {
    pub is_on: bool,
    /// Only the store's thread changes it.
    index: Arc<Mutex<Index>>,
    store: Arc<ScoreStore>,
    new_names: AddressThrottle,
    guesses: GuessThrottle,
}

impl ProtectedNames {
    pub fn new(config: &Config, store: Arc<ScoreStore>) -> Self {
        Self {
            is_on: config.protects_names,
            index: Arc::default(),
            store,
            new_names: AddressThrottle::new(Rate::per_day(config.max_per_ip.max(1))),
            guesses: GuessThrottle::default(),
        }
    }

    pub async fn load(&self) -> Result<(), Text> {
        if !self.is_on {
            return Ok(());
        }
        let index = self.index.clone();
        let refresh = move |file: &mut Database| protections::refresh(file.connection(), &index);
        self.store.read(refresh).await
    }

    /// Returns why the client cannot have its name, if that is so. One that can ask its player for
    /// the code is refused instead.
    pub async fn check(&self, join: &Join, guessers: &[IpAddr]) -> Result<Option<Text>, Refusal> {
        let Some(protection) = self.find(&join.name) else {
            return Ok(None);
        };
        let name = &protection.name;
        let why = match &join.name_code {
            None => format!("the name {name} is protected by a code"),
            Some(code) if self.unlocks(code, &protection, guessers).await? => return Ok(None),
            Some(_) => format!("that is not the code for the name {name}"),
        };
        if join.can_ask_for_code && join.role != Role::Spectator {
            return Err(Reason::NameCode.because(why));
        }
        Ok(Some(Text::new(why)))
    }

    /// Returns the name's code, once that is on disk.
    pub async fn protect(
        &self,
        name: Name,
        known_code: Option<NameCode>,
        from: IpAddr,
        guessers: &[IpAddr],
    ) -> Result<NameCode, Refusal> {
        if !self.is_on {
            let why = "this server does not protect names; its host can turn that on";
            return Err(Reason::Failed.because(why));
        }
        name.check_fits("a name")?;
        require!(
            name.number().is_none(),
            "a name that ends in a space and a number cannot be protected, since rooms give those out"
        );
        if let Some(protection) = self.find(&name) {
            return match known_code {
                Some(code) if self.unlocks(&code, &protection, guessers).await? => Ok(code),
                Some(_) => Err(Reason::NameCode.because(format!(
                    "that is not the code for the name {}",
                    protection.name
                ))),
                None => Err(protection.already_taken()),
            };
        }
        if !self.new_names.try_acquire(from) {
            let why = "your address has protected as many names as it may today";
            return Err(Reason::Unavailable.because(why));
        }

        let code = NameCode::from_random(rand::random());
        let protection = Protection::new(name, &code);
        let index = self.index.clone();
        let saving = self
            .store
            .write(move |file| protections::add(file, &index, protection));
        let saved = saving
            .await
            .unwrap_or_else(|why| Err(Reason::Failed.because(why)));
        saved.inspect_err(|_| self.new_names.refund(from))?;
        Ok(code)
    }

    /// Returns the name as it was protected, if it was.
    pub async fn release(&self, name: Name) -> Result<Option<Name>, Text> {
        let index = self.index.clone();
        let removing = self
            .store
            .read(move |file| protections::remove(file, &index, &name));
        removing.await
    }

    fn find(&self, name: &Name) -> Option<Arc<Protection>> {
        lock(&self.index).find(name).filter(|_| self.is_on)
    }

    /// Using a code keeps its name from making way for a new one.
    async fn unlocks(
        &self,
        code: &NameCode,
        protection: &Protection,
        guessers: &[IpAddr],
    ) -> Result<bool, Refusal> {
        let is_right = async { protection.has_code(code) };
        let is_right = self.guesses.try_guess("code", guessers, is_right).await?;
        if is_right && protection.time_unused() > DAY {
            let store = self.store.clone();
            let index = self.index.clone();
            let name = protection.name.clone();
            // If this fails, the next use tries again.
            tokio::spawn(async move {
                store
                    .write(move |file| protections::renew(file, &index, &name))
                    .await
            });
        }
        Ok(is_right)
    }
}
