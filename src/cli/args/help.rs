//! The layout of the help.

use clap::Command;
use clap::builder::StyledStr;

/// The layout of a command's help, with the examples first.
pub const TEMPLATE: &str =
    "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

/// The commands under their headings in `xtink --help`, the most used first.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Everyday", &["encrypt", "decrypt", "edit", "list", "extract", "mount"]),
    ("Vaults", &["backup", "prune"]),
    ("Video", &["play", "serve"]),
    ("Keys", &["keygen", "rekey"]),
    ("Damage", &["verify", "protect", "repair", "recover"]),
    ("More", &["inspect", "split", "join", "completions"]),
];

/// The template of `xtink --help`. clap itself has only one heading for all commands.
pub fn overview(xtink: &Command) -> StyledStr {
    let (heading, literal) = (xtink.get_styles().get_header(), xtink.get_styles().get_literal());
    let mut text = String::from("{about}\n\n{before-help}{usage-heading} {usage}\n");
    text += "       xtink -e|-d [-c] [-i KEY] [FILE]...    as in gzip and age\n";
    text += "       xtink [COMMAND] --help, xtink --version\n\n";
    for (title, names) in GROUPS {
        text += &format!("{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| xtink.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            text += &format!("  {literal}{name:<13}{literal:#}{about}\n");
        }
    }
    text += "\nExit status: 0 done, 1 failed, 2 wrong usage, 3 wrong key, 4 damaged file.\n";
    text.into()
}

pub const XTINK: &str = "\
Examples:
  xtink encrypt movie.mp4          # asks for a passphrase, writes movie.mp4.xtk
  xtink decrypt movie.mp4.xtk      # writes movie.mp4
  xtink encrypt photos             # a folder, as photos.tar.xtk
  xtink play movie.mp4.xtk         # opens a player that can seek
  xtink backup --init docs vault   # keeps every version
  tar c docs | xtink -e > docs.tar.xtk";

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_a_group() {
        let xtink = crate::cli::args::Cli::command();
        let grouped = GROUPS.iter().flat_map(|(_, names)| names.iter().copied());
        assert!(grouped.eq(xtink.get_subcommands().map(Command::get_name)));
    }
}
