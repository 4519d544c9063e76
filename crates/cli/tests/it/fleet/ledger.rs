//! An account of all that workers have found, which owes nothing to the server.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use espalier_campaign::Event;
use espalier_fleet::{Batch, Parcel, Report};

use super::{count, database, executions};
use crate::project::Project;

/// Each batch that a worker has sent, or has had on its disk, by its session and number.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<BTreeMap<(String, u64), Batch>>>);

impl Ledger {
    /// Stands between the workers and the broker. Returns the address for the workers.
    pub fn relay(&self, host: &str, broker: &str) -> SocketAddr {
        let (listener, ledger, broker) = (TcpListener::bind((host, 0)).unwrap(), self.clone(), broker.to_owned());
        let address = listener.local_addr().unwrap();
        thread::spawn(move || {
            for worker in listener.incoming().flatten() {
                let (Ok(broker), ledger) = (TcpStream::connect(&broker), ledger.clone()) else { continue };
                let (mut from, mut to) = (broker.try_clone().unwrap(), worker.try_clone().unwrap());
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
                thread::spawn(move || (ledger.overhear(&worker, &broker), broker.shutdown(Shutdown::Both)));
            }
        });
        address
    }

    /// Enters what is in a worker's spool, and returns how many batches that is.
    pub fn enter_spool(&self, project: &Project, worker: &str) -> usize {
        let files = fs::read_dir(project.path(&format!("{worker}/spool/default/1"))).into_iter().flatten().flatten();
        let batches = files.map(|file| file.path()).filter(|path| !path.ends_with("draft")).flat_map(fs::read);
        batches.map(|bytes| self.enter(serde_json::from_slice(&bytes).unwrap())).count()
    }

    /// The workspace must have all of it, exactly once.
    pub fn audit(&self, project: &Project) {
        let (database, batches) = (database(project), self.0.lock().unwrap());
        let integrity: String = database.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
        assert_eq!(integrity, "ok");
        assert_eq!(count(project, "SELECT count(*) FROM pragma_foreign_key_check"), 0);

        let (mut samples, mut runs, mut occurrences) = (0, 0, HashMap::<String, i64>::new());
        for event in batches.values().flat_map(|batch| &batch.events) {
            match event {
                Event::Kept { entry, .. } => {
                    let sql = "SELECT source FROM samples WHERE id = ?";
                    let stored = database.query_one(sql, [entry.sample.id.to_string()], |row| row.get::<_, String>(0));
                    assert_eq!(stored.unwrap(), &*entry.sample.source);
                    samples += 1;
                }
                Event::Found(it) if it.parent.is_none() => {
                    *occurrences.entry(it.id.into()).or_default() += it.count as i64
                }
                Event::Repeated { finding, times } => {
                    *occurrences.entry(finding.to_string()).or_default() += *times as i64
                }
                Event::Progress(counts) => runs += counts.executions,
                _ => {}
            }
        }
        assert!(samples > 0 && !occurrences.is_empty());
        assert_eq!(executions(project), runs);
        let mut findings = database.prepare("SELECT id, count FROM findings WHERE parent IS NULL").unwrap();
        let findings = findings.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap);
        assert_eq!(findings.collect::<HashMap<String, i64>>(), occurrences);
        // The first is the size of a union, so no edge is credited twice.
        let edges = ["SELECT figures ->> 'edges' FROM campaigns", "SELECT sum(edges) FROM listing"];
        assert_eq!(count(project, edges[0]), count(project, edges[1]));
        eprintln!("{} batches, {samples} samples, {runs} executions, findings {occurrences:?}", batches.len());
    }

    fn enter(&self, batch: Batch) {
        self.0.lock().unwrap().insert((batch.session.clone(), batch.number), batch);
    }

    /// Enters each report before its last piece reaches the broker.
    fn overhear(&self, worker: &TcpStream, mut broker: &TcpStream) -> io::Result<()> {
        let (mut worker, mut report) = (BufReader::new(worker), Vec::new());
        loop {
            let mut line = String::new();
            if worker.read_line(&mut line)? == 0 || !line.ends_with('\n') {
                return Ok(());
            }
            let mut sizes = line.split_whitespace().rev().map_while(|size| size.parse::<usize>().ok());
            let has_body = line.starts_with("PUB ") || line.starts_with("HPUB ");
            let mut body = vec![0; sizes.next().filter(|_| has_body).map_or(0, |size| size + "\r\n".len())];
            worker.read_exact(&mut body)?;
            if line.starts_with("HPUB espalier.reports.") {
                let (headers, piece) = body[..body.len() - 2].split_at(sizes.next().unwrap());
                let position = str::from_utf8(headers).unwrap().split_whitespace().last().unwrap();
                let (number, pieces) = position.split_once('/').unwrap();
                if number == "1" {
                    report.clear();
                }
                report.extend(piece);
                let parcel = (number == pieces).then(|| Parcel { session: String::new(), bytes: report.clone() });
                let whole = parcel.and_then(|parcel| parcel.open::<Report>().ok());
                whole.into_iter().flat_map(|report| report.batches).for_each(|batch| self.enter(batch));
            }
            broker.write_all(&[line.as_bytes(), &body].concat())?;
        }
    }
}
