//! How each download has ended. A browser doesn't tell the page that started one, so the page asks.

use std::sync::Arc;

use super::site::Place;
use crate::Error;
use crate::cache::{self, Cache};

/// Nobody asks about a download whose page has been closed.
const MAX_OUTCOMES: usize = 100;

/// For each file, why its last download failed. It is empty if it didn't.
#[derive(Clone)]
pub(super) struct Downloads(Arc<Cache<Place, String>>);

impl Downloads {
    pub(super) fn new() -> Self {
        Self(Arc::new(cache::counted(MAX_OUTCOMES)))
    }

    pub(super) fn start(&self, place: &Place) -> Download {
        self.0.remove(place);
        Download { downloads: self.clone(), place: place.clone(), cause: String::new() }
    }

    /// `None` until a download of the file has ended.
    pub(super) fn take_outcome(&self, place: &Place) -> Option<String> {
        self.0.remove(place).map(|(_, cause)| cause)
    }
}

/// A download, which ends when this is dropped.
pub(super) struct Download {
    downloads: Downloads,
    place: Place,
    cause: String,
}

impl Download {
    pub(super) fn fail(&mut self, failure: &Error) {
        self.cause = failure.to_string();
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        self.downloads.0.insert(self.place.clone(), self.cause.clone());
    }
}
