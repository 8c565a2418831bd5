//! The options of `xtink share`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::{AnyPath, DirPath, FilePath, Other};

use crate::cli::args::Named;
use crate::cli::args::shared::{AtOption, UnlockOptions};

const EXAMPLES: &str = "\
Examples:
  xtink share report.pdf           # writes report.pdf.html, prints a passphrase
  xtink share films --site www     # writes a folder to upload, prints its link
  xtink share -k my.key photos.tar.xtk --site www";

const SECRETS: &str = "\
Secrets:
  Each share gets a new secret, which is printed once and stored nowhere.
  The options for keys only open inputs that are encrypted already.";

#[derive(Args)]
#[command(before_help = EXAMPLES, after_help = SECRETS)]
pub struct Share {
    /// The file to share; with --site, any files and folders
    ///
    /// An .xtk file, a mirror or a vault is decrypted on the way, with no plaintext on disk.
    #[arg(value_name = "FILE", required = true, value_hint = AnyPath)]
    pub files: Vec<PathBuf>,
    /// Where to write the page [default: FILE.html]
    ///
    /// With -, the page goes to stdout and the passphrase to stderr.
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: Option<PathBuf>,
    /// Write a folder for a web host, of any size
    ///
    /// Its files are listed, played and saved in a browser, and their names are hidden from the
    /// host. Without this, one file of up to 100 MiB becomes a page that works offline.
    #[arg(long, value_name = "DIR", value_hint = DirPath, conflicts_with = "output")]
    pub site: Option<PathBuf>,
    /// Replace an existing page or site
    #[arg(short, long)]
    pub force: bool,
    /// Leave what matches out of a site (repeatable)
    #[arg(long, value_name = "GLOB", value_hint = Other, requires = "site")]
    pub exclude: Vec<String>,
    #[command(flatten)]
    pub at: AtOption,
    #[command(flatten)]
    pub open: UnlockOptions,
}

impl Share {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.inputs(&self.files);
        named.keys(&self.open.secrets, false);
        named.target = self.site.clone().or(self.output.clone());
        named.force = self.force;
        named
    }
}
