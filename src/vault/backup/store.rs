//! Sharing out the files that have to be read, and noting in the draft what has become of them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use std::{io, mem, thread};

use super::draft::{Base, Draft, Limited};
use super::relatives::{KnownPieces, Relatives, family, start_of};
use super::source_file::SourceFile;
use super::sources::Sources;
use super::worker::Worker;
use super::{Command, EarlierCopy, Event, OnEvent, Sizes};
use crate::entries::Entry;
use crate::parity::Percent;
use crate::sync::{lock, thread_count};
use crate::vault::text::Kind;
use crate::vault::version::{
    Body, Contents, Counts, Digest, Head, Id, Item, Pack, Run, Stat, State, Version, VersionId,
};
use crate::vault::{Cause, Error, Result, Vault};
use crate::{CompressionLevel, output};

/// Each pack has a pipeline of its own, so a few keep a disk busy.
const USEFUL_THREADS: usize = 4;
const DESCRIPTORS_PER_THREAD: usize = 16;

/// Opening a file takes about as long as reading this many bytes.
const COST_OF_OPENING: u64 = 4096;

/// Once less than this much of a pack is in use, the rest is stored again.
const REPACK_BELOW_PERCENT: u64 = 25;

/// A checkpoint lists all that has been stored, so it is only worth writing after this many bytes
/// for each item.
const CHECKPOINT_BYTES_PER_ITEM: u64 = 4096;

/// Fills in a draft's files. An `index` is that of an item in the draft.
pub(super) struct Store<'a> {
    pub vault: &'a Vault,
    pub sources: &'a Sources,
    pub sizes: Sizes,
    pub level: Option<CompressionLevel>,
    pub parity: Option<Percent>,
    pub on_event: OnEvent<'a>,
    bases: &'a [Base],
    parent: Option<&'a Base>,
    /// For each base, once a file has to be read.
    relatives: Vec<Relatives<'a>>,
    /// For each pack of the bases, whether files that are read may be put together from it.
    is_usable: Vec<bool>,
    /// Whether the files that are being read have sound copies already, so that failing is no loss.
    is_repacking: bool,
    shared: Mutex<Shared>,
}

/// What the threads change.
struct Shared {
    draft: Draft,
    /// The items whose bytes this run has packed, under the start of their digests.
    packed: HashMap<[u8; 8], u32>,
    /// The sizes of the large ones among them.
    packed_sizes: HashSet<u64>,
    failed: BTreeSet<u32>,
    /// The bytes of the packs that have been written.
    written: u64,
    written_by_checkpoint: u64,
    /// The bytes of the files that are waiting or being read.
    left: u64,
    /// The cost, in bytes, of reading the files that turned out to be stored already.
    reread: u64,
    /// What has stopped the run.
    error: Option<Error>,
}

/// The file that was really read, which may not be the one that was scanned.
pub(super) struct Reading {
    pub stat: Stat,
    pub digest: Digest,
    pub state: State,
    /// See [`SourceFile::access`].
    pub access: Option<Entry>,
}

/// The steps of a backup.
impl<'a> Store<'a> {
    pub(super) fn new(
        vault: &'a Vault,
        sources: &'a Sources,
        draft: Draft,
        bases: &'a [Base],
        sizes: Sizes,
        on_event: OnEvent<'a>,
    ) -> Self {
        Self {
            vault,
            sources,
            sizes,
            level: draft.version.head.level.and_then(|level| CompressionLevel::new(level).ok()),
            parity: None,
            on_event,
            bases,
            parent: bases.iter().find(|base| base.is_parent),
            relatives: Vec::new(),
            is_usable: draft.is_sound.clone(),
            is_repacking: false,
            shared: Mutex::new(Shared {
                draft,
                packed: HashMap::new(),
                packed_sizes: HashSet::new(),
                failed: BTreeSet::new(),
                written: 0,
                written_by_checkpoint: 0,
                left: 0,
                reread: 0,
                error: None,
            }),
        }
    }

    pub(super) fn version(&mut self) -> &Version {
        &self.shared().draft.version
    }

    pub(super) fn reread(&mut self) -> u64 {
        self.shared().reread
    }

    /// The version, and the bytes of the packs that were written for it.
    pub(super) fn finish(self) -> (Version, u64) {
        let shared = self.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        (shared.draft.version, shared.written)
    }

