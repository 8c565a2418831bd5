//! Two machines change their folders, back up, are killed, prune and change the keys at random. Every
//! version that is kept must then restore exactly.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Snapshot, back_up_until, new_key, noise, prune_later, restore, snapshot};
use crate::vault::{OpenOptions, Settings, Vault, VersionId, unlock_any, verify};
use crate::{CompressionLevel, Key, Keyring, Result};

#[derive(Clone, Debug)]
enum Step {
    Change(Change),
    /// With the bytes after which it is killed.
    BackUp(u64),
    /// Both back up before either sees what the other has done.
    BackUpTogether,
    /// With a bit for each number to keep, the days that have passed, and `--now`.
    Prune(u64, i64, bool),
    /// With whether the old key files are then merged back.
    ReplaceKey(bool),
    SwitchMachines,
}

#[derive(Clone, Debug)]
enum Change {
    Write(PathBuf, u8, usize),
    /// With a place in the file, the bytes to take out there, and the bytes to put in.
    Splice(PathBuf, usize, usize, usize),
    WritePastHole(PathBuf),
    CopyAndEdit(PathBuf, PathBuf),
    MakeFolder(PathBuf),
    Remove(PathBuf),
    Rename(PathBuf, PathBuf),
    HardLink(PathBuf, PathBuf),
    Symlink(PathBuf, PathBuf),
    SetModeAndTime(PathBuf, u32, u64),
}

fn change() -> impl Strategy<Value = Change> {
    let path = || {
        let names = &["a", "a.1", "a.b", "b\n\\", "c", "c/a", "c/a.1", "a/c"][..];
        prop::sample::select(names).prop_map(PathBuf::from)
    };
    let len = || prop::sample::select(&[0, 5, 1500, 9000, 19_000, 70_000][..]);
    prop_oneof![
        6 => (path(), 0..4_u8, len()).prop_map(|(path, seed, len)| Change::Write(path, seed, len)),
        10 => (path(), 0..70_000_usize, 0..3000_usize, len())
            .prop_map(|(path, at, out, new)| Change::Splice(path, at, out, new / 8)),
        1 => path().prop_map(Change::WritePastHole),
        2 => (path(), path()).prop_map(|(from, to)| Change::CopyAndEdit(from, to)),
        2 => path().prop_map(Change::MakeFolder),
        2 => path().prop_map(Change::Remove),
        3 => (path(), path()).prop_map(|(from, to)| Change::Rename(from, to)),
        2 => (path(), path()).prop_map(|(from, to)| Change::HardLink(from, to)),
        1 => (path(), path()).prop_map(|(target, path)| Change::Symlink(target, path)),
        2 => (path(), 0..0o100_u32, any::<u64>())
            .prop_map(|(path, mode, time)| Change::SetModeAndTime(path, 0o700 | mode, time >> 4)),
    ]
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        30 => change().prop_map(Step::Change),
        5 => Just(Step::BackUp(u64::MAX)),
        3 => (0..100_000_u64).prop_map(Step::BackUp),
        1 => Just(Step::BackUpTogether),
        2 => any::<(u64, bool)>().prop_map(|(keep, now)| Step::Prune(keep, (keep % 10) as i64, now)),
        1 => any::<bool>().prop_map(Step::ReplaceKey),
        1 => Just(Step::SwitchMachines),
    ]
}

/// Many of the changes fail, as when a folder is missing. What they leave is backed up all the same.
fn apply(top: &Path, change: &Change) -> std::io::Result<()> {
    match change {
        Change::Write(path, seed, len) => fs::write(top.join(path), noise(*seed, *len)),
        Change::Splice(path, at, out, new) => {
            let mut bytes = fs::read(top.join(path))?;
            let start = at % (bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + out), noise(*at as u8, *new));
            fs::write(top.join(path), bytes)
        }
        Change::WritePastHole(path) => {
            let file = File::options().write(true).open(top.join(path))?;
            file.write_all_at(b"past the hole", file.metadata()?.len() + 100_000)
        }
        Change::CopyAndEdit(from, to) => {
            fs::write(top.join(to), [b"new".to_vec(), fs::read(top.join(from))?].concat())
        }
        Change::MakeFolder(path) => fs::create_dir_all(top.join(path)),
        Change::Remove(path) => {
            fs::remove_file(top.join(path)).or(fs::remove_dir_all(top.join(path)))
        }
        Change::Rename(from, to) => fs::rename(top.join(from), top.join(to)),
        Change::HardLink(from, to) => fs::hard_link(top.join(from), top.join(to)),
        Change::Symlink(target, path) => symlink(target, top.join(path)),
        Change::SetModeAndTime(path, mode, time) => {
            let file = File::open(top.join(path))?;
            file.set_permissions(fs::Permissions::from_mode(*mode))?;
            file.set_modified(UNIX_EPOCH + Duration::from_nanos(*time))
        }
    }
}

/// Copies the files that `to` lacks, as a cloud client does.
fn merge(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from) {
        let path = entry.unwrap().into_path();
        let copy = to.join(path.strip_prefix(from).unwrap());
        if path.is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else if !copy.exists() {
            fs::copy(path, copy).unwrap();
        }
    }
}

struct World {
    scratch: tempfile::TempDir,
    folder: PathBuf,
    key: Key,
    /// 0 or 1.
    machine: usize,
    expected: BTreeMap<VersionId, Snapshot>,
    /// The vault as the last key that was dropped had opened it, and the versions that it had then.
    dropped: Option<(Arc<Vault>, Vec<VersionId>)>,
}

