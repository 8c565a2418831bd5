//! A server: giving out URLs, starting and stopping.

use std::convert::Infallible;
use std::ffi::OsStr;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::{fmt, io};

use tokio::runtime;
use tokio::sync::oneshot;

use super::connections::accept;
use super::plaintext::Plaintext;
use super::site::{Content, Site};
use super::token::Token;
use super::tree::{Collection, Tree};
use crate::{Decryptor, Error, ReadAt, Result};

/// The threads that open and read files. They are few because an allocator keeps for each thread
/// the most that it has used, and decrypting uses a segment.
const MAX_THREADS: usize = 8;

/// An HTTP/1.1 server for plaintext, with byte ranges.
///
/// Each file or tree has a URL with an unguessable token in it, and nothing else can be reached.
/// A file's URL gives its bytes, and with `?view` after it a web page that shows them.
/// There is no TLS, so on any address but a loopback one the plaintext crosses the network.
///
/// It keeps at most 128 connections and 40 files open, and 64 MiB of the files' plaintext in memory.
///
/// ```
/// use xtink::ReadAt;
/// use xtink::http::{Plaintext, Remote, Server};
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let mut server = Server::bind("127.0.0.1:0".parse()?)?;
/// let open = || Ok(Plaintext::new(b"hello".to_vec(), b"first version")?);
/// let url = server.add_file("note.txt".as_ref(), open)?;
///
/// let running = server.start()?;
/// assert_eq!(Remote::open(&url)?.size()?, 5);
/// running.stop();
/// # Ok(()) }
/// ```
pub struct Server {
    listener: TcpListener,
    /// Where a client on this machine connects.
    address: SocketAddr,
    site: Site,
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
        Ok(Self { listener, address, site: Site::default() })
    }

    /// Uses `token` for all that is added from now on, in place of a new one for each, so that the
    /// same calls give the same URLs. Whoever has one of those URLs can work out the others.
    pub fn set_token(&mut self, token: Token) {
        self.site.token = Some(token);
    }

    /// Closes at once every connection that doesn't come from a program of this user's, and tells
    /// `on_refusal` why. The server must be listening on an IPv4 loopback address.
    #[cfg(all(target_os = "linux", feature = "fs"))]
    pub(crate) fn answer_only_own_user(
        &mut self,
        on_refusal: impl Fn(&str) + Send + Sync + 'static,
    ) {
        let own = rustix::process::geteuid().as_raw();
        self.site.admits = Some(Box::new(move |client, server| {
            let (SocketAddr::V4(client), SocketAddr::V4(server)) = (client, server) else {
                return false;
            };
            match super::peer::user(client, server) {
                Ok(Some(user)) if user == own => return true,
                Ok(Some(user)) => on_refusal(&format!("it comes from user {user}")),
                // The client has gone already.
                Ok(None) => {}
                Err(error) => on_refusal(&format!("/proc/net/tcp can't say whose it is: {error}")),
            }
            false
        }));
    }

    /// Adds an encrypted file that is open already, and returns its URL.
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
        let plaintext =
            Plaintext::decrypted(decryptor.seekable(source)?, decryptor)?.on_error(on_error);
        self.add_file(name, move || Ok(plaintext.clone()))
    }

    /// Adds a file that is opened when it is asked for, and returns its URL.
    ///
    /// `name` ends the URL and gives the media type. `open` has the duties of [`Tree::open`].
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn add_file(
        &mut self,
        name: &OsStr,
        open: impl Fn() -> io::Result<Plaintext> + Send + Sync + 'static,
    ) -> Result<String> {
        self.mount(name, Content::File { open: Box::new(open), folder: None })
    }

    /// Like [`add_file`](Self::add_file), for a file at the top of `folder`. Its subtitles there can
    /// be reached too, and nothing else.
    pub(crate) fn add_file_in(
        &mut self,
        folder: Option<Box<dyn Tree>>,
        name: &OsStr,
        open: impl Fn() -> io::Result<Plaintext> + Send + Sync + 'static,
    ) -> Result<String> {
        self.mount(name, Content::File { open: Box::new(open), folder })
    }

    /// Adds a tree, and returns the URL of its top folder, which ends in a slash.
    ///
    /// Each file is at its own path under that URL. Each folder has a page, whose heading starts
    /// with `title`, and a `playlist.m3u` of its [media](Tree::media).
    ///
    /// # Errors
    ///
    /// [`Error::Random`].
    pub fn add_tree(&mut self, title: &OsStr, tree: impl Tree + 'static) -> Result<String> {
        self.add_collection(title, Box::new(tree) as Box<dyn Tree>)
    }

    pub(crate) fn add_collection(
        &mut self,
        title: &OsStr,
        collection: impl Collection + 'static,
    ) -> Result<String> {
        self.mount(title, Content::Tree(Arc::new(collection)))
    }

    /// Serves until the process ends.
    ///
    /// # Errors
    ///
    /// The system's, if the server can't start.
    pub fn run(self) -> io::Result<Infallible> {
        let _running = self.start()?;
        loop {
            thread::park();
        }
    }

    /// Serves on a thread of its own, until the result is stopped or dropped.
    ///
    /// # Errors
    ///
    /// The system's, if the server can't start.
    pub fn start(self) -> io::Result<Running> {
        let mut builder = runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().max_blocking_threads(MAX_THREADS).build()?;
        let listener =
            runtime.block_on(async { tokio::net::TcpListener::from_std(self.listener) })?;
        runtime.spawn(accept(listener, self.site));
        let (keep_going, stopped) = oneshot::channel();
        let thread = thread::Builder::new().spawn(move || {
            _ = runtime.block_on(stopped);
            // A read from a far server may take many seconds to fail, and nobody needs its result.
            runtime.shutdown_background();
        })?;
        Ok(Running(Some((keep_going, thread))))
    }

    fn mount(&mut self, name: &OsStr, content: Content) -> Result<String> {
        Ok(format!("http://{}/{}", self.address, self.site.mount(name, content)?))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

/// A [`Server`] that has been started. Dropping it stops the server.
#[derive(Debug)]
#[must_use = "the server stops when this is dropped"]
pub struct Running(Option<(oneshot::Sender<Infallible>, JoinHandle<()>)>);

impl Running {
    /// Closes the port and every connection. A read that is under way finishes on its own thread.
    pub fn stop(self) {}
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some((keep_going, thread)) = self.0.take() {
            drop(keep_going);
            _ = thread.join();
        }
    }
}
