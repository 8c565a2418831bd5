//! Backups with sizes so small that a few files make many packs, large files and checkpoints.

mod model;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{FileExt, MetadataExt, symlink};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{BackupOptions, EarlierCopy, Event, GRACE_SECONDS, OnEvent, Sizes, Summary, backup};
use crate::tree::Tree;
use crate::vault::text::Kind;
use crate::vault::{
    Body, Flaw, NewUserKey, OpenOptions, PruneOptions, Pruned, Settings, Time, Vault, VersionId,
    prune, verify,
};
use crate::{Key, Locks, Outputs, ReadAt};

const SIZES: Sizes =
    Sizes { piece: 256, member: 20_000, pack: 30_000, checkpoint: 8000, reread: 500_000 };

/// Each path, with its mode, its time, its number of links, and its bytes or its target.
type Snapshot = BTreeMap<PathBuf, (u32, i64, i64, u64, Vec<u8>)>;

struct Setting {
    _scratch: tempfile::TempDir,
    source: PathBuf,
    vault: Arc<Vault>,
}

impl Setting {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let source = scratch.path().join("source");
        fs::create_dir(&source).unwrap();
        let options = OpenOptions { threads: 1, sync: false, ..OpenOptions::default() };
        let vault =
            Vault::new(&scratch.path().join("vault"), Settings::default(), options).unwrap();
        vault.create(&[new_key(&Key::generate().unwrap())]).unwrap();
        Self { _scratch: scratch, source, vault: vault.into() }
    }

    fn write(&self, name: impl AsRef<Path>, seed: u8, len: usize) {
        fs::write(self.source.join(name), noise(seed, len)).unwrap();
    }

    fn overwrite(&self, name: &str, offset: u64, bytes: &[u8]) {
        let file = File::options().write(true).open(self.source.join(name)).unwrap();
        file.write_all_at(bytes, offset).unwrap();
    }

    fn back_up_telling(&self, on_event: OnEvent) -> Summary {
        back_up(&self.vault, &self.source, on_event)
    }

    fn back_up(&self) -> Summary {
        back_up_until(&self.vault, &self.source, u64::MAX).unwrap()
    }

    /// Keeps the versions with these numbers, as a prune `days` from now would.
    fn prune(&self, keeps: impl Fn(u64) -> bool, days: i64, is_immediate: bool) -> Pruned {
        prune_later(&self.vault, keeps, days, is_immediate)
    }

    fn restore(&self, id: VersionId) -> Snapshot {
        restore(&self.vault, id)
    }

    fn packs(&self) -> usize {
        self.vault.storage.packs().unwrap().len()
    }
}

fn new_key(key: &Key) -> NewUserKey {
    let mut locks = Locks::new();
    locks.add_key(key.clone()).unwrap();
    NewUserKey { locks: locks.into(), context: Vec::new(), label: "a key".into() }
}

/// Bytes that don't repeat, and that are the same for the same `seed`.
fn noise(seed: u8, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    blake3::Hasher::new().update(&[seed]).finalize_xof().fill(&mut bytes);
    bytes
}

fn back_up(vault: &Vault, source: &Path, on_event: OnEvent) -> Summary {
    let paths = &[source.to_owned()];
    let options = BackupOptions { paths, force: true, sizes: SIZES, ..Default::default() };
    backup(vault, &options, on_event).unwrap()
}

/// Abandons the backup once it has read more than `limit` bytes, if it gets that far.
fn back_up_until(vault: &Vault, source: &Path, limit: u64) -> Option<Summary> {
    let read = AtomicU64::new(0);
    let on_event = |event: Event| match event {
        Event::BytesRead(len) if read.fetch_add(len, Relaxed) + len > limit => {
            resume_unwind(Box::new(()))
        }
        Event::Failed { .. } | Event::Doubtful(_) => panic!("a file was not read"),
        _ => {}
    };
    let ended = catch_unwind(AssertUnwindSafe(|| back_up(vault, source, &on_event)));
    assert!(ended.is_ok() || read.into_inner() > limit);
    ended.ok()
}

