//! `xtink rekey VAULT` and `xtink inspect VAULT`

use serde_json::{Value, json};

use super::plural;
use crate::cli::args::{Rekey, UnlockOptions};
use crate::cli::input::Location;
use crate::cli::jobs::Outcome;
use crate::cli::keys::{
    NewUserKeys, Opener, cheaper_passphrase, locks_for_prompt, locks_for_recipients,
    locks_for_secrets,
};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status, escape_text};
use crate::cli::vaults;
use crate::keys::PASSPHRASE_VARIABLE;
use crate::vault::{self, At, Cause, Id, NewUserKey, UserKey, Vault};
use crate::{CompressionLevel, SlotKind};

/// Adds the `new` keys, and removes those that they replace or that `--drop` names.
pub fn rekey(
    location: &Location,
    args: &Rekey,
    new: Option<&NewUserKeys>,
    opener: &Opener,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let name = location.name();
    let vault = vaults::open(location, opener, vaults::options(plan), plan)?;
    let old = vault::user_keys(vault.folder())?;
    if let Some(&id) = args.drop.iter().find(|&&id| old.iter().all(|key| key.name.id != id)) {
        return Err(Problem::of(&name, Cause::NoSuchKey(id).into()));
    }
    let own: Vec<_> = old.iter().filter(|key| opens(opener, key)).collect();
    let is_removed = |key: &&UserKey| match new {
        _ if args.keep => false,
        None => args.drop.contains(&key.name.id),
        // A key that is named as a new one takes the place of its old files too.
        Some(new) => {
            own.iter().any(|own| own.name == key.name)
                || new.secrets().any(|(secret, _)| has_all_secrets(secret, key))
        }
    };
    let (removed, staying): (Vec<_>, Vec<_>) = old.iter().partition(is_removed);

    // The prompts come before the lock, so that they keep no backup waiting.
    if let Some(new) = new.filter(|_| !args.keep && !args.force) {
        refuse_loss_not_given(&own, new, opener, &name)?;
    }
    let mut kept = Vec::new();
    for key in staying.iter().filter(|_| !args.keep) {
        kept.push((Some(key.name.id), lock_again(&vault, key, opener, &args.open, plan)?));
    }
    let mut new_keys = Vec::new();
    if let Some(new) = new {
        let costs = own.iter().filter_map(|key| key.header()?.kdf_cost());
        new_keys = new.finish_keeping(costs.max_by_key(|cost| cost.work()), &name)?;
    }
    let _lock = vaults::lock(&vault, plan)?;
    if !vault::user_keys(vault.folder())?
        .iter()
        .map(|key| key.name)
        .eq(old.iter().map(|key| key.name))
    {
        return Err(Problem::of(&name, Cause::KeysChanged.into()));
    }

    // The old labels are about to go, so these are made first.
    let mut notices = Vec::new();
    for key in &removed {
        notices.push(format!("{name}: removed {}", describe(&vault, key)));
    }
    for key in staying.iter().filter(|_| !args.keep) {
        notices.push(format!("{name}: still opens with {}", describe(&vault, key)));
    }
    let added = if args.keep {
        new_keys.iter().map(|key| vault.add_key(key)).collect::<vault::Result<_>>()?
    } else {
        let mut keys: Vec<_> = kept.iter().map(|(id, key)| (*id, key)).collect();
        keys.extend(new_keys.iter().map(|key| (None, key)));
        vault.replace_keys(&keys)?.split_off(kept.len())
    };
    for (id, key) in added.iter().zip(&new_keys) {
        notices.push(format!("{name}: added {id} ({})", escape_text(&key.label)));
    }
    let all = vault::user_keys(vault.folder())?;
    let before = if args.keep { &staying } else { &removed };
    for new in all.iter().filter(|key| added.contains(&key.name.id)).filter_map(UserKey::header) {
        let mut before = before.iter().filter_map(|key| key.header());
        let cheaper = before.find_map(|old| cheaper_passphrase(old, new));
        notices.extend(cheaper.map(|text| format!("{name}: {text}")));
    }
    if !args.keep {
        notices.push(format!(
            "{name}: a removed key opens no later version; whoever kept a copy of its key files can \
             still read the earlier ones"
        ));
    }
    let added: Value = added.iter().map(Id::to_string).collect();
    let removed: Value = removed.iter().map(|key| key.name.id.to_string()).collect();
    Ok(Outcome {
        json: json!({ "added": added, "removed": removed }),
        notices,
        ..Outcome::default()
    })
}

fn opens(opener: &Opener, key: &UserKey) -> bool {
    key.header().is_some_and(|header| opener.opens(header))
}

fn has_all_secrets(opener: &Opener, key: &UserKey) -> bool {
    key.header().is_some_and(|header| locks_for_secrets(opener, header).is_some())
}

fn describe(vault: &Vault, key: &UserKey) -> String {
    match vault.label(key.name) {
        Ok(label) => format!("{} ({})", key.name.id, escape_text(&label.text)),
        Err(_) => key.name.id.to_string(),
    }
}

