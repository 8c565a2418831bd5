//! Getting data out of files that are damaged, cut up or changing, and out of sources that fail.

mod headers;
mod keyless;
mod last_record;
mod pieces;
mod positional;
mod salvaged;

use xtink::ReadAt;

/// Reads all of a source with a buffer of this size.
fn read_all(source: &impl ReadAt, buffer_len: usize) -> std::io::Result<Vec<u8>> {
    let (mut all, mut buffer) = (Vec::new(), vec![0xee; buffer_len]);
    loop {
        match source.read_at(&mut buffer, all.len() as u64)? {
            0 => return Ok(all),
            len => all.extend(&buffer[..len]),
        }
    }
}
