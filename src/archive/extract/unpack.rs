//! Deciding what each member becomes on the disk.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use super::folders::Folders;
use super::ledger::Ledger;
use super::tour::Tour;
use super::writers::Writers;
use crate::archive::header::Header;
use crate::archive::member::tidy;
use crate::archive::{Error, Kind, Member, Result, os};
use crate::output::{Fault, Outputs, Temporary};

const CLIMBS: &str = "its name has '..' in it, which could lead out of the folder";
const SPECIAL: &str = "it is a device, a FIFO or the like, and those are not made";
const LINK_TO_FAILURE: &str = "it is a hard link to a file that was not written";
const COPY_REPLACED: &str = "it is a hard link to a file whose one copy has been replaced";

struct HardLink {
    member: Member,
    path: PathBuf,
    file: PathBuf,
    /// Where the member starts that `file` was written from.
    file_start: u64,
}

struct Symlink {
    member: Member,
    nanoseconds: u32,
    path: PathBuf,
}

pub(super) struct Unpacker<'a, 'l> {
    outputs: &'a Outputs,
    ledger: &'a Ledger<'l>,
    writers: Writers<'a>,
    folders: Folders<'a>,
    /// For each tidy path but a folder's, where the member starts that has been given it.
    names: HashMap<Vec<u8>, u64>,
    /// For a file that wasn't chosen, the link that got its data. The key is where the file starts.
    stand_ins: HashMap<u64, (Vec<u8>, u64)>,
    /// These wait until their files have names.
    hard_links: Vec<HardLink>,
    /// These wait until the end, under where they start.
    symlinks: BTreeMap<u64, Symlink>,
    /// Files and hard links that start before this have their names, or have failed.
    unsettled_from: u64,
}

impl<'a, 'l> Unpacker<'a, 'l> {
    pub(super) fn new(
        top: &'a Path,
        outputs: &'a Outputs,
        ledger: &'a Ledger<'l>,
        writers: Writers<'a>,
    ) -> Result<Self> {
        Ok(Self {
            outputs,
            ledger,
            writers,
            folders: Folders::new(top, outputs)?,
            names: HashMap::new(),
            stand_ins: HashMap::new(),
            hard_links: Vec::new(),
            symlinks: BTreeMap::new(),
            unsettled_from: 0,
        })
    }

    /// Starts on a member. If that works, how it ends is recorded when it does.
    pub(super) fn add(&mut self, tour: &mut Tour, header: Header) -> Result<()> {
        let member = &header.member;
        let path = member.path().ok_or(Error::Refused(CLIMBS))?;
        let on_disk = self.folders.locate(&path)?;
        if member.kind == Kind::Special {
            return Err(Error::Refused(SPECIAL));
        }
        // This is how tar stores a file that it was given twice.
        if member.kind == Kind::HardLink
            && tidy(&member.target) == path
            && self.names.contains_key(&path)
        {
            return Ok(());
        }
        self.folders.reach(&path, |name| {
            self.names.get(name).map(|holder| self.symlinks.contains_key(holder))
        })?;
        self.vacate(&path, &on_disk, member.bytes.start)?;
        if member.kind == Kind::Folder {
            self.folders.add(&path, &header)?;
            self.ledger.record(member, Ok(()));
            return Ok(());
        }
        if self.folders.contains(&path) {
            return Err(Error::Write(Fault::IsFolder.into()));
        }

        self.outputs.claim(&on_disk).map_err(Error::Write)?;
        let start = member.bytes.start;
        let started = match member.kind {
            Kind::Symlink => {
                let Header { member, nanoseconds, .. } = header;
                self.symlinks.insert(start, Symlink { member, nanoseconds, path: on_disk });
                Ok(())
            }
            Kind::HardLink => self.add_hard_link(tour, header.member, &path, on_disk),
            _ => self.writers.send(&mut *tour.source, &header, member.clone(), on_disk),
        };
        self.names.insert(path, start);
        started
    }

