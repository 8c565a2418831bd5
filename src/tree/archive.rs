//! An archive's members, as a tree.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::io::{self, Read};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::backend::Backend;
use super::file::{File, Loss};
use crate::archive::{Archive, BLOCK, Catalog, MemberReader, is_tar};
use crate::entries::{
    Entry, EntryReader, Error, Findings, Kind, Next, Result, Selection, os, tidy,
};
use crate::frames::Bytes;
use crate::output::Stamp;
use crate::read_at::Section;
use crate::{OnDamage, Plaintext, ReadAt, SlotKind};

/// The index is checked against the headers in this much of the start of an archive: as much as a
/// disk gives in a moment, or a server in one request.
const CHECKED_ON_DISK: u64 = 16 << 20;
const CHECKED_ON_SERVER: u64 = 64 << 10;

/// Whether a seekable plaintext that is called `name` is a tar.
pub(crate) fn holds_archive(plaintext: &Plaintext, name: &Path) -> bool {
    starts_like_a_tar(plaintext) == Some(true) || has_tar_name(name)
}

pub(crate) fn has_tar_name(name: &Path) -> bool {
    name.extension().is_some_and(|end| end.eq_ignore_ascii_case("tar"))
}

/// `None` if the start can't be read.
pub(super) fn starts_like_a_tar(plaintext: &Plaintext) -> Option<bool> {
    let mut start = Vec::new();
    Section(plaintext.in_place().ok()?, 0..BLOCK).read_to_end(&mut start).ok()?;
    Some(is_tar(&start))
}

pub(super) struct ArchiveTree {
    plaintext: Plaintext<'static>,
    /// What was at its path before it was opened, if something else may be put there.
    origin: Option<(Stamp, PathBuf)>,
    members: OnceLock<Members>,
    /// Whether a plaintext that can't seek has had its one pass.
    is_used_up: AtomicBool,
}

/// The members as unpacking would leave them.
struct Members {
    archive: Archive<Bytes<'static>>,
    /// Each under its path, and a folder with a slash after that. So all that is in a folder lies
    /// together, whether or not the tar has a member for the folder itself.
    by_path: BTreeMap<Vec<u8>, Node>,
    /// For each file that has any, the number of hard links to it.
    links: HashMap<Vec<u8>, u32>,
}

struct Node {
    member: Entry,
    /// The file that a hard link is another name for, if there is one.
    original: Option<Box<Entry>>,
}

impl Members {
    fn new(archive: Archive<Bytes<'static>>) -> Self {
        let mut by_path = BTreeMap::new();
        for member in archive.catalog.members() {
            let Some(mut path) = member.path().filter(|path| !path.is_empty()) else { continue };
            if member.kind == Kind::Folder {
                path.push(b'/');
            }
            if member.is_link_to_itself() && by_path.contains_key(&path) {
                continue;
            }
            let mut original = None;
            if member.kind == Kind::HardLink
                && let Some(file) = by_path.get(&tidy(&member.target)).map(Node::holder_of_data)
                && file.kind == Kind::File
            {
                original = Some(Box::new(file.clone()));
            }
            by_path.insert(path, Node { member, original });
        }

        let mut members = Self { archive, by_path, links: HashMap::new() };
        for file in members.by_path.values().filter_map(|node| node.original.as_deref()) {
            if let Some(path) = members.current_path(file) {
                *members.links.entry(path).or_default() += 1;
            }
        }
        members
    }

    /// A file's path, unless a later member has taken its name.
    fn current_path(&self, file: &Entry) -> Option<Vec<u8>> {
        let path = tidy(&file.name);
        if self.by_path.get(&path)?.member == *file { Some(path) } else { None }
    }

    /// The first member at or after `start` in the folder with this key, and its path in there.
    fn first_in(&self, folder: &[u8], start: Vec<u8>) -> Option<(&[u8], &Node)> {
        let (path, node) = self.by_path.range(start..).next()?;
        Some((path.strip_prefix(folder)?, node))
    }

    /// A folder exists if anything is in it, whether or not it has a member of its own.
    fn has_folder(&self, key: &[u8]) -> bool {
        key.is_empty() || self.first_in(key, key.into()).is_some()
    }
}

