//! Gathering the keys that `encrypt` and `rekey` lock files with.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::opener::Opener;
use super::secrets::{self, PassphraseSource};
use super::{key_files, prompt};
use crate::cli::args::KdfOptions;
use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::keys::KeyChange;
use crate::records::Decryptor;
use crate::sync::lock;
use crate::{Error, Header, KdfCost, Keyring, Locks, Passphrase, SlotKind};

/// Less memory than this for Argon2 is probably a mistake.
const WEAK_MEMORY: u64 = 8 << 20;

/// The keys that the options name for new files.
pub struct LockOptions<'a> {
    pub keys: Vec<&'a PathBuf>,
    /// Files of keys and identities, where an identity stands for its public key.
    pub identities: &'a [PathBuf],
    pub recipients: &'a [String],
    pub recipients_files: &'a [PathBuf],
    pub passphrase: PassphraseSource,
    pub cost: KdfOptions,
    pub context: &'a [u8],
    /// The options to suggest when there is no terminal.
    pub alternatives: &'static str,
}

/// Locks whose passphrase is asked for once, when the first file is ready for it, and hashed once
/// for each cost.
pub struct Locker {
    /// All but the passphrase.
    keys: Arc<Locks>,
    source: PassphraseSource,
    cost: KdfOptions,
    alternatives: &'static str,
    /// The same secrets, for checking that they open what an earlier run wrote.
    by_key: Option<Opener>,
    by_passphrase: Option<Opener>,
    /// For each cost, a header that the passphrase has opened.
    opened_headers: Mutex<HashMap<KdfCost, Header>>,
    /// The passphrase, if it has opened no header.
    new_passphrase: OnceLock<Result<Passphrase, Problem>>,
    /// For each cost, the locks with the passphrase.
    by_cost: Mutex<HashMap<KdfCost, Result<Arc<Locks>, Problem>>>,
}

impl Locker {
    pub fn new(options: LockOptions, plan: &Plan) -> Result<Self, Problem> {
        let has_passphrase = options.passphrase.is_somewhere();
        let needed_limit = check_cost(options.cost, has_passphrase, plan)?;
        let (locks, keyring) = load_keys(&options, plan)?;

        let mut locker = Self::without_openers(locks, &options);
        let opener =
            |keyring, source| Opener::with(keyring, source, options.context, needed_limit, plan);
        if !options.keys.is_empty() || !options.identities.is_empty() {
            locker.by_key = Some(opener(Some(keyring), PassphraseSource::Nowhere));
        }
        if has_passphrase {
            locker.by_passphrase = Some(opener(None, options.passphrase.clone()));
        }
        Ok(locker)
    }

    /// Opens a file, and makes a locker with exactly the keys that it has. Other keys that the
    /// options name are left out, and a key of the file that they don't name is an error.
    pub fn with_keys_of(
        old: &Header,
        name: &Name,
        mut options: LockOptions,
        max_kdf_memory: Option<u64>,
        plan: &Plan,
    ) -> Result<(Self, Decryptor), Problem> {
        let has_passphrase = old.kdf_cost().is_some();
        check_cost(options.cost, has_passphrase, plan)?;
        let context = options.context;
        let opener = |keyring, source| Opener::with(keyring, source, context, max_kdf_memory, plan);

        // If the file has no passphrase, the one that was given may be that of an identity.
        let mut identity_passphrase = PassphraseSource::Nowhere;
        if !has_passphrase {
            mem::swap(&mut identity_passphrase, &mut options.passphrase);
        }
        let paths: Vec<_> = options.keys.iter().copied().chain(options.identities).collect();
        let by_key = opener(key_files::usable_keys(&paths, plan)?, identity_passphrase);

        // With no key for a file that also has a passphrase, the comparison has the better message.
        let mut opened = None;
        if !has_passphrase || (!paths.is_empty() && has_key_slot(old)) {
            opened = Some(by_key.open(old, name)?);
        }
        let mut keys = empty_locks();
        add_recipients(&mut keys, &options)?;
        by_key
            .with_keyring(|keyring| keys.add_keys_in(old, keyring))
            .map_err(|error| Problem::of(name, error))?;

        let mut locker = Self::without_openers(keys, &options);
        locker.by_key = Some(by_key);
        if options.passphrase.is_somewhere() {
            locker.by_passphrase = Some(opener(None, options.passphrase));
        }
        locker.refuse_change_from(old, name)?;
        let opened = locker.open_by_passphrase(old, name)?.or(opened);
        Ok((locker, opened.ok_or_else(|| Problem::of(name, Error::WrongKey))?))
    }

