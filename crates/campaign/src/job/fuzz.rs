//! Makes new samples, from nothing or from a parent, and tries them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use espalier_generate::observe::{Observations, instrument};
use espalier_generate::{Feedback, Program, Variant};

use super::{Job, Stage};
use crate::corpus::{Offspring, Parent};
use crate::error::Halt;
use crate::protocol::{Ending, Finding, Origin, Priority, Sample, script};
use crate::tuning::{BATCH, GENERATED_BATCH, HIT_SAMPLING, SYNTAX_SAMPLING};

/// Enough for nearly every printed program.
const BYTES_PER_NODE: usize = 10;

/// A new program that is ready to run.
pub(super) struct Draft {
    pub variant: Variant,
    seed: u64,
    pub source: String,
}

/// What came of a draft.
#[derive(Clone, Copy)]
pub(super) struct Tried {
    pub ending: Ending,
    pub new_edges: usize,
    /// Those of them that the campaign is after.
    pub wanted_edges: usize,
    /// It missed a target of its plan.
    pub strays: bool,
}

impl Draft {
    pub fn new(variant: Variant, seed: u64) -> Self {
        let mut source = String::with_capacity(variant.tree.capacity() * BYTES_PER_NODE);
        espalier_ast::print_into(&variant.tree, &mut source);
        Self { variant, seed, source }
    }
}

