//! `xtink rekey`

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use anyhow::bail;

use super::vault::keys;
use crate::cli::args::Rekey;
use crate::cli::input::{Encrypted, Location, ReadOptions};
use crate::cli::jobs::{self, Outcome};
use crate::cli::keys::{
    LockOptions, Locker, NewUserKeys, Opener, PassphraseSource, cheaper_passphrase,
};
use crate::cli::output::{Rewritable, rewrite_object};
use crate::cli::plan::{Job, Listing, OnVault, Plan};
use crate::cli::report::{Name, Problem};
use crate::cli::vaults;
use crate::file::rekey::{self, InPlace, saved_header};
use crate::keys::KeyChange;
use crate::output::{FileId, NUDGE, Stamp};
use crate::sync::lock;
use crate::{Error, Header, SlotKind};

struct Rekeyer<'a> {
    args: &'a Rekey,
    plan: &'a Plan,
    opener: Opener,
    locker: Locker,
    /// The files with several names that have been changed in place, and so under all of them.
    linked: Mutex<HashSet<FileId>>,
}

pub fn run(args: &Rekey, plan: &Plan) -> anyhow::Result<()> {
    let mut files = Vec::new();
    for input in &plan.inputs {
        if !vaults::is_named(input)? {
            files.push(input);
        }
    }
    if files.iter().any(|file| !file.can_be_replaced()) {
        bail!(Problem::usage("rekey changes files in place, so it can't take stdin or a URL"));
    }
    let listing = Listing::new(plan, &args.tree, None)?.on_vault(OnVault::Refuse);
    let has_vault = files.len() < plan.inputs.len();
    if !args.tree.recursive && (has_vault || !args.drop.is_empty()) {
        return Ok(rekey_vaults(args, files.first().copied(), &listing, plan)?);
    } else if !args.drop.is_empty() {
        bail!(Problem::usage("--drop is for a vault, which needs no --recursive"));
    }
    let has_secrets =
        args.new_passphrase || args.new_passphrase_file.is_some() || !args.new_keys.is_empty();
    if has_secrets && args.has_new_recipients() {
        let cause =
            "new public keys cannot be used with a new key file or passphrase, except in a vault";
        bail!(Problem::usage(cause));
    }
    let opener = Opener::new(&args.open, plan)?;
    let locker = Locker::new(new_keys(args, plan)?, plan)?;
    let rekeyer = Rekeyer { args, plan, opener, locker, linked: Mutex::default() };
    jobs::run(plan, &listing, |job, reading| rekeyer.rekey(job, reading));
    Ok(())
}

/// `other` is an input that is no vault, if there is one.
fn rekey_vaults(
    args: &Rekey,
    other: Option<&Location>,
    listing: &Listing,
    plan: &Plan,
) -> Result<(), Problem> {
    if let Some(other) = other {
        let rule = if args.drop.is_empty() {
            "can't be rekeyed together with one"
        } else {
            "--drop is for those"
        };
        return Err(Problem::usage(format_args!("{}: is not a vault, and {rule}", other.name())));
    }
    let opener = Opener::new(&args.open, plan)?;
    let mut new = None;
    if args.drop.is_empty() {
        new = Some(NewUserKeys::new(new_keys(args, plan)?, plan)?);
    }
    jobs::run(plan, listing, |job, _| keys::rekey(&job.input, args, new.as_ref(), &opener, plan));
    Ok(())
}

fn new_keys<'a>(args: &'a Rekey, plan: &Plan) -> Result<LockOptions<'a>, Problem> {
    let names_keys = !args.new_keys.is_empty() || args.has_new_recipients();
    let passphrase = match &args.new_passphrase_file {
        Some(path) => PassphraseSource::file_for_locking(path, plan)?,
        None if args.new_passphrase || !names_keys => PassphraseSource::Terminal,
        None => PassphraseSource::Nowhere,
    };
    Ok(LockOptions {
        keys: args.new_keys.iter().collect(),
        identities: &[],
        recipients: &args.new_recipients,
        recipients_files: &args.new_recipients_files,
        passphrase,
        cost: args.cost,
        context: args.open.secrets.context(),
        alternatives: "use --new-passphrase-file, --new-key or --new-recipient",
    })
}

