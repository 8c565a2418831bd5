//! What differs between operating systems, for a process: its streams, signals and terminal.
//! Nothing else in the command knows which system it is on.

mod editing;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::{File, Metadata};

pub use editing::*;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

use crate::entries::os::{mode, set_mode};

/// Whether its owner may run it.
pub fn is_executable(metadata: &Metadata) -> bool {
    mode(metadata) & 0o100 != 0
}

/// Lets its owner run it. Some file systems refuse, and the data is worth more than the bit.
pub fn make_executable(file: &File) {
    _ = file.metadata().and_then(|metadata| set_mode(file, mode(&metadata) | 0o100));
}
