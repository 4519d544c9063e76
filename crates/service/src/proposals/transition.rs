//! A setting before and after a change, and whether the change can still be made.

use std::collections::BTreeSet;

use espalier_generate::Config;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::setting::{Setting, named};
use crate::config::{self, Change, Edit};
use crate::engines::EngineChoice;
use crate::experiments::{self, Record, State};
use crate::targets::Target;
use crate::{Error, Result, Scope, corpus, diff};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProposedChange {
    Config {
        edit: Edit,
        /// The revision that the edit was made for. If another is in force by now, the answer is 409.
        base_revision: Option<u32>,
    },
    /// What the candidate of the proposal's experiment changed in its baseline.
    Candidate,
    Plan {
        /// The sample's id, or its first digits.
        sample: String,
        /// TOML or JSON. One without rules, such as the empty text, clears the plan.
        plan: String,
    },
    /// All that the campaign is to have.
    Targets(Vec<Target>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Transition {
    before: Setting,
    pub after: Setting,
}

impl Transition {
    /// Refuses an experiment that is no evidence for this change.
    pub fn of(scope: &Scope, change: ProposedChange, experiment: Option<u32>) -> Result<Self> {
        let tried = experiment.map(|number| Self::tried_by(scope, number)).transpose()?;
        let store = scope.open()?;
        let after = match change {
            ProposedChange::Candidate => {
                return tried.ok_or_else(|| Error::Invalid("name the `experiment` whose candidate it is".into()));
            }
            ProposedChange::Config { edit, base_revision } => {
                let draft = config::draft(scope, &edit, &EngineChoice::default().resolve(&store, scope)?)?;
                draft.require_base(base_revision)?;
                let before = Setting::Config(draft.before.to_toml());
                return Self { before, after: Setting::Config(draft.revision.configuration) }.backed_by(tried);
            }
            ProposedChange::Plan { sample, plan } => {
                let sample = corpus::find(&store, scope, &sample)?.entry.sample;
                let plan = named("plan", &plan).plan(&corpus::parse(&sample)?)?;
                Setting::Plan(sample.id, if plan.rules.is_empty() { String::new() } else { plan.to_toml() })
            }
            ProposedChange::Targets(targets) => Setting::Targets(targets),
        };
        Self { before: after.in_force(scope)?.0, after }.backed_by(tried)
    }

    fn backed_by(self, tried: Option<Self>) -> Result<Self> {
        match tried {
            Some(tried) if self.configs()?.is_none() || tried.changes()? != self.changes()? => {
                Err(Error::Invalid("that experiment tried another change, so it is no evidence for this one".into()))
            }
            _ => Ok(self),
        }
    }

    fn tried_by(scope: &Scope, number: u32) -> Result<Self> {
        let Record { state, baseline, candidate, .. } = experiments::show(scope, number)?.record;
        if state == State::Failed {
            return Err(Error::Invalid(format!("experiment {number} failed, so it is no evidence")));
        }
        Ok(Self { before: Setting::Config(baseline.config), after: Setting::Config(candidate.config) })
    }

    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }

    pub fn diff(&self) -> String {
        diff::unified(&self.before.text(), &self.after.text())
    }

    pub fn changes(&self) -> Result<Vec<Change>> {
        Ok(self.configs()?.map(|(before, after)| before.diff(&after)).unwrap_or_default())
    }

    /// The same change from what is in force now, with the version of that. None if a later change is in its way.
    pub fn rebased(&self, scope: &Scope) -> Result<Option<(Self, u32)>> {
        let (now, version) = self.after.in_force(scope)?;
        let after = if now.text() == self.before.text() {
            Some(self.after.clone())
        } else if let Some((before, after)) = self.configs()? {
            replay(&before, &after, &Config::parse(&now.text())?).map(|config| Setting::Config(config.to_toml()))
        } else {
            None
        };
        Ok(after.map(|after| (Self { before: now, after }, version)))
    }

    fn configs(&self) -> Result<Option<(Config, Config)>> {
        let (Setting::Config(before), Setting::Config(after)) = (&self.before, &self.after) else { return Ok(None) };
        Ok(Some((Config::parse(before)?, Config::parse(after)?)))
    }
}

/// `now` with the changes from `before` to `after`, provided that this changes exactly what the reviewer was shown.
fn replay(before: &Config, after: &Config, now: &Config) -> Option<Config> {
    let [old, proposed, present] = [before, after, now].map(|config| serde_json::to_value(config).unwrap_or_default());
    let merged: Config = serde_json::from_value(merge(&old, &proposed, &present)?).ok()?;
    (now.diff(&merged) == before.diff(after)).then_some(merged)
}

/// A three-way merge, in which `null` is an absent key. Rules are one value, because their order matters.
fn merge(before: &Value, after: &Value, now: &Value) -> Option<Value> {
    if before == after || before == now {
        return Some(if before == after { now } else { after }.clone());
    }
    let sides = [before, after, now];
    if !sides.iter().all(|side| side.is_object() || side.is_null()) {
        return None;
    }
    let keys: BTreeSet<_> = sides.iter().filter_map(|side| side.as_object()).flat_map(Map::keys).collect();
    let merged = keys.into_iter().map(|key| Some((key.clone(), merge(&before[key], &after[key], &now[key])?)));
    let mut merged: Map<_, _> = merged.collect::<Option<_>>()?;
    merged.retain(|_, value| !value.is_null() && value.as_object().is_none_or(|table| !table.is_empty()));
    Some(merged.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_replayed_unless_another_is_in_its_way() {
        let (loops, rule) = ("nodes.Loop.weight = 2\n", "rule = [{ match = 'Loop', nodes.Call.weight = 2 }]\n");
        let (size, both) = ("program.size = 9", "nodes.Loop.weight = 2\nprogram.size = 9");
        let cases = [
            ("", loops, size, Some(both)),
            (loops, "", both, Some(size)),
            ("", loops, "nodes.Call.weight = 3", Some("nodes = { Loop.weight = 2, Call.weight = 3 }")),
            ("nodes = { Loop.weight = 2, Call.weight = 3 }", loops, "nodes.Call.weight = 3", Some("")),
            ("", rule, size, Some(&format!("{rule}{size}"))),
            ("", loops, "nodes.Loop.weight = 3", None),
            ("", loops, loops, None),
            ("", rule, "rule = [{ match = 'Call', nodes.Loop.weight = 2 }]", None),
            ("", "nodes.UnaryExpression.operator.void = 1", "nodes.UnaryExpression.operator.typeof = 1", None),
        ];
        let parse = |text| Config::parse(text).unwrap();
        for (before, after, now, expected) in cases {
            let replayed = replay(&parse(before), &parse(after), &parse(now));
            assert_eq!(replayed.map(|it| it.to_toml()), expected.map(|it| parse(it).to_toml()), "{after} on {now}");
        }
    }
}
