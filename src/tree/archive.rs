//! An archive's members, as a tree.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, mem};

use super::backend::Backend;
use super::file::{File, Loss};
use crate::archive::{Archive, Catalog, MemberReader, is_tar};
use crate::content::Bytes;
use crate::entries::{
    Entry, EntryReader, Error, Findings, Kind, Next, Result, Selection, os, tidy,
};
use crate::read_at::Section;
use crate::{Plaintext, ReadAt};

/// A tar's headers have this size.
const BLOCK: u64 = 512;

/// The index is checked against the headers in this much of the start of an archive: as much as a
/// disk gives in a moment, or a server in one request.
const CHECKED_ON_DISK: u64 = 16 << 20;
const CHECKED_ON_SERVER: u64 = 64 << 10;

/// Whether a seekable plaintext that is called `name` is a tar.
pub(crate) fn holds_archive(plaintext: &Plaintext, name: &Path) -> bool {
    starts_like_a_tar(plaintext) == Some(true)
        || name.extension().is_some_and(|end| end.eq_ignore_ascii_case("tar"))
}

/// `None` if the start can't be read.
pub(super) fn starts_like_a_tar(plaintext: &Plaintext) -> Option<bool> {
    let mut start = Vec::new();
    io::Read::read_to_end(&mut Section(plaintext.in_place().ok()?, 0..BLOCK), &mut start).ok()?;
    Some(is_tar(&start))
}

pub(super) struct ArchiveTree {
    plaintext: Plaintext<'static>,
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

impl ArchiveTree {
    pub(super) fn new(plaintext: Plaintext<'static>) -> Self {
        Self { plaintext, members: OnceLock::new(), is_used_up: AtomicBool::new(false) }
    }

    /// Opens the archive by its index if that agrees with the first chosen member, and with those
    /// that are cheap to check. Otherwise it goes by the headers.
    fn open_checked(&self, selection: Selection) -> Result<(Archive<Bytes<'static>>, Findings)> {
        // Zeros in place of damage would look like a false index, and a cut like the archive's end.
        let random = self.plaintext.random().map_err(Error::Read)?;
        let horizon =
            if random.strict.prefers_order() { CHECKED_ON_SERVER } else { CHECKED_ON_DISK };
        let mut archive = Archive::open(random.strict.clone())?;
        let members = || archive.catalog().members();
        let near = members().take_while(|member| member.bytes.start < horizon);
        let first = members().find(|member| selection.includes(member));
        let is_index_wrong =
            !archive.confirms(near.chain(first.filter(|it| it.bytes.start >= horizon)))?;
        if is_index_wrong {
            archive = Archive::open_by_headers(random.strict)?;
        }
        let gaps = mem::take(&mut archive.catalog.gaps);
        Ok((archive, Findings { selection, gaps, is_index_wrong, bad_end: random.bad_end }))
    }

    fn stream(&self) -> Result<impl io::BufRead + use<>> {
        match self.is_used_up.swap(true, Ordering::Relaxed) {
            true => Err(Error::Refused("a pipe can't be read again")),
            false => Ok(self.plaintext.past_damage()),
        }
    }

    fn members(&self) -> io::Result<&Members> {
        if self.members.get().is_none() {
            self.prepare()?;
        }
        Ok(self.members.wait())
    }
}

impl Backend for ArchiveTree {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let (by_path, prefix) = (&self.members()?.by_path, folder_key(folder));
        let (mut names, mut next, mut exists) = (Vec::new(), prefix.clone(), prefix.is_empty());
        while let Some((path, node)) = by_path.range(next..).next()
            && let Some(rest) = path.strip_prefix(&prefix[..])
        {
            exists = true;
            let name = rest.split(|&byte| byte == b'/').next().unwrap_or_default();
            let is_folder = name.len() < rest.len();
            let kind = if is_folder { Kind::Folder } else { node.member.kind };
            let shown = os::to_path(name).filter(|_| !name.is_empty());
            names.extend(shown.map(|name| (name.into(), kind)));
            // The least path that comes after this file, or after all that is in this folder.
            next = [&prefix, name, &[if is_folder { b'/' + 1 } else { 0 }]].concat();
        }
        if exists { Ok(names) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        let (by_path, prefix) = (&self.members()?.by_path, folder_key(path));
        let Some(Node { member, original }) = by_path.get(&key(path)).or(by_path.get(&prefix))
        else {
            let first = by_path.range(prefix.clone()..).next();
            return match prefix.is_empty() || first.is_some_and(|it| it.0.starts_with(&prefix)) {
                true => Entry::named(path, Kind::Folder),
                false => Err(io::ErrorKind::NotFound.into()),
            };
        };
        let Some(file) = original.as_deref() else { return Ok(member.clone()) };
        let target = current_path(file, by_path);
        let (kind, target) = target.map(|target| (Kind::HardLink, target)).unwrap_or_default();
        Ok(Entry { name: member.name.clone(), kind, target, ..file.clone() })
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let Members { archive, by_path, .. } = self.members()?;
        let is_file = |node: &&Node| matches!(node.member.kind, Kind::File | Kind::HardLink);
        let Some(Node { member, original }) = by_path.get(&key(path)).filter(is_file) else {
            return self.list(path).and(Err(io::ErrorKind::IsADirectory.into()));
        };
        if original.is_some() && !archive.confirms([member.clone()])? {
            return Err(Error::IndexDisagrees.into());
        }
        let member = original.as_deref().unwrap_or(member);
        if self.plaintext.on_damage() != crate::OnDamage::Zeros {
            return Ok(File::within(&self.plaintext, archive.contents(member)?)?);
        }
        let (mut contents, header_loss) = match archive.contents(member) {
            Err(error @ Error::Damaged(_)) => {
                (archive.contents_by_index(member).ok_or(error)?, Some(Loss::Header))
            }
            confirmed => (confirmed?, None),
        };
        contents.plaintext = self.plaintext.random()?.bytes;
        let extent = contents.extent();
        let mut file = File::within(&self.plaintext, contents)?;
        file.losses.extend(header_loss);
        // A member that the archive's end cuts through stops there.
        let missing = extent.end.saturating_sub(self.plaintext.size()?);
        file.losses.extend((missing > 0).then_some(Loss::End));
        (file.size, file.extent) = (file.size.saturating_sub(missing), extent);
        Ok(file)
    }

