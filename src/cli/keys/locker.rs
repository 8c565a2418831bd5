//! Gathering the keys that `encrypt` and `rekey` lock files with.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use xtink::{Header, KdfCost, Keyring, Locks, Passphrase, SlotKind};

use super::opener::{MAX_KDF_MEMORY, Opener, kdf_cost};
use super::secrets::{self, PassphraseSource};
use super::{key_files, prompt};
use crate::args::Cost;
use crate::os;
use crate::plan::Plan;
use crate::report::{Name, Problem};
use crate::sync::lock;

const WEAK_MEMORY: u64 = 8 << 20;

/// What the options name.
pub struct LockOptions<'a> {
    pub keys: Vec<&'a PathBuf>,
    /// Files of keys and identities, where an identity stands for its public key.
    pub identities: &'a [PathBuf],
    pub recipients: &'a [String],
    pub recipients_files: &'a [PathBuf],
    pub passphrase: PassphraseSource,
    pub cost: Cost,
    pub context: &'a [u8],
    /// The options to suggest when there is no terminal.
    pub alternatives: &'static str,
}

/// Locks whose passphrase is asked for and hashed once, when the first file is ready for it.
pub struct Locker {
    /// All but the passphrase, until that is added.
    unfinished: Mutex<Locks>,
    finished: OnceLock<Result<(Locks, Option<Passphrase>), Problem>>,
    source: PassphraseSource,
    cost: KdfCost,
    alternatives: &'static str,
    /// The same secrets, for checking that they open what an earlier run wrote.
    by_key: Option<Opener>,
    by_passphrase: Option<Opener>,
    /// A header that the passphrase has opened, the latest one at the cost that is wanted if any.
    proof: Mutex<Option<Header>>,
}

impl Locker {
    pub fn new(options: LockOptions, plan: &Plan) -> Result<Self, Problem> {
        let has_passphrase = !matches!(options.passphrase, PassphraseSource::Nowhere);
        let (cost, needed_limit) = cost(options.cost, has_passphrase, plan)?;

        let (locks, keyring) = gather(&options, plan)?;
        let opener = |keyring, has_keys, source| {
            Opener::with(keyring, has_keys, source, options.context, plan).allowing(needed_limit)
        };
        let has_keys = !options.keys.is_empty() || !options.identities.is_empty();
        Ok(Self {
            unfinished: Mutex::new(locks),
            finished: OnceLock::new(),
            by_key: has_keys.then(|| opener(keyring, true, PassphraseSource::Nowhere)),
            by_passphrase: has_passphrase
                .then(|| opener(Keyring::new(), false, options.passphrase.clone())),
            proof: Mutex::new(None),
            source: options.passphrase,
            cost,
            alternatives: options.alternatives,
        })
    }

    /// The locks. If the passphrase can't be had, no file can be done.
    pub fn locks(&self, file: &Name) -> Result<&Locks, Problem> {
        os::reap_plugins();
        let finished = self.finished.get_or_init(|| self.finish(file));
        finished
            .as_ref()
            .map(|(locks, _)| locks)
            .map_err(|problem| problem.clone().for_every_file())
    }

    /// The new passphrase, once the locks have it.
    pub fn passphrase(&self) -> Option<&Passphrase> {
        self.finished.get()?.as_ref().ok()?.1.as_ref()
    }

    /// Whether it has any secret that could open a file, as opposed to public keys alone.
    pub fn can_check(&self) -> bool {
        self.by_key.is_some() || self.by_passphrase.is_some()
    }

    /// Makes sure that the keys, and the passphrase, each open a file that has a slot of their
    /// kind. One that passes needn't be typed twice. Call this before [`locks`](Self::locks).
    pub fn check_opens(&self, header: &Header, name: &Name) -> Result<(), Problem> {
        let has_key_slot = header.slots().any(|slot| matches!(slot, SlotKind::Key | SlotKind::Age));
        let by_key = self.by_key.as_ref().filter(|_| has_key_slot);
        let by_passphrase = self.by_passphrase.as_ref().filter(|_| kdf_cost(header).is_some());
        if by_key.or(by_passphrase).is_none() {
            // Neither can work, and either one's failure says what the file wants.
            let any = self.by_key.as_ref().or(self.by_passphrase.as_ref());
            return any.map_or(Ok(()), |opener| opener.open(header, name).map(drop));
        }
        by_key.map(|opener| opener.open(header, name)).transpose()?;
        if let Some(opener) = by_passphrase {
            opener.open(header, name)?;
            let mut proof = lock(&self.proof);
            if proof.as_ref().is_none_or(|proof| kdf_cost(proof) != Some(self.cost)) {
                *proof = Some(header.clone());
            }
        }
        Ok(())
    }

