//! A worker: it follows a campaign's feed, fuzzes whenever it can, and always says how it stands.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use espalier_campaign::{Command, Event, Saved, Statistics, WorkerState, WorkerStatus};
use espalier_engine::Engine;
use espalier_fleet::{Broker, Courier, Note, Terms, Unreadable};
use espalier_generate::description::EngineDescription;

use super::permit::Permit;
use super::shift::{Assignment, Preludes, Shift};
use crate::descriptions::describe;
use crate::engines::{self, EngineChoice};
use crate::{Result, Scope};

const TICK: Duration = Duration::from_millis(50);
/// How soon a worker that could not fuzz tries again, as its engine may have been replaced.
const RETRY_INTERVAL: Duration = Duration::from_secs(10);
/// How long a worker that is told to end goes on delivering.
const FAREWELL: Duration = Duration::from_secs(3);
const SPEED_WINDOW: Duration = Duration::from_secs(3);
const NOT_RUNNING: &str = "the campaign is not running on this broker";
const SPOOL_FULL: &str = "the spool is full, until the server has taken some of it";

#[derive(Debug)]
pub struct WorkRequest {
    pub broker: Broker,
    /// Without one, the machine's.
    pub name: Option<String>,
    /// Without a name, whichever of the workspace's engines is the campaign's build.
    pub engine: EngineChoice,
    /// Without it, one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// The flags that a configuration may have beside those of the engine's profile.
    pub allowed_flags: Vec<String>,
}

/// Works for the scope's campaign until `stop` is raised. `report` gets each change of the state, reason or revision.
pub fn work(
    scope: &Scope,
    request: &WorkRequest,
    stop: &AtomicBool,
    report: &mut dyn FnMut(&WorkerStatus),
) -> Result<WorkerStatus> {
    let store = scope.open()?;
    request.engine.name.iter().try_for_each(|name| engines::find(&store, name).map(drop))?;
    let courier = Courier::open(&request.broker, &scope.campaign, &scope.workspace.join("spool"))?;
    let status = WorkerStatus {
        name: request.name.clone().unwrap_or_else(|| default_name(courier.slot())),
        reason: Some(NOT_RUNNING.into()),
        version: espalier_fleet::VERSION.into(),
        jobs: request.jobs.map_or_else(crate::cores, usize::from) as u32,
        ..WorkerStatus::default()
    };
    let (assignment, shift, preludes, recent, told) = Default::default();
    let mut worker =
        Worker { scope, request, courier, status, assignment, shift, preludes, recent, told, next_try: Instant::now() };
    while !stop.load(Ordering::Relaxed) {
        worker.follow_feed()?;
        worker.tend_shift()?;
        worker.exchange(report)?;
        thread::sleep(TICK);
    }

    worker.rest(WorkerState::Silent, "it was stopped".into())?;
    let deadline = Instant::now() + FAREWELL;
    loop {
        worker.exchange(report)?;
        thread::sleep(TICK);
        if worker.courier.spooled() == 0 || Instant::now() >= deadline {
            return Ok(WorkerStatus { spooled: worker.courier.spooled(), ..worker.status });
        }
    }
}

fn default_name(slot: u32) -> String {
    let machine = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
    if slot == 1 { machine.trim().to_owned() } else { format!("{}-{slot}", machine.trim()) }
}

struct Worker<'a> {
    scope: &'a Scope,
    request: &'a WorkRequest,
    courier: Courier,
    status: WorkerStatus,
    /// While there is one, notes are for it. An earlier shift goes on until it is ready.
    assignment: Option<Assignment>,
    shift: Option<Shift>,
    preludes: Preludes,
    /// Times of the shift, with its executions up to each.
    recent: VecDeque<(Duration, u64)>,
    told: Option<(WorkerState, Option<String>, Option<u32>)>,
    next_try: Instant,
}

