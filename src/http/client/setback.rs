//! Why a request failed, and when to try again.

use std::time::Duration;
use std::{io, thread};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::StatusCode;

/// The pauses, in milliseconds, before each new try.
const BACKOFF: [u64; 4] = [100, 400, 1000, 2500];
/// The longest `Retry-After` that is waited for.
const MAX_WAIT: Duration = Duration::from_secs(60);

/// A failed request. No message holds the URL, whose query may be a credential.
#[derive(Debug)]
pub(super) struct Setback {
    message: String,
    /// How long the server asks to be left alone. `None` if another try would fail in the same way.
    wait: Option<Duration>,
}

impl Setback {
    pub(super) fn permanent(message: impl Into<String>) -> Self {
        Self { message: message.into(), wait: None }
    }

    pub(super) fn temporary(message: impl Into<String>) -> Self {
        Self { message: message.into(), wait: Some(Duration::ZERO) }
    }

    /// A reply that has none of the file, with its `Retry-After` field.
    pub(super) fn refusal(status: StatusCode, retry_after: Option<&str>) -> Self {
        let message = format!("the server answered {status}");
        if !matches!(status.as_u16(), 408 | 429 | 500 | 502..=504) {
            return Self::permanent(message);
        }
        let wait = retry_after.and_then(|field| delay(field, Timestamp::now())).unwrap_or_default();
        if wait > MAX_WAIT {
            let (asked, limit) = (wait.as_secs(), MAX_WAIT.as_secs());
            return Self::permanent(format!(
                "{message}, and asks for a wait of {asked} seconds, which is over the limit of {limit}"
            ));
        }
        Self { message, wait: Some(wait) }
    }

    pub(super) fn is_temporary(&self) -> bool {
        self.wait.is_some()
    }

    /// Whether the server has named a time to come back.
    pub(super) fn asks_to_wait(&self) -> bool {
        self.wait.is_some_and(|wait| !wait.is_zero())
    }

    /// The same failure, as one that is worth another try.
    pub(super) fn made_temporary(self) -> Self {
        Self { wait: Some(self.wait.unwrap_or_default()), ..self }
    }
}

impl From<ureq::Error> for Setback {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error as E;
        match error {
            // That kind is how rustls reports a bad certificate, or a server that has no TLS.
            E::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
                Self::permanent(format!("TLS failed: {error}"))
            }
            E::Io(error) => Self::temporary(error.to_string()),
            E::Timeout(_) | E::ConnectionFailed => Self::temporary(error.to_string()),
            E::BadUri(_) | E::Http(_) => Self::permanent("the URL is not valid"),
            E::Protocol(_) => Self::permanent("the server's reply is not valid HTTP"),
            other => Self::permanent(other.to_string()),
        }
    }
}

impl From<Setback> for io::Error {
    /// The kind is always `Other`: `UnexpectedEof` or `Interrupted` would mislead a caller.
    fn from(setback: Setback) -> Self {
        Self::other(setback.message)
    }
}

/// Calls `attempt` until it works, fails for good, or has had its five tries.
pub(super) fn retry<T>(mut attempt: impl FnMut() -> Result<T, Setback>) -> Result<T, Setback> {
    for pause in BACKOFF.map(Duration::from_millis) {
        match attempt() {
            Err(Setback { wait: Some(wait), .. }) => thread::sleep(pause.max(wait)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// A `Retry-After` field is a number of seconds or a date: RFC 9110, section 10.2.3.
fn delay(field: &str, now: Timestamp) -> Option<Duration> {
    field.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(field).ok()?;
        u64::try_from(date.as_second() - now.as_second()).map(Duration::from_secs).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2026-12-25T10:00:00Z".parse().unwrap();
        for (field, seconds) in [
            ("6", Some(6)),
            ("Fri, 25 Dec 2026 10:00:42 GMT", Some(42)),
            ("Fri, 25 Dec 2026 09:00:00 GMT", None),
            ("-1", None),
            ("soon", None),
        ] {
            assert_eq!(delay(field, now), seconds.map(Duration::from_secs), "{field}");
        }
    }
}
