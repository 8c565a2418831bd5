//! Taking the layers off a file.

use std::fmt;
use std::io::{self, IoSliceMut, Read, Write};

use super::Layers;
use super::sniff::{self, CachedStart, Replay, Start};
use crate::parity::{
    self, Candidate, Health, PAGE, Percent, PositionalReader, Report, SequentialReader,
};
use crate::read_at::{self, ReadAt, Section};
use crate::{Error, Header, KeylessWalk, Result, armor};

/// A pipe is asked for two pages at once, though never waited on for them. The second shows when
/// the first has been overwritten by the start of a version 1 file.
const PIPE_STEP: usize = 2 * PAGE;

/// The version 1 file inside a source, whatever [`Layers`] lie round it.
///
/// [`Read`] gives it from its start, and [`ReadAt`] at any offset unless it has armor. Damage that
/// its parity can mend is mended on the way, and noted in its [`health`](Self::health). Reading
/// beyond that fails with an [`Error::BeyondRepair`] inside the [`io::Error`].
///
/// An input with no layers is passed on unchanged even if it is no xtink file, so that
/// [`Header::read`] can say what it is.
pub struct Peeled<S> {
    input: Unarmored<S>,
    /// Present if the source is known to be readable at any offset.
    as_read_at: Option<fn(&S) -> &dyn ReadAt>,
    pages: Option<Box<PageReaders>>,
    refuses_other_text: bool,
}

/// The source, less any armor.
enum Unarmored<S> {
    Binary(Replay<S>),
    Text(Box<Replay<armor::Reader<Replay<S>>>>),
}

/// The readers of a file with parity. Only a seekable source has the second.
struct PageReaders {
    sequential: SequentialReader,
    positional: Option<PositionalReader>,
}

impl<S: Read + ReadAt> Peeled<S> {
    /// For a source that is at its start, and whose [`ReadAt`] works if it is `seekable`.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::DamagedArmor`], and [`Error::BeyondRepair`] if it had parity and
    /// not one page is sound. A read that fails may also be reported by a later call instead.
    pub fn new(source: S, seekable: bool) -> Result<Self> {
        if !seekable {
            return Self::from_reader(source);
        }
        let mut input = Replay::new(source);
        match sniff::start_of_stored(&mut input) {
            Start::Armor => Self::armored(input),
            start => Self::seekable(input, start),
        }
    }
}

impl<S: Read> Peeled<S> {
    /// For a source that can only be read in order.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new).
    pub fn from_reader(source: S) -> Result<Self> {
        let mut input = Replay::new(source);
        match sniff::start_of(&mut input, PIPE_STEP) {
            Start::Armor => Self::armored(input),
            start => {
                let pages = PageReaders::in_order(&mut input, start)?;
                Ok(Self::of(Unarmored::Binary(input), pages))
            }
        }
    }

    fn armored(text: Replay<S>) -> Result<Self> {
        let mut input = Box::new(Replay::new(armor::Reader::new(text)));
        let start = sniff::start_of(&mut input, PIPE_STEP);
        let pages = PageReaders::in_order(&mut input, start)?;
        Ok(Self::of(Unarmored::Text(input), pages))
    }

    /// Looks at every page that [`Read`] hasn't reached, and reports on the whole file. It needs no
    /// key, and leaves nothing more to read in order. `None` if there is no parity.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::DamagedArmor`]. Damage to the pages is in the report.
    pub fn check(&mut self) -> Result<Option<Report>> {
        self.with_pages(|sequential, input| sequential.check(input))
            .transpose()
            .map_err(Error::reading)
    }

    /// Writes the file byte for byte as it was first written, with the same layers, and reports
    /// what was wrong with it. It needs no key.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::Write`] and [`Error::BeyondRepair`], after which the output reads
    /// as truncated. [`Error::Invalid`] if there is no parity, or [`Read`] has been used.
    pub fn repair(mut self, output: impl Write) -> Result<Report> {
        let mut output = self.layers().with_parity(None).writer(output)?;
        let repaired = self.with_pages(|sequential, input| sequential.repair(input, &mut output));
        let report = repaired.ok_or(Error::Invalid("it has no parity to repair it with"))??;
        self.check_text()?;
        output.finish()?;
        Ok(report)
    }

