//! A worker's end: it reads the feed, sends reports and gets receipts.

use std::sync::mpsc::{Receiver, channel};

use tokio::sync::mpsc::{self, Sender};
use tokio_stream::StreamExt;

use crate::broker::{Names, Task};
use crate::parcel::{pieces, seal};
use crate::{Broker, Parcel, Reader, Receipt, Report};

/// How many reports wait for a connection that is stuck. Further ones count as lost.
const WAITING_REPORTS: usize = 4;

pub struct Link {
    broker: Broker,
    names: Names,
    session: String,
    feed: Reader,
    reports: Sender<Vec<u8>>,
    receipts: Receiver<Receipt>,
    _tasks: [Task; 2],
}

impl Link {
    pub fn open(broker: &Broker, campaign: &str) -> Self {
        let (names, session) = (Names::of(campaign), format!("{:016x}", fastrand::u64(..)));
        let (client, subject, (received, receipts)) = (broker.client.clone(), names.receipts(&session), channel());
        let listener = Task::spawn(async move {
            let Ok(mut messages) = client.subscribe(subject).await else { return };
            while let Some(message) = messages.next().await {
                let receipt = serde_json::from_slice(&message.payload).unwrap_or_else(|error| Receipt {
                    reason: Some(format!("its receipt is malformed: {error}")),
                    ..Receipt::default()
                });
                _ = received.send(receipt);
            }
        });
        let (reports, mut unsent) = mpsc::channel::<Vec<u8>>(WAITING_REPORTS);
        let (own, subject) = (broker.clone(), names.reports(&session));
        let sender = Task::spawn(async move {
            while let Some(report) = unsent.recv().await {
                for (headers, piece) in pieces(&report, &own) {
                    _ = own.client.publish_with_headers(subject.clone(), headers, piece.into()).await;
                }
            }
        });
        let feed = Reader::feed(broker, &names);
        Self { broker: broker.clone(), names, session, feed, reports, receipts, _tasks: [listener, sender] }
    }

    /// Tells this link from every other, even on a copy of the same disk.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// Those that have come so far, each with a [`crate::Note`].
    pub fn notes(&mut self) -> Vec<Parcel> {
        self.feed.take()
    }

    /// Reads the feed again from its start.
    pub fn rewind(&mut self) {
        self.feed = Reader::feed(&self.broker, &self.names);
    }

    /// It never waits, and only a receipt tells that the report has arrived.
    pub fn send(&self, report: &Report) {
        if self.broker.is_connected() {
            _ = self.reports.try_send(seal(&report.status.name, report));
        }
    }

    pub fn receipts(&self) -> Vec<Receipt> {
        self.receipts.try_iter().collect()
    }
}
