//! Enters the commands that change a workspace in its activity log.

use anyhow::Result;
use clap::ArgMatches;
use clap::parser::ValueSource;
use espalier_service::access::Capability::{self, Admin, Curate, Experiment, Manage, Review, Steer, Triage};
use espalier_service::activity::{self, Author};
use serde_json::{Value, json};

use crate::Handler;

/// A command that changes something.
struct Change {
    command: &'static str,
    /// What a key would need for it.
    capability: Capability,
    /// It is a change only with this argument.
    argument: Option<&'static str>,
}

const fn always(command: &'static str, capability: Capability) -> Change {
    Change { command, capability, argument: None }
}

const fn with(command: &'static str, argument: &'static str, capability: Capability) -> Change {
    Change { command, capability, argument: Some(argument) }
}

/// What all campaigns share.
const OF_THE_WORKSPACE: &[Change] = &[
    always("engine add", Admin),
    always("engine remove", Admin),
    always("preset save", Curate),
    always("preset remove", Steer),
];

const OF_A_CAMPAIGN: &[Change] = &[
    always("campaign create", Manage),
    always("campaign set", Manage),
    always("campaign clone", Manage),
    always("campaign archive", Manage),
    always("campaign restore", Manage),
    with("campaign goal", "text", Steer),
    always("campaign note", Curate),
    always("config set", Steer),
    always("config unset", Steer),
    always("config apply", Steer),
    always("config add-idioms", Steer),
    always("config undo", Steer),
    always("preset apply", Steer),
    always("plan set", Steer),
    always("plan clear", Steer),
    always("targets set", Steer),
    always("targets add", Steer),
    always("targets remove", Steer),
    always("targets clear", Steer),
    always("proposal accept", Review),
    always("proposal reject", Review),
    always("corpus import", Curate),
    always("corpus set", Curate),
    with("corpus search", "change", Curate),
    with("run", "add", Curate),
    always("experiment run", Experiment),
    always("findings status", Triage),
    always("findings note", Triage),
    always("findings merge", Triage),
    always("findings split", Triage),
    always("findings reduce", Triage),
];

impl Handler {
    /// For a command that has succeeded. Its arguments stay out of the log, as they name the owner's files.
    pub fn log_command(&self, matches: &ArgMatches) -> Result<()> {
        let nested = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
        let (words, nested): (Vec<_>, Vec<_>) = nested.unzip();
        let is_given = |id| nested.last().is_some_and(|last| last.value_source(id) == Some(ValueSource::CommandLine));
        let is_it = |change: &&Change| change.command == words.join(" ") && change.argument.is_none_or(is_given);
        let created = nested.last().filter(|_| words == ["campaign", "create"]).and_then(|last| last.get_one("name"));
        let campaign: &String = created.unwrap_or(&self.scope.campaign);
        let in_campaign = OF_A_CAMPAIGN.iter().find(is_it).map(|it| (it, json!({ "campaign": campaign })));
        match in_campaign.or(OF_THE_WORKSPACE.iter().find(is_it).map(|it| (it, json!({})))) {
            Some((change, request)) => self.log(change.command, change.capability, request),
            None => Ok(()),
        }
    }

    /// Logs a change by the machine's owner.
    pub fn log(&self, operation: &str, capability: Capability, request: Value) -> Result<()> {
        let author = Author::Owner(crate::campaigns::owner());
        Ok(activity::record(&self.scope, author, operation, capability, serde_json::from_value(request)?)?)
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_change_is_a_command() {
        let root = crate::arguments::Arguments::command();
        for Change { command: words, argument, .. } in OF_THE_WORKSPACE.iter().chain(OF_A_CAMPAIGN) {
            let command = words.split(' ').try_fold(&root, clap::Command::find_subcommand).expect(words);
            let groups = command.get_groups().map(clap::ArgGroup::get_id);
            let mut ids = command.get_arguments().map(clap::Arg::get_id).chain(groups);
            assert!(argument.is_none_or(|argument| ids.any(|id| id == argument)), "{words}");
        }
    }
}
