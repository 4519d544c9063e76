//! Checks what workers report, lets each batch in once, and answers when the workspace has it.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use espalier_campaign::{Command, Delivery, Event, Finding, WorkerState, WorkerStatus};
use espalier_engine::Engine;
use espalier_fleet::{Batch, Parcel, Receipt, Report, Station, Unreadable};
use espalier_store::Campaign;

use super::permit::Permit;
use crate::{Result, config, cut_short, observer};

const NAME_BYTES: usize = 100;
const REASON_BYTES: usize = 1000;
/// The most observations that are stored in one round.
const STEPS: usize = 64;
/// How often those who have not reported since are forgotten.
const TIDY_INTERVAL: Duration = Duration::from_secs(60);

pub struct Intake {
    /// The flags that a finding may bring.
    pub permit: Permit,
    build: String,
    /// All that workers were ever asked to fuzz.
    builds: Vec<String>,
    /// The last batch of each session that the campaign has been given, until the workspace has that one.
    unstored: HashMap<String, u64>,
    /// How many batches the campaign has been given, and how many of them are stored.
    given: u64,
    stored: u64,
    /// Each may go when so many batches are stored.
    receipts: VecDeque<(u64, String, Receipt)>,
    senders: HashMap<String, Sender>,
    tidied: Instant,
}

struct Sender {
    seen: Instant,
    /// The last thing of its that the server refused.
    refusal: Option<String>,
    /// The last reason that the user was told.
    told: Option<String>,
}

impl Intake {
    pub fn new(campaign: Campaign, engine: &Engine) -> Result<Self> {
        let mut permit = Permit::new(engine, &[]);
        campaign.revisions()?.iter().flat_map(config::read).for_each(|config| permit.add(&config));
        campaign.forget_old_workers()?;
        let (build, builds) = (engine.build_id().to_owned(), campaign.assign_build(engine.build_id())?);
        let (unstored, receipts, senders) = Default::default();
        Ok(Self { permit, build, builds, unstored, given: 0, stored: 0, receipts, senders, tidied: Instant::now() })
    }

