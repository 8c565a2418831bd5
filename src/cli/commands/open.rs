//! `xtink FILE.xtk`, which is `extract` for an archive and `decrypt` for any other file.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::decrypt::Decrypter;
use super::extract;
use crate::Plaintext;
use crate::cli::args::{Extract, FolderOptions, Open};
use crate::cli::input::Location;
use crate::cli::jobs;
use crate::cli::output::Destination;
use crate::cli::plan::{InputKind, Job, Listing, Plan, Rename, Target, Task};
use crate::cli::report::{Name, Problem};
use crate::cli::trees::TreeOpener;
use crate::sync::lock;
use crate::tree::{has_tar_name, holds_archive};

pub fn run(args: &Open, plan: &'static Plan) -> anyhow::Result<()> {
    let output = args.output.as_deref();
    let target = Target { output, rename: Rename::RemoveSuffix };
    let listing = Listing::new(plan, &FolderOptions::default(), Some(target))?;
    let trees = TreeOpener::for_one_pass(&args.open, plan)?;
    // On stdout an archive is the tar itself.
    let unpacks = output.is_none() || !Destination::named(output).is_stdout();

    // Most archives say so by their names. The others show it once they are unlocked.
    let mut archives = HashSet::new();
    let mut tasks = Vec::new();
    for task in listing.tasks() {
        match task {
            Task::File(job) if unpacks && is_named_as_archive(&job) => {
                archives.insert(job.input.json_name());
            }
            _ => tasks.push(task),
        }
    }
    let archives = Mutex::new(archives);
    let is_left_for_later = |job: &Job, plaintext: &Plaintext| {
        let is_archive = unpacks && holds_archive(plaintext, job.input.shown_name().as_ref());
        if is_archive {
            lock(&archives).insert(job.input.json_name());
        }
        is_archive
    };

    let decrypter = Decrypter::new(trees.keys(), plan).passing_over(&is_left_for_later);
    jobs::run_checked(plan, &listing, tasks, |job, reading| {
        let mut outcome = decrypter.file(job, reading)?;
        if let Some(output) = outcome.output.as_ref().filter(|output| output.is_new_file())
            && plan.console.stderr_is_terminal()
        {
            outcome.notices.push(format!("wrote {}", output.name));
        }
        Ok(outcome)
    });

    let options = Extract { output: args.output.clone(), ..Extract::default() };
    for input in plan.inputs.iter().filter(|input| lock(&archives).remove(&input.json_name())) {
        if let Err(problem) = unpack(input, &options, &trees, plan) {
            plan.console.report(&problem);
        }
    }
    Ok(())
}

fn is_named_as_archive(job: &Job) -> bool {
    job.kind != InputKind::Missing && has_tar_name(job.input.shown_name().as_ref())
}

fn unpack(
    archive: &Location,
    options: &Extract,
    trees: &Arc<TreeOpener>,
    plan: &Plan,
) -> Result<(), Problem> {
    let written = extract::extract(archive, options, trees, plan)?.written;
    let place = options.output.as_deref().filter(|folder| *folder != Path::new("."));
    let place = place.map_or("this folder".into(), |folder| Name::new(folder).to_string());
    let name = archive.name();
    plan.console.advise(format_args!("{name}: files and folders unpacked into {place}: {written}"));
    Ok(())
}
