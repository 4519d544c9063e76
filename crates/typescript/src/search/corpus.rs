//! What the search has found, and which function gets the next batch.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use crate::case::Bug;
use crate::catalog::ApiId;
use crate::input::{Pool, Theme};
use crate::instrument::{ProbeId, Role, UnitId};
use crate::node::{COUNT_BITS, Ending, Hint, Trace};
use crate::project::Project;
use crate::value::Call;

/// Even a function with no branch left is called this often, for the sake of likely bugs.
const FEWEST_CALLS: u64 = 1000;
/// Calls without a find, after which some break the types.
const PATIENCE: u64 = 400;
const BATCH_TIME: Duration = Duration::from_millis(12);

pub struct Entry {
    pub api: ApiId,
    pub call: Call,
    pub theme: Theme,
    pub loose: bool,
    pub ending: Ending,
    pub outcome: String,
    pub grade: u8,
    pub suspicion: Option<Bug>,
    pub goals: Vec<ProbeId>,
    pub direct: Vec<ProbeId>,
    pub hints: Vec<Hint>,
    /// How many calls its function had had.
    pub run_count: u64,
}

/// A function under search.
#[derive(Default)]
pub struct Target {
    pub api: ApiId,
    pub entries: Vec<Arc<Entry>>,
    pub calls: u64,
    pub spent: Duration,
    pub was_sifted: bool,
    /// Large numbers seem to make it slow, as sizes and counts do.
    is_timid: bool,
    pub outcomes: BTreeSet<String>,
    /// Stored cases that have not run yet.
    seeds: Vec<(Call, bool)>,
    unit: Option<UnitId>,
    reach: BTreeSet<UnitId>,
    /// For outcomes of comparisons that no case has taken, the case that came nearest.
    nearest: BTreeMap<ProbeId, (f64, Arc<Entry>)>,
    last_find: u64,
    was_loose: bool,
    /// Time since its finds, divided by what it may still find. The lowest goes next.
    debt: f64,
}

/// One batch of work.
pub struct Task {
    pub target: usize,
    pub api: ApiId,
    pub size: usize,
    pub loose: bool,
    /// Its calls may have no large numbers.
    pub timid: bool,
    pub seeds: Vec<Call>,
    pub entries: Vec<Arc<Entry>>,
    pub nearest: Vec<Arc<Entry>>,
    pub units: Vec<UnitId>,
    pub pool: Arc<Pool>,
    pub rng: Rng,
}

pub struct Corpus<'a> {
    project: &'a Project,
    pub targets: Vec<Target>,
    time_for_each: Duration,
    /// The best grade for each feature.
    grades: Vec<u8>,
    /// The best grade for each probe.
    reached: Vec<u8>,
    /// For each unit, the goals that no case has reached.
    remaining: Vec<u32>,
    pool: Arc<Pool>,
    rng: Rng,
}

impl<'a> Corpus<'a> {
    pub fn new(project: &'a Project, pool: Pool, seeds: &[(Call, bool)], time_for_each: Duration, rng: Rng) -> Self {
        let Project { catalog, map, .. } = project;
        let runnable =
            catalog.apis.iter().enumerate().filter(|(_, api)| api.selected && catalog.obstacle(api).is_none());
        let targets = runnable.map(|(id, api)| {
            let unit = map.unit_of(api, &catalog.files);
            let seeds = seeds.iter().filter(|(call, _)| call.api == api.key).cloned().collect();
            Target { api: id, unit, reach: unit.into_iter().collect(), seeds, ..Target::default() }
        });
        let mut remaining = vec![0; map.units.len()];
        for probe in (0..map.probes.len()).filter(|&probe| project.wants(probe)) {
            remaining[map.probes[probe].unit] += 1;
        }
        let (grades, reached) = (vec![0; map.probes.len() << COUNT_BITS], vec![0; map.probes.len()]);
        let mut corpus = Self {
            project,
            targets: targets.collect(),
            time_for_each,
            grades,
            reached,
            remaining,
            pool: Arc::new(pool),
            rng,
        };
        for &probe in &project.loaded_probes {
            corpus.reach(probe, u8::MAX);
        }
        corpus
    }

    /// How many branches have been reached, and how many there are.
    pub fn branches(&self) -> (usize, usize) {
        let probes = self.project.map.probes.iter().enumerate();
        let branches = probes.filter(|(id, probe)| probe.role == Role::Branch && self.project.wants(*id));
        branches.fold((0, 0), |(reached, all), (id, _)| (reached + usize::from(self.reached[id] > 0), all + 1))
    }

