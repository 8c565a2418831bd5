//! The threads that write files.
//!
//! One thread reads the collection from front to back, which suits a pipe, a URL and a spinning
//! disk alike. Decrypting a small file takes a fraction of the time that creating it does, so it is
//! the creating that is shared between threads. Small files go to them in bundles, since waking a
//! thread for each would cost nearly as much as writing it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{fs, mem, thread};

use super::Context;
use crate::entries::{Entry, EntryReader, Error, Result};
use crate::output::{self, Batch, Fault, NewFile, Occupant, Temporary};
use crate::sync::{lock, thread_count};

/// Together these bound the plaintext that waits in memory to about 40 MiB.
const PIECE_LEN: usize = 256 << 10;
const BUNDLE_FILES: usize = 32;
const WAITING_BUNDLES: usize = 24;
const WAITING_PIECES: usize = 4;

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

impl Piece {
    /// Whether the bytes at `offset` can be added to it.
    fn can_take(&self, offset: u64) -> bool {
        self.bytes.len() < PIECE_LEN && offset == self.offset + self.bytes.len() as u64
    }
}

struct WriteJob {
    pending: PendingEntry,
    first: Piece,
    /// The other pieces, if there are any. If they stop before the last, the file is abandoned.
    rest: Option<Receiver<Piece>>,
}

/// Files that one thread writes in turn.
struct Bundle {
    jobs: Vec<WriteJob>,
    /// Nothing is sent on this. Its receiver wakes when every bundle that holds one has been dropped.
    _unfinished: Sender<()>,
}

/// A whole file or link under a hidden name, which is to take the place of `occupant`.
pub(super) struct Replacement {
    pub hidden: Temporary,
    pub occupant: Occupant,
}

impl Replacement {
    /// Renames it to the entry's path. A key that is there is first given another name, unless this
    /// is the same key.
    pub(super) fn put_in_place(self, pending: &PendingEntry, context: &Context) -> io::Result<()> {
        let path = &pending.path;
        if self.occupant == Occupant::Key
            && let Some(aside) = output::move_key_aside(path, self.hidden.path())?
        {
            context.tally.note_moved_key(path, aside);
        }
        context.outputs.note_changed(pending.folder());
        fs::rename(self.hidden.path(), path)
    }
}

/// The reading thread's end of the writers.
pub(super) struct Writers<'a> {
    bundles: SyncSender<Bundle>,
    /// The jobs of the next bundle.
    unsent: Vec<WriteJob>,
    unfinished: (Sender<()>, Receiver<()>),
    commit_waiting: &'a dyn Fn(),
}

/// Runs `work` while other threads write the files that it sends them.
pub(super) fn with_writers<T>(
    context: &Context,
    work: impl FnOnce(Writers) -> Result<T>,
) -> Result<T> {
    let record = |pending: &PendingEntry, result: io::Result<()>| {
        context.tally.record(pending.number, &pending.entry, result.map_err(Error::Write));
    };
    let after_commit = |(pending, replacement): (_, Option<Replacement>),
                        mut result: io::Result<()>| {
        if result.is_ok()
            && let Some(replacement) = replacement
        {
            let renamed = replacement.put_in_place(&pending, context);
            result = renamed.map_err(|error| Fault::Create(error).into());
        }
        record(&pending, result);
    };
    let batch = Batch::new(context.outputs, after_commit);
    batch.expect_many();

    let (bundles, queue) = mpsc::sync_channel::<Bundle>(WAITING_BUNDLES);
    let queue = Mutex::new(queue);
    let take_bundle = || lock(&queue).recv();
    let serve = || {
        while let Ok(bundle) = take_bundle() {
            for mut job in bundle.jobs {
                match write(&mut job, context) {
                    Ok(Some((file, replacement))) => batch.push(file, (job.pending, replacement)),
                    Ok(None) => {}
                    Err(error) => record(&job.pending, Err(error)),
                }
            }
        }
    };

    // There is one more thread than cores, since one is usually waiting for a flush.
    let threads = thread_count(context.options.threads, USEFUL_THREADS, 1);
    let threads = threads.min(output::open_file_limit() / DESCRIPTORS_PER_THREAD);
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().spawn_scoped(scope, serve);
        spawn().map_err(Error::Write)?;
        for _ in 1..threads {
            // If the system has no more threads to give, the others do their share.
            _ = spawn();
        }
        work(Writers {
            bundles,
            unsent: Vec::new(),
            unfinished: mpsc::channel(),
            commit_waiting: &|| batch.drain(),
        })
    })
}

