//! Parity: pages round a file, from which damage is mended without a key.
//!
//! This is version 2 of the format. Its payload is a whole version 1 file, so every mended byte
//! still has to pass its tag. [`Layers`](crate::layers::Layers) adds it, and
//! [`open`](crate::open) mends a file as it is read.
//!
//! ```text
//! file  = group || ... || last group
//! group = up to 4,096 data pages || parity pages
//! page  = frame (64 bytes) || payload (4,032 bytes)
//! ```
//!
//! A group is mended as long as no more of its pages are bad than it has parity pages. That number
//! is its *reach*.

mod assembler;
mod group;
mod identify;
mod other_files;
mod page;
#[cfg(any(unix, windows))]
mod patch;
mod percent;
mod positional;
mod reed_solomon;
mod report;
mod scanner;
mod sequential;
mod writer;

pub(crate) use identify::{
    ends_with_its_last_page, explain_absence, has_page, starts_inside_a_page,
};
pub(crate) use other_files::Candidate;
pub(crate) use page::PAGE;
#[cfg(any(unix, windows))]
pub(crate) use patch::patch;
pub use percent::Percent;
pub(crate) use positional::PositionalReader;
pub use report::Health;
pub(crate) use report::Report;
pub(crate) use sequential::SequentialReader;
pub(crate) use writer::Writer;
