//! Keys, roles, and what stays closed.

use serde_json::{Value, json};

use super::{CAMPAIGN, Server, assert_problem};
use crate::project::SELF_TEST;

#[test]
fn every_route_refuses_a_missing_a_revoked_and_a_too_narrow_key() {
    let (_project, server) = Server::fresh("");
    let admin = &server.client;
    let (revoked, id) = admin.issue(json!({ "role": "admin" }));
    admin.ok("DELETE", &format!("/keys/{id}"), Value::Null);
    let (elsewhere, _) = admin.issue(json!({ "role": "admin", "campaigns": ["other"] }));
    let all = admin.get("/me")["capabilities"].as_array().unwrap().clone();
    let lacking = |lacked: &Value| {
        let is_kept = |it: &&Value| *it != lacked && (*it != "triage" || lacked != "findings");
        let kept: Vec<_> = all.iter().filter(is_kept).collect();
        (lacked.clone(), admin.issue(json!({ "role": "admin", "capabilities": kept })).0)
    };
    let narrow: Vec<_> = all.iter().map(lacking).collect();

    let (document, mut for_any_key) = (admin.get("/openapi.json"), Vec::new());
    let logged = admin.get("/activity")["total"].clone();
    for (template, methods) in document["paths"].as_object().unwrap() {
        let fill = |part| {
            if part == "{campaign}" {
                "default"
            } else if str::starts_with(part, '{') {
                "1"
            } else {
                part
            }
        };
        let path = template.split('/').map(fill).collect::<Vec<_>>().join("/");
        for (method, operation) in methods.as_object().unwrap() {
            let check = |client: &super::Client, status, cause: &str| {
                let response = client.send(&method.to_uppercase(), &path, &[], b"");
                assert_problem(response, status, cause, &format!("{method} {path}"));
            };
            check(&admin.with_key(""), 401, "send a key");
            check(&admin.with_key("esp_00"), 401, "not known");
            check(&revoked, 401, "revoked");
            match narrow.iter().find(|(lacked, _)| *lacked == operation["x-capability"]) {
                Some((lacked, client)) => check(client, 403, &format!("capability `{}`", lacked.as_str().unwrap())),
                None => for_any_key.push(operation["operationId"].clone()),
            }
            if template.contains("{campaign}") {
                check(&elsewhere, 403, "other campaigns");
            }
        }
    }
    assert_eq!(for_any_key, ["get_me", "get_openapi", "log_tool_call"]);
    assert_problem(revoked.send("POST", "/mcp", &[], b"{}"), 401, "revoked", "/mcp");
    assert_eq!(admin.get("/activity")["total"], logged);
    assert_eq!(elsewhere.get("/campaigns")["total"], 0);
    assert!(!elsewhere.send("GET", "/metrics", &[], b"").body_mut().read_to_string().unwrap().contains("default"));
}

#[test]
fn a_key_issues_and_revokes_only_what_it_covers() {
    let (project, server) = Server::fresh("");
    let admin = &server.client;
    let (wide, wide_id) = admin.issue(json!({ "user": "researcher", "role": "researcher" }));
    let (narrow, narrow_id) = wide.issue(json!({ "role": "viewer", "campaigns": ["default"] }));
    for (client, grant, status, cause) in [
        (&wide, json!({ "role": "admin" }), 403, "that this one lacks"),
        (&wide, json!({ "user": "bo", "role": "viewer" }), 403, "other users"),
        (&wide, json!({ "role": "agent", "capabilities": ["review"] }), 422, "`agent` cannot have `review`"),
        (&wide, json!({ "role": "researcher", "capabilities": ["triage"] }), 422, "only with `findings`"),
        (&narrow, json!({ "role": "viewer" }), 403, "that this one lacks"),
        (&narrow, json!({ "role": "viewer", "campaigns": ["default", "other"] }), 403, "that this one lacks"),
        (&narrow, json!({ "role": "agent", "campaigns": ["default"] }), 403, "that this one lacks"),
    ] {
        client.refused("POST", "/keys", grant, status, cause);
    }
    narrow.refused("DELETE", &format!("/keys/{wide_id}"), Value::Null, 403, "more than itself");
    wide.refused("DELETE", "/keys/1", Value::Null, 404, "no key 1");
    assert_eq!((&wide.get("/keys")["total"], &admin.get("/keys")["total"]), (&json!(2), &json!(3)));

    project.json(&format!("key revoke {narrow_id}"));
    narrow.refused("GET", "/me", Value::Null, 401, "revoked");
    let agent = admin.with_key(project.text("key create bo --role agent --with steer --without findings").trim());
    assert_eq!(agent.get("/me")["capabilities"], json!(["read", "run", "curate", "experiment", "propose", "steer"]));
    assert!(project.text("key list").contains("agent +steer -findings"));

    // No secret is stored, even one that is pasted into a request.
    admin.ok("POST", "/keys", json!({ "role": "viewer", "name": format!("in place of {}", wide.key) }));
    for file in std::fs::read_dir(project.path(".espalier")).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        assert!([admin, &wide, &agent].iter().all(|client| !text.contains(&client.key)));
    }
}

