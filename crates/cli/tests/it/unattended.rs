//! What a campaign does while nobody looks: new builds, a second engine, and the command on each finding.

use std::fs;

use espalier_quickjs::EXECUTABLE;
use rustix::process::Signal;
use serde_json::Value;

use crate::planted::{self, FIRST_USE_AFTER_FREE, buried};
use crate::project::{Fuzzer, Project, SELF_TEST, eventually};

fn id(listed: &Value) -> String {
    listed["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_campaign_goes_on_when_its_engine_is_rebuilt_or_registered_anew() {
    let plan = "[[rule]]\nat = 'body[0]'\nlock = 'subtree'";
    let project =
        Project::with(&[("in/a.js", "var a = [1]; a.join();"), ("in/b.js", FIRST_USE_AFTER_FREE), ("plan.toml", plan)]);
    project.install("shell", &fs::read(&*planted::SHELL).unwrap());
    project.json("engine add mine --reprl shell");
    project.json("corpus import in --engine mine");
    let (sample, finding) = (id(&project.list("corpus list")[0]), id(&project.list("findings list")[0]));
    project.json(&format!("plan set {sample} plan.toml"));
    project.json(&format!("findings status {finding} reported"));
    let mut fuzzer = Fuzzer::with(&project, &["--engine", "mine"]);
    eventually(|| project.list("corpus list").iter().any(|sample| sample["origin"] != "imported").then_some(()));

    // The next build is without the fault, and its linker is slow.
    project.install("shell", &EXECUTABLE[..2000]);
    fuzzer.wait_for(|line| line.starts_with("Waiting for a build of mine that works"));
    assert!(project.text("campaign show").contains("Waiting for a build"));
    project.refuses(1, "fuzz --engine quickjs", "being fuzzed by another process");
    let before: Vec<_> = project.list("corpus list").iter().map(id).collect();
    project.install("shell", EXECUTABLE);
    fuzzer.wait_for(|line| line == format!("Finding {finding} no longer occurs on the new build of mine"));
    let shown = project.json(&format!("findings show {finding}"));
    assert_eq!((&shown["status"], &shown["rechecks"][0]["result"]), (&"reported".into(), &"absent".into()));
    assert_eq!(project.json("campaign show")["failure"], Value::Null);

    project.json("targets set function:js_array_join");
    project.install("other", EXECUTABLE);
    project.json("engine add mine --reprl other -- --reprl");
    fuzzer.wait_for(|line| line.starts_with("Fuzzing mine"));
    eventually(|| project.list("corpus list").iter().all(|sample| !sample["outcome"].is_null()).then_some(()));
    let summary = fuzzer.end_with(Signal::INT).unwrap();
    assert!(summary["targets"][0]["reached"].as_u64() > Some(0), "{summary}");
    assert_eq!(summary["executions"], project.json("campaign show")["figures"]["executions"]);
    assert_eq!(project.json(&format!("corpus show {sample}"))["has_plan"], true);
    project.json(&format!("corpus show {}", before.last().unwrap()));
}

#[test]
fn a_campaign_that_waits_for_its_engine_can_be_stopped() {
    let project = Project::with(&[]);
    project.install("shell", EXECUTABLE);
    project.json("engine add mine --reprl shell");
    let mut fuzzer = Fuzzer::with(&project, &["--engine", "mine"]);
    fuzzer.wait_for(|line| line.contains("edges"));
    fs::remove_file(project.path("shell")).unwrap();
    fuzzer.wait_for(|line| line.starts_with("Waiting") && line.contains("No such file"));
    assert_eq!(fuzzer.end_with(Signal::TERM).unwrap()["stopped"], "interrupted");
}

#[test]
fn a_crash_of_the_second_engine_is_its_finding() {
    let project = Project::with(&[("late.js", &buried(FIRST_USE_AFTER_FREE, 1, 10))]);
    project.json(&format!("engine add asan --reprl {}", planted::SHELL.display()));
    project.refuses(1, "fuzz --second-engine absent", "no engine `absent`");
    project.json("corpus import late.js");
    assert!(project.list("findings list").is_empty());

    let mut fuzzer = Fuzzer::with(&project, &["--second-engine", "asan"]);
    let line = fuzzer.wait_for(|line| line.starts_with("Found crash") && line.contains("use-after-free"));
    let show = format!("findings show {}", line.split(' ').nth(2).unwrap());
    let finding = eventually(|| Some(project.json(&show)).filter(|finding| finding["triaged"] == true));
    assert_eq!((&finding["engine"], &finding["count"]), (&"asan".into(), &1.into()));
    assert!(finding["reproducer"].as_str().unwrap().len() < 60, "{finding}");
    assert_eq!(fuzzer.end_with(Signal::INT).unwrap()["engine"], "quickjs");
    assert_eq!(project.json("campaign show")["second_engine"], "asan");
    assert_eq!(project.json("campaign set --second-engine=")["second_engine"], Value::Null);
}

#[test]
fn the_command_gets_each_finding_once_and_as_data() {
    let source = format!("var text = '$(touch spliced) `touch spliced`'; {SELF_TEST}");
    let project = Project::with(&[("first.js", &source), ("second.js", "fuzzilli('FUZZILLI_CRASH', 1);")]);
    project.json("corpus import first.js");
    let failing =
        ["--on-finding", "cat >>input; echo $ESPALIER_CAMPAIGN $ESPALIER_FINDING >>calls; echo sorry; exit 3"];
    let mut fuzzer = Fuzzer::with(&project, &failing);
    fuzzer.wait_for(|line| line.starts_with("The command for finding") && line.ends_with("exit status: 3"));
    fuzzer.wait_for(|line| line == "sorry");
    fuzzer.end_with(Signal::KILL);
    let first: Value = serde_json::from_str(&project.await_lines("input", 1)[0]).unwrap();
    assert!(first["original"].as_str().unwrap().contains("$(touch spliced)") && !project.path("spliced").exists());
    assert_eq!(project.await_lines("calls", 1)[0], format!("default {}", id(&first)));

    // This one lasts until the project is gone, and the campaign ends without it.
    project.json("corpus import second.js");
    let slow = "echo $ESPALIER_CAMPAIGN $ESPALIER_FINDING >>calls; while [ -e calls ]; do sleep 1; done";
    assert!(project.command("fuzz --jobs 1 --executions 1 --on-finding").arg(slow).output().unwrap().status.success());
    let expected: Vec<_> = project.list("findings list").iter().map(|it| format!("default {}", id(it))).collect();
    let mut calls = project.await_lines("calls", expected.len());
    calls.sort_by_key(|call| expected.iter().position(|it| it == call));
    assert!(expected.len() >= 2 && calls == expected, "{calls:?}");
}