    /// Gives every unread file its contents, or else the parent's stale ones, or else removes it.
    pub(super) fn store_changes(&mut self, command: Option<&Command>) -> Result<()> {
        let files = self.select(|_, item| item.is_unread());
        if !files.is_empty() || command.is_some() {
            self.prepare()?;
            if let Some(parent) = self.parent {
                self.stop_using(&mostly_unused_packs(&parent.version));
            }
        }
        if let Some(command) = command {
            self.store_command(command)?;
        }
        self.store(files)?;

        let parent = self.parent;
        let Shared { draft, failed, .. } = self.shared();
        let settled = replace_failed_files(draft, failed, parent);
        if let Some(parent) = parent {
            draft.find_sound_copies(&parent.version);
        }
        // The indices that these hold have moved.
        if !mem::take(failed).is_empty() {
            self.shared().packed.clear();
        }
        self.within_limits(settled)
    }

    /// Stores again what little is still used of some packs, so that a prune can remove them. A file
    /// that has just been stored is not read twice, and leaves them when it is next read.
    pub(super) fn repack(&mut self) -> Result<()> {
        let first_new_pack = self.is_usable.len();
        let is_mostly_unused = mostly_unused_packs(self.version());
        let sources = self.sources;
        let files = self.select(|version, item| {
            let Some(contents) = item.contents() else { return false };
            item.state == State::Sound
                && version.packs_of(contents).any(|pack| is_mostly_unused[pack])
                && version.packs_of(contents).all(|pack| pack < first_new_pack)
                && sources.top(version.name(item)).is_some()
        });
        if files.is_empty() {
            return Ok(());
        }
        self.prepare()?;
        self.stop_using(&is_mostly_unused);
        self.is_repacking = true;
        self.store(files)
    }

    /// For a dry run: reads only the files that may well be as they were, to see whether they are.
    pub(super) fn recognise_touched_files(&mut self) -> Result<()> {
        let Some(parent) = self.parent else { return Ok(()) };
        let files = self.select(|version, item| {
            let Some(old) = parent.version.find_file(version.name(item)) else { return false };
            item.is_unread()
                && old.stat.size == item.stat.size
                && old.stat.modified == item.stat.modified
        });
        self.relatives = vec![Relatives::new(parent)];
        for index in files {
            let recognised = match self.open(index, false) {
                Ok(file) => self.recognise(index, &file)?,
                Err(cause) => Err(cause),
            };
            if let Err(cause) = recognised {
                self.fail(index, cause);
            }
        }
        Ok(())
    }

    fn shared(&mut self) -> &mut Shared {
        self.shared.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn select(&mut self, is_wanted: impl Fn(&Version, &Item) -> bool) -> Vec<u32> {
        let version = self.version();
        let items = (0..).zip(&version.items);
        items.filter(|(_, item)| is_wanted(version, item)).map(|(index, _)| index).collect()
    }

    /// Does what a backup that reads no file has no need of.
    fn prepare(&mut self) -> Result<()> {
        if self.relatives.is_empty() {
            self.relatives = self.bases.iter().map(Relatives::new).collect();
            let latest = self.is_usable.iter().rposition(|&is_sound| is_sound);
            let latest = latest.map(|pack| self.version().packs[pack]);
            self.parity = self.vault.parity_after(latest.as_ref())?;
        }
        Ok(())
    }

    fn stop_using(&mut self, packs: &[bool]) {
        for (is_usable, is_stopped) in self.is_usable.iter_mut().zip(packs) {
            *is_usable &= !is_stopped;
        }
    }

    fn store_command(&mut self, command: &Command) -> Result<()> {
        let index = self.version().find(&command.name).expect("the scan has added it");
        thread::scope(|scope| {
            let mut worker = Worker::new(scope, self);
            worker.store_command(index as u32, command)?;
            worker.finish()
        })?;
        // Output that is as it was keeps its time, so that it is no change.
        let old = self.parent.and_then(|parent| parent.version.find_file(&command.name));
        let item = &mut self.shared().draft.version.items[index];
        if let Some(old) = old.filter(|old| old.digest() == item.digest()) {
            item.stat.modified = old.stat.modified;
        }
        Ok(())
    }

    /// Reads each file under only one of its names, unless that fails or the file has changed.
    fn store(&mut self, files: Vec<u32>) -> Result<()> {
        let draft = &self.shared().draft;
        let mut first_names = HashMap::new();
        let (first, mut others): (Vec<_>, Vec<_>) = files.into_iter().partition(|&index| {
            let link = draft.item(index).link;
            link == 0 || *first_names.entry(link).or_insert(index) == index
        });
        self.store_distinct(first)?;

        let Shared { draft, failed, .. } = self.shared();
        others.retain(|&index| {
            let item = *draft.item(index);
            let first_index = first_names[&item.link];
            let first = *draft.item(first_index);
            let is_copied = first.stat == item.stat && !failed.contains(&first_index);
            if is_copied {
                draft.version.items[index as usize] = Item { name: item.name, ..first };
            }
            !is_copied
        });
        self.store_distinct(others)
    }

    /// A large file that has the size of another may be a copy of it, so it waits until that is stored.
    fn store_distinct(&mut self, files: Vec<u32>) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let sizes = self.sizes;
        let Shared { draft, left, .. } = self.shared();
        let size = |index: &u32| draft.item(*index).stat.size;
        let bytes = files.iter().map(size).fold(0, u64::saturating_add);
        let count = files.len() as u64;
        *left = bytes;
        let mut seen = HashSet::new();
        let is_first = |index: &u32| size(index) <= sizes.member as u64 || seen.insert(size(index));
        let (first, second): (Vec<_>, Vec<_>) = files.into_iter().partition(is_first);
        let rounds = [first, second].map(|files| plan_jobs(&files, draft, sizes));
        (self.on_event)(Event::ToRead { files: count, bytes });
        rounds.into_iter().try_for_each(|jobs| self.run(jobs))
    }

