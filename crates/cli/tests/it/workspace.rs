//! A workspace over weeks: backups, distilling, and a full disk.

use std::fs;
use std::process::Command;

use rusqlite::Connection;
use rustix::process::Signal;
use serde_json::Value;

use crate::planted::run;
use crate::project::{Fuzzer, Project, SELF_TEST, eventually};

fn ask(project: &Project, database: &str, sql: &str) -> String {
    Connection::open(project.path(database)).unwrap().query_one(sql, [], |row| row.get(0)).unwrap()
}

fn names(project: &Project, folder: &str) -> Vec<String> {
    fs::read_dir(project.path(folder)).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_backup_of_a_running_campaign_resumes_and_overwrites_nothing() {
    let project = Project::with(&[("precious", "notes")]);
    fs::create_dir(project.path("copy")).unwrap();
    project.refuses(1, "backup copy/workspace.sqlite", "no workspace");
    let fuzzer = Fuzzer::start(&project);
    let samples = eventually(|| Some(project.list("corpus list").len()).filter(|&samples| samples > 0));
    project.json("backup copy/workspace.sqlite");
    project.refuses(1, "backup precious", "exists already");
    project.refuses(1, "backup absent/file", "No such file");
    project.refuses(1, "corpus distill", "pause it first");
    fuzzer.end_with(Signal::INT).unwrap();

    assert_eq!(fs::read_to_string(project.path("precious")).unwrap(), "notes");
    assert_eq!(names(&project, "copy"), ["workspace.sqlite"]);
    assert_eq!(ask(&project, "copy/workspace.sqlite", "PRAGMA integrity_check"), "ok");
    assert!(project.json("--workspace copy fuzz --jobs 1 --executions 1")["corpus"].as_u64() >= Some(samples as u64));
}

#[test]
fn distilling_keeps_the_coverage_and_all_that_a_user_cares_for() {
    let plan = "[[rule]]\nat = 'body[0]'\nweight = 2";
    let project = Project::with(&[("in/idle.js", "0;"), ("in/crash.js", SELF_TEST), ("plan.toml", plan)]);
    project.refuses(1, "corpus distill", "no campaign");
    project.json("corpus import in");
    let fuzzed = project.json("fuzz --jobs 1 --seed 1 --executions 800");
    let ids = || project.list("corpus list").iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect::<Vec<_>>();

    // A clone shows which samples would go.
    project.json("campaign clone trial");
    project.json("--campaign trial corpus distill");
    let (before, left) = (ids(), project.text("--campaign trial corpus list"));
    let doomed: Vec<_> = before.iter().filter(|id| !left.contains(*id)).collect();
    project.json(&format!("plan set {} plan.toml", doomed[0]));
    project.json(&format!("corpus set {} --add-tag mine", doomed[1]));
    assert!(project.json("corpus distill --dry-run")["dropped"].as_u64() > Some(0));
    assert_eq!(ids(), before);

    let (distilled, after) = (project.json("corpus distill"), ids());
    assert!(after.len() < before.len() && distilled["kept"] == after.len(), "{distilled}");
    assert!([&before[0], &before[1], doomed[0], doomed[1]].iter().all(|id| after.contains(id)));
    assert!(distilled["edges"].as_u64() >= fuzzed["edges"].as_u64(), "{distilled}");
    assert_eq!(project.json("coverage")["reached"], distilled["edges"]);
    project.list(&format!("corpus lineage {}", after.last().unwrap()));
    let needless = "SELECT count(*) || '' FROM samples WHERE campaign = 'default' AND superseded_by NOT NULL
                    AND id NOT IN (SELECT parent FROM samples WHERE campaign = 'default' AND parent NOT NULL)";
    assert_eq!(ask(&project, ".espalier/workspace.sqlite", needless), "0");
    assert!(project.json("fuzz --jobs 1 --executions 1")["edges"].as_u64() >= distilled["edges"].as_u64());
}

#[test]
#[ignore = "needs root, to mount a small file system"]
fn a_full_disk_stops_a_campaign_and_it_resumes() {
    let script = r#"
        mkdir disk; mount -t tmpfs -o size=32m tmpfs disk
        step() { name=$1; shift; "$0" --json --workspace disk/workspace "$@" >$name.json 2>$name.log; echo $? >$name; }
        step first fuzz --jobs 1 --executions 100
        cat /dev/zero >disk/filler
        step full fuzz --jobs 1 --time 3m
        truncate -s -600K disk/filler
        step filling fuzz --jobs 1 --time 3m
        cat /dev/zero >>disk/filler
        step backup backup disk/backup
        ls -A disk >left
        rm disk/filler
        step resumed fuzz --jobs 1 --executions 1
        cp -r disk/workspace .espalier"#;
    let project = Project::with(&[]);
    let mut unshare = Command::new("unshare");
    unshare.args(["--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_espalier")]).current_dir(project.path(""));
    run(unshare.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")));

    let read = |name: &str| fs::read_to_string(project.path(name)).unwrap();
    let result = |name: &str, status: &str| {
        assert_eq!(read(name).trim(), status, "{name}: {}", read(&format!("{name}.log")));
        serde_json::from_str::<Value>(&read(&format!("{name}.json"))).unwrap()
    };
    for name in ["full", "filling", "backup"] {
        assert!(result(name, "1")["error"].as_str().unwrap().contains("disk is full"), "{}", result(name, "1"));
    }
    assert!(read("filling.log").contains("Fuzzing quickjs"));
    assert_eq!(read("left"), "filler\nworkspace\n");
    assert!(result("resumed", "0")["edges"].as_u64() >= result("first", "0")["edges"].as_u64());
    assert_eq!(ask(&project, ".espalier/workspace.sqlite", "PRAGMA integrity_check"), "ok");
}
