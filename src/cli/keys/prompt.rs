//! Asking for a passphrase on the terminal, whatever stdin and stdout are doing.

use std::io;

use zeroize::Zeroizing;

use crate::Passphrase;
use crate::cli::os::{self, Terminal};
use crate::cli::report::{self, Name, Problem, Status, say};

pub const WRONG: &str = "Wrong passphrase; try again.\n";

/// Asks, after a remark, for the passphrase that opens a file. `None` is an empty line.
pub fn existing(file: &Name, remark: &str) -> Result<Option<Passphrase>, Problem> {
    let terminal = take_terminal(file, "use --passphrase-file, -k or XTINK_PASSPHRASE")?;
    let typed = ask(&terminal, file, format!("{remark}Passphrase for {file}: "))?;
    Ok(Passphrase::new(&typed).ok())
}

/// Asks twice for a new passphrase. `alternatives` is the hint for when there is no terminal.
pub fn new(file: &Name, alternatives: &str) -> Result<Passphrase, Problem> {
    let terminal = take_terminal(file, alternatives)?;
    let typed = ask(&terminal, file, "New passphrase: ".into())?;
    let passphrase = Passphrase::new(&typed).map_err(|error| Problem::of(file, error))?;
    if ask(&terminal, file, "Repeat the passphrase: ".into())? != typed {
        return Err(
            Problem::failed(file, "the two passphrases don't match").status(Status::WrongKey)
        );
    }
    Ok(passphrase)
}

pub fn take_terminal(file: &Name, alternatives: &str) -> Result<Terminal, Problem> {
    Terminal::take().map_err(|_| {
        let problem =
            Problem::failed(file, "needs a passphrase, and there is no terminal to ask on");
        problem.status(Status::WrongKey).hint(format_args!("in a script, {alternatives}"))
    })
}

pub fn ask(_turn: &Terminal, file: &Name, prompt: String) -> Result<Zeroizing<String>, Problem> {
    let missing = |cause| Problem::failed(file, cause).status(Status::WrongKey);
    match report::hidden_during(|| rpassword::prompt_password(prompt)).map(Zeroizing::new) {
        // rpassword puts this in place of any bad byte, which would make many passphrases one.
        Ok(typed) if typed.contains(char::REPLACEMENT_CHARACTER) => {
            Err(missing("the passphrase must be UTF-8, and the terminal sent something else"))
        }
        Ok(typed) => Ok(typed),
        Err(error) => Err(match error.kind() {
            io::ErrorKind::Interrupted => os::die_interrupted(),
            io::ErrorKind::UnexpectedEof => {
                // Ctrl-D leaves the cursor on the prompt's line.
                say(format_args!(""));
                missing("no passphrase was given")
            }
            _ => Problem::io(file, "ask for a passphrase", error),
        }),
    }
}
