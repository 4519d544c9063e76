//! The research loop. In each round the model observes and proposes a configuration, an experiment measures it, and
//! the model keeps or undoes it.
//!
//! The campaign is not touched until a change is kept, so the loop may end at any point. The journal is its only state.

mod journal;
mod pi;
mod prompts;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use espalier_service::access::Capability;
use espalier_service::api::Paging;
use espalier_service::api::operations::experiments::GetExperiment;
use espalier_service::api::operations::keys::GetMe;
use espalier_service::api::operations::notebook::GetGoal;
use espalier_service::api::operations::proposals::{ListProposals, Propose};
use espalier_service::api::operations::research::{JournalEntry, StepKind};
use espalier_service::experiments::State;
use espalier_service::proposals::ProposedChange;
use serde::Serialize;

use self::journal::Journal;
use self::pi::{Pi, Session};
use crate::{Client, Error, Model, Result, client};

/// How soon a wait notices that the loop is to stop.
const TICK: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_secs(1);
/// A small model can go on calling tools for ever.
const CALLS_PER_ROUND: u32 = 30;
/// The loop ends after this many rounds in a row without an experiment, or failures of a model that never answered.
const TRIES: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub struct Request {
    /// The URL of `espalier serve`. The key is `ESPALIER_KEY`.
    pub server: String,
    pub campaign: String,
    /// Without one, the campaign's, or else the journal's last.
    pub goal: Option<String>,
    /// These three are the budget of this call.
    pub time: Duration,
    pub calls: u32,
    pub rounds: Option<u32>,
    pub experiment_time: Duration,
    /// How long the model may be silent.
    pub patience: Duration,
    /// The folder whose instructions and skills are used, if it has any.
    pub kit: PathBuf,
    pub pi: PathBuf,
    pub model: Model,
}

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// Those that came to their end.
    pub rounds: u32,
    pub calls: u32,
    /// The changes that were kept.
    pub proposals: Vec<u32>,
}

/// When to stop whatever is going on.
struct Budget<'a> {
    end: Instant,
    interrupted: &'a AtomicBool,
}

impl Budget<'_> {
    fn is_over(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || Instant::now() >= self.end
    }

    fn sleep(&self, time: Duration) {
        let until = Instant::now() + time;
        while Instant::now() < until && !self.is_over() {
            thread::sleep(TICK);
        }
    }
}

struct Research<'a> {
    request: &'a Request,
    client: &'a Client,
    goal: String,
    journal: Journal<'a>,
    pi: Pi<'a>,
    budget: Budget<'a>,
    summary: Summary,
    /// These two count what has happened in a row.
    idle_rounds: u32,
    failures: u32,
    model_has_answered: bool,
}

/// Starts or resumes. `report` is given each new entry of the journal.
pub fn run(request: &Request, interrupted: &AtomicBool, report: &dyn Fn(&JournalEntry)) -> Result<Summary> {
    if request.experiment_time < POLL || request.experiment_time >= request.time {
        return Err(Error::Usage("--experiment-time must be at least a second, and shorter than --time".into()));
    }
    let client = &Client::with_key_from_env(&request.server)?;
    let mut journal = Journal::open(client, &request.campaign, report)?;
    let standing = client.call(GetGoal { campaign: request.campaign.clone() })?.text;
    let goal = [request.goal.clone(), Some(standing), journal.goal()]
        .into_iter()
        .flatten()
        .find(|goal| !goal.trim().is_empty());
    let goal = goal.ok_or_else(|| Error::Usage("the campaign has no goal; give one with --goal".into()))?;
    let pi = Pi::new(request)?;
    journal.add(StepKind::Goal, &goal, 0, None, None)?;

    let budget = Budget { end: Instant::now() + request.time, interrupted };
    let (summary, idle_rounds, failures, model_has_answered) = Default::default();
    let mut research =
        Research { request, client, goal, journal, pi, budget, summary, idle_rounds, failures, model_has_answered };
    let ending = research.work();
    let reason = ending.as_ref().map_or_else(Error::to_string, |&reason| reason.to_owned());
    let recorded = research.journal.add(StepKind::Stopped, &reason, 0, None, None);
    ending.and(recorded).and(Ok(research.summary))
}

