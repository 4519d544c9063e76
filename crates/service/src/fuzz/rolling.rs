//! Carries a campaign from one build of its engine to the next.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use espalier_engine::{Engine, check_health};
use espalier_store::{Claim, Store};

use super::chores::Chores;
use super::{FuzzRequest, Fuzzed, Statistics, StopReason, Update, Usage, fuzz_build};
use crate::campaigns::Choices;
use crate::{Error, Result, Scope, Source, engines};

/// A build counts as whole once none of its files has changed for this long.
pub(super) const SETTLING: Duration = Duration::from_secs(1);
/// A build that cannot be used is tried again when it changes, and after this long in any case.
pub(super) const RETRY: Duration = Duration::from_secs(60);
pub(super) const TICK: Duration = Duration::from_millis(100);

/// Fuzzes until a limit is reached or `stop` is raised. A new build of the engine is taken up on the way.
pub fn fuzz(scope: &Scope, request: &FuzzRequest, stop: &AtomicBool, report: &mut dyn FnMut(Update)) -> Result<Fuzzed> {
    let started = Instant::now();
    // A mistake in the file is reported before anything is created.
    request.config.as_ref().map(Source::config).transpose()?;
    let store = scope.create()?;
    let engine = request.engine.resolve(&store, scope)?;
    let claim = store.campaign(&scope.campaign).claim()?;
    if request.second_engine.is_some() {
        let choices = Choices { second_engine: request.second_engine.clone(), ..Choices::default() };
        choices.check(&store)?;
        claim.campaign.change_settings(|settings| choices.apply(settings))?;
    }
    let (total, start) = Default::default();
    let mut call = Call { scope, store: &store, claim, request, stop, report, started, total, start };

    let mut next = Some(engine.clone());
    while let Some(build) = next {
        let ended = call.fuzz(&build);
        let has_moved = !engines::is_current(&store, &build);
        next = match ended {
            Ended::Failed(error @ Error::Store(_)) | Ended::Refused(error @ Error::Store(_)) => return Err(error),
            Ended::Refused(error) if call.start.is_none() => return Err(error),
            Ended::Refused(error) if !has_moved => call.await_build(&build, Some(error.to_string()))?,
            Ended::Failed(error) if !has_moved => return Err(error),
            _ => call.await_build(&build, None)?,
        };
    }
    call.summary(engine.name())
}

/// One call of [`fuzz`], over all its builds.
struct Call<'a> {
    scope: &'a Scope,
    store: &'a Store,
    claim: Claim<'a>,
    request: &'a FuzzRequest,
    stop: &'a AtomicBool,
    report: &'a mut dyn FnMut(Update),
    started: Instant,
    /// The last build's statistics, with the counts of all.
    total: Statistics,
    /// The jobs and the seed, once a build has been fuzzed.
    start: Option<(usize, u64)>,
}

enum Ended {
    Cleanly,
    /// It never came to fuzzing.
    Refused(Error),
    Failed(Error),
}

