//! Gets a worker's events into the workspace, however often the worker, the broker or the server dies.
//!
//! Only one report with batches is under way at a time. Reports arrive in order, so a receipt for a later one shows
//! that it was lost, and no timer is needed.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, mem};

use espalier_campaign::{Event, WorkerStatus};

use crate::broker::Names;
use crate::message::{event_bytes, portions};
use crate::outbox::Outbox;
use crate::spool::Spool;
use crate::{Batch, Broker, Error, Link, Receipt, Report};

const REPORT_INTERVAL: Duration = Duration::from_secs(1);
/// How often counts are written while the server is away.
const COUNT_INTERVAL: Duration = Duration::from_secs(60);
/// All workers together show the observer as much as this many would.
const OBSERVED_WORKERS: u32 = 4;
/// So many batches in the spool are a backlog, which is sent as fast as the server takes it.
const BACKLOG: u64 = 16;

pub struct Courier {
    pub link: Link,
    spool: Spool,
    outbox: Outbox,
    /// That of the events in the outbox.
    build: String,
    serial: u64,
    turn: Turn,
    workers: u32,
    reported: Instant,
    counted: Instant,
    complaints: Vec<String>,
}

#[derive(PartialEq)]
enum Turn {
    /// The server has answered, so batches may go.
    Ours,
    /// It has yet to answer this report, which had the batches with these numbers.
    Theirs { serial: u64, batches: Vec<u64> },
}

impl Courier {
    /// The spools of all campaigns are in `folder`.
    pub fn open(broker: &Broker, campaign: &str, folder: &Path) -> Result<Self, Error> {
        let path = folder.join(Names::of(campaign).word());
        Ok(Self {
            spool: Spool::open(&path).map_err(|cause| Error::Spool { path, cause })?,
            link: Link::open(broker, campaign),
            outbox: Outbox::default(),
            build: String::new(),
            serial: 0,
            turn: Turn::Theirs { serial: 0, batches: Vec::new() },
            workers: 0,
            reported: Instant::now(),
            counted: Instant::now(),
            complaints: Vec::new(),
        })
    }

    /// How many workers of this campaign and folder it is, from 1.
    pub fn slot(&self) -> u32 {
        self.spool.slot
    }

    pub fn spooled(&self) -> u64 {
        self.spool.batches()
    }

    pub fn is_full(&self) -> bool {
        self.spool.is_full()
    }

    /// Takes an event of a run on this build. Finds reach the disk with the next `Progress`.
    pub fn post(&mut self, event: Event, build: &str) -> Result<(), Error> {
        build.clone_into(&mut self.build);
        let is_progress = matches!(event, Event::Progress(_));
        self.outbox.add(event);
        if is_progress { self.write(self.counted.elapsed() >= COUNT_INTERVAL) } else { Ok(()) }
    }

    /// Writes all that is left of a run. The next one counts from nothing.
    pub fn end_run(&mut self) -> Result<(), Error> {
        self.write(true).map(|()| self.outbox = Outbox::default())
    }

    /// Reads receipts, and reports if that is due or urgent. Returns what was refused or set aside, and why.
    pub fn exchange(&mut self, status: &WorkerStatus, is_urgent: bool) -> Result<Vec<String>, Error> {
        for receipt in self.link.receipts() {
            self.settle(receipt).map_err(|cause| self.failure(cause))?;
        }
        let has_backlog = self.turn == Turn::Ours && self.spool.batches() >= BACKLOG;
        if is_urgent || has_backlog || self.reported.elapsed() >= REPORT_INTERVAL {
            self.report(status)?;
        }
        Ok(mem::take(&mut self.complaints))
    }

    fn settle(&mut self, receipt: Receipt) -> io::Result<()> {
        self.complaints.extend(receipt.reason.map(|reason| format!("the server refuses: {reason}")));
        self.workers = receipt.workers;
        let (Some(answered), Turn::Theirs { serial, batches }) = (receipt.serial, &self.turn) else { return Ok(()) };
        for &number in batches.iter().filter(|_| answered == *serial) {
            if receipt.refused.contains(&number) {
                self.spool.set_aside(number)?;
            } else {
                self.spool.remove(number)?;
            }
        }
        if answered >= *serial {
            self.turn = Turn::Ours;
        }
        Ok(())
    }

    fn report(&mut self, status: &WorkerStatus) -> Result<(), Error> {
        (self.serial, self.reported) = (self.serial + 1, Instant::now());
        let mut batches = Vec::new();
        if self.turn == Turn::Ours {
            self.write(true)?;
            batches = self.spool.oldest(|line| self.complaints.push(line)).map_err(|cause| self.failure(cause))?;
        }
        if !batches.is_empty() {
            self.turn = Turn::Theirs { serial: self.serial, batches: batches.iter().map(|it| it.number).collect() };
        }
        let mut observations = mem::take(&mut self.outbox.observations);
        observations.retain(|_| fastrand::u32(..self.workers.max(1)) < OBSERVED_WORKERS);
        let status = WorkerStatus { spooled: self.spool.batches() - batches.len() as u64, ..status.clone() };
        self.link.send(&Report { serial: self.serial, status, batches, observations });
        Ok(())
    }

    fn write(&mut self, with_counts: bool) -> Result<(), Error> {
        if with_counts {
            self.outbox.sum_up();
            self.counted = Instant::now();
        }
        for events in portions(mem::take(&mut self.outbox.finds), event_bytes) {
            let batch = Batch { session: self.link.session().into(), number: 0, build: self.build.clone(), events };
            self.spool.push(batch).map_err(|cause| self.failure(cause))?;
        }
        Ok(())
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::Spool { path: self.spool.folder.clone(), cause }
    }
}
