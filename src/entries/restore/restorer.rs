//! Deciding what each entry becomes on the disk.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use super::folders::{Folders, ParentEntries};
use super::writers::{PendingEntry, Replacement, Writers};
use super::{Chosen, Context, next_chosen, unless_fatal};
use crate::entries::{Entry, EntryReader, Error, Kind, Result, os, tidy};
use crate::output::{Fault, Occupant, Temporary};

const HAS_DOT_DOT: &str = "its name has '..' in it, which could lead out of the folder";
const SPECIAL: &str = "it is a device, a FIFO or the like, and those are not made";
const LINK_TO_FAILURE: &str = "it is a hard link to a file that was not written";
const COPY_REPLACED: &str = "it is a hard link to a file whose one copy has been replaced";

struct HardLink {
    link: PendingEntry,
    file: PathBuf,
    /// The entry that `file` was written from.
    file_number: u64,
}

/// Entries are numbered in the order in which they are read. Every path in its tables is tidy.
pub(super) struct Restorer<'a, 'c> {
    context: &'a Context<'c>,
    writers: Writers<'a>,
    folders: Folders<'a, 'c>,
    /// The number of the latest entry.
    number: u64,
    /// For each path but a folder's, the number of the entry that has been given it.
    names: HashMap<Vec<u8>, u64>,
    /// The paths of the files that failed before they were given one.
    failed_files: HashSet<Vec<u8>>,
    /// The paths at which an entry was written, and which a later one has taken over.
    superseded: HashSet<Vec<u8>>,
    /// For a file that wasn't chosen, the path and the number of the link that got its data.
    links_with_data: HashMap<Entry, (Vec<u8>, u64)>,
    /// These wait until their files have names.
    hard_links: Vec<HardLink>,
    /// These wait until the end, under their numbers.
    symlinks: BTreeMap<u64, PendingEntry>,
    /// Files and hard links with lower numbers than this have their names, or have failed.
    first_unfinished: u64,
}

impl<'a, 'c> Restorer<'a, 'c> {
    pub(super) fn new(
        top: &'a Path,
        context: &'a Context<'c>,
        writers: Writers<'a>,
    ) -> Result<Self> {
        Ok(Self {
            context,
            writers,
            folders: Folders::new(top, context)?,
            number: 0,
            names: HashMap::new(),
            failed_files: HashSet::new(),
            superseded: HashSet::new(),
            links_with_data: HashMap::new(),
            hard_links: Vec::new(),
            symlinks: BTreeMap::new(),
            first_unfinished: 0,
        })
    }

    /// Starts on `next`, and on each of the reader's entries after it.
    pub(super) fn add_all(
        &mut self,
        mut next: Option<Chosen>,
        reader: &mut dyn EntryReader,
        parents: &mut ParentEntries,
    ) -> Result<()> {
        let tally = &self.context.tally;
        while let Some((entry, state)) = next {
            self.number += 1;
            if let Err(error) = state.and_then(|()| self.add(reader, &entry, parents)) {
                if entry.kind == Kind::File {
                    self.failed_files.insert(tidy(&entry.name));
                }
                tally.record(self.number, &entry, Err(unless_fatal(error)?));
            }
            tally.check_disk()?;
            next = next_chosen(reader, parents)?;
        }
        for entry in reader.take_contradicted() {
            self.number += 1;
            let cause = self.withdraw(&entry).err().unwrap_or(Error::IndexDisagrees);
            tally.record(self.number, &entry, Err(cause));
        }
        Ok(())
    }

