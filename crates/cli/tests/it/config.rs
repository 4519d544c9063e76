//! A campaign's configuration, presets, and previews of them.

use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::project::{Fuzzer, Project};

const ONLY_DEBUGGER: &str = "[nodes.Program]\nbody = { DebuggerStatement = 1 }\n";

fn config(project: &Project) -> Value {
    project.json("config show")["config"].take()
}

fn previewed(project: &Project, arguments: &str) -> String {
    let programs = project.list(&format!("preview --count 20 --seed 1 {arguments}"));
    assert_eq!(programs.len(), 20);
    programs.iter().map(|program| program["source"].as_str().unwrap()).collect()
}

#[test]
fn each_change_is_a_revision_that_can_be_undone() {
    let project = Project::with(&[("c.toml", "\u{feff}[program]\r\nsize = 50\r\n")]);
    let changed = project.json("config set nodes.WithStatement.weight 0 program.depth 5");
    assert_eq!((&changed["revision"], changed["changes"].as_array().unwrap().len()), (&json!(1), 2));
    assert_eq!(project.json("config set program.depth 5"), json!({"revision": 1, "changes": []}));
    let shown = project.json("config show");
    assert!(shown["switched_off"].as_array().unwrap().iter().any(|off| off["name"] == "WithStatement"));
    project.write("shown.toml", project.text("config show"));
    assert_eq!(project.json("config diff shown.toml"), json!([]));

    project.json("config unset nodes.WithStatement");
    project.json("config apply c.toml");
    assert_eq!(project.text("config diff"), "- program.depth = 5\n+ program.size = 50\n");
    assert_eq!(project.text("config diff 0 2"), "+ program.depth = 5\n");
    for earlier in [json!({"program": {"depth": 5}}), shown["config"].clone(), json!({})] {
        project.json("config undo");
        assert_eq!(config(&project), earlier);
    }
    project.refuses(1, "config undo", "no change to undo");
    project.json("config undo --to 3");
    assert_eq!(config(&project), json!({"program": {"size": 50}}));
    assert_eq!(project.list("config history").len(), 7);
}

#[test]
fn a_refused_change_leaves_nothing_behind() {
    let project = Project::with(&[("bad.toml", "[nodes.IfStatment]\nweight = 1"), ("bad.js", "let = = 1")]);
    project.refuses(1, "config set program.size 9 nodes.IfStatment.weight 1", "`IfStatement`");
    project.refuses(1, "config set nodes.Loop.weight -1", "nodes.Loop.weight");
    project.refuses(1, "config set sourceType module", "cannot run modules");
    project.refuses(1, "config set nodes.*.weight 0", "nodes");
    project.refuses(1, "config apply bad.toml", "bad.toml: nodes.IfStatment");
    project.refuses(1, "fuzz --config bad.toml", "bad.toml: nodes.IfStatment");
    project.refuses(1, "config add-idioms bad.js", "idiom_files.bad");
    project.refuses(1, "config undo --to 4", "no revision 4");
    project.refuses(1, "preset apply clases", "`classes`");
    project.refuses(2, "config set program.size 9 program.depth", "no value");
    assert!(!project.path(".espalier").exists());
}

#[test]
fn simultaneous_changes_all_count() {
    let project = Project::with(&[]);
    project.json("config show");
    let start =
        |index| project.command(&format!("config set builtins.name{index} 2")).stdout(Stdio::null()).spawn().unwrap();
    for mut child in (0..6).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(config(&project)["builtins"].as_object().unwrap().len(), 6);
}

#[test]
fn presets_are_reviewed_applied_and_saved() {
    let project = Project::with(&[]);
    for preset in project.list("preset list") {
        let name = preset["name"].as_str().unwrap();
        let review = project.json(&format!("preset diff {name}"));
        assert_eq!(project.json(&format!("preset apply {name}"))["changes"], review);
    }
    project.refuses(1, "preset save mine --author me", "--description");
    project.refuses(1, "preset save jit --author me --description 1", "built in");
    project.json("preset save mine --author me --description 1");
    project.refuses(1, "preset save mine --author me --description 2", "--replace");
    assert_eq!(project.json("preset show mine")["description"], "1");
    project.json("--campaign other preset apply mine");
    assert_eq!(project.json("--campaign other config show")["config"], config(&project));
    project.json("preset remove mine");
    project.refuses(1, "preset show mine", "unknown preset");
}

#[test]
fn a_preview_follows_the_campaign_unless_it_is_given_a_file() {
    let project = Project::with(&[("c.toml", ONLY_DEBUGGER), ("empty.toml", "")]);
    let (default, steered) = (previewed(&project, ""), previewed(&project, "--config c.toml"));
    assert!(steered.contains("debugger;") && !steered.contains('('), "{steered}");
    assert!(project.text("preview --config c.toml").contains("DebuggerStatement"));
    assert!(!project.path(".espalier").exists());
    project.json("fuzz --config c.toml --executions 50 --jobs 1");
    assert_eq!(previewed(&project, ""), steered);
    assert_eq!(previewed(&project, "--config empty.toml"), default);
}

#[test]
fn a_preview_needs_no_engine_for_modules_or_natives() {
    let natives = "nodes.V8IntrinsicIdentifier.weight = 50";
    let project = Project::with(&[("module.json", r#"{"sourceType": "module"}"#), ("natives.toml", natives)]);
    assert!(previewed(&project, "--config module.json").contains("export "));
    assert!(previewed(&project, "--config natives.toml").contains("%OptimizeFunctionOnNextCall("));
    project.refuses(1, "preview --config module.json --engine quickjs", "cannot run modules");
}

#[test]
fn a_users_idioms_are_used() {
    let project = Project::with(&[("mine.js", "\u{feff}Math.max('my own idiom');\r\n")]);
    project.json("config add-idioms mine.js");
    project.json("config set idioms.mine* 1000");
    assert!(previewed(&project, "").contains("my own idiom"));
}

#[test]
fn defaults_schema_and_fit_print_usable_files() {
    let project = Project::with(&[("a.js", "for (let i = 0; i < 3; i++) { if (i) { [i, i + 1]; } }")]);
    assert_eq!(project.json("config schema")["title"], "Espalier configuration");
    assert_eq!(project.json("config defaults Loop")["nodes"].as_object().unwrap().len(), 5);
    for command in ["config defaults", "config fit a.js"] {
        project.write("printed.toml", project.text(command));
        previewed(&project, "--config printed.toml");
    }
    let fitted = project.json("config fit a.js");
    let distance = |which: &str| fitted[which]["distance"].as_f64().unwrap();
    assert!(distance("closeness") < distance("default_closeness") / 2.0, "{fitted}");
}

#[test]
fn a_change_reaches_a_running_campaign() {
    let project = Project::with(&[("c.toml", ONLY_DEBUGGER)]);
    project.json("config apply c.toml");
    let mut fuzzer = Fuzzer::start(&project);
    project.json("config unset nodes");
    fuzzer.wait_for(|line| line.contains("revision 2"));
    fuzzer.wait_for(|_| project.json("corpus search CallExpression --count")["matches"] != 0);
    fuzzer.end_with(Signal::INT).unwrap();
}