    fn without_openers(keys: Locks, options: &LockOptions) -> Self {
        Self {
            keys: keys.into(),
            source: options.passphrase.clone(),
            cost: options.cost,
            alternatives: options.alternatives,
            by_key: None,
            by_passphrase: None,
            opened_headers: Mutex::default(),
            new_passphrase: OnceLock::new(),
            by_cost: Mutex::default(),
        }
    }

    /// The locks for a new file.
    pub fn locks(&self, file: &Name) -> Result<Arc<Locks>, Problem> {
        self.locks_keeping(None, file)
    }

    /// The locks for a file that replaces one whose passphrase had the cost `old`. If the
    /// passphrase can't be had, no file can be done.
    ///
    /// The cost is what the options say, or else `old`, or else the highest among the files that
    /// were checked, or else the default.
    pub fn locks_keeping(&self, old: Option<KdfCost>, file: &Name) -> Result<Arc<Locks>, Problem> {
        let Some(opener) = &self.by_passphrase else { return Ok(self.keys.clone()) };
        let opened_headers = lock(&self.opened_headers);
        let highest =
            opened_headers.keys().copied().max_by_key(|cost| (cost.work(), cost.memory()));
        let cost = choose_cost(self.cost, old.or(highest).unwrap_or_default())?;

        let hash = || {
            let failed = |error| Problem::of(file, error);
            let mut locks = self.keys.copy_for_passphrase().map_err(failed)?;
            let added = match opened_headers.get(&cost).or(opened_headers.values().next()) {
                Some(header) => opener.add_passphrase_to(header, cost, &mut locks),
                None => locks.add_passphrase(self.ask_for_passphrase(file)?, cost),
            };
            added.map_err(failed)?;
            Ok(Arc::new(locks))
        };
        lock(&self.by_cost)
            .entry(cost)
            .or_insert_with(hash)
            .clone()
            .map_err(Problem::for_every_file)
    }

    fn ask_for_passphrase(&self, file: &Name) -> Result<&Passphrase, Problem> {
        let passphrase = self.new_passphrase.get_or_init(|| match &self.source {
            PassphraseSource::Known(passphrase) => Ok(passphrase.clone()),
            _ => prompt::new(file, self.alternatives),
        });
        passphrase.as_ref().map_err(Problem::clone)
    }

    /// The new passphrase, once the locks have it.
    pub fn passphrase(&self) -> Option<&Passphrase> {
        self.new_passphrase.get()?.as_ref().ok()
    }

    pub fn recipients(&self) -> &[String] {
        self.keys.recipients()
    }

    pub fn has_passphrase(&self) -> bool {
        self.by_passphrase.is_some()
    }

    /// Whether it has any secret that could open a file, as opposed to public keys alone.
    pub fn can_check(&self) -> bool {
        self.by_key.is_some() || self.by_passphrase.is_some()
    }

    /// Makes sure that a new file would have the very keys that `old` has. A passphrase that passes
    /// needn't be typed twice. Call this before [`locks`](Self::locks).
    ///
    /// It returns `old` unlocked, unless there are only public keys.
    pub fn check_same_keys(&self, old: &Header, name: &Name) -> Result<Option<Decryptor>, Problem> {
        let mut opened = None;
        let mut has_other_identity = false;
        if let Some(by_key) = self.by_key.as_ref().filter(|_| has_key_slot(old)) {
            opened = Some(by_key.open(old, name)?);
            has_other_identity = by_key
                .with_keyring(|keyring| keyring.has_identity_outside(old))
                .map_err(|error| Problem::of(name, error))?;
        }
        self.refuse_change_from(old, name)?;
        if has_other_identity {
            return Err(refusal(KeyChange::GainsKey, old, name));
        }
        Ok(self.open_by_passphrase(old, name)?.or(opened))
    }

