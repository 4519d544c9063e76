//! Campaigns as wholes: their states, notes, targets and observed steps, and the relatives of their samples.

use std::time::Duration;

use espalier_service::api::Page;
use espalier_service::campaigns::notebook::{Goal, SharedNote};
use espalier_service::campaigns::{CampaignStatistics, CampaignStatus, MutatorYield};
use espalier_service::observer::{ObservedStep, Timeline};
use espalier_service::related::Related;
use espalier_service::targets::Targets;

use super::Show;
use super::campaign::list;
use super::coverage::target;
use super::format::{clock, count, date, fields, number, optional, percent, section, table, word};

impl Show for Vec<CampaignStatus> {
    fn show(&self) -> String {
        if self.is_empty() {
            return "This workspace has no campaigns; `espalier fuzz` starts one".to_owned();
        }
        let row = |CampaignStatus { name, state, engine, figures, .. }: &CampaignStatus| {
            let [edges, corpus, findings] = [figures.edges, figures.corpus, figures.findings].map(number);
            let time = clock(Duration::from_secs_f64(figures.seconds));
            [name.clone(), word(state), engine.clone(), time, edges, corpus, findings]
        };
        list(["NAME", "STATE", "ENGINE", "FUZZED", "EDGES", "CORPUS", "FINDINGS"], self.iter().map(row), "")
    }
}

impl Show for CampaignStatus {
    fn show(&self) -> String {
        let figures = &self.figures;
        let speed = (figures.speed > 0.0)
            .then(|| format!("{} a second, with {}", number(figures.speed as u64), count(self.jobs.into(), "job")));
        let facts = fields([
            ("name", self.name.clone()),
            ("state", word(self.state)),
            ("failure", optional(self.failure.as_ref())),
            ("engine", self.engine.clone()),
            ("second engine", optional(self.second_engine.as_ref())),
            ("oracles", self.oracles.iter().map(word).collect::<Vec<_>>().join(", ")),
            ("fuzzed", clock(Duration::from_secs_f64(figures.seconds))),
            ("executions", number(figures.executions)),
            ("speed", optional(speed)),
            ("valid", optional((figures.new_samples > 0).then(|| percent(figures.valid_share)))),
            ("edges", number(figures.edges)),
            ("corpus", number(figures.corpus)),
            ("findings", number(figures.findings)),
        ]);
        let targets = self.targets.iter().map(target).collect::<Vec<_>>().join("\n");
        [facts, section("Goal", &self.goal), section("Targets", &targets)].concat()
    }
}

impl Show for CampaignStatistics {
    fn show(&self) -> String {
        let row = |MutatorYield { mutator, counts }: &MutatorYield| {
            let [tries, kept, edges, crashes] = [counts.tries, counts.kept, counts.edges, counts.findings].map(number);
            [mutator.clone(), tries, percent(counts.valid as f64 / counts.tries.max(1) as f64), kept, edges, crashes]
        };
        list(["MUTATOR", "TRIES", "VALID", "KEPT", "EDGES", "CRASHES"], self.yields.iter().map(row), "statistics yet")
    }
}

impl Show for Goal {
    fn show(&self) -> String {
        if self.text.is_empty() { "This campaign has no goal".to_owned() } else { self.text.clone() }
    }
}

impl Show for SharedNote {
    fn show(&self) -> String {
        section(&format!("Note {} by {}, {}", self.number, self.author, date(self.written)), &self.text)
    }
}

impl Show for Page<SharedNote> {
    fn show(&self) -> String {
        match self.total {
            0 => "This campaign has no notes".to_owned(),
            _ => self.items.iter().map(Show::show).collect::<String>() + &more(self),
        }
    }
}

/// How to get the next page, if there is one.
pub(super) fn more<T>(page: &Page<T>) -> String {
    optional(page.next_offset.map(|offset| format!("\nThere are {}; --offset {offset} lists the next\n", page.total)))
}

impl Show for Targets {
    fn show(&self) -> String {
        if self.targets.is_empty() {
            return "This campaign has no targets".to_owned();
        }
        let unmapped = self.unmapped.iter().map(|hunk| format!("The engine has no code for the hunk at {hunk}"));
        self.targets.iter().map(target).chain(unmapped).collect::<Vec<_>>().join("\n")
    }
}

impl Show for Timeline {
    fn show(&self) -> String {
        let step = |step: &ObservedStep| {
            let made = step.parent.map_or("generated a program".to_owned(), |parent| format!("mutated {parent}"));
            let kept = step.kept.map(|id| format!(", kept as {id} for {}", count(step.new_edges as u64, "edge")));
            let mutations = table(step.mutations.iter().map(|change| [word(change.mutator), change.detail.clone()]));
            let heading = format!(
                "{}: {}job {} {made}: {}{}",
                date(step.time),
                optional(step.worker.as_ref().map(|name| format!("{name}, "))),
                step.job,
                word(step.outcome),
                optional(kept)
            );
            section(&heading, &(mutations + &step.diff))
        };
        let remark = match (self.running, self.steps.is_empty()) {
            (false, _) => "The campaign is not running\n",
            (true, true) => "Nothing was observed in that time. A sample that is off or superseded has no variants\n",
            (true, false) => "",
        };
        remark.to_owned() + &self.steps.iter().map(step).collect::<String>()
    }
}

impl Show for Related {
    fn show(&self) -> String {
        let samples =
            self.samples.iter().map(|it| [it.relative.id.to_string(), format!("{:.2}", it.score), it.why.clone()]);
        let findings = self.findings.iter().map(|it| {
            [
                it.relative.id.to_string(),
                format!("{:.2}", it.score),
                it.why.clone(),
                it.relative.outline.signature.clone(),
            ]
        });
        let text = section("Samples", &table(samples)) + &section("Findings", &table(findings));
        if text.is_empty() { "Nothing is related in that way".to_owned() } else { text }
    }
}
