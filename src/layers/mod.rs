//! The layers that may lie round a file: text armor on the outside, and [parity](crate::parity)
//! inside it. Neither needs a key.
//!
//! [`CreateOptions::layers`](crate::CreateOptions::layers) adds them, and [`open`](crate::open)
//! takes off whichever a file has.

mod reader;
mod sniff;
mod writer;

pub(crate) use reader::LayerReader;
pub(crate) use writer::LayerWriter;
pub use writer::Layers;
