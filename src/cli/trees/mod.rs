//! From an argument to a tree, with the run's keys, and what the user is told on the way.

mod advice;
mod keys;
pub mod problems;
mod warnings;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use self::advice::Advice;
use self::keys::TreeKeys;
use self::problems::{UNCONFIRMED, WRONG_INDEX, as_text, damaged};
pub use self::warnings::Warnings;
use crate::Error;
use crate::cli::input::{Encrypted, Location, ReadOptions};
use crate::cli::keys::Opener;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::cli::{args, vaults};
use crate::entries::{Entry, Gap, os, tidy};
use crate::tree::{self, Opened, SUFFIX, Tree};
pub(crate) use crate::tree::{AsArchive, Purpose, Shape};
use crate::vault::{self, At, Vault};

const MAY_BE_MISSING: &str = "is damaged, so some of its members may be missing";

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
}

/// Opens the trees of a run. Any thread may use it.
pub struct TreeOpener {
    plan: &'static Plan,
    pub reading: ReadOptions,
    pub warnings: Arc<Warnings>,
    pub advice: Advice,
    trees: Arc<tree::Opener>,
    keys: Arc<TreeKeys>,
    purpose: Purpose,
    salvages: bool,
    /// The version of a vault that `--at` asks for.
    at: OnceLock<At>,
}

impl TreeOpener {
    /// For a command that goes through a tree once, and saves what it can.
    pub fn for_one_pass(
        options: &args::UnlockOptions,
        plan: &'static Plan,
    ) -> Result<Arc<Self>, Problem> {
        Self::new(Purpose::OnePass, options, false, plan)
    }

    /// For a command that reads any part of a tree when another program asks for it.
    pub fn for_serving(
        options: &args::UnlockOptions,
        salvages: bool,
        plan: &'static Plan,
    ) -> Result<Arc<Self>, Problem> {
        Self::new(Purpose::Serve, options, salvages, plan)
    }

    pub fn new(
        purpose: Purpose,
        options: &args::UnlockOptions,
        salvages: bool,
        plan: &'static Plan,
    ) -> Result<Arc<Self>, Problem> {
        let reading = match purpose {
            Purpose::OnePass => plan.reading_with_progress(),
            Purpose::Serve | Purpose::Mount => plan.reading.clone(),
        };
        let advice = Advice::new(options, salvages, plan);
        let warnings = Arc::new(Warnings::new(&plan.console));
        let keys = Arc::new(TreeKeys::new(Opener::new(options, plan)?, warnings.clone()));

        let listener = warnings.clone();
        let progress = reading.progress.clone();
        let options = vault::OpenOptions {
            notify: Arc::new(move |path, notice| listener.tell(&name_in(plan, path), notice)),
            on_read: Arc::new(move |len| progress.add_bytes(len)),
            ..vaults::options(plan)
        };
        let trees = tree::Opener::new(keys.clone(), purpose, salvages, options);
        let at = OnceLock::new();
        Ok(Arc::new(Self { plan, reading, warnings, advice, trees, keys, purpose, salvages, at }))
    }

    pub fn keys(&self) -> &Opener {
        &self.keys.opener
    }

    pub fn set_at(&self, option: &args::AtOption) {
        if let Some(at) = option.at {
            _ = self.at.set(at);
        }
    }

    /// Calls `prepare` on each of the run's inputs, and reports those that fail. This is the only
    /// time at which the user is asked for anything: later the terminal may be a player's.
    pub fn prepare_each<T>(&self, prepare: impl FnMut(&Location) -> Result<T, Problem>) -> Vec<T> {
        let mut prepared = Vec::new();
        self.keys.is_preparing.store(true, Relaxed);
        // A mistyped name is reported before any prompt.
        let absences: Vec<_> =
            (0..self.plan.inputs.len()).map(|n| self.plan.absence_of(n)).collect();
        for problem in absences.iter().flatten() {
            self.plan.console.report(problem);
        }
        for (outcome, absence) in self.plan.inputs.iter().map(prepare).zip(absences) {
            match outcome {
                Ok(value) => prepared.push(value),
                Err(_) if absence.is_some() => {}
                Err(problem) => {
                    self.plan.console.report(&problem);
                    if problem.stops_the_run() {
                        return Vec::new();
                    }
                }
            }
        }
        self.keys.opener.stop_asking();
        self.keys.is_preparing.store(false, Relaxed);
        prepared
    }

