//! Deciding what each member becomes on the disk.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use super::attributes::Attributes;
use super::folders::{Described, Folders};
use super::ledger::Ledger;
use super::tour::Tour;
use super::writers::{Item, Writers};
use crate::archive::header::{Extent, Header};
use crate::archive::member::tidy;
use crate::archive::source::Source;
use crate::archive::{Error, Kind, Member, Result, os};
use crate::output::{Fault, Outputs, Temporary};

const CLIMBS: &str = "its name has '..' in it, which could lead out of the folder";
const SPECIAL: &str = "it is a device, a FIFO or the like, and those are not made";
const LINK_TO_FAILURE: &str = "it is a hard link to a file that was not written";
const COPY_REPLACED: &str = "it is a hard link to a file whose one copy has been replaced";

struct HardLink {
    item: Item,
    file: PathBuf,
    /// Where the member starts that `file` was written from.
    file_start: u64,
}

pub(super) struct Unpacker<'a, 'l> {
    outputs: &'a Outputs,
    ledger: &'a Ledger<'l>,
    /// `None` in a dry run.
    writers: Option<Writers<'a>>,
    folders: Folders<'a>,
    /// For each tidy path but a folder's, where the member starts that has been given it.
    names: HashMap<Vec<u8>, u64>,
    /// The tidy paths at which a member was written, and which a later one has taken over.
    superseded: HashSet<Vec<u8>>,
    /// For a file that wasn't chosen, the link that got its data. The key is where the file starts.
    stand_ins: HashMap<u64, (Vec<u8>, u64)>,
    /// These wait until their files have names.
    hard_links: Vec<HardLink>,
    /// These wait until the end, under where they start.
    symlinks: BTreeMap<u64, Item>,
    /// Files and hard links that start before this have their names, or have failed.
    unsettled_from: u64,
}

impl<'a, 'l> Unpacker<'a, 'l> {
    pub(super) fn new(
        top: &'a Path,
        outputs: &'a Outputs,
        ledger: &'a Ledger<'l>,
        writers: Option<Writers<'a>>,
    ) -> Result<Self> {
        Ok(Self {
            outputs,
            ledger,
            folders: Folders::new(top, outputs, writers.is_none())?,
            writers,
            names: HashMap::new(),
            superseded: HashSet::new(),
            stand_ins: HashMap::new(),
            hard_links: Vec::new(),
            symlinks: BTreeMap::new(),
            unsettled_from: 0,
        })
    }

    /// Starts on a member. If that works, how it ends is recorded when it does.
    pub(super) fn add(&mut self, tour: &mut Tour, header: Header) -> Result<()> {
        let (member, attributes) = (&header.member, Attributes::of(&header));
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
        self.folders.reach(&path, &tour.passed_folders, |name| {
            self.names.get(name).map(|holder| self.symlinks.contains_key(holder))
        })?;
        self.vacate(&path, &on_disk, member.bytes.start);
        if member.kind == Kind::Folder {
            if self.superseded.remove(&path) && self.writers.is_some() {
                self.outputs.remove(&on_disk).map_err(Error::Write)?;
            }
            self.folders.add(&path, attributes)?;
            self.ledger.record(member, Ok(()));
            return Ok(());
        }
        if self.folders.contains(&path) {
            return Err(Error::Write(Fault::IsFolder.into()));
        }

        // A claim may try names out on the disk.
        if self.writers.is_some() {
            self.outputs.claim(&on_disk).map_err(Error::Write)?;
        }
        let (start, supersedes) = (member.bytes.start, self.superseded.contains(&path));
        let item = Item { member: header.member, attributes, path: on_disk, supersedes };
        let started = match item.member.kind {
            Kind::Symlink => {
                self.symlinks.insert(start, item);
                Ok(())
            }
            Kind::HardLink => self.add_hard_link(tour, item, &path),
            _ => self.add_file(&mut *tour.source, &header.extents, item),
        };
        self.names.insert(path, start);
        started
    }

