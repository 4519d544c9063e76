use rustix::process::Signal;
use serde_json::Value;

use crate::project::{Fuzzer, Project, SELF_TEST};

fn figure(summary: &Value, name: &str) -> f64 {
    summary[name].as_f64().unwrap_or_else(|| panic!("no {name} in {summary}"))
}

/// The number before a word in a line of progress.
fn reported(line: &str, noun: &str) -> Option<f64> {
    line.split_once(&format!(" {noun}"))?.0.rsplit(' ').next()?.replace(',', "").parse().ok()
}

fn saved_edges(project: &Project) -> f64 {
    project.list("corpus list").iter().filter_map(|sample| sample["edges"].as_f64()).sum()
}

#[test]
fn a_campaign_grows_a_corpus_and_resumes() {
    let project = Project::with(&[]);
    let first = project.json("fuzz --jobs 2 --seed 1 --executions 1500");
    assert_eq!((&first["engine"], &first["stopped"]), (&"quickjs".into(), &"executions".into()));
    for name in ["valid_share", "median_size", "cpu_seconds", "engine_cpu_seconds", "peak_rss_bytes"] {
        assert!(figure(&first, name) > 0.0, "{first}");
    }
    assert!(figure(&first, "edges") > 3000.0 && figure(&first, "corpus") > 20.0, "{first}");
    assert_eq!(project.exported().len() as f64, figure(&first, "corpus"));
    assert_eq!(saved_edges(&project), figure(&first, "edges"));

    let second = project.json("fuzz --jobs 1 --seed 1 --executions 100");
    assert!(figure(&second, "executions") < 200.0 && figure(&second, "edges") >= figure(&first, "edges"), "{second}");
    assert_eq!(project.json("fuzz --time 1ms")["stopped"], "time");
    assert!(project.list("--campaign other corpus list").is_empty());

    let samples = project.list("corpus list");
    let child = samples.iter().find(|sample| sample["origin"] != "generated").unwrap();
    let child = project.json(&format!("corpus show {}", &child["id"].as_str().unwrap()[..10]));
    assert_eq!(project.json(&format!("corpus show {}", child["parent"].as_str().unwrap()))["id"], child["parent"]);
}

#[test]
fn kill_9_loses_nothing_that_was_reported_and_frees_the_lock() {
    let project = Project::with(&[]);
    let mut fuzzer = Fuzzer::start(&project);
    let line = fuzzer.wait_for(|line| reported(line, "edges") > Some(0.0));
    assert_eq!(fuzzer.end_with(Signal::KILL), None);
    assert!(saved_edges(&project) >= reported(&line, "edges").unwrap(), "{line}");
    assert!(project.list("corpus list").len() as f64 >= reported(&line, "sample").unwrap(), "{line}");
    assert!(figure(&project.json("fuzz --jobs 1 --executions 1"), "edges") >= reported(&line, "edges").unwrap());
}

#[test]
fn ctrl_c_and_sigterm_end_with_a_summary() {
    let project = Project::with(&[]);
    for signal in [Signal::INT, Signal::TERM] {
        let summary = Fuzzer::start(&project).end_with(signal).unwrap();
        assert_eq!(summary["stopped"], "interrupted");
        assert_eq!(project.list("corpus list").len() as f64, figure(&summary, "corpus"));
    }
}

#[test]
fn a_running_campaign_refuses_a_second_fuzzer_and_takes_imports() {
    let project = Project::with(&[("crash.js", SELF_TEST)]);
    let mut fuzzer = Fuzzer::start(&project);
    project.refuses(1, "fuzz --executions 1", "being fuzzed by another process");
    project.json("--campaign other fuzz --jobs 1 --executions 1");
    project.json("corpus import --no-run crash.js");
    let line = fuzzer.wait_for(|line| line.starts_with("Found crash") && line.contains("(known)"));
    let id = line.split(' ').nth(2).unwrap();
    assert_eq!(project.json(&format!("findings show {id}"))["known"], true);
    assert!(figure(&fuzzer.end_with(Signal::INT).unwrap(), "findings") >= 1.0);
}

#[test]
fn a_crashing_import_is_kept_whole_and_its_finding_is_reduced() {
    let source = format!("var kept = [1, 2].concat(3);\nif (kept.length) {{ {SELF_TEST} }}\nkept.sort();");
    let project = Project::with(&[("crash.js", &source)]);
    project.json("corpus import crash.js");
    // Triage has only a share of the time, and carries on where the last run left it.
    let after_a_run = |_| {
        project.json("fuzz --jobs 1 --executions 500");
        project.list("findings list").swap_remove(0)
    };
    let finding = (0..20).map(after_a_run).find(|finding| finding["triaged"] == true).unwrap();
    assert_eq!((&finding["kind"], &finding["known"]), (&"crash".into(), &true.into()));
    assert_eq!(finding["reproducer"].as_str().unwrap().lines().count(), 1, "{finding}");
    assert!(project.exported().contains(&project.text("print crash.js")));
    assert!(project.text(&format!("findings show {}", finding["id"].as_str().unwrap())).contains("FUZZILLI_CRASH"));
}
