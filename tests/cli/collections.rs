//! `serve` and `play` with folders, archives and damaged files.

mod limits;
mod playing;
mod real_programs;
mod salvage;
mod serving;

use std::io::{BufRead, BufReader};

use crate::sandbox::*;
use crate::web::{Reply, Served};

/// Makes the folder `show`, in which each file holds its own name, and encrypts it in place.
fn show(names: &[&str]) -> Sandbox {
    let t = Sandbox::new();
    for name in names {
        std::fs::create_dir_all(t.path("plain").join(name).parent().unwrap()).unwrap();
        t.write(format!("plain/{name}"), name);
    }
    t.sh("cp -r plain show && xtink encrypt --no-sync -k key -o show.tar.xtk plain").ok();
    t.sh(
        "find show -type f -exec sh -c 'xtink encrypt --no-sync -k key \"$@\" && rm \"$@\"' - {} +",
    )
    .ok();
    t
}

/// Starts a command line that ends in `xtink serve`, and waits for its first URL.
fn start(t: &Sandbox, line: &str) -> Served {
    let mut child = t.spawn(line);
    let url = BufReader::new(child.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    served_at(child, url)
}

fn served_at(child: Running, url: String) -> Served {
    let rest = url.strip_prefix("http://").unwrap();
    let (address, path) = rest.split_at(rest.find('/').unwrap());
    Served { child, address: address.into(), path: path.into(), url }
}

/// Asks for a path under a served URL.
fn get(served: &Served, path: &str) -> Reply {
    Reply::read(
        served.send(&format!("GET {}{path} HTTP/1.1\nHost: {}\n", served.path, served.address)),
    )
}

fn text(served: &Served, path: &str) -> String {
    let reply = get(served, path);
    assert_eq!(reply.status(), 200, "{path}");
    String::from_utf8(reply.body).unwrap()
}

/// Stops a server, and returns all that it wrote to stderr.
fn messages(mut served: Served) -> String {
    served.child.0.kill().unwrap();
    std::io::read_to_string(served.child.0.stderr.take().unwrap()).unwrap()
}
