//! What differs between operating systems, for a process: its streams, signals and terminal.
//! Nothing else in the command knows which system it is on.

mod editing;
mod found;
#[cfg(feature = "http")]
mod serving;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use editing::*;
pub use found::Found;
#[cfg(feature = "http")]
pub use serving::{name_from_bytes, open_beneath};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
