//! Deciding what each entry becomes on the disk.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use super::folders::{Folders, ParentEntries};
use super::tally::Tally;
use super::writers::{PendingEntry, Writers};
use crate::entries::{Entry, EntryReader, Error, Kind, Result, os, tidy};
use crate::output::{Fault, Outputs, Temporary};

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

/// Every path in its tables is a tidy one.
pub(super) struct Restorer<'a, 't> {
    outputs: &'a Outputs,
    tally: &'a Tally<'t>,
    /// `None` in a dry run.
    writers: Option<Writers<'a>>,
    folders: Folders<'a>,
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

impl<'a, 't> Restorer<'a, 't> {
    pub(super) fn new(
        top: &'a Path,
        outputs: &'a Outputs,
        tally: &'a Tally<'t>,
        writers: Option<Writers<'a>>,
    ) -> Result<Self> {
        Ok(Self {
            outputs,
            tally,
            folders: Folders::new(top, outputs, writers.is_none())?,
            writers,
            names: HashMap::new(),
            failed_files: HashSet::new(),
            superseded: HashSet::new(),
            links_with_data: HashMap::new(),
            hard_links: Vec::new(),
            symlinks: BTreeMap::new(),
            first_unfinished: 0,
        })
    }

    /// Starts on the reader's latest entry. If that works, how it ends is recorded when it does.
    pub(super) fn add(
        &mut self,
        reader: &mut dyn EntryReader,
        number: u64,
        entry: &Entry,
        parents: &ParentEntries,
    ) -> Result<()> {
        let path = entry.path().ok_or(Error::Refused(HAS_DOT_DOT))?;
        let on_disk = self.folders.locate(&path)?;
        if entry.kind == Kind::Special {
            return Err(Error::Refused(SPECIAL));
        }
        // This is how tar stores a file that it was given twice.
        if entry.kind == Kind::HardLink
            && tidy(&entry.target) == path
            && self.names.contains_key(&path)
        {
            return Ok(());
        }
        self.folders.make_parents(&path, parents, |name| {
            self.names.get(name).map(|holder| self.symlinks.contains_key(holder))
        })?;
        self.release_name(&path, &on_disk, number);
        if entry.kind == Kind::Folder {
            if self.superseded.remove(&path) && self.writers.is_some() {
                self.outputs.remove(&on_disk).map_err(Error::Write)?;
            }
            self.folders.add(&path, entry)?;
            self.tally.record(number, entry, Ok(()));
            return Ok(());
        }
        if self.folders.contains(&path) {
            return Err(Error::Write(Fault::IsFolder.into()));
        }

        // A claim may try names out on the disk.
        if self.writers.is_some() {
            self.outputs.claim(&on_disk).map_err(Error::Write)?;
        }
        let supersedes = self.superseded.contains(&path);
        let pending = PendingEntry { number, entry: entry.clone(), path: on_disk, supersedes };
        let started = match entry.kind {
            Kind::Symlink => {
                self.symlinks.insert(number, pending);
                Ok(())
            }
            Kind::HardLink => self.add_hard_link(reader, pending, &path),
            _ => self.add_file(reader, pending),
        };
        if reader.may_recur() {
            self.names.insert(path, number);
        }
        started
    }

    /// Notes an entry that was lost, or that [`add`](Self::add) refused.
    pub(super) fn note_failure(&mut self, entry: &Entry) {
        self.failed_files.extend((entry.kind == Kind::File).then(|| tidy(&entry.name)));
    }

    fn add_file(&self, reader: &mut dyn EntryReader, file: PendingEntry) -> Result<()> {
        if let Some(writers) = &self.writers {
            return writers.send(reader, file);
        }
        let replaces = file.supersedes || self.outputs.check(&file.path).map_err(Error::Write)?;
        self.tally.plan(&file.path, replaces);
        self.tally.set_owner(&file.entry, |_| Ok(()));
        self.tally.record(file.number, &file.entry, Ok(()));
        Ok(())
    }

