use std::fs;

use crate::project::Project;

#[test]
fn a_shell_is_added_used_and_removed() {
    let project = Project::with(&[("a.js", "1 + 1"), ("elsewhere/a.js", "1 + 1")]);
    project.install("build/shell", espalier_quickjs::EXECUTABLE);
    let added = project.json("engine add mine --reprl build/shell -- --reprl");
    assert_eq!(added["shell"]["path"], project.path("build/shell").to_str().unwrap());
    assert_eq!(
        project.list("engine list").iter().map(|engine| &engine["name"]).collect::<Vec<_>>(),
        ["quickjs", "node", "mine"]
    );
    let mut elsewhere = project.command("--workspace ../.espalier run a.js --engine mine");
    assert!(elsewhere.current_dir(project.path("elsewhere")).output().unwrap().status.success());
    assert_eq!(project.json("doctor")["healthy"], true);

    project.json("fuzz --engine mine --jobs 1 --executions 50");
    assert_eq!(project.json("fuzz --jobs 1 --executions 50")["engine"], "mine");

    fs::remove_file(project.path("build/shell")).unwrap();
    project.refuses(1, "fuzz", "build/shell");
    assert!(String::from_utf8_lossy(&project.expect(1, "doctor").stdout).contains("FAILED"));
    project.json("engine remove mine");
    project.refuses(1, "run a.js", "no engine `mine`");
    assert!(!project.list("corpus list").is_empty());
}

#[test]
fn a_stock_binary_is_recognised_or_refused_with_its_cause() {
    let project = Project::with(&[("notes.txt", "node"), ("a.js", "print(6 * 7)")]);
    let node = project.list("engine list")[1]["shell"]["path"].as_str().unwrap().to_owned();
    assert_eq!(project.json(&format!("engine add v8 --stock {node}"))["profile"], "stock-node");
    assert_eq!(project.json("run a.js --engine v8")["output"], "42\n");

    let mut foreign = espalier_quickjs::EXECUTABLE.to_vec();
    foreign[18] = 183; // The machine is AArch64.
    project.install("arm", &foreign);
    project.install("other", espalier_quickjs::EXECUTABLE);
    project.install("shims/node", b"#!/bin/sh\nexec node \"$@\"\n");
    for (arguments, message) in [
        ("arm", "not for x86-64"),
        ("other", "added with `--reprl`"),
        ("other --profile d8", "no `[stock]` table"),
        ("shims/node", "it is a script"),
        ("shims", "not a file"),
        ("notes.txt", "not a Linux executable"),
        ("absent", "No such file"),
        (&format!("{node} -- --no-such-flag"), "bad option"),
    ] {
        project.refuses(1, &format!("engine add e --stock {arguments}"), message);
    }
    project.refuses(2, "engine add e --stock other --reprl other", "cannot be used with");
    project.refuses(1, "engine remove node", "built in");
    for (path, message) in [("shims", "it is a script"), ("absent", "no `node` on PATH")] {
        let output = project.command("run a.js --engine node").env("PATH", project.path(path)).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn a_bad_shell_is_refused_with_its_cause() {
    let project = Project::with(&[("plain", "")]);
    project.install("grumpy", b"#!/bin/sh\necho 'unknown flag' >&2\nexit 3\n");
    project.install("blind", b"#!/bin/bash\nprintf HELO >&101\ncat <&100\n");
    project.refuses(1, "engine add e --reprl absent", "No such file");
    project.refuses(1, "engine add e --reprl plain", "not an executable");
    project.refuses(1, "engine add e --reprl grumpy", "handshake");
    project.refuses(1, "engine add e --reprl grumpy", "unknown flag");
    project.refuses(1, "engine add e --reprl blind", "no coverage");
    project.refuses(1, "engine add e --reprl blind --profile v9", "no profile `v9`");
    project.refuses(1, "engine add quickjs --reprl blind", "built in");
    project.refuses(1, "engine add a/b --reprl blind", "name");
    project.refuses(1, "engine remove quickjs", "built in");
    project.refuses(1, "engine remove e", "no engine `e`");
    assert_eq!(project.list("engine list").len(), 2);
    assert!(!project.path(".espalier").exists());
}
