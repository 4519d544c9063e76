//! What the server makes of reports that race, come twice or are wrong. The test itself plays the workers.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use espalier_campaign::{
    Ending, Entry, Event, Finding, FindingKind, Measurement, Origin, Priority, Sample, Statistics, WorkerStatus,
};
use espalier_fleet::{Batch, Broker, BrokerOptions, Link, Note, Receipt, Report};

use super::{Nats, Process, count, database, executions, server, wait_for_worker, wait_until, worker};
use crate::project::Project;

struct Stage {
    server: Process,
    link: Link,
    build: String,
    serial: u64,
    nats: Nats,
    project: Project,
}

impl Stage {
    fn new() -> Self {
        let project = Project::with(&[]);
        let nats = Nats::start(&project, "");
        let options = BrokerOptions { url: nats.address.clone(), ..BrokerOptions::default() };
        let (hub, mut link) =
            (server(&project, &nats.address), Link::open(&Broker::connect(&options, |_| ()).unwrap(), "default"));
        let mut notes = Vec::new();
        let has_notes = || {
            notes = link.notes();
            !notes.is_empty()
        };
        wait_until(has_notes, || format!("a feed:\n{}", hub.said()));
        let Ok(Note::Begin(terms)) = notes[0].open() else { panic!("the feed has no beginning") };
        Self { server: hub, link, build: terms.build, serial: 0, nats, project }
    }

    fn batch(&self, session: &str, number: u64, events: Vec<Event>) -> Batch {
        Batch { session: session.into(), number, build: self.build.clone(), events }
    }

    /// Reports until there is a receipt.
    fn deliver(&mut self, batches: &[Batch]) -> Receipt {
        self.serial += 1;
        let status = WorkerStatus { name: "actor".into(), ..WorkerStatus::default() };
        let report = Report { serial: self.serial, status, batches: batches.to_vec(), observations: Vec::new() };
        let mut receipt = None;
        let is_answered = || {
            self.link.send(&report);
            receipt = self.link.receipts().into_iter().find(|receipt| receipt.serial == Some(self.serial));
            receipt.is_some()
        };
        wait_until(is_answered, || "a receipt".into());
        receipt.unwrap()
    }

    /// As another program on the broker might.
    fn publish(&self, subject: &str, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.nats.address).unwrap();
        write!(stream, "CONNECT {{}}\r\nPUB {subject} {}\r\n{text}\r\n", text.len()).unwrap();
        stream
    }

    /// Each sample's source, with the number of its edges or else the source of what superseded it.
    fn samples(&self) -> String {
        let sql = "SELECT group_concat(it.source || ' ' || coalesce('< ' || other.source, edges, 'unmeasured'), ', '
                                       ORDER BY it.arrival)
                   FROM samples AS it LEFT JOIN samples AS other ON other.id = it.superseded_by
                   LEFT JOIN listing ON listing.arrival = it.arrival";
        database(&self.project).query_row(sql, [], |row| row.get(0)).unwrap()
    }
}

fn sample(source: &str) -> Sample {
    Sample::new(Origin::Generated, source.into(), None)
}

fn kept(sample: Sample, edges: &[u32], supersedes: Option<Sample>) -> Event {
    let measurement =
        Measurement { ending: Ending::Ok, cost: Duration::from_millis(1), gained: edges.iter().collect() };
    let entry = Entry { sample, priority: Priority::Normal, share: 0.0, measurement: Some(measurement) };
    Event::Kept { entry: entry.into(), supersedes: supersedes.map(|larger| larger.id) }
}

fn crash(script: &str) -> Finding {
    Finding::new(FindingKind::Crash, "SIGSEGV".into(), script, "", &["--log-file=x".into()])
}

