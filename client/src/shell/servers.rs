//! The servers that a player at this machine can go between: offline, their own, and anyone else's.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use snake_cli::Address;
use snake_protocol::{Password, Reason, RoomOptions};

use crate::{
    link::{Credentials, Endpoint, NotSnake, Route, destination::Destination},
    own_server::OwnServers,
};

pub struct Servers {
    pub own: OwnServers,
    pub data_dir: PathBuf,
    /// The one that guests need. It is never sent to a server that is joined from the menu.
    pub password: Option<Password>,
}

/// A server that has answered, and has taken any password.
pub struct Reached {
    pub endpoint: Endpoint,
    pub address: Address,
    /// What is wrong with the player's files, which stops no game.
    pub problem: Option<anyhow::Error>,
}

impl Servers {
    pub fn offline(&mut self) -> anyhow::Result<Endpoint> {
        self.own.offline().map(Endpoint::new)
    }

    pub async fn host(&mut self, main: &RoomOptions) -> anyhow::Result<Reached> {
        let (route, address, warning) = self.own.host(main, self.password.clone()).await?;
        let mut endpoint = Endpoint::new(route);
        endpoint.password.clone_from(&self.password);
        let mut reached = Reached::new(endpoint, address, &self.data_dir);
        reached.problem = warning.map(anyhow::Error::msg).or(reached.problem);
        Ok(reached)
    }

    /// It does nothing until it is awaited, and can be dropped at any time.
    pub fn dial(
        &self,
        destination: Destination,
    ) -> impl Future<Output = anyhow::Result<Reached>> + use<> {
        let data_dir = self.data_dir.clone();
        async move {
            let mut address = destination.address.clone();
            let mut endpoint = log_in(&address, &destination, &data_dir).await;
            if endpoint.as_ref().is_err_and(anyhow::Error::is::<NotSnake>)
                && let Some(second_guess) = destination.second_guess()
            {
                address = second_guess;
                endpoint = log_in(&address, &destination, &data_dir).await;
            }
            Ok(Reached::new(endpoint?, address, &data_dir))
        }
    }
}

impl Reached {
    fn new(mut endpoint: Endpoint, address: Address, data_dir: &Path) -> Self {
        let (credentials, problem) = Credentials::load(data_dir, None);
        endpoint.credentials = Some(Arc::new(credentials));
        Self {
            endpoint,
            address,
            problem,
        }
    }
}

async fn log_in(
    address: &Address,
    destination: &Destination,
    data_dir: &Path,
) -> anyhow::Result<Endpoint> {
    let route = Route::tls(address.clone(), data_dir, destination.fingerprint)?;
    let mut endpoint = Endpoint::new(route);
    endpoint.password.clone_from(&destination.password);
    let Err(error) = endpoint.check_password().await else {
        return Ok(endpoint);
    };
    if snake_cli::refusal_reason(&error) != Some(Reason::Password) {
        return Err(error);
    }
    let why = match &endpoint.password {
        Some(_) => "that password is wrong",
        None => "this server needs a password",
    };
    Err(Reason::Password.because(why).into())
}
