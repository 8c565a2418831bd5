//! `xtink serve`

mod browser;
mod origin;
mod token_file;

use std::net::SocketAddr;

use anyhow::Result;

use self::browser::Browser;
pub use self::origin::has_members;
use crate::cli::args::Serve;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem};
use crate::cli::trees::{AsArchive, OpenTree, Shape, TreeOpener};
use crate::serve::{PAGE_QUERY, Server, Source, Token};

pub fn run(args: &Serve, plan: &'static Plan) -> Result<()> {
    let browser = if args.opens_browser { Some(Browser::find()?) } else { None };
    let opener = TreeOpener::for_serving(&args.open, args.salvage, plan)?;
    opener.set_at(&args.at);
    output::check_stdout(&plan.outputs)?;
    if !args.listen.ip().to_canonical().is_loopback() {
        plan.console.warn(format_args!(
            "{} is not a loopback address, so plaintext will cross the network unencrypted",
            args.listen.ip()
        ));
    }
    let tokens: Vec<Token> = match &args.token_file {
        Some(path) => token_file::tokens(path, args.browse, plan)?,
        None => plan.inputs.iter().map(|_| Token::generate()).collect::<crate::Result<_>>()?,
    };

    let mut tokens = tokens.into_iter();
    let as_archive = if args.browse { AsArchive::Always } else { AsArchive::Never };
    let served = opener.prepare_each(|location| {
        let token = tokens.next().expect("each input has a token");
        Ok((token, opener.tree(location, as_archive)?))
    });
    if served.is_empty() {
        return Ok(());
    }

    let mut server = bind(args.listen)?;
    let mut urls = Vec::new();
    for (token, open) in served {
        urls.push(add(&mut server, token, open));
    }
    report::print(urls.join("\n") + "\n")?;
    let query = if urls[0].ends_with('/') { "" } else { PAGE_QUERY };
    let _redirecting_page = match browser {
        Some(browser) => Some(browser.open(&format!("{}{query}", urls[0]), &plan.console)?),
        None => None,
    };
    plan.console.notice("serving until Ctrl-C; anyone who has a URL can read what is under it");
    server.run()
}

/// Adds what an argument names, and returns its URL.
fn add(server: &mut Server, token: Token, open: OpenTree) -> String {
    let title = open.title();
    match open.shape {
        Shape::File => {
            let beside = open.containing_folder().map(Source::from);
            server.add_file(token, open.into(), title.as_ref(), beside)
        }
        Shape::Archive | Shape::Folder => server.add_folder(token, open.into(), &title),
    }
}

pub fn bind(address: SocketAddr) -> Result<Server, Problem> {
    Server::bind(address)
        .map_err(|error| Problem::io(&Name::new(address.to_string()), "listen", error))
}
