//! What a file has besides its mode, owner and times: extended attributes and ACLs.
//!
//! They are read and set on Linux. Elsewhere no file has any, and setting one fails.

mod acl;
mod os;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

pub(crate) use self::acl::{Acl, AclKind};

/// The extended attributes and ACLs of one file, as an archive stores them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Attributes {
    /// Each ACL is in the text form that [`Acl::parse`] reads.
    pub access_acl: Option<Vec<u8>>,
    pub default_acl: Option<Vec<u8>>,
    /// The values of the other attributes, by name.
    pub extended: BTreeMap<Vec<u8>, Vec<u8>>,
}

impl Attributes {
    /// Adds an extended attribute, which may be one that holds an ACL.
    pub(crate) fn insert(&mut self, name: Vec<u8>, value: Vec<u8>) {
        // An ACL that isn't well formed becomes an empty text, which isn't either.
        let as_text = || Acl::from_attribute(&value).map(|acl| acl.to_text()).unwrap_or_default();
        if name == AclKind::Access.attribute() {
            self.access_acl = Some(as_text());
        } else if name == AclKind::Default.attribute() {
            self.default_acl = Some(as_text());
        } else {
            self.extended.insert(name, value);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.access_acl.is_none() && self.default_acl.is_none() && self.extended.is_empty()
    }

    /// Takes from `mode` each right that would be new to someone if the ACL were dropped.
    pub(crate) fn narrow(&self, mode: u32) -> u32 {
        match self.access_acl.as_deref().map(Acl::parse) {
            None => mode,
            Some(Some(acl)) => acl.narrow(mode),
            // Nothing is known about what the ACL withheld, or from whom.
            Some(None) => mode & !0o077,
        }
    }
}

/// The file that a call is about.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "no call is made"))]
pub(crate) enum Inode<'a> {
    Open(&'a File),
    /// What the path leads to.
    At(&'a Path),
    /// What is at the path, which may be a symlink.
    NotFollowing(&'a Path),
}

impl Inode<'_> {
    /// All that this user may see. For a file that has none, this is one system call.
    pub(crate) fn attributes(self) -> io::Result<Attributes> {
        let mut attributes = Attributes::default();
        let names = os::list(self)?.unwrap_or_default();
        for name in names.split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
            if let Some(value) = os::get(self, name)? {
                attributes.insert(name.into(), value);
            }
        }
        Ok(attributes)
    }

    pub(crate) fn set_attribute(self, name: &[u8], value: &[u8]) -> io::Result<()> {
        os::set(self, name, value)
    }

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
