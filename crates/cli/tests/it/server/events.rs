//! Server-sent events, and clients that do not take them.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use super::{CAMPAIGN, Client, Server};

/// Each event's name and data.
fn events(client: &Client, path: &str) -> impl Iterator<Item = (String, Value)> + use<> {
    let response = client.call("GET", &format!("{CAMPAIGN}{path}"), Value::Null);
    assert_eq!(response.headers()["content-type"], "text/event-stream");
    let mut lines = BufReader::new(response.into_body().into_reader()).lines().map(Result::unwrap);
    std::iter::from_fn(move || {
        let mut field = |name| lines.find_map(|line| Some(line.strip_prefix(name)?.to_owned()));
        Some((field("event: ")?, serde_json::from_str(&field("data: ")?).unwrap()))
    })
}

#[test]
fn streams_go_on_beside_stalled_and_vanished_clients() {
    let (_project, server) = Server::fresh("");
    let client = &server.client;
    let open = || client.raw(&format!("GET /api/v1{CAMPAIGN}/observer/events HTTP/1.1\r\nHost: localhost"));
    let (_stalled, status) = open();
    assert_eq!((status, open().1), (200, 200));

    let mut statuses = events(client, "/events");
    let (name, first) = statuses.next().unwrap();
    assert!(name == "status" && first["state"] == "new");
    client.ok("POST", &format!("{CAMPAIGN}/start"), Value::Null);

    let steps =
        events(client, "/observer/events").flat_map(|(_, timeline)| timeline["steps"].as_array().unwrap().clone());
    let sequence: Vec<_> = steps.take(30).map(|step| step["sequence"].as_u64().unwrap()).collect();
    assert!(sequence.len() == 30 && sequence.is_sorted_by(|a, b| a < b), "{sequence:?}");
    let so_far = client.get(CAMPAIGN)["figures"]["executions"].as_u64();
    assert!(statuses.any(|(_, status)| status["figures"]["executions"].as_u64() > so_far));
}

#[test]
fn revoking_a_key_ends_its_streams() {
    let (_project, server) = Server::fresh("");
    let (viewer, id) = server.client.issue(json!({ "role": "viewer" }));
    let stream = events(&viewer, "/events");
    server.client.ok("DELETE", &format!("/keys/{id}"), Value::Null);
    let (name, problem) = stream.last().unwrap();
    assert!(name == "problem" && problem["status"] == 401, "{problem}");
}

#[test]
fn streams_are_limited_and_a_vanished_client_frees_its_place() {
    let (_project, server) = Server::fresh("");
    let open = || server.client.raw(&format!("GET /api/v1{CAMPAIGN}/events HTTP/1.1\r\nHost: localhost"));
    let held: Vec<_> = std::iter::repeat_with(open).take(64).collect();
    assert!(held.iter().all(|(_, status)| *status == 200));
    assert_eq!(open().1, 429);
    drop(held);
    server.client.wait_for("/me", |_| open().1 == 200);
}
