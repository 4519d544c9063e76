//! The report of an import.

use espalier_service::import::{CauseCount, Fate, Imported, Problem};

use super::Show;
use super::format::{count, number, section};

/// Of the causes for which files threw or timed out, and of the files under each.
const MOST_CAUSES: usize = 10;
const MOST_EXAMPLES: usize = 3;

impl Show for Imported {
    fn show(&self) -> String {
        // A file that is lost, or crashes, is always named.
        let (urgent, routine): (Vec<_>, Vec<_>) =
            self.causes.iter().partition(|cause| matches!(cause.reason.outcome, Fate::Skipped | Fate::Crashed));
        let mut report: String =
            routine.iter().take(MOST_CAUSES).map(|cause| files(self, cause, MOST_EXAMPLES)).collect();
        if let Some(rest @ [_, ..]) = routine.get(MOST_CAUSES..) {
            let (causes, files) = (count(rest.len() as u64, "rarer cause"), rest.iter().map(|cause| cause.count).sum());
            report += &format!("\n{} failed for {causes}; --json lists them all\n", count(files, "more file"));
        }
        report.extend(urgent.iter().map(|cause| files(self, cause, usize::MAX)));
        format!("{report}\n{}", totals(self)).trim_start().to_owned()
    }
}

fn files(imported: &Imported, CauseCount { reason, count: total }: &CauseCount, most: usize) -> String {
    let verb = match reason.outcome {
        Fate::Skipped | Fate::Negative => "skipped",
        Fate::Threw => "threw",
        Fate::TimedOut => "timed out",
        Fate::Crashed => "crashed",
    };
    let problems = imported.skipped.iter().chain(&imported.failed).filter(|problem| problem.reason == *reason);
    let mut lines: String = problems.take(most).map(line).collect();
    if *total > most as u64 {
        lines += &format!("and {} more", number(total - most as u64));
    }
    section(&format!("{} {verb}: {}", count(*total, "file"), reason.cause), &lines)
}

fn line(problem: &Problem) -> String {
    let place = problem.line.zip(problem.column).map(|(line, column)| format!(":{line}:{column}"));
    let message = problem.message.as_ref().map(|message| format!(": {message}"));
    format!("{}{}{}\n", problem.path, place.unwrap_or_default(), message.unwrap_or_default())
}

fn totals(imported: &Imported) -> String {
    let mut totals = format!(
        "Imported {}; left out {}, {} and {}\n",
        count(imported.imported, "sample"),
        count(imported.duplicates, "duplicate"),
        count(imported.helpers, "helper file"),
        count(imported.skipped.len() as u64, "skipped file"),
    );
    if let Some(engine) = imported.engine.as_ref().filter(|_| imported.imported > 0) {
        let failed =
            |fate| number(imported.failed.iter().filter(|problem| problem.reason.outcome == fate).count() as u64);
        let [threw, timed_out, crashed] = [Fate::Threw, Fate::TimedOut, Fate::Crashed].map(failed);
        let passed = number(imported.imported - imported.failed.len() as u64);
        totals += &format!(
            "On {engine}, {passed} ran as they should, {threw} threw, {timed_out} timed out and {crashed} crashed"
        );
    }
    totals
}
