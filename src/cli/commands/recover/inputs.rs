//! What `join` and `recover` share: opening their inputs, and explaining what is found in them.

use std::{env, fs};

use crate::cli::args::Join;
use crate::cli::input::{Encrypted, Location, SUFFIX, mention_mending};
use crate::cli::keys::Opener;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::file::join::{self, Mode, OpenPart, Part, Parts};
use crate::records::Decryptor;
use crate::recovery::{Checks, Recovery};
use crate::{Error, Header, OnDamage};

const ONE_FILE: &str = "one run puts one file together";

/// All the inputs of one run, and the keys to open them with.
pub struct Inputs {
    mode: Mode,
    inputs: Vec<Input>,
    /// The one that `--header` names.
    header: Option<Input>,
    parts: Parts,
    opener: Opener,
}

struct Input {
    location: Location,
    /// Why its layers couldn't be taken off, or not all the way to its end.
    layer_problem: Option<Problem>,
}

/// Something in an input that is not of the file that was put together.
pub enum Leftover {
    /// Another xtink file, which may be somebody's only copy of it.
    OtherFile(Problem),
    /// Armor or parity that couldn't be taken off all the way.
    DamagedLayer(Problem),
    /// So many other bytes.
    Bytes { name: Name, count: u64, are_unreadable: bool },
}

impl Inputs {
    /// Lists the inputs and opens the output, which must be none of them.
    pub fn open(args: &Join, mode: Mode, plan: &Plan) -> Result<(Self, Output), Problem> {
        let mut locations = Vec::new();
        for input in &plan.inputs {
            locations.extend(files_in(input, plan)?);
        }
        if locations.is_empty() {
            return Err(bad_file(&plan.inputs[0].name(), "the folder has no files"));
        }
        let opener = Opener::new(&args.open, plan)?;
        let output = Self::create_output(args, plan)?;
        if Location::of(&args.output).plain_name().is_some() {
            let text =
                format_args!("{}: will hold plaintext, though it ends in {SUFFIX}", output.name);
            plan.console.notice(text);
        }

        let header = args.header.as_deref().map(|path| Input::open(Location::of(path), plan));
        let (header, header_part) = header.transpose()?.unzip();
        let mut inputs = Vec::new();
        let mut parts = Vec::new();
        for location in locations {
            let (input, part) = Input::open(location, plan)?;
            inputs.push(input);
            parts.push(part);
        }
        let parts = Parts::new(parts, header_part, mode);
        Ok((Self { mode, inputs, header, parts, opener }, output))
    }

    pub fn create_output(args: &Join, plan: &Plan) -> Result<Output, Problem> {
        Output::create(&Destination::named(Some(&args.output)), Contents::Secret, &plan.outputs)
    }

    /// Finds a header that opens, and the records that belong to it.
    pub fn scan(
        &self,
        checks: Checks,
        output: &Output,
        plan: &Plan,
    ) -> Result<Recovery<OpenPart<'_>>, Problem> {
        let progress = plan.reading_with_progress().progress;
        let counter = progress.clone();
        let on_read = move |len| counter.add_bytes(len);
        let unlock = |input: &Input, header: &Header| {
            let decryptor = self.unlock(input, header)?;
            if !output.is_terminal() {
                let passes = if checks == Checks::Tags { 2 } else { 1 };
                progress.start(&output.name, Some(passes * self.parts.size()));
            }
            Ok::<_, Problem>(decryptor)
        };

