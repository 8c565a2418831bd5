//! A pack's plaintext, as a tar that is made while it is read.

use std::io::{self, Cursor, Read};

use crate::archive::{Framer, Members, TarStream};
use crate::entries::{Entry, Kind, Owner};
use crate::vault::version::{Stat, Version};

/// What comes next in a pack: perhaps the header of a member, and then some of a file's bytes.
pub(super) struct Tar {
    framer: Framer,
    data: Cursor<Vec<u8>>,
}

impl Tar {
    /// A tar starts with the top folder, which the carriers of its index repeat.
    pub(super) fn new(top: Entry, is_padded: bool) -> io::Result<Self> {
        let mut tar = Self { framer: Framer::new(is_padded), data: Cursor::default() };
        tar.begin(top)?;
        Ok(tar)
    }

    /// The buffer for a file's next bytes. What it held has been read.
    pub(super) fn data(&mut self) -> &mut Vec<u8> {
        self.data.get_mut()
    }

    /// Starts a member, and returns where its data goes.
    pub(super) fn begin(&mut self, member: Entry) -> io::Result<u64> {
        Ok(self.framer.begin(member)?)
    }

    /// Reads as a whole tar, by having `refill` add to it until that returns `false`.
    pub(super) fn into_reader(
        self,
        refill: impl FnMut(&mut Self) -> io::Result<bool>,
    ) -> impl Read {
        TarStream::new(Refilled { tar: self, refill })
    }
}

struct Refilled<F> {
    tar: Tar,
    refill: F,
}

impl<F: FnMut(&mut Tar) -> io::Result<bool>> Members for Refilled<F> {
    fn framer(&mut self) -> &mut Framer {
        &mut self.tar.framer
    }

    fn advance(&mut self) -> io::Result<bool> {
        self.tar.data.set_position(0);
        (self.refill)(&mut self.tar)
    }

    fn read_data(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.tar.data.read(buffer)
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