impl Node {
    fn holder_of_data(&self) -> &Entry {
        self.original.as_deref().unwrap_or(&self.member)
    }
}

impl ArchiveTree {
    pub(super) fn new(plaintext: Plaintext<'static>, origin: Option<(Stamp, PathBuf)>) -> Self {
        Self { plaintext, origin, members: OnceLock::new(), is_used_up: AtomicBool::new(false) }
    }

    /// Reads the list of members, which would otherwise delay the first lookup.
    pub(super) fn prepare(&self) -> Result<Findings> {
        let (archive, findings) = self.open_checked(Selection::default())?;
        _ = self.members.set(Members::new(archive));
        Ok(findings)
    }

    /// A pass that needs no data. It reads the index, where a [`reader`](Self::reader) would read every header.
    pub(super) fn visit(
        &self,
        selection: Selection,
        each: &mut dyn FnMut(Next) -> Result<()>,
    ) -> Result<Findings> {
        let (catalog, mut findings) = if self.plaintext.is_seekable() {
            let (archive, findings) = self.open_checked(selection)?;
            (archive.catalog, findings)
        } else {
            let mut catalog = Catalog::read(self.stream()?)?;
            let gaps = mem::take(&mut catalog.gaps);
            let is_index_wrong = gaps.is_empty() && catalog.is_index_backed() == Some(false);
            (catalog, Findings { selection, gaps, is_index_wrong, bad_end: None })
        };
        for member in catalog.members() {
            if findings.selection.accept(&member) {
                each(Next::Intact(member))?;
            }
        }
        Ok(findings)
    }

    pub(super) fn is_vouched_for_by_secret(&self) -> bool {
        // Anyone can put slots of other kinds beside one for a public key.
        let mut slots = self.plaintext.header().slots();
        slots.all(|slot| matches!(slot, SlotKind::Passphrase(_) | SlotKind::Key))
    }

    pub(super) fn tell_of_mending(&self) {
        self.plaintext.tell_of_mending();
    }

    /// Whether opening it again would give the same.
    pub(super) fn is_current(&self) -> bool {
        self.origin.as_ref().is_none_or(|(stamp, path)| stamp.is_current(path))
    }

    pub(super) fn salt(&self) -> [u8; 32] {
        self.plaintext.header().preamble().salt
    }

    /// Opens the archive by its index if that agrees with the first chosen member, and with those
    /// that are cheap to check. Otherwise it goes by the headers.
    fn open_checked(&self, selection: Selection) -> Result<(Archive<Bytes<'static>>, Findings)> {
        // Zeros in place of damage would look like a false index, and a cut like the archive's end.
        let random = self.plaintext.random()?;
        let checked_len =
            if random.strict.prefers_order() { CHECKED_ON_SERVER } else { CHECKED_ON_DISK };
        let mut archive = Archive::open(random.strict.clone())?;

        let is_near = |member: &Entry| member.bytes.start < checked_len;
        let near = archive.catalog.members().take_while(is_near);
        let first_chosen = archive.catalog.members().find(|member| selection.includes(member));
        let first_chosen_if_far = first_chosen.filter(|member| !is_near(member));
        let is_index_wrong = !archive.confirms(near.chain(first_chosen_if_far))?;
        if is_index_wrong {
            archive = Archive::open_by_headers(random.strict)?;
        }
        let gaps = mem::take(&mut archive.catalog.gaps);
        Ok((archive, Findings { selection, gaps, is_index_wrong, bad_end: random.bad_end }))
    }

    /// The one pass over a plaintext that can't seek.
    fn stream(&self) -> Result<impl io::BufRead + use<>> {
        if self.is_used_up.swap(true, Ordering::Relaxed) {
            return Err(Error::Refused("a pipe can't be read again"));
        }
        Ok(self.plaintext.past_damage())
    }

    fn members(&self) -> io::Result<&Members> {
        if self.members.get().is_none() {
            self.prepare()?;
        }
        Ok(self.members.wait())
    }

