//! One version of a vault, as a tree.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{io, mem};

use super::backend::Backend;
use super::file::File;
use super::vault_file;
use crate::entries::{
    Entry, EntryReader, Error, Findings, Kind, Next, Owner, Result, Selection, os,
};
use crate::vault::{Body, FileReader, Flaw, Item, Vault, Version, VersionId, sort_by_place};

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

    pub(super) fn flaws(&self) -> Vec<(Vec<u8>, Flaw)> {
        self.version.flaws()
    }

    fn find(&self, path: &Path) -> io::Result<usize> {
        let steps: Vec<_> = path.iter().map(|step| step.as_encoded_bytes()).collect();
        self.version.find(&steps.join(&b'/')).ok_or(io::ErrorKind::NotFound.into())
    }

    /// Describes an item. It is a hard link if `first_names` has another that is the same file.
    fn entry(&self, index: usize, first_names: &FirstNames) -> Entry {
        let version = &self.version;
        let item = &version.items[index];
        let first = first_names.get(&item.link).filter(|&&first| first != index);
        let first = first.map(|&first| &version.items[first]);
        let first = first.filter(|first| first.digest() == item.digest());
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
            attributes: version.attributes(item).cloned(),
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
}

impl Backend for VaultTree {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut index = None;
        if !folder.as_os_str().is_empty() {
            index = Some(self.find(folder)?);
        }
        if index.is_some_and(|index| !self.version.items[index].is_folder()) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let named = |index: usize| {
            let name =
                self.version.name(&self.version.items[index]).rsplit(|&it| it == b'/').next()?;
            Some((os::to_path(name)?.into(), self.entry(index, self.first_names()).kind))
        };
        Ok(self.version.children(index).filter_map(named).collect())
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        if path.as_os_str().is_empty() {
            let time = self.version.head.time;
            let top = Entry::named(path, Kind::Folder)?;
            return Ok(Entry { modified: time.seconds, nanoseconds: time.nanoseconds, ..top });
        }
        Ok(self.entry(self.find(path)?, self.first_names()))
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        if self.stat(path)?.kind == Kind::Folder {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let item = &self.version.items[self.find(path)?];
        match item.body {
            Body::File(_) => vault_file::open(&self.vault, &self.version, item),
            Body::Folder | Body::Symlink(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn reader(&self, selection: Selection) -> Result<Box<dyn EntryReader + '_>> {
        Ok(Box::new(Reader {
            tree: self,
            selection,
            unvisited: (0..self.version.items.len() as u32).rev().collect(),
            first_names: FirstNames::new(),
            unstarted: None,
            is_lone_file: false,
            files: None,
            revisited: None,
        }))
    }

    fn link_count(&self, file: &Path) -> u32 {
        let links = self.links.get_or_init(|| {
            let mut links = HashMap::new();
            let first_names = self.first_names();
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

struct Reader<'a> {
    tree: &'a VaultTree,
    selection: Selection,
    /// The indices of items. The next comes last.
    unvisited: Vec<u32>,
    /// Among the chosen items. So a hard link's file has always been chosen too.
    first_names: FirstNames,
    /// The latest entry's index, until its data is first wanted.
    unstarted: Option<u32>,
    /// Whether the latest entry is a file that has no other name.
    is_lone_file: bool,
    /// It reads ahead, so it is made only once some data is wanted.
    files: Option<FileReader<'a>>,
    /// The current file, if that is out of its turn.
    revisited: Option<FileReader<'a>>,
}

impl<'a> Reader<'a> {
    /// A reader for the file at `first`, and for the chosen files after it.
    fn read_from(&self, first: u32) -> FileReader<'a> {
        let tree = self.tree;
        let mut first_names = self.first_names.clone();
        let mut order = vec![first];
        for &index in self.unvisited.iter().rev() {
            let item = &tree.version.items[index as usize];
            let entry = tree.entry(index as usize, &first_names);
            if self.selection.includes(&entry) {
                note_name(&mut first_names, item, index as usize);
                if entry.kind == Kind::File {
                    order.push(index);
                }
            }
        }
        FileReader::new(&tree.vault, &tree.version, order)
    }

    fn index_of(&self, name: &[u8]) -> Result<usize> {
        let path = os::to_path(name).ok_or(Error::Refused(os::IMPOSSIBLE_NAME))?;
        self.tree.find(path).map_err(Error::unreadable)
    }
}

fn note_name(first_names: &mut FirstNames, item: &Item, index: usize) {
    if item.link != 0 {
        first_names.entry(item.link).or_insert(index);
    }
}

impl EntryReader for Reader<'_> {
    fn next(&mut self) -> Result<Option<Next>> {
        while let Some(index) = self.unvisited.pop().map(|index| index as usize) {
            let mut entry = self.tree.entry(index, &self.first_names);
            if self.selection.accept(&entry) {
                let item = &self.tree.version.items[index];
                note_name(&mut self.first_names, item, index);
                if entry.kind == Kind::HardLink {
                    entry.size = 0;
                }
                self.is_lone_file = item.link == 0 && entry.kind == Kind::File;
                self.unstarted = Some(index as u32);
                self.revisited = None;
                return Ok(Some(Next::Intact(entry)));
            } else if self.selection.leads_through(&entry) {
                return Ok(Some(Next::Above(entry)));
            }
        }
        Ok(None)
    }

    /// Files then come as they lie in the packs, so that each stretch of one is decrypted once.
    fn allow_any_order(&mut self) {
        self.unvisited.reverse();
        sort_by_place(&self.tree.version, &mut self.unvisited);
        self.unvisited.reverse();
    }

    /// No name is in a version twice, and only folders have anything in them.
    fn may_recur(&self) -> bool {
        !self.is_lone_file
    }

    fn next_run(&mut self) -> Result<Option<(u64, &[u8])>> {
        if let Some(index) = self.unstarted {
            if self.tree.version.items[index as usize].contents().is_none() {
                return Ok(None);
            }
            if self.files.is_none() {
                self.files = Some(self.read_from(index));
            }
            self.files.iter_mut().for_each(|files| files.start(index));
            self.unstarted = None;
        }
        let Some(reader) = self.revisited.as_mut().or(self.files.as_mut()) else { return Ok(None) };
        let run = reader.next().map_err(|error| Error::Unreadable(error.into()))?;
        self.tree.vault.count_read(run.map_or(0, |(_, bytes)| bytes.len() as u64));
        Ok(run)
    }

    fn original_of(&mut self, link: &Entry) -> Result<Entry> {
        Ok(self.tree.entry(self.index_of(&link.target)?, &self.first_names))
    }

    fn go_back_to(&mut self, file: &Entry) -> Result<Entry> {
        let index = self.index_of(&file.name)? as u32;
        let mut reader = FileReader::new(&self.tree.vault, &self.tree.version, vec![index]);
        reader.start(index);
        self.revisited = Some(reader);
        self.unstarted = None;
        Ok(file.clone())
    }

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn finish(&mut self) -> Findings {
        Findings { selection: mem::take(&mut self.selection), ..Findings::default() }
    }
}
