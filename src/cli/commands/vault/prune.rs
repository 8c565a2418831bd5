//! `xtink prune`

use std::collections::{BTreeSet, HashSet};

use indicatif::HumanBytes;
use jiff::civil::Date;
use jiff::{Span, Timestamp, ZonedDateTime};
use serde_json::{Value, json};

use super::plural;
use crate::cli::args::{Keep, Prune};
use crate::cli::input::Location;
use crate::cli::keys::Opener;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Console, Name, Problem, as_text};
use crate::cli::vaults::{self, local_time};
use crate::vault::{self, Head, PruneOptions, Pruned, Time, VersionId};

/// Gives the day on which a date's period starts.
type FirstDay = fn(Date) -> Date;

pub fn run(args: &Prune, plan: &Plan) -> Result<(), Problem> {
    output::check_stdout(&plan.outputs)?;
    let opener = Opener::new(&args.open, plan)?;
    let vault = vaults::open(&plan.inputs[0], &opener, vaults::options(plan), plan)?;
    let _lock = if args.dry_run { None } else { Some(vaults::lock(&vault, plan)?) };
    let options =
        PruneOptions { time: Time::now(), is_immediate: args.now, is_dry_run: args.dry_run };
    let keep = |heads: &[Head]| choose(&args.keep, heads, &ZonedDateTime::now());
    let pruned = vault::prune(&vault, &options, keep).map_err(explain)?;

    if args.json {
        report::json::print(&to_json(&pruned, plan))?;
    } else if args.dry_run {
        let line = |head: &Head| {
            format!("would remove version {} of {}\n", head.id.number, local_time(head.time))
        };
        report::print(pruned.removed.iter().map(line).collect::<String>())?;
    }
    mention_oddities(&pruned, &plan.console);
    plan.console.notice(closing_line(&pruned, &plan.inputs[0], args.dry_run));
    Ok(())
}

fn explain(error: vault::Error) -> Problem {
    if !error.is_damage() {
        return error.into();
    }
    Problem::from(error).hint(
        "nothing was removed; wait for it to arrive, or put it back from another copy and run \
         `xtink verify`, or delete from versions/ each version that verify names",
    )
}

/// The versions that any of the options keeps, or all if there is none. `heads` ends with the newest.
fn choose(keep: &Keep, heads: &[Head], now: &ZonedDateTime) -> BTreeSet<VersionId> {
    let periods: [(_, FirstDay); 4] = [
        (keep.keep_daily, |day| day),
        (keep.keep_weekly, monday_of),
        (keep.keep_monthly, Date::first_of_month),
        (keep.keep_yearly, Date::first_of_year),
    ];
    let has_period = periods.iter().any(|(count, _)| count.is_some());
    if keep.keep_last.is_none() && keep.keep_within.is_none() && !has_period {
        return heads.iter().map(|head| head.id).collect();
    }
    let mut kept = Vec::new();
    if let Some(count) = keep.keep_last {
        kept.extend(heads.iter().rev().take(count));
    }
    if let Some(span) = keep.keep_within {
        let since = now.saturating_sub(span).timestamp().as_second();
        kept.extend(heads.iter().filter(|head| head.time.seconds >= since));
    }
    for (count, first_day) in periods {
        kept.extend(last_of_each_period(heads, now, first_day).take(count.unwrap_or(0)));
    }
    kept.into_iter().map(|head| head.id).collect()
}

fn monday_of(day: Date) -> Date {
    day.saturating_sub(Span::new().days(day.weekday().to_monday_zero_offset()))
}

/// The last version of each period that has any, newest first, in the time zone of `now`.
fn last_of_each_period<'a>(
    heads: &'a [Head],
    now: &ZonedDateTime,
    first_day: FirstDay,
) -> impl Iterator<Item = &'a Head> {
    let period = move |head: &Head| {
        let time = Timestamp::from_second(head.time.seconds).ok()?;
        Some(first_day(now.time_zone().to_datetime(time).date()))
    };
    let mut seen = HashSet::new();
    heads.iter().rev().filter(move |head| seen.insert(period(head)))
}

/// Says why space was not freed, or why a version stays that no option keeps.
fn mention_oddities(pruned: &Pruned, console: &Console) {
    for name in pruned.misnamed.iter().map(Name::new) {
        console.warn(format_args!(
            "{name}: seems to be a version, so no space is freed until it is renamed or deleted"
        ));
    }
    if pruned.gives_up_missing_versions() {
        for number in &pruned.missing {
            console.warn(format_args!(
                "version {number} is missing, so no space is freed this time; unless it is put \
                 back, a later prune frees what only it used"
            ));
        }
    }
    for (VersionId { number, .. }, name) in &pruned.last_sound {
        let name = Name::new(as_text(name));
        console.notice(format_args!(
            "version {number} stays, since it has the last sound copy of {name}"
        ));
    }
    for VersionId { number, id } in &pruned.childless {
        console.notice(format_args!(
            "version {number} ({id}) stays, since no later one was made from it"
        ));
    }
}

fn closing_line(pruned: &Pruned, vault: &Location, is_dry_run: bool) -> String {
    let mode = if is_dry_run { "dry run: " } else { "" };
    let removed = plural(pruned.removed.len(), "version");
    let kept = pruned.kept.len();
    let freed = HumanBytes(pruned.freed);
    let mut line = format!("{mode}{removed} removed, {kept} kept; freed {freed}");
    if pruned.waiting > 0 && pruned.sees_all_versions() {
        let waiting = HumanBytes(pruned.waiting);
        line += &format!("; a prune will free {waiting} more after a week");
        if vault.path_in_store().is_none() {
            line += ", or at once with --now";
        }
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
        let heads: Vec<_> = (1..).zip(times).map(head).collect();
        let none = Keep::default();
        for (keep, kept) in [
            (none, &[1, 2, 3, 4, 5, 6][..]),
            (Keep { keep_last: Some(2), ..none }, &[5, 6]),
            (Keep { keep_daily: Some(4), ..none }, &[2, 3, 5, 6]),
            (Keep { keep_weekly: Some(9), ..none }, &[3, 6]),
            (Keep { keep_yearly: Some(9), ..none }, &[6]),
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
