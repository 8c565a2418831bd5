//! Backups with sizes so small that a few files make many packs, large files and checkpoints.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, UNIX_EPOCH};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{BackupOptions, EarlierCopy, Event, GRACE_SECONDS, OnEvent, Sizes, Summary, backup};
use crate::tree::Tree;
use crate::vault::{
    NewWayIn, OpenOptions, PruneOptions, Pruned, Settings, Time, Vault, VersionId, prune, verify,
};
use crate::{Key, Locks, Outputs};

const SIZES: Sizes = Sizes { small_file: 20_000, pack: 30_000, checkpoint: 1, reread: 500_000 };

/// Each path, with its mode, its time, its number of links, and its bytes or its target.
type Snapshot = BTreeMap<PathBuf, (u32, i64, i64, u64, Vec<u8>)>;

struct Setting {
    scratch: tempfile::TempDir,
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
        let mut locks = Locks::new();
        locks.add_key(Key::generate().unwrap()).unwrap();
        let way = NewWayIn { locks: locks.into(), context: Vec::new(), label: "a key".into() };
        vault.create(&[way]).unwrap();
        Self { scratch, source, vault: vault.into() }
    }

    /// Writes `len` bytes, which are the same for the same `seed`.
    fn write(&self, name: impl AsRef<Path>, seed: u8, len: usize) {
        fs::write(self.source.join(name), vec![seed; len]).unwrap();
    }

    fn back_up_telling(&self, on_event: OnEvent) -> Summary {
        let excludes = Default::default();
        let options = BackupOptions { excludes, force: true, is_dry_run: false, sizes: SIZES };
        backup(&self.vault, &self.source, &options, on_event).unwrap()
    }

    fn back_up(&self) -> Summary {
        self.back_up_telling(&|event| assert!(!matches!(event, Event::Failed { .. })))
    }

    /// Abandons the backup as it is about to take its `nth` file, if it gets that far.
    fn back_up_until(&self, nth: u64) -> Option<Summary> {
        let files = AtomicU64::new(0);
        let on_event = |event: Event| match event {
            Event::FileRead if files.fetch_add(1, Relaxed) == nth => resume_unwind(Box::new(())),
            _ => {}
        };
        let ended = catch_unwind(AssertUnwindSafe(|| self.back_up_telling(&on_event)));
        assert!(ended.is_ok() || files.into_inner() > nth);
        ended.ok()
    }

    /// Keeps the versions with these numbers, as a prune `days` from now would.
    fn prune(&self, keeps: impl Fn(u64) -> bool, days: i64, is_immediate: bool) -> Pruned {
        let time = Time { seconds: Time::now().seconds + days * GRACE_SECONDS / 7, nanoseconds: 0 };
        let options = PruneOptions { time, is_immediate, is_dry_run: false };
        let choose = |heads: &[_]| {
            let ids = heads.iter().map(|head: &crate::vault::Head| head.id);
            ids.filter(|id| keeps(id.number)).collect::<BTreeSet<_>>()
        };
        prune(&self.vault, &options, choose).unwrap()
    }

    fn restore(&self, id: VersionId) -> Snapshot {
        let folder = tempfile::tempdir_in(self.scratch.path()).unwrap();
        let tree = Tree::of_version(&self.vault, id).unwrap();
        tree.restore(folder.path(), &Outputs::new().sync(false), |_, error| panic!("{error}"))
            .unwrap();
        snapshot(&folder.path().join("source"))
    }

    fn packs(&self) -> usize {
        self.vault.storage.packs().unwrap().len()
    }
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
    t.back_up();
    assert_eq!(t.packs(), 2);

    fs::create_dir(t.source.join("d")).unwrap();
    fs::rename(t.source.join("big"), t.source.join("d/moved")).unwrap();
    t.write("a", 1, 100);
    t.write("c", 1, 100);
    let Summary { id, counts, .. } = t.back_up();
    assert_eq!((counts.added, counts.removed, counts.stored, t.packs()), (2, 1, 0, 2));
    assert_eq!(t.restore(id), snapshot(&t.source));
    assert!(!t.back_up().is_new);
}

