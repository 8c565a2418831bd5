//! What an error in a store's reply means.
//!
//! Only the code in a reply's body says that an object is absent. A bare 404 may come from a proxy,
//! or from a server that is no store at all.

use std::collections::HashMap;
use std::io::ErrorKind;

use jiff::fmt::rfc2822::DateTimeParser;
use jiff::{SignedDuration, Timestamp};
use ureq::http::response::Parts;
use ureq::http::{StatusCode, header};

use crate::remote::retry::RequestError;

/// A clock that is further off than this is the likely cause of a refusal. AWS allows 15 minutes.
const MAX_CLOCK_ERROR: SignedDuration = SignedDuration::from_mins(5);
/// How much of a store's own message is shown.
const MAX_MESSAGE: usize = 300;

/// Whether a body is an error. A store that has begun a reply with 200 may yet fail.
pub(super) fn is_error(body: &str) -> bool {
    fields(body).contains_key("Code")
}

/// Explains a reply that is an error. The store's words are left out if they hold the `token` that
/// the request had, which is the only secret that a store is ever sent.
pub(super) fn refusal(reply: &Parts, body: &str, token: Option<&str>) -> RequestError {
    let mut fields = fields(body);
    fields.retain(|_, text| token.is_none_or(|token| !text.contains(token)));
    let field = |name: &str| fields.get(name).map(|text| printable(text));
    let header = |name: &str| reply.headers.get(name)?.to_str().ok();
    let code = field("Code").unwrap_or_default();

    let is_unauthorized = matches!(reply.status.as_u16(), 400 | 401 | 403);
    let is_wrong_region = reply.status.is_redirection() || code == "AuthorizationHeaderMalformed";
    if code == "NoSuchKey" {
        return RequestError::answer(ErrorKind::NotFound, "there is no such object");
    } else if reply.status == StatusCode::PRECONDITION_FAILED {
        return RequestError::answer(ErrorKind::AlreadyExists, "already exists");
    } else if code == "NoSuchBucket" {
        return RequestError::permanent("there is no such bucket");
    } else if is_wrong_region
        && let Some(region) = header("x-amz-bucket-region").map(printable).or(field("Region"))
    {
        let message = format!("the bucket is in another region; set AWS_REGION={region}");
        return RequestError::permanent(message);
    } else if is_unauthorized && let Some(message) = header(header::DATE.as_str()).and_then(skew) {
        return RequestError::permanent(message);
    }

    let mut message = format!("the store answered {}", reply.status);
    if !code.is_empty() {
        message = format!("the store answered {} {code}", reply.status.as_u16());
    }
    if let Some(words) = field("Message").filter(|words| !words.is_empty()) {
        message += &format!(": {}", words.trim_end_matches('.'));
    }
    message += match code.as_str() {
        "InvalidAccessKeyId" => "; check AWS_ACCESS_KEY_ID and AWS_ENDPOINT_URL",
        "SignatureDoesNotMatch" => "; check AWS_SECRET_ACCESS_KEY",
        "ExpiredToken" | "InvalidToken" => "; renew AWS_SESSION_TOKEN and its keys",
        _ if is_wrong_region => "; check AWS_REGION and AWS_ENDPOINT_URL",
        _ => "",
    };

    // These pass, though their statuses don't say so.
    let is_temporary =
        matches!(code.as_str(), "RequestTimeout" | "ConditionalRequestConflict" | "BadDigest");
    if is_temporary || reply.status.is_success() {
        RequestError::temporary(message)
    } else if reply.status == StatusCode::NOT_IMPLEMENTED {
        RequestError::answer(ErrorKind::Unsupported, message)
    } else {
        RequestError::refusal(message, reply.status, &reply.headers)
    }
}

/// The elements just inside a document's root. There are none unless all of them are plain text.
fn fields(body: &str) -> HashMap<String, String> {
    quick_xml::de::from_str(body).unwrap_or_default()
}

fn printable(text: &str) -> String {
    text.chars().filter(|&c| c == ' ' || c.is_ascii_graphic()).take(MAX_MESSAGE).collect()
}

/// Says how far this machine's clock is from a reply's `Date`, if that is too far.
fn skew(date: &str) -> Option<String> {
    let error = Timestamp::now().duration_since(DateTimeParser::new().parse_timestamp(date).ok()?);
    if error.abs() <= MAX_CLOCK_ERROR {
        return None;
    }
    let direction = if error.is_positive() { "ahead of" } else { "behind" };
    let minutes = (error.abs().as_secs() + 30) / 60;
    Some(format!(
        "the store refuses requests, and this machine's clock is {minutes} minutes {direction} \
         the store's"
    ))
}

#[cfg(test)]
mod tests {
    use ureq::http::Response;

    use super::*;

    fn explain(status: u16, header: (&str, &str), inside: &str) -> RequestError {
        let reply = Response::builder().status(status).header(header.0, header.1);
        let (reply, ()) = reply.body(()).unwrap().into_parts();
        let body = format!("<?xml version=\"1.0\"?>\n<Error>{inside}</Error>");
        refusal(&reply, &body, Some("t0ken"))
    }

    #[test]
    fn only_a_missing_key_is_absent() {
        for (inside, kind) in [
            ("<Code>NoSuchKey</Code>", ErrorKind::NotFound),
            ("<Code>NoSuchBucket</Code>", ErrorKind::Other),
            ("<Code>NoSuchUpload</Code>", ErrorKind::Other),
            ("<Message>NoSuchKey</Message>", ErrorKind::Other),
            ("<h1>Not <b>Found", ErrorKind::Other),
        ] {
            assert_eq!(explain(404, ("a", "b"), inside).kind, kind, "{inside}");
        }
    }

    #[test]
    fn a_message_gives_the_cause_and_no_token() {
        let none = ("a", "b");
        let old = ("date", "Sat, 01 Jan 2000 00:00:00 GMT");
        let region = ("x-amz-bucket-region", "eu-west-1");
        let malformed = "<Code>AuthorizationHeaderMalformed</Code><Region>auto</Region>";
        let echo = "<Code>Odd</Code><Message>t0ken is odd</Message>";
        for (status, header, inside, ending, is_temporary) in [
            (301, region, "<Code>PermanentRedirect</Code>", "set AWS_REGION=eu-west-1", false),
            (400, none, malformed, "set AWS_REGION=auto", false),
            (403, region, "<Code>No</Code><Message>a &amp;\u{9b} b.</Message>", "No: a & b", false),
            (403, old, "<Code>AccessDenied</Code>", "minutes ahead of the store's", false),
            (400, none, echo, "the store answered 400 Odd", false),
            (503, old, "<Code>SlowDown</Code>", "the store answered 503 SlowDown", true),
            (400, none, "<Code>RequestTimeout</Code>", "400 RequestTimeout", true),
            (200, none, "<Code>InternalError</Code>", "200 InternalError", true),
        ] {
            let error = explain(status, header, inside);
            assert!(error.message.ends_with(ending), "{error}");
            assert_eq!(error.is_temporary(), is_temporary, "{error}");
        }
    }
}
