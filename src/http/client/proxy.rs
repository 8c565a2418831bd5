//! Which proxy the environment names for a URL.
//!
//! ureq has rules of its own, but they differ from curl's, which are the ones that people know. It
//! also connects directly when it can't use a proxy, and that may be the one thing that the user
//! wanted to prevent.

use std::net::IpAddr;

use ureq::{Proxy, ProxyProtocol};

use super::retry::RequestError;
use super::url::Url;

/// The proxy for `url`, or `None` to connect directly. `variable` looks in the environment.
pub(super) fn choose(
    url: &Url,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, RequestError> {
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, variable(name).filter(|v| !v.is_empty())?)))
    };
    let host = url.host().trim_end_matches('.').to_ascii_lowercase();
    let exempt = first_set(&["no_proxy", "NO_PROXY"]).unwrap_or_default().1.to_ascii_lowercase();
    if is_loopback(&host) || exempt.split([',', ' ', '\t']).any(|entry| covers(entry, &host)) {
        return Ok(None);
    }

    let for_scheme: &[_] = if url.is_https() {
        &["https_proxy", "HTTPS_PROXY"]
    } else if variable("REQUEST_METHOD").is_some() {
        // In a CGI program, `HTTP_PROXY` is whatever a visitor sent in a `Proxy` field.
        &["http_proxy"]
    } else {
        &["http_proxy", "HTTP_PROXY"]
    };
    let Some((name, value)) = first_set(&[for_scheme, &["all_proxy", "ALL_PROXY"]].concat()) else {
        return Ok(None);
    };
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
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback())
}

/// Whether an entry of `NO_PROXY` covers a host. A name covers its subdomains too.
fn covers(entry: &str, host: &str) -> bool {
    if entry == "*" {
        return true;
    }
    if let Ok(address) = host.parse() {
        return is_in_network(address, entry).unwrap_or(false);
    }
    let domain = entry.trim_start_matches("*.").trim_matches('.');
    !domain.is_empty()
        && host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// `None` unless `network` is an address of the same family, with or without a prefix length.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let (base, prefix) = network.split_once('/').unzip();
    let base = base.unwrap_or(network).trim_matches(['[', ']']).parse().ok()?;
    let (common_bits, all_bits) = match (address, base) {
        (IpAddr::V4(a), IpAddr::V4(b)) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(a), IpAddr::V6(b)) => ((a.to_bits() ^ b.to_bits()).leading_zeros(), 128),
        _ => return None,
    };
    Some(common_bits >= prefix.map_or(Ok(all_bits), str::parse).ok()?)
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
            ("192.0.2.7", "192.0.2.7", true),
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
