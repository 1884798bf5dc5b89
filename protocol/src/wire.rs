//! Whole messages over any byte stream.

use std::io;

use bytes::BytesMut;
use futures_util::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio_util::codec::{FramedRead, LengthDelimitedCodec};

use crate::{
    Invalid,
    codec::{self, Greeting},
    limits::MAX_TO_SERVER,
};

#[derive(Debug, thiserror::Error)]
pub enum WireError {
    #[error("the connection was closed")]
    Closed,
    /// Includes a close in the middle of a message.
    #[error("the connection broke ({0})")]
    Broken(io::Error),
    #[error(transparent)]
    Junk(#[from] Invalid),
}

pub struct Wire<S> {
    stream: FramedRead<S, LengthDelimitedCodec>,
    bytes_read: usize,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Wire<S> {
    /// A message over `limit` is junk as soon as its length arrives.
    pub fn new(stream: S, limit: usize) -> Self {
        let framing = LengthDelimitedCodec::builder()
            .max_frame_length(limit)
            .new_codec();
        Self {
            stream: FramedRead::with_capacity(stream, framing, MAX_TO_SERVER),
            bytes_read: 0,
        }
    }

    pub async fn greeting(&mut self) -> Result<Greeting, WireError> {
        let greeting = Greeting::decode(&self.read().await?);
        Ok(greeting.ok_or_else(|| Invalid("the first message is not a Snake greeting".into()))?)
    }

    /// Loses nothing if it is cancelled.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<T, WireError> {
        Ok(codec::decode(&self.read().await?)?)
    }

    /// The next message, still encoded and without its length.
    pub async fn read(&mut self) -> Result<BytesMut, WireError> {
        let limit = self.stream.decoder().max_frame_length();
        let message = self
            .stream
            .next()
            .await
            .ok_or(WireError::Closed)?
            .map_err(|error| match error.kind() {
                io::ErrorKind::InvalidData => {
                    Invalid(format!("a message is over {limit} bytes")).into()
                }
                _ => WireError::Broken(error),
            })?;
        self.bytes_read = self
            .bytes_read
            .saturating_add(codec::LENGTH_BYTES + message.len());
        Ok(message)
    }

    pub fn bytes_read(&self) -> usize {
        self.bytes_read
    }

    pub async fn send(&mut self, message: &impl Serialize) -> Result<(), WireError> {
        self.write(&codec::encode(message)).await
    }

    /// Sends messages that are already encoded.
    pub async fn write(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        self.stream
            .get_mut()
            .write_all(bytes)
            .await
            .map_err(WireError::Broken)
    }

    /// Ends our side and waits for the peer to end its own. Closing a socket with bytes unread
    /// resets it, and a reset can cost the peer our last message.
    pub async fn close(self) -> io::Result<()> {
        let mut stream = self.stream.into_inner();
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink())
            .await
            .map(drop)
    }
}
