//! A served campaign's workers.

use serde_json::{Value, json};

use super::{CAMPAIGN, Server};
use crate::fleet::{Nats, worker};
use crate::project::Project;

#[test]
fn each_campaign_has_its_workers_and_a_pause_stops_them() {
    let project = Project::with(&[]);
    let nats = Nats::start(&project, "");
    let server = Server::start(&project, &format!("serve --jobs 0 --nats {}", nats.address), "");
    let client = &server.client;
    let workers = [("a", "default"), ("b", "v8.main")].map(|(name, campaign)| {
        client.ok("POST", "/campaigns", json!({ "name": campaign }));
        client.ok("POST", &format!("/campaigns/{campaign}/start"), Value::Null);
        let process = worker(&project, name, &format!("{} --campaign {campaign}", nats.address));
        let listed =
            client.wait_for(&format!("/campaigns/{campaign}/workers"), |it| it["items"][0]["state"] == "fuzzing");
        assert!(listed["total"] == 1 && listed["items"][0]["name"] == name, "{listed}");
        process
    });
    client.ok("POST", "/campaigns/v8.main/pause", Value::Null);
    workers[1].wait_for("revision 0\nv8.main: waiting; the campaign is not running");

    client.wait_for(CAMPAIGN, |it| it["jobs"] == 0 && it["figures"]["edges"].as_u64() > Some(0));
    client.wait_for(&format!("{CAMPAIGN}/observer"), |it| it["steps"][0]["worker"] == "a");
    let metrics = client.send("GET", "/metrics", &[], b"").body_mut().read_to_string().unwrap();
    assert!(metrics.contains("espalier_fuzzing_workers{campaign=\"default\"} 1\n"), "{metrics}");

    client.ok("POST", "/campaigns/v8.main/start", Value::Null);
    let status = client.get("/campaigns/v8.main/workers");
    let before = status["items"][0]["executions"].as_u64();
    let has_resumed = |it: &Value| it["state"] == "fuzzing" && it["executions"].as_u64() > before;
    client.wait_for("/campaigns/v8.main/workers", |it| has_resumed(&it["items"][0]));
}
