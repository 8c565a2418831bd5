//! Writing packs, each on a thread of its own, while their members are still being read.

use std::io::{self, Cursor, IoSlice, Read, Write};
use std::mem;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::{self, Scope, ScopedJoinHandle};

use super::store::Store;
use crate::CreateOptions;
use crate::archive::Framer;
use crate::entries::{Entry, Kind, MAX_NAME, is_too_deep};
use crate::layers::Layers;
use crate::sync::thread_count;
use crate::vault::version::{Id, Pack, Run};
use crate::vault::{Error, Result};

/// The folder in a pack that has the whole files. It is also the first member, which the carriers of
/// the index repeat.
const FILES: &str = "files";

/// Small members are handed to the pack's thread once there is this much of them.
const HANDFUL: usize = 512 << 10;

/// This many threads compress about as fast as one cuts.
const USEFUL_THREADS: usize = 4;

pub(super) enum Member {
    /// A whole file, which can be had from the pack under its name even with no version.
    File(Entry),
    Pieces,
    List,
}

/// One thread's packs. If it is dropped without [`finish`](Self::finish), the open one is given up.
pub(super) struct PackWriter<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    store: &'env Store<'env>,
    open: Option<OpenPack<'scope>>,
    /// The thread of the pack before, which may still be waiting for the disk.
    closing: Option<ScopedJoinHandle<'scope, Result<()>>>,
    /// Large buffers come back to be filled again.
    spare: (Sender<Vec<u8>>, Receiver<Vec<u8>>),
}

struct OpenPack<'scope> {
    /// Its index in the draft.
    index: u32,
    framer: Framer,
    unsent: Vec<u8>,
    members: u64,
    /// The bytes of files in it.
    bytes: u64,
    sender: SyncSender<Message>,
    thread: ScopedJoinHandle<'scope, Result<()>>,
}

enum Message {
    Plaintext(Vec<u8>),
    /// With the bytes of files in the pack.
    End(u64),
}

impl<'scope, 'env> PackWriter<'scope, 'env> {
    pub(super) fn new(scope: &'scope Scope<'scope, 'env>, store: &'env Store<'env>) -> Self {
        Self { scope, store, open: None, closing: None, spare: mpsc::channel() }
    }

    /// Moves `data` into a pack, and returns where it is.
    pub(super) fn add(&mut self, member: Member, data: &mut Vec<u8>) -> Result<Run> {
        let mut pack = match self.open.take() {
            Some(pack) => pack,
            None => self.start_pack()?,
        };
        let len = data.len() as u64;
        pack.members += 1;
        if !matches!(member, Member::List) {
            pack.bytes += len;
        }
        let offset = pack.framer.begin(Entry { size: len, ..entry(member, pack.members) })?;
        pack.framer.drain_into(&mut pack.unsent);
        let is_sent = if data.len() < HANDFUL {
            pack.unsent.append(data);
            pack.unsent.len() < HANDFUL || pack.send_unsent()
        } else {
            let mut spare = self.spare.1.try_recv().unwrap_or_default();
            spare.clear();
            pack.send_unsent()
                && pack.sender.send(Message::Plaintext(mem::replace(data, spare))).is_ok()
        };
        let run = Run { pack: pack.index, offset, len };
        self.open = Some(pack);
        if !is_sent {
            // Its thread has failed, and this gives the reason.
            self.finish()?;
        } else if run.end() >= self.store.sizes.pack {
            self.end_pack()?;
        }
        Ok(run)
    }

    /// Ends the open pack, without waiting for it.
    pub(super) fn end_pack(&mut self) -> Result<()> {
        let Some(mut pack) = self.open.take() else { return Ok(()) };
        mem::take(&mut pack.framer).finish_into(&mut pack.unsent);
        if pack.send_unsent() {
            _ = pack.sender.send(Message::End(pack.bytes));
        }
        join(self.closing.replace(pack.thread))
    }

