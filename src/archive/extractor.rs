//! Getting members out of an archive: into a folder, or as bytes.

use std::fmt;
use std::io::{BufRead, Write};
use std::path::Path;

use super::member_reader::MemberReader;
use super::{Error, Gap, Member, Result, Selection};
use crate::entries::Findings;
use crate::entries::restore::{self, Options, Totals};
use crate::{Outputs, ReadAt};

/// One pass over an archive that writes out the chosen members.
///
/// If the index disagrees with a member's own header, the header is believed, and the pass goes on
/// without the index. A member that is damaged or can't be written is handed to a callback with the
/// reason, and costs no other.
pub struct Extractor<'a> {
    reader: MemberReader<'a>,
    threads: usize,
}

/// How a pass ended. The members that failed have been handed to the callback.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// How many members were written.
    pub members: u64,
    /// The bytes in them.
    pub bytes: u64,
    /// The selection, which now knows the names that are [missing](Selection::missing).
    pub selection: Selection,
    /// The damage that was met where headers should be.
    pub gaps: Vec<Gap>,
    /// Whether the index disagreed with a header, which takes a forged or faulty archive.
    pub found_index_wrong: bool,
}

impl<'a> Extractor<'a> {
    /// For a plaintext that can only be read in order. It is read to its end. See
    /// [`past_damage`](super::past_damage()) for one that may be damaged.
    pub fn new(plaintext: impl BufRead + 'a) -> Self {
        Self { reader: MemberReader::in_order(plaintext), threads: 0 }
    }

    /// For a plaintext that can be read anywhere. With an index, only the chosen members are read.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Limit`].
    pub fn seekable(plaintext: impl ReadAt + 'a) -> Result<Self> {
        Ok(Self { reader: MemberReader::seekable(plaintext)?, threads: 0 })
    }

    /// Chooses members. The default is all of them.
    #[must_use]
    pub fn select(mut self, selection: Selection) -> Self {
        self.reader.findings.selection = selection;
        self
    }

    /// Sets the threads that write files, up to 64 and as far as the limit on open files allows.
    /// The default, 0, is as many as help.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Writes the members under `folder`, which is made if need be, by the rules of `outputs`.
    ///
    /// Nothing that the archive holds can make this write outside `folder`, make a device, or set
    /// a set-ID bit. It doesn't guard against another program that changes `folder` meanwhile.
    ///
    /// # Errors
    ///
    /// Those of [`Archive::open`](super::Archive::open); [`Error::Write`] if `folder` can't be made
    /// or flushed; [`Error::Refused`] once the disk is full. Members that were whole by then stay.
    pub fn unpack(
        mut self,
        folder: impl AsRef<Path>,
        outputs: &Outputs,
        mut on_failure: impl FnMut(&Member, Error) + Send,
    ) -> Result<Outcome> {
        let options = Options { threads: self.threads, ..Options::default() };
        restore::to_folder(&mut self.reader, folder.as_ref(), outputs, options, &mut on_failure)
            .map(|totals| self.outcome(totals))
    }

    /// Writes the bytes of the chosen files one after another, and nothing for other members. Of a
    /// damaged file, the part before the damage is written.
    ///
    /// # Errors
    ///
    /// Those of [`Archive::open`](super::Archive::open), and [`Error::Write`].
    pub fn copy_to(
        mut self,
        mut output: impl Write,
        mut on_failure: impl FnMut(&Member, Error) + Send,
    ) -> Result<Outcome> {
        restore::to_stream(&mut self.reader, &mut output, &mut on_failure)
            .map(|totals| self.outcome(totals))
    }

    fn outcome(self, Totals { entries: members, bytes, .. }: Totals) -> Outcome {
        let Findings { selection, gaps, is_index_wrong, .. } = self.reader.findings;
        Outcome { members, bytes, selection, gaps, found_index_wrong: is_index_wrong }
    }
}

impl fmt::Debug for Extractor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let selection = &self.reader.findings.selection;
        f.debug_struct("Extractor").field("selection", selection).finish_non_exhaustive()
    }
}