    /// What `old` would lose in a rekey to these locks, apart from the keys that the user has given
    /// to `opener`, which has opened it.
    pub fn loss_beyond(
        &self,
        opener: &Opener,
        old: &Header,
        name: &Name,
    ) -> Result<Option<KeyChange>, Problem> {
        let loss = opener.with_keyring(|given| self.keys.loss_beyond(given, old));
        loss.map_err(|error| Problem::of(name, error))
    }

    /// The same, when the user has given no keys.
    pub fn loss_from(&self, old: &Header, name: &Name) -> Result<Option<KeyChange>, Problem> {
        self.keys.loss_beyond(&mut Keyring::new(), old).map_err(|error| Problem::of(name, error))
    }

    /// Whether a file or the environment has given it the passphrase that `old` has.
    pub fn has_passphrase_of(&self, old: &Header) -> bool {
        self.by_passphrase.as_ref().is_some_and(|opener| opener.opens(old))
    }

    /// Whether any one of the secrets opens a file. With public keys alone, any file passes.
    pub fn opens(&self, header: &Header, name: &Name) -> bool {
        !self.can_check() || self.openers().any(|opener| opener.open(header, name).is_ok())
    }

    pub(super) fn openers(&self) -> impl Iterator<Item = &Opener> {
        self.by_key.iter().chain(&self.by_passphrase)
    }

    /// Refuses to replace `old` with a file that has fewer keys, or more.
    fn refuse_change_from(&self, old: &Header, name: &Name) -> Result<(), Problem> {
        match self.keys.change_from(old, self.has_passphrase()) {
            Ok(None) => Ok(()),
            Ok(Some(change)) => Err(refusal(change, old, name)),
            Err(error) => Err(Problem::of(name, error)),
        }
    }

    fn open_by_passphrase(&self, old: &Header, name: &Name) -> Result<Option<Decryptor>, Problem> {
        let Some(opener) = &self.by_passphrase else { return Ok(None) };
        let Some(cost) = old.kdf_cost() else { return Ok(None) };
        let decryptor = opener.open(old, name)?;
        lock(&self.opened_headers).entry(cost).or_insert_with(|| old.clone());
        Ok(Some(decryptor))
    }
}

fn refusal(change: KeyChange, old: &Header, name: &Name) -> Problem {
    let remedy = match change {
        KeyChange::LosesUnknownKey => "try a newer xtink",
        KeyChange::LosesKeys { .. } if old.kdf_cost().is_some() => {
            "name every one of its key files with -k, and add -p or --passphrase-file"
        }
        KeyChange::LosesKeys { .. } => "name every one of its key files with -k",
        KeyChange::LosesPassphrase => "add -p or --passphrase-file",
        KeyChange::LosesRecipients { .. } => "name every one of its recipients with -r or -R",
        KeyChange::GainsPassphrase | KeyChange::GainsKey => "name only the keys that it has",
    };
    Problem::failed(name, change)
        .status(Status::WrongKey)
        .hint(format_args!("{remedy}; to change its keys, use `xtink rekey` first"))
}

fn has_key_slot(header: &Header) -> bool {
    header.has_slot(SlotKind::Key) || header.has_slot(SlotKind::Age)
}

/// Locks whose plugins ask their questions on the terminal.
pub(super) fn empty_locks() -> Locks {
    #[cfg_attr(not(feature = "age"), expect(unused_mut))]
    let mut locks = Locks::new();
    #[cfg(feature = "age")]
    locks.set_prompter(Arc::new(super::prompter::TerminalPrompter));
    locks
}

