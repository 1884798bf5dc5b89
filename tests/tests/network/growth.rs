//! Peers from a later release, whose messages have grown.

use snake_protocol::limits::MAX_TO_CLIENT;
use tokio::io::{ReadHalf, WriteHalf, join, sink, split};

use super::*;

/// A variant that does not exist yet, with fields.
const UNKNOWN_MESSAGE: &[u8] = b"\x63\x02hi\xff";
const EXTRA_FIELDS: &[u8] = b"\x05later\xfe";

/// The one end of a connection that is from the future.
#[derive(Clone, Copy, PartialEq)]
enum FromFuture {
    Client,
    Server,
}

/// Makes one of today's ends seem to the other to be newer, by adding to all that it sends.
fn time_machine(server: &TestServer, newer: FromFuture) -> Endpoint {
    let connect = server.connector(REMOTE[0]);
    through(move || {
        let (client_end, near) = duplex(1 << 16);
        let (from_client, to_client) = split(near);
        let (from_server, to_server) = split(connect());
        match newer {
            FromFuture::Client => {
                tokio::spawn(embellish(from_client, to_server, newer));
                tokio::spawn(pass_on(from_server, to_client));
            }
            FromFuture::Server => {
                tokio::spawn(pass_on(from_client, to_server));
                tokio::spawn(embellish(from_server, to_client, newer));
            }
        }
        client_end
    })
}

async fn pass_on(
    mut from: ReadHalf<DuplexStream>,
    mut to: WriteHalf<DuplexStream>,
) -> anyhow::Result<()> {
    tokio::io::copy(&mut from, &mut to).await?;
    Ok(to.shutdown().await?)
}

async fn embellish(
    from: ReadHalf<DuplexStream>,
    mut to: WriteHalf<DuplexStream>,
    sender: FromFuture,
) -> anyhow::Result<()> {
    let mut from = Transport::new(join(from, sink()), MAX_TO_CLIENT);
    write_message(&mut to, &from.read().await?).await?;

    // After its greeting, a client's first message must be its request.
    let mut is_request = sender == FromFuture::Client;
    while let Ok(message) = from.read().await {
        if !is_request {
            write_message(&mut to, UNKNOWN_MESSAGE).await?;
        }
        let mut message = message.to_vec();
        let record_start = match sender {
            FromFuture::Client if is_request => record_in_request(&message),
            FromFuture::Client => None,
            FromFuture::Server => record_in_update(&message),
        };
        if let Some(start) = record_start {
            grow_record(&mut message, start);
        }
        message.extend(EXTRA_FIELDS);
        write_message(&mut to, &message).await?;
        is_request = false;
    }
    Ok(to.shutdown().await?)
}

async fn write_message(to: &mut WriteHalf<DuplexStream>, message: &[u8]) -> std::io::Result<()> {
    to.write_u32(message.len() as u32).await?;
    to.write_all(message).await
}

/// Where a join's options start.
fn record_in_request(message: &[u8]) -> Option<usize> {
    const BEFORE_OPTIONS: &[u8] = b"\x00\x00\x03ada\x00\x00\x03den\x00";
    match Request::decode(message).unwrap().kind {
        RequestKind::Join(_) => {
            assert!(message.starts_with(BEFORE_OPTIONS));
            Some(BEFORE_OPTIONS.len())
        }
        _ => None,
    }
}

/// Where an update's first record starts.
fn record_in_update(message: &[u8]) -> Option<usize> {
    let after_name = |name: Name| 2 + name.as_str().len();
    match Update::decode(message).unwrap() {
        Update::Room(room) => Some(after_name(room.name)),
        Update::Listing(listing) => Some(after_name(listing.name)),
        // After the variant, five bytes of period, and the pause.
        Update::Status(_) => Some(7),
        Update::Roster(players) if !players.is_empty() => Some(2),
        _ => None,
    }
}

fn grow_record(message: &mut Vec<u8>, start: usize) {
    let end = start + 1 + usize::from(message[start]);
    message[start] += EXTRA_FIELDS.len() as u8;
    message.splice(end..end, EXTRA_FIELDS.iter().copied());
}

/// Makes a room, steers into its top wall, plays again, and looks at the list of rooms.
async fn play_a_game(endpoint: Endpoint) {
    let options = RoomOptions {
        mode: Some(Mode::Stone),
        size: Some(BoardSize::of(12, 14)),
        ..RoomOptions::default()
    };
    let join = Join {
        room: Target::public("den"),
        options,
        ..joining("ada")
    };
    let mut link = Link::open(endpoint.clone(), join).await.unwrap();
    let first = until(&mut link, |_| true).await;
    assert_eq!(first.mode, Mode::Stone);
    assert_eq!(first.board.size, BoardSize::of(12, 14));
    assert_eq!(first.your_snake().unwrap().name.as_str(), "ada");
    assert_ne!(first.your_snake().unwrap().heading, Direction::Up);

    link.send(Intent::Turn(Turn::next_tick(Direction::Up)));
    let crashed = until(&mut link, |snapshot| snapshot.your_death().is_some()).await;
    assert_eq!(crashed.deaths[0].at.y, -1);
    link.send(Intent::Respawn);
    let again = until(&mut link, |snapshot| snapshot.your_snake().is_some()).await;
    assert_eq!(again.you, first.you);
    // This is long enough to have been closed, had the acknowledgements not been understood.
    for _ in 0..150 {
        assert!(matches!(link.next().await, Event::Snapshot(_)));
    }

    let rooms = endpoint.rooms().await.unwrap();
    assert_eq!(rooms[1].name.as_str(), "den");
    assert_eq!(rooms[1].settings.mode, Mode::Stone);
    assert_eq!(rooms[1].players, 1);
}

#[tokio::test(start_paused = true)]
async fn a_client_from_the_future_can_play() {
    let server = server();
    play_a_game(time_machine(&server, FromFuture::Client)).await;
}

#[tokio::test(start_paused = true)]
async fn a_server_from_the_future_can_be_played_on() {
    let server = server();
    play_a_game(time_machine(&server, FromFuture::Server)).await;
}

#[tokio::test(start_paused = true)]
async fn a_request_from_the_future_is_refused_in_words() {
    let server = server();
    let command = RequestKind::TurnBased(Token([1; 16]), Command::Unknown);
    assert_refused(
        server.local().request(RequestKind::Unknown).await,
        "too old for this request",
    );
    assert_refused(
        server.local().request(command).await,
        "too old for this command",
    );

    let chess = Mode::Unknown(Name::sanitized("chess"));
    let join = Join {
        room: Target::Solo,
        options: RoomOptions {
            mode: Some(chess),
            ..endless()
        },
        ..joining("ada")
    };
    assert_refused(
        Peer::join(&server.local(), join).await,
        "no mode called chess",
    );
}
