//! The container, as docs/format.md defines it: bytes in, values out, no I/O.

mod framing;
mod header;
mod layout;
mod lookalike;
mod slot;

pub use framing::CompressionLevel;
pub(crate) use framing::Framing;
pub use header::Header;
pub(crate) use header::{FIXED, Preamble};
pub use layout::{Layout, SegmentSize};
pub(crate) use lookalike::has_converted_line_ends;
pub use slot::{KdfCost, SlotKind};
pub(crate) use slot::{KdfParams, KeyBox, MAX_SLOTS, Slot, age_stanzas};
