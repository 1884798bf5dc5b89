//! Moves bytes between a stream and a [`ClientConnection`], and tells that the time.

use std::time::Duration;

use bytes::BytesMut;
use snake_protocol::{
    Intent, Invalid, Request, Update,
    connection::{ClientConnection, ClientError},
    limits::MAX_TO_CLIENT,
};
use snake_transport::{Transport, TransportError};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    time::{Instant, timeout, timeout_at},
};

const WRITE_TIMEOUT: Duration = Duration::from_secs(3);

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<S: AsyncRead + AsyncWrite + Send + Unpin> Stream for S {}

pub struct Connection {
    pub transport: Transport<Box<dyn Stream>>,
    pub state: ClientConnection,
    /// The server's TLS key, or if it has none, its address.
    pub server: String,
}

pub enum Received {
    Update(Update),
    /// The room has gone quiet, but may yet go on.
    Stall,
    /// A message with nothing in it for us.
    Nothing,
}

#[derive(Debug)]
pub enum ConnectionError {
    Protocol(ClientError),
    Lost(TransportError),
    WriteTimedOut,
}

impl From<ClientError> for ConnectionError {
    fn from(error: ClientError) -> Self {
        Self::Protocol(error)
    }
}

impl From<Invalid> for ConnectionError {
    fn from(why: Invalid) -> Self {
        Self::Protocol(ClientError::Malformed(why))
    }
}

impl Connection {
    /// Exchanges greetings and sends the request.
    pub async fn open(
        stream: Box<dyn Stream>,
        server: String,
        request: Request,
    ) -> Result<Self, ConnectionError> {
        let mut connection = Self {
            transport: Transport::new(stream, MAX_TO_CLIENT),
            state: ClientConnection::new(request, now()),
            server,
        };
        connection.flush().await?;
        let Ok(Some(greeting)) = connection.read().await else {
            return Err(ClientError::NotASnakeServer.into());
        };
        connection.state.receive(&greeting, now())?;
        connection.flush().await?;
        Ok(connection)
    }

    /// Waits through any stall for the next update, and acknowledges it if that is due.
    pub async fn next_update(&mut self) -> Result<Update, ConnectionError> {
        loop {
            if let Received::Update(update) = self.receive().await? {
                self.flush().await?;
                return Ok(update);
            }
        }
    }

    /// Loses nothing if it is cancelled, since it does not write: call [`Self::flush`] after it.
    pub async fn receive(&mut self) -> Result<Received, ConnectionError> {
        let Some(message) = self.read().await? else {
            return Ok(Received::Stall);
        };
        let update = self.state.receive(&message, now())?;
        Ok(update.map_or(Received::Nothing, Received::Update))
    }

    /// The next message, which the state has yet to be given. None if the room has stalled.
    pub async fn read(&mut self) -> Result<Option<BytesMut>, ConnectionError> {
        match timeout_at(self.state.deadline().into(), self.transport.read()).await {
            Ok(Ok(message)) => Ok(Some(message)),
            Ok(Err(TransportError::Unacceptable(why))) => Err(why.into()),
            Ok(Err(lost)) => Err(ConnectionError::Lost(lost)),
            Err(_elapsed) => {
                self.state.on_timeout(now())?;
                Ok(None)
            }
        }
    }

    pub async fn send(&mut self, intent: Intent) -> Result<(), ConnectionError> {
        self.state.send(&intent);
        self.flush().await
    }

    /// Writes whatever the state has to send.
    pub async fn flush(&mut self) -> Result<(), ConnectionError> {
        let Some(bytes) = self.state.poll_transmit() else {
            return Ok(());
        };
        match timeout(WRITE_TIMEOUT, self.transport.write(&bytes)).await {
            // A failed write is left for the next read to find, after any last words from the server.
            Ok(_written_or_not) => Ok(()),
            Err(_elapsed) => Err(ConnectionError::WriteTimedOut),
        }
    }

    /// Gives up the seat, and waits for the server to close its end.
    pub async fn leave(mut self) {
        if self.send(Intent::Leave).await.is_ok() {
            // If this fails there is no server to say goodbye to.
            let _ = self.transport.close().await;
        }
    }
}

/// The state machine takes std's time. Asking tokio for it lets tests run on virtual time.
fn now() -> std::time::Instant {
    Instant::now().into_std()
}
