//! The threads that write files.
//!
//! One thread reads the archive from front to back, which suits a pipe, a URL and a spinning disk
//! alike. Decrypting a small file takes a fraction of the time that making it does, so the making
//! is what is shared out.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::SystemTime;
use std::{mem, thread};

use super::ledger::Ledger;
use crate::archive::header::Header;
use crate::archive::source::Source;
use crate::archive::{Error, Member, Result, os};
use crate::output::{self, Batch, Fault, NewFile, Outputs};
use crate::sync::lock;

/// With the two limits below, this bounds the plaintext that waits in memory to about 30 MiB.
const PIECE: usize = 256 << 10;
const WAITING_FILES: usize = 64;
const WAITING_PIECES: usize = 8;

/// File systems make little use of more threads than this.
const USEFUL_THREADS: usize = 8;
const MAX_THREADS: usize = 64;

/// A run of a file's bytes.
#[derive(Default)]
struct Piece {
    offset: u64,
    bytes: Vec<u8>,
    is_last: bool,
}

struct Job {
    path: PathBuf,
    member: Member,
    modified: Option<SystemTime>,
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
    let batch = Batch::new(outputs, |member: Member, committed: io::Result<()>| {
        ledger.record(&member, committed.map_err(Error::Write));
    });
    let threads = match threads {
        // One of them is usually waiting for a flush.
        0 => thread::available_parallelism().map_or(1, usize::from).min(USEFUL_THREADS) + 1,
        _ => threads.min(MAX_THREADS),
    };
    let (jobs, queue) = mpsc::sync_channel::<Job>(WAITING_FILES);
    let queue = Mutex::new(queue);
    let take = || lock(&queue).recv();
    let serve = || {
        while let Ok(mut job) = take() {
            match write(&mut job, outputs) {
                Ok(Some(file)) => batch.push(file, mem::take(&mut job.member)),
                Ok(None) => {}
                Err(error) => ledger.record(&job.member, Err(Error::Write(error))),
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
    /// Reads the data that `file` describes and has it written to `path`, on behalf of `member`.
    /// An error here is one of reading: the writer records its own.
    pub(super) fn send(
        &self,
        source: &mut dyn Source,
        file: &Header,
        member: Member,
        path: PathBuf,
    ) -> Result<()> {
        let (mut unsent, mut later) = (Some((member, path)), None::<SyncSender<Piece>>);
        let mut hand_over = |piece: Piece| match (unsent.take(), &later) {
            (Some((member, path)), _) => {
                let channel = (!piece.is_last).then(|| mpsc::sync_channel(WAITING_PIECES));
                let rest;
                (later, rest) = channel.unzip();
                let (modified, _unfinished) = (file.modified(), self.unfinished.0.clone());
                let job = Job { path, member, modified, first: piece, rest, _unfinished };
                self.jobs.send(job).is_ok()
            }
            (None, later) => later.as_ref().is_some_and(|later| later.send(piece).is_ok()),
        };

        let mut piece = Piece::default();
        for extent in file.extents.iter().filter(|extent| extent.len > 0) {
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
fn write(job: &mut Job, outputs: &Outputs) -> io::Result<Option<NewFile>> {
    let mut file = outputs.create(&job.path, output::PRIVATE)?;
    let rest = job.rest.take().into_iter().flatten();
    for piece in [mem::take(&mut job.first)].into_iter().chain(rest) {
        file.skip(piece.offset - file.written());
        file.write_all(&piece.bytes).map_err(Fault::Write)?;
        if piece.is_last {
            file.skip(job.member.size - file.written());
            // A disk that has no modes refuses, and the data is worth more than its mode.
            _ = os::set_mode(file.file(), job.member.mode & 0o777);
            job.modified.into_iter().for_each(|time| file.set_modified(time));
            return Ok(Some(file));
        }
    }
    Ok(None)
}
