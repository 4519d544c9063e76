//! Commands on one file, and what all commands share.

use std::process::Stdio;

use serde_json::json;

use crate::project::{Project, SELF_TEST};

#[test]
fn ast_and_print_need_no_workspace() {
    let project = Project::with(&[("a.js", "\u{feff}let  x=1\r\n"), ("module.js", "export default 1")]);
    assert_eq!(
        project.json("ast a.js")["body"][0]["declarations"][0]["id"],
        json!({"type": "Identifier", "name": "x"})
    );
    assert_eq!(project.json("print a.js"), json!({"source": "let x = 1;\n"}));
    assert_eq!(project.text("print a.js"), "let x = 1;\n");
    assert_eq!(project.json("ast module.js")["sourceType"], "module");
    assert_eq!(project.json("ast a.js --source-type module")["sourceType"], "module");
    project.refuses(1, "ast module.js --source-type script", "module.js:1:");
    assert!(!project.path(".espalier").exists());
}

#[test]
fn failures_name_their_cause() {
    let project = Project::with(&[("bad.js", "1;\nlet x = ;"), ("deep.js", &"[".repeat(100_000)), ("fine.js", "1")]);
    project.write("latin1.js", b"1;\n'caf\xe9'");
    project.refuses(1, "print bad.js", "bad.js:2:9");
    project.refuses(1, "print deep.js", "deep.js:1:");
    project.refuses(1, "ast latin1.js", "line 2 is not UTF-8");
    project.refuses(1, "ast absent.js", "cannot read absent.js");
    project.refuses(1, "ast /dev/zero", "larger than the limit");
    project.refuses(1, "reduce fine.js", "nothing to reduce");
    project.refuses(1, "reduce bad.js", "bad.js:2:9");
    project.refuses(1, "findings show 12", "no finding");
    project.refuses(1, "corpus show 12", "no sample");
    project.refuses(1, "corpus export out", "has no samples");
    project.refuses(2, "fuzz --time soon", "--time");
    project.refuses(2, "fuzz --jobs 0", "--jobs");
    project.refuses(2, "frobnicate", "frobnicate");
    project.write("theirs/workspace.sqlite", "not a database, whatever it is called");
    project.refuses(1, "--workspace theirs findings list", "not an Espalier workspace");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::with(&[("long.js", &"x = 1;\n".repeat(20_000))]);
    let mut child = project.command("ast long.js").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
}

#[test]
fn run_tells_how_a_program_ended() {
    let project = Project::with(&[]);
    let check = |source: &str, timeout: &str, outcome: &str, output: &str, findings: usize| {
        project.write("a.js", source);
        let ran = project.json(&format!("run a.js --timeout {timeout}"));
        assert_eq!(ran["outcome"], outcome, "{source}");
        assert!(ran["output"].as_str().unwrap().contains(output), "{ran}");
        assert_eq!(ran["findings"].as_array().unwrap().len(), findings, "{source}");
    };
    check("\u{feff}#!/bin/js\r\nprint(6 * 7)", "1m", "ok", "42", 0);
    check("null.x", "1m", "threw", "TypeError", 0);
    check("(", "1m", "threw", "SyntaxError", 0);
    check("for (;;);", "100ms", "timed_out", "", 0);
    check(SELF_TEST, "1m", "crashed", "", 1);
}

#[test]
fn an_engine_cannot_steer_the_terminal() {
    let project = Project::with(&[("a.js", r"print('\x1b]0;title\x07 \x9b2J \r')")]);
    for text in [project.text("run a.js"), project.text("run a.js --json")] {
        assert!(text.contains("title") && !text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
    assert!(project.json("run a.js")["output"].as_str().unwrap().starts_with("\x1b]0;title\x07 \u{9b}2J"));
}

#[test]
fn reduce_finds_the_line_that_crashes() {
    let noise = "var list = [1, 2, 3].map(function (x) { return x * 2; });\n".repeat(20);
    let project = Project::with(&[("a.js", &format!("{noise}if (list.length) {{ {SELF_TEST} }}\n{noise}"))]);
    let reduced = project.text("reduce a.js");
    assert_eq!(reduced.lines().count(), 1, "{reduced}");
    project.write("reduced.js", reduced);
    let signature = |file| project.json(&format!("run {file}"))["findings"][0]["signature"].as_str().map(String::from);
    assert_eq!(signature("reduced.js").unwrap(), signature("a.js").unwrap());
}

#[test]
fn a_preview_follows_its_seed_and_leaves_the_campaign_alone() {
    let project = Project::with(&[("a.js", "const list = [1, 2];\nlist.push(list.length + 1);\n")]);
    for sample in ["", "--sample a.js"] {
        let preview = |count: u32, seed: &str| project.list(&format!("preview {sample} --count {count} --seed {seed}"));
        let programs = preview(5, "1");
        assert_eq!(programs.len(), 5);
        assert_eq!(programs, preview(5, "1"));
        assert_ne!(programs, preview(5, "2"));
        assert_eq!(programs[3..], preview(2, &programs[3]["seed"].to_string()));
        assert!(sample.is_empty() || programs.iter().all(|program| program["mutations"][0].is_object()));
    }
    project.write("saved.js", format!("\u{feff}#!/bin/js\r\n{}", project.text("print a.js")));
    assert_eq!(project.text("preview --seed 1 --sample saved.js"), project.text("preview --seed 1 --sample a.js"));
    assert!(project.list("corpus list").is_empty());
}
