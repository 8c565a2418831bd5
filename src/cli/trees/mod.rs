//! From an argument to a tree, with the run's keys.

pub mod problems;
mod warnings;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::io::{
    self,
    ErrorKind::{IsADirectory, NotFound},
};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use self::problems::{UNCONFIRMED, WRONG_INDEX, as_text, damaged};
pub use self::warnings::Warnings;
use crate::cli::input::{Encrypted, Input, Location, ReadOptions};
use crate::cli::keys::{Opener, kdf_cost};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::cli::{args, vaults};
use crate::entries::{Entry, Gap, os, tidy};
use crate::file::{BlockCache, FileOpener, read_header};
use crate::output::Stamp;
use crate::records::Decryptor;
use crate::sync::lock;
use crate::tree::{self, SUFFIX, Tree, has_encrypted_files, holds_archive};
use crate::vault::{self, At, Vault};
use crate::{Error, Header, OnDamage, Plaintext, ReadAt, Source};

/// Each wrong passphrase may cost an Argon2 run, so the search for a file that opens tries no more
/// than this many.
const MAX_WRONG_PASSPHRASES: usize = 8;
/// How far the search goes on after that for a file with a passphrase, so that a large tree still
/// starts at once.
const MAX_FILES_FOR_A_PROMPT: usize = 5000;

/// Enough for a hundred programs to have a frame each, and for thirty players.
const MOUNT_CACHE: usize = 256 << 20;
const SERVER_CACHE: usize = 64 << 20;

const MAY_BE_MISSING: &str = "is damaged, so some of its members may be missing";

/// When a file is taken for an archive, rather than for a tree of that one file.
#[derive(Clone, Copy)]
pub enum AsArchive {
    Always,
    Never,
    IfItHoldsOne,
}

/// What an argument has turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    File,
    Archive,
    Folder,
}

/// A tree, and what it takes to report its errors.
#[derive(Clone)]
pub struct OpenTree {
    pub tree: Tree,
    pub shape: Shape,
    pub location: Location,
    /// The size of the file that holds it, if that is known.
    pub stored_size: Option<u64>,
    pub opener: Arc<TreeOpener>,
    /// What a served archive was found to lack, which the user has been told.
    pub warnings: Vec<String>,
    /// What was at an archive's path before it was opened, if something else may be put there.
    stamp: Option<Stamp>,
}

/// Opens the trees of a run, and the files in them. Any thread may use it.
pub struct TreeOpener {
    plan: &'static Plan,
    pub reading: ReadOptions,
    pub warnings: Arc<Warnings>,
    opener: Opener,
    on_damage: OnDamage,
    is_mounting: bool,
    cache: Arc<BlockCache>,
    /// What was unlocked beforehand, by header, since it may have taken a PIN or a touch that can't
    /// be asked for again.
    unlocked: Mutex<HashMap<Vec<u8>, Decryptor>>,
    is_preparing: AtomicBool,
    /// The version of a vault that `--at` asks for.
    at: OnceLock<At>,
}

impl TreeOpener {
    /// For a command that goes through a tree once, and saves what it can.
    pub fn for_one_pass(
        options: &args::UnlockOptions,
        plan: &'static Plan,
    ) -> Result<Arc<Self>, Problem> {
        Self::new(options, OnDamage::Skip, plan.reading_with_progress(), plan).map(Arc::new)
    }

    /// For a command that reads any part of a tree when another program asks for it.
    pub fn for_serving(
        options: &args::UnlockOptions,
        salvages: bool,
        plan: &'static Plan,
    ) -> Result<Arc<Self>, Problem> {
        let on_damage = if salvages { OnDamage::Zeros } else { OnDamage::Fail };
        Self::new(options, on_damage, plan.reading.clone(), plan).map(Arc::new)
    }

