//! Gathering the keys that `encrypt` and `rekey` lock files with.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::opener::{Opener, kdf_cost};
use super::secrets::{self, PassphraseSource};
use super::{key_files, prompt};
use crate::cli::args::KdfOptions;
use crate::cli::input::Location;
use crate::cli::os;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::sync::lock;
use crate::{Decryptor, Header, KdfCost, Keyring, Locks, Passphrase, SlotKind};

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

/// The locks for new files, and their passphrase if it is a new one.
type NewLocks = (Arc<Locks>, Option<Passphrase>);

/// Locks whose passphrase is asked for and hashed once, when the first file is ready for it.
pub struct Locker {
    /// All but the passphrase.
    keys: Arc<Locks>,
    for_new_files: OnceLock<Result<NewLocks, Problem>>,
    source: PassphraseSource,
    cost: KdfOptions,
    alternatives: &'static str,
    /// The same secrets, for checking that they open what an earlier run wrote.
    by_key: Option<Opener>,
    by_passphrase: Option<Opener>,
    /// For each cost, a header that the passphrase has opened.
    opened_headers: Mutex<HashMap<KdfCost, Header>>,
    /// For each cost, the locks with the passphrase.
    by_cost: Mutex<HashMap<KdfCost, Arc<Locks>>>,
    /// A header made for the recipients, since a plugin's stanzas are known only once it has run.
    sample_header: OnceLock<Result<Header, Problem>>,
}

impl Locker {
    pub fn new(options: LockOptions, plan: &Plan) -> Result<Self, Problem> {
        let has_passphrase = !matches!(options.passphrase, PassphraseSource::Nowhere);
        let needed_limit = check_cost(options.cost, has_passphrase, plan)?;

        let (locks, keyring) = load_keys(&options, plan)?;
        let opener = |keyring, has_keys, source| {
            Opener::with(keyring, has_keys, source, options.context, needed_limit, plan)
        };
        let has_keys = !options.keys.is_empty() || !options.identities.is_empty();
        let by_key = has_keys.then(|| opener(keyring, true, PassphraseSource::Nowhere));
        let by_passphrase =
            has_passphrase.then(|| opener(Keyring::new(), false, options.passphrase.clone()));
        Ok(Self { by_key, by_passphrase, ..Self::of(locks, options) })
    }

    /// Opens a file, and makes a locker with exactly the keys that it has. Other keys that the
    /// options name are left out, and a key of the file that they don't name is an error.
    pub fn with_keys_of(
        old: &Header,
        name: &Name,
        options: LockOptions,
        max_kdf_memory: Option<u64>,
        plan: &Plan,
    ) -> Result<(Self, Decryptor), Problem> {
        let has_passphrase = kdf_cost(old).is_some();
        check_cost(options.cost, has_passphrase, plan)?;
        let opener = |keyring, has_keys, source| {
            Opener::with(keyring, has_keys, source, options.context, max_kdf_memory, plan)
        };
        // A passphrase that is not the file's own may be that of an identity.
        let (of_file, of_identity) = match options.passphrase.clone() {
            source if has_passphrase => (source, PassphraseSource::Nowhere),
            source => (PassphraseSource::Nowhere, source),
        };
        let paths: Vec<_> = options.keys.iter().copied().chain(options.identities).collect();
        let by_key = opener(key_files::usable_keys(&paths, plan)?, !paths.is_empty(), of_identity);
        let by_passphrase = (!matches!(of_file, PassphraseSource::Nowhere))
            .then(|| opener(Keyring::new(), false, of_file.clone()));

        // With no key for a file that also has a passphrase, `compare` gives the better message.
        let is_for_keys = !has_passphrase || (!paths.is_empty() && has_key_slot(old));
        let opened = is_for_keys.then(|| by_key.open(old, name)).transpose()?;
        let mut keys = empty_locks();
        add_recipients(&mut keys, &options, plan)?;
        let added = by_key.with_keyring(|keyring| keys.add_keys_in(old, keyring));
        added.map_err(|error| Problem::of(name, error))?;

        let locker = Self {
            source: of_file,
            by_key: Some(by_key),
            by_passphrase,
            ..Self::of(keys, options)
        };
        locker.compare(old, name, 0)?;
        let opened = locker.open_by_passphrase(old, name)?.or(opened);
        Ok((locker, opened.ok_or_else(|| Problem::of(name, crate::Error::WrongKey))?))
    }

    fn of(keys: Locks, options: LockOptions) -> Self {
        Self {
            keys: keys.into(),
            for_new_files: OnceLock::new(),
            source: options.passphrase,
            cost: options.cost,
            alternatives: options.alternatives,
            by_key: None,
            by_passphrase: None,
            opened_headers: Mutex::default(),
            by_cost: Mutex::default(),
            sample_header: OnceLock::new(),
        }
    }

    /// The locks for a new file. If the passphrase can't be had, no file can be done.
    ///
    /// Unless an option says otherwise, its cost is the highest among the files that were checked.
    pub fn locks(&self, file: &Name) -> Result<&Arc<Locks>, Problem> {
        os::reap_plugins();
        let finished = self.for_new_files.get_or_init(|| self.finish(file));
        finished
            .as_ref()
            .map(|(locks, _)| locks)
            .map_err(|problem| problem.clone().for_every_file())
    }