/// What it takes to give the vault's new key to one that stays: a public key from its label, or a
/// secret from the user.
fn lock_again(
    vault: &Vault,
    key: &UserKey,
    opener: &Opener,
    options: &UnlockOptions,
    plan: &Plan,
) -> Result<NewUserKey, Problem> {
    let label = match vault.label(key.name) {
        Ok(label) => Some(label),
        Err(error) if error.is_damage() => None,
        Err(error) => return Err(error.into()),
    };
    let described = describe(vault, key);
    let ask = |header| {
        let may_ask = options.secrets.passphrase || !options.secrets.names_any();
        if may_ask { locks_for_prompt(header, &Name::new(&described), options, plan) } else { None }
    };
    let locks = (label.as_ref())
        .and_then(|label| locks_for_recipients(&label.recipients, key.header()))
        .or_else(|| locks_for_secrets(opener, key.header()?))
        .or_else(|| ask(key.header()?));
    let Some(locks) = locks else {
        let cause =
            format!("locking a key out takes every key that stays, and {described} was not given");
        let hint = format!(
            "name it with -k or -p beside --drop, or with --new-key beside other new keys; or drop \
             it with --drop {}, and add it again later",
            key.name.id
        );
        let name = Name::new(vault.folder());
        return Err(Problem::failed(&name, cause).status(Status::WrongKey).hint(hint));
    };
    Ok(NewUserKey {
        locks: locks.into(),
        context: options.secrets.context().into(),
        label: label.map_or("a key whose label was lost".into(), |label| label.text),
    })
}

/// A key file may have held several keys. Replacing its file in the vault would drop them all.
fn refuse_loss_not_given(
    replaced: &[&UserKey],
    new: &NewUserKeys,
    opener: &Opener,
    name: &Name,
) -> Result<(), Problem> {
    'keys: for key in replaced {
        let Some(header) = key.header() else { continue };
        let mut loss = None;
        for locker in new.lockers() {
            loss = locker.loss_beyond(opener, header, name)?;
            if loss.is_none() {
                continue 'keys;
            }
        }
        if let Some(loss) = loss {
            let hint = "--keep keeps them; to drop one, give it with -k, or use --force";
            return Err(Problem::failed(name, format_args!("{} {loss}", key.name.id)).hint(hint));
        }
    }
    Ok(())
}

/// Shows the keys. With one of them, it also shows their labels and the vault's settings.
pub fn inspect(
    location: &Location,
    options: &UnlockOptions,
    describe: fn(SlotKind) -> (String, Value),
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let name = location.name();
    let folder = vaults::folder(location)?;
    let vault = open_if_possible(location, options, plan)?;
    let keys = vault::user_keys(folder)?;
    let versions = vault::count_versions(folder)?;
    let mut rows = vec![("vault", plural(versions, "version"))];
    let mut json = json!({ "vault": true, "versions": versions, "authenticated": vault.is_some() });
    if let Some(vault) = &vault {
        let parity = vault.settings().parity;
        let newest = unless_unreadable(vault.find(At::Newest).and_then(|id| vault.head(id)))?;
        let level = CompressionLevel::new(vault.level_after(newest.as_ref())).ok();
        rows.push(("fingerprint", vault.fingerprint()));
        rows.push(("parity", parity.map_or("none".into(), |percent| percent.to_string())));
        rows.push((
            "compression",
            level.map_or("none".into(), |level| format!("zstd, level {level}")),
        ));
        json["fingerprint"] = vault.fingerprint().into();
        json["parity"] = parity.map(|percent| percent.get()).into();
        json["level"] = level.map(|level| level.get()).into();
    }
    let mut objects = Vec::new();
    for key in &keys {
        let slot = key.header().and_then(|header| header.slots().next()).map(describe);
        let (kind, mut object) =
            slot.unwrap_or(("unknown: it is damaged".into(), json!({ "type": "damaged" })));
        let label = vault.as_ref().map(|vault| unless_unreadable(vault.label(key.name)));
        let label = label.transpose()?.map(|label| label.map(|label| label.text));
        let shown = match &label {
            Some(Some(label)) => escape_text(label),
            Some(None) => format!("{kind}, with no label under this vault's key"),
            None => kind,
        };
        rows.push(("key", format!("{}  {shown}", key.name.id)));
        object["id"] = key.name.id.to_string().into();
        object["label"] = label.flatten().into();
        objects.push(object);
    }
    json["keys"] = objects.into();
    let mut text = format!("{name}\n");
    text.extend(rows.iter().map(|(label, value)| format!("  {label:<16}{value}\n")));
    if vault.is_none() {
        text += "  With -k or -p, this also shows whose each key is.\n";
    }
    Ok(Outcome { text, json, ..Outcome::default() })
}

/// `inspect` needs no key, so it asks for none. A key from the environment may be meant for other
/// files, so it is only a notice if that doesn't open the vault.
fn open_if_possible(
    location: &Location,
    options: &UnlockOptions,
    plan: &Plan,
) -> Result<Option<Vault>, Problem> {
    let open = |may_ask: bool| {
        let opener = Opener::new(options, plan)?;
        if !may_ask {
            opener.stop_asking();
        }
        vaults::open(location, &opener, vaults::options(plan), plan)
    };
    if options.secrets.names_any() {
        return open(true).map(Some);
    }
    if plan.default_key_file.is_none() && std::env::var_os(PASSPHRASE_VARIABLE).is_none() {
        return Ok(None);
    }
    match open(false) {
        Err(problem)
            if location.path_in_store().is_some() && problem.exit_status() == Status::Failed =>
        {
            Err(problem)
        }
        opened => Ok(opened.inspect_err(|problem| plan.console.notice(problem)).ok()),
    }
}

/// What is absent or damaged is left out of a description, but a failure to read is no answer.
fn unless_unreadable<T>(read: vault::Result<T>) -> vault::Result<Option<T>> {
    match read {
        Err(error) if matches!(error.cause(), vault::Error::Read(_)) => Err(error),
        read => Ok(read.ok()),
    }
}
