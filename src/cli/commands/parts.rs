//! What `join` and `recover` share: from a heap of inputs to the authentic records in them.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use xtink::{Decryptor, Error, Header, ReadAt, Recovery};

use super::failing_disk::FailingDisk;
use crate::args::Join;
use crate::input::Location;
use crate::name::Name;
use crate::opener::{Opener, Unlock};
use crate::output::{Access, Destination, Output};
use crate::problem::{Problem, Status};
use crate::progress::Progress;
use crate::session::Session;

/// The different headers that are tried. Each may cost an Argon2 run and a scan.
const MAX_HEADERS: usize = 8;

type Source<'a> = Arc<dyn ReadAt + Send + Sync + 'a>;
type Open<'a> = Box<dyn FnMut(usize) -> io::Result<Progress<Source<'a>>> + 'a>;

/// Whether a damaged header or an unreadable block is an error, or something to get past.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Strict,
    Forgiving,
}

pub struct Parts {
    mode: Mode,
    parts: Vec<Part>,
    /// The one that `--header` names.
    header: Option<Location>,
    opener: Opener,
}

/// What a scan found.
pub struct Scanned<'a> {
    pub recovery: Recovery<Open<'a>>,
    /// The inputs that hold anything but this file's header and records.
    pub strays: Vec<Stray>,
}

pub struct Stray {
    pub name: Name,
    pub bytes: u64,
    /// Whether it starts with the header of another file.
    pub is_other_file: bool,
    pub has_failed_to_read: bool,
}

impl Parts {
    /// Lists the inputs and opens the output, which must be none of them.
    pub fn gather(args: &Join, mode: Mode, session: &mut Session) -> Result<(Self, Output)> {
        session.outputs.force = args.force;
        let mut paths = Vec::new();
        for input in &args.inputs {
            paths.extend(files_in(input)?);
        }
        if paths.is_empty() {
            let problem = Problem::failed(&Name::new(&args.inputs[0]), "the folder has no files");
            bail!(problem.status(Status::BadFile));
        }
        let locations = Location::claim_all(&paths, session)?;
        let header = args.header.as_ref().map(|path| Location::claim(path, session)).transpose()?;
        let opener = Opener::new(&args.open, session)?;
        let destination = Destination::named(Some(&args.output));
        let output = session.outputs.create(&destination, Access::Private)?;
        let parts = locations.into_iter().map(Part::new).collect::<Result<_, _>>()?;
        Ok((Self { mode, parts, header, opener }, output))
    }

    /// Finds a header that opens, and the records that belong to it. Of several files, it takes the
    /// one that the most inputs belong to, and then the first.
    pub fn scan(&mut self, output: &Output, session: &Session) -> Result<Scanned<'_>> {
        let (mode, headers, parts) = (self.mode, self.headers()?, &self.parts);
        let unlock: Unlock =
            if mode == Mode::Strict { Decryptor::new } else { Decryptor::for_recovery };
        // Everything is read twice: to check it, and to decrypt it.
        let total = 2 * parts.iter().map(|part| part.size).sum::<u64>();

