//! What differs between operating systems. Nothing outside this module knows which one it is on.

mod doomed;
#[cfg(not(unix))]
mod other;
#[cfg(unix)]
mod unix;

pub use doomed::Doomed;
#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;
