//! `espalier worker`, `espalier workers` and the options of NATS. `docs/fleet.md` is their manual.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use espalier_service::fleet::{self, Broker, BrokerOptions, WorkRequest, Worker, WorkerState, WorkerStatus};

use crate::arguments::EngineArguments;
use crate::display::{self, Show};
use crate::{Handler, interrupt};

#[derive(Args)]
#[command(next_help_heading = "Many machines")]
pub struct NatsArguments {
    /// The broker on which a campaign meets its workers, as in nats://HOST or tls://USER@HOST:PORT; a secret is read
    /// from NATS_PASSWORD or NATS_TOKEN
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// Sign in with this .creds file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_credentials: Option<PathBuf>,
    /// Require TLS, and trust the authorities in this PEM file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// Require TLS, and show this client certificate
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl NatsArguments {
    pub fn connect(self) -> Result<Option<Broker>> {
        let Some(url) = self.nats else { return Ok(None) };
        let options = BrokerOptions {
            url,
            password: env::var("NATS_PASSWORD").ok(),
            token: env::var("NATS_TOKEN").ok(),
            credentials: self.nats_credentials,
            authorities: self.nats_ca,
            identity: self.nats_cert.zip(self.nats_key),
        };
        Ok(Some(Broker::connect(&options, display::note)?))
    }
}

#[derive(Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct WorkerArguments {
    #[command(flatten)]
    engine: EngineArguments,
    /// How many engines run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// What the server calls this worker [default: the machine's name]
    #[arg(long)]
    name: Option<String>,
    /// Let the configuration give the engine this flag, which its profile does not list; it can be repeated
    #[arg(long = "allow-flag", value_name = "FLAG", allow_hyphen_values = true)]
    allowed_flags: Vec<String>,
    #[command(flatten)]
    nats: NatsArguments,
}

impl Handler {
    pub fn worker(&self, arguments: WorkerArguments) -> Result<ExitCode> {
        let WorkerArguments { engine, jobs, name, allowed_flags, nats } = arguments;
        let (stop, broker) = (interrupt::flag()?, nats.connect()?.expect("clap requires it"));
        let request = WorkRequest { broker, name, engine: engine.into(), jobs, allowed_flags };
        let mut report =
            |status: &WorkerStatus| display::note(&format!("{}: {}", self.scope.campaign, standing(status)));
        self.show(fleet::work(&self.scope, &request, stop, &mut report)?)
    }
}

fn standing(status: &WorkerStatus) -> String {
    let state = match (status.state, status.revision) {
        (WorkerState::Fuzzing, Some(revision)) => format!("fuzzing under revision {revision}"),
        (state, _) => format!("{state:?}").to_lowercase(),
    };
    status.reason.as_ref().map_or(state.clone(), |reason| format!("{state}; {reason}"))
}

impl Show for WorkerStatus {
    fn show(&self) -> String {
        format!("Executions: {}\nBatches that wait in the spool: {}", self.executions, self.spooled)
    }
}

impl Show for Vec<Worker> {
    fn show(&self) -> String {
        let line = |Worker { status, .. }: &Worker| {
            format!("{} ({:.0} a second): {}", status.name, status.speed, standing(status)).replace('\n', " ")
        };
        match self.is_empty() {
            true => "No worker has reported; `espalier worker --nats URL` starts one".into(),
            false => self.iter().map(line).collect::<Vec<_>>().join("\n"),
        }
    }
}
