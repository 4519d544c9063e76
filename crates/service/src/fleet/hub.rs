//! The server's side: it tells workers all that its own campaign is told, and all that the workspace has stored.

use std::collections::VecDeque;

use espalier_campaign::{Command, Event, Setup, Statistics, Watch};
use espalier_fleet::{Broker, Note, Station, Terms};
use espalier_generate::Config;
use espalier_store::Campaign;

use super::intake::Intake;
use crate::Result;

pub struct Hub {
    station: Station,
    /// As they are now, for the next feed.
    terms: Terms,
    /// Those that the campaign has yet to accept or refuse.
    revisions: VecDeque<(u32, Config)>,
    intake: Intake,
}

impl Hub {
    pub fn open(broker: &Broker, campaign: Campaign, name: &str, revision: u32, setup: &Setup) -> Result<Self> {
        let terms = Terms {
            engine: setup.engine.name().into(),
            build: setup.engine.build_id().into(),
            revision,
            config: setup.config.clone(),
            oracles: setup.oracles.clone(),
            aim: setup.aim.clone(),
            watch: Watch::default(),
        };
        let (station, intake) = (Station::open(broker, name)?, Intake::new(campaign, &setup.engine)?);
        Ok(Self { station, terms, revisions: VecDeque::new(), intake })
    }

    /// Workers get it once the campaign has put it in force.
    pub fn revise(&mut self, revision: u32, config: &Config) {
        self.intake.permit.add(config);
        self.revisions.push_back((revision, config.clone()));
    }

    pub fn relay(&mut self, command: &Command) {
        match command {
            Command::Aim(aim) => self.terms.aim.clone_from(aim),
            Command::Watch(watch) => self.terms.watch.clone_from(watch),
            Command::Add(_) | Command::Steer(_) => {}
            Command::Stop | Command::Reconfigure(_) | Command::Merge(..) | Command::Learn(_) => return,
        }
        self.station.announce(Note::Command(command.clone()));
    }

    /// Call it only with events that the workspace has committed.
    pub fn publish(&mut self, events: &[Event]) {
        let mut news = Vec::new();
        for event in events {
            match event {
                Event::Kept { .. } | Event::Measured { .. } | Event::Found(_) => news.push(event.clone()),
                Event::Merged(delivery) => self.intake.count_stored(delivery),
                Event::Refused(_) => drop(self.revisions.pop_front()),
                Event::Reconfigured => {
                    let (revision, config) = self.revisions.pop_front().expect("each revision is answered once");
                    self.station.announce(Note::Revise { revision, config: config.clone().into() });
                    (self.terms.revision, self.terms.config) = (revision, config);
                }
                _ => {}
            }
        }
        self.station.announce(Note::Command(Command::Learn(news)));
        self.intake.answer(&self.station);
    }

    /// Reads the workers' reports, and returns the commands that they come to. `tell` gets each new refusal.
    pub fn exchange(
        &mut self,
        campaign: Campaign,
        statistics: &Statistics,
        tell: &mut dyn FnMut(String, String),
    ) -> Result<Vec<Command>> {
        if self.station.needs_feed() {
            self.station.begin_feed(self.terms.clone(), campaign.saved(&self.terms.engine, &self.terms.build)?);
        }
        let commands = self.intake.take(self.station.reports(), campaign, statistics.engine_edges, tell)?;
        self.intake.answer(&self.station);
        Ok(commands)
    }

    /// Stops the workers. After a failure they go on instead, and keep what they find.
    pub fn close(self) {
        self.station.close();
    }
}
