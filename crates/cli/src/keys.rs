//! `espalier key` and `espalier activity`.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Subcommand};
use espalier_service::access::{Capability, Grant, Role, RoleCapabilities};
use espalier_service::activity;
use espalier_service::api::Paging;
use espalier_service::keys::{self, Issued};
use serde_json::json;

use crate::Handler;
use crate::steering::word;

#[derive(Subcommand)]
pub enum KeyCommand {
    /// Issue a key to a user; it is shown only this once
    Create {
        user: String,
        /// viewer, agent, researcher or admin
        #[arg(long, default_value = "researcher", value_parser = word::<Role>)]
        role: Role,
        /// What the key is for
        #[arg(long, value_name = "TEXT", default_value = "")]
        name: String,
        /// Limit it to these campaigns, separated by commas [default: all]
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        campaigns: Option<Vec<String>>,
        /// Add a capability, as in `steer`, which lets an agent make changes without review
        #[arg(long, value_name = "CAPABILITY", value_delimiter = ',', value_parser = word::<Capability>)]
        with: Vec<Capability>,
        /// Leave out a capability, as in `findings`
        #[arg(long, value_name = "CAPABILITY", value_delimiter = ',', value_parser = word::<Capability>)]
        without: Vec<Capability>,
    },
    /// List everyone's keys
    List,
    /// Revoke a key for good
    Revoke {
        /// Its number in `key list`
        id: u32,
    },
}

#[derive(Args)]
pub struct ActivityArguments {
    /// Only this user's changes
    #[arg(long)]
    user: Option<String>,
    /// Only the changes to this campaign
    #[arg(long = "in", value_name = "CAMPAIGN")]
    within: Option<String>,
    /// List at most this many
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: u32,
    /// Pass over this many of the newest
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

impl Handler {
    pub fn key(&self, command: KeyCommand) -> Result<ExitCode> {
        match command {
            KeyCommand::Create { user, role, name, campaigns, with, mut without } => {
                if without.contains(&Capability::Findings) {
                    without.push(Capability::Triage);
                }
                let capabilities = RoleCapabilities::of(role).usual.into_iter().chain(with);
                let capabilities = Some(capabilities.filter(|capability| !without.contains(capability)).collect());
                let grant = Grant { role, capabilities, campaigns: campaigns.map(FromIterator::from_iter) };
                self.show(self.issue(&user, &name, grant)?)
            }
            KeyCommand::List => self.show(keys::list(&self.scope, None)?),
            KeyCommand::Revoke { id } => {
                let revoked = keys::revoke(&self.scope, None, id)?;
                self.log("revoke_key", Capability::Keys, json!({ "id": id }))?;
                self.show(vec![revoked])
            }
        }
    }

    pub fn activity(&self, ActivityArguments { user, within, limit, offset }: ActivityArguments) -> Result<ExitCode> {
        let paging = Paging { offset, limit: Some(limit) };
        self.show(activity::list(&self.scope, user.as_deref(), within.as_deref(), paging)?.items)
    }

    pub fn issue(&self, user: &str, name: &str, grant: Grant) -> Result<Issued> {
        let issued = keys::issue(&self.scope, None, user, name, grant)?;
        let request = json!({ "id": issued.record.id, "user": user, "role": issued.record.access.role });
        self.log("create_key", Capability::Keys, request)?;
        Ok(issued)
    }
}
