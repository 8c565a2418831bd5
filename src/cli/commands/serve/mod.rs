//! `xtink serve`

mod browser;
mod origin;
mod remote;
mod token_file;

use std::net::SocketAddr;

use anyhow::Result;

use self::browser::Browser;
pub use self::origin::{beside, has_members, source};
use crate::cli::args::Serve;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem};
use crate::cli::trees::{AsArchive, Shape, TreeOpener};
use crate::serve::{PAGE_QUERY, PublicUrl, Server, Token};

pub fn run(args: &Serve, plan: &'static Plan) -> Result<()> {
    let public_url = args.public_url.as_deref().map(parse_public_url).transpose()?;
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
    let mut server = bind(args.listen)?;
    if let Some(url) = public_url {
        server.set_public_url(url);
    }

    let mut tokens = tokens.into_iter();
    let as_archive = if args.browse { AsArchive::Always } else { AsArchive::Never };
    let served = opener.prepare_each(|location| {
        let token = tokens.next().expect("each input has a token");
        let open = opener.tree(location, as_archive)?;
        let beside = if open.shape == Shape::File { beside(&open, &plan.console) } else { None };
        Ok((token, open, beside))
    });
    if served.is_empty() {
        return Ok(());
    }

    let mut urls = Vec::new();
    for (token, open, beside) in served {
        let title = open.title();
        urls.push(match open.shape {
            Shape::File => server.add_file(token, source(open), title.as_ref(), beside.map(source)),
            Shape::Archive | Shape::Folder => server.add_folder(token, source(open), &title),
        });
    }
    report::print(urls.join("\n") + "\n")?;
    let query = if urls[0].ends_with('/') { "" } else { PAGE_QUERY };
    let _redirecting_page = match browser {
        Some(browser) => Some(browser.open(&format!("{}{query}", urls[0]), &plan.console)?),
        None => None,
    };
    plan.console.notice(format_args!(
        "serving on {} until Ctrl-C; anyone who has a URL can read what is under it",
        server.address()
    ));
    server.run()
}

fn parse_public_url(text: &str) -> Result<PublicUrl, Problem> {
    text.parse().map_err(|error| Problem::usage(format_args!("--public-url: {error}")))
}

pub fn bind(address: SocketAddr) -> Result<Server, Problem> {
    Server::bind(address)
        .map_err(|error| Problem::io(&Name::new(address.to_string()), "listen", error))
}
