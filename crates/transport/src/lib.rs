//! Whole messages over any byte stream: TCP, a pipe in memory, or a layer on top of either. It
//! moves bytes and does not look into them.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

pub mod tls;

use std::io;

use bytes::BytesMut;
use futures_util::StreamExt;
use snake_protocol::{Invalid, limits::MAX_TO_SERVER};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio_util::codec::{FramedRead, LengthDelimitedCodec, LengthDelimitedCodecError};

/// The default of 8 KiB would be most of what a connection costs the server.
const READ_BUFFER_BYTES: usize = MAX_TO_SERVER;
const MIN_READ_BYTES: usize = READ_BUFFER_BYTES / 2;

#[derive(Debug, thiserror::Error)]
pub enum TransportError {
    #[error("the connection was closed")]
    Closed,
    /// Includes a close in the middle of a message.
    #[error("the connection broke ({0})")]
    Broken(#[from] io::Error),
    /// A message is too long, or the stream has failed with an [`Invalid`] of its own.
    #[error(transparent)]
    Unacceptable(Invalid),
}

pub struct Transport<S> {
    stream: FramedRead<S, LengthDelimitedCodec>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Transport<S> {
    /// A message over `max_length` is refused as soon as its length arrives.
    pub fn new(stream: S, max_length: usize) -> Self {
        let framing = LengthDelimitedCodec::builder()
            .max_frame_length(max_length)
            .new_codec();
        Self {
            stream: FramedRead::with_capacity(stream, framing, READ_BUFFER_BYTES),
        }
    }

    /// The next message, without its length. Loses nothing if it is cancelled.
    pub async fn read(&mut self) -> Result<BytesMut, TransportError> {
        // Each message takes its bytes out of the buffer for good, and the framing adds room only when
        // there is none at all. Reads would shrink until a message took several.
        self.stream.read_buffer_mut().reserve(MIN_READ_BYTES);
        match self.stream.next().await {
            Some(Ok(message)) => Ok(message),
            // That is how TLS reports a peer that closed its socket without a word.
            Some(Err(error)) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(TransportError::Closed)
            }
            Some(Err(error)) => Err(self.explain(error)),
            None => Err(TransportError::Closed),
        }
    }

    /// The error's kind would not tell: TLS reports its own failures as `InvalidData` too.
    fn explain(&self, error: io::Error) -> TransportError {
        if let Some(cause) = error.get_ref()
            && cause.is::<LengthDelimitedCodecError>()
        {
            let limit = self.stream.decoder().max_frame_length();
            return TransportError::Unacceptable(Invalid(format!(
                "a message is over {limit} bytes"
            )));
        }
        error
            .downcast()
            .map_or_else(TransportError::Broken, TransportError::Unacceptable)
    }

    /// Sends encoded messages. It flushes, since a stream such as TLS may hold bytes back.
    pub async fn write(&mut self, bytes: &[u8]) -> Result<(), TransportError> {
        let stream = self.stream.get_mut();
        stream.write_all(bytes).await?;
        stream.flush().await?;
        Ok(())
    }

    /// Ends our side and waits for the peer to end its own. Closing a socket with bytes unread
    /// resets it, and a reset can cost the peer our last message.
    pub async fn close(self) -> Result<(), TransportError> {
        let mut stream = self.stream.into_inner();
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::io::{BufWriter, duplex, join, sink};
    use tokio_util::io::StreamReader;

    use super::*;

    const MESSAGE: &[u8] = b"\0\0\0\x02hi";

    #[tokio::test]
    async fn a_write_gets_through_a_stream_that_buffers() {
        let (near, far) = duplex(64);
        let mut sender = Transport::new(BufWriter::new(near), 8);
        let mut receiver = Transport::new(far, 8);
        sender.write(MESSAGE).await.unwrap();
        let arrived = receiver
            .read()
            .now_or_never()
            .expect("it is still in the buffer");
        assert_eq!(arrived.unwrap(), "hi");
    }

    #[tokio::test]
    async fn a_short_message_takes_one_read_however_many_have_come_before() {
        let (mut near, far) = duplex(64);
        let mut receiver = Transport::new(far, 8);
        for _ in 0..1000 {
            near.write_all(&MESSAGE.repeat(2)).await.unwrap();
            receiver.read().await.unwrap();
            assert_eq!(receiver.stream.read_buffer(), MESSAGE);
            receiver.read().await.unwrap();
        }
    }

    #[tokio::test]
    async fn a_streams_own_error_is_not_an_oversized_message() {
        let failure = io::Error::new(io::ErrorKind::InvalidData, "bad record");
        let reader = StreamReader::new(futures_util::stream::iter([Ok(MESSAGE), Err(failure)]));
        let mut transport = Transport::new(join(reader, sink()), 8);
        assert_eq!(transport.read().await.unwrap(), "hi");
        let error = transport.read().await.unwrap_err();
        assert_eq!(error.to_string(), "the connection broke (bad record)");
    }

    #[tokio::test]
    async fn a_close_a_cut_and_an_oversized_message_are_three_outcomes() {
        let read = async |bytes: &'static [u8]| Transport::new(join(bytes, sink()), 8).read().await;
        assert!(matches!(read(b"").await, Err(TransportError::Closed)));
        assert!(matches!(
            read(b"\0\0\0\x02h").await,
            Err(TransportError::Broken(_))
        ));
        assert!(matches!(
            read(b"\0\0\0\x09").await,
            Err(TransportError::Unacceptable(_))
        ));
    }
}
