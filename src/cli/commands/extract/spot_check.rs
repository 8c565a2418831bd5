//! Opening an archive for a command that shows its names without reading every header.

use super::problems::WRONG_INDEX;
use crate::ReadAt;
use crate::archive::{self, Archive, Selection};
use crate::cli::report::{Console, Name};

/// The index is checked against the headers in this much of the start of an archive: as much as a
/// disk gives in a moment, or a server in one request.
const CHECKED_ON_DISK: u64 = 16 << 20;
const CHECKED_ON_SERVER: u64 = 64 << 10;

/// Opens an archive by its index if that agrees with the first chosen member, and with those that
/// are cheap to check. If it doesn't, this says so and goes by the headers.
pub fn open<P: ReadAt + Clone>(
    plaintext: P,
    selection: &Selection,
    name: &Name,
    console: &Console,
) -> archive::Result<Archive<P>> {
    let horizon = if plaintext.prefers_order() { CHECKED_ON_SERVER } else { CHECKED_ON_DISK };
    let archive = Archive::open(plaintext.clone())?;
    let members = || archive.catalog().members();
    let near = members().take_while(|member| member.bytes().start < horizon);
    let first = members().find(|member| selection.includes(member));
    if archive.confirms(near.chain(first.filter(|member| member.bytes().start >= horizon)))? {
        return Ok(archive);
    }
    console.notice(format_args!("{name}: {WRONG_INDEX}"));
    Archive::open_by_headers(plaintext)
}