#[test]
fn a_file_that_changes_while_it_is_read_keeps_its_last_good_copy() {
    for len in [100, 50_000] {
        let t = Setting::new();
        t.write("a", 1, len);
        let good = t.restore(t.back_up().id);
        t.write("a", 2, len + 1);
        t.write("new", 3, len + 2);
        let failures = AtomicU64::new(0);
        let summary = t.back_up_telling(&|event| match event {
            Event::BytesRead(read) if read > 0 => {
                for name in ["a", "new"] {
                    let file = File::options().append(true).open(t.source.join(name)).unwrap();
                    file.set_len(file.metadata().unwrap().len() + 1).unwrap();
                }
            }
            Event::Failed { path, earlier, .. } => {
                assert_eq!(earlier == EarlierCopy::Sound, path.ends_with("a"));
                failures.fetch_add(1, Relaxed);
            }
            _ => {}
        });
        assert_eq!((failures.into_inner(), summary.counts.stale, summary.counts.files), (2, 1, 1));
        t.prune(|_| false, 0, true);
        assert_eq!(t.restore(summary.id)[Path::new("a")], good[Path::new("a")]);
        assert_eq!(t.restore(t.back_up().id), snapshot(&t.source));
    }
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
        let summary = t.back_up();
        assert_eq!((summary.is_new, summary.counts.changed, t.packs()), (is_new, 0, 1));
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
    let t = Setting::new();
    t.back_up();
    (0..10).for_each(|i| t.write(format!("{i}"), i, 100_000));
    assert!(t.back_up_until(6).is_none());
    assert_eq!((t.vault.versions().unwrap().len(), t.packs()), (1, 6));
    // Only the pack after the last checkpoint is unused.
    assert_eq!(t.prune(|_| true, 1, false).waiting / 100_000, 1);

    let id = t.back_up().id;
    assert_eq!((id.number, t.packs()), (2, 11));
    t.prune(|_| true, 0, true);
    assert_eq!((t.vault.storage.checkpoints().unwrap().len(), t.packs()), (0, 10));
    assert_eq!(t.restore(id), snapshot(&t.source));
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
    assert!(t.back_up_until(6).is_none());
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

#[derive(Clone, Debug)]
enum Step {
    Write(PathBuf, u8, usize),
    MakeFolder(PathBuf),
    Remove(PathBuf),
    Rename(PathBuf, PathBuf),
    HardLink(PathBuf, PathBuf),
    Symlink(PathBuf, PathBuf),
    SetModeAndTime(PathBuf, u32, u64),
    /// With the file at which it is abandoned.
    BackUp(u64),
    /// With a bit for each number to keep, the days that have passed, and `--now`.
    Prune(u64, i64, bool),
}

fn step() -> impl Strategy<Value = Step> {
    let path = || {
        let names = prop::sample::select(&["a", "a.b", "b\n\\", "c"][..]);
        prop::collection::vec(names, 1..3).prop_map(PathBuf::from_iter)
    };
    let len = prop::sample::select(&[0, 5, 9000, 19_000, 70_000][..]);
    prop_oneof![
        8 => (path(), 0..4_u8, len).prop_map(|(path, seed, len)| Step::Write(path, seed, len)),
        3 => path().prop_map(Step::MakeFolder),
        2 => path().prop_map(Step::Remove),
        3 => (path(), path()).prop_map(|(from, to)| Step::Rename(from, to)),
        2 => (path(), path()).prop_map(|(from, to)| Step::HardLink(from, to)),
        1 => (path(), path()).prop_map(|(target, path)| Step::Symlink(target, path)),
        2 => (path(), 0..0o100_u32, any::<u64>()).prop_map(|(path, mode, time)| {
            Step::SetModeAndTime(path, 0o700 | mode, time >> 4)
        }),
        5 => (0..5_u64).prop_map(Step::BackUp),
        1 => (any::<u64>(), 0..10_i64, any::<bool>()).prop_map(|(keep, days, now)| Step::Prune(keep, days, now)),
    ]
}

/// Many of the changes fail, as when a folder is missing. What they leave is backed up all the same.
fn change(top: &Path, step: &Step) -> std::io::Result<()> {
    match step {
        Step::Write(path, seed, len) => fs::write(top.join(path), vec![*seed; *len]),
        Step::MakeFolder(path) => fs::create_dir_all(top.join(path)),
        Step::Remove(path) => {
            fs::remove_file(top.join(path)).or(fs::remove_dir_all(top.join(path)))
        }
        Step::Rename(from, to) => fs::rename(top.join(from), top.join(to)),
        Step::HardLink(from, to) => fs::hard_link(top.join(from), top.join(to)),
        Step::Symlink(target, path) => symlink(target, top.join(path)),
        Step::SetModeAndTime(path, mode, time) => {
            let file = File::open(top.join(path))?;
            file.set_permissions(fs::Permissions::from_mode(*mode))?;
            file.set_modified(UNIX_EPOCH + Duration::from_nanos(*time))
        }
        Step::BackUp(_) | Step::Prune(..) => unreachable!(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 10,
        max_shrink_iters: 200,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_kept_version_restores_exactly(steps in prop::collection::vec(step(), 40..80)) {
        let (t, mut expected) = (Setting::new(), BTreeMap::new());
        let whole = [Step::BackUp(u64::MAX)];
        for step in whole.iter().chain(&steps).chain(&whole) {
            match *step {
                Step::BackUp(nth) => expected.extend(t.back_up_until(nth).map(|it| (it.id, snapshot(&t.source)))),
                Step::Prune(keep, days, now) => {
                    let pruned = t.prune(|number| keep >> (number % 64) & 1 == 1, days, now);
                    pruned.removed.iter().for_each(|head| _ = expected.remove(&head.id));
                }
                _ => _ = change(&t.source, step),
            }
        }
        prop_assert!(expected.keys().eq(&t.vault.versions().unwrap()));
        for (id, snapshot) in expected {
            prop_assert!(t.restore(id) == snapshot, "version {} differs", id.number);
        }
        let verdict = verify(&t.vault, None, drop, drop).unwrap();
        prop_assert!(verdict.damaged.is_empty() && verdict.lost_versions.is_empty());
    }
}
