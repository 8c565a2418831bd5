//! Checking an archive's index, and naming the members that damage touches.

use std::io::{self, PipeWriter, Read, Write};
use std::thread;

use crate::archive::{self, Archive, Catalog};
use crate::cli::commands::extract::plaintext::Plaintext;
use crate::cli::commands::extract::problems::{as_text, damaged, extent, problem};
use crate::cli::input::Input;
use crate::cli::report::{Name, Problem, escape_text};
use crate::layers::Peeled;
use crate::{Decryptor, ReadAt, Report};

/// What `extract` would lose.
pub(super) struct Losses {
    pub members: Vec<String>,
    /// The stretches whose members have no known names.
    nameless: Vec<String>,
}

impl Losses {
    /// It is `None` if no member was found, so that the file isn't known to be an archive.
    pub(super) fn new(catalog: &Catalog, report: &Report) -> Option<Self> {
        catalog.members().next()?;
        let runs = report.damaged.iter().map(|run| run.offset..run.offset + run.length);
        let ranges: Vec<_> =
            runs.chain(report.cut.iter().map(|cut| cut.offset..u64::MAX)).collect();
        let nameless = catalog.gaps().iter().filter(|gap| gap.may_hide_members());
        Some(Self {
            members: catalog.touched_by(&ranges).map(|member| as_text(member.name())).collect(),
            nameless: nameless.map(extent).collect(),
        })
    }

    /// For a damaged file that can be read at any offset. The damage is reported whatever happens
    /// here, so a failure only means that there are no names to add.
    pub(super) fn find(
        decryptor: &Decryptor,
        file: &Peeled<Input>,
        report: &Report,
    ) -> Option<Self> {
        // Opening may search the whole file, which is wasted on one that plainly isn't a tar.
        let mut start = [0; 512];
        let is_readable = decryptor.seekable(file).ok()?.read_exact(&mut start).is_ok();
        if is_readable && !archive::is_tar(&start) {
            return None;
        }
        let plaintext = Plaintext::open(decryptor, file).ok()?;
        let archive = Archive::open(plaintext.bytes()).ok()?;
        match &plaintext {
            Plaintext::InPlace(_) => Self::new(archive.catalog(), report),
            // Records that have only moved count as damaged, but their members can be had.
            Plaintext::Salvaged(salvaged, _) => {
                Self::new(archive.catalog(), &salvaged.report().ok()?)
            }
        }
    }

    pub(super) fn lines(&self, name: &Name) -> String {
        let named = self
            .members
            .iter()
            .map(|member| format!("{name}: damaged member: {}\n", escape_text(member)));
        let nameless =
            self.nameless.iter().map(|bytes| format!("{name}: lost: any members from {bytes}\n"));
        named.chain(nameless).collect()
    }
}

/// Compares the whole index of an authentic archive with its headers. `catalog` is what
/// [`verify_and_list`] found, if the file went through that.
pub(super) fn check_index(
    name: &Name,
    decryptor: &Decryptor,
    file: &Peeled<Input>,
    is_seekable: bool,
    catalog: Option<&Catalog>,
) -> Option<Problem> {
    let is_backed = match catalog.map(Catalog::is_index_backed) {
        Some(Some(is_backed)) => Ok(is_backed),
        // It was listed as it went by, and is no archive.
        None if file.prefers_order() => return None,
        _ if !is_seekable => return None,
        _ => decryptor.seekable(file).map_err(archive::Error::Read).and_then(archive::check_index),
    };
    match is_backed {
        Ok(true) => None,
        Ok(false) => Some(
            damaged(name, "its index disagrees with the members' own headers")
                .hint("`xtink extract` writes only what the headers say"),
        ),
        Err(error) => Some(problem(name, error)),
    }
}

/// Verifies a stream. It can't be read again once damage shows, so another thread lists it
/// meanwhile. That thread stops at the first segment unless the plaintext is a tar.
pub(super) fn verify_and_list(
    decryptor: &Decryptor,
    input: impl Read + Send,
) -> crate::Result<(Report, Option<Catalog>)> {
    thread::scope(|scope| {
        let started = io::pipe().and_then(|(records, copy)| {
            let list = || Catalog::read(archive::past_damage(decryptor.reader(records))).ok();
            Ok((copy, thread::Builder::new().spawn_scoped(scope, list)?))
        });
        let (copy, lister) = started.ok().unzip();
        let report = decryptor.verify(Tee { input, copy })?;
        Ok((report, lister.and_then(|lister| lister.join().ok().flatten())))
    })
}

/// Copies what is read into a pipe, for as long as the other end wants it.
struct Tee<R> {
    input: R,
    copy: Option<PipeWriter>,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        self.copy.take_if(|copy| copy.write_all(&buffer[..len]).is_err());
        Ok(len)
    }
}
