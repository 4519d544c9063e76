//! What the jobs count as they go.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use espalier_generate::{Mutation, Mutator};

use crate::protocol::{Ending, Statistics, Yield};

/// The median size is exact to this many bytes.
const SIZE_STEP: usize = 8;
/// Samples past the last step count as being of its size.
const SIZE_STEPS: usize = 8192;

#[derive(Default)]
struct Counter(AtomicU64);

impl Counter {
    /// Returns the count before.
    fn add(&self) -> u64 {
        self.0.fetch_add(1, Relaxed)
    }

    fn add_many(&self, count: u64) {
        self.0.fetch_add(count, Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
struct YieldCounters {
    tries: Counter,
    valid: Counter,
    kept: Counter,
    edges: Counter,
    findings: Counter,
}

impl YieldCounters {
    fn count(&self, ending: Ending, new_edges: usize) {
        self.tries.add();
        match ending {
            Ending::Ok => _ = self.valid.add(),
            Ending::Crashed => _ = self.findings.add(),
            Ending::Threw | Ending::TimedOut => {}
        }
        if new_edges > 0 {
            self.kept.add();
            self.edges.add_many(new_edges as u64);
        }
    }

    fn absorb(&self, more: &Yield) {
        self.tries.add_many(more.tries);
        self.valid.add_many(more.valid);
        self.kept.add_many(more.kept);
        self.edges.add_many(more.edges);
        self.findings.add_many(more.findings);
    }

    fn get(&self) -> Yield {
        let [findings, edges, kept, valid, tries] =
            [&self.findings, &self.edges, &self.kept, &self.valid, &self.tries].map(Counter::get);
        Yield { tries, valid, kept, edges, findings }
    }
}

pub struct Counters {
    executions: Counter,
    execution_limit: u64,
    new_samples: Counter,
    valid: Counter,
    timed_out: Counter,
    syntax_checks: Counter,
    syntax_errors: Counter,
    examined: Counter,
    compared: Counter,
    sizes: Box<[Counter]>,
    generated: YieldCounters,
    mutated: [YieldCounters; Mutator::ALL.len()],
}

impl Counters {
    pub fn new(execution_limit: Option<u64>) -> Self {
        Self {
            executions: Counter::default(),
            execution_limit: execution_limit.unwrap_or(u64::MAX),
            new_samples: Counter::default(),
            valid: Counter::default(),
            timed_out: Counter::default(),
            syntax_checks: Counter::default(),
            syntax_errors: Counter::default(),
            examined: Counter::default(),
            compared: Counter::default(),
            sizes: (0..SIZE_STEPS).map(|_| Counter::default()).collect(),
            generated: YieldCounters::default(),
            mutated: std::array::from_fn(|_| YieldCounters::default()),
        }
    }

    /// Counts an execution that is about to start. False once the limit is reached.
    pub fn admit_execution(&self) -> bool {
        self.executions.add() < self.execution_limit
    }

    /// Returns how many came before it.
    pub fn count_new_sample(&self, bytes: usize, ending: Ending) -> u64 {
        let earlier = self.new_samples.add();
        self.of_size(bytes).add();
        match ending {
            Ending::Ok => _ = self.valid.add(),
            Ending::TimedOut => _ = self.timed_out.add(),
            Ending::Threw | Ending::Crashed => {}
        }
        earlier
    }

    pub fn count_yield(&self, mutations: &[Mutation], ending: Ending, new_edges: usize) {
        if mutations.is_empty() {
            self.generated.count(ending, new_edges);
        }
        for (&mutator, counters) in Mutator::ALL.iter().zip(&self.mutated) {
            if mutations.iter().any(|mutation| mutation.mutator == mutator) {
                counters.count(ending, new_edges);
            }
        }
    }

    pub fn count_syntax_check(&self, parsed: bool) {
        self.syntax_checks.add();
        if !parsed {
            self.syntax_errors.add();
        }
    }

    pub fn count_examination(&self, compared: bool) {
        self.examined.add();
        if compared {
            self.compared.add();
        }
    }

    /// Adds what a worker has counted. All of its samples are taken to be of its median size.
    pub fn absorb(&self, more: &Statistics) {
        self.executions.add_many(more.executions);
        self.new_samples.add_many(more.new_samples);
        self.valid.add_many(more.valid);
        self.timed_out.add_many(more.timed_out);
        self.syntax_checks.add_many(more.syntax_checks);
        self.syntax_errors.add_many(more.syntax_errors);
        self.examined.add_many(more.examined);
        self.compared.add_many(more.compared);
        self.of_size(more.median_size).add_many(more.new_samples);
        for (name, counters) in self.yields() {
            more.yields.get(name).into_iter().for_each(|more| counters.absorb(more));
        }
    }

    pub fn is_at_limit(&self) -> bool {
        self.executions.get() >= self.execution_limit
    }

    /// Leaves at zero what is not counted here.
    pub fn statistics(&self) -> Statistics {
        Statistics {
            yields: self.yields().map(|(name, counters)| (name.to_owned(), counters.get())).collect(),
            executions: self.executions.get().min(self.execution_limit),
            valid: self.valid.get(),
            timed_out: self.timed_out.get(),
            new_samples: self.new_samples.get(),
            syntax_errors: self.syntax_errors.get(),
            syntax_checks: self.syntax_checks.get(),
            examined: self.examined.get(),
            compared: self.compared.get(),
            median_size: self.median_size(),
            ..Statistics::default()
        }
    }

    fn yields(&self) -> impl Iterator<Item = (&'static str, &YieldCounters)> {
        let mutated = Mutator::ALL.iter().map(|mutator| mutator.name()).zip(&self.mutated);
        mutated.chain([("generate", &self.generated)])
    }

    fn of_size(&self, bytes: usize) -> &Counter {
        &self.sizes[(bytes / SIZE_STEP).min(SIZE_STEPS - 1)]
    }

    fn median_size(&self) -> usize {
        let half = self.sizes.iter().map(Counter::get).sum::<u64>() / 2;
        let mut seen = 0;
        let step = self.sizes.iter().position(|count| {
            seen += count.get();
            seen > half
        });
        step.map_or(0, |step| step * SIZE_STEP + SIZE_STEP / 2)
    }
}
