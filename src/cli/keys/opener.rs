//! Opening headers with what the user has, or asking for it.

use std::sync::{Mutex, MutexGuard};

use super::secrets::PassphraseSource;
use super::{key_files, prompt};
use crate::cli::args::UnlockOptions;
use crate::cli::os;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::sync::lock;
use crate::vault::unlock_any;
use crate::{Decryptor, Error, Header, KdfCost, Keyring, Locks, OnDamage, Passphrase, SlotKind};

const TRIES: u8 = 3;

/// The default of `--max-kdf-memory`.
const MAX_KDF_MEMORY: u64 = 1 << 30;

/// Unlocks headers with the user's keys, and asks for a passphrase if they don't suffice.
///
/// Threads take turns at it, so there is one prompt and one Argon2 run for them all.
pub struct Opener {
    context: Vec<u8>,
    threads: usize,
    max_kdf_memory: u64,
    secrets: Mutex<KnownSecrets>,
}

/// The secrets that the user has given so far.
struct KnownSecrets {
    keyring: Keyring,
    has_keys: bool,
    passphrase: Option<Passphrase>,
    /// The prompts left in this run. All of its files share one passphrase.
    tries: u8,
}

impl Opener {
    pub fn new(options: &UnlockOptions, plan: &Plan) -> Result<Self, Problem> {
        let paths: Vec<_> = options.secrets.key_files().chain(&plan.default_key_file).collect();
        let (keyring, has_keys) = (key_files::usable_keys(&paths, plan)?, !paths.is_empty());
        let passphrase = PassphraseSource::for_opening(&options.secrets)?;
        let (context, limit) = (options.secrets.context(), options.max_kdf_memory);
        Ok(Self::with(keyring, has_keys, passphrase, context, limit, plan))
    }

    pub(super) fn with(
        mut keyring: Keyring,
        has_keys: bool,
        passphrase: PassphraseSource,
        context: &[u8],
        max_kdf_memory: Option<u64>,
        plan: &Plan,
    ) -> Self {
        let max_kdf_memory = max_kdf_memory.unwrap_or(MAX_KDF_MEMORY);
        keyring.set_max_kdf_memory(max_kdf_memory);
        let mut secrets = KnownSecrets { keyring, has_keys, passphrase: None, tries: 0 };
        match passphrase {
            PassphraseSource::Nowhere => {}
            PassphraseSource::Known(passphrase) => secrets.set_passphrase(passphrase),
            PassphraseSource::Terminal => secrets.tries = TRIES,
        }
        let (context, secrets) = (context.into(), Mutex::new(secrets));
        Self { context, threads: plan.threads, max_kdf_memory, secrets }
    }

    pub fn open(&self, header: &Header, name: &Name) -> Result<Decryptor, Problem> {
        self.open_with(OnDamage::Fail, header, name)
    }

    pub fn open_with(
        &self,
        on_damage: OnDamage,
        header: &Header,
        name: &Name,
    ) -> Result<Decryptor, Problem> {
        let unlock = |keyring: &mut Keyring| on_damage.unlock(header, keyring, &self.context);
        Ok(self.ask_until(unlock, header, name)?.threads(self.threads))
    }

    /// Opens any one of several headers, as if they were the slots of one, and says which.
    pub fn open_any(
        &self,
        headers: &[&Header],
        name: &Name,
    ) -> Result<(usize, Decryptor), Problem> {
        let unlock = |keyring: &mut Keyring| unlock_any(headers, keyring, &self.context);
        let secrets = self.secrets();
        let has_only_keys = secrets.has_keys && secrets.tries == 0 && secrets.passphrase.is_none();
        drop(secrets);
        let likeliest = headers.iter().find(|header| kdf_cost(header).is_none() == has_only_keys);
        self.ask_until(unlock, likeliest.unwrap_or(&headers[0]), name)
    }

    /// Whether what the user has given so far opens a header.
    pub fn opens(&self, header: &Header) -> bool {
        Decryptor::new(header, &mut self.secrets().keyring, &self.context).is_ok()
    }

    /// Calls `unlock`, and while that wants the passphrase of `header`, asks for it.
    fn ask_until<T>(
        &self,
        unlock: impl Fn(&mut Keyring) -> crate::Result<T>,
        header: &Header,
        name: &Name,
    ) -> Result<T, Problem> {
        let (mut secrets, cost) = (self.secrets(), kdf_cost(header));
        os::reap_plugins();
        let mut result = unlock(&mut secrets.keyring);
        while let (Err(Error::WrongKey), Some(cost), 1..) = (&result, cost, secrets.tries) {
            secrets
                .keyring
                .check_kdf_cost(cost)
                .map_err(|error| secrets.problem_for(error, header, name))?;
            let remark = match secrets.tries {
                _ if !header.is_intact() => {
                    "The header is damaged, so even the right one may fail.\n"
                }
                TRIES => "",
                _ => prompt::WRONG,
            };
            // A prompt that fails is not repeated for the next file.
            let tries = std::mem::take(&mut secrets.tries);
            if let Some(passphrase) = prompt::existing(name, remark)? {
                secrets.set_passphrase(passphrase);
                result = unlock(&mut secrets.keyring);
            }
            secrets.tries = tries - 1;
        }
        if secrets.passphrase.is_some() && !matches!(result, Err(Error::WrongKey)) {
            secrets.tries = 0;
        }
        result.map_err(|error| secrets.problem_for(error, header, name))
    }

