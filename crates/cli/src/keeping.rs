//! The commands that keep a workspace over weeks. `docs/workspace.md` and `docs/unattended.md` are their manual.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use espalier_service::access::Capability;
use espalier_service::backup::{self, Backup};
use espalier_service::distill::{self, DistillRequest, Distilled};
use espalier_service::findings::FindingCommand;

use crate::display::format::{count, number};
use crate::display::{Show, note};
use crate::{Handler, interrupt};

#[derive(Args)]
pub struct OnFindingArguments {
    /// Run this shell command on each new finding, which it gets as JSON on standard input
    #[arg(long, value_name = "COMMAND")]
    on_finding: Option<String>,
}

#[derive(Args)]
pub struct DistillArguments {
    /// Only say what would be dropped
    #[arg(long)]
    dry_run: bool,
    /// Run the engine with your own rights, without the sandbox
    #[arg(long)]
    unconfined: bool,
}

impl Handler {
    pub fn backup(&self, file: &Path) -> Result<ExitCode> {
        self.show(backup::backup(&self.scope, file, interrupt::flag()?)?)
    }

    pub fn distill(&self, DistillArguments { dry_run, unconfined }: DistillArguments) -> Result<ExitCode> {
        let distilled = distill::distill(&self.scope, &DistillRequest { unconfined, dry_run }, interrupt::flag()?)?;
        if !dry_run {
            let campaign = serde_json::json!({ "campaign": self.scope.campaign });
            self.log("corpus distill", Capability::Manage, campaign)?;
        }
        self.show(distilled)
    }

    /// A server runs the command for all campaigns.
    pub fn on_finding(&self, arguments: OnFindingArguments, serves: bool) -> Option<FindingCommand> {
        let campaign = (!serves).then(|| self.scope.campaign.clone());
        Some(FindingCommand::start(self.scope.workspace.clone(), campaign, arguments.on_finding?, note))
    }
}

impl Show for Backup {
    fn show(&self) -> String {
        let (size, file) = (count(self.bytes, "byte"), self.file.display());
        format!("Wrote {size} to {file}. To restore it, copy it into an empty folder as workspace.sqlite")
    }
}

impl Show for Distilled {
    fn show(&self) -> String {
        let (verb, dropped) = (if self.dry_run { "Would drop" } else { "Dropped" }, count(self.dropped, "sample"));
        let (kept, pinned, edges) = (number(self.kept), number(self.pinned), count(self.edges, "edge"));
        format!("{verb} {dropped}. The other {kept} reach all {edges}; {pinned} of them stay whatever they reach")
    }
}