impl Research<'_> {
    /// Returns why it ended.
    fn work(&mut self) -> Result<&'static str> {
        while !self.budget.is_over() {
            match (self.journal.open_experiment(), self.reason_not_to_begin()) {
                (Some((StepKind::Proposed, experiment)), _) => self.measure(experiment)?,
                (Some((_, experiment)), _) => self.decide(experiment)?,
                (None, Some(reason)) => return Ok(reason),
                (None, None) => self.propose()?,
            }
        }
        Ok(if Instant::now() < self.budget.end { "It was interrupted." } else { "The time is spent." })
    }

    fn reason_not_to_begin(&self) -> Option<&'static str> {
        let Request { calls, rounds, experiment_time, .. } = *self.request;
        let reasons = [
            (rounds.is_some_and(|rounds| self.summary.rounds >= rounds), "The rounds are done."),
            (self.summary.calls >= calls, "The calls are spent."),
            (Instant::now() + experiment_time >= self.budget.end, "The time left is too short for another experiment."),
            (self.idle_rounds >= TRIES, "The model has started no experiment for several rounds."),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    fn propose(&mut self) -> Result<()> {
        let calls = CALLS_PER_ROUND.min(self.request.calls - self.summary.calls);
        let prompt = prompts::propose(&self.request.campaign, &self.goal, calls, &self.journal);
        let session = self.ask(&prompt, calls)?;
        // Once an experiment runs, the round goes on, whatever became of the model.
        if session.experiment.is_some() {
            self.idle_rounds = 0;
            return self.journal.add(StepKind::Proposed, &session.text, session.calls, session.experiment, None);
        }
        if session.failure.is_some() || self.budget.is_over() {
            return self.recover(session);
        }
        self.idle_rounds += 1;
        self.summary.rounds += 1;
        let text = if session.finished { &*session.text } else { "The model used up the round's calls." };
        let refusal = session.refusal.map(|cause| format!("Its experiment was refused. {cause}\n")).unwrap_or_default();
        self.journal.add(StepKind::Idle, &(refusal + text), session.calls, None, None)
    }

    fn measure(&mut self, number: u32) -> Result<()> {
        let record = self.client.call(GetExperiment { campaign: self.request.campaign.clone(), number })?.record;
        match record.state {
            State::Running => {
                self.budget.sleep(POLL);
                Ok(())
            }
            State::Failed => {
                let text = format!("The experiment failed: {}", record.failure.unwrap_or_default());
                self.conclude(number, &text, None)
            }
            _ => self.journal.add(StepKind::Measured, &prompts::result(&record), 0, Some(number), None),
        }
    }

    fn decide(&mut self, experiment: u32) -> Result<()> {
        let session = self.ask(&prompts::decide(&self.goal, &self.journal), 0)?;
        if !session.finished || session.failure.is_some() {
            return self.recover(session);
        }
        if !prompts::says_keep(&session.text) {
            return self.conclude(experiment, &session.text, None);
        }
        match self.keep(experiment, &session.text) {
            Ok(proposal) => self.conclude(experiment, &session.text, Some(proposal)),
            Err(client::Error::Refused(problem)) if matches!(problem.status, 409 | 422) => {
                self.conclude(experiment, &format!("The change could not be kept: {problem}"), None)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Proposes exactly what was measured. It is applied at once only if the key has been granted that.
    fn keep(&self, experiment: u32, verdict: &str) -> Result<u32, client::Error> {
        let campaign = self.request.campaign.clone();
        // An earlier run may have ended between this and its entry in the journal.
        let latest = ListProposals { campaign: campaign.clone(), state: None, paging: Paging::default() };
        if let Some(made) =
            self.client.call(latest)?.items.iter().find(|proposal| proposal.motion.experiment == Some(experiment))
        {
            return Ok(made.number);
        }
        let direct = self.client.call(GetMe {})?.key.access.capabilities.contains(&Capability::Steer);
        let (change, reason) = (ProposedChange::Candidate, prompts::reason(&self.journal, verdict));
        let made = self.client.call(Propose { campaign, change, reason, experiment: Some(experiment), direct })?;
        Ok(made.proposal.number)
    }

    fn conclude(&mut self, experiment: u32, text: &str, proposal: Option<u32>) -> Result<()> {
        self.summary.rounds += 1;
        self.summary.proposals.extend(proposal);
        let kind = if proposal.is_some() { StepKind::Kept } else { StepKind::Undone };
        self.journal.add(kind, text, 0, Some(experiment), proposal)
    }

    fn ask(&mut self, prompt: &str, calls: u32) -> Result<Session> {
        let session = self.pi.ask(prompt, calls, &self.budget)?;
        self.summary.calls += session.calls;
        self.model_has_answered |= session.answered;
        self.failures = if session.failure.is_some() { self.failures + 1 } else { 0 };
        Ok(session)
    }

    /// Waits a little longer after each failure. The journal is where it was, so the same step comes next.
    fn recover(&mut self, session: Session) -> Result<()> {
        let Some(failure) = session.failure else { return Ok(()) };
        if self.failures == 1 || session.calls > 0 {
            self.journal.add(StepKind::Failed, &failure, session.calls, None, None)?;
        }
        if self.failures >= TRIES && !self.model_has_answered {
            let url = &self.request.model.url;
            return Err(Error::Model(format!("{url} has not answered in {TRIES} tries: {failure}")));
        }
        self.budget.sleep(LONGEST_PAUSE.min(POLL * 2u32.saturating_pow(self.failures - 1)));
        Ok(())
    }
}
