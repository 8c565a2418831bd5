//! Compressed and padded files, made and taken apart as docs/format.md says, and not by the library.

use std::ops::Range;

use xoodyak::{XoodyakCommon, XoodyakHash};
use xtink::Tink;

/// The plaintext in a full frame.
pub const FRAME: usize = 2 << 20;
pub const LABEL: usize = 36;

/// The key in vectors/test.key.
pub const TEST_KEY: [u8; 32] = [
    0xe9, 0x50, 0xfe, 0x87, 0xdd, 0x92, 0x9e, 0xe8, 0x5f, 0xe5, 0x6b, 0x3b, 0xd3, 0xb9, 0xfd, 0x65,
    0x2d, 0x24, 0xb1, 0x22, 0x0d, 0xa0, 0x3a, 0xa0, 0xe0, 0x11, 0xa6, 0x05, 0x26, 0x27, 0xbc, 0xa8,
];

fn derive<const N: usize>(label: &str, strings: &[&[u8]]) -> [u8; N] {
    let (mut hash, mut output) = (XoodyakHash::new(), [0; N]);
    [label.as_bytes()].iter().chain(strings).for_each(|string| hash.absorb(string));
    hash.squeeze(&mut output);
    output
}

/// What whoever made a file knows, with which they can seal any payload.
pub struct Maker {
    header: Vec<u8>,
    pub tink: Tink,
    mark: [u8; 16],
}

impl Maker {
    /// For a file with one slot, which `key` opens, and no context.
    pub fn of(file: &[u8], key: &[u8; 32]) -> Self {
        let (preamble, check, masked) = (&file[..44], &file[51..67], &file[67..99]);
        let pad: [u8; 32] = derive("xtink/1 slot pad", &[key, preamble, check]);
        let file_key: Vec<u8> = pad.iter().zip(masked).map(|(a, b)| a ^ b).collect();
        let tink = Tink::new(&derive("xtink/1 payload", &[&file_key, preamble, b""]), preamble);
        let mark = derive("xtink/1 frames", &[&file_key]);
        Self { header: file[..139].into(), tink: tink.unwrap(), mark }
    }

    fn segment_len(&self) -> usize {
        1 << self.header[9]
    }

    pub fn payload(&self, file: &[u8]) -> Vec<u8> {
        let records = file[self.header.len()..].chunks(self.segment_len() + 40);
        records.map(|record| self.tink.unwrap(record).unwrap().1).collect::<Vec<_>>().concat()
    }

    /// A segment that holds only a part of this frame.
    pub fn segment_in_frame(&self, file: &[u8], frame: usize) -> usize {
        let unit = &units(&self.payload(file))[frame];
        unit.start.midpoint(unit.end) / self.segment_len()
    }

    pub fn seal(&self, payload: &[u8]) -> Vec<u8> {
        let (mut file, len) = (self.header.clone(), self.segment_len());
        for index in 0..=payload.len() / len {
            let rest = &payload[index * len..];
            file.extend(self.tink.wrap(index as u64, &rest[..rest.len().min(len)]));
        }
        file
    }

    pub fn label(&self, offset: u64, frame_len: usize) -> Vec<u8> {
        let fields = [&self.mark[..], &offset.to_le_bytes(), &(frame_len as u32).to_le_bytes()];
        skippable(0x50, &fields.concat())
    }

    /// A payload of these frames, each said to hold that many bytes, and of this padding.
    pub fn assemble(&self, frames: &[(Vec<u8>, usize)], padding: &[usize]) -> Vec<u8> {
        let (mut payload, mut entries, mut offset) = (Vec::new(), Vec::new(), 0);
        for (frame, size) in frames {
            payload.extend([&self.label(offset, frame.len())[..], frame].concat());
            entries.extend([(LABEL, 0), (frame.len(), *size)]);
            offset += *size as u64;
        }
        payload.extend(self.label(offset, 0));
        entries.push((LABEL, 0));
        for &zeros in padding {
            payload.extend(skippable(0x51, &vec![0; zeros]));
            entries.push((8 + zeros, 0));
        }
        [payload, table(&entries)].concat()
    }
}

fn skippable(low_byte: u8, contents: &[u8]) -> Vec<u8> {
    [&[low_byte, 0x2A, 0x4D, 0x18][..], &(contents.len() as u32).to_le_bytes(), contents].concat()
}

pub fn table(entries: &[(usize, usize)]) -> Vec<u8> {
    let numbers = entries.iter().flat_map(|&(len, size)| [len, size]).chain([entries.len()]);
    let mut contents: Vec<u8> = numbers.flat_map(|number| (number as u32).to_le_bytes()).collect();
    contents.extend([0, 0xB1, 0xEA, 0x92, 0x8F]);
    skippable(0x5E, &contents)
}

/// A zstd frame that states `stated` bytes, and has `size` of `byte` in run-length blocks.
pub fn run_frame(byte: u8, size: usize, stated: u64) -> Vec<u8> {
    let mut frame = [&[0x28, 0xB5, 0x2F, 0xFD, 0xE0][..], &stated.to_le_bytes()].concat();
    for start in (0..size).step_by(1 << 17) {
        let (len, is_last) = ((size - start).min(1 << 17), size - start <= 1 << 17);
        frame.extend(&((len as u32) << 3 | 2 | u32::from(is_last)).to_le_bytes()[..3]);
        frame.push(byte);
    }
    frame
}

/// Where each label lies in a payload, with its frame if it has one.
pub fn units(payload: &[u8]) -> Vec<Range<usize>> {
    let (mut units, mut start) = (Vec::new(), 0);
    while payload[start] == 0x50 {
        let len = u32::from_le_bytes(payload[start + 32..start + LABEL].try_into().unwrap());
        units.push(start..start + LABEL + len as usize);
        start += LABEL + len as usize;
    }
    units
}

/// Bytes that don't compress.
pub fn noise(len: usize, seed: u8) -> Vec<u8> {
    let mut state = u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1;
    let mut bytes = Vec::with_capacity(len + 8);
    while bytes.len() < len {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        bytes.extend_from_slice(&state.to_le_bytes());
    }
    bytes.truncate(len);
    bytes
}

/// A plaintext of which each frame is different, has no long run of zeros, and takes a few KB.
pub fn compressible(len: usize) -> Vec<u8> {
    let frame = |index: usize| noise(5000, index as u8).repeat(FRAME / 5000 + 1)[..FRAME].to_vec();
    (0..len.div_ceil(FRAME)).map(frame).collect::<Vec<_>>().concat()[..len].to_vec()
}
