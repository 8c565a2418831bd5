//! Opening headers with what the user has, or asking for it.

use anyhow::Result;
use xtink::{Decryptor, Error, Header, KdfCost, Keyring, Passphrase, SlotKind};

use crate::args::Open;
use crate::name::Name;
use crate::problem::{Problem, Status};
use crate::prompt;
use crate::secrets::{self, Source};
use crate::session::Session;

const TRIES: u8 = 3;

/// [`Decryptor::new`] or [`Decryptor::for_recovery`].
pub type Unlock = fn(&Header, &mut Keyring, &[u8]) -> xtink::Result<Decryptor>;

pub struct Opener {
    keyring: Keyring,
    context: Vec<u8>,
    threads: usize,
    has_keys: bool,
    passphrase: Option<Passphrase>,
    /// The prompts left in this run. All of its files share one passphrase.
    tries: u8,
}

impl Opener {
    pub fn new(options: &Open, session: &mut Session) -> Result<Self> {
        let mut opener = Self {
            keyring: Keyring::new(),
            context: options.secrets.context().into(),
            threads: session.threads,
            has_keys: !options.secrets.keys.is_empty(),
            passphrase: None,
            tries: 0,
        };
        if let Some(limit) = options.max_kdf_memory {
            opener.keyring.set_max_kdf_memory(limit);
        }
        for path in &options.secrets.keys {
            secrets::read(path, session, |file| opener.keyring.add_key_file(file))?;
        }
        match Source::choose(&options.secrets, false, session)? {
            Source::Nowhere => {}
            Source::Known(passphrase) => opener.set_passphrase(passphrase),
            Source::Terminal => opener.tries = TRIES,
        }
        Ok(opener)
    }

    pub fn open(&mut self, header: &Header, name: &Name) -> Result<Decryptor> {
        self.open_with(Decryptor::new, header, name)
    }

    pub fn open_with(&mut self, unlock: Unlock, header: &Header, name: &Name) -> Result<Decryptor> {
        let cost = kdf_cost(header);
        let mut result = unlock(header, &mut self.keyring, &self.context);
        while let (Err(Error::WrongKey), Some(cost), 1..) = (&result, cost, self.tries) {
            self.keyring.check_kdf_cost(cost).map_err(|error| self.explain(error, header, name))?;
            let remark = match self.tries {
                _ if !header.is_intact() => {
                    "The header is damaged, so even the right one may fail.\n"
                }
                TRIES => "",
                _ => "Wrong passphrase; try again.\n",
            };
            // A prompt that fails is not repeated for the next file.
            let tries = std::mem::take(&mut self.tries);
            if let Some(passphrase) = prompt::existing(name, remark)? {
                self.set_passphrase(passphrase);
                result = unlock(header, &mut self.keyring, &self.context);
            }
            self.tries = tries - 1;
        }
        if self.passphrase.is_some() && !matches!(result, Err(Error::WrongKey)) {
            self.tries = 0;
        }
        Ok(result.map_err(|error| self.explain(error, header, name))?.threads(self.threads))
    }

    fn set_passphrase(&mut self, passphrase: Passphrase) {
        self.keyring.set_passphrase(passphrase.clone());
        self.passphrase = Some(passphrase);
    }

    fn explain(&self, error: Error, header: &Header, name: &Name) -> Problem {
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

    /// Says what the file wants, given what was tried.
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
            _ if self.has_keys && has_age => {
                wrong("wrong key").hint("it opens with the age identity of one of its recipients")
            }
            _ if has_passphrase => wrong("needs a passphrase").hint("use -p or --passphrase-file"),
            _ if has_key => wrong("needs a key file").hint("name it with -k"),
            _ if has_age => wrong("needs an age identity file").hint("name it with -k"),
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
