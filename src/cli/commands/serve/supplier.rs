//! Opening encrypted files for a server, before it starts and while it runs.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};

use super::salvage::Patched;
use super::warnings::Warnings;
use crate::cli::args;
use crate::cli::input::{Encrypted, Input, Location, mention_mending};
use crate::cli::keys::{Opener, Unlock};
use crate::cli::plan::Plan;
use crate::cli::report::{Console, Name, Problem, Status};
use crate::http::Plaintext;
use crate::output::Stamp;
use crate::parity::Health;
use crate::sync::lock;
use crate::{Decryptor, Error, Header, ReadAt};

/// What a server calls when a client asks for a file.
pub type Open = Box<dyn Fn() -> io::Result<Plaintext> + Send + Sync>;

pub type Bytes = Arc<dyn ReadAt + Send + Sync>;

/// The name that a file has in its URL.
pub fn served_name(location: &Location) -> OsString {
    location.plain_name().or(location.file_name()).unwrap_or_default()
}

/// What a run needs to open its files. Any thread may use it.
pub struct Supplier {
    pub(super) plan: &'static Plan,
    pub(super) opener: Opener,
    pub(super) salvages: bool,
    pub(super) warnings: Warnings,
    /// What was unlocked before the server started, by header, since it may have taken a PIN or a
    /// touch that can't be asked for again.
    unlocked: Mutex<HashMap<Vec<u8>, Decryptor>>,
    is_serving: AtomicBool,
}

impl Supplier {
    /// It lasts as long as the process, as the server's threads may.
    pub fn new(
        options: &args::UnlockOptions,
        salvages: bool,
        plan: &'static Plan,
    ) -> Result<&'static Self, Problem> {
        Ok(Box::leak(Box::new(Self {
            plan,
            opener: Opener::new(options, plan)?,
            salvages,
            warnings: Warnings::new(&plan.console),
            unlocked: Mutex::default(),
            is_serving: AtomicBool::new(false),
        })))
    }

    /// Calls `prepare` on each of the run's inputs, and reports those that fail. This is the only
    /// time at which the user is asked for anything: later the terminal may be a player's.
    pub fn prepare_each<T>(&self, prepare: impl FnMut(&Location) -> Result<T, Problem>) -> Vec<T> {
        let mut prepared = Vec::new();
        for outcome in self.plan.inputs.iter().map(prepare) {
            match outcome {
                Ok(value) => prepared.push(value),
                Err(problem) => {
                    self.plan.console.report(&problem);
                    if problem.stops_the_run() {
                        return Vec::new();
                    }
                }
            }
        }
        self.opener.stop_asking();
        self.is_serving.store(true, Relaxed);
        prepared
    }

    pub fn open(&'static self, location: &Location) -> Result<Opened, Problem> {
        self.decrypt(Encrypted::open_raw(location, &self.plan.reading)?, location)
    }

    pub(super) fn decrypt(
        &'static self,
        input: Input,
        location: &Location,
    ) -> Result<Opened, Problem> {
        let (name, is_local) = (input.name.clone(), input.stream().is_some());
        let explain = |error| self.explain(&name, error);
        let stamp = input.stream().zip(input.metadata.as_ref());
        let stamp = stamp.map(|(stream, metadata)| Stamp::of_open(stream.file(), metadata));
        input.size().map_err(|error| Problem::io(&name, "read", error))?;
        let mut file = Encrypted::peel(input)?;
        file.size().map_err(|error| Problem::io(&name, "read", error))?;
        let health = file.health();

        let header = if self.salvages {
            file = file.forgiving();
            Header::find(&file)
        } else {
            Header::read(&mut file)
        };
        let header = header.map_err(|error| match error {
            Error::DamagedHeader(_) if !self.salvages => explain(error),
            _ => Encrypted::header_problem(location, error),
        })?;
        let decryptor = self.unlock(&header, &name)?;
        let (bytes, strict): (Bytes, Bytes) = if self.salvages {
            let salvaged = decryptor.salvage(file).map_err(explain)?;
            let patched = Patched::new(salvaged, is_local, name.clone(), &self.warnings);
            let patched = patched.map_err(|error| Problem::io(&name, "read", error))?;
            let strict = Arc::clone(&patched.strict);
            (Arc::new(patched), strict)
        } else {
            let reader = Arc::new(decryptor.seekable(file).map_err(explain)?);
            (reader.clone(), reader)
        };
        let (console, mentioned) = (&self.plan.console, Once::new());
        let bytes = Arc::new(Mended { bytes, health, name, console, mentioned });
        Ok(Opened { supplier: self, location: location.clone(), stamp, decryptor, bytes, strict })
    }

    pub(super) fn unlock(&self, header: &Header, name: &Name) -> Result<Decryptor, Problem> {
        if !header.is_intact() {
            self.warnings.warn(name, "its header is damaged");
        }
        if let Some(decryptor) = lock(&self.unlocked).get(header.as_bytes()) {
            return Ok(decryptor.clone());
        }
        let unlock: Unlock = if self.salvages { Decryptor::for_recovery } else { Decryptor::new };
        let decryptor = self.opener.open_with(unlock, header, name)?;
        if !self.is_serving.load(Relaxed) {
            lock(&self.unlocked).insert(header.as_bytes().into(), decryptor.clone());
        }
        Ok(decryptor)
    }

    pub(super) fn explain(&self, name: &Name, error: Error) -> Problem {
        self.suggest_salvage(Problem::of(name, error))
    }

    pub(super) fn suggest_salvage(&self, problem: Problem) -> Problem {
        if self.salvages || problem.exit_status() != Status::BadFile {
            return problem;
        }
        problem.hint("--salvage plays what is intact, and `xtink recover` saves it")
    }
}

