//! One version of a vault, as a tree.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{io, mem};

use super::backend::Backend;
use super::file::File;
use crate::ReadAt;
use crate::entries::{
    Entry, EntryReader, Error, Findings, Kind, Next, Owner, Result, Selection, os,
};
use crate::frames::Bytes;
use crate::vault::{Body, Contents, Item, Vault, Version, VersionId};

/// How much of a pack is decrypted at a time. The next files are usually in the same stretch,
/// and it stays in a core's cache while it is copied out.
const WINDOW: usize = 256 << 10;

pub(super) struct VaultTree {
    vault: Arc<Vault>,
    version: Version,
    /// The first name of each file that has several.
    first_names: OnceLock<FirstNames>,
    /// The number of hard links to each of those, under its index.
    links: OnceLock<HashMap<usize, u32>>,
}

/// The indices of items, under the number that their hard links share.
type FirstNames = HashMap<u32, usize>;

impl VaultTree {
    pub(super) fn new(vault: Arc<Vault>, version: Version) -> Self {
        Self { vault, version, first_names: OnceLock::new(), links: OnceLock::new() }
    }

    /// The vault that this is a version of, and which version it is.
    pub(super) fn version(&self) -> (&Arc<Vault>, VersionId) {
        (&self.vault, self.version.head.id)
    }

    pub(super) fn is_vouched_for_by_secret(&self) -> bool {
        self.vault.is_key_from_secret
    }

    fn find(&self, path: &Path) -> io::Result<usize> {
        let (version, mut steps) = (&self.version, path.iter().map(|step| step.as_encoded_bytes()));
        let is_inside = steps.next() == Some(version.name(&version.items[0]));
        let below_top = steps.collect::<Vec<_>>().join(&b'/');
        version.find(&below_top).filter(|_| is_inside).ok_or(io::ErrorKind::NotFound.into())
    }

    /// Describes an item. It is a hard link if `first_names` has another that is the same file.
    fn entry(&self, index: usize, first_names: &FirstNames) -> Entry {
        let (version, item) = (&self.version, &self.version.items[index]);
        let digest = |item: &Item| (item.stat.size, item.contents().map(|it| it.digest));
        let first = first_names.get(&item.link).filter(|&&first| first != index);
        let first =
            first.map(|&first| &version.items[first]).filter(|it| digest(it) == digest(item));
        let (kind, target) = match (&item.body, first) {
            (Body::Folder, _) => (Kind::Folder, &[][..]),
            (Body::Symlink(target), _) => (Kind::Symlink, version.text(*target)),
            (Body::File(_), Some(first)) => (Kind::HardLink, version.name(first)),
            (Body::File(_), None) => (Kind::File, &[][..]),
        };
        Entry {
            name: [version.name(item), if item.is_folder() { b"/" } else { b"" }].concat(),
            kind,
            mode: item.stat.mode,
            size: item.stat.size,
            modified: item.stat.modified.seconds,
            nanoseconds: item.stat.modified.nanoseconds,
            owner: Some(Owner { user: item.stat.user, group: item.stat.group }),
            target: target.into(),
            ..Entry::default()
        }
    }

    fn first_names(&self) -> &FirstNames {
        self.first_names.get_or_init(|| {
            let linked = self.version.items.iter().enumerate().filter(|(_, item)| item.link != 0);
            linked.rev().map(|(index, item)| (item.link, index)).collect()
        })
    }

    fn pack(&self, contents: &Contents) -> io::Result<Arc<crate::Plaintext<'static>>> {
        Ok(self.vault.pack(&self.version.packs[contents.pack as usize])?)
    }
}

impl Backend for VaultTree {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let children: Vec<_> = match folder.as_os_str().is_empty() {
            true => vec![0],
            false => match self.find(folder)? {
                index if self.version.items[index].is_folder() => {
                    self.version.children(index).collect()
                }
                _ => return Err(io::ErrorKind::NotFound.into()),
            },
        };
        let named = |index: usize| {
            let name =
                self.version.name(&self.version.items[index]).rsplit(|&it| it == b'/').next()?;
            Some((os::to_path(name)?.into(), self.entry(index, self.first_names()).kind))
        };
        Ok(children.into_iter().filter_map(named).collect())
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        if path.as_os_str().is_empty() {
            let time = self.version.head.time;
            let (modified, nanoseconds) = (time.seconds, time.nanoseconds);
            return Ok(Entry { modified, nanoseconds, ..Entry::named(path, Kind::Folder)? });
        }
        Ok(self.entry(self.find(path)?, self.first_names()))
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        if self.stat(path)?.kind == Kind::Folder {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let item = &self.version.items[self.find(path)?];
        match &item.body {
            Body::File(Some(contents)) => {
                let (pack, start) = (self.pack(contents)?, contents.offset);
                let member =
                    Member { pack: pack.random()?.bytes, range: start..start + item.stat.size };
                let mut file = File::within(&pack, member)?;
                // This is what tells it from the files that other versions have at its path.
                file.salt = contents.digest;
                file.extent = start..start + item.stat.size;
                Ok(file)
            }
            Body::File(None) => File::plain(Vec::new()),
            Body::Folder | Body::Symlink(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn reader(&self, selection: Selection) -> Result<Box<dyn EntryReader + '_>> {
        Ok(Box::new(Reader {
            tree: self,
            selection,
            unvisited: (0..self.version.items.len() as u32).rev().collect(),
            first_names: FirstNames::new(),
            current: None,
            is_lone_file: false,
            window: Window::default(),
        }))
    }

    fn link_count(&self, file: &Path) -> u32 {
        let links = self.links.get_or_init(|| {
            let (mut links, first_names) = (HashMap::new(), self.first_names());
            for (index, item) in self.version.items.iter().enumerate() {
                if item.link != 0 && self.entry(index, first_names).kind == Kind::HardLink {
                    *links.entry(first_names[&item.link]).or_default() += 1;
                }
            }
            links
        });
        1 + self.find(file).ok().and_then(|index| links.get(&index)).unwrap_or(&0)
    }
}

/// One file's bytes in a pack.
struct Member {
    pack: Bytes<'static>,
    range: Range<u64>,
}

impl ReadAt for Member {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.size()?.saturating_sub(offset).min(buffer.len() as u64) as usize;
        match len {
            0 => Ok(0),
            _ => read_inside(&*self.pack, &mut buffer[..len], self.range.start + offset),
        }
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.range.end - self.range.start)
    }
}

