//! Espalier's REST API and its panel: a thin face of `espalier_service::api`.

mod connections;
mod events;
mod guard;
mod metrics;
mod openapi;
mod panel;
mod problem;
mod rest;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;
use espalier_service::api::Api;

pub use self::guard::PublicUrl;
use self::guard::Site;
pub use self::openapi::openapi;

/// Operations block, and run on these. The rest of the server only moves bytes.
const BLOCKING_THREADS: usize = 128;
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// How long operations may take to finish when the server stops.
const LAST_CALLS: Duration = Duration::from_secs(5);

pub struct Server {
    listener: TcpListener,
    site: Site,
}

impl Server {
    /// `report` is told of each failure whose cause a client does not get to see.
    pub fn bind(address: SocketAddr, public_url: Option<PublicUrl>, report: fn(&str)) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self { site: Site { address: listener.local_addr()?, public_url, report }, listener })
    }

    /// Where it listens, with the port that it was given.
    pub fn address(&self) -> SocketAddr {
        self.site.address
    }

    /// Serves until `stop` is raised. The routes of `extra` get the same checks as the API's, and find the caller's
    /// [`Key`](espalier_service::keys::Key) in a request's extensions.
    pub fn serve(self, api: Arc<Api>, extra: Router, stop: &AtomicBool) -> io::Result<()> {
        let router = rest::router(api.clone())
            .merge(extra)
            .route_layer(from_fn_with_state(api, guard::require_key))
            .fallback(panel::serve)
            .layer(from_fn_with_state(Arc::new(self.site), guard::check_site));
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .max_blocking_threads(BLOCKING_THREADS)
            .enable_all()
            .build()?;
        let served = runtime.block_on(async {
            tokio::spawn(connections::accept(tokio::net::TcpListener::from_std(self.listener)?, router));
            while !stop.load(Ordering::Relaxed) {
                tokio::time::sleep(STOP_CHECK_INTERVAL).await;
            }
            Ok(())
        });
        runtime.shutdown_timeout(LAST_CALLS);
        served
    }
}
