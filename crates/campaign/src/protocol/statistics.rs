use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The state of a campaign. Time and counts of runs belong to this run of it alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Statistics {
    pub elapsed: Duration,
    /// Every script that an engine ran, for any purpose.
    pub executions: u64,
    /// The executions of a freshly generated or mutated program: no re-runs, probes or reduction.
    pub new_samples: u64,
    /// New samples that ran to their end without an exception.
    pub valid: u64,
    /// New samples that ran out of time or memory.
    pub timed_out: u64,
    /// New samples that were parsed again as a spot check.
    pub syntax_checks: u64,
    /// Spot checks that failed.
    pub syntax_errors: u64,
    /// Of new samples, in bytes, without preludes.
    pub median_size: usize,
    /// How often a program was put to the bytecode or the JIT oracle. Their runs are not among the executions.
    pub examined: u64,
    /// How often that ended in a comparison.
    pub compared: u64,
    pub edges: u64,
    /// How many the engine has.
    pub engine_edges: u64,
    /// Samples in the active corpus.
    pub corpus: u64,
    /// Those of them that wait for their first run on this build.
    pub unmeasured: u64,
    pub findings: u64,
    pub targets: Vec<TargetProgress>,
    /// By the mutator's name, with `generate` for programs made from nothing.
    pub yields: BTreeMap<String, Yield>,
}

/// What came of the new samples that one mutator had a part in. A variant counts for each of its mutators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Yield {
    pub tries: u64,
    /// They ran to their end without an exception.
    pub valid: u64,
    /// They joined the corpus.
    pub kept: u64,
    /// The edges that those gained.
    pub edges: u64,
    /// They crashed the engine, in a new way or a known one.
    pub findings: u64,
}

impl Yield {
    fn counts(self) -> [u64; 5] {
        [self.tries, self.valid, self.kept, self.edges, self.findings]
    }

    fn since(self, earlier: Self) -> Self {
        let [tries, valid, kept, edges, findings] = difference(self.counts(), earlier.counts());
        Self { tries, valid, kept, edges, findings }
    }
}

fn difference<const N: usize>(later: [u64; N], earlier: [u64; N]) -> [u64; N] {
    std::array::from_fn(|index| later[index] - earlier[index])
}

impl AddAssign for Yield {
    fn add_assign(&mut self, more: Self) {
        self.tries += more.tries;
        self.valid += more.valid;
        self.kept += more.kept;
        self.edges += more.edges;
        self.findings += more.findings;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TargetProgress {
    pub name: String,
    pub reached: u64,
    pub edges: u64,
}

impl Statistics {
    /// These, with the counts of runs of an earlier stretch added.
    pub fn following(self, earlier: &Self) -> Self {
        Self {
            executions: self.executions + earlier.executions,
            new_samples: self.new_samples + earlier.new_samples,
            valid: self.valid + earlier.valid,
            timed_out: self.timed_out + earlier.timed_out,
            syntax_checks: self.syntax_checks + earlier.syntax_checks,
            syntax_errors: self.syntax_errors + earlier.syntax_errors,
            examined: self.examined + earlier.examined,
            compared: self.compared + earlier.compared,
            ..self
        }
    }

    /// What was counted since an earlier moment of the same run, with the median size.
    pub fn since(&self, earlier: &Self) -> Self {
        let [executions, new_samples, valid, timed_out, syntax_checks, syntax_errors, examined, compared] =
            difference(self.counts(), earlier.counts());
        let yields = self.yields.iter().filter_map(|(mutator, now)| {
            let more = now.since(earlier.yields.get(mutator).copied().unwrap_or_default());
            (more != Yield::default()).then(|| (mutator.clone(), more))
        });
        Self {
            executions,
            new_samples,
            valid,
            timed_out,
            syntax_checks,
            syntax_errors,
            examined,
            compared,
            median_size: self.median_size,
            yields: yields.collect(),
            ..Self::default()
        }
    }

    pub fn largest_count(&self) -> u64 {
        self.yields.values().flat_map(|each| each.counts()).chain(self.counts()).max().unwrap_or(0)
    }

    /// The counts of runs.
    fn counts(&self) -> [u64; 8] {
        let Self { executions, new_samples, valid, timed_out, syntax_checks, syntax_errors, .. } = *self;
        [executions, new_samples, valid, timed_out, syntax_checks, syntax_errors, self.examined, self.compared]
    }

    pub fn valid_share(&self) -> f64 {
        self.valid as f64 / self.new_samples.max(1) as f64
    }

    pub fn timeout_share(&self) -> f64 {
        self.timed_out as f64 / self.new_samples.max(1) as f64
    }
}