    /// Like [`for_serving`](Self::for_serving), but reads are small, and damage fails only those
    /// that touch it, even at a file's end.
    pub fn for_mounting(
        options: &args::UnlockOptions,
        salvages: bool,
        plan: &'static Plan,
    ) -> Result<Arc<Self>, Problem> {
        let on_damage = if salvages { OnDamage::Zeros } else { OnDamage::Skip };
        let opener = Self::new(options, on_damage, plan.reading.clone(), plan)?;
        Ok(Arc::new(Self { is_mounting: true, cache: BlockCache::new(MOUNT_CACHE), ..opener }))
    }

    fn new(
        options: &args::UnlockOptions,
        on_damage: OnDamage,
        reading: ReadOptions,
        plan: &'static Plan,
    ) -> Result<Self, Problem> {
        Ok(Self {
            plan,
            reading,
            warnings: Arc::new(Warnings::new(&plan.console)),
            opener: Opener::new(options, plan)?,
            on_damage,
            is_mounting: false,
            cache: BlockCache::new(SERVER_CACHE),
            unlocked: Mutex::default(),
            is_preparing: AtomicBool::new(false),
            at: OnceLock::new(),
        })
    }

    pub fn set_at(&self, option: &args::AtOption) {
        option.at.into_iter().for_each(|at| _ = self.at.set(at));
    }

    /// Calls `prepare` on each of the run's inputs, and reports those that fail. This is the only
    /// time at which the user is asked for anything: later the terminal may be a player's.
    pub fn prepare_each<T>(&self, prepare: impl FnMut(&Location) -> Result<T, Problem>) -> Vec<T> {
        let mut prepared = Vec::new();
        self.is_preparing.store(true, Relaxed);
        for outcome in self.plan.inputs.iter().map(prepare) {
            match outcome {
                Ok(value) => prepared.push(value),
                Err(problem) => {
                    self.plan.console.report(&problem);
                    if problem.stops_the_run() {
                        return Vec::new();
                    }
                }
            }
        }
        self.opener.stop_asking();
        self.is_preparing.store(false, Relaxed);
        prepared
    }

    /// Opens what an argument names, and asks for whatever unlocks it.
    pub fn tree(
        self: &Arc<Self>,
        location: &Location,
        as_archive: AsArchive,
    ) -> Result<OpenTree, Problem> {
        if vaults::named(location).is_some() || self.at.get().is_some() {
            return self.version(location);
        }
        self.file_or_mirror(location, as_archive).map_err(|it| vaults::hint_if_at_url(location, it))
    }

    /// Opens a vault with all of its versions side by side, and reports those that can't be read.
    pub fn versions(self: &Arc<Self>, location: &Location) -> Result<OpenTree, Problem> {
        let vault = self.vault(location)?;
        vaults::warn_if_outdated(&vault, self.plan);
        let readable = |head: vault::Result<_>| head.map_err(|it| self.warnings.report(it.into()));
        let heads = vault.heads()?.into_iter().flat_map(readable).collect();
        let tree = Tree::of_versions(vault, vaults::folder_names(heads));
        let (location, opener) = (location.clone(), self.clone());
        Ok(OpenTree {
            tree,
            shape: Shape::Folder,
            location,
            stored_size: None,
            opener,
            warnings: Vec::new(),
            stamp: None,
        })
    }

    fn vault(&self, location: &Location) -> Result<Arc<Vault>, Problem> {
        let (warnings, progress) = (self.warnings.clone(), self.reading.progress.clone());
        let options = vault::OpenOptions {
            on_damage: self.on_damage,
            cache: self.is_serving().then(|| self.cache.clone()),
            notify: Arc::new(move |path, notice| warnings.tell(&Name::new(path), notice)),
            on_read: Arc::new(move |len| progress.add_bytes(len)),
            ..vaults::options(self.plan)
        };
        let vault = vaults::open_without_warning(location, &self.opener, options, self.plan)?;
        Ok(Arc::new(vault))
    }

