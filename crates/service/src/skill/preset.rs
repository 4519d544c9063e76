//! A preset fitted to samples: their shapes, and the built-ins that they call.

use std::collections::HashSet;

use espalier_ast::Tree;
use espalier_generate::Config;
use espalier_generate::description::{EngineDescription, Key, Usage};

use super::Skill;
use super::patterns::called;
use crate::Result;
use crate::config::set_text;

/// The factor of a built-in that every sample calls.
const TOP_FACTOR: usize = 50;

/// Here a value of the wrong type throws, and a table with only the samples' kinds often allows no other.
const LEFT_TO_THE_GENERATOR: [&str; 11] = [
    "Call.callee",
    "Call.arguments",
    "NewExpression.callee",
    "NewExpression.arguments",
    "Member.object",
    "Member.property",
    "BinaryExpression.right",
    "AssignmentExpression.left",
    "UpdateExpression.argument",
    "ForOfStatement.right",
    "SpreadElement.argument",
];

pub(super) fn fit(skill: &Skill, samples: &[Tree], engine: &EngineDescription) -> Result<Config> {
    let mut config = espalier_generate::fit::fit(samples);
    for field in LEFT_TO_THE_GENERATOR {
        // The samples may have no such node.
        config = config.unset(&format!("nodes.{field}")).unwrap_or(config);
    }
    for (key, text) in [("name", &*skill.name), ("description", &skill.description), ("author", "skill generator")] {
        config = set_text(&config, key, text)?;
    }

    let calls: Vec<_> = samples.iter().map(called_names).collect();
    let functions = engine.builtins.iter().filter(|builtin| matches!(builtin.usage, Usage::Call | Usage::Construct));
    let functions = functions.filter_map(|builtin| match &builtin.key {
        Key::Name(key) => Some((builtin.name.clone(), key)),
        Key::Symbol(_) => None,
    });
    let natives = engine.natives.iter().map(|native| (format!("%{}", native.name), &native.name));
    let factor = |(name, key): (String, &String)| {
        let factor = TOP_FACTOR * calls.iter().filter(|names| names.contains(&**key)).count() / samples.len();
        (factor > 1).then_some((name, toml::Value::Integer(factor as i64)))
    };
    let factors: toml::Table = functions.chain(natives).filter_map(factor).collect();
    if factors.is_empty() {
        return Ok(config);
    }
    Ok(config.set("builtins", &toml::Value::from(factors).to_string())?)
}

fn called_names(tree: &Tree) -> HashSet<&'static str> {
    let mut names = HashSet::new();
    tree.walk(Tree::ROOT, &mut |_, node| names.extend(called(tree, node).map(|(_, name)| name)));
    names
}