    /// A link is only ever made to a file that this run wrote. If the file that it names wasn't chosen,
    /// the link gets that file's data. That is done once for each file, or a small archive could
    /// fill the disk.
    fn add_hard_link(
        &mut self,
        reader: &mut dyn EntryReader,
        mut link: PendingEntry,
        name: &[u8],
    ) -> Result<()> {
        let target = tidy(&link.entry.target);
        let (file, file_number) = match self.names.get(&target) {
            // A second name for a symlink is as good as a second symlink.
            Some(holder) if self.symlinks.contains_key(holder) => {
                let target = self.symlinks[holder].entry.target.clone();
                link.entry = Entry { kind: Kind::Symlink, target, ..link.entry };
                self.symlinks.insert(link.number, link);
                return Ok(());
            }
            Some(&holder) => (target, holder),
            None => {
                let original = reader.original_of(&link.entry)?;
                if self.failed_files.contains(&target) {
                    return Err(Error::Refused(LINK_TO_FAILURE));
                }
                match self.links_with_data.get(&original) {
                    Some(copy) if self.names.get(&copy.0) == Some(&copy.1) => copy.clone(),
                    Some(_) => return Err(Error::Refused(COPY_REPLACED)),
                    None => {
                        link.entry =
                            Entry { name: link.entry.name, ..reader.go_back_to(&original)? };
                        self.links_with_data.insert(original, (name.into(), link.number));
                        return self.add_file(reader, link);
                    }
                }
            }
        };
        let file = self.folders.locate(&file)?;
        self.hard_links.push(HardLink { link, file, file_number });
        Ok(())
    }

    /// Takes a name back from an earlier entry, since in a tar the last of a name is the one that
    /// counts. What that entry wrote stays, in case the later one, which has `number`, fails.
    fn release_name(&mut self, path: &[u8], on_disk: &Path, number: u64) {
        let Some(earlier) = self.names.remove(path) else { return };
        self.outputs.release(on_disk);
        if self.symlinks.remove(&earlier).is_some() {
            return;
        }
        // One wait covers every entry so far, so a tar that was appended to needs few of them.
        // A hard link that is waiting may be to the file that is about to go.
        if earlier >= self.first_unfinished || !self.hard_links.is_empty() {
            self.finish_files();
            self.first_unfinished = number;
        }
        if !self.tally.has_failed(earlier) {
            self.superseded.insert(path.into());
        }
    }

    /// Waits for the files, and makes the hard links to them.
    fn finish_files(&mut self) {
        self.writers.iter_mut().for_each(Writers::wait);
        for HardLink { link, file, file_number } in mem::take(&mut self.hard_links) {
            let linked = match self.tally.has_failed(file_number) {
                true => Err(Error::Refused(LINK_TO_FAILURE)),
                false => self.link(&link, |path| fs::hard_link(&file, path)),
            };
            self.tally.record(link.number, &link.entry, linked);
        }
    }

    /// Completes what has been started, which is also right after an error.
    pub(super) fn finish(mut self, parents: &ParentEntries) -> Result<()> {
        self.finish_files();
        for link @ PendingEntry { number, entry, .. } in self.symlinks.values() {
            let make = |path: &Path| {
                os::symlink(&entry.target, path, entry.modified, entry.nanoseconds)?;
                self.tally.set_owner(entry, |owner| os::set_symlink_owner(path, owner));
                Ok(())
            };
            self.tally.record(*number, entry, self.link(link, make));
        }
        self.folders.finish(parents, self.tally)
    }

    /// Has `make` put a link in its place, in one step if it replaces something.
    fn link(&self, link: &PendingEntry, make: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
        let (path, folder) = (&link.path, link.folder());
        // The usual check asks what a symlink leads to, but here it is the link that is replaced.
        let replaces = match path.is_symlink() {
            _ if link.supersedes => true,
            true if self.outputs.forces() => true,
            true => return Err(Error::Write(Fault::Exists.into())),
            false => self.outputs.check(path).map_err(Error::Write)?,
        };
        if self.writers.is_none() {
            self.tally.plan(path, replaces);
            return Ok(());
        }
        let made = match replaces {
            true => {
                Temporary::new(folder, "", make).and_then(|(_, new)| fs::rename(new.path(), path))
            }
            false => make(path),
        };
        self.outputs.note_changed(folder);
        made.map_err(|error| Error::Write(Fault::Create(error).into()))
    }
}
