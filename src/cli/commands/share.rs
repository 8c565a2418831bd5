//! `xtink share`

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use crate::cli::args::Share;
use crate::cli::input::{Encrypted, Input, Location, mention_mending};
use crate::cli::keys::Opener;
use crate::cli::output::{Contents, Destination, Output, check_stdout};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, print, say};
use crate::cli::trees::{AsArchive, OpenTree, Shape, TreeOpener};
use crate::output::NewSet;
use crate::share::{self, INDEX, PAGE_LIMIT, PAGE_SUFFIX, SiteWriter, Sources};
use crate::vault::is_vault;
use crate::{Excludes, OnDamage, Plaintext, ReadAt};

const USE_SITE: &str = "--site DIR shares files and folders of any size, through a web host";

pub fn run(args: &Share, plan: &'static Plan) -> Result<(), Problem> {
    plan.check_inputs_exist()?;
    check_stdout(&plan.outputs)?;
    match &args.site {
        Some(folder) => site(args, folder, plan),
        None => page(args, plan),
    }
}

fn page(args: &Share, plan: &Plan) -> Result<(), Problem> {
    if plan.inputs.iter().filter_map(Location::path).any(is_vault) {
        return Err(Problem::usage("a page holds only one file, not a vault").hint(
            "use --site DIR for all of it, or `xtink extract VAULT NAME -o - | xtink share - -o NAME.html`",
        ));
    }
    let [input] = &plan.inputs[..] else {
        return Err(Problem::usage("a page holds only one file").hint(USE_SITE));
    };
    if input.is_folder() || args.at.at.is_some() {
        let cause = format!("{}: a page holds only one file, not a folder", input.name());
        return Err(Problem::usage(cause).hint(USE_SITE));
    }
    let is_encrypted = input.plain_name().is_some();
    check_keys_are_used(args, is_encrypted)?;
    let (name, destination) = names(input, args.output.as_deref())?;
    let mut output = Output::create(&destination, Contents::Ciphertext, &plan.outputs)?;

    let contents = if is_encrypted { decrypted(input, args, plan)? } else { plain(input, plan)? };
    let passphrase = share::write_page(&name, &contents, &mut output)
        .map_err(|error| Problem::of(&output.name, error))?;
    output.commit(&plan.outputs)?;

    if destination.is_stdout() {
        say(format_args!("{}", *passphrase));
        return Ok(());
    }
    plan.console.advise(format_args!(
        "wrote {}. Send it, and give this passphrase another way, such as by phone:",
        destination.name()
    ));
    print(Zeroizing::new([&passphrase, "\n"].concat()))
}

/// The name under which a browser saves the file, and where its page goes.
fn names(input: &Location, output: Option<&Path>) -> Result<(OsString, Destination), Problem> {
    let name = input.shown_name();
    let folder = output.filter(|output| output.is_dir());
    if name.is_empty() || input.descriptor().is_some() {
        let Some(output) = output.filter(|_| folder.is_none()) else {
            let problem = Problem::usage(format_args!("{}: has no name", input.name()));
            return Err(problem.hint("name the page, as in `-o notes.txt.html`"));
        };
        let name = output.file_stem().filter(|stem| *stem != "-").unwrap_or("file".as_ref());
        return Ok((name.into(), Destination::named(Some(output))));
    }
    if output.is_some() && folder.is_none() {
        return Ok((name, Destination::named(output)));
    }
    let mut page = name.clone();
    page.push(PAGE_SUFFIX);
    let folder = folder.or(input.path().and_then(Path::parent)).unwrap_or(Path::new(""));
    Ok((name, Destination::Path(folder.join(page))))
}

fn plain(location: &Location, plan: &Plan) -> Result<Vec<u8>, Problem> {
    let mut input = Input::open(location, &plan.reading)?;
    let name = input.name.clone();
    let size = input.size;
    let contents = read_for_page(&mut input, size, &name)?;
    if let Some(stream) = input.stream()
        && let Some(metadata) = &input.metadata
    {
        share::check_unchanged(stream.file(), metadata)
            .map_err(|error| Problem::io(&name, "read", error))?;
    }
    Ok(contents)
}

fn decrypted(location: &Location, args: &Share, plan: &Plan) -> Result<Vec<u8>, Problem> {
    let Encrypted { file, header, name, .. } = Encrypted::open(location, &plan.reading)?;
    let health = file.health();
    let decryptor = Opener::new(&args.open, plan)?.open(&header, &name)?;
    let plaintext = Plaintext::new(file, decryptor, OnDamage::Fail);
    // Whatever hides the size is met again, and reported, by reading.
    let size = plaintext.size().ok();
    let contents = read_for_page(plaintext, size, &name)?;
    mention_mending(&health, &name, &plan.console);
    Ok(contents)
}

fn read_for_page(input: impl Read, size: Option<u64>, name: &Name) -> Result<Vec<u8>, Problem> {
    let size = size.unwrap_or(0);
    if size <= PAGE_LIMIT {
        let mut contents = Vec::with_capacity(size as usize);
        let read = input.take(PAGE_LIMIT + 1).read_to_end(&mut contents);
        if read.map_err(|error| Problem::io(name, "read", error))? as u64 <= PAGE_LIMIT {
            return Ok(contents);
        }
    }
    let cause = format_args!("is over the {} MiB that a page can hold", PAGE_LIMIT >> 20);
    Err(Problem::failed(name, cause).hint(USE_SITE))
}

