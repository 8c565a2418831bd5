//! `xtink serve`, and the sources of plaintext that it shares with `xtink play`.

mod folder;
mod members;
mod salvage;
mod supplier;
mod token_file;
mod warnings;

use std::net::SocketAddr;

use anyhow::{Context, Result};

use crate::cli::args::Serve;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem, say};
use crate::http::Server;
pub use folder::Folder;
pub use members::Members;
pub use supplier::{Open, Supplier, served_name};

/// What one argument puts under its URL.
enum Served {
    File(Open),
    Folder(Folder),
    Archive(Box<Members>),
}

pub fn run(args: &Serve, plan: &'static Plan) -> Result<()> {
    let supplier = Supplier::new(&args.open, args.salvage, plan)?;
    output::check_stdout(&plan.outputs)?;
    if !args.listen.ip().to_canonical().is_loopback() {
        say(format_args!(
            "xtink: warning: {} is not a loopback address, so plaintext will cross the network \
             unencrypted",
            args.listen.ip()
        ));
    }
    let token = args.token_file.as_ref().map(|path| token_file::load(path, plan)).transpose()?;

    let served = supplier.prepare_each(|location| {
        let served = if location.is_folder() {
            Served::Folder(Folder::unlocked(location, supplier)?)
        } else if args.browse {
            Served::Archive(Box::new(Members::new(supplier.open(location)?)?))
        } else {
            Served::File(supplier.open(location)?.set_aside()?)
        };
        Ok((served_name(location), served))
    });
    if served.is_empty() {
        return Ok(());
    }

    let (mut server, mut urls) = (bind(args.listen)?, String::new());
    token.into_iter().for_each(|token| server.set_token(token));
    for (name, served) in served {
        urls += &match served {
            Served::File(open) => server.add_file(&name, open),
            Served::Folder(folder) => server.add_tree(&folder.title(), folder),
            Served::Archive(members) => server.add_tree(&name, *members),
        }?;
        urls.push('\n');
    }
    report::print(urls)?;
    plan.console.notice("serving until Ctrl-C; anyone who has a URL can read what is under it");
    match server.run().context("can't start the server")? {}
}

pub fn bind(address: SocketAddr) -> Result<Server, Problem> {
    Server::bind(address)
        .map_err(|error| Problem::io(&Name::new(address.to_string()), "listen", error))
}
