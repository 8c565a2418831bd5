//! Finding, reading, listing and removing objects.

use std::io::{self, Read};
use std::ops::Range;
use std::path::{self, Path};
use std::sync::Arc;
use std::time::Duration;

use object_store::ObjectStoreExt;
use object_store::list::{PaginatedListOptions, PaginatedListStore};
use object_store::path::Path as Key;
use ureq::Body;
use ureq::http::{HeaderMap, Response, header};

use super::bucket::Bucket;
use super::transport::call;
use crate::ReadAt;
use crate::file::OpenSource;
use crate::remote::Remote;
use crate::remote::connections::{READ_TIMEOUT, range_field};
use crate::remote::file::{MIN_REQUEST, RemoteFile};
use crate::remote::origin::Origin;
use crate::remote::retry::RequestError;
use crate::store::{Depth, Listing, ObjectInfo, Reads, SCHEME};

/// A place in a bucket: an object, or a prefix that stands for a folder. It need not exist.
///
/// An error is `NotFound` only if the store has said that the bucket has no such key.
#[derive(Clone)]
pub struct Object {
    pub(super) bucket: Arc<Bucket>,
    pub(super) key: Key,
}

impl Object {
    /// The place that a path [in a store](crate::store::is_in_store) names. This sends no request,
    /// but fails if the environment has no credentials.
    pub fn at(path: &Path) -> io::Result<Self> {
        let invalid = || {
            io::Error::other("a key must be UTF-8, with no control character and no part . or ..")
        };
        let text = path.to_str().and_then(|text| text.get(SCHEME.len()..)).ok_or_else(invalid)?;
        let (bucket, key) = text.split_once(path::is_separator).unwrap_or((text, ""));
        let parts: Vec<_> = key.split(path::is_separator).filter(|part| !part.is_empty()).collect();
        let key = Key::parse(parts.join("/")).map_err(|_| invalid())?;
        Ok(Self { bucket: Bucket::named(bucket)?, key })
    }

    /// The URL of the place, which tells buckets of one name in different stores apart.
    pub fn url(&self) -> String {
        format!("{}/{}", self.bucket.url, self.key)
    }

    pub fn remote(&self, reads: Reads) -> io::Result<Remote> {
        let wants_all = reads == Reads::Whole;
        let len = if wants_all { u64::MAX } else { MIN_REQUEST };
        let retries = Arc::clone(&self.bucket.transport.retries);
        let (mut file, first) = RemoteFile::open(Box::new(self.clone()), retries, len)?;
        // Every store has ranges, though it may answer a request for all of an object with 200.
        file.has_ranges = true;
        file.is_exact = reads == Reads::Blocks;
        Ok(Remote::new(file, first, wants_all))
    }

    /// [`remote`](Self::remote), for callers that are also built without stores.
    pub fn open(&self, reads: Reads) -> io::Result<OpenSource<'static>> {
        Ok(Box::new(self.remote(reads)?))
    }

    /// The whole of an object.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut remote = self.remote(Reads::Whole)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(remote.size()?.try_into().unwrap_or(usize::MAX))?;
        remote.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn exists(&self) -> io::Result<bool> {
        match self.headers() {
            Ok(_) => Ok(true),
            Err(error) if error.kind == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// The reply to HEAD has no body to say what a 404 means, so this asks for a byte.
    pub(super) fn headers(&self) -> Result<HeaderMap, RequestError> {
        let reply = self.bucket.transport.retries.run(|_| self.get(Some(&(0..1)), READ_TIMEOUT))?;
        Ok(reply.into_parts().0.headers)
    }

    /// What lies under a prefix. It is empty if nothing does.
    pub fn list(&self, depth: Depth) -> io::Result<Listing> {
        let prefix = if self.key.is_root() { String::new() } else { format!("{}/", self.key) };
        // A console makes an empty object with the prefix's own name, to show a folder.
        let name_of = |key: &Key| key.as_ref().strip_prefix(&prefix).map(str::to_owned);
        let mut options = PaginatedListOptions::default();
        if depth == Depth::Children {
            options.delimiter = Some("/".into());
        }
        let mut listing = Listing::default();
        loop {
            let page = call(self.bucket.client()?.list_paginated(Some(&prefix), options.clone()))?;
            listing.folders.extend(page.result.common_prefixes.iter().filter_map(name_of));
            for object in page.result.objects {
                let info = ObjectInfo { size: object.size, modified: object.last_modified.into() };
                listing.files.extend(name_of(&object.location).map(|name| (name, info)));
            }
            let Some(token) = page.page_token.filter(|token| !token.is_empty()) else {
                return Ok(listing);
            };
            if options.page_token.replace(token.clone()) == Some(token) {
                return Err(io::Error::other("the store lists the same keys again and again"));
            }
        }
    }

    /// It is no error if there is no such object.
    pub fn remove(&self) -> io::Result<()> {
        match call(self.bucket.client()?.delete(&self.key)) {
            Err(error) if error.kind != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }
}

impl Origin for Object {
    fn get(
        &self,
        range: Option<&Range<u64>>,
        timeout: Duration,
    ) -> Result<Response<Body>, RequestError> {
        // A store would answer with a listing.
        if self.key.is_root() {
            let cause = "it is a bucket, and not an object in one";
            return Err(RequestError::answer(io::ErrorKind::NotFound, cause));
        }
        let mut request = self.bucket.signed_get(&self.key)?;
        if let Some(range) = range {
            request.headers.insert(header::RANGE, range_field(range));
        }
        self.bucket.transport.get(&request, timeout)
    }
}