    /// Opens a file with zeros in place of its damage, and by the index alone if its header is lost.
    fn open_past_damage(
        &self,
        archive: &Archive<Bytes<'static>>,
        member: &Entry,
    ) -> io::Result<File> {
        let mut losses = Vec::new();
        let mut contents = match archive.contents(member) {
            Err(error @ Error::Damaged(_)) => {
                losses.push(Loss::Header);
                archive.contents_by_index(member).ok_or(error)?
            }
            confirmed => confirmed?,
        };
        contents.plaintext = self.plaintext.random()?.bytes;
        let extent = contents.extent();
        // A member that the archive's end cuts through stops there.
        let missing = extent.end.saturating_sub(self.plaintext.size()?);
        if missing > 0 {
            losses.push(Loss::End);
        }
        let mut file = File::within(&self.plaintext, contents)?;
        file.size = file.size.saturating_sub(missing);
        file.extent = extent;
        file.losses = losses;
        Ok(file)
    }
}

impl Backend for ArchiveTree {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let members = self.members()?;
        let folder = folder_key(folder);
        if !members.has_folder(&folder) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut names = Vec::new();
        let mut next = folder.clone();
        while let Some((inside, node)) = members.first_in(&folder, next) {
            let name = inside.split(|&byte| byte == b'/').next().unwrap_or_default();
            let is_folder = name.len() < inside.len();
            if !name.is_empty()
                && let Some(shown) = os::to_path(name)
            {
                names.push((shown.into(), if is_folder { Kind::Folder } else { node.member.kind }));
            }
            // The least path that comes after this file, or after all that is in this folder.
            let last_byte = if is_folder { b'/' + 1 } else { 0 };
            next = [&folder, name, &[last_byte]].concat();
        }
        Ok(names)
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        let members = self.members()?;
        let folder = folder_key(path);
        let Some(node) = members.by_path.get(&key(path)).or(members.by_path.get(&folder)) else {
            if members.has_folder(&folder) {
                return Entry::named(path, Kind::Folder);
            }
            return Err(io::ErrorKind::NotFound.into());
        };
        let mut entry = Entry { name: node.member.name.clone(), ..node.holder_of_data().clone() };
        // A hard link whose file has lost its name is the file itself.
        if let Some(file) = &node.original
            && let Some(target) = members.current_path(file)
        {
            entry.kind = Kind::HardLink;
            entry.target = target;
        }
        Ok(entry)
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let members = self.members()?;
        let is_file = |node: &&Node| matches!(node.member.kind, Kind::File | Kind::HardLink);
        let Some(node) = members.by_path.get(&key(path)).filter(is_file) else {
            if members.has_folder(&folder_key(path)) {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            return Err(io::ErrorKind::NotFound.into());
        };
        let archive = &members.archive;
        if node.original.is_some() && !archive.confirms([node.member.clone()])? {
            return Err(Error::IndexDisagrees.into());
        }
        if self.plaintext.on_damage() == OnDamage::Zeros {
            return self.open_past_damage(archive, node.holder_of_data());
        }
        Ok(File::within(&self.plaintext, archive.contents(node.holder_of_data())?)?)
    }

    fn reader(&self, selection: Selection) -> Result<Box<dyn EntryReader + '_>> {
        let mut reader;
        if self.plaintext.is_seekable() {
            let random = self.plaintext.random()?;
            reader = MemberReader::seekable(random.strict)?;
            reader.findings.bad_end = random.bad_end;
        } else {
            reader = MemberReader::in_order(self.stream()?);
        }
        reader.findings.selection = selection;
        Ok(Box::new(reader))
    }

    fn link_count(&self, file: &Path) -> u32 {
        let Ok(members) = self.members() else { return 1 };
        1 + members.links.get(&key(file)).unwrap_or(&0)
    }
}

/// What a file at `path` is under in [`Members::by_path`].
fn key(path: &Path) -> Vec<u8> {
    let mut key = folder_key(path);
    key.pop();
    key
}

/// What a folder at `path` is under.
fn folder_key(path: &Path) -> Vec<u8> {
    let mut key = Vec::new();
    for step in path {
        key.extend_from_slice(step.as_encoded_bytes());
        key.push(b'/');
    }
    key
}
