//! The server behind the door.

use std::{net::IpAddr, sync::Arc};

use snake_client::link::{Endpoint, Route};
use snake_engine::{Arrival, Engine, Via, admission::ConnectionLimiter, budget::Permit};
use snake_protocol::Refusal;
use tokio::time::Instant;

pub enum Backend {
    /// It knows each visitor's address, and its own limits and bans apply.
    InProcess(Arc<Engine>),
    /// It sees only the door's address, so the limits for each address are kept here.
    Remote(Route, ConnectionLimiter),
}

impl Backend {
    /// A visitor's place under the limits, and their way to the server.
    pub(crate) fn admit(&self, from: IpAddr) -> Result<(Arc<Permit>, Endpoint), Refusal> {
        let (permit, route) = match self {
            Self::Remote(route, limiter) => (limiter.try_acquire(from)?.into(), route.clone()),
            Self::InProcess(engine) => {
                let arrival = engine.admit(from, Via::Ssh);
                (arrival.permit.clone()?, pipe_to(engine.clone(), arrival))
            }
        };
        let mut server = Endpoint::new(route);
        server.password_advice =
            Some("the server's password has changed; connect again, and ssh will ask for it");
        Ok((permit, server))
    }
}

fn pipe_to(engine: Arc<Engine>, arrival: Arrival) -> Route {
    Route::Pipe(Arc::new(move || {
        engine.connect(Arrival {
            at: Instant::now(),
            ..arrival.clone()
        })
    }))
}
