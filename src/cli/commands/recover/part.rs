//! One input of `join` or `recover`, which can be read at any offset as often as is needed.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use memchr::memmem;

use crate::ReadAt;
use crate::bad_sectors::ZeroBadSectors;
use crate::cli::input::{Encrypted, Input, Location, PeeledInput, ReadOptions};
use crate::cli::report::{Name, Problem, Status};
use crate::layers::{Layers, Peeled};
use crate::parity::{Candidate, Health};
use crate::sync::lock;

/// A part without its layers.
pub type PartReader<'a> = Box<dyn ReadAt + Sync + 'a>;

/// Whether damage to a header or to the disk is an error, or something to get past.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Strict,
    Forgiving,
}

/// One input: a part, a copy of the whole file, or a header.
pub struct Part {
    pub location: Location,
    /// A copy of an input that can be read only once.
    copy: Option<File>,
    /// What was inside its armor, which has no offsets of its own.
    unarmored: Option<File>,
    pub layers: Layers,
    /// Its size as it is stored.
    pub size: u64,
    /// Why its layers couldn't be taken off, or not all the way to its end.
    pub layer_problem: Option<Problem>,
    /// The files in it, if it holds several that parity would hide from one scan.
    pub candidates: Vec<Candidate>,
    /// Which of those this part stands for.
    pub chosen: usize,
    /// The damage that its parity has found, for each time that it was opened.
    health: Mutex<Vec<Health>>,
    has_failed_to_read: AtomicBool,
}

impl Part {
    pub fn new(location: Location, reading: &ReadOptions) -> Result<Self, Problem> {
        let mut input = Encrypted::open_raw(&location, reading)?;
        let copy = match (input.size, &location) {
            (Some(_), Location::Path(_)) => None,
            _ => Some(copy_all(&mut input, &location.name())?),
        };
        Self::of(location, copy)
    }

    /// The one file that `pieces` make when they are laid end to end, if it has layers and is whole.
    /// The library joins the pieces of a bare file, but it never sees those of the layers round one.
    pub fn joined(pieces: &[Self]) -> Option<Self> {
        let [first, _, ..] = pieces else { return None };
        if first.has_sound_layers() {
            return None;
        }
        let mut copy = tempfile::tempfile().ok()?;
        for piece in pieces {
            io::copy(&mut piece.stored(&ReadOptions::default()).ok()?, &mut copy).ok()?;
        }
        let whole = Self::of(first.location.clone(), Some(copy)).ok()?;
        (whole.has_sound_layers() && !whole.layers.is_bare()).then_some(whole)
    }

    /// A part for each of the first `limit` files in this one, if it holds several; or else itself.
    /// Unless `may_hide_pages`, one that starts without parity is taken to have none.
    pub fn separate(self, limit: usize, may_hide_pages: bool) -> Result<Vec<Self>, Problem> {
        if self.layers.has_armor() || self.layers.is_bare() && !may_hide_pages {
            return Ok(vec![self]);
        }
        // A failure to read is left to the scan for records, which will meet it too.
        let candidates =
            Peeled::candidates(&self.stored(&ReadOptions::default())?).unwrap_or_default();
        if candidates.is_empty() {
            return Ok(vec![self]);
        }
        let one = |chosen| {
            let copy = self.copy.as_ref().map(File::try_clone).transpose();
            let copy = copy.map_err(|error| Problem::io(&self.location.name(), "read", error))?;
            let (candidates, size) = (candidates.clone(), self.size);
            Ok(Self { candidates, chosen, size, ..Self::unread(self.location.clone(), copy) })
        };
        (0..candidates.len().min(limit)).map(one).collect()
    }

    /// Whether nothing is known to be wrong with any layers that it has.
    fn has_sound_layers(&self) -> bool {
        self.layer_problem.is_none() && self.damage().is_none()
    }

    fn unread(location: Location, copy: Option<File>) -> Self {
        Self {
            location,
            copy,
            unarmored: None,
            layers: Layers::default(),
            size: 0,
            layer_problem: None,
            candidates: Vec::new(),
            chosen: 0,
            health: Mutex::default(),
            has_failed_to_read: AtomicBool::new(false),
        }
    }

    fn of(location: Location, copy: Option<File>) -> Result<Self, Problem> {
        let mut part = Self::unread(location, copy);
        let input = part.stored(&ReadOptions::default())?;
        part.size = input.size.unwrap_or(0);
        match part.peel(input) {
            Ok(mut peeled) if peeled.layers().has_armor() => {
                let (text, outcome) = copy_some(&mut peeled, &part.location.name())?;
                (part.layers, part.unarmored) = (peeled.layers(), Some(text));
                part.layer_problem = outcome.err();
            }
            Ok(peeled) => part.layers = peeled.layers(),
            // It is then read as if it were bare, which meets any failure of the disk again.
            Err(problem) if problem.exit_status() != Status::BadFile => {}
            Err(problem) => part.layer_problem = Some(problem),
        }
        Ok(part)
    }

