//! A reply's body, decrypted only as fast as the client takes it.

use std::io;
use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use hyper::body::{Bytes, Frame, SizeHint};
use tokio::task::{JoinHandle, spawn_blocking};

use crate::{Error, ReadAt, Result, SeekableReader};

/// Small segments are gathered up to this size, to spread the cost of a trip to another thread.
const CHUNK: usize = 64 * 1024;

/// A file's plaintext, and whom to tell when it can't be read.
pub(super) struct Plaintext {
    pub reader: SeekableReader<Box<dyn ReadAt + Send + Sync>>,
    pub on_error: Box<dyn Fn(Error) + Send + Sync>,
}

impl Plaintext {
    /// Some bytes from the start of a range that lies within the file.
    fn chunk(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let wanted = usize::try_from(range.end - range.start).unwrap_or(usize::MAX);
        let mut chunk = self.reader.rest_of_segment(range.start)?;
        // An error here will be met again, and reported, at the start of the next chunk.
        while chunk.len() < wanted.min(CHUNK / 2)
            && let Ok(more) = self.reader.rest_of_segment(range.start + chunk.len() as u64)
        {
            chunk.extend(more);
        }
        chunk.truncate(wanted);
        Ok(chunk)
    }
}

#[derive(Default)]
pub(super) struct Body {
    /// `None` for a reply without a body.
    source: Option<Arc<Plaintext>>,
    left: Range<u64>,
    pending: Option<JoinHandle<Result<Vec<u8>>>>,
    /// Called each time the client has made room for more.
    pub on_progress: Option<Box<dyn Fn() + Send>>,
}

impl Body {
    pub(super) fn new(source: Arc<Plaintext>, range: Range<u64>) -> Self {
        Self { source: Some(source), left: range, ..Self::default() }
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
        let Some(source) = body.source.as_ref().filter(|_| !body.left.is_empty()) else {
            return Poll::Ready(None);
        };
        let pending = body.pending.get_or_insert_with(|| {
            let (source, range) = (Arc::clone(source), body.left.clone());
            spawn_blocking(move || source.chunk(range))
        });
        let chunk = ready!(Pin::new(pending).poll(context));
        body.pending = None;
        body.on_progress.iter().for_each(|on_progress| on_progress());

        Poll::Ready(Some(match chunk? {
            Ok(chunk) => {
                body.left.start += chunk.len() as u64;
                Ok(Frame::data(chunk.into()))
            }
            // hyper closes the connection, so the client gets less than `Content-Length` promised.
            Err(error) => {
                (source.on_error)(error);
                Err(io::ErrorKind::InvalidData.into())
            }
        }))
    }

    fn is_end_stream(&self) -> bool {
        self.left.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.left.end - self.left.start)
    }
}
