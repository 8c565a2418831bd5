//! Giving a restored entry its owner, mode, ACLs and extended attributes.
//!
//! The data is worth more than any of these, so what the system refuses is only counted. Whatever is
//! lost, no one gets a right that the entry didn't give them.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::attributes::{Acl, AclKind, Attributes, Inode};
use crate::entries::{Entry, Kind, Owner, os};
use crate::sync::lock;

const SET_ID_BITS: u32 = 0o6000;

/// The attributes that a file's owner may set, and that grant nothing. The others hold capabilities
/// and security labels.
const UNPRIVILEGED: &[u8] = b"user.";

/// How many entries were written without each thing that they had.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    /// If owners weren't asked for, only root counts these, and set-ID bits with them.
    pub owners: u64,
    pub acls: u64,
    pub attributes: u64,
}

pub(super) struct Access {
    /// Whether to restore owners, and what grants privileges: set-ID bits and capabilities.
    same_owner: bool,
    /// This process's own user and group, if it is root and so could restore any.
    root: Option<Owner>,
    expects_acls: AtomicBool,
    losses: Mutex<Losses>,
}

impl Access {
    pub(super) fn new(same_owner: bool) -> Self {
        Self {
            same_owner,
            root: os::own_if_root(),
            expects_acls: AtomicBool::new(false),
            losses: Mutex::default(),
        }
    }

    /// Notes that entries may get ACLs that aren't theirs, from a folder or from a file that they
    /// replace. Until then, no system call is spent on removing those.
    pub(super) fn expect_acls(&self) {
        self.expects_acls.store(true, Ordering::Relaxed);
    }

    pub(super) fn expects_acls(&self) -> bool {
        self.expects_acls.load(Ordering::Relaxed)
    }

    /// Restores a file or a folder that is open as `file`, and is or will be at `path`. Nothing may
    /// be written to it afterwards, since that drops capabilities.
    pub(super) fn restore(&self, entry: &Entry, file: &File, path: &Path) {
        // A new owner drops capabilities and set-ID bits too, so it comes first.
        let has_owner = self.restore_owner(entry, |owner| os::set_owner(file, owner));
        let mut mode = match entry.kind {
            _ if has_owner => entry.mode,
            Kind::Folder => entry.mode & !SET_ID_BITS,
            _ => entry.mode & 0o777,
        };
        if self.expects_acls() {
            mode = remove_other_acl(file, path, mode);
        }
        // A disk that has no modes refuses each `set_mode`.
        let Some(attributes) = &entry.attributes else {
            _ = os::set_mode(file, mode);
            return;
        };
        // Setting an attribute takes the right to write.
        _ = os::set_mode(file, 0o700);
        self.restore_attributes(attributes, Inode::Open(file), has_owner);
        // This mode stays if the ACL is refused. Otherwise the ACL replaces it.
        _ = os::set_mode(file, attributes.narrow(mode));
        self.restore_acls(entry.kind, attributes, file);
    }

    /// A symlink has no mode and no ACL.
    pub(super) fn restore_symlink(&self, entry: &Entry, path: &Path) {
        let has_owner = self.restore_owner(entry, |owner| os::set_symlink_owner(path, owner));
        if let Some(attributes) = &entry.attributes {
            self.restore_attributes(attributes, Inode::NotFollowing(path), has_owner);
        }
    }

    /// Has `change` give an entry its owner, if that was asked for. Returns whether it has.
    pub(super) fn restore_owner(
        &self,
        entry: &Entry,
        change: impl FnOnce(Owner) -> io::Result<()>,
    ) -> bool {
        let is_restored = self.same_owner && entry.owner.is_some_and(|owner| change(owner).is_ok());
        let is_lost = if self.same_owner {
            !is_restored
        } else if let Some(root) = self.root {
            entry.owner.is_some_and(|owner| owner != root) || entry.mode & SET_ID_BITS != 0
        } else {
            false
        };
        if is_lost {
            lock(&self.losses).owners += 1;
        }
        is_restored
    }

    fn restore_attributes(&self, attributes: &Attributes, inode: Inode, has_owner: bool) {
        let mut has_all = true;
        for (name, value) in &attributes.extended {
            let is_allowed = has_owner || name.starts_with(UNPRIVILEGED);
            has_all &= is_allowed && inode.set_attribute(name, value).is_ok();
        }
        if !has_all {
            lock(&self.losses).attributes += 1;
        }
    }

    fn restore_acls(&self, kind: Kind, attributes: &Attributes, file: &File) {
        let restore = |kind, text: &[u8]| {
            Acl::parse(text).is_some_and(|acl| Inode::Open(file).set_acl(kind, &acl).is_ok())
        };
        let mut has_all = true;
        if let Some(text) = &attributes.access_acl {
            has_all &= restore(AclKind::Access, text);
        }
        if let Some(text) = &attributes.default_acl
            && kind == Kind::Folder
        {
            has_all &= restore(AclKind::Default, text);
        }
        if !has_all {
            lock(&self.losses).acls += 1;
        }
    }

    pub(super) fn losses(&self) -> Losses {
        *lock(&self.losses)
    }
}

/// Removes an ACL that `file` has inherited, whose users would otherwise get the group's rights in
/// `mode`. Returns the mode that is then safe to set.
fn remove_other_acl(file: &File, path: &Path, mode: u32) -> u32 {
    // A tar that keeps no ACLs records the mask as the group's rights. If what is at the path still
    // has that mode, its ACL tells what the rights really are.
    let mode = match Inode::NotFollowing(path).acl(AclKind::Access) {
        Ok(Some(acl)) if acl.mode() == mode & 0o777 => acl.narrow(mode),
        _ => mode,
    };
    let file = Inode::Open(file);
    if file.remove_acl(AclKind::Access).is_err() && matches!(file.acl(AclKind::Access), Ok(Some(_)))
    {
        return mode & !0o070;
    }
    mode
}