    /// The locks for a file that replaces one whose passphrase had the cost `old`. It keeps that
    /// cost, unless an option says otherwise. `None` gives [`locks`](Self::locks).
    pub fn locks_keeping(&self, old: Option<KdfCost>, file: &Name) -> Result<Arc<Locks>, Problem> {
        let opened_headers = lock(&self.opened_headers);
        let header = old.and_then(|old| Some((old, opened_headers.get(&old)?)));
        let (Some((old, header)), Some(opener)) = (header, &self.by_passphrase) else {
            drop(opened_headers);
            return self.locks(file).cloned();
        };
        let (cost, mut by_cost) = (choose_cost(self.cost, old)?, lock(&self.by_cost));
        if let Some(locks) = by_cost.get(&cost) {
            return Ok(locks.clone());
        }
        let failed = |error| Problem::of(file, error);
        let mut locks = self.keys.copy_for_passphrase().map_err(failed)?;
        opener
            .add_passphrase_to(opened_headers.get(&cost).unwrap_or(header), cost, &mut locks)
            .map_err(failed)?;
        Ok(by_cost.entry(cost).or_insert(locks.into()).clone())
    }

    /// The new passphrase, once the locks have it.
    pub fn passphrase(&self) -> Option<&Passphrase> {
        self.for_new_files.get()?.as_ref().ok()?.1.as_ref()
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
        let by_key = self.by_key.as_ref().filter(|_| has_key_slot(old));
        let opened = by_key.map(|opener| opener.open(old, name)).transpose()?;
        let extra = self.with_keyring(|keyring| keyring.count_extra_keys(old)).transpose();
        self.compare(old, name, extra.map_err(|error| Problem::of(name, error))?.unwrap_or(0))?;
        Ok(self.open_by_passphrase(old, name)?.or(opened))
    }

    /// Whether any one of the secrets opens a file. With public keys alone, any file passes.
    pub fn opens(&self, header: &Header, name: &Name) -> bool {
        !self.can_check() || self.openers().any(|opener| opener.open(header, name).is_ok())
    }

    pub(super) fn openers(&self) -> impl Iterator<Item = &Opener> {
        self.by_key.iter().chain(&self.by_passphrase)
    }

    /// Refuses to replace `old` with a file that has fewer keys, or more. `extra` is the number of
    /// new keys that don't open it. Most recipients are anonymous, so only their number is
    /// compared.
    fn compare(&self, old: &Header, name: &Name, extra: usize) -> Result<(), Problem> {
        let sample_header = || {
            let empty = crate::encrypt(&self.keys, b"");
            empty.and_then(|file| Header::read(&file[..])).map_err(|error| Problem::of(name, error))
        };
        let mut added = match self.keys.has_recipients() {
            true => self
                .sample_header
                .get_or_init(sample_header)
                .as_ref()
                .map_err(Clone::clone)?
                .recipient_marks(),
            false => Vec::new(),
        };
        let count = |keyring: &mut Keyring| keyring.count_missing_keys(old);
        let missing = self.with_keyring(count).unwrap_or_else(|| count(&mut Keyring::new()));
        let has_passphrase = self.by_passphrase.is_some();

        let old_marks = old.recipient_marks();
        let mut take =
            |mark| added.iter().position(|new| *new == mark).map(|at| added.swap_remove(at));
        let lost = old_marks.iter().filter(|&&mark| take(mark).is_none()).count();
        let keys = old.slots().filter(|&slot| slot == SlotKind::Key).count();
        let had_passphrase = kdf_cost(old).is_some();
        let loss = |lost, all, what| match all {
            1 => format!("would lose its {what}"),
            _ => format!("would lose {lost} of its {all} {what}s"),
        };

        let (cause, remedy) = if old.slots().any(|slot| matches!(slot, SlotKind::Unknown(_))) {
            ("would lose a key of a kind that this xtink doesn't know".into(), "try a newer xtink")
        } else if missing > 0 && had_passphrase {
            let remedy = "name every one of its key files with -k, and add -p or --passphrase-file";
            (loss(missing, keys, "key"), remedy)
        } else if missing > 0 {
            (loss(missing, keys, "key"), "name every one of its key files with -k")
        } else if had_passphrase && !has_passphrase {
            (loss(1, 1, "passphrase"), "add -p or --passphrase-file")
        } else if lost > 0 {
            (
                loss(lost, old_marks.len(), "recipient"),
                "name every one of its recipients with -r or -R",
            )
        } else if has_passphrase && !had_passphrase {
            ("has no passphrase, and would gain one".into(), "name only the keys that it has")
        } else if extra > 0 || !added.is_empty() {
            ("would gain a key that doesn't open it now".into(), "name only the keys that it has")
        } else {
            return Ok(());
        };
        let hint = format!("{remedy}; to change its keys, use `xtink rekey` first");
        Err(Problem::failed(name, cause).status(Status::WrongKey).hint(hint))
    }

