//! `s3://BUCKET/KEY`, against a real SeaweedFS behind a proxy that can fail on purpose.
//!
//! Every command gets its endpoint and its credentials from [`Store`], so none can reach another host.

mod credentials;
mod failures;
mod objects;
mod prefixes;
mod proxy;
mod rclone;
pub mod server;
mod vaults;

use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::proxy::Proxy;
use crate::sandbox::*;

/// A sandbox, a proxy, and a prefix in the shared bucket that no other test uses.
///
/// In a script, `$S` is that prefix as xtink names it, and `$R` as rclone does.
struct Store {
    sandbox: Sandbox,
    proxy: Proxy,
    /// `BUCKET/PREFIX`
    place: String,
    server: &'static str,
}

impl Store {
    fn new() -> Self {
        Self::on(server::seaweedfs())
    }

    /// `server` is an address on loopback.
    fn on(server: &'static str) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let place = format!("{}/{}", server::BUCKET, COUNT.fetch_add(1, Relaxed));
        Self { sandbox: Sandbox::with_file(), proxy: Proxy::start(server), place, server }
    }

    fn script(&self, script: &str) -> String {
        let Self { place, server, .. } = self;
        format!(
            "export {} XTINK_KEY_FILE=key; S=s3://{place}
             R=':s3,provider=Other,env_auth,no_check_bucket,endpoint=\"http://{server}\":{place}'
             {script}",
            server::variables(&self.proxy.address)
        )
    }

    fn sh(&self, script: &str) -> Run {
        self.sandbox.sh(&self.script(script))
    }

    fn spawn(&self, line: &str) -> Running {
        self.write("script", self.script(&format!("exec {line}")));
        self.sandbox.spawn("sh script")
    }

    /// The keys under the prefix, as another client sees them, joined by spaces.
    fn keys(&self) -> String {
        let listed = self.sh("rclone -q lsf -R --files-only $R | sort").ok();
        listed.text().lines().collect::<Vec<_>>().join(" ")
    }

    /// How many multipart uploads under the prefix are neither complete nor aborted.
    fn unfinished_uploads(&self) -> usize {
        let (bucket, prefix) = self.place.split_once('/').unwrap();
        let uploads = server::request(self.server, "GET", &format!("{bucket}?uploads="));
        uploads.unwrap().matches(&format!("<Key>{prefix}/")).count()
    }
}

impl Deref for Store {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// Enough for an upload in two parts.
const LARGE: usize = 9 << 20;
