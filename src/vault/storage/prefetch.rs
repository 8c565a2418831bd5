//! Fetching whole objects before they are opened, side by side.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::{io, panic};

use crate::store::Object;
use crate::sync::lock;

/// What the objects that have been started and not yet taken may add up to.
const MEMORY: u64 = 64 << 20;
const CONNECTIONS: usize = 8;

#[derive(Default)]
pub struct Prefetcher(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    /// Each with its size, in the order in which they will be wanted.
    waiting: VecDeque<(u64, PathBuf)>,
    started: Vec<Fetch>,
}

struct Fetch {
    path: PathBuf,
    size: u64,
    thread: JoinHandle<io::Result<Vec<u8>>>,
}

impl Prefetcher {
    /// Gives up any objects that were expected before.
    pub fn expect(&self, mut objects: VecDeque<(u64, PathBuf)>) {
        objects.retain(|(size, _)| *size <= MEMORY);
        let mut queue = lock(&self.0);
        *queue = Queue { waiting: objects, started: Vec::new() };
        queue.start_more();
    }

    /// Waits for an object, if it has been started. If not, it never will be.
    pub fn take(&self, path: &Path) -> Option<io::Result<Vec<u8>>> {
        let mut queue = lock(&self.0);
        let Some(index) = queue.started.iter().position(|fetch| fetch.path == path) else {
            queue.waiting.retain(|(_, waiting)| waiting != path);
            return None;
        };
        let fetch = queue.started.remove(index);
        queue.start_more();
        drop(queue);
        Some(fetch.thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    }
}

impl Queue {
    fn start_more(&mut self) {
        while self.started.len() < CONNECTIONS
            && let Some((size, path)) = self.waiting.front().cloned()
            && self.started.iter().map(|fetch| fetch.size).sum::<u64>() + size <= MEMORY
        {
            self.waiting.pop_front();
            let object = path.clone();
            // If the system has no thread to give, the object is fetched when it is opened.
            if let Ok(thread) = thread::Builder::new().spawn(move || Object::at(&object)?.read()) {
                self.started.push(Fetch { path, size, thread });
            }
        }
    }
}
