//! The commands that hints and pages suggest. They may be pasted into another terminal, so they have
//! absolute paths and this run's options for keys.

use std::ffi::OsString;
use std::path::{self, Path};

use crate::cli::args::UnlockOptions;
use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::Name;

pub struct Advice {
    /// Each option has a space before it.
    key_options: String,
    salvages: bool,
}

impl Advice {
    pub fn new(options: &UnlockOptions, salvages: bool, plan: &Plan) -> Self {
        let secrets = &options.secrets;
        let mut key_options = String::new();
        for file in secrets.key_files().chain(&plan.default_key_file) {
            key_options += &format!(" -k {}", for_shell(&Location::of(file)));
        }
        match secrets.passphrase_file.as_deref().map(Location::of) {
            Some(file) if can_be_read_again(&file) => {
                key_options += &format!(" --passphrase-file {}", for_shell(&file));
            }
            Some(_) => key_options += " -p",
            None if secrets.passphrase => key_options += " -p",
            None => {}
        }
        if let Some(context) = &secrets.context {
            // With the `=` in front, it isn't taken for a path or a URL.
            let value: OsString = ["=".as_ref(), context.as_os_str()].into_iter().collect();
            key_options += &format!(" --context{}", Name::new(value).for_shell());
        }
        if let Some(limit) = options.max_kdf_memory {
            key_options += &format!(" --max-kdf-memory {limit}");
        }
        Self { key_options, salvages }
    }

    pub fn list(&self, input: &Location) -> String {
        format!("xtink list{} {}", self.key_options, for_shell(input))
    }

    pub fn play(&self, input: &Location) -> String {
        let salvage = if self.salvages { " --salvage" } else { "" };
        format!("xtink play{}{salvage} {}", self.key_options, for_shell(input))
    }

    pub fn for_damaged_vault(&self, vault: &Location) -> String {
        let salvage = if self.salvages { "" } else { "--salvage reads on past the damage; " };
        format!(
            "{salvage}`xtink verify{} {}` names all that is damaged, and the next backup then stores \
             it again",
            self.key_options,
            for_shell(vault)
        )
    }
}

fn can_be_read_again(file: &Location) -> bool {
    !file.is_stdin() && file.descriptor().is_none()
}

fn for_shell(location: &Location) -> String {
    if !can_be_read_again(location) {
        return Name::stdin().for_shell();
    }
    let on_disk = location.path().filter(|path| Path::exists(path));
    let absolute = on_disk.and_then(|path| path::absolute(path).ok());
    absolute.map_or_else(|| location.name(), Name::new).for_shell()
}
