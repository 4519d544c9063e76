//! Runs the two arms of an experiment. Of all that they make, only findings reach the campaign.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use espalier_campaign::{Command, Event, Setup, Status};
use espalier_engine::Engine;
use espalier_generate::Config;
use espalier_generate::description::EngineDescription;
use espalier_store::Campaign;

use super::tally::Tally;
use super::{Arm, ExperimentRequest, LONGEST, Record, State};
use crate::api::at_most;
use crate::campaigns::{MOST_JOBS, notebook};
use crate::config::{self, Edit};
use crate::descriptions::describe;
use crate::engines::EngineChoice;
use crate::fuzz::Aiming;
use crate::{Error, Result, SEEDS, Scope};

const SAVE_INTERVAL: Duration = Duration::from_millis(500);

pub struct Trial {
    scope: Scope,
    engine: Engine,
    description: EngineDescription,
    configs: [Config; 2],
    record: Record,
}

impl Trial {
    /// Tries both configurations on the campaign's engine, and stores nothing.
    pub fn prepare(scope: &Scope, request: &ExperimentRequest, author: &str, unconfined: bool) -> Result<Self> {
        if at_most("seconds", request.seconds, LONGEST)? == 0 {
            return Err(Error::Invalid("an experiment takes at least a second".into()));
        }
        let jobs = at_most("jobs", request.jobs.map_or(1, u32::from), MOST_JOBS)?;
        let question = notebook::tidy(&request.question)?;
        let store = scope.open()?;
        let campaign = store.campaign(&scope.campaign);
        if campaign.standing()?.is_some_and(|standing| standing.archived) {
            return Err(espalier_store::Error::Archived(scope.campaign.clone()).into());
        }
        let revision = campaign.revision()?;
        let engine = EngineChoice { name: None, unconfined }.resolve(&store, scope)?;
        let description = describe(&engine, || {})?;
        let arm = |edit: Option<&Edit>| -> Result<_> {
            let (config, label) = match edit.map(|edit| config::draft(scope, edit, &engine)).transpose()? {
                Some(draft) => (draft.after, draft.revision.note),
                None => (config::read(&revision)?, "in force".to_owned()),
            };
            espalier_campaign::check_config(&config, &engine, &description)?;
            Ok((Arm { label, config: config.to_toml(), ..Arm::default() }, config))
        };
        let ((baseline, first), (candidate, second)) =
            (arm(request.baseline.as_ref())?, arm(Some(&request.candidate))?);
        let record = Record {
            question,
            author: author.to_owned(),
            state: State::Running,
            failure: None,
            started: espalier_store::now(),
            seconds: request.seconds,
            jobs,
            seed: request.seed.unwrap_or_else(|| fastrand::u64(SEEDS)),
            engine: engine.name().to_owned(),
            revision: revision.number,
            changes: first.diff(&second),
            baseline,
            candidate,
        };
        Ok(Self { scope: scope.clone(), engine, description, configs: [first, second], record })
    }

    pub fn cores(&self) -> u32 {
        2 * self.record.jobs
    }

    /// Stores it as running, and returns its number.
    pub fn register(&self) -> Result<u32> {
        Ok(self.scope.create()?.campaign(&self.scope.campaign).add_experiment(&self.record)?)
    }

    pub fn run(mut self, number: u32, stop: &AtomicBool) -> Result<()> {
        let (store, name) = (self.scope.open()?, self.scope.campaign.clone());
        let campaign = store.campaign(&name);
        let result = self.race(campaign, number, stop);
        self.record.state = match &result {
            Ok(()) if stop.load(Ordering::Relaxed) => State::Stopped,
            Ok(()) => State::Finished,
            Err(_) => State::Failed,
        };
        let failure = result.as_ref().err().map(Error::to_string);
        campaign.update_experiment(number, &Record { failure, ..self.record })?;
        result
    }

    /// The same for both arms in all but the configuration.
    fn setups(&self, campaign: Campaign) -> Result<[Setup; 2]> {
        let mut saved = campaign.saved(self.engine.name(), self.engine.build_id())?;
        // The campaign's unfinished triage is not an arm's work.
        saved
            .findings
            .iter_mut()
            .filter(|finding| !finding.triaged)
            .for_each(|finding| finding.status = Status::Ignored);
        let aim = Aiming::new(self.engine.clone()).renew(campaign, &saved.corpus, &mut drop)?.unwrap_or_default();
        let oracles = campaign.settings()?.oracles;
        Ok(self.configs.clone().map(|config| Setup {
            engine: self.engine.clone(),
            description: self.description.clone(),
            config,
            oracles: oracles.clone(),
            aim: aim.clone(),
            jobs: self.record.jobs as usize,
            seed: self.record.seed,
            time: Some(Duration::from_secs(self.record.seconds.into())),
            executions: None,
            saved: saved.clone(),
        }))
    }

    fn race(&mut self, campaign: Campaign, number: u32, stop: &AtomicBool) -> Result<()> {
        let setups = self.setups(campaign)?;
        let arms = [&self.record.baseline, &self.record.candidate];
        let mut tallies = arms.map(|arm| Tally::new(arm.clone(), &setups[0].saved, self.record.seconds));
        thread::scope(|threads| {
            let (mut commands, mut events, mut runs) = (Vec::new(), Vec::new(), Vec::new());
            for setup in setups {
                let ((command, orders), (news, event)) = (mpsc::channel(), mpsc::channel());
                runs.push(threads.spawn(|| espalier_campaign::run(setup, orders, news)));
                commands.push(command);
                events.push(event);
            }
            let mut saved = Ok(());
            // An arm that has failed leaves the other nothing to be compared with.
            while saved.is_ok() && !stop.load(Ordering::Relaxed) && !runs.iter().any(|run| run.is_finished()) {
                thread::sleep(SAVE_INTERVAL);
                saved = self.save(campaign, number, &mut tallies, &events);
            }
            commands.iter().for_each(|commands| _ = commands.send(Command::Stop));
            let ended = runs.into_iter().map(|run| crate::join(run).map(drop)).fold(Ok(()), Result::and);
            saved.and(self.save(campaign, number, &mut tallies, &events)).and(ended.map_err(Error::from))
        })
    }

    fn save(
        &mut self,
        campaign: Campaign,
        number: u32,
        tallies: &mut [Tally; 2],
        events: &[Receiver<Event>],
    ) -> Result<()> {
        for (tally, events) in tallies.iter_mut().zip(events) {
            for finding in events.try_iter().filter_map(|event| tally.count(event)) {
                campaign.offer_finding(&finding, self.engine.name(), self.engine.build_id())?;
            }
        }
        let [baseline, candidate] = &*tallies;
        (self.record.baseline, self.record.candidate) = (baseline.beside(candidate), candidate.beside(baseline));
        Ok(campaign.update_experiment(number, &self.record)?)
    }
}
