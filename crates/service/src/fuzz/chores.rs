//! Work beside a campaign's jobs: rechecking findings on a new build, and running samples on the second engine.
//!
//! It has one thread, and meets the campaign only in the workspace.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use espalier_campaign::{Finding, Flags, Origin, judge, replay, triage};
use espalier_engine::{Engine, Executor};
use espalier_generate::Config;
use espalier_store::{Campaign, Presence, Store};

use super::Update;
use super::rolling::{RETRY, SETTLING, TICK};
use crate::findings::{recheck_on, unknown};
use crate::{Result, STACK_SIZE, Scope, config, engines};

/// How many samples the second engine runs between two writes.
const BATCH: u32 = 64;
const IDLE: Duration = Duration::from_millis(500);

pub struct Chores {
    stop: Arc<AtomicBool>,
    news: Receiver<Update>,
    thread: Option<JoinHandle<()>>,
}

impl Chores {
    pub fn start(scope: &Scope, engine: &Engine, unconfined: bool) -> Self {
        let (stop, (sender, news)) = (Arc::<AtomicBool>::default(), mpsc::channel());
        let worker = Worker { scope: scope.clone(), unconfined, stop: stop.clone(), news: sender.clone() };
        let engine = engine.clone();
        let thread =
            thread::Builder::new().name("chores".into()).stack_size(STACK_SIZE).spawn(move || worker.work(&engine));
        let thread =
            thread.inspect_err(|error| _ = sender.send(Update::Notice(format!("Cannot start a thread: {error}"))));
        Self { stop, news, thread: thread.ok() }
    }

    pub fn news(&self) -> impl Iterator<Item = Update> {
        self.news.try_iter()
    }

    /// Returns the last news. What was cut short is done again by the next run.
    pub fn finish(mut self) -> Vec<Update> {
        self.stop.store(true, Relaxed);
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        self.news().collect()
    }
}

impl Drop for Chores {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}

struct Worker {
    scope: Scope,
    unconfined: bool,
    stop: Arc<AtomicBool>,
    news: Sender<Update>,
}

impl Worker {
    /// A failure is told once, and never ends the campaign.
    fn work(&self, engine: &Engine) {
        let (mut second, mut told) = (None, None);
        while !self.is_stopping() {
            let pause = match self.take_turn(engine, &mut second) {
                Ok(true) => Duration::ZERO,
                Ok(false) => IDLE,
                Err(error) => {
                    let error = format!("Rechecks and the second engine wait: {error}");
                    if told.replace(error.clone()).as_ref() != Some(&error) {
                        self.tell(Update::Notice(error));
                        SETTLING
                    } else {
                        RETRY
                    }
                }
            };
            self.pause(pause);
        }
    }

    /// False if there was nothing to do.
    fn take_turn(&self, engine: &Engine, second: &mut Option<Engine>) -> Result<bool> {
        let store = self.scope.open()?;
        let (campaign, config) = (store.campaign(&self.scope.campaign), config::in_force(&store, &self.scope)?);
        if self.recheck(campaign, &config, engine)? {
            return Ok(true);
        }
        // A clone may have been moved to its original's second engine.
        let Some(name) = campaign.settings()?.second_engine.filter(|name| name != engine.name()) else {
            return Ok(false);
        };
        let second = match second.take().filter(|it| it.name() == name && engines::is_current(&store, it)) {
            Some(known) => second.insert(known),
            None => second.insert(self.resolve(&store, &name)?),
        };
        Ok(self.recheck(campaign, &config, second)?
            || self.triage(campaign, &config, second)?
            || self.run_samples(campaign, &config, second)?)
    }

    /// If its files change meanwhile, it refuses to start, and is resolved again.
    fn resolve(&self, store: &Store, name: &str) -> Result<Engine> {
        let engine = engines::resolve(&engines::find(store, name)?, self.unconfined)?;
        self.pause(SETTLING);
        Ok(engine)
    }

    fn recheck(&self, campaign: Campaign, config: &Config, engine: &Engine) -> Result<bool> {
        let Some(finding) = campaign.next_to_recheck(engine.name(), engine.build_id())? else { return Ok(false) };
        // This build may refuse the finding's flags, which must not hold up the other findings.
        let recheck = recheck_on(&mut self.executor(engine, config)?, config, &finding)
            .unwrap_or_else(|error| unknown(engine.name(), error, false));
        if self.is_evidence(engine) {
            let verdict = match recheck.result {
                Presence::Occurs => "still occurs",
                Presence::FailsDifferently => "fails differently",
                Presence::Absent => "no longer occurs",
                Presence::Unknown => "cannot be checked",
            };
            campaign.add_recheck_of(finding.id, engine.build_id(), recheck)?;
            self.tell(Update::Notice(format!(
                "Finding {} {verdict} on the new build of {}",
                finding.id,
                engine.name()
            )));
        }
        Ok(true)
    }

    fn triage(&self, campaign: Campaign, config: &Config, engine: &Engine) -> Result<bool> {
        let Some(finding) = campaign.next_to_triage(engine.name())? else { return Ok(false) };
        let finding = triage(&mut self.executor(engine, config)?, finding, &config.triage)?;
        if self.is_evidence(engine) {
            campaign.offer_finding(&finding, engine.name(), engine.build_id())?;
        }
        Ok(true)
    }

    fn run_samples(&self, campaign: Campaign, config: &Config, engine: &Engine) -> Result<bool> {
        let (samples, end) = campaign.corpus_after(None, campaign.second_position()?, BATCH)?;
        if samples.is_empty() {
            return Ok(false);
        }
        let (mut executor, flags, mut shown) = (self.executor(engine, config)?, Flags::new(config, engine), Vec::new());
        for sample in samples.iter().map(|stored| &stored.entry.sample).take_while(|_| !self.is_stopping()) {
            let flags = flags.of_sample(sample);
            executor.set_flags(&flags);
            let finding = replay(&mut executor, sample)?.and_then(|it| judge(&it, &sample.script(), &flags));
            let (known, sample) = (sample.origin == Origin::Imported, Some(sample.id));
            shown.extend(finding.map(|it| Finding { known, sample, ..it.signed(&config.triage) }));
        }
        if self.is_evidence(engine) {
            let new = campaign.add_second_runs(engine.name(), engine.build_id(), end, shown)?;
            new.into_iter().for_each(|finding| self.tell(Update::Found(finding.into())));
        }
        Ok(true)
    }

    fn executor(&self, engine: &Engine, config: &Config) -> Result<Executor> {
        let mut executor = engines::executor(engine, config)?;
        executor.set_interrupt(self.stop.clone());
        executor.mute_all()?;
        Ok(executor)
    }

    /// Runs prove nothing if they were cut short, or if the build was replaced under them.
    fn is_evidence(&self, engine: &Engine) -> bool {
        !self.is_stopping() && engine.is_build_of(engine.registration())
    }

    fn pause(&self, time: Duration) {
        let until = Instant::now() + time;
        while Instant::now() < until && !self.is_stopping() {
            thread::sleep(TICK);
        }
    }

    fn is_stopping(&self) -> bool {
        self.stop.load(Relaxed)
    }

    fn tell(&self, update: Update) {
        let _ = self.news.send(update);
    }
}
