//! What earlier runs wrote into a mirror, kept in the user's state folder.
//!
//! The mirror alone can't tell whether an input has changed behind its size and time, who the
//! recipients were, or whether an output has been edited. The record can. Losing it costs time and
//! some checks, and never data.
//!
//! It is a text file with a line for each output, and for each folder of the source that was a
//! mount point. An output's size and time, which anyone can see in the mirror, are there as they
//! are. Everything else is a digest, names included.

use std::collections::HashMap;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant, SystemTime};
use std::{fmt, fs};

use super::input::{InputState, nanoseconds};
use super::{if_present, real_path};
use crate::crypto::derive;
use crate::sync::lock;
use crate::{Error, Header, Outputs, Result, output, vault};

const FIRST_LINE: &str = "xtink mirror record 1";

/// A long run saves this often, so that one that is killed needn't be repeated from its start.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

/// Digests are only compared with what the same path had before, so 64 bits are enough.
type Digest = u64;

/// The record for all the outputs in or below one folder. Any thread may add to it.
pub struct Record {
    /// `None` if the user has no state folder.
    file: Option<PathBuf>,
    /// The folder as this run's paths spell it, and the same with its symlinks resolved.
    folder: PathBuf,
    real_folder: PathBuf,
    /// The public keys of this run.
    recipients: Digest,
    sync: bool,
    /// What was there when this run began.
    entries: HashMap<Digest, Entry>,
    /// The same outputs by their salts, once one has been missed by its name.
    by_salt: OnceLock<HashMap<Digest, Written>>,
    changes: Mutex<Changes>,
}

/// What has yet to be saved.
struct Changes {
    /// `None` removes an entry.
    entries: HashMap<Digest, Option<Entry>>,
    last_save: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Output(Written),
    MountPoint,
}

/// An output as a run left it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Written {
    /// The salt stands for the contents. It stays the same through `rekey`, `protect` and copying.
    salt: Digest,
    header: Digest,
    recipients: Digest,
    input: Digest,
    pub size: u64,
    /// In nanoseconds. A different file with a later time than this was not made from the source.
    pub time: i128,
}

/// Whether this run's public keys are those of an old output. A header doesn't name them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecipientCheck {
    Same,
    Different,
    /// They are those that the output had before a `rekey`.
    Replaced,
    /// They are not those of the last run, but something else has written the output since.
    LikelyDifferent,
    Unknown,
}

impl Record {
    /// Reads the record for `folder`, or for the nearest folder above it that has one.
    pub fn open(folder: &Path, recipients: &[String], sync: bool) -> Result<Self> {
        let real_folder = resolve(folder).map_err(Error::Read)?;
        let mut recipients: Vec<_> = recipients.iter().map(String::as_bytes).collect();
        recipients.sort_unstable();

        let mut file = None;
        let mut entries = HashMap::new();
        if let Some(state) = vault::state_folder() {
            file = Some(file_for(&state, &real_folder));
            for candidate in real_folder.ancestors().map(|above| file_for(&state, above)) {
                if let Some(found) = read(&candidate).map_err(Error::Read)? {
                    file = Some(candidate);
                    entries = found;
                    break;
                }
            }
        }
        Ok(Self {
            file,
            folder: folder.into(),
            real_folder,
            recipients: digest("xtink/1 mirror recipients", &recipients),
            sync,
            entries,
            by_salt: OnceLock::new(),
            changes: Mutex::new(Changes { entries: HashMap::new(), last_save: Instant::now() }),
        })
    }

    pub fn check_recipients(&self, output: &Path, header: &Header) -> RecipientCheck {
        let Some(written) = self.written(output) else { return RecipientCheck::Unknown };
        let are_same = written.recipients == self.recipients;
        if written.header == header_digest(header) {
            if are_same { RecipientCheck::Same } else { RecipientCheck::Different }
        } else if written.is_file(header) {
            if are_same { RecipientCheck::Replaced } else { RecipientCheck::Unknown }
        } else if are_same {
            RecipientCheck::Same
        } else {
            RecipientCheck::LikelyDifferent
        }
    }

    pub(super) fn written(&self, output: &Path) -> Option<Written> {
        match self.entries.get(&self.output_key(output))? {
            Entry::Output(written) => Some(*written),
            Entry::MountPoint => None,
        }
    }

