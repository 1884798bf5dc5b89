//! The least that a frame can cost: loops that use as many sockets, and do nothing else.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    thread::{self, sleep},
    time::{Duration, Instant},
};

use mio::{Events, Interest, Poll, Token};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::probe::thread_cpu;

const ROUNDS: u32 = 100;
const PERIOD: Duration = Duration::from_millis(100);
/// The sockets take turns through the period, as the server's rooms do.
const SLOTS: u32 = 10;
/// A player sends an acknowledgement or a turn for about every second frame.
const FRAMES_PER_ANSWER: usize = 2;
const ANSWER: [u8; 6] = [0; 6];

/// The CPU time for each frame, in µs, of a loop that writes to every socket ten times a second.
pub fn writing(sockets: usize, bytes: usize) -> f64 {
    let frame = vec![0; bytes];
    measure(sockets, bytes, false, |mut writers| {
        let start = Instant::now();
        for round in 1..=ROUNDS {
            for writer in &mut writers {
                writer.write_all(&frame).unwrap();
            }
            sleep((start + round * PERIOD).saturating_duration_since(Instant::now()));
        }
        writers
    })
}

/// The same, for a loop that also reads each answer as it comes, as a server that times them must.
pub fn writing_and_reading(sockets: usize, bytes: usize) -> f64 {
    let frame = vec![0; bytes];
    measure(sockets, bytes, true, |mut streams| {
        let mut poll = Poll::new().unwrap();
        let mut events = Events::with_capacity(1024);
        for (index, stream) in streams.iter_mut().enumerate() {
            let registry = poll.registry();
            registry
                .register(stream, Token(index), Interest::READABLE)
                .unwrap();
        }
        let start = Instant::now();
        for slot in 0..ROUNDS * SLOTS {
            let in_slot = streams.iter_mut().skip((slot % SLOTS) as usize);
            for stream in in_slot.step_by(SLOTS as usize) {
                stream.write_all(&frame).unwrap();
            }
            let next_slot = start + (slot + 1) * PERIOD / SLOTS;
            while let Some(left) = next_slot.checked_duration_since(Instant::now()) {
                poll.poll(&mut events, Some(left)).unwrap();
                for event in &events {
                    // It may have been read already, with the one before.
                    let _ = streams[event.token().0].read(&mut [0; 512]);
                }
            }
        }
        streams
    })
}

/// `serve` gives the sockets back, so that closing them is not counted.
fn measure(
    sockets: usize,
    bytes: usize,
    is_answered: bool,
    serve: impl FnOnce(Vec<mio::net::TcpStream>) -> Vec<mio::net::TcpStream>,
) -> f64 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut far_ends = Vec::new();
    let mut near_ends = Vec::new();
    for _ in 0..sockets {
        let far = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (near, _) = listener.accept().unwrap();
        for stream in [&far, &near] {
            stream.set_nodelay(true).unwrap();
            stream.set_nonblocking(true).unwrap();
        }
        far_ends.push(far);
        near_ends.push(mio::net::TcpStream::from_std(near));
    }
    let reading = thread::spawn(move || {
        crate::runtime(false).block_on(async {
            let readers = far_ends.into_iter().enumerate();
            let readers = readers.map(|(index, far)| read_frames(far, bytes, is_answered, index));
            tokio::task::JoinSet::from_iter(readers).join_all().await;
        });
    });

    let cpu = || thread_cpu(Path::new("/proc/thread-self"));
    let cpu_before = cpu();
    let near_ends = serve(near_ends);
    let spent = cpu() - cpu_before;
    drop(near_ends);
    reading.join().unwrap();
    1e6 * spent.as_secs_f64() / f64::from(ROUNDS) / sockets as f64
}

async fn read_frames(socket: TcpStream, bytes: usize, answers: bool, index: usize) {
    let mut socket = tokio::net::TcpStream::from_std(socket).unwrap();
    // Larger than a frame, so that one read is seen to have emptied the socket.
    let mut buffer = vec![0; 2 * bytes];
    let mut frames = index / SLOTS as usize;
    while let Ok(1..) = socket.read(&mut buffer).await {
        frames += 1;
        if answers && frames.is_multiple_of(FRAMES_PER_ANSWER) {
            // The next read finds out if it has closed.
            let _ = socket.write_all(&ANSWER).await;
        }
    }
}
