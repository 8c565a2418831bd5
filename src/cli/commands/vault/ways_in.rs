//! `xtink rekey VAULT` and `xtink inspect VAULT`

use serde_json::{Value, json};

use super::plural;
use crate::SlotKind;
use crate::cli::args::{Rekey, UnlockOptions};
use crate::cli::input::Location;
use crate::cli::jobs::Outcome;
use crate::cli::keys::{NewWaysIn, Opener, VARIABLE, cheaper_passphrase};
use crate::cli::plan::Plan;
use crate::cli::report::{Problem, escape_text};
use crate::cli::vaults;
use crate::vault::{self, Id, Settings, Vault, WayIn};

/// Adds the `new` ways in, and then removes those that they replace or that `--drop` names.
pub fn rekey(
    location: &Location,
    args: &Rekey,
    new: Option<&NewWaysIn>,
    opener: &Opener,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let (name, vault) =
        (location.name(), vaults::open(location, opener, vaults::options(plan), plan)?);
    let new = new.map(|new| new.finish(&name)).transpose()?.unwrap_or_default();
    let _lock = vaults::lock(&vault, plan)?;
    let old = vault::ways_in(vault.folder())?;
    let is_replaced = |way: &&WayIn| !args.keep && way.header().is_some_and(|it| opener.opens(it));
    let going: Vec<_> = match &args.drop[..] {
        [] => old.iter().filter(is_replaced).map(|way| way.id).collect(),
        dropped => dropped.into(),
    };
    let describe = |id: Id| match vault.label(id) {
        Ok(label) => format!("{id} ({})", escape_text(&label)),
        Err(_) => id.to_string(),
    };

    let added = new.iter().map(|way| vault.add_way_in(way)).collect::<Result<Vec<_>, _>>()?;
    let mut notices: Vec<_> =
        added.iter().map(|&id| format!("{name}: added {}", describe(id))).collect();
    let all = vault::ways_in(vault.folder())?;
    for new in all.iter().filter(|way| added.contains(&way.id)).filter_map(WayIn::header) {
        let before = old.iter().filter(|way| args.keep || going.contains(&way.id));
        let cheaper = before.filter_map(WayIn::header).find_map(|old| cheaper_passphrase(old, new));
        notices.extend(cheaper.map(|text| format!("{name}: {text}")));
    }
    if !going.is_empty() {
        notices.extend(going.iter().map(|&id| format!("{name}: removed {}", describe(id))));
        vault.remove_ways_in(&going)?;
        let staying = old.iter().filter(|way| !going.contains(&way.id));
        notices.extend(staying.map(|way| format!("{name}: still opens with {}", describe(way.id))));
        notices.push(format!(
            "{name}: whoever kept the vault's own key, or an old copy of its keys folder, can still \
             read all of it; to lock them out, make a new vault"
        ));
    }
    let ids = |ids: &[Id]| ids.iter().map(Id::to_string).collect::<Value>();
    let json = json!({ "added": ids(&added), "removed": ids(&going) });
    Ok(Outcome { json, notices, ..Outcome::default() })
}

/// Shows the ways in. With a key, it also shows their labels and the vault's settings.
pub fn inspect(
    location: &Location,
    options: &UnlockOptions,
    describe: fn(SlotKind) -> (String, Value),
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let (name, folder) = (location.name(), vaults::folder(location)?);
    let vault = open_if_possible(location, options, plan)?;
    let (ways, versions) = (vault::ways_in(folder)?, vault::count_versions(folder)?);
    let mut rows = vec![("vault", plural(versions, "version"))];
    let mut json = json!({ "vault": true, "versions": versions, "authenticated": vault.is_some() });
    if let Some(vault) = &vault {
        let Settings { parity, level } = vault.settings();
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
        (object["id"], object["label"]) = (way.id.to_string().into(), label.flatten().into());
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

/// `inspect` needs no key, so it asks for none, and one that no option names may be another file's.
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
    let is_in_environment = plan.default_key_file.is_some() || std::env::var_os(VARIABLE).is_some();
    let opened =
        is_in_environment.then(|| open(false).map_err(|problem| plan.console.notice(problem)));
    Ok(opened.and_then(Result::ok))
}
