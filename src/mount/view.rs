//! What a mount shows of a tree: attributes, listings and bytes, by inode.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use fuser::{Errno, FileAttr, FileType, INodeNo, Notifier};
use rustix::process::{getgid, getuid};

use super::Options;
use super::inodes::{Inodes, Revision};
use crate::cache::{self, Cache};
use crate::output::open_file_limit;
use crate::read_at::read_exact_at;
use crate::sync::lock;
use crate::tree::{Entry, File, Kind, Tree};

/// Files are opened when they are read, and closed when others need the room. They also take no
/// more than a quarter of the descriptors that the process may have.
const MAX_OPEN_FILES: usize = 128;

/// Opening a file decrypts its last segment, so with the default size that is all of one this small.
const SMALL_FILE: u64 = 64 << 10;

/// The kernel turns down a whole listing that has a longer name in it.
const MAX_NAME: usize = 1024;

pub(super) struct View {
    tree: Tree,
    pub options: Options,
    /// Whether the tree's files can be replaced while it is mounted.
    pub may_change: bool,
    user: u32,
    group: u32,
    mounted_at: SystemTime,
    inodes: Mutex<Inodes>,
    open_files: Cache<INodeNo, Arc<File>>,
    /// It is set as soon as the tree is mounted.
    pub kernel: OnceLock<Notifier>,
}

/// A name in a folder.
pub(super) struct Listed {
    pub name: OsString,
    pub kind: FileType,
}

impl View {
    pub(super) fn new(tree: Tree, options: Options) -> io::Result<Self> {
        let view = Self {
            may_change: tree.may_change(),
            tree,
            options,
            user: getuid().as_raw(),
            group: getgid().as_raw(),
            mounted_at: SystemTime::now(),
            inodes: Mutex::default(),
            open_files: cache::counted(MAX_OPEN_FILES.min(open_file_limit() / 4)),
            kernel: OnceLock::new(),
        };
        view.look_up_path(Path::new(""))?;
        Ok(view)
    }

    /// Each call that succeeds must be undone by [`forget`](Self::forget).
    pub(super) fn look_up(&self, folder: INodeNo, name: &OsStr) -> Result<FileAttr, Errno> {
        let path = self.path(folder)?.join(name);
        self.look_up_path(&path).map_err(|error| self.fail(&path, "open", error))
    }

    /// Like [`look_up`](Self::look_up), for a name in a listing. Where files may change, each is
    /// encrypted alone, and this gives up on one that fails or would have to be unlocked.
    pub(super) fn look_up_listed(&self, folder: INodeNo, name: &OsStr) -> Option<FileAttr> {
        if !self.may_change {
            return self.look_up(folder, name).ok();
        }
        let find = |path: &Path| match self.tree.quick_entry(path)? {
            (entry, true) => Ok(entry),
            (_, false) => Err(ErrorKind::WouldBlock.into()),
        };
        self.look_up_with(&self.path(folder).ok()?.join(name), find).ok()
    }

    /// Counts a lookup of an inode that has only the right kind, for the kernel to list and not keep.
    pub(super) fn stand_in(
        &self,
        folder: INodeNo,
        name: &OsStr,
        kind: FileType,
    ) -> Result<FileAttr, Errno> {
        let path = self.path(folder)?.join(name);
        let mut inodes = lock(&self.inodes);
        let of_folder = inodes.get(folder).ok_or(Errno::ESTALE)?.attributes;
        Ok(inodes.insert(&path, Revision::STAND_IN, FileAttr { kind, perm: 0, ..of_folder }))
    }

    pub(super) fn forget(&self, number: INodeNo, lookups: u64) {
        if lock(&self.inodes).forget(number, lookups) {
            self.open_files.remove(&number);
        }
    }

    pub(super) fn attributes(&self, number: INodeNo) -> Result<FileAttr, Errno> {
        let known = lock(&self.inodes).get(number).ok_or(Errno::ESTALE)?.attributes;
        if !self.may_change || known.kind != FileType::Directory {
            return Ok(known);
        }
        // A folder that is gone keeps its attributes for those who are still in it.
        let path = self.path(number)?;
        match self.tree.entry(&path).and_then(|entry| self.describe(&path, &entry)) {
            Ok(now) if now.kind == known.kind => Ok(FileAttr { ino: number, ..now }),
            _ => Ok(known),
        }
    }

    pub(super) fn link_target(&self, number: INodeNo) -> Result<Vec<u8>, Errno> {
        let path = self.path(number)?;
        let entry = self.tree.entry(&path).map_err(|error| self.fail(&path, "read", error))?;
        Ok(entry.target)
    }

