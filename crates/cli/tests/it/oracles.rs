use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::project::Project;

/// V8 13.6 resolves `own` in one way when it compiles the arrow with the `eval`, and in another when it does so later.
const MISMATCH: &str = r#"
    const unrelated = [1, 2, 3].map((number) => number * 2);
    (function own() {
      var closure;
      for (let each of unrelated) eval("var own; closure = () => [own, each]");
      closure();
    })();
"#;

/// V8 7.4 misses the assignment in parentheses, so that optimised code takes the counter for a constant.
const STUCK_COUNTER: &str = r#"
    const next = Function("function make() { let count = 0; return () => (count)++; } return make();")();
    for (let turn = 0; turn < 30000; turn++) console.log(next());
"#;

/// Each line would differ between two processes or two tiers if the harness let it.
const NOISE: &str = r#"
    [Date.now(), new Date().getTime(), Date(), Math.random(), new Error("at").stack];
    const weak = new WeakRef({}); gc(); weak.deref();
    const floats = new Float64Array(1); floats[0] = -(floats[0] / 0); new Uint32Array(floats.buffer)[1];
    function frame(value) { value = 2; return frame.arguments; } frame(1);
    try { const [first] = null; } catch (error) { error.message; }
"#;

fn with_node(version: u32, files: &[(&str, &str)]) -> Project {
    let node =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/tools/node_modules/node-{version}/bin/node"));
    assert!(node.exists(), "Node.js {version} is missing: run `npm ci` in tests/tools first");
    let project = Project::with(files);
    project.write("node-12.toml", include_str!("node-12.toml"));
    std::os::unix::fs::symlink(node, project.path("node")).unwrap();
    project
        .json(&format!("engine add v8 --stock ./node {}", if version == 12 { "--profile ./node-12.toml" } else { "" }));
    project
}

fn signatures(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|finding| finding["signature"].as_str().unwrap()).collect()
}

#[test]
fn an_oracle_that_cannot_work_is_refused() {
    let project = Project::with(&[("a.js", "1")]);
    project.refuses(1, "run a.js --oracle bytecode", "the bytecode oracle does not work on the engine `quickjs`");
    project.refuses(1, "reduce a.js --oracle jit", "the jit oracle does not work on the engine `quickjs`");
    project.refuses(1, "fuzz --executions 9 --oracle jit", "the jit oracle does not work");
    project.refuses(2, "fuzz --oracle jit --oracle-share 1.5", "above 0 and below 1");
    assert_eq!(project.json("run a.js --oracle crash")["oracles"], json!([]));
}

#[test]
fn a_bytecode_mismatch_is_shown_and_reduced() {
    let project = with_node(24, &[("a.js", MISMATCH)]);
    let findings = &project.json("run a.js --engine v8 --oracle bytecode")["findings"];
    assert_eq!(signatures(findings), ["bytecode mismatch: instructions: LdaLookupGlobalSlot or LdaLookupSlot"]);
    let output = findings[0]["output"].as_str().unwrap();
    assert!(output.lines().any(|line| line.starts_with("LdaLookupGlobalSlot") && line.contains("| LdaLookupSlot")));

    let reduced = project.text("reduce a.js --engine v8 --oracle bytecode");
    assert!(reduced.contains("eval") && !reduced.contains("number"), "{reduced}");
}

#[test]
fn a_campaign_examines_its_imports_and_reports_commands_that_work() {
    let project = with_node(24, &[("a.js", MISMATCH)]);
    project.json("corpus import a.js --no-run");
    let fuzzed =
        project.json("fuzz --engine v8 --oracle bytecode --oracle-share 0.9 --jobs 1 --executions 40 --seed 1");
    assert!(fuzzed["compared"].as_u64() > Some(0));

    let findings = project.list("findings list");
    let mismatch = findings.iter().find(|finding| finding["kind"] == "bytecode").unwrap();
    let report = project.json(&format!("findings report {}", mismatch["id"].as_str().unwrap()));
    project.write("reproducer.js", report["files"][0]["text"].as_str().unwrap());
    for command in report["commands"].as_array().unwrap() {
        Command::new("sh").args(["-c", command.as_str().unwrap()]).current_dir(project.path("")).output().unwrap();
    }
    let lookups = |file| std::fs::read_to_string(project.path(file)).unwrap().matches("LdaLookupGlobalSlot").count();
    assert!(lookups("eager.txt") > lookups("lazy.txt"));
}

#[test]
fn a_wrong_value_is_found_until_its_fault_is_fixed() {
    let run = |version| with_node(version, &[("a.js", STUCK_COUNTER)]).json("run a.js --engine v8 --oracle jit");
    assert_eq!(signatures(&run(12)["findings"]), ["JIT difference in the first run: another value"]);
    let fixed = run(24);
    assert_eq!((&fixed["findings"], &fixed["oracles"][0]["obstacle"]), (&json!([]), &Value::Null));
}

#[test]
fn what_an_engine_may_choose_raises_no_alarm() {
    let project = with_node(24, &[]);
    let check = |source: &str, compared: &[&str]| {
        project.write("a.js", source);
        let ran = project.json("run a.js --engine v8 --oracle bytecode --oracle jit");
        assert_eq!((&ran["findings"], &ran["oracles"][1]["compared"]), (&json!([]), &json!(compared)), "{source}");
    };
    check(NOISE, &["Sparkplug", "Maglev", "TurboFan"]);
    check("let depth = 0; function down() { depth++; down(); } try { down(); } catch {}", &[]);
    check("let depth = 0; function down() { depth++; down(); } new Promise(down);", &[]);
    check("function f() {} const status = %GetOptimizationStatus(f);", &[]);
}
