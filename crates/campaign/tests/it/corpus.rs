use std::collections::BTreeSet;
use std::time::Duration;

use espalier_campaign::{Ending, Entry, Event, Origin, Priority, Sample, script};
use espalier_engine::{EdgeSet, Outcome};

use crate::harness::{Workspace, executor, import};

/// The gained edges are disjoint, they are what the statistics count, and replaying the corpus reaches them.
fn check_edges(workspace: &Workspace) {
    let measurements = workspace.corpus.values().filter_map(|entry| entry.measurement.as_ref());
    let gained: Vec<u32> = measurements.flat_map(|measurement| &measurement.gained).collect();
    let credited: EdgeSet = gained.iter().copied().collect();
    assert_eq!([credited.len(), workspace.statistics.edges as usize], [gained.len(); 2]);

    let (mut executor, mut replayed) = (executor(), EdgeSet::default());
    for entry in workspace.corpus.values() {
        let execution = executor.run(&entry.sample.script(), Duration::from_secs(10)).unwrap();
        if Ending::from(&execution.outcome).is_complete() {
            replayed.extend(execution.edges.iter());
        }
    }
    // An edge that depends on chance can repeat by chance.
    let lost = credited.difference(&replayed).count();
    assert!(lost <= gained.len() / 100, "{lost} of {} edges were lost", gained.len());
}

#[test]
fn grows_from_nothing() {
    let mut workspace = Workspace::default();
    workspace.fuzz(2, 3000);
    let statistics = &workspace.statistics;
    assert_eq!((statistics.executions, statistics.corpus), (3000, workspace.corpus.len() as u64));
    assert!(statistics.edges > 4000 && statistics.median_size > 0, "{statistics:?}");
    assert!((500..statistics.executions).contains(&statistics.new_samples), "{statistics:?}");
    assert!(statistics.valid_share() > 0.5 && statistics.syntax_checks > 0, "{statistics:?}");
    check_edges(&workspace);

    let mut earlier = BTreeSet::new();
    for sample in workspace.kept() {
        assert!(sample.parent.is_none_or(|parent| earlier.contains(&parent)), "{sample:?}");
        assert_eq!(sample.seed.is_some(), sample.origin != Origin::Minimised);
        assert!(sample.origin != Origin::Mutated || sample.parent.is_some() && !sample.mutations.is_empty());
        earlier.insert(sample.id);
    }
}

#[test]
fn minimises_without_losing_edges() {
    let mut workspace = Workspace::default();
    workspace.fuzz_until(|workspace| {
        workspace.events.iter().filter(|event| matches!(event, Event::Kept { supersedes: Some(_), .. })).count() >= 5
    });
    check_edges(&workspace);
}

#[test]
fn resumes_with_other_programs() {
    let mut workspace = Workspace::default();
    workspace.fuzz(1, 300);
    let edges = workspace.statistics.edges;
    let seeds: BTreeSet<_> = workspace.kept().filter_map(|sample| sample.seed).collect();

    workspace.fuzz(1, 0);
    assert_eq!((workspace.statistics.edges, workspace.statistics.unmeasured), (edges, 0));
    workspace.fuzz(1, 300);
    assert!(workspace.statistics.edges > edges);
    check_edges(&workspace);

    // With the corpus gone, the same seeds would gain edges again.
    workspace.corpus.clear();
    workspace.findings.clear();
    workspace.fuzz(1, 20);
    assert!(workspace.kept().count() > 0);
    assert!(workspace.kept().filter_map(|sample| sample.seed).all(|seed| !seeds.contains(&seed)));
}

#[test]
fn replays_on_a_new_build_while_fuzzing_goes_on() {
    let mut workspace = Workspace::default();
    workspace.fuzz(1, 200);
    workspace.corpus.values_mut().for_each(|entry| entry.measurement = None);
    let samples = workspace.corpus.len() as u64;
    workspace.fuzz(1, samples / 2);
    assert!(workspace.statistics.new_samples > 0);
    assert!((1..samples).contains(&workspace.statistics.unmeasured));
    workspace.fuzz_until(|workspace| workspace.statistics.unmeasured == 0);
    check_edges(&workspace);
}

#[test]
fn only_complete_runs_gain_edges() {
    let cases = [
        ("new Map([[1, 2]]).get(1);", Ending::Ok),
        ("JSON.parse('[1, }');", Ending::Threw),
        ("new Set([1]).has(1); for (;;);", Ending::TimedOut),
        ("new Date(0).toISOString(); fuzzilli('FUZZILLI_CRASH', 0);", Ending::Crashed),
    ];
    let mut workspace = Workspace::with(cases.map(|(source, _)| import(source, None)));
    workspace.fuzz(1, 6);
    for (source, ending) in cases {
        let measurement = workspace.measurement(&import(source, None)).unwrap();
        assert_eq!((measurement.ending, !measurement.gained.is_empty()), (ending, ending.is_complete()), "{source}");
    }
    assert_eq!(workspace.findings.len(), 1);
}

#[test]
fn descendants_inherit_the_prelude() {
    const PRELUDE: &str = "function twice(value) { return [value, value]; }";
    let entry = import("var pair = twice('a'); var text = pair.join('-');", Some(PRELUDE));
    let is_child = |sample: &&Sample| sample.parent == Some(entry.sample.id);
    let mut workspace = Workspace::with([Entry { priority: Priority::High, ..entry.clone() }]);
    workspace.fuzz_until(|workspace| workspace.kept().filter(is_child).count() >= 2);
    assert_eq!(workspace.measurement(&entry).unwrap().ending, Ending::Ok);
    for child in workspace.kept().filter(is_child) {
        assert_eq!(child.prelude.as_deref(), Some(PRELUDE));
        assert!(!child.source.contains("function twice(value)"));
    }
}

#[test]
fn a_prelude_leaves_a_sample_as_strict_as_it_was() {
    let mut executor = executor();
    for (start, strict) in [
        ("", false),
        ("'use strict';", true),
        ("// it's a comment\n/* and another */ \"use strict\";", true),
        ("'other'; 'use strict'\n", true),
        ("#!/bin/js\n'use strict';", true),
        ("#!/bin/js\n", false),
        ("0; 'use strict';", false),
        ("/* 'use strict' */", false),
    ] {
        let source = format!("{start} undeclared = given;");
        let execution = executor.run(&script(Some("var given = 1 // unfinished"), &source), Duration::from_secs(10));
        assert_eq!(execution.unwrap().outcome, if strict { Outcome::Threw } else { Outcome::Ok }, "{source}");
    }
}
