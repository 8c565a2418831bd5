//! Whether a video has a sound track.
//!
//! A browser that can't decode one, such as AC-3, plays the video in silence, and tells a page no
//! more than it does about a video that was always silent. In Chromium both have no error, no decoded
//! bytes and no track in `captureStream`, and `audioTracks` doesn't exist. So the page has to be told.

use std::ops::Range;

/// A file with more boxes than this side by side isn't searched further.
const MAX_BOXES: usize = 64;

const MATROSKA_MAGIC: &[u8] = b"\x1a\x45\xdf\xa3";
const MATROSKA_CLUSTER: &[u8] = b"\x1f\x43\xb6\x75";

/// Gives the 16 bytes at an offset of a file.
type ReadAt<'a> = &'a dyn Fn(u64) -> Option<[u8; 16]>;

/// Whether a Matroska, WebM, MP4 or QuickTime file is known to have sound, given its first bytes.
pub(super) fn is_present(start: &[u8], size: u64, read: ReadAt) -> bool {
    if start.starts_with(MATROSKA_MAGIC) { is_in_matroska(start) } else { is_in_mp4(size, read) }
}

/// The tracks come before the first cluster, and each has a codec such as `A_AC3`.
fn is_in_matroska(start: &[u8]) -> bool {
    // A cluster's ID after 0x84 is only an entry in the table of contents.
    let is_cluster = |bytes: &[u8]| bytes[0] != 0x84 && bytes[1..] == *MATROSKA_CLUSTER;
    let end = start.windows(5).position(is_cluster).unwrap_or(start.len());
    // A codec's element has the ID 0x86, and then its length in one byte.
    start[..end].windows(4).any(|bytes| matches!(bytes, [0x86, 0x84..=0x9f, b'A', b'_']))
}

/// Each track's type is in the box `moov/trak/mdia/hdlr`.
fn is_in_mp4(size: u64, read: ReadAt) -> bool {
    let is_sound = |track| {
        let media = boxes(b"mdia", track, read).next()?;
        let handler = boxes(b"hdlr", media, read).next()?;
        Some(read(handler.start)?[8..12] == *b"soun")
    };
    let Some(movie) = boxes(b"moov", 0..size, read).next() else { return false };
    boxes(b"trak", movie, read).any(|track| is_sound(track) == Some(true))
}

/// Where the contents lie of each MP4 box of one kind in a range.
fn boxes(kind: &[u8; 4], mut within: Range<u64>, read: ReadAt) -> impl Iterator<Item = Range<u64>> {
    std::iter::from_fn(move || next_box(&mut within, read))
        .take(MAX_BOXES)
        .filter(move |(found, _)| found == kind)
        .map(|(_, contents)| contents)
}

/// Takes the first box off a range, and gives its kind and where its contents lie.
fn next_box(within: &mut Range<u64>, read: ReadAt) -> Option<([u8; 4], Range<u64>)> {
    let [a, b, c, d, e, f, g, h, long_len @ ..] = read(within.start)?;
    let (header_len, len) = match u32::from_be_bytes([a, b, c, d]) {
        1 => (16, u64::from_be_bytes(long_len)),
        len => (8, len.into()),
    };
    if len < header_len || len > within.end - within.start {
        return None;
    }
    let contents = within.start + header_len..within.start + len;
    within.start = contents.end;
    Some(([e, f, g, h], contents))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_sound(file: &[u8]) -> bool {
        let read = |offset: u64| file.get(offset as usize..)?.first_chunk().copied();
        is_present(file, file.len() as u64, &read)
    }

    fn boxed(kind: &str, contents: &[u8]) -> Vec<u8> {
        [&(8 + contents.len() as u32).to_be_bytes(), kind.as_bytes(), contents].concat()
    }

    #[test]
    fn a_sound_track_is_found_wherever_the_index_is() {
        let track = |kind: &[u8]| {
            boxed("trak", &boxed("mdia", &boxed("hdlr", &[&[0; 8], kind, &[0; 13]].concat())))
        };
        let long_data = [&[0, 0, 0, 1], &b"mdat"[..], &20u64.to_be_bytes(), b"soun"].concat();
        let file = |tracks: &[Vec<u8>]| [&long_data[..], &boxed("moov", &tracks.concat())].concat();
        assert!(has_sound(&file(&[track(b"vide"), track(b"soun")])));
        assert!(!has_sound(&file(&[track(b"vide")])));
        assert!(has_sound(b"\x1a\x45\xdf\xa3 \x86\x85A_AC3 \x1f\x43\xb6\x75"));
        assert!(!has_sound(b"\x1a\x45\xdf\xa3 \x86\x85V_VP9 \x1f\x43\xb6\x75 \x86\x85A_"));
    }
}
