//! Command lines that name no command: `xtink FILE.xtk`, `xtink -e` and `xtink -d`.
//!
//! As in gzip, `-e` and `-d` may stand anywhere among the options and inside a cluster such as `-dc`, and the last one
//! wins. So they are taken out of the arguments, and the command's name is put first.

use std::ffi::{OsStr, OsString};

use clap::{Arg, Args, Command};

use super::commands::{Decrypt, Encrypt};
use crate::cli::input::Location;

const DIRECTIONS: [(char, &str); 2] = [('e', "encrypt"), ('d', "decrypt")];

/// One option with its value, or one other argument, as the words that spell it.
struct Argument<'a> {
    option: Option<&'a Arg>,
    words: Vec<OsString>,
}

/// Puts the name of the command first, if the arguments only imply one.
pub fn to_command(arguments: Vec<OsString>, xtink: &Command) -> Vec<OsString> {
    let Some((program, rest)) = arguments.split_first() else { return arguments };
    if rest.first().is_some_and(|word| xtink.find_subcommand(word).is_some()) {
        return arguments;
    }
    // In `xtink`, a command has no options until it is chosen.
    let commands = [
        Encrypt::augment_args(Command::new("encrypt")),
        Decrypt::augment_args(Command::new("decrypt")),
    ];
    let options: Vec<&Arg> =
        commands.iter().chain([xtink]).flat_map(Command::get_arguments).collect();

    let mut parsed = Vec::new();
    let mut directions = Vec::new();
    let mut words = rest.iter();
    while let Some(word) = words.next() {
        let is_command = word == "help" || xtink.find_subcommand(word).is_some();
        if word == "--" {
            let words = [word].into_iter().chain(words.by_ref()).cloned().collect();
            parsed.push(Argument { option: None, words });
        } else if is_command && directions.is_empty() {
            return arguments;
        } else if split_word(word, &options, &mut parsed, &mut directions) {
            parsed.last_mut().expect("an option was added").words.extend(words.next().cloned());
        }
    }
    let Some(&name) = directions.last() else {
        // Any other first word is a mistyped command, for which clap has a suggestion.
        if !starts_with_encrypted_file(&parsed) {
            return arguments;
        }
        return [&[program.clone(), "open".into()], rest].concat();
    };

    // `tar -I 'xtink -e -a'` adds `-d` when it reads, so drop the other command's options.
    let has_both = directions.iter().any(|&other| other != name);
    let command =
        commands.iter().find(|command| command.get_name() == name).expect("it is defined");
    let is_taken = |option: &Arg| {
        command.get_arguments().chain(xtink.get_arguments()).any(|a| a.get_id() == option.get_id())
    };
    parsed.retain(|argument| !has_both || argument.option.is_none_or(is_taken));
    let rest = parsed.into_iter().flat_map(|argument| argument.words);
    [program.clone(), name.into()].into_iter().chain(rest).collect()
}

fn starts_with_encrypted_file(parsed: &[Argument]) -> bool {
    let others = parsed.iter().filter(|argument| argument.option.is_none());
    let first = others.flat_map(|argument| &argument.words).find(|&word| word != "--");
    first.is_some_and(|word| Location::of(word.as_ref()).plain_name().is_some())
}

/// Parses one word. Returns whether its last option takes the next word as a value.
fn split_word<'a>(
    word: &OsStr,
    options: &[&'a Arg],
    parsed: &mut Vec<Argument<'a>>,
    directions: &mut Vec<&'static str>,
) -> bool {
    let takes_value = |option: Option<&Arg>| option.is_some_and(|o| o.get_action().takes_values());
    let text = word.to_string_lossy();
    if let Some(long) = text.strip_prefix("--") {
        let name = long.split_once('=').map_or(long, |(name, _value)| name);
        let option = options.iter().copied().find(|option| option.get_long() == Some(name));
        match DIRECTIONS.iter().find(|(_, direction)| *direction == long) {
            Some((_, direction)) => directions.push(direction),
            None => parsed.push(Argument { option, words: vec![word.into()] }),
        }
        return takes_value(option) && !long.contains('=');
    }
    let Some(cluster) =
        word.to_str().and_then(|word| word.strip_prefix('-')).filter(|c| !c.is_empty())
    else {
        parsed.push(Argument { option: None, words: vec![word.into()] });
        return false;
    };
    for (at, letter) in cluster.char_indices() {
        let option = options.iter().copied().find(|option| option.get_short() == Some(letter));
        if let Some((_, direction)) = DIRECTIONS.iter().find(|(flag, _)| *flag == letter) {
            directions.push(direction);
        } else if takes_value(option) {
            parsed.push(Argument { option, words: vec![format!("-{}", &cluster[at..]).into()] });
            return cluster.len() == at + 1;
        } else {
            parsed.push(Argument { option, words: vec![format!("-{letter}").into()] });
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_flags_become_a_command_and_values_stay_values() {
        let xtink = crate::cli::args::Cli::command();
        for (typed, meant) in [
            ("-dc -i key a b", "decrypt -c -i key a b"),
            ("-e -k key -d", "decrypt -k key"),
            ("-d --encrypt", "encrypt"),
            ("-qcdikey-ed a", "decrypt -q -c -ikey-ed a"),
            ("-e -o -d --context -d", "encrypt -o -d --context -d"),
            ("-e --from-command -- tar -d", "encrypt --from-command -- tar -d"),
            ("-ea --parity 5 -k key -d", "decrypt -k key"),
            ("-da", "decrypt -a"),
            ("-e list", "encrypt list"),
            ("-j 2 verify -d", "-j 2 verify -d"),
            ("-k key a", "-k key a"),
            ("a.xtk -k key", "open a.xtk -k key"),
            ("-k key -- -a.xtk", "open -k key -- -a.xtk"),
            ("https://host/a.xtk?b", "open https://host/a.xtk?b"),
            ("a.xtk -d", "decrypt a.xtk"),
            ("-k key.xtk", "-k key.xtk"),
            ("decrpyt a.xtk", "decrpyt a.xtk"),
        ] {
            let words = |line| ["xtink"].into_iter().chain(str::split(line, ' ')).map(Into::into);
            assert!(words(meant).eq(to_command(words(typed).collect(), &xtink)), "{typed}");
        }
    }
}
