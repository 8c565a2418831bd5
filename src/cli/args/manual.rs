//! Generates man/ and completions/ from the command line's definition, and checks that the
//! committed files match. To rewrite them, run `XTINK_BLESS=1 cargo test manual`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{completion_script, listed};

/// The date on the man pages: that of the release.
const DATE: &str = "2026-12-29";

/// The end of every man page.
const REFERENCE: &str = "\
Environment:
  XTINK_KEY_FILE    the key file, unless an option names a key or a passphrase
  XTINK_PASSPHRASE  used unless an option names a key or a passphrase file
  XTINK_BACKEND     avx512, avx2, sse2, neon or portable
  XDG_STATE_HOME    where vaults are remembered; by default ~/.local/state
  VISUAL, EDITOR    the editor for `edit`, with any arguments
  AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION, AWS_ENDPOINT_URL
                    how to reach the bucket of s3://BUCKET/NAME

Exit status:
  0  all of it succeeded
  1  input or output failed, or the operation was refused
  2  wrong usage
  3  wrong or missing passphrase, key or context
  4  damaged, truncated, incomplete, too new, or not an xtink file

Sizes:
  64K, 64KiB and 1M count in 1024s; 1MB is 1,000,000. Case is ignored.";

#[test]
fn the_command_line_is_consistent() {
    listed().debug_assert();
}

#[test]
fn man_pages_are_current() {
    let mut root = listed().disable_help_subcommand(true);
    root.build();
    let commands = root.get_subcommands().filter(|command| !command.is_hide_set()).chain([&root]);
    let title = |command: &Command| command.get_display_name().unwrap_or("xtink").to_owned();
    check("man", commands.map(|command| (title(command) + ".1", page(command, &title(command)))));
}

#[test]
fn completions_are_current() {
    let scripts = [
        ("xtink.bash", Shell::Bash),
        ("_xtink", Shell::Zsh),
        ("xtink.fish", Shell::Fish),
        ("_xtink.ps1", Shell::PowerShell),
    ];
    let text = |shell| String::from_utf8(completion_script(shell)).unwrap();
    check("completions", scripts.map(|(name, shell)| (name.into(), text(shell))));
}

fn check(folder: &str, files: impl IntoIterator<Item = (String, String)>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let expected: BTreeMap<PathBuf, String> =
        files.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
    if std::env::var_os("XTINK_BLESS").is_some() {
        fs::create_dir_all(&folder).unwrap();
        expected.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), expected.len(), "files in {folder:?}");
    for (path, text) in expected {
        let current = fs::read_to_string(&path).is_ok_and(|committed| committed == text);
        assert!(current, "{path:?} is out of date; run `XTINK_BLESS=1 cargo test manual`");
    }
}

fn page(command: &Command, title: &str) -> String {
    let man = Man::new(command.clone())
        .title(title.to_uppercase())
        .date(DATE)
        .source(concat!("xtink ", env!("CARGO_PKG_VERSION")))
        .manual("User Commands");
    let mut roff = Vec::new();
    man.render_title(&mut roff).unwrap();
    man.render_name_section(&mut roff).unwrap();
    man.render_synopsis_section(&mut roff).unwrap();
    man.render_description_section(&mut roff).unwrap();
    man.render_options_section(&mut roff).unwrap();
    if command.has_subcommands() {
        man.render_subcommands_section(&mut roff).unwrap();
    }

    // Each section comes with the same two lines of set-up, which are needed once.
    let roff = String::from_utf8(roff).unwrap().replace(".br\n\n.br\n", ".sp\n");
    let is_setup = |line: &&str| line.starts_with(".ie ") || line.starts_with(".el ");
    let lines = roff.lines().take(2).chain(roff.lines().filter(|line| !is_setup(line)));
    let mut page: String = lines.map(|line| format!("{}\n", line.trim_end())).collect();

    let texts = [command.get_after_help(), command.get_before_help()];
    let texts = texts.into_iter().flatten().map(ToString::to_string).chain([REFERENCE.into()]);
    texts.for_each(|text| page.extend(text.split("\n\n").map(section)));
    page + if command.has_subcommands() { "" } else { ".SH SEE ALSO\n.BR xtink (1)\n" }
}

/// A heading and its indented lines, from the help, as a section with the same layout.
fn section(text: &str) -> String {
    let (heading, body) = text.split_once(":\n").unwrap();
    let line = |line: &str| format!("\\&{}\n", line.trim_start().replace('-', "\\-"));
    format!(
        ".SH {}\n.nf\n{}.fi\n",
        heading.to_uppercase(),
        body.lines().map(line).collect::<String>()
    )
}