    /// Whether a file's passphrase is still to be asked for on the terminal.
    pub fn may_ask_for_passphrase(&self) -> bool {
        self.secrets().tries > 0
    }

    /// From now on nothing prompts, whether for a passphrase or a PIN. What was typed stays known.
    pub fn stop_asking(&self) {
        self.secrets().tries = 0;
        #[cfg(feature = "age")]
        super::prompter::stop_asking();
    }

    /// Whether what the user has given would open a header that was just made with `passphrase`.
    /// This asks for nothing, and runs no Argon2 and no plugin, so public keys don't count.
    pub fn would_open(&self, header: &Header, passphrase: Option<&Passphrase>) -> bool {
        let mut secrets = self.secrets();
        if passphrase.is_some() && secrets.passphrase.as_ref() == passphrase {
            return true;
        }
        if !secrets.has_keys || !header.slots().any(|slot| slot == SlotKind::Key) {
            return false;
        }
        // With no memory allowed, the passphrase is refused before it is hashed.
        secrets.keyring.set_max_kdf_memory(0);
        let opened = Decryptor::new(header, &mut secrets.keyring, &self.context);
        secrets.keyring.set_max_kdf_memory(self.max_kdf_memory);
        opened.is_ok()
    }

    /// Adds the passphrase that has opened `header` to `locks`. If the cost is the same it keeps its
    /// salt, so that one Argon2 run serves both the old files and the new.
    pub(super) fn add_passphrase_to(
        &self,
        header: &Header,
        cost: KdfCost,
        locks: &mut Locks,
    ) -> crate::Result<()> {
        let secrets = self.secrets();
        match &secrets.passphrase {
            _ if locks.add_passphrase_of(&secrets.keyring, header, cost)? => Ok(()),
            Some(passphrase) => locks.add_passphrase(passphrase, cost),
            None => Err(Error::WrongKey),
        }
    }

    pub(super) fn with_keyring<T>(&self, look: impl FnOnce(&mut Keyring) -> T) -> T {
        look(&mut self.secrets().keyring)
    }

    fn secrets(&self) -> MutexGuard<'_, KnownSecrets> {
        lock(&self.secrets)
    }
}

impl KnownSecrets {
    fn set_passphrase(&mut self, passphrase: Passphrase) {
        self.keyring.set_passphrase(passphrase.clone());
        self.passphrase = Some(passphrase);
    }

    fn problem_for(&self, error: Error, header: &Header, name: &Name) -> Problem {
        match error {
            Error::OutOfMemory(_) => Problem::of(name, error),
            // Its flags, cost and slots may all be wrong, so the user's secret can't be blamed.
            _ if !header.is_intact() => {
                let hint = "check the key and context, or add a copy or a backup with --header";
                let problem = Problem::failed(name, "the header is damaged, and doesn't open");
                problem.status(Status::BadFile).hint(hint)
            }
            Error::WrongKey => self.wrong_key(header, name),
            _ => Problem::of(name, error),
        }
    }

    /// Says which kind of key the file needs, given what was tried.
    fn wrong_key(&self, header: &Header, name: &Name) -> Problem {
        let wrong = |cause| Problem::failed(name, cause).status(Status::WrongKey);
        let has = |kind| header.slots().any(|slot| slot == kind);
        let has_passphrase = kdf_cost(header).is_some();
        let (has_key, has_age) = (has(SlotKind::Key), has(SlotKind::Age));

        match &self.passphrase {
            Some(passphrase) if has_passphrase && passphrase.has_outer_spaces() => {
                wrong("wrong passphrase")
                    .hint("it starts or ends with spaces or a line end, and those count")
            }
            Some(_) if has_passphrase => wrong("wrong passphrase"),
            _ if self.has_keys && has_key => {
                wrong("wrong key").hint("it opens with the key file that it was encrypted with")
            }
            _ if self.has_keys && has_age => wrong("wrong key")
                .hint("it opens with the age identity or SSH key of one of its recipients"),
            _ if has_passphrase => wrong("needs a passphrase").hint("use -p or --passphrase-file"),
            _ if has_key => wrong("needs a key file").hint("name it with -k"),
            _ if has_age => {
                wrong("needs an age identity file or an SSH key").hint("name it with -k")
            }
            _ => wrong("its key slots are all of kinds that this xtink doesn't know")
                .status(Status::BadFile)
                .hint("a newer xtink may open it"),
        }
    }
}

/// The cost of the header's passphrase, if it has one.
pub fn kdf_cost(header: &Header) -> Option<KdfCost> {
    header.slots().find_map(|slot| match slot {
        SlotKind::Passphrase(cost) => Some(cost),
        _ => None,
    })
}

/// What to tell the user if the passphrase of `new` takes less work to guess than that of `old`.
pub fn cheaper_passphrase(old: &Header, new: &Header) -> Option<String> {
    let work = |cost: KdfCost| cost.memory().saturating_mul(cost.passes().into());
    let (old, new) = (kdf_cost(old)?, kdf_cost(new)?);
    let (memory, passes) = (old.memory() / 1024, old.passes());
    (work(new) < work(old)).then(|| {
        format!(
            "its passphrase is now cheaper to guess; it had --kdf-memory {memory}K \
             --kdf-passes {passes}"
        )
    })
}
