use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::planted::{self, ASSERTIONS, FIRST_USE_AFTER_FREE, NULL_POINTER, SECOND_USE_AFTER_FREE, SEQUENCE, buried};
use crate::project::{Project, SELF_TEST};

/// Has the planted engine, and has imported these programs on it.
fn project_with(programs: impl IntoIterator<Item = String>) -> Project {
    let project = Project::with(&[]);
    std::os::unix::fs::symlink(&*planted::SHELL, project.path("shell")).unwrap();
    project.json("engine add planted --reprl shell -- --experimental-repeat --experimental-other");
    programs.into_iter().enumerate().for_each(|(index, program)| project.write(&format!("in/{index:03}.js"), program));
    project.json("corpus import in --engine planted");
    project
}

fn project_with_one(statements: &[&str]) -> (Project, String) {
    let project = project_with(statements.iter().map(|statement| buried(statement, 1, 10)));
    let [id] = &ids(&project)[..] else { panic!("{}", project.text("findings list")) };
    let id = id.clone();
    (project, id)
}

fn ids(project: &Project) -> Vec<String> {
    project.list("findings list").iter().map(|finding| text(&finding["id"]).to_owned()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Saves a report's files and runs its command as a reader would. Returns the standard error of its failure.
fn follow(report: &Value) -> String {
    let reader = Project::with(&[]);
    for file in report["files"].as_array().unwrap() {
        assert!(text(&report["markdown"]).contains(text(&file["text"]).trim()));
        reader.write(text(&file["name"]), text(&file["text"]));
    }
    let output =
        Command::new("sh").args(["-c", text(&report["commands"][0])]).current_dir(reader.path("")).output().unwrap();
    assert!(!output.status.success(), "{report}");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn two_hundred_crashes_of_five_faults_are_five_findings() {
    let programs = (0..200).flat_map(|seed| {
        let statements = match seed / 40 {
            0 => &[FIRST_USE_AFTER_FREE][..],
            1 => &[SECOND_USE_AFTER_FREE],
            2 => &[NULL_POINTER],
            3 => &ASSERTIONS[seed % 2..][..1],
            _ => &SEQUENCE,
        };
        statements.iter().map(move |statement| buried(statement, seed, 8 + seed % 9))
    });
    let project = project_with(programs);
    let findings: Vec<_> = ids(&project).iter().map(|id| project.json(&format!("findings reduce {id}"))).collect();
    let mut summary: Vec<_> = findings
        .iter()
        .map(|finding| {
            assert_eq!(finding["attempts"].as_array().unwrap().iter().filter(|it| it["shown"] == true).count(), 3);
            assert_eq!(text(&finding["reproducer"]).lines().count(), 1, "{finding}");
            let signature = text(&finding["signature"]).trim_end_matches(" < js_call_c_function");
            (signature, finding["earlier"].as_array().unwrap().len())
        })
        .collect();
    summary.sort();
    let expected = [
        ("AddressSanitizer: SEGV in planted < js_string_repeat", 0),
        ("AddressSanitizer: heap-use-after-free in planted < js_array_reverse", 0),
        ("AddressSanitizer: heap-use-after-free in planted < js_map_clear", 0),
        ("SIGILL in planted < js_object_seal", 1),
        ("planted: Assertion `fault != 9004' failed", 0),
    ];
    assert_eq!(summary, expected);
}

#[test]
fn a_long_crash_is_reduced_to_a_line() {
    let (project, _) = project_with_one(&[FIRST_USE_AFTER_FREE]);
    project.write("long.js", buried(FIRST_USE_AFTER_FREE, 1, 200));
    assert_eq!(project.text("reduce long.js --engine planted").trim(), "[].reverse(9001);");
}

#[test]
fn a_sequence_is_reduced_and_its_report_needs_no_espalier() {
    let (project, id) = project_with_one(&["1;", "2;", SEQUENCE[0], "3;", "4;", SEQUENCE[1]]);
    let finding = project.json(&format!("findings reduce {id}"));
    assert_eq!(finding["earlier"], json!(["Symbol.for(9005);\n"]));
    assert_eq!(text(&finding["reproducer"]).lines().count(), 1);
    assert!(
        follow(&project.json(&format!("findings report {id}")))
            .contains("reproducer.js: the shell died with status -4")
    );
}

#[test]
fn flags_are_reduced_and_rechecked() {
    let (project, id) = project_with_one(&[NULL_POINTER]);
    assert_eq!(project.json(&format!("findings reduce {id}"))["flags"], json!(["!--experimental-other"]));
    project.json("engine add plain --reprl shell");
    project.write("gone", espalier_quickjs::EXECUTABLE);
    planted::run(Command::new("chmod").arg("+x").arg(project.path("gone")));
    project.json("engine add gone --reprl gone");
    fs::remove_file(project.path("gone")).unwrap();

    let rechecks =
        project.list(&format!("findings recheck {id} --engine planted --engine plain --engine quickjs --engine gone"));
    let results: Vec<_> = rechecks.iter().map(|recheck| text(&recheck["result"])).collect();
    assert_eq!(results, ["occurs", "absent", "absent", "unknown"]);
    assert_eq!(rechecks[0]["needs_experimental_flags"], json!(["--experimental-repeat"]));
    let header = fs::read_to_string(planted::quickjs_sources().join("quickjs.h")).unwrap();
    let part = |name| header.split_once(&format!("QJS_VERSION_{name} ")).unwrap().1.lines().next().unwrap();
    assert!(text(&rechecks[2]["version"]).contains(&["MAJOR", "MINOR", "PATCH"].map(part).join(".")));

    let report = project.json(&format!("findings report {id}"));
    assert!(text(&report["commands"][0]).ends_with("shell --experimental-repeat"), "{report}");
    assert!(text(&report["markdown"]).contains("- `plain`: does not occur"), "{report}");
    assert!(follow(&report).contains("AddressSanitizer: SEGV"));
    project.refuses(1, &format!("findings report {id} --engine plain"), "did not occur on `plain`");
}

#[test]
fn git_bisect_finds_the_commit_that_brought_a_fault() {
    let (project, id) = project_with_one(&[FIRST_USE_AFTER_FREE]);
    project.write("good", espalier_quickjs::EXECUTABLE);
    project.write("broken", "#!/bin/false");
    let script = format!(
        "set -e; chmod +x good broken; git init -q history; cd history; git config user.name t; git config user.email t
         for step in 1:good 2:good 3:good 4:shell 5:broken 6:shell 7:shell 8:shell; do
           ln -sf ../${{step#*:}} js; git add js; git commit -q --allow-empty -m \"step $step\"
         done
         git bisect start HEAD HEAD~7
         git bisect run \"$0\" --workspace ../.espalier findings recheck {id} --bisect js
         git log -1 --format=%s refs/bisect/bad"
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_espalier")]).current_dir(project.path(""));
    let log = String::from_utf8(planted::run(shell.env("GIT_CONFIG_GLOBAL", "/dev/null"))).unwrap();
    assert_eq!(log.lines().last(), Some("step 4:shell"), "{log}");

    for (status, arguments) in
        [(0, "shell --find-fix"), (1, "good --find-fix"), (125, "missing"), (128, "shell --what")]
    {
        project.expect(status, &format!("findings recheck {id} --bisect {arguments}"));
    }
    project.refuses(128, "findings recheck nothing --bisect shell", "no finding");
}

#[test]
fn findings_are_merged_split_and_annotated() {
    let project = project_with([FIRST_USE_AFTER_FREE, SECOND_USE_AFTER_FREE].map(String::from));
    let [first, second] = &ids(&project)[..] else { panic!() };
    let merged = project.json(&format!("findings merge {first} {}", &second[..8]));
    assert_eq!((&merged["count"], text(&merged["others"][0]["id"])), (&json!(2), second.as_str()));
    assert_eq!(ids(&project), [first.as_str()]);
    project.refuses(1, &format!("findings merge {second} {first}"), "cannot be listed under itself");
    project.refuses(1, &format!("findings split {first}"), "is a finding of its own");
    project.refuses(2, &format!("findings status {first} solved"), "confirmed");

    project.json(&format!("findings status {first} reported"));
    project.json(&format!("findings note {first} upstream\u{1b}[2J"));
    // A newer state of the finding leaves all that alone.
    let reduced = project.json(&format!("findings reduce {first}"));
    assert_eq!((text(&reduced["status"]), &reduced["count"]), ("reported", &json!(2)));
    assert!(project.text(&format!("findings show {first}")).contains("upstream\\u001b[2J"));

    assert_eq!(project.json(&format!("findings split {second}"))["count"], 1);
    assert_eq!(ids(&project), [first.as_str(), second]);
}

#[test]
fn a_crash_that_prints_nothing_is_named_by_its_stack() {
    let project = Project::with(&[("crash.js", SELF_TEST)]);
    let finding = &project.json("run crash.js")["findings"][0];
    assert!(text(&finding["signature"]).starts_with("SIGSEGV in host_fuzzilli < js_call_c_function"), "{finding}");
    assert!(text(&finding["output"]).contains("shell.c:"), "{finding}");
}

#[test]
fn a_stock_engine_has_a_stack_and_a_command_too() {
    let project = Project::with(&[("crash.js", "var kept = [1]; if (kept.length) %SystemBreak();")]);
    project.json("config set execution.flags ['!--fuzzing','--no-lazy']");
    project.json("corpus import crash.js --engine node");
    let report = project.json(&format!("findings report {}", ids(&project)[0]));
    assert!(text(&report["markdown"]).contains("v8::internal::Runtime_SystemBreak"), "{report}");
    assert!(!text(&report["commands"][0]).contains("--no-lazy"), "{report}");
    assert_eq!(text(&report["files"][0]["text"]).lines().last(), Some("%SystemBreak();"));
    assert!(!follow(&report).contains("Error"));
}
