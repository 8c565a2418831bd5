//! A mount that does no work, for the `mount_sweep` group of commands.py. It shows the kernel's share.
//!
//! Its arguments are a size and a folder. Every name in the folder is a file of so many zeros, which
//! are read through the page cache, or past it if there is a third argument.

use std::error::Error;
use std::ffi::OsStr;
use std::time::{Duration, UNIX_EPOCH};

use fuser::{
    Config, FileAttr, FileHandle, FileType, Filesystem, FopenFlags, Generation, INodeNo, LockOwner,
    OpenFlags, ReplyAttr, ReplyData, ReplyEntry, ReplyOpen, Request, Session,
};

const FILE: INodeNo = INodeNo(2);
const LIFETIME: Duration = Duration::from_secs(3600);

struct Zeros {
    size: u64,
    flags: FopenFlags,
    /// More than the kernel ever asks for at once.
    zeros: Vec<u8>,
}

impl Zeros {
    fn attributes(&self, ino: INodeNo) -> FileAttr {
        FileAttr {
            ino,
            size: self.size,
            blocks: self.size.div_ceil(512),
            atime: UNIX_EPOCH,
            mtime: UNIX_EPOCH,
            ctime: UNIX_EPOCH,
            crtime: UNIX_EPOCH,
            kind: if ino == FILE { FileType::RegularFile } else { FileType::Directory },
            perm: 0o555,
            nlink: 1,
            uid: 0,
            gid: 0,
            rdev: 0,
            blksize: 4096,
            flags: 0,
        }
    }
}

impl Filesystem for Zeros {
    fn lookup(&self, _: &Request, _: INodeNo, _: &OsStr, reply: ReplyEntry) {
        reply.entry(&LIFETIME, &self.attributes(FILE), Generation(0));
    }

    fn getattr(&self, _: &Request, inode: INodeNo, _: Option<FileHandle>, reply: ReplyAttr) {
        reply.attr(&LIFETIME, &self.attributes(inode));
    }

    fn open(&self, _: &Request, _: INodeNo, _: OpenFlags, _: bool, reply: ReplyOpen) {
        reply.opened(FileHandle(0), self.flags);
    }

    fn read(
        &self,
        _: &Request,
        _: INodeNo,
        _: FileHandle,
        offset: u64,
        len: u32,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyData,
    ) {
        reply.data(&self.zeros[..self.size.saturating_sub(offset).min(len.into()) as usize]);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let (Some(size), Some(folder)) = (args.next(), args.next()) else {
        return Err("run this through `benches/commands.py mount_sweep`".into());
    };
    let is_direct = args.next().is_some();
    let flags = if is_direct { FopenFlags::FOPEN_DIRECT_IO } else { FopenFlags::empty() };
    let mut config = Config::default();
    config.n_threads = Some(2);
    let zeros = Zeros { size: size.parse()?, flags, zeros: vec![0; 16 << 20] };
    let session = Session::new(zeros, &folder, &config)?;
    println!("{folder}");
    Ok(session.run()?)
}
