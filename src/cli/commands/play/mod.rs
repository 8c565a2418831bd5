//! `xtink play`

mod player;
mod tracks;

use std::net::Ipv4Addr;
use std::thread;

use anyhow::{Context, Result, bail};

use self::player::{Item, Player};
use self::tracks::{Gatherer, Media};
use super::serve;
use crate::cli::args::Play;
use crate::cli::input::{Input, Location};
use crate::cli::plan::Plan;
use crate::cli::report::{Problem, Status};
use crate::cli::trees::TreeOpener;
use crate::serve::{Server, Token};

pub fn run(args: &Play, plan: &'static Plan) -> Result<()> {
    let player = Player::find(args.player.as_deref(), &args.player_args);
    let player = player.inspect_err(|_| report_missing_inputs(plan))?;
    let opener = TreeOpener::for_serving(&args.open, args.salvage, plan)?;
    opener.set_at(&args.at);
    let mut gatherer = Gatherer::new(&opener, &args.members, &plan.console);
    if opener.prepare_each(|location| gatherer.add(location)).is_empty() {
        return Ok(());
    }

    let mut server = serve::bind((Ipv4Addr::LOCALHOST, 0).into())?;
    #[cfg(target_os = "linux")]
    {
        let warnings = opener.warnings.clone();
        let name = crate::cli::report::Name::new("refused a connection");
        server.answer_only_own_user(move |why| warnings.warn(&name, why));
    }
    let mut items = Vec::new();
    for track in gatherer.finish() {
        let mut item = Item { url: add(&mut server, track.media)?, subtitles: Vec::new() };
        for subtitle in track.subtitles {
            item.subtitles.push(add(&mut server, subtitle)?);
        }
        items.push(item);
    }
    thread::Builder::new().spawn(move || server.run()).context("can't start the server")?;
    let played = player.play(&items);

    // Players take a reply that breaks off for the end of the video, and exit with 0.
    match plan.console.status() {
        Status::Success => Ok(played?),
        status => bail!(Problem::new(status, "not all of it could be played")),
    }
}

/// Each file has a token of its own, so a URL that shows on a command line gives away no other.
fn add(server: &mut Server, media: Media) -> Result<String> {
    Ok(server.add_file(Token::generate()?, media.source, &media.file, None))
}

/// Reports the inputs that don't open, so that nobody installs a player only to learn that a name was
/// wrong too. It asks for no key.
fn report_missing_inputs(plan: &Plan) {
    let may_be_folder =
        |location: &Location| location.is_folder() || location.path_in_store().is_some();
    for location in plan.inputs.iter().filter(|location| !may_be_folder(location)) {
        if let Err(problem) = Input::open(location, &plan.reading) {
            plan.console.report(&problem);
        }
    }
}