fn prune_later(vault: &Vault, keeps: impl Fn(u64) -> bool, days: i64, now: bool) -> Pruned {
    let time = Time { seconds: Time::now().seconds + days * GRACE_SECONDS / 7, nanoseconds: 0 };
    let options = PruneOptions { time, is_immediate: now, is_dry_run: false };
    let choose = |heads: &[crate::vault::Head]| {
        heads.iter().map(|head| head.id).filter(|id| keeps(id.number)).collect::<BTreeSet<_>>()
    };
    prune(vault, &options, choose).unwrap()
}

/// Restores a version of one folder, and checks that reading at offsets gives the same files.
fn restore(vault: &Arc<Vault>, id: VersionId) -> Snapshot {
    let folder = tempfile::tempdir().unwrap();
    let tree = Tree::of_version(vault, id).unwrap();
    tree.restore(&folder, &Outputs::new().sync(false), |_, error| panic!("{error}")).unwrap();
    let top = fs::read_dir(&folder).unwrap().next().unwrap().unwrap();
    let restored = snapshot(&top.path());
    for (path, (.., bytes)) in restored.iter().filter(|(_, (.., links, _))| *links > 0) {
        let file = tree.file(Path::new(&top.file_name()).join(path)).unwrap();
        let start = bytes.len() / 3;
        let mut rest = vec![1; bytes.len() - start];
        crate::read_at::read_exact_at(&file, &mut rest, start as u64).unwrap();
        assert!(rest == bytes[start..] && file.size().unwrap() == bytes.len() as u64);
    }
    restored
}

fn snapshot(top: &Path) -> Snapshot {
    let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
        let (path, it) = entry.map(|it| (it.path().to_owned(), it.metadata().unwrap())).unwrap();
        let bytes = match it.file_type() {
            kind if kind.is_file() => fs::read(&path).unwrap(),
            _ => fs::read_link(&path).unwrap_or_default().into_os_string().into_encoded_bytes(),
        };
        let links = if it.is_file() { it.nlink() } else { 0 };
        (
            path.strip_prefix(top).unwrap().into(),
            (it.mode(), it.mtime(), it.mtime_nsec(), links, bytes),
        )
    };
    walkdir::WalkDir::new(top).into_iter().map(describe).collect()
}

#[test]
fn the_same_bytes_are_stored_once_under_any_names() {
    let t = Setting::new();
    for (name, len) in [("a", 100), ("b", 100), ("big", 50_000), ("big-copy", 50_000), ("empty", 0)]
    {
        t.write(name, 1, len);
    }
    assert!(t.back_up().counts.stored < 70_000);

    fs::create_dir(t.source.join("d")).unwrap();
    fs::rename(t.source.join("big"), t.source.join("d/moved")).unwrap();
    t.write("a", 1, 100);
    t.write("c", 1, 100);
    let Summary { id, counts, .. } = t.back_up();
    assert_eq!((counts.added, counts.removed, counts.stored), (2, 1, 0));
    assert_eq!(t.restore(id), snapshot(&t.source));
    assert!(!t.back_up().is_new);
}

