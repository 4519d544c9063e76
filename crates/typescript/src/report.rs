//! What a run tells its user.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use crate::case::{Bug, Case, fingerprint};
use crate::catalog::{Api, ApiId, Catalog};
use crate::instrument::Role;
use crate::project::Project;
use crate::search::{Entry, Target};
use crate::value::{Call, Value};
use crate::write::{show_call, show_outcome};

const MESSAGE_WIDTH: usize = 120;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub reached: usize,
    pub branches: usize,
    pub calls: u64,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub results: Vec<FunctionResults>,
    pub coverage: Vec<FunctionCoverage>,
    pub bugs: Vec<Remark>,
    pub skipped: Vec<Remark>,
    /// Stored cases that do something else now.
    pub changed: Vec<Remark>,
    pub calls: u64,
    pub new_cases: usize,
    pub written: Vec<PathBuf>,
}

/// The branches that the kept cases reach in a function and all that is nested in it.
#[derive(Debug)]
pub struct FunctionCoverage {
    pub name: String,
    pub place: String,
    pub called: bool,
    pub reached: usize,
    pub branches: usize,
}

/// Something to say about a function or a call.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Remark {
    pub place: String,
    pub subject: String,
    pub text: String,
}

/// In fast-fuzz's form.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FunctionResults {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_name: Option<String>,
    pub namespaces: Vec<String>,
    pub file: String,
    /// Calls a millisecond.
    pub avg_speed: f64,
    pub results: Vec<Pair>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pair {
    id: usize,
    mode_id: u8,
    mode: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<Value>,
    args: Vec<Value>,
    result: Value,
    coverage_hash: String,
    run_count: u64,
    /// Calls a second.
    speed: f64,
    threw: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    bug: Option<Bug>,
    r#virtual: bool,
    call: Call,
}

impl Pair {
    fn new(call: &Call, goals: &[usize], run_count: u64, result: Value) -> Self {
        Self {
            id: 1,
            // fast-fuzz goes through seven modes in turn. This search has one, which is most like that one.
            mode_id: 2,
            mode: "Stuff",
            instance: call.receiver.clone(),
            args: call.args.clone(),
            result,
            coverage_hash: fingerprint(&format!("{goals:?}"))[..8].into(),
            run_count,
            speed: 0.0,
            threw: false,
            bug: None,
            r#virtual: false,
            call: call.clone(),
        }
    }

    fn of(case: &Case, id: usize, speed: f64) -> Self {
        let pair = Self {
            id,
            speed,
            bug: case.bug,
            ..Self::new(&case.call, &case.goals, case.run_count, crate::value::UNDEFINED)
        };
        let Some(outcome) = &case.outcome else { return pair };
        let text = |key: &str, text: &str| (key.to_owned(), Value::String(text.into()));
        let result = match &outcome.value {
            Value::Error { name, message, details } if outcome.threw() => {
                let usual = [text("name", name), text("stack", &case.stack), text("message", message)];
                Value::object([&usual, &details.fields[..]].concat())
            }
            value => value.clone(),
        };
        let instance = case.call.receiver.as_ref().map(|_| match &outcome.before.receiver {
            Value::Object(object) => Value::object(object.fields.clone()),
            other => other.clone(),
        });
        Self {
            instance,
            args: outcome.before.args.clone(),
            result,
            threw: outcome.threw(),
            r#virtual: outcome.r#virtual,
            ..pair
        }
    }
}

impl FunctionResults {
    fn new(catalog: &Catalog, api: &Api, avg_speed: f64, results: Vec<Pair>) -> Self {
        let (name, class_name, namespaces) = (api.name.clone(), api.class_name.clone(), api.namespaces.clone());
        Self { name, class_name, namespaces, file: catalog.file(&api.source).built.clone(), avg_speed, results }
    }

    pub(crate) fn provisional(catalog: &Catalog, entry: &Entry, result: Value) -> Self {
        Self::new(
            catalog,
            &catalog.apis[entry.api],
            0.0,
            vec![Pair::new(&entry.call, &entry.goals, entry.run_count, result)],
        )
    }
}

impl Remark {
    fn about(api: &Api, text: &str) -> Self {
        Self { place: format!("{}:{}", api.source, api.line), subject: api.title(), text: text.into() }
    }

