//! A tar that is made while it is read. A vault's packs use the same [`Framer`].

use std::io::{self, Cursor, IoSliceMut, Read};
use std::mem;
use std::ops::Range;

use crate::archive::carrier;
use crate::archive::header::{self, BLOCK, END_MARKER, Extras, Stamp};
use crate::archive::index::Index;
use crate::entries::{Entry, Kind, Result};
use crate::frames::padme;

/// Readers give up on more than twice this in carriers.
const MAX_PADDING: u64 = 1 << 30;

/// What goes into a [`TarStream`].
pub(super) trait Members {
    /// Where it begins its members. It may have begun some before the tar is first read.
    fn framer(&mut self) -> &mut Framer;

    /// Begins a member, or makes more data ready. Returns `false` once there is no more.
    fn advance(&mut self) -> io::Result<bool>;

    /// Reads some of the data that is ready, into a buffer that isn't empty. 0 is its end.
    fn read_data(&mut self, buffer: &mut [u8]) -> io::Result<usize>;
}

/// Reads as the tar of some members, with an index at its end. After a failure every read fails, so
/// that a tar which was cut short can't pass for a whole one.
#[derive(Debug)]
pub(super) struct TarStream<M> {
    pub members: M,
    has_more_members: bool,
    has_failed: bool,
}

impl<M: Members> TarStream<M> {
    pub(super) fn new(members: M) -> Self {
        Self { members, has_more_members: true, has_failed: false }
    }

    /// Reads from whatever is next, into a buffer that isn't empty. 0 is the end.
    fn read_some(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let framing = &mut self.members.framer().unread;
            let len = framing.read(buffer)?;
            if len > 0 {
                return Ok(len);
            }
            framing.get_mut().clear();
            framing.set_position(0);
            if self.has_more_members {
                // A file can go straight into the caller's buffer, where it is then encrypted.
                let len = self.members.read_data(buffer)?;
                if len > 0 {
                    return Ok(len);
                }
                self.has_more_members = self.members.advance()?;
            } else if !self.members.framer().add_to_end() {
                return Ok(0);
            }
        }
    }
}

impl<M: Members> Read for TarStream<M> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_vectored(&mut [IoSliceMut::new(buffer)])
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        if self.has_failed {
            return Err(io::Error::other("packing has already failed"));
        }
        let mut total = 0;
        for buffer in buffers {
            let mut rest = &mut buffer[..];
            while !rest.is_empty() {
                let len = self.read_some(rest).inspect_err(|_| self.has_failed = true)?;
                if len == 0 {
                    return Ok(total);
                }
                total += len;
                rest = &mut rest[len..];
            }
        }
        Ok(total)
    }
}

/// Makes the bytes of a tar that lie round its files' data: headers, padding, the index and the end.
#[derive(Debug, Default)]
pub(crate) struct Framer {
    unread: Cursor<Vec<u8>>,
    is_padded: bool,
    index: Index,
    /// The first member, which the carriers of the index repeat. Repeating a file would empty it,
    /// so a tar that doesn't start with a folder has no index, nor the stamps that promise one.
    top: Option<Entry>,
    /// The zeros that the latest member's data needs after it.
    zeros: usize,
    /// How much of the index the carriers so far hold, and how long those carriers are.
    index_carried: usize,
    carriers_len: u64,
    /// Once the index is out, the bytes of padding that are left to write.
    padding_left: Option<u64>,
    has_ended: bool,
}

impl Framer {
    /// If it `is_padded`, carriers with no index in them round the tar's length up by Padmé.
    pub(crate) fn new(is_padded: bool) -> Self {
        Self { is_padded, ..Self::default() }
    }

    /// Starts a member, and returns where its data goes in the tar.
    pub(crate) fn begin(&mut self, member: Entry) -> Result<u64> {
        self.begin_sparse(member, None)
    }

