//! Findings, their rechecks and their reports.

use espalier_service::findings::{Attempt, Finding, Listed, Recheck, Report, StoredFinding};
use serde::Serialize;

use super::Show;
use super::campaign::list;
use super::format::{fields, number, optional, section, table, word};

/// A finding as its lines of the list.
#[derive(Serialize)]
pub struct Row(pub Listed);

impl Show for Row {
    fn show(&self) -> String {
        rows(std::slice::from_ref(&self.0))
    }
}

impl Show for Vec<Listed> {
    fn show(&self) -> String {
        rows(self)
    }
}

impl Show for Listed {
    fn show(&self) -> String {
        let StoredFinding { finding, engine, notes, rechecks, .. } = &self.first;
        let facts = fields([
            ("id", finding.id.to_string()),
            ("kind", word(finding.kind)),
            ("signature", finding.signature.clone()),
            ("status", word(finding.status)),
            ("count", number(finding.count)),
            ("state", state(finding)),
            ("listed under", optional(finding.parent)),
            ("engine", engine.clone()),
            ("reproduced", rate(&finding.attempts)),
            ("flags", finding.flags.join(" ")),
            ("from sample", optional(finding.sample)),
        ]);
        let attempts = finding.attempts.iter().filter(|_| finding.is_flaky()).zip(1..);
        let attempts = table(attempts.map(|(attempt, place)| [number(place), attempt.outcome.clone()]));
        let notes = table(notes.iter().map(|note| [note.written.clone(), note.text.clone()]));
        let builds = if rechecks.is_empty() { String::new() } else { rechecks.show() };
        let mut text = facts;
        for (heading, body) in
            [("Attempts", &attempts), ("Notes", &notes), ("Builds", &builds), ("Output", &finding.output)]
        {
            text += &section(heading, body);
        }
        text += &scripts("Reproducer", finding);
        for StoredFinding { finding: other, .. } in &self.others {
            let signature = if other.signature == finding.signature { "the same signature" } else { &other.signature };
            text += &scripts(&format!("Reproducer {}, with {signature}", other.id), other);
        }
        text
    }
}

impl Show for Vec<Recheck> {
    fn show(&self) -> String {
        let row = |recheck: &Recheck| {
            let detail = match recheck.needs_experimental_flags.as_slice() {
                [] => optional(recheck.detail.as_ref().and_then(|detail| detail.lines().next())),
                flags => format!("needs experimental flags: {}", flags.join(" ")),
            };
            [
                recheck.engine.clone(),
                optional(recheck.version.as_ref()),
                word(recheck.result),
                rate(&recheck.attempts),
                detail,
            ]
        };
        list(["ENGINE", "VERSION", "RESULT", "RATE", "DETAIL"], self.iter().map(row), "engines")
    }
}

impl Show for Report {
    const IS_PROGRAM: bool = true;

    fn show(&self) -> String {
        self.markdown.clone()
    }
}

/// What is listed under a finding follows it, indented.
fn rows(findings: &[Listed]) -> String {
    let row = |indent: &str, finding: &Finding, what: String| {
        let lines = number(finding.reproducer.lines().count() as u64);
        let count = optional((finding.count > 0).then(|| number(finding.count)));
        [
            format!("{indent}{}", finding.id),
            word(finding.kind),
            word(finding.status),
            count,
            lines,
            state(finding),
            what,
        ]
    };
    let mut rows = Vec::new();
    for Listed { first: StoredFinding { finding, .. }, others } in findings {
        rows.push(row("", finding, finding.signature.clone()));
        for StoredFinding { finding: other, .. } in others {
            let what =
                if other.signature == finding.signature { excerpt(&other.reproducer) } else { other.signature.clone() };
            rows.push(row("  ", other, format!("  {what}")));
        }
    }
    list(["ID", "KIND", "STATUS", "COUNT", "LINES", "STATE", "SIGNATURE"], rows.into_iter(), "findings")
}

fn excerpt(program: &str) -> String {
    console::truncate_str(&program.split_whitespace().collect::<Vec<_>>().join(" "), 80, "…").into_owned()
}

/// The earlier scripts are left out until triage has said which of them matter.
fn scripts(heading: &str, finding: &Finding) -> String {
    let earlier = finding.earlier.iter().filter(|_| finding.triaged).zip(1..);
    let earlier =
        earlier.map(|(script, place)| section(&format!("Earlier script {place} in the same process"), script));
    earlier.chain([section(heading, &finding.reproducer)]).collect()
}

fn rate(attempts: &[Attempt]) -> String {
    optional((!attempts.is_empty()).then(|| format!("{} of {}", Attempt::shown_in(attempts), attempts.len())))
}

fn state(finding: &Finding) -> String {
    let is_reduced = finding.triaged && finding.shown() > 0;
    let marks = [
        (true, if is_reduced { "reduced" } else { "unreduced" }),
        (finding.triaged && finding.is_flaky(), "flaky"),
        (finding.triaged && !finding.earlier.is_empty(), "sequence"),
        (finding.known, "known"),
    ];
    marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect::<Vec<_>>().join(", ")
}
