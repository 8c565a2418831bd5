//! Listing the source into a draft, without opening any file.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::{Base, Draft, EarlierCopy, Event, OnEvent, stale_copy};
use crate::Excludes;
use crate::entries::{Unreadable, Walk, mode_without_acl, os, reason_to_skip};
use crate::vault::version::{Body, Item, Stat, Text, Time, check_name, check_target, order};
use crate::vault::{Cause, Error, Result};

/// How far a file's time may lag the clock: a tick of the kernel's or of exFAT's, or two seconds on
/// a disk that keeps no fractions.
const FINE_TICK: i128 = 20_000_000;
const COARSE_TICK: i128 = 2_000_000_000;

struct Scanner<'a> {
    source: &'a Path,
    /// What the source is called in the version.
    top: Vec<u8>,
    /// The vault's real path and its inode, since it may lie inside the source.
    vault: Option<(PathBuf, u64)>,
    draft: &'a mut Draft,
    /// Each base, and the first of its items that the walk hasn't passed.
    bases: Vec<(&'a Base, usize)>,
    parent: Option<&'a Base>,
    /// The index of the first name of each file that has several.
    linked: HashMap<(u64, u64), u32>,
    on_event: OnEvent<'a>,
}

/// Why something isn't in the draft as it is on the disk.
enum Omission {
    Skipped(&'static str),
    Unreadable(io::Error),
    /// The backup can't go on.
    Fatal(Cause),
}

pub(super) fn scan(
    source: &Path,
    vault: &Path,
    excludes: &Excludes,
    draft: &mut Draft,
    bases: &[Base],
    parent: Option<&Base>,
    on_event: OnEvent,
) -> Result<()> {
    let top = top_name(source).map_err(|error| Error::read(source, error))?;
    let real_vault = vault.canonicalize().ok();
    let vault_inode = fs::metadata(vault).ok().map(|metadata| stat(&metadata).inode);
    let mut scanner = Scanner {
        source,
        top,
        vault: real_vault.zip(vault_inode),
        draft,
        bases: bases.iter().map(|base| (base, 0)).collect(),
        parent,
        linked: HashMap::new(),
        on_event,
    };
    let mut walk = Walk::new(source).excluding(excludes);
    // The latest folder, and the latest that couldn't be listed.
    let mut folder = source.to_owned();
    let mut unlisted: Option<PathBuf> = None;
    while let Some(found) = walk.next() {
        let (path, omission) = match found {
            Ok(entry) if unlisted.as_ref().is_some_and(|above| entry.path().starts_with(above)) => {
                walk.skip_contents();
                continue;
            }
            Ok(entry) => match scanner.add(&entry) {
                Ok(()) if entry.file_type().is_dir() => {
                    folder = entry.into_path();
                    continue;
                }
                Ok(()) => continue,
                Err(omission) => {
                    walk.skip_contents();
                    (entry.into_path(), omission)
                }
            },
            // The errors of listing a folder come straight after it. What it lacks is then unknown,
            // so all of it counts as unreadable.
            Err(_) if unlisted.as_ref() == Some(&folder) => continue,
            Err(Unreadable { cause, .. }) => {
                unlisted = Some(folder.clone());
                (folder.clone(), Omission::Unreadable(cause))
            }
        };
        match omission {
            Omission::Skipped(why) => on_event(Event::Skipped(&path, why)),
            Omission::Unreadable(cause) if path == source => return Err(Error::read(path, cause)),
            Omission::Unreadable(cause) => {
                let earlier =
                    scanner.keep_earlier(&path).map_err(|cause| Error::new(source, cause))?;
                on_event(Event::Failed { path: &path, cause, earlier });
            }
            Omission::Fatal(cause) => return Err(Error::new(source, cause)),
        }
    }
    Ok(())
}

impl<'a> Scanner<'a> {
    fn add(&mut self, entry: &DirEntry) -> Result<(), Omission> {
        let on_disk = entry.path();
        let metadata = Walk::metadata(entry)?;
        if let Some(reason) = reason_to_skip(entry, &metadata)? {
            return Err(Omission::Skipped(reason));
        }
        let mut stat = stat(&metadata);
        if metadata.is_dir() && self.is_vault(on_disk, &stat) {
            return Err(Omission::Skipped("it is the vault itself"));
        }
        let path = self.path_of(on_disk)?;
        let name = self.name_of(&path);
        check_name(&name).map_err(io::Error::other)?;
        if let Some(mode) = mode_without_acl(on_disk, &metadata)? {
            stat.mode = mode;
            (self.on_event)(Event::AclLeftOut(on_disk));
        }

        let name = self.text_of(&path, &name)?;
        let mut item = Item { name, body: Body::Folder, stat, link: 0, is_stale: false };
        if metadata.is_symlink() {
            let target = os::to_stored(&fs::read_link(on_disk)?)?;
            check_target(&target).map_err(io::Error::other)?;
            item.body = Body::Symlink(self.draft.add_text(&target)?);
        } else if metadata.is_file() {
            item.body = self.unchanged_body(&path, &stat, name)?;
            item.link = self.link(&metadata, &stat);
            (self.on_event)(Event::Found);
        }
        Ok(self.draft.version.push(item).map_err(Cause::Limit)?)
    }

