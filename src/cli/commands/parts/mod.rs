//! What `join` and `recover` share: from a heap of inputs to the authentic records in them.

mod failing_disk;
mod headers;
mod part;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, bail};
use xtink::{Decryptor, Header, Recovery};

use self::part::{Part, Source};
use crate::args::Join;
use crate::input::{Location, SUFFIX};
use crate::name::Name;
use crate::opener::{Opener, Unlock};
use crate::output::{Access, Destination, Output};
use crate::problem::{Problem, Status};
use crate::progress::Progress;
use crate::session::Session;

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
        if Location::of(&args.output).plain_name().is_some() {
            let name = &output.name;
            session.notice(format_args!("{name}: will hold plaintext, though it ends in {SUFFIX}"));
        }
        let parts = locations.into_iter().map(Part::new).collect::<Result<_, _>>()?;
        Ok((Self { mode, parts, header, opener }, output))
    }

    /// Finds a header that opens, and the records that belong to it. Of several files, it takes the
    /// one that the most inputs belong to, and then the first.
    pub fn scan(&mut self, output: &Output, session: &Session) -> Result<Scanned<'_>> {
        let (mode, parts) = (self.mode, &self.parts);
        let headers = match &self.header {
            Some(location) => vec![headers::named(location, mode)?],
            None => headers::among(parts, mode)?,
        };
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
        let strays = strays.filter_map(|(part, &bytes)| part.stray(bytes, &header)).collect();
        Ok(Scanned { recovery, strays })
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