    fn add_file(&self, source: &mut dyn Source, extents: &[Extent], item: Item) -> Result<()> {
        if let Some(writers) = &self.writers {
            return writers.send(source, extents, item);
        }
        let replaces = item.supersedes || self.outputs.check(&item.path).map_err(Error::Write)?;
        self.ledger.plan(&item.path, replaces);
        self.ledger.owners.give(item.attributes.owner, |_| Ok(()));
        self.ledger.record(&item.member, Ok(()));
        Ok(())
    }

    /// A link is only ever made to a file that this run wrote. If the file that it names wasn't chosen,
    /// the link gets that file's data from the archive. That is done once for each file, or a small
    /// archive could fill the disk.
    fn add_hard_link(&mut self, tour: &mut Tour, mut item: Item, name: &[u8]) -> Result<()> {
        let (target, start) = (tidy(&item.member.target), item.member.bytes.start);
        let (file, file_start) = match self.names.get(&target) {
            // A second name for a symlink is as good as a second symlink.
            Some(holder) if self.symlinks.contains_key(holder) => {
                let target = self.symlinks[holder].member.target.clone();
                item.member = Member { kind: Kind::Symlink, target, ..item.member };
                self.symlinks.insert(start, item);
                return Ok(());
            }
            Some(&holder) => (target, holder),
            None => {
                let original = tour.original_of(&item.member)?;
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
                        self.stand_ins.insert(key, (name.into(), start));
                        (item.member.size, item.attributes) =
                            (original.size, Attributes::of(&header));
                        return self.add_file(tour.behind()?, &header.extents, item);
                    }
                }
            }
        };
        let file = self.folders.locate(&file)?;
        self.hard_links.push(HardLink { item, file, file_start });
        Ok(())
    }

    /// Takes a name back from an earlier member, since in a tar the last of a name is the one that
    /// counts. What that member wrote stays, in case the later one fails. `start` is where the
    /// later one starts.
    fn vacate(&mut self, path: &[u8], on_disk: &Path, start: u64) {
        let Some(earlier) = self.names.remove(path) else { return };
        self.outputs.release(on_disk);
        if self.symlinks.remove(&earlier).is_some() {
            return;
        }
        // One wait covers every member so far, so a tar that was appended to needs few of them.
        // A hard link that is waiting may be to the file that is about to go.
        if earlier >= self.unsettled_from || !self.hard_links.is_empty() {
            self.settle();
            self.unsettled_from = start;
        }
        if !self.ledger.has_failed(earlier) {
            self.superseded.insert(path.into());
        }
    }

    /// Waits for the files, and makes the hard links to them.
    fn settle(&mut self) {
        self.writers.iter_mut().for_each(Writers::settle);
        for HardLink { item, file, file_start } in mem::take(&mut self.hard_links) {
            let linked = match self.ledger.has_failed(file_start) {
                true => Err(Error::Refused(LINK_TO_FAILURE)),
                false => self.link(&item, |path| fs::hard_link(&file, path)),
            };
            self.ledger.record(&item.member, linked);
        }
    }

    /// Completes what has been started, which is also right after an error.
    pub(super) fn finish(mut self, described: &Described) -> Result<()> {
        self.settle();
        let owners = &self.ledger.owners;
        for item in self.symlinks.values() {
            let Attributes { seconds, nanoseconds, owner, .. } = item.attributes;
            let make = |path: &Path| {
                os::symlink(&item.member.target, path, seconds, nanoseconds)?;
                owners.give(owner, |owner| os::set_symlink_owner(path, owner));
                Ok(())
            };
            self.ledger.record(&item.member, self.link(item, make));
        }
        self.folders.finish(described, owners)
    }

    /// Has `make` put a link in its place, in one step if it replaces something.
    fn link(&self, item: &Item, make: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
        let (path, folder) = (&item.path, item.folder());
        // The usual check asks what a symlink leads to, but here it is the link that is replaced.
        let replaces = match path.is_symlink() {
            _ if item.supersedes => true,
            true if self.outputs.forces() => true,
            true => return Err(Error::Write(Fault::Exists.into())),
            false => self.outputs.check(path).map_err(Error::Write)?,
        };
        if self.writers.is_none() {
            self.ledger.plan(path, replaces);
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
