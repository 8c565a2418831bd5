//! The options of `xtink keygen`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::FilePath;

use crate::cli::args::Named;

const EXAMPLES: &str = "\
Examples:
  xtink keygen -o backup.key         # use it with -k, and keep a copy
  xtink keygen --public -o my.key    # a key pair; my.key stays secret
  xtink keygen -y my.key > my.pub    # others encrypt for you with -R my.pub";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Keygen {
    /// Where to write the key [default: stdout]
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: Option<PathBuf>,
    /// Replace an existing file, unless it holds a key
    #[arg(short, long)]
    pub force: bool,
    /// Make a key pair, so that others can encrypt for you
    ///
    /// This writes the secret half, which is a post-quantum age identity, and prints the public
    /// half on stderr.
    #[arg(long)]
    pub public: bool,
    /// With --public: a short key, but not post-quantum
    ///
    /// It is an X25519 pair.
    #[arg(long, requires = "public")]
    pub classic: bool,
    /// Print the public half of the key in FILE
    ///
    /// FILE holds age identities or an SSH key. Without FILE, this reads stdin.
    #[arg(short = 'y', value_name = "FILE", value_hint = FilePath, conflicts_with = "public")]
    #[arg(num_args = 0..=1, default_missing_value = "-")]
    pub public_key_of: Option<PathBuf>,
}

impl Keygen {
    pub(super) fn named(&self) -> Named {
        let mut named = Named::default();
        named.secret_files(&self.public_key_of);
        named.target = self.output.clone();
        named.force = self.force;
        named
    }
}