/// Reads from where a version says that a file is, so the end of the pack is damage.
fn read_inside(pack: &(impl ReadAt + ?Sized), buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    match pack.read_at(buffer, offset)? {
        0 => Err(crate::Error::DamagedVault("its pack is cut short".into()).into()),
        len => Ok(len),
    }
}

struct Reader<'a> {
    tree: &'a VaultTree,
    selection: Selection,
    /// The indices of items. The next comes last.
    unvisited: Vec<u32>,
    /// Among the chosen items. So a hard link's file has always been chosen too.
    first_names: FirstNames,
    current: Option<CurrentFile>,
    /// Whether the latest entry is a file that has no other name.
    is_lone_file: bool,
    window: Window,
}

struct CurrentFile {
    contents: Contents,
    size: u64,
    done: u64,
}

/// The latest stretch of a pack's plaintext.
#[derive(Default)]
struct Window {
    pack: u32,
    range: Range<u64>,
    bytes: Vec<u8>,
}

impl Reader<'_> {
    fn make_current(&mut self, index: usize) {
        let item = &self.tree.version.items[index];
        let size = item.stat.size;
        self.current = item.contents().map(|&contents| CurrentFile { contents, size, done: 0 });
    }

    fn index_of(&self, name: &[u8]) -> Result<usize> {
        let path = os::to_path(name).ok_or(Error::Refused(os::IMPOSSIBLE_NAME))?;
        self.tree.find(path).map_err(Error::unreadable)
    }
}

impl EntryReader for Reader<'_> {
    fn next(&mut self) -> Result<Option<Next>> {
        while let Some(index) = self.unvisited.pop().map(|index| index as usize) {
            let mut entry = self.tree.entry(index, &self.first_names);
            if self.selection.accept(&entry) {
                let link = self.tree.version.items[index].link;
                if link != 0 {
                    self.first_names.entry(link).or_insert(index);
                }
                if entry.kind == Kind::HardLink {
                    entry.size = 0;
                }
                self.is_lone_file = link == 0 && entry.kind == Kind::File;
                self.make_current(index);
                return Ok(Some(Next::Intact(entry)));
            } else if self.selection.leads_through(&entry) {
                return Ok(Some(Next::Above(entry)));
            }
        }
        Ok(None)
    }

    /// Files then come as they lie in the packs, so that each stretch of one is decrypted once.
    fn allow_any_order(&mut self) {
        let items = &self.tree.version.items;
        let place = |index: u32| items[index as usize].contents().map(|it| (it.pack, it.offset));
        self.unvisited.sort_unstable_by_key(|&index| std::cmp::Reverse((place(index), index)));
    }

    /// No name is in a version twice, and only folders have anything in them.
    fn may_recur(&self) -> bool {
        !self.is_lone_file
    }

    fn next_run(&mut self) -> Result<Option<(u64, &[u8])>> {
        let Some(file) = self.current.as_mut().filter(|file| file.done < file.size) else {
            return Ok(None);
        };
        let (window, start) = (&mut self.window, file.contents.offset + file.done);
        if window.pack != file.contents.pack || !window.range.contains(&start) {
            window.range = 0..0;
            window.bytes.resize(WINDOW, 0);
            let read = self.tree.pack(&file.contents).and_then(|pack| {
                read_inside(&*pack, &mut window.bytes, start).inspect(|_| pack.tell_of_mending())
            });
            let len = read.map_err(Error::unreadable)?;
            (window.pack, window.range) = (file.contents.pack, start..start + len as u64);
        }
        let len = (window.range.end - start).min(file.size - file.done);
        let bytes = &window.bytes[(start - window.range.start) as usize..][..len as usize];
        self.tree.vault.count_read(len);
        file.done += len;
        Ok(Some((file.done - len, bytes)))
    }

    fn original_of(&mut self, link: &Entry) -> Result<Entry> {
        Ok(self.tree.entry(self.index_of(&link.target)?, &self.first_names))
    }

    fn go_back_to(&mut self, file: &Entry) -> Result<Entry> {
        self.make_current(self.index_of(&file.name)?);
        Ok(file.clone())
    }

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn finish(&mut self) -> Findings {
        Findings { selection: mem::take(&mut self.selection), ..Findings::default() }
    }
}
