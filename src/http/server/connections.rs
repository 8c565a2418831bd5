//! Accepting clients, and keeping their number within bounds.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, body::Incoming};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

use super::blocks::{Blocks, CHUNK};
use super::reply;
use super::site::Site;
use crate::sync::lock;

const MAX_CONNECTIONS: usize = 128;
const MAX_HEAD_BYTES: usize = 16 * 1024;
/// How long a connection may take to send a request, or stay idle between two.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) async fn accept(listener: TcpListener, site: Site) {
    let (site, blocks) = (Arc::new(site), Arc::new(Blocks::new()));
    let mut connections: Vec<(JoinHandle<()>, Activity)> = Vec::new();
    loop {
        let Ok((stream, client)) = listener.accept().await else {
            // Out of descriptors, or reset before it was accepted: both pass.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        if let Some(admits) = &site.admits
            && !stream.local_addr().is_ok_and(|server| admits(client, server))
        {
            continue;
        }
        // A paused player holds its connection for hours, and few reconnect. So a reply never
        // times out; it is dropped only to make room.
        connections.retain(|(task, _)| !task.is_finished());
        if connections.len() == MAX_CONNECTIONS {
            connections.sort_by_cached_key(|(_, activity)| activity.last());
            let (idlest, _) = connections.remove(0);
            idlest.abort();
            // Its descriptor is free only once the task has gone.
            _ = idlest.await;
        }
        let activity = Activity::default();
        let task = converse(stream, Arc::clone(&site), Arc::clone(&blocks), activity.clone());
        connections.push((tokio::spawn(task), activity));
    }
}

/// When a connection last asked for or took plaintext. Those that never have are the first to go.
#[derive(Clone, Default)]
struct Activity(Arc<Mutex<Option<Instant>>>);

impl Activity {
    fn touch(&self) {
        *lock(&self.0) = Some(Instant::now());
    }

    fn last(&self) -> Option<Instant> {
        *lock(&self.0)
    }
}

async fn converse(stream: TcpStream, site: Arc<Site>, blocks: Arc<Blocks>, activity: Activity) {
    let Ok(local) = stream.local_addr() else { return };
    _ = stream.set_nodelay(true);
    let service = service_fn(|request: Request<Incoming>| {
        let (site, blocks, activity) = (Arc::clone(&site), Arc::clone(&blocks), activity.clone());
        async move {
            let admitted = match reply::admit(&site, request.into_parts().0, local.ip()) {
                Ok(admitted) => admitted,
                Err(status) => return reply::refusal(status),
            };
            activity.touch();
            let mut response = reply::answer(admitted, site, blocks).await?;
            response.body_mut().on_progress = Some(Box::new(move || activity.touch()));
            Ok(response)
        }
    });
    // Players seek by resetting the connection, so how one ends is of no interest.
    _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_header_size(MAX_HEAD_BYTES)
        .max_buf_size(CHUNK)
        .half_close(true)
        .title_case_headers(true)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