    fn run(&mut self, jobs: Vec<Vec<u32>>) -> Result<()> {
        // While one thread waits for a disk, the others keep the cores busy.
        let threads = thread_count(self.vault.options.threads, USEFUL_THREADS, 1)
            .min(output::open_file_limit() / DESCRIPTORS_PER_THREAD)
            .min(jobs.len());
        let queue = Mutex::new(jobs.into_iter());
        let take_job = || lock(&queue).next();
        let store = &*self;
        let work = || {
            let worked = thread::scope(|scope| {
                let mut worker = Worker::new(scope, store);
                for index in std::iter::from_fn(take_job).flatten() {
                    let size = store.item(index).stat.size;
                    worker.store_file(index)?;
                    let mut shared = lock(&store.shared);
                    shared.left = shared.left.saturating_sub(size);
                    if shared.error.is_some() {
                        return Ok(());
                    }
                }
                worker.finish()
            });
            if let Err(error) = worked {
                lock(&store.shared).error.get_or_insert(error);
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                // If the system has no thread to give, the others do its share.
                _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        self.shared().error.take().map_or(Ok(()), Err)
    }
}

/// What the threads call.
impl Store<'_> {
    pub(super) fn item(&self, index: u32) -> Item {
        *lock(&self.shared).draft.item(index)
    }

    pub(super) fn name(&self, index: u32) -> Vec<u8> {
        lock(&self.shared).draft.name(index).into()
    }

    pub(super) fn open(&self, index: u32, has_changed: bool) -> io::Result<SourceFile> {
        let name = self.name(index);
        let top = self.sources.top(&name).ok_or(io::ErrorKind::NotFound)?;
        SourceFile::open(top, self.sources.on_disk(&name)?, self.item(index).stat, has_changed)
    }

    /// Whether a file seems to be one that is stored, moved or copied, and that its pieces might
    /// not lead to.
    pub(super) fn is_probably_stored(&self, name: &[u8], size: u64) -> bool {
        self.sizes.is_worth_cutting(size)
            && (self.relatives.iter().any(|relatives| relatives.has_size(size))
                || lock(&self.shared).packed_sizes.contains(&size))
            && self.relatives.iter().all(|relatives| relatives.namesake(name).is_none())
    }

    /// Hashes a file, and returns whether it has turned out to be stored already.
    pub(super) fn recognise(&self, index: u32, file: &SourceFile) -> Result<io::Result<bool>> {
        let on_read = |len| (self.on_event)(Event::BytesRead(len));
        let read = file
            .digest(self.vault, on_read)
            .and_then(|digest| Ok((digest, file.is_sound(self.vault, file.stat.size, digest)?)));
        match read {
            Ok((digest, true)) => {
                let access = file.access.clone();
                let reading = Reading { stat: file.stat, digest, state: State::Sound, access };
                self.reuse(index, &reading).map(Ok)
            }
            read => Ok(read.map(|_| false)),
        }
    }

    pub(super) fn known_pieces(&self, name: &[u8], stat: &Stat) -> Result<KnownPieces> {
        let mut known = KnownPieces::default();
        for relatives in &self.relatives {
            let base = relatives.base;
            for contents in relatives.of(name, stat) {
                let mut pieces = match self.vault.pieces(&base.version, contents) {
                    // Without its list, a file's pieces are only stored again.
                    Err(error) if error.is_damage() => continue,
                    pieces => pieces?,
                };
                for piece in &mut pieces {
                    piece.run = base.in_draft(piece.run);
                }
                known.add(&pieces, |piece| self.is_usable[piece.run.pack as usize]);
            }
        }
        Ok(known)
    }

    /// If a file with these bytes is stored already, points the item at it and returns `true`.
    pub(super) fn reuse(&self, index: u32, reading: &Reading) -> Result<bool> {
        let Reading { stat: Stat { size, .. }, digest, .. } = *reading;
        let shared = &mut *lock(&self.shared);
        let in_base = self.relatives.iter().find_map(|relatives| {
            let contents = relatives.find(shared.draft.name(index), size, digest)?;
            let is_usable = relatives.base.packs_of(contents).all(|pack| self.is_usable[pack]);
            if is_usable { Some((relatives.base, contents)) } else { None }
        });
        let contents = if size == 0 {
            None
        } else if let Some((base, contents)) = in_base {
            Some(self.within_limits(shared.draft.adopt(base, contents))?)
        } else if let Some(contents) = shared.find_packed(size, digest) {
            Some(contents)
        } else {
            return Ok(false);
        };
        shared.update(index, reading, contents);
        // A command is run every time, whatever a version says.
        if self.sources.top(shared.draft.name(index)).is_some() {
            shared.reread += size + COST_OF_OPENING;
        }
        Ok(true)
    }

    pub(super) fn keep_packed(
        &self,
        index: u32,
        reading: &Reading,
        runs: &[Run],
        list: Option<Run>,
    ) -> Result<()> {
        let shared = &mut *lock(&self.shared);
        let contents =
            shared.draft.version.add_contents(reading.digest, runs.iter().copied(), list);
        shared.update(index, reading, Some(self.within_limits(contents)?));
        shared.packed.insert(start_of(&reading.digest), index);
        if reading.stat.size > self.sizes.member as u64 {
            shared.packed_sizes.insert(reading.stat.size);
        }
        Ok(())
    }

    /// Has an item stand for the start of its file, until the rest has been read. Only a checkpoint
    /// shows that, as a doubtful file whose digest is zeros.
    pub(super) fn keep_start(&self, index: u32, runs: &[Run], list: Option<Run>) -> Result<()> {
        if self.is_repacking {
            return Ok(());
        }
        let version = &mut lock(&self.shared).draft.version;
        let contents = version.add_contents(Digest::default(), runs.iter().copied(), list);
        let item = &mut version.items[index as usize];
        item.body = Body::File(Some(self.within_limits(contents)?));
        item.stat.size = runs.iter().map(|run| run.len).sum();
        item.state = State::Doubtful;
        Ok(())
    }

    /// Reports a doubtful copy, and returns `true`, unless the draft has a sound one to keep instead.
    pub(super) fn accept_doubtful(&self, index: u32) -> bool {
        if !self.is_repacking {
            (self.on_event)(Event::Doubtful(&self.sources.shown(&self.name(index))));
        }
        !self.is_repacking
    }

    /// Notes and reports a file that can't be read.
    pub(super) fn fail(&self, index: u32, cause: io::Error) {
        if self.is_repacking {
            return;
        }
        let name = self.name(index);
        let mut shared = lock(&self.shared);
        shared.failed.insert(index);
        let mut earlier = EarlierCopy::None;
        if let Some(parent) = self.parent
            && let Some(old) = parent.version.find_file(&name)
        {
            earlier = shared.draft.judge_stale_copies(parent, &[*old]);
        }
        drop(shared);
        (self.on_event)(Event::Failed { path: &self.sources.shown(&name), cause, earlier });
    }

    /// Returns the index of a pack that is about to be written.
    pub(super) fn begin_pack(&self, id: Id) -> u32 {
        lock(&self.shared).draft.add_pack(Pack { id, ..Pack::default() }, false)
    }

    pub(super) fn pack_written(&self, index: u32, pack: Pack) -> Result<()> {
        let shared = &mut *lock(&self.shared);
        shared.draft.version.packs[index as usize] = pack;
        shared.draft.is_sound[index as usize] = true;
        shared.written += pack.file_size;
        self.save_checkpoint_if_due(shared)
    }

    /// Lists what is safely in packs, so that if this run is killed the next can go on from there.
    /// The steps between checkpoints grow, so that even the largest backup writes only a few dozen.
    fn save_checkpoint_if_due(&self, shared: &mut Shared) -> Result<()> {
        let Draft { version, is_sound, .. } = &shared.draft;
        let step = (self.sizes.checkpoint)
            .max(shared.written_by_checkpoint / 4)
            .max(CHECKPOINT_BYTES_PER_ITEM * version.items.len() as u64);
        let is_nearly_done = shared.left < self.sizes.checkpoint;
        if shared.written - shared.written_by_checkpoint < step || is_nearly_done {
            return Ok(());
        }
        let first_new_pack = self.parent.map_or(0, |parent| parent.version.packs.len());
        let is_saved = |item: &Item| {
            item.contents().is_some_and(|contents| {
                version.packs_of(contents).all(|pack| is_sound[pack])
                    && version.packs_of(contents).any(|pack| pack >= first_new_pack)
            })
        };
        if !version.items.iter().any(is_saved) {
            return Ok(());
        }
        shared.written_by_checkpoint = shared.written;

        let id = VersionId { number: version.head.id.number, id: self.vault.new_id()? };
        let counts = Counts { stored: shared.written, ..Counts::default() };
        let head = Head { id, counts, ..version.head.clone() };
        let includes = |item: &Item| item.is_folder() || is_saved(item);
        self.vault.write_version(Kind::Checkpoint, &head, version, includes)
    }

    fn within_limits<T>(&self, result: Limited<T>) -> Result<T> {
        result.map_err(|limit| Error::at(self.vault.folder(), Cause::Limit(limit)))
    }
}

impl Shared {
    fn find_packed(&self, size: u64, digest: Digest) -> Option<Contents> {
        let item = self.draft.item(*self.packed.get(&start_of(&digest))?);
        item.contents().copied().filter(|found| item.stat.size == size && found.digest == digest)
    }

