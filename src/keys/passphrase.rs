//! Passphrases, and hashing them into keys.

use std::fmt;

use argon2::{Algorithm, Argon2, Block, Params, Version};
use subtle::ConstantTimeEq;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::key_kind::KeyKind;
use super::malformed;
use super::text::{self, TextFile};
use crate::crypto::Secret;
use crate::format::{KdfCost, KdfParams};
use crate::{Error, Result};

/// A passphrase, in Unicode NFC so that it is the same from every keyboard. Wiped when dropped.
#[derive(Clone)]
pub struct Passphrase(Zeroizing<String>);

impl Passphrase {
    /// Takes all of `text`, with any spaces round it.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if it is empty.
    pub fn new(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Err(Error::Invalid("the passphrase is empty"));
        }
        // NFC at most triples the length, and growing would leave a copy behind.
        let mut normal = Zeroizing::new(String::with_capacity(3 * text.len()));
        normal.extend(text.nfc());
        Ok(Self(normal))
    }

    /// The passphrase that `xtink share` printed, from its words as someone has typed them.
    ///
    /// They are ASCII, which is in NFC already, so a browser need not fetch Unicode's tables.
    #[cfg(browser_module)]
    pub(crate) fn from_words(typed: &str) -> Option<Self> {
        super::words::tidy(typed).map(Self)
    }

    /// Takes the first line of a text file: UTF-8, or UTF-16 with a byte order mark.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKey`] for another encoding or for a file of keys, and [`Error::Invalid`] if
    /// the line is empty.
    pub fn from_file(contents: &[u8]) -> Result<Self> {
        Self::from_first_line(&TextFile::decode(contents)?)
    }

    /// Like [`from_file`](Self::from_file), for a passphrase that new files will be locked with.
    /// Also gives the number of other lines that are not blank, all of which are ignored.
    ///
    /// # Errors
    ///
    /// Those of [`from_file`](Self::from_file), and [`Error::MalformedKey`] if the first line is
    /// a comment or only the opening of a structured file, such as `{`, which anyone could guess.
    pub fn from_file_for_locking(contents: &[u8]) -> Result<(Self, usize)> {
        let file = TextFile::decode(contents)?;
        let passphrase = Self::from_first_line(&file)?;
        let first = text::trim(&passphrase.0);
        let others: Vec<_> =
            file.lines().skip(1).map(text::trim).filter(|line| !line.is_empty()).collect();
        if opens_structure(first, others.last().copied()) {
            return Err(malformed(
                "its first line, which would be the passphrase, is only the opening of a \
                 structured file such as JSON, YAML or XML; put the passphrase in a file by itself",
            ));
        }
        if is_comment(first) && !others.is_empty() {
            return Err(malformed(
                "its first line, which would be the passphrase, is a comment; \
                 put the passphrase on the first line, or in a file by itself",
            ));
        }
        Ok((passphrase, others.len()))
    }

    fn from_first_line(file: &TextFile) -> Result<Self> {
        // A file of keys or of random bytes would give a passphrase that anyone can guess. The
        // first line of a key file is a comment, and that of random bytes may be a byte or two.
        let first_entry = file.lines().map(text::trim).find(|line| text::is_entry(line));
        if first_entry.is_some_and(KeyKind::is_certainly_key) {
            return Err(malformed("this is a file of keys, given where a passphrase file belongs"));
        }
        if !file.is_exact {
            return Err(malformed(
                "a passphrase file must be UTF-8, not binary or a legacy code page",
            ));
        }
        match file.lines().next() {
            None | Some("") => Err(Error::Invalid("the passphrase, its first line, is empty")),
            Some(line) => Self::new(line),
        }
    }

    /// Whether it starts or ends with white space: a common reason for one not to work.
    pub fn has_outer_spaces(&self) -> bool {
        self.0.trim().len() != self.0.len()
    }

    #[cfg(feature = "age")]
    pub(super) fn text(&self) -> &str {
        &self.0
    }

    /// Runs Argon2id.
    pub(super) fn hash(&self, KdfParams { cost, salt }: KdfParams) -> Result<Secret> {
        let refused = |_| Error::Invalid("Argon2 refused its parameters");
        let params =
            Params::new(cost.memory_kib(), cost.passes(), cost.lanes(), None).map_err(refused)?;

        // The crate would free its own memory without wiping it.
        let mut memory = Zeroizing::new(Vec::new());
        memory
            .try_reserve_exact(params.block_count())
            .map_err(|_| Error::OutOfMemory(cost.memory()))?;
        memory.resize(params.block_count(), Block::new());

        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
        let passphrase = self.0.as_bytes();
        let mut key = Secret::default();
        let result = with_threads(cost, || {
            argon2.hash_password_into_with_memory(passphrase, &salt, key.bytes_mut(), &mut *memory)
        })?;
        result.map_err(refused)?;
        Ok(key)
    }
}

/// Runs Argon2 with a thread for each lane. The crate would use rayon's global pool, which panics
/// if its threads can't start.
#[cfg(not(target_family = "wasm"))]
fn with_threads<T: Send>(cost: KdfCost, hash: impl FnOnce() -> T + Send) -> Result<T> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon_core::ThreadPoolBuilder::new()
        .num_threads(cores.min(cost.lanes() as usize))
        .build()
        .map_err(|_| Error::OutOfMemory(cost.memory()))?;
    Ok(pool.install(hash))
}

/// WebAssembly has no threads, so there the lanes are filled one after another.
#[cfg(target_family = "wasm")]
fn with_threads<T>(_: KdfCost, hash: impl FnOnce() -> T) -> Result<T> {
    Ok(hash())
}

/// Whether a line is a comment: a comment mark and then several words, one plain word, or more
/// marks. A generated password may start with `#` too, but it has no spaces, and mixes in capitals,
/// digits or symbols.
fn is_comment(line: &str) -> bool {
    let marks = ["#", "//", "/*", ";", "--"];
    if !marks.iter().any(|mark| line.starts_with(mark)) {
        return false;
    }
    let is_plain = |c: char| c.is_lowercase() || "#/*;-_=:".contains(c);
    line.contains(char::is_whitespace) || line.chars().all(is_plain)
}

/// Whether a file's first line is only the opening of JSON, YAML, XML, INI, a script or the like.
/// `last` is the last of the other lines, if there are any.
fn opens_structure(first: &str, last: Option<&str>) -> bool {
    let is_only_marks = first.len() <= 4 && first.chars().all(|c| "{[(-+/*`\" ".contains(c));
    let declarations = ["<?xml", "<?php", "<!DOCTYPE", "<!doctype", "%YAML", "--- ", "#!/"];
    let is_declaration = declarations.iter().any(|start| first.starts_with(start));
    if (is_only_marks && !first.is_empty()) || is_declaration {
        return true;
    }
    // Alone in its file, a line of any of these shapes can only have been meant as a passphrase.
    let Some(last) = last else { return false };
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || " ._-\"[]".contains(c));
    let is_section = first.starts_with('[') && first.ends_with(']') && is_name(first);
    let is_mapping = first.strip_suffix(':').is_some_and(is_name);
    let is_closed_by_last = [('{', '}'), ('[', ']'), ('<', '>')].iter().any(|&(open, close)| {
        (first.starts_with(open) || first.ends_with(open)) && last.ends_with(close)
    });
    is_section || is_mapping || is_closed_by_last
}

/// Takes a time that depends only on the lengths.
impl PartialEq for Passphrase {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_bytes().ct_eq(other.0.as_bytes()).into()
    }
}

impl Eq for Passphrase {}

impl fmt::Debug for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Passphrase(<secret>)")
    }
}
