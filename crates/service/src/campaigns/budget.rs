//! Which work holds a server's cores, and how it is told to give them back.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A job counts as one core.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Cores {
    pub budget: u32,
    pub used: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    Campaign(String),
    Experiment(String, u32),
}

struct Claim {
    cores: u32,
    stop: Arc<AtomicBool>,
}

pub struct Budget {
    cores: u32,
    claims: Mutex<HashMap<Work, Claim>>,
    released: Condvar,
}

/// Gives its cores back when it is dropped.
pub struct Lease {
    budget: Arc<Budget>,
    work: Work,
    pub stop: Arc<AtomicBool>,
}

impl Budget {
    pub fn new(cores: u32) -> Arc<Self> {
        Arc::new(Self { cores, claims: Mutex::default(), released: Condvar::new() })
    }

    pub fn cores(&self) -> Cores {
        Cores { budget: self.cores, used: self.claims().values().map(|claim| claim.cores).sum() }
    }

    pub fn held_by(&self, work: &Work) -> Option<u32> {
        self.claims().get(work).map(|claim| claim.cores)
    }

    /// `own` are the cores that the same work holds already.
    pub fn require(&self, cores: u32, own: u32) -> Result<()> {
        let Cores { budget, used } = self.cores();
        let free = budget.saturating_sub(used.saturating_sub(own));
        if cores <= free {
            return Ok(());
        }
        Err(Error::Conflict(format!(
            "this needs {cores} of the server's {budget} cores, and {free} are free; \
             pause a campaign, use fewer jobs, or start the server with more --cores"
        )))
    }

    pub fn claim(self: &Arc<Self>, work: Work, cores: u32) -> Lease {
        let stop = Arc::<AtomicBool>::default();
        self.claims().insert(work.clone(), Claim { cores, stop: stop.clone() });
        Lease { budget: self.clone(), work, stop }
    }

    /// Returns when all such work has ended.
    pub fn stop(&self, such: impl Fn(&Work) -> bool) {
        let claims = self.claims();
        claims.iter().filter(|(work, _)| such(work)).for_each(|(_, claim)| claim.stop.store(true, Ordering::Relaxed));
        drop(self.released.wait_while(claims, |claims| claims.keys().any(&such)));
    }

    fn claims(&self) -> MutexGuard<'_, HashMap<Work, Claim>> {
        self.claims.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.claims().remove(&self.work);
        self.budget.released.notify_all();
    }
}
