//! Listing the sources into a draft, without opening any file.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::draft::{Base, Draft, Limited};
use super::source_file::{device, stat, tick};
use super::sources::Sources;
use super::{EarlierCopy, Event, OnEvent};
use crate::Excludes;
use crate::entries::{Description, Kind, Unreadable, Walk, WalkedFile, describe, os};
use crate::vault::version::{Body, Item, Stat, State, Text, check_name, check_target, order};
use crate::vault::{Cause, Error, Result, Vault};

/// A folder is a cache if it has a file with this name and start: <https://bford.info/cachedir/>.
const CACHE_TAG: &str = "CACHEDIR.TAG";
const CACHE_SIGNATURE: [u8; 43] = *b"Signature: 8a477f597d28d172789f06886806bc55";

struct Scanner<'a> {
    /// The vault's real path and its inode, since it may lie inside a source.
    vault: Option<(PathBuf, u64)>,
    draft: &'a mut Draft,
    /// Each base, and the first of its items that the walk hasn't passed.
    bases: Vec<(&'a Base, usize)>,
    parent: Option<&'a Base>,
    rereads: bool,
    /// The index of the first name of each file that has several.
    linked: HashMap<(u64, u64), usize>,
    on_event: OnEvent<'a>,
}

/// The source that is being walked.
struct Top<'a> {
    path: &'a Path,
    name: &'a [u8],
    /// The one file system to stay on, if the walk must.
    device: Option<u64>,
}

