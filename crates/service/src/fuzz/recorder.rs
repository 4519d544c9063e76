//! Saves a campaign's events in batches, and hands it what other processes have changed.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use espalier_campaign::{Command, Event, Finding, Id, Statistics, Watch};
use espalier_store::Run;

use super::{Aiming, Update};
use crate::fleet::Hub;
use crate::{Result, config, observer};

/// How often the figures are stored.
const FIGURES_INTERVAL: Duration = Duration::from_secs(1);

/// Dropping it stops the campaign: what cannot be saved is not worth finding.
pub struct Recorder<'a> {
    run: Run<'a>,
    aiming: Aiming,
    hub: Option<Hub>,
    watch: Watch,
    commands: Sender<Command>,
    unsaved: Vec<Event>,
    findings: HashSet<Id>,
    next_figures: Duration,
}

impl<'a> Recorder<'a> {
    pub fn new(
        run: Run<'a>,
        aiming: Aiming,
        hub: Option<Hub>,
        findings: &[Finding],
        commands: Sender<Command>,
    ) -> Self {
        let findings = findings.iter().map(|finding| finding.id).collect();
        Self {
            run,
            aiming,
            hub,
            watch: Watch::default(),
            commands,
            unsaved: Vec::new(),
            findings,
            next_figures: Duration::ZERO,
        }
    }

    /// Returns when the campaign has ended. Its progress reports, a few a second, set the pace.
    pub fn follow(mut self, events: Receiver<Event>, stop: &AtomicBool, report: &mut dyn FnMut(Update)) -> Result<()> {
        let mut latest = None;
        for event in events {
            let Event::Progress(statistics) = event else {
                self.unsaved.push(event);
                continue;
            };
            // A worker's counts are stored together with the rest of its batch, so that they are there exactly once.
            let has_batches = self.unsaved.iter().any(|event| matches!(event, Event::Merged(_)));
            let is_due = has_batches || statistics.elapsed >= self.next_figures;
            if is_due {
                self.next_figures = statistics.elapsed + FIGURES_INTERVAL;
                self.unsaved.push(Event::Progress(statistics.clone()));
            }
            self.save(report)?;
            report(Update::Progress(statistics.clone()));
            if stop.load(Ordering::Relaxed) {
                self.send(Command::Stop);
            } else {
                self.pass_on_changes(report)?;
                self.hear_workers(&statistics, report)?;
            }
            latest = (!is_due).then_some(statistics);
        }
        self.unsaved.extend(latest.map(Event::Progress));
        self.save(report)?;
        self.run.finish()?;
        self.hub.take().into_iter().for_each(Hub::close);
        Ok(())
    }

    fn pass_on_changes(&mut self, report: &mut dyn FnMut(Update)) -> Result<()> {
        if let Some(revision) = self.run.new_revision()? {
            let config = config::read(&revision)?;
            self.hub.iter_mut().for_each(|hub| hub.revise(revision.number, &config));
            self.send(Command::Reconfigure(config.into()));
            report(Update::Revised { revision: revision.number, note: revision.note });
        }
        let (imports, steered) = (self.run.new_imports()?, self.run.newly_steered()?);
        if let Some(aim) = self.aiming.renew(self.run.campaign, &steered, report)? {
            self.send(Command::Aim(aim.into()));
        }
        self.send(Command::Add(imports));
        self.send(Command::Steer(steered));
        let watch = self.run.campaign.watch()?;
        if watch != self.watch {
            self.watch = watch.clone();
            self.send(Command::Watch(watch));
        }
        Ok(())
    }

    fn hear_workers(&mut self, statistics: &Statistics, report: &mut dyn FnMut(Update)) -> Result<()> {
        let Some(hub) = &mut self.hub else { return Ok(()) };
        let mut tell = |name, reason| report(Update::Notice(format!("Worker {name}: {reason}")));
        hub.exchange(self.run.campaign, statistics, &mut tell)?.into_iter().for_each(|command| self.send(command));
        Ok(())
    }

    fn save(&mut self, report: &mut dyn FnMut(Update)) -> Result<()> {
        if !self.unsaved.is_empty() {
            self.run.record(&self.unsaved)?;
            self.hub.iter_mut().for_each(|hub| hub.publish(&self.unsaved));
        }
        let mut steps = Vec::new();
        for event in self.unsaved.drain(..) {
            match event {
                Event::Found(finding) if finding.parent.is_none() && self.findings.insert(finding.id) => {
                    report(Update::Found(finding))
                }
                Event::Refused(reason) => report(Update::Refused(reason)),
                Event::Observed(observation) => steps.push(observer::step(*observation, None)),
                _ => {}
            }
        }
        if !steps.is_empty() {
            self.run.campaign.add_steps(&steps)?;
        }
        Ok(())
    }

    /// A campaign that has just ended needs no more commands. Imports that it missed wait for the next run.
    fn send(&mut self, command: Command) {
        self.hub.iter_mut().for_each(|hub| hub.relay(&command));
        let _ = self.commands.send(command);
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.send(Command::Stop);
    }
}