        let (mut best, mut failure) = (None::<(usize, Header, _)>, None);
        for (name, header) in headers {
            if matches!(&best, Some((1.., ours, _)) if ours.is_for_same_file(&header)) {
                continue;
            }
            let decryptor = match self.opener.open_with(unlock, &header, &name) {
                Ok(decryptor) => decryptor,
                Err(error) => {
                    failure.get_or_insert(error);
                    continue;
                }
            };
            let bar = session.progress((), &output.name, Some(total), Some(output));
            let open: Open = Box::new(move |i| Ok(bar.share(parts[i].open(mode)?)));
            let recovery =
                decryptor.recover(parts.len(), open).map_err(|e| Problem::of(&name, e))?;
            let share = inputs_of(&recovery, parts);
            if best.as_ref().is_none_or(|&(most, ..)| share > most) {
                best = Some((share, header, recovery));
            }
            if 2 * share >= parts.len() {
                break;
            }
        }
        let Some((_, header, recovery)) = best else {
            return Err(failure.expect("there is at least one header"));
        };
        let strays = parts.iter().zip(recovery.stray_bytes()).filter(|&(_, &bytes)| bytes > 0);
        let strays = strays.map(|(part, &bytes)| part.stray(bytes, &header)).collect();
        Ok(Scanned { recovery, strays })
    }

    /// The headers to try, the intact ones first. Never none.
    fn headers(&self) -> Result<Vec<(Name, Header)>, Problem> {
        let read = |input: &mut dyn Read| match self.mode {
            Mode::Strict => Header::read(input),
            Mode::Forgiving => Header::read_damaged(input),
        };
        if let Some(location) = &self.header {
            let header = read(&mut location.open_encrypted()?);
            return Ok(vec![(location.name(), header.map_err(|e| location.header_problem(e))?)]);
        }

        let (mut found, mut failure) = (Vec::<(Name, Header)>::new(), None);
        for part in &self.parts {
            match read(&mut part.stream()?) {
                Ok(header) if found.iter().any(|(_, h)| h.as_bytes() == header.as_bytes()) => {}
                Ok(header) => {
                    found.push((part.location.name(), header));
                    found.sort_by_cached_key(|(_, header)| !header.is_intact());
                    found.truncate(MAX_HEADERS);
                }
                // That is how any part looks.
                Err(Error::NotXtink(_)) if self.parts.len() > 1 => {}
                Err(Error::NotXtink(what)) => {
                    let cause = format_args!("has no header; if it isn't a part, {what}");
                    failure =
                        Some(Problem::failed(&part.location.name(), cause).status(Status::BadFile));
                }
                Err(error) => {
                    _ = failure.get_or_insert_with(|| part.location.header_problem(error))
                }
            }
        }
        if !found.is_empty() {
            return Ok(found);
        }
        let none = || Problem::new(Status::BadFile, "there is no header among the inputs");
        let hint = "add the header, another copy of the file, or a backup with --header";
        Err(failure.unwrap_or_else(none).hint(hint))
    }
}

struct Part {
    location: Location,
    size: u64,
    /// A copy of an input that can be read only once.
    spool: Option<Arc<File>>,
    has_failed: AtomicBool,
}

impl Part {
    fn new(location: Location) -> Result<Self, Problem> {
        let mut input = location.open_encrypted()?;
        let (size, spool) = match (input.size, &location) {
            (Some(size), Location::Path(_)) => (size, None),
            // It is ciphertext, so a temporary file gives nothing away.
            _ => tempfile::tempfile()
                .and_then(|mut file| Ok((io::copy(&mut input, &mut file)?, Some(Arc::new(file)))))
                .map_err(|error| Problem::io(&input.name, "copy to a temporary file", error))?,
        };
        Ok(Self { location, size, spool, has_failed: AtomicBool::new(false) })
    }

    fn open(&self, mode: Mode) -> Result<Source<'_>, Problem> {
        if let Some(file) = &self.spool {
            return Ok(Arc::clone(file) as Source);
        }
        let source = self.location.open()?;
        Ok(match mode {
            Mode::Strict => Arc::new(source),
            Mode::Forgiving => Arc::new(FailingDisk { source, has_failed: &self.has_failed }),
        })
    }

    fn stream(&self) -> Result<Box<dyn Read>, Problem> {
        let Some(mut file) = self.spool.clone() else { return Ok(Box::new(self.location.open()?)) };
        file.rewind().map_err(|error| Problem::io(&self.location.name(), "read", error))?;
        Ok(Box::new(file))
    }

    fn stray(&self, bytes: u64, ours: &Header) -> Stray {
        let header = self.stream().ok().and_then(|stream| Header::read(stream).ok());
        Stray {
            name: self.location.name(),
            bytes,
            is_other_file: header.is_some_and(|header| !header.is_for_same_file(ours)),
            has_failed_to_read: self.has_failed.load(Ordering::Relaxed),
        }
    }
}

/// How many of the inputs hold something of this file. None, if it has no record in any.
fn inputs_of(recovery: &Recovery<Open>, parts: &[Part]) -> usize {
    let held = parts.iter().zip(recovery.stray_bytes()).filter(|&(part, &stray)| stray < part.size);
    if recovery.segments_found() == 0 { 0 } else { held.count() }
}

/// The regular files in a folder, by name; or the path itself if it is no folder.
fn files_in(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let listed = fs::read_dir(path).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.map_err(|e| Problem::io(&Name::new(path), "list", e))?;
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files)
}
