//! Writing an object, which appears whole or not at all.
//!
//! A small one is a single request. A larger one is a multipart upload: each part is sent from a
//! thread of its own while the next is filled, and the store joins them at the end.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{mem, panic};

use hyper::body::Bytes;
use object_store::aws::AmazonS3;
use object_store::multipart::{MultipartStore, PartId};
use object_store::{Attribute, Attributes, ObjectStore};
use ureq::http::{HeaderName, HeaderValue, header};

use super::object::Object;
use super::transport::call;
use crate::output::{Fault, prepare_for_cleanup};
use crate::remote::retry::RequestError;
use crate::sync::lock;

/// The protocol's limits.
const MAX_PARTS: usize = 10_000;
const MAX_PART: u64 = 5 << 30;

const MIN_PART: u64 = 8 << 20;
/// So many parts have the first one's size, since some stores take only parts of one size.
const EQUAL_PARTS: usize = 5000;
/// After those, the size doubles at this interval, which takes a stream past 5 TiB.
const PARTS_PER_DOUBLING: usize = 500;
/// What the parts of all uploads may take, except that each upload may always have two.
const MEMORY: u64 = 64 << 20;

/// The metadata that says which upload made an object.
const MARK: &str = "xtink-upload";
/// How long a process that has been signalled waits for its uploads to be aborted.
const TIME_TO_ABORT: Duration = Duration::from_secs(5);

/// The multipart uploads that have been neither completed nor aborted. A store keeps their parts,
/// and charges for them.
static UNFINISHED: Mutex<Vec<Arc<Multipart>>> = Mutex::new(Vec::new());

/// An object that is being written. Dropping it leaves nothing in the store.
pub struct Upload {
    object: Object,
    /// What the store is to check before the object appears.
    condition: Option<(HeaderName, HeaderValue)>,
    /// A random value for [`MARK`].
    mark: String,
    first_part_len: u64,
    written: u64,
    /// The part that is being filled. It is sent only once there is a byte for the next.
    part: Vec<u8>,
    multipart: Option<Arc<Multipart>>,
    /// The parts that are on their way, oldest first.
    sending: VecDeque<PartThread>,
    sent: Vec<PartId>,
    /// Whether a part has been lost, so that the rest must never be joined.
    has_failed: bool,
}

/// Sends one part, and gives its buffer back.
type PartThread = JoinHandle<Result<(PartId, Vec<u8>), RequestError>>;

struct Multipart {
    object: Object,
    id: String,
}

impl Upload {
    /// This sends no request. Unless it `replaces`, the store is asked at the end to refuse the
    /// object if it has one already, which not every store does.
    pub fn new(object: Object, replaces: bool) -> io::Result<Self> {
        let is_absent = (header::IF_NONE_MATCH, HeaderValue::from_static("*"));
        Self::with_condition(object, if replaces { None } else { Some(is_absent) })
    }

    /// Starts a new version of an object. The store is asked to refuse it if the object has changed
    /// since this call, so make it before the old version is opened.
    pub fn rewrite(object: Object) -> io::Result<Self> {
        let etag = object.headers()?.remove(header::ETAG);
        Self::with_condition(object, etag.map(|etag| (header::IF_MATCH, etag)))
    }

    fn with_condition(
        object: Object,
        condition: Option<(HeaderName, HeaderValue)>,
    ) -> io::Result<Self> {
        if object.key.is_root() {
            return Err(io::Error::other("it is a bucket, and not an object in one"));
        }
        Ok(Self {
            object,
            condition,
            mark: format!("{:016x}", getrandom::u64()?),
            first_part_len: MIN_PART,
            written: 0,
            part: Vec::new(),
            multipart: None,
            sending: VecDeque::new(),
            sent: Vec::new(),
            has_failed: false,
        })
    }

    /// Before any write, chooses parts that need not grow for an input of this size, whatever
    /// parity and armor add to it.
    pub fn expect(&mut self, size: u64) {
        let len = (size / EQUAL_PARTS as u64 * 3).next_multiple_of(1 << 20);
        self.first_part_len = len.clamp(MIN_PART, MAX_PART);
    }

    pub fn written(&self) -> u64 {
        self.written
    }

    /// Returns once the store has confirmed the whole object.
    pub fn finish(mut self) -> io::Result<()> {
        self.check_not_failed()?;
        let key = self.object.key.clone();
        if self.multipart.is_none() {
            let bytes = Bytes::from(mem::take(&mut self.part));
            let options = || self.attributes().into();
            return self
                .publish(|client| call(client.put_opts(&key, bytes.clone().into(), options())));
        }

        let multipart = self.send_part()?;
        while !self.sending.is_empty() {
            self.wait_for_oldest()?;
        }
        let parts = || self.sent.clone();
        self.publish(|client| call(client.complete_multipart(&key, &multipart.id, parts())))?;
        forget(&multipart);
        self.multipart = None;
        Ok(())
    }

    /// Has `request` make the object appear.
    fn publish<T>(&self, request: impl Fn(&AmazonS3) -> Result<T, RequestError>) -> io::Result<()> {
        let Err(error) = self.object.bucket.write_if(self.condition.clone(), request) else {
            return Ok(());
        };
        // If a request worked and its reply was lost, then the store refuses the retry.
        if !error.is_temporary()
            && let Ok(headers) = self.object.headers()
            && headers.get(format!("x-amz-meta-{MARK}")).is_some_and(|mark| *mark == self.mark)
        {
            return Ok(());
        }
        Err(match &self.condition {
            Some((name, _))
                if name == header::IF_MATCH && error.kind == ErrorKind::AlreadyExists =>
            {
                Fault::Superseded.into()
            }
            _ if error.kind == ErrorKind::AlreadyExists => Fault::Exists.into(),
            _ => error.into(),
        })
    }

