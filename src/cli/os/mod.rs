//! What differs between operating systems, for a process: its streams, signals and terminal.
//! Nothing else in the command knows which system it is on.

mod editing;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use editing::*;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
