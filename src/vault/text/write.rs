//! Writing a version, always in the latest format.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::lines::{Escaped, MAX_LINE};
use super::{CHECKPOINT_FORMAT, HEAD_TOO_LONG, Kind, MAX_HEAD, VERSION_FORMAT};
use crate::attributes::Attributes;
use crate::vault::version::{
    Body, Contents, Counts, Head, Item, MAX_TEXTS, Origin, Pack, Run, Stat, State, TOO_MANY,
    Version,
};

/// Writes `head` and those of a version's items that `includes`, with the packs that they use.
pub fn write_version(
    kind: Kind,
    head: &Head,
    version: &Version,
    includes: impl Fn(&Item) -> bool,
    output: &mut impl Write,
) -> io::Result<()> {
    write_head(kind, head, output)?;
    let items = || version.items.iter().filter(|item| includes(item));
    let mut is_used = vec![false; version.packs.len()];
    for contents in items().filter_map(Item::contents) {
        for pack in version.packs_of(contents) {
            is_used[pack] = true;
        }
    }
    for (pack, _) in version.packs.iter().zip(is_used).filter(|&(_, is_used)| is_used) {
        let Pack { id, salt, size, file_size, bytes } = pack;
        writeln!(output, "pack\t{id}\t{}\t{size}\t{file_size}\t{bytes}", BASE64.encode(salt))?;
    }
    for item in items() {
        write_item(version, item, output)?;
    }
    for name in &version.missing {
        writeln!(output, "missing\t{}", Escaped(name))?;
    }
    writeln!(output, "end")
}

/// Makes sure that a version could be read back.
pub fn check_size(version: &Version) -> Result<(), &'static str> {
    let mut head = Vec::new();
    _ = write_head(Kind::Checkpoint, &version.head, &mut head);
    let mut lines = head.split(|&byte| byte == b'\n');
    // The counts may yet grow by a few digits.
    if head.len() as u64 + 200 > MAX_HEAD || lines.any(|line| line.len() as u64 >= MAX_LINE) {
        return Err(HEAD_TOO_LONG);
    }
    // When it is read, each item gets texts and runs of its own.
    let mut texts = version.missing.iter().map(Vec::len).sum::<usize>();
    let mut runs = 0;
    for item in &version.items {
        texts += 2 + version.name(item).len();
        match &item.body {
            Body::Symlink(target) => texts += 2 + version.text(*target).len(),
            Body::File(Some(contents)) => runs += 1 + version.runs(contents).len(),
            _ => {}
        }
    }
    if texts >= MAX_TEXTS {
        return Err(TOO_MANY);
    }
    Version::default().check_runs(runs)
}

fn write_head(kind: Kind, head: &Head, output: &mut impl Write) -> io::Result<()> {
    match kind {
        Kind::Version => writeln!(output, "{VERSION_FORMAT}\t2")?,
        Kind::Checkpoint => writeln!(output, "{CHECKPOINT_FORMAT}\t2")?,
    }
    writeln!(output, "id\t{}", head.id)?;
    match head.parent.zip(head.parent_digest) {
        Some((parent, digest)) => writeln!(output, "parent\t{parent}\t{}", BASE64.encode(digest))?,
        None => writeln!(output, "parent\t-")?,
    }
    writeln!(output, "time\t{}", head.time)?;
    writeln!(output, "host\t{}", Escaped(&head.host))?;
    writeln!(output, "level\t{}", head.level.unwrap_or(0))?;
    for Origin { name, path } in &head.origins {
        match path {
            Some(path) => writeln!(output, "source\t{}\t{}", Escaped(name), Escaped(path))?,
            None => writeln!(output, "command\t{}", Escaped(name))?,
        }
    }
    for pattern in &head.exclusions.patterns {
        writeln!(output, "exclude\t{}", Escaped(pattern.as_bytes()))?;
    }
    if head.exclusions.caches {
        writeln!(output, "exclude-caches")?;
    }
    if head.exclusions.other_file_systems {
        writeln!(output, "one-file-system")?;
    }
    let Counts { files, bytes, added, changed, removed, stale, doubtful, missing, stored } =
        head.counts;
    write!(output, "counts\t{files}\t{bytes}\t{added}\t{changed}\t{removed}\t{stale}\t{stored}")?;
    writeln!(output, "\t{doubtful}\t{missing}")
}

fn write_item(version: &Version, item: &Item, output: &mut impl Write) -> io::Result<()> {
    let Stat { mode, user, group, modified, changed, inode, size } = item.stat;
    let kind = match item.body {
        Body::Folder => "folder",
        Body::Symlink(_) => "symlink",
        Body::File(_) => "file",
    };
    let name = Escaped(version.name(item));
    let state = match item.state {
        State::Sound => "-",
        State::Stale => "stale",
        State::Doubtful => "doubtful",
    };
    write!(output, "{kind}\t{name}\t{mode:o}\t{user}\t{group}\t{modified}\t{changed}\t{inode}")?;
    match &item.body {
        Body::Folder => writeln!(output, "\t{state}")?,
        Body::Symlink(target) => {
            writeln!(output, "\t{state}\t{}", Escaped(version.text(*target)))?;
        }
        Body::File(None) => writeln!(output, "\t{state}\t{}\t0", item.link)?,
        Body::File(Some(contents)) => {
            let digest = BASE64.encode(contents.digest);
            writeln!(output, "\t{state}\t{}\t{size}\t{digest}", item.link)?;
            write_runs(version, contents, output)?;
        }
    }
    if item.state == State::Doubtful
        && let Some(sound) = version.sound_copies.get(version.name(item))
    {
        writeln!(output, "sound\t{sound}")?;
    }
    match version.attributes(item) {
        Some(attributes) => write_attributes(attributes, output),
        None => Ok(()),
    }
}

fn write_runs(version: &Version, contents: &Contents, output: &mut impl Write) -> io::Result<()> {
    let pack = |run: &Run| version.packs[run.pack as usize].id;
    for run in version.runs(contents) {
        if run.is_hole() {
            writeln!(output, "hole\t{}", run.len)?;
        } else {
            writeln!(output, "run\t{}\t{}\t{}", pack(run), run.offset, run.len)?;
        }
    }
    match version.list(contents) {
        Some(list) => writeln!(output, "pieces\t{}\t{}\t{}", pack(&list), list.offset, list.len),
        None => Ok(()),
    }
}

fn write_attributes(attributes: &Attributes, output: &mut impl Write) -> io::Result<()> {
    if let Some(acl) = &attributes.access_acl {
        writeln!(output, "acl\t{}", Escaped(acl))?;
    }
    if let Some(acl) = &attributes.default_acl {
        writeln!(output, "default-acl\t{}", Escaped(acl))?;
    }
    for (name, value) in &attributes.extended {
        writeln!(output, "attribute\t{}\t{}", Escaped(name), BASE64.encode(value))?;
    }
    Ok(())
}
