//! Reading key files and passphrases.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Result, bail};
use xtink::Passphrase;
use zeroize::Zeroizing;

use crate::args::Secrets;
use crate::input::Location;
use crate::name::Name;
use crate::problem::{Problem, Status};
use crate::session::Session;

pub const VARIABLE: &str = "XTINK_PASSPHRASE";

const MAX_FILE: usize = 1 << 20;

/// Where a passphrase comes from.
#[derive(Clone)]
pub enum Source {
    Nowhere,
    Known(Passphrase),
    Terminal,
}

impl Source {
    /// The source that the options choose. `has_recipients` counts as naming a key.
    pub fn choose(options: &Secrets, has_recipients: bool, session: &mut Session) -> Result<Self> {
        if let Some(path) = &options.passphrase_file {
            return Self::file(path, session);
        }
        if has_recipients || !options.keys.is_empty() {
            return Ok(if options.passphrase { Self::Terminal } else { Self::Nowhere });
        }
        let Some(value) = std::env::var_os(VARIABLE) else { return Ok(Self::Terminal) };
        let name = Name::new(VARIABLE);
        let Ok(text) = value.into_string().map(Zeroizing::new) else {
            bail!(Problem::failed(&name, "the passphrase must be UTF-8").status(Status::WrongKey));
        };
        Ok(Self::Known(Passphrase::new(&text).map_err(|error| Problem::of(&name, error))?))
    }

    pub fn file(path: &Path, session: &mut Session) -> Result<Self> {
        read(path, session, Passphrase::from_file).map(Self::Known)
    }
}

/// Reads a file of secrets once, since it may be a pipe, and has `parse` make sense of it.
pub fn read<T>(
    path: &Path,
    session: &mut Session,
    parse: impl FnOnce(&[u8]) -> xtink::Result<T>,
) -> Result<T> {
    let upper = Zeroizing::new(path.to_string_lossy().to_ascii_uppercase());
    let is_secret = upper.contains("XTINK-KEY-1") || upper.contains("AGE-SECRET-KEY-");
    if (is_secret || upper.starts_with("AGE1")) && !path.exists() {
        let hint = if is_secret {
            "save it in a file, and name that"
        } else {
            "pass it with -r, or with rekey --new-recipient"
        };
        bail!(Problem::usage("a key was given in place of a file's name").hint(hint));
    }

    let location = Location::claim(path, session)?;
    let name = location.name();
    if let Location::Url(_) = location {
        bail!(Problem::usage(format_args!("{name}: keys and passphrases aren't read from URLs")));
    }
    if path.is_dir() {
        bail!(Problem::failed(&name, "is a folder, not a key or passphrase file"));
    }
    if matches!(location, Location::Stdin) && io::stdin().is_terminal() {
        let problem = Problem::usage("stdin is a terminal, which would show the secret");
        bail!(problem.hint("pipe it in, or leave out the option to be asked for a passphrase"));
    }
    let input = location.open()?;
    let contents = read_secret(input).map_err(|error| Problem::io(&name, "read", error))?;
    if contents.len() > MAX_FILE {
        bail!(Problem::failed(
            &name,
            "over 1 MiB, which is too large for a key or passphrase file"
        ));
    }
    Ok(parse(&contents).map_err(|error| Problem::of(&name, error))?)
}

/// Reads to the end, or past the limit. It grows by hand, so as to wipe what it leaves behind.
fn read_secret(mut input: impl Read) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut contents = Zeroizing::new(Vec::new());
    for capacity in [4096, MAX_FILE + 1] {
        let mut larger = Zeroizing::new(Vec::with_capacity(capacity));
        larger.extend_from_slice(&contents);
        input.by_ref().take((capacity - larger.len()) as u64).read_to_end(&mut larger)?;
        contents = larger;
        if contents.len() < capacity {
            break;
        }
    }
    Ok(contents)
}
