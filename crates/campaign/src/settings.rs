//! A configuration and an aim, resolved for one engine.

use std::sync::Arc;
use std::time::Duration;

use espalier_engine::{Engine, Executor, Limits};
use espalier_generate::config::TriageRules;
use espalier_generate::description::EngineDescription;
use espalier_generate::{Config, Model};

use crate::tuning::{LONG_TIMEOUT, LONG_TIMEOUT_FLOOR, RERUN_TIMEOUT, SHORT_TIMEOUT, SLOWDOWN};
use crate::{Aim, Error, Examiner, Flags, Oracles};

/// Refuses a configuration that a campaign on this engine would refuse.
pub fn check_config(config: &Config, engine: &Engine, description: &EngineDescription) -> Result<(), Error> {
    Settings::new(config, engine, description, &Oracles::default()).map(drop)
}

#[derive(Clone)]
pub struct Settings {
    pub aim: Arc<Aim>,
    pub model: Arc<Model>,
    pub limits: Limits,
    pub timeouts: Timeouts,
    pub edge_count: u32,
    pub triage: TriageRules,
    pub flags: Flags,
}

impl Settings {
    /// Tries the configuration's flags and limits on the engine, so that no job starts with unusable ones.
    pub fn new(
        config: &Config,
        engine: &Engine,
        description: &EngineDescription,
        oracles: &Oracles,
    ) -> Result<Self, Error> {
        let model = Arc::new(Model::new(config, description)?);
        let execution = &config.execution;
        let limits = Limits { memory_mb: execution.memory_mb, ..Limits::default() };
        let mut executor = Executor::new(engine, limits)?;
        executor.set_flags(&execution.flags);
        let calibrated = Timeouts::calibrated(executor.calibrate_timeout()?);
        let timeouts = execution.timeout.map_or(calibrated, Timeouts::fixed);
        oracles.kinds.iter().try_for_each(|&kind| Examiner::default().check(kind, &mut executor))?;

        Ok(Self {
            aim: Arc::default(),
            model,
            limits,
            timeouts,
            edge_count: executor.edge_count(),
            triage: config.triage.clone(),
            flags: Flags::new(config, engine),
        })
    }

    pub fn aimed(self, aim: Arc<Aim>) -> Self {
        Self { aim, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    short: Duration,
    pub full: Duration,
    pub long: Duration,
}

impl Timeouts {
    pub fn calibrated(full: Duration) -> Self {
        Self { short: full.mul_f64(SHORT_TIMEOUT), ..Self::fixed(full) }
    }

    /// A timeout that the user chose is never shortened.
    fn fixed(full: Duration) -> Self {
        Self { short: full, full, long: full.saturating_mul(LONG_TIMEOUT).max(LONG_TIMEOUT_FLOOR) }
    }

    /// The least that a variant of a program of this cost gets.
    pub fn short(self, cost: Duration) -> Duration {
        (cost * SLOWDOWN).clamp(self.short, self.full)
    }

    /// For another run of a program of this cost, or of a smaller form of it.
    pub fn rerun(self, cost: Duration) -> Duration {
        self.full.saturating_mul(RERUN_TIMEOUT).max(cost * SLOWDOWN)
    }
}
