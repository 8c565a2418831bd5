//! Reading the files that have changed, and writing those that are new into packs.
//!
//! Each thread takes the files for one pack at a time. A small file is read whole and hashed before
//! any of it is packed. A large one is hashed as it is packed, alone, and its pack is thrown away if
//! it turns out to have changed or to be stored already. So each file is read once, and no pack
//! holds a doubtful one.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::source_file::{CHUNK, SourceFile};
use super::tar::{Tar, member};
use super::{Base, Draft, EarlierCopy, Event, OnEvent, Sizes, on_disk, stale_copy};
use crate::output;
use crate::parity::Percent;
use crate::sync::{lock, thread_count};
use crate::vault::storage::NewFile;
use crate::vault::version::{
    Body, Contents, Counts, Digest, Head, Item, Pack, Stat, Version, VersionId,
};
use crate::vault::{Error, Result, Vault};

/// Each pack has a pipeline of its own, so a few keep a disk busy.
const USEFUL_THREADS: usize = 4;
const DESCRIPTORS_PER_THREAD: usize = 8;

/// What a small file's header and padding add to a pack, on average.
const OVERHEAD_PER_FILE: u64 = 768;

/// Opening a file takes about as long as reading this many bytes.
const COST_OF_OPENING: u64 = 4096;

/// Once less than this much of a pack is in use, its files are stored again.
const REPACK_BELOW_PERCENT: u64 = 25;

/// A checkpoint lists all that has been stored, so it is only worth writing after this many bytes
/// for each item.
const CHECKPOINT_BYTES_PER_ITEM: u64 = 4096;

/// Fills in a draft's files. An `index` is that of an item in the draft.
pub(super) struct Store<'a> {
    vault: &'a Vault,
    source: &'a Path,
    parent: Option<&'a Base>,
    stored: Vec<StoredFiles<'a>>,
    sizes: Sizes,
    parity: Option<Percent>,
    on_event: OnEvent<'a>,
    /// Whether the files that are being read have sound copies already, so that failing is no loss.
    is_repacking: bool,
    shared: Mutex<Shared>,
}

