//! The server's end: it writes the feed, reads reports and sends receipts.

use std::time::Duration;

use async_nats::jetstream::context::{GetStreamErrorKind, PublishErrorKind};
use async_nats::jetstream::stream;
use async_nats::{HeaderMap, Request, header};
use espalier_campaign::{Command, Saved};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{sleep, timeout};
use tokio_stream::StreamExt;

use crate::broker::{Names, RETRY_INTERVAL, RUNTIME, Task};
use crate::message::{entry_bytes, event_bytes, portions};
use crate::parcel::{pieces, seal};
use crate::{Broker, Error, Note, Parcel, Reader, Receipt, Terms};

const SENDER: &str = "server";
/// A feed begins anew when its changes outweigh both this and what it began with.
const CHANGE_BYTES: usize = 64 << 20;
/// How often a quiet feed is checked to be still there.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// The longest that a campaign waits for the broker, at its start and at its end.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Station {
    broker: Broker,
    names: Names,
    reports: Reader,
    feed: Option<Feed>,
    receipts: UnboundedSender<(String, Receipt)>,
    sender: Task,
    _presence: Task,
}

struct Feed {
    notes: UnboundedSender<Vec<u8>>,
    /// It ends when the broker has lost a part of the feed.
    writer: Task,
    bytes: usize,
    limit: usize,
}

impl Station {
    /// It does not wait for a broker that is out of reach.
    pub fn open(broker: &Broker, campaign: &str) -> Result<Self, Error> {
        let names = Names::of(campaign);
        let question = broker.client.send_request(names.server(), Request::new().timeout(Some(PATIENCE)));
        if broker.is_connected() && RUNTIME.block_on(question).is_ok() {
            return Err(Error::Taken(campaign.to_owned()));
        }
        let (client, subject) = (broker.client.clone(), names.server());
        let presence = Task::spawn(async move {
            let Ok(mut questions) = client.subscribe(subject).await else { return };
            while let Some(question) = questions.next().await {
                if let Some(asker) = question.reply {
                    _ = client.publish(asker, "".into()).await;
                }
            }
        });
        let (client, (receipts, mut unsent)) = (broker.client.clone(), unbounded_channel::<(String, Receipt)>());
        let sender = Task::spawn(async move {
            while let Some((subject, receipt)) = unsent.recv().await {
                _ = client.publish(subject, serde_json::to_vec(&receipt).expect("it is JSON").into()).await;
            }
        });
        let reports = Reader::reports(broker, campaign);
        Ok(Self { broker: broker.clone(), names, reports, feed: None, receipts, sender, _presence: presence })
    }

    /// Whether there is no feed, or it is broken or too long.
    pub fn needs_feed(&self) -> bool {
        self.feed.as_ref().is_none_or(|feed| feed.writer.is_finished() || feed.bytes > feed.limit)
    }

    /// Puts a new feed in the place of any other. Each worker starts again from it.
    pub fn begin_feed(&mut self, terms: Terms, saved: Saved) {
        self.feed = None;
        let (notes, unsent) = unbounded_channel();
        let writer = Task::spawn(Writer { broker: self.broker.clone(), names: self.names.clone() }.write(unsent));
        let mut feed = Feed { notes, writer, bytes: 0, limit: 0 };
        feed.push(&Note::Begin(terms.into()));
        portions(saved.corpus, entry_bytes).for_each(|entries| feed.push(&Note::Corpus(entries)));
        saved.findings.into_iter().for_each(|finding| feed.push(&Note::Finding(finding.into())));
        feed.push(&Note::Ready);
        feed.limit = feed.bytes + feed.bytes.max(CHANGE_BYTES);
        self.feed = Some(feed);
    }

    /// Adds to the feed, without waiting. An empty list is left out.
    pub fn announce(&mut self, note: Note) {
        let Some(feed) = &mut self.feed else { return };
        let mut push = |command| feed.push(&Note::Command(command));
        match note {
            Note::Command(Command::Add(entries)) => portions(entries, entry_bytes).map(Command::Add).for_each(push),
            Note::Command(Command::Steer(entries)) => portions(entries, entry_bytes).map(Command::Steer).for_each(push),
            Note::Command(Command::Learn(events)) => portions(events, event_bytes).map(Command::Learn).for_each(push),
            Note::Command(command) => push(command),
            note => feed.push(&note),
        }
    }

