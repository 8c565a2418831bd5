//! Which proxy the environment names for a URL.
//!
//! ureq has rules of its own, but they differ from curl's, which are the ones that people know. It
//! also connects directly when it can't use a proxy, and that may be the one thing that the user
//! wanted to prevent.

use std::net::IpAddr;

use hyper_util::client::proxy::matcher::Matcher;
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use super::retry::RequestError;
use super::url::Url;

/// The proxy for `url`, or `None` to connect directly. `variable` looks in the environment.
pub(super) fn choose(
    url: &Url,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, RequestError> {
    let first_set = |names: &[&'static str]| {
        let mut set = names.iter().filter_map(|&name| Some((name, variable(name)?)));
        set.find(|(_, value)| !value.is_empty())
    };
    let names: &[_] = if url.is_https() {
        &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]
    } else if variable("REQUEST_METHOD").is_some() {
        // In a CGI program, `HTTP_PROXY` is whatever a visitor sent in a `Proxy` field.
        &["http_proxy", "all_proxy", "ALL_PROXY"]
    } else {
        &["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"]
    };
    let Some((name, value)) = first_set(names) else { return Ok(None) };
    let (_, no_proxy) = first_set(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    if is_loopback(url.host()) || is_exempt(url, &no_proxy) {
        return Ok(None);
    }
    // The value may hold a password, so it is not shown.
    match Proxy::new(value.trim()) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            Ok(Some(proxy))
        }
        Ok(_) => Err(RequestError::permanent(format!(
            "{name} names a SOCKS proxy, and only HTTP and HTTPS proxies can be used"
        ))),
        Err(_) => Err(RequestError::permanent(format!("{name} is not the URL of a proxy"))),
    }
}

/// A proxy would take such a host for its own machine.
fn is_loopback(host: &str) -> bool {
    match host.parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => host.trim_end_matches('.') == "localhost",
    }
}

/// Whether the list in `NO_PROXY` covers a URL's host.
fn is_exempt(url: &Url, no_proxy: &str) -> bool {
    // `Matcher` knows only commas, and no `*.` before a name, dot after it or brackets round an
    // address. Its `*` doesn't cover addresses.
    let entries: Vec<_> = no_proxy
        .split([',', ' ', '\t'])
        .map(|entry| entry.trim_start_matches("*.").trim_matches(['.', '[', ']']))
        .collect();
    if entries.contains(&"*") {
        return true;
    }
    let host = url.uri.host().unwrap_or_default().trim_end_matches('.');
    let Ok(target) = Uri::try_from(format!("http://{host}")) else { return false };
    // It isn't given the real proxy, since it would go direct if that weren't valid.
    let matcher = Matcher::builder().http("proxy").no(entries.join(",")).build_lossy();
    matcher.intercept(&target).is_none()
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    /// The proxy's host, "direct" or the message, under variables written as `NAME=VALUE;...`.
    fn route(url: &str, environment: &str) -> String {
        let variable = |name: &str| {
            let mut pairs = environment.split(';').filter_map(|pair| pair.split_once('='));
            pairs.find(|pair| pair.0 == name).map(|pair| pair.1.into())
        };
        match choose(&Url::parse(url.as_bytes()).unwrap(), variable) {
            Ok(proxy) => proxy.map_or("direct".into(), |proxy| proxy.host().into()),
            Err(error) => io::Error::from(error).to_string(),
        }
    }

    #[test]
    fn each_scheme_has_its_own_variable() {
        for (url, environment, expected) in [
            ("http://a.test", "HTTPS_PROXY=s", "direct"),
            ("https://a.test", "http_proxy=h", "direct"),
            ("https://a.test", "ALL_PROXY=all;HTTPS_PROXY=http://s:3128", "s"),
            ("https://a.test", "HTTPS_PROXY=upper;https_proxy=lower", "lower"),
            ("http://a.test", "ALL_PROXY=all;HTTPS_PROXY=s;http_proxy=", "all"),
            ("http://a.test", "HTTP_PROXY=h", "h"),
            ("http://a.test", "HTTP_PROXY=h;REQUEST_METHOD=GET", "direct"),
            ("http://LOCALHOST:1", "ALL_PROXY=all", "direct"),
            ("http://[::1]:1", "ALL_PROXY=socks5://all", "direct"),
        ] {
            assert_eq!(route(url, environment), expected, "{url} {environment}");
        }
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_refused() {
        for (value, message) in [
            ("socks5://me:secret@p:1080", "ALL_PROXY names a SOCKS proxy"),
            ("socks4a://p", "ALL_PROXY names a SOCKS proxy"),
            ("gopher://me:secret@p", "ALL_PROXY is not the URL of a proxy"),
            ("http://my proxy", "ALL_PROXY is not the URL of a proxy"),
        ] {
            let outcome = route("https://a.test", &format!("ALL_PROXY={value}"));
            assert!(outcome.starts_with(message) && !outcome.contains("secret"), "{outcome}");
        }
    }

    #[test]
    fn no_proxy_covers_subdomains_and_networks() {
        for (host, list, is_direct) in [
            ("a.test", "*", true),
            ("a.test", "b.test, A.test", true),
            ("deep.sub.a.test", "a.test", true),
            ("a.test.", ".a.test", true),
            ("sub.a.test", "*.a.test", true),
            ("banana.test", "a.test", false),
            ("a.test", "sub.a.test,,.", false),
            ("192.0.2.7", "*", true),
            ("192.0.2.7", "a.test 192.0.2.7", true),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.7", "192.0.2.128/25,2.7,192.0.2.7/33", false),
            ("[2001:db8::1]", "2001:db8::/32", true),
            ("[2001:db8::1]", "2001:db8::2", false),
        ] {
            let outcome = route(&format!("http://{host}"), &format!("ALL_PROXY=p;NO_PROXY={list}"));
            assert_eq!(outcome == "direct", is_direct, "{host} {list}");
        }
    }
}
