//! `xtink encrypt`

mod orphans;
mod seal;
mod update;

use std::path::Path;

use anyhow::bail;

use self::seal::Sealer;
use crate::cli::args::Encrypt;
use crate::cli::input::Location;
use crate::cli::jobs;
use crate::cli::keys::{LockOptions, Locker, PassphraseSource};
use crate::cli::output::Destination;
use crate::cli::plan::{Job, Listing, Plan, Rename, Target, Task};
use crate::cli::report::{Name, Problem};
use crate::mirror::Record;
use crate::output::is_mount_point;
use crate::store::{SCHEME, is_in_store};

const RECORD: &str = "the mirror's record in the state folder";

pub fn run(args: &Encrypt, plan: &Plan) -> anyhow::Result<()> {
    check_options(args, plan)?;
    let output = args.out.output();
    let target =
        if args.archive { None } else { Some(Target { output, rename: Rename::AddSuffix }) };
    let listing = Listing::new(plan, &args.tree, target)?;
    let locker = locker(args, plan)?;
    let mut sealer = Sealer { args, plan, locker, excludes: &listing.excludes, record: None };

    if args.from_command {
        let task = Task::File(Job::new(plan.inputs[0].clone(), Destination::named(output)));
        jobs::run_tasks(plan, &listing, [task], |job, reading| sealer.command(job, reading));
    } else if args.archive {
        let task = Task::File(Job::new(plan.inputs[0].clone(), archive_destination(args, plan)?));
        let inputs: Vec<_> = plan.inputs.iter().filter_map(Location::path).collect();
        jobs::run_tasks(plan, &listing, [task], |job, reading| sealer.pack(&inputs, job, reading));
    } else if args.update || listing.is_recursive() {
        let folder = listing.common_output_folder();
        let record = Record::open(folder, sealer.locker.recipients(), plan.outputs.syncs())
            .map_err(|error| Problem::of(&Name::new(RECORD), error))?;
        sealer.record = Some(&record);
        mirror(&listing, &sealer, &record)?;
    } else {
        jobs::run(plan, &listing, |job, reading| sealer.file(job, reading));
    }
    Ok(())
}

/// Writes or updates a mirror, and keeps the record that the next update needs.
fn mirror(listing: &Listing, sealer: &Sealer, record: &Record) -> Result<(), Problem> {
    let plan = sealer.plan;
    let note_mount_point = |task: &Task| {
        if let Task::Folder(folder) = task
            && is_mount_point(&folder.input)
        {
            record.add_mount_point(&folder.path);
        }
    };
    let work = |job: &Job, reading: &_| sealer.file(job, reading);

    if sealer.args.update {
        let mut tasks = update::survey(listing, sealer, record)?;
        let left_behind = orphans::add_to(&mut tasks, listing, sealer, record)?;
        tasks.iter().for_each(note_mount_point);
        if !plan.is_dry_run {
            // A failure is reported when the record is saved again.
            _ = record.save();
        }
        jobs::run_tasks(plan, listing, tasks, work);
        if let Some(problem) = left_behind {
            plan.console.report(&problem);
        }
    } else {
        jobs::run_tasks(plan, listing, listing.tasks().inspect(note_mount_point), work);
    }

    if !plan.is_dry_run
        && let Err(error) = record.save()
    {
        let problem = Problem::of(&Name::new(RECORD), error);
        plan.console.notice(format_args!("{problem}; the next --update will be slower"));
    }
    Ok(())
}

/// Where `--archive` writes. Only a single input gives it a name.
fn archive_destination(args: &Encrypt, plan: &Plan) -> Result<Destination, Problem> {
    match (args.out.output(), &plan.inputs[..]) {
        (Some(output), _) => Ok(Destination::named(Some(output))),
        (None, [Location::Path(only)]) if only.file_name().is_some() => {
            // This drops a slash at the end.
            let mut name = only.components().as_path().as_os_str().to_owned();
            name.push(".tar.xtk");
            Ok(Destination::Path(name.into()))
        }
        _ => Err(Problem::usage("--archive needs -o to name the archive, as in `-o all.tar.xtk`")),
    }
}

/// The rules that the definition of the options can't state.
fn check_options(args: &Encrypt, plan: &Plan) -> anyhow::Result<()> {
    let packs_folder = !args.from_command && !args.tree.recursive && plan.has_folder;
    let reads_stream = plan.inputs.iter().any(|input| input.path().is_none());
    let output = args.out.output();
    let writes_stdout = output.is_some() && Destination::named(output).is_stdout();

    if let Some(target) = output.filter(|output| is_in_store(output)) {
        check_store(args, target)?;
    }
    if args.archive && reads_stream {
        bail!(Problem::usage("--archive takes files and folders, not stdin or URLs"));
    }
    if packs_folder && args.out.rm {
        bail!(Problem::usage("--rm doesn't remove a folder that is packed as an archive"));
    }
    if packs_folder && args.update {
        bail!(Problem::usage("--update works file by file, so a folder needs --recursive"));
    }
    if packs_folder && args.live {
        bail!(Problem::usage("--live is for a stream, not a folder"));
    }
    if args.live && plan.inputs.len() > 1 {
        bail!(Problem::usage("--live takes one input"));
    }
    if args.update && (reads_stream || writes_stdout) {
        bail!(Problem::usage("--update compares files, so it can't use stdin or stdout"));
    }
    // Several folders are laid out in another way than one is, and a glob may match either number.
    if args.delete && plan.inputs.len() > 1 {
        let hint = "run it once for each, as in `a -o mirror/a` and `b -o mirror/b`";
        bail!(Problem::usage("--delete takes exactly one source").hint(hint));
    }
    if args.delete && !plan.outputs.syncs() {
        bail!(Problem::usage("--delete waits for the flush that --no-sync leaves out"));
    }
    Ok(())
}

/// Refuses the options that need a disk.
fn check_store(args: &Encrypt, target: &Path) -> Result<(), Problem> {
    let name = Name::new(target);
    if args.tree.recursive || args.update {
        let cause = format!("{name}: a mirror can't be written straight to a store");
        let key = &target.to_string_lossy()[SCHEME.len()..];
        let remote = Name::new(format!(":s3,env_auth:{key}")).for_shell();
        return Err(Problem::usage(cause).hint(format_args!(
            "write it here with `-o mirror`, and upload it with `rclone copy mirror {remote}`; \
             or keep a vault in the store, with `xtink backup`"
        )));
    }
    if args.live {
        let cause =
            format!("{name}: an object appears only when it is whole, so --live can't write one");
        return Err(Problem::usage(cause).hint("record to a file here, and upload it afterwards"));
    }
    Ok(())
}

fn locker(args: &Encrypt, plan: &Plan) -> Result<Locker, Problem> {
    let options = LockOptions {
        keys: args.secrets.keys.iter().chain(&plan.default_key_file).collect(),
        identities: &args.secrets.identities,
        recipients: &args.recipients,
        recipients_files: &args.recipients_files,
        passphrase: PassphraseSource::for_locking(&args.secrets, args.has_recipients(), plan)?,
        cost: args.cost,
        context: args.secrets.context(),
        alternatives: "use --passphrase-file, -k, -r or XTINK_PASSPHRASE",
    };
    Locker::new(options, plan)
}