    /// The names in a folder, in order and each once, after `.` and `..`.
    pub(super) fn list(&self, folder: INodeNo) -> Result<Vec<Listed>, Errno> {
        let path = self.path(folder)?;
        let mut names = self.tree.list(&path).map_err(|error| self.fail(&path, "list", error))?;
        // Where a file and a folder share a name, the file is the one that a lookup finds.
        names.sort_unstable_by(|(a, a_kind), (b, b_kind)| {
            (a, *a_kind == Kind::Folder).cmp(&(b, *b_kind == Kind::Folder))
        });
        names.dedup_by(|(a, _), (b, _)| a == b);
        let mut listed = Vec::with_capacity(2 + names.len());
        for name in [".", ".."] {
            listed.push(Listed { name: name.into(), kind: FileType::Directory });
        }
        for (name, kind) in names {
            if name.len() > MAX_NAME || name.as_bytes().contains(&0) {
                self.fail(&path.join(name), "list", io::Error::other("Linux has no such names"));
            } else if let Some(kind) = file_type(kind) {
                listed.push(Listed { name, kind });
            }
        }
        Ok(listed)
    }

    /// The inode number for a name in a listing, without a lookup. A lookup gives another number
    /// for a hard link, or for a file that may change.
    pub(super) fn listed_number(&self, folder: INodeNo, name: &OsStr) -> Result<INodeNo, Errno> {
        let folder = self.path(folder)?;
        let path = match name.as_bytes() {
            b"." => &*folder,
            b".." => folder.parent().unwrap_or(&folder),
            _ => &folder.join(name),
        };
        Ok(lock(&self.inodes).number(path, Revision::default()))
    }

    /// Makes sure that a file is still the one at its path, that it opens, and that it has the size
    /// that the kernel was told. After `ESTALE` the kernel looks the file up again, and opens that.
    pub(super) fn check(&self, number: INodeNo) -> Result<(), Errno> {
        let now = self.revision(&self.path(number)?).unwrap_or_default();
        if lock(&self.inodes).get(number).is_none_or(|inode| inode.revision != now) {
            return Err(Errno::ESTALE);
        }
        let size = self.open(number)?.size;
        let mut inodes = lock(&self.inodes);
        let told = &mut inodes.get(number).ok_or(Errno::ESTALE)?.attributes;
        if told.size == size {
            return Ok(());
        }
        // That size was worked out with no key, and is wrong for a damaged file.
        told.size = size;
        told.blocks = blocks(size);
        Err(Errno::ESTALE)
    }

    /// All the bytes asked for, or an error. The kernel would take a shorter answer for the end of
    /// the file, and show zeros after it to a program that has mapped it.
    pub(super) fn read(&self, number: INodeNo, offset: u64, len: u32) -> Result<Vec<u8>, Errno> {
        let size = self.attributes(number)?.size;
        let file = self.open(number)?;
        let mut bytes = vec![0; size.saturating_sub(offset).min(len.into()) as usize];
        if let Err(error) = read_exact_at(&*file, &mut bytes, offset) {
            (self.options.on_error)(&self.path(number)?, "read", error);
            return Err(Errno::EIO);
        }
        Ok(bytes)
    }

    fn open(&self, number: INodeNo) -> Result<Arc<File>, Errno> {
        self.open_files.get_or_insert_with(&number, || self.open_anew(number).map(Arc::new))
    }

    /// Gives `ESTALE` if the file has been removed or replaced since it was first opened.
    fn open_anew(&self, number: INodeNo) -> Result<File, Errno> {
        let path = self.path(number)?;
        let file = match self.tree.file(&path) {
            Ok(file) => file,
            Err(error) if self.may_change && error.kind() == ErrorKind::NotFound => {
                return Err(Errno::ESTALE);
            }
            Err(error) => {
                (self.options.on_error)(&path, "open", error);
                return Err(Errno::EIO);
            }
        };
        if !self.may_change {
            return Ok(file);
        }
        let mut inodes = lock(&self.inodes);
        let inode = inodes.get(number).ok_or(Errno::ESTALE)?;
        match &inode.salt {
            Some(salt) if **salt != file.salt => return Err(Errno::ESTALE),
            Some(_) => return Ok(file),
            None => inode.salt = Some(Box::new(file.salt)),
        }
        let has_told_size = inode.attributes.size == file.size;
        drop(inodes);
        if has_told_size && file.size <= SMALL_FILE {
            self.hand_over(number, &file);
        }
        Ok(file)
    }