impl Rekeyer<'_> {
    fn rekey(&self, job: &Job, reading: &ReadOptions) -> Result<Outcome, Problem> {
        if let Some(path) = job.input.path_in_store() {
            return self.rekey_object(path, job, reading);
        }
        let target = Rewritable::open(&job.input, &self.plan.console)?;
        let name = target.name.clone();
        let failed = |error| Problem::of(&name, error);
        let stamp =
            Stamp::of_file(&target.file).map_err(|error| Problem::io(&name, "read", error))?;
        let linked = || lock(&self.linked);
        if stamp.id().is_some_and(|id| linked().contains(&id)) {
            return Ok(Outcome::unchanged());
        }
        let has_other_links = target.has_other_links();
        let Encrypted { file, header: old, size, modified, .. } =
            Encrypted::of(target.input(reading)?, &job.input)?;
        let new = self.new_header(&old, &target.path, &name)?;

        // A copy that rsync passed over would keep the old keys.
        let modified = modified.and_then(|time| time.checked_add(NUDGE));
        let mut outcome = Outcome::default();
        let outputs = &self.plan.outputs;
        let in_place = InPlace { file: &target.file, path: &target.path, old: &old, outputs };
        in_place.remove_stale_header().map_err(failed)?;
        if in_place.can_take(&new, file.layers()) {
            if !in_place.overwrite(&new, modified).map_err(failed)? {
                self.plan.console.notice_once(&name, "its date couldn't be kept, and is today's");
            }
            if has_other_links {
                linked().extend(stamp.id());
            }
        } else {
            reading.progress.start(&name, size);
            let health = file.health();
            target.replace(outputs, |output| {
                output.set_modified(modified);
                rekey::copy(&new, file, output).map_err(failed)
            })?;
            if health.is_damaged() {
                outcome.notices.push(format!("{name}: was damaged, and is now repaired"));
            }
            if has_other_links {
                outcome.notices.push(format!("{name}: its other hard links keep the old keys"));
            }
        }
        self.mention_losses(&old, &new, &name);
        Ok(outcome)
    }

    /// An object can't be changed in part, so all of it is fetched and sent again.
    fn rekey_object(
        &self,
        path: &Path,
        job: &Job,
        reading: &ReadOptions,
    ) -> Result<Outcome, Problem> {
        let name = job.input.name();
        let (old, new) = rewrite_object(path, reading, |input, output| {
            let Encrypted { file, header: old, size, .. } = Encrypted::of(input, &job.input)?;
            let new = self.new_header(&old, path, &name)?;
            reading.progress.start(&name, size);
            rekey::copy(&new, file, output).map_err(|error| Problem::of(&name, error))?;
            Ok((old, new))
        })?;
        self.mention_losses(&old, &new, &name);
        Ok(Outcome::default())
    }

    fn new_header(&self, old: &Header, path: &Path, name: &Name) -> Result<Header, Problem> {
        let decryptor = self.opener.open(old, name).inspect_err(|_| {
            if saved_header(path).exists() {
                self.plan.console.notice(format_args!(
                    "{name}: a rekey was interrupted, and may have put its new keys in place; the \
                     old ones still work through {}, which the next rekey removes",
                    Name::new(saved_header(path))
                ));
            }
        })?;
        if !self.args.force
            && let Some(loss) = self.loss_not_given(old, name)?
        {
            return Err(Problem::failed(name, loss).hint(hint_for(loss)));
        }
        if let Some(cost) = old.kdf_cost().filter(|_| self.keeps_cost()) {
            self.opener.check_cost(cost, name)?;
        }
        let locks = &self.locker.locks_keeping(old.kdf_cost(), name)?;
        let new =
            if self.args.keep { decryptor.rekey_keeping(locks) } else { decryptor.rekey(locks) };
        new.map_err(|error| match error {
            Error::Invalid(_) if self.args.keep => {
                Problem::of(name, error).hint(self.without_keep(old))
            }
            _ => Problem::of(name, error),
        })
    }

    /// A key that the file would lose, and that the user hasn't given. It may be somebody else's, or
    /// a spare that the user has forgotten.
    fn loss_not_given(&self, old: &Header, name: &Name) -> Result<Option<KeyChange>, Problem> {
        let has_passphrase = old.kdf_cost().is_some();
        if !self.args.keep {
            // Someone who changes a passphrase may not have `XTINK_KEY_FILE` in mind.
            let loss = if has_passphrase && self.plan.default_key_file.is_some() {
                self.locker.loss_from(old, name)?
            } else {
                self.locker.loss_beyond(&self.opener, old, name)?
            };
            if loss.is_some() {
                return Ok(loss);
            }
        }
        let drops_passphrase = has_passphrase && (!self.args.keep || self.locker.has_passphrase());
        if drops_passphrase
            && !self.opener.has_passphrase_of(old, name)?
            && !self.locker.has_passphrase_of(old)
        {
            return Ok(Some(KeyChange::LosesPassphrase));
        }
        Ok(None)
    }

    /// Whether the new passphrase takes some of its cost from the old one.
    fn keeps_cost(&self) -> bool {
        let cost = self.args.cost;
        self.locker.has_passphrase() && (cost.kdf_memory.is_none() || cost.kdf_passes.is_none())
    }

    /// The hint for when `--keep` is impossible. Leaving it out can lock the owner out, so this says
    /// who would be left.
    fn without_keep(&self, old: &Header) -> &'static str {
        if old.has_slot(SlotKind::Age) {
            "without --keep only the keys named would open it, and its other recipients would not; \
             name yourself too"
        } else if self.args.has_new_recipients() {
            "without --keep only the recipients named would open it, and your passphrase or key \
             would not; name a public key of your own too (`xtink keygen --public` makes one), or \
             share a key file with --keep --new-key"
        } else {
            "without --keep only the keys named would open it, and its other keys would not"
        }
    }

    /// Someone who means only to add a key or change a passphrase may not expect the rest to go.
    fn mention_losses(&self, old: &Header, new: &Header, name: &Name) {
        let notice = |text: std::fmt::Arguments| self.plan.console.notice_once(name, text);
        if let Some(text) = cheaper_passphrase(old, new) {
            notice(format_args!("{text}"));
        }
        if self.args.keep {
            return;
        }
        let has_recipients = |header: &Header| header.has_slot(SlotKind::Age);
        let before = old.slots().count();
        let now = new.slots().count();
        // Recipients share one slot, and it doesn't say who they are, so they can't be counted.
        if has_recipients(old) {
            notice(format_args!(
                "its recipients are replaced: only the keys just named open it now"
            ));
            return;
        }
        if now < before && !has_recipients(new) {
            notice(format_args!("had {before} keys, and now has only the {now} named"));
        }
        if !self.opener.would_open(new, self.locker.passphrase()) {
            notice(format_args!("the key or passphrase that opened it no longer does"));
        }
    }
}

fn hint_for(loss: KeyChange) -> &'static str {
    match loss {
        KeyChange::LosesKeys { .. } => {
            "--keep keeps the keys that you don't name; to drop one, give it with -k, or use --force"
        }
        KeyChange::LosesPassphrase => {
            "to drop or change it, give it with -p or --passphrase-file, or use --force"
        }
        KeyChange::LosesRecipients { .. } => {
            "name every recipient again, yourself too; to drop somebody, use --force"
        }
        _ => "try a newer xtink; to drop that key, use --force",
    }
}
