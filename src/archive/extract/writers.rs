//! The threads that write files.
//!
//! One thread reads the archive from front to back, which suits a pipe, a URL and a spinning disk
//! alike. Decrypting a small file takes a fraction of the time that making it does, so the making
//! is what is shared out.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{fs, mem, thread};

use super::attributes::{Attributes, Owners};
use super::ledger::Ledger;
use crate::archive::header::Extent;
use crate::archive::source::Source;
use crate::archive::{Error, Member, Result, os};
use crate::output::{self, Batch, Fault, NewFile, Outputs, Temporary};
use crate::sync::lock;

/// With the two limits below, this bounds the plaintext that waits in memory to about 30 MiB.
const PIECE: usize = 256 << 10;
const WAITING_FILES: usize = 64;
const WAITING_PIECES: usize = 8;

/// File systems make little use of more threads than this.
const USEFUL_THREADS: usize = 8;
const MAX_THREADS: usize = 64;

/// Batches may hold half of the descriptors, and a thread has a few open at once.
const DESCRIPTORS_PER_THREAD: usize = 16;

/// Something to be put on the disk.
pub(super) struct Item {
    pub member: Member,
    pub attributes: Attributes,
    pub path: PathBuf,
    /// Whether an earlier member of this run is at the path. It stays until this one is whole.
    pub supersedes: bool,
}

impl Item {
    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// A run of a file's bytes.
#[derive(Default)]
struct Piece {
    offset: u64,
    bytes: Vec<u8>,
    is_last: bool,
}

struct Job {
    item: Item,
    first: Piece,
    /// The other pieces, if there are any. If they stop before the last, the file is abandoned.
    rest: Option<Receiver<Piece>>,
    /// Nothing is sent on this. Its receiver wakes when every job that holds one has been dropped.
    _unfinished: Sender<()>,
}

/// The reading thread's end of the writers.
pub(super) struct Writers<'a> {
    jobs: SyncSender<Job>,
    unfinished: (Sender<()>, Receiver<()>),
    commit_waiting: &'a dyn Fn(),
}

/// Runs `work` beside `threads` writers, or as many as help if that is 0.
pub(super) fn with_writers<T>(
    outputs: &Outputs,
    ledger: &Ledger,
    threads: usize,
    work: impl FnOnce(Writers) -> Result<T>,
) -> Result<T> {
    let batch = Batch::new(
        outputs,
        |(item, hidden): (Item, Option<Temporary>), committed: io::Result<()>| {
            let named = committed.and_then(|()| match hidden {
                Some(hidden) => {
                    outputs.note_changed(item.folder());
                    Ok(fs::rename(hidden.path(), &item.path).map_err(Fault::Create)?)
                }
                None => Ok(()),
            });
            ledger.record(&item.member, named.map_err(Error::Write));
        },
    );
    let threads = match threads {
        // One of them is usually waiting for a flush.
        0 => thread::available_parallelism().map_or(1, usize::from).min(USEFUL_THREADS) + 1,
        _ => threads.min(MAX_THREADS),
    };
    let threads = threads.min(output::open_file_limit() / DESCRIPTORS_PER_THREAD);
    let (jobs, queue) = mpsc::sync_channel::<Job>(WAITING_FILES);
    let queue = Mutex::new(queue);
    let take = || lock(&queue).recv();
    let serve = || {
        while let Ok(mut job) = take() {
            match write(&mut job, outputs, &ledger.owners) {
                Ok(Some((file, hidden))) => batch.push(file, (job.item, hidden)),
                Ok(None) => {}
                Err(error) => ledger.record(&job.item.member, Err(Error::Write(error))),
            }
        }
    };
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().spawn_scoped(scope, serve);
        spawn().map_err(Error::Write)?;
        for _ in 1..threads {
            // If the system has no more threads to give, the others do their share.
            _ = spawn();
        }
        work(Writers { jobs, unfinished: mpsc::channel(), commit_waiting: &|| batch.drain() })
    })
}

impl Writers<'_> {
    /// Reads a file's extents and has them written. An error here is one of reading: the writer
    /// records its own.
    pub(super) fn send(
        &self,
        source: &mut dyn Source,
        extents: &[Extent],
        item: Item,
    ) -> Result<()> {
        let (mut unsent, mut later) = (Some(item), None::<SyncSender<Piece>>);
        let mut hand_over = |piece: Piece| match (unsent.take(), &later) {
            (Some(item), _) => {
                let channel = (!piece.is_last).then(|| mpsc::sync_channel(WAITING_PIECES));
                let rest;
                (later, rest) = channel.unzip();
                let _unfinished = self.unfinished.0.clone();
                self.jobs.send(Job { item, first: piece, rest, _unfinished }).is_ok()
            }
            (None, later) => later.as_ref().is_some_and(|later| later.send(piece).is_ok()),
        };

        let mut piece = Piece::default();
        for extent in extents.iter().filter(|extent| extent.len > 0) {
            for done in (0..extent.len).step_by(PIECE) {
                // A writer that has failed takes no more, and the rest need not be read.
                if !piece.bytes.is_empty() && !hand_over(mem::take(&mut piece)) {
                    return Ok(());
                }
                let len = (extent.len - done).min(PIECE as u64);
                piece.bytes = source.read(extent.stored_at + done, len)?;
                piece.offset = extent.offset + done;
            }
        }
        hand_over(Piece { is_last: true, ..piece });
        Ok(())
    }

    /// Waits until every file that was sent has its name, or has failed.
    pub(super) fn settle(&mut self) {
        let (sender, all_done) = mem::replace(&mut self.unfinished, mpsc::channel());
        drop(sender);
        _ = all_done.recv();
        (self.commit_waiting)();
    }
}

/// Writes a file but for its name. It is `None` if the reader gave up on it.
///
/// [`Outputs`] lets no file of a run replace another, so one that is meant to is committed under a
/// hidden name, which is returned with it.
fn write(
    job: &mut Job,
    outputs: &Outputs,
    owners: &Owners,
) -> io::Result<Option<(NewFile, Option<Temporary>)>> {
    let Item { member, attributes, path, supersedes } = &job.item;
    let hidden = supersedes.then(|| Temporary::new(job.item.folder(), "", |_| Ok(())));
    let hidden = hidden.transpose()?.map(|((), hidden)| hidden);
    let path = hidden.as_ref().map_or(path.as_path(), Temporary::path);
    let mut file = outputs.create(path, output::PRIVATE)?;
    let rest = job.rest.take().into_iter().flatten();
    for piece in [mem::take(&mut job.first)].into_iter().chain(rest) {
        file.skip(piece.offset - file.written());
        file.write_all(&piece.bytes).map_err(Fault::Write)?;
        if piece.is_last {
            file.skip(member.size - file.written());
            owners.give(attributes.owner, |owner| os::set_owner(file.file(), owner));
            // A disk that has no modes refuses, and the data is worth more than its mode.
            _ = os::set_mode(file.file(), attributes.mode & 0o777);
            attributes.modified().into_iter().for_each(|time| file.set_modified(time));
            return Ok(Some((file, hidden)));
        }
    }
    Ok(None)
}
