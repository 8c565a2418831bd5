//! One GET request, and the checks on its reply.

use std::io::{self, Read};
use std::net::IpAddr;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{HeaderValue, StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, BodyReader};

use super::range::content_range;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest silence from a server. It doesn't count time in which nobody is reading.
const READ_TIMEOUT: Duration = Duration::from_secs(20);

/// Why a request failed. No message holds the URL, whose query may be a credential.
pub(super) enum Setback {
    /// It may work next time.
    Passing(io::Error),
    Final(io::Error),
}

impl Setback {
    pub(super) fn last(message: impl Into<String>) -> Self {
        Self::Final(io::Error::other(message.into()))
    }
}

impl From<ureq::Error> for Setback {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error as E;
        match error {
            // That kind is how rustls reports a bad certificate, or a server that has no TLS.
            E::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
                Self::last(format!("TLS failed: {error}"))
            }
            // Take the kind away: `UnexpectedEof` or `Interrupted` would mislead a caller.
            E::Io(_) | E::Timeout(_) | E::ConnectionFailed => {
                let text = error.to_string();
                Self::Passing(io::Error::other(text.trim_start_matches("io: ").to_owned()))
            }
            E::BadUri(_) | E::Http(_) | E::RedirectFailed => {
                Self::last("the URL, or one that it redirects to, is not valid")
            }
            E::Protocol(_) => Self::last("the server's reply is not valid HTTP"),
            other => Self::last(other.to_string()),
        }
    }
}

/// What tells one state of a remote file from the next.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Version {
    pub size: Option<u64>,
    /// The entity tag, or failing that the modification time.
    validator: Option<HeaderValue>,
}

/// A reply's body, part of the way through.
pub(super) struct Download {
    body: BodyReader<'static>,
    /// The bytes of the file that are still to come. It ends at `u64::MAX` if the size is unknown.
    pub left: Range<u64>,
    /// How many bytes were asked for.
    pub asked: u64,
    /// Whether the server honoured the range. If not, this is the whole file.
    pub is_partial: bool,
    pub version: Version,
}

impl Download {
    /// Asks for `len` bytes at `offset`. It uses GET alone, since a presigned URL allows no other.
    pub(super) fn start(agent: &Agent, url: &Uri, offset: u64, len: u64) -> Result<Self, Setback> {
        let range = format!("bytes={offset}-{}", offset.saturating_add(len - 1));
        let (reply, body) = agent.get(url).header(header::RANGE, range).call()?.into_parts();
        let field = |name| reply.headers.get(name).and_then(|value| value.to_str().ok());

        let (left, size) = match reply.status {
            StatusCode::OK => (0..body.content_length().unwrap_or(u64::MAX), body.content_length()),
            StatusCode::PARTIAL_CONTENT => field(header::CONTENT_RANGE)
                .and_then(content_range)
                .filter(|(range, _)| range.start == offset)
                .map(|(range, size)| (range, Some(size)))
                .ok_or_else(|| Setback::last("the server sent a range that wasn't asked for"))?,
            // The file is empty or has shrunk, which the caller tells apart by the version.
            StatusCode::RANGE_NOT_SATISFIABLE => (0..0, Some(0)),
            status => {
                let error = io::Error::other(format!("the server answered {status}"));
                let passing = matches!(status.as_u16(), 408 | 429 | 500 | 502..=504);
                return Err(if passing { Setback::Passing(error) } else { Setback::Final(error) });
            }
        };
        if field(header::CONTENT_ENCODING).is_some_and(|c| !c.eq_ignore_ascii_case("identity")) {
            return Err(Setback::last("the server compressed its reply, though asked not to"));
        }
        let validator =
            reply.headers.get(header::ETAG).or(reply.headers.get(header::LAST_MODIFIED));
        Ok(Self {
            body: body.into_reader(),
            left,
            asked: len,
            is_partial: reply.status != StatusCode::OK,
            version: Version { size, validator: validator.cloned() },
        })
    }

    /// Reads into a buffer that isn't empty. Returns 0 only at the end of a file of unknown size.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Setback> {
        let len = (self.left.end - self.left.start).min(buffer.len() as u64) as usize;
        let len = self.body.read(&mut buffer[..len]).map_err(ureq::Error::from)?;
        if len == 0 && self.version.size.is_some() {
            return Err(Setback::Passing(io::Error::other("the server's reply ended early")));
        }
        self.left.start += len as u64;
        Ok(len)
    }
}

pub(super) fn agent(url: &Uri) -> Agent {
    // rustls frowns on ring for having no post-quantum key exchange. But what travels here is
    // encrypted already, and the alternative is a far larger C library.
    #[allow(deprecated)]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    let mut config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .user_agent(concat!("xtink/", env!("CARGO_PKG_VERSION")))
        .accept_encoding("identity")
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_recv_response(Some(READ_TIMEOUT))
        .timeout_per_read(Some(READ_TIMEOUT))
        .timeout_per_write(Some(READ_TIMEOUT));
    // A proxy from the environment would take a loopback address for its own.
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    if host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    {
        config = config.proxy(None);
    }
    config.build().into()
}
