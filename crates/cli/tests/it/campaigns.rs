//! Campaigns as wholes: their lives, figures, targets and experiments, the observer, and related samples.

use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::project::{Fuzzer, Project};

const LOCKED: &str = "Math.max(\"locked\", 1);";

/// Runs a command until its result is as wanted. The limit only ends a test that would otherwise wait for ever.
fn wait_for(project: &Project, command: &str, wanted: impl Fn(&Value) -> bool) -> Value {
    let started = Instant::now();
    loop {
        let result = project.json(command);
        if wanted(&result) {
            return result;
        }
        assert!(started.elapsed() < Duration::from_secs(150), "`{command}` still says {result}");
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// Imports a program, and returns its id.
fn import(project: &Project, source: &str) -> String {
    project.write("import.js", source);
    project.json("corpus import import.js --no-run");
    project.list("corpus list").last().unwrap()["id"].as_str().unwrap().to_owned()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn lists(rows: &Value, id: &Value) -> bool {
    rows.as_array().unwrap().iter().any(|row| row["id"] == *id)
}

fn sum(rows: &Value, key: &str) -> u64 {
    rows.as_array().unwrap().iter().map(|row| row[key].as_u64().unwrap()).sum()
}

#[test]
fn a_campaign_is_created_fuzzed_cloned_and_archived() {
    let project = Project::with(&[]);
    project.refuses(1, "campaign create default --engine nowhere", "no engine `nowhere`");
    project.refuses(1, "campaign create default --preset nothing", "nothing");
    project.refuses(1, "campaign create ..", "cannot begin with");
    project.refuses(1, "campaign show", "no campaign `default`");
    assert!(!project.path(".espalier").exists());

    let preset = project.list("preset list")[0]["name"].as_str().unwrap().to_owned();
    assert_eq!(project.json(&format!("campaign create default --jobs 1 --preset {preset}"))["state"], "new");
    project.refuses(1, "campaign create default", "already");
    project.json("campaign goal closures");
    project.json("campaign note first");
    project.json("campaign note second");
    assert_eq!(column(&project.json("campaign notes")["items"], "text"), json!(["second", "first"]));

    let runs = json!([project.json("fuzz --executions 300"), project.json("fuzz --executions 300")]);
    assert_eq!(column(&runs, "jobs"), json!([1, 1]));
    let (status, statistics) = (project.json("campaign show"), project.json("campaign statistics"));
    assert_eq!((&status["state"], &status["figures"]["edges"]), (&json!("paused"), &runs[1]["edges"]));
    let last = statistics["history"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["executions"], &last["corpus"]), (&json!(sum(&runs, "executions")), &runs[1]["corpus"]));
    assert!(sum(&statistics["yields"], "tries") + 2 >= sum(&runs, "new_samples"), "{statistics}");
    assert!(sum(&statistics["yields"], "kept") > 0);

    let clone = project.json("campaign clone copy");
    assert_eq!((&clone["goal"], &clone["figures"]["edges"]), (&json!("closures"), &runs[1]["edges"]));
    for command in ["corpus list", "config history", "corpus search CallExpression"] {
        assert_eq!(project.json(&format!("--campaign copy {command}")), project.json(command));
    }
    project.json("campaign archive");
    assert_eq!(column(&project.json("campaign list"), "state"), json!(["new", "archived"]));
    project.refuses(1, "fuzz --executions 1", "archived");
    project.refuses(1, &format!("experiment run --preset {preset}"), "archived");
    assert_eq!(project.json("campaign restore")["state"], "paused");
}

#[test]
fn targets_are_stored_and_reach_a_running_campaign() {
    let project = Project::with(&[]);
    project.json("fuzz --jobs 1 --executions 1 --target function:js_json_parse");
    project.refuses(1, "targets add function:lre_exek", "lre_exec");
    project.refuses(1, "targets remove function:lre_exec", "no target");

    let mut fuzzer = Fuzzer::start(&project);
    project.refuses(1, "campaign archive", "being fuzzed");
    project.json("targets add function:JS_CallInternal");
    fuzzer.wait_for(|line| line.contains("function:JS_CallInternal"));
    let fuzzed = fuzzer.end_with(Signal::INT).unwrap();
    assert_eq!(column(&fuzzed["targets"], "name"), json!(["function:js_json_parse", "function:JS_CallInternal"]));
    assert_eq!(project.json("targets show")["targets"], fuzzed["targets"]);
    assert!(fuzzed["targets"][1]["reached"].as_u64() > Some(0));

    assert_eq!(project.json("targets set function:JS_CallInternal")["targets"], json!([fuzzed["targets"][1]]));
    project.json("targets clear");
    assert_eq!(project.json("fuzz --jobs 1 --executions 1")["targets"], json!([]));
}

#[test]
fn the_variants_of_a_locked_sample_can_be_watched() {
    let project = Project::with(&[("plan.toml", "[[rule]]\nat = 'body[1]'\nlock = 'subtree'\n")]);
    let id = import(&project, &format!("let total = 1;\n{LOCKED}\ntotal += [1, 2].length;\n"));
    assert_eq!(project.json("observe"), json!({ "running": false, "steps": [], "next": 0 }));
    let _fuzzer = Fuzzer::start(&project);
    project.json(&format!("plan set {id} plan.toml"));

    let enough = |timeline: &Value| timeline["steps"].as_array().unwrap().len() == 4;
    let timeline = wait_for(&project, &format!("observe --parent {id} --count 4"), enough);
    for step in timeline["steps"].as_array().unwrap() {
        let diff = step["diff"].as_str().unwrap();
        let lines = |mark: char| diff.lines().filter(|line| line.starts_with(mark) && line.contains(LOCKED)).count();
        assert!(step["parent"] == id && step["mutations"] != json!([]) && lines('-') <= lines('+'), "{step}");
    }
    let has_generated =
        |timeline: &Value| column(&timeline["steps"], "parent").as_array().unwrap().contains(&Value::Null);
    wait_for(&project, "observe", has_generated);
}

#[test]
fn variants_that_miss_their_plans_targets_are_kept_at_low_priority() {
    let project = Project::with(&[("plan.toml", "targets = ['function:js_math_hypot']\n")]);
    let id = import(&project, "Math.hypot(3, 4);\n");
    project.write("wrong.toml", "targets = ['function:js_math_hypt']");
    project.refuses(1, &format!("plan set {id} wrong.toml"), "js_math_hypot");
    project.json(&format!("plan set {id} plan.toml"));
    assert!(project.text(&format!("plan show {id}")).contains("targets = [\"function:js_math_hypot\"]"));
    project.json(&format!("corpus set {id} --share 90%"));

    let _fuzzer = Fuzzer::start(&project);
    let planned = |priority: &str| {
        let search = format!("corpus search --origin mutated --priority {priority} --limit 1000");
        let has_plan = |sample: &&Value| sample["has_plan"] == true;
        let found =
            wait_for(&project, &search, |found| found["samples"].as_array().unwrap().iter().any(|it| has_plan(&it)));
        found["samples"].as_array().unwrap().iter().find(has_plan).unwrap()["id"].as_str().unwrap().to_owned()
    };
    for (priority, reaches) in [("normal", true), ("low", false)] {
        project.write(
            "variant.js",
            project.json(&format!("corpus show {}", planned(priority)))["source"].as_str().unwrap(),
        );
        let functions = project.json("run variant.js --coverage")["functions"].take();
        assert_eq!(functions.as_array().unwrap().contains(&json!("js_math_hypot")), reaches, "{priority}");
    }
}

#[test]
fn relatives_are_found_by_pattern_coverage_and_ancestor() {
    let project = Project::with(&[]);
    let subject = import(&project, "class A { static { decodeURI('%41'); } }");
    let same_shape = import(&project, "class B { static { isNaN('x'); } }");
    let same_code = import(&project, "for (const text of ['%42']) decodeURI(text);");
    for other in ["class C { static { let c = 1; } m() {} }", "var a = 1;", "if (1) [2].sort();", "isNaN('y');"] {
        import(&project, other);
    }
    // The self-test, which no reduction can part from its decoding.
    import(&project, "fuzzilli(decodeURI('FUZZILLI_CRAS%48'), 0);");
    // Variants would make what these reach common.
    project.json("corpus search --set-priority off");
    project.json("fuzz --jobs 1 --executions 300");
    let related = |id: &str, by: &str| project.json(&format!("corpus related {id} --by {by} --limit 100"));

    let by_pattern = related(&subject, "pattern");
    let place = |id: &str| by_pattern["samples"].as_array().unwrap().iter().position(|it| it["id"] == id);
    assert!(place(&same_shape).unwrap() < place(&same_code).unwrap_or(usize::MAX) && place(&subject).is_none());
    let by_coverage = related(&same_code, "coverage");
    assert!(lists(&by_coverage["samples"], &json!(subject)), "{by_coverage}");

    let crash = project.list("findings list").into_iter().find(|finding| finding["known"] == true).unwrap();
    let finding = format!("--finding {}", crash["id"].as_str().unwrap());
    assert_eq!(related(&finding, "ancestor")["samples"][0]["id"], crash["sample"]);
    assert!(lists(&related(&finding, "coverage")["samples"], &crash["sample"]));
    assert!(lists(&related(crash["sample"].as_str().unwrap(), "coverage")["findings"], &crash["id"]));
}

#[test]
fn an_experiment_leaves_the_campaign_as_it_was() {
    let project = Project::with(&[]);
    let edges = project.json("fuzz --jobs 1 --executions 200 --target function:lre_exec")["edges"].as_u64().unwrap();
    let state = || ["corpus list", "config history", "campaign statistics", "targets show"].map(|it| project.json(it));
    let before = state();
    project.refuses(1, "experiment run --set nodes.RegExpLitteral.weight=9", "RegExpLiteral");
    project.refuses(1, "experiment run --set nodes.RegExpLiteral.weight=9 --time 0s", "at least a second");

    let experiment = project.json("experiment run --set nodes.RegExpLiteral.weight=9 --time 2s --question more?");
    assert_eq!((&experiment["state"], &experiment["number"]), (&json!("finished"), &json!(1)));
    for arm in [&experiment["baseline"], &experiment["candidate"]] {
        assert_eq!(arm["figures"]["edges"], edges + arm["new_edges"].as_u64().unwrap());
        assert!(
            arm["only_edges"].as_u64() <= arm["new_edges"].as_u64() && arm["figures"]["seconds"].as_f64() >= Some(2.0)
        );
        assert_eq!(arm["targets"][0]["name"], "function:lre_exec");
    }
    assert_eq!(state(), before);
    assert_eq!(project.json("experiment show 1"), experiment);
    assert!(project.text("experiment list").contains("in force : set nodes.RegExpLiteral.weight"));
    project.refuses(1, "experiment show 2", "no experiment 2");
}