/// Every lock but the passphrase, and a keyring with the secrets among them.
fn load_keys(options: &LockOptions, plan: &Plan) -> Result<(Locks, Keyring), Problem> {
    let mut locks = empty_locks();
    let mut keyring = key_files::all_keys(options.identities, plan)?;
    locks.add_keys_of(&mut keyring).map_err(|error| Problem::of(&Name::new("-i"), error))?;
    for path in &options.keys {
        key_files::read(path, plan, |file| {
            locks.add_key_file(file)?;
            keyring.add_key_file(file)
        })?;
    }
    add_recipients(&mut locks, options)?;
    Ok((locks, keyring))
}

fn add_recipients(locks: &mut Locks, options: &LockOptions) -> Result<(), Problem> {
    for path in options.recipients_files {
        let added = secrets::read(path, |file| Ok(locks.add_recipients_file(file)))?;
        added.map_err(|error| bad_recipients_file(path, error))?;
    }
    for (i, recipient) in options.recipients.iter().enumerate() {
        locks.add_recipient(recipient).map_err(|error| bad_recipient(i + 1, recipient, error))?;
    }
    Ok(())
}

fn bad_recipients_file(path: &Path, error: Error) -> Problem {
    let is_unusable = matches!(error, Error::UnusableKey(_));
    let problem = Problem::of(&Location::of(path).name(), error);
    if !is_unusable {
        return problem;
    }
    problem.hint(
        "ask its owner for a key from `ssh-keygen -t ed25519`, or go without: \
         `grep -E 'ssh-(ed25519|rsa) |^age1' FILE` leaves the lines that work",
    )
}

/// A recipient is named by its number, since it may be a secret key given by mistake.
fn bad_recipient(number: usize, text: &str, error: Error) -> Problem {
    let problem = Problem::of(&Name::new(format!("recipient {number}")), error);
    match Path::new(text) {
        path if path.is_dir() => Problem::failed(&Name::new(path), "is a folder, not a recipient")
            .status(problem.exit_status())
            .hint("-r names a recipient; to go through a folder, use --recursive"),
        path if path.is_file() => {
            problem.hint("that is a file's name; use -R, or with rekey --new-recipients-file")
        }
        _ if matches!(text, "ssh-ed25519" | "ssh-rsa") => {
            problem.hint("an SSH key has a space in it, so put it in quotes")
        }
        _ => problem,
    }
}

/// The cost that the options ask for, with `usual` for what they leave out.
fn choose_cost(options: KdfOptions, usual: KdfCost) -> Result<KdfCost, Problem> {
    if options.kdf_memory.is_none() && options.kdf_passes.is_none() {
        return Ok(usual);
    }
    let memory = options.kdf_memory.unwrap_or(usual.memory());
    KdfCost::new(memory, options.kdf_passes.unwrap_or(usual.passes())).map_err(Problem::usage)
}

/// Warns if the options ask for an unusual cost. If that is over a reader's default limit, it returns
/// the `--max-kdf-memory` that it needs.
fn check_cost(
    options: KdfOptions,
    has_passphrase: bool,
    plan: &Plan,
) -> Result<Option<u64>, Problem> {
    let cost = choose_cost(options, KdfCost::default())?;
    let console = &plan.console;
    if !has_passphrase && (options.kdf_memory.is_some() || options.kdf_passes.is_some()) {
        console.notice("--kdf-memory and --kdf-passes have no effect without a passphrase");
    } else if has_passphrase && cost.memory() < WEAK_MEMORY {
        // Other tools count this option in KiB.
        console.advise("so little --kdf-memory makes guessing cheap; a bare number is bytes");
    }
    let Err(Error::KdfLimit { needed_limit, .. }) = Keyring::new().check_kdf_cost(cost) else {
        return Ok(None);
    };
    let limit = needed_limit.div_ceil(1 << 20);
    console.notice(format_args!("at this cost, opening needs --max-kdf-memory {limit}M"));
    Ok(Some(needed_limit))
}