    /// Opens what an argument names, and asks for whatever unlocks it.
    pub fn tree(
        self: &Arc<Self>,
        location: &Location,
        as_archive: AsArchive,
    ) -> Result<OpenTree, Problem> {
        if self.at.get().is_some() {
            return self.version(&self.trees.vault(vaults::folder(location)?)?, location);
        }
        let mut file_name = location.shown_name();
        // Stdin has no name, nor has a URL that ends in a slash, and in a folder a file needs one.
        if file_name.is_empty() && self.purpose == Purpose::Mount {
            file_name = "file".into();
        }
        let source = Encrypted::source(location, &self.reading)?;
        let open = match self.trees.open(source, location.name().as_path(), file_name, as_archive) {
            Ok(Opened::Vault(vault)) => return self.version(&vault, location),
            Ok(Opened::Tree(tree)) => self.make_ready(tree, location),
            Err(error) => Err(self.explain_opening(location, error)),
        };
        open.map_err(|problem| vaults::hint_if_at_url(location, problem))
    }

    /// Opens a vault with all of its versions side by side, and reports those that can't be read.
    pub fn versions(self: &Arc<Self>, location: &Location) -> Result<OpenTree, Problem> {
        let vault = self.trees.vault(vaults::folder(location)?)?;
        vaults::remember_versions(&vault, self.plan);
        vaults::warn_if_outdated(&vault, self.plan);
        let mut heads = Vec::new();
        for head in vault.heads()? {
            match head {
                Ok(head) => heads.push(head),
                Err(error) => self.warnings.report(error.into()),
            }
        }
        let tree = Tree::of_versions(vault, vaults::folder_names(heads));
        Ok(self.describe(tree, location.clone()))
    }

    /// The version that `--at` asks for, or else the newest.
    fn version(
        self: &Arc<Self>,
        vault: &Arc<Vault>,
        location: &Location,
    ) -> Result<OpenTree, Problem> {
        vaults::remember_versions(vault, self.plan);
        if self.at.get().is_some() {
            vaults::warn_if_outdated(vault, self.plan);
        }
        let suggest_others = |error: Error| {
            if !error.is_damage() {
                return Problem::from(error);
            }
            Problem::from(error).hint(format_args!(
                "`{} --versions` shows the others, and --at picks one",
                self.advice.list(location)
            ))
        };
        let id = vault.find(self.at.get().copied().unwrap_or_default()).map_err(suggest_others)?;
        let tree = Tree::of_version(vault, id).map_err(suggest_others)?;
        // A pass names those that it meets.
        if self.is_serving() {
            for (path, flaw) in tree.flaws() {
                self.plan.console.notice(vaults::flaw(&path, flaw));
            }
        }
        Ok(self.describe(tree, location.clone()))
    }

    /// Shows now what would otherwise fail later, and asks for any passphrase while that is possible.
    fn make_ready(self: &Arc<Self>, tree: Tree, location: &Location) -> Result<OpenTree, Problem> {
        let name = location.name();
        if !self.is_serving() && tree.is_empty_mirror() {
            return Err(Problem::failed(&name, format_args!("has no {SUFFIX} file")));
        }
        tree.try_keys(|| self.is_serving() && self.keys.opener.may_ask_for_passphrase())?;
        let warnings = if self.is_serving() { self.prepare(&tree, &name)? } else { Vec::new() };
        Ok(OpenTree { warnings, ..self.describe(tree, location.clone()) })
    }

