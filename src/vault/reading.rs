//! Reading many files of a version, one after another.
//!
//! The runs of a file that has changed for months lie in dozens of packs. So the bytes are fetched
//! in batches, each of which is filled pack by pack, while other threads fill the next few. A frame
//! that several batches need stays decoded in the vault's cache.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::pieces::FileHasher;
use super::version::{Item, Pack, Run, Version};
use super::{Error, Result, Vault};
use crate::frames::FRAME_SIZE;
use crate::output;
use crate::sync::{lock, thread_count};

/// A batch ends once it has this many bytes, or this many slices.
const BATCH: usize = 2 << 20;
const MAX_SLICES: usize = 16 << 10;

const USEFUL_THREADS: usize = 6;
/// In a store each frame costs a round trip, so this many batches are under way.
const STORE_THREADS: usize = 16;
/// Opening a pack there costs several, so this many are opened before they are needed.
const PACKS_AHEAD: usize = 8;
const DESCRIPTORS_PER_THREAD: usize = 32;

/// Reads some of a version's files, and checks their digests.
pub struct FileReader<'a> {
    vault: &'a Arc<Vault>,
    version: &'a Version,
    /// The indices of the items, in the order in which they will be read. An item's position here is
    /// its *turn*.
    order: Vec<u32>,
    threads: usize,
    /// In a store, the packs that have yet to be opened, in the order of their first use.
    unopened: VecDeque<u32>,
    opened: usize,
    /// The packs that the batches so far have used.
    reached: HashSet<u32>,
    /// Where the next batch starts.
    planned: Place,
    loading: VecDeque<JoinHandle<Batch>>,
    batch: Batch,
    next_slice: usize,
    /// The turn of the file that is being read, and the digest of what it has given so far.
    turn: usize,
    hasher: Option<FileHasher<'a>>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    turn: usize,
    /// The index of a run of that file, where that run starts in it, and how much of it is behind.
    run: usize,
    position: u64,
    done: u64,
}

#[derive(Default)]
struct Batch {
    slices: Vec<Slice>,
    /// It may be longer than the slices need.
    bytes: Vec<u8>,
}

/// What one frame has of one run.
struct Slice {
    turn: usize,
    /// Where it belongs in its file, and where it is in the batch.
    position: u64,
    start: usize,
    run: Run,
    is_loaded: bool,
}

impl<'a> FileReader<'a> {
    /// Nothing is read until a file is [started](Self::start).
    pub fn new(vault: &'a Arc<Vault>, version: &'a Version, order: Vec<u32>) -> Self {
        let mut threads = thread_count(vault.options.threads, USEFUL_THREADS, 1);
        let mut unopened = VecDeque::new();
        if vault.storage.is_in_store() {
            threads = STORE_THREADS;
            let contents =
                order.iter().filter_map(|&index| version.items[index as usize].contents());
            let packs = contents.flat_map(|contents| version.data(contents)).map(|run| run.pack);
            let mut seen = HashSet::new();
            unopened.extend(packs.filter(|&pack| seen.insert(pack)));
        }
        Self {
            vault,
            version,
            order,
            threads: threads.min(output::open_file_limit() / DESCRIPTORS_PER_THREAD).max(1),
            unopened,
            opened: 0,
            reached: HashSet::new(),
            planned: Place::default(),
            loading: VecDeque::new(),
            batch: Batch::default(),
            next_slice: 0,
            turn: 0,
            hasher: None,
        }
    }

    /// Goes on to an item, which must not come before the last one that was started.
    pub fn start(&mut self, index: u32) {
        let skipped = self.order[self.turn..].iter().position(|&next| next == index);
        self.turn += skipped.expect("files are read in their order");
        self.hasher = Some(self.vault.file_hasher());
        if self.planned.turn < self.turn {
            self.planned = Place { turn: self.turn, ..Place::default() };
        }
    }

    /// The file's next bytes, with their offset. What is left out is a hole.
    pub fn next(&mut self) -> Result<Option<(u64, &[u8])>> {
        if self.hasher.is_none() {
            return Ok(None);
        }
        if !self.find_slice()? {
            self.check_digest()?;
            return Ok(None);
        }
        let slice = &self.batch.slices[self.next_slice];
        self.next_slice += 1;
        let bytes = &mut self.batch.bytes[slice.start..][..slice.run.len as usize];
        // Reading it again gives its own error, or shows that the error was another slice's.
        if !slice.is_loaded {
            let pack = &self.version.packs[slice.run.pack as usize];
            self.vault.read_pack(pack, slice.run.offset, bytes)?;
        }
        if let Some(hasher) = &mut self.hasher {
            hasher.skip_to(slice.position);
            hasher.add(bytes);
        }
        Ok(Some((slice.position, bytes)))
    }