        if let Some((input, header)) = self.header.as_ref().zip(self.parts.given_header()) {
            let header = header.map_err(|error| input.header_problem(error))?;
            let recovery = self.parts.recover_with(unlock(input, &header)?, checks, on_read);
            return recovery.map_err(|error| self.problem(&self.name(0), error));
        }
        if let Some((number, offsets)) = self.parts.overlaid() {
            let name = self.name(number);
            return Err(two_files(&name, offsets).hint(how_to_choose(&name, offsets)));
        }
        let mut first_refusal = None;
        let try_header = |number: usize, header: &Header| match unlock(&self.inputs[number], header)
        {
            Ok(decryptor) => Some(decryptor),
            Err(problem) => {
                first_refusal.get_or_insert(problem);
                None
            }
        };
        match self.parts.recover(checks, try_header, on_read) {
            Ok(recovery) => Ok(recovery),
            Err(Error::NoHeader) => Err(first_refusal.unwrap_or_else(|| self.no_header())),
            Err(error) => Err(self.problem(&self.name(0), error)),
        }
    }

    /// What else the inputs hold, if the user should hear of it.
    pub fn leftovers(&self, recovery: &mut Recovery<OpenPart>) -> Result<Vec<Leftover>, Problem> {
        let found = self.parts.leftovers(recovery);
        let mut leftovers = Vec::new();
        for (number, leftover) in found.map_err(|error| self.problem(&self.name(0), error))? {
            let input = &self.inputs[number];
            let name = input.location.name();
            match leftover {
                join::Leftover::OtherFile(offset) => {
                    leftovers.push(Leftover::OtherFile(self.other_file(&name, offset)));
                }
                join::Leftover::TwoFiles(offsets) => {
                    leftovers.push(Leftover::OtherFile(two_files(&name, offsets).hint(ONE_FILE)));
                }
                join::Leftover::DamagedLayers => {
                    leftovers.extend(input.layer_problem.clone().map(Leftover::DamagedLayer));
                }
                join::Leftover::Bytes { .. } if input.is_desktop_metadata() => {}
                join::Leftover::Bytes { count, are_unreadable } => {
                    leftovers.push(Leftover::Bytes { name, count, are_unreadable });
                }
            }
        }
        Ok(leftovers)
    }

    /// A failure to read names the input that failed, and any other error names `name`.
    pub fn problem(&self, name: &Name, error: Error) -> Problem {
        match error {
            Error::Read(_) => Problem::of(&self.name(self.parts.failed_input()), error),
            _ => Problem::of(name, error),
        }
    }

    /// Gives the notice for each input that its parity had to mend.
    pub fn mention_mending(&self, plan: &Plan) {
        for (number, health) in self.parts.parity_damage() {
            mention_mending(&health, &self.name(number), &plan.console);
        }
    }

    /// Adds advice to a hint, if the inputs could be pieces that weren't put back together.
    pub fn hint(&self, hint: &str, leftovers: &[Leftover]) -> String {
        let looks_cut = |leftover: &Leftover| !matches!(leftover, Leftover::OtherFile(_));
        if leftovers.iter().any(looks_cut) { self.with_advice_on_pieces(hint) } else { hint.into() }
    }

    fn with_advice_on_pieces(&self, hint: &str) -> String {
        if self.parts.count() == 1 {
            return hint.into();
        }
        format!("{hint}. If they are pieces that another program cut, `cat` them in order")
    }

    fn name(&self, number: usize) -> Name {
        self.inputs[number].location.name()
    }

    fn unlock(&self, input: &Input, header: &Header) -> Result<Decryptor, Problem> {
        let name = input.location.name();
        if self.mode == Mode::Forgiving {
            return self.opener.open_with(OnDamage::Zeros, header, &name);
        }
        // The search for a header gets past damage, and parsing it again names the damage.
        let strict = Header::parse(header.as_bytes());
        let header = strict.map_err(|error| Encrypted::header_problem(&input.location, error))?;
        self.opener.open(&header, &name)
    }

    /// Explains why no input has a header, by the first that looks as if it should.
    fn no_header(&self) -> Problem {
        const HINT: &str = "add the header, another copy of the file, or a backup with --header";
        for (number, error) in self.parts.header_errors() {
            let input = &self.inputs[number];
            let problem = match error {
                Error::NotXtink(what) if input.layer_problem.is_none() => {
                    // Among several inputs, that is how any part looks.
                    if self.parts.count() > 1 {
                        continue;
                    }
                    let cause = format!("has no header; if it isn't a part, {what}");
                    bad_file(&input.location.name(), &cause)
                }
                _ => input.header_problem(error),
            };
            return problem.hint(self.with_advice_on_pieces(HINT));
        }
        Problem::new(Status::BadFile, Error::NoHeader).hint(HINT)
    }

    fn other_file(&self, name: &Name, offset: u64) -> Problem {
        if offset > 0 {
            let tail = format!("tail -c +{} {}", offset + 1, name.for_shell());
            return bad_file(name, &format!("a second xtink file follows at byte {offset}"))
                .hint(format_args!("{ONE_FILE}; `{tail}` gives the second"));
        }
        let cause = match self.mode {
            Mode::Strict => "is not a part of this file: it is another xtink file",
            Mode::Forgiving => "is another xtink file, and was not recovered",
        };
        bad_file(name, cause).hint(format_args!("{ONE_FILE}; recover this one by itself"))
    }
}

impl Input {
    fn open(location: Location, plan: &Plan) -> Result<(Self, Part), Problem> {
        let name = location.name();
        let input = Encrypted::open_raw(&location, &plan.reading)?;
        let opened = match &location {
            Location::Path(path) if input.size.is_some() => Part::at_path(path.clone()),
            _ => Part::copy_of(input),
        };
        let (part, damage) = opened.map_err(|error| match error {
            Error::Write(error) => {
                Problem::io(&name, &format!("copy it into {}", Name::new(env::temp_dir())), error)
                    .hint("it is read twice, so save it to a file, or set TMPDIR")
            }
            _ => Problem::of(&name, error),
        })?;
        let layer_problem = damage.map(|error| Problem::of(&name, error));
        Ok((Self { location, layer_problem }, part))
    }

    /// If its layers are damaged, that is the likelier reason why it has no header.
    fn header_problem(&self, error: Error) -> Problem {
        match &self.layer_problem {
            Some(problem) => problem.clone(),
            None => Encrypted::header_problem(&self.location, error),
        }
    }

    /// Whether it has the name of a file that macOS or Windows adds to a folder by itself.
    fn is_desktop_metadata(&self) -> bool {
        let name = self.location.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b"._")
            || [".DS_Store", "Thumbs.db", "desktop.ini"].iter().any(|known| name == *known)
    }
}

fn bad_file(name: &Name, cause: &str) -> Problem {
    Problem::failed(name, cause).status(Status::BadFile)
}

fn two_files(name: &Name, [first, second]: [u64; 2]) -> Problem {
    bad_file(name, &format!("holds two xtink files: one at byte {first}, and one at byte {second}"))
}

fn how_to_choose(name: &Name, offsets: [u64; 2]) -> String {
    let start = |offset| format!("`tail -c +{} {} | head -c 4096`", offset + 1, name.for_shell());
    let [first, second] = offsets.map(start);
    format!(
        "nothing was written; choose one with `xtink recover --header`, and give it a header \
         backup, or what {first} or {second} prints"
    )
}

/// The regular files in a folder, by name; or the input itself if it is no folder.
fn files_in(input: &Location, plan: &Plan) -> Result<Vec<Location>, Problem> {
    let Some(folder) = input.path().filter(|_| input.is_folder()) else {
        return Ok(vec![input.clone()]);
    };
    let failed = |error| Problem::io(&input.name(), "list", error);
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed)? {
        let path = entry.map_err(failed)?.path();
        if path.is_file() {
            paths.push(path);
        }
    }
    paths.sort();
    let files: Vec<_> = paths.into_iter().map(Location::Path).collect();
    for file in &files {
        plan.protect(file);
    }
    Ok(files)
}