    pub fn take(
        &mut self,
        parcels: Vec<Parcel>,
        campaign: Campaign,
        engine_edges: u64,
        tell: &mut dyn FnMut(String, String),
    ) -> Result<Vec<Command>> {
        let (mut commands, mut statuses, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for parcel in parcels {
            let mut receipt = Receipt { workers: self.senders.len() as u32, ..Receipt::default() };
            let status = match parcel.open() {
                Ok(Report { serial, status, batches, observations }) => {
                    receipt.serial = Some(serial);
                    for batch in batches {
                        match self.check(&batch, engine_edges) {
                            Ok(()) => commands.extend(self.admit(batch, campaign)?),
                            Err(reason) => {
                                receipt.refused.push(batch.number);
                                receipt.reason = Some(reason);
                            }
                        }
                    }
                    let name = cut_short(status.name.clone(), NAME_BYTES);
                    let shown = observations.into_iter().take(STEPS - steps.len());
                    steps.extend(shown.map(|observation| observer::step(observation, Some(name.clone()))));
                    status
                }
                Err(unreadable) => {
                    receipt.reason = Some(cut_short(unreadable.to_string(), REASON_BYTES));
                    stranger(unreadable)
                }
            };
            let session = cut_short(parcel.session, NAME_BYTES);
            statuses.push((session.clone(), self.see(&session, status, receipt.reason.clone(), tell)));
            self.receipts.push_back((self.given, session, receipt));
        }
        if !statuses.is_empty() {
            campaign.see_workers(&statuses)?;
        }
        if !steps.is_empty() {
            campaign.add_steps(&steps)?;
        }
        if self.tidied.elapsed() >= TIDY_INTERVAL {
            self.senders.retain(|_, sender| sender.seen >= self.tidied);
            self.tidied = Instant::now();
            campaign.forget_old_workers()?;
        }
        Ok(commands)
    }

    /// The campaign merges batches in the order in which it was given them.
    pub fn count_stored(&mut self, Delivery { session, number }: &Delivery) {
        self.stored += 1;
        if self.unstored.get(session) == Some(number) {
            self.unstored.remove(session);
        }
    }

    /// Sends the receipts that are due, in the order of their reports.
    pub fn answer(&mut self, station: &Station) {
        while let Some((_, session, receipt)) = self.receipts.pop_front_if(|(due, ..)| *due <= self.stored) {
            station.answer(&session, receipt);
        }
    }

    fn check(&self, batch: &Batch, engine_edges: u64) -> Result<(), String> {
        if !self.builds.contains(&batch.build) {
            let build = cut_short(batch.build.clone(), NAME_BYTES);
            return Err(format!("a batch is from the engine build {build}, and the campaign's is {}", self.build));
        }
        batch.check(if batch.build == self.build { engine_edges } else { u64::MAX })
    }

    /// None for a batch that has come before.
    fn admit(
        &mut self,
        Batch { session, number, build, events }: Batch,
        campaign: Campaign,
    ) -> Result<Option<Command>> {
        if number <= self.unstored.get(&session).map_or_else(|| campaign.delivered(&session), |&last| Ok(last))? {
            return Ok(None);
        }
        self.unstored.insert(session.clone(), number);
        self.given += 1;
        let events = events.into_iter().filter_map(|mut event| {
            if let Event::Found(finding) = &mut event {
                finding.flags.retain(|flag| self.permit.allows(flag));
            }
            if build == self.build { Some(event) } else { carry_over(event) }
        });
        Ok(Some(Command::Merge(Delivery { session, number }, events.collect())))
    }

    /// The status as it is stored: of a bounded size, and with the server's own refusal.
    fn see(
        &mut self,
        session: &str,
        status: WorkerStatus,
        refusal: Option<String>,
        tell: &mut dyn FnMut(String, String),
    ) -> WorkerStatus {
        let (refused_before, told) = self.senders.remove(session).map_or((None, None), |it| (it.refusal, it.told));
        let refusal = refusal.or(refused_before);
        let reason = status.reason.map(|reason| cut_short(reason, REASON_BYTES));
        let reason =
            if status.state == WorkerState::Refused { reason.or(refusal.clone()) } else { refusal.clone().or(reason) };
        let name = cut_short(status.name, NAME_BYTES);
        let is_news = reason != told && (refusal.is_some() || status.state != WorkerState::Waiting);
        if let Some(reason) = reason.as_ref().filter(|_| is_news) {
            tell(name.clone(), reason.clone());
        }
        self.senders.insert(session.to_owned(), Sender { seen: Instant::now(), refusal, told: reason.clone() });
        let build = status.build.map(|build| cut_short(build, NAME_BYTES));
        WorkerStatus { name, reason, build, version: cut_short(status.version, NAME_BYTES), ..status }
    }
}

/// All that is known of one whose report cannot be read.
fn stranger(unreadable: Unreadable) -> WorkerStatus {
    let (name, version) = match unreadable {
        Unreadable::Version { sender, version } => (sender, version),
        Unreadable::Malformed(_) | Unreadable::TooLarge => ("unknown".into(), String::new()),
    };
    WorkerStatus { name, version, state: WorkerState::Refused, ..WorkerStatus::default() }
}

/// What an event of an earlier build is worth. Its edges mean nothing now, and its findings must be reproduced anew.
fn carry_over(event: Event) -> Option<Event> {
    match event {
        Event::Kept { mut entry, .. } => {
            entry.measurement = None;
            Some(Event::Kept { entry, supersedes: None })
        }
        Event::Found(finding) if finding.parent.is_none() => {
            Some(Event::Found(Box::new(Finding { triaged: false, attempts: Vec::new(), ..*finding })))
        }
        Event::Measured { .. } => None,
        event => Some(event),
    }
}
