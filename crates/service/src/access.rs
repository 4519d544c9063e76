//! What each role may do, and the checks that a key's requests must pass.

use std::collections::BTreeSet;

use espalier_ast::spelling::quoted;
use espalier_engine::Engine;
use espalier_generate::Config;
pub use espalier_store::{Access, Capability, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Scope};

/// The access that is asked for a new key.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Grant {
    pub role: Role,
    /// Without a list, the role's usual ones.
    pub capabilities: Option<BTreeSet<Capability>>,
    /// Without a list, every campaign.
    pub campaigns: Option<BTreeSet<String>>,
}

/// The capabilities that a role's keys have.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoleCapabilities {
    pub role: Role,
    pub usual: BTreeSet<Capability>,
    /// Only where they are asked for.
    pub optional: BTreeSet<Capability>,
}

impl RoleCapabilities {
    pub fn of(role: Role) -> Self {
        use Capability::*;
        const RESEARCHER: &[Capability] =
            &[Read, Run, Curate, Findings, Triage, Experiment, Propose, Steer, Review, Manage, Keys];
        let (usual, optional): (&[_], &[_]) = match role {
            Role::Viewer => (&[Read, Keys], &[Findings, Run]),
            Role::Agent => (&[Read, Run, Curate, Findings, Experiment, Propose], &[Steer, Triage]),
            Role::Researcher => (RESEARCHER, &[]),
            Role::Admin => (&[RESEARCHER, &[Admin]].concat(), &[]),
        };
        Self { role, usual: usual.iter().copied().collect(), optional: optional.iter().copied().collect() }
    }
}

impl Grant {
    pub(crate) fn access(self) -> Result<Access> {
        let Self { role, capabilities, campaigns } = self;
        let RoleCapabilities { usual, optional, .. } = RoleCapabilities::of(role);
        let capabilities = capabilities.unwrap_or_else(|| usual.clone());
        if let Some(beyond) = capabilities.iter().find(|it| !usual.contains(it) && !optional.contains(it)) {
            return Err(Error::Invalid(format!("the role `{}` cannot have `{}`", word(role), word(beyond))));
        }
        if capabilities.contains(&Capability::Triage) && !capabilities.contains(&Capability::Findings) {
            return Err(Error::Invalid("`triage` shows findings, so a key has it only with `findings`".into()));
        }
        Ok(Access { role, capabilities, campaigns })
    }
}

/// A variant whose name is one word, as users write it.
pub fn word(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

impl Scope {
    pub fn allows(&self, capability: Capability) -> bool {
        self.access.as_ref().is_none_or(|access| access.capabilities.contains(&capability))
    }

    pub fn allows_campaign(&self, name: &str) -> bool {
        self.campaigns().is_none_or(|campaigns| campaigns.contains(name))
    }

    /// The campaigns that the caller is limited to.
    pub(crate) fn campaigns(&self) -> Option<&BTreeSet<String>> {
        self.access.as_ref()?.campaigns.as_ref()
    }

    /// The campaigns that a log may show: the one that is asked for if it is open to the caller, or else all that are.
    pub(crate) fn campaigns_among(&self, asked: Option<&str>) -> Option<BTreeSet<String>> {
        match asked {
            Some(name) => Some(self.allows_campaign(name).then(|| name.to_owned()).into_iter().collect()),
            None => self.campaigns().cloned(),
        }
    }

    /// Whether the caller may do all that a key with this access may.
    pub(crate) fn covers(&self, other: &Access) -> bool {
        let within = |own| other.campaigns.as_ref().is_some_and(|campaigns| campaigns.is_subset(own));
        self.campaigns().is_none_or(within) && other.capabilities.iter().all(|&capability| self.allows(capability))
    }

    /// Of a file on this machine, a key learns only the name.
    pub(crate) fn shown_path<'a>(&self, path: &'a str) -> &'a str {
        if self.access.is_some() { without_folders(path) } else { path }
    }

    /// Refuses a configuration in which a key brings in a flag that the engine's profile does not list.
    pub(crate) fn check_flags(&self, engine: &Engine, in_force: &Config, new: &Config) -> Result<()> {
        let known = flags_of(in_force);
        self.check_listed(engine, flags_of(new).difference(&known).copied())
    }

    /// Flags can make an engine load code or write files, so a key chooses only among the profile's.
    pub(crate) fn check_listed<'a>(&self, engine: &Engine, flags: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let (profile, listed) = (engine.profile(), engine.profile().listed_flags());
        match flags.into_iter().find(|flag| !listed.contains(flag.as_str()) && !profile.allows_for_tests(flag)) {
            Some(flag) if self.access.is_some() => Err(Error::Forbidden(format!(
                "the profile of `{}` does not list the flag {}; only the machine's owner can give it",
                engine.name(),
                quoted(flag)
            ))),
            _ => Ok(()),
        }
    }
}

/// A relative path stays as it is.
pub(crate) fn without_folders(path: &str) -> &str {
    path.rsplit_once('/').filter(|_| path.starts_with('/')).map_or(path, |(_, name)| name)
}

pub(crate) fn flags_of(config: &Config) -> BTreeSet<&String> {
    config.execution.flags.iter().chain(config.execution.optional_flags.keys()).collect()
}