/// Why something isn't in the draft as it is on the disk.
enum Omission {
    /// It is on another file system. A folder is kept, without its contents.
    Elsewhere,
    Skipped(&'static str),
    Unreadable(io::Error),
    /// The backup can't go on.
    OverLimit(&'static str),
}

pub(super) fn scan(
    vault: &Vault,
    sources: &Sources,
    excludes: &Excludes,
    rereads: bool,
    draft: &mut Draft,
    bases: &[Base],
    on_event: OnEvent,
) -> Result<()> {
    let real_vault = vault.storage.real_folder();
    let vault_inode = real_vault.as_ref().and_then(|real| Some(stat(&real.metadata().ok()?).inode));
    let stays = draft.version.head.exclusions.other_file_systems;
    let mut scanner = Scanner {
        vault: real_vault.zip(vault_inode),
        draft,
        bases: bases.iter().map(|base| (base, 0)).collect(),
        parent: bases.iter().find(|base| base.is_parent),
        rereads,
        linked: HashMap::new(),
        on_event,
    };
    for source in &sources.0 {
        let name = &source.origin.name;
        let Some(path) = &source.path else {
            let added = scanner.add_command(name);
            added.map_err(|limit| Error::at(source.shown(), Cause::Limit(limit)))?;
            continue;
        };
        let mut top = Top { path, name, device: None };
        if stays {
            let metadata = fs::metadata(path).map_err(|error| Error::read(path, error))?;
            top.device = Some(device(&metadata));
        }
        scanner.walk(&top, excludes)?;
    }
    Ok(())
}

impl Scanner<'_> {
    fn walk(&mut self, top: &Top, excludes: &Excludes) -> Result<()> {
        let over_limit = |limit| Error::at(top.path, Cause::Limit(limit));
        let skips_caches = self.draft.version.head.exclusions.caches;
        let mut walk = Walk::new(top.path).excluding(excludes);
        // The latest folder, the latest that couldn't be listed, and the latest cache.
        let mut folder = top.path.to_owned();
        let mut unlisted = None;
        let mut cache = None;
        while let Some(found) = walk.next() {
            let (path, omission) = match found {
                Ok(entry)
                    if is_in(&entry, &unlisted)
                        || is_in(&entry, &cache) && entry.file_name() != CACHE_TAG =>
                {
                    walk.skip_contents();
                    continue;
                }
                Ok(entry) => match self.add(top, &entry) {
                    Ok(Kind::Folder) => {
                        folder = entry.into_path();
                        if skips_caches && is_cache(&folder) {
                            cache = Some(folder.clone());
                        }
                        continue;
                    }
                    Ok(_) => continue,
                    Err(omission) => {
                        walk.skip_contents();
                        (entry.into_path(), omission)
                    }
                },
                // The errors of listing a folder come straight after it. What it lacks is then
                // unknown, so all of it counts as unreadable.
                Err(_) if unlisted.as_ref() == Some(&folder) => continue,
                Err(Unreadable { cause, .. }) => {
                    unlisted = Some(folder.clone());
                    (folder.clone(), Omission::Unreadable(cause))
                }
            };
            match omission {
                Omission::Elsewhere => {}
                Omission::Skipped(why) => (self.on_event)(Event::Skipped(&path, why)),
                Omission::Unreadable(cause) if path == top.path => {
                    return Err(Error::read(path, cause));
                }
                Omission::Unreadable(cause) => {
                    let earlier = self.keep_earlier(top, &path).map_err(over_limit)?;
                    (self.on_event)(Event::Failed { path: &path, cause, earlier });
                }
                Omission::OverLimit(limit) => return Err(over_limit(limit)),
            }
        }
        Ok(())
    }

    fn add(&mut self, top: &Top, found: &DirEntry) -> Result<Kind, Omission> {
        let metadata = Walk::metadata(found)?;
        let is_elsewhere = top.device.is_some_and(|top| top != device(&metadata));
        if is_elsewhere && !metadata.is_dir() {
            return Err(Omission::Elsewhere);
        }
        let name = top.name_of(found.path())?;
        let path = os::to_path(&name).ok_or_else(|| io::Error::other(os::IMPOSSIBLE_NAME))?;
        let entry = match describe(found, path, &metadata, None)? {
            Description::Keep(entry) => entry,
            Description::Skip(reason) => return Err(Omission::Skipped(reason)),
        };
        let stat = Stat { mode: entry.mode, ..stat(&metadata) };
        if entry.kind == Kind::Folder && self.is_vault(found.path(), &stat) {
            return Err(Omission::Skipped("it is the vault itself"));
        }
        check_name(&name).map_err(io::Error::other)?;

        let mut item = Item {
            name: self.text_of(&name)?,
            body: Body::Folder,
            stat,
            link: 0,
            attributes: self.draft.version.add_attributes(entry.attributes),
            state: State::Sound,
        };
        if entry.kind == Kind::Symlink {
            check_target(&entry.target).map_err(io::Error::other)?;
            item.body = Body::Symlink(self.draft.version.add_text(&entry.target)?);
        } else if entry.kind == Kind::File {
            item.body = self.unchanged_body(&name, &stat)?;
            item.link = self.link(&metadata, &stat);
            (self.on_event)(Event::Found);
        }
        self.draft.version.push(item)?;
        if is_elsewhere { Err(Omission::Elsewhere) } else { Ok(entry.kind) }
    }

    /// Adds an empty file that only its owner may read, which a command's output will fill.
    fn add_command(&mut self, name: &[u8]) -> Limited<()> {
        let modified = self.draft.version.head.time;
        let item = Item {
            name: self.text_of(name)?,
            body: Body::File(None),
            stat: Stat { mode: 0o600, modified, ..Stat::default() },
            link: 0,
            attributes: 0,
            state: State::Sound,
        };
        self.draft.version.push(item)
    }

    fn is_vault(&self, folder: &Path, stat: &Stat) -> bool {
        self.vault.as_ref().is_some_and(|(vault, inode)| {
            *inode == stat.inode && folder.canonicalize().is_ok_and(|folder| folder == *vault)
        })
    }

    /// Moves each base on to a name, and gives that the parent's own text if it has one.
    fn text_of(&mut self, name: &[u8]) -> Limited<Text> {
        let mut shared = None;
        for (base, next) in &mut self.bases {
            let old = &base.version;
            let is_passed = |item: &&Item| order(old.name(item), name).is_lt();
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
            None => self.draft.version.add_text(name),
        }
    }

    /// A file's contents from the first base in which it is as it is now, or else none.
    fn unchanged_body(&mut self, name: &[u8], now: &Stat) -> Limited<Body> {
        for &(base, next) in &self.bases {
            if let Some(item) = base.version.items.get(next)
                && base.version.name(item) == name
                && let Some(contents) = item.contents()
                && !self.rereads
                && is_unchanged(base, item, now)
                && self.draft.can_reuse(base, contents)
            {
                return Ok(Body::File(Some(self.draft.adopt(base, contents)?)));
            }
        }
        Ok(Body::File(None))
    }

    /// The hard links to a file get a number once a second turns up: one more than the first's index.
    fn link(&mut self, metadata: &Metadata, stat: &Stat) -> u32 {
        let Some(identity) = os::shared_identity(metadata) else { return 0 };
        let items = &mut self.draft.version.items;
        match self.linked.get(&identity) {
            // The first may have been deleted since, and its inode given to another file.
            Some(&first) if items[first].stat == *stat => {
                items[first].link = first as u32 + 1;
                items[first].link
            }
            _ => {
                self.linked.insert(identity, items.len());
                0
            }
        }
    }

    /// Takes over what the parent has at and below a path that can't be read, and returns what
    /// that is worth. A folder that can't be listed is in the draft already.
    fn keep_earlier(&mut self, top: &Top, path: &Path) -> Limited<EarlierCopy> {
        let lossy = || path.to_string_lossy().into_owned().into();
        let name = top.name_of(path).unwrap_or_else(|_| lossy());
        let new = &self.draft.version;
        let is_listed = new.items.last().is_some_and(|last| new.name(last) == name);
        let found = self.parent.and_then(|parent| Some((parent, parent.version.find(&name)?)));
        let has_copy =
            found.is_some_and(|(parent, first)| !parent.version.items[first].is_folder());
        // Nothing is known of what is new in a folder, so that is missing even if it has old files.
        if is_listed || !has_copy {
            self.draft.version.missing.insert(name);
        }
        let Some((parent, first)) = found else { return Ok(EarlierCopy::None) };
        let old = &parent.version;
        let kept = &old.items[first + usize::from(is_listed)..old.below(first).end];
        for item in kept {
            let copy = self.draft.stale_copy(parent, item, item.name)?;
            self.draft.version.push(copy)?;
        }
        Ok(self.draft.judge_stale_copies(parent, kept))
    }
}

impl Top<'_> {
    fn name_of(&self, path: &Path) -> io::Result<Vec<u8>> {
        let inside = os::to_stored(path.strip_prefix(self.path).unwrap_or(path))?;
        if inside.is_empty() { Ok(self.name.into()) } else { Ok([self.name, &inside].join(&b'/')) }
    }
}

fn is_in(entry: &DirEntry, folder: &Option<PathBuf>) -> bool {
    folder.as_ref().is_some_and(|folder| entry.path().starts_with(folder))
}

fn is_cache(folder: &Path) -> bool {
    let tag = WalkedFile { path: folder.join(CACHE_TAG), depth: 1 };
    let mut start = [0; CACHE_SIGNATURE.len()];
    tag.open().and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == CACHE_SIGNATURE
}

/// Whether a file is sure enough to have the bytes that a base stored for it. An edit can keep the
/// size and the time, and only the change time shows it, which means nothing in another folder.
fn is_unchanged(base: &Base, item: &Item, now: &Stat) -> bool {
    let old = &item.stat;
    // A file that was changed in the tick in which it was read may have changed again in that tick.
    let settled = old.changed.as_nanoseconds() + tick(old.changed);
    item.state == State::Sound
        && old.size == now.size
        && old.modified == now.modified
        && old.changed == now.changed
        && old.inode == now.inode
        && settled < base.version.head.time.as_nanoseconds()
        && base.is_from_here(base.version.name(item))
}

impl From<io::Error> for Omission {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl From<&'static str> for Omission {
    fn from(limit: &'static str) -> Self {
        Self::OverLimit(limit)
    }
}
