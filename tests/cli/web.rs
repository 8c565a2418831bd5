//! Just enough of an HTTP client and server for the tests, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::sandbox::*;

/// A running `xtink serve`.
pub struct Served {
    pub child: Running,
    pub url: String,
    pub address: String,
    pub path: String,
}

impl Served {
    pub fn start(t: &Sandbox, arguments: &str) -> Self {
        let mut child = t.spawn(&format!("xtink serve -q -k key {arguments}"));
        let url = BufReader::new(child.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let rest = url.strip_prefix("http://").unwrap();
        let (address, path) = rest.split_at(rest.find('/').unwrap());
        Self { child, address: address.into(), path: path.into(), url }
    }

    /// Sends a request line and fields, each ended by a newline.
    pub fn send(&self, head: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!("{head}Connection: close\n\n").replace('\n', "\r\n");
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    pub fn start_get(&self, fields: &str) -> TcpStream {
        self.send(&format!("GET {} HTTP/1.1\nHost: {}\n{fields}", self.path, self.address))
    }

    pub fn get(&self, fields: &str) -> Reply {
        Reply::read(self.start_get(fields))
    }
}

pub struct Reply {
    head: String,
    pub body: Vec<u8>,
}

impl Reply {
    /// Reads until the connection ends, however it does.
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        _ = stream.read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|window| window == b"\r\n\r\n").map_or(0, |at| at + 4);
        let body = bytes.split_off(end);
        Self { head: String::from_utf8(bytes).unwrap(), body }
    }

    pub fn status(&self) -> u16 {
        self.head[9..12].parse().unwrap()
    }

    pub fn field(&self, name: &str) -> &str {
        field(&self.head, name).unwrap_or_else(|| panic!("no {name} in {}", self.head))
    }
}

fn field<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = head.lines().filter_map(|line| line.split_once(": "));
    fields.find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

/// A request to a [`Mock`].
pub struct Request {
    /// How many came before it.
    pub number: usize,
    pub first: usize,
    pub last: usize,
}

impl Request {
    /// The right reply.
    pub fn partial(&self, file: &[u8], etag: &str) -> Vec<u8> {
        let (first, last, size) = (self.first, self.last.min(file.len() - 1), file.len());
        let fields = format!("Content-Range: bytes {first}-{last}/{size}\r\nETag: \"{etag}\"\r\n");
        reply(206, &fields, &file[first..=last])
    }
}

pub fn reply(status: u16, fields: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{fields}Content-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    [head.as_bytes(), body].concat()
}

/// A web server whose replies a test writes.
pub struct Mock {
    pub url: String,
    /// The request line and the bytes asked for, of each request.
    pub log: Arc<Mutex<Vec<(String, usize)>>>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Request) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), log: Arc::default() };
        let log = Arc::clone(&mock.log);
        thread::spawn(move || {
            for (number, stream) in listener.incoming().enumerate() {
                let mut stream = stream.unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let head = lines.join("\n");
                let (first, last) = field(&head, "range").unwrap()[6..].split_once('-').unwrap();
                let request =
                    Request { number, first: first.parse().unwrap(), last: last.parse().unwrap() };
                log.lock().unwrap().push((lines[0].clone(), request.last - request.first + 1));
                let bytes = answer(&request);
                thread::spawn(move || stream.write_all(&bytes));
            }
        });
        mock
    }
}
