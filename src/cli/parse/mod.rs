//! The values of options.

mod segments;
mod size;
mod time;

use std::net::{IpAddr, SocketAddr};

use crate::SegmentSize;
pub use segments::{SegmentRange, Segments, segments};
pub use size::{Offset, offset, size};
pub use time::{at, id, span};

pub fn segment_size(text: &str) -> Result<SegmentSize, String> {
    SegmentSize::new(size(text)?).map_err(|error| error.to_string())
}

/// An IP address or `localhost`, and perhaps a port. With no port it gives 0, which asks for a free one.
pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.to_ascii_lowercase().replacen("localhost", "127.0.0.1", 1);
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok(SocketAddr::new(ip, 0));
    }
    text.parse().map_err(|_| "expected an address like 127.0.0.1:8080")
}
