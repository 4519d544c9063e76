//! `espalier serve` and `fuzz --serve`. `docs/server.md` is their manual.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use espalier_server::{PublicUrl, Server};
use espalier_service::access::{Grant, Role};
use espalier_service::api::Api;
use espalier_service::campaigns::Manager;
use espalier_service::fleet::Broker;
use espalier_service::fuzz::{FuzzRequest, Fuzzed, StopReason, Update};
use espalier_service::keys;
use serde::Serialize;

use crate::display::{self, Show};
use crate::{Handler, interrupt};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7357";

#[derive(Args)]
#[group(id = "server")]
pub struct ServeArguments {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: SocketAddr,
    /// The URL at which users reach the server, if it has a name or stands behind a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// A folder that holds an engine's source, to show coverage in; it can be repeated
    #[arg(long = "source", value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// How many jobs its campaigns and experiments may run together [default: one for each core]
    #[arg(long, value_name = "N")]
    cores: Option<NonZeroUsize>,
}

#[derive(Serialize)]
pub struct Listening {
    url: String,
    /// An admin's key, on the workspace's first start.
    key: Option<String>,
}

impl Show for Listening {
    fn show(&self) -> String {
        String::new()
    }
}

/// A server that has its address, and does not answer yet.
struct Ready {
    server: Server,
    api: Arc<Api>,
}

impl Handler {
    pub fn serve(&self, arguments: ServeArguments, broker: Option<Broker>, jobs: Option<u32>) -> Result<ExitCode> {
        let stop = interrupt::flag()?;
        let (ready, listening) = self.listen(arguments, broker, jobs)?;
        self.show(listening)?;
        ready.api.manager.resume()?;
        ready.serve(stop).and(Ok(ExitCode::SUCCESS))
    }

    /// The server ends with the run. After a pause from the panel it stays, until `stop` is raised.
    pub fn fuzz_and_serve(
        &self,
        arguments: ServeArguments,
        request: &FuzzRequest,
        stop: &AtomicBool,
        report: &mut dyn FnMut(Update),
    ) -> Result<Fuzzed> {
        let (ready, _) =
            self.listen(arguments, request.broker.clone(), request.jobs.filter(|&jobs| jobs == 0).and(Some(0)))?;
        let (manager, done) = (ready.api.manager.clone(), Arc::new(AtomicBool::new(false)));
        let server = thread::spawn({
            let done = done.clone();
            move || ready.serve(&done)
        });
        let fuzzed = manager.fuzz(&self.scope.campaign, request, stop, report);
        if let Ok(Fuzzed { stopped: StopReason::Paused, .. }) = fuzzed {
            display::note("The run was paused through the server, which goes on until Ctrl-C");
            while !stop.load(Relaxed) && !server.is_finished() {
                thread::sleep(Duration::from_millis(100));
            }
        }
        done.store(true, Relaxed);
        server.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(fuzzed?)
    }

    fn listen(
        &self,
        ServeArguments { listen, public_url, sources, cores }: ServeArguments,
        broker: Option<Broker>,
        jobs: Option<u32>,
    ) -> Result<(Ready, Listening)> {
        for folder in &sources {
            ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        }
        let server = Server::bind(listen, public_url.clone(), display::note)
            .with_context(|| format!("cannot listen on {listen}; --listen takes another address"))?;
        let manager =
            Manager::new(self.scope.workspace.clone(), cores, false).telling(display::note).with_fleet(broker, jobs);
        let api = Arc::new(Api::open(&self.scope.workspace, sources, manager)?);

        let url = format!("http://{}", server.address());
        display::note(&format!("Listening on {url}"));
        if !listen.ip().is_loopback() {
            display::note(
                "warning: keys and findings cross the network in the clear; use a proxy with TLS or a tunnel",
            );
        }
        let key = self.first_key()?;
        display::note(&match &key {
            Some(key) => format!("Sign in at {}/#key={key}", public_url.as_ref().map_or(&url, |url| &url.origin)),
            None => "Sign in with your key; `espalier key create USER` issues one".into(),
        });
        Ok((Ready { server, api }, Listening { url, key }))
    }

    fn first_key(&self) -> Result<Option<String>> {
        if !keys::list(&self.scope, None)?.is_empty() {
            return Ok(None);
        }
        let grant = Grant { role: Role::Admin, capabilities: None, campaigns: None };
        Ok(Some(self.issue("admin", "first start", grant)?.key))
    }
}

impl Ready {
    /// Returns when all that its campaigns have found is saved.
    fn serve(self, stop: &AtomicBool) -> Result<()> {
        let served = self.server.serve(self.api.clone(), espalier_agent::mcp::router(self.api.clone()), stop);
        self.api.manager.shut_down();
        served.context("the server failed")
    }
}
