//! Changes of a campaign's configuration, plans or targets that wait for a person's review.
//!
//! A key without `steer` has no other way to make one: every operation that changes these three needs it.

mod setting;
mod transition;

use std::collections::HashSet;

pub use espalier_store::{Decision, Proposal, ProposalState};
use espalier_store::{Motion, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::setting::ProposalPreview;
use self::setting::plan_subject;
pub use self::transition::ProposedChange;
use self::transition::Transition;
use crate::access::word;
use crate::activity::redact;
use crate::api::at_most;
use crate::config::Change;
use crate::engines::EngineChoice;
use crate::keys::Key;
use crate::{Error, Result, Scope, corpus};

const REMARK_BYTES: usize = 4000;
/// For each key in a campaign. More would bury the reviewer.
const MOST_OPEN: usize = 50;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ProposalDetail {
    #[serde(flatten)]
    pub proposal: Proposal,
    /// Setting by setting, where it changes the configuration.
    pub changes: Vec<Change>,
    /// Unified.
    pub diff: String,
    pub preview: ProposalPreview,
}

pub(crate) struct Proposer<'a> {
    pub key: &'a Key,
    pub reason: &'a str,
    /// The change is made at once.
    pub direct: bool,
}

pub struct Reviewer<'a> {
    pub user: &'a str,
    pub comment: &'a str,
}

/// What is stored with a proposal.
#[derive(Serialize, Deserialize)]
struct Content {
    transition: Transition,
    preview: ProposalPreview,
}

/// Newest first.
pub fn list(scope: &Scope, state: Option<ProposalState>) -> Result<Vec<Proposal>> {
    let mut proposals = select(&scope.open()?, scope, None)?;
    proposals.retain(|proposal| state.is_none_or(|state| state == proposal.state));
    Ok(proposals)
}

pub fn show(scope: &Scope, number: u32) -> Result<ProposalDetail> {
    let (proposal, Content { transition, preview }) = read(scope, number)?;
    Ok(ProposalDetail { proposal, changes: transition.changes()?, diff: transition.diff(), preview })
}

/// Other settings of the configuration that were changed in the meantime stay as they are now.
pub fn accept(scope: &Scope, reviewer: &Reviewer, number: u32, unconfined: bool) -> Result<ProposalDetail> {
    let decision = reviewer.decision()?;
    let (proposal, content) = read_open(scope, number)?;
    let stale = || {
        let subject = &proposal.motion.subject;
        Error::Conflict(format!("proposal {number} is stale: a later change of the {subject} conflicts with it"))
    };
    let (transition, version) = content.transition.rebased(scope)?.ok_or_else(stale)?;
    let origin = format!("proposal {number} by {}", proposal.motion.author);
    transition.after.put_in_force(scope, version, &origin, &EngineChoice { name: None, unconfined })?;
    decide(scope, number, ProposalState::Accepted, &decision)
}

pub fn reject(scope: &Scope, reviewer: &Reviewer, number: u32) -> Result<ProposalDetail> {
    read_open(scope, number)?;
    decide(scope, number, ProposalState::Rejected, &reviewer.decision()?)
}

pub(crate) fn propose(
    scope: &Scope,
    proposer: &Proposer,
    change: ProposedChange,
    experiment: Option<u32>,
) -> Result<ProposalDetail> {
    submit(scope, proposer, &Transition::of(scope, change, experiment)?, experiment, None)
}

/// Withdraws one that is open. For one that took effect, the reverse is a proposal like any other.
pub(crate) fn undo(scope: &Scope, proposer: &Proposer, number: u32) -> Result<ProposalDetail> {
    let (proposal, content) = read(scope, number)?;
    if matches!(proposal.state, ProposalState::Accepted | ProposalState::Applied) {
        return submit(scope, proposer, &content.transition.reversed(), None, Some(number));
    }
    require_open(&proposal)?;
    if proposal.motion.key != proposer.key.id {
        return Err(Error::Forbidden(format!("only the key that made proposal {number} can withdraw it")));
    }
    let author = Reviewer { user: &proposer.key.user, comment: proposer.reason };
    decide(scope, number, ProposalState::Withdrawn, &author.decision()?)
}