    fn version(self: &Arc<Self>, location: &Location) -> Result<OpenTree, Problem> {
        let vault = self.vault(location)?;
        if self.at.get().is_some() {
            vaults::warn_if_outdated(&vault, self.plan);
        }
        let found = vault.find(self.at.get().copied().unwrap_or_default());
        let tree = found.and_then(|id| Ok((Tree::of_version(&vault, id)?, vault.head(id)?)));
        let (tree, head) = tree.map_err(|error| {
            let shell = location.name().for_shell();
            let hint =
                format!("`xtink list --versions {shell}` shows the others, and --at picks one");
            if error.is_damage() { Problem::from(error).hint(hint) } else { error.into() }
        })?;
        if head.counts.stale > 0 {
            self.plan.console.notice(format_args!(
                "{}: files that couldn't be read for version {}, and are older copies: {}",
                location.name(),
                head.id.number,
                head.counts.stale
            ));
        }
        let (location, stored_size) = (location.clone(), Some(head.counts.bytes));
        let (shape, opener, warnings) = (Shape::Folder, self.clone(), Vec::new());
        Ok(OpenTree { tree, shape, location, stored_size, opener, warnings, stamp: None })
    }

    fn file_or_mirror(
        self: &Arc<Self>,
        location: &Location,
        as_archive: AsArchive,
    ) -> Result<OpenTree, Problem> {
        let name = location.name();
        if let Some(folder) = location.path().filter(|_| location.is_folder()) {
            if !self.is_serving() && !has_encrypted_files(folder) {
                return Err(Problem::failed(&name, format_args!("has no {SUFFIX} file")));
            }
            let open = self.mirror(folder).map_err(|error| Problem::io(&name, "open", error))?;
            return self.unlock_one(&open.tree).map(|()| open);
        }
        let stamp = location.path().and_then(|path| Stamp::of_path(path).ok());
        let input = Encrypted::open_raw(location, &self.reading)?;
        let can_reopen = input.metadata.is_some() && location.descriptor().is_none();
        let (stored_size, mut plain_name) = (input.size, location.shown_name());
        // Stdin has no name, nor has a URL that ends in a slash, and in a folder a file needs one.
        if plain_name.is_empty() && self.is_mounting {
            plain_name = "file".into();
        }
        let plaintext = self.plaintext(input, location)?;
        let is_archive = match as_archive {
            AsArchive::Always => true,
            AsArchive::Never => false,
            AsArchive::IfItHoldsOne => holds_archive(&plaintext, plain_name.as_ref()),
        };
        let (shape, tree) = if is_archive {
            (Shape::Archive, Tree::of_archive(plaintext))
        } else {
            let file =
                tree::File::new(&plaintext).map_err(|e| self.explain(&name, "read", e.into()))?;
            // A run may name more files than can be open, so this one is closed if it can be.
            (
                Shape::File,
                match location.path().filter(|_| can_reopen) {
                    Some(path) => Tree::of_path(plain_name, path.into(), self.clone()),
                    None => Tree::of_file(plain_name, file),
                },
            )
        };
        let stamp = stamp.filter(|_| can_reopen && is_archive);
        let warnings = if self.is_serving() { self.prepare(&tree, &name)? } else { Vec::new() };
        let (location, opener) = (location.clone(), self.clone());
        Ok(OpenTree { tree, shape, location, stored_size, opener, warnings, stamp })
    }

    /// Opens a folder as a mirror, and asks for nothing.
    pub fn mirror(self: &Arc<Self>, folder: &Path) -> io::Result<OpenTree> {
        let (tree, location) =
            (Tree::of_mirror(folder, self.clone())?, Location::Path(folder.into()));
        Ok(OpenTree {
            tree,
            shape: Shape::Folder,
            location,
            stored_size: None,
            opener: self.clone(),
            warnings: Vec::new(),
            stamp: None,
        })
    }

    fn is_serving(&self) -> bool {
        self.on_damage != OnDamage::Skip || self.is_mounting
    }

    fn could_salvage(&self) -> bool {
        self.is_serving() && self.on_damage != OnDamage::Zeros
    }