/// Someone who names a key for plain inputs expects the share to be locked with it.
fn check_keys_are_used(args: &Share, has_encrypted_input: bool) -> Result<(), Problem> {
    let secrets = &args.open.secrets;
    if has_encrypted_input || !secrets.names_any() && secrets.context.is_none() {
        return Ok(());
    }
    let problem =
        Problem::usage("a key or a passphrase only opens an input, and none is encrypted");
    Err(problem.hint("leave it out: each share is locked with a new secret, which is printed"))
}

/// An input of a site.
enum Source<'a> {
    Plain(&'a Path),
    Encrypted(OpenTree),
}

fn site(args: &Share, folder: &Path, plan: &'static Plan) -> Result<(), Problem> {
    let name = Name::new(folder);
    if Destination::named(Some(folder)).is_stdout() {
        return Err(Problem::usage("--site writes a folder, so it can't be stdout"));
    }
    let excludes = Excludes::new(&args.exclude).map_err(Problem::usage)?;
    let cannot_create = |path: &Path, error| Problem::io(&Name::new(path), "create", error);
    let failed = |error| cannot_create(folder, error);
    let set = NewSet::new(&plan.outputs, folder, share::is_site_file).map_err(failed)?;
    for old in set.earlier().map_err(failed)? {
        let old = folder.join(old);
        plan.outputs.check(&old).map_err(|error| cannot_create(&old, error))?;
    }
    let inputs = open_inputs(args, folder, plan)?;

    let progress = plan.console.progress();
    progress.start(&name, None);
    let on_read = |len| progress.add_bytes(len);
    let mut sources = Sources::new(&excludes, folder);
    let write = || {
        let mut site = SiteWriter::new(set, &on_read)?;
        for input in &inputs {
            match input {
                Source::Plain(path) => sources.add_plain(path, &mut site)?,
                Source::Encrypted(open) => {
                    let origin = open.location.name();
                    sources.add_tree(&open.tree, &folder_for(open), origin.as_path(), &mut site)?;
                    open.tell_after_pass();
                }
            }
        }
        site.finish()
    };
    let key = write().map_err(|error| Problem::of(&name, error))?;
    drop(progress);

    tell_of(&sources.hidden, "left out, as hidden", plan);
    tell_of(&sources.not_files, "left out, as a symlink or a special file", plan);
    tell_of(
        &sources.still_encrypted,
        "shared still encrypted, since it is among plain files",
        plan,
    );
    for pattern in excludes.unused() {
        plan.console.warn(format_args!("--exclude {} matched nothing", Name::new(pattern)));
    }
    plan.console.advise(format_args!(
        "wrote {name}. Upload it to any https host, and send its address with this at the end:"
    ));
    print(Zeroizing::new([INDEX, "#", &key, "\n"].concat()))
}

/// Unlocks the inputs that are encrypted. Folders come first, since only an archive that starts
/// with one has an index.
fn open_inputs(
    args: &Share,
    site: &Path,
    plan: &'static Plan,
) -> Result<Vec<Source<'static>>, Problem> {
    let mut locations: Vec<_> = plan.inputs.iter().collect();
    locations.sort_by_key(|location| !location.is_folder());

    let mut opener = None;
    let mut inputs = Vec::new();
    for location in locations {
        let is_encrypted = match location.path().filter(|path| path.is_dir()) {
            Some(folder) if same_file::is_same_file(folder, site).unwrap_or(false) => {
                return Err(Problem::usage("--site can't be the folder that is shared"));
            }
            Some(folder) => is_vault(folder) || share::is_mirror(folder, site),
            None => location.plain_name().is_some(),
        };
        if is_encrypted || args.at.at.is_some() {
            let opener = match &opener {
                Some(opener) => opener,
                None => opener.insert(TreeOpener::for_one_pass(&args.open, plan)?),
            };
            opener.set_at(&args.at);
            let is_tar = Path::new(&location.shown_name()).extension() == Some(OsStr::new("tar"));
            let as_archive = if is_tar { AsArchive::IfItHoldsOne } else { AsArchive::Never };
            inputs.push(Source::Encrypted(opener.tree(location, as_archive)?));
        } else if let Some(path) = location.path().filter(|_| location.descriptor().is_none()) {
            inputs.push(Source::Plain(path));
        } else {
            let cause = format!("{}: a site is made of files and folders", location.name());
            return Err(Problem::usage(cause).hint("save it as a file first"));
        }
    }
    check_keys_are_used(args, opener.is_some())?;
    Ok(inputs)
}

/// The names in an archive or a vault start with their folder's, and those in a mirror don't.
fn folder_for(open: &OpenTree) -> PathBuf {
    if open.shape == Shape::Folder && open.tree.version().is_none() {
        return open.title().into();
    }
    PathBuf::new()
}

fn tell_of(paths: &[PathBuf], what: &str, plan: &Plan) {
    match paths {
        [] => {}
        [path] => plan.console.warn(format_args!("{}: {what}", Name::new(path))),
        [first, others @ ..] => {
            let first = Name::new(first);
            plan.console.warn(format_args!("{first} and {} more: {what}", others.len()));
        }
    }
}
