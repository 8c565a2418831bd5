//! What one thread does with each file that has to be read.

use std::io::{self, Read};
use std::thread::Scope;

use super::cutter::{Cutter, Workspace};
use super::pack_writer::PackWriter;
use super::relatives::{KnownPieces, family};
use super::source_file::{SourceFile, fill};
use super::store::{Reading, Store};
use super::{Command, Event};
use crate::entries::{Entry, Owner};
use crate::read_at::Section;
use crate::vault::piece_list::Piece;
use crate::vault::version::{Stat, State};
use crate::vault::{Error, Result};

/// The outer error stops the backup. The inner one is of reading, and costs only that file.
type Attempt<T> = Result<io::Result<T>>;

/// An `index` is that of an item in the draft.
pub(super) struct Worker<'scope, 'env> {
    store: &'env Store<'env>,
    space: Workspace<'scope, 'env>,
    /// The family and the pieces of the last file that was cut, which is a relative of its kin.
    previous: Option<(u64, Vec<Piece>)>,
}

impl<'scope, 'env> Worker<'scope, 'env> {
    pub(super) fn new(scope: &'scope Scope<'scope, 'env>, store: &'env Store<'env>) -> Self {
        let space = Workspace::new(store.vault, PackWriter::new(scope, store));
        Self { store, space, previous: None }
    }

    /// Waits until all that it has read is on the disk.
    pub(super) fn finish(mut self) -> Result<()> {
        self.space.packs.finish()
    }

    pub(super) fn store_file(&mut self, index: u32) -> Result<()> {
        (self.store.on_event)(Event::FileRead);
        if let Err(cause) = self.read_file(index)? {
            self.store.fail(index, cause);
        }
        Ok(())
    }

    pub(super) fn store_command(&mut self, index: u32, command: &Command) -> Result<()> {
        let store = self.store;
        let stat = store.item(index).stat;
        let known = self.known_pieces(&command.name, &Stat { size: u64::MAX, ..stat })?;
        let mut cutter = Cutter::new(store.vault, store.sizes, known, None, &mut self.space);
        let mut output = (command.start)()?;
        let on_read = |len| (store.on_event)(Event::BytesRead(len));
        while !self
            .read_some(&mut cutter, &mut output, on_read)?
            .map_err(|error| Error::read(store.sources.shown(&command.name), error))?
        {}
        let stat = Stat { size: cutter.size(), ..stat };
        let reading = Reading { stat, digest: cutter.digest(), state: State::Sound, access: None };
        self.keep(index, &command.name, cutter, reading)
    }

    fn read_file(&mut self, index: u32) -> Attempt<()> {
        let store = self.store;
        let name = store.name(index);
        let mut file = match store.open(index, false) {
            Ok(file) => file,
            Err(cause) => return Ok(Err(cause)),
        };
        let mut is_counted = false;
        // Hashing alone is quicker, and nothing would have been packed in vain.
        if store.is_probably_stored(&name, file.stat.size) {
            match store.recognise(index, &file)? {
                Ok(false) => is_counted = true,
                recognised => return Ok(recognised.map(drop)),
            }
        }

        let mut known = self.known_pieces(&name, &file.stat)?;
        let mut is_last_try = false;
        loop {
            let as_whole = Some(member(&name, &file.stat));
            let mut cutter =
                Cutter::new(store.vault, store.sizes, known, as_whole, &mut self.space);
            let is_sound = match self.read_through(index, &file, &mut cutter, is_counted)? {
                Ok(is_sound) => is_sound,
                Err(cause) => return Ok(Err(cause)),
            };
            if is_sound || is_last_try {
                let reading = Reading {
                    stat: Stat { size: cutter.size(), ..file.stat },
                    digest: cutter.digest(),
                    state: if is_sound { State::Sound } else { State::Doubtful },
                    access: file.access,
                };
                return self.keep(index, &name, cutter, reading).map(Ok);
            }
            known = cutter.into_known(&mut self.space)?;
            file = match store.open(index, true) {
                Ok(again) => again,
                Err(cause) => return Ok(Err(cause)),
            };
            // It may have grown since it was found to be too small to cut.
            if known.is_none() {
                known = self.known_pieces(&name, &file.stat)?;
            }
            is_counted = true;
            is_last_try = true;
        }
    }

