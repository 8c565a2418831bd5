//! What `join` and `recover` share: finding the header and the authentic records in their inputs.

use std::path::PathBuf;
use std::{fs, io};

use super::part::{Mode, Part, PartReader};
use crate::cli::args::Join;
use crate::cli::input::{Encrypted, Location, ReadOptions, SUFFIX, mention_mending};
use crate::cli::keys::Opener;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status};
use crate::{Decryptor, Error, Header, Recovery};

const ONE_FILE: &str = "one run puts one file together";
/// The most files in one input among which `--header` chooses. Each costs a scan.
const MAX_CANDIDATES: usize = 8;

/// Opens a part by its number.
pub type OpenPart<'a> = Box<dyn FnMut(usize) -> io::Result<PartReader<'a>> + 'a>;

/// All the inputs of one run, and the keys to open them with.
pub struct Inputs {
    mode: Mode,
    parts: Vec<Part>,
    /// The one that `--header` names.
    header: Option<Part>,
    opener: Opener,
}

/// Something in an input that is not of the file that was put together.
pub enum Leftover {
    /// Another xtink file, which may be somebody's only copy of it.
    OtherFile(Problem),
    /// Armor or parity that couldn't be taken off all the way.
    DamagedLayer(Problem),
    Bytes {
        name: Name,
        count: u64,
        is_unreadable: bool,
    },
}

impl Inputs {
    /// Lists the inputs and opens the output, which must be none of them.
    pub fn open(args: &Join, mode: Mode, plan: &Plan) -> Result<(Self, Output), Problem> {
        let mut locations = Vec::new();
        for input in &plan.inputs {
            locations.extend(files_in(input, plan)?);
        }
        if locations.is_empty() {
            let problem = Problem::failed(&plan.inputs[0].name(), "the folder has no files");
            return Err(problem.status(Status::BadFile));
        }
        let opener = Opener::new(&args.open, plan)?;
        let destination = Destination::named(Some(&args.output));
        let output = Output::create(&destination, Contents::Secret, &plan.outputs)?;
        if Location::of(&args.output).plain_name().is_some() {
            let text =
                format_args!("{}: will hold plaintext, though it ends in {SUFFIX}", output.name);
            plan.console.notice(text);
        }

        let open = |location| Part::new(location, &plan.reading);
        let header = args.header.as_deref().map(Location::of).map(open).transpose()?;
        let parts: Vec<_> = locations.into_iter().map(open).collect::<Result<_, _>>()?;
        let whole_parts = Part::joined(&parts).map_or(parts, |whole| vec![whole]);
        // The header may be any file's, and only the tags can tell which.
        let limit = if header.is_some() { MAX_CANDIDATES } else { 1 };
        let mut parts = Vec::new();
        for part in whole_parts {
            parts.extend(part.separate(limit, header.is_some() && mode == Mode::Forgiving)?);
        }
        Ok((Self { mode, parts, header, opener }, output))
    }

