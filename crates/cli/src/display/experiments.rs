//! Experiments, with their two arms in two columns.

use std::time::Duration;

use espalier_service::api::Page;
use espalier_service::experiments::{Arm, Experiment};

use super::Show;
use super::campaign::list;
use super::campaigns::more;
use super::format::{clock, count, date, fields, number, optional, percent, section, table, word};

impl Show for Experiment {
    fn show(&self) -> String {
        let record = &self.record;
        let facts = fields([
            ("experiment", format!("{} by {}, {}", self.number, record.author, date(record.started))),
            ("question", record.question.clone()),
            ("state", word(record.state)),
            ("failure", optional(record.failure.as_ref())),
            ("each arm", format!("{} on {}, seed {}", count(record.jobs.into(), "job"), record.engine, record.seed)),
        ]);
        let row = |label: &str, cell: &dyn Fn(&Arm) -> String| {
            [label.to_owned(), cell(&record.baseline), cell(&record.candidate)]
        };
        let rows = [
            ["", "BASELINE", "CANDIDATE"].map(String::from),
            row("configuration", &|arm| arm.label.clone()),
            row("time", &|arm| clock(Duration::from_secs_f64(arm.figures.seconds))),
            row("executions", &|arm| number(arm.figures.executions)),
            row("valid", &|arm| percent(arm.figures.valid_share)),
            row("new edges", &|arm| number(arm.new_edges)),
            row("only here", &|arm| number(arm.only_edges)),
            row("new findings", &|arm| number(arm.new_findings.len() as u64)),
            row("repeats", &|arm| number(arm.repeats)),
        ];
        let targets = record.baseline.targets.iter().enumerate().map(|(index, target)| {
            row(&target.name, &|arm| {
                optional(arm.targets.get(index).map(|it| format!("{} of {}", it.reached, it.edges)))
            })
        });
        let results = table(rows.into_iter().chain(targets));
        [facts, section("Changes", &record.changes.show()), section("Results", &results)].concat()
    }
}

impl Show for Page<Experiment> {
    fn show(&self) -> String {
        let row = |Experiment { number, record }: &Experiment| {
            let (baseline, candidate) = (&record.baseline, &record.candidate);
            let edges = format!("{} : {}", baseline.new_edges, candidate.new_edges);
            let findings = format!("{} : {}", baseline.new_findings.len(), candidate.new_findings.len());
            [
                number.to_string(),
                word(record.state),
                edges,
                findings,
                format!("{} : {}", baseline.label, candidate.label),
            ]
        };
        let heading = ["NUMBER", "STATE", "NEW EDGES", "NEW FINDINGS", "BASELINE : CANDIDATE"];
        list(heading, self.items.iter().map(row), "experiments") + &more(self)
    }
}
