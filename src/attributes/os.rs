//! The system's calls for extended attributes. A disk that has none is not an error to read from.

#[cfg(target_os = "linux")]
pub(super) use self::linux::*;
#[cfg(not(target_os = "linux"))]
pub(super) use self::other::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;

    use nix::unistd::{Group, User};
    use rustix::fs::{self, XattrFlags};
    use rustix::io::Errno;

    use crate::attributes::Inode;

    /// The kernel allocates a buffer of the size that it is offered, so the first offer is small.
    const USUAL_LEN: usize = 512;

    /// The kernel's limit, both for the list of names and for one value.
    const MAX_LEN: usize = 64 << 10;

    /// The names, each ended by a zero byte.
    pub fn list(inode: Inode) -> io::Result<Option<Vec<u8>>> {
        read(|buffer| match inode {
            Inode::Open(file) => fs::flistxattr(file, buffer),
            Inode::At(path) => fs::listxattr(path, buffer),
            Inode::NotFollowing(path) => fs::llistxattr(path, buffer),
        })
    }

    pub fn get(inode: Inode, name: &[u8]) -> io::Result<Option<Vec<u8>>> {
        read(|buffer| match inode {
            Inode::Open(file) => fs::fgetxattr(file, name, buffer),
            Inode::At(path) => fs::getxattr(path, name, buffer),
            Inode::NotFollowing(path) => fs::lgetxattr(path, name, buffer),
        })
    }

    pub fn set(inode: Inode, name: &[u8], value: &[u8]) -> io::Result<()> {
        let flags = XattrFlags::empty();
        match inode {
            Inode::Open(file) => fs::fsetxattr(file, name, value, flags)?,
            Inode::At(path) => fs::setxattr(path, name, value, flags)?,
            Inode::NotFollowing(path) => fs::lsetxattr(path, name, value, flags)?,
        }
        Ok(())
    }

    pub fn remove(inode: Inode, name: &[u8]) -> io::Result<()> {
        let removed = match inode {
            Inode::Open(file) => fs::fremovexattr(file, name),
            Inode::At(path) => fs::removexattr(path, name),
            Inode::NotFollowing(path) => fs::lremovexattr(path, name),
        };
        match removed {
            Err(errno) if !means_none(errno) => Err(errno.into()),
            _ => Ok(()),
        }
    }

    pub fn user_id(name: &str) -> Option<u32> {
        Some(User::from_name(name).ok()??.uid.as_raw())
    }

    pub fn group_id(name: &str) -> Option<u32> {
        Some(Group::from_name(name).ok()??.gid.as_raw())
    }

    /// The bytes that `call` puts in a buffer.
    fn read(call: impl Fn(&mut [u8]) -> Result<usize, Errno>) -> io::Result<Option<Vec<u8>>> {
        let mut small = [0; USUAL_LEN];
        let bytes = match call(&mut small) {
            Err(Errno::RANGE) => {
                let mut large = vec![0; MAX_LEN];
                call(&mut large).map(|len| large[..len].to_vec())
            }
            len => len.map(|len| small[..len].to_vec()),
        };
        match bytes {
            Ok(bytes) => Ok(Some(bytes)),
            Err(errno) if means_none(errno) => Ok(None),
            Err(errno) => Err(errno.into()),
        }
    }

    fn means_none(errno: Errno) -> bool {
        matches!(errno, Errno::NODATA | Errno::NOTSUP | Errno::NOSYS)
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::io;

    use crate::attributes::Inode;

    pub fn list(_: Inode) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    pub fn user_id(_name: &str) -> Option<u32> {
        None
    }

    pub fn group_id(_name: &str) -> Option<u32> {
        None
    }

    pub fn get(_: Inode, _name: &[u8]) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    pub fn set(_: Inode, _name: &[u8], _value: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(_: Inode, _name: &[u8]) -> io::Result<()> {
        Ok(())
    }
}
