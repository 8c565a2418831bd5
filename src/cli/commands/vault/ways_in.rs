//! `xtink rekey VAULT` and `xtink inspect VAULT`

use serde_json::{Value, json};

use super::plural;
use crate::cli::args::{Rekey, UnlockOptions};
use crate::cli::input::Location;
use crate::cli::jobs::Outcome;
use crate::cli::keys::{NewWaysIn, Opener, cheaper_passphrase};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, escape_text};
use crate::cli::vaults;
use crate::keys::PASSPHRASE_VARIABLE;
use crate::vault::{self, At, Id, Vault, WayIn};
use crate::{CompressionLevel, SlotKind};

/// Adds the `new` ways in, and then removes those that they replace or that `--drop` names.
pub fn rekey(
    location: &Location,
    args: &Rekey,
    new: Option<&NewWaysIn>,
    opener: &Opener,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let name = location.name();
    let vault = vaults::open(location, opener, vaults::options(plan), plan)?;
    // The prompt comes before the lock, so that it keeps no backup waiting.
    let new_ways = match new {
        Some(new) => {
            let own = opened_by(opener, vault::ways_in(vault.folder())?);
            if !args.keep && !args.force {
                refuse_loss_not_given(&own, new, opener, &name)?;
            }
            let costs = own.iter().filter_map(|way| way.header()?.kdf_cost());
            new.finish_keeping(costs.max_by_key(|cost| cost.work()), &name)?
        }
        None => Vec::new(),
    };
    let _lock = vaults::lock(&vault, plan)?;
    let old = vault::ways_in(vault.folder())?;
    let mut removed = args.drop.clone();
    if new.is_some() && !args.keep {
        removed.extend(old.iter().filter(|way| opens(opener, way)).map(|way| way.id));
    }
    let describe = |id: Id| match vault.label(id) {
        Ok(label) => format!("{id} ({})", escape_text(&label)),
        Err(_) => id.to_string(),
    };

    let mut added = Vec::new();
    let mut notices = Vec::new();
    for way in &new_ways {
        let id = vault.add_way_in(way)?;
        added.push(id);
        notices.push(format!("{name}: added {}", describe(id)));
    }
    let all = vault::ways_in(vault.folder())?;
    for new in all.iter().filter(|way| added.contains(&way.id)).filter_map(WayIn::header) {
        let before = old.iter().filter(|way| args.keep || removed.contains(&way.id));
        let cheaper = before.filter_map(WayIn::header).find_map(|old| cheaper_passphrase(old, new));
        if let Some(text) = cheaper {
            notices.push(format!("{name}: {text}"));
        }
    }
    if !removed.is_empty() {
        // Their labels go with them, so they are described first.
        for &id in &removed {
            notices.push(format!("{name}: removed {}", describe(id)));
        }
        vault.remove_ways_in(&removed)?;
        for way in old.iter().filter(|way| !removed.contains(&way.id)) {
            notices.push(format!("{name}: still opens with {}", describe(way.id)));
        }
        notices.push(format!(
            "{name}: whoever kept the vault's own key, or an old copy of its keys folder, can still \
             read all of it; to lock them out, make a new vault"
        ));
    }
    let ids = |ids: &[Id]| ids.iter().map(Id::to_string).collect::<Value>();
    let json = json!({ "added": ids(&added), "removed": ids(&removed) });
    Ok(Outcome { json, notices, ..Outcome::default() })
}

fn opens(opener: &Opener, way: &WayIn) -> bool {
    way.header().is_some_and(|header| opener.opens(header))
}

fn opened_by(opener: &Opener, mut ways: Vec<WayIn>) -> Vec<WayIn> {
    ways.retain(|way| opens(opener, way));
    ways
}

/// A key file may have held several keys. Replacing its way in would drop them all.
fn refuse_loss_not_given(
    replaced: &[WayIn],
    new: &NewWaysIn,
    opener: &Opener,
    name: &Name,
) -> Result<(), Problem> {
    'ways: for way in replaced {
        let Some(header) = way.header() else { continue };
        let mut loss = None;
        for locker in new.lockers() {
            loss = locker.loss_beyond(opener, header, name)?;
            if loss.is_none() {
                continue 'ways;
            }
        }
        if let Some(loss) = loss {
            let hint = "--keep keeps them; to drop one, give it with -k, or use --force";
            return Err(Problem::failed(name, format_args!("{} {loss}", way.id)).hint(hint));
        }
    }
    Ok(())
}

/// Shows the ways in. With a key, it also shows their labels and the vault's settings.
pub fn inspect(
    location: &Location,
    options: &UnlockOptions,
    describe: fn(SlotKind) -> (String, Value),
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let name = location.name();
    let folder = vaults::folder(location)?;
    let vault = open_if_possible(location, options, plan)?;
    let ways = vault::ways_in(folder)?;
    let versions = vault::count_versions(folder)?;
    let mut rows = vec![("vault", plural(versions, "version"))];
    let mut json = json!({ "vault": true, "versions": versions, "authenticated": vault.is_some() });
    if let Some(vault) = &vault {
        let parity = vault.settings().parity;
        let newest = vault.find(At::Newest).and_then(|id| vault.head(id)).ok();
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
    for way in &ways {
        let slot = way.header().and_then(|header| header.slots().next()).map(describe);
        let (kind, mut object) =
            slot.unwrap_or(("unknown: it is damaged".into(), json!({ "type": "damaged" })));
        let label = vault.as_ref().map(|vault| vault.label(way.id).ok());
        let shown = match &label {
            Some(Some(label)) => escape_text(label),
            Some(None) => format!("{kind}, with no label under this vault's key"),
            None => kind,
        };
        rows.push(("way in", format!("{}  {shown}", way.id)));
        object["id"] = way.id.to_string().into();
        object["label"] = label.flatten().into();
        objects.push(object);
    }
    json["keys"] = objects.into();
    let mut text = format!("{name}\n");
    text.extend(rows.iter().map(|(label, value)| format!("  {label:<16}{value}\n")));
    if vault.is_none() {
        text += "  With -k or -p, this also shows whose each way in is.\n";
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
    Ok(open(false).inspect_err(|problem| plan.console.notice(problem)).ok())
}
