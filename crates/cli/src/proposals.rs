//! `espalier proposal`.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Subcommand};
use espalier_service::proposals::{self, ProposalState, Reviewer};

use crate::Handler;
use crate::campaigns::owner;

#[derive(Subcommand)]
pub enum ProposalCommand {
    /// List the proposals that wait for review, newest first
    List {
        /// Also those that have been decided
        #[arg(long)]
        all: bool,
    },
    /// Show a proposal's reason, diff and preview
    Show { number: u32 },
    /// Make a proposal's change
    Accept {
        #[command(flatten)]
        review: Review,
        /// Try the change on the engine without the sandbox
        #[arg(long)]
        unconfined: bool,
    },
    /// Turn a proposal down
    Reject(Review),
}

#[derive(Args)]
pub struct Review {
    number: u32,
    /// For the agent to read
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    comment: String,
}

impl Handler {
    pub fn proposal(&self, command: ProposalCommand) -> Result<ExitCode> {
        let (scope, user) = (&self.scope, &owner());
        match command {
            ProposalCommand::List { all } => {
                let mut proposals = proposals::list(scope, None)?;
                proposals.retain(|it| all || matches!(it.state, ProposalState::Pending | ProposalState::Stale));
                self.show(proposals)
            }
            ProposalCommand::Show { number } => self.show(proposals::show(scope, number)?),
            ProposalCommand::Accept { review: Review { number, comment }, unconfined } => {
                self.show(proposals::accept(scope, &Reviewer { user, comment: &comment }, number, unconfined)?)
            }
            ProposalCommand::Reject(Review { number, comment }) => {
                self.show(proposals::reject(scope, &Reviewer { user, comment: &comment }, number)?)
            }
        }
    }
}