    pub fn reports(&mut self) -> Vec<Parcel> {
        self.reports.take()
    }

    /// One that is lost only makes the worker report again.
    pub fn answer(&self, session: &str, receipt: Receipt) {
        _ = self.receipts.send((self.names.receipts(session), receipt));
    }

    /// Tells the workers to stop, and leaves nothing else on the broker. After a mere drop, they go on.
    pub fn close(self) {
        let Self { broker, names, reports, feed, receipts, sender, .. } = self;
        drop((reports, feed, receipts));
        let end = async {
            while !sender.is_finished() {
                sleep(Duration::from_millis(1)).await;
            }
            let writer = Writer { broker, names };
            writer.replace_stream().await?;
            let Writer { broker, names } = writer;
            broker.jetstream.publish(names.feed(), seal(SENDER, &Note::End).into()).await?.await?;
            Ok::<_, async_nats::Error>(broker.jetstream.delete_stream(names.report_stream()).await?)
        };
        RUNTIME.block_on(async { _ = timeout(PATIENCE, end).await });
    }
}

impl Feed {
    fn push(&mut self, note: &Note) {
        let bytes = seal(SENDER, note);
        self.bytes += bytes.len();
        _ = self.notes.send(bytes);
    }
}

struct Writer {
    broker: Broker,
    names: Names,
}

impl Writer {
    /// Returns when the stream no longer holds exactly what was written.
    async fn write(self, mut notes: UnboundedReceiver<Vec<u8>>) {
        self.broker.until(true).await;
        while let Err(error) = self.replace_stream().await {
            self.broker.notices.tell(format_args!("cannot make a stream: {error}"));
            self.wait().await;
        }
        let mut sequence = 0;
        loop {
            let note = match timeout(CHECK_INTERVAL, notes.recv()).await {
                Ok(Some(note)) => note,
                Err(_) if self.ends_at(sequence).await => continue,
                _ => return,
            };
            for (headers, piece) in pieces(&note, &self.broker) {
                sequence += 1;
                if !self.append(sequence, headers, piece).await {
                    return;
                }
            }
        }
    }

    async fn replace_stream(&self) -> Result<(), async_nats::Error> {
        let (jetstream, name) = (&self.broker.jetstream, self.names.feed_stream());
        if jetstream.get_stream(&name).await.is_ok() {
            jetstream.delete_stream(&name).await?;
        }
        jetstream
            .create_stream(stream::Config { name, subjects: vec![self.names.feed()], ..Default::default() })
            .await?;
        Ok(())
    }

    /// Whether it got this place. Its id lets the broker drop a second copy.
    async fn append(&self, sequence: u64, mut headers: HeaderMap, piece: Vec<u8>) -> bool {
        headers.insert(header::NATS_MESSAGE_ID, sequence.to_string());
        loop {
            let sent =
                self.broker.jetstream.publish_with_headers(self.names.feed(), headers.clone(), piece.clone().into());
            match async { sent.await?.await }.await {
                Ok(stored) => return stored.sequence == sequence,
                Err(error) if error.kind() == PublishErrorKind::StreamNotFound => return false,
                Err(error) => self.broker.notices.tell(format_args!("cannot add to the feed: {error}")),
            }
            self.wait().await;
        }
    }

    /// A broker that does not answer gets the benefit of the doubt.
    async fn ends_at(&self, sequence: u64) -> bool {
        self.broker.until(true).await;
        match self.broker.jetstream.get_stream(self.names.feed_stream()).await {
            Ok(stream) => stream.cached_info().state.last_sequence == sequence,
            Err(error) => !matches!(error.kind(), GetStreamErrorKind::JetStream(_)),
        }
    }

    async fn wait(&self) {
        sleep(RETRY_INTERVAL).await;
        self.broker.until(true).await;
    }
}