    pub fn next_task(&mut self) -> Option<Task> {
        let mut order: Vec<_> = (0..self.targets.len()).collect();
        order.sort_by(|&a, &b| self.targets[a].debt.total_cmp(&self.targets[b].debt));
        let index = order.into_iter().find(|&index| {
            let target = &self.targets[index];
            let is_due = target.calls < FEWEST_CALLS || self.promise(target) > 0.0;
            target.calls == 0 || (is_due && target.spent < self.time_for_each)
        })?;
        let target = &mut self.targets[index];
        // So that other workers choose other functions meanwhile.
        target.debt += 1e-4;
        let is_stuck = target.calls - target.last_find > PATIENCE && !target.entries.is_empty();
        let loose = match target.seeds.first() {
            Some((_, loose)) => *loose,
            None => is_stuck && !self.project.catalog.decorated && (!target.was_loose || self.rng.u32(..5) == 0),
        };
        target.was_loose |= loose;
        let rate = target.calls as f64 / target.spent.as_secs_f64().max(1e-4);
        target.nearest.retain(|&probe, _| self.reached[probe] == 0);
        let open = target.reach.iter().filter(|&&unit| self.remaining[unit] > 0);
        let own = std::iter::repeat_n(&target.unit, 1 + target.reach.len() / 2).flatten();
        let usable = |entry: &&Arc<Entry>| entry.grade > 0 && (loose || !entry.loose);
        Some(Task {
            target: index,
            api: target.api,
            size: ((rate * BATCH_TIME.as_secs_f64()) as usize).clamp(48, 3000),
            loose,
            timid: target.is_timid,
            seeds: target.seeds.extract_if(.., |(_, own)| *own == loose).map(|(call, _)| call).collect(),
            entries: target.entries.iter().filter(usable).cloned().collect(),
            nearest: target.nearest.values().map(|(_, entry)| entry.clone()).collect(),
            units: target.reach.iter().chain(open.clone()).chain(open).chain(own).copied().collect(),
            pool: self.pool.clone(),
            rng: self.rng.fork(),
        })
    }

    /// A measure of the goals that a target may still reach. Its own count most.
    fn promise(&self, target: &Target) -> f64 {
        let own = target.unit.map_or(0, |unit| self.remaining[unit]);
        let reachable: u32 = target.reach.iter().map(|&unit| self.remaining[unit]).sum();
        4.0 * f64::from(own).sqrt() + f64::from(reachable).sqrt()
    }

    pub fn charge(&mut self, index: usize, calls: usize, time: Duration) {
        let promise = self.promise(&self.targets[index]).max(1.0);
        let target = &mut self.targets[index];
        target.calls += calls as u64;
        target.spent += time;
        target.debt += time.as_secs_f64() / promise;
    }

    /// Keeps large numbers from a function, and from the others of its class, which share a constructor.
    pub fn make_timid(&mut self, id: ApiId) {
        let apis = &self.project.catalog.apis;
        for target in &mut self.targets {
            let (one, other) = (&apis[id], &apis[target.api]);
            let is_kin =
                one.class_name.is_some() && (&one.source, &one.class_name) == (&other.source, &other.class_name);
            target.is_timid |= target.api == id || is_kin;
        }
    }

    /// Keeps a case if it is new to all workers. Gives it back if a user would care to see it.
    pub fn offer(&mut self, task: &Task, call: &Call, theme: Theme, mut trace: Trace) -> Option<Arc<Entry>> {
        let map = &self.project.map;
        trace.features.retain(|&feature| (feature as usize) < self.grades.len());
        let (mut has_feature, mut has_goal) = (false, false);
        let probes = trace.features.iter().map(|&feature| (feature >> COUNT_BITS) as ProbeId);
        for (&feature, probe) in trace.features.iter().zip(probes.clone()) {
            let best = &mut self.grades[feature as usize];
            has_feature |= trace.grade > *best;
            *best = trace.grade.max(*best);
            has_goal |= self.reach(probe, trace.grade);
        }
        let target = &mut self.targets[task.target];
        let has_outcome = !task.loose && target.outcomes.insert(trace.outcome.clone());
        let entry = Arc::new(Entry {
            api: task.api,
            call: call.clone(),
            theme,
            loose: task.loose,
            ending: trace.ending,
            outcome: trace.outcome,
            grade: trace.grade,
            suspicion: Bug::suspect(&self.project.catalog, call, trace.ending, &trace.value).filter(|_| !task.loose),
            goals: probes.clone().filter(|&probe| map.is_goal(probe)).collect(),
            direct: trace.direct,
            hints: trace.hints,
            run_count: target.calls + 1,
        });
        for (probe, distance) in trace.nearer.into_iter().filter(|_| !task.loose) {
            if probe < map.probes.len() && target.nearest.get(&probe).is_none_or(|(best, _)| distance < *best) {
                target.nearest.insert(probe, (distance, entry.clone()));
            }
        }
        if !has_feature && !has_outcome {
            return None;
        }
        target.reach.extend(probes.map(|probe| map.probes[probe].unit));
        target.entries.push(entry.clone());
        if has_goal {
            target.last_find = target.calls;
            target.debt *= 0.7;
        }
        if !task.loose && trace.ending == Ending::Returned {
            Arc::make_mut(&mut self.pool).add_case(&self.project.catalog, call, theme, &trace.value, &mut self.rng);
        }
        (has_goal || has_outcome).then_some(entry)
    }

    /// Whether the probe is a goal, and is reached for the first time.
    fn reach(&mut self, probe: ProbeId, grade: u8) -> bool {
        let is_new = self.reached[probe] == 0 && grade > 0 && self.project.wants(probe);
        self.reached[probe] = self.reached[probe].max(grade);
        self.remaining[self.project.map.probes[probe].unit] -= u32::from(is_new);
        is_new
    }
}
