//! The layout of `--help`, which shows everything.

use clap::Command;
use clap::builder::StyledStr;

/// The layout of a command's help, with the examples first.
pub const TEMPLATE: &str =
    "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

/// The commands under their headings, the most used first.
pub const GROUPS: [(&str, &[&str]); 7] = [
    ("Files", &["encrypt", "decrypt", "edit", "share"]),
    ("Folders", &["list", "extract", "mount"]),
    ("Video", &["play", "serve"]),
    ("Backups", &["backup", "prune"]),
    ("Keys", &["keygen", "rekey"]),
    ("Damage", &["verify", "protect", "repair", "recover"]),
    ("More", &["inspect", "split", "join", "completions"]),
];

pub const EXAMPLES: &str = "\
Examples:
  xtink encrypt movie.mp4          # asks for a passphrase, writes movie.mp4.xtk
  xtink encrypt photos             # a whole folder, as photos.tar.xtk
  xtink movie.mp4.xtk              # decrypts a file, or unpacks a folder
  xtink play movie.mp4.xtk         # opens a video player that can seek
  xtink share report.pdf           # for a friend who has only a web browser
  xtink backup --init docs vault   # keeps every version; or s3://BUCKET/vault
  tar c docs | xtink -e > docs.tar.xtk";

/// For the commands that write to a bucket.
pub const BUCKETS: &str = "\
Buckets:
  s3://BUCKET/NAME names a file, a mirror or a vault in an S3 bucket.
  Set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_REGION, and for
  a provider other than AWS, AWS_ENDPOINT_URL.";

/// The template of `xtink --help`. clap itself has only one heading for all commands.
pub fn overview(xtink: &Command) -> StyledStr {
    let heading = xtink.get_styles().get_header();
    let literal = xtink.get_styles().get_literal();
    let mut text = String::from("{about}\n\n{before-help}{usage-heading} {usage}\n");
    text += "       xtink FILE.xtk...                      decrypt or unpack\n";
    text += "       xtink -e|-d [-c] [-i KEY] [FILE]...    as in gzip and age\n";
    text += "       xtink [COMMAND] -h|--help, xtink --version\n\n";
    for (title, names) in GROUPS {
        text += &format!("{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| xtink.find_subcommand(name)) {
            let name = command.get_name();
            let about = command.get_about().unwrap_or_default();
            text += &format!("  {literal}{name:<13}{literal:#}{about}\n");
        }
    }
    text += &format!("\n{BUCKETS}\n");
    text += "\nExit status: 0 done, 1 failed, 2 wrong usage, 3 wrong key, 4 damaged file.\n";
    text.into()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_a_group() {
        let xtink = crate::cli::args::Cli::command();
        let listed = xtink.get_subcommands().filter(|command| !command.is_hide_set());
        let mut listed: Vec<_> = listed.map(Command::get_name).collect();
        let mut grouped = GROUPS.map(|(_, names)| names).concat();
        listed.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(listed, grouped);
    }
}