    /// Cuts all of a file, and returns whether that has given a sound copy. If it `is_counted`, the
    /// progress has had its bytes already.
    fn read_through(
        &mut self,
        index: u32,
        file: &SourceFile,
        cutter: &mut Cutter,
        is_counted: bool,
    ) -> Attempt<bool> {
        let store = self.store;
        let on_read = |len| (store.on_event)(Event::BytesRead(if is_counted { 0 } else { len }));
        let mut saved = 0;
        for stretch in &file.stretches {
            cutter.skip_to(stretch.start);
            let mut input = Section(&file.file, stretch.clone());
            loop {
                match self.read_some(cutter, &mut input, on_read)? {
                    Ok(false) => {}
                    Ok(true) => break,
                    Err(cause) => return Ok(Err(cause)),
                }
                // A checkpoint can then have the start of a huge file, for the next run to go on from.
                if cutter.packed() - saved >= (4 * store.sizes.checkpoint).max(saved / 4) {
                    let (runs, list) = cutter.store(&mut self.space)?;
                    store.keep_start(index, runs, list)?;
                    self.space.packs.end_pack()?;
                    saved = cutter.packed();
                }
            }
            if cutter.size() < stretch.end {
                return Ok(Ok(false));
            }
        }
        cutter.skip_to(file.stat.size);
        Ok(file.is_sound(store.vault, cutter.size(), cutter.digest()))
    }

    /// Gives the cutter some more of `input`, and returns whether that has ended.
    fn read_some(
        &mut self,
        cutter: &mut Cutter,
        input: &mut dyn Read,
        on_read: impl Fn(u64),
    ) -> Attempt<bool> {
        let room = cutter.room(&mut self.space);
        let len = match fill(input, room) {
            Ok(len) => len,
            Err(cause) => return Ok(Err(cause)),
        };
        let is_last = len < room.len();
        cutter.add(&mut self.space, len, is_last)?;
        on_read(len as u64);
        Ok(Ok(is_last))
    }

    /// The pieces of a file's relatives, or `None` if it is too small to cut.
    fn known_pieces(&mut self, name: &[u8], stat: &Stat) -> Result<Option<KnownPieces>> {
        if !self.store.sizes.is_worth_cutting(stat.size) {
            return Ok(None);
        }
        let mut known = self.store.known_pieces(name, stat)?;
        if let Some((_, pieces)) = self.previous.take_if(|(other, _)| *other == family(name)) {
            known.add(&pieces, |_| true);
        }
        Ok(Some(known))
    }

    /// Makes an item say what was read, and stores that unless an equal file is stored.
    fn keep(
        &mut self,
        index: u32,
        name: &[u8],
        mut cutter: Cutter,
        reading: Reading,
    ) -> Result<()> {
        let store = self.store;
        if reading.state == State::Doubtful && !store.accept_doubtful(index) {
            return Ok(());
        }
        if cutter.packed() == 0 && store.reuse(index, &reading)? {
            return Ok(());
        }
        let (runs, list) = cutter.store(&mut self.space)?;
        store.keep_packed(index, &reading, runs, list)?;
        if list.is_some() {
            self.previous = Some((family(name), cutter.pieces()));
        }
        Ok(())
    }
}

/// A whole file as a member of a pack.
fn member(name: &[u8], stat: &Stat) -> Entry {
    Entry {
        name: name.into(),
        mode: stat.mode,
        size: stat.size,
        modified: stat.modified.seconds,
        owner: Some(Owner { user: stat.user, group: stat.group }),
        ..Entry::default()
    }
}
