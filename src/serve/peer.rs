//! Which user a connection comes from, according to Linux's tables of TCP sockets.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

const IPV4_TABLE: &str = "/proc/net/tcp";
const IPV6_TABLE: &str = "/proc/net/tcp6";

/// The user whose socket at `client` is connected to `server`, both of which are IPv4 addresses.
/// `None` if no program has it open.
pub(super) fn user(client: SocketAddr, server: SocketAddr) -> io::Result<Option<u32>> {
    if let Some(user) = find(IPV4_TABLE, client, server)? {
        return Ok(Some(user));
    }
    // Some programs, Java's among them, reach an IPv4 address through an IPv6 socket.
    match find(IPV6_TABLE, as_ipv6(client), as_ipv6(server)) {
        Ok(None) => {}
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        found => return found,
    }
    // Some imitations of Linux have empty tables, which lack even the server's listening socket.
    match find(IPV4_TABLE, server, (Ipv4Addr::UNSPECIFIED, 0).into())? {
        Some(_) => Ok(None),
        None => Err(io::Error::other("it doesn't list this program's sockets")),
    }
}

fn as_ipv6(address: SocketAddr) -> SocketAddr {
    match address {
        SocketAddr::V4(address) => (address.ip().to_ipv6_mapped(), address.port()).into(),
        SocketAddr::V6(_) => address,
    }
}

fn find(table: &str, client: SocketAddr, server: SocketAddr) -> io::Result<Option<u32>> {
    let addresses = format!(": {} {} ", as_in_table(client), as_in_table(server));
    for line in BufReader::new(File::open(table)?).lines() {
        let line = line?;
        let Some((_, rest)) = line.split_once(&addresses) else { continue };
        let fields: Vec<_> = rest.split_whitespace().collect();
        // A socket that has been closed has inode 0, and is listed as root's.
        if let [_state, _queues, _timer, _retransmits, user, _timeout, inode, ..] = fields[..]
            && inode != "0"
        {
            return Ok(user.parse().ok());
        }
    }
    Ok(None)
}

/// The tables write an address in hex, as 32-bit words in the machine's byte order.
fn as_in_table(address: SocketAddr) -> String {
    let octets = match address.ip() {
        IpAddr::V4(ip) => ip.octets().to_vec(),
        IpAddr::V6(ip) => ip.octets().to_vec(),
    };
    let (words, _) = octets.as_chunks();
    let ip: String =
        words.iter().map(|&word| format!("{:08X}", u32::from_ne_bytes(word))).collect();
    format!("{ip}:{:04X}", address.port())
}