/// What the threads change.
struct Shared {
    draft: Draft,
    /// The items whose bytes this run has packed, under the first eight bytes of their digests.
    packed: HashMap<[u8; 8], u32>,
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

/// The files for one pack.
#[derive(Default)]
struct Job {
    files: Vec<u32>,
    bytes: u64,
    is_large: bool,
}

impl<'a> Store<'a> {
    pub(super) fn new(
        vault: &'a Vault,
        source: &'a Path,
        draft: Draft,
        bases: &'a [Base],
        parent: Option<&'a Base>,
        sizes: Sizes,
        on_event: OnEvent<'a>,
    ) -> Self {
        let mut stored = Vec::new();
        if draft.version.items.iter().any(Item::is_unread) {
            stored.extend(bases.iter().map(|base| StoredFiles::new(base, &draft)));
        }
        let latest_sound_pack = draft.is_sound.iter().rposition(|&is_sound| is_sound);
        let parity = vault.parity_after(latest_sound_pack.map(|pack| &draft.version.packs[pack]));
        let shared = Mutex::new(Shared {
            draft,
            packed: HashMap::new(),
            failed: BTreeSet::new(),
            written: 0,
            written_by_checkpoint: 0,
            left: 0,
            reread: 0,
            error: None,
        });
        Self { vault, source, parent, stored, sizes, parity, on_event, is_repacking: false, shared }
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
    pub(super) fn store_changes(&mut self) -> Result<()> {
        let is_first_name = |index, item: &Item| item.link == 0 || item.link == index;
        let files = self.select(|index, item| item.is_unread() && is_first_name(index, item));
        self.store(&files)?;

        let items = &mut self.shared().draft.version.items;
        for index in 0..items.len() {
            let item = items[index];
            let first = items[item.link as usize];
            if item.is_unread() && item.link != 0 && first.stat == item.stat {
                items[index].body = first.body;
            }
        }
        // What is left is the other names of files that failed, or that changed after the scan.
        let failed = self.shared().failed.clone();
        let files = self.select(|index, item| item.is_unread() && !failed.contains(&index));
        self.store(&files)?;

        let parent = self.parent;
        let Shared { draft, failed, .. } = self.shared();
        for &index in failed.iter() {
            let item = *draft.item(index);
            if let Some(old) = earlier_copy(parent, draft.version.path(&item)) {
                draft.version.items[index as usize] = stale_copy(old, item.name);
            }
        }
        draft.version.items.retain(|item| !item.is_unread());
        Ok(())
    }

    /// Stores again what little is still used of some packs, so that a prune can remove them.
    pub(super) fn repack(&mut self) -> Result<()> {
        let version = self.version();
        let mut is_mostly_unused = Vec::new();
        for (pack, used) in version.packs.iter().zip(used_bytes(version)) {
            let threshold = pack.bytes.saturating_mul(REPACK_BELOW_PERCENT) / 100;
            is_mostly_unused.push(used < threshold);
        }
        let files = self.select(|_, item| match item.contents() {
            Some(contents) => !item.is_stale && is_mostly_unused[contents.pack as usize],
            None => false,
        });
        self.stored.clear();
        self.is_repacking = true;
        self.store(&files)
    }

    /// For a dry run: reads only the files that may well be as they were, to see whether they are.
    pub(super) fn recognise_touched_files(&mut self) -> Result<()> {
        let parent = self.parent;
        for index in self.select(|_, item| item.is_unread()) {
            let draft = &self.shared().draft;
            let item = draft.item(index);
            let Some(old) = earlier_copy(parent, draft.version.path(item)) else { continue };
            if old.stat.size != item.stat.size || old.stat.modified != item.stat.modified {
                continue;
            }
            match self.open(index).and_then(|mut file| Ok((file.stat, file.digest()?))) {
                Ok((stat, digest)) => {
                    self.reuse(&mut lock(&self.shared), index, stat, digest)?;
                }
                Err(cause) => self.fail(index, cause),
            }
        }
        Ok(())
    }

    fn shared(&mut self) -> &mut Shared {
        self.shared.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn select(&mut self, is_wanted: impl Fn(u32, &Item) -> bool) -> Vec<u32> {
        let items = (0..).zip(&self.version().items);
        items.filter(|&(index, item)| is_wanted(index, item)).map(|(index, _)| index).collect()
    }

    /// Shares the files out into packs, and those between threads.
    fn store(&mut self, files: &[u32]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let sizes = self.sizes;
        let jobs = plan_jobs(files, &self.shared().draft, sizes);
        let bytes = jobs.iter().map(|job| job.bytes).fold(0, u64::saturating_add);
        self.shared().left = bytes;
        (self.on_event)(Event::ToRead { files: files.len() as u64, bytes });

        // While one thread waits for its pack to reach the disk, the others keep the cores busy.
        let threads = thread_count(self.vault.options.threads, USEFUL_THREADS, 1)
            .min(output::open_file_limit() / DESCRIPTORS_PER_THREAD)
            .min(jobs.len());
        let queue = Mutex::new(jobs.into_iter());
        let work = || {
            while lock(&self.shared).error.is_none() {
                let Some(job) = lock(&queue).next() else { break };
                if let Err(error) = self.run(&job) {
                    lock(&self.shared).error.get_or_insert(error);
                }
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

    fn run(&self, job: &Job) -> Result<()> {
        let id = self.vault.new_id()?;
        let mut shared = lock(&self.shared);
        let pack = shared.draft.add_pack(Pack { id, ..Pack::default() }, false);
        let top = member(&shared.draft.version, 0, shared.draft.item(0).stat);
        drop(shared);

        let path = self.vault.storage.pack_path(id);
        let tar = Tar::new(top, self.vault.settings().level.is_none());
        let tar = tar.map_err(|error| Error::read(self.source, error))?;
        let file = if job.is_large {
            self.pack_large(job.files[0], pack, &path, tar)?
        } else {
            self.pack_small(&job.files, pack, &path, tar)?
        };
        let mut written = None;
        if let Some(file) = file {
            self.vault.storage.commit(file)?;
            written = Some(self.vault.measure_pack(id)?);
        }

        let mut shared = lock(&self.shared);
        shared.left = shared.left.saturating_sub(job.bytes);
        let Some(written) = written else { return Ok(()) };
        let entry = &mut shared.draft.version.packs[pack as usize];
        *entry = Pack { bytes: entry.bytes, ..written };
        shared.draft.is_sound[pack as usize] = true;
        shared.written += written.file_size;
        self.save_checkpoint_if_due(&mut shared)
    }

    /// Returns the pack, unless none of the files needs one.
    fn pack_small(
        &self,
        files: &[u32],
        pack: u32,
        path: &Path,
        mut tar: Tar,
    ) -> Result<Option<NewFile>> {
        let mut files = files.iter().copied();
        if !self.add_next_small(&mut files, pack, &mut tar)? {
            return Ok(None);
        }
        let refill = |tar: &mut Tar| Ok(self.add_next_small(&mut files, pack, tar)?);
        self.write_pack(path, tar, refill).map(Some)
    }

    /// Reads files until one has to be packed, and adds that to the tar. Returns whether there was one.
    fn add_next_small(
        &self,
        files: &mut impl Iterator<Item = u32>,
        pack: u32,
        tar: &mut Tar,
    ) -> Result<bool> {
        // A file that has grown since the scan is still taken, within reason.
        let limit = 2 * self.sizes.small_file;
        for index in files {
            let read = self.open(index).and_then(|file| file.read_whole(tar.data(), limit));
            (self.on_event)(Event::FileRead);
            let (stat, digest) = match read {
                Ok(read) => read,
                Err(cause) => {
                    self.fail(index, cause);
                    continue;
                }
            };
            let mut shared = lock(&self.shared);
            if !self.reuse(&mut shared, index, stat, digest)? {
                let offset = tar.begin(member(&shared.draft.version, index, stat));
                let offset = offset.map_err(|error| Error::read(self.source, error))?;
                shared.add_packed(index, stat, digest, pack, offset);
                return Ok(true);
            }
        }
        tar.data().clear();
        Ok(false)
    }

    /// Returns the pack, unless the file doesn't need one or can't be read.
    fn pack_large(
        &self,
        index: u32,
        pack: u32,
        path: &Path,
        mut tar: Tar,
    ) -> Result<Option<NewFile>> {
        let give_up = |cause| {
            self.fail(index, cause);
            Ok(None)
        };
        (self.on_event)(Event::FileRead);
        let mut file = match self.open(index) {
            Ok(file) => file,
            Err(cause) => return give_up(cause),
        };
        // A file of a size that has been stored is probably that file, moved or touched.
        if self.stored.iter().any(|stored| stored.has_size(file.stat.size)) {
            let digest = match file.digest() {
                Ok(digest) => digest,
                Err(cause) => return give_up(cause),
            };
            if self.reuse(&mut lock(&self.shared), index, file.stat, digest)? {
                return Ok(None);
            }
            file = match self.open(index) {
                Ok(again) => again.without_progress(),
                Err(cause) => return give_up(cause),
            };
        }

        let offset = tar.begin(member(&lock(&self.shared).draft.version, index, file.stat));
        let offset = offset.map_err(|error| Error::read(self.source, error))?;
        // A failure to read costs only this file, and a failure to write stops the backup.
        let mut read_failure = None;
        let written = self.write_pack(path, tar, |tar| {
            file.read_some(tar.data(), CHUNK).map_err(|cause| {
                let kind = cause.kind();
                read_failure = Some(cause);
                kind.into()
            })
        });
        if let Some(cause) = read_failure {
            return give_up(cause);
        }
        let output = written?;
        let digest = match file.finish() {
            Ok(digest) => digest,
            Err(cause) => return give_up(cause),
        };
        let mut shared = lock(&self.shared);
        if self.reuse(&mut shared, index, file.stat, digest)? {
            return Ok(None);
        }
        shared.add_packed(index, file.stat, digest, pack, offset);
        Ok(Some(output))
    }

    fn write_pack(
        &self,
        path: &Path,
        tar: Tar,
        refill: impl FnMut(&mut Tar) -> io::Result<bool> + Send,
    ) -> Result<NewFile> {
        let mut file = self.vault.storage.create(path)?;
        let options = self.vault.pack_options(self.parity);
        let encrypted = options.encrypt(tar.into_reader(refill), &mut file);
        encrypted.map_err(|error| Error::new(path, error))?;
        Ok(file)
    }

    /// If bytes with this digest are stored already, points the item at them and returns `true`.
    fn reuse(&self, shared: &mut Shared, index: u32, stat: Stat, digest: Digest) -> Result<bool> {
        let in_base =
            |stored: &StoredFiles<'a>| Some((stored.base, stored.find(stat.size, digest)?));
        let contents = if stat.size == 0 {
            None
        } else if let Some((base, contents)) = self.stored.iter().find_map(in_base) {
            let name = shared.draft.item(index).name;
            let adopted = shared.draft.adopt(base, contents, name);
            Some(adopted.map_err(|cause| Error::new(self.source, cause))?)
        } else if let Some(contents) = shared.find_packed(stat.size, digest) {
            Some(contents)
        } else {
            return Ok(false);
        };
        shared.update(index, stat, contents);
        shared.reread += stat.size + COST_OF_OPENING;
        Ok(true)
    }

    fn open(&self, index: u32) -> io::Result<SourceFile<'_>> {
        let path = self.path_of(index)?;
        let scanned = lock(&self.shared).draft.item(index).stat;
        SourceFile::open(self.source, path, scanned, &self.vault.hasher, self.on_event)
    }

    fn path_of(&self, index: u32) -> io::Result<PathBuf> {
        let draft = &lock(&self.shared).draft;
        on_disk(self.source, draft.version.path(draft.item(index)))
    }

    /// Notes and reports a file that can't be read.
    fn fail(&self, index: u32, cause: io::Error) {
        if self.is_repacking {
            return;
        }
        let path = self.path_of(index).unwrap_or_else(|_| self.source.into());
        let mut shared = lock(&self.shared);
        shared.failed.insert(index);
        let draft = &shared.draft;
        let old = earlier_copy(self.parent, draft.version.path(draft.item(index)));
        let earlier = match (self.parent, old) {
            (Some(parent), Some(old)) => draft.judge_stale_copies(parent, &[*old]),
            _ => EarlierCopy::None,
        };
        drop(shared);
        (self.on_event)(Event::Failed { path: &path, cause, earlier });
    }

    /// Lists what is safely in packs, so that if this run is killed the next can go on from there.
    /// The steps between checkpoints grow, so that even the largest backup writes only a few dozen.
    fn save_checkpoint_if_due(&self, shared: &mut Shared) -> Result<()> {
        let Draft { version, is_sound } = &shared.draft;
        let step = (self.sizes.checkpoint)
            .max(shared.written_by_checkpoint / 4)
            .max(CHECKPOINT_BYTES_PER_ITEM * version.items.len() as u64);
        let is_nearly_done = shared.left < self.sizes.checkpoint;
        if shared.written - shared.written_by_checkpoint < step || is_nearly_done {
            return Ok(());
        }
        shared.written_by_checkpoint = shared.written;

        let id = VersionId { number: version.head.id.number, id: self.vault.new_id()? };
        // It counts no files, so that it can't pass for a version.
        let counts = Counts { stored: shared.written, ..Counts::default() };
        let head = Head { id, counts, ..version.head.clone() };
        let first_new_pack = self.parent.map_or(0, |parent| parent.version.packs.len());
        let is_saved = |contents: &Contents| {
            let pack = contents.pack as usize;
            pack >= first_new_pack && is_sound[pack]
        };
        let includes = |item: &Item| item.is_folder() || item.contents().is_some_and(is_saved);
        self.vault.write_version(&self.vault.storage.checkpoint_path(id), &head, version, includes)
    }
}

impl Shared {
    fn add_packed(&mut self, index: u32, stat: Stat, digest: Digest, pack: u32, offset: u64) {
        let member = self.draft.item(index).name;
        self.update(index, stat, Some(Contents { digest, pack, offset, member }));
        self.draft.version.packs[pack as usize].bytes += stat.size;
        self.packed.insert(prefix(&digest), index);
    }

    fn find_packed(&self, size: u64, digest: Digest) -> Option<Contents> {
        let item = self.draft.item(*self.packed.get(&prefix(&digest))?);
        if size_and_digest(item) != (size, Some(digest)) {
            return None;
        }
        item.contents().copied()
    }

    /// Makes an item describe the file that was really read, which may not be the one scanned.
    fn update(&mut self, index: u32, stat: Stat, contents: Option<Contents>) {
        let item = &mut self.draft.version.items[index as usize];
        if stat.inode != item.stat.inode {
            item.link = 0;
        }
        item.stat = stat;
        item.body = Body::File(contents);
    }
}

/// The files that a base has in sound packs, for finding one by its bytes.
struct StoredFiles<'a> {
    base: &'a Base,
    /// The indices of the base's items, in the order of their sizes and then their digests.
    sorted: Vec<u32>,
}

impl<'a> StoredFiles<'a> {
    fn new(base: &'a Base, draft: &Draft) -> Self {
        let items = &base.version.items;
        let mut sorted = Vec::new();
        for (index, item) in (0..).zip(items) {
            if item.contents().is_some_and(|contents| draft.can_reuse(base, contents)) {
                sorted.push(index);
            }
        }
        sorted.sort_unstable_by_key(|&index| size_and_digest(&items[index as usize]));
        Self { base, sorted }
    }

    fn has_size(&self, size: u64) -> bool {
        self.sorted.binary_search_by_key(&size, |&index| self.item(index).stat.size).is_ok()
    }

    fn find(&self, size: u64, digest: Digest) -> Option<&'a Contents> {
        let key = |&index: &u32| size_and_digest(self.item(index));
        let found = self.sorted.binary_search_by_key(&(size, Some(digest)), key).ok()?;
        self.item(self.sorted[found]).contents()
    }

    fn item(&self, index: u32) -> &'a Item {
        &self.base.version.items[index as usize]
    }
}

/// Gives each large file a pack of its own, and fills others with the small files in order.
fn plan_jobs(files: &[u32], draft: &Draft, sizes: Sizes) -> Vec<Job> {
    let mut jobs = Vec::new();
    let mut open = Job::default();
    for &index in files {
        let size = draft.item(index).stat.size;
        if size > sizes.small_file {
            jobs.push(Job { files: vec![index], bytes: size, is_large: true });
            continue;
        }
        open.files.push(index);
        open.bytes += size;
        if open.bytes + OVERHEAD_PER_FILE * open.files.len() as u64 >= sizes.pack {
            jobs.push(std::mem::take(&mut open));
        }
    }
    if !open.files.is_empty() {
        jobs.push(open);
    }
    jobs
}

/// How many bytes a version uses of each of its packs. Bytes that several files share count once.
fn used_bytes(version: &Version) -> Vec<u64> {
    let mut places = Vec::new();
    for item in &version.items {
        if let Some(contents) = item.contents() {
            places.push((contents.pack, contents.offset, item.stat.size));
        }
    }
    places.sort_unstable();
    places.dedup();
    let mut used = vec![0_u64; version.packs.len()];
    for (pack, _, size) in places {
        used[pack as usize] = used[pack as usize].saturating_add(size);
    }
    used
}

/// The file or link that the parent has at a path.
fn earlier_copy<'a>(parent: Option<&'a Base>, path: &[u8]) -> Option<&'a Item> {
    let version = &parent?.version;
    let item = &version.items[version.find(path)?];
    if item.is_folder() { None } else { Some(item) }
}

fn size_and_digest(item: &Item) -> (u64, Option<Digest>) {
    (item.stat.size, item.digest())
}

fn prefix(digest: &Digest) -> [u8; 8] {
    std::array::from_fn(|i| digest[i])
}