impl World {
    fn new(begins_in_format_1: bool) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("vault");
        let key = Key::generate().unwrap();
        let expected = BTreeMap::new();
        let mut world = Self { scratch, folder, key, machine: 0, expected, dropped: None };
        for machine in 0..2 {
            fs::create_dir_all(world.source(machine)).unwrap();
        }
        if !begins_in_format_1 {
            let settings = Settings { parity: None, level: CompressionLevel::new(1).ok() };
            let vault = Vault::new(&world.folder, settings, world.options(0)).unwrap();
            vault.create(&[new_key(&world.key)]).unwrap();
            return world;
        }

        let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
        merge(&frozen.join("vault/docs"), &world.folder);
        let key_file = fs::read_to_string(frozen.join("v1/secret.key")).unwrap();
        world.key = Key::decode(key_file.lines().last().unwrap()).unwrap();
        let vault = world.vault();
        for id in vault.versions().unwrap() {
            world.expected.insert(id, restore(&vault, id));
        }
        // This file is in an old pack, which later versions then use.
        let (.., bytes) = &world.expected.last_key_value().unwrap().1[Path::new("moved/pattern")];
        fs::write(world.source(0).join("old"), bytes).unwrap();
        world
    }

    fn source(&self, machine: usize) -> PathBuf {
        self.scratch.path().join(format!("machine-{machine}/docs"))
    }

    fn options(&self, machine: usize) -> OpenOptions {
        let state_folder = Some(self.source(machine).with_file_name("state"));
        OpenOptions { threads: 1 + machine, sync: false, state_folder, ..OpenOptions::default() }
    }

    fn open(&self, folder: &Path, machine: usize, key: &Key) -> Result<Arc<Vault>> {
        let mut keyring = Keyring::new();
        keyring.add_key(key.clone());
        let options = self.options(machine);
        let vault = Vault::open(folder, options, |headers| unlock_any(headers, &mut keyring, b""))?;
        vault.remember_versions()?;
        Ok(Arc::new(vault))
    }

    fn vault(&self) -> Arc<Vault> {
        self.open(&self.folder, self.machine, &self.key).unwrap()
    }

    fn back_up(&mut self, folder: &Path, machine: usize, limit: u64) {
        let vault = self.open(folder, machine, &self.key).unwrap();
        if let Some(summary) = back_up_until(&vault, &self.source(machine), limit) {
            vault.remember_backup(&summary).unwrap();
            let now = snapshot(&self.source(machine));
            assert!(*self.expected.entry(summary.id).or_insert(now.clone()) == now);
        }
    }

    fn replace_key(&mut self, merges_back: bool) {
        let old_files = tempfile::tempdir_in(&self.scratch).unwrap();
        merge(&self.folder.join("keys"), old_files.path());
        let vault = self.vault();
        let old_key = std::mem::replace(&mut self.key, Key::generate().unwrap());
        vault.replace_keys(&[(None, &new_key(&self.key))]).unwrap();
        if merges_back {
            merge(old_files.path(), &self.folder.join("keys"));
        }
        assert!(self.open(&self.folder, 1 - self.machine, &old_key).is_err());
        self.dropped = Some((vault, self.expected.keys().copied().collect()));
    }

    fn take(&mut self, step: &Step) {
        let folder = self.folder.clone();
        match *step {
            Step::Change(ref change) => _ = apply(&self.source(self.machine), change),
            Step::BackUp(limit) => self.back_up(&folder, self.machine, limit),
            Step::BackUpTogether => {
                let copy = tempfile::tempdir_in(&self.scratch).unwrap();
                merge(&folder, copy.path());
                self.back_up(&folder, self.machine, u64::MAX);
                self.back_up(copy.path(), 1 - self.machine, u64::MAX);
                merge(copy.path(), &folder);
            }
            Step::Prune(keep, days, now) => {
                let keeps = |number| keep >> (number % 64) & 1 == 1;
                for head in prune_later(&self.vault(), keeps, days, now).removed {
                    self.expected.remove(&head.id);
                }
            }
            Step::ReplaceKey(merges_back) => self.replace_key(merges_back),
            Step::SwitchMachines => self.machine = 1 - self.machine,
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: std::env::var("PROPTEST_CASES").map_or(8, |cases| cases.parse().unwrap()),
        max_shrink_iters: 200,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_kept_version_restores_exactly(
        begins_in_format_1: bool,
        steps in prop::collection::vec(step(), 50..100),
    ) {
        let mut world = World::new(begins_in_format_1);
        let whole = [Step::BackUp(u64::MAX)];
        for step in whole.iter().chain(&steps).chain(&whole) {
            world.take(step);
        }
        let vault = world.vault();
        prop_assert!(world.expected.keys().eq(&vault.versions().unwrap()));
        for (&id, snapshot) in &world.expected {
            prop_assert!(restore(&vault, id) == *snapshot, "version {} differs", id.number);
            if let Some((dropped, earlier)) = &world.dropped {
                prop_assert_eq!(dropped.version(id).is_ok(), earlier.contains(&id));
            }
        }
        let verdict = verify(&vault, None, drop, drop).unwrap();
        prop_assert!(verdict.damaged.is_empty(), "{:?}", verdict.damaged);
    }
}
