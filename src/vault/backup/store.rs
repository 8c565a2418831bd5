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
use super::{Base, Draft, EarlierCopy, Event, Sizes, Tell, on_disk, stale_copy};
use crate::output::{self, NewFile};
use crate::parity::Percent;
use crate::sync::{lock, thread_count};
use crate::vault::version::{
    Body, Contents, Counts, Digest, Head, Item, Pack, Stat, Version, VersionId,
};
use crate::vault::{Cause, Error, Result, Vault};

/// Each pack has a pipeline of its own, so a few keep a disk busy.
const USEFUL_THREADS: usize = 4;
const DESCRIPTORS_PER_THREAD: usize = 8;

/// What a small file's header and padding add to a pack, on average.
const OVERHEAD: u64 = 768;

/// Opening a file takes about as long as reading this many bytes.
const COST_OF_OPENING: u64 = 4096;

/// A pack is drained once less than one part in this many is in use.
const LITTLE: u64 = 4;

/// A checkpoint lists all that has been stored, so it is only worth writing after this many bytes
/// for each item.
const CHECKPOINT_BYTES_PER_ITEM: u64 = 4096;

pub(super) struct Store<'a> {
    vault: &'a Vault,
    source: &'a Path,
    parent: Option<&'a Base>,
    /// Each base, and its files in sound packs in the order of their sizes and then their digests.
    stored: Vec<(&'a Base, Vec<u32>)>,
    sizes: Sizes,
    parity: Option<Percent>,
    tell: Tell<'a>,
    /// Whether the files that are being read have sound copies already, so that failing is no loss.
    is_draining: bool,
    shared: Mutex<Shared>,
}

struct Shared {
    draft: Draft,
    /// The items whose bytes this run has packed, under the first eight bytes of their digests.
    packed: HashMap<[u8; 8], u32>,
    failed: BTreeSet<u32>,
    /// The bytes of the packs that have been written, in all and by the last checkpoint.
    written: u64,
    checkpointed: u64,
    /// The bytes of the files that are waiting or being read.
    left: u64,
    /// The cost, in bytes, of reading the files that turned out to be stored already.
    reread: u64,
    /// What has stopped the run.
    error: Option<Error>,
}

