//! Importing and exporting ordinary JavaScript.

use std::fs;
use std::os::unix::fs::symlink;

use rustix::fs::{CWD, Mode, mkfifoat};
use serde_json::{Value, json};

use crate::project::{Project, SELF_TEST};

/// Each file under `list` in a report, with its cause.
pub fn problems<'a>(report: &'a Value, list: &str) -> Vec<(&'a str, &'a str)> {
    let problems = report[list].as_array().unwrap().iter();
    problems.map(|problem| (problem["path"].as_str().unwrap(), problem["cause"].as_str().unwrap())).collect()
}

#[test]
fn bad_files_are_named_and_the_rest_are_imported() {
    let project = Project::with(&[
        ("in/a.js", "1"),
        ("in/b.cjs", "2"),
        ("in/deep/c.mjs", "export let c = 3"),
        ("in/notes.txt", "not code"),
        ("in/bad.js", "1;\r\nlet x = ;"),
        ("in/empty.js", "// nothing"),
        ("in/huge.js", &" ".repeat(9 << 20)),
    ]);
    project.write("in/utf16.js", b"\xff\xfe1\0");
    symlink("absent", project.path("in/dangling.js")).unwrap();
    symlink("..", project.path("in/deep/up")).unwrap();
    symlink("self.js", project.path("in/self.js")).unwrap();
    mkfifoat(CWD, project.path("in/pipe.js"), Mode::RUSR).unwrap();

    let report = project.json("corpus import in");
    assert_eq!(report["imported"], 3);
    let expected = [
        ("in/bad.js", "does not parse"),
        ("in/dangling.js", "cannot be read"),
        ("in/deep/up", "loop of symbolic links"),
        ("in/empty.js", "no code of its own"),
        ("in/huge.js", "too large"),
        ("in/pipe.js", "cannot be read"),
        ("in/self.js", "loop of symbolic links"),
        ("in/utf16.js", "not UTF-8"),
    ];
    assert_eq!(problems(&report, "skipped"), expected);
    assert!(project.text("corpus import in").contains("in/bad.js:2:9: "));
    project.refuses(1, "corpus import absent", "absent");
    project.refuses(1, "corpus import in --root absent", "absent");
    project.refuses(1, "corpus import .espalier", "found no .js");
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let clean = "var text = `one\ntwo`;\nvar joined = 'a\\\nb';\n";
    let project = Project::with(&[
        ("in/clean.js", clean),
        ("in/bom.js", &format!("\u{feff}{clean}")),
        ("in/crlf.js", &clean.replace('\n', "\r\n")),
        ("in/hashbang.js", &format!("#!/usr/bin/env node\n{clean}")),
        ("in/all.js", &format!("\u{feff}#!/usr/bin/env node\n{clean}").replace('\n', "\r\n")),
    ]);
    let report = project.json("corpus import in");
    assert_eq!((&report["imported"], &report["duplicates"]), (&json!(1), &json!(4)));
    assert_eq!(project.exported(), [project.text("print in/clean.js")]);
    assert_eq!(project.json("corpus import in")["duplicates"], 5);
}

#[test]
fn files_that_fail_are_kept_and_summed_up_by_cause() {
    let project = Project::with(&[
        ("in/crash1.js", SELF_TEST),
        ("in/crash2.js", &format!("1; {SELF_TEST}")),
        ("in/hang.js", "for (;;);"),
        ("in/module.js", "import 'other'"),
        ("in/ok.js", "console.log(1)"),
        ("in/throw1.js", "throw new RangeError('far')"),
        ("in/throw2.js", "1; throw new RangeError('far')"),
        ("in/throw3.js", "2; throw new RangeError('far')"),
    ]);
    let report = project.json("corpus import in");
    assert_eq!(report["imported"], 8);
    let outcomes: Vec<_> = report["failed"].as_array().unwrap().iter().map(|problem| &problem["outcome"]).collect();
    assert_eq!(outcomes, ["crashed", "crashed", "timed_out", "threw", "threw", "threw", "threw"]);
    assert_eq!(report["causes"][0], json!({"outcome": "threw", "cause": "RangeError: far", "count": 3}));
    assert!(problems(&report, "failed").contains(&("in/module.js", "a module, and the engine runs only scripts")));
    let [finding] = &project.list("findings list")[..] else { panic!("one finding") };
    assert_eq!((&finding["known"], &finding["count"]), (&json!(true), &json!(2)));
}

#[test]
fn an_export_never_mixes_with_other_files() {
    let project = Project::with(&[("a.js", "1"), ("used/mine.js", "precious")]);
    project.json("corpus import a.js");
    project.refuses(1, "corpus export used", "not empty");
    project.refuses(1, "corpus export a.js", "a.js");
    assert_eq!(fs::read_dir(project.path("used")).unwrap().count(), 1);
    assert_eq!(project.json("corpus export new/folder")["exported"], 1);
    project.refuses(1, "corpus export new/folder", "not empty");
}
