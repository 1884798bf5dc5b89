//! Many connections from one client, whose requests all arrive in the same moment.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use snake_protocol::{Greeting, Intent, Request, RequestKind};
use snake_tests::programs::Listening;

pub struct Crowd(Vec<TcpStream>);

impl Crowd {
    pub fn greeted(server: &Listening, count: usize) -> Self {
        let hello = Greeting::HELLO.encode();
        let mut streams = Vec::new();
        for _ in 0..count {
            let mut stream = TcpStream::connect(&server.address).unwrap();
            stream.write_all(&hello).unwrap();
            streams.push(stream);
        }
        for stream in &mut streams {
            let mut reply = vec![0; hello.len()];
            stream.read_exact(&mut reply).unwrap();
            assert_eq!(reply, hello);
        }
        Self(streams)
    }

    /// Each connection's request is made from its number.
    pub fn send(&mut self, request: impl Fn(usize) -> RequestKind) {
        for (number, stream) in self.0.iter_mut().enumerate() {
            let request = Request {
                password: None,
                kind: request(number),
            };
            stream.write_all(&request.encode()).unwrap();
        }
    }

    /// Sends the requests, and waits until the answer to each has begun and is no refusal.
    pub fn ask(&mut self, request: impl Fn(usize) -> RequestKind) {
        const REFUSAL: u8 = 2;
        self.send(request);
        for stream in &mut self.0 {
            let mut length_and_variant = [0; 5];
            stream.read_exact(&mut length_and_variant).unwrap();
            assert_ne!(length_and_variant[4], REFUSAL);
        }
    }

    pub fn send_to_all(&mut self, intents: &[Intent]) {
        let bytes: Vec<u8> = intents.iter().flat_map(Intent::encode).collect();
        for stream in &mut self.0 {
            stream.write_all(&bytes).unwrap();
        }
    }

    /// To every tenth connection.
    pub fn send_to_some(&mut self, intent: Intent) {
        for stream in self.0.iter_mut().step_by(10) {
            // The server is expected to close them.
            let _ = stream.write_all(&intent.encode());
        }
    }
}
