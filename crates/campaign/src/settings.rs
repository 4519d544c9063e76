//! A configuration and an aim, resolved for one engine.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use espalier_engine::{Engine, Executor, Limits};
use espalier_generate::config::TriageRules;
use espalier_generate::description::EngineDescription;
use espalier_generate::{Config, Model};
use fastrand::Rng;

use crate::tuning::{LONG_TIMEOUT, LONG_TIMEOUT_FLOOR, RERUN_TIMEOUT, SHORT_TIMEOUT, SLOWDOWN};
use crate::{Aim, Error, Examiner, Oracles, Sample};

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
    flags: Vec<String>,
    optional_flags: BTreeMap<String, f64>,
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

        let mut optional_flags = engine.profile().optional_flags.clone();
        optional_flags.extend(execution.optional_flags.iter().map(|(flag, &chance)| (flag.clone(), chance.into())));
        optional_flags.retain(|flag, _| !execution.flags.contains(flag));
        let flags = execution.flags.clone();
        Ok(Self {
            aim: Arc::default(),
            model,
            limits,
            timeouts,
            edge_count: executor.edge_count(),
            triage: config.triage.clone(),
            flags,
            optional_flags,
        })
    }

    pub fn aimed(self, aim: Arc<Aim>) -> Self {
        Self { aim, ..self }
    }

    pub fn draw_flags(&self, rng: &mut Rng) -> Vec<String> {
        let drawn = self.optional_flags.iter().filter(|&(_, &chance)| rng.f64() < chance).map(|(flag, _)| flag);
        self.flags.iter().chain(drawn).cloned().collect()
    }

    /// The configuration's flags, and those of the sample's that it still allows.
    pub fn flags_for(&self, sample: &Sample) -> Vec<String> {
        let allowed =
            sample.flags.iter().filter(|&flag| self.optional_flags.get(flag).is_some_and(|&chance| chance > 0.0));
        self.flags.iter().chain(allowed).cloned().collect()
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
