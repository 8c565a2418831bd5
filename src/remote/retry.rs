//! Why a request failed, and when to try again.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{io, thread};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::{HeaderMap, StatusCode, header};

/// The pauses, in milliseconds, before each new try. Any further tries repeat the last.
const BACKOFF: [u64; 4] = [100, 400, 1000, 2500];
/// How long a failed request is tried again, if the one before it worked.
const RETRY_TIME: Duration = Duration::from_secs(60);
/// The longest `Retry-After` that is waited for.
const MAX_WAIT: Duration = Duration::from_secs(60);

/// Retries that take less than this aren't worth a message.
const NOTICEABLE_DELAY: Duration = Duration::from_secs(1);

/// Is told why a read is being held up by retries.
pub(super) type OnDelay = dyn Fn(&str) + Send + Sync;

/// A failed request. No message holds the URL, whose query may be a credential.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct RequestError {
    pub message: String,
    /// `Other`, unless a store has said that an object is absent or present, or that it lacks a
    /// feature. Any other kind, such as `UnexpectedEof` or `Interrupted`, would mislead a caller.
    pub kind: io::ErrorKind,
    /// How long the server asks to be left alone. `None` if another try would fail in the same way.
    wait: Option<Duration>,
}

impl RequestError {
    pub(super) fn permanent(message: impl Into<String>) -> Self {
        Self { message: message.into(), kind: io::ErrorKind::Other, wait: None }
    }

    pub(super) fn temporary(message: impl Into<String>) -> Self {
        Self::permanent(message).made_temporary()
    }

    /// For a refusal by a store that a caller can act on.
    #[cfg(feature = "s3")]
    pub(super) fn answer(kind: io::ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, ..Self::permanent(message) }
    }

    /// For a reply whose status is an error.
    pub(super) fn refusal(message: String, status: StatusCode, headers: &HeaderMap) -> Self {
        // The last five are Cloudflare's, for a server behind it that is down or slow.
        if !matches!(status.as_u16(), 408 | 429 | 500 | 502..=504 | 520..=524) {
            return Self::permanent(message);
        }
        let retry_after = headers.get(header::RETRY_AFTER).and_then(|field| field.to_str().ok());
        let wait = retry_after.and_then(|field| delay(field, Timestamp::now())).unwrap_or_default();
        if wait > MAX_WAIT {
            let asked = wait.as_secs();
            let limit = MAX_WAIT.as_secs();
            return Self::permanent(format!(
                "{message}, and asks for a wait of {asked} seconds, which is over the limit of {limit}"
            ));
        }
        Self { wait: Some(wait), ..Self::permanent(message) }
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

impl From<ureq::Error> for RequestError {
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

impl From<RequestError> for io::Error {
    fn from(error: RequestError) -> Self {
        Self::new(error.kind, error.message)
    }
}

/// How long the requests to one server are tried again: for a minute while it has been working, and
/// otherwise for seconds, so that a wrong address or a long outage fails soon.
#[derive(Default)]
pub(super) struct Retries {
    has_worked: AtomicBool,
    pub on_delay: OnceLock<Box<OnDelay>>,
}

impl Retries {
    /// Calls `attempt`, with the number of earlier failures, until it works or fails for good.
    pub(super) fn run<T>(
        &self,
        attempt: impl FnMut(usize) -> Result<T, RequestError>,
    ) -> Result<T, RequestError> {
        let outcome = if self.has_worked.load(Relaxed) {
            retry(RETRY_TIME, self.on_delay.get().map(Box::as_ref), attempt)
        } else {
            retry(Duration::ZERO, None, attempt)
        };
        let has_answered = match &outcome {
            Ok(_) => true,
            Err(error) => error.kind != io::ErrorKind::Other,
        };
        self.has_worked.store(has_answered, Relaxed);
        outcome
    }
}

/// Calls `attempt`, with the number of earlier failures, until it works or fails for good. It gives
/// up once there have been five tries and `limit` has passed.
///
/// `on_delay` is given the cause of the first failure that comes late enough to be noticed.
fn retry<T>(
    limit: Duration,
    mut on_delay: Option<&OnDelay>,
    mut attempt: impl FnMut(usize) -> Result<T, RequestError>,
) -> Result<T, RequestError> {
    let start = Instant::now();
    let mut failures = 0;
    loop {
        let outcome = attempt(failures);
        let Err(RequestError { wait: Some(wait), message, .. }) = &outcome else { return outcome };
        let Some(pause) = pause(failures, start.elapsed(), limit) else { return outcome };
        let pause = pause.max(*wait);
        if start.elapsed() + pause >= NOTICEABLE_DELAY
            && let Some(on_delay) = on_delay.take()
        {
            on_delay(message);
        }
        thread::sleep(pause);
        failures += 1;
    }
}

/// The pause before the next try, or `None` if there should be none.
fn pause(failures: usize, elapsed: Duration, limit: Duration) -> Option<Duration> {
    if failures >= BACKOFF.len() && elapsed >= limit {
        return None;
    }
    Some(Duration::from_millis(BACKOFF[failures.min(BACKOFF.len() - 1)]))
}

/// A `Retry-After` field is a number of seconds or a date: RFC 9110, section 10.2.3.
fn delay(field: &str, now: Timestamp) -> Option<Duration> {
    if let Ok(seconds) = field.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = DateTimeParser::new().parse_timestamp(field).ok()?;
    let seconds = (date.as_second() - now.as_second()).try_into().ok()?;
    Some(Duration::from_secs(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tries_go_on_until_both_the_pauses_and_the_time_are_used_up() {
        for (failures, seconds, limit, expected) in [
            (0, 0, 0, Some(100)),
            (3, 90, 60, Some(2500)),
            (4, 4, 0, None),
            (4, 4, 60, Some(2500)),
            (26, 59, 60, Some(2500)),
            (27, 61, 60, None),
        ] {
            let pause = pause(failures, Duration::from_secs(seconds), Duration::from_secs(limit));
            assert_eq!(pause, expected.map(Duration::from_millis), "{failures}");
        }
    }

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
