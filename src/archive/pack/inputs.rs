//! Going through the inputs in a repeatable order, and describing each thing in them as a member.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::open_file::OpenFile;
use super::{Fate, Omission};
use crate::Excludes;
use crate::entries::{
    Description, Entry, Kind, Unreadable, Walk, WalkedFile, composed, describe, os,
};
use crate::output::Stamp;

/// What to do with something that a walk has found.
#[expect(clippy::large_enum_variant, reason = "nearly every one is the large kind")]
enum Decision {
    Pack(Entry, Option<OpenFile>),
    Skip(&'static str),
    /// It is the archive's own output.
    Ignore,
}

#[derive(Debug)]
struct Input {
    walk: Walk,
    /// What its top is called in the archive.
    name: PathBuf,
}

#[derive(Debug)]
pub(super) struct Inputs {
    /// Those that aren't finished. The first is being walked.
    unfinished: VecDeque<Input>,
    pub excludes: Excludes,
    pub outputs: Vec<Stamp>,
    /// The name under which each file that has several was packed.
    first_names: HashMap<(u64, u64), Vec<u8>>,
}

impl Inputs {
    pub(super) fn new(paths: &[&Path]) -> Result<Self, Omission> {
        let mut unfinished = VecDeque::new();
        let mut names = HashSet::new();
        for &path in paths {
            let refused = |cause| Omission { path: path.into(), fate: Fate::Missing, cause };
            let name = top_name(path).map_err(refused)?;
            // What is in the root has no name above it, and so could clash with anything.
            let is_root_among_others = name == Path::new(".") && paths.len() > 1;
            let is_new = names.insert(composed(name.as_os_str().as_encoded_bytes()));
            if !is_new || is_root_among_others {
                return Err(refused(io::ErrorKind::AlreadyExists.into()));
            }
            unfinished.push_back(Input { walk: Walk::new(path), name });
        }
        // Only a tar that starts with a folder can have an index, so the first folder goes first.
        if let Some(folder) = paths.iter().position(|path| path.is_dir()) {
            unfinished.make_contiguous()[..=folder].rotate_right(1);
        }
        Ok(Self {
            unfinished,
            excludes: Excludes::default(),
            outputs: Vec::new(),
            first_names: HashMap::new(),
        })
    }

    /// The next member, and the file that has its data.
    pub(super) fn next(&mut self) -> Option<Result<(Entry, Option<OpenFile>), Omission>> {
        loop {
            let found = match self.unfinished.front_mut()?.walk.next() {
                Some(Ok(found)) => found,
                Some(Err(Unreadable { path, cause })) => {
                    return Some(Err(Omission { path, fate: Fate::Missing, cause }));
                }
                None => {
                    self.unfinished.pop_front();
                    continue;
                }
            };
            if found.depth() == 0 {
                self.unfinished[0].walk.excludes = self.excludes.clone();
            }
            let (fate, cause) = match self.decide(&found) {
                Ok(Decision::Pack(member, file)) => return Some(Ok((member, file))),
                Ok(Decision::Ignore) => continue,
                Ok(Decision::Skip(reason)) => (Fate::Skipped, io::Error::other(reason)),
                Err(cause) => (Fate::Missing, cause),
            };
            self.unfinished[0].walk.skip_contents();
            return Some(Err(Omission { path: found.into_path(), fate, cause }));
        }
    }

    fn decide(&mut self, found: &DirEntry) -> io::Result<Decision> {
        let path = found.path();
        let (file, metadata) = open_if_file(found)?;
        if let Some(file) = &file
            && found.depth() > 0
        {
            let stamp = Stamp::of_open(file, &metadata);
            if self.outputs.iter().any(|output| output.is_same_file(&stamp)) {
                return Ok(Decision::Ignore);
            }
        }
        let member = match describe(found, &self.name_of(path), &metadata, file.as_ref())? {
            Description::Keep(member) => member,
            Description::Skip(reason) => return Ok(Decision::Skip(reason)),
        };
        let Some(file) = file else { return Ok(Decision::Pack(member, None)) };

        let identity = os::shared_identity(&metadata);
        if let Some(first) = identity.and_then(|identity| self.first_names.get(&identity)) {
            let target = first.clone();
            let link = Entry { kind: Kind::HardLink, target, size: 0, attributes: None, ..member };
            return Ok(Decision::Pack(link, None));
        }
        let file = OpenFile::new(path.into(), file, &metadata)?;
        if let Some(identity) = identity {
            self.first_names.insert(identity, member.name.clone());
        }
        Ok(Decision::Pack(member, Some(file)))
    }

    /// What a path in the current input is called in the archive.
    fn name_of(&self, path: &Path) -> PathBuf {
        let Input { walk, name } = &self.unfinished[0];
        let mut name = name.clone();
        name.extend(path.strip_prefix(walk.top()).unwrap_or(path));
        name
    }
}

/// The metadata of what a walk has found, and the open file if it is a regular one.
fn open_if_file(found: &DirEntry) -> io::Result<(Option<File>, Metadata)> {
    let path = found.path();
    let file = if found.depth() > 0 && found.file_type().is_file() {
        WalkedFile { path: path.into(), depth: 1 }.open()?
    } else {
        let metadata = Walk::metadata(found)?;
        if found.depth() > 0 || !metadata.is_file() {
            return Ok((None, metadata));
        }
        File::open(path)?
    };
    let metadata = file.metadata()?;
    Ok((Some(file), metadata))
}

/// What an input is called in the archive: its own name, also when it is given as `.` or `..`.
fn top_name(path: &Path) -> io::Result<PathBuf> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(io::Error::other("only files and folders can be packed"));
    }
    Ok(Walk::name_of_top(path)?.unwrap_or(".".into()).into())
}
