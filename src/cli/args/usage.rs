//! Showing what clap has to say: help, the version, or a mistake in the arguments.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::cli::report::{self, PRIVATE_KEY, Problem, Status, escape_text, say, url};

pub fn show(mut message: clap::Error) -> anyhow::Result<Status> {
    if message.use_stderr() {
        // An SSH key starts with dashes, so it is taken for an option, and clap would quote it.
        if std::env::args_os().any(|word| word.to_string_lossy().contains(PRIVATE_KEY)) {
            let problem = Problem::usage("a key was given in place of a file's name");
            return Err(problem.hint("save it in a file, and name that").into());
        }
        if let Some(tip) = tip(&message) {
            message.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        // It may quote an argument, and a glob can make one of any file's name.
        let text = std::env::args_os().fold(message.render().to_string(), hide_url);
        for line in text.lines() {
            say(format_args!("{}", escape_text(line)));
        }
        return Ok(Status::Usage);
    }
    if std::io::stdout().is_terminal() {
        message.print()?;
    } else {
        report::print(message.render().to_string())?;
    }
    Ok(Status::Success)
}

/// Cuts the secrets from any URL in an argument, wherever the text quotes it.
fn hide_url(text: String, argument: OsString) -> String {
    let argument = argument.to_string_lossy();
    match argument.char_indices().map(|(at, _)| &argument[at..]).find(|rest| url::is_url(rest)) {
        Some(url) => text.replace(url, &url::without_secrets(url)),
        None => text,
    }
}

/// What to use in place of an option of gzip, age or gpg that xtink doesn't have.
fn tip(mistake: &clap::Error) -> Option<&'static str> {
    const COMMAND: &str =
        "name a command first, as in `xtink encrypt FILE` or `xtink decrypt FILE`";
    if mistake.kind() == ErrorKind::InvalidSubcommand {
        let word = mistake.get(ContextKind::InvalidSubcommand)?.to_string();
        return match word.as_str() {
            "restore" => Some("to get files back from a vault or an archive, use `xtink extract`"),
            _ if !Path::new(&word).exists() => None,
            _ if word.ends_with(".html") => {
                Some("open a page in a browser, or use `xtink decrypt`")
            }
            _ => Some(COMMAND),
        };
    }
    if mistake.kind() != ErrorKind::UnknownArgument {
        return None;
    }
    let word = mistake.get(ContextKind::InvalidArg)?.to_string();
    let starts_with_option = std::env::args_os().nth(1).is_some_and(|first| first == *word);
    let usage = mistake.get(ContextKind::Usage).map(ToString::to_string).unwrap_or_default();
    let is_for = |command: &str| usage.contains(&format!("xtink {command} "));
    let has_rm = is_for("encrypt") || is_for("decrypt");
    if starts_with_option {
        return Some(COMMAND);
    }
    Some(match word.as_str() {
        _ if usage.contains("FILE.xtk") => COMMAND,
        "-d" | "--decrypt" | "-e" | "--encrypt" => "-e and -d stand in place of a command's name",
        "-r" | "-R" => "to go through a folder, use --recursive; only `encrypt` takes recipients",
        "-a" | "--armor" => "only `encrypt` takes that; every reader notices armor by itself",
        "-z" | "--compress" | "--pad" => "that is for `encrypt`; every reader notices it by itself",
        "--keep" if has_rm => "inputs are kept, unless --rm is given",
        "--delete" if is_for("extract") => {
            "extract removes nothing; for an exact copy, name a new folder with -o"
        }
        "--delete" | "--remove" if has_rm => "to remove inputs, use --rm",
        _ => return None,
    })
}
