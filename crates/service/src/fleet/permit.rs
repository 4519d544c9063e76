//! Which flags another machine may have this one give to its engine. A flag can load code or write files.

use std::collections::BTreeSet;

use espalier_campaign::{Finding, Status};
use espalier_engine::Engine;
use espalier_generate::Config;

use crate::access::flags_of;

/// Allows what the engine's profile lists, and what this machine's owner has named.
pub struct Permit {
    engine: Engine,
    flags: BTreeSet<String>,
}

impl Permit {
    pub fn new(engine: &Engine, named: &[String]) -> Self {
        let listed = engine.profile().listed_flags().into_iter().map(String::from);
        Self { engine: engine.clone(), flags: listed.chain(named.iter().cloned()).collect() }
    }

    pub fn add(&mut self, config: &Config) {
        self.flags.extend(flags_of(config).into_iter().cloned());
    }

    /// A `!` only leaves a flag out.
    pub fn allows(&self, flag: &str) -> bool {
        self.flags.contains(flag) || flag.starts_with('!') || self.engine.profile().allows_for_tests(flag)
    }

    pub fn check(&self, config: &Config) -> Result<(), String> {
        let Some(flag) = flags_of(config).into_iter().find(|flag| !self.flags.contains(*flag)) else { return Ok(()) };
        Err(format!(
            "the configuration has the flag `{flag}`, which the profile of `{}` does not list; \
             the worker's owner can give it with --allow-flag",
            self.engine.name()
        ))
    }

    /// A finding that needs other flags is only counted here, and never run.
    pub fn restrict(&self, finding: &mut Finding) {
        if !finding.flags.iter().all(|flag| self.allows(flag)) {
            (finding.flags, finding.status) = (Vec::new(), Status::Ignored);
        }
    }
}
