//! `xtink decrypt`

mod selection;

use std::path::Path;

use anyhow::bail;

use self::selection::Selection;
use crate::cli::args::Decrypt;
use crate::cli::input::{Encrypted, Location, ReadOptions, mention_mending};
use crate::cli::jobs::{self, Outcome};
use crate::cli::keys::Opener;
use crate::cli::os;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::plan::{Job, Listing, Plan, Rename, Target, Task};
use crate::cli::report::{Problem, json};
use crate::{Error, OnDamage, Plaintext, ReadAt};

pub fn run(args: &Decrypt, plan: &Plan) -> anyhow::Result<()> {
    if let Some(header) = &args.header {
        return decrypt_parts(args, header, plan);
    }
    let selection = Selection::of(args);
    if selection.is_some() && plan.inputs.len() > 1 {
        bail!(Problem::usage("--offset, --length and --segments take one file"));
    }
    plan.check_removal(&args.out)?;
    let target = Target { output: args.out.output(), rename: Rename::RemoveSuffix };
    let listing = Listing::new(plan, &args.tree, Some(target))?;
    let opener = Opener::new(&args.open, plan)?;

    let work =
        |job: &Job, reading: &ReadOptions| decrypt(args, job, selection, reading, &opener, plan);
    if selection.is_some() {
        let job = Job::new(plan.inputs[0].clone(), Destination::named(target.output));
        jobs::run_tasks(plan, &listing, [Task::File(job)].into_iter(), work);
    } else {
        jobs::run(plan, &listing, work);
    }
    Ok(())
}

fn decrypt(
    args: &Decrypt,
    job: &Job,
    selection: Option<Selection>,
    reading: &ReadOptions,
    opener: &Opener,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let input = Encrypted::open_raw(&job.input, reading)?;
    let mut output = Output::create(job.destination()?, Contents::Secret, &plan.outputs)?;
    let remove_input = plan.removal(&args.out, &input, &output)?;
    let (is_pipe, is_executable) = (input.is_pipe(), input.is_executable());
    let mut source = Encrypted::of(input, &job.input)?;
    if args.out.rm {
        source.file.refuse_other_text();
    }
    selection.map_or(Ok(()), |selection| selection.check(&source, is_pipe))?;
    let (name, health) = (source.name.clone(), source.file.health());
    let (decryptor, stored_size) = (opener.open(&source.header, &name)?, source.file.size().ok());
    let plaintext = Plaintext::new(source.file, decryptor, OnDamage::Fail);

    let decrypted = if let Some(selection) = selection {
        selection.copy(plaintext, stored_size, &name, &mut output)
    } else {
        output.start_progress(&reading.progress, &name, source.size);
        output.set_modified(source.modified);
        if is_executable && output.is_new_file() {
            os::make_executable(output.file());
        }
        plaintext.copy_to(&mut output)
    };
    decrypted.map_err(|error| Problem::of(&name, error))?;

    if args.out.rm && health.is_damaged() {
        plan.console.notice(format_args!("{name}: was damaged, and was mended as it was read"));
    } else {
        mention_mending(&health, &name, &plan.console);
    }
    plan.advise_if_stdout_was_meant(&args.out, &output);
    let is_archive = |name| Path::new(&name).extension().is_some_and(|ending| ending == "tar");
    if let Location::Path(_) | Location::Url(_) = job.input
        && output.is_new_file()
        && job.input.plain_name().is_some_and(is_archive)
    {
        let hint = format_args!("{name}: `xtink extract {}` would unpack it", name.for_shell());
        plan.console.advise(hint);
    }
    Ok(Outcome { remove_input, ..Outcome::of(output) })
}

/// All the parts make one output, so they succeed or fail together.
fn decrypt_parts(args: &Decrypt, header: &Path, plan: &Plan) -> anyhow::Result<()> {
    let opener = Opener::new(&args.open, plan)?;
    let destination = Destination::named(args.out.output());
    if plan.is_dry_run {
        let job = Task::File(Job::new(plan.inputs[0].clone(), destination));
        let listing = Listing::new(plan, &args.tree, None)?;
        jobs::run_tasks(plan, &listing, [job].into_iter(), |_, _| Ok(Outcome::default()));
        return Ok(());
    }
    let mut output = Output::create(&destination, Contents::Secret, &plan.outputs)?;
    let header = Encrypted::open(&Location::of(header), &plan.reading)?;
    if header.header.framing().has_frames() {
        let hint = "give the parts to `xtink join`, or if some are missing, to `xtink recover`";
        bail!(selection::segments_hold_frames(&header.name).hint(hint));
    }
    let decryptor = opener.open(&header.header, &header.name)?;
    for part in &plan.inputs {
        let input = Encrypted::open_raw(part, &plan.reading)?;
        decryptor.decrypt_part(input, &mut output).map_err(|error| {
            let is_damage = matches!(error, Error::DamagedPart(_));
            let problem = Problem::of(&part.name(), error);
            let hint = "a part is whole records with no header; `xtink recover` takes anything";
            if is_damage { problem.hint(hint) } else { problem }
        })?;
    }
    output.commit(&plan.outputs)?;
    for part in plan.inputs.iter().filter(|_| args.out.json) {
        let (file, output) = (part.json_name(), destination.name().for_json());
        json::print(
            &serde_json::json!({ "file": file, "ok": true, "status": 0, "output": output }),
        )?;
    }
    Ok(())
}