    /// A link is only ever made to a file that this run wrote. If the file that it names wasn't chosen,
    /// the link gets that file's data from the archive. That is done once for each file, or a small
    /// archive could fill the disk.
    fn add_hard_link(
        &mut self,
        tour: &mut Tour,
        member: Member,
        name: &[u8],
        path: PathBuf,
    ) -> Result<()> {
        let target = tidy(&member.target);
        let (file, file_start) = match self.names.get(&target) {
            // A second name for a symlink is as good as a second symlink.
            Some(holder) if self.symlinks.contains_key(holder) => {
                let target = self.symlinks[holder].member.target.clone();
                let member = Member { kind: Kind::Symlink, target, ..member };
                self.symlinks.insert(member.bytes.start, Symlink { member, nanoseconds: 0, path });
                return Ok(());
            }
            Some(&holder) => (target, holder),
            None => {
                let original = tour.original_of(&member)?;
                let key = original.bytes.start;
                if self.ledger.has_failed(key) {
                    return Err(Error::Refused(LINK_TO_FAILURE));
                }
                match self.stand_ins.get(&key) {
                    Some((name, start)) if self.names.get(name) == Some(start) => {
                        (name.clone(), *start)
                    }
                    Some(_) => return Err(Error::Refused(COPY_REPLACED)),
                    None => {
                        let header = tour.go_back_to(&original)?;
                        self.stand_ins.insert(key, (name.into(), member.bytes.start));
                        let member = Member { size: original.size, ..member };
                        return self.writers.send(&mut *tour.source, &header, member, path);
                    }
                }
            }
        };
        let file = self.folders.locate(&file)?;
        self.hard_links.push(HardLink { member, path, file, file_start });
        Ok(())
    }

    /// Takes a name back from an earlier member, since in a tar the last of a name is the one that
    /// counts. `start` is where the later member starts.
    fn vacate(&mut self, path: &[u8], on_disk: &Path, start: u64) -> Result<()> {
        let Some(earlier) = self.names.remove(path) else { return Ok(()) };
        self.outputs.release(on_disk);
        if self.symlinks.remove(&earlier).is_some() {
            return Ok(());
        }
        // One wait covers every member so far, so a tar that was appended to needs few of them.
        // A hard link that is waiting may be to the file that is about to go.
        if earlier >= self.unsettled_from || !self.hard_links.is_empty() {
            self.settle();
            self.unsettled_from = start;
        }
        if self.ledger.has_failed(earlier) {
            return Ok(());
        }
        self.outputs.remove(on_disk).map_err(Error::Write)
    }

    /// Waits for the files, and makes the hard links to them.
    fn settle(&mut self) {
        self.writers.settle();
        for HardLink { member, path, file, file_start } in mem::take(&mut self.hard_links) {
            let linked = match self.ledger.has_failed(file_start) {
                true => Err(Error::Refused(LINK_TO_FAILURE)),
                false => self.link(&path, |path| fs::hard_link(&file, path)),
            };
            self.ledger.record(&member, linked);
        }
    }

    /// Completes what has been started, which is also right after an error.
    pub(super) fn finish(mut self) -> Result<()> {
        self.settle();
        for Symlink { member, nanoseconds, path } in self.symlinks.values() {
            let make =
                |path: &Path| os::symlink(&member.target, path, member.modified, *nanoseconds);
            self.ledger.record(member, self.link(path, make));
        }
        self.folders.finish()
    }

    /// Has `make` put a link at `path`, in one step if it replaces something.
    fn link(&self, path: &Path, make: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        // The usual check asks what a symlink leads to, but here it is the link that is replaced.
        let replaces = match path.is_symlink() {
            true if self.outputs.forces() => true,
            true => return Err(Error::Write(Fault::Exists.into())),
            false => self.outputs.check(path).map_err(Error::Write)?,
        };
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
