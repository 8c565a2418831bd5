//! What differs between operating systems, for a process: its streams, signals and terminal.
//! Nothing else in the command knows which system it is on.

mod found;
mod editing;
#[cfg(feature = "http")]
mod serving;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use found::Found;
pub use editing::*;
#[cfg(feature = "http")]
pub use serving::{name_from_bytes, open_beneath};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
