//! Finding, reading, raising and adding samples.

use espalier_service::access::Capability;
use espalier_service::api::operations::{plans, samples};
use espalier_service::corpus::{Mutation, SampleSummary};
use espalier_service::related::{RelatedRequest, Relation};
use espalier_service::search::{self, Adjustment, Listing, Query, Selection};
use espalier_service::{Source, import};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Detail, LISTED, count, findings};
use crate::mcp::reply::{Reply, counted, head, lines, word};
use crate::mcp::tool::{Call, Effect, Failure};
use crate::{Client, client};

/// Search the corpus, newest first. All filters are optional.
#[derive(Deserialize, JsonSchema)]
pub struct SearchSamples {
    campaign: String,
    /// esquery with Babel node names, e.g. `Loop CallExpression[callee.name=eval]`
    selector: Option<String>,
    /// Part of the code
    text: Option<String>,
    tag: Option<String>,
    priority: Option<Priority>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Priority {
    Off,
    Low,
    Normal,
    High,
}

impl From<Priority> for search::Priority {
    fn from(priority: Priority) -> Self {
        match priority {
            Priority::Off => Self::Off,
            Priority::Low => Self::Low,
            Priority::Normal => Self::Normal,
            Priority::High => Self::High,
        }
    }
}

impl Call for SearchSamples {
    const NAME: &str = "search_samples";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, selector, text, tag, priority } = self;
        let query = Query { selector, text, tag, priority: priority.map(Into::into), origin: None };
        let listing = Listing { query, outcome: None, has_plan: None, parent: None, order: None };
        let page = client.call(samples::ListSamples { campaign, listing, paging: LISTED })?;
        let mut reply = Reply::new(count(page.items.len(), page.total, "matching sample"));
        reply.data("samples", lines(&page.items, |sample| format!("{}: {}", summary(sample), sample.excerpt)));
        Ok(reply)
    }
}

/// Find samples and findings related to one by ancestor, tree pattern or rare coverage.
#[derive(Deserialize, JsonSchema)]
pub struct FindRelated {
    campaign: String,
    /// A sample's or finding's id
    id: String,
    #[schemars(with = "String", extend("enum" = ["ancestor", "pattern", "coverage"]))]
    by: Relation,
}

impl Call for FindRelated {
    const NAME: &str = "find_related";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let find = |sample, finding| {
            let request = RelatedRequest { sample, finding, by: self.by, limit: None };
            client.call(samples::FindRelated { campaign: self.campaign.clone(), request })
        };
        let related = match find(Some(self.id.clone()), None) {
            Err(error) if error.is_not_found() => find(None, Some(self.id.clone())).map_err(|other| match other {
                client::Error::Refused(problem) if matches!(problem.status, 403 | 404) => error,
                other => other,
            }),
            found => found,
        }?;
        let (samples, found) = (related.samples, related.findings);
        let mut reply = Reply::new(format!("{}, closest first", counted(samples.len(), "related sample")));
        reply.data("samples", lines(samples, |it| format!("{}: {}", summary(&it.relative), it.why)));
        let found = lines(found, |it| format!("{}: {}", findings::summary(&it.relative), it.why));
        reply.section("Related findings:", "findings", found);
        Ok(reply)
    }
}

/// Print a sample's code. detail=full adds its plan and ancestors.
#[derive(Deserialize, JsonSchema)]
pub struct GetSample {
    campaign: String,
    /// Its id
    sample: String,
    detail: Option<Detail>,
}

