//! What `join` and `recover` share: from a heap of inputs to the authentic records in them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use xtink::{Decryptor, Header, ReadAt, Recovery};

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

type Source = Arc<dyn ReadAt + Send + Sync>;
type Open<'a> = Box<dyn FnMut(usize) -> io::Result<Progress<Source>> + 'a>;

/// How much damage to a header is put up with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Headers {
    Intact,
    MayBeDamaged,
}

pub struct Parts {
    parts: Vec<Part>,
    /// The one that `--header` names.
    header: Option<Location>,
    opener: Opener,
}

struct Part {
    location: Location,
    size: u64,
    /// A copy of an input that can be read only once.
    spool: Option<Arc<File>>,
}

impl Parts {
    /// Lists the inputs and opens the output, which must be none of them.
    pub fn gather(args: &Join, session: &mut Session) -> Result<(Self, Output)> {
        session.outputs.force = args.force;
        let paths: Vec<_> =
            args.inputs.iter().map(|input| files_in(input)).collect::<Result<_, _>>()?;
        let paths = paths.concat();
        if paths.is_empty() {
            let problem = Problem::failed(&Name::new(&args.inputs[0]), "the folder has no files");
            bail!(problem.status(Status::BadFile));
        }
        let locations = Location::claim_all(&paths, session)?;
        let header = args.header.as_ref().map(|path| Location::claim(path, session)).transpose()?;
        let opener = Opener::new(&args.open, session)?;
        let output =
            session.outputs.create(&Destination::named(Some(&args.output)), Access::Private)?;
        let parts = locations.into_iter().map(Part::new).collect::<Result<_, _>>()?;
        Ok((Self { parts, header, opener }, output))
    }

    /// Finds a header that opens, and the records that belong to it. Also returns the names of the
    /// inputs, in the order of [`Recovery::stray_bytes`].
    pub fn scan(
        &mut self,
        headers: Headers,
        output: &Output,
        session: &Session,
    ) -> Result<(Recovery<Open<'_>>, Vec<Name>)> {
        let unlock: Unlock =
            if headers == Headers::Intact { Decryptor::new } else { Decryptor::for_recovery };
        let candidates = self.headers(headers)?;
        let parts = &self.parts;
        let names = parts.iter().map(|part| part.location.name()).collect();
        // Everything is read twice: to check it, and to decrypt it.
        let total = 2 * parts.iter().map(|part| part.size).sum::<u64>();

        let mut outcome = None;
        for (name, header) in candidates {
            let attempt = self.opener.open_with(unlock, &header, &name).map(|decryptor| {
                let bar = session.progress((), &output.name, Some(total), Some(output));
                let open: Open = Box::new(move |i| Ok(bar.share(parts[i].open()?)));
                decryptor.recover(parts.len(), open).map_err(|error| Problem::of(&name, error))
            });
            match attempt {
                Ok(scanned) => {
                    let recovery = scanned?;
                    if recovery.segments_found() > 0 {
                        return Ok((recovery, names));
                    }
                    outcome = Some(Ok(recovery));
                }
                Err(error) => _ = outcome.get_or_insert(Err(error)),
            }
        }
        Ok((outcome.expect("there is at least one header")?, names))
    }

    /// The headers to try, the intact ones first. Never none.
    fn headers(&self, headers: Headers) -> Result<Vec<(Name, Header)>, Problem> {
        let read = |input: &mut dyn Read| match headers {
            Headers::Intact => Header::read(input),
            Headers::MayBeDamaged => Header::read_damaged(input),
        };
        if let Some(location) = &self.header {
            let header = read(&mut location.open_encrypted()?);
            return Ok(vec![(location.name(), header.map_err(|e| location.header_problem(e))?)]);
        }

        let (mut found, mut damaged) = (Vec::<(Name, Header)>::new(), None);
        for part in &self.parts {
            match read(&mut part.stream()?) {
                Ok(header) if found.iter().any(|(_, h)| h.as_bytes() == header.as_bytes()) => {}
                Ok(header) => {
                    found.push((part.location.name(), header));
                    found.sort_by_cached_key(|(_, header)| !header.is_intact());
                    found.truncate(MAX_HEADERS);
                }
                // That is how any part looks.
                Err(xtink::Error::NotXtink(_)) => {}
                Err(error) => {
                    _ = damaged.get_or_insert_with(|| part.location.header_problem(error))
                }
            }
        }
        if !found.is_empty() {
            return Ok(found);
        }
        let problem = damaged.unwrap_or_else(|| {
            let cause =
                "no header among the inputs: it is missing or destroyed, or this is not xtink data";
            Problem::failed(&self.parts[0].location.name(), cause).status(Status::BadFile)
        });
        Err(problem.hint("add the header, another copy of the file, or a backup with --header"))
    }
}

impl Part {
    fn new(location: Location) -> Result<Self, Problem> {
        let mut input = location.open_encrypted()?;
        if let (Some(size), Location::Path(_)) = (input.size, &location) {
            return Ok(Self { location, size, spool: None });
        }
        // It is ciphertext, so a temporary file gives nothing away.
        let spooled =
            tempfile::tempfile().and_then(|mut file| Ok((io::copy(&mut input, &mut file)?, file)));
        let (size, file) =
            spooled.map_err(|e| Problem::io(&input.name, "copy to a temporary file", e))?;
        Ok(Self { location, size, spool: Some(Arc::new(file)) })
    }

    fn open(&self) -> Result<Source, Problem> {
        Ok(match &self.spool {
            Some(file) => Arc::clone(file) as Source,
            None => Arc::new(self.location.open()?),
        })
    }

    fn stream(&self) -> Result<Box<dyn Read>, Problem> {
        let Some(file) = &self.spool else { return Ok(Box::new(self.location.open()?)) };
        io::Seek::rewind(&mut &**file)
            .map_err(|e| Problem::io(&self.location.name(), "read", e))?;
        Ok(Box::new(Arc::clone(file)))
    }
}

/// The regular files in a folder, by name; or the path itself if it is no folder.
fn files_in(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let listed =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.map_err(|e| Problem::io(&Name::new(path), "list", e))?;
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files)
}