    fn update(&mut self, index: u32, reading: &Reading, contents: Option<Contents>) {
        let mut item = *self.draft.item(index);
        if reading.stat.inode != item.stat.inode {
            item.link = 0;
        }
        if let Some(access) = &reading.access {
            item.attributes = self.draft.version.add_attributes(access.attributes.clone());
        }
        let body = Body::File(contents);
        self.draft.version.items[index as usize] =
            Item { body, stat: reading.stat, state: reading.state, ..item };
    }
}

/// Gives each file that has `failed` the parent's copy, or else lists it as missing.
fn replace_failed_files(
    draft: &mut Draft,
    failed: &BTreeSet<u32>,
    parent: Option<&Base>,
) -> Limited<()> {
    let mut gone = BTreeSet::new();
    for &index in failed {
        let name = draft.name(index).to_vec();
        match parent.and_then(|parent| Some((parent, parent.version.find_file(&name)?))) {
            Some((parent, old)) => {
                draft.version.items[index as usize] = draft.stale_copy(parent, old, old.name)?;
            }
            None => {
                draft.version.missing.insert(name);
                gone.insert(index);
            }
        }
    }
    let mut indices = 0..;
    draft.version.items.retain(|_| indices.next().is_some_and(|index| !gone.contains(&index)));
    Ok(())
}

/// Divides the files into lists, each for one thread to read in order. Large files of one family
/// stay together, since each may be much like the one before.
fn plan_jobs(files: &[u32], draft: &Draft, sizes: Sizes) -> Vec<Vec<u32>> {
    let size = |index: u32| draft.item(index).stat.size;
    let is_large = |index: u32| size(index) > sizes.member as u64;
    let mut cost = 0_u64;
    let is_same_job = |&last: &u32, &next: &u32| {
        cost = cost.saturating_add(size(last) + COST_OF_OPENING);
        let are_kin = is_large(last)
            && is_large(next)
            && family(draft.name(last)) == family(draft.name(next));
        if cost < sizes.pack / 4 || are_kin {
            return true;
        }
        cost = 0;
        false
    };
    let mut jobs: Vec<_> = files.chunk_by(is_same_job).map(Vec::from).collect();
    // A huge file that was started last would be read while the other threads had nothing to do.
    let packs = |job: &Vec<u32>| job.iter().map(|&index| size(index) / sizes.pack).max();
    jobs.sort_by_cached_key(|job| Reverse(packs(job)));
    jobs
}

/// For each of a version's packs, whether little of it is in use. Bytes that several files share
/// count once.
fn mostly_unused_packs(version: &Version) -> Vec<bool> {
    let contents = version.items.iter().filter_map(Item::contents);
    let mut runs: Vec<_> = contents.flat_map(|contents| version.data(contents)).collect();
    runs.sort_unstable();
    let mut used = vec![0; version.packs.len()];
    for same_pack in runs.chunk_by(|a, b| a.pack == b.pack) {
        let mut end = 0;
        for run in same_pack {
            used[run.pack as usize] += run.end().saturating_sub(end.max(run.offset));
            end = end.max(run.end());
        }
    }
    let threshold = |pack: &Pack| pack.bytes.saturating_mul(REPACK_BELOW_PERCENT) / 100;
    version.packs.iter().zip(used).map(|(pack, used)| used < threshold(pack)).collect()
}
