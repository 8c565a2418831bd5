//! Whether a video has a sound track.
//!
//! A browser that can't decode one, such as AC-3, plays the video in silence, and tells a page no
//! more than it does about a video that was always silent.

use std::ops::Range;

/// A file with more boxes than this side by side isn't searched further.
const MAX_BOXES: usize = 64;

/// Whether a Matroska, WebM, MP4 or QuickTime file is known to have sound. `start` is the file's
/// start, and `read` gives the 16 bytes at any offset.
pub(super) fn is_present(start: &[u8], size: u64, read: &dyn Fn(u64) -> Option<[u8; 16]>) -> bool {
    if start.starts_with(b"\x1a\x45\xdf\xa3") {
        // The tracks come before the first cluster, and each has a codec such as `A_AC3`. A
        // cluster's ID after 0x84 is only an entry in the table of contents.
        let is_cluster = |bytes: &[u8]| bytes[0] != 0x84 && bytes[1..] == *b"\x1f\x43\xb6\x75";
        let cluster = start.windows(5).position(is_cluster);
        let mut windows = start[..cluster.unwrap_or(start.len())].windows(4);
        return windows.any(|bytes| matches!(bytes, [0x86, 0x84..=0x9f, b'A', b'_']));
    }
    let inside = |parent, kind| boxes(parent, read).filter(move |(found, _)| found == kind);
    let Some((_, movie)) = inside(0..size, b"moov").next() else { return false };
    inside(movie, b"trak")
        .filter_map(|(_, track)| inside(track, b"mdia").next())
        .filter_map(|(_, media)| inside(media, b"hdlr").next())
        .any(|(_, handler)| read(handler.start).is_some_and(|bytes| bytes[8..12] == *b"soun"))
}

/// The kind of each MP4 box in a range, and where its contents lie.
fn boxes(
    mut within: Range<u64>,
    read: &dyn Fn(u64) -> Option<[u8; 16]>,
) -> impl Iterator<Item = ([u8; 4], Range<u64>)> {
    let next = move || {
        let [a, b, c, d, e, f, g, h, long @ ..] = read(within.start)?;
        let (header, len) = match u32::from_be_bytes([a, b, c, d]) {
            1 => (16, u64::from_be_bytes(long)),
            len => (8, len.into()),
        };
        if len < header || len > within.end - within.start {
            return None;
        }
        within.start += len;
        Some(([e, f, g, h], within.start - len + header..within.start))
    };
    std::iter::from_fn(next).take(MAX_BOXES)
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
