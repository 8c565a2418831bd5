//! Seeing which layers a file has, and taking them off.

use std::io::{self, IoSliceMut, Read, Write};

use super::Layers;
use super::sniff::{self, CachedStart, Replay, Start};
use crate::parity::{
    self, Candidate, Health, PAGE, Percent, PositionalReader, Report, SequentialReader,
};
use crate::read_at::{self, ReadAt};
use crate::records::KeylessWalk;
use crate::{Error, Header, Result, armor};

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
pub(crate) struct LayerReader<S> {
    input: Unarmored<S>,
    pages: Option<Box<PageReaders>>,
    refuses_other_text: bool,
}

/// The source, less any armor.
enum Unarmored<S> {
    Binary(Replay<S>),
    Text(Box<Replay<armor::Reader<Replay<S>>>>),
}

/// The readers of a file with parity.
struct PageReaders {
    sequential: SequentialReader,
    /// Present if the source can be read at any offset, and has no armor.
    positional: Option<PositionalReader>,
}

impl<S: Read + ReadAt> LayerReader<S> {
    /// For a source that is at its start, and whose [`ReadAt`] works if it `is_seekable`.
    ///
    /// A read that fails here may be reported by a later call instead.
    pub(crate) fn new(source: S, is_seekable: bool) -> Result<Self> {
        let mut input = Replay::new(source);
        let start = if is_seekable {
            sniff::start_of_stored(&mut input)
        } else {
            sniff::start_of(&mut input, PIPE_STEP)
        };
        if start == Start::Armor {
            let mut inside = Box::new(Replay::new(armor::Reader::new(input)));
            let start = sniff::start_of(&mut inside, PIPE_STEP);
            let pages = PageReaders::in_order(&mut inside, start)?;
            return Ok(Self::of(Unarmored::Text(inside), pages));
        }
        let pages = if is_seekable {
            PageReaders::at_offsets(&input, start)?
        } else {
            PageReaders::in_order(&mut input, start)?
        };
        Ok(Self::of(Unarmored::Binary(input), pages))
    }

    /// The files in a source that holds several, one or more of them with parity; otherwise none.
    /// This reads all of the source.
    pub(crate) fn candidates(source: &S) -> Result<Vec<Candidate>> {
        SequentialReader::candidates(source).map_err(Error::reading)
    }

    /// For reading one of the [`candidates`](Self::candidates) at offsets, past any damage.
    pub(crate) fn one_of(source: S, file: Candidate) -> Result<Self> {
        let positional = PositionalReader::open_one(&source, file).map_err(Error::reading)?;
        let pages = positional.map(PageReaders::of);
        Ok(Self::of(Unarmored::Binary(Replay::new(source)), pages).forgiving())
    }

    fn of(input: Unarmored<S>, pages: Option<Box<PageReaders>>) -> Self {
        Self { input, pages, refuses_other_text: false }
    }

    /// Makes reads go on through damage that is beyond repair, for readers that check tags and keep
    /// what passes. A damaged page then reads as it is, and a missing one as zeros, so every other
    /// page keeps its offset.
    pub(crate) fn forgiving(mut self) -> Self {
        if let Some(pages) = &mut self.pages {
            pages.sequential.is_forgiving = true;
            if let Some(positional) = &mut pages.positional {
                positional.is_forgiving = true;
            }
        }
        self
    }

    /// For a caller that will remove or replace the source. Reading then fails at the end if
    /// there is other text round its armor, which would be lost.
    pub(crate) fn refuse_other_text(&mut self) {
        self.refuses_other_text = true;
    }

    /// The layers that the source has.
    pub(crate) fn layers(&self) -> Layers {
        let has_armor = matches!(self.input, Unarmored::Text(_));
        let parity = self.pages.as_ref().map(|pages| pages.sequential.percent());
        Layers::default().with_armor(has_armor).with_parity(parity)
    }

    /// A handle on the damage that reading finds. Reads at an offset look only at the pages that
    /// they need, whereas reading in order to the end looks at them all.
    pub(crate) fn health(&self) -> Health {
        match &self.pages {
            Some(pages) => pages.sequential.health().clone(),
            None => Health::default(),
        }
    }

    /// Looks at every page that [`Read`] hasn't reached, and reports on the whole file. It leaves
    /// nothing more to read in order. `None` if there is no parity.
    pub(crate) fn check(&mut self) -> Result<Option<Report>> {
        let report = self.with_pages(|sequential, input| sequential.check(input));
        report.transpose().map_err(Error::reading)
    }

    /// Writes the file byte for byte as it was first written, with the same layers, and reports
    /// what was wrong with it. It fails if there is no parity, or if [`Read`] has been used.
    pub(crate) fn repair(mut self, output: impl Write) -> Result<Report> {
        let mut output = self.layers().with_parity(None).writer(output)?;
        let repaired = self.with_pages(|sequential, input| sequential.repair(input, &mut output));
        let report = repaired.ok_or(Error::Invalid("it has no parity to repair it with"))??;
        self.check_text()?;
        output.finish()?;
        Ok(report)
    }