    /// Starts on the reader's latest entry. If that works, its result is recorded when it is known.
    fn add(
        &mut self,
        reader: &mut dyn EntryReader,
        entry: &Entry,
        parents: &ParentEntries,
    ) -> Result<()> {
        let path = entry.path().ok_or(Error::Refused(HAS_DOT_DOT))?;
        let on_disk = self.folders.locate(&path)?;
        if entry.kind == Kind::Special {
            return Err(Error::Refused(SPECIAL));
        }
        if entry.is_link_to_itself() && self.names.contains_key(&path) {
            return Ok(());
        }
        self.folders.make_parents(&path, parents, |name| {
            let holder = self.names.get(name)?;
            Some(if self.symlinks.contains_key(holder) { Kind::Symlink } else { Kind::File })
        })?;
        self.release_name(&path, &on_disk);
        if entry.kind == Kind::Folder {
            self.remove_superseded(&path, &on_disk)?;
            self.folders.add(&path, entry)?;
            self.context.tally.record(self.number, entry, Ok(()));
            return Ok(());
        }
        if self.folders.contains(&path) {
            return Err(Error::Write(Fault::IsFolder.into()));
        }

        // A claim may try names out on the disk.
        if !self.context.options.is_dry_run {
            self.context.outputs.claim(&on_disk).map_err(Error::Write)?;
        }
        let pending = PendingEntry {
            number: self.number,
            entry: entry.clone(),
            path: on_disk,
            supersedes: self.superseded.contains(&path),
        };
        let started = match entry.kind {
            Kind::Symlink => {
                self.symlinks.insert(self.number, pending);
                Ok(())
            }
            Kind::HardLink => self.add_hard_link(reader, pending, &path),
            _ => self.add_file(reader, pending),
        };
        if reader.may_recur() {
            self.names.insert(path, self.number);
        }
        started
    }

    fn add_file(&mut self, reader: &mut dyn EntryReader, file: PendingEntry) -> Result<()> {
        let Context { options, access, tally, .. } = self.context;
        if !options.is_dry_run {
            return self.writers.send(reader, file);
        }
        tally.plan(&file.path, self.occupant(&file)?);
        access.restore_owner(&file.entry, |_| Ok(()));
        tally.record(file.number, &file.entry, Ok(()));
        Ok(())
    }

    /// A link is only ever made to a file that this run wrote.
    fn add_hard_link(
        &mut self,
        reader: &mut dyn EntryReader,
        mut link: PendingEntry,
        name: &[u8],
    ) -> Result<()> {
        let target = tidy(&link.entry.target);
        let Some(&holder) = self.names.get(&target) else {
            return self.add_link_to_unchosen_file(reader, link, name);
        };
        // A second name for a symlink is as good as a second symlink.
        if let Some(symlink) = self.symlinks.get(&holder) {
            link.entry.kind = Kind::Symlink;
            link.entry.target = symlink.entry.target.clone();
            self.symlinks.insert(link.number, link);
            return Ok(());
        }
        let file = self.folders.locate(&target)?;
        self.hard_links.push(HardLink { link, file, file_number: holder });
        Ok(())
    }

    /// The first such link gets the file's data, and the others are linked to that one. If each got
    /// a copy, a small archive could fill the disk.
    fn add_link_to_unchosen_file(
        &mut self,
        reader: &mut dyn EntryReader,
        mut link: PendingEntry,
        name: &[u8],
    ) -> Result<()> {
        let original = reader.original_of(&link.entry)?;
        if self.failed_files.contains(&tidy(&link.entry.target)) {
            return Err(Error::Refused(LINK_TO_FAILURE));
        }
        let Some((copy, copy_number)) = self.links_with_data.get(&original) else {
            link.entry = Entry { name: link.entry.name, ..reader.go_back_to(&original)? };
            self.links_with_data.insert(original, (name.into(), link.number));
            return self.add_file(reader, link);
        };
        if self.names.get(copy) != Some(copy_number) {
            return Err(Error::Refused(COPY_REPLACED));
        }
        let file = self.folders.locate(copy)?;
        self.hard_links.push(HardLink { link, file, file_number: *copy_number });
        Ok(())
    }

