//! The tools, by area. Every word of a doc comment on a tool or an argument is in each prompt, so few are spent.

mod campaigns;
mod config;
mod experiments;
mod findings;
mod programs;
mod proposals;
mod samples;

use espalier_service::api::operations::campaigns::ListCampaigns;
use espalier_service::api::{Paging, Problem};
use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::{counted, head};
use super::tool::Tool;
use crate::Client;

pub static TOOLS: &[Tool] = &[
    Tool::of::<campaigns::ListCampaigns>(),
    Tool::of::<campaigns::GetCampaign>(),
    Tool::of::<campaigns::AddNote>(),
    Tool::of::<campaigns::ReadObserver>(),
    Tool::of::<samples::SearchSamples>(),
    Tool::of::<samples::FindRelated>(),
    Tool::of::<samples::GetSample>(),
    Tool::of::<samples::SetPriority>(),
    Tool::of::<samples::UploadSample>(),
    Tool::of::<programs::GetSampleAst>(),
    Tool::of::<programs::RunSample>(),
    Tool::of::<programs::CheckCoverage>(),
    Tool::of::<config::DescribeNode>(),
    Tool::of::<config::GetConfig>(),
    Tool::of::<config::FitConfig>(),
    Tool::of::<config::Preview>(),
    Tool::of::<config::SavePreset>(),
    Tool::of::<proposals::EditConfig>(),
    Tool::of::<proposals::SetPlan>(),
    Tool::of::<proposals::SetTargets>(),
    Tool::of::<proposals::GetProposals>(),
    Tool::of::<proposals::UndoProposal>(),
    Tool::of::<experiments::StartExperiment>(),
    Tool::of::<experiments::GetExperiment>(),
    Tool::of::<findings::GetFindings>(),
];

/// As much of a list as a tool reads. That is more pages than a model will turn.
const LISTED: Paging = Paging { offset: None, limit: Some(300) };

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Detail {
    Brief,
    #[default]
    Normal,
    Full,
}

impl Detail {
    /// As much of a text as the detail asks for, given how many lines are normal.
    fn cut(detail: Option<Self>, text: &str, normal: usize) -> String {
        let shown = match detail.unwrap_or_default() {
            Self::Brief => head(text, normal.div_ceil(4)),
            Self::Normal => head(text, normal),
            Self::Full => return text.to_owned(),
        };
        if shown.lines().eq(text.lines()) { shown } else { shown + "\n(detail=full shows all)" }
    }
}

/// What a model can do about a refusal whose message does not say.
pub(super) fn advice(problem: &Problem, client: &Client) -> String {
    let mentions = |words| problem.detail.contains(words);
    let advice = match problem.status {
        403 | 404 if mentions("no campaign") || mentions("other campaigns") => {
            let campaigns = client.call(ListCampaigns { paging: LISTED }).map(|page| page.items).unwrap_or_default();
            let names: Vec<_> = campaigns.into_iter().map(|campaign| campaign.name).collect();
            return format!("Set `campaign` to one of: {}", names.join(", "));
        }
        403 if !mentions("capability") => "",
        401 | 403 => "Do not try again; tell the researcher.",
        404 if mentions("no sample") => "search_samples lists the ids.",
        404 if mentions("no finding") => "get_findings without `id` lists the ids.",
        404 if mentions("no proposal") => "get_proposals without `id` lists the ids.",
        422 if mentions("more than one") => "Give more digits of the id.",
        422 if mentions("nodes.") => "describe_node lists a node's keys.",
        422 if mentions("rule[") => "get_sample_ast lists a sample's paths.",
        _ => "",
    };
    advice.into()
}

/// `3 samples`, or `The first 300 of 1000 samples`.
fn count(shown: usize, total: usize, thing: &str) -> String {
    if shown < total { format!("The first {shown} of {}", counted(total, thing)) } else { counted(total, thing) }
}
