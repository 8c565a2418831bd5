//! Showing what clap has to say: help, the version, or a mistake in the arguments.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::problem::{Status, say};
use crate::{name, output};

pub fn show(mut message: clap::Error) -> anyhow::Result<Status> {
    if message.use_stderr() {
        if let Some(tip) = tip(&message) {
            message.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        // It may quote an argument, and a glob can make one of any file's name.
        let text = std::env::args_os().fold(message.render().to_string(), hide_url);
        text.lines().for_each(|line| say(format_args!("{}", name::escape_text(line))));
        return Ok(Status::Usage);
    }
    if std::io::stdout().is_terminal() {
        message.print()?;
    } else {
        output::print(message.render().to_string())?;
    }
    Ok(Status::Success)
}

/// Cuts the secrets from any URL in an argument, wherever the text quotes it.
fn hide_url(text: String, argument: OsString) -> String {
    let argument = argument.to_string_lossy();
    match argument.char_indices().map(|(at, _)| &argument[at..]).find(|rest| name::is_url(rest)) {
        Some(url) => text.replace(url, &name::without_secrets(url)),
        None => text,
    }
}

/// What to use in place of a habit from gzip, age or gpg.
fn tip(mistake: &clap::Error) -> Option<&'static str> {
    const COMMAND: &str =
        "name a command first, as in `xtink encrypt FILE` or `xtink decrypt FILE`";
    if mistake.kind() == ErrorKind::InvalidSubcommand {
        let word = mistake.get(ContextKind::InvalidSubcommand)?.to_string();
        return Path::new(&word).is_file().then_some(COMMAND);
    }
    let word = mistake.get(ContextKind::InvalidArg)?.to_string();
    Some(match word.as_str() {
        _ if mistake.kind() != ErrorKind::UnknownArgument => return None,
        "-d" | "--decrypt" | "-e" | "--encrypt" => COMMAND,
        "-i" | "--identity" => "an identity file is named with -k",
        "-c" | "--stdout" => "for stdout, use `-o -`",
        "-a" | "--armor" => "there is no text armor; pipe the output through base64",
        _ => return None,
    })
}