    /// Takes a name back from an earlier entry, since in a tar the last of a name is the one that
    /// counts. What that entry wrote stays, in case the latest one fails.
    fn release_name(&mut self, path: &[u8], on_disk: &Path) {
        let Some(earlier) = self.names.remove(path) else { return };
        self.context.outputs.release(on_disk);
        if self.symlinks.remove(&earlier).is_some() {
            return;
        }
        // One wait covers every entry so far, so a tar that was appended to needs few of them.
        // A hard link that is waiting may be to the file that is about to go.
        if earlier >= self.first_unfinished || !self.hard_links.is_empty() {
            self.finish_files();
            self.first_unfinished = self.number;
        }
        if !self.context.tally.has_failed(earlier) {
            self.superseded.insert(path.into());
        }
    }

    /// Removes what this run has written at a path that was released. Returns whether there was any.
    fn remove_superseded(&mut self, path: &[u8], on_disk: &Path) -> Result<bool> {
        let was_written = self.superseded.remove(path);
        if was_written && !self.context.options.is_dry_run {
            self.context.outputs.remove(on_disk).map_err(Error::Write)?;
        }
        Ok(was_written)
    }

    /// Removes what was written for an entry that the archive's index has since contradicted.
    fn withdraw(&mut self, entry: &Entry) -> Result<()> {
        let Some(path) = entry.path() else { return Ok(()) };
        let on_disk = self.folders.locate(&path)?;
        let was_written = if entry.kind == Kind::Folder {
            self.folders.withdraw(&path)
        } else {
            self.release_name(&path, &on_disk);
            self.remove_superseded(&path, &on_disk)?
        };
        if was_written {
            self.context.tally.withdraw(&on_disk);
        }
        Ok(())
    }

    /// Waits for the files, and makes the hard links to them.
    fn finish_files(&mut self) {
        let tally = &self.context.tally;
        self.writers.wait();
        for HardLink { link, file, file_number } in mem::take(&mut self.hard_links) {
            let linked = if tally.has_failed(file_number) {
                Err(Error::Refused(LINK_TO_FAILURE))
            } else {
                self.link(&link, |path| fs::hard_link(&file, path))
            };
            tally.record(link.number, &link.entry, linked);
        }
    }

    /// Completes what has been started, which is also right after an error.
    pub(super) fn finish(mut self, parents: &ParentEntries) -> Result<()> {
        self.finish_files();
        for link in self.symlinks.values() {
            let entry = &link.entry;
            let linked = self.link(link, |path| {
                os::symlink(&entry.target, path, entry.modified, entry.nanoseconds)?;
                self.context.access.restore_symlink(entry, path);
                Ok(())
            });
            self.context.tally.record(link.number, entry, linked);
        }
        self.folders.finish(parents)
    }

    /// Has `make` put a link in its place, in one step if it replaces something.
    fn link(&self, link: &PendingEntry, make: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
        // The usual check asks what a symlink leads to, but here it is the link that is replaced.
        let occupant = if link.supersedes || !link.path.is_symlink() {
            self.occupant(link)?
        } else if self.context.outputs.forces() {
            Occupant::File
        } else {
            return Err(Error::Write(Fault::Exists.into()));
        };
        if self.context.options.is_dry_run {
            self.context.tally.plan(&link.path, occupant);
            return Ok(());
        }
        let made = if occupant == Occupant::Nothing {
            self.context.outputs.note_changed(link.folder());
            make(&link.path)
        } else {
            Temporary::new(link.folder(), "", make).and_then(|((), hidden)| {
                Replacement { hidden, occupant }.put_in_place(link, self.context)
            })
        };
        made.map_err(|error| Error::Write(Fault::Create(error).into()))
    }

    /// What an entry would replace. It is an error if the entry may not replace that.
    fn occupant(&self, pending: &PendingEntry) -> Result<Occupant> {
        if pending.supersedes {
            return Ok(Occupant::File);
        }
        match self.context.outputs.occupant(&pending.path).map_err(Error::Write)? {
            Occupant::Key if !self.context.options.moves_keys => {
                Err(Error::Write(Fault::HoldsKey.into()))
            }
            occupant => Ok(occupant),
        }
    }
}