    fn plaintext(&self, input: Input, location: &Location) -> Result<Plaintext<'static>, Problem> {
        let name = input.name.clone();
        // What can't seek is refused before anyone is asked for a passphrase.
        let check_seeking = |source: &dyn ReadAt| match self.is_serving() {
            true => source.size().map(drop).map_err(|error| Problem::io(&name, "read", error)),
            false => Ok(()),
        };
        check_seeking(&input)?;
        let (file, header) =
            read_header(Source::new(input), self.on_damage).map_err(|error| match error {
                Error::DamagedHeader(_) if self.could_salvage() => {
                    self.explain(&name, "read", error.into())
                }
                _ => Encrypted::header_problem(location, error),
            })?;
        check_seeking(&file)?;
        let (decryptor, warnings) = (self.unlock(&header, &name)?, self.warnings.clone());
        // A server reads whole segments, but never a whole frame.
        let needs_cache = self.is_mounting || self.is_serving() && header.framing().has_frames();
        let plaintext = Plaintext::new(file, decryptor, self.on_damage)
            .with_cache(needs_cache.then(|| self.cache.clone()))
            .estimating_size(self.is_mounting);
        Ok(plaintext.on_notice(move |notice| warnings.tell(&name, notice)))
    }

    fn unlock(&self, header: &Header, name: &Name) -> Result<Decryptor, Problem> {
        if !header.is_intact() {
            self.warnings.warn(name, "its header is damaged");
        }
        if let Some(decryptor) = lock(&self.unlocked).get(header.as_bytes()) {
            return Ok(decryptor.clone());
        }
        let decryptor = self.opener.open_with(self.on_damage, header, name)?;
        if self.is_preparing.load(Relaxed) {
            lock(&self.unlocked).insert(header.as_bytes().into(), decryptor.clone());
        }
        Ok(decryptor)
    }

    /// Looks for one file of a tree that opens. That asks for the passphrase if there is one to ask
    /// for, and shows a wrong key now rather than at every file.
    fn unlock_one(&self, tree: &Tree) -> Result<(), Problem> {
        let mut files = tree
            .backend()
            .locked_files()
            .map(|(path, header)| (Name::new(path), kdf_cost(&header).is_some(), header));
        let (mut refusal, mut wrong_passphrases) = (None, 0);
        loop {
            let Some((name, has_passphrase, header)) = files.next() else {
                return refusal.map_or(Ok(()), Err);
            };
            if has_passphrase && wrong_passphrases == MAX_WRONG_PASSPHRASES {
                continue;
            }
            match self.unlock(&header, &name) {
                Ok(_) => break,
                // A damaged file says nothing about the key.
                Err(problem) if problem.exit_status() == Status::BadFile => {}
                Err(problem) => {
                    wrong_passphrases += usize::from(has_passphrase);
                    refusal.get_or_insert(problem);
                }
            }
        }
        // A key has opened that one, but others may want a passphrase, and a server has no later
        // chance to ask. One that doesn't open is reported when a client asks for it.
        let files = files.take(MAX_FILES_FOR_A_PROMPT);
        let files = files.take_while(|_| self.is_serving() && self.opener.may_ask_for_passphrase());
        for (name, _, header) in files.filter(|&(_, has_passphrase, _)| has_passphrase) {
            _ = self.unlock(&header, &name);
        }
        Ok(())
    }

    /// Makes a tree ready for clients, and tells the user what is wrong with it. Returns the same.
    fn prepare(&self, tree: &Tree, name: &Name) -> Result<Vec<String>, Problem> {
        let findings =
            tree.backend().prepare().map_err(|e| self.suggest_salvage(Problem::of(name, e)))?;
        if findings.is_index_wrong {
            self.plan.console.notice(format_args!("{name}: {WRONG_INDEX}"));
        }
        let missing = findings.gaps.iter().any(Gap::may_hide_members).then_some(MAY_BE_MISSING);
        let doubtful = findings.gaps.iter().any(Gap::leaves_doubt).then_some(UNCONFIRMED);
        let texts = missing.into_iter().chain(doubtful);
        for text in texts.clone() {
            match self.on_damage {
                OnDamage::Zeros => self.warnings.warn(name, text),
                _ => self.warnings.report(self.suggest_salvage(damaged(name, text))),
            }
        }
        Ok(texts.map(|text| format!("{name}: {text}")).collect())
    }

    /// A failure to `act` on something in a tree.
    pub fn explain(&self, name: &Name, act: &str, error: io::Error) -> Problem {
        let error: Error = match error.downcast() {
            Ok(error) => error,
            Err(error) => return Problem::io(name, act, error),
        };
        match error {
            Error::Caller { .. } => Problem::of(name, error),
            Error::At { .. } if error.is_damage() => self.suggest_salvage(damaged(name, error)),
            _ => self.suggest_salvage(Problem::of(name, error)),
        }
    }

    fn suggest_salvage(&self, problem: Problem) -> Problem {
        if !self.could_salvage() || problem.exit_status() != Status::BadFile {
            return problem;
        }
        problem.hint("--salvage reads on past the damage, and `xtink recover` saves what is intact")
    }
}