/// A batch is made whole before any of it runs: each run of the engine pushes the generator out of the CPU's caches.
impl Job<'_> {
    pub(super) fn generate(&mut self) -> Result<(), Halt> {
        let seeds = std::iter::repeat_with(|| self.rng.u64(..)).take(GENERATED_BATCH);
        let drafts: Vec<Draft> = seeds.map(|seed| Draft::new(self.generator.generate(seed), seed)).collect();
        for draft in &drafts {
            let gained = self.try_draft(draft, None)?.wanted_edges;
            self.ledger.reward(Stage::Generate, gained);
        }
        Ok(())
    }

    /// Returns the parent's program, unless it does not parse.
    pub(super) fn mutate(&mut self, parent: &Parent) -> Result<Option<Arc<Program>>, Halt> {
        let Some(program) = self.load(parent)? else { return Ok(None) };
        let started = Instant::now();
        let mut offspring = Offspring { children: BATCH as u32, ..Offspring::default() };
        for draft in &self.children(parent, &program) {
            let Tried { ending, wanted_edges: gained, .. } = self.try_draft(draft, Some(parent))?;
            self.ledger.reward(Stage::Mutate, gained);
            offspring.valid += u32::from(ending == Ending::Ok);
            offspring.finds += u32::from(gained > 0);
        }
        offspring.time = started.elapsed();
        self.shared.corpus.lock().record_offspring(parent.sample.id, offspring);
        Ok(Some(program))
    }

    /// A batch of variants of `program`, with `parent`'s donors.
    pub(super) fn children(&mut self, parent: &Parent, program: &Arc<Program>) -> Vec<Draft> {
        let donors = parent.donors.iter().cycle().chain([program; BATCH]).take(BATCH);
        let seeds: [u64; BATCH] = std::array::from_fn(|_| self.rng.u64(..));
        let variants = self.generator.mutate_each(program, donors.map(Arc::as_ref).zip(seeds));
        variants.into_iter().zip(seeds).filter_map(|(variant, seed)| Some(Draft::new(variant?, seed))).collect()
    }

    /// Parses and observes a parent, unless that has been done.
    pub(super) fn load(&mut self, parent: &Parent) -> Result<Option<Arc<Program>>, Halt> {
        if parent.program.is_some() {
            return Ok(parent.program.clone());
        }
        let program = match espalier_ast::parse(&parent.sample.source, None) {
            Ok(tree) => {
                let mut program = Program::new(tree.compact());
                program.plan = parent.sample.plan.as_deref().cloned().unwrap_or_default();
                Some(Arc::new(self.observe(parent, program)?))
            }
            Err(_) => None,
        };
        self.shared.corpus.lock().set_program(&parent.sample, program.clone());
        Ok(program)
    }

    /// The edges of this run do not count, as they may be the instrumentation's.
    pub(super) fn observe(&mut self, parent: &Parent, mut program: Program) -> Result<Program, Halt> {
        if let Some(observations) = &parent.observations {
            program.observations = Observations::clone(observations);
            return Ok(program);
        }
        let source = instrument(&program.tree, &self.shared.engine.profile().print);
        let script = script(parent.sample.prelude.as_deref(), &source);
        self.set_flags(Some(parent));
        let run = self.runner.run_and(&script, self.settings.timeouts.rerun(parent.cost), |execution| {
            program.observations = Observations::read(&program.tree, &execution.printed());
        })?;
        if let Some(finding) = run.finding {
            self.shared.findings.lock().record(Finding { sample: Some(parent.sample.id), ..finding });
        }
        Ok(program)
    }

    pub(super) fn try_draft(&mut self, draft: &Draft, parent: Option<&Parent>) -> Result<Tried, Halt> {
        let Draft { variant, seed, source } = draft;
        let patient = self.ledger.allows_overtime();
        let short_timeout = self.settings.timeouts.short(parent.map_or(Duration::ZERO, |parent| parent.cost));
        let timeout = if patient { self.settings.timeouts.full } else { short_timeout };
        self.set_flags(parent);

        let prelude = parent.and_then(|parent| parent.sample.prelude.as_ref());
        let script = script(prelude.map(|prelude| &**prelude), source);
        let is_observed = self.observer.wants(draft, parent, self.shared.jobs);
        let (mut nearness, mut strays) = (0.0, false);
        let mut run = self.runner.run_and(&script, timeout, |execution| {
            strays = self.settings.aim.strays(&variant.plan, execution.edges);
            nearness = self.compass.nearness(&self.settings.aim, execution.edges);
            if self.rng.u64(..HIT_SAMPLING) == 0 {
                self.shared.hits.count(execution.edges);
            }
        })?;
        let (ending, cost) = (run.ending, run.cost);
        if strays {
            run.priority = Priority::Low;
        }
        if patient {
            self.ledger.charge_overtime(cost.saturating_sub(short_timeout));
        }
        if self.shared.counters.count_new_sample(source.len(), ending).is_multiple_of(SYNTAX_SAMPLING) {
            self.shared.counters.count_syntax_check(espalier_ast::parse(source, None).is_ok());
        }

        let origin = if parent.is_some() { Origin::Mutated } else { Origin::Generated };
        let gained = self.runner.harvest(run, &script, || Sample {
            parent: parent.map(|parent| parent.sample.id),
            mutations: variant.mutations.clone(),
            seed: Some(*seed),
            plan: (!variant.plan.is_empty()).then(|| Arc::new(variant.plan.clone())),
            ..Sample::new(origin, source.as_str().into(), prelude.cloned())
        })?;
        let (new_edges, wanted_edges) = (gained.len() as usize, self.compass.wanted(&self.settings.aim, &gained));
        if self.compass.has_arrived() {
            self.generator.aim(variant, nearness + (wanted_edges as f32).sqrt());
        }
        if ending.is_complete() && !self.shared.oracles.kinds.is_empty() {
            let (script, parent) = (script.into_owned(), parent.map(|parent| parent.sample.id));
            self.suspect_new(&variant.tree, &script, cost, parent, new_edges > 0);
        }
        let (threw, timed_out) = (ending == Ending::Threw, ending == Ending::TimedOut);
        self.generator.learn(variant, Feedback { threw, timed_out, cost, new_edges: wanted_edges });
        self.shared.counters.count_yield(&variant.mutations, ending, new_edges);
        let tried = Tried { ending, new_edges, wanted_edges, strays };
        if is_observed {
            self.show(draft, parent, tried);
        }
        Ok(tried)
    }

    /// Gives the engine the flags that a parent's test asks for, or else the job's. Those are drawn anew when a process
    /// has to start anyway.
    fn set_flags(&mut self, parent: Option<&Parent>) {
        if !self.runner.executor.is_running() {
            self.flags = self.settings.flags.draw(&mut self.rng);
        }
        let asked = parent.and_then(|parent| self.settings.flags.of_test(&parent.sample));
        self.runner.executor.set_flags(asked.as_ref().unwrap_or(&self.flags));
    }
}
