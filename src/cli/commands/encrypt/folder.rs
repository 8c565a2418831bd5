//! The input of `xtink encrypt FOLDER`.

use std::fs::File;
use std::path::Path;

use super::seal::Sealer;
use crate::archive::{Fate, Omission, Packer};
use crate::cli::input::{Counted, Reading};
use crate::cli::jobs::Outcome;
use crate::cli::plan::Job;
use crate::cli::report::{Name, Problem, Status};

pub(super) fn pack(
    sealer: &Sealer,
    folder: &Path,
    job: &Job,
    reading: &Reading,
) -> Result<Outcome, Problem> {
    let (name, keeps_going) = (Name::new(folder), sealer.args.keep_going);
    let packer = Packer::new(folder).map_err(|error| Problem::io(&name, "open", error))?;
    let mut packer = packer.excludes(sealer.excludes.clone()).keep_going(keeps_going);
    let mut output = sealer.create(job)?;
    // Without this, an archive that is kept in its own folder would hold all its earlier versions.
    let replaced = job.destination()?.path().filter(|path| path.is_file());
    let replaced = replaced.and_then(|path| File::open(path).ok());
    for file in replaced.iter().chain([output.file()]) {
        packer.leave_out(file).map_err(|error| Problem::io(&output.name, "open", error))?;
    }
    let locks = sealer.locks(job)?;
    let encryptor = sealer.encryptor(&locks, job);
    if !output.is_terminal() {
        reading.progress.start(&name, None);
    }

    let input = Counted::new(&mut packer, |len| reading.progress.add_bytes(len));
    let sealed = sealer.write(job, &mut output, &name, |writer| encryptor.encrypt(input, writer));
    sealer.plan.advise_if_stdout_was_meant(&sealer.args.out, &output);
    let mut outcome = Outcome::of(output);
    for Omission { path, fate, cause, .. } in packer.into_omissions() {
        let name = Name::new(path);
        if fate == Fate::Skipped {
            outcome.notices.push(format!("{name}: skipped: {cause}"));
            continue;
        }
        let problem = Problem::io(&name, "read", cause);
        if !keeps_going {
            return Err(
                problem.hint("leave it out with --exclude, or use --keep-going to seal the rest")
            );
        }
        let result = match fate {
            Fate::Missing => "missing from the archive",
            _ => "doubtful in the archive",
        };
        outcome
            .problems
            .push(Problem::new(Status::Failed, format_args!("{problem}; it is {result}")));
    }
    sealed.map(|()| outcome)
}
