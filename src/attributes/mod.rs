//! What a file has besides its mode, owner and times: extended attributes and ACLs.
//!
//! They are read and set on Linux. Elsewhere no file has any, and setting one fails.

mod acl;
mod os;

use std::fs::File;
use std::io;
use std::path::Path;

pub(crate) use self::acl::{Acl, AclKind};

/// The file that a call is about.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "no call is made"))]
pub(crate) enum Inode<'a> {
    Open(&'a File),
    /// What the path leads to.
    At(&'a Path),
}

impl Inode<'_> {
    pub(crate) fn acl(self, kind: AclKind) -> io::Result<Option<Acl>> {
        let Some(value) = os::get(self, kind.attribute())? else { return Ok(None) };
        match Acl::from_attribute(&value) {
            Some(acl) => Ok(Some(acl)),
            None => Err(io::Error::other("its ACL is not well formed")),
        }
    }

    /// An access ACL also sets the nine permission bits of the mode.
    pub(crate) fn set_acl(self, kind: AclKind, acl: &Acl) -> io::Result<()> {
        os::set(self, kind.attribute(), &acl.to_attribute())
    }

    /// It is no error if there is none.
    pub(crate) fn remove_acl(self, kind: AclKind) -> io::Result<()> {
        os::remove(self, kind.attribute())
    }
}
