//! Every kind of key: key files, passphrases, public keys, SSH keys and age plugins.

mod key_files;
mod passphrases;
mod plugins;
mod public;
mod real_tools;
mod ssh;

use crate::sandbox::*;
use crate::terminal::converse;

/// A sandbox with the sample SSH keys, and the files `a` and `b`.
fn with_ssh_keys() -> Sandbox {
    let t = Sandbox::new();
    t.sh(&format!("cp '{}'/* . && echo 1 > a && echo 2 > b", fixture("frozen/ssh").display())).ok();
    t
}
