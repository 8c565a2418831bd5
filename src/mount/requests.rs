//! Answering the kernel's requests.
//!
//! A request costs more than decrypting a small file, so the kernel is told to keep all that it can.
//! Listings carry the attributes. In a tree that can't change, files need no opening, which leaves one
//! request for each small file. In one that can, the kernel keeps names and attributes for a second,
//! and opening a file checks that it is still the same.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fuser::{
    Errno, FileAttr, FileHandle, Filesystem, FopenFlags, Generation, INodeNo, InitFlags,
    KernelConfig, LockOwner, OpenFlags, ReplyAttr, ReplyData, ReplyDirectory, ReplyDirectoryPlus,
    ReplyEmpty, ReplyEntry, ReplyOpen, ReplyStatfs, ReplyXattr, Request, RequestId,
};

use super::remote_reads::{PendingRead, RemoteReads};
use super::view::{Listed, View};
use crate::sync::lock;

const FOR_EVER: Duration = Duration::from_secs(u32::MAX as u64);

/// For names and attributes that may change.
const BRIEFLY: Duration = Duration::from_secs(1);

/// A number never stands for anything else while the kernel holds it.
const GENERATION: Generation = Generation(0);

/// The unit in which `df` is told the size.
const BLOCK: u32 = 4096;

pub(super) struct Requests {
    view: Arc<View>,
    /// Present if the tree is at a URL. Its listings are in memory, so only reads need the server.
    remote_reads: Option<Arc<RemoteReads>>,
    /// How long the kernel may keep a name, and attributes.
    lifetime: Duration,
    /// A folder is read in many requests, which all go through one listing of it.
    listings: Mutex<HashMap<FileHandle, Arc<Vec<Listed>>>>,
    next_handle: AtomicU64,
}

impl Requests {
    pub(super) fn new(view: Arc<View>) -> Self {
        let lifetime = if view.may_change { BRIEFLY } else { FOR_EVER };
        let remote_reads =
            if view.options.is_remote { Some(RemoteReads::new(view.clone())) } else { None };
        Self {
            view,
            remote_reads,
            lifetime,
            listings: Mutex::default(),
            next_handle: AtomicU64::new(0),
        }
    }

    /// Offers `add` each name from `offset` on, with the offset after it, until it says it is full.
    fn read_folder(
        &self,
        folder: INodeNo,
        handle: FileHandle,
        offset: u64,
        mut add: impl FnMut(&Listed, u64) -> Result<bool, Errno>,
    ) -> Result<(), Errno> {
        let known = lock(&self.listings).get(&handle).cloned();
        let listing = match known {
            Some(listing) if offset > 0 => listing,
            // A program that goes back to the start gets the folder as it is now.
            _ => Arc::new(self.view.list(folder)?),
        };
        lock(&self.listings).insert(handle, listing.clone());
        for (index, listed) in listing.iter().enumerate().skip(offset as usize) {
            if add(listed, index as u64 + 1)? {
                break;
            }
        }
        Ok(())
    }
}

/// The kernel itself refuses whatever would write, since the mount is read-only.
impl Filesystem for Requests {
    fn init(&mut self, _: &Request, config: &mut KernelConfig) -> io::Result<()> {
        // A kernel that lacks one of these only makes more requests.
        _ = config.add_capabilities(InitFlags::FUSE_PARALLEL_DIROPS);
        _ = config.add_capabilities(InitFlags::FUSE_DO_READDIRPLUS);
        if self.view.may_change {
            // A file's attributes cost a read of its header. With this the kernel asks for them only
            // at the start of a large folder, unless programs turn out to use them.
            _ = config.add_capabilities(InitFlags::FUSE_READDIRPLUS_AUTO);
        } else {
            _ = config.add_capabilities(InitFlags::FUSE_CACHE_SYMLINKS);
        }
        Ok(())
    }

    fn interrupt(&self, _: &Request, request: RequestId) -> Result<(), Errno> {
        let remote_reads = self.remote_reads.as_ref().ok_or(Errno::ENOSYS)?;
        // The kernel tells of only the first signal, and a later one may be fatal. After `EAGAIN`,
        // fuser calls this again within a second, until the request has been answered.
        if remote_reads.cancel_if_killed(request) { Ok(()) } else { Err(Errno::EAGAIN) }
    }

    /// `df` leaves out a file system that has no blocks.
    fn statfs(&self, _: &Request, _: INodeNo, reply: ReplyStatfs) {
        let blocks = self.view.options.size.div_ceil(BLOCK.into()).max(1);
        reply.statfs(blocks, 0, 0, 0, 0, BLOCK, 255, BLOCK);
    }