impl Worker<'_> {
    fn follow_feed(&mut self) -> Result<()> {
        for parcel in self.courier.link.notes() {
            match parcel.open() {
                Ok(Note::End) => self.leave(WorkerState::Waiting, NOT_RUNNING.into())?,
                Ok(note) => self.take(note),
                Err(error @ Unreadable::Version { .. }) => self.leave(WorkerState::Refused, error.to_string())?,
                Err(error) => self.status.reason = Some(error.to_string()),
            }
        }
        Ok(())
    }

    fn take(&mut self, mut note: Note) {
        match &mut note {
            Note::Corpus(entries) | Note::Command(Command::Add(entries) | Command::Steer(entries)) => {
                entries.iter_mut().for_each(|entry| self.preludes.share(entry));
            }
            Note::Command(Command::Learn(events)) => {
                for event in events {
                    if let Event::Kept { entry, .. } = event {
                        self.preludes.share(entry);
                    }
                }
            }
            _ => {}
        }
        match (note, &mut self.assignment, &mut self.shift) {
            (Note::Begin(terms), assignment, shift) => {
                let (saved, commands) = (Saved::default(), Vec::new());
                *assignment = Some(Assignment { terms: *terms, saved, is_ready: false, commands });
                if shift.is_none() && self.status.state == WorkerState::Waiting {
                    self.status.reason = Some("the corpus is on its way".into());
                }
            }
            (Note::Corpus(entries), Some(assignment), _) => assignment.saved.corpus.extend(entries),
            (Note::Finding(finding), Some(assignment), _) => assignment.saved.findings.push(*finding),
            (Note::Ready, Some(assignment), _) => assignment.is_ready = true,
            (Note::Command(command), Some(assignment), _) => assignment.commands.push(command),
            (Note::Command(command), None, Some(shift)) => shift.obey(command),
            (Note::Revise { revision, config }, Some(assignment), _) => {
                (assignment.terms.revision, assignment.terms.config) = (revision, *config);
            }
            (Note::Revise { revision, config }, None, Some(shift)) => {
                if let Err(reason) = shift.revise(revision, config) {
                    self.status.reason = Some(refused(revision, &reason));
                }
            }
            _ => {}
        }
    }

    fn tend_shift(&mut self) -> Result<()> {
        self.collect()?;
        if self.shift.as_ref().is_some_and(|shift| shift.has_ended() || self.courier.is_full()) {
            // A shift that has failed puts its own reason in the place of this one.
            self.leave(WorkerState::Waiting, SPOOL_FULL.into())?;
            self.courier.link.rewind();
            self.next_try = Instant::now() + RETRY_INTERVAL;
        }
        let Some(assignment) = self.assignment.take_if(|it| it.is_ready && Instant::now() >= self.next_try) else {
            return Ok(());
        };
        let prepared = match self.courier.is_full() {
            true => Err((WorkerState::Waiting, SPOOL_FULL.into())),
            false => self.prepare(&assignment.terms).map_err(|reason| (WorkerState::Refused, reason)),
        };
        match prepared {
            Ok((engine, description, permit)) => {
                self.rest(WorkerState::Fuzzing, String::new())?;
                let (status, terms) = (&mut self.status, &assignment.terms);
                (status.state, status.reason) = (WorkerState::Fuzzing, None);
                (status.build, status.revision) = (Some(terms.build.clone()), Some(terms.revision));
                self.shift = Some(Shift::start(assignment, engine, description, permit, status.jobs as usize));
            }
            Err((state, reason)) => {
                self.rest(state, reason)?;
                (self.assignment, self.next_try) = (Some(assignment), Instant::now() + RETRY_INTERVAL);
            }
        }
        Ok(())
    }

    fn prepare(&self, terms: &Terms) -> Result<(Engine, EngineDescription, Permit), String> {
        let engine = self.find_engine(terms)?;
        let permit = Permit::new(&engine, &self.request.allowed_flags);
        permit.check(&terms.config)?;
        let description = describe(&engine, || {}).map_err(|error| error.to_string())?;
        Ok((engine, description, permit))
    }

    /// The one that has the server's name for it is tried first.
    fn find_engine(&self, terms: &Terms) -> Result<Engine, String> {
        let EngineChoice { name, unconfined } = &self.request.engine;
        let mut registered = engines::list(self.scope).map_err(|error| error.to_string())?;
        registered.retain(|engine| name.as_ref().is_none_or(|name| engine.name == *name));
        registered.sort_by_key(|engine| engine.name != terms.engine);
        let mut others = Vec::new();
        for registration in &registered {
            others.push(match engines::resolve(registration, *unconfined) {
                Ok(engine) if engine.build_id() == terms.build => return Ok(engine),
                Ok(engine) => format!("`{}` is {}", registration.name, engine.build_id()),
                Err(error) => format!("`{}`: {error}", registration.name),
            });
        }
        Err(format!(
            "the campaign runs on build {} of `{}`, and the worker has no such engine ({}); \
             `espalier engine add` registers one",
            terms.build,
            terms.engine,
            others.join(", ")
        ))
    }

    /// Hands the shift's events to the courier.
    fn collect(&mut self) -> Result<()> {
        let Some(Shift { events, revisions, build, .. }) = &mut self.shift else { return Ok(()) };
        for event in events.try_iter() {
            match &event {
                Event::Reconfigured => (self.status.revision, self.status.reason) = (revisions.pop_front(), None),
                Event::Refused(reason) => self.status.reason = revisions.pop_front().map(|it| refused(it, reason)),
                Event::Progress(statistics) => count(&mut self.status, &mut self.recent, statistics),
                _ => {}
            }
            self.courier.post(event, build)?;
        }
        Ok(())
    }

    /// Ends the shift, if there is one, with all that it has found on disk.
    fn rest(&mut self, state: WorkerState, reason: String) -> Result<()> {
        let stopped = self.shift.as_mut().map_or(Ok(()), Shift::stop);
        self.collect()?;
        self.courier.end_run()?;
        (self.shift, self.recent) = Default::default();
        let (state, reason) =
            stopped.map_or_else(|error| (WorkerState::Refused, error.to_string()), |()| (state, reason));
        let status = &mut self.status;
        (status.state, status.reason) = (state, Some(reason));
        (status.build, status.revision, status.speed) = (None, None, 0.0);
        Ok(())
    }

    /// Also gives up the feed.
    fn leave(&mut self, state: WorkerState, reason: String) -> Result<()> {
        (self.assignment, self.preludes) = Default::default();
        self.next_try = Instant::now();
        self.rest(state, reason)
    }

    fn exchange(&mut self, report: &mut dyn FnMut(&WorkerStatus)) -> Result<()> {
        let standing = Some((self.status.state, self.status.reason.clone(), self.status.revision));
        let has_changed = standing != self.told;
        if has_changed {
            self.told = standing;
            report(&self.status);
        }
        let complaint = self.courier.exchange(&self.status, has_changed)?.pop();
        // What keeps it from fuzzing is the greater matter.
        if complaint.is_some() && self.status.state != WorkerState::Refused {
            self.status.reason = complaint;
        }
        Ok(())
    }
}

fn refused(revision: u32, reason: &str) -> String {
    format!("revision {revision} is refused, and the one before stays: {reason}")
}

fn count(status: &mut WorkerStatus, recent: &mut VecDeque<(Duration, u64)>, now: &Statistics) {
    status.executions += now.executions - recent.back().map_or(0, |&(_, executions)| executions);
    recent.retain(|&(time, _)| time + SPEED_WINDOW >= now.elapsed);
    if let Some(&(since, before)) = recent.front() {
        status.speed = (now.executions - before) as f64 / (now.elapsed - since).max(TICK).as_secs_f64();
    }
    recent.push_back((now.elapsed, now.executions));
}
