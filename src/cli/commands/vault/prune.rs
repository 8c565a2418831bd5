//! `xtink prune`

use std::collections::{BTreeSet, HashSet};

use indicatif::HumanBytes;
use jiff::civil::Date;
use jiff::{Timestamp, ZonedDateTime};
use serde_json::{Value, json};

use super::plural;
use crate::cli::args::{Keep, Prune};
use crate::cli::keys::Opener;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Name, Problem};
use crate::cli::vaults::{self, local_time};
use crate::vault::{self, Head, PruneOptions, Pruned, Time, VersionId};

pub fn run(args: &Prune, plan: &Plan) -> Result<(), Problem> {
    output::check_stdout(&plan.outputs)?;
    let opener = Opener::new(&args.open, plan)?;
    let vault = vaults::open(&plan.inputs[0], &opener, vaults::options(plan), plan)?;
    let _lock = (!args.dry_run).then(|| vaults::lock(&vault, plan)).transpose()?;
    let options =
        PruneOptions { time: Time::now(), is_immediate: args.now, is_dry_run: args.dry_run };
    let pruned =
        vault::prune(&vault, &options, |heads| choose(&args.keep, heads, &ZonedDateTime::now()));
    let pruned = pruned.map_err(|error| match error.is_damage() {
        true => Problem::from(error).hint(
            "nothing was removed; wait for it to arrive, or put it back from another copy and run \
             `xtink verify`, or delete the files in versions/ of the versions that that names",
        ),
        false => error.into(),
    })?;

    if args.json {
        report::json::print(&to_json(&pruned, plan))?;
    } else if args.dry_run {
        let line = |it: &Head| {
            format!("would remove version {} of {}\n", it.id.number, local_time(it.time))
        };
        report::print(pruned.removed.iter().map(line).collect::<String>())?;
    }
    for path in &pruned.misnamed {
        plan.console.warn(format_args!(
            "{}: seems to be a version, so no space is freed until it is renamed or deleted",
            Name::new(path)
        ));
    }
    for number in pruned.missing.iter().filter(|_| pruned.misnamed.is_empty()) {
        plan.console.warn(format_args!(
            "version {number} is missing, so no space is freed this time; unless it is put back, \
             a later prune frees what only it used"
        ));
    }
    for VersionId { number, id } in &pruned.childless {
        plan.console.notice(format_args!(
            "version {number} ({id}) stays, since no later one was made from it"
        ));
    }
    plan.console.notice(closing_line(&pruned, args.dry_run));
    Ok(())
}

/// The versions that any of the options keeps, or all if there is none. `heads` ends with the newest.
fn choose(keep: &Keep, heads: &[Head], now: &ZonedDateTime) -> BTreeSet<VersionId> {
    let Keep { keep_last, keep_within, keep_daily, keep_monthly } = *keep;
    let newest_first = || heads.iter().rev();
    if keep_last.or(keep_daily).or(keep_monthly).is_none() && keep_within.is_none() {
        return newest_first().map(|head| head.id).collect();
    }
    let since = keep_within.map(|span| now.saturating_sub(span).timestamp().as_second());
    let within =
        newest_first().filter(|head| since.is_some_and(|since| head.time.seconds >= since));
    let last_of_each = |count: Option<usize>, period: fn(Date) -> Date| {
        let mut seen = HashSet::new();
        let date = move |head: &Head| {
            let time = Timestamp::from_second(head.time.seconds).ok()?;
            Some(period(now.time_zone().to_datetime(time).date()))
        };
        newest_first().filter(move |head| seen.insert(date(head))).take(count.unwrap_or(0))
    };
    let kept = newest_first().take(keep_last.unwrap_or(0)).chain(within);
    let kept = kept.chain(last_of_each(keep_daily, |day| day));
    kept.chain(last_of_each(keep_monthly, Date::first_of_month)).map(|head| head.id).collect()
}

fn closing_line(pruned: &Pruned, is_dry_run: bool) -> String {
    let mode = if is_dry_run { "dry run: " } else { "" };
    let (removed, kept) = (plural(pruned.removed.len(), "version"), pruned.kept.len());
    let mut line =
        format!("{mode}{removed} removed, {kept} kept; freed {}", HumanBytes(pruned.freed));
    if pruned.waiting > 0 && pruned.missing.is_empty() && pruned.misnamed.is_empty() {
        let waiting = HumanBytes(pruned.waiting);
        line += &format!("; a prune will free {waiting} more after a week, or at once with --now");
    }
    line
}

fn to_json(pruned: &Pruned, plan: &Plan) -> Value {
    let versions = |heads: &[Head]| {
        let version =
            |head: &Head| json!({ "number": head.id.number, "id": head.id.id.to_string() });
        heads.iter().map(version).collect::<Value>()
    };
    json!({
        "file": plan.inputs[0].json_name(),
        "ok": true,
        "status": 0,
        "kept": versions(&pruned.kept),
        "removed": versions(&pruned.removed),
        "freed": pruned.freed,
        "waiting": pruned.waiting,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::parse;

    #[test]
    fn each_option_keeps_its_own_versions_by_the_local_calendar() {
        let times = ["01-30T12", "01-31T23", "02-01T01", "03-09T08", "03-09T09", "03-10T08"];
        let time =
            |text: &str| format!("2026-{text}:00+05:00[+05:00]").parse::<ZonedDateTime>().unwrap();
        let head = |(number, text)| Head {
            id: VersionId { number, ..VersionId::default() },
            time: Time { seconds: time(text).timestamp().as_second(), nanoseconds: 0 },
            ..Head::default()
        };
        let (heads, none): (Vec<_>, _) = ((1..).zip(times).map(head).collect(), Keep::default());
        for (keep, kept) in [
            (none, &[1, 2, 3, 4, 5, 6][..]),
            (Keep { keep_last: Some(2), ..none }, &[5, 6]),
            (Keep { keep_daily: Some(4), ..none }, &[2, 3, 5, 6]),
            (Keep { keep_monthly: Some(9), ..none }, &[2, 3, 6]),
            (Keep { keep_within: parse::span("1d").ok(), ..none }, &[5, 6]),
            (
                Keep { keep_within: parse::span("1mo").ok(), keep_monthly: Some(2), ..none },
                &[3, 4, 5, 6],
            ),
        ] {
            let chosen = choose(&keep, &heads, &time("03-10T09"));
            assert_eq!(chosen.iter().map(|id| id.number).collect::<Vec<_>>(), kept);
        }
    }
}
