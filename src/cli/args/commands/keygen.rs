//! The options of `xtink keygen`.

use std::path::PathBuf;

use clap::Args;
use clap::ValueHint::FilePath;

use crate::cli::args::Named;

const EXAMPLES: &str = "\
Examples:
  xtink keygen -o backup.key
  xtink keygen --public -o identity.key
  xtink keygen -y identity.key > recipient.txt";

#[derive(Args)]
#[command(before_help = EXAMPLES)]
pub struct Keygen {
    /// Where to write the key [default: stdout]
    #[arg(short, long, value_name = "PATH", value_hint = FilePath)]
    pub output: Option<PathBuf>,
    /// Replace an existing file, unless it holds a key
    #[arg(short, long)]
    pub force: bool,
    /// Make a post-quantum age identity, and print its public key on stderr
    #[arg(long)]
    pub public: bool,
    /// With --public, make a short X25519 pair, which isn't post-quantum
    #[arg(long, requires = "public")]
    pub classic: bool,
    /// Print the public key of each identity or SSH key in FILE; without FILE, in stdin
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
