//! Starts the jobs, carries out commands, reports progress and ends the campaign.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use espalier_engine::Engine;
use espalier_generate::Config;
use espalier_generate::description::EngineDescription;
use xxhash_rust::xxh3::xxh3_64;

use crate::protocol::{Command, Event, Oracles, Saved, Statistics};
use crate::settings::Settings;
use crate::shared::{Events, Shared};
use crate::{Aim, Error, job};

/// How soon the supervisor notices the deadline, or that a job has ended.
const TICK: Duration = Duration::from_millis(20);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

pub struct Setup {
    pub engine: Engine,
    pub description: EngineDescription,
    pub config: Config,
    pub oracles: Oracles,
    pub aim: Aim,
    pub jobs: usize,
    pub seed: u64,
    /// The campaign ends after this time or after this many executions, whichever comes first.
    pub time: Option<Duration>,
    pub executions: Option<u64>,
    pub saved: Saved,
}

/// Fuzzes until a limit is reached, [`Command::Stop`] arrives or an engine cannot be started.
pub fn run(setup: Setup, commands: Receiver<Command>, events: Sender<Event>) -> Result<Statistics, Error> {
    thread::scope(|scope| join(spawn(scope, "campaign".into(), move || start(setup, commands, Events(events)))?))
}

fn start(setup: Setup, commands: Receiver<Command>, events: Events) -> Result<Statistics, Error> {
    let started = Instant::now();
    let Setup { engine, description, config, oracles, aim, jobs, seed, time, executions, saved } = setup;
    let settings = Settings::new(&config, &engine, &description, &oracles)?.aimed(aim.into());
    let earlier_runs = saved.earlier_runs;
    let shared = &Shared::new(engine, oracles, jobs, settings, saved, executions, &events);
    let supervisor = Supervisor { shared, description, started };

    let result = thread::scope(|scope| {
        let stop = shared.stop_on_drop();
        let jobs = (0..jobs as u64).map(|index| {
            let seed = xxh3_64([seed, earlier_runs, index].map(u64::to_le_bytes).as_flattened());
            spawn(scope, format!("job {index}"), move || job::run(shared, index as usize, seed))
        });
        let jobs = jobs.collect::<Result<Vec<_>, _>>()?;
        supervisor.serve(&commands, time.unwrap_or(Duration::MAX));
        drop(stop);
        jobs.into_iter().try_for_each(|job| join(job).map_err(Error::from))
    });
    let statistics = supervisor.report();
    result.map(|()| statistics)
}

/// Starts a thread whose stack holds any tree.
fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    name: String,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>, Error> {
    let builder = thread::Builder::new().name(name).stack_size(espalier_ast::STACK_SIZE);
    builder.spawn_scoped(scope, work).map_err(Error::Thread)
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}

struct Supervisor<'a> {
    shared: &'a Shared,
    description: EngineDescription,
    started: Instant,
}

impl Supervisor<'_> {
    fn serve(&self, commands: &Receiver<Command>, time: Duration) {
        let mut next_report = Instant::now();
        while !self.shared.is_stopping() && self.started.elapsed() < time {
            if Instant::now() >= next_report {
                self.report();
                next_report = Instant::now() + PROGRESS_INTERVAL;
            }
            match commands.recv_timeout(TICK) {
                Ok(Command::Stop) => break,
                Ok(Command::Add(entries)) => {
                    let suspects = entries.iter().filter(|_| !self.shared.oracles.kinds.is_empty());
                    self.shared.unexamined.lock().extend(suspects.map(|entry| Arc::new(entry.sample.clone())));
                    entries.into_iter().for_each(|entry| self.shared.corpus.lock().add(entry));
                }
                Ok(Command::Reconfigure(config)) => self.reconfigure(&config),
                Ok(Command::Steer(entries)) => {
                    entries.into_iter().for_each(|entry| self.shared.corpus.lock().steer(entry))
                }
                Ok(Command::Aim(aim)) => self.aim(aim.into()),
                Ok(Command::Watch(watch)) => *self.shared.watch.lock() = Arc::new(watch),
                Ok(Command::Merge(delivery, events)) => {
                    events.into_iter().for_each(|event| self.merge(event));
                    self.shared.events.send(Event::Merged(delivery));
                    // A job ends the campaign when it is denied an execution, but there may be none.
                    if self.shared.jobs == 0 && self.shared.counters.is_at_limit() {
                        break;
                    }
                }
                Ok(Command::Learn(events)) => events.into_iter().for_each(|event| self.learn(event)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => thread::sleep(TICK),
            }
        }
    }

    fn reconfigure(&self, config: &Config) {
        match Settings::new(config, &self.shared.engine, &self.description, &self.shared.oracles) {
            Ok(settings) => {
                self.shared.findings.lock().set_rules(settings.triage.clone());
                let mut current = self.shared.settings.lock();
                *current = Arc::new(settings.aimed(current.aim.clone()));
                self.shared.events.send(Event::Reconfigured);
            }
            Err(error) => self.shared.events.send(Event::Refused(error.to_string())),
        }
    }

    fn merge(&self, event: Event) {
        let Shared { corpus, findings, counters, .. } = self.shared;
        match event {
            Event::Kept { entry, supersedes } => corpus.lock().merge(*entry, supersedes),
            Event::Measured { sample, measurement } => corpus.lock().merge_measurement(sample, measurement),
            Event::Found(finding) => findings.lock().merge(*finding),
            Event::Repeated { finding, times } => findings.lock().merge_repeats(finding, times),
            Event::Progress(counts) => counters.absorb(&counts),
            _ => {}
        }
    }

    fn learn(&self, event: Event) {
        let Shared { corpus, findings, .. } = self.shared;
        match event {
            Event::Kept { entry, supersedes } => corpus.lock().learn(*entry, supersedes),
            Event::Measured { sample, measurement } => corpus.lock().learn_measurement(sample, measurement),
            Event::Found(finding) => findings.lock().learn(*finding),
            _ => {}
        }
    }

    /// Jobs start afresh as under a new configuration, so no edge of a new target stays muted.
    fn aim(&self, aim: Arc<Aim>) {
        self.shared.corpus.lock().set_aim(aim.clone());
        let mut current = self.shared.settings.lock();
        *current = Arc::new(Settings::clone(&current).aimed(aim));
    }

    /// Whatever the statistics count has been sent before them.
    fn report(&self) -> Statistics {
        let mut statistics = Statistics { elapsed: self.started.elapsed(), ..self.shared.counters.statistics() };
        statistics.engine_edges = self.shared.settings.lock().edge_count.into();
        self.shared.corpus.lock().report(&mut statistics);
        self.shared.findings.lock().report(&mut statistics);
        self.shared.events.send(Event::Progress(statistics.clone()));
        statistics
    }
}