    /// The list is always empty. `tar --xattrs` would warn of each file if there were none at all.
    fn listxattr(&self, _: &Request, _: INodeNo, room: u32, reply: ReplyXattr) {
        if room == 0 { reply.size(0) } else { reply.data(&[]) }
    }

    fn lookup(&self, _: &Request, folder: INodeNo, name: &OsStr, reply: ReplyEntry) {
        match self.view.look_up(folder, name) {
            Ok(found) => reply.entry(&self.lifetime, &found, GENERATION),
            Err(error) => reply.error(error),
        }
    }

    fn forget(&self, _: &Request, inode: INodeNo, lookups: u64) {
        self.view.forget(inode, lookups);
    }

    fn getattr(&self, _: &Request, inode: INodeNo, _: Option<FileHandle>, reply: ReplyAttr) {
        match self.view.attributes(inode) {
            Ok(attributes) => reply.attr(&self.lifetime, &attributes),
            Err(error) => reply.error(error),
        }
    }

    fn readlink(&self, _: &Request, inode: INodeNo, reply: ReplyData) {
        match self.view.link_target(inode) {
            Ok(target) => reply.data(&target),
            Err(error) => reply.error(error),
        }
    }

    fn open(&self, _: &Request, inode: INodeNo, _: OpenFlags, _: bool, reply: ReplyOpen) {
        if !self.view.may_change {
            // After this answer the kernel opens files without asking, and keeps their pages.
            return reply.error(Errno::ENOSYS);
        }
        match self.view.check(inode) {
            Ok(()) => reply.opened(FileHandle(0), FopenFlags::FOPEN_KEEP_CACHE),
            Err(error) => reply.error(error),
        }
    }

    /// If reading ahead fails, the kernel asks again for just the page that a program wants. So
    /// damage costs only the pages that it touches.
    fn read(
        &self,
        request: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        len: u32,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyData,
    ) {
        if let Some(remote_reads) = &self.remote_reads {
            let caller = request.pid();
            let read = PendingRead { request: request.request_id(), caller, offset, len, reply };
            return remote_reads.add(inode, read);
        }
        match self.view.read(inode, offset, len) {
            Ok(bytes) => reply.data(&bytes),
            Err(error) => reply.error(error),
        }
    }

    fn opendir(&self, _: &Request, _: INodeNo, _: OpenFlags, reply: ReplyOpen) {
        let flags = if self.view.may_change {
            FopenFlags::empty()
        } else {
            FopenFlags::FOPEN_CACHE_DIR | FopenFlags::FOPEN_KEEP_CACHE
        };
        reply.opened(FileHandle(self.next_handle.fetch_add(1, Relaxed)), flags);
    }

    fn readdir(
        &self,
        _: &Request,
        folder: INodeNo,
        handle: FileHandle,
        offset: u64,
        mut reply: ReplyDirectory,
    ) {
        let add = |Listed { name, kind }: &Listed, next| {
            Ok(reply.add(self.view.listed_number(folder, name)?, next, *kind, name))
        };
        match self.read_folder(folder, handle, offset, add) {
            Ok(()) => reply.ok(),
            Err(error) => reply.error(error),
        }
    }

    fn readdirplus(
        &self,
        _: &Request,
        folder: INodeNo,
        handle: FileHandle,
        offset: u64,
        mut reply: ReplyDirectoryPlus,
    ) {
        let add = |Listed { name, kind }: &Listed, next| {
            if name == "." || name == ".." {
                // The kernel takes only the number and the type of these, and counts no lookup.
                let ino = self.view.listed_number(folder, name)?;
                let dots = FileAttr { ino, ..self.view.attributes(folder)? };
                return Ok(reply.add(ino, next, name, &FOR_EVER, &dots, GENERATION));
            }
            let (found, lifetime) = match self.view.look_up_listed(folder, name) {
                Some(found) => (found, self.lifetime),
                // The kernel looks it up by itself, if a program ever uses it.
                None if self.view.may_change => {
                    (self.view.stand_in(folder, name, *kind)?, Duration::ZERO)
                }
                // It has been reported, and will never open.
                None => return Ok(false),
            };
            let is_full = reply.add(found.ino, next, name, &lifetime, &found, GENERATION);
            if is_full {
                self.view.forget(found.ino, 1);
            }
            Ok(is_full)
        };
        match self.read_folder(folder, handle, offset, add) {
            Ok(()) => reply.ok(),
            Err(error) => reply.error(error),
        }
    }

    fn releasedir(
        &self,
        _: &Request,
        _: INodeNo,
        handle: FileHandle,
        _: OpenFlags,
        reply: ReplyEmpty,
    ) {
        lock(&self.listings).remove(&handle);
        reply.ok();
    }
}