impl Call for GetSample {
    const NAME: &str = "get_sample";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, sample: id, detail } = self;
        let sample = client.call(samples::GetSample { campaign: campaign.clone(), id: id.clone() })?;
        let mut reply = Reply::new(format!("Sample {}", summary(&sample.summary)));
        if sample.superseded_by == Some(sample.summary.id) {
            reply.say("It has left the corpus, and is kept for the lineage of others.");
        } else if let Some(smaller) = sample.superseded_by {
            reply.say(format!("Its smaller form {smaller} has taken its place in the corpus."));
        }
        // The code is what was asked for, so normally all of it comes, in pages.
        let code_detail = detail.filter(|&it| it == Detail::Brief).or(Some(Detail::Full));
        reply.data("code", Detail::cut(code_detail, &sample.source, 40));
        if detail == Some(Detail::Full) {
            reply.section(
                "It runs after this prelude:",
                "code",
                head(sample.prelude.as_deref().unwrap_or_default(), 20),
            );
            reply.section("Engine flags:", "flags", sample.flags.join(" "));
            if sample.summary.has_plan {
                let plan = client.call(plans::GetPlan { campaign: campaign.clone(), id: id.clone() })?;
                reply.section("Its plan:", "toml", plan.value.toml);
            }
            let steps = client.call(samples::GetLineage { campaign, id, paging: LISTED })?.items;
            let lineage = lines(steps, |step| format!("{}\n{}", step.sample.id, mutations(&step.mutations)));
            reply.section("From its first ancestor to itself:", "lineage", lineage);
        }
        Ok(reply)
    }
}

/// Set how often samples are picked for mutation. Give `samples` or `selector`.
#[derive(Deserialize, JsonSchema)]
pub struct SetPriority {
    campaign: String,
    priority: Priority,
    /// Ids
    #[serde(default)]
    samples: Vec<String>,
    /// As in search_samples
    selector: Option<String>,
}

impl Call for SetPriority {
    const NAME: &str = "set_priority";
    const NEEDS: Capability = Capability::Curate;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, priority, samples: ids, selector } = self;
        let samples = match (ids.is_empty(), selector) {
            (false, None) => Selection::Ids(ids),
            (true, selector @ Some(_)) => {
                Selection::Matches(Query { selector, text: None, origin: None, priority: None, tag: None })
            }
            _ => return Err(Failure::Arguments("give either `samples` or `selector`".into())),
        };
        let priority = search::Priority::from(priority);
        let adjustment = Adjustment { priority: Some(priority), ..Adjustment::default() };
        let adjusted = client.call(samples::AdjustSamples { campaign, samples, adjustment })?.adjusted;
        Ok(Reply::new(format!("The priority of {} is now {}.", counted(adjusted, "sample"), word(priority))))
    }
}

/// Add a JavaScript program to the corpus.
#[derive(Deserialize, JsonSchema)]
pub struct UploadSample {
    campaign: String,
    source: String,
}

impl Call for UploadSample {
    const NAME: &str = "upload_sample";
    const NEEDS: Capability = Capability::Curate;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let files = vec![Source { name: "upload.js".into(), text: self.source }];
        let imported = client.call(samples::UploadSamples { campaign: self.campaign, files, engine: None })?;
        let Some(id) = imported.samples.first() else {
            return Err(Failure::Other(format!("`source` was not added: {}", lines(&imported.skipped, problem))));
        };
        let fate = if imported.imported == 0 { "was in the corpus already" } else { "is added" };
        let mut reply = Reply::new(format!("Sample {id} {fate}."));
        reply.section("It does not run to its end:", "output", lines(&imported.failed, problem));
        Ok(reply)
    }
}

fn problem(import::Problem { line, reason, message, .. }: &import::Problem) -> String {
    let parts = [line.map(|line| format!("line {line}")), Some(reason.cause.clone()), message.clone()];
    parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
}

/// It begins with the id.
fn summary(SampleSummary { id, size, outcome, edges, priority, tags, has_plan, .. }: &SampleSummary) -> String {
    let facts = [
        Some(format!("{id} priority {}, {size} bytes", word(priority))),
        outcome.map(word),
        edges.map(|edges| format!("first to {edges} edges")),
        has_plan.then(|| "has a plan".into()),
        (!tags.is_empty()).then(|| format!("tags {}", tags.join(" "))),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn mutations(mutations: &[Mutation]) -> String {
    lines(mutations, |Mutation { mutator, detail }| format!("  {}: {detail}", word(mutator)))
}