impl Writers<'_> {
    /// Reads the reader's current file and has it written. An error here is one of reading: the
    /// writer records its own.
    pub(super) fn send(
        &mut self,
        reader: &mut dyn EntryReader,
        pending: PendingEntry,
    ) -> Result<()> {
        let size = pending.entry.size;
        let mut sender = PieceSender { writers: self, unsent: Some(pending), rest: None };
        let mut piece = Piece::default();
        while let Some((mut offset, mut run)) = reader.next_run()? {
            while !run.is_empty() {
                if piece.bytes.is_empty() || !piece.can_take(offset) {
                    // A writer that has failed takes no more, and the rest need not be read.
                    if !piece.bytes.is_empty() && !sender.send(piece) {
                        return Ok(());
                    }
                    let capacity = (size - offset).min(PIECE_LEN as u64) as usize;
                    piece = Piece { offset, bytes: Vec::with_capacity(capacity), is_last: false };
                }
                let len = run.len().min(PIECE_LEN - piece.bytes.len());
                piece.bytes.extend_from_slice(&run[..len]);
                run = &run[len..];
                offset += len as u64;
            }
        }
        sender.send(Piece { is_last: true, ..piece });
        Ok(())
    }

    /// Waits until every file that was sent has its name, or has failed.
    pub(super) fn wait(&mut self) {
        self.send_bundle();
        let (sender, all_done) = mem::replace(&mut self.unfinished, mpsc::channel());
        drop(sender);
        _ = all_done.recv();
        (self.commit_waiting)();
    }

    /// A file that has more pieces to come is sent at once, so that a thread takes those.
    fn add_job(&mut self, job: WriteJob) {
        let has_more_pieces = job.rest.is_some();
        self.unsent.push(job);
        let len: usize = self.unsent.iter().map(|job| job.first.bytes.len()).sum();
        if has_more_pieces || len >= PIECE_LEN || self.unsent.len() >= BUNDLE_FILES {
            self.send_bundle();
        }
    }

    fn send_bundle(&mut self) {
        let jobs = mem::take(&mut self.unsent);
        // The queue outlives this, so sending can't fail.
        _ = self.bundles.send(Bundle { jobs, _unfinished: self.unfinished.0.clone() });
    }
}

/// Sends the pieces of one file. The first goes with the job, so a small file needs no channel.
struct PieceSender<'a, 'w> {
    writers: &'a mut Writers<'w>,
    unsent: Option<PendingEntry>,
    rest: Option<SyncSender<Piece>>,
}

impl PieceSender<'_, '_> {
    /// Returns whether the writer is still taking pieces.
    fn send(&mut self, piece: Piece) -> bool {
        let Some(pending) = self.unsent.take() else {
            return self.rest.as_ref().is_some_and(|rest| rest.send(piece).is_ok());
        };
        let mut job = WriteJob { pending, first: piece, rest: None };
        if !job.first.is_last {
            let (sender, receiver) = mpsc::sync_channel(WAITING_PIECES);
            self.rest = Some(sender);
            job.rest = Some(receiver);
        }
        self.writers.add_job(job);
        true
    }
}

/// Writes a file, which is then ready to be committed. It is `None` if the reader gave up on it.
fn write(
    job: &mut WriteJob,
    context: &Context,
) -> io::Result<Option<(NewFile, Option<Replacement>)>> {
    let (mut file, replacement) = create(&job.pending, context)?;
    let mut piece = mem::take(&mut job.first);
    let rest = job.rest.take();
    loop {
        file.skip(piece.offset - file.written());
        file.write_all(&piece.bytes).map_err(Fault::Write)?;
        if piece.is_last {
            break;
        }
        match rest.as_ref().map(Receiver::recv) {
            Some(Ok(next)) => piece = next,
            _ => return Ok(None),
        }
    }
    let PendingEntry { entry, path, .. } = &mut job.pending;
    file.skip(entry.size - file.written());
    file.end_contents()?;
    context.access.restore(entry, file.file(), path);
    if let Some(time) = entry.time() {
        file.set_modified(time);
    }
    // These can be large, and hundreds of entries wait in a batch.
    entry.attributes = None;
    Ok(Some((file, replacement)))
}

/// Starts a file. [`Outputs`](crate::Outputs) lets none replace a key or another file of the same
/// run, so one that is meant to is started under a hidden name.
fn create(pending: &PendingEntry, context: &Context) -> io::Result<(NewFile, Option<Replacement>)> {
    let mut occupant = Occupant::File;
    if !pending.supersedes {
        let file = context.outputs.create(&pending.path, output::PRIVATE)?;
        if !(file.would_replace_key() && context.options.moves_keys) {
            return Ok((file, None));
        }
        occupant = Occupant::Key;
    }
    let ((), hidden) = Temporary::new(pending.folder(), "", |_| Ok(()))?;
    let file = context.outputs.create(hidden.path(), output::PRIVATE)?;
    Ok((file, Some(Replacement { hidden, occupant })))
}
