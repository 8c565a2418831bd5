//! Listening, and keeping the connections within bounds.

use std::convert::Infallible;
use std::ffi::OsStr;
use std::future::ready;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, io};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, body::Incoming};
use hyper_util::rt::{TokioIo, TokioTimer};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use tokio::net::TcpStream;
use tokio::task::JoinHandle;

use super::body::Plaintext;
use super::reply::{self, Resource};
use crate::crypto::random;
use crate::{Decryptor, Error, ReadAt, Result};

const MAX_CONNECTIONS: usize = 128;
const MAX_HEAD_BYTES: usize = 16 * 1024;
/// How far a reply runs ahead of its socket.
const MAX_BUFFER_BYTES: usize = 64 * 1024;
/// How long a connection may take to send a request, or stay idle between two.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// An HTTP/1.1 server for the plaintext of encrypted files, with byte ranges.
///
/// Each file has a URL with an unguessable token in it, and nothing else can be reached. There is no
/// TLS, so on any address but a loopback one the plaintext crosses the network.
pub struct Server {
    listener: TcpListener,
    /// Where a client on this machine connects.
    address: SocketAddr,
    resources: Vec<Resource>,
}

impl Server {
    /// Listens on `address`. Port 0 picks a free one.
    ///
    /// # Errors
    ///
    /// The system's, if it can't.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let mut address = listener.local_addr()?;
        if address.ip().is_unspecified() {
            let v4 = address.is_ipv4();
            address.set_ip(if v4 {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        Ok(Self { listener, address, resources: Vec::new() })
    }

    /// Adds a file, and returns its URL.
    ///
    /// `name` ends the URL and gives the media type. `on_error` is called whenever a reply is cut
    /// off because a segment is damaged or can't be read.
    ///
    /// # Errors
    ///
    /// Those of [`SeekableReader::plaintext_size`](crate::SeekableReader::plaintext_size), since
    /// every reply states the length.
    pub fn add(
        &mut self,
        name: &OsStr,
        decryptor: &Decryptor,
        source: impl ReadAt + Send + Sync + 'static,
        on_error: impl Fn(Error) + Send + Sync + 'static,
    ) -> Result<String> {
        let reader = decryptor.seekable(Box::new(source) as Box<dyn ReadAt + Send + Sync>)?;
        let size = reader.plaintext_size()?;
        let media_type = mime_guess::from_path(name).first_or_octet_stream().to_string();
        // A file's salt is its own, and its plaintext never changes.
        let etag = format!("\"{}\"", hex(&decryptor.salt()[..16]));

        let folder = format!("/{}/", hex(&random::<16>()?));
        let name = match name.as_encoded_bytes() {
            b"" | b"." | b".." => b"file",
            name => name,
        };
        self.resources.push(Resource {
            path: [folder.as_bytes(), name].concat(),
            media_type,
            etag,
            size,
            plaintext: Arc::new(Plaintext { reader, on_error: Box::new(on_error) }),
        });
        Ok(format!("http://{}{folder}{}", self.address, percent_encode(name, ESCAPED)))
    }

    /// Serves until the process ends.
    ///
    /// # Errors
    ///
    /// The system's, if the server can't start.
    pub fn run(self) -> io::Result<Infallible> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(32).build()?.block_on(self.accept())
    }

    async fn accept(self) -> io::Result<Infallible> {
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let resources: Arc<[Resource]> = self.resources.into();
        let mut connections: Vec<(JoinHandle<()>, Activity)> = Vec::new();
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of descriptors, or reset before it was accepted: both pass.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            // A paused player holds its connection for hours, and few reconnect. So a reply never
            // times out; it is dropped only to make room.
            connections.retain(|(task, _)| !task.is_finished());
            if connections.len() == MAX_CONNECTIONS {
                connections.sort_by_cached_key(|(_, activity)| activity.last());
                connections.remove(0).0.abort();
            }
            let activity = Activity::default();
            let task = tokio::spawn(converse(stream, Arc::clone(&resources), activity.clone()));
            connections.push((task, activity));
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

/// When a connection last asked for or took plaintext. Those that never have are the first to go.
#[derive(Clone, Default)]
struct Activity(Arc<Mutex<Option<Instant>>>);

impl Activity {
    fn touch(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    fn last(&self) -> Option<Instant> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn converse(stream: TcpStream, resources: Arc<[Resource]>, activity: Activity) {
    let Ok(local) = stream.local_addr() else { return };
    _ = stream.set_nodelay(true);
    let service = service_fn(move |request: Request<Incoming>| {
        let (request, _) = request.into_parts();
        ready(match reply::route(&resources, &request, local.ip()) {
            Err(status) => reply::refusal(status),
            Ok(file) => reply::reply(file, &request).map(|mut response| {
                let activity = activity.clone();
                activity.touch();
                response.body_mut().on_progress = Some(Box::new(move || activity.touch()));
                response
            }),
        })
    });
    // Players seek by resetting the connection, so how one ends is of no interest.
    _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_header_size(MAX_HEAD_BYTES)
        .max_buf_size(MAX_BUFFER_BYTES)
        .half_close(true)
        .title_case_headers(true)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
