//! Parity, and telling which layers a file has.

mod detection;
mod format;
mod limits;
mod mending;
mod positional;
mod refusals;
mod support;
