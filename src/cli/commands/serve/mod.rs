//! `xtink serve`

mod files;
mod token_file;

use std::net::SocketAddr;

use anyhow::{Context, Result};

use crate::cli::args::Serve;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem, say};
use crate::cli::trees::{AsArchive, Shape, TreeOpener};
use crate::http::{Server, Tree};

pub fn run(args: &Serve, plan: &'static Plan) -> Result<()> {
    let opener = TreeOpener::for_serving(&args.open, args.salvage, plan)?;
    opener.set_at(&args.at);
    output::check_stdout(&plan.outputs)?;
    if !args.listen.ip().to_canonical().is_loopback() {
        say(format_args!(
            "xtink: warning: {} is not a loopback address, so plaintext will cross the network \
             unencrypted",
            args.listen.ip()
        ));
    }
    let token = args.token_file.as_ref().map(|path| token_file::load(path, plan)).transpose()?;

    let as_archive = if args.browse { AsArchive::Always } else { AsArchive::Never };
    let served = opener.prepare_each(|location| opener.tree(location, as_archive));
    if served.is_empty() {
        return Ok(());
    }

    let (mut server, mut urls) = (bind(args.listen)?, String::new());
    token.into_iter().for_each(|token| server.set_token(token));
    for open in served {
        let title = open.title();
        urls += &match open.shape {
            Shape::File => server.add_file(&title, move || open.open(open.title().as_ref())),
            Shape::Archive | Shape::Folder => server.add_tree(&title, open),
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
