//! A server's campaigns while nobody looks.

use espalier_quickjs::EXECUTABLE;
use serde_json::{Value, json};

use super::{CAMPAIGN, Server};
use crate::project::{Project, SELF_TEST};

#[test]
fn a_served_campaign_follows_a_link_to_a_new_build_and_is_distilled_when_paused() {
    let project = Project::with(&[]);
    project.install("on-finding", b"#!/bin/sh\necho $ESPALIER_CAMPAIGN >>calls\n");
    project.install("builds/1", EXECUTABLE);
    project.install("builds/2", &[EXECUTABLE, b"another build"].concat());
    let link = |build| {
        std::os::unix::fs::symlink(project.path(build), project.path("next")).unwrap();
        std::fs::rename(project.path("next"), project.path("latest")).unwrap();
    };
    link("builds/1");
    project.json("engine add mine --reprl latest");
    let server = Server::start(&project, "serve --on-finding ./on-finding", "");
    let (client, path) = (&server.client, |part: &str| format!("{CAMPAIGN}/{part}"));
    client.ok("POST", "/campaigns", json!({ "name": "default", "engine": "mine" }));
    client.upload(SELF_TEST);
    client.ok("POST", &path("start"), Value::Null);
    assert_eq!(project.await_lines("calls", 1)[0], "default");

    link("builds/2");
    let finding = path(&format!("findings/{}", client.get(&path("findings"))["items"][0]["id"].as_str().unwrap()));
    client.wait_for(&finding, |finding| finding["rechecks"][0]["result"] == "occurs");
    client.refused("POST", &path("distill"), json!({}), 409, "pause it first");
    client.ok("POST", &path("pause"), Value::Null);
    assert_eq!(client.ok("POST", &path("distill"), json!({}))["kept"], client.get(&path("samples"))["total"]);
    server.stop();
}