impl FileOpener for TreeOpener {
    fn open(&self, file: fs::File, path: &Path) -> crate::Result<Plaintext<'static>> {
        let location = Location::Path(path.into());
        let input = Input::from_file(file, &location.name(), &self.reading).map_err(Error::Read)?;
        self.plaintext(input, &location).map_err(Problem::into_error)
    }
}

impl OpenTree {
    /// Whether opening it again would give the same. Only an archive is read once and for all.
    pub fn is_current(&self) -> bool {
        self.stamp
            .as_ref()
            .zip(self.location.path())
            .is_none_or(|(stamp, path)| stamp.is_current(path))
    }

    /// Opens a file of a mirror as an archive, if there is one at this path.
    pub fn archive_at(&self, path: &Path) -> io::Result<Option<Self>> {
        let Some(stored) = self.tree.stored_as(path) else { return Ok(None) };
        let stamp = Stamp::of_path(&stored).ok();
        let plaintext = match self.tree.backend().plaintext(path) {
            Ok(plaintext) if holds_archive(&plaintext, path) => plaintext,
            Err(error) if !matches!(error.kind(), NotFound | IsADirectory) => return Err(error),
            _ => return Ok(None),
        };
        let (tree, location) = (Tree::of_archive(plaintext), Location::Path(stored));
        let warnings = self.opener.prepare(&tree, &location.name()).map_err(Problem::into_error)?;
        Ok(Some(Self { tree, shape: Shape::Archive, location, warnings, stamp, ..self.clone() }))
    }

    /// The folder that a single file lies in, as a mirror, if it can be listed.
    pub fn containing_folder(&self) -> Option<Self> {
        let path = self.location.path().filter(|_| self.location.descriptor().is_none())?;
        self.opener.mirror(path.parent()?).ok()
    }

    /// What the tree as a whole is called in a URL or on a page.
    pub fn title(&self) -> OsString {
        let real =
            self.location.path().filter(|_| self.shape == Shape::Folder).map(Path::canonicalize);
        match real.and_then(Result::ok) {
            Some(real) => real.file_name().unwrap_or(real.as_os_str()).into(),
            None => self.location.shown_name(),
        }
    }

    /// Says what a pass has mended, and what it has left out.
    pub fn tell_after_pass(&self) {
        self.tree.backend().tell_of_mending();
        if let skipped @ 1.. = self.tree.backend().skipped() {
            let name = self.location.name();
            self.opener
                .plan
                .console
                .notice(format_args!("{name}: skipped, as not {SUFFIX} files: {skipped}"));
        }
    }

    /// What an entry is called in a list of failures.
    pub fn name_of_entry(&self, entry: &Entry) -> Name {
        let stored = os::to_path(&tidy(&entry.name)).and_then(|path| self.tree.stored_as(path));
        stored.map_or_else(|| Name::new(as_text(&entry.name)), Name::new)
    }

    /// What a path in it is called in a message.
    pub fn name_of(&self, path: &Path) -> Name {
        match self.tree.stored_as(path) {
            Some(stored) => Name::new(stored),
            None if self.shape == Shape::File => self.location.name(),
            None => Name::new(format!("{}: {}", self.location.name(), path.display())),
        }
    }
}