    /// Finds a header that opens, and the records that belong to it.
    pub fn scan(&self, output: &Output, plan: &Plan) -> Result<Recovery<OpenPart<'_>>, Problem> {
        let reading = plan.reading_with_progress();
        let progress = reading.progress.clone();
        let unlock = |part: &Part, header: &Header| {
            let decryptor = self.unlock(part, header)?;
            // Everything is read twice: to check it, and to decrypt it.
            let total = 2 * self.parts.iter().map(|part| part.size).sum::<u64>();
            if !output.is_terminal() {
                progress.start(&output.name, Some(total));
            }
            Ok::<_, Problem>(decryptor.for_payload())
        };
        let open: OpenPart =
            Box::new(move |number| Ok(self.parts[number].open(self.mode, &reading)?));
        let count = self.parts.len();
        let recovery = match &self.header {
            Some(part) => unlock(part, &self.header_of(part)?)?.recover(count, open),
            None => Decryptor::find_and_recover(count, open, |number, header| {
                unlock(&self.parts[number], header).map_err(|problem| Error::Read(problem.into()))
            }),
        };
        recovery.map_err(|error| match error {
            Error::NoHeader => self.explain_lack_of_header(),
            error => Problem::of(&self.parts[0].location.name(), error),
        })
    }

    /// What else the inputs hold, if the user should hear of it.
    pub fn leftovers(&self, recovery: &mut Recovery<OpenPart>) -> Result<Vec<Leftover>, Problem> {
        let mut leftovers = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            let (name, count) = (part.location.name(), recovery.stray_bytes()[number]);
            if !part.candidates.is_empty() {
                leftovers
                    .extend((part.chosen == 0).then(|| Leftover::OtherFile(self.two_files(part))));
                continue;
            }
            let inside = recovery.other_file_in(number).map_err(|e| Problem::of(&name, e))?;
            let offset = inside.or_else(|| part.armor_that_follows(count));
            let problem = offset.map(|offset| self.other_file(&name, offset));
            let is_unreadable = part.has_failed_to_read();
            leftovers.extend(match (problem, &part.layer_problem) {
                (Some(problem), _) => Some(Leftover::OtherFile(problem)),
                (None, Some(problem)) => Some(Leftover::DamagedLayer(problem.clone())),
                _ if count == 0 || part.is_desktop_metadata() => None,
                _ => Some(Leftover::Bytes { name, count, is_unreadable }),
            });
        }
        Ok(leftovers)
    }

    /// Gives the notice for each input that its parity had to mend.
    pub fn mention_mending(&self, plan: &Plan) {
        for part in &self.parts {
            part.damage().inspect(|it| mention_mending(it, &part.location.name(), &plan.console));
        }
    }

    /// Adds advice to a hint, if the inputs could be pieces that weren't put back together.
    pub fn hint(&self, hint: &str, leftovers: &[Leftover]) -> String {
        self.with_advice_on_pieces(
            hint,
            leftovers.iter().any(|it| !matches!(it, Leftover::OtherFile(_))),
        )
    }

    fn with_advice_on_pieces(&self, hint: &str, any_looks_cut: bool) -> String {
        if any_looks_cut && self.parts.len() > 1 {
            format!("{hint}. If they are pieces that another program cut, `cat` them in order")
        } else {
            hint.into()
        }
    }

    fn unlock(&self, part: &Part, header: &Header) -> Result<Decryptor, Problem> {
        let name = part.location.name();
        if self.mode == Mode::Forgiving {
            return self.opener.open_with(crate::OnDamage::Zeros, header, &name);
        }
        // The search gets past damage, and a strict reading names it.
        let strict = Header::read(header.as_bytes());
        self.opener.open(&strict.map_err(|e| Encrypted::header_problem(&part.location, e))?, &name)
    }

    fn header_of(&self, part: &Part) -> Result<Header, Problem> {
        self.find_header(part)?.map_err(|error| Encrypted::header_problem(&part.location, error))
    }

    /// The outer error is for a part that can't be opened, and the inner for one with no header.
    fn find_header(&self, part: &Part) -> Result<crate::Result<Header>, Problem> {
        match (Header::find(&part.open(self.mode, &ReadOptions::default())?), &part.layer_problem) {
            (Err(_), Some(problem)) => Err(problem.clone()),
            (found, _) => Ok(found),
        }
    }

    fn explain_lack_of_header(&self) -> Problem {
        if let Some(part) = self.parts.iter().find(|part| !part.candidates.is_empty()) {
            let cause = "holds two xtink files, and the one with more in it has lost its header";
            let problem = Problem::failed(&part.location.name(), cause).status(Status::BadFile);
            return problem.hint(how_to_choose(part));
        }
        let explain = |part: &Part| match self.find_header(part).map(Result::err) {
            // That is how any part looks.
            Ok(Some(Error::NotXtink(_))) if self.parts.len() > 1 => None,
            Ok(Some(Error::NotXtink(what))) => {
                let cause = format_args!("has no header; if it isn't a part, {what}");
                Some(Problem::failed(&part.location.name(), cause).status(Status::BadFile))
            }
            Ok(error) => Some(Encrypted::header_problem(&part.location, error?)),
            Err(problem) => Some(problem),
        };
        let problem = self.parts.iter().find_map(explain);
        let hint = "add the header, another copy of the file, or a backup with --header";
        let hint = self.with_advice_on_pieces(hint, problem.is_some());
        problem.unwrap_or_else(|| Problem::new(Status::BadFile, Error::NoHeader)).hint(hint)
    }

    /// The problem of an input that has candidates, of which there are never fewer than two.
    fn two_files(&self, part: &Part) -> Problem {
        let (name, first, second) = (part.location.name(), part.candidates[0], part.candidates[1]);
        if second.is_appended && self.header.is_none() {
            return self.other_file(&name, second.offset);
        }
        let (early, late) = (first.offset.min(second.offset), first.offset.max(second.offset));
        let cause =
            format_args!("holds two xtink files: one at byte {early}, and one at byte {late}");
        Problem::failed(&name, cause).status(Status::BadFile).hint(match self.header {
            Some(_) => ONE_FILE.into(),
            None => {
                format!("this run took the one at byte {}; {}", first.offset, how_to_choose(part))
            }
        })
    }

    fn other_file(&self, name: &Name, offset: u64) -> Problem {
        let problem = match (offset, self.mode) {
            (0, Mode::Strict) => {
                Problem::failed(name, "is not a part of this file: it is another xtink file")
            }
            (0, Mode::Forgiving) => {
                Problem::failed(name, "is another xtink file, and was not recovered")
            }
            _ => {
                Problem::failed(name, format_args!("a second xtink file follows at byte {offset}"))
            }
        };
        let problem = problem.status(Status::BadFile);
        match offset {
            0 => problem.hint(format_args!("{ONE_FILE}; recover this one by itself")),
            _ => {
                let tail = format!("tail -c +{} {}", offset + 1, name.for_shell());
                problem.hint(format_args!("{ONE_FILE}; `{tail}` gives the second"))
            }
        }
    }
}

/// How to name another file than the first of a part's candidates.
fn how_to_choose(part: &Part) -> String {
    let (name, start) = (part.location.name().for_shell(), part.candidates[1].offset + 1);
    format!(
        "name either with `xtink recover --header`: a backup, or for the other one what \
         `tail -c +{start} {name} | head -c 4096` gives"
    )
}

/// The regular files in a folder, by name; or the input itself if it is no folder.
fn files_in(input: &Location, plan: &Plan) -> Result<Vec<Location>, Problem> {
    let Some(folder) = input.path().filter(|_| input.is_folder()) else {
        return Ok(vec![input.clone()]);
    };
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.map_err(|e| Problem::io(&input.name(), "list", e))?;
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files.into_iter().map(Location::Path).inspect(|file| plan.protect(file)).collect())
}