    pub(crate) fn change(catalog: &Catalog, then: &Case, now: Option<&Case>) -> Self {
        let Some(api) = catalog.api(&then.call.api) else {
            return Self { place: String::new(), subject: then.call.api.to_string(), text: "no longer exists".into() };
        };
        let before = show_outcome(catalog, then, MESSAGE_WIDTH);
        let text = match now.map(|now| show_outcome(catalog, now, MESSAGE_WIDTH)) {
            Some(after) if after == before => {
                format!("still {after}, but a detail of that, or of its receiver or arguments, differs")
            }
            Some(after) => format!("now {after}; stored: {before}"),
            None => format!("{}; stored: {before}", api.skipped.as_deref().unwrap_or("can no longer be run")),
        };
        Self { subject: show_call(catalog, then), ..Self::about(api, &text) }
    }
}

impl Summary {
    pub(crate) fn new(project: &Project, targets: &[Target], cases: &[Case], unstable: &BTreeSet<ApiId>) -> Self {
        let catalog = &project.catalog;
        let mut summary = Self { calls: targets.iter().map(|target| target.calls).sum(), ..Self::default() };
        // Overloads are one function to a user.
        let mut functions = BTreeMap::<_, Vec<ApiId>>::new();
        for (id, api) in catalog.apis.iter().enumerate().filter(|(_, api)| api.selected) {
            functions.entry((&api.source, api.line, api.title())).or_default().push(id);
        }
        for ids in functions.values() {
            let api = &catalog.apis[ids[0]];
            let own: Vec<_> =
                cases.iter().filter(|case| catalog.id_of(&case.call.api).is_some_and(|id| ids.contains(&id))).collect();
            let searched: Vec<_> = targets.iter().filter(|target| ids.contains(&target.api)).collect();
            if own.is_empty() {
                let reason = catalog
                    .obstacle(api)
                    .unwrap_or_else(|| failure(&searched, ids.iter().any(|id| unstable.contains(id))).into());
                summary.skipped.push(Remark::about(api, &reason));
                continue;
            }
            let seconds: f64 = searched.iter().map(|target| target.spent.as_secs_f64()).sum();
            let speed = searched.iter().map(|target| target.calls as f64).sum::<f64>() / seconds.max(1e-6);
            let pairs = own.iter().zip(1..).map(|(case, id)| Pair::of(case, id, speed)).collect();
            summary.results.push(FunctionResults::new(catalog, api, speed / 1000.0, pairs));
            for case in own.iter().filter(|case| case.bug.is_some()) {
                let note = if case.bug == Some(Bug::WrongType) { ", outside its declared type" } else { "" };
                let text = show_outcome(catalog, case, MESSAGE_WIDTH) + note;
                summary.bugs.push(Remark { subject: show_call(catalog, case), ..Remark::about(api, &text) });
            }
        }
        summary.bugs.dedup();
        summary.coverage = coverage(project, cases);
        summary
    }
}

/// Why a function that could be called has no case.
fn failure(targets: &[&Target], unstable: bool) -> &'static str {
    let had = |outcome: &str| targets.iter().any(|target| target.outcomes.contains(outcome));
    match () {
        () if targets.iter().all(|target| target.calls == 0) => "time ran out before its turn",
        () if had("escaped") => "it uses files, the network, other programs, the environment or a function's text",
        () if had("exited") => "it calls process.exit",
        () if unstable => "its result differs between runs, days, time zones or locales",
        () if had("hung") || had("killed") => "it takes too long",
        () if had("unsettled") => "its promise does not settle under virtual timers",
        () if had("invalid") => "its receiver or arguments could not be made, or it leaves an unhandled error",
        () => "it does not do the same when it runs alone",
    }
}

fn coverage(project: &Project, cases: &[Case]) -> Vec<FunctionCoverage> {
    let Project { map, catalog, .. } = project;
    let covered = project.coverage(cases.iter());
    let mut rows: Vec<_> = map
        .units
        .iter()
        .map(|unit| {
            let place = format!("{}:{}", catalog.files[unit.file].path, unit.lines.0);
            FunctionCoverage { name: unit.name.clone(), place, called: false, reached: 0, branches: 0 }
        })
        .collect();
    let mut listed = vec![false; rows.len()];
    for (id, probe) in map.probes.iter().enumerate().filter(|(id, _)| project.wants(*id)) {
        let row = &mut rows[probe.unit];
        listed[probe.unit] = true;
        row.called |= covered[id];
        row.branches += usize::from(probe.role == Role::Branch);
        row.reached += usize::from(probe.role == Role::Branch && covered[id]);
    }
    rows.into_iter().zip(listed).filter_map(|(row, listed)| listed.then_some(row)).collect()
}