    /// Writes the file with other parity or none, and the same armor.
    ///
    /// It fails for any damage that shows without a key and that the old parity doesn't mend, since
    /// new parity would make it permanent. The output must then be thrown away.
    pub(crate) fn protect(mut self, parity: Option<Percent>, output: impl Write) -> Result<()> {
        let header = Header::read(&mut self)?;
        let mut output = self.layers().with_parity(parity).writer(output)?;
        output.write_all(header.as_bytes()).map_err(Error::Write)?;
        let mut walk = KeylessWalk::new(&header);
        read_at::copy(walk.watch(self), &mut output)?;
        walk.check_order()?;
        walk.check_end()?;
        output.finish()?;
        Ok(())
    }

    /// Calls `act` with the reader of pages and the rest of the input, if the file has parity.
    fn with_pages<T>(
        &mut self,
        act: impl FnOnce(&mut SequentialReader, &mut dyn Read) -> T,
    ) -> Option<T> {
        let PageReaders { sequential, positional } = self.pages.as_deref_mut()?;
        // Reading at offsets, where that is possible, gets past a sector that can't be read.
        if let Unarmored::Binary(input) = &self.input
            && positional.is_some()
        {
            let mut rest = sequential.rest_of(input.at_offsets());
            return Some(act(sequential, &mut rest));
        }
        Some(act(sequential, self.input.reader()))
    }

    /// The source for reads at an offset, and the reader of its pages if it has any.
    fn random_access(&self) -> io::Result<(CachedStart<'_>, Option<&PositionalReader>)> {
        let Unarmored::Binary(input) = &self.input else {
            let message = "it is armored, and armor can only be read from its start";
            return Err(io::Error::new(io::ErrorKind::NotSeekable, message));
        };
        let source = input.at_offsets();
        let Some(pages) = &self.pages else { return Ok((source, None)) };
        let Some(positional) = &pages.positional else {
            // The source's own error says best why it can't seek.
            source.size()?;
            return Err(io::ErrorKind::NotSeekable.into());
        };
        Ok((source, Some(positional)))
    }

    fn check_text(&self) -> Result<()> {
        if let Unarmored::Text(input) = &self.input
            && self.refuses_other_text
            && input.rest.has_other_text()
        {
            return Err(Error::Invalid(
                "has other text round its armor, which would be lost; save the armor by itself",
            ));
        }
        Ok(())
    }
}

impl PageReaders {
    fn of(positional: PositionalReader) -> Box<Self> {
        Box::new(Self { sequential: positional.sequential(), positional: Some(positional) })
    }

    /// Looks for pages in an input that can be read at any offset.
    fn at_offsets(input: &Replay<impl ReadAt>, start: Start) -> Result<Option<Box<Self>>> {
        let source = input.at_offsets();
        let may_have_pages = start == Start::Other
            || parity::ends_with_its_last_page(&source).map_err(Error::reading)?;
        if may_have_pages
            && let Some(positional) = PositionalReader::open(&source).map_err(Error::reading)?
        {
            return Ok(Some(Self::of(positional)));
        }
        check_is_bare(input, start)?;
        Ok(None)
    }

    /// Looks for pages in an input that can only be read in order.
    fn in_order(input: &mut Replay<impl Read>, start: Start) -> Result<Option<Box<Self>>> {
        if start == Start::Header || !sniff::has_page(input) {
            check_is_bare(input, start)?;
            return Ok(None);
        }
        let Some(sequential) = SequentialReader::open(input).map_err(Error::reading)? else {
            return Err(Error::DamagedHeader("too many of its first pages are damaged"));
        };
        Ok(Some(Box::new(Self { sequential, positional: None })))
    }
}

/// For an input in which no layer was found. It fails if the input starts like a layer that is too
/// damaged to take off, which the reader of a header would call too new or not an xtink file.
fn check_is_bare<R>(input: &Replay<R>, start: Start) -> Result<()> {
    // The read that failed is reported when the input is read again.
    if input.has_failed() {
        return Ok(());
    }
    if start == Start::Other {
        armor::check_hyphens(sniff::first_page(&input.start))?;
    }
    match parity::explain_absence(&input.start) {
        Some(error) => Err(error),
        None => Ok(()),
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

impl<S: Read + ReadAt> Read for LayerReader<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = match self.with_pages(|sequential, input| sequential.read(input, buffer)) {
            Some(read) => read?,
            None => self.input.reader().read(buffer)?,
        };
        if len == 0 {
            self.check_text()?;
        }
        Ok(len)
    }

    fn read_vectored(&mut self, buffers: &mut [IoSliceMut]) -> io::Result<usize> {
        if self.layers().is_bare() {
            return self.input.reader().read_vectored(buffers);
        }
        match buffers.iter_mut().find(|buffer| !buffer.is_empty()) {
            Some(first) => self.read(first),
            None => Ok(0),
        }
    }
}

impl<S: Read + ReadAt> ReadAt for LayerReader<S> {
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
        match self.random_access() {
            Ok((source, None)) => source.prefers_order(),
            Ok((_, Some(_))) | Err(_) => true,
        }
    }
}
