//! Just enough of an HTTP client and server for the tests, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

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
        Self::at(child, url)
    }

    pub fn at(child: Running, url: String) -> Self {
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
#[derive(Clone, Debug)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    /// How many were waiting for their replies when it came, itself among them.
    pub waiting: usize,
    /// How many had replies that weren't sent in full when it came, itself among them.
    pub open: usize,
    pub method: String,
    pub target: String,
    pub authorization: Option<String>,
    /// It ends at `usize::MAX` if it is open-ended.
    pub range: Option<Range<usize>>,
}

impl Request {
    fn read(stream: &TcpStream) -> Option<Self> {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let (method, rest) = head.split_once(' ')?;
        let range = field(&head, "range").map(|range| {
            let (first, last) = range.strip_prefix("bytes=").unwrap().split_once('-').unwrap();
            first.parse().unwrap()..last.parse().map_or(usize::MAX, |last: usize| last + 1)
        });
        Some(Self {
            number: 0,
            waiting: 0,
            open: 0,
            method: method.into(),
            target: rest.split_once(' ')?.0.into(),
            authorization: field(&head, "authorization").map(Into::into),
            range,
        })
    }

    /// The bytes of `file` that it asks for.
    pub fn within(&self, file: &[u8]) -> Range<usize> {
        let range = self.range.clone().unwrap_or(0..file.len());
        range.start..range.end.min(file.len())
    }

    /// A reply with those bytes, which gives the file's size as `size`.
    pub fn part(&self, file: &[u8], status: u16, size: &str, fields: &str) -> Vec<u8> {
        let Range { start, end } = self.within(file);
        let fields = format!("Content-Range: bytes {start}-{}/{size}\r\n{fields}", end - 1);
        reply(status, &fields, &file[start..end])
    }

    /// The right reply, with some more fields.
    pub fn answer(&self, file: &[u8], fields: &str) -> Vec<u8> {
        self.part(file, 206, &file.len().to_string(), fields)
    }

    /// The right reply, with an `ETag`.
    pub fn partial(&self, file: &[u8], etag: &str) -> Vec<u8> {
        self.answer(file, &format!("ETag: \"{etag}\"\r\n"))
    }
}

pub fn reply(status: u16, fields: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{fields}Content-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    [head.as_bytes(), body].concat()
}

/// A web server whose replies a test writes. Each connection has a thread of its own.
pub struct Mock {
    pub url: String,
    /// Each request, and how many bytes it asked for.
    pub log: Arc<Mutex<Vec<(Request, usize)>>>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::paced(Duration::ZERO, answer)
    }

    /// A server that pauses after each 256 KiB of a reply.
    pub fn paced(
        pause: Duration,
        answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mock = Self { url, log: Arc::default() };
        let (log, waiting, open) =
            (Arc::clone(&mock.log), AtomicUsize::new(0), AtomicUsize::new(0));
        let serve = move |mut stream: TcpStream| {
            let Some(mut request) = Request::read(&stream) else { return };
            request.waiting = waiting.fetch_add(1, SeqCst) + 1;
            request.open = open.fetch_add(1, SeqCst) + 1;
            let mut log = log.lock().unwrap();
            request.number = log.len();
            log.push((request.clone(), request.range.as_ref().map_or(usize::MAX, Range::len)));
            drop(log);
            let bytes = answer(&request);
            waiting.fetch_sub(1, SeqCst);
            // The count falls before the last byte goes, and so before the client can ask again.
            let (most, last) = bytes.split_at(bytes.len().saturating_sub(1));
            _ = most
                .chunks(256 << 10)
                .try_for_each(|chunk| stream.write_all(chunk).map(|()| thread::sleep(pause)));
            open.fetch_sub(1, SeqCst);
            _ = stream.write_all(last);
        };
        thread::spawn(move || {
            thread::scope(|scope| {
                for stream in listener.incoming() {
                    scope.spawn(|| serve(stream.unwrap()));
                }
            });
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().iter().map(|(request, _)| request.clone()).collect()
    }
}
