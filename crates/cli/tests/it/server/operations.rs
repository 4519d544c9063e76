//! A researcher's work, through REST.

use serde_json::{Value, json};

use super::{CAMPAIGN, Server};
use crate::project::{Project, SELF_TEST};

#[test]
fn two_editors_cannot_overwrite_each_other() {
    let (_project, server) = Server::fresh("");
    let client = &server.client;
    let sample = client.upload("let a = 1; a++;");
    let places = client.get(&format!("{sample}/places?offset=1&limit=1"));
    assert!(places["total"] == 8 && places["items"][0]["path"] == "body[0]", "{places}");
    client.upload(SELF_TEST);
    let finding = client.get(&format!("{CAMPAIGN}/findings"))["items"][0]["id"].as_str().unwrap().to_owned();
    client.ok("PUT", "/presets/mine", json!({ "config": "", "description": "empty" }));
    client.refused("PUT", "/presets/mine", json!({ "config": "", "description": "other" }), 409, "`version`");

    // Both editors have read the same version, and the second is too late. The answer's version is the new one.
    for (path, mut change) in [
        (format!("{sample}/plan"), json!({ "plan": "[[rule]]\nat = 'body[0]'\nlock = 'subtree'\nweight = 2" })),
        ("/presets/mine".to_owned(), json!({ "config": "nodes.Loop.weight = 3", "description": "loops" })),
        (format!("{CAMPAIGN}/goal"), json!({ "text": "Proxies" })),
        (format!("{CAMPAIGN}/targets"), json!({ "targets": [{ "region": "function:lre_exec" }] })),
    ] {
        change["version"] = client.get(&path)["version"].clone();
        let changed = client.ok("PUT", &path, change.clone());
        client.refused("PUT", &path, change, 409, "");
        assert_eq!(client.get(&path)["version"], changed["version"], "{path}");
    }
    let status = json!({ "status": "confirmed", "previous": "new" });
    let edit = json!({ "edit": { "preset": "mine" }, "base_revision": 0 });
    for (method, path, change) in
        [("PUT", format!("/findings/{finding}/status"), status), ("PATCH", "/config".into(), edit)]
    {
        client.ok(method, &format!("{CAMPAIGN}{path}"), change.clone());
        client.refused(method, &format!("{CAMPAIGN}{path}"), change, 409, "read it and try again");
    }
}

#[test]
fn a_preview_is_the_command_lines_and_changes_nothing() {
    let (project, server) = Server::fresh("");
    let client = &server.client;
    project.write("classes.toml", "nodes.ClassDeclaration.weight = 50");
    let edit = json!({ "set": [["nodes.ClassDeclaration.weight", "50"]] });
    let preview = client.ok("POST", &format!("{CAMPAIGN}/preview"), json!({ "edit": edit, "count": 3, "seed": 1 }));
    assert_eq!(preview["programs"], project.json("preview --config classes.toml --count 3 --seed 1"));
    let draft = client.ok("POST", &format!("{CAMPAIGN}/config/draft"), json!({ "edit": edit }));
    assert_eq!(draft["changes"], json!([{ "key": "nodes.ClassDeclaration.weight", "before": null, "after": "50" }]));
    assert_eq!(client.get(&format!("{CAMPAIGN}/config"))["revision"], 0);
}

#[test]
fn each_change_is_logged_with_who_made_it() {
    let (project, server) = Server::fresh("");
    let (researcher, id) = server.client.issue(json!({ "user": "researcher", "role": "researcher" }));
    researcher.upload(&format!("let long = '{}';", "a".repeat(100_000)));
    researcher.ok("POST", &format!("{CAMPAIGN}/preview"), json!({ "count": 1 }));
    researcher.refused("PUT", &format!("{CAMPAIGN}/goal"), json!({ "text": "", "version": 7 }), 409, "");
    project.json("corpus search --count");
    project.json("corpus search --add-tag all");
    project.json("config set nodes.Loop.weight 2");

    let page = researcher.get("/activity?campaign=default&limit=2");
    assert_eq!((&page["total"], &page["next_offset"]), (&json!(3), &json!(2)), "{page}");
    assert!(page["items"][0]["operation"] == "config set" && page["items"][0]["key"].is_null());
    let last = researcher.get("/activity?campaign=default&offset=2");
    let upload = &last["items"][0];
    assert!(
        upload["user"] == "researcher" && upload["key"] == id && upload["operation"] == "upload_samples",
        "{upload}"
    );
    assert!(last["next_offset"].is_null() && last.to_string().len() < 1000);
    assert_eq!(project.json("activity --user researcher"), last["items"]);
}

