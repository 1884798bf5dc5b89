//! The client's own code, speaking through a WebSocket as the page does.

use futures_util::{SinkExt, StreamExt};
use snake_client::link::Endpoint;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex},
    net::TcpStream,
};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig},
};

use crate::peer::through;

const BUFFER_BYTES: usize = 4096;

pub type Headers = &'static [(&'static str, &'static str)];

pub async fn connect(
    address: &str,
    headers: Headers,
) -> anyhow::Result<WebSocketStream<TcpStream>> {
    let mut request = ClientRequestBuilder::new(format!("ws://{address}/socket").parse()?);
    for &(name, value) in headers {
        request = request.with_header(name, value);
    }
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let config = WebSocketConfig::default().read_buffer_size(BUFFER_BYTES);
    let (socket, _response) = client_async_with_config(request, stream, Some(config)).await?;
    Ok(socket)
}

/// `address` is that of a server's web port.
pub fn endpoint(address: &str, headers: Headers) -> Endpoint {
    let address = address.to_owned();
    through(move || {
        let (client_end, bridge_end) = duplex(1 << 20);
        tokio::spawn(bridge(address.clone(), headers, bridge_end));
        client_end
    })
}

/// However it ends, the client sees its pipe close.
async fn bridge(address: String, headers: Headers, mut pipe: DuplexStream) -> anyhow::Result<()> {
    let mut socket = connect(&address, headers).await?;
    let mut buffer = [0; BUFFER_BYTES];
    loop {
        tokio::select! {
            count = pipe.read(&mut buffer) => match count? {
                0 => return Ok(()),
                count => socket.send(Message::binary(buffer[..count].to_vec())).await?,
            },
            message = socket.next() => match message {
                Some(Ok(Message::Binary(bytes))) => pipe.write_all(&bytes).await?,
                _ => return Ok(()),
            },
        }
    }
}