    /// Finds a file that was written under another name, such as one that differs only in case.
    pub(super) fn written_elsewhere(&self, header: &Header) -> Option<Written> {
        let by_salt = self.by_salt.get_or_init(|| {
            let mut by_salt = HashMap::new();
            for entry in self.entries.values() {
                if let Entry::Output(written) = entry {
                    by_salt.insert(written.salt, *written);
                }
            }
            by_salt
        });
        by_salt.get(&salt_digest(header)).copied()
    }

    /// Notes that the output with this header and size holds `input`. It need not have its name yet.
    /// If it never gets it, the salt of the file that is there won't match.
    pub fn add_output(&self, output: &Path, header: &Header, size: u64, input: &InputState) {
        let written = Written {
            salt: salt_digest(header),
            header: header_digest(header),
            recipients: self.recipients,
            input: input_digest(input, header).unwrap_or_default(),
            size,
            time: time_of(input),
        };
        self.set(self.output_key(output), Some(Entry::Output(written)));
    }

    /// Notes that an output is about to be replaced. Once this is saved, the new file won't be
    /// taken for an edit even if the run is killed before it can add it.
    pub fn expect_output(&self, output: &Path, input: &InputState) {
        if let Some(mut written) = self.written(output) {
            written.time = written.time.max(time_of(input));
            self.set(self.output_key(output), Some(Entry::Output(written)));
        }
    }

    pub fn remove_output(&self, output: &Path) {
        self.set(self.output_key(output), None);
    }

    /// Whether the input of a folder in the mirror has been a mount point.
    pub(super) fn was_mount_point(&self, folder: &Path) -> bool {
        self.entries.contains_key(&self.folder_key(folder))
    }

    pub fn add_mount_point(&self, folder: &Path) {
        self.set(self.folder_key(folder), Some(Entry::MountPoint));
    }

    pub fn remove_mount_point(&self, folder: &Path) {
        self.set(self.folder_key(folder), None);
    }

    /// Writes what has changed, if anything has.
    pub fn save(&self) -> Result<()> {
        self.write(&mut lock(&self.changes)).map_err(Error::Write)
    }

    /// Saves if the last time was long ago. A failure is left for [`save`](Self::save) to report.
    pub fn save_if_due(&self) {
        let mut changes = lock(&self.changes);
        if changes.last_save.elapsed() >= SAVE_INTERVAL {
            _ = self.write(&mut changes);
        }
    }

    fn set(&self, key: Digest, entry: Option<Entry>) {
        if self.entries.get(&key) != entry.as_ref() {
            lock(&self.changes).entries.insert(key, entry);
        }
    }

    fn write(&self, changes: &mut Changes) -> io::Result<()> {
        changes.last_save = Instant::now();
        if changes.entries.is_empty() {
            return Ok(());
        }
        let path = self.file.as_ref().ok_or_else(|| io::Error::other("there is no home folder"))?;

        // It is read again, since another run may have written other outputs meanwhile.
        let mut entries = read(path)?.unwrap_or_default();
        for (&key, &entry) in &changes.entries {
            match entry {
                Some(entry) => entries.insert(key, entry),
                None => entries.remove(&key),
            };
        }

        let outputs = Outputs::new().force(true).sync(self.sync);
        outputs.create_folder(path.parent().expect("it is in the state folder"), 0o700)?;
        let mut file = BufWriter::with_capacity(64 << 10, outputs.create(path, output::PRIVATE)?);
        writeln!(file, "{FIRST_LINE}")?;
        for (key, entry) in &entries {
            writeln!(file, "{key:016x} {entry}")?;
        }
        outputs.commit(file.into_inner()?)?;
        changes.entries.clear();
        Ok(())
    }

    fn output_key(&self, output: &Path) -> Digest {
        self.key("xtink/1 mirror output", output)
    }

    fn folder_key(&self, folder: &Path) -> Digest {
        self.key("xtink/1 mirror folder", folder)
    }

    fn key(&self, label: &str, path: &Path) -> Digest {
        let inside = path.strip_prefix(&self.folder).unwrap_or(path);
        let real: PathBuf = self.real_folder.join(inside).components().collect();
        digest(label, &[real.as_os_str().as_encoded_bytes()])
    }
}

