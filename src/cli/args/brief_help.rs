//! `-h`, which shows what most people need on one screen of 24 lines and 80 columns.

use clap::Command;
use clap::builder::StyledStr;

use super::help::GROUPS;

const MAX_EXAMPLES: usize = 5;

/// The options that `-h` shows for a command, in this order.
fn common_options(command: &str) -> &'static str {
    match command {
        "encrypt" => "-o -f --rm -z -a -k -r -R --recursive",
        "decrypt" => "-o -f --rm -k --passphrase-file --offset --length --recursive",
        "edit" => "-k -r -R -a",
        "list" => "-l --include --exclude --versions --since --at -k --json",
        "extract" => "-o -f --include --exclude --at --dry-run -k",
        "mount" => "--background --at --versions -k",
        "play" => "--player --member --salvage -k",
        "serve" => "--open --browse --listen --token-file -k",
        "backup" => "--init --exclude --parity --from-command --dry-run -k --passphrase-file",
        "prune" => {
            "--keep-last --keep-within --keep-daily --keep-weekly --keep-monthly --now --dry-run -k"
        }
        "keygen" => "-o --public --classic -y",
        "rekey" => "-k --keep --new-passphrase --new-key --new-recipient --drop --recursive",
        "verify" => "-k --recursive --at --json",
        "protect" => "--parity --remove --recursive",
        "repair" => "--check -o --recursive",
        "recover" | "join" => "-o -f --header -k --json",
        "inspect" => "--save-header -k --json",
        "share" => "-o --site -f --exclude",
        "split" => "-o --part-size -f --json",
        "open" => "-o -f -k --passphrase-file",
        _ => "",
    }
}

/// Gives a command line the brief help in place of the full one. That needs every command's options,
/// so it is too slow for a run that shows no help.
pub fn shorten(xtink: Command) -> Command {
    let mut xtink = xtink.max_term_width(80);
    xtink.build();
    let template = overview(&xtink);
    xtink.help_template(template).mut_subcommands(shorten_command)
}

fn overview(xtink: &Command) -> StyledStr {
    let literal = xtink.get_styles().get_literal();
    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n\n{before-help}");
    for (title, names) in GROUPS {
        let names = names.join(", ");
        text += &format!("  {title:<10}{literal}{names}{literal:#}\n");
    }
    text += "\n`xtink COMMAND -h` explains one command, and `xtink --help` all of them.\n";
    text.into()
}

fn shorten_command(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let common: Vec<_> = common_options(&name).split_whitespace().collect();
    let examples = command.get_before_help().map(ToString::to_string).unwrap_or_default();
    // The first line is the heading.
    let examples: Vec<_> = examples.lines().take(1 + MAX_EXAMPLES).collect();

    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n\n{before-help}");
    if !common.is_empty() {
        template += "{options}\n\n";
    }
    let rest = if name == "backup" {
        "all the options, and how to reach a bucket"
    } else {
        "all the options"
    };
    template += &format!("`xtink {name} --help` shows {rest}.\n");

    command.help_template(template).before_help(examples.join("\n")).mut_args(|option| {
        let short = option.get_short().map(|letter| format!("-{letter}"));
        let long = option.get_long().map(|word| format!("--{word}"));
        let names_this_option =
            |&flag: &&str| [short.as_deref(), long.as_deref()].contains(&Some(flag));
        match common.iter().position(names_this_option) {
            Some(place) => option.display_order(place),
            None => option.hide_short_help(true),
        }
    })
}
