//! Opening headers with what the user has, or asking for it.

use std::sync::{Mutex, MutexGuard};

use super::prompt::TRIES;
use super::secrets::PassphraseSource;
use super::{key_files, prompt};
use crate::cli::args::UnlockOptions;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::records::Decryptor;
use crate::sync::lock;
use crate::vault::unlock_any;
use crate::{Error, Header, KdfCost, Keyring, Locks, OnDamage, Passphrase, SlotKind};

/// Unlocks headers with the user's keys, and asks for a passphrase if they don't suffice.
///
/// Threads take turns at it, so there is one prompt and one Argon2 run for them all.
pub struct Opener {
    context: Vec<u8>,
    threads: usize,
    secrets: Mutex<KnownSecrets>,
}

/// The secrets that the user has given so far.
struct KnownSecrets {
    keyring: Keyring,
    /// Whether the keyring has key files, and not just a passphrase.
    has_keys: bool,
    /// The prompts left in this run. All of its files share one passphrase.
    tries: u8,
}

impl Opener {
    pub fn new(options: &UnlockOptions, plan: &Plan) -> Result<Self, Problem> {
        let secrets = &options.secrets;
        let paths: Vec<_> = secrets.key_files().chain(&plan.default_key_file).collect();
        let keys = key_files::usable_keys(&paths, plan)?;
        let passphrase = PassphraseSource::for_opening(secrets)?;
        Ok(Self::with(keys, passphrase, secrets.context(), options.max_kdf_memory, plan))
    }

    pub(super) fn with(
        keys: Option<Keyring>,
        passphrase: PassphraseSource,
        context: &[u8],
        max_kdf_memory: Option<u64>,
        plan: &Plan,
    ) -> Self {
        let has_keys = keys.is_some();
        let mut secrets = KnownSecrets { keyring: keys.unwrap_or_default(), has_keys, tries: 0 };
        if let Some(bytes) = max_kdf_memory {
            secrets.keyring.set_max_kdf_memory(bytes);
        }
        match passphrase {
            PassphraseSource::Nowhere => {}
            PassphraseSource::Known(passphrase) => secrets.keyring.set_passphrase(passphrase),
            PassphraseSource::Terminal => secrets.tries = TRIES,
        }
        Self { context: context.into(), threads: plan.threads, secrets: Mutex::new(secrets) }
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
        // Prompts and messages are about a header of the kind that the user has a secret for.
        let has_only_keys = self.secrets().has_only_keys();
        let likeliest = headers.iter().find(|header| header.kdf_cost().is_none() == has_only_keys);
        self.ask_until(unlock, likeliest.unwrap_or(&headers[0]), name)
    }

    /// Whether the user has the passphrase of a header, which a key file may have opened. It is
    /// asked for if the options allow that.
    pub fn has_passphrase_of(&self, header: &Header, name: &Name) -> Result<bool, Problem> {
        match self.ask_until(|keyring| keyring.unlock_by_passphrase(header), header, name) {
            Ok(_) => Ok(true),
            Err(problem) if problem.exit_status() == Status::WrongKey => Ok(false),
            Err(problem) => Err(problem),
        }
    }

    /// Refuses a cost that is over `--max-kdf-memory`.
    pub fn check_cost(&self, cost: KdfCost, name: &Name) -> Result<(), Problem> {
        self.secrets().keyring.check_kdf_cost(cost).map_err(|error| Problem::of(name, error))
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
        let mut secrets = self.secrets();
        let mut result = unlock(&mut secrets.keyring);
        while matches!(result, Err(Error::WrongKey))
            && secrets.tries > 0
            && let Some(cost) = header.kdf_cost()
        {
            if let Err(error) = secrets.keyring.check_kdf_cost(cost) {
                return Err(secrets.problem_for(error, header, name));
            }
            let remark = if !header.is_intact() {
                "The header is damaged, so even the right one may fail.\n"
            } else if secrets.tries < TRIES {
                prompt::WRONG
            } else {
                ""
            };
            // If the prompt itself fails, no tries are left for the next file.
            let tries = std::mem::take(&mut secrets.tries);
            if let Some(passphrase) = prompt::existing(name, remark)? {
                secrets.keyring.set_passphrase(passphrase);
                result = unlock(&mut secrets.keyring);
            }
            secrets.tries = tries - 1;
        }
        if secrets.keyring.passphrase().is_some() && !matches!(result, Err(Error::WrongKey)) {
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
        let keyring = &self.secrets().keyring;
        (passphrase.is_some() && keyring.passphrase() == passphrase) || keyring.has_key_of(header)
    }

    /// Adds the passphrase that has opened `header` to `locks`. If the cost is the same it keeps its
    /// salt, so that one Argon2 run serves both the old files and the new.
    pub(super) fn add_passphrase_to(
        &self,
        header: &Header,
        cost: KdfCost,
        locks: &mut Locks,
    ) -> crate::Result<()> {
        let keyring = &self.secrets().keyring;
        if locks.add_passphrase_of(keyring, header, cost)? {
            return Ok(());
        }
        locks.add_passphrase(keyring.passphrase().ok_or(Error::WrongKey)?, cost)
    }

    pub(super) fn with_keyring<T>(&self, look: impl FnOnce(&mut Keyring) -> T) -> T {
        look(&mut self.secrets().keyring)
    }

    fn secrets(&self) -> MutexGuard<'_, KnownSecrets> {
        lock(&self.secrets)
    }
}

impl KnownSecrets {
    fn has_only_keys(&self) -> bool {
        self.has_keys && self.tries == 0 && self.keyring.passphrase().is_none()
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
        let has_passphrase = header.kdf_cost().is_some();
        let has_key = header.has_slot(SlotKind::Key);
        let has_age = header.has_slot(SlotKind::Age);

        match self.keyring.passphrase() {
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
            _ => wrong("its keys are all of kinds that this xtink doesn't know")
                .status(Status::BadFile)
                .hint("a newer xtink may open it"),
        }
    }
}

/// What to tell the user if the passphrase of `new` takes less work to guess than that of `old`.
pub fn cheaper_passphrase(old: &Header, new: &Header) -> Option<String> {
    let old = old.kdf_cost()?;
    if new.kdf_cost()?.work() >= old.work() {
        return None;
    }
    Some(format!(
        "its passphrase is now cheaper to guess; it had --kdf-memory {}K --kdf-passes {}",
        old.memory_kib(),
        old.passes()
    ))
}
