//! `xtink play`

use std::ffi::OsString;
use std::io::Write;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::{env, io, thread};

use anyhow::{Context, Result, bail};

use super::serve;
use crate::args::Play;
use crate::input::Location;
use crate::name::Name;
use crate::opener::Opener;
use crate::os::{self, Doomed};
use crate::output::Access;
use crate::problem::{self, Problem, Status};
use crate::secrets;
use crate::session::Session;

const PLAYERS: [&str; 4] = ["mpv", "vlc", "/Applications/VLC.app/Contents/MacOS/VLC", "ffplay"];

pub fn run(args: &Play, session: &mut Session) -> Result<()> {
    let player = find_player(args.player.as_deref())?;
    let location = Location::claim(&args.file, session)?;
    let file = serve::Opened::new(&location, &mut Opener::new(&args.open, session)?)?;
    let mut server = serve::bind((Ipv4Addr::LOCALHOST, 0).into())?;
    let (sender, failures) = mpsc::channel();
    let url = file.add_to(&mut server, move |status| _ = sender.send(status))?;
    thread::Builder::new().spawn(|| {
        let Err(error) = server.run().context("can't start the server");
        problem::report(&error)
    })?;

    let name = Name::new(&player);
    let (mut command, _playlist) = command(&player, &args.player_args, &url)
        .map_err(|error| Problem::io(&name, "write a playlist", error))?;
    let ended = command.status().map_err(|error| Problem::io(&name, "run", error))?;

    // Players take a reply that breaks off for the end of the video, and exit with 0.
    if let Some(status) = failures.try_iter().max() {
        bail!(Problem::failed(&location.name(), "not all of it could be played").status(status));
    }
    if !ended.success() {
        bail!(Problem::failed(&name, format_args!("the player failed ({ended})")));
    }
    Ok(())
}

fn find_player(wanted: Option<&Path>) -> Result<PathBuf, Problem> {
    match wanted {
        Some(wanted) => locate(wanted).ok_or_else(|| {
            Problem::failed(&Name::new(wanted), "no such player")
                .hint("install it, or give its path; its arguments go after --")
        }),
        None => PLAYERS.iter().find_map(|player| locate(Path::new(player))).ok_or_else(|| {
            Problem::new(Status::Failed, "no video player found").hint(
                "install mpv, VLC or ffplay (part of ffmpeg), name another with --player, \
                 or open the URL from `xtink serve` in a browser",
            )
        }),
    }
}

/// Looks for a program as the system would, so that a missing one is known before the prompt.
fn locate(program: &Path) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return program.is_file().then(|| program.into());
    }
    let mut with_suffix = program.as_os_str().to_owned();
    with_suffix.push(env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| !folder.as_os_str().is_empty())
        .flat_map(|folder| [folder.join(program), folder.join(&with_suffix)])
        .find(|path| path.is_file())
}

/// The player's command. Other users can read a command line, so the URL goes in a private playlist
/// for the players that take one.
fn command(
    player: &Path,
    arguments: &[OsString],
    url: &str,
) -> io::Result<(Command, Option<Doomed>)> {
    let mut command = Command::new(player);
    // A proxy would be sent the URL, and couldn't reach it.
    command.env_remove(secrets::VARIABLE).env_remove("http_proxy").env_remove("all_proxy");

    let kind = player.file_stem().unwrap_or_default().to_ascii_lowercase();
    if !matches!(kind.to_str(), Some("mpv" | "vlc" | "cvlc")) {
        command.args(arguments).arg(url);
        return Ok((command, None));
    }

    let create = |path: &Path| os::create_new(path, Access::Private as u32);
    let (mut file, playlist) = Doomed::new(&env::temp_dir(), ".m3u", create)?;
    writeln!(file, "#EXTM3U\n{url}")?;
    if kind == "mpv" {
        // Otherwise a file that mpv can't play has its URL passed on to yt-dlp's command line.
        command.args(["--ytdl=no", "--cache-on-disk=no"]).args(arguments);
        let mut option = OsString::from("--playlist=");
        option.push(playlist.path());
        command.arg(option);
    } else {
        command.args(arguments).arg(playlist.path());
    }
    Ok((command, Some(playlist)))
}
