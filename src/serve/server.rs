//! Giving out URLs, and accepting clients within a bound on their number.

use std::convert::Infallible;
use std::ffi::OsStr;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::task::JoinHandle;

use super::body::Blocks;
use super::folders::Folders;
use super::reply;
use super::site::{Content, Root, Site};
use super::source::Source;
use super::urls::{PublicUrl, Token, encode};
use crate::output::open_file_limit;
use crate::sync::lock;

/// The threads that open and read files. They are few because an allocator keeps for each thread
/// the most that it has used, and decrypting uses a segment.
const MAX_THREADS: usize = 8;
/// They also take no more than half of the descriptors that the process may have.
const MAX_CONNECTIONS: usize = 128;
const MAX_HEAD_BYTES: usize = 16 * 1024;
/// With this many in hand, a connection takes no more of a reply's body.
const MAX_UNSENT_BYTES: usize = 32 * 1024;
/// How long a connection may take to send a request, or stay idle between two.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// Decides whether to answer a connection, given the client's address and the server's.
type ClientFilter = Box<dyn Fn(SocketAddr, SocketAddr) -> bool + Send>;

/// An HTTP/1.1 server for plaintext, with byte ranges and no TLS.
///
/// Each file or folder has a URL with a [`Token`] in it, and nothing else can be reached. Two may
/// share a token only if both are files, with different names.
pub(crate) struct Server {
    listener: TcpListener,
    runtime: Runtime,
    address: SocketAddr,
    site: Site,
    admits: ClientFilter,
}

impl Server {
    /// Listens on `address`. Port 0 picks a free one.
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(MAX_THREADS)
            .build()?;
        let listener = runtime.block_on(TcpListener::bind(address))?;
        let mut address = listener.local_addr()?;
        if address.ip() == Ipv4Addr::UNSPECIFIED {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        } else if address.ip() == Ipv6Addr::UNSPECIFIED {
            address.set_ip(Ipv6Addr::LOCALHOST.into());
        }
        Ok(Self { listener, runtime, address, site: Site::new(), admits: Box::new(|_, _| true) })
    }

    /// Where a client on this machine connects.
    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Has the URLs that are given out from now on start with `url`, and answers to its host too.
    pub(crate) fn set_public_url(&mut self, url: PublicUrl) {
        self.site.public_url = Some(url);
    }

    /// Closes at once every connection that doesn't come from a program of this user's, and tells
    /// `on_refusal` why. The server must be listening on an IPv4 loopback address.
    #[cfg(target_os = "linux")]
    pub(crate) fn answer_only_own_user(&mut self, on_refusal: impl Fn(&str) + Send + 'static) {
        let own = rustix::process::geteuid().as_raw();
        self.admits = Box::new(move |client, server| {
            match super::peer::user(client, server) {
                Ok(Some(user)) if user == own => return true,
                Ok(Some(user)) => on_refusal(&format!("it comes from user {user}")),
                // The client has gone already.
                Ok(None) => {}
                Err(error) => on_refusal(&format!("/proc/net/tcp can't say whose it is: {error}")),
            }
            false
        });
    }

    /// Adds one file of a tree, and returns its URL. If it has subtitles at the top of `beside`,
    /// those can be reached too.
    pub(crate) fn add_file(
        &mut self,
        token: Token,
        source: Source,
        path: &Path,
        beside: Option<Source>,
    ) -> String {
        // Stdin has no name.
        let name = path.file_name().unwrap_or("file".as_ref());
        let url = self.top_url(&token) + &encode(name);
        let content = Content::File { path: path.into(), beside };
        self.site.roots.push(Root::new(token, name, source, content));
        url
    }

    /// Adds a whole tree, and returns the URL of its top folder, which ends in a slash.
    pub(crate) fn add_folder(&mut self, token: Token, source: Source, title: &OsStr) -> String {
        let name = if title.is_empty() { "file".as_ref() } else { title };
        let url = self.top_url(&token);
        let content = Content::Folders(Box::new(Folders::new()));
        self.site.roots.push(Root::new(token, name, source, content));
        url
    }

    fn top_url(&self, token: &Token) -> String {
        let origin = self.site.origin(&self.address.to_string());
        format!("{origin}{}/{}/", self.site.prefix(), token.as_str())
    }

    /// Serves until the process ends.
    pub(crate) fn run(self) -> ! {
        self.runtime.block_on(accept(self.listener, self.site, self.admits))
    }
}

async fn accept(listener: TcpListener, site: Site, admits: ClientFilter) -> ! {
    let site = Arc::new(site);
    let blocks = Arc::new(Blocks::new());
    let max_connections = (open_file_limit() / 2).clamp(1, MAX_CONNECTIONS);
    let mut connections: Vec<(JoinHandle<()>, Activity)> = Vec::new();
    loop {
        let Ok((stream, client)) = listener.accept().await else {
            // The descriptors have run out, or the client has reset it. Neither lasts.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Ok(local) = stream.local_addr() else { continue };
        if !admits(client, local) {
            continue;
        }
        // A paused player holds its connection for hours, and few reconnect. So a reply never
        // times out; it is dropped only to make room.
        connections.retain(|(task, _)| !task.is_finished());
        if connections.len() == max_connections {
            connections.sort_by_cached_key(|(_, activity)| activity.last());
            let (idlest, _) = connections.remove(0);
            idlest.abort();
            // Its descriptor is free only once the task has gone.
            _ = idlest.await;
        }
        let activity = Activity::default();
        let task = answer_requests(stream, local, site.clone(), blocks.clone(), activity.clone());
        connections.push((tokio::spawn(task), activity));
    }
}

/// When a connection last asked for or took plaintext. Those that never have are dropped first.
#[derive(Clone, Default)]
struct Activity(Arc<Mutex<Option<Instant>>>);

impl Activity {
    fn touch(&self) {
        *lock(&self.0) = Some(Instant::now());
    }

    fn last(&self) -> Option<Instant> {
        *lock(&self.0)
    }
}

async fn answer_requests(
    stream: TcpStream,
    local: SocketAddr,
    site: Arc<Site>,
    blocks: Arc<Blocks>,
    activity: Activity,
) {
    _ = stream.set_nodelay(true);
    let service = service_fn(|request: Request<Incoming>| {
        let site = site.clone();
        let blocks = blocks.clone();
        let activity = activity.clone();
        async move {
            let admitted = match reply::admit(&site, request.into_parts().0, local.ip()) {
                Ok(admitted) => admitted,
                Err(status) => return Ok::<_, Infallible>(reply::refusal(status)),
            };
            activity.touch();
            let mut reply = reply::answer(admitted, site, blocks).await;
            reply.body_mut().on_progress = Some(Box::new(move || activity.touch()));
            Ok(reply)
        }
    });
    // Players seek by resetting the connection, so how one ends is of no interest.
    _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_header_size(MAX_HEAD_BYTES)
        .max_buf_size(MAX_UNSENT_BYTES)
        .half_close(true)
        .title_case_headers(true)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
