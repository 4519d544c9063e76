//! The three things that a proposal can change: how each is read, previewed and put in force.

use espalier_campaign::{Id, TargetProgress};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::{self, ChangeRequest, Edit};
use crate::descriptions::describe;
use crate::engines::EngineChoice;
use crate::preview::{self, PreviewRequest, Previewed, Subject};
use crate::targets::{self, Target};
use crate::{Error, Result, Scope, Source, corpus, plans};

const PREVIEWS: usize = 3;
const PREVIEW_BYTES: usize = 16 << 10;

/// Texts are TOML as Espalier writes it, so that equal settings are equal texts.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Setting {
    Config(String),
    /// The text is empty where the sample has no plan.
    Plan(Id, String),
    Targets(Vec<Target>),
}

/// What the change would bring about, as of when it was proposed.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ProposalPreview {
    /// Programs that the configuration generates, or the sample's variants under the plan as diffs.
    pub programs: Vec<String>,
    /// How much code each target stands for, and how much of it is reached.
    pub targets: Vec<TargetProgress>,
}

impl Setting {
    pub fn subject(&self) -> String {
        match self {
            Self::Config(_) => "configuration".into(),
            Self::Plan(sample, _) => plan_subject(*sample),
            Self::Targets(_) => "targets".into(),
        }
    }

    /// All of it, for a reviewer.
    pub fn text(&self) -> String {
        let target = |target: &Target| match target {
            Target::Region(_) => format!("{}\n", target.name()),
            Target::Patch(patch) => format!("{}\n  {}\n", target.name(), patch.text.trim_end().replace('\n', "\n  ")),
        };
        match self {
            Self::Config(text) | Self::Plan(_, text) => text.clone(),
            Self::Targets(targets) => targets.iter().map(target).collect(),
        }
    }

    /// What stands in its place now, with the version that [`Self::put_in_force`] must still find.
    pub fn in_force(&self, scope: &Scope) -> Result<(Self, u32)> {
        let store = scope.open()?;
        let campaign = store.campaign(&scope.campaign);
        Ok(match self {
            Self::Config(_) => {
                let revision = campaign.revision()?;
                (Self::Config(revision.configuration), revision.number)
            }
            Self::Plan(sample, _) => {
                let plan = corpus::find(&store, scope, &sample.to_string())?.entry.sample.plan;
                (Self::Plan(*sample, plan.map(|plan| plan.to_toml()).unwrap_or_default()), 0)
            }
            Self::Targets(_) => {
                let version = campaign.targets_version()?;
                (
                    Self::Targets(
                        campaign
                            .targets()?
                            .into_iter()
                            .map(|it| Target::named(&it.progress.name, it.patch))
                            .collect::<Result<_>>()?,
                    ),
                    version,
                )
            }
        })
    }

    /// Refuses whatever [`Self::put_in_force`] would.
    pub fn preview(&self, scope: &Scope) -> Result<ProposalPreview> {
        let (store, choice) = (scope.open()?, EngineChoice::default());
        let (config, sample, plan) = match self {
            Self::Config(text) => {
                let (source, engine) = (named("config", text), choice.resolve(&store, scope)?);
                let draft = config::draft(scope, &Edit::Apply(source.clone()), &engine)?;
                espalier_campaign::check_config(&draft.after, &engine, &describe(&engine, || {})?)?;
                (Some(source), None, None)
            }
            Self::Plan(sample, text) => (None, Some(Subject::Stored(sample.to_string())), Some(named("plan", text))),
            Self::Targets(targets) => {
                let found = targets::find(scope, targets, &choice)?.targets.into_iter();
                return Ok(ProposalPreview { programs: Vec::new(), targets: found.map(|it| it.progress).collect() });
            }
        };
        let request = PreviewRequest { engine: choice, config, sample, plan, count: PREVIEWS, seed: None };
        let show = |Previewed { source, diff, .. }| crate::cut_short(diff.unwrap_or(source), PREVIEW_BYTES);
        match preview::preview(scope, &request) {
            // A plan may lock all of its sample.
            Err(Error::Immutable) => Ok(ProposalPreview::default()),
            preview => {
                Ok(ProposalPreview { programs: preview?.programs.into_iter().map(show).collect(), targets: Vec::new() })
            }
        }
    }

    /// `origin` goes into a revision's note.
    pub fn put_in_force(&self, scope: &Scope, version: u32, origin: &str, engine: &EngineChoice) -> Result<()> {
        let source = |text| named(origin, text);
        match self {
            Self::Config(text) => {
                let (edit, engine) = (Edit::Apply(source(text)), engine.clone());
                config::change(scope, &ChangeRequest { edit, base_revision: Some(version), engine }).map(drop)
            }
            Self::Plan(sample, text) => plans::set(scope, &sample.to_string(), Some(&source(text))).map(drop),
            Self::Targets(targets) => targets::set(scope, targets, Some(version), engine).map(drop),
        }
    }
}

pub(super) fn plan_subject(sample: Id) -> String {
    format!("plan of {sample}")
}

pub(super) fn named(name: &str, text: &str) -> Source {
    Source { name: name.into(), text: text.into() }
}