    fn item(&self, turn: usize) -> Option<&'a Item> {
        Some(&self.version.items[*self.order.get(turn)? as usize])
    }

    fn check_digest(&mut self) -> Result<()> {
        let Some((mut hasher, item)) = self.hasher.take().zip(self.item(self.turn)) else {
            return Ok(());
        };
        hasher.skip_to(item.stat.size);
        if item.digest().is_some_and(|digest| digest != hasher.finish()) {
            return Err(Error::DamagedVault("its bytes don't match its digest".into()));
        }
        Ok(())
    }

    /// Moves to the current file's next slice, and returns whether it has one.
    fn find_slice(&mut self) -> Result<bool> {
        loop {
            while let Some(slice) = self.batch.slices.get(self.next_slice) {
                if slice.turn >= self.turn {
                    return Ok(slice.turn == self.turn);
                }
                self.next_slice += 1;
            }
            let spare = std::mem::take(&mut self.batch).bytes;
            self.next_slice = 0;
            self.start_loading(spare)?;
            let Some(thread) = self.loading.pop_front() else { return Ok(false) };
            self.batch = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }

    fn start_loading(&mut self, mut spare: Vec<u8>) -> Result<()> {
        while self.loading.len() <= self.threads {
            let slices = self.plan_batch();
            let Some(last) = slices.last() else { break };
            let len = last.start + last.run.len as usize;
            let mut bytes = std::mem::take(&mut spare);
            if bytes.len() < len {
                bytes = vec![0; len.max(BATCH + FRAME_SIZE as usize)];
            }
            let mut indices: Vec<_> = slices.iter().map(|slice| slice.run.pack).collect();
            indices.sort_unstable();
            indices.dedup();
            self.open_packs_after(&indices);
            let packs: Vec<_> = indices.iter().map(|&i| self.version.packs[i as usize]).collect();

            let vault = self.vault.clone();
            // For a store, the many batches are connections enough.
            let threads = if vault.storage.is_in_store() { 1 } else { self.threads };
            let mut batch = Batch { slices, bytes };
            let load = move || {
                batch.load(&vault, &packs, threads);
                batch
            };
            let thread = thread::Builder::new().spawn(load).map_err(Error::Read)?;
            self.loading.push_back(thread);
        }
        Ok(())
    }

    /// Starts to open the packs that follow those which a batch has `reached`.
    fn open_packs_after(&mut self, reached: &[u32]) {
        self.reached.extend(reached);
        while self.opened < self.reached.len() + PACKS_AHEAD
            && let Some(index) = self.unopened.pop_front()
        {
            self.opened += 1;
            let vault = self.vault.clone();
            let pack = self.version.packs[index as usize];
            // After a failure, the batch opens the pack again.
            _ = thread::Builder::new().spawn(move || vault.pack(&pack)?.random().map(drop));
        }
    }

    fn plan_batch(&mut self) -> Vec<Slice> {
        let mut slices = Vec::new();
        let mut len = 0;
        let frame_of = |run: &Run| (run.pack, run.offset / FRAME_SIZE);
        while slices.len() < MAX_SLICES && len < BATCH {
            let before = self.planned;
            let Some((position, run)) = self.plan_slice() else { break };
            // If it can, it ends between frames, so that no two batches wait for the same one.
            let last = slices.last().map(|slice: &Slice| frame_of(&slice.run));
            if len >= BATCH / 2 && last != Some(frame_of(&run)) {
                self.planned = before;
                break;
            }
            let turn = self.planned.turn;
            slices.push(Slice { turn, position, start: len, run, is_loaded: false });
            len += run.len as usize;
        }
        slices
    }

    /// The next slice's place in its file, and in its pack.
    fn plan_slice(&mut self) -> Option<(u64, Run)> {
        loop {
            let contents = self.item(self.planned.turn)?.contents();
            let runs = contents.map_or(&[][..], |contents| self.version.runs(contents));
            let place = &mut self.planned;
            let Some(run) = runs.get(place.run) else {
                *place = Place { turn: place.turn + 1, ..Place::default() };
                continue;
            };
            if run.is_hole() || place.done == run.len {
                place.run += 1;
                place.position += run.len;
                place.done = 0;
                continue;
            }
            let position = place.position + place.done;
            let offset = run.offset + place.done;
            let len = (run.len - place.done).min(FRAME_SIZE - offset % FRAME_SIZE);
            place.done += len;
            return Some((position, Run { offset, len, ..*run }));
        }
    }
}

impl Batch {
    /// Fills it from its `packs`, which are in the order of their indices. Each is read from front to
    /// back, by one thread, and is given up at its first error.
    fn load(&mut self, vault: &Vault, packs: &[Pack], threads: usize) {
        let mut rest = &mut self.bytes[..];
        let mut reads = Vec::new();
        for slice in &mut self.slices {
            let room = rest.split_off_mut(..slice.run.len as usize).expect("it has room for all");
            reads.push((slice, room));
        }
        reads.sort_unstable_by_key(|(slice, _)| slice.run);
        let queue = Mutex::new(reads.chunk_by_mut(|a, b| a.0.run.pack == b.0.run.pack).zip(packs));
        let take_pack = || lock(&queue).next();
        let work = || {
            while let Some((reads, pack)) = take_pack() {
                for (slice, room) in reads {
                    if vault.read_pack(pack, slice.run.offset, room).is_err() {
                        break;
                    }
                    slice.is_loaded = true;
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads.min(packs.len()) {
                // If the system has no thread to give, the others do its share.
                _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }
}

/// Orders items as they lie in the packs, so that files which share a frame are read together.
pub fn sort_by_place(version: &Version, indices: &mut [u32]) {
    indices.sort_by_cached_key(|&index| {
        let first = version.data(version.items[index as usize].contents()?).next()?;
        Some((first.pack, first.offset))
    });
}
