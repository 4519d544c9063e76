//! Joins the probe's files into one script.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::json;

use crate::Profile;

/// Functions are hoisted, so the order matters only for the variables.
const PROBE: &str = concat!(
    include_str!("probe/realm.js"),
    include_str!("probe/pool.js"),
    include_str!("probe/types.js"),
    include_str!("probe/walk.js"),
    include_str!("probe/shapes.js"),
    include_str!("probe/spies.js"),
    include_str!("probe/calls.js"),
    include_str!("probe/scalars.js"),
    include_str!("probe/records.js"),
    include_str!("probe/infer.js"),
    include_str!("probe/hints.js"),
    include_str!("probe/signatures.js"),
    include_str!("probe/families.js"),
    include_str!("probe/main.js"),
);

/// A snippet for each piece of syntax that an engine may lack.
pub(super) static SYNTAX: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("syntax.toml")).expect("syntax.toml is a table of strings"));

/// The script that takes every step but the `finished` and the `fatal` ones.
pub(super) fn assemble(profile: &Profile, finished: &[String], fatal: &[String]) -> String {
    let request = json!({ "syntax": *SYNTAX, "forbidden": profile.forbidden, "finished": finished, "fatal": fatal });
    format!("(function (print, request) {{\n\"use strict\";\n{PROBE}}})({}, {request});\n", profile.print)
}

/// Whether there can be no description without this step of `main.js`.
pub(super) fn is_essential(step: &str) -> bool {
    matches!(step, "global object" | "classes")
}
