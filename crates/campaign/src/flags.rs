//! Which flags an engine gets beside its own: the configuration's, drawn ones, and those that a test asks for.

use std::collections::BTreeMap;

use espalier_engine::{Engine, EngineError};
use espalier_generate::Config;
use fastrand::Rng;

use crate::Sample;

/// Starts a line of a script, as in V8's own tests.
const HEADING: &str = "// Flags:";

#[derive(Clone)]
pub struct Flags {
    engine: Engine,
    fixed: Vec<String>,
    optional: BTreeMap<String, f64>,
}

impl Flags {
    pub fn new(config: &Config, engine: &Engine) -> Self {
        let fixed = config.execution.flags.clone();
        let mut optional = engine.profile().optional_flags.clone();
        optional.extend(config.execution.optional_flags.iter().map(|(flag, &chance)| (flag.clone(), chance.into())));
        optional.retain(|flag, chance| *chance > 0.0 && !fixed.contains(flag));
        Self { engine: engine.clone(), fixed, optional }
    }

    /// For a new process.
    pub(crate) fn draw(&self, rng: &mut Rng) -> Vec<String> {
        let drawn = self.optional.iter().filter(|&(_, &chance)| rng.f64() < chance).map(|(flag, _)| flag);
        self.fixed.iter().chain(drawn).cloned().collect()
    }

    /// The configuration's flags, those that the sample was found with and that are still drawn, and its test's.
    pub fn of_sample(&self, sample: &Sample) -> Vec<String> {
        let drawn = sample.flags.iter().filter(|&flag| self.optional.contains_key(flag));
        let own: Vec<_> = self.fixed.iter().chain(drawn).cloned().collect();
        self.of_test(sample).unwrap_or(own)
    }

    /// Where the sample descends from a test that asks for some.
    pub(crate) fn of_test(&self, sample: &Sample) -> Option<Vec<String>> {
        self.asked_by(sample.prelude.as_ref()?.lines().next()?)
    }

    /// The configuration's flags with those that the script asks for and the profile allows, if there are any.
    ///
    /// Drawn flags could contradict them, and so are left out.
    pub fn asked_by(&self, script: &str) -> Option<Vec<String>> {
        let mut flags = self.fixed.clone();
        for flag in asked_flags(script).filter(|flag| self.engine.profile().allows_for_tests(flag)) {
            if !flags.contains(&flag) {
                flags.push(flag);
            }
        }
        (flags.len() > self.fixed.len()).then_some(flags)
    }
}

/// One line that asks for all that the script does. In a prelude, it passes to a sample's descendants.
pub fn flags_line(script: &str) -> Option<String> {
    let flags: Vec<String> = asked_flags(script).collect();
    (!flags.is_empty()).then(|| format!("{HEADING} {}\n", flags.join(" ")))
}

/// An engine may refuse to start with the flags that a test asks for, which must not end the campaign.
pub(crate) fn is_the_scripts_fault(error: &EngineError, script: &str) -> bool {
    matches!(error, EngineError::ScriptTooLarge(_))
        || matches!(error, EngineError::Start { .. }) && flags_line(script).is_some()
}

/// V8 takes `_` for `-`.
fn asked_flags(script: &str) -> impl Iterator<Item = String> {
    let words = script.lines().filter_map(|line| line.strip_prefix(HEADING)).flat_map(str::split_whitespace);
    words.filter(|word| word.starts_with("--")).map(|word| word.replace('_', "-"))
}