#[test]
fn findings_do_not_reach_a_key_without_that_capability() {
    let (_project, server) = Server::fresh("");
    let admin = &server.client;
    let crashing = format!("const undisclosed = 1; {SELF_TEST}");
    admin.upload("let harmless = 1;");
    admin.upload(&format!("const first = 1; {SELF_TEST}"));
    let sample = admin.upload(&crashing);
    let finding = admin.get(&format!("{CAMPAIGN}/findings"))["items"][0]["id"].as_str().unwrap().to_owned();
    admin.ok("POST", &format!("{CAMPAIGN}/findings/{finding}/notes"), json!({ "text": "undisclosed" }));
    admin.ok("POST", &format!("{CAMPAIGN}/clone"), json!({ "name": "copy" }));
    let id = sample.rsplit('/').next().unwrap();
    let change = json!({ "plan": { "sample": id, "plan": "[[rule]]\nat = 'body[0]'\nweight = 5" } });
    admin.ok("POST", &format!("{CAMPAIGN}/proposals"), json!({ "change": change, "reason": "undisclosed" }));
    assert!(admin.get("/activity").to_string().contains("undisclosed"));

    let (blind, _) = admin.issue(json!({ "role": "researcher", "capabilities": ["read", "run", "curate"] }));
    for suffix in ["", "/lineage", "/plan", "/places"] {
        blind.refused("GET", &format!("{sample}{suffix}"), Value::Null, 404, "no sample");
    }
    blind.refused("GET", &format!("{CAMPAIGN}/proposals/1"), Value::Null, 404, "no proposal");
    assert_eq!(blind.get(&format!("{CAMPAIGN}/proposals"))["total"], 0);
    let exported = blind.get(&format!("{CAMPAIGN}/export"));
    assert!(exported["total"] == 1 && exported["items"][0]["text"] == "let harmless = 1;\n", "{exported}");
    blind.refused("POST", &format!("{CAMPAIGN}/preview"), json!({ "sample": { "stored": id } }), 404, "no sample");
    for campaign in [CAMPAIGN, "/campaigns/copy"] {
        assert_eq!(blind.get(&format!("{campaign}/samples"))["total"], 1);
        assert_eq!(blind.get(&format!("{campaign}/samples?text=undisclosed"))["total"], 0);
    }
    let probe = json!({ "samples": { "matches": { "text": "undisclosed" } }, "priority": "low" });
    assert_eq!(blind.ok("PATCH", &format!("{CAMPAIGN}/samples"), probe)["adjusted"], 0);
    let activity = blind.get("/activity").to_string();
    assert!(activity.contains("upload_samples") && !activity.contains("undisclosed") && !activity.contains(&finding));
}