#[test]
fn only_the_pieces_that_no_relative_has_are_stored() {
    let t = Setting::new();
    let log = noise(1, 300_000);
    t.write("mail.log", 1, 300_000);
    t.write("dump-2026-03-30.sql", 2, 300_000);
    t.write("image", 3, 300_000);
    t.back_up();
    let edits: [&dyn Fn(); 4] = [
        &|| t.overwrite("image", 150_000, b"changed"),
        &|| {
            let dump = noise(2, 300_000);
            let inserted = [&dump[..1000], b"a new row", &dump[1000..]].concat();
            fs::write(t.source.join("dump-2026-03-31.sql"), inserted).unwrap();
        },
        // Only its inode says what this one was.
        &|| {
            t.overwrite("mail.log", 300_000, b"one more line");
            fs::rename(t.source.join("mail.log"), t.source.join("old")).unwrap();
        },
        &|| fs::write(t.source.join("old.1"), &log[50_000..]).unwrap(),
    ];
    for edit in edits {
        edit();
        let summary = t.back_up();
        assert!((1..40_000).contains(&summary.counts.stored), "{}", summary.counts.stored);
        assert_eq!(t.restore(summary.id), snapshot(&t.source));
    }
}

#[test]
fn a_file_that_is_spread_over_too_many_packs_is_gathered() {
    let t = Setting::new();
    t.write("a", 1, 19_000);
    let mut most_packs = 0;
    for night in 0..60 {
        t.overwrite("a", 19_000 + 3000 * night, &noise(night as u8, 3000));
        let version = t.vault.version(t.back_up().id).unwrap();
        most_packs = most_packs.max(version.packs.len());
    }
    assert_eq!(most_packs, 49);
    assert_eq!(t.restore(t.back_up().id), snapshot(&t.source));
}

#[test]
fn holes_are_neither_read_nor_stored_and_their_places_count() {
    let t = Setting::new();
    let mut digests = BTreeSet::new();
    for offset in [1 << 30, 1 << 35] {
        File::create(t.source.join("image")).unwrap().set_len(1 << 40).unwrap();
        t.overwrite("image", offset, &noise(1, 65_536));
        let id = back_up_until(&t.vault, &t.source, 1 << 20).unwrap().id;
        digests.insert(t.vault.version(id).unwrap().items[1].digest());
        let mut around = [1; 8];
        let file = Tree::of_version(&t.vault, id).unwrap().file("source/image").unwrap();
        crate::read_at::read_exact_at(&file, &mut around, offset - 4).unwrap();
        assert_eq!(around[..], [vec![0; 4], noise(1, 4)].concat());
    }
    assert_eq!(digests.len(), 2);
    assert!(verify(&t.vault, None, drop, drop).unwrap().damaged.is_empty());
}

#[test]
fn a_file_that_only_grows_is_kept_as_far_as_it_was_read() {
    for len in [100, 50_000] {
        let t = Setting::new();
        t.write("log", 1, len);
        let summary = t.back_up_telling(&|event| {
            if let Event::BytesRead(_) = event {
                let mut log = File::options().append(true).open(t.source.join("log")).unwrap();
                log.write_all(b"one more line").unwrap();
            }
        });
        assert!(t.vault.version(summary.id).unwrap().flaws().is_empty());
        let (.., kept) = &t.restore(summary.id)[Path::new("log")];
        assert!(kept.len() >= len && fs::read(t.source.join("log")).unwrap().starts_with(kept));
    }
}

#[test]
fn a_file_that_keeps_changing_is_doubtful_and_its_last_sound_copy_outlives_a_prune() {
    for (len, grows) in [(100, false), (50_000, false), (50_000, true)] {
        let t = Setting::new();
        t.write("a", 1, len);
        let sound = t.back_up().id;
        let writes = AtomicU64::new(0);
        for _ in 0..2 {
            t.overwrite("a", 0, b"x");
            let summary = t.back_up_telling(&|event| {
                if let Event::BytesRead(_) = event {
                    let count = writes.fetch_add(1, Relaxed);
                    t.overwrite("a", len as u64 - 8, &count.to_le_bytes());
                    t.overwrite("a", len as u64 + count, if grows { b"x" } else { b"" });
                }
            });
            let flaws = t.vault.version(summary.id).unwrap().flaws();
            assert_eq!(flaws, [(b"source/a".to_vec(), Flaw::Doubtful(Some(sound)))]);
        }
        assert_eq!(t.prune(|_| false, 0, true).last_sound, [(sound, b"source/a".to_vec())]);
        assert_eq!(t.restore(sound)[Path::new("a")].4, noise(1, len));
        assert_eq!(t.restore(t.back_up().id), snapshot(&t.source));
        assert_eq!(t.prune(|_| false, 0, true).kept.len(), 1);
    }
}

