//! Trees on the disk, to pack and to compare. The command's tests use these too.

use std::fs;
use std::path::Path;
#[cfg(unix)]
use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs::{File, Permissions},
    os::unix::ffi::OsStrExt,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::PathBuf,
    time::{Duration, UNIX_EPOCH},
};

#[cfg(unix)]
use crate::common::pattern;

/// Writes a file, and makes the folders above it.
pub fn put(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[cfg(unix)]
pub fn set_mode(path: impl AsRef<Path>, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Makes a folder with one of everything that an archive keeps.
#[cfg(unix)]
pub fn awkward(top: &Path) {
    let long = "a-long-name-".repeat(12);
    put(top.join("empty"), "");
    put(top.join("large"), pattern(700_000));
    put(top.join("block"), pattern(512));
    put(top.join("run.sh"), "#!/bin/sh\n");
    put(top.join("locked/inside"), "read only");
    put(top.join("line\nbreak \x1b[31m"), "controls");
    put(top.join(&long).join("fits-the-prefix"), "prefix");
    put(top.join(&long).join(&long).join(format!("{long}\n9 path=x\n")), "pax");
    put(top.join("\u{e9}t\u{e9}-".repeat(30)), "long and accented");
    // Only Linux takes any bytes for a name.
    if cfg!(target_os = "linux") {
        put(top.join(OsStr::from_bytes(b"latin-\xe9")), "not UTF-8");
        put(top.join(OsStr::from_bytes(&[0xfe; 200])), "long and not UTF-8");
    }
    fs::create_dir(top.join("nothing")).unwrap();
    symlink("large", top.join("link")).unwrap();
    symlink("locked", top.join("link-to-folder")).unwrap();
    symlink(format!("../nowhere/{long}"), top.join("dangling")).unwrap();
    fs::hard_link(top.join("large"), top.join("twin")).unwrap();
    fs::hard_link(top.join("large"), top.join("twin-2")).unwrap();
    fs::hard_link(top.join(&long).join("fits-the-prefix"), top.join("twin-of-long")).unwrap();

    let day = Duration::from_secs(86_400);
    let times = [("block", UNIX_EPOCH - day), ("run.sh", UNIX_EPOCH + 100_000 * day)];
    let old = ["locked", "nothing", "large", ""].map(|name| (name, UNIX_EPOCH + 9000 * day));
    for (name, time) in times.into_iter().chain(old) {
        File::open(top.join(name)).unwrap().set_modified(time).unwrap();
    }
    for (name, mode) in [("run.sh", 0o775), ("empty", 0o400), ("nothing", 0o700), ("locked", 0o750)]
    {
        set_mode(top.join(name), mode);
    }
}

/// What an archive should keep of one file, folder or link.
#[cfg(unix)]
#[derive(Debug, PartialEq, Eq)]
pub struct Facts {
    /// With the bits that give its type.
    pub mode: u32,
    pub modified: i64,
    pub names: u64,
    /// A checksum of a file's bytes, or of a symlink's target.
    pub contents: u32,
}

/// Everything in a tree, by its path from `top`.
#[cfg(unix)]
pub fn snapshot(top: &Path) -> BTreeMap<PathBuf, Facts> {
    let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
        let path = entry.unwrap().into_path();
        let metadata = fs::symlink_metadata(&path).unwrap();
        let contents = match fs::read_link(&path) {
            Ok(target) => target.as_os_str().as_bytes().into(),
            Err(_) if metadata.is_file() => fs::read(&path).unwrap(),
            Err(_) => Vec::new(),
        };
        let facts = Facts {
            mode: metadata.mode(),
            modified: metadata.mtime(),
            names: if metadata.is_file() { metadata.nlink() } else { 1 },
            contents: crc32fast::hash(&contents),
        };
        (path.strip_prefix(top).unwrap().into(), facts)
    };
    walkdir::WalkDir::new(top).into_iter().map(describe).collect()
}

/// The paths of the files and links in a tree, in order.
pub fn leaves(top: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(top).sort_by_file_name().into_iter().flatten();
    let leaves = entries.filter(|entry| !entry.file_type().is_dir());
    let name = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    leaves.map(|entry| name(entry.path().strip_prefix(top).unwrap())).collect()
}
