//! An archive's members, as a tree.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::supplier::{Bytes, Opened};
use crate::ReadAt;
use crate::archive::{self, Archive, Contents, Gap, Kind, Member, Selection};
use crate::cli::commands::extract::problems::{UNCONFIRMED, damaged, problem};
use crate::cli::commands::extract::spot_check;
use crate::cli::os::name_from_bytes;
use crate::cli::report::{Name, Problem};
use crate::http::{Details, Entry, Plaintext, Tree};

/// A tar rounds each member up to a multiple of this.
const BLOCK: u64 = 512;

const MAY_BE_MISSING: &str = "is damaged, so some of its members may be missing";

pub struct Members {
    file: Opened,
    archive: Archive<Bytes>,
    /// Files by their paths, and folders by theirs with a slash at the end. So all that is in a
    /// folder lies together, whether or not the tar has a member for the folder itself.
    by_path: BTreeMap<Vec<u8>, Member>,
}

impl Members {
    pub fn new(file: Opened) -> Result<Self, Problem> {
        let (supplier, name, all) = (file.supplier, file.location.name(), Selection::default());
        // Zeros in place of damage would look like a false index, and a cut like the archive's end.
        let archive = spot_check::open(file.strict.clone(), &all, &name, &supplier.plan.console);
        let archive = archive.map_err(|error| explain(&file, &name, error))?;
        let archive = archive.with_plaintext(file.bytes.clone());
        let mut by_path = BTreeMap::new();
        for member in archive.catalog().members() {
            let Some(mut path) = member.path().filter(|path| !path.is_empty()) else { continue };
            match member.kind() {
                Kind::File | Kind::HardLink => {}
                Kind::Folder => path.push(b'/'),
                // It replaces an earlier member of its name, as it would if it were unpacked.
                _ => {
                    by_path.remove(&path);
                    continue;
                }
            }
            by_path.insert(path, member);
        }

        let gaps = archive.catalog().gaps();
        let missing = gaps.iter().any(Gap::may_hide_members).then_some(MAY_BE_MISSING);
        let doubtful = gaps.iter().any(Gap::leaves_doubt).then_some(UNCONFIRMED);
        for text in missing.into_iter().chain(doubtful) {
            if supplier.salvages {
                supplier.warnings.warn(&name, text);
            } else {
                supplier.warnings.report(supplier.suggest_salvage(damaged(&name, text)));
            }
        }
        Ok(Self { file, archive, by_path })
    }

    /// Whether a file holds a tar. If its start is damaged, its name has to tell.
    pub fn is_archive(file: &Opened) -> bool {
        let mut start = [0; BLOCK as usize];
        let len = file.bytes.read_at(&mut start, 0).unwrap_or(0);
        let name = PathBuf::from(file.location.plain_name().unwrap_or_default());
        archive::is_tar(&start[..len])
            || name.extension().is_some_and(|end| end.eq_ignore_ascii_case("tar"))
    }

    /// The files that a name on the command line means: itself, or the media in it.
    pub fn select(&self, name: &Path) -> Result<Vec<PathBuf>, Problem> {
        let is_step = |step: &Component| !matches!(step, Component::RootDir | Component::CurDir);
        let path: PathBuf = name.components().filter(is_step).collect();
        // The archive may spell its accents otherwise.
        let stored = self.archive.catalog().find(&key(&path)).and_then(|member| {
            member.path()?.split(|&byte| byte == b'/').map(name_from_bytes).collect()
        });
        let path: PathBuf = stored.unwrap_or(path);
        if self.by_path.contains_key(&key(&path)) {
            return Ok(vec![path]);
        }
        self.media(&path).map_err(|_| {
            let archive = self.file.location.name();
            Problem::failed(&archive, format_args!("has no file or folder {}", Name::new(name)))
                .hint(format_args!("`xtink list {}` shows its members", archive.for_shell()))
        })
    }

    /// A member's bytes. Under `--salvage`, one that the archive's end cuts through stops there.
    fn contents(&self, member: &Member) -> archive::Result<Start<Contents<Bytes>>> {
        let contents = self.archive.contents(member)?;
        let end = member.bytes().end;
        let cut_at = self.file.supplier.salvages.then(|| self.file.bytes.size().ok()).flatten();
        let len = match cut_at.filter(|&cut_at| cut_at < end) {
            Some(cut_at) => member.size().next_multiple_of(BLOCK).saturating_sub(end - cut_at),
            None => u64::MAX,
        };
        Ok(Start { whole: contents, len })
    }
}

impl Tree for Members {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let prefix = folder_key(folder);
        let (mut entries, mut next, mut exists) = (Vec::new(), prefix.clone(), prefix.is_empty());
        while let Some((path, _)) = self.by_path.range(next..).next()
            && let Some(rest) = path.strip_prefix(&prefix[..])
        {
            exists = true;
            let name = rest.split(|&byte| byte == b'/').next().unwrap_or_default();
            let is_folder = name.len() < rest.len();
            let entry = if is_folder { Entry::folder } else { Entry::file };
            entries.extend(name_from_bytes(name).filter(|name| !name.is_empty()).map(entry));
            // The least path that comes after this file, or after all that is in this folder.
            next = [&prefix, name, &[if is_folder { b'/' + 1 } else { 0 }]].concat();
        }
        if exists { Ok(entries) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn details(&self, folder: &Path, entry: &Entry) -> Details {
        let path = folder.join(&entry.name);
        let key = if entry.is_folder { folder_key(&path) } else { key(&path) };
        let Some(member) = self.by_path.get(&key) else { return Details::default() };
        let since_1970 = u64::try_from(member.modified()).ok().map(Duration::from_secs);
        let modified = since_1970.and_then(|time| SystemTime::UNIX_EPOCH.checked_add(time));
        Details::new((member.kind() == Kind::File).then(|| member.size()), modified)
    }

    fn open(&self, file: &Path) -> io::Result<Plaintext> {
        let Some(member) = self.by_path.get(&key(file)) else {
            return self.list(file).and(Err(io::ErrorKind::IsADirectory.into()));
        };
        let name = Name::new(format!("{}: {}", self.file.location.name(), file.display()));
        let contents = self.contents(member).map_err(|error| explain(&self.file, &name, error));
        let plaintext = contents.and_then(|contents| self.file.part(contents));
        plaintext.map_err(|problem| self.file.supplier.warnings.report(problem))
    }
}

fn key(path: &Path) -> Vec<u8> {
    path.iter().map(|step| step.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

fn folder_key(path: &Path) -> Vec<u8> {
    path.iter().flat_map(|step| [step.as_encoded_bytes(), b"/"]).flatten().copied().collect()
}

fn explain(file: &Opened, name: &Name, error: archive::Error) -> Problem {
    file.supplier.suggest_salvage(problem(name, error))
}

/// The first `len` bytes of something, or all of it if it is shorter.
struct Start<S> {
    whole: S,
    len: u64,
}

impl<S: ReadAt> ReadAt for Start<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.len.saturating_sub(offset).min(buffer.len() as u64) as usize;
        self.whole.read_at(&mut buffer[..len], offset)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.whole.size()?.min(self.len))
    }

    fn prefers_order(&self) -> bool {
        self.whole.prefers_order()
    }
}
