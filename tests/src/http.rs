//! HTTP written out by hand, so that a test can say exactly what is sent.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use crate::PATIENCE;

pub struct Response {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
    /// The body came in this many bytes, which if it was compressed is not the length of the text.
    pub body_bytes: usize,
}

pub fn get(address: &str, path: &str) -> Response {
    send(
        address,
        &format!("GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n"),
    )
}

/// A browser asks in this way.
pub fn get_gzipped(address: &str, path: &str) -> Response {
    let headers = "Accept-Encoding: gzip, deflate\r\nConnection: close";
    send(
        address,
        &format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n{headers}\r\n\r\n"),
    )
}

/// Reads until the server closes the connection.
pub fn send(address: &str, request: &str) -> Response {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut bytes = Vec::new();
    // A server that refuses a request half way resets the connection after its answer.
    let _ = stream.read_to_end(&mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    Response {
        status: head.split(' ').nth(1).unwrap().parse().unwrap(),
        head: head.to_lowercase(),
        body: body.to_owned(),
        body_bytes: bytes.len() - head.len() - "\r\n\r\n".len(),
    }
}

/// The value on the line of `/metrics` that has this name and these labels.
pub fn metric(address: &str, name: &str) -> f64 {
    let text = get(address, "/metrics").body;
    let value = text
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    value
        .unwrap_or_else(|| panic!("no {name} in\n{text}"))
        .parse()
        .unwrap()
}