    fn attributes(&self) -> Attributes {
        Attributes::from_iter([(Attribute::Metadata(MARK.into()), self.mark.clone())])
    }

    /// The length of the part that is being filled.
    fn part_len(&self) -> u64 {
        part_len(self.first_part_len, self.sent.len() + self.sending.len())
    }

    /// Starts to send the part that has been filled.
    fn send_part(&mut self) -> io::Result<Arc<Multipart>> {
        let index = self.sent.len() + self.sending.len();
        if index == MAX_PARTS {
            return Err(io::Error::other("it is larger than a store allows an object to be"));
        }
        let multipart = self.start()?;
        let bytes = Bytes::from(mem::take(&mut self.part));
        let upload = Arc::clone(&multipart);
        self.sending.push_back(thread::Builder::new().spawn(move || {
            let Multipart { object, id } = &*upload;
            let client = object.bucket.client()?;
            let part = call(client.put_part(&object.key, id, index, bytes.clone().into()))?;
            Ok((part, bytes.into()))
        })?);
        Ok(multipart)
    }

    fn start(&mut self) -> io::Result<Arc<Multipart>> {
        if let Some(multipart) = &self.multipart {
            return Ok(Arc::clone(multipart));
        }
        prepare_for_cleanup()?;
        let object = self.object.clone();
        let options = self.attributes().into();
        let id = call(object.bucket.client()?.create_multipart_opts(&object.key, options))?;
        let multipart = Arc::new(Multipart { object, id });
        lock(&UNFINISHED).push(Arc::clone(&multipart));
        self.multipart = Some(Arc::clone(&multipart));
        Ok(multipart)
    }

    /// Sends the full part, and waits until there is memory for the next.
    fn next_part(&mut self) -> io::Result<()> {
        self.send_part()?;
        let uploads = lock(&UNFINISHED).len() as u64;
        let most_sending = (MEMORY / uploads / self.part_len()).max(2) as usize - 1;
        // Taking those that are done shows a failure early, and saves a new buffer.
        while self.sending.len() > most_sending
            || self.sending.len() > 1 && self.part.capacity() == 0 && self.sending[0].is_finished()
        {
            self.part = self.wait_for_oldest()?;
        }
        self.part.clear();
        let len = self.part_len() as usize;
        self.part.try_reserve_exact(len).map_err(|_| ErrorKind::OutOfMemory.into())
    }

    /// Returns that part's buffer.
    fn wait_for_oldest(&mut self) -> io::Result<Vec<u8>> {
        let thread = self.sending.pop_front().expect("a part is on its way");
        let (part, buffer) = thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?;
        self.sent.push(part);
        Ok(buffer)
    }

    fn check_not_failed(&self) -> io::Result<()> {
        if self.has_failed {
            return Err(io::Error::other("an earlier part of the upload has failed"));
        }
        Ok(())
    }
}

impl Write for Upload {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check_not_failed()?;
        if self.part.len() as u64 == self.part_len() && !bytes.is_empty() {
            self.next_part().inspect_err(|_| self.has_failed = true)?;
        }
        let room = self.part_len() - self.part.len() as u64;
        let len = room.min(bytes.len() as u64) as usize;
        self.part.extend_from_slice(&bytes[..len]);
        self.written += len as u64;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        // A part that arrived after the abort might be kept.
        for thread in self.sending.drain(..) {
            _ = thread.join();
        }
        if let Some(multipart) = &self.multipart {
            multipart.abort();
            forget(multipart);
        }
    }
}

impl Multipart {
    /// If this fails, there is still no object. The error that has led here is the one to report.
    fn abort(&self) {
        if let Ok(client) = self.object.bucket.client() {
            _ = call(client.abort_multipart(&self.object.key, &self.id));
        }
    }
}

fn forget(multipart: &Arc<Multipart>) {
    lock(&UNFINISHED).retain(|other| !Arc::ptr_eq(other, multipart));
}

/// Aborts every unfinished upload, and lets no other begin. For a process that is about to end.
pub fn abort_uploads() {
    let unfinished = lock(&UNFINISHED);
    let (sender, all_aborted) = mpsc::channel::<()>();
    for multipart in unfinished.iter() {
        let multipart = Arc::clone(multipart);
        let sender = sender.clone();
        _ = thread::Builder::new().spawn(move || {
            multipart.abort();
            drop(sender);
        });
    }
    drop(sender);
    _ = all_aborted.recv_timeout(TIME_TO_ABORT);
    // The lock is never released, so a thread whose upload has now failed never gets to say so.
    mem::forget(unfinished);
}

fn part_len(first: u64, index: usize) -> u64 {
    let doublings = match index.checked_sub(EQUAL_PARTS) {
        None => 0,
        Some(later) => later / PARTS_PER_DOUBLING + 1,
    };
    (first << doublings).min(MAX_PART)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_reaches_the_limit_of_a_store_in_parts_that_stay_small_beside_it() {
        let mut total = 0;
        for index in 0..MAX_PARTS {
            let len = part_len(MIN_PART, index);
            assert!(len <= MAX_PART && (len == MIN_PART || len < total / 250), "{index}");
            total += len;
        }
        assert!(total > 5 << 40);
    }
}