    fn prepare(&self) -> Result<Findings> {
        let (archive, findings) = self.open_checked(Selection::default())?;
        let mut by_path = BTreeMap::<_, Node>::new();
        for member in archive.catalog().members() {
            let Some(mut path) = member.path().filter(|path| !path.is_empty()) else { continue };
            path.extend((member.kind == Kind::Folder).then_some(b'/'));
            let target = (member.kind == Kind::HardLink).then(|| tidy(&member.target));
            // A link to its own name is how tar stores a file that it was given twice.
            if target.as_ref() == Some(&path) && by_path.contains_key(&path) {
                continue;
            }
            let linked = target.and_then(|target| by_path.get(&target));
            let original = linked.map(|node| node.original.as_deref().unwrap_or(&node.member));
            let original = original.filter(|file| file.kind == Kind::File).cloned().map(Box::new);
            by_path.insert(path, Node { member, original });
        }
        let mut links = HashMap::new();
        let originals = by_path.values().filter_map(|node| node.original.as_deref());
        for target in originals.filter_map(|file| current_path(file, &by_path)) {
            *links.entry(target).or_default() += 1;
        }
        _ = self.members.set(Members { archive, by_path, links });
        Ok(findings)
    }

    fn reader(
        &self,
        selection: Selection,
        needs_owners: bool,
    ) -> Result<Box<dyn EntryReader + '_>> {
        let mut reader = if self.plaintext.is_seekable() {
            let random = self.plaintext.random().map_err(Error::Read)?;
            let mut reader = MemberReader::seekable(random.strict)?;
            reader.findings.bad_end = random.bad_end;
            reader
        } else {
            MemberReader::in_order(self.stream()?)
        };
        (reader.findings.selection, reader.needs_owners) = (selection, needs_owners);
        Ok(Box::new(reader))
    }

    /// This reads the index, where a [`reader`](Self::reader) would read every header.
    fn visit(
        &self,
        selection: Selection,
        each: &mut dyn FnMut(Next) -> Result<()>,
    ) -> Result<Findings> {
        let (catalog, mut findings) = if self.plaintext.is_seekable() {
            self.open_checked(selection).map(|(archive, findings)| (archive.catalog, findings))?
        } else {
            let mut catalog = Catalog::read(self.stream()?)?;
            let gaps = mem::take(&mut catalog.gaps);
            let is_index_wrong = gaps.is_empty() && catalog.is_index_backed() == Some(false);
            (catalog, Findings { selection, gaps, is_index_wrong, bad_end: None })
        };
        let chosen = catalog.members().filter(|member| findings.selection.accept(member));
        chosen.map(Next::Intact).try_for_each(each)?;
        Ok(findings)
    }

    fn tell_of_mending(&self) {
        self.plaintext.tell_of_mending();
    }

    fn link_count(&self, file: &Path) -> u32 {
        1 + self.members().ok().and_then(|members| members.links.get(&key(file))).unwrap_or(&0)
    }
}

/// A file's path, unless a later member has taken its name.
fn current_path(file: &Entry, by_path: &BTreeMap<Vec<u8>, Node>) -> Option<Vec<u8>> {
    Some(tidy(&file.name)).filter(|path| by_path.get(path).is_some_and(|node| node.member == *file))
}

fn key(path: &Path) -> Vec<u8> {
    path.iter().map(|step| step.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

fn folder_key(path: &Path) -> Vec<u8> {
    path.iter().flat_map(|step| [step.as_encoded_bytes(), b"/"]).flatten().copied().collect()
}
