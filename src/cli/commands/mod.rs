//! One file for each command.

mod completions;
mod decrypt;
mod encrypt;
mod from_command;
mod inspect;
mod join;
mod keygen;
mod parts;
#[cfg(feature = "http")]
mod play;
mod recover;
mod rekey;
mod select;
#[cfg(feature = "http")]
mod serve;
mod split;
mod unkeyed;
mod verify;

#[cfg(test)]
pub use completions::script as completion_script;

use crate::args::Command;
use crate::session::Session;

pub fn run(command: Command, session: &mut Session) -> anyhow::Result<()> {
    match command {
        Command::Encrypt(args) => encrypt::run(&args, session),
        Command::Decrypt(args) => decrypt::run(&args, session),
        Command::Verify(args) => verify::run(&args, session),
        Command::Inspect(args) => inspect::run(&args, session),
        Command::Split(args) => split::run(&args, session),
        Command::Join(args) => join::run(&args, session),
        Command::Recover(args) => recover::run(&args, session),
        #[cfg(feature = "http")]
        Command::Serve(args) => serve::run(&args, session),
        #[cfg(feature = "http")]
        Command::Play(args) => play::run(&args, session),
        #[cfg(not(feature = "http"))]
        Command::Serve(_) | Command::Play(_) => {
            anyhow::bail!("this xtink was built without the `http` feature")
        }
        Command::Keygen(args) => keygen::run(&args, session),
        Command::Rekey(args) => rekey::run(&args, session),
        Command::Completions(args) => completions::run(&args),
    }
}
