//! A pack's plaintext, as a stream that is made while it is read.

use std::io::{self, Cursor, IoSliceMut, Read};

use crate::archive::Framer;
use crate::entries::{Entry, Kind, Owner};
use crate::vault::version::{Stat, Version};

/// The next bytes of a pack's plaintext: some of the tar's own, and then some of a file's.
pub(super) struct Tar {
    framer: Framer,
    framing: Cursor<Vec<u8>>,
    data: Cursor<Vec<u8>>,
}

impl Tar {
    /// A tar starts with the top folder, which the carriers of its index repeat.
    pub(super) fn new(top: Entry, is_padded: bool) -> io::Result<Self> {
        let framer = Framer::new(is_padded);
        let mut tar = Self { framer, framing: Cursor::default(), data: Cursor::default() };
        tar.begin(top).map(|_| tar)
    }

    /// The buffer for a file's next bytes. What it held has been read.
    pub(super) fn data(&mut self) -> &mut Vec<u8> {
        self.data.get_mut()
    }

    /// Reads as a whole tar, by having `refill` add to it until that returns `false`.
    pub(super) fn into_reader<F: FnMut(&mut Self) -> io::Result<bool>>(
        self,
        refill: F,
    ) -> impl Read {
        TarReader { tar: self, refill: Some(refill) }
    }

    /// Starts a member, and returns where its data goes.
    pub(super) fn begin(&mut self, member: Entry) -> io::Result<u64> {
        Ok(self.framer.begin(member, self.framing.get_mut())?)
    }
}

struct TarReader<F> {
    tar: Tar,
    refill: Option<F>,
}

impl<F: FnMut(&mut Tar) -> io::Result<bool>> Read for TarReader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_vectored(&mut [IoSliceMut::new(buffer)])
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        let (tar, mut total) = (&mut self.tar, 0);
        // The caller's slices must be left as they are, so these stand in for them.
        let mut slices: Vec<_> = buffers.iter_mut().map(|it| IoSliceMut::new(it)).collect();
        let mut rest = &mut slices[..];
        IoSliceMut::advance_slices(&mut rest, 0);
        while !rest.is_empty() {
            let len = match tar.framing.read_vectored(rest)? {
                0 => tar.data.read_vectored(rest)?,
                len => len,
            };
            IoSliceMut::advance_slices(&mut rest, len);
            total += len;
            if len > 0 {
                continue;
            }
            tar.framing.get_mut().clear();
            tar.framing.set_position(0);
            tar.data.set_position(0);
            if let Some(refill) = &mut self.refill
                && refill(tar)?
            {
                continue;
            }
            self.refill = None;
            if !tar.framer.end(tar.framing.get_mut()) {
                break;
            }
        }
        Ok(total)
    }
}

/// An item as a member of a pack.
pub(super) fn member(version: &Version, index: u32, stat: Stat) -> Entry {
    let item = &version.items[index as usize];
    let (kind, slash) = if item.is_folder() { (Kind::Folder, "/") } else { (Kind::File, "") };
    Entry {
        name: [version.name(item), slash.as_bytes()].concat(),
        kind,
        mode: stat.mode,
        size: stat.size,
        modified: stat.modified.seconds,
        owner: Some(Owner { user: stat.user, group: stat.group }),
        ..Entry::default()
    }
}
