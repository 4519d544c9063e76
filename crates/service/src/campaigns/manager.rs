//! Runs campaigns and experiments side by side, on threads of this process and within a budget of cores.
//!
//! A run is the same call of [`fuzz`] as on the command line, and all news of it goes through the workspace. So
//! nobody who reads can hold it up, and the run of another process can be followed just as well.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use espalier_store::Error::{Archived, Running};

use super::budget::{Budget, Cores, Lease, Work};
use super::{CampaignStatus, Choices, State, readable, served_jobs};
use crate::engines::EngineChoice;
use crate::experiments::{self, Experiment, ExperimentRequest, Trial};
use crate::fleet::Broker;
use crate::fuzz::{FuzzRequest, Fuzzed, StopReason, Update, fuzz};
use crate::{Error, Result, STACK_SIZE, Scope};

#[derive(Clone)]
pub struct Manager {
    workspace: PathBuf,
    unconfined: bool,
    broker: Option<Broker>,
    /// Takes the place of each campaign's own choice.
    jobs: Option<u32>,
    budget: Arc<Budget>,
    /// Held while work is started or stopped, so that the cores that were found free stay so.
    orders: Arc<Mutex<()>>,
    /// Why campaigns stopped, where even that could not be stored, as on a full disk.
    unstored_failures: Arc<Mutex<HashMap<String, String>>>,
    notice: fn(&str),
}

impl Manager {
    /// Without a budget, it has all of the machine's cores.
    pub fn new(workspace: PathBuf, cores: Option<NonZeroUsize>, unconfined: bool) -> Self {
        let budget = Budget::new(cores.map_or_else(crate::cores, usize::from).try_into().unwrap_or(u32::MAX));
        Self {
            workspace,
            unconfined,
            broker: None,
            jobs: None,
            budget,
            orders: Arc::default(),
            unstored_failures: Arc::default(),
            notice: |_| {},
        }
    }

    /// Where the machine's owner hears what its campaigns do by themselves.
    pub fn telling(self, notice: fn(&str)) -> Self {
        Self { notice, ..self }
    }

    /// Its campaigns take workers from this broker, and run so many jobs here.
    pub fn with_fleet(self, broker: Option<Broker>, jobs: Option<u32>) -> Self {
        Self { broker, jobs, ..self }
    }

    pub fn cores(&self) -> Cores {
        self.budget.cores()
    }

    pub fn list(&self, scope: &Scope) -> Result<Vec<CampaignStatus>> {
        Ok(super::list(scope)?.into_iter().map(|status| self.complete(status, scope)).collect())
    }

    pub fn show(&self, scope: &Scope) -> Result<CampaignStatus> {
        Ok(self.complete(super::show(scope)?, scope))
    }

    /// Starts the campaigns that were running when the last server ended. One that no longer fits says so.
    pub fn resume(&self) -> Result<()> {
        for status in super::list(&self.owner(""))?.iter().filter(|status| status.state == State::Starting) {
            if let Err(error) = self.start(&self.owner(&status.name)) {
                self.fail(&status.name, error.to_string());
            }
        }
        Ok(())
    }

    /// Stops all work and waits until it is saved. [`Self::resume`] will bring the campaigns back.
    pub fn shut_down(&self) {
        let _alone = lock(&self.orders);
        self.budget.stop(|_| true);
    }

    /// Starts or resumes a campaign, and returns without waiting for its engine.
    pub fn start(&self, scope: &Scope) -> Result<CampaignStatus> {
        let _alone = lock(&self.orders);
        if self.jobs_of(&scope.campaign).is_none() || self.show(scope)?.state == State::Failed {
            // A run that has only just failed may still hold its cores.
            self.stop(&scope.campaign);
            self.launch(&scope.campaign)?;
        }
        self.show(scope)
    }

    /// Returns when all that the campaign has found is saved.
    pub fn pause(&self, scope: &Scope) -> Result<CampaignStatus> {
        let _alone = lock(&self.orders);
        if self.show(scope)?.state == State::External {
            return Err(Running(scope.campaign.clone()).into());
        }
        let stored = self.set_wanted(&scope.campaign, false, None);
        self.stop(&scope.campaign);
        stored?;
        self.show(scope)
    }

    /// A campaign that runs here is started again with the new choices.
    pub fn choose(&self, scope: &Scope, choices: &Choices) -> Result<CampaignStatus> {
        let _alone = lock(&self.orders);
        let Some(held) = self.jobs_of(&scope.campaign) else {
            return Ok(self.complete(super::choose(scope, choices)?, scope));
        };
        let store = scope.open()?;
        choices.check(&store)?;
        let jobs = choices.jobs.unwrap_or(served_jobs(&store.campaign(&scope.campaign).settings()?));
        self.budget.require(self.jobs.unwrap_or(jobs.get()), held)?;
        self.stop(&scope.campaign);
        super::choose(scope, choices)?;
        self.launch(&scope.campaign)?;
        self.show(scope)
    }

    /// Pauses it first.
    pub fn archive(&self, scope: &Scope) -> Result<CampaignStatus> {
        self.pause(scope)?;
        super::set_archived(scope, true)
    }