#[test]
fn races_and_second_deliveries_count_once() {
    let mut stage = Stage::new();
    let counts = Event::Progress(Statistics { executions: 100, ..Statistics::default() });
    let (large, repeats) = (crash(&"x;".repeat(1 << 20)), Event::Repeated { finding: crash("").id, times: 5 });
    let batches = [
        stage.batch(
            "one",
            1,
            vec![kept(sample("a"), &[1, 2], None), Event::Found(large.into()), repeats, counts.clone()],
        ),
        stage.batch("two", 1, vec![kept(sample("b"), &[2, 3], None), kept(sample("c"), &[1], None)]),
        stage.batch("one", 2, vec![kept(sample("d"), &[1, 2], Some(sample("a")))]),
        stage.batch(
            "two",
            2,
            vec![kept(sample("e"), &[1, 2], Some(sample("a"))), Event::Found(crash("y").into()), counts],
        ),
        stage.batch("two", 3, vec![kept(sample("f"), &[4], Some(sample("b")))]),
    ];
    for _ in 0..2 {
        assert_eq!(stage.deliver(&batches).reason, None);
        assert_eq!(stage.samples(), "a < d, b 1, c < a, d 2, e < d, f 1");
        assert_eq!(executions(&stage.project), 200);
        let findings = stage.project.list("findings list");
        assert!(findings.len() == 1 && findings[0]["count"] == 7 && findings[0]["reproducer"] == "y", "{findings:?}");
        assert_eq!(count(&stage.project, "SELECT json_array_length(finding -> 'flags') FROM findings"), 0);
        stage.server.kill();
        stage.server = server(&stage.project, &stage.nats.address);
    }

    // What was found before the engine was rolled keeps its text, and loses its edges.
    stage.server.wait_for("Fuzzing");
    stage.server.stop();
    stage.server = server(&stage.project, &format!("{} --engine node", stage.nats.address));
    stage.deliver(&[stage.batch("one", 3, vec![kept(sample("g"), &[9], None)])]);
    assert!(stage.samples().ends_with("f unmeasured, g unmeasured"), "{}", stage.samples());
}

#[test]
fn what_is_wrong_is_refused_with_a_reason() {
    let mut stage = Stage::new();
    let good = stage.batch("one", 1, vec![kept(sample("a"), &[1], None)]);
    let holding = |event| Batch { number: 2, events: vec![kept(sample("b"), &[2], None), event], ..good.clone() };
    let cases = [
        (Batch { number: 2, build: "0123".into(), ..good.clone() }, "from the engine build 0123"),
        (holding(kept(sample("c"), &[u32::MAX], None)), "lacks an edge"),
        (holding(kept(Sample { source: "d".into(), ..sample("c") }, &[3], None)), "not that of its text"),
        (holding(Event::Repeated { finding: crash("").id, times: u64::MAX }), "too large"),
        (holding(Event::Reconfigured), "not a worker's"),
    ];
    for (bad, reason) in cases {
        let receipt = stage.deliver(&[good.clone(), bad]);
        assert!(receipt.refused == [2] && receipt.reason.unwrap().contains(reason), "{reason}");
        stage.server.wait_for(reason);
        assert_eq!(stage.samples(), "a 1");
    }

    let older = r#"{"version": "0.0.1", "sender": "older", "body": 1}"#;
    for (text, name, reason) in [("{", "unknown", "malformed"), (older, "older", "`older` has 0.0.1")] {
        let _open = stage.publish(&format!("espalier.reports.default.{name}"), text);
        let listed = wait_for_worker(&stage.project, name, |worker| worker["state"] == "refused");
        assert!(listed["reason"].as_str().unwrap().contains(reason), "{listed}");
    }

    let other = worker(&stage.project, "other", &format!("{} --engine node", stage.nats.address));
    let reason = format!("the campaign runs on build {}", stage.build);
    other.wait_for(&reason);
    stage.server.wait_for(&reason);
    let _open = stage.publish("espalier.feed.default", older);
    other.wait_for("`older` has 0.0.1");

    let rival = format!("fuzz --workspace rival --jobs 0 --time 1m --nats {}", stage.nats.address);
    stage.project.refuses(1, &rival, "another server runs a campaign `default`");
    stage.project.refuses(2, "fuzz --jobs 0", "--nats");
    assert_eq!(stage.samples(), "a 1");
}