fn submit(
    scope: &Scope,
    &Proposer { key, reason, direct }: &Proposer,
    transition: &Transition,
    experiment: Option<u32>,
    undoes: Option<u32>,
) -> Result<ProposalDetail> {
    let (reason, subject) = (remark("the reason", reason)?, transition.after.subject());
    if reason.is_empty() {
        return Err(Error::Invalid("the reason is empty; tell the reviewer what the change is for".into()));
    }
    let store = scope.open()?;
    let campaign = store.campaign(&scope.campaign);
    let earlier = campaign.proposals(None)?;
    let open = earlier.iter().filter(|it| it.state == ProposalState::Pending && it.motion.key == key.id);
    if !direct && open.count() >= MOST_OPEN {
        return Err(Error::Conflict(format!("{MOST_OPEN} proposals of this key wait for review; withdraw some")));
    }
    let overtaken = || Error::Conflict(format!("a later change of the {subject} conflicts with this one"));
    let (transition, version) = transition.rebased(scope)?.ok_or_else(overtaken)?;
    if transition.diff().is_empty() {
        return Err(Error::Invalid(format!("that would not change the {subject}")));
    }
    let preview = transition.after.preview(scope)?;
    if direct {
        let origin = format!("a direct change by {}", key.user);
        transition.after.put_in_force(scope, version, &origin, &EngineChoice::default())?;
    }
    let (author, created) = (key.user.clone(), espalier_store::now());
    let motion = Motion { author, key: key.id, created, subject, reason, experiment, undoes };
    let state = if direct { ProposalState::Applied } else { ProposalState::Pending };
    show(scope, campaign.add_proposal(state, &motion, &Content { transition, preview })?)
}

/// One or all, as the caller may see them: a plan's preview quotes its sample, which may show a finding.
fn select(store: &Store, scope: &Scope, number: Option<u32>) -> Result<Vec<Proposal>> {
    let campaign = store.campaign(&scope.campaign);
    let hidden: HashSet<_> = corpus::hidden(store, scope)?.into_iter().map(plan_subject).collect();
    let mut proposals = campaign.proposals(number)?;
    proposals.retain(|proposal| !hidden.contains(&proposal.motion.subject));
    // Staleness is never stored, so a proposal is pending again once the change in its way is undone.
    for proposal in proposals.iter_mut().filter(|proposal| proposal.state == ProposalState::Pending) {
        if campaign.proposal_content::<Content>(proposal)?.transition.rebased(scope)?.is_none() {
            proposal.state = ProposalState::Stale;
        }
    }
    Ok(proposals)
}

fn read(scope: &Scope, number: u32) -> Result<(Proposal, Content)> {
    let store = scope.open()?;
    let missing = || Error::NotFound(format!("this campaign has no proposal {number}"));
    let proposal = select(&store, scope, Some(number))?.pop().ok_or_else(missing)?;
    let content = store.campaign(&scope.campaign).proposal_content(&proposal)?;
    Ok((proposal, content))
}

fn read_open(scope: &Scope, number: u32) -> Result<(Proposal, Content)> {
    let (proposal, content) = read(scope, number)?;
    require_open(&proposal).map(|()| (proposal, content))
}

fn require_open(Proposal { number, state, .. }: &Proposal) -> Result<()> {
    match state {
        ProposalState::Pending | ProposalState::Stale => Ok(()),
        _ => Err(Error::Conflict(format!("proposal {number} has been {} already", word(state)))),
    }
}

fn decide(scope: &Scope, number: u32, state: ProposalState, decision: &Decision) -> Result<ProposalDetail> {
    scope.open()?.campaign(&scope.campaign).decide(number, state, decision)?;
    show(scope, number)
}

impl Reviewer<'_> {
    fn decision(&self) -> Result<Decision> {
        Ok(Decision {
            user: self.user.into(),
            time: espalier_store::now(),
            comment: remark("the comment", self.comment)?,
        })
    }
}

fn remark(what: &str, text: &str) -> Result<String> {
    at_most(&format!("the size in bytes of {what}"), text.len(), REMARK_BYTES)?;
    Ok(redact(text.trim()))
}
