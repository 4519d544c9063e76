//! Changes that wait for a person's review.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Capability;
use crate::api::{Context, Operation, Page, Paging};
use crate::proposals::{self, Proposal, ProposalDetail, ProposalState, ProposedChange, Proposer, Reviewer};
use crate::{Error, Result};

/// Lists a campaign's proposals, newest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListProposals {
    pub campaign: String,
    pub state: Option<ProposalState>,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListProposals {
    type Output = Page<Proposal>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        self.paging.cut(proposals::list(&context.scope, self.state)?)
    }
}

/// Shows a proposal with its diff and its preview.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetProposal {
    pub campaign: String,
    pub number: u32,
}

impl Operation for GetProposal {
    type Output = ProposalDetail;

    fn run(self, context: &Context) -> Result<Self::Output> {
        proposals::show(&context.scope, self.number)
    }
}

/// Checks a change of the configuration, a plan or the targets, and leaves it for review.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Propose {
    pub campaign: String,
    pub change: ProposedChange,
    pub reason: String,
    /// An experiment that has tried this very change of the configuration.
    pub experiment: Option<u32>,
    /// Makes the change at once, which needs `steer`. It can be undone like one that was accepted.
    #[serde(default)]
    pub direct: bool,
}

impl Operation for Propose {
    type Output = ProposalDetail;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let proposer = proposer(context, &self.reason, self.direct)?;
        let propose = || proposals::propose(&context.scope, &proposer, self.change, self.experiment);
        if self.direct { context.alone(propose) } else { propose() }
    }
}

/// Withdraws the key's own pending proposal, or proposes the reverse of one that took effect.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct UndoProposal {
    pub campaign: String,
    pub number: u32,
    pub reason: String,
    /// Makes the reverse change at once, which needs `steer`.
    #[serde(default)]
    pub direct: bool,
}

impl Operation for UndoProposal {
    type Output = ProposalDetail;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let proposer = proposer(context, &self.reason, self.direct)?;
        context.alone(|| proposals::undo(&context.scope, &proposer, self.number))
    }
}

/// Makes a pending proposal's change. For a stale one the answer is 409.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AcceptProposal {
    pub campaign: String,
    pub number: u32,
    #[serde(default)]
    pub comment: String,
}

impl Operation for AcceptProposal {
    type Output = ProposalDetail;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let scope = &context.scope;
        let is_own = proposals::show(scope, self.number)?.proposal.motion.key == context.key.id;
        // With `steer`, it could have made the change without asking anyone.
        if is_own && !scope.allows(Capability::Steer) {
            return Err(Error::Forbidden("a key cannot accept its own proposal".into()));
        }
        let reviewer = Reviewer { user: &context.key.user, comment: &self.comment };
        context.alone(|| proposals::accept(scope, &reviewer, self.number, false))
    }
}

/// Turns down a pending or stale proposal. The agent can read the comment.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RejectProposal {
    pub campaign: String,
    pub number: u32,
    #[serde(default)]
    pub comment: String,
}

impl Operation for RejectProposal {
    type Output = ProposalDetail;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let reviewer = Reviewer { user: &context.key.user, comment: &self.comment };
        context.alone(|| proposals::reject(&context.scope, &reviewer, self.number))
    }
}

fn proposer<'a>(context: &'a Context, reason: &'a str, direct: bool) -> Result<Proposer<'a>> {
    if direct {
        context.require(Capability::Steer)?;
    }
    Ok(Proposer { key: context.key, reason, direct })
}
