//! The threads that write files.
//!
//! One thread reads the collection from front to back, which suits a pipe, a URL and a spinning
//! disk alike. Decrypting a small file takes a fraction of the time that making it does, so the
//! making is what is shared out.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{fs, mem, thread};

use super::tally::Tally;
use crate::entries::{Entry, EntryReader, Error, Result, os};
use crate::output::{self, Batch, Fault, NewFile, Outputs, Temporary};
use crate::sync::{lock, thread_count};

/// With the two limits below, this bounds the plaintext that waits in memory to about 30 MiB.
const PIECE: usize = 256 << 10;
const WAITING_FILES: usize = 64;
const WAITING_PIECES: usize = 8;

/// File systems make little use of more threads than this.
const USEFUL_THREADS: usize = 8;

/// Batches may hold half of the descriptors, and a thread has a few open at once.
const DESCRIPTORS_PER_THREAD: usize = 16;

/// Something to be put on the disk.
pub(super) struct PendingEntry {
    pub number: u64,
    pub entry: Entry,
    pub path: PathBuf,
    /// Whether an earlier entry of this run is at the path. It stays until this one is whole.
    pub supersedes: bool,
}

impl PendingEntry {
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

struct WriteJob {
    pending: PendingEntry,
    first: Piece,
    /// The other pieces, if there are any. If they stop before the last, the file is abandoned.
    rest: Option<Receiver<Piece>>,
    /// Nothing is sent on this. Its receiver wakes when every job that holds one has been dropped.
    _unfinished: Sender<()>,
}

/// The reading thread's end of the writers.
pub(super) struct Writers<'a> {
    jobs: SyncSender<WriteJob>,
    unfinished: (Sender<()>, Receiver<()>),
    commit_waiting: &'a dyn Fn(),
}

/// Runs `work` beside `threads` writers, or as many as help if that is 0.
pub(super) fn with_writers<T>(
    outputs: &Outputs,
    tally: &Tally,
    threads: usize,
    work: impl FnOnce(Writers) -> Result<T>,
) -> Result<T> {
    let batch = Batch::new(
        outputs,
        |(pending, hidden): (PendingEntry, Option<Temporary>), committed: io::Result<()>| {
            let named = committed.and_then(|()| match hidden {
                Some(hidden) => {
                    outputs.note_changed(pending.folder());
                    Ok(fs::rename(hidden.path(), &pending.path).map_err(Fault::Create)?)
                }
                None => Ok(()),
            });
            tally.record(pending.number, &pending.entry, named.map_err(Error::Write));
        },
    );
    batch.expect_many();
    // One of them is usually waiting for a flush.
    let threads = thread_count(threads, USEFUL_THREADS, 1);
    let threads = threads.min(output::open_file_limit() / DESCRIPTORS_PER_THREAD);
    let (jobs, queue) = mpsc::sync_channel::<WriteJob>(WAITING_FILES);
    let queue = Mutex::new(queue);
    let take = || lock(&queue).recv();
    let serve = || {
        while let Ok(mut job) = take() {
            match write(&mut job, outputs, tally) {
                Ok(Some((file, hidden))) => batch.push(file, (job.pending, hidden)),
                Ok(None) => {}
                Err(error) => {
                    tally.record(job.pending.number, &job.pending.entry, Err(Error::Write(error)))
                }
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
    /// Reads the reader's current file and has it written. An error here is one of reading: the
    /// writer records its own.
    pub(super) fn send(&self, reader: &mut dyn EntryReader, pending: PendingEntry) -> Result<()> {
        let size = pending.entry.size;
        let (mut unsent, mut later) = (Some(pending), None::<SyncSender<Piece>>);
        let mut send_piece = |piece: Piece| match (unsent.take(), &later) {
            (Some(pending), _) => {
                let channel = (!piece.is_last).then(|| mpsc::sync_channel(WAITING_PIECES));
                let rest;
                (later, rest) = channel.unzip();
                let _unfinished = self.unfinished.0.clone();
                self.jobs.send(WriteJob { pending, first: piece, rest, _unfinished }).is_ok()
            }
            (None, later) => later.as_ref().is_some_and(|later| later.send(piece).is_ok()),
        };

        let mut piece = Piece::default();
        while let Some((mut offset, mut run)) = reader.next_run()? {
            while !run.is_empty() {
                let len = piece.bytes.len();
                if len == 0 || len == PIECE || offset != piece.offset + len as u64 {
                    let bytes = Vec::with_capacity((size - offset).min(PIECE as u64) as usize);
                    let full = mem::replace(&mut piece, Piece { offset, bytes, is_last: false });
                    // A writer that has failed takes no more, and the rest need not be read.
                    if len > 0 && !send_piece(full) {
                        return Ok(());
                    }
                }
                let (taken, rest) = run.split_at(run.len().min(PIECE - piece.bytes.len()));
                piece.bytes.extend_from_slice(taken);
                (offset, run) = (offset + taken.len() as u64, rest);
            }
        }
        send_piece(Piece { is_last: true, ..piece });
        Ok(())
    }

    /// Waits until every file that was sent has its name, or has failed.
    pub(super) fn wait(&mut self) {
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
    job: &mut WriteJob,
    outputs: &Outputs,
    tally: &Tally,
) -> io::Result<Option<(NewFile, Option<Temporary>)>> {
    let PendingEntry { entry, path, supersedes, .. } = &job.pending;
    let hidden = supersedes.then(|| Temporary::new(job.pending.folder(), "", |_| Ok(())));
    let hidden = hidden.transpose()?.map(|((), hidden)| hidden);
    let path = hidden.as_ref().map_or(path.as_path(), Temporary::path);
    let mut file = outputs.create(path, output::PRIVATE)?;
    let rest = job.rest.take().into_iter().flatten();
    for piece in [mem::take(&mut job.first)].into_iter().chain(rest) {
        file.skip(piece.offset - file.written());
        file.write_all(&piece.bytes).map_err(Fault::Write)?;
        if piece.is_last {
            file.skip(entry.size - file.written());
            tally.set_owner(entry, |owner| os::set_owner(file.file(), owner));
            // A disk that has no modes refuses, and the data is worth more than its mode.
            _ = os::set_mode(file.file(), entry.mode & 0o777);
            entry.time().into_iter().for_each(|time| file.set_modified(time));
            return Ok(Some((file, hidden)));
        }
    }
    Ok(None)
}
