use serde_json::Value;

use crate::project::Project;

const PROGRAMS: [(&str, &str); 3] = [
    ("plain.js", "1 + 1"),
    ("hot.js", "function f(x) { return x + 1; } for (let i = 0; i < 1000; i++) f(i);"),
    ("regexp.js", "/(a+)b/.exec('aab')"),
];

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().or(item["name"].as_str()).unwrap()).collect()
}

#[test]
fn node_lists_its_functions_in_order() {
    let project = Project::with(&PROGRAMS);
    let [plain, hot] = ["plain", "hot"].map(|name| project.json(&format!("run {name}.js --engine node --coverage")));
    let (plain, hot) = (names(&plain["functions"]), names(&hot["functions"]));
    let feedback = "v8::internal::FeedbackVector::New";
    assert!(hot.contains(&feedback) && !plain.contains(&feedback));
    for functions in [plain, hot] {
        let first = |part| functions.iter().position(|name| name.contains(part)).expect(part);
        assert!(first("::Parser::") < first("::BytecodeGenerator::"));
    }
    project.refuses(1, "run hot.js --engine node --in file:parser.cc", "no line tables");
    project.refuses(1, "run hot.js --engine node --in function:FeedbakVector::Nw", feedback);

    let source = "print(typeof WebAssembly)";
    project.write("flags.js", source);
    assert_eq!(project.json("run flags.js --engine node")["output"], "object\n");
    assert_eq!(
        project.json("run flags.js --engine node -- --jitless")["output"].as_str().unwrap().lines().next(),
        Some("undefined")
    );
    assert!(!project.path(".espalier").exists());
}

#[test]
fn a_campaign_on_node_grows_and_resumes() {
    let project = Project::with(&PROGRAMS);
    let first = project.json("fuzz --engine node --jobs 1 --seed 1 --executions 600");
    assert!(first["edges"].as_u64() > Some(30_000) && first["valid_share"].as_f64() > Some(0.5), "{first}");
    let summary = project.json("coverage");
    assert_eq!((&summary["reached"], &summary["by"]), (&first["edges"], &"namespace".into()));
    assert!(project.json("coverage --in function:BytecodeGenerator::Visit*")["reached"].as_u64() > Some(300));
    assert_eq!(project.json("run plain.js --coverage")["build"], "functions");
    project.refuses(1, "coverage lcov", "no line tables");

    let second = project.json("fuzz --jobs 2 --seed 2 --executions 300");
    assert!(second["edges"].as_u64() > first["edges"].as_u64());
}

#[test]
fn one_files_blocks_are_listed_with_their_lines() {
    let project = Project::with(&PROGRAMS);
    let ran = project.json("run regexp.js --in file:libregexp.c");
    let blocks = ran["blocks"].as_array().unwrap();
    assert!(blocks.iter().all(|block| block["file"] == "quickjs/libregexp.c" && block["line"].as_u64() > Some(0)));
    let first = |name| blocks.iter().position(|block| block["function"] == name).expect(name);
    assert!(first("lre_compile") < first("lre_exec"));
    assert_eq!(project.json("run plain.js --in file:libregexp.c")["blocks"], Value::Array(Vec::new()));

    let difference = project.json("coverage diff regexp.js hot.js");
    assert!(names(&difference["only_first"]["functions"]).contains(&"lre_exec"));
    assert!(!names(&difference["only_second"]["functions"]).contains(&"lre_exec"));
    project.refuses(1, "run plain.js --in file:libregex.c", "quickjs/libregexp.c");
    project.refuses(1, "run plain.js --in file:libregexp.c:1", "the nearest begins on line");
    project.refuses(2, "run plain.js --in libregexp.c", "file:GLOB");
}

#[test]
fn a_campaign_is_reported_by_file_line_and_sample() {
    let project = Project::with(&PROGRAMS);
    project.refuses(1, "coverage", "`espalier fuzz` measures");
    project.json("run plain.js --add");
    let ran = project.json("run regexp.js --coverage --add");
    assert!(names(&ran["new_functions"]).contains(&"lre_exec"));
    // Just enough to run both samples and confirm their edges.
    let edges = project.json("fuzz --jobs 1 --executions 4")["edges"].clone();
    assert!(!names(&project.json("run regexp.js --coverage")["new_functions"]).contains(&"lre_exec"));

    for (by, row) in [("folder", "quickjs"), ("file", "quickjs/quickjs.c"), ("function", "JS_CallInternal")] {
        let summary = project.json(&format!("coverage --by {by}"));
        assert_eq!((&summary["reached"], names(&summary["rows"])[0]), (&edges, row));
    }
    let unreached = project.json("coverage unreached --limit 9999");
    assert!(names(&unreached["rows"]).contains(&"js_json_parse") && !names(&unreached["rows"]).contains(&"lre_exec"));

    let block = &project.json("run regexp.js --in function:lre_exec")["blocks"][0];
    let line = block["line"].as_u64().unwrap();
    let lcov = project.text("coverage lcov --in function:lre_exec");
    assert!(lcov.contains("SF:quickjs/libregexp.c\n") && lcov.contains(&format!("\nDA:{line},1\n")), "{lcov}");
    for region in ["function:lre_exec".into(), format!("file:libregexp.c:{line}")] {
        let samples = project.list(&format!("coverage samples {region}"));
        assert_eq!(samples.iter().map(|sample| &sample["id"]).collect::<Vec<_>>(), [&ran["added"]]);
    }
    let id = &ran["added"].as_str().unwrap()[..8];
    assert!(
        names(&project.json(&format!("coverage diff plain.js {id}"))["only_second"]["functions"]).contains(&"lre_exec")
    );

    let annotate = format!("coverage source file:libregexp.c:{line} --source src");
    assert!(project.text("coverage source function:lre_exec").contains("lre_exec_backtrack("));
    project.write("src/libregexp.c", "too short");
    project.refuses(1, &annotate, "not built from it");
    project.write("src/libregexp.c", (1..=line).map(|line| format!("line {line}\r\n")).collect::<String>());
    let annotated = &project.json(&annotate)[0]["lines"][0];
    assert!(annotated["text"] == format!("line {line}") && annotated["reached"].as_u64() > Some(0), "{annotated}");
}

#[test]
fn a_campaign_aims_at_regions_and_patches() {
    let project = Project::with(&PROGRAMS);
    let line = &project.json("run regexp.js --in function:lre_exec --add")["blocks"][0]["line"];
    let patch = format!(
        "+++ b/libregexp.c\n@@ -{line} +{line} @@\n-a\n+b\n\
         +++ b/other.c\n@@ -7 +7 @@ static JSValue js_json_parse(JSContext *ctx,\n-  a\n+  b\n\
         +++ b/README.md\n@@ -3 +3 @@\n-a\n+b\n"
    );
    project.write("fix.patch", patch);
    let output = project
        .expect(0, "--json fuzz --jobs 1 --executions 200 --target function:re_parse_* --target patch:fix.patch");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("hunk at README.md:3") && said.matches("hunk at").count() == 1, "{said}");
    let targets = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["targets"];
    assert_eq!(names(targets), ["function:re_parse_*", "patch:fix.patch"]);
    assert_eq!(targets[0]["reached"], project.json("coverage --in function:re_parse_*")["reached"]);
    assert!(targets[1]["reached"].as_u64() > Some(0));

    project.refuses(1, "fuzz --target function:lre_exek", "lre_exec");
    project.refuses(1, "fuzz --target patch:plain.js", "not a unified diff");
    project.refuses(2, "fuzz --target lre_exec", "function:GLOB");
}