    fn describe(self: &Arc<Self>, tree: Tree, location: Location) -> OpenTree {
        OpenTree {
            shape: tree.shape(),
            stored_size: tree.stored_size(),
            tree,
            location,
            opener: self.clone(),
            warnings: Vec::new(),
        }
    }

    fn is_serving(&self) -> bool {
        self.purpose != Purpose::OnePass
    }

    fn could_salvage(&self) -> bool {
        self.is_serving() && !self.salvages
    }

    /// Makes a tree ready for clients, and tells the user what is wrong with it. Returns the same.
    fn prepare(&self, tree: &Tree, name: &Name) -> Result<Vec<String>, Problem> {
        let findings = tree.prepare().map_err(|error| self.explain_error(name, error))?;
        if findings.is_index_wrong {
            self.plan.console.notice(format_args!("{name}: {WRONG_INDEX}"));
        }
        let mut texts = Vec::new();
        if findings.gaps.iter().any(Gap::may_hide_members) {
            texts.push(MAY_BE_MISSING);
        }
        if findings.gaps.iter().any(Gap::leaves_doubt) {
            texts.push(UNCONFIRMED);
        }
        for text in &texts {
            if self.salvages {
                self.warnings.warn(name, text);
            } else {
                self.warnings.report(self.suggest_salvage(damaged(name, text)));
            }
        }
        Ok(texts.iter().map(|text| format!("{name}: {text}")).collect())
    }

    fn explain_opening(&self, location: &Location, error: Error) -> Problem {
        let name = location.name();
        match error {
            Error::Read(error) => Problem::io(&name, "open", error),
            Error::At { .. } => error.into(),
            Error::DamagedHeader(_) if self.could_salvage() => self.explain_error(&name, error),
            Error::DamagedHeader(_) | Error::NotXtink(_) => {
                Encrypted::header_problem(location, error)
            }
            _ => self.explain_error(&name, error),
        }
    }

    /// A failure to `act` on something in a tree.
    pub fn explain(&self, name: &Name, act: &str, error: io::Error) -> Problem {
        match error.downcast() {
            Ok(error) => self.explain_error(name, error),
            Err(error) => Problem::io(name, act, error),
        }
    }

    fn explain_error(&self, name: &Name, error: Error) -> Problem {
        match error {
            // `--salvage` wouldn't get past these.
            Error::Caller { .. } | Error::NotXtink(_) | Error::Mangled(_) | Error::TooNew(_) => {
                Problem::of(name, error)
            }
            // The user needs both names: the entry's, and that of the vault's file.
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

/// The name of a file that the library speaks of. An input's own also knows what a hint shows in
/// place of stdin, or of a URL that has lost its signature.
fn name_in(plan: &Plan, path: &Path) -> Name {
    let mut inputs = plan.inputs.iter().map(Location::name);
    inputs.find(|name| name.as_path() == path).unwrap_or_else(|| Name::new(path))
}

impl OpenTree {
    /// Opens a file of a mirror as an archive, if there is one at this path.
    pub fn archive_at(&self, path: &Path) -> io::Result<Option<Self>> {
        let Some(stored) = self.tree.stored_as(path) else { return Ok(None) };
        let Some(archive) = self.tree.archive_at(path)? else { return Ok(None) };
        let open = self.opener.make_ready(archive, &Location::of_found(stored));
        Ok(Some(open.map_err(Problem::into_error)?))
    }

    /// The folder that a single file lies in, as a mirror, if it can be listed.
    pub fn containing_folder(&self) -> Option<Self> {
        let on_disk = self.location.path().filter(|_| self.location.descriptor().is_none());
        let folder = on_disk.or(self.location.path_in_store())?.parent()?;
        let mirror = self.opener.trees.mirror(folder).ok()?;
        Some(self.opener.describe(mirror, Location::of_found(folder.into())))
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
        self.tree.tell_of_mending();
        if let skipped @ 1.. = self.tree.skipped() {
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
