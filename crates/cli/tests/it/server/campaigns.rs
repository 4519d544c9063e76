//! Several campaigns and experiments on one server.

use serde_json::{Value, json};

use super::{CAMPAIGN, Client, Server};
use crate::project::{Fuzzer, SELF_TEST};

const NONE: Value = Value::Null;

fn wait_for_state(client: &Client, path: &str, state: &str) -> Value {
    client.wait_for(path, |status| status["state"] == state)
}

/// Uploads a program that most mutations of its conditions make crash, and has most time spent on it.
fn upload_near_crash(client: &Client) -> String {
    let sample = client.upload(&format!("if (false) {SELF_TEST}\n").repeat(4));
    let id = sample.rsplit('/').next().unwrap().to_owned();
    client.ok("PATCH", &format!("{CAMPAIGN}/samples"), json!({ "samples": { "ids": [id] }, "share": 0.9 }));
    id
}

#[test]
fn campaigns_run_side_by_side_within_the_budget() {
    let (_project, server) = Server::fresh("--cores 2");
    let client = &server.client;
    for name in ["second", "third"] {
        client.ok("POST", &format!("{CAMPAIGN}/clone"), json!({ "name": name }));
    }
    for path in [CAMPAIGN, "/campaigns/second"] {
        client.ok("POST", &format!("{path}/start"), NONE);
    }
    for path in [CAMPAIGN, "/campaigns/second"] {
        client.wait_for(path, |status| status["state"] == "running" && status["figures"]["speed"].as_f64() > Some(0.0));
    }
    client.refused("POST", "/campaigns/third/start", NONE, 409, "0 are free");
    client.refused("PATCH", CAMPAIGN, json!({ "jobs": 2 }), 409, "1 are free");

    assert_eq!(client.ok("POST", "/campaigns/second/archive", NONE)["state"], "archived");
    client.refused("POST", "/campaigns/second/start", NONE, 409, "archived");
    assert_eq!(client.ok("PATCH", CAMPAIGN, json!({ "jobs": 2 }))["jobs"], 2);
    assert_eq!(client.get("/cores"), json!({ "budget": 2, "used": 2 }));
    assert_eq!(client.ok("POST", &format!("{CAMPAIGN}/pause"), NONE)["state"], "paused");
    assert_eq!(client.get("/cores")["used"], 0);
}

#[test]
fn a_campaign_that_stops_says_why() {
    let (project, server) = Server::fresh("--cores 2");
    let client = server.client.clone();
    client.ok("PATCH", CAMPAIGN, json!({ "oracles": ["jit"] }));
    client.ok("POST", &format!("{CAMPAIGN}/start"), NONE);
    assert!(wait_for_state(&client, CAMPAIGN, "failed")["failure"].as_str().unwrap().contains("jit oracle"));
    let (viewer, _) = client.issue(json!({ "role": "viewer" }));
    assert!(viewer.get(CAMPAIGN)["failure"].as_str().unwrap().contains("`manage`"));

    client.ok("PATCH", CAMPAIGN, json!({ "oracles": [], "jobs": 2 }));
    assert_eq!(client.ok("POST", &format!("{CAMPAIGN}/start"), NONE)["failure"], NONE);
    wait_for_state(&client, CAMPAIGN, "running");
    drop(server);
    let smaller = Server::start(&project, "serve --cores 1", &client.key);
    assert!(wait_for_state(&smaller.client, CAMPAIGN, "failed")["failure"].as_str().unwrap().contains("needs 2"));
}

#[test]
fn the_run_of_another_process_is_watched_and_left_alone() {
    let (project, server) = Server::fresh("");
    let client = &server.client;
    let id = upload_near_crash(client);
    let fuzzer = Fuzzer::start(&project);
    assert_eq!(client.get(CAMPAIGN)["state"], "external");
    for order in ["start", "pause", "archive"] {
        client.refused("POST", &format!("{CAMPAIGN}/{order}"), NONE, 409, "another process");
    }

    let observer = format!("{CAMPAIGN}/observer?parent={id}&limit=500");
    let crash = |timeline: &Value| {
        timeline["steps"].as_array().unwrap().iter().find(|step| step["outcome"] == "crashed").cloned()
    };
    assert_ne!(crash(&client.wait_for(&observer, |timeline| crash(timeline).is_some())).unwrap()["diff"], "");
    let (viewer, _) = client.issue(json!({ "role": "viewer" }));
    let withheld = crash(&viewer.get(&observer)).unwrap();
    assert_eq!((&withheld["diff"], &withheld["mutations"]), (&json!(""), &json!([])));
    assert_eq!(viewer.get(&format!("{CAMPAIGN}/related?sample={id}&by=ancestor"))["findings"], json!([]));
    assert_ne!(client.get(&format!("{CAMPAIGN}/related?sample={id}&by=ancestor"))["findings"], json!([]));
    drop(fuzzer);
    wait_for_state(client, CAMPAIGN, "paused");
}

#[test]
fn what_an_experiment_finds_is_kept() {
    let (_project, server) = Server::fresh("--cores 2");
    let client = &server.client;
    upload_near_crash(client);
    let (experiments, first) = (format!("{CAMPAIGN}/experiments"), format!("{CAMPAIGN}/experiments/1"));
    let request = json!({ "candidate": { "set": [["nodes.IfStatement.weight", "5"]] }, "seconds": 600 });
    assert_eq!(client.ok("POST", &experiments, request.clone())["state"], "running");
    client.refused("POST", &experiments, request, 409, "0 are free");

    client.wait_for(&first, |experiment| experiment["candidate"]["new_findings"] != json!([]));
    let stopped = client.ok("POST", &format!("{first}/stop"), NONE);
    assert_eq!((&stopped["state"], &client.get("/cores")["used"]), (&json!("stopped"), &json!(0)));
    for id in stopped["candidate"]["new_findings"].as_array().unwrap() {
        let finding = client.get(&format!("{CAMPAIGN}/findings/{}", id.as_str().unwrap()));
        finding["sample"].as_str().map(|sample| client.get(&format!("{CAMPAIGN}/samples/{sample}")));
    }
    assert_eq!(
        (&client.get(&experiments)["total"], &client.get(&format!("{CAMPAIGN}/samples"))["total"]),
        (&json!(1), &json!(1))
    );
}

#[test]
fn a_stale_goal_or_list_of_targets_is_refused() {
    let (_project, server) = Server::fresh("");
    let changes = [
        ("goal", json!({ "text": "closures", "version": 0 })),
        ("targets", json!({ "targets": [{ "region": "function:lre_exec" }], "version": 0 })),
    ];
    for (what, change) in changes {
        assert_eq!(server.client.ok("PUT", &format!("{CAMPAIGN}/{what}"), change.clone())["version"], 1);
        server.client.refused("PUT", &format!("{CAMPAIGN}/{what}"), change, 409, "from version 0 to 1");
    }
}
