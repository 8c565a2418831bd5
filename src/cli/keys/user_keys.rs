//! From the keys that the options name to a vault's key files, one for each; and the locks for the
//! keys that a vault has already.

use std::slice;

use super::locker::{LockOptions, Locker, empty_locks};
use super::opener::Opener;
use super::secrets::{self, PassphraseSource};
use crate::cli::args::{KdfOptions, UnlockOptions};
use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, as_text};
use crate::entries::os::host_name;
use crate::keys::recipients_in;
use crate::vault::NewUserKey;
use crate::{Header, KdfCost, Locks};

/// A label shows a public key whole up to this length, and else `SHOWN` bytes of each end.
const MAX_WHOLE: usize = 70;
const SHOWN: usize = 16;

/// Keys whose passphrase, if there is one, has yet to be asked for.
pub struct NewUserKeys {
    labelled: Vec<(Locker, String)>,
    context: Vec<u8>,
}

impl NewUserKeys {
    pub fn new(options: LockOptions, plan: &Plan) -> Result<Self, Problem> {
        let mut recipients = options.recipients.to_vec();
        for path in options.recipients_files {
            recipients.extend(secrets::read(path, recipients_in)?);
        }
        let no_keys = || LockOptions {
            keys: Vec::new(),
            identities: &[],
            recipients: &[],
            recipients_files: &[],
            passphrase: PassphraseSource::Nowhere,
            cost: KdfOptions { kdf_memory: None, kdf_passes: None },
            ..options
        };
        let mut labelled = Vec::new();
        if options.passphrase.is_somewhere() {
            let passphrase = options.passphrase.clone();
            let locker =
                Locker::new(LockOptions { passphrase, cost: options.cost, ..no_keys() }, plan)?;
            labelled.push((locker, "a passphrase".into()));
        }
        for &path in &options.keys {
            let locker = Locker::new(LockOptions { keys: vec![path], ..no_keys() }, plan)?;
            labelled.push((locker, format!("the key file {}", Location::of(path).name())));
        }
        for path in options.identities {
            let identities = slice::from_ref(path);
            let locker = Locker::new(LockOptions { identities, ..no_keys() }, plan)?;
            labelled.push((locker, format!("the identity {}", Location::of(path).name())));
        }
        for text in &recipients {
            let recipients = slice::from_ref(text);
            let locker = Locker::new(LockOptions { recipients, ..no_keys() }, plan)?;
            let words: Vec<_> = text.split_whitespace().take(8).map(shorten).collect();
            labelled.push((locker, format!("the public key {}", words.join(" "))));
        }
        Ok(Self { labelled, context: options.context.into() })
    }

    pub fn lockers(&self) -> impl Iterator<Item = &Locker> {
        self.labelled.iter().map(|(locker, _)| locker)
    }

    /// Each that is not a public key, with its label.
    pub fn secrets(&self) -> impl Iterator<Item = (&Opener, &str)> {
        self.labelled
            .iter()
            .filter_map(|(locker, label)| Some((locker.openers().next()?, &**label)))
    }

    /// A header doesn't say who its recipients are, so only a vault's labels can show one missing.
    pub fn public_key_missing_from(&self, labels: &[String]) -> Option<&str> {
        let public = self.labelled.iter().filter(|(locker, _)| !locker.can_check());
        let is_there = |label: &str| labels.iter().any(|it| it.starts_with(&format!("{label}, ")));
        public.map(|(_, label)| &**label).find(|label| !is_there(label))
    }

    /// Asks for the passphrase, if there is to be one.
    pub fn finish(&self, vault: &Name) -> Result<Vec<NewUserKey>, Problem> {
        self.finish_keeping(None, vault)
    }

    /// The same, with the cost of the passphrase that it replaces, unless an option says otherwise.
    pub fn finish_keeping(
        &self,
        cost: Option<KdfCost>,
        vault: &Name,
    ) -> Result<Vec<NewUserKey>, Problem> {
        let today = jiff::ZonedDateTime::now().date();
        let mut keys = Vec::new();
        for (locker, label) in &self.labelled {
            keys.push(NewUserKey {
                locks: locker.locks_keeping(cost, vault)?,
                context: self.context.clone(),
                label: format!("{label}, added {today} on {}", as_text(&host_name())),
            });
        }
        Ok(keys)
    }
}

/// The locks for a vault's key file whose label names its `recipients`, unless it has others too.
pub fn locks_for_recipients(recipients: &[String], header: Option<&Header>) -> Option<Locks> {
    let mut locks = empty_locks();
    recipients.iter().try_for_each(|recipient| locks.add_recipient(recipient)).ok()?;
    let is_same = header.is_none_or(|header| matches!(locks.change_from(header, false), Ok(None)));
    if is_same && !recipients.is_empty() { Some(locks) } else { None }
}

/// The locks that a vault's key file has, if the user has given all of their secrets.
pub fn locks_for_secrets(opener: &Opener, header: &Header) -> Option<Locks> {
    if !opener.opens(header) {
        return None;
    }
    let mut locks = empty_locks();
    opener.with_keyring(|keyring| locks.add_keys_in(header, keyring)).ok()?;
    let cost = header.kdf_cost();
    if locks.change_from(header, cost.is_some()).ok()?.is_some() {
        return None;
    }
    if let Some(cost) = cost {
        opener.add_passphrase_to(header, cost, &mut locks).ok()?;
    }
    Some(locks)
}

/// The same, with a passphrase that is asked for on the terminal.
pub fn locks_for_prompt(
    header: &Header,
    name: &Name,
    options: &UnlockOptions,
    plan: &Plan,
) -> Option<Locks> {
    header.kdf_cost()?;
    let context = options.secrets.context();
    let opener =
        Opener::with(None, PassphraseSource::Terminal, context, options.max_kdf_memory, plan);
    opener.open(header, name).ok()?;
    locks_for_secrets(&opener, header)
}

/// Cuts the middle out of a long public key.
fn shorten(word: &str) -> String {
    if word.len() > MAX_WHOLE
        && let Some(start) = word.get(..SHOWN)
        && let Some(end) = word.get(word.len() - SHOWN..)
    {
        return format!("{start}...{end}");
    }
    word.into()
}
