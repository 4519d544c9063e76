//! Requests that are malformed, too large or too deep.

use serde_json::{Value, json};

use super::{CAMPAIGN, Server, assert_problem};

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let (_project, server) = Server::fresh("");
    let client = &server.client;
    let (deep, huge) = (format!(r#"{{"source":{}"#, "[".repeat(100_000)), " ".repeat(17 << 20));
    for (body, status, cause) in [
        (&b"{"[..], 400, "line 1 column 1"),
        (b"[]", 400, "not a JSON object"),
        (b"{\"source\": \"\xff\"}", 400, "unicode"),
        (deep.as_bytes(), 400, "recursion limit"),
        (huge.as_bytes(), 413, "16 MiB"),
        (b"", 400, "missing field `source`"),
    ] {
        assert_problem(client.send("POST", "/api/v1/syntax/print", &[], body), status, cause, cause);
    }
    let announced = "POST /api/v1/syntax/print HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999";
    assert_eq!(client.raw(announced).1, 413);

    let in_campaign = [
        ("GET", "/samples?limit=1001", Value::Null, 422, "limit is at most 1000"),
        ("GET", "/samples?limit=many", Value::Null, 400, "expected u32"),
        ("GET", "/samples?limit=1&limit=2", Value::Null, 400, "`limit` is given twice"),
        ("GET", "/samples?campaign=other", Value::Null, 400, "`campaign` is given twice"),
        ("GET", "/samples?selecter=Loop", Value::Null, 400, "the nearest is `selector`"),
        ("GET", "/samples?selector=Lop", Value::Null, 422, "Loop"),
        ("GET", "/samples/%FF", Value::Null, 400, "UTF-8"),
        ("GET", "/samples/ffff", Value::Null, 404, "no sample"),
        ("GET", "/coverage?within=nowhere", Value::Null, 400, "function:GLOB"),
        ("GET", "/nothing", Value::Null, 404, "no such route"),
        ("DELETE", "/config", Value::Null, 405, "does not take DELETE"),
        ("POST", "/preview", json!({ "campaign": "other" }), 400, "`campaign` is given twice"),
        ("POST", "/preview", json!({ "count": 201 }), 422, "count is at most 200"),
        ("POST", "/preview", json!({ "count": -1 }), 400, "count: invalid value"),
        ("POST", "/playground/run", json!({ "source": "", "timeout_ms": 10_001 }), 422, "at most 10000"),
        ("POST", "/playground/run", json!({ "source": " ".repeat(9 << 20) }), 400, "8 MiB"),
        ("POST", "/config/draft", json!({ "edit": { "unset": vec!["name"; 501] } }), 422, "at most 500"),
        ("POST", "/config/draft", json!({ "edit": { "set": [["nodes.Lop.weight", "1"]] } }), 422, "Loop"),
    ];
    for (method, path, body, status, cause) in in_campaign {
        client.refused(method, &format!("{CAMPAIGN}{path}"), body, status, cause);
    }
    client.refused("GET", "/campaigns/none/config", Value::Null, 404, "no campaign `none`");
    client.refused("POST", "/syntax/ast", json!({ "source": "(".repeat(100_000) }), 422, "nest");
}

#[test]
fn text_is_read_as_it_was_saved_and_stays_text() {
    let (project, server) = Server::fresh("");
    let client = &server.client;
    let body = format!("\u{feff}{}", json!({ "source": "\u{feff}let a =\r\n1" }));
    let printed: Value =
        client.send("POST", "/api/v1/syntax/print", &[], body.as_bytes()).body_mut().read_json().unwrap();
    assert_eq!(printed["source"], "let a = 1;\n");
    // Deeper than an ordinary thread's stack allows.
    client.ok("POST", "/syntax/print", json!({ "source": format!("1{}", "+1".repeat(9000)) }));

    let name = "<script>\u{1b}[2J";
    assert_eq!(client.ok("POST", "/keys", json!({ "role": "viewer", "name": name }))["name"], name);
    for command in ["key list", "activity"] {
        assert!(project.text(command).contains(r"<script>\u001b[2J"), "{command}");
    }
}

#[test]
fn an_upload_includes_only_what_came_with_it() {
    let (project, server) = Server::fresh("");
    project.write("private.js", "let secret = 1;");
    let loading = |name: &str, loaded: &str| json!({ "name": name, "text": format!("load({loaded:?}); helper();") });
    let files = json!([
        loading("suite/test.js", "test/mjsunit/helper.js"),
        { "name": "helper.js", "text": "function helper() {}" },
        loading("relative.js", "private.js"),
        loading("../absolute.js", project.path("private.js").to_str().unwrap()),
        { "name": "broken.js", "text": "let = ;" },
    ]);
    let imported = server.client.ok("POST", &format!("{CAMPAIGN}/samples"), json!({ "files": files }));
    assert!(imported["imported"] == 1 && imported["helpers"] == 1 && imported["failed"] == json!([]), "{imported}");
    let causes: Vec<_> = imported["skipped"].as_array().unwrap().iter().map(|it| it["cause"].clone()).collect();
    assert_eq!(causes, ["include not found", "include not found", "does not parse"]);
    assert!(!project.path("helper.js").exists() && !project.path("../absolute.js").exists());
}
