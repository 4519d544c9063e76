//! One campaign on many machines: the server's side of it in `hub`, and a worker's in `worker`.

mod hub;
mod intake;
mod permit;
mod shift;
mod worker;

pub use espalier_campaign::{WorkerState, WorkerStatus};
pub use espalier_fleet::{Broker, BrokerOptions};
pub use espalier_store::Worker;

pub(crate) use self::hub::Hub;
pub use self::worker::{WorkRequest, work};
use crate::access::Capability;
use crate::{Result, Scope, campaigns};

pub fn workers(scope: &Scope) -> Result<Vec<Worker>> {
    let mut workers = campaigns::open_existing(scope)?.campaign(&scope.campaign).workers()?;
    // A reason may name files of the worker, or quote a finding.
    for reason in workers.iter_mut().filter_map(|worker| worker.status.reason.as_mut()) {
        if !scope.allows(Capability::Manage) {
            *reason = "a key with the capability `manage` can read why".into();
        }
    }
    Ok(workers)
}
