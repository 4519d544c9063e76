//! Crashes and mismatches.

use espalier_service::access::Capability;
use espalier_service::api::operations::findings::{GetFinding, ListFindings};
use espalier_service::findings::{Attempt, FindingSummary, Listed, StoredFinding};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Detail, LISTED, count};
use crate::Client;
use crate::mcp::reply::{Reply, lines, word};
use crate::mcp::tool::{Call, Effect, Failure};

/// List the crashes and mismatches, or read one with its reduced sample and reproduction attempts.
#[derive(Deserialize, JsonSchema)]
pub struct GetFindings {
    campaign: String,
    id: Option<String>,
    detail: Option<Detail>,
}

impl Call for GetFindings {
    const NAME: &str = "get_findings";
    const NEEDS: Capability = Capability::Findings;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, id, detail } = self;
        if let Some(id) = id {
            return Ok(describe(client.call(GetFinding { campaign, id })?, detail));
        }
        let page = client.call(ListFindings { campaign, kind: None, status: None, paging: LISTED })?;
        let mut reply = Reply::new(count(page.items.len(), page.total, "finding"));
        reply.data("findings", lines(&page.items, summary));
        Ok(reply)
    }
}

/// It begins with the id.
pub fn summary(FindingSummary { id, outline, count, status, .. }: &FindingSummary) -> String {
    format!("{id} {}, {}, count {count}, {}", word(outline.kind), word(status), outline.signature)
}

fn describe(Listed { first, others }: Listed, detail: Option<Detail>) -> Reply {
    let (finding, cut) = (&first.finding, |text: &str| Detail::cut(detail, text, 40));
    let (id, kind, status, count) = (finding.id, word(finding.kind), word(finding.status), finding.count);
    let mut reply = Reply::new(format!("Finding {id}: {kind}, {status}, count {count} on {}", first.engine));
    reply.data("signature", &finding.signature);
    reply.say(lines(finding.sample, |sample| format!("It comes from sample {sample}.")));
    let heading = if finding.triaged { "The reduced sample:" } else { "The sample, not yet fully reduced:" };
    reply.section(heading, "code", cut(&finding.reproducer));
    reply.section("Before it, in the same process:", "code", cut(&finding.earlier.join("\n")));
    reply.section("Engine flags:", "flags", finding.flags.join(" "));
    reply.say(match finding.attempts.len() {
        0 => "No attempt to reproduce it has been made yet.".into(),
        made => format!("{} of {made} attempts reproduced it.", finding.shown()),
    });
    let attempt =
        |Attempt { shown, outcome }: &Attempt| format!("{}: {outcome}", if *shown { "shown" } else { "not shown" });
    reply.data("attempts", cut(&lines(&finding.attempts, attempt)));
    reply.section("Output:", "output", cut(&finding.output));
    reply.section("Notes:", "notes", lines(&first.notes, |note| note.text.clone()));
    let other = |other: &StoredFinding| format!("{} {}", other.finding.id, other.finding.signature);
    reply.section("Listed under it:", "findings", cut(&lines(&others, other)));
    if detail == Some(Detail::Full) {
        reply.section("The sample before it was reduced:", "code", &finding.original);
    }
    reply
}