    /// Ends the open pack, and waits until all are on the disk.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.end_pack()?;
        join(self.closing.take())
    }

    fn start_pack(&self) -> Result<OpenPack<'scope>> {
        let store = self.store;
        let id = store.vault.new_id()?;
        let index = store.begin_pack(id);
        // A pack that isn't compressed is padded inside its tar, so that any release opens it.
        let mut framer = Framer::new(store.level.is_none());
        framer.begin(Entry::named(FILES.as_ref(), Kind::Folder).map_err(Error::Write)?)?;

        let (sender, receiver) = mpsc::sync_channel(2);
        let spare = self.spare.0.clone();
        let plaintext = Plaintext { receiver, spare, current: Cursor::default(), bytes: None };
        let write = move || store.pack_written(index, write_pack(store, id, plaintext)?);
        let thread =
            thread::Builder::new().spawn_scoped(self.scope, write).map_err(Error::Write)?;
        Ok(OpenPack { index, framer, unsent: Vec::new(), members: 0, bytes: 0, sender, thread })
    }
}

impl OpenPack<'_> {
    /// Returns whether the pack's thread is still there to take it.
    fn send_unsent(&mut self) -> bool {
        self.sender.send(Message::Plaintext(mem::take(&mut self.unsent))).is_ok()
    }
}

fn join(thread: Option<ScopedJoinHandle<Result<()>>>) -> Result<()> {
    let Some(thread) = thread else { return Ok(()) };
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Describes the member that is the pack's `number`th.
fn entry(member: Member, number: u64) -> Entry {
    let folder = match member {
        Member::File(file) => {
            let name = [FILES.as_bytes(), &file.name].join(&b'/');
            if name.len() < MAX_NAME && !is_too_deep(&name) {
                return Entry { name, ..file };
            }
            "pieces"
        }
        Member::Pieces => "pieces",
        Member::List => "lists",
    };
    Entry { name: format!("{folder}/{number}").into(), mode: 0o600, ..Entry::default() }
}

fn write_pack(store: &Store, id: Id, mut plaintext: Plaintext) -> Result<Pack> {
    let vault = store.vault;
    let path = vault.storage.pack_path(id);
    let level = store.level;
    let header = OnceLock::new();
    let options = CreateOptions::new(&vault.locks)
        .threads(thread_count(vault.options.threads, USEFUL_THREADS, 0))
        .compress(level)
        .pad(level.is_some())
        .keep_header(&header);

    let mut file = vault.storage.create(&path)?;
    let mut encrypt = || {
        let output = Layers::default().with_parity(store.parity).writer(&mut file)?;
        let mut counted = Counted { output, len: 0 };
        options.encrypt(&mut plaintext, &mut counted)?;
        counted.output.finish()?;
        Ok(counted.len)
    };
    let size = encrypt().map_err(|error: Error| Error::at(&path, error))?;
    let file_size = file.written();
    vault.storage.commit(file)?;
    let salt = header.get().expect("the file has been written").preamble().salt;
    Ok(Pack { id, salt, size, file_size, bytes: plaintext.bytes.unwrap_or(0) })
}

/// What a pack's thread reads. It fails if the other thread goes away without ending it.
struct Plaintext {
    receiver: Receiver<Message>,
    spare: Sender<Vec<u8>>,
    current: Cursor<Vec<u8>>,
    /// What came with the end.
    bytes: Option<u64>,
}

impl Read for Plaintext {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.current.read(buffer)?;
            if len > 0 || buffer.is_empty() || self.bytes.is_some() {
                return Ok(len);
            }
            let used = mem::take(&mut self.current).into_inner();
            if used.capacity() > 4 * HANDFUL {
                _ = self.spare.send(used);
            }
            match self.receiver.recv().map_err(|_| io::Error::other("the pack was given up"))? {
                Message::Plaintext(bytes) => self.current = Cursor::new(bytes),
                Message::End(bytes) => self.bytes = Some(bytes),
            }
        }
    }
}

/// Counts a pack's bytes inside its parity.
struct Counted<W> {
    output: W,
    len: u64,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes).inspect(|&len| self.len += len as u64)
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        self.output.write_vectored(slices).inspect(|&len| self.len += len as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