impl Written {
    /// Whether a header is that of this very file, perhaps with other keys.
    pub(super) fn is_file(&self, header: &Header) -> bool {
        self.salt == salt_digest(header)
    }

    /// Whether an input is certain to be as it was. `header` must be this file's.
    pub(super) fn holds(&self, input: &InputState, header: &Header) -> bool {
        input_digest(input, header) == Some(self.input)
    }

    /// Whether this is already what [`Record::add_output`] would note of an unchanged file.
    pub(super) fn describes(&self, header: &Header, size: u64) -> bool {
        self.size == size && self.header == header_digest(header)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MountPoint => write!(f, "mount"),
            Self::Output(Written { salt, header, recipients, input, size, time }) => {
                write!(f, "output {salt:x} {header:x} {recipients:x} {input:x} {size} {time}")
            }
        }
    }
}

/// The absolute path of a folder that may not exist yet, with its symlinks resolved.
fn resolve(folder: &Path) -> io::Result<PathBuf> {
    let folder = std::path::absolute(Path::new(".").join(folder))?;
    for above in folder.ancestors() {
        if let Some(real) = real_path(above)? {
            let rest = folder.strip_prefix(above).expect("it is an ancestor");
            return Ok(real.components().chain(rest.components()).collect());
        }
    }
    Ok(folder)
}

fn file_for(state_folder: &Path, real_folder: &Path) -> PathBuf {
    let name = digest("xtink/1 mirror path", &[real_folder.as_os_str().as_encoded_bytes()]);
    state_folder.join(format!("xtink/mirrors/{name:016x}"))
}

/// A line that can't be understood is left out, so its output is treated as one with no record.
fn read(path: &Path) -> io::Result<Option<HashMap<Digest, Entry>>> {
    let bytes = match if_present(fs::read(path)) {
        Ok(Some(bytes)) => bytes,
        Ok(None) => return Ok(None),
        // A service may run with another user's home. Saving then fails too, and that is reported.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(None),
        Err(error) => return Err(error),
    };
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.lines();
    if lines.next() != Some(FIRST_LINE) {
        return Ok(None);
    }
    Ok(Some(lines.filter_map(parse_line).collect()))
}

fn parse_line(line: &str) -> Option<(Digest, Entry)> {
    let hex = |word: &str| Digest::from_str_radix(word, 16).ok();
    let mut words = line.split(' ');
    let key = hex(words.next()?)?;
    let entry = match words.next()? {
        "mount" => Entry::MountPoint,
        "output" => Entry::Output(Written {
            salt: hex(words.next()?)?,
            header: hex(words.next()?)?,
            recipients: hex(words.next()?)?,
            input: hex(words.next()?)?,
            size: words.next()?.parse().ok()?,
            time: words.next()?.parse().ok()?,
        }),
        _ => return None,
    };
    Some((key, entry))
}

/// An input's time, but never one in the future, so that any edit of its output comes later.
fn time_of(input: &InputState) -> i128 {
    let now = SystemTime::now();
    nanoseconds(input.modified.unwrap_or(now).min(now))
}

/// The salt is part of it, so that the record alone doesn't give away the size of a padded file.
fn input_digest(input: &InputState, header: &Header) -> Option<Digest> {
    let revision = input.revision?.map(i64::to_le_bytes);
    let parts: [&[u8]; _] = [
        &header.preamble().salt,
        &input.size.to_le_bytes(),
        &nanoseconds(input.modified?).to_le_bytes(),
        &[input.is_executable.into()],
        revision.as_flattened(),
    ];
    Some(digest("xtink/1 mirror input", &parts))
}

fn salt_digest(header: &Header) -> Digest {
    digest("xtink/1 mirror salt", &[&header.preamble().salt])
}

/// The header's tag covers all of it, and is much shorter than a post-quantum recipient.
fn header_digest(header: &Header) -> Digest {
    let (_, tag) = header.tagged();
    digest("xtink/1 mirror header", &[tag])
}

fn digest(label: &str, parts: &[&[u8]]) -> Digest {
    let mut bytes = [0; 8];
    derive(label, parts, &mut bytes);
    Digest::from_le_bytes(bytes)
}
