//! `xtink serve`

use std::net::SocketAddr;
use std::sync::Mutex;

use anyhow::{Context, Result};
use xtink::http::Server;
use xtink::{Decryptor, ReadAt};

use crate::args::Serve;
use crate::input::{Input, Location};
use crate::name::Name;
use crate::opener::Opener;
use crate::output;
use crate::problem::{self, Problem, Status, say};
use crate::session::Session;

pub fn run(args: &Serve, session: &mut Session) -> Result<()> {
    let inputs = Location::claim_all(&args.files, session)?;
    let mut opener = Opener::new(&args.open, session)?;
    session.outputs.check_stdout()?;
    if !args.listen.ip().to_canonical().is_loopback() {
        say(format_args!(
            "xtink: warning: {} is not a loopback address, so plaintext will cross the network \
             unencrypted",
            args.listen.ip()
        ));
    }

    let mut files = Vec::new();
    for input in &inputs {
        let opened = Opened::new(input, &mut opener);
        session.settle(opened.map(|file| files.push(file)));
    }
    if files.is_empty() {
        return Ok(());
    }

    let (mut server, mut urls) = (bind(args.listen)?, String::new());
    for file in files {
        session.settle(file.add_to(&mut server, |_| {}).map(|url| urls += &(url + "\n")));
    }
    if urls.is_empty() {
        return Ok(());
    }
    output::print(urls)?;
    session.notice("serving until Ctrl-C; anyone who has a URL can read its file");
    match server.run().context("can't start the server")? {}
}

pub fn bind(address: SocketAddr) -> Result<Server, Problem> {
    Server::bind(address)
        .map_err(|error| Problem::io(&Name::new(address.to_string()), "listen", error))
}

/// A file that can be read at any offset, and its key.
pub struct Opened<'a> {
    location: &'a Location,
    input: Input,
    decryptor: Decryptor,
}

impl<'a> Opened<'a> {
    pub fn new(location: &'a Location, opener: &mut Opener) -> Result<Self> {
        let (input, header) = location.open_with_header()?;
        input.size().map_err(|error| Problem::io(&input.name, "read", error))?;
        Ok(Self { location, decryptor: opener.open(&header, &input.name)?, input })
    }

    /// Returns the file's URL. Whatever goes wrong later is shown on stderr, and its status passed
    /// to `on_failure`.
    pub fn add_to(
        self,
        server: &mut Server,
        on_failure: impl Fn(Status) + Send + Sync + 'static,
    ) -> Result<String> {
        let Self { location, input, decryptor } = self;
        // A player asks for a bad segment over and over.
        let (name, last_shown) = (location.name(), Mutex::new(String::new()));
        let on_error = move |error| {
            let problem = Problem::of(&name, error);
            if let Ok(mut last) = last_shown.lock()
                && *last != problem.to_string()
            {
                *last = problem.to_string();
                on_failure(problem::report(&problem.into()));
            }
        };
        let file_name = location.plain_name().or(location.file_name()).unwrap_or_default();
        let url = server.add(&file_name, &decryptor, input, on_error);
        Ok(url.map_err(|error| Problem::of(&location.name(), error))?)
    }
}