    fn with_keyring<T>(&self, look: impl FnOnce(&mut Keyring) -> T) -> Option<T> {
        self.by_key.as_ref().map(|opener| opener.with_keyring(look))
    }

    fn open_by_passphrase(&self, old: &Header, name: &Name) -> Result<Option<Decryptor>, Problem> {
        let Some((opener, cost)) = self.by_passphrase.as_ref().zip(kdf_cost(old)) else {
            return Ok(None);
        };
        let decryptor = opener.open(old, name)?;
        lock(&self.opened_headers).entry(cost).or_insert_with(|| old.clone());
        Ok(Some(decryptor))
    }

    fn finish(&self, file: &Name) -> Result<NewLocks, Problem> {
        let work =
            |cost: &KdfCost| (cost.memory().saturating_mul(cost.passes().into()), cost.memory());
        let highest = lock(&self.opened_headers).keys().copied().max_by_key(work);
        let passphrase = match &self.source {
            _ if highest.is_some() => return Ok((self.locks_keeping(highest, file)?, None)),
            PassphraseSource::Nowhere => return Ok((self.keys.clone(), None)),
            PassphraseSource::Known(passphrase) => passphrase.clone(),
            PassphraseSource::Terminal => prompt::new(file, self.alternatives)?,
        };
        let failed = |error| Problem::of(file, error);
        let cost = choose_cost(self.cost, KdfCost::default())?;
        let mut locks = self.keys.copy_for_passphrase().map_err(failed)?;
        locks.add_passphrase(&passphrase, cost).map_err(failed)?;
        Ok((locks.into(), Some(passphrase)))
    }
}

fn has_key_slot(header: &Header) -> bool {
    header.slots().any(|slot| matches!(slot, SlotKind::Key | SlotKind::Age))
}

/// Locks whose plugins ask their questions on the terminal.
fn empty_locks() -> Locks {
    #[cfg_attr(not(feature = "age"), expect(unused_mut))]
    let mut locks = Locks::new();
    #[cfg(feature = "age")]
    locks.set_prompter(Arc::new(super::prompter::TerminalPrompter));
    locks
}

/// Every lock but the passphrase, and a keyring with the secrets among them.
fn load_keys(options: &LockOptions, plan: &Plan) -> Result<(Locks, Keyring), Problem> {
    let (mut locks, mut keyring) = (empty_locks(), key_files::all_keys(options.identities, plan)?);
    locks.add_keys_of(&mut keyring).map_err(|error| Problem::of(&Name::new("-i"), error))?;
    for path in &options.keys {
        let add = |file: &[u8]| locks.add_key_file(file).and_then(|()| keyring.add_key_file(file));
        key_files::read(path, plan, add)?;
    }
    add_recipients(&mut locks, options, plan)?;
    Ok((locks, keyring))
}

fn add_recipients(locks: &mut Locks, options: &LockOptions, plan: &Plan) -> Result<(), Problem> {
    // No plugin takes part in encrypting to these, so nothing checks that it could decrypt.
    let is_tagged = |text: &[u8]| memchr::memmem::find(text, b"age1tag").is_some();
    let mut has_tagged = options.recipients.iter().any(|recipient| is_tagged(recipient.as_bytes()));
    for path in options.recipients_files {
        let add = |file: &[u8]| Ok(locks.add_recipients_file(file).map(|()| is_tagged(file)));
        has_tagged |=
            secrets::read(path, add)?.map_err(|error| bad_recipients_file(path, error))?;
    }
    for (i, recipient) in options.recipients.iter().enumerate() {
        locks.add_recipient(recipient).map_err(|error| bad_recipient(i + 1, recipient, error))?;
    }
    if has_tagged {
        plan.console.advise(
            "a plugin must know the v2 stanzas of age1tag recipients; check with `xtink verify` \
             that your token opens the file",
        );
    }
    Ok(())
}

fn bad_recipients_file(path: &Path, error: crate::Error) -> Problem {
    let is_unusable = matches!(error, crate::Error::UnusableKey(_));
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
fn bad_recipient(number: usize, text: &str, error: crate::Error) -> Problem {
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

/// Remarks on the cost that the options ask for, and returns the `--max-kdf-memory` that it needs.
fn check_cost(
    options: KdfOptions,
    has_passphrase: bool,
    plan: &Plan,
) -> Result<Option<u64>, Problem> {
    let (cost, console) = (choose_cost(options, KdfCost::default())?, &plan.console);
    if !has_passphrase && (options.kdf_memory.is_some() || options.kdf_passes.is_some()) {
        console.notice("--kdf-memory and --kdf-passes have no effect without a passphrase");
    } else if has_passphrase && cost.memory() < WEAK_MEMORY {
        // Other tools count this option in KiB.
        console.advise("so little --kdf-memory makes guessing cheap; a bare number is bytes");
    }
    let Err(crate::Error::KdfLimit { needed_limit, .. }) = Keyring::new().check_kdf_cost(cost)
    else {
        return Ok(None);
    };
    let limit = needed_limit.div_ceil(1 << 20);
    console.notice(format_args!("at this cost, opening needs --max-kdf-memory {limit}M"));
    Ok(Some(needed_limit))
}
