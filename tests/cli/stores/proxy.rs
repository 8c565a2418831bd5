//! A proxy in front of a store, which logs requests, and can delay, cut or answer them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Debug)]
pub struct Request {
    /// From 0, since the rule was set.
    pub number: usize,
    /// The request line and the fields, with the fields' names in lower case.
    pub head: String,
}

impl Request {
    pub fn has(&self, text: &str) -> bool {
        self.head.contains(text)
    }

    pub fn is(&self, method: &str) -> bool {
        self.head.starts_with(method)
    }

    /// Whether it makes an object appear.
    pub fn publishes(&self) -> bool {
        self.is("PUT") && !self.has("uploadId=") || self.is("POST") && self.has("uploadId=")
    }
}

/// What to do with a request. To delay one, the rule waits before it returns.
pub enum Action {
    Pass,
    /// The store never sees it.
    HangUp,
    /// The store carries it out, and the client gets only this much of the reply.
    CutReply(usize),
    /// The store never sees it, and the client gets these bytes.
    Answer(Vec<u8>),
}

impl Action {
    /// An error as a store words it. Each of the `fields` ends in CRLF.
    pub fn error(status: u16, code: &str, fields: &str) -> Self {
        let body = format!("<?xml version=\"1.0\"?>\n<Error><Code>{code}</Code></Error>");
        Self::reply(status, fields, &body)
    }

    pub fn reply(status: u16, fields: &str, body: &str) -> Self {
        let fields = format!("{fields}Connection: close\r\nContent-Length: {}", body.len());
        Self::Answer(format!("HTTP/1.1 {status} Whatever\r\n{fields}\r\n\r\n{body}").into())
    }
}

type Rule = Arc<dyn Fn(&Request) -> Action + Send + Sync>;

struct State {
    rule: Rule,
    log: Vec<Request>,
}

pub struct Proxy {
    pub address: String,
    state: Arc<Mutex<State>>,
}

impl Proxy {
    pub fn start(server: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let state = Arc::new(Mutex::new(State { rule: Arc::new(|_| Action::Pass), log: vec![] }));
        let shared = state.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let state = shared.clone();
                // A client may go away at any point.
                thread::spawn(move || _ = relay(client, server, &state));
            }
        });
        Self { address, state }
    }

    /// Also empties the log.
    pub fn set_rule(&self, rule: impl Fn(&Request) -> Action + Send + Sync + 'static) {
        *self.state.lock().unwrap() = State { rule: Arc::new(rule), log: Vec::new() };
    }

    pub fn pass_all(&self) {
        self.set_rule(|_| Action::Pass);
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().log.clone()
    }

    pub fn count(&self, is_counted: impl Fn(&Request) -> bool) -> usize {
        self.requests().into_iter().filter(is_counted).count()
    }
}

/// Each connection carries one request.
fn relay(mut client: TcpStream, server: &str, state: &Mutex<State>) -> std::io::Result<()> {
    let mut reader = BufReader::new(client.try_clone()?);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Ok(());
        }
    }
    let (request, rule) = {
        let mut state = state.lock().unwrap();
        let request = Request { number: state.log.len(), head: head.clone() };
        state.log.push(request.clone());
        (request, state.rule.clone())
    };
    // Like some stores, it refuses an upload without reading it.
    let limit = match rule(&request) {
        Action::Pass => u64::MAX,
        Action::CutReply(limit) => limit as u64,
        Action::HangUp => return Ok(()),
        Action::Answer(reply) => return client.write_all(&reply),
    };

    const EXPECT: &str = "expect: 100-continue\r\n";
    if head.contains(EXPECT) {
        client.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;

    let mut server = TcpStream::connect(server)?;
    let head = head.replace(EXPECT, "").replace("\r\n\r\n", "\r\nconnection: close\r\n\r\n");
    server.write_all(head.as_bytes())?;
    // A store that refuses may hang up early too.
    _ = server.write_all(&body);
    server.peek(&mut [0])?;
    std::io::copy(&mut server.take(limit), &mut client).map(drop)
}