    fn is_vault(&self, folder: &Path, stat: &Stat) -> bool {
        self.vault.as_ref().is_some_and(|(vault, inode)| {
            *inode == stat.inode && folder.canonicalize().is_ok_and(|folder| folder == *vault)
        })
    }

    /// Moves each base on to a path, and gives its name the parent's own text if that is the same.
    fn text_of(&mut self, path: &[u8], name: &[u8]) -> Result<Text, Cause> {
        let mut shared = None;
        for (base, next) in &mut self.bases {
            let old = &base.version;
            let is_passed = |item: &&Item| order(old.path(item), path).is_lt();
            *next += old.items[*next..].iter().take_while(is_passed).count();
            if let Some(item) = old.items.get(*next)
                && base.is_parent
                && old.name(item) == name
            {
                shared = Some(item.name);
            }
        }
        match shared {
            Some(text) => Ok(text),
            None => self.draft.add_text(name),
        }
    }

    /// A file's contents from the first base in which it is as it is now, or else none.
    fn unchanged_body(&mut self, path: &[u8], now: &Stat, name: Text) -> Result<Body, Cause> {
        for &(base, next) in &self.bases {
            if let Some(item) = base.version.items.get(next)
                && base.version.path(item) == path
                && let Some(contents) = item.contents()
                && is_unchanged(base, item, now)
                && self.draft.can_reuse(base, contents)
            {
                return Ok(Body::File(Some(self.draft.adopt(base, contents, name)?)));
            }
        }
        Ok(Body::File(None))
    }

    /// The hard links to a file are numbered by the index of the first, once a second turns up.
    fn link(&mut self, metadata: &Metadata, stat: &Stat) -> u32 {
        let Some(identity) = os::shared_identity(metadata) else { return 0 };
        let items = &mut self.draft.version.items;
        match self.linked.get(&identity) {
            // The first may have been deleted since, and its inode given to another file.
            Some(&first) if items[first as usize].stat == *stat => {
                items[first as usize].link = first;
                first
            }
            _ => {
                self.linked.insert(identity, items.len() as u32);
                0
            }
        }
    }

    /// Takes over what the parent has at and below a path that can't be read, and returns what
    /// that is worth. A folder that can't be listed is in the draft already.
    fn keep_earlier(&mut self, on_disk: &Path) -> Result<EarlierCopy, Cause> {
        let Some(parent) = self.parent else { return Ok(EarlierCopy::None) };
        let Ok(path) = self.path_of(on_disk) else { return Ok(EarlierCopy::None) };
        let old = &parent.version;
        let new = &self.draft.version;
        let Some(first) = old.find(&path) else { return Ok(EarlierCopy::None) };
        let is_listed = new.items.last().is_some_and(|last| new.path(last) == path);
        let kept = &old.items[first + usize::from(is_listed)..old.below(first).end];
        for item in kept {
            let name = self.name_of(old.path(item));
            let name = self.draft.add_text(&name)?;
            self.draft.version.push(stale_copy(item, name)).map_err(Cause::Limit)?;
        }
        Ok(self.draft.judge_stale_copies(parent, kept))
    }

    fn path_of(&self, on_disk: &Path) -> io::Result<Vec<u8>> {
        os::to_stored(on_disk.strip_prefix(self.source).unwrap_or(on_disk))
    }

    fn name_of(&self, path: &[u8]) -> Vec<u8> {
        if path.is_empty() { self.top.clone() } else { [&self.top, &b"/"[..], path].concat() }
    }
}

/// Whether a file is sure enough to have the bytes that a base stored for it. An edit can keep the
/// size and the time, and only the change time shows it, which means nothing in another folder.
fn is_unchanged(base: &Base, item: &Item, now: &Stat) -> bool {
    let old = &item.stat;
    // A file that was changed in the tick in which it was read may have changed again in that tick.
    let tick = if old.changed.nanoseconds == 0 { COARSE_TICK } else { FINE_TICK };
    base.is_from_here
        && !item.is_stale
        && old.size == now.size
        && old.modified == now.modified
        && old.changed == now.changed
        && old.inode == now.inode
        && old.changed.as_nanoseconds() + tick < base.version.head.time.as_nanoseconds()
}

pub(super) fn stat(metadata: &Metadata) -> Stat {
    let owner = os::owner(metadata);
    let modified = metadata.modified().map(Time::from).unwrap_or_default();
    #[cfg(unix)]
    let (changed, inode) = {
        use std::os::unix::fs::MetadataExt;
        let nanoseconds = metadata.ctime_nsec() as u32;
        (Time { seconds: metadata.ctime(), nanoseconds }, metadata.ino())
    };
    #[cfg(not(unix))]
    let (changed, inode) = (modified, 0);
    let size = if metadata.is_file() { metadata.len() } else { 0 };
    Stat {
        mode: os::mode(metadata),
        user: owner.user,
        group: owner.group,
        modified,
        changed,
        inode,
        size,
    }
}

/// What the source is called in a version. It must be a folder that can be listed.
fn top_name(source: &Path) -> io::Result<Vec<u8>> {
    fs::read_dir(source)?;
    let name = Walk::name_of_top(source)?.unwrap_or("root".into());
    os::to_stored(name.as_ref())
}

impl From<io::Error> for Omission {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl From<Cause> for Omission {
    fn from(cause: Cause) -> Self {
        Self::Fatal(cause)
    }
}
