//! `xtink play`

mod player;
mod tracks;

use std::net::Ipv4Addr;

use anyhow::{Context, Result, bail};

use self::player::{Item, Player};
use self::tracks::{Gatherer, Media, Track};
use super::serve;
use crate::cli::args::Play;
use crate::cli::input::Input;
use crate::cli::plan::Plan;
use crate::cli::report::{Problem, Status};
use crate::cli::trees::TreeOpener;
use crate::http::Tree;

pub fn run(args: &Play, plan: &'static Plan) -> Result<()> {
    let player = Player::find(args.player.as_deref(), &args.player_args);
    let player = player.inspect_err(|_| report_missing_inputs(plan))?;
    let opener = TreeOpener::for_serving(&args.open, args.salvage, plan)?;
    opener.set_at(&args.at);
    let mut gatherer = Gatherer::new(&opener, &args.members);
    if opener.prepare_each(|location| gatherer.add(location)).is_empty() {
        return Ok(());
    }

    // Each file has a token of its own, so a URL that shows on a command line gives away no other.
    let mut server = serve::bind((Ipv4Addr::LOCALHOST, 0).into())?;
    #[cfg(target_os = "linux")]
    server.answer_only_own_user({
        let warnings = opener.warnings.clone();
        move |why| warnings.warn(&crate::cli::report::Name::new("refused a connection"), why)
    });
    let mut url = |Media { path, tree, file }| {
        server.add_file(path.file_name().unwrap_or_default(), move || tree.open(&file))
    };
    let item = |Track { media, subtitles }| {
        let subtitles = subtitles.into_iter().map(&mut url).collect::<crate::Result<_>>()?;
        Ok(Item { url: url(media)?, subtitles })
    };
    let items = gatherer.finish(&plan.console).into_iter().map(item).collect::<Result<Vec<_>>>()?;
    let server = server.start().context("can't start the server")?;
    let played = player.play(&items);
    server.stop();

    // Players take a reply that breaks off for the end of the video, and exit with 0.
    match plan.console.status() {
        Status::Success => Ok(played?),
        status => bail!(Problem::new(status, "not all of it could be played")),
    }
}

/// So that nobody installs a player only to learn that a name was wrong too. It asks for no key.
fn report_missing_inputs(plan: &Plan) {
    for location in plan.inputs.iter().filter(|location| !location.is_folder()) {
        if let Err(problem) = Input::open(location, &plan.reading) {
            plan.console.report(&problem);
        }
    }
}