#[test]
fn a_file_that_changes_once_is_read_again() {
    let t = Setting::new();
    t.write("a", 1, 300_000);
    let reads = AtomicU64::new(0);
    let summary = t.back_up_telling(&|event| match event {
        Event::BytesRead(_) if reads.fetch_add(1, Relaxed) == 0 => t.overwrite("a", 9000, b"new"),
        _ => {}
    });
    assert!(summary.counts.doubtful == 0 && summary.counts.stored < 400_000);
    assert_eq!(t.restore(summary.id), snapshot(&t.source));
}

#[test]
fn runs_that_give_other_bytes_are_noticed_in_a_restore_and_in_any_version() {
    let t = Setting::new();
    t.write("a", 1, 100_000);
    let first = t.back_up().id;
    t.overwrite("a", 50_000, b"changed");
    t.back_up();

    // The forged version 1 has its old list, and one run that starts a byte late.
    let mut version = t.vault.version(first).unwrap();
    let contents = *version.items[1].contents().unwrap();
    let mut runs = version.runs(&contents).to_vec();
    runs[2].offset += 1;
    let forged = version.add_contents(contents.digest, runs, version.list(&contents)).unwrap();
    version.items[1].body = Body::File(Some(forged));
    fs::remove_file(t.vault.storage.version_path(first)).unwrap();
    t.vault.write_version(Kind::Version, &version.head, &version, |_| true).unwrap();

    let verdict = verify(&t.vault, None, drop, drop).unwrap();
    assert_eq!(verdict.lost_files, [(b"source/a".to_vec(), vec![first])].into());
    assert!(verdict.damaged[0].to_string().contains("has been altered since version 2"));
    let folder = tempfile::tempdir().unwrap();
    let tree = Tree::of_version(&t.vault, first).unwrap();
    tree.restore(&folder, &Outputs::new(), |_, error| assert!(error.is_damage())).unwrap();
    assert!(!folder.path().join("source/a").exists());
}

#[test]
fn a_copy_in_a_missing_pack_is_not_called_good() {
    let (t, failures) = (Setting::new(), AtomicU64::new(0));
    t.write("a", 1, 100);
    t.back_up();
    fs::remove_dir_all(t.vault.folder().join("packs")).unwrap();
    t.back_up_telling(&|event| match event {
        Event::ToRead { .. } => fs::remove_file(t.source.join("a")).unwrap(),
        Event::Failed { earlier: EarlierCopy::InBadPack, .. } => _ = failures.fetch_add(1, Relaxed),
        _ => {}
    });
    assert_eq!(failures.into_inner(), 1);
}

#[test]
fn new_inodes_are_worth_a_version_only_if_they_spare_much_reading() {
    for (len, is_new) in [(100, false), (600_000, true)] {
        let t = Setting::new();
        t.write("a", 1, len);
        t.back_up();
        let times =
            ["", "a"].map(|it| fs::metadata(t.source.join(it)).unwrap().modified().unwrap());
        t.write("b", 1, len);
        fs::rename(t.source.join("b"), t.source.join("a")).unwrap();
        for (name, time) in ["", "a"].into_iter().zip(times) {
            File::open(t.source.join(name)).unwrap().set_modified(time).unwrap();
        }
        let Summary { is_new: was_written, counts, .. } = t.back_up();
        assert_eq!((was_written, counts.changed, counts.stored), (is_new, 0, 0));
    }
}

