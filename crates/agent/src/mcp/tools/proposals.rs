//! Changes to a campaign, which wait for review unless the key is an agent's that was granted direct ones.

use espalier_service::access::{Capability, Role};
use espalier_service::api::operations::keys::GetMe;
use espalier_service::api::operations::proposals::{self, Propose};
use espalier_service::proposals::{Proposal, ProposalDetail, ProposalState, ProposedChange};
use espalier_service::targets::Target;
use schemars::JsonSchema;
use serde::Deserialize;

use super::config::{Draft, in_force, replacement};
use super::programs::region;
use super::{LISTED, campaigns, count};
use crate::Client;
use crate::mcp::reply::{Reply, head, lines, word};
use crate::mcp::tool::{Call, Effect, Failure};

/// Propose a change to the campaign's configuration, for a person to review. Preview it first.
#[derive(Deserialize, JsonSchema)]
pub struct EditConfig {
    campaign: String,
    #[serde(flatten)]
    draft: Draft,
    /// Dotted keys to return to their defaults
    #[serde(default)]
    unset: Vec<String>,
    reason: String,
    /// Id of an experiment that tried it. Alone, proposes what it tried
    experiment: Option<u32>,
}

impl Call for EditConfig {
    const NAME: &str = "edit_config";
    const NEEDS: Capability = Capability::Propose;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, draft, unset, reason, experiment } = self;
        let change = if !draft.is_empty() || !unset.is_empty() {
            let (revision, config) = in_force(&campaign, client)?;
            let config = unset.iter().try_fold(config, |config, key| config.unset(key)).map_err(Failure::other)?;
            ProposedChange::Config { edit: replacement(&draft.over(config, client)?), base_revision: Some(revision) }
        } else if experiment.is_some() {
            ProposedChange::Candidate
        } else {
            return Err(Failure::Arguments("give `config`, `preset`, `unset` or `experiment`".into()));
        };
        propose(campaign, change, reason, experiment, client)
    }
}

/// Propose a mutation plan for a sample: which parts stay and which change.
#[derive(Deserialize, JsonSchema)]
pub struct SetPlan {
    campaign: String,
    sample: String,
    /// TOML, e.g. `rule = [{at = "body[0]", lock = "subtree"}, {match = "IfStatement", weight = 10}]`. Empty clears
    plan: String,
    reason: String,
}

impl Call for SetPlan {
    const NAME: &str = "set_plan";
    const NEEDS: Capability = Capability::Propose;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, sample, plan, reason } = self;
        propose(campaign, ProposedChange::Plan { sample, plan }, reason, None, client)
    }
}

/// Propose the engine code that the campaign aims at. Replaces all targets.
#[derive(Deserialize, JsonSchema)]
pub struct SetTargets {
    campaign: String,
    /// Each function:GLOB, file:GLOB or file:PATH:FROM-TO
    targets: Vec<String>,
    reason: String,
}

impl Call for SetTargets {
    const NAME: &str = "set_targets";
    const NEEDS: Capability = Capability::Propose;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let targets = self.targets.iter().map(|text| region(text).map(Target::Region)).collect::<Result<_, _>>()?;
        propose(self.campaign, ProposedChange::Targets(targets), self.reason, None, client)
    }
}

/// List the proposals with their states, or read one with its diff, preview and review.
#[derive(Deserialize, JsonSchema)]
pub struct GetProposals {
    campaign: String,
    id: Option<u32>,
}

impl Call for GetProposals {
    const NAME: &str = "get_proposals";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Some(number) = self.id else {
            let page =
                client.call(proposals::ListProposals { campaign: self.campaign, state: None, paging: LISTED })?;
            let mut reply = Reply::new(format!("{}, newest first", count(page.items.len(), page.total, "proposal")));
            let line = |Proposal { number, state, motion, .. }| {
                format!(
                    "{number} {}, {}, by {}: {}",
                    word(state),
                    motion.subject,
                    motion.author,
                    head(&motion.reason, 1)
                )
            };
            reply.data("proposals", lines(page.items, line));
            return Ok(reply);
        };
        let detail = client.call(proposals::GetProposal { campaign: self.campaign, number })?;
        let mut reply = describe(&detail, None);
        reply.section(
            format!("The reason, by {}:", detail.proposal.motion.author),
            "note",
            detail.proposal.motion.reason,
        );
        for program in detail.preview.programs {
            reply.section("Preview:", "code", head(&program, 12));
        }
        Ok(reply)
    }
}

/// Withdraw your pending proposal, or propose the reverse of one that took effect.
#[derive(Deserialize, JsonSchema)]
pub struct UndoProposal {
    campaign: String,
    id: u32,
    reason: String,
}

impl Call for UndoProposal {
    const NAME: &str = "undo_proposal";
    const NEEDS: Capability = Capability::Propose;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, id: number, reason } = self;
        Ok(made(&client.call(proposals::UndoProposal { campaign, number, reason, direct: is_direct(client)? })?))
    }
}

fn propose(
    campaign: String,
    change: ProposedChange,
    reason: String,
    experiment: Option<u32>,
    client: &Client,
) -> Result<Reply, Failure> {
    Ok(made(&client.call(Propose { campaign, change, reason, experiment, direct: is_direct(client)? })?))
}

/// A person who lends an agent their own key has granted it nothing, so that key still proposes.
fn is_direct(client: &Client) -> Result<bool, Failure> {
    let access = client.call(GetMe {})?.key.access;
    Ok(access.role == Role::Agent && access.capabilities.contains(&Capability::Steer))
}

fn made(detail: &ProposalDetail) -> Reply {
    let mut reply = describe(detail, Some(30));
    reply.proposal = Some(detail.proposal.number);
    reply
}

fn describe(ProposalDetail { proposal, changes, diff, preview }: &ProposalDetail, diff_lines: Option<usize>) -> Reply {
    let Proposal { number, state, motion, decision } = proposal;
    let meaning = match state {
        ProposalState::Pending => "nothing changes until a person accepts it",
        ProposalState::Stale => "a later change conflicts with it; withdraw it, and propose again",
        ProposalState::Accepted | ProposalState::Applied => "its change was made",
        ProposalState::Rejected | ProposalState::Withdrawn => "its change was not made",
    };
    let mut reply = Reply::new(format!("Proposal {number} is {}: {meaning}.", word(state)));
    reply.say(lines(motion.undoes, |number| format!("It takes back proposal {number}.")));
    reply.say(lines(motion.experiment, |number| format!("Its evidence is experiment {number}.")));
    if let Some(decision) = decision {
        reply.section(format!("The comment of {}:", decision.user), "note", &decision.comment);
    }
    let diff = if changes.is_empty() { diff.clone() } else { changes.iter().map(ToString::to_string).collect() };
    reply.section(
        format!("The change to the {}:", motion.subject),
        "diff",
        diff_lines.map(|count| head(&diff, count)).unwrap_or(diff),
    );
    reply.section("The targets when it was proposed:", "targets", campaigns::targets(&preview.targets));
    reply
}
