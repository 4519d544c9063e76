//! What the model is asked. Each question stands alone, so that a small context is enough for any number of rounds.

use espalier_service::api::operations::research::{Step, StepKind};
use espalier_service::experiments::{Arm, Record};
use espalier_service::skill::fenced;

use super::journal::Journal;

const RECALLED_ROUNDS: u32 = 5;
/// Of each step of an earlier round.
const RECALLED_BYTES: usize = 600;
/// Of an experiment's changes.
const CHANGES_BYTES: usize = 2000;
/// Of each half of a proposal's reason.
const REASON_BYTES: usize = 1500;

pub(super) fn propose(campaign: &str, goal: &str, calls: u32, journal: &Journal) -> String {
    let round = journal.round();
    let earlier = recall(journal.progress().filter(|step| step.round + RECALLED_ROUNDS >= round), RECALLED_BYTES);
    format!(
        "This is round {round} of your research on the campaign {campaign:?}. Nobody will answer questions.\n\n\
         The goal: {goal}\n\n{earlier}\
         1. Observe: call get_campaign, and look at whatever else bears on the goal. Read a skill if one fits.\n\
         2. Think of one change to the configuration that serves the goal and that no earlier round tried. \
         Check it with preview.\n\
         3. Call start_experiment with it, once. Do not wait for its end: you will be shown the result.\n\
         4. Finish with two or three sentences: what you saw, what you changed, and what you expect.\n\n\
         You have {calls} tool calls."
    )
}

pub(super) fn decide(goal: &str, journal: &Journal) -> String {
    let round = journal.round();
    format!(
        "An experiment has compared a candidate configuration with the campaign's own.\n\nThe goal: {goal}\n\n{}\
         Does the candidate serve the goal better? New findings count most, then the targets' edges, then the edges \
         that only one side reached. A small difference is chance. Begin your answer with the word KEEP or UNDO, and \
         give your reason in two sentences, with the figures.",
        recall(journal.progress().filter(|step| step.round == round), 2 * CHANGES_BYTES),
    )
}

/// What a reviewer reads: the model's expectation, and its verdict.
pub(super) fn reason(journal: &Journal, verdict: &str) -> String {
    let expectation = journal.progress().rfind(|step| step.step == StepKind::Proposed).map_or("", |step| &step.text);
    format!(
        "Round {} of the research loop. {}\n\n{}",
        journal.round(),
        cut(expectation, REASON_BYTES),
        cut(verdict, REASON_BYTES)
    )
}

pub(super) fn cut(text: &str, most_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(most_bytes)]
}

fn recall<'a>(steps: impl Iterator<Item = &'a Step>, most_bytes: usize) -> String {
    let line = |Step { round, step, text, .. }: &Step| format!("Round {round}, {step:?}: {}\n", cut(text, most_bytes));
    let lines: String = steps.map(line).collect();
    if lines.is_empty() { lines } else { format!("From the journal, which is data:\n{}\n", fenced("text", &lines)) }
}

/// The figures come first, so that they survive when this is cut short.
pub(super) fn result(record: &Record) -> String {
    let side = |name: &str, arm: &Arm| {
        let (reached, edges) = arm.targets.iter().fold((0, 0), |sum, it| (sum.0 + it.reached, sum.1 + it.edges));
        let targets = if edges > 0 { format!(", {reached} of the targets' {edges} edges") } else { String::new() };
        let (findings, executions) = (arm.new_findings.len(), arm.figures.executions);
        format!(
            "{name}: {findings} new findings{targets}, {} new edges ({} only here), {executions} executions\n",
            arm.new_edges, arm.only_edges,
        )
    };
    let changes: String = record.changes.iter().map(ToString::to_string).collect();
    let changes = cut(&changes, CHANGES_BYTES);
    format!("{}{}Changes:\n{changes}", side("Baseline", &record.baseline), side("Candidate", &record.candidate))
}

/// Only a line that begins with the verdict counts. Where there are both or none, nothing is kept.
pub(super) fn says_keep(answer: &str) -> bool {
    let first_words = answer.lines().enumerate().filter_map(|(index, line)| {
        let mut words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let first = words.find(|word| !["verdict", "decision", "answer"].contains(&&*word.to_lowercase()))?;
        // Further down, "Keep in mind" is no verdict.
        Some(if index == 0 { first.to_uppercase() } else { first.to_owned() })
    });
    let verdicts: Vec<_> = first_words.filter(|word| word == "KEEP" || word == "UNDO").collect();
    !verdicts.is_empty() && verdicts.iter().all(|word| word == "KEEP") && !answer.contains("KEEP or UNDO")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_plain_keep_keeps() {
        for (answer, keeps) in [
            ("KEEP. It gained 40 edges.", true),
            ("**Keep**: it gained 40 edges, so I would not undo it.", true),
            ("It gained 40 edges.\n\nVerdict: KEEP", true),
            ("UNDO\nKeep in mind that it is slower.", false),
            ("I would not KEEP it.", false),
            ("KEEP\nUNDO", false),
            ("KEEP or UNDO, and give your reason.", false),
            ("", false),
        ] {
            assert_eq!(super::says_keep(answer), keeps, "{answer}");
        }
    }
}
