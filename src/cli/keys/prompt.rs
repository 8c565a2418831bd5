//! Asking for a passphrase on the terminal, whatever stdin and stdout are doing.

use std::io;

use zeroize::Zeroizing;

use crate::Passphrase;
use crate::cli::os::{self, Terminal};
use crate::cli::report::{self, Name, Problem, Status, say};
use crate::keys::words;

pub const TRIES: u8 = 3;
pub const WRONG: &str = "Wrong passphrase; try again.\n";

/// Asks, after a remark, for the passphrase that opens a file. `None` is an empty line.
pub fn existing(file: &Name, remark: &str) -> Result<Option<Passphrase>, Problem> {
    let terminal = take_terminal(file, "use --passphrase-file, -k or XTINK_PASSPHRASE")?;
    let typed = ask(&terminal, file, &format!("{remark}Passphrase for {file}: "))?;
    Ok(Passphrase::new(&typed).ok())
}

/// Asks twice for a new passphrase, or makes one. `alternatives` is the hint for when there is no
/// terminal.
pub fn new(file: &Name, alternatives: &str) -> Result<Passphrase, Problem> {
    let terminal = take_terminal(file, alternatives)?;
    let prompt = "Type a passphrase, or press Enter to have a strong one made.\nNew passphrase: ";
    let mut text = ask(&terminal, file, prompt)?;
    if text.is_empty() {
        text = suggest(&terminal, file)?;
    } else if ask(&terminal, file, "Repeat the passphrase: ")? != text {
        return Err(mismatch(file));
    }
    Passphrase::new(&text).map_err(|error| Problem::of(file, error))
}

/// Makes a passphrase and has it typed back, so that nothing is locked with one that nobody has
/// read. It is shown on the terminal alone, since stderr may go to a log.
fn suggest(terminal: &Terminal, file: &Name) -> Result<Zeroizing<String>, Problem> {
    let words = words::generate().map_err(|error| Problem::of(file, error))?;
    let mut prompt = Zeroizing::new(format!(
        "\n    {}\n\nWrite that down, with its hyphens. Without it nobody can decrypt, not even you.\n\
         Type it back: ",
        *words
    ));
    // By now it may be on paper, so a slip of the finger mustn't throw it away.
    for _ in 0..TRIES {
        if ask(terminal, file, &prompt)? == words {
            return Ok(words);
        }
        prompt = Zeroizing::new(
            "That isn't the same; try again, with the hyphens.\nType it back: ".into(),
        );
    }
    Err(mismatch(file))
}

fn mismatch(file: &Name) -> Problem {
    Problem::failed(file, "the two passphrases don't match").status(Status::WrongKey)
}

pub fn take_terminal(file: &Name, alternatives: &str) -> Result<Terminal, Problem> {
    Terminal::take().map_err(|_| {
        let problem =
            Problem::failed(file, "needs a passphrase, and there is no terminal to ask on");
        problem.status(Status::WrongKey).hint(format_args!("in a script, {alternatives}"))
    })
}

pub fn ask(_turn: &Terminal, file: &Name, prompt: &str) -> Result<Zeroizing<String>, Problem> {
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
