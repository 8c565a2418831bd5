//! Opening one file of a source, and judging whether what was read of it is a true copy.
//!
//! A copy is sound if the file held exactly those bytes at some moment at which no program had it
//! locked for writing. For a file that is still, its times show that. One that only grows is read
//! twice.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::attributes::Inode;
use crate::entries::{Entry, WalkedFile, data_runs, os};
use crate::read_at::Section;
use crate::vault::Vault;
use crate::vault::version::{Digest, Stat, Time};

/// How far a file's time may lag the clock: a tick of the kernel's or of exFAT's, or two seconds on
/// a disk that keeps no fractions. These are in nanoseconds.
const FINE_TICK: i128 = 20_000_000;
const COARSE_TICK: i128 = 2_000_000_000;

/// A file that has changed within this many seconds may be in the middle of a change.
const BUSY_SECONDS: i64 = 5;

/// How long to wait for a program to release its lock on such a file, and how often to look.
const LOCK_WAIT: Duration = Duration::from_millis(500);
const LOCK_POLL: Duration = Duration::from_millis(2);

/// Enough for the header of a database, which changes whenever the rest does.
const HEADER_LEN: u64 = 4096;

/// A file that lacks less than this on the disk is not searched for holes.
const MIN_UNALLOCATED: u64 = 64 << 10;

pub(super) const CHUNK: usize = 256 << 10;

pub(super) struct SourceFile {
    pub file: File,
    /// As it was before it was read, with the mode that is to be recorded.
    pub stat: Stat,
    /// Its mode and attributes, if they may not be those that the scan found.
    pub access: Option<Entry>,
    /// The parts between its holes.
    pub stretches: Vec<Range<u64>>,
    /// For a busy file, its first bytes from before its size was taken.
    header: Option<Vec<u8>>,
    is_locked: bool,
}

impl SourceFile {
    /// Opens a file in the source `top`, in whose place the scan recorded `scanned`. It `has_changed`
    /// if an earlier reading has shown that, whatever its times say.
    pub(super) fn open(
        top: &Path,
        path: PathBuf,
        scanned: Stat,
        has_changed: bool,
    ) -> io::Result<Self> {
        let (file, mut metadata) = open_in(top, path, scanned.inode)?;
        let mut header = None;
        let mut is_locked = false;
        if has_changed || Time::now().seconds_since(stat(&metadata).changed) < BUSY_SECONDS {
            let deadline = Instant::now() + LOCK_WAIT;
            loop {
                header = Some(read_start(&file, HEADER_LEN)?);
                is_locked = os::is_locked_for_writing(&file);
                metadata = file.metadata()?;
                wait_for_next_tick(stat(&metadata).changed);
                is_locked |= os::is_locked_for_writing(&file);
                if !is_locked || Instant::now() > deadline {
                    break;
                }
                thread::sleep(LOCK_POLL);
            }
        }

        let mut stat = Stat { mode: scanned.mode, ..stat(&metadata) };
        let mut access = None;
        // A new ACL or mode would have moved the change time.
        if stat != scanned {
            let mut entry = Entry { mode: os::mode(&metadata), ..Entry::default() };
            entry.add_attributes(Inode::Open(&file))?;
            stat.mode = entry.mode;
            access = Some(entry);
        }
        let whole = 0..stat.size;
        let is_sparse = os::unallocated_len(&metadata) >= MIN_UNALLOCATED;
        let stretches = if is_sparse { data_runs(&file, stat.size)? } else { vec![whole] };
        Ok(Self { file, stat, access, stretches, header, is_locked })
    }

