//! One thread's loop. Each stage has a file, and the ledger says whose turn it is.

mod examine;
mod follow;
mod fuzz;
mod ledger;
mod minimise;
mod observer;
mod runner;
mod triage;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use espalier_engine::EngineError;
use espalier_generate::Generator;
use fastrand::Rng;

use crate::aim::Compass;
use crate::error::Halt;
use crate::oracles::Examiner;
use crate::settings::Settings;
use crate::shared::Shared;
use examine::Suspects;
use ledger::{Ledger, Stage};
use observer::Observer;
use runner::Runner;
use triage::Desk;

struct Job<'a> {
    shared: &'a Shared,
    settings: Arc<Settings>,
    runner: Runner<'a>,
    examiner: Examiner,
    suspects: Suspects,
    generator: Generator,
    rng: Rng,
    ledger: Ledger,
    /// The flags for new samples. Work on an old one borrows the engine with that sample's flags.
    flags: Vec<String>,
    triage: Desk,
    observer: Observer,
    compass: Compass,
}

/// Works until the campaign stops, and stops it if the engine fails.
pub fn run(shared: &Shared, index: usize, seed: u64) -> Result<(), EngineError> {
    let _stop = shared.stop_on_drop();
    match Job::new(shared, Observer::new(index), Rng::with_seed(seed))?.work() {
        Err(Halt::Stopped) => Ok(()),
        Err(Halt::Failed(error)) => Err(error),
    }
}

impl<'a> Job<'a> {
    fn new(shared: &'a Shared, observer: Observer, mut rng: Rng) -> Result<Self, EngineError> {
        let settings = shared.settings.lock().clone();
        Ok(Self {
            shared,
            runner: Runner::new(shared, &settings)?,
            examiner: Examiner::default(),
            suspects: Suspects::default(),
            generator: Generator::new(settings.model.clone()),
            flags: settings.flags.draw(&mut rng),
            settings,
            rng,
            ledger: Ledger::new(shared.oracles.share),
            triage: Desk::new(),
            observer,
            compass: Compass::default(),
        })
    }

    fn work(mut self) -> Result<Infallible, Halt> {
        while !self.shared.is_stopping() {
            if !Arc::ptr_eq(&self.settings, &self.shared.settings.lock()) {
                let fresh = Self::new(self.shared, self.observer, self.rng)?;
                self = Self { triage: self.triage, suspects: self.suspects, ..fresh };
            }
            let unmeasured = self.shared.corpus.lock().take_unmeasured(self.ledger.allows_replay());
            match unmeasured {
                Some(sample) => {
                    let started = Instant::now();
                    self.runner.executor.set_flags(&self.settings.flags.of_sample(&sample));
                    self.runner.measure(&sample)?;
                    self.ledger.charge_replay(started.elapsed());
                }
                None => self.take_turn()?,
            }
        }
        Err(Halt::Stopped)
    }

    fn take_turn(&mut self) -> Result<(), Halt> {
        self.observer.watch = self.shared.watch.lock().clone();
        self.mutate_watched()?;
        if self.ledger.allows(Stage::Triage) {
            self.charged(Stage::Triage, Self::triage)?;
        }
        while self.ledger.allows(Stage::Examine) && self.charged(Stage::Examine, Self::examine)? {}
        if let Some(chosen) = self.pick_chosen() {
            return self.charged(Stage::Follow, |job| job.follow(chosen));
        }
        let parent =
            if self.ledger.allows(Stage::Generate) { None } else { self.shared.corpus.lock().pick(&mut self.rng) };
        let Some(parent) = parent else { return self.charged(Stage::Generate, Self::generate) };
        let program = self.charged(Stage::Mutate, |job| job.mutate(&parent))?;
        // A sample that is superseded has no more variants to watch.
        let is_watched = self.observer.watch.parents.contains(&parent.sample.id);
        match program.filter(|_| !is_watched && self.ledger.allows(Stage::Minimise)) {
            Some(program) => self.charged(Stage::Minimise, |job| job.minimise(&parent.sample, &program.tree)),
            None => Ok(()),
        }
    }

    fn charged<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = Instant::now();
        let result = work(self);
        self.ledger.charge(stage, started.elapsed());
        result
    }
}
