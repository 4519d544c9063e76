//! Runs a campaign and applies its events as a store would.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use espalier_campaign::{
    Command, Entry, Error, Event, Finding, Id, Measurement, Origin, Priority, Sample, Saved, Setup, Statistics,
};
use espalier_engine::{Confinement, Engine, Executor, Limits, Registration};
use espalier_generate::Config;
use espalier_generate::description::EngineDescription;

/// Ends a campaign that waits for something that never comes.
const MOST_EXECUTIONS: u64 = 20_000;

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(&Registration::quickjs(), Confinement::default()).unwrap());
static DESCRIPTION: LazyLock<EngineDescription> = LazyLock::new(|| espalier_engine::discover(&mut executor()).unwrap());

pub fn executor() -> Executor {
    Executor::new(&ENGINE, Limits::default()).unwrap()
}

pub fn import(source: &str, prelude: Option<&str>) -> Entry {
    let sample = Sample::new(Origin::Imported, source.into(), prelude.map(Into::into));
    Entry { sample, priority: Priority::Normal, share: 0.0, measurement: None }
}

#[derive(Default)]
pub struct Workspace {
    pub config: Config,
    pub engine: Option<Engine>,
    pub corpus: BTreeMap<Id, Entry>,
    pub findings: BTreeMap<Id, Finding>,
    pub runs: u64,
    /// Of the latest run.
    pub events: Vec<Event>,
    pub statistics: Statistics,
}

impl Workspace {
    pub fn with(entries: impl IntoIterator<Item = Entry>) -> Self {
        Self { corpus: entries.into_iter().map(|entry| (entry.sample.id, entry)).collect(), ..Self::default() }
    }

    pub fn fuzz(&mut self, jobs: usize, executions: u64) {
        self.drive(jobs, executions, |_, _| ()).unwrap();
    }

    /// Fuzzes until the condition holds, which it must.
    pub fn fuzz_until(&mut self, done: impl Fn(&Self) -> bool) {
        self.steer(|workspace, _| done(workspace));
    }

    /// Calls `step` after each event until it returns true, which it must.
    pub fn steer(&mut self, mut step: impl FnMut(&mut Self, &Sender<Command>) -> bool) {
        let mut done = false;
        let result = self.drive(1, MOST_EXECUTIONS, |workspace, commands| {
            if !done && step(workspace, commands) {
                done = true;
                _ = commands.send(Command::Stop);
            }
        });
        assert!(result.is_ok() && done, "{result:?}");
    }

    pub fn drive(
        &mut self,
        jobs: usize,
        executions: u64,
        mut step: impl FnMut(&mut Self, &Sender<Command>),
    ) -> Result<Statistics, Error> {
        let (corpus, findings) = (self.corpus.values().cloned().collect(), self.findings.values().cloned().collect());
        let setup = Setup {
            oracles: Default::default(),
            aim: Default::default(),
            engine: self.engine.as_ref().unwrap_or(&ENGINE).clone(),
            description: DESCRIPTION.clone(),
            config: self.config.clone(),
            jobs,
            seed: 1,
            time: None,
            executions: Some(executions),
            saved: Saved { corpus, findings, earlier_runs: self.runs },
        };
        self.runs += 1;
        self.events.clear();
        let ((commands, command_receiver), (event_sender, events)) = (channel(), channel());
        let campaign = thread::spawn(move || espalier_campaign::run(setup, command_receiver, event_sender));
        for event in events {
            // As it would arrive from another machine.
            self.apply(serde_json::from_str(&serde_json::to_string(&event).unwrap()).unwrap());
            step(self, &commands);
        }
        campaign.join().unwrap()
    }

    /// The samples that the latest run kept.
    pub fn kept(&self) -> impl Iterator<Item = &Sample> {
        self.events.iter().filter_map(|event| match event {
            Event::Kept { entry, .. } => Some(&entry.sample),
            _ => None,
        })
    }

    pub fn measurement(&self, entry: &Entry) -> Option<&Measurement> {
        self.corpus[&entry.sample.id].measurement.as_ref()
    }

    fn apply(&mut self, event: Event) {
        self.events.push(event.clone());
        match event {
            Event::Kept { entry, supersedes } => {
                if let Some(old) = supersedes {
                    let old = self.corpus.remove(&old).expect("only an active sample is superseded");
                    assert_ne!(old.sample.origin, Origin::Imported);
                    assert_eq!(old.measurement.unwrap().gained, entry.measurement.as_ref().unwrap().gained);
                }
                assert!(self.corpus.insert(entry.sample.id, *entry).is_none());
            }
            Event::Measured { sample, measurement } => {
                assert!(self.corpus.get_mut(&sample).unwrap().measurement.replace(measurement).is_none());
            }
            Event::Found(finding) => {
                let count = self.findings.get(&finding.id).unwrap_or(&finding).count;
                self.findings.insert(finding.id, Finding { count, ..*finding });
            }
            Event::Repeated { finding, times } => self.findings.get_mut(&finding).unwrap().count += times,
            Event::Progress(statistics) => {
                assert!(statistics.corpus <= self.corpus.len() as u64, "progress came before what it counts");
                self.statistics = statistics;
            }
            Event::Outdone { .. } | Event::Merged(_) | Event::Reconfigured | Event::Refused(_) | Event::Observed(_) => {
            }
        }
    }
}