    /// Whether `size` bytes with this digest, which have just been read from it, are a sound copy.
    pub(super) fn is_sound(&self, vault: &Vault, size: u64, digest: Digest) -> io::Result<bool> {
        let before = &self.stat;
        let now = Stat { mode: before.mode, ..stat(&self.file.metadata()?) };
        if self.is_locked || size != before.size {
            return Ok(false);
        }
        if now == *before {
            return Ok(true);
        }
        // Sizes and times can't tell a log that was added to from a database that was also
        // rewritten, nor a new name from an edit whose time was put back.
        let has_grown = now.size > before.size;
        let was_not_written = now.size == before.size && now.modified == before.modified;
        let Some(header) = self.header.as_ref().filter(|_| has_grown || was_not_written) else {
            return Ok(false);
        };
        Ok(read_start(&self.file, header.len() as u64)? == *header
            && self.digest(vault, drop)? == digest)
    }

    /// Reads all of it. `on_read` hears of each part's length.
    pub(super) fn digest(&self, vault: &Vault, on_read: impl Fn(u64)) -> io::Result<Digest> {
        let mut hasher = vault.file_hasher();
        let mut buffer = vec![0; self.stat.size.min(CHUNK as u64) as usize];
        for stretch in &self.stretches {
            hasher.skip_to(stretch.start);
            let mut input = Section(&self.file, stretch.clone());
            while let len @ 1.. = fill(&mut input, &mut buffer)? {
                hasher.add(&buffer[..len]);
                on_read(len as u64);
            }
        }
        hasher.skip_to(self.stat.size);
        Ok(hasher.finish())
    }
}

fn open_in(top: &Path, path: PathBuf, scanned_inode: u64) -> io::Result<(File, Metadata)> {
    let mut walked = WalkedFile { path, depth: 1 };
    // A file that the user has named may be a symlink.
    if walked.path == top {
        walked.path = top.canonicalize()?;
    }
    let mut file = walked.open()?;
    let mut metadata = file.metadata()?;
    // The scan may have been hours ago. If this is another file, a folder above it may have
    // become a symlink, which only the slower way of opening it shows.
    if stat(&metadata).inode != scanned_inode {
        walked.depth = walked.path.strip_prefix(top).map_or(1, |inside| inside.iter().count());
        file = walked.open()?;
        metadata = file.metadata()?;
    }
    if !metadata.is_file() {
        return Err(crate::Error::Changed.into());
    }
    Ok((file, metadata))
}

/// Until then, a write would leave the file's times as they are.
fn wait_for_next_tick(changed: Time) {
    let wait = changed.as_nanoseconds() + tick(changed) - Time::now().as_nanoseconds();
    // A time in the future comes from another machine's clock, and no wait would help.
    if (1..=tick(changed)).contains(&wait) {
        thread::sleep(Duration::from_nanos(wait as u64));
    }
}

fn read_start(file: &File, len: u64) -> io::Result<Vec<u8>> {
    let mut start = vec![0; len as usize];
    let len = fill(&mut Section(file, 0..len), &mut start)?;
    start.truncate(len);
    Ok(start)
}

/// Reads until `buffer` is full or the input ends, and returns how much it holds.
pub(super) fn fill(input: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match input.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(len) => filled += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// The step, in nanoseconds, of the clock that a file's time seems to come from.
pub(super) fn tick(time: Time) -> i128 {
    if time.nanoseconds == 0 { COARSE_TICK } else { FINE_TICK }
}

pub(super) fn stat(metadata: &Metadata) -> Stat {
    let owner = os::owner(metadata);
    let modified = metadata.modified().map(Time::from).unwrap_or_default();
    #[cfg(unix)]
    let (changed, inode) = {
        use std::os::unix::fs::MetadataExt;
        let nanoseconds = metadata.ctime_nsec() as u32;
        (Time { seconds: metadata.ctime(), nanoseconds }, metadata.ino())
    };
    #[cfg(not(unix))]
    let (changed, inode) = (modified, 0);
    let size = if metadata.is_file() { metadata.len() } else { 0 };
    Stat {
        mode: os::mode(metadata),
        user: owner.user,
        group: owner.group,
        modified,
        changed,
        inode,
        size,
    }
}

#[cfg(unix)]
pub(super) fn device(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::dev(metadata)
}

/// Windows joins file systems with links, which are never followed.
#[cfg(not(unix))]
pub(super) fn device(_: &Metadata) -> u64 {
    0
}
