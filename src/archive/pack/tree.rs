//! Going through the inputs in a repeatable order, and describing each thing in it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::{Fate, Omission};
use crate::Excludes;
use crate::archive::{Kind, Member};
use crate::entries::{
    MAX_NAME, NAME_TOO_LONG, TOO_DEEP, Unreadable, Walk, WalkedFile, composed, is_too_deep, os,
};
use crate::output::{self, Watch};

/// A member that is yet to be given its place in the archive.
pub(super) struct Item {
    pub member: Member,
    pub file: Option<OpenFile>,
}

/// A regular file whose bytes are being packed.
#[derive(Debug)]
pub(super) struct OpenFile {
    pub path: PathBuf,
    file: File,
    watch: Option<Watch>,
    size: u64,
    /// How many bytes of the size in its header have yet to be read.
    pub left: u64,
}

impl OpenFile {
    /// Reads some of what is left, which is at least a byte.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.left.min(buffer.len() as u64) as usize;
        match self.file.read(&mut buffer[..len])? {
            0 => Err(crate::Error::Changed.into()),
            len => {
                self.left -= len as u64;
                Ok(len)
            }
        }
    }

    /// Checks that the file is as it was when its header was written.
    pub(super) fn check(&mut self) -> io::Result<()> {
        let has_changed = match &self.watch {
            Some(watch) => watch.needs_comparing(&self.file, self.size)?,
            // The kernel makes this file up as it is read, so only reading shows its size.
            None => self.file.read(&mut [0])? > 0,
        };
        if has_changed { Err(crate::Error::Changed.into()) } else { Ok(()) }
    }
}

/// The inputs and the things in them, as members.
#[derive(Debug)]
pub(super) struct Tree {
    /// The walk of each input that isn't finished, and what its top is called in the archive.
    inputs: VecDeque<(Walk, PathBuf)>,
    pub excludes: Excludes,
    pub outputs: Vec<output::Stamp>,
    /// The name under which each file that has several was packed.
    linked: HashMap<(u64, u64), Vec<u8>>,
}

impl Tree {
    pub(super) fn new(paths: &[&Path]) -> Result<Self, Omission> {
        let (mut inputs, mut names) = (VecDeque::new(), HashSet::new());
        for &path in paths {
            let refused = |cause| Omission { path: path.into(), fate: Fate::Missing, cause };
            let name = top_name(path).map_err(refused)?;
            // What is in the root has no name above it, and so could clash with anything.
            let is_root = name == Path::new(".") && paths.len() > 1;
            let spelling = composed(name.as_os_str().as_encoded_bytes());
            if !names.insert(spelling) || is_root {
                return Err(refused(io::ErrorKind::AlreadyExists.into()));
            }
            inputs.push_back((Walk::new(path), name));
        }
        // Only a tar that starts with a folder can have an index.
        let folder = paths.iter().position(|path| path.is_dir()).and_then(|at| inputs.remove(at));
        folder.into_iter().for_each(|folder| inputs.push_front(folder));
        Ok(Self {
            inputs,
            excludes: Excludes::default(),
            outputs: Vec::new(),
            linked: HashMap::new(),
        })
    }

    pub(super) fn next(&mut self) -> Option<Result<Item, Omission>> {
        loop {
            let Some(found) = self.inputs.front_mut()?.0.next() else {
                self.inputs.pop_front();
                continue;
            };
            let entry = match found {
                Ok(entry) => entry,
                Err(Unreadable { path, cause }) => {
                    return Some(Err(Omission { path, fate: Fate::Missing, cause }));
                }
            };
            let (outcome, walk) = (self.describe(&entry), &mut self.inputs[0].0);
            if entry.depth() == 0 {
                walk.excludes = self.excludes.clone();
            }
            if !matches!(outcome, Ok(Some(_))) {
                walk.skip_contents();
            }
            match outcome {
                Ok(None) => {}
                Ok(Some(item)) => return Some(Ok(item)),
                Err(Reason(fate, cause)) => {
                    return Some(Err(Omission { path: entry.into_path(), fate, cause }));
                }
            }
        }
    }

    /// `None` for the archive's own output.
    fn describe(&mut self, entry: &DirEntry) -> Result<Option<Item>, Reason> {
        let (path, listed) = (entry.path(), entry.file_type());
        let mut file = None;
        let metadata = if entry.depth() == 0 {
            // The top is the one place where a symlink is followed, since the user named it.
            let metadata = fs::metadata(path)?;
            if metadata.is_file() { file.insert(File::open(path)?).metadata()? } else { metadata }
        } else if listed.is_file() {
            let file = file.insert(WalkedFile { path: path.into(), depth: 1 }.open()?);
            let metadata = file.metadata()?;
            let stamp = output::Stamp::of_open(file, &metadata);
            if self.outputs.iter().any(|output| output.is_same_file(&stamp)) {
                return Ok(None);
            }
            metadata
        } else {
            fs::symlink_metadata(path)?
        };
        if Walk::is_temporary(entry) {
            return Err(Reason::skipped("it is an unfinished output of xtink"));
        } else if entry.depth() > 0 && metadata.file_type() != listed {
            return Err(io::Error::from(crate::Error::Changed).into());
        }

        let (walk, mut name) = (&self.inputs[0].0, self.inputs[0].1.clone());
        name.extend(path.strip_prefix(walk.top()).unwrap_or(path));
        let mut member = Member::on_disk(&name, path, &metadata)?;
        if member.name.len().max(member.target.len()) >= MAX_NAME {
            return Err(io::Error::other(NAME_TOO_LONG).into());
        } else if is_too_deep(&member.name) {
            return Err(io::Error::other(TOO_DEEP).into());
        } else if member.kind == Kind::Special {
            return Err(Reason::skipped("it is a device, a FIFO or a socket"));
        } else if member.kind == Kind::File
            && let Some(first) = self.earlier_name(&metadata, &member.name)
        {
            (member.kind, member.target, member.size, file) = (Kind::HardLink, first, 0, None);
        }
        let file = file.map(|file| {
            let (watch, size) = (Watch::new(&file, &metadata), member.size);
            OpenFile { path: path.into(), file, watch, size, left: size }
        });
        Ok(Some(Item { member, file }))
    }

    fn earlier_name(&mut self, metadata: &Metadata, name: &[u8]) -> Option<Vec<u8>> {
        match self.linked.entry(os::shared_identity(metadata)?) {
            Entry::Occupied(first) => Some(first.get().clone()),
            Entry::Vacant(first) => {
                first.insert(name.into());
                None
            }
        }
    }
}

/// What an input is called in the archive: its own name, also when it is given as `.` or `..`.
fn top_name(path: &Path) -> io::Result<PathBuf> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(io::Error::other("only files and folders can be packed"));
    }
    Ok(match path.file_name() {
        Some(name) => name.into(),
        None => path.canonicalize()?.file_name().unwrap_or(".".as_ref()).into(),
    })
}

/// Why something is left out.
struct Reason(Fate, io::Error);

impl Reason {
    fn skipped(why: &'static str) -> Self {
        Self(Fate::Skipped, io::Error::other(why))
    }
}

impl From<io::Error> for Reason {
    fn from(error: io::Error) -> Self {
        Self(Fate::Missing, error)
    }
}
