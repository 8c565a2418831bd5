//! From the keys that the options name to a vault's ways in: one for each.

use std::path::PathBuf;
use std::slice;

use super::locker::{LockOptions, Locker};
use super::opener::Opener;
use super::secrets::{self, PassphraseSource};
use crate::cli::args::KdfOptions;
use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, as_text};
use crate::entries::os::host_name;
use crate::keys::recipients_in;
use crate::vault::NewWayIn;

/// A label shows this much of each end of a long public key.
const SHOWN: usize = 16;

/// Ways in whose passphrase, if there is one, has yet to be asked for.
pub struct NewWaysIn {
    labelled: Vec<(Locker, String)>,
    context: Vec<u8>,
}

impl NewWaysIn {
    pub fn new(options: LockOptions, plan: &Plan) -> Result<Self, Problem> {
        let none = || LockOptions {
            keys: Vec::new(),
            identities: &[],
            recipients: &[],
            recipients_files: &[],
            passphrase: PassphraseSource::Nowhere,
            cost: KdfOptions { kdf_memory: None, kdf_passes: None },
            ..options
        };
        let mut recipients = options.recipients.to_vec();
        for path in options.recipients_files {
            recipients.extend(secrets::read(path, recipients_in)?);
        }
        let file = |path: &PathBuf| Location::of(path).name();
        let mut each = Vec::new();
        if !matches!(options.passphrase, PassphraseSource::Nowhere) {
            let (passphrase, cost) = (options.passphrase.clone(), options.cost);
            each.push((LockOptions { passphrase, cost, ..none() }, "a passphrase".into()));
        }
        for &path in &options.keys {
            each.push((
                LockOptions { keys: vec![path], ..none() },
                format!("the key file {}", file(path)),
            ));
        }
        for path in options.identities {
            let identities = slice::from_ref(path);
            each.push((
                LockOptions { identities, ..none() },
                format!("the identity {}", file(path)),
            ));
        }
        for text in &recipients {
            let (recipients, words) = (slice::from_ref(text), text.split_whitespace().take(8));
            let label =
                format!("the public key {}", words.map(shorten).collect::<Vec<_>>().join(" "));
            each.push((LockOptions { recipients, ..none() }, label));
        }
        let lock = |(options, label)| Ok((Locker::new(options, plan)?, label));
        let labelled = each.into_iter().map(lock).collect::<Result<_, Problem>>()?;
        Ok(Self { labelled, context: options.context.into() })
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
    pub fn finish(&self, vault: &Name) -> Result<Vec<NewWayIn>, Problem> {
        let added =
            format!("added {} on {}", jiff::ZonedDateTime::now().date(), as_text(&host_name()));
        let finish = |(locker, label): &(Locker, String)| {
            let (locks, context) = (locker.locks(vault)?.clone(), self.context.clone());
            Ok(NewWayIn { locks, context, label: format!("{label}, {added}") })
        };
        self.labelled.iter().map(finish).collect()
    }
}

fn shorten(word: &str) -> String {
    let ends = word.get(..SHOWN).zip(word.get(word.len().saturating_sub(SHOWN)..));
    match ends.filter(|_| word.len() > 70) {
        Some((start, end)) => format!("{start}...{end}"),
        None => word.into(),
    }
}
