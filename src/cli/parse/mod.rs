//! The values of options.

mod segments;
mod size;
mod time;

use std::net::{IpAddr, SocketAddr};

use crate::SegmentSize;
pub use segments::{Segments, segments};
pub use size::{Offset, offset, size};
pub use time::{at, id, span};

pub fn segment_size(text: &str) -> Result<SegmentSize, String> {
    SegmentSize::new(size(text)?).map_err(|error| error.to_string())
}

/// An IP address or `localhost`, with a port or without. Without, it is a free one.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.to_ascii_lowercase().replacen("localhost", "127.0.0.1", 1);
    let without_port = || text.trim_matches(['[', ']']).parse::<IpAddr>().map(|ip| (ip, 0).into());
    text.parse().or_else(|_| without_port()).map_err(|_| "expected an address like 127.0.0.1:8080")
}