    /// Writes the file with other parity or none, and the same armor. It needs no key.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Write`], and one of kind [`BadFile`](crate::ErrorKind::BadFile)
    /// for the damage that shows without a key, since new parity would make it permanent. After any
    /// of them the output must be thrown away. Damage that the old parity mends is no error.
    pub fn protect(mut self, parity: Option<Percent>, output: impl Write) -> Result<()> {
        let header = Header::read(&mut self)?;
        let mut output = self.layers().with_parity(parity).writer(output)?;
        output.write_all(header.as_bytes()).map_err(Error::Write)?;
        let mut walk = KeylessWalk::new(&header);
        read_at::copy(walk.watch(self), &mut output)?;
        walk.check_order().and_then(|()| walk.check_end())?;
        output.finish().map(drop)
    }

    /// Calls `act` with the reader of pages and the rest of the input, if the file has parity.
    fn with_pages<T>(
        &mut self,
        act: impl FnOnce(&mut SequentialReader, &mut dyn Read) -> T,
    ) -> Option<T> {
        let sequential = &mut self.pages.as_mut()?.sequential;
        Some(match (&mut self.input, self.as_read_at) {
            (Unarmored::Binary(input), Some(as_read_at)) => {
                let mut rest =
                    sequential.rest_of(CachedStart(&input.start, as_read_at(&input.rest)));
                act(sequential, &mut rest)
            }
            (input, _) => act(sequential, input.reader()),
        })
    }
}

impl<S: ReadAt> Peeled<S> {
    /// For a source that is read at offsets.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new), and [`Error::Read`] if it has armor.
    pub fn from_read_at(source: S) -> Result<Self> {
        let mut looked_at = Replay::new(Section(&source, 0..u64::MAX));
        let start = sniff::start_of_stored(&mut looked_at);
        if start == Start::Armor {
            return Err(Error::Read(armor_is_not_seekable()));
        }
        Self::seekable(Replay::with_cached_start(looked_at.start, source), start)
    }

    /// The files in a source that holds several, one or more of them with parity; otherwise none.
    /// The one to recover unless another is named comes first. This reads all of the source.
    pub(crate) fn candidates(source: &S) -> Result<Vec<Candidate>> {
        SequentialReader::candidates(source).map_err(Error::reading)
    }

    /// For reading one of the [`candidates`](Self::candidates) at offsets, past any damage.
    pub(crate) fn one_of(source: S, file: Candidate) -> Result<Self> {
        let pages =
            PositionalReader::open_one(&source, file).map_err(Error::reading)?.map(PageReaders::of);
        let peeled = Self::of(Unarmored::Binary(Replay::new(source)), pages);
        Ok(Self { as_read_at: Some(|source| source), ..peeled }.forgiving())
    }

    fn seekable(input: Replay<S>, start: Start) -> Result<Self> {
        let source = CachedStart(&input.start, &input.rest);
        let may_have_pages = start == Start::Other
            || parity::ends_with_its_last_page(&source).map_err(Error::reading)?;
        let positional = match may_have_pages {
            true => PositionalReader::open(&source).map_err(Error::reading)?,
            false => None,
        };
        let pages = match positional {
            Some(positional) => Some(PageReaders::of(positional)),
            None => PageReaders::absent(&input, start)?,
        };
        Ok(Self { as_read_at: Some(|source| source), ..Self::of(Unarmored::Binary(input), pages) })
    }

    /// The source for reads at an offset, and the reader of its pages if it has any.
    fn random_access(&self) -> io::Result<(CachedStart<'_>, Option<&PositionalReader>)> {
        let Unarmored::Binary(input) = &self.input else { return Err(armor_is_not_seekable()) };
        let source = CachedStart(&input.start, &input.rest);
        match self.pages.as_ref().map(|pages| &pages.positional) {
            None => Ok((source, None)),
            Some(Some(positional)) => Ok((source, Some(positional))),
            // The source knows best why it can't seek.
            Some(None) => source.size().and(Err(io::ErrorKind::NotSeekable.into())),
        }
    }
}

impl<S> Peeled<S> {
    fn of(input: Unarmored<S>, pages: Option<Box<PageReaders>>) -> Self {
        Self { input, as_read_at: None, pages, refuses_other_text: false }
    }