    /// Puts a file in the kernel's cache, which saves the request to read it. If this fails, that
    /// request comes and reports why.
    ///
    /// It waits for any page that is being read, and the threads might all be waiting so. Therefore
    /// it is done only while the first program to open the file is still waiting, as any others are.
    fn hand_over(&self, number: INodeNo, file: &File) {
        let mut bytes = vec![0; file.size as usize];
        if let Some(kernel) = self.kernel.get()
            && read_exact_at(file, &mut bytes, 0).is_ok()
        {
            _ = kernel.store(number, 0, &bytes);
        }
    }

    fn path(&self, number: INodeNo) -> Result<Arc<Path>, Errno> {
        lock(&self.inodes).get(number).map(|inode| inode.path.clone()).ok_or(Errno::ESTALE)
    }

    fn look_up_path(&self, path: &Path) -> io::Result<FileAttr> {
        self.look_up_with(path, |path| self.tree.entry(path))
    }

    fn look_up_with(
        &self,
        path: &Path,
        find: impl Fn(&Path) -> io::Result<Entry>,
    ) -> io::Result<FileAttr> {
        let revision = self.revision(path);
        // Describing a file again would mean reading its header, and perhaps unlocking it.
        if let Some(revision) = revision
            && let Some(attributes) = lock(&self.inodes).look_up_again(path, revision)
        {
            return Ok(attributes);
        }
        let entry = find(path)?;
        let mut path = path;
        let attributes = if entry.kind == Kind::HardLink {
            // A hard link has the inode of its target.
            path = Path::new(OsStr::from_bytes(&entry.target));
            match self.tree.entry(path) {
                Ok(target) if matches!(target.kind, Kind::File | Kind::Symlink) => {
                    self.describe(path, &target)?
                }
                _ => return Err(io::Error::other("it is a hard link to a file that isn't there")),
            }
        } else {
            self.describe(path, &entry)?
        };
        Ok(lock(&self.inodes).insert(path, revision.unwrap_or_default(), attributes))
    }

    /// The state of the encrypted file that holds a path, if that can be replaced.
    fn revision(&self, path: &Path) -> Option<Revision> {
        if !self.may_change {
            return None;
        }
        let stored = self.tree.stored_as(path)?.metadata().ok()?;
        if stored.is_file() { Some(Revision::of(&stored)) } else { None }
    }

    /// The attributes of what is at `path`, but for its number.
    fn describe(&self, path: &Path, entry: &Entry) -> io::Result<FileAttr> {
        let kind = file_type(entry.kind).ok_or(ErrorKind::NotFound)?;
        // A folder that is known only by the names in it has no time, and no mode of its own.
        let is_implied = entry.kind == Kind::Folder && entry.modified == 0;
        let time = match entry.time() {
            Some(time) if !is_implied => time,
            _ => self.mounted_at,
        };
        // A copy that kept a set-ID bit would lend it the rights of whoever mounted the tree.
        let mut mode = entry.mode as u16 & 0o1777;
        let is_top = path.as_os_str().is_empty();
        let is_original_mode = self.options.has_original_modes && !is_implied && !is_top;
        if self.options.allows_others && !is_original_mode {
            // Everyone may read and execute what the owner may.
            let owner = mode & 0o500;
            mode |= (owner >> 3) | (owner >> 6);
        }
        let size = if entry.kind == Kind::Symlink { entry.target.len() as u64 } else { entry.size };
        Ok(FileAttr {
            ino: INodeNo(0),
            size,
            blocks: blocks(size),
            atime: time,
            mtime: time,
            ctime: time,
            crtime: time,
            kind,
            perm: mode,
            // For a folder, 1 tells `find` that its subfolders were not counted.
            nlink: if entry.kind == Kind::File { self.tree.link_count(path) } else { 1 },
            uid: self.user,
            gid: self.group,
            rdev: 0,
            blksize: 4096,
            flags: 0,
        })
    }

    /// Tells the user about a failure, unless it is only that something isn't there.
    fn fail(&self, path: &Path, act: &str, error: io::Error) -> Errno {
        if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            return Errno::ENOENT;
        }
        (self.options.on_error)(path, act, error);
        Errno::EIO
    }
}

/// Devices and the like are left out, as they are when a tree is restored.
fn file_type(kind: Kind) -> Option<FileType> {
    match kind {
        Kind::File | Kind::HardLink => Some(FileType::RegularFile),
        Kind::Folder => Some(FileType::Directory),
        Kind::Symlink => Some(FileType::Symlink),
        Kind::Special => None,
    }
}

/// Programs take a file with fewer blocks than this for one with holes.
fn blocks(size: u64) -> u64 {
    size.div_ceil(512)
}
