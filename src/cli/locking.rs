//! Gathering the keys that `encrypt` and `rekey` lock files with.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xtink::{KdfCost, Keyring, Locks};

use crate::args::Cost;
use crate::name::Name;
use crate::problem::{Problem, Status};
use crate::prompt;
use crate::secrets::{self, Source};
use crate::session::Session;

const WEAK_MEMORY: u64 = 8 << 20;

/// What the options name.
pub struct Wanted<'a> {
    pub keys: &'a [PathBuf],
    pub recipients: &'a [String],
    pub recipients_files: &'a [PathBuf],
    pub passphrase: Source,
    pub cost: Cost,
    /// The options to suggest when there is no terminal.
    pub alternatives: &'static str,
}

/// Locks whose passphrase is asked for and hashed once, when the first file is ready for it.
pub struct LazyLocks {
    locks: Locks,
    /// `None` once getting the passphrase has failed.
    pending: Option<Source>,
    cost: KdfCost,
    alternatives: &'static str,
}

impl LazyLocks {
    pub fn new(wanted: Wanted, session: &mut Session) -> Result<Self> {
        let default = KdfCost::default();
        let memory = wanted.cost.kdf_memory.unwrap_or(default.memory());
        let cost = KdfCost::new(memory, wanted.cost.kdf_passes.unwrap_or(default.passes()));
        let cost = cost.map_err(Problem::usage)?;
        if matches!(wanted.passphrase, Source::Nowhere) {
            if wanted.cost.kdf_memory.is_some() || wanted.cost.kdf_passes.is_some() {
                session.notice("--kdf-memory and --kdf-passes have no effect without a passphrase");
            }
        } else if memory < WEAK_MEMORY {
            // Other tools count this option in KiB.
            session.advise("so little --kdf-memory makes guessing cheap; a bare number is bytes");
        }
        if let Err(xtink::Error::KdfLimit { needed_limit, .. }) =
            Keyring::new().check_kdf_cost(cost)
        {
            let limit = needed_limit.div_ceil(1 << 20);
            session.notice(format_args!("at this cost, opening needs --max-kdf-memory {limit}M"));
        }

        let mut locks = Locks::new();
        for path in wanted.keys {
            secrets::read(path, session, |file| locks.add_key_file(file))?;
        }
        for path in wanted.recipients_files {
            secrets::read(path, session, |file| locks.add_recipients_file(file))?;
        }
        for (i, recipient) in wanted.recipients.iter().enumerate() {
            // Named by number: it may be a secret key given by mistake.
            let name = Name::new(format!("recipient {}", i + 1));
            locks.add_recipient(recipient).map_err(|error| {
                let problem = Problem::of(&name, error);
                let hint = "that is a file's name; use -R, or with rekey --new-recipients-file";
                if Path::new(recipient).is_file() { problem.hint(hint) } else { problem }
            })?;
        }
        Ok(Self {
            locks,
            pending: Some(wanted.passphrase),
            cost,
            alternatives: wanted.alternatives,
        })
    }

    /// Whether getting the passphrase has failed, so that no file can be done.
    pub fn has_failed(&self) -> bool {
        self.pending.is_none()
    }

    pub fn get(&mut self, file: &Name) -> Result<&Locks> {
        let passphrase = match self.pending.take() {
            None => bail!(Problem::failed(file, "no passphrase").status(Status::WrongKey)),
            Some(Source::Nowhere) => None,
            Some(Source::Known(passphrase)) => Some(passphrase),
            Some(Source::Terminal) => Some(prompt::new(file, self.alternatives)?),
        };
        if let Some(passphrase) = passphrase {
            let added = self.locks.add_passphrase(&passphrase, self.cost);
            added.map_err(|error| Problem::of(file, error))?;
        }
        self.pending = Some(Source::Nowhere);
        Ok(&self.locks)
    }
}