#[test]
fn a_folder_that_becomes_a_symlink_after_the_scan_is_not_followed() {
    let (t, failures) = (Setting::new(), AtomicU64::new(0));
    for folder in ["d", "../elsewhere"] {
        fs::create_dir(t.source.join(folder)).unwrap();
        t.write(format!("{folder}/a"), 1, 10);
    }
    let summary = t.back_up_telling(&|event| match event {
        Event::ToRead { .. } => {
            fs::rename(t.source.join("d"), t.source.join("../d")).unwrap();
            symlink("../elsewhere", t.source.join("d")).unwrap();
        }
        Event::Failed { .. } => _ = failures.fetch_add(1, Relaxed),
        _ => {}
    });
    assert_eq!((failures.into_inner(), summary.counts.files), (1, 0));
}

#[test]
fn a_backup_that_is_abandoned_goes_on_from_its_checkpoint() {
    // It is abandoned between files, and in the middle of one.
    for (files, len) in [(60, 19_000), (1, 1_140_000)] {
        let t = Setting::new();
        t.back_up();
        (0..files).for_each(|i| t.write(format!("{i}"), i, len));
        assert!(back_up_until(&t.vault, &t.source, 1_100_000).is_none());
        assert_eq!(t.vault.versions().unwrap().len(), 1);
        assert!(t.prune(|_| true, 1, false).waiting < 700_000);

        let Summary { id, counts, .. } = t.back_up();
        assert!(id.number == 2 && counts.stored < 700_000, "{}", counts.stored);
        t.prune(|_| true, 0, true);
        assert!(t.vault.storage.checkpoints().unwrap().is_empty());
        assert_eq!(t.restore(id), snapshot(&t.source));
    }
}

#[test]
fn a_pack_that_is_little_used_drains_and_goes_a_week_after_it_is_marked() {
    let t = Setting::new();
    t.write("big", 1, 10_000);
    t.write("small", 2, 100);
    t.back_up();
    fs::remove_file(t.source.join("big")).unwrap();
    let id = t.back_up().id;
    for (days, frees, packs) in [(0, false, 2), (6, false, 2), (8, true, 1)] {
        assert_eq!((t.prune(|_| false, days, false).freed > 0, t.packs()), (frees, packs));
    }
    assert_eq!(t.restore(id), snapshot(&t.source));
}

#[test]
fn a_prune_under_a_slow_clock_does_not_shorten_the_wait() {
    let t = Setting::new();
    t.write("a", 1, 100);
    t.back_up();
    // This pack stands for one whose version has yet to arrive from another machine.
    t.write("b", 2, 100);
    fs::remove_file(t.vault.storage.version_path(t.back_up().id)).unwrap();
    for (days, packs) in [(-1000, 2), (0, 2), (8, 1)] {
        t.prune(|_| true, days, false);
        assert_eq!(t.packs(), packs);
    }
}

#[test]
fn a_checkpoint_does_not_pass_for_a_version() {
    let t = Setting::new();
    (0..10).for_each(|i| t.write(format!("{i}"), i, 100_000));
    assert!(back_up_until(&t.vault, &t.source, 600_000).is_none());
    let storage = &t.vault.storage;
    let id = storage.checkpoints().unwrap()[0];
    fs::remove_file(storage.version_path(t.back_up().id)).unwrap();
    fs::rename(storage.checkpoint_path(id), storage.version_path(id)).unwrap();
    assert!(t.vault.version(id).is_err_and(|error| error.is_damage()));
}

#[test]
fn a_version_whose_child_was_pruned_can_still_be_pruned() {
    let t = Setting::new();
    for seed in 1..=3 {
        t.write("a", seed, 10);
        t.back_up();
    }
    assert_eq!(t.prune(|number| number == 1, 0, false).kept.len(), 2);
    let pruned = t.prune(|_| false, 0, false);
    assert_eq!((pruned.kept.len(), pruned.childless.len()), (1, 0));
    assert!(verify(&t.vault, None, drop, drop).unwrap().lost_versions.is_empty());
}