impl Call<'_> {
    fn fuzz(&mut self, engine: &Engine) -> Ended {
        let mut request = self.request.clone();
        request.time = request.time.map(|time| time.saturating_sub(self.started.elapsed()));
        request.executions = request.executions.map(|limit| limit.saturating_sub(self.total.executions));
        if let Some((_, seed)) = self.start {
            // The configuration and the targets are the campaign's by now, and may have been changed since.
            request = FuzzRequest { config: None, targets: Vec::new(), seed: Some(seed), ..request };
        }
        let (halt, mut chores) = (AtomicBool::new(false), None::<Chores>);
        let (mut start, mut latest) = (None, None);
        let result = fuzz_build(self.scope, &self.claim, engine.clone(), &request, &halt, &mut |update| {
            match &update {
                Update::Started { jobs, seed, .. } => start = Some((*jobs, *seed)),
                Update::Progress(statistics) => {
                    latest = Some(statistics.clone());
                    halt.fetch_or(self.stop.load(Relaxed) || !engines::is_current(self.store, engine), Relaxed);
                    let start = || Chores::start(self.scope, engine, request.engine.unconfined);
                    chores.get_or_insert_with(start).news().for_each(&mut *self.report);
                }
                _ => {}
            }
            (self.report)(update);
        });
        chores.into_iter().flat_map(Chores::finish).for_each(&mut *self.report);
        match (result, latest) {
            (Err(error), None) => Ended::Refused(error),
            (result, latest) => {
                (self.total, self.start) = (latest.unwrap_or_default().following(&self.total), start);
                result.map_or_else(Ended::Failed, |()| Ended::Cleanly)
            }
        }
    }

    /// The next build that is whole and healthy, unless the call ends first. `fault` is why `last` cannot be used.
    fn await_build(&mut self, last: &Engine, mut fault: Option<String>) -> Result<Option<Engine>> {
        let (store, name) = (self.store, last.name());
        if self.stop_reason().is_some() {
            return Ok(None);
        }
        if fault.is_none() {
            (self.report)(Update::Notice(format!(
                "The engine {name} has changed; waiting until the new build is whole"
            )));
        }
        let (mut faulty, mut told) = (fault.is_some().then(|| last.clone()), None);
        loop {
            if let Some(fault) = fault.take().filter(|fault| told.as_ref() != Some(fault)) {
                let reason = format!("Waiting for a build of {name} that works: {fault}");
                self.claim.campaign.set_waiting(&reason)?;
                (self.report)(Update::Notice(reason));
                told = Some(fault);
            }
            if let Some(faulty) = faulty.take() {
                self.pause(RETRY, || engines::is_current(store, &faulty));
            }
            let resolved =
                engines::find(store, name).and_then(|it| engines::resolve(&it, self.request.engine.unconfined));
            self.pause(SETTLING, || true);
            match resolved {
                _ if self.stop_reason().is_some() => return Ok(None),
                Err(error) => fault = Some(error.to_string()),
                Ok(engine) if !engines::is_current(store, &engine) => {}
                Ok(engine) => match engines::vital_failure(&check_health(&engine)) {
                    Some(check) => (fault, faulty) = (Some(check.detail.clone()), Some(engine)),
                    None => return Ok(Some(engine)),
                },
            }
        }
    }

    fn pause(&self, longest: Duration, goes_on: impl Fn() -> bool) {
        let until = Instant::now() + longest;
        while Instant::now() < until && self.stop_reason().is_none() && goes_on() {
            thread::sleep(TICK);
        }
    }

    fn stop_reason(&self) -> Option<StopReason> {
        if self.stop.load(Relaxed) {
            Some(StopReason::Interrupted)
        } else if self.request.executions.is_some_and(|limit| self.total.executions >= limit) {
            Some(StopReason::Executions)
        } else {
            self.request.time.filter(|&time| self.started.elapsed() >= time).map(|_| StopReason::Time)
        }
    }

    fn summary(self, engine: &str) -> Result<Fuzzed> {
        let (stopped, (jobs, seed)) = (self.stop_reason().unwrap_or(StopReason::Time), self.start.unwrap_or_default());
        let statistics = self.total;
        Ok(Fuzzed {
            engine: engine.to_owned(),
            jobs,
            seed,
            stopped,
            seconds: self.started.elapsed().as_secs_f64(),
            executions: statistics.executions,
            edges: statistics.edges,
            corpus: statistics.corpus,
            findings: self.claim.campaign.count_findings()?,
            new_samples: statistics.new_samples,
            valid_share: statistics.valid_share(),
            timeout_share: statistics.timeout_share(),
            syntax_error_share: statistics.syntax_errors as f64 / statistics.syntax_checks.max(1) as f64,
            examined: statistics.examined,
            compared: statistics.compared,
            median_size: statistics.median_size,
            targets: statistics.targets,
            usage: Usage::so_far(),
        })
    }
}
