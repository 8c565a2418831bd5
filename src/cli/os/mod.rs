//! What differs between operating systems, for a process: its streams, signals and terminal.
//! Nothing else in the command knows which system it is on.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
