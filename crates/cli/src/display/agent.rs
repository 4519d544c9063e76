//! The agent kit, generated skills and the research loop.

use std::path::PathBuf;

use espalier_agent::kit::Initialised;
use espalier_agent::research::Summary;
use espalier_service::api::operations::research::{JournalEntry, Step};
use espalier_service::skill::{Pattern, Skill, Touched};
use serde::Serialize;

use super::Show;
use super::format::{comment, count, date, optional, percent, section, table, word};

/// Of each of a skill's lists.
const SHOWN: usize = 12;

impl Show for Initialised {
    fn show(&self) -> String {
        let list = |paths: &[PathBuf]| paths.iter().map(|path| format!("{}\n", path.display())).collect::<String>();
        let start = format!(
            "espalier key create pi --role agent      # in the workspace that `espalier serve` serves\n\
             export ESPALIER_KEY=...                  # no file here holds it\n{}",
            self.command
        );
        let others = format!(
            "over HTTP   {}, with the header `Authorization: Bearer KEY`\n\
             over stdio  the command `espalier mcp`, with ESPALIER_URL and ESPALIER_KEY in its environment",
            self.mcp_url
        );
        let sections = [
            section("Wrote:", &list(&self.written)),
            section("Left as they were, though they differ from the kit's:", &list(&self.kept)),
            section("To start Pi in that folder:", &start),
            section("Other MCP clients connect:", &others),
        ];
        sections.concat().trim_start().to_owned()
    }
}

#[derive(Serialize)]
pub struct WrittenSkill {
    pub folder: PathBuf,
    #[serde(flatten)]
    pub skill: Skill,
}

impl Show for WrittenSkill {
    fn show(&self) -> String {
        let (folder, skill) = (self.folder.display(), &self.skill);
        let target =
            |it: &Touched| [it.target.clone(), count(it.changes as u64, "commit"), count(it.edges as u64, "edge")];
        let pattern = |it: &Pattern| {
            [it.selector.clone(), percent(it.in_samples), percent(it.by_default), percent(it.with_preset)]
        };
        let skipped = skill.skipped.iter().map(|skipped| [format!("{}: {}", skipped.name, skipped.reason)]);
        let preset = skill
            .preset
            .as_ref()
            .map(|_| format!("espalier preset save {} --from {folder}/assets/preset.toml", skill.name));
        let (commits, samples) = (count(skill.commits.len() as u64, "commit"), count(skill.samples as u64, "sample"));
        [
            format!("Wrote {folder}, from {commits} and {samples}\n"),
            section(&format!("Targets on {}:", skill.engine), &first_rows(skill.targets.iter().map(target))),
            section(
                &format!("Changed, but not found in {} (--engine names another):", skill.engine),
                &first_rows(skill.absent.iter().map(|target| [target.clone()])),
            ),
            section(
                "Patterns, in the samples, by default and with the preset:",
                &first_rows(skill.patterns.iter().map(pattern)),
            ),
            section("Left out:", &first_rows(skipped)),
            section("To add its preset to the workspace:", &optional(preset)),
        ]
        .concat()
    }
}

fn first_rows<const N: usize>(rows: impl ExactSizeIterator<Item = [String; N]>) -> String {
    let more = rows.len().checked_sub(SHOWN).filter(|&more| more > 0).map(|more| format!("and {more} more"));
    table(rows.take(SHOWN)) + &optional(more)
}

impl Show for JournalEntry {
    fn show(&self) -> String {
        let Step { round, step, text, experiment, proposal, .. } = &self.step;
        let time = date(self.time);
        let experiment = optional(experiment.map(|id| format!(", experiment {id}")));
        let proposal = optional(proposal.map(|id| format!(", proposal {id}")));
        format!("{time}  Round {round}: {}{experiment}{proposal}\n{}", word(step), comment("   ", text))
    }
}

/// The newest come first, and are shown last.
impl Show for Vec<JournalEntry> {
    fn show(&self) -> String {
        match self[..] {
            [] => "The journal is empty; `espalier agent run` writes it".to_owned(),
            _ => self.iter().rev().map(Show::show).collect(),
        }
    }
}

impl Show for Summary {
    fn show(&self) -> String {
        let (rounds, calls) = (count(self.rounds.into(), "round"), count(self.calls.into(), "tool call"));
        let ids: Vec<_> = self.proposals.iter().map(u32::to_string).collect();
        let kept =
            if ids.is_empty() { "No change was kept".to_owned() } else { format!("Proposals: {}", ids.join(", ")) };
        format!("{rounds} and {calls}. {kept}")
    }
}
