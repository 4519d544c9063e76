//! The engine's code that commits change, as targets. They name functions, because lines move from commit to commit.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use espalier_engine::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Commit;
use crate::Result;
use crate::coverage::Region;
use crate::coverage::patch::Hunk;

/// How many of the most often changed are looked up in the engine.
const MAX_FUNCTIONS: usize = 60;
const MAX_FILES: usize = 20;
const NATIVE: [&str; 6] = [".c", ".cc", ".cpp", ".h", ".hpp", ".inc"];

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Touched {
    /// As `fuzz --target` takes it. Functions come before files.
    pub target: String,
    /// How many of the commits change it.
    pub changes: usize,
    pub edges: usize,
}

impl Touched {
    pub fn is_function(&self) -> bool {
        self.target.starts_with("function:")
    }
}

/// The targets that load on the engine, and those that do not.
pub(super) fn touched(commits: &[Commit], engine: &Engine) -> Result<(Vec<Touched>, Vec<String>)> {
    let functions = commonest(commits, MAX_FUNCTIONS, |hunk| hunk.functions.iter().map(|name| glob(name)).collect());
    let files = commonest(commits, MAX_FILES, |hunk| vec![hunk.file.to_owned()]);
    let functions = functions.map(|(glob, changes)| (Region::Function { glob }, changes));
    let regions: Vec<_> =
        functions.chain(files.map(|(glob, changes)| (Region::File { glob, lines: None }, changes))).collect();

    let (mut present, mut absent) = (Vec::new(), Vec::new());
    if !regions.is_empty() {
        let map = engine.source_map()?;
        for (region, changes) in regions {
            let find = |region: &Region| {
                Some(Touched { target: region.to_string(), changes, edges: region.edges(&map).ok()?.iter().count() })
            };
            match find(&region).or_else(|| find(&as_template(&region)?)) {
                Some(touched) => present.push(touched),
                None => absent.push(region.to_string()),
            }
        }
    }
    Ok((present, absent))
}

/// Names from the hunks of native code, each with the number of commits that it occurs in.
fn commonest(
    commits: &[Commit],
    limit: usize,
    names: fn(&Hunk) -> Vec<String>,
) -> impl Iterator<Item = (String, usize)> {
    let is_plain = |name: &String| {
        name.contains(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_:~<*>./-".contains(c))
    };
    let mut counts = BTreeMap::<_, usize>::new();
    for commit in commits {
        let hunks = commit.hunks();
        let native = hunks.iter().filter(|hunk| NATIVE.iter().any(|ending| hunk.file.ends_with(ending)));
        let distinct: BTreeSet<_> = native.flat_map(names).filter(is_plain).collect();
        distinct.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().take(limit)
}

/// Where a function is defined, nothing in its name says that it is a template.
fn as_template(region: &Region) -> Option<Region> {
    let Region::Function { glob } = region else { return None };
    Some(Region::Function { glob: format!("{glob}<*>") })
}

/// The source has a template's parameters where the binary has its arguments.
fn glob(function: &str) -> String {
    match (function.split_once('<'), function.rsplit_once('>')) {
        (Some((before, _)), Some((_, after))) => format!("{before}<*>{after}"),
        _ => function.to_owned(),
    }
}
