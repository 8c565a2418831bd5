//! An input that should be an xtink file.

use std::io::{self, IsTerminal};
use std::time::SystemTime;

use super::location::Location;
use super::open::{Input, ReadOptions};
use crate::cli::report::{Console, Name, Problem, Status};
use crate::file::rekey::saved_header;
use crate::file::{OpenSource, read_header};
use crate::layers::LayerReader;
use crate::parity::Health;
use crate::{Error, Header, OnDamage, ReadAt, Source};

/// The file inside an input's armor and parity.
pub type PeeledInput = LayerReader<OpenSource<'static>>;

/// An xtink file with its armor and parity taken off, and its header read.
pub struct Encrypted {
    /// As a stream, this stands at the first record.
    pub file: PeeledInput,
    pub header: Header,
    pub name: Name,
    /// The size of the input as it is stored, with its layers.
    pub size: Option<u64>,
    pub modified: Option<SystemTime>,
}

impl Encrypted {
    pub fn open(location: &Location, reading: &ReadOptions) -> Result<Self, Problem> {
        Self::of(Self::open_raw(location, reading)?, location)
    }

    /// Opens an input that should be encrypted, as it is stored.
    pub fn open_raw(location: &Location, reading: &ReadOptions) -> Result<Input, Problem> {
        if location.is_folder() {
            let folder = location.name().for_shell();
            if location.path().is_some_and(crate::vault::is_vault) {
                let hint = format!("`xtink extract {folder}` restores its newest version");
                return Err(Problem::failed(&location.name(), "is a vault").hint(hint));
            }
            return Err(Problem::failed(&location.name(), "is a folder").hint(format_args!(
                "use --recursive for the files in it, or `xtink join {folder} -o OUT` for parts"
            )));
        }
        if matches!(location, Location::Stdin) && io::stdin().is_terminal() {
            let problem =
                Problem::failed(&location.name(), "won't read ciphertext from a terminal");
            return Err(
                problem.hint("name a file or pipe one in; to paste armor, put `cat |` first")
            );
        }
        Input::open(location, reading)
    }

    /// What a tree is opened from. The library opens a file, a folder or a URL, and may do so again.
    /// Anything else is opened here, once. The library counts the bytes in either case.
    pub fn source(location: &Location, reading: &ReadOptions) -> Result<Source<'static>, Problem> {
        match location {
            Location::Url(url) => Ok(reading.url_source(url)),
            Location::Path(path) if path.is_dir() => Ok(path.into()),
            Location::Path(path) if path.is_file() && location.descriptor().is_none() => {
                Ok(path.into())
            }
            _ => Ok(Source::new(Self::open_raw(location, &ReadOptions::default())?)),
        }
    }

    /// Takes the layers off an input that [`open_raw`](Self::open_raw) has opened.
    pub fn of(input: Input, location: &Location) -> Result<Self, Problem> {
        let name = input.name.clone();
        let size = input.size;
        let modified = input.modified();
        let read = read_header(Source::new(input), OnDamage::Fail);
        let (file, header) = read.map_err(|error| Self::header_problem(location, error))?;
        Ok(Self { file, header, name, size, modified })
    }

    pub fn peel(input: Input) -> Result<PeeledInput, Problem> {
        let name = input.name.clone();
        let is_seekable = input.size.is_some();
        LayerReader::new(Box::new(input) as OpenSource, is_seekable)
            .map_err(|error| Problem::of(&name, error))
    }

    /// Whether it can be read at any offset. If not, `file.size()` fails and says why.
    pub fn is_seekable(&self) -> bool {
        self.size.is_some() && self.file.size().is_ok()
    }

    /// Explains a failure to read a file's header.
    pub fn header_problem(location: &Location, error: Error) -> Problem {
        let name = location.name();
        let is_damage = matches!(error, Error::DamagedHeader(_));
        let is_part = matches!(error, Error::NotXtink(_))
            && location.file_name().is_some_and(|name| name.as_encoded_bytes().ends_with(b".part"));
        if is_part {
            let problem = Problem::failed(&name, "not an xtink file: it has no header");
            let hint = "parts from `xtink split` go to `xtink join` or `xtink decrypt --header`";
            return problem.status(Status::BadFile).hint(hint);
        }
        let problem = Problem::of(&name, error);
        if is_damage
            && let Some(path) = location.path()
            && let Ok(saved) = path.canonicalize().map(|path| saved_header(&path))
            && saved.exists()
        {
            let file = name.for_shell();
            let saved = Name::new(saved).for_shell();
            return problem.hint(format_args!(
                "a rekey was interrupted and saved the old header; with the old key, run \
                 `xtink recover --header {saved} {file} -o OUT`"
            ));
        }
        problem
    }
}

/// Says so if parity has mended anything, since the file itself is still damaged.
pub fn mention_mending(health: &Health, name: &Name, console: &Console) {
    if health.is_damaged() && !health.is_beyond_repair() {
        console.notice(mending_notice(name));
    }
}

pub fn mending_notice(name: &Name) -> String {
    format!("{name}: is damaged, and was mended as it was read; run `{}`", name.repair_command())
}
