//! Reading key files and passphrases.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use zeroize::Zeroizing;

use crate::Passphrase;
use crate::cli::args::KeyOptions;
use crate::cli::input::{Input, Location, ReadOptions};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::keys::PASSPHRASE_VARIABLE;

const MAX_FILE: usize = 1 << 20;

/// Where a passphrase comes from.
#[derive(Clone)]
pub enum PassphraseSource {
    Nowhere,
    Known(Passphrase),
    Terminal,
}

impl PassphraseSource {
    pub fn is_somewhere(&self) -> bool {
        !matches!(self, Self::Nowhere)
    }

    /// The source that the options choose for opening files.
    pub fn for_opening(options: &KeyOptions) -> Result<Self, Problem> {
        match &options.passphrase_file {
            Some(path) => read(path, Passphrase::from_file).map(Self::Known),
            None => Self::without_file(options, options.key_files().next().is_some()),
        }
    }

    /// The source that the options choose for locking files.
    pub fn for_locking(
        options: &KeyOptions,
        has_recipients: bool,
        plan: &Plan,
    ) -> Result<Self, Problem> {
        if let Some(path) = &options.passphrase_file {
            return Self::file_for_locking(path, plan);
        }
        if plan.default_key_file.is_some() && std::env::var_os(PASSPHRASE_VARIABLE).is_some() {
            let problem = Problem::usage("XTINK_KEY_FILE and XTINK_PASSPHRASE are both set");
            return Err(problem.hint("unset one, or say which to encrypt with by -k or -p"));
        }
        let has_keys = options.key_files().chain(&plan.default_key_file).next().is_some();
        Self::without_file(options, has_keys || has_recipients)
    }

    pub fn file_for_locking(path: &Path, plan: &Plan) -> Result<Self, Problem> {
        let (passphrase, ignored_lines) = read(path, Passphrase::from_file_for_locking)?;
        if ignored_lines > 0 {
            plan.console.notice(format_args!(
                "{}: only its first line is the passphrase; its other lines are ignored",
                Location::of(path).name()
            ));
        }
        Ok(Self::Known(passphrase))
    }

    fn without_file(options: &KeyOptions, has_keys: bool) -> Result<Self, Problem> {
        if has_keys {
            return Ok(if options.passphrase { Self::Terminal } else { Self::Nowhere });
        }
        let Some(value) = std::env::var_os(PASSPHRASE_VARIABLE) else { return Ok(Self::Terminal) };
        let name = Name::new(PASSPHRASE_VARIABLE);
        let Ok(text) = value.into_string().map(Zeroizing::new) else {
            return Err(
                Problem::failed(&name, "the passphrase must be UTF-8").status(Status::WrongKey)
            );
        };
        Ok(Self::Known(Passphrase::new(&text).map_err(|error| Problem::of(&name, error))?))
    }
}

/// Reads a file of secrets once, since it may be a pipe, and has `parse` make sense of it.
pub fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> crate::Result<T>) -> Result<T, Problem> {
    refuse_key_as_name(path)?;
    let location = Location::of(path);
    let name = location.name();
    if let Location::Url(_) = location {
        return Err(Problem::usage(format_args!(
            "{name}: keys and passphrases aren't read from URLs"
        )));
    }
    if path.is_dir() {
        return Err(Problem::failed(&name, "is a folder, not a key or passphrase file"));
    }
    if matches!(location, Location::Stdin) && io::stdin().is_terminal() {
        let problem = Problem::usage("stdin is a terminal, which would show the secret");
        return Err(
            problem.hint("pipe it in, or leave out the option to be asked for a passphrase")
        );
    }
    let input = Input::open(&location, &ReadOptions::default())?;
    let contents = read_secret(input).map_err(|error| Problem::io(&name, "read", error))?;
    if contents.len() > MAX_FILE {
        return Err(Problem::failed(
            &name,
            "over 1 MiB, which is too large for a key or passphrase file",
        ));
    }
    parse(&contents).map_err(|error| Problem::of(&name, error))
}

/// Refuses a key that was given in place of a file's name, so that no message shows it.
fn refuse_key_as_name(path: &Path) -> Result<(), Problem> {
    let text = Zeroizing::new(path.to_string_lossy().to_ascii_uppercase());
    let has_any = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let is_plugin_identity =
        text.contains("AGE-PLUGIN-") && text.contains("-1") && !text.contains(['.', '/']);
    let is_secret =
        is_plugin_identity || has_any(&["XTINK-KEY-1", "AGE-SECRET-KEY-", " PRIVATE KEY-----"]);
    let is_public = text.starts_with("AGE1") || has_any(&["SSH-ED25519 AAAA", "SSH-RSA AAAA"]);
    if !(is_secret || is_public) || path.exists() {
        return Ok(());
    }
    let hint = if is_secret {
        "save it in a file, and name that"
    } else {
        "pass it with -r, or with rekey --new-recipient"
    };
    Err(Problem::usage("a key was given in place of a file's name").hint(hint))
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
