//! Getting members out of an archive: into a folder, or as bytes.

mod attributes;
mod folders;
mod ledger;
mod tour;
mod unpack;
mod writers;

use std::fmt;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::ledger::Ledger;
use self::tour::{Stop, Tour};
use self::unpack::Unpacker;
use super::header::Header;
use super::source::{Pipe, Source, Window};
use super::{Catalog, Error, Gap, Kind, Member, Result, Selection};
use crate::{Outputs, ReadAt};

/// One pass over an archive that writes out the chosen members.
///
/// Each member's own header has the last word: once the index is found to disagree with one, the
/// pass goes on without the index. A member that is damaged or can't be written is handed to a
/// callback with the reason, and costs no other.
pub struct Extractor<'a> {
    tour: Tour<'a>,
    threads: usize,
    same_owner: bool,
    is_dry_run: bool,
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
    /// Whether the index disagreed with a header, which no honest writer makes it do.
    pub found_index_wrong: bool,
    /// How many members the system wouldn't give their owners. If that wasn't asked for, it is how
    /// many belonged to others, and only root counts them.
    pub(crate) lost_owners: u64,
    /// The files and links that a dry run would write, and whether each would replace something.
    pub(crate) planned: Vec<(PathBuf, bool)>,
}

impl<'a> Extractor<'a> {
    /// For a plaintext that can only be read in order. It is read to its end. See
    /// [`past_damage`](super::past_damage()) for one that may be damaged.
    pub fn new(plaintext: impl BufRead + 'a) -> Self {
        Self::of(Tour::new(Box::new(Pipe::new(plaintext)), None, None))
    }

    /// For a plaintext that can be read anywhere. With an index, only the chosen members are read.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Limit`].
    pub fn seekable(plaintext: impl ReadAt + 'a) -> Result<Self> {
        let plaintext = Arc::new(plaintext);
        let (mut window, behind) = (Window::new(Arc::clone(&plaintext)), Window::new(plaintext));
        let catalog = Catalog::from_index(&mut window)?;
        Ok(Self::of(Tour::new(Box::new(window), Some(Box::new(behind)), catalog)))
    }

    fn of(tour: Tour<'a>) -> Self {
        Self { tour, threads: 0, same_owner: false, is_dry_run: false }
    }

    /// Chooses members. The default is all of them.
    #[must_use]
    pub fn select(mut self, selection: Selection) -> Self {
        self.tour.selection = selection;
        self
    }

    /// Sets the threads that write files, up to 64 and as far as the limit on open files allows.
    /// The default, 0, is as many as help.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets whether [`unpack`](Self::unpack) gives members their stored users and groups.
    #[must_use]
    pub(crate) fn same_owner(self, same_owner: bool) -> Self {
        Self { same_owner, ..self }
    }

    /// Sets whether [`unpack`](Self::unpack) only finds out what it would write.
    #[must_use]
    pub(crate) fn dry_run(self, is_dry_run: bool) -> Self {
        Self { is_dry_run, ..self }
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
        let (tour, ledger) = (&mut self.tour, Ledger::new(&mut on_failure, self.same_owner));
        tour.needs_owners = self.same_owner;
        // No folder is made for what turns out not to be an archive, or not to have the member.
        let mut next = tour.next()?;
        if next.is_some() || tour.selection.is_everything() {
            writers::with_writers(outputs, &ledger, self.threads, |writers| {
                let writers = (!self.is_dry_run).then_some(writers);
                let mut unpacker = Unpacker::new(folder.as_ref(), outputs, &ledger, writers)?;
                let mut visit_all = || {
                    while let Some(stop) = next.take() {
                        visit(stop, &ledger, |header| unpacker.add(tour, header))?;
                        ledger.check_disk()?;
                        next = tour.next()?;
                    }
                    Ok(())
                };
                let visited = visit_all();
                let finished = unpacker.finish(&tour.passed_folders);
                visited.and(finished)
            })?;
        }
        Ok(self.outcome(ledger))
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
        let (tour, ledger) = (&mut self.tour, Ledger::new(&mut on_failure, false));
        while let Some(stop) = tour.next()? {
            let mut written = Ok(());
            visit(stop, &ledger, |header| {
                let original;
                let (file, source): (&Header, &mut dyn Source) = match header.member.kind {
                    Kind::File => (&header, &mut *tour.source),
                    Kind::HardLink => {
                        let member = tour.original_of(&header.member)?;
                        original = tour.go_back_to(&member)?;
                        (&original, tour.behind()?)
                    }
                    _ => return Ok(()),
                };
                match copy_file(source, file, &mut output) {
                    Err(error @ Error::Write(_)) => written = Err(error),
                    copied => ledger.record(&file.member, Ok(copied?)),
                }
                Ok(())
            })?;
            written?;
        }
        output.flush().map_err(Error::Write)?;
        Ok(self.outcome(ledger))
    }

    fn outcome(self, ledger: Ledger) -> Outcome {
        let lost_owners = ledger.owners.lost();
        let (members, bytes, planned) = ledger.into_totals();
        let Tour { selection, gaps, found_index_wrong, .. } = self.tour;
        Outcome { members, bytes, selection, gaps, found_index_wrong, lost_owners, planned }
    }
}

/// Has `work` done on a member that is intact. An error that is the member's own is recorded, and
/// only one that would stop the others too is returned.
fn visit(stop: Stop, ledger: &Ledger, work: impl FnOnce(Header) -> Result<()>) -> Result<()> {
    let (member, result) = match stop {
        Stop::Intact(header) => (header.member.clone(), work(header)),
        Stop::Lost(member, cause) => (member, Err(cause)),
    };
    match result {
        Ok(()) | Err(Error::Read(_) | Error::Limit(_)) => result,
        Err(_) => {
            ledger.record(&member, result);
            Ok(())
        }
    }
}

fn copy_file(source: &mut dyn Source, file: &Header, output: &mut impl Write) -> Result<()> {
    let write_zeros = |output: &mut _, len| io::copy(&mut io::repeat(0).take(len), output);
    let mut written = 0;
    for extent in &file.extents {
        write_zeros(&mut *output, extent.offset - written).map_err(Error::Write)?;
        let mut write = |bytes: &[u8]| output.write_all(bytes).map_err(Error::Write);
        source.copy(extent.stored_at, extent.len, &mut write)?;
        written = extent.offset + extent.len;
    }
    write_zeros(output, file.member.size - written).map(drop).map_err(Error::Write)
}

impl fmt::Debug for Extractor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extractor").field("selection", &self.tour.selection).finish_non_exhaustive()
    }
}