    /// The version 1 file, or the part of one, that is inside its layers.
    pub fn open(&self, mode: Mode, reading: &ReadOptions) -> Result<PartReader<'_>, Problem> {
        if let Some(unarmored) = &self.unarmored {
            return Ok(Box::new(self.reopen(unarmored, reading)?));
        }
        let source = self.stored(reading)?;
        if let Some(&file) = self.candidates.get(self.chosen).filter(|file| file.has_pages()) {
            let peeled = Peeled::one_of(source, file);
            return Ok(Box::new(peeled.map_err(|e| Problem::of(&self.location.name(), e))?));
        }
        Ok(match mode {
            _ if !self.layers.is_bare() => Box::new(self.peel(source)?),
            Mode::Strict => Box::new(source),
            Mode::Forgiving => {
                Box::new(ZeroBadSectors { source, has_failed: Some(&self.has_failed_to_read) })
            }
        })
    }

    pub fn has_failed_to_read(&self) -> bool {
        self.has_failed_to_read.load(Ordering::Relaxed)
    }

    /// The worst damage that its parity has found, if any.
    pub fn damage(&self) -> Option<Health> {
        let readings = lock(&self.health);
        readings.iter().filter(|it| it.is_damaged()).max_by_key(|it| it.is_beyond_repair()).cloned()
    }

    /// Where an armored file starts after this one, which has `stray` bytes that are not its own.
    pub fn armor_that_follows(&self, stray: u64) -> Option<u64> {
        const BEGIN: &[u8] = b"-----BEGIN XTINK";
        let mut offset = match self.layers.is_bare() {
            true => self.size.saturating_sub(stray),
            false if self.has_sound_layers() || !self.layers.has_armor() => return None,
            false => 0,
        };
        let stored = (offset < self.size).then(|| self.stored(&ReadOptions::default()))?.ok()?;
        let (mut own_lines, mut buffer) = (usize::from(self.layers.has_armor()), vec![0; 1 << 16]);
        while let len @ 16.. = stored.read_at(&mut buffer, offset).ok()? {
            for at in memmem::find_iter(&buffer[..len], BEGIN) {
                let Some(others) = own_lines.checked_sub(1) else {
                    return Some(offset + at as u64);
                };
                own_lines = others;
            }
            offset += (len + 1 - BEGIN.len()) as u64;
        }
        None
    }

    /// Whether it has the name of a file that macOS or Windows adds to a folder by itself.
    pub fn is_desktop_metadata(&self) -> bool {
        let name = self.location.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b"._")
            || [".DS_Store", "Thumbs.db", "desktop.ini"].iter().any(|known| name == *known)
    }

    /// Its bytes as they are stored.
    fn stored(&self, reading: &ReadOptions) -> Result<Input, Problem> {
        match &self.copy {
            Some(copy) => self.reopen(copy, reading),
            None => Input::open(&self.location, reading),
        }
    }

    fn reopen(&self, mut copy: &File, reading: &ReadOptions) -> Result<Input, Problem> {
        let name = self.location.name();
        let clone = copy.rewind().and_then(|()| copy.try_clone());
        let input = clone.and_then(|clone| Input::from_file(clone, &name, reading));
        input.map_err(|error| Problem::io(&name, "read", error))
    }

    /// What parity can't mend reads as zeros, so that the tags show which segments it costs.
    fn peel(&self, input: Input) -> Result<PeeledInput, Problem> {
        let peeled = Encrypted::peel(input)?;
        lock(&self.health).extend(peeled.layers().parity().map(|_| peeled.health()));
        Ok(peeled.forgiving())
    }
}

fn copy_all(input: &mut impl Read, name: &Name) -> Result<File, Problem> {
    copy_some(input, name).and_then(|(copy, outcome)| outcome.map(|()| copy))
}

/// Copies an input into a temporary file, up to its end or to damage, and says which it was. It is
/// ciphertext, so that file gives nothing away.
fn copy_some(input: &mut impl Read, name: &Name) -> Result<(File, Result<(), Problem>), Problem> {
    let failed = |error| {
        let problem =
            Problem::io(name, &format!("copy it into {}", Name::new(env::temp_dir())), error);
        match problem.exit_status() {
            Status::BadFile => problem,
            _ => problem.hint("it is read twice, so save it to a file, or set TMPDIR"),
        }
    };
    let mut copy = tempfile::tempfile().map_err(failed)?;
    match io::copy(input, &mut copy).map(drop).map_err(failed) {
        Err(problem) if problem.exit_status() != Status::BadFile => Err(problem),
        outcome => Ok((copy, outcome)),
    }
}