    /// For a caller that will remove or replace the source. Reading then fails at the end if
    /// there is other text round its armor, which would be lost.
    pub(crate) fn refuse_other_text(&mut self) {
        self.refuses_other_text = true;
    }

    fn check_text(&self) -> Result<()> {
        match &self.input {
            Unarmored::Text(input) if self.refuses_other_text && input.rest.has_other_text() => {
                Err(Error::Invalid(
                    "has other text round its armor, which would be lost; save the armor by itself",
                ))
            }
            _ => Ok(()),
        }
    }

    /// The layers that the source has.
    pub fn layers(&self) -> Layers {
        let parity = self.pages.as_ref().map(|pages| pages.sequential.percent());
        Layers::default().with_armor(matches!(self.input, Unarmored::Text(_))).with_parity(parity)
    }

    /// A handle on the damage that reading finds. Reads at an offset look only at the pages that
    /// they need, whereas reading in order to the end looks at them all.
    pub fn health(&self) -> Health {
        self.pages.as_ref().map(|pages| pages.sequential.health().clone()).unwrap_or_default()
    }

    /// Makes reads go on through damage that is beyond repair, for readers that check tags and keep
    /// what passes. A damaged page then reads as it is, and a missing one as zeros, so every other
    /// page keeps its offset.
    #[must_use]
    pub fn forgiving(mut self) -> Self {
        if let Some(pages) = &mut self.pages {
            pages.sequential.is_forgiving = true;
            pages.positional.iter_mut().for_each(|positional| positional.is_forgiving = true);
        }
        self
    }
}

impl PageReaders {
    fn of(positional: PositionalReader) -> Box<Self> {
        Box::new(Self { sequential: positional.sequential(), positional: Some(positional) })
    }

    fn in_order(input: &mut Replay<impl Read>, start: Start) -> Result<Option<Box<Self>>> {
        if start == Start::Header || !sniff::has_page(input) {
            return Self::absent(input, start);
        }
        let sequential = SequentialReader::open(input).map_err(Error::reading)?;
        let sequential =
            sequential.ok_or(Error::DamagedHeader("too many of its first pages are damaged"))?;
        Ok(Some(Box::new(Self { sequential, positional: None })))
    }

    /// For an input in which no page was found. If it starts like one, it is not "too new".
    fn absent<R>(input: &Replay<R>, start: Start) -> Result<Option<Box<Self>>> {
        if start == Start::Other {
            armor::check_hyphens(sniff::first_page(&input.start))?;
        }
        parity::explain_absence(&input.start).filter(|_| !input.has_failed()).map_or(Ok(None), Err)
    }
}

impl<S: Read> Unarmored<S> {
    fn reader(&mut self) -> &mut dyn Read {
        match self {
            Self::Binary(input) => input,
            Self::Text(input) => input,
        }
    }
}

impl<S: Read> Read for Peeled<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let paged = self.with_pages(|sequential, input| sequential.read(input, buffer));
        let len = paged.unwrap_or_else(|| self.input.reader().read(buffer))?;
        if len == 0 {
            self.check_text()?;
        }
        Ok(len)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        if self.layers().is_bare() {
            return self.input.reader().read_vectored(buffers);
        }
        buffers.iter_mut().find(|buffer| !buffer.is_empty()).map_or(Ok(0), |first| self.read(first))
    }
}

impl<S: ReadAt> ReadAt for Peeled<S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self.random_access()? {
            (source, Some(positional)) => positional.read_at(&source, buffer, offset),
            (source, None) => source.read_at(buffer, offset),
        }
    }

    fn size(&self) -> io::Result<u64> {
        match self.random_access()? {
            (source, Some(positional)) => positional.size(&source),
            (source, None) => source.size(),
        }
    }

    /// It does if it has parity, since only reading in order looks at every page.
    fn prefers_order(&self) -> bool {
        self.random_access()
            .map_or(true, |(source, pages)| pages.is_some() || source.prefers_order())
    }
}

impl<S> fmt::Debug for Peeled<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peeled").field("layers", &self.layers()).finish_non_exhaustive()
    }
}

fn armor_is_not_seekable() -> io::Error {
    let message = "it is armored, and armor can only be read from its start";
    io::Error::new(io::ErrorKind::NotSeekable, message)
}