#[test]
fn a_key_gives_an_engine_only_listed_flags() {
    let (project, server) = Server::fresh("");
    let admin = &server.client;
    let file = |text: &str| json!({ "apply": { "name": "c", "text": text } });
    let (always, drawn) = ("execution.flags = ['--own']", "execution.optional_flags = { '--own' = 0.5 }");
    project.write("own.toml", always);
    project.json("preset save owners --from own.toml --description flags --author me");
    let cases = [
        ("POST", "/playground/run", json!({ "source": "1", "flags": ["--own"] })),
        ("POST", "/playground/run", json!({ "source": "1", "flags": ["!--reprl"] })),
        ("PATCH", "/config", json!({ "edit": file(always), "base_revision": 0 })),
        ("PATCH", "/config", json!({ "edit": file(drawn), "base_revision": 0 })),
        ("PATCH", "/config", json!({ "edit": { "set": [["execution.flags", "['--own']"]] }, "base_revision": 0 })),
        ("PATCH", "/config", json!({ "edit": { "preset": "owners" }, "base_revision": 0 })),
        ("POST", "/preview", json!({ "edit": file(always), "sample": { "file": { "name": "a", "text": "1" } } })),
    ];
    for (method, path, body) in cases {
        admin.refused(method, &format!("{CAMPAIGN}{path}"), body, 403, "does not list the flag");
    }
    admin.refused("PUT", "/presets/mine", json!({ "config": drawn, "description": "d" }), 403, "does not list");
    admin.refused("POST", "/campaigns", json!({ "name": "new", "preset": "owners" }), 403, "does not list");
    let run = format!("{CAMPAIGN}/playground/run");
    admin.refused("POST", &run, json!({ "source": "1", "unconfined": true }), 400, "unknown field `unconfined`");
    admin.refused("POST", &run, json!({ "source": "1", "engine": "/bin/true" }), 422, "there is no engine");
    let crash = admin.ok("POST", &run, json!({ "source": format!("// Flags: --own\n{SELF_TEST}") }));
    assert_eq!(crash["findings"][0]["flags"], json!([]));
    admin.upload(&format!("// Flags: --own\n{SELF_TEST}"));
    let uploaded = admin.get(&format!("{CAMPAIGN}/findings/{}", crash["findings"][0]["id"].as_str().unwrap()));
    assert_eq!(uploaded["flags"], json!([]));
    let experiment = json!({ "candidate": file(always), "seconds": 1 });
    admin.refused("POST", &format!("{CAMPAIGN}/experiments"), experiment, 403, "does not list");
    let proposal = json!({ "change": { "config": { "edit": file(drawn) } }, "reason": "flags" });
    admin.refused("POST", &format!("{CAMPAIGN}/proposals"), proposal, 403, "does not list");

    // What the owner has put in force does not stand in the way of other changes.
    project.json("config apply own.toml");
    let edit = json!({ "edit": { "set": [["nodes.Loop.weight", "2"]] }, "base_revision": 1 });
    assert_eq!(admin.ok("PATCH", &format!("{CAMPAIGN}/config"), edit)["revision"], 2);
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let (_project, server) = Server::fresh("--public-url https://Fuzz.test:443");
    for (headers, status) in [
        ("Host: localhost:1", 200),
        ("Host: [::1]", 200),
        ("Host: 127.0.0.1:1\r\nOrigin: http://127.0.0.1:1", 200),
        ("Host: fuzz.test\r\nOrigin: https://fuzz.test", 200),
        ("Host: 127.0.0.1:1\r\nOrigin: https://fuzz.test", 200),
        ("Host: other.test", 403),
        ("Host: localhost.other.test", 403),
        ("Host: 127.0.0.1:1\r\nOrigin: http://127.0.0.1:2", 403),
        ("Host: localhost\r\nOrigin: null", 403),
        ("Accept: */*", 403),
    ] {
        assert_eq!(server.client.raw(&format!("GET /api/v1/me HTTP/1.1\r\n{headers}")).1, status, "{headers}");
    }
    assert_eq!(server.client.raw("GET / HTTP/1.1\r\nHost: other.test").1, 403);
    let response = server.client.call("GET", "/me", Value::Null);
    assert_eq!(response.headers()["x-content-type-options"], "nosniff");
    assert_eq!(response.headers()["content-security-policy"], "default-src 'none'; frame-ancestors 'none'");
}