    /// [`fuzz`] on the caller's thread, as one of this manager's campaigns. The machine's owner may exceed the budget.
    pub fn fuzz(
        &self,
        campaign: &str,
        request: &FuzzRequest,
        stop: &AtomicBool,
        report: &mut dyn FnMut(Update),
    ) -> Result<Fuzzed> {
        let scope = self.owner(campaign);
        let jobs = request.jobs(&scope.open()?.campaign(campaign).settings()?);
        let lease = {
            let _alone = lock(&self.orders);
            if self.jobs_of(campaign).is_some() {
                return Err(Running(campaign.to_owned()).into());
            }
            self.budget.claim(Work::Campaign(campaign.to_owned()), jobs as u32)
        };
        let fuzzed = fuzz(&scope, request, &lease.stop, &mut |update| {
            lease.stop.fetch_or(stop.load(Relaxed), Relaxed);
            report(update);
        })?;
        let is_paused = lease.stop.load(Relaxed) && !stop.load(Relaxed);
        Ok(Fuzzed { stopped: if is_paused { StopReason::Paused } else { fuzzed.stopped }, ..fuzzed })
    }

    /// Returns at once. The experiment's number is the handle by which to follow it.
    pub fn start_experiment(&self, scope: &Scope, request: &ExperimentRequest, author: &str) -> Result<Experiment> {
        let trial = Trial::prepare(scope, request, author, self.unconfined)?;
        let _alone = lock(&self.orders);
        self.budget.require(trial.cores(), 0)?;
        let number = trial.register()?;
        let lease = self.budget.claim(Work::Experiment(scope.campaign.clone(), number), trial.cores());
        // Its record says how it ended.
        spawn(lease, move |stop| _ = trial.run(number, stop))?;
        experiments::show(scope, number)
    }

    /// Ends it early, with the results so far.
    pub fn stop_experiment(&self, scope: &Scope, number: u32) -> Result<Experiment> {
        let work = Work::Experiment(scope.campaign.clone(), number);
        self.budget.stop(|other| *other == work);
        let experiment = experiments::show(scope, number)?;
        if experiment.record.state == experiments::State::Running {
            return Err(Error::Conflict(format!("experiment {number} is run by another process; stop it there")));
        }
        Ok(experiment)
    }

    fn launch(&self, name: &str) -> Result<()> {
        let (manager, scope) = (self.clone(), self.owner(name));
        let jobs = match super::show(&scope)? {
            CampaignStatus { state: State::Running, .. } => return Err(Running(scope.campaign).into()),
            CampaignStatus { state: State::Archived, .. } => return Err(Archived(scope.campaign).into()),
            CampaignStatus { jobs, .. } => self.jobs.unwrap_or(jobs),
        };
        self.budget.require(jobs, 0)?;
        let lease = self.budget.claim(Work::Campaign(name.to_owned()), jobs);
        self.set_wanted(name, true, None)?;
        spawn(lease, move |stop| {
            let engine = EngineChoice { name: None, unconfined: manager.unconfined };
            let (jobs, broker) = (Some(jobs as usize), manager.broker.clone());
            let request = FuzzRequest { engine, jobs, broker, ..FuzzRequest::default() };
            let mut report = |update| {
                if let Update::Notice(text) = update {
                    (manager.notice)(&format!("Campaign {}: {text}", scope.campaign));
                }
            };
            match catch_unwind(AssertUnwindSafe(|| fuzz(&scope, &request, stop, &mut report))) {
                Ok(Ok(_)) => {}
                Ok(Err(error)) => manager.fail(&scope.campaign, error.to_string()),
                Err(_) => manager.fail(&scope.campaign, "a fault in Espalier; see the server's standard error".into()),
            }
        })
    }

    fn stop(&self, name: &str) {
        self.budget.stop(|work| matches!(work, Work::Campaign(other) if other == name));
    }

    fn set_wanted(&self, name: &str, wanted: bool, failure: Option<&str>) -> Result<()> {
        self.owner(name).open()?.campaign(name).set_wanted(wanted, failure)?;
        lock(&self.unstored_failures).remove(name);
        Ok(())
    }

    fn fail(&self, name: &str, reason: String) {
        (self.notice)(&format!("Campaign {name} has stopped: {reason}"));
        if self.set_wanted(name, false, Some(&reason)).is_err() {
            lock(&self.unstored_failures).insert(name.to_owned(), reason);
        }
    }

    /// Adds what only this process knows.
    fn complete(&self, mut status: CampaignStatus, scope: &Scope) -> CampaignStatus {
        if status.state != State::Running {
            status.jobs = self.jobs.unwrap_or(status.jobs);
        }
        match (self.jobs_of(&status.name), status.state) {
            (Some(jobs), State::Running) => status.jobs = jobs,
            (None, State::Running) => status.state = State::External,
            (None, State::Starting) => {
                status.failure =
                    lock(&self.unstored_failures).get(&status.name).map(|reason| readable(reason.clone(), scope));
                // Without a failure, another process was running it when this server started.
                status.state = if status.failure.is_some() { State::Failed } else { State::Paused };
            }
            _ => {}
        }
        status
    }

    fn jobs_of(&self, campaign: &str) -> Option<u32> {
        self.budget.held_by(&Work::Campaign(campaign.to_owned()))
    }

    fn owner(&self, campaign: &str) -> Scope {
        Scope { workspace: self.workspace.clone(), campaign: campaign.to_owned(), access: None }
    }
}

fn spawn(lease: Lease, work: impl FnOnce(&AtomicBool) + Send + 'static) -> Result<()> {
    let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        work(&lease.stop);
        drop(lease);
    });
    Ok(thread.map(drop).map_err(espalier_campaign::Error::Thread)?)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
