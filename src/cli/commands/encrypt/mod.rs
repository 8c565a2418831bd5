//! `xtink encrypt`

mod orphans;
mod probe;
mod seal;
mod spellings;
mod update;

use anyhow::bail;

use self::seal::Sealer;
use crate::cli::args::Encrypt;
use crate::cli::input::Location;
use crate::cli::jobs;
use crate::cli::keys::{LockOptions, Locker, PassphraseSource};
use crate::cli::output::Destination;
use crate::cli::plan::{Job, Listing, Plan, Rename, Target, Task};
use crate::cli::report::Problem;

pub fn run(args: &Encrypt, plan: &Plan) -> anyhow::Result<()> {
    check_options(args, plan)?;
    let target = Target { output: args.out.output(), rename: Rename::AddSuffix };
    let listing = Listing::new(plan, &args.tree, Some(target).filter(|_| !args.archive))?;
    let sealer = Sealer { args, plan, locker: locker(args, plan)?, excludes: &listing.excludes };

    if args.from_command {
        let job = Job::new(plan.inputs[0].clone(), Destination::named(target.output));
        let tasks = [Task::File(job)].into_iter();
        jobs::run_tasks(plan, &listing, tasks, |job, reading| sealer.command(job, reading));
    } else if args.archive {
        let job = Job::new(plan.inputs[0].clone(), archive_destination(args, plan)?);
        let inputs: Vec<_> = plan.inputs.iter().filter_map(Location::path).collect();
        let tasks = [Task::File(job)].into_iter();
        jobs::run_tasks(plan, &listing, tasks, |job, reading| sealer.pack(&inputs, job, reading));
    } else if args.update {
        let tasks = update::survey(&listing, &sealer)?;
        let orphans = orphans::find(&tasks, &listing, &sealer)?;
        let tasks = tasks.into_iter().chain(orphans);
        jobs::run_tasks(plan, &listing, tasks, |job, reading| sealer.file(job, reading));
    } else {
        jobs::run(plan, &listing, |job, reading| sealer.file(job, reading));
    }
    Ok(())
}

/// Where `--archive` writes. Only one input gives it a name.
fn archive_destination(args: &Encrypt, plan: &Plan) -> Result<Destination, Problem> {
    match (args.out.output(), &plan.inputs[..]) {
        (Some(output), _) => Ok(Destination::named(Some(output))),
        (None, [Location::Path(only)]) if only.file_name().is_some() => {
            let mut name = only.components().as_path().as_os_str().to_owned();
            name.push(".tar.xtk");
            Ok(Destination::Path(name.into()))
        }
        _ => Err(Problem::usage("--archive needs -o to name the archive, as in `-o all.tar.xtk`")),
    }
}

/// The rules that depend on what the inputs are, which the definition of the options can't state.
fn check_options(args: &Encrypt, plan: &Plan) -> anyhow::Result<()> {
    let packs = !args.from_command && !args.tree.recursive && plan.has_folder;
    let is_stream = plan.inputs.iter().any(|input| input.path().is_none())
        || args.out.output().is_some_and(|output| Destination::named(Some(output)).is_stdout());
    let refusal = match () {
        () if args.archive && plan.inputs.iter().any(|input| input.path().is_none()) => {
            "--archive takes files and folders, not stdin or URLs"
        }
        () if packs && args.out.rm => "--rm doesn't remove a folder that is packed as an archive",
        () if packs && args.update => "--update works file by file, so a folder needs --recursive",
        () if packs && args.live => "--live is for a stream, not a folder",
        () if args.live && plan.inputs.len() > 1 => "--live takes one input",
        () if args.update && is_stream => {
            "--update compares files, so it can't use stdin or stdout"
        }
        () => return Ok(plan.check_removal(&args.out)?),
    };
    bail!(Problem::usage(refusal))
}

fn locker(args: &Encrypt, plan: &Plan) -> Result<Locker, Problem> {
    let has_recipients = !args.recipients.is_empty() || !args.recipients_files.is_empty();
    let options = LockOptions {
        keys: args.secrets.keys.iter().chain(&plan.default_key_file).collect(),
        identities: &args.secrets.identities,
        recipients: &args.recipients,
        recipients_files: &args.recipients_files,
        passphrase: PassphraseSource::for_locking(&args.secrets, has_recipients, plan)?,
        cost: args.cost,
        context: args.secrets.context(),
        alternatives: "use --passphrase-file, -k, -r or XTINK_PASSPHRASE",
    };
    Locker::new(options, plan)
}
