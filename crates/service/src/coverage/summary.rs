//! What a campaign has reached, summed up.

use std::cmp::Reverse;
use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CoverageRequest, Detail, Measured, Share, require_lines, tidy};
use crate::{Result, Scope};

const NO_FILE: &str = "(no line information)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    Folder,
    File,
    /// Of C++. It stands in for folders where there are only symbols.
    Namespace,
    Function,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CoverageSummary")]
pub struct Summary {
    pub engine: String,
    pub build: Detail,
    pub by: Grouping,
    #[serde(flatten)]
    pub total: Share,
    /// Samples that have not run on this build yet, and so count for nothing.
    pub unmeasured: u64,
    /// The largest first.
    pub rows: Vec<Row>,
    /// How many rows the limit has cut off.
    pub more: u64,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CoverageRow")]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub share: Share,
}

/// Without a grouping: by file where the build has lines, and else by namespace.
pub fn summary(scope: &Scope, request: &CoverageRequest, by: Option<Grouping>, limit: usize) -> Result<Summary> {
    Ok(tally(scope, request, by)?.cut(limit))
}

/// The largest functions of which nothing has been reached.
pub fn unreached(scope: &Scope, request: &CoverageRequest, limit: usize) -> Result<Summary> {
    let mut summary = tally(scope, request, Some(Grouping::Function))?;
    summary.rows.retain(|row| row.share.reached == 0);
    Ok(summary.cut(limit))
}

fn tally(scope: &Scope, request: &CoverageRequest, by: Option<Grouping>) -> Result<Summary> {
    let Measured { engine, reached, unmeasured } = Measured::require(scope, &request.engine)?;
    let map = engine.source_map()?;
    let by = by.unwrap_or(match (map.detail(), &request.within) {
        (Detail::Lines, None) => Grouping::File,
        (Detail::Functions, None) => Grouping::Namespace,
        _ => Grouping::Function,
    });
    let by_place = matches!(by, Grouping::Folder | Grouping::File);
    if by_place {
        require_lines(&map)?;
    }

    let (mut total, mut units) = (Share::default(), HashMap::<_, Share>::new());
    for edge in request.edges(&map)?.iter() {
        let unit = if by_place { map.place(edge).map(|place| place.file) } else { map.function(edge) };
        units.entry(unit.unwrap_or(NO_FILE)).or_default().count(reached.contains(edge));
        total.count(reached.contains(edge));
    }
    let mut groups = HashMap::<_, Share>::new();
    for (unit, share) in units {
        let group = groups.entry(by.group_of(unit)).or_default();
        *group = Share { reached: group.reached + share.reached, edges: group.edges + share.edges };
    }
    let mut rows: Vec<_> = groups.into_iter().map(|(name, share)| Row { name, share }).collect();
    rows.sort_by(|a, b| (Reverse(a.share.edges), &a.name).cmp(&(Reverse(b.share.edges), &b.name)));
    Ok(Summary { engine: engine.name().into(), build: map.detail(), by, total, unmeasured, rows, more: 0 })
}

impl Summary {
    fn cut(mut self, limit: usize) -> Self {
        self.more = self.rows.len().saturating_sub(limit) as u64;
        self.rows.truncate(limit);
        self
    }
}

impl Grouping {
    fn group_of(self, unit: &str) -> String {
        match self {
            Self::Folder if unit != NO_FILE => tidy(unit).rsplit_once('/').map_or(".", |(folder, _)| folder).into(),
            Self::Folder | Self::File => tidy(unit),
            Self::Namespace => namespace(unit),
            Self::Function => unit.into(),
        }
    }
}

/// A symbol does not tell a namespace from a class. So this takes the first scope, and then those in lower case.
fn namespace(function: &str) -> String {
    let before_templates = function.split(['<', '(']).next().unwrap_or(function);
    let Some((scopes, _)) = before_templates.rsplit_once("::") else { return "(global)".into() };
    let is_namespace = |&(depth, scope): &(usize, &str)| depth == 0 || scope.starts_with(char::is_lowercase);
    scopes.split("::").enumerate().take_while(is_namespace).map(|(_, scope)| scope).collect::<Vec<_>>().join("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_grouped() {
        for (by, unit, group) in [
            (Grouping::Namespace, "v8::internal::maglev::Graph::New<v8::Zone>", "v8::internal::maglev"),
            (Grouping::Namespace, "v8::internal::(anonymous namespace)::Invoke", "v8::internal"),
            (Grouping::Namespace, "JSC::Heap::collect", "JSC"),
            (Grouping::Namespace, "Builtins_Add", "(global)"),
            (Grouping::Folder, "./../../src/heap/./heap.cc", "src/heap"),
            (Grouping::Folder, "main.c", "."),
            (Grouping::File, "/v8/out/fuzz/../../src/d8.cc", "/v8/src/d8.cc"),
        ] {
            assert_eq!(by.group_of(unit), group);
        }
    }
}
