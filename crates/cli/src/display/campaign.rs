//! A campaign's summary and samples.

use std::time::Duration;

use espalier_service::corpus::{Exported, SampleDetail, SampleSummary};
use espalier_service::fuzz::{Fuzzed, StopReason};
use espalier_service::search::Priority;

use super::Show;
use super::format::{clock, count, fields, number, optional, percent, section, table, word};

impl Show for Fuzzed {
    fn show(&self) -> String {
        let why = match self.stopped {
            StopReason::Time => "the time was up",
            StopReason::Executions => "the executions were used up",
            StopReason::Interrupted => "it was interrupted",
            StopReason::Paused => "it was paused",
        };
        let speed = number((self.executions as f64 / self.seconds) as u64);
        let (valid, timed_out) = (percent(self.valid_share), percent(self.timeout_share));
        let hint = if self.findings > 0 { "; see `espalier findings list`" } else { "" };
        let examined = match self.examined {
            0 => String::new(),
            all => format!("; {} put to the oracles, {} compared", number(all), number(self.compared)),
        };
        let summary = fields([
            ("executions", format!("{} ({speed} a second)", number(self.executions))),
            ("new samples", format!("{} ({valid} valid, {timed_out} timed out){examined}", number(self.new_samples))),
            ("edges", number(self.edges)),
            ("targets", self.targets.iter().map(super::coverage::target).collect::<Vec<_>>().join("; ")),
            ("corpus", number(self.corpus)),
            ("findings", number(self.findings) + hint),
        ]);
        let time = clock(Duration::from_secs_f64(self.seconds));
        section(&format!("Stopped after {time} because {why}. All is saved, and `espalier fuzz` resumes."), &summary)
    }
}

impl Show for Exported {
    fn show(&self) -> String {
        format!("Wrote {} to {}", count(self.exported, "file"), self.folder.display())
    }
}

impl Show for Vec<SampleSummary> {
    fn show(&self) -> String {
        let row = |sample: &SampleSummary| {
            let (outcome, edges) = (optional(sample.outcome.map(word)), optional(sample.edges.map(number)));
            [sample.id.to_string(), number(sample.size as u64), outcome, edges, steering(sample), origin(sample)]
        };
        list(["ID", "BYTES", "OUTCOME", "NEW EDGES", "STEERING", "ORIGIN"], self.iter().map(row), "samples")
    }
}

impl Show for SampleDetail {
    fn show(&self) -> String {
        let is_dropped = self.superseded_by == Some(self.summary.id);
        let facts = fields([
            ("id", self.summary.id.to_string()),
            ("origin", origin(&self.summary)),
            ("parent", optional(self.parent)),
            ("superseded by", optional(self.superseded_by.filter(|_| !is_dropped))),
            ("dropped by", optional(is_dropped.then_some("corpus distill"))),
            ("outcome", optional(self.summary.outcome.map(word))),
            ("new edges", optional(self.summary.edges.map(number))),
            ("steering", steering(&self.summary)),
            ("flags", self.flags.join(" ")),
        ]);
        let mutations = table(self.mutations.iter().map(|change| [word(change.mutator), change.detail.clone()]));
        let prelude = self.prelude.as_deref().unwrap_or_default();
        [facts, section("Mutations", &mutations), section("Prelude", prelude), section("Source", &self.source)].concat()
    }
}

pub(super) fn list<const N: usize>(
    heading: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
    what: &str,
) -> String {
    match rows.len() {
        0 => format!("This campaign has no {what}"),
        _ => table([heading.map(String::from)].into_iter().chain(rows)),
    }
}

/// All in which a sample differs from one that nobody has steered.
fn steering(sample: &SampleSummary) -> String {
    let marks = [
        (sample.priority != Priority::Normal).then(|| word(sample.priority)),
        (sample.share > 0.0).then(|| percent(sample.share)),
        sample.has_plan.then(|| "plan".to_owned()),
    ];
    marks.into_iter().flatten().chain(sample.tags.iter().map(|tag| format!("#{tag}"))).collect::<Vec<_>>().join(" ")
}

pub(super) fn origin(sample: &SampleSummary) -> String {
    sample.imported_from.as_ref().map_or_else(|| word(sample.origin), |path| format!("imported from {path}"))
}
