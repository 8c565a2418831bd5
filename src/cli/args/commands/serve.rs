//! The options of `xtink serve`.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, FilePath, Other};

use crate::cli::args::Named;
use crate::cli::args::shared::{AtOption, UnlockOptions};
use crate::cli::parse;

const EXAMPLES: &str = "\
Examples:
  xtink serve movie.mp4.xtk        # prints a URL for a browser or a player
  xtink serve --open videos        # shows a folder of .xtk files in a browser
  xtink serve --browse photos.tar.xtk
  xtink serve -k backup.key --listen 127.0.0.1:8080 --token-file token videos";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Serve {
    /// The files, folders or URLs to serve
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// The address, or ADDRESS:PORT
    #[arg(long, value_name = "ADDR", value_hint = Other, value_parser = parse::address)]
    #[arg(default_value = "127.0.0.1")]
    pub listen: SocketAddr,
    /// The URL by which clients reach this server
    ///
    /// Give it when a proxy is in front, or when clients use this machine's name. The printed URLs
    /// and the playlists then start with it, and requests for its host are answered.
    #[arg(long, value_name = "URL", value_hint = Other)]
    pub public_url: Option<String>,
    /// Open the first URL's page in a browser
    ///
    /// That is the one that BROWSER names, or else the system's.
    #[arg(long = "open")]
    pub opens_browser: bool,
    /// Show the files inside an archive
    #[arg(long)]
    pub browse: bool,
    /// Keep the URL the same from run to run
    ///
    /// The URL's secret is stored in this file, which is made if it is missing.
    #[arg(long, value_name = "FILE", value_hint = FilePath)]
    pub token_file: Option<PathBuf>,
    /// Play a cut or damaged file, with zeros where segments are lost
    #[arg(long)]
    pub salvage: bool,
    #[command(flatten)]
    pub at: AtOption,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Serve {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.keys(&self.open.secrets, false);
        named.target = self.token_file.clone();
        named
    }
}