    /// The same, for a file of which only some `runs` may be stored.
    pub(super) fn begin_sparse(
        &mut self,
        mut member: Entry,
        runs: Option<&[Range<u64>]>,
    ) -> Result<u64> {
        self.end_data();
        let start = self.index.end();
        let is_top = start == 0 && member.kind == Kind::Folder;
        let mut extras = Extras { sparse_runs: runs, ..Extras::default() };
        if is_top || self.top.is_some() {
            extras.stamp = Some(Stamp::Member(start));
        }
        let output = self.unread.get_mut();
        let len_before = output.len();
        let data_len = header::write(output, &member, extras);
        let data_start = start + (output.len() - len_before) as u64;

        let padded_len = data_len.next_multiple_of(BLOCK);
        self.zeros = (padded_len - data_len) as usize;
        member.bytes = start..data_start + padded_len;
        self.index.push(&member)?;
        if is_top {
            self.top = Some(member);
        }
        Ok(data_start)
    }

    /// Moves the bytes that come next in the tar to `output`, for a caller that writes the data.
    pub(crate) fn drain_into(&mut self, output: &mut Vec<u8>) {
        output.append(self.unread.get_mut());
    }

    /// Adds all that follows the last member's data to `output`.
    pub(crate) fn finish_into(mut self, output: &mut Vec<u8>) {
        while self.add_to_end() {}
        self.drain_into(output);
    }

    /// Adds the next piece of the tar's end, and returns whether there was one.
    fn add_to_end(&mut self) -> bool {
        self.end_data();
        let output = self.unread.get_mut();
        let len_before = output.len();
        match &self.top {
            Some(top) if self.index_carried < self.index.as_bytes().len() => {
                self.index_carried += carrier::write(output, top, &self.index, self.index_carried);
                self.carriers_len += (output.len() - len_before) as u64;
            }
            Some(top) if self.is_padded && self.padding_left != Some(0) => {
                let unpadded = self.index.end() + self.carriers_len + END_MARKER;
                let left = self.padding_left.unwrap_or_else(|| padding(unpadded, top));
                let written = carrier::write_padding(output, top, &self.index, left);
                self.padding_left = Some(left - written);
            }
            _ if self.has_ended => return false,
            _ => {
                output.resize(len_before + END_MARKER as usize, 0);
                self.has_ended = true;
            }
        }
        true
    }

    fn end_data(&mut self) {
        let output = self.unread.get_mut();
        output.resize(output.len() + mem::take(&mut self.zeros), 0);
    }
}

/// How much to add to a tar of this length. It is enough for at least one carrier.
fn padding(unpadded: u64, top: &Entry) -> u64 {
    let least = unpadded + carrier::least_len(top);
    padme(least).min(least.next_multiple_of(MAX_PADDING)) - unpadded
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::source::SeekableSource;
    use crate::archive::{Archive, check_index};

    /// A framer whose last member has been begun, and that member's data.
    impl Members for (Framer, &[u8]) {
        fn framer(&mut self) -> &mut Framer {
            &mut self.0
        }

        fn advance(&mut self) -> io::Result<bool> {
            Ok(false)
        }

        fn read_data(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1.read(buffer)
        }
    }

    #[test]
    fn a_padded_tar_has_a_round_length_and_keeps_its_index() {
        let long = "é".repeat(200);
        for (top, size) in [("t", 1), ("t", 70_000), (&*long, 300_000), ("t", 34_000_000)] {
            let mut framer = Framer::new(true);
            framer.begin(Entry::named(top.as_ref(), Kind::Folder).unwrap()).unwrap();
            let file = Entry::named(format!("{top}/a").as_ref(), Kind::File).unwrap();
            let data_start = framer.begin(Entry { size, ..file }).unwrap() as usize;
            let data = vec![7; size as usize];
            let mut tar = Vec::new();
            TarStream::new((framer, &data[..])).read_to_end(&mut tar).unwrap();

            assert!(tar[data_start..].starts_with(&data));
            assert_eq!(padme(tar.len() as u64), tar.len() as u64, "{size}");
            assert!(carrier::load(&mut SeekableSource::new(&tar)).unwrap().is_some());
            assert!(check_index(&tar).unwrap());
            assert_eq!(Archive::open_by_headers(&tar).unwrap().catalog.members().count(), 2);
        }
    }
}
