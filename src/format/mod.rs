//! The container, as docs/format.md defines it: bytes in, values out, no I/O.

mod framing;
mod header;
mod layout;
mod lookalike;
mod records;
mod slot;

pub use framing::CompressionLevel;
pub(crate) use framing::Framing;
pub use header::Header;
pub(crate) use header::{FIXED, Preamble, check_context};
pub(crate) use layout::Layout;
pub use layout::SegmentSize;
pub(crate) use lookalike::has_converted_line_ends;
pub(crate) use records::{BadPiece, Opened, RecordCipher, Run, stored_index};
pub use records::{RecordOpener, Segment};
pub use slot::{KdfCost, SlotKind};
pub(crate) use slot::{KdfParams, KeyBox, MAX_SLOTS, Slot, age_stanzas};
