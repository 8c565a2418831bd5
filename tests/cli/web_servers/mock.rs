//! A web server on loopback that answers each connection on a thread of its own.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::web::reply;

#[derive(Clone)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    /// How many were waiting for their replies when it came, itself among them.
    pub crowd: usize,
    pub target: String,
    pub authorization: Option<String>,
    pub range: Option<Range<usize>>,
}

impl Request {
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
}

pub struct Host {
    pub url: String,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Host {
    pub fn start(answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let host = Self { url, log: Arc::default() };
        let (log, waiting) = (Arc::clone(&host.log), AtomicUsize::new(0));
        let converse = move |mut stream: TcpStream| {
            let Some(mut request) = read_request(&stream) else { return };
            request.crowd = waiting.fetch_add(1, SeqCst) + 1;
            let mut log = log.lock().unwrap();
            request.number = log.len();
            log.push(request.clone());
            drop(log);
            let bytes = answer(&request);
            waiting.fetch_sub(1, SeqCst);
            _ = stream.write_all(&bytes);
        };
        thread::spawn(move || {
            thread::scope(|scope| {
                for stream in listener.incoming() {
                    scope.spawn(|| converse(stream.unwrap()));
                }
            });
        });
        host
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let field = |name| lines.iter().find_map(|line| line.strip_prefix(name));
    let range = field("range: bytes=").and_then(|range| range.split_once('-'));
    Some(Request {
        number: 0,
        crowd: 0,
        target: lines.first()?.split(' ').nth(1)?.into(),
        authorization: field("authorization: ").map(Into::into),
        range: range
            .map(|(first, last)| first.parse().unwrap()..last.parse::<usize>().unwrap() + 1),
    })
}
