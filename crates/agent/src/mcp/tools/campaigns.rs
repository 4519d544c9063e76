//! Where campaigns stand, their notes, and what their executors are doing.

use espalier_service::access::Capability;
use espalier_service::api::Paging;
use espalier_service::api::operations::{campaigns, notebook, proposals};
use espalier_service::campaigns::{CampaignStatus, Figures, State};
use espalier_service::observer::{ObservedStep, ObserverRequest};
use espalier_service::proposals::ProposalState;
use espalier_service::targets::TargetProgress;
use schemars::JsonSchema;
use serde::Deserialize;

use super::samples::mutations;
use super::{Detail, LISTED, count};
use crate::Client;
use crate::mcp::reply::{Reply, head, lines, word};
use crate::mcp::tool::{Call, Effect, Failure};

/// Seconds. The observer is off until somebody looks.
const OBSERVER_WAIT: u32 = 5;

/// List the fuzzing campaigns. Other tools take one's name as `campaign`.
#[derive(Deserialize, JsonSchema)]
pub struct ListCampaigns {}

impl Call for ListCampaigns {
    const NAME: &str = "list_campaigns";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let page = client.call(campaigns::ListCampaigns { paging: LISTED })?;
        let mut reply = Reply::new(count(page.items.len(), page.total, "campaign"));
        reply.say(lines(&page.items, status));
        Ok(reply)
    }
}

/// Read a campaign's status, research goal, targets and shared notes.
#[derive(Deserialize, JsonSchema)]
pub struct GetCampaign {
    campaign: String,
    detail: Option<Detail>,
}

impl Call for GetCampaign {
    const NAME: &str = "get_campaign";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let campaign = || self.campaign.clone();
        let shown = client.call(campaigns::GetCampaign { campaign: campaign() })?;
        let (state, paging) = (Some(ProposalState::Pending), Paging::default());
        let pending = client.call(proposals::ListProposals { campaign: campaign(), state, paging })?.total;
        let notes = client.call(notebook::ListNotes { campaign: campaign(), paging: LISTED })?;

        let Figures { executions, seconds, speed, valid_share, .. } = shown.figures;
        let mut reply = Reply::new(status(&shown));
        let valid = 100.0 * valid_share;
        reply.say(format!("{executions} executions in {seconds:.0} s, now {speed:.0}/s; {valid:.0}% valid"));
        reply.say(format!("Proposals that wait for review: {pending}"));
        reply.section("It failed:", "error", shown.failure.unwrap_or_default());
        // Only a key that steers the campaign can write it, so it is the researcher's word.
        reply.say(format!("Research goal: {}", if shown.goal.is_empty() { "none is set" } else { &shown.goal }));
        reply.section("Targets:", "targets", targets(&shown.targets));
        let heading = format!("{}, newest first:", count(notes.items.len(), notes.total, "note"));
        let notes = lines(notes.items, |note| format!("{}: {}", note.author, note.text));
        reply.section(heading, "notes", Detail::cut(self.detail, &notes, 20));
        if self.detail == Some(Detail::Full) {
            let yields = client.call(campaigns::GetStatistics { campaign: campaign() })?.yields;
            reply
                .say(lines(yields, |it| format!("{}: {} tried, {} kept", it.mutator, it.counts.tries, it.counts.kept)));
        }
        Ok(reply)
    }
}

/// Write a shared note for the researcher and later agents.
#[derive(Deserialize, JsonSchema)]
pub struct AddNote {
    campaign: String,
    text: String,
}

impl Call for AddNote {
    const NAME: &str = "add_note";
    const NEEDS: Capability = Capability::Curate;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let note = client.call(notebook::AddNote { campaign: self.campaign, text: self.text })?;
        Ok(Reply::new(format!("Note {} is saved.", note.number)))
    }
}

/// Watch a running campaign: the samples picked, the mutations applied, their diffs and outcomes.
#[derive(Deserialize, JsonSchema)]
pub struct ReadObserver {
    campaign: String,
    /// Only variants of this sample
    sample: Option<String>,
    detail: Option<Detail>,
}

impl Call for ReadObserver {
    const NAME: &str = "read_observer";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Samples;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let (steps, diff_lines) = match self.detail.unwrap_or_default() {
            Detail::Brief => (15, 0),
            Detail::Normal => (5, 8),
            Detail::Full => (2, 40),
        };
        let request =
            ObserverRequest { parent: self.sample, after: None, limit: Some(steps), wait: Some(OBSERVER_WAIT) };
        let timeline = client.call(campaigns::ReadObserver { campaign: self.campaign, request })?;
        let state = if timeline.running { "is running" } else { "is not running, and only a person can start it" };
        let mut reply = Reply::new(format!("The campaign {state}. Its latest steps:"));
        for ObservedStep { job, parent, mutations: applied, diff, outcome, new_edges, kept, .. } in timeline.steps {
            let picked = parent.map_or("generated a program".into(), |id| format!("picked {id}"));
            let kept = kept.map(|id| format!(", kept as {id}")).unwrap_or_default();
            reply.data("steps", format!("job {job} {picked}: {}, {new_edges} new edges{kept}", word(outcome)));
            reply.data("steps", mutations(&applied));
            if diff_lines > 0 {
                reply.data("steps", head(&diff, diff_lines));
            }
        }
        Ok(reply)
    }
}

fn status(CampaignStatus { name, state, engine, figures, .. }: &CampaignStatus) -> String {
    let state = if *state == State::External { State::Running } else { *state };
    let Figures { edges, corpus, findings, .. } = figures;
    format!("{name}: {} on {engine}, {edges} edges, {corpus} samples, {findings} findings", word(state))
}

pub fn targets(targets: &[TargetProgress]) -> String {
    lines(targets, |TargetProgress { name, reached, edges }| format!("{name}: {reached} of {edges} edges reached"))
}
