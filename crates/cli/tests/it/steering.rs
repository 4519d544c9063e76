//! Plans, priorities, shares, searches and lineages.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::project::{Fuzzer, Project};

const LOCKED: &str = "Math.max(\"locked\", 1);";
const SAMPLE: &str = "let total = 1;\nMath.max(\"locked\", 1);\nif (total < 2) { total += [1, 2].length; }\n";
const PLAN: &str = "[[rule]]\nat = 'body[1]'\nlock = 'subtree'\n";

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn search(project: &Project, query: &str) -> Vec<Value> {
    serde_json::from_value(project.json(&format!("corpus search {query}"))["samples"].take()).unwrap()
}

/// A project that has imported the sample, and the sample's id.
fn imported() -> (Project, String) {
    let project = Project::with(&[("a.js", SAMPLE), ("plan.toml", PLAN)]);
    project.json("corpus import a.js --no-run");
    let id = text(&project.list("corpus list")[0]["id"]).to_owned();
    (project, id)
}

#[test]
fn a_plan_is_set_shown_and_cleared() {
    let (project, id) = imported();
    let paths = project.list("ast a.js --paths");
    assert!(paths.contains(&json!({"path": "body[2].test", "type": "BinaryExpression", "excerpt": "total < 2"})));
    assert_eq!(project.list(&format!("plan paths {id}")), paths);

    let default = project.json(&format!("plan show {id}"));
    assert_eq!(default["is_default"], true);
    project.json(&format!("plan set {id} plan.toml"));
    project.write("wrong.toml", "[[rule]]\nat = 'body[7]'");
    project.refuses(1, &format!("plan set {id} wrong.toml"), "wrong.toml: rule[0].at");
    let shown = project.json(&format!("plan show {id}"));
    assert_eq!(shown["places"][0][0]["excerpt"], LOCKED);
    project.write("shown.toml", project.text(&format!("plan show {id}")));
    assert_eq!(project.json(&format!("plan set {id} shown.toml")), shown);
    let preview = |sample: &str| project.json(&format!("preview --count 5 --seed 1 {sample}"));
    assert_eq!(preview(&format!("--sample-id {id}")), preview("--sample a.js --plan plan.toml"));
    assert_eq!(project.json(&format!("plan clear {id}")), default);
}

#[test]
fn a_previewed_variant_keeps_its_locks_and_hands_on_its_plan() {
    let (project, _) = imported();
    for generation in 0..5 {
        let variants = project.list(&format!("preview --sample a.js --plan plan.toml --count 20 --seed {generation}"));
        assert!(variants.iter().all(|variant| text(&variant["source"]).contains(LOCKED)));
        assert!(text(&variants[0]["diff"]).starts_with("@@"));
        project.write("a.js", text(&variants[0]["source"]));
        project.write("plan.toml", variants[0]["plan"].to_string());
    }
    project.write("plan.toml", "[[rule]]\nat = 'Program'\nlock = 'subtree'");
    project.refuses(1, "preview --sample a.js --plan plan.toml", "no mutation applies");
    project.refuses(2, "preview --plan plan.toml", "--sample");
}

#[test]
fn a_running_campaign_follows_a_chosen_sample_under_its_plan() {
    let (project, id) = imported();
    project.json(&format!("corpus set {id} --priority off"));
    let mut fuzzer = Fuzzer::start(&project);
    project.json(&format!("plan set {id} plan.toml"));
    project.json(&format!("corpus set {id} --priority normal --share 90%"));
    let lineages = || {
        let mutated = search(&project, "--origin mutated --limit 200");
        let planned = mutated.iter().filter(|sample| sample["has_plan"] == true).take(20);
        planned.map(|sample| project.list(&format!("corpus lineage {}", text(&sample["id"])))).collect::<Vec<_>>()
    };
    let is_deep = |lineage: &Vec<Value>| lineage[1]["mutations"].as_array().unwrap().len() > 4;
    fuzzer.wait_for(|_| lineages().iter().any(is_deep));
    fuzzer.end_with(Signal::INT).unwrap();

    for lineage in lineages() {
        assert_eq!(lineage[0]["id"], id);
        assert!(
            lineage[1..].iter().all(|step| step["edges"].as_u64() > Some(0) && text(&step["diff"]).starts_with("@@"))
        );
        let plan = project.json(&format!("plan show {}", text(&lineage.last().unwrap()["id"])));
        assert_eq!(plan["places"][0][0]["excerpt"], LOCKED);
    }
}

#[test]
fn samples_are_found_and_changed_together() {
    let project = Project::with(&[
        ("in/a.js", "for (;;) { eval('1'); break; }"),
        ("in/b.js", "eval('2'); for (; false;);"),
        ("in/c.js", "class A extends function () {} {}"),
    ]);
    project.json("corpus import in --no-run");
    let check = |query: &str, expected: &str| {
        let names: String =
            search(&project, query).iter().map(|sample| &text(&sample["imported_from"])[3..4]).collect();
        assert_eq!(names, expected, "{query}");
        assert_eq!(project.json(&format!("corpus search {query} --count"))["matches"], expected.len());
    };
    check("", "abc");
    check("Loop", "ab");
    check("ForStatement:has(CallExpression[callee.name='eval'])", "a");
    check("ClassDeclaration>FunctionExpression.superClass", "c");
    check("Loop --text false", "b");
    check("--text %", "");
    check("--origin generated", "");
    check("--campaign other", "");
    assert_eq!(project.json("corpus search Loop --limit 1")["more"], true);

    assert_eq!(project.json("corpus search Loop --set-priority high --add-tag loops --set-share 60%")["adjusted"], 2);
    project.refuses(1, "corpus search Class --set-share 50% --add-tag loops", "110.0%");
    project.json("corpus search --text false --remove-tag loops");
    check("--priority high", "ab");
    check("--tag loops --origin imported", "a");
    assert_eq!(search(&project, "--tag loops")[0]["share"], 0.3);
    project.refuses(1, "corpus search ForStatment", "`ForStatement`");
    project.refuses(2, "corpus search --priority urgent", "high");
    project.refuses(2, "corpus set 00", "--priority");
}