#[test]
fn coverage_is_shown_in_the_engines_source_without_the_servers_paths() {
    let project = Project::with(&[("regexp.js", "/a+b/.exec('aab');"), ("crash.js", SELF_TEST)]);
    project.json(&format!("corpus import {} crash.js", project.path("regexp.js").display()));
    project.json("fuzz --executions 50 --jobs 1 --seed 1");
    project.write("src/libregexp.c", "owner's line\n".repeat(10_000));
    let server = Server::start(&project, "serve --source src", "");
    let get = |path: &str| {
        let answer = server.client.get(&format!("{CAMPAIGN}{path}"));
        assert!(!answer.to_string().contains(project.path("").to_str().unwrap()), "{path}: {answer}");
        answer
    };
    assert_eq!(get("/coverage?by=file&limit=30"), project.json("coverage --by file"));
    let annotated = get("/coverage/source?region=file:libregexp.c");
    assert!(annotated[0]["file"] == "quickjs/libregexp.c" && annotated[0]["lines"][0]["text"] == "owner's line");
    assert!(get("/coverage/source?region=function:js_regexp_exec").to_string().contains("js_regexp_exec("));

    let id = get("/samples?origin=imported&text=aab")["items"][0]["id"].clone();
    let reaching = get("/coverage/samples?region=function:lre_exec");
    assert!(reaching["samples"].as_array().unwrap().iter().any(|sample| sample["id"] == id), "{reaching}");
    assert_eq!(get(&format!("/samples/{}", id.as_str().unwrap()))["imported_from"], "regexp.js");
    let finding = get("/findings")["items"][0]["id"].as_str().unwrap().to_owned();
    assert!(get(&format!("/findings/{finding}/report"))["markdown"].as_str().unwrap().contains("FUZZILLI_CRASH"));
}

#[test]
fn a_campaign_comes_back_after_a_restart() {
    let (project, server) = Server::fresh("--cores 1");
    let (key, executions) = (server.client.key.clone(), |it: &Value| it["figures"]["executions"].as_u64().unwrap());
    server.client.ok("POST", &format!("{CAMPAIGN}/start"), Value::Null);
    server.client.wait_for(CAMPAIGN, |status| executions(status) > 0);
    server.stop();
    let before = executions(&project.json("campaign show"));

    let server = Server::start(&project, "serve", &key);
    assert_eq!(server.client.key, key, "only the first start issues a key");
    server.client.wait_for(CAMPAIGN, |status| status["state"] == "running" && executions(status) > before);
    let metrics = server.client.send("GET", "/metrics", &[], b"").body_mut().read_to_string().unwrap();
    assert!(metrics.contains("espalier_running_jobs{campaign=\"default\"} 1\n"), "{metrics}");
    assert!(metrics.contains("espalier_executions_total{campaign=\"default\"} "), "{metrics}");
}

#[test]
fn a_local_run_is_served_and_can_be_paused() {
    let project = Project::with(&[]);
    let server = Server::start(&project, "fuzz --serve --jobs 1 --time 3m", "");
    server.client.wait_for("/campaigns", |page| page["items"][0]["state"] == "running");
    assert_eq!(server.client.ok("POST", &format!("{CAMPAIGN}/pause"), Value::Null)["state"], "paused");
    assert_eq!(server.client.get(CAMPAIGN)["state"], "paused");
    server.stop();
    project.refuses(2, "fuzz --listen 127.0.0.1:0", "--serve");
}