/// An encrypted file that is open and unlocked.
pub struct Opened {
    pub(super) supplier: &'static Supplier,
    pub(super) location: Location,
    /// What it was when it was opened, if it is a regular file.
    stamp: Option<Stamp>,
    decryptor: Decryptor,
    pub bytes: Bytes,
    /// The same plaintext, but even under `--salvage` it fails at damage and at a lost end.
    pub(super) strict: Bytes,
}

impl Opened {
    /// Checks that the file can be served, and closes it until a client asks for it, since a run may
    /// name more files than can be open. What may not open a second time stays open.
    pub fn set_aside(self) -> Result<Open, Problem> {
        let plaintext = self.whole()?;
        let Self { supplier, location, stamp, .. } = self;
        if stamp.is_none() || location.path().is_none() || location.descriptor().is_some() {
            return Ok(Box::new(move || Ok(plaintext.clone())));
        }
        Ok(Box::new(move || {
            let plaintext = supplier.open(&location).and_then(|opened| opened.whole());
            plaintext.map_err(|problem| supplier.warnings.report(problem))
        }))
    }

    /// All of its plaintext, for as long as the file stays as it is.
    pub(super) fn whole(&self) -> Result<Plaintext, Problem> {
        let plaintext = self.part(Arc::clone(&self.bytes))?;
        let path = self.location.path().filter(|_| self.location.descriptor().is_none());
        Ok(match self.stamp.clone().zip(path.map(ToOwned::to_owned)) {
            Some((stamp, path)) => plaintext.reuse_while(move || stamp.is_current(&path)),
            None => plaintext,
        })
    }

    /// Something that is read out of [`bytes`](Self::bytes), as the server takes it.
    pub(super) fn part(
        &self,
        part: impl ReadAt + Send + Sync + 'static,
    ) -> Result<Plaintext, Problem> {
        let (supplier, name) = (self.supplier, self.location.name());
        let plaintext = Plaintext::decrypted(part, &self.decryptor);
        let plaintext = plaintext.map_err(|error| supplier.explain(&name, error))?;
        Ok(plaintext
            .on_error(move |error| _ = supplier.warnings.report(supplier.explain(&name, error))))
    }
}

/// Plaintext that says so the first time that parity has mended it. A server has no end at which
/// to say that, as other commands do.
struct Mended {
    bytes: Bytes,
    health: Health,
    name: Name,
    console: &'static Console,
    mentioned: Once,
}

impl ReadAt for Mended {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.bytes.read_at(buffer, offset)?;
        if self.health.is_damaged() {
            self.mentioned.call_once(|| mention_mending(&self.health, &self.name, self.console));
        }
        Ok(len)
    }

    fn size(&self) -> io::Result<u64> {
        self.bytes.size()
    }

    fn prefers_order(&self) -> bool {
        self.bytes.prefers_order()
    }
}
