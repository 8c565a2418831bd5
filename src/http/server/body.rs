//! A reply's body, read only as fast as the client takes it.

use std::future::poll_fn;
use std::io;
use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use hyper::body::{Bytes, Frame, SizeHint};
use tokio::task::spawn_blocking;

use super::blocks::{Blocks, CHUNK, Rest};
use super::plaintext::Plaintext;
use super::site::{Place, Site};

/// The way back to a file. A reply doesn't keep its file open, so that paused clients can't use up
/// the descriptors.
pub(super) struct Source {
    site: Arc<Site>,
    blocks: Arc<Blocks>,
    place: Place,
    version: String,
    block_len: u64,
}

impl Source {
    pub(super) fn new(
        site: Arc<Site>,
        blocks: Arc<Blocks>,
        place: Place,
        file: &Plaintext,
    ) -> Self {
        let block_len = file.segment_size.get().max(CHUNK as u64);
        Self { site, blocks, place, version: file.version.clone(), block_len }
    }

    /// Reads from the start of a range. It fails if the file is now another.
    async fn read(self: Arc<Self>, range: Range<u64>) -> io::Result<(Bytes, Option<Rest>)> {
        let len = (range.end - range.start).min(self.block_len) as usize;
        let reservation = self.blocks.reserve(len).await;
        // Blocks outlast the read, so they all come from this one thread's heap, where each can
        // take the place of the last.
        let block = vec![0; len];
        let read = move || {
            let _reservation = reservation;
            let file = self.site.open(&self.place, |_| true)?;
            if file.version != self.version {
                return Err(io::Error::other("the file was replaced"));
            }
            Ok(self.blocks.split(self.site.read(&self.place, &file, block, range.start)?))
        };
        spawn_blocking(read).await?
    }
}

type Reading = Pin<Box<dyn Future<Output = io::Result<(Bytes, Option<Rest>)>> + Send>>;

#[derive(Default)]
pub(super) struct Body {
    /// The whole of a reply that the server wrote itself, or the start of a file's.
    first: Option<Bytes>,
    source: Option<Arc<Source>>,
    left: Range<u64>,
    reading: Option<Reading>,
    rest: Option<Rest>,
    /// Called each time the client has made room for more.
    pub on_progress: Option<Box<dyn Fn() + Send>>,
}

impl Body {
    pub(super) fn text(text: String) -> Self {
        Self { left: 0..text.len() as u64, first: Some(text.into()), ..Self::default() }
    }

    pub(super) fn file(source: Source, range: Range<u64>) -> Self {
        Self { source: Some(Arc::new(source)), left: range, ..Self::default() }
    }

    /// Reads the first block now, while a failure can still be given a status and a page.
    pub(super) async fn read_ahead(&mut self) -> io::Result<()> {
        if !self.left.is_empty() {
            self.first = Some(poll_fn(|context| self.poll_chunk(context)).await?);
        }
        Ok(())
    }

    fn poll_chunk(&mut self, context: &mut Context<'_>) -> Poll<io::Result<Bytes>> {
        if let Some(chunk) = self.first.take().or_else(|| self.rest.as_mut()?.next_chunk()) {
            return Poll::Ready(Ok(chunk));
        }
        self.rest = None;
        let source = self.source.as_ref().expect("only a file has more than its first chunk");
        let start = || Box::pin(Arc::clone(source).read(self.left.clone())) as Reading;
        let read = ready!(self.reading.get_or_insert_with(start).as_mut().poll(context));
        self.reading = None;
        let chunk;
        (chunk, self.rest) = read?;
        Poll::Ready(Ok(chunk))
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let body = self.get_mut();
        if body.left.is_empty() {
            return Poll::Ready(None);
        }
        // On an error hyper closes the connection, so the client gets less than it was promised.
        let chunk = ready!(body.poll_chunk(context))?;
        body.left.start += chunk.len() as u64;
        body.on_progress.iter().for_each(|on_progress| on_progress());
        Poll::Ready(Some(Ok(Frame::data(chunk))))
    }

    fn is_end_stream(&self) -> bool {
        self.left.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.left.end - self.left.start)
    }
}
