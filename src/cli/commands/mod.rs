//! What each command does with one file.

mod decrypt;
mod edit;
mod encrypt;
mod extract;
mod inspect;
mod join;
mod keygen;
mod list;
#[cfg(all(feature = "mount", target_os = "linux"))]
mod mount;
mod open;
#[cfg(feature = "http")]
mod play;
mod protect;
mod recover;
mod rekey;
mod repair;
#[cfg(feature = "http")]
mod serve;
#[cfg(feature = "http")]
mod share;
mod split;
mod vault;
mod verify;

use crate::cli::args::{self, Command};
use crate::cli::plan::Plan;
use crate::cli::{output, report};

/// A command that fails as a whole returns its error. A failure of one file among several has been
/// reported to the plan's console.
pub fn run(command: &Command, plan: &'static Plan) -> anyhow::Result<()> {
    match command {
        Command::Encrypt(args) => encrypt::run(args, plan),
        Command::Decrypt(args) => decrypt::run(args, plan),
        Command::Open(args) => open::run(args, plan),
        Command::Edit(args) => edit::run(args, plan),
        Command::Backup(args) => Ok(vault::backup::run(args, plan)?),
        Command::Prune(args) => Ok(vault::prune::run(args, plan)?),
        Command::List(args) if args.since.is_some() => Ok(vault::versions::since(args, plan)?),
        Command::List(args) if args.versions => Ok(vault::versions::run(args, plan)?),
        Command::List(args) => list::run(args, plan),
        Command::Extract(args) => extract::run(args, plan),
        #[cfg(feature = "http")]
        Command::Play(args) => play::run(args, plan),
        #[cfg(feature = "http")]
        Command::Serve(args) => serve::run(args, plan),
        #[cfg(feature = "http")]
        Command::Share(args) => Ok(share::run(args, plan)?),
        #[cfg(not(feature = "http"))]
        Command::Play(_) | Command::Serve(_) | Command::Share(_) => {
            anyhow::bail!("this xtink was built without the `http` feature")
        }
        #[cfg(all(feature = "mount", target_os = "linux"))]
        Command::Mount(args) => mount::run(args, plan),
        #[cfg(not(all(feature = "mount", target_os = "linux")))]
        Command::Mount(_) => {
            let cause =
                "mounting isn't built into this xtink: it needs Linux and the `mount` feature";
            let problem = report::Problem::new(report::Status::Failed, cause);
            Err(problem.hint("`xtink serve` gives programs the plaintext at a URL").into())
        }
        Command::Keygen(args) => keygen::run(args, plan),
        Command::Rekey(args) => rekey::run(args, plan),
        Command::Verify(args) => verify::run(args, plan),
        Command::Protect(args) => protect::run(args, plan),
        Command::Repair(args) => repair::run(args, plan),
        Command::Recover(args) => recover::run(args, plan),
        Command::Inspect(args) => inspect::run(args, plan),
        Command::Split(args) => split::run(args, plan),
        Command::Join(args) => join::run(args, plan),
        Command::Completions(args) => {
            output::check_stdout(&plan.outputs)?;
            Ok(report::print(args::completion_script(args.shell))?)
        }
    }
}
