//! Parity, and telling which layers a file has.

mod beyond_repair;
mod detection;
mod format;
mod limits;
mod mending;
mod positional;
mod support;
