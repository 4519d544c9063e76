//! Accepts connections. Unlike `axum::serve`, it keeps idle ones from using up the descriptors that engines need.

use std::convert::Infallible;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

/// Further ones wait in the kernel's queue.
const MAX_OPEN: usize = 256;
/// A connection is closed if the head of its next request has not come by then.
const HEAD_TIME: Duration = Duration::from_secs(30);

pub async fn accept(mut listener: TcpListener, router: Router) -> Infallible {
    static OPEN: Semaphore = Semaphore::const_new(MAX_OPEN);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME);
    loop {
        let place = OPEN.acquire().await;
        let (stream, _) = Listener::accept(&mut listener).await;
        let _ = stream.set_nodelay(true);
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            // A client that breaks off has harmed only itself.
            let _ = connection.await;
            drop(place);
        });
    }
}