    fn finish(&self, file: &Name) -> Result<(Locks, Option<Passphrase>), Problem> {
        let mut unfinished = lock(&self.unfinished);
        let (mut locks, failed) = (std::mem::take(&mut *unfinished), |e| Problem::of(file, e));
        let proof = lock(&self.proof).take();
        if let Some((opener, header)) = self.by_passphrase.as_ref().zip(proof) {
            opener.pass_on(&header, self.cost, &mut locks).map_err(failed)?;
            return Ok((locks, None));
        }
        let passphrase = match &self.source {
            PassphraseSource::Nowhere => return Ok((locks, None)),
            PassphraseSource::Known(passphrase) => passphrase.clone(),
            PassphraseSource::Terminal => prompt::new(file, self.alternatives)?,
        };
        locks.add_passphrase(&passphrase, self.cost).map_err(failed)?;
        Ok((locks, Some(passphrase)))
    }
}

/// Every lock but the passphrase, and a keyring with the secrets among them.
fn gather(options: &LockOptions, plan: &Plan) -> Result<(Locks, Keyring), Problem> {
    let (mut locks, mut keyring) = (Locks::new(), key_files::all_keys(options.identities, plan)?);
    #[cfg(feature = "age")]
    locks.set_prompter(std::sync::Arc::new(super::asker::Asker));
    locks.add_keys_of(&mut keyring).map_err(|error| Problem::of(&Name::new("-i"), error))?;
    for path in &options.keys {
        let add = |file: &[u8]| locks.add_key_file(file).and_then(|()| keyring.add_key_file(file));
        key_files::read(path, plan, add)?;
    }
    // No plugin takes part in encrypting to these, so nothing shows that the token's can decrypt.
    let is_tagged = |text: &[u8]| memchr::memmem::find(text, b"age1tag").is_some();
    let mut has_tagged = options.recipients.iter().any(|recipient| is_tagged(recipient.as_bytes()));
    for path in options.recipients_files {
        has_tagged |=
            secrets::read(path, |file| locks.add_recipients_file(file).map(|()| is_tagged(file)))?;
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
    Ok((locks, keyring))
}

/// A recipient is named by its number, since it may be a secret key given by mistake.
fn bad_recipient(number: usize, text: &str, error: xtink::Error) -> Problem {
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

/// The cost that the options ask for, and the limit that a reader needs for it.
fn cost(options: Cost, has_passphrase: bool, plan: &Plan) -> Result<(KdfCost, u64), Problem> {
    let (default, console) = (KdfCost::default(), &plan.console);
    let memory = options.kdf_memory.unwrap_or(default.memory());
    let cost = KdfCost::new(memory, options.kdf_passes.unwrap_or(default.passes()));
    let cost = cost.map_err(Problem::usage)?;
    if !has_passphrase && (options.kdf_memory.is_some() || options.kdf_passes.is_some()) {
        console.notice("--kdf-memory and --kdf-passes have no effect without a passphrase");
    } else if has_passphrase && memory < WEAK_MEMORY {
        // Other tools count this option in KiB.
        console.advise("so little --kdf-memory makes guessing cheap; a bare number is bytes");
    }
    let Err(xtink::Error::KdfLimit { needed_limit, .. }) = Keyring::new().check_kdf_cost(cost)
    else {
        return Ok((cost, MAX_KDF_MEMORY));
    };
    let limit = needed_limit.div_ceil(1 << 20);
    console.notice(format_args!("at this cost, opening needs --max-kdf-memory {limit}M"));
    Ok((cost, needed_limit))
}