impl<'a> Store<'a> {
    pub(super) fn new(
        vault: &'a Vault,
        source: &'a Path,
        draft: Draft,
        bases: &'a [Base],
        parent: Option<&'a Base>,
        sizes: Sizes,
        tell: Tell<'a>,
    ) -> Self {
        let index = |base: &'a Base| {
            let items = &base.version.items;
            let is_sound =
                |&i: &u32| items[i as usize].contents().is_some_and(|it| draft.has(base, it));
            let mut files: Vec<_> = (0..items.len() as u32).filter(is_sound).collect();
            files.sort_unstable_by_key(|&i| size_and_digest(&items[i as usize]));
            (base, files)
        };
        let has_work = draft.version.items.iter().any(Item::is_unread);
        let stored = bases.iter().filter(|_| has_work).map(index).collect();
        let mut packs = draft.version.packs.iter().zip(&draft.is_sound);
        let parity =
            vault.parity_after(packs.rfind(|(_, is_sound)| **is_sound).map(|(pack, _)| pack));
        let shared = Mutex::new(Shared {
            draft,
            packed: HashMap::new(),
            failed: BTreeSet::new(),
            written: 0,
            checkpointed: 0,
            left: 0,
            reread: 0,
            error: None,
        });
        Self { vault, source, parent, stored, sizes, parity, tell, is_draining: false, shared }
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
            let (item, first) = (items[index], items[items[index].link as usize]);
            if item.is_unread() && item.link != 0 && first.link == item.link {
                items[index] = Item { name: item.name, ..first };
            }
        }
        // What is left is the other names of files that failed or were replaced.
        let failed = self.shared().failed.clone();
        let files = self.select(|index, item| item.is_unread() && !failed.contains(&index));
        self.store(&files)?;

        let (parent, Shared { draft, failed, .. }) = (self.parent, self.shared());
        for &index in &*failed {
            let item = draft.version.items[index as usize];
            if let Some(old) = earlier_copy(parent, draft.version.path(&item)) {
                draft.version.items[index as usize] = stale_copy(old, item.name);
            }
        }
        draft.version.items.retain(|item| !item.is_unread());
        Ok(())
    }

    /// Stores again what little is still used of some packs, so that a prune can remove them.
    pub(super) fn drain_packs(&mut self) -> Result<()> {
        let version = self.version();
        let place = |item: &Item| item.contents().map(|it| (it.pack, it.offset, item.stat.size));
        let mut places: Vec<_> = version.items.iter().filter_map(place).collect();
        places.sort_unstable();
        places.dedup();
        let mut used = vec![0_u64; version.packs.len()];
        for (pack, _, size) in places {
            used[pack as usize] = used[pack as usize].saturating_add(size);
        }
        let is_little: Vec<_> = used
            .iter()
            .zip(&version.packs)
            .map(|(&used, pack)| used < pack.bytes / LITTLE)
            .collect();
        let files = self.select(|_, item| {
            !item.is_stale && item.contents().is_some_and(|it| is_little[it.pack as usize])
        });
        (self.stored, self.is_draining) = (Vec::new(), true);
        self.store(&files)
    }

    /// For a dry run: reads only the files that may well be as they were, to see whether they are.
    pub(super) fn recognise_touched_files(&mut self) -> Result<()> {
        for index in self.select(|_, item| item.is_unread()) {
            let (parent, version) = (self.parent, self.version());
            let item = version.items[index as usize];
            let old = earlier_copy(parent, version.path(&item)).map(|old| old.stat);
            if old
                .is_some_and(|old| (old.size, old.modified) == (item.stat.size, item.stat.modified))
            {
                match self.open(index).and_then(|mut file| Ok((file.digest()?, file.stat))) {
                    Ok((digest, stat)) => {
                        _ = self.reuse(&mut lock(&self.shared), index, stat, digest)?
                    }
                    Err(cause) => self.fail(index, cause),
                }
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
        let (sizes, items) = (self.sizes, &self.version().items);
        let (mut jobs, mut open) = (Vec::new(), Job::default());
        for &index in files {
            let size = items[index as usize].stat.size;
            if size > sizes.small_file {
                jobs.push(Job { files: vec![index], bytes: size, is_large: true });
                continue;
            }
            open.files.push(index);
            open.bytes += size;
            if open.bytes + OVERHEAD * open.files.len() as u64 >= sizes.pack {
                jobs.push(std::mem::take(&mut open));
            }
        }
        jobs.extend((!open.files.is_empty()).then_some(open));
        if jobs.is_empty() {
            return Ok(());
        }
        let bytes = jobs.iter().map(|job| job.bytes).fold(0, u64::saturating_add);
        self.shared().left = bytes;
        (self.tell)(Event::ToRead { files: files.len() as u64, bytes });

        // While one thread waits for its pack to reach the disk, the others keep the cores busy.
        let threads = thread_count(self.vault.options.threads, USEFUL_THREADS, 1);
        let threads =
            threads.min(output::open_file_limit() / DESCRIPTORS_PER_THREAD).min(jobs.len());
        let (queue, store) = (Mutex::new(jobs.into_iter()), &*self);
        let next = || lock(&queue).next().filter(|_| lock(&store.shared).error.is_none());
        let work = || {
            while let Some(job) = next() {
                if let Err(error) = store.run(&job) {
                    lock(&store.shared).error.get_or_insert(error);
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
        let (id, mut shared) = (self.vault.new_id()?, lock(&self.shared));
        let pack = shared.draft.version.packs.len() as u32;
        shared.draft.version.packs.push(Pack { id, ..Pack::default() });
        shared.draft.is_sound.push(false);
        let top = member(&shared.draft.version, 0, shared.draft.version.items[0].stat);
        drop(shared);

        let path = self.vault.layout.pack(id);
        let tar = Tar::new(top, self.vault.settings().level.is_none());
        let tar = tar.map_err(|error| Error::read(self.source, error))?;
        let file = match job.is_large {
            true => self.pack_large(job.files[0], pack, &path, tar)?,
            false => self.pack_small(&job.files, pack, &path, tar)?,
        };
        let written =
            file.map(|file| self.vault.commit(file).and_then(|()| self.vault.measure_pack(id)));
        let (written, mut shared) = (written.transpose()?, lock(&self.shared));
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
        let mut files = files.iter();
        let mut add_next = |tar: &mut Tar| {
            for &index in files.by_ref() {
                let data = tar.data();
                // A file that has grown since the scan is still taken, within reason.
                let read = self
                    .open(index)
                    .and_then(|file| file.read_whole(data, 2 * self.sizes.small_file));
                (self.tell)(Event::FileRead);
                let Ok((stat, digest)) = read.map_err(|cause| self.fail(index, cause)) else {
                    continue;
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
        };
        if !add_next(&mut tar)? {
            return Ok(None);
        }
        self.write_pack(path, tar, |tar| add_next(tar).map_err(|error: Error| error.into()))
            .map(Some)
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
        (self.tell)(Event::FileRead);
        let mut file = match self.open(index) {
            Ok(file) => file,
            Err(cause) => return give_up(cause),
        };
        // A file of a size that has been stored is probably that file, moved or touched.
        if self.stored.iter().any(|(base, files)| has_size(base, files, file.stat.size)) {
            match file.digest() {
                Ok(digest) if self.reuse(&mut lock(&self.shared), index, file.stat, digest)? => {
                    return Ok(None);
                }
                digest => match digest.and_then(|_| self.open(index)) {
                    Ok(again) => file = again.uncounted(),
                    Err(cause) => return give_up(cause),
                },
            }
        }

        let offset = tar.begin(member(&lock(&self.shared).draft.version, index, file.stat));
        let (offset, mut failure) =
            (offset.map_err(|error| Error::read(self.source, error))?, None);
        let written = self.write_pack(path, tar, |tar| {
            let read = file.read_some(tar.data(), CHUNK);
            read.map_err(|cause| failure.insert(cause).kind().into())
        });
        let (output, digest) = match (failure, written, file.finish()) {
            (Some(cause), ..) | (None, Ok(_), Err(cause)) => return give_up(cause),
            (None, Err(error), _) => return Err(error),
            (None, Ok(output), Ok(digest)) => (output, digest),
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
        let (mut file, input) = (self.vault.create_file(path)?, tar.into_reader(refill));
        let sealed = self.vault.pack_options(self.parity).encrypt(input, &mut file);
        sealed.map(|()| file).map_err(|error| Error::new(path, error))
    }

    /// Gives an item the contents that have this digest and returns `true`, if there are any.
    fn reuse(&self, shared: &mut Shared, index: u32, stat: Stat, digest: Digest) -> Result<bool> {
        let (draft, wanted) = (&mut shared.draft, (stat.size, Some(digest)));
        let stored = self.stored.iter().find_map(|(base, files)| {
            let item = |&i: &u32| &base.version.items[i as usize];
            let found = files.binary_search_by_key(&wanted, |i| size_and_digest(item(i))).ok()?;
            Some((base, item(&files[found]).contents()?))
        });
        let contents = match stored {
            _ if stat.size == 0 => None,
            Some((base, contents)) => {
                let name = draft.version.items[index as usize].name;
                Some(
                    draft
                        .adopt(base, contents, name)
                        .map_err(|it: Cause| Error::new(self.source, it))?,
                )
            }
            None => {
                let packed =
                    shared.packed.get(&prefix(&digest)).map(|&i| &draft.version.items[i as usize]);
                let Some(same) = packed.filter(|it| size_and_digest(it) == wanted) else {
                    return Ok(false);
                };
                same.contents().copied()
            }
        };
        shared.update(index, stat, contents);
        shared.reread += stat.size + COST_OF_OPENING;
        Ok(true)
    }

    fn open(&self, index: u32) -> io::Result<SourceFile<'_>> {
        let inode = lock(&self.shared).draft.version.items[index as usize].stat.inode;
        SourceFile::open(self.source, self.path_of(index)?, inode, &self.vault.hasher, self.tell)
    }

    fn path_of(&self, index: u32) -> io::Result<PathBuf> {
        let version = &lock(&self.shared).draft.version;
        on_disk(self.source, version.path(&version.items[index as usize]))
    }

    fn fail(&self, index: u32, cause: io::Error) {
        if self.is_draining {
            return;
        }
        let path = self.path_of(index).unwrap_or_else(|_| self.source.into());
        let mut shared = lock(&self.shared);
        shared.failed.insert(index);
        let version = &shared.draft.version;
        let earlier = earlier_copy(self.parent, version.path(&version.items[index as usize]));
        let earlier = self
            .parent
            .zip(earlier)
            .map_or(EarlierCopy::None, |(parent, item)| shared.draft.judge(parent, &[*item]));
        drop(shared);
        (self.tell)(Event::Failed { path: &path, cause, earlier });
    }

    /// Lists what is safely in packs, so that if this run is killed the next can go on from there.
    /// The steps between checkpoints grow, so that even the largest backup writes only a few dozen.
    fn save_checkpoint_if_due(&self, shared: &mut Shared) -> Result<()> {
        let Draft { version, is_sound } = &shared.draft;
        let for_items = CHECKPOINT_BYTES_PER_ITEM * version.items.len() as u64;
        let step = self.sizes.checkpoint.max(shared.checkpointed / 4).max(for_items);
        if shared.written - shared.checkpointed < step || shared.left < self.sizes.checkpoint {
            return Ok(());
        }
        shared.checkpointed = shared.written;
        let id = VersionId { id: self.vault.new_id()?, ..version.head.id };
        let counts = Counts { stored: shared.written, ..Counts::default() };
        let head = Head { id, counts, ..version.head.clone() };
        let is_new = |pack| pack >= self.parent.map_or(0, |parent| parent.version.packs.len());
        let is_saved = |it: &Contents| is_new(it.pack as usize) && is_sound[it.pack as usize];
        let includes = |item: &Item| item.is_folder() || item.contents().is_some_and(is_saved);
        self.vault.write_version(&self.vault.layout.checkpoint(id), &head, version, includes)
    }
}

impl Shared {
    fn add_packed(&mut self, index: u32, stat: Stat, digest: Digest, pack: u32, offset: u64) {
        let member = self.draft.version.items[index as usize].name;
        self.update(index, stat, Some(Contents { digest, pack, offset, member }));
        self.draft.version.packs[pack as usize].bytes += stat.size;
        self.packed.insert(prefix(&digest), index);
    }

    /// Makes an item describe the file that was really read, which may not be the one scanned.
    fn update(&mut self, index: u32, stat: Stat, contents: Option<Contents>) {
        let item = &mut self.draft.version.items[index as usize];
        let link = if stat.inode == item.stat.inode { item.link } else { 0 };
        *item = Item { body: Body::File(contents), stat, link, ..*item };
    }
}

/// The files for one pack.
#[derive(Default)]
struct Job {
    files: Vec<u32>,
    bytes: u64,
    is_large: bool,
}

/// The file or link that the parent has at a path.
fn earlier_copy<'a>(parent: Option<&'a Base>, path: &[u8]) -> Option<&'a Item> {
    let item = &parent?.version.items[parent?.version.find(path)?];
    (!item.is_folder()).then_some(item)
}

fn has_size(base: &Base, files: &[u32], size: u64) -> bool {
    files.binary_search_by_key(&size, |&i| base.version.items[i as usize].stat.size).is_ok()
}

fn size_and_digest(item: &Item) -> (u64, Option<Digest>) {
    (item.stat.size, item.contents().map(|contents| contents.digest))
}

fn prefix(digest: &Digest) -> [u8; 8] {
    std::array::from_fn(|i| digest[i])
}
