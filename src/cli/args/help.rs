//! The examples and notes of `--help` and the man pages.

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

pub const ENCRYPT: &str = "\
Examples:
  xtink encrypt report.pdf         # asks for a passphrase, writes report.pdf.xtk
  xtink encrypt photos             # one archive, photos.tar.xtk
  xtink encrypt data etc notes.txt --archive -o all.tar.xtk
  xtink encrypt -k backup.key --recursive --update --delete photos -o mirror
  xtink encrypt -R ~/.ssh/id_ed25519.pub --parity 5% movie.mp4
  xtink encrypt -R team.txt -o docs.tar.xtk --from-command -- tar c docs";

pub const DECRYPT: &str = "\
Examples:
  xtink decrypt report.pdf.xtk     # writes report.pdf
  xtink decrypt -k backup.key --recursive mirror -o photos
  xtink decrypt -k backup.key < docs.tar.xtk | tar x
  xtink decrypt -k backup.key --offset -1M app.log.xtk | less
  xtink decrypt --header parts/header parts/0000000007.part";

pub const EDIT: &str = "\
Examples:
  xtink edit notes.txt.xtk         # asks for the passphrase, runs $VISUAL or $EDITOR
  EDITOR='code --wait' xtink edit -k backup.key config.yaml.xtk
  xtink edit -i identity.key -R team.txt passwords.md.xtk";

pub const LIST: &str = "\
Examples:
  xtink list photos.tar.xtk
  xtink list mirror/photos         # a folder of .xtk files
  xtink list -l https://example.com/photos.tar.xtk photos/2024
  xtink list photos.tar.xtk --include '*.jpg' --exclude drafts/
  xtink list --versions cloud/docs";

pub const EXTRACT: &str = "\
Examples:
  xtink extract photos.tar.xtk     # writes photos/
  xtink extract photos.tar.xtk photos/2024/beach.jpg -o restored
  xtink extract mirror/photos 2024/beach.jpg -o restored
  xtink extract docs.tar.xtk docs/notes.txt -o - | less
  xtink extract cloud/docs --at 2026-03-31 -o restored";

pub const BACKUP: &str = "\
Examples:
  xtink backup --init docs cloud/docs      # the first time; asks for a passphrase
  xtink backup docs cloud/docs --exclude '*.tmp'
  xtink list --versions cloud/docs
  xtink extract cloud/docs docs/a.txt --at 3 -o old";

pub const PRUNE: &str = "\
Examples:
  xtink prune cloud/docs --keep-last 5 --keep-within 30d
  xtink prune /media/spare/docs --keep-daily 7 --keep-monthly 12 --now";

pub const PROTECT: &str = "\
Examples:
  xtink protect movie.mp4.xtk      # adds 5% parity
  xtink protect --parity 20% --recursive mirror";

pub const REPAIR: &str = "\
Examples:
  xtink repair movie.mp4.xtk
  xtink repair --check --recursive mirror
  xtink repair /media/dvd/movie.mp4.xtk -o movie.mp4.xtk";

pub const VERIFY: &str = "\
Examples:
  xtink verify movie.mp4.xtk
  xtink verify -k backup.key --json --recursive mirror";

pub const INSPECT: &str = "\
Examples:
  xtink inspect movie.mp4.xtk
  xtink inspect --save-header movie.header movie.mp4.xtk";

pub const SPLIT: &str = "\
Examples:
  xtink split movie.mp4.xtk -o parts --part-size 100M";

pub const JOIN: &str = "\
Examples:
  xtink join parts -o movie.mp4";

pub const RECOVER: &str = "\
Examples:
  xtink recover damaged.xtk -o movie.mp4       # zeros where segments are lost
  xtink recover copy1.xtk copy2.xtk -o movie.mp4
  xtink recover --header movie.header damaged.xtk -o movie.mp4";

pub const MOUNT: &str = "\
Examples:
  xtink mount photos.tar.xtk view  # until Ctrl-C
  xtink mount -k backup.key --background mirror view
  xtink mount -k backup.key --versions vault view
  xtink mount https://example.com/movie.mp4.xtk view";

pub const UNMOUNTING: &str = "\
Unmounting:
  Press Ctrl-C, send SIGTERM, or run `fusermount3 -u DIR`.
  If that says it is busy, close the programs that use it, or run `fusermount3 -uz DIR`.
  That also clears a mount that SIGKILL has left behind.";

pub const SERVE: &str = "\
Examples:
  xtink serve movie.mp4.xtk        # prints a URL for a browser or a player
  xtink serve --open videos        # shows a folder of .xtk files in a browser
  xtink serve --browse photos.tar.xtk
  xtink serve -k backup.key --listen 127.0.0.1:8080 --token-file token videos";

pub const PLAY: &str = "\
Examples:
  xtink play movie.mp4.xtk
  xtink play season-1              # every video in a folder, in order
  xtink play --salvage half-downloaded.mkv.xtk
  xtink play https://example.com/movie.mp4.xtk
  xtink play --player mpv movie.mp4.xtk -- --fullscreen --start=10:00";

pub const KEYGEN: &str = "\
Examples:
  xtink keygen -o backup.key
  xtink keygen --public -o identity.key
  xtink keygen -y identity.key > recipient.txt";

pub const REKEY: &str = "\
Examples:
  xtink rekey movie.mp4.xtk        # asks for the old passphrase, then a new one
  xtink rekey -k old.key --new-key new.key --recursive mirror
  xtink rekey --keep --new-key spare.key movie.mp4.xtk
  xtink rekey --keep --new-recipients-file bob.pub cloud/docs";

pub const COMPLETIONS: &str = "\
Examples:
  xtink completions bash > ~/.local/share/bash-completion/completions/xtink
  xtink completions fish > ~/.config/fish/completions/xtink.fish";

pub const NO_REVOKING: &str = "\
Caveat:
  Without --keep, the new keys replace all of the old ones; dropping
  one that you haven't given needs --force. In a vault they replace
  only the keys that you have given.
  A rekey does not revoke access. Whoever kept the old header, an old
  copy or the file key can still read the file. To lock them out,
  decrypt it and encrypt it again.";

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
