//! The options of `xtink play`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, CommandName, Other};

use crate::cli::args::Named;
use crate::cli::args::shared::{AtOption, UnlockOptions};

const EXAMPLES: &str = "\
Examples:
  xtink play movie.mp4.xtk
  xtink play season-1              # every video in a folder, in order
  xtink play https://example.com/movie.mp4.xtk
  xtink play --player mpv movie.mp4.xtk -- --fullscreen --start=10:00
  xtink play --player ffmpeg movie.mp4.xtk -- -ss 400 -i {} -t 20 clip.mp4
  xtink play --salvage half-downloaded.mkv.xtk";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Play {
    /// The files, folders, archives or URLs to play
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// Arguments for the player; {} is the URL
    ///
    /// Without {}, the URLs come last. With it, the player is run once for each file.
    #[arg(value_name = "PLAYER_ARG", last = true, value_hint = Other)]
    pub player_args: Vec<OsString>,
    /// The program to run [default: mpv, VLC or ffplay]
    #[arg(long, value_name = "CMD", value_hint = CommandName)]
    pub player: Option<PathBuf>,
    /// Play this file or folder in an archive or a vault
    ///
    /// It can be given several times.
    #[arg(long = "member", value_name = "NAME", value_hint = Other)]
    pub members: Vec<OsString>,
    /// Play a file that is cut short or damaged
    ///
    /// Zeros stand in for what is lost.
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub at: AtOption,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Play {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.keys(&self.open.secrets, false);
        named
    }
}
