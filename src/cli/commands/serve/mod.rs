//! `xtink serve`

mod browser;
mod collection;
mod files;
mod token_file;
mod url_numbers;

use std::net::SocketAddr;
use std::path::Path;

use anyhow::{Context, Result};

use self::browser::Browser;
use self::collection::Collection;
use crate::cli::args::Serve;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem, say};
use crate::cli::trees::{AsArchive, Shape, TreeOpener};
use crate::http::{PAGE_QUERY, Server, Token, Tree};

pub fn run(args: &Serve, plan: &'static Plan) -> Result<()> {
    let browser = args.opens_browser.then(Browser::find).transpose()?;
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
    let tokens =
        args.token_file.as_ref().map(|path| tokens(path, args.browse, plan)).transpose()?;
    let mut tokens = tokens.into_iter().flatten();

    let as_archive = if args.browse { AsArchive::Always } else { AsArchive::Never };
    let served = opener.prepare_each(|location| {
        let token = tokens.next();
        Ok((opener.tree(location, as_archive)?, token))
    });
    if served.is_empty() {
        return Ok(());
    }

    let (mut server, mut urls) = (bind(args.listen)?, Vec::new());
    for (open, token) in served {
        token.into_iter().for_each(|token| server.set_token(token));
        let title = open.title();
        urls.push(match open.shape {
            Shape::File => {
                let folder =
                    open.containing_folder().map(|folder| Box::new(folder) as Box<dyn Tree>);
                server.add_file_in(folder, &title, move || open.open(open.title().as_ref()))
            }
            Shape::Archive | Shape::Folder => server.add_collection(&title, Collection::new(open)),
        }?);
    }
    report::print(urls.join("\n") + "\n")?;
    let page = if urls[0].ends_with('/') { "" } else { PAGE_QUERY };
    let _redirect =
        browser.map(|browser| browser.open(&format!("{}{page}", urls[0]))).transpose()?;
    plan.console.notice("serving until Ctrl-C; anyone who has a URL can read what is under it");
    match server.run().context("can't start the server")? {}
}

/// The token for each of the run's inputs.
fn tokens(token_file: &Path, browses: bool, plan: &Plan) -> Result<Vec<Token>> {
    let token = token_file::load(token_file, plan)?;
    let numbers = url_numbers::assign(token_file, browses, plan)?;
    Ok(numbers.into_iter().map(|number| token.numbered(number)).collect())
}

pub fn bind(address: SocketAddr) -> Result<Server, Problem> {
    Server::bind(address)
        .map_err(|error| Problem::io(&Name::new(address.to_string()), "listen", error))
}
