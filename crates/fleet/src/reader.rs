//! Reads a stream in order from its start, through lost connections, and anew when the stream has been replaced.

use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, DeliverPolicy, pull};
use async_nats::jetstream::stream::{self, StorageType};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::sleep;
use tokio_stream::StreamExt;

use crate::broker::{Names, RETRY_INTERVAL, Task};
use crate::parcel::Assembler;
use crate::{Broker, Parcel};

const PULL_MESSAGES: usize = 128;
const PULL_TIME: Duration = Duration::from_secs(2);
/// The broker forgets a reader that has been silent for this long.
const ABSENCE: Duration = Duration::from_secs(30);
/// How many parcels wait to be taken, before the rest are left with the broker.
const WAITING_NOTES: usize = 64;
const WAITING_REPORTS: usize = 2048;
/// What the broker drops of the reports is sent again.
const REPORT_AGE: Duration = Duration::from_secs(30);
const REPORT_BYTES: i64 = 256 << 20;

pub struct Reader {
    parcels: Receiver<Parcel>,
    _task: Task,
}

enum Source {
    /// The server makes it.
    Feed(String),
    /// Its reader does.
    Reports(Box<stream::Config>),
}

struct Cursor {
    broker: Broker,
    source: Source,
    /// When the stream was made, which tells it from a later one of the same name.
    created: i128,
    next: u64,
    assembler: Assembler,
    parcels: Sender<Parcel>,
}

impl Reader {
    pub(crate) fn feed(broker: &Broker, names: &Names) -> Self {
        Self::start(broker, Source::Feed(names.feed_stream()), WAITING_NOTES)
    }

    /// Of what all workers of a campaign send.
    pub fn reports(broker: &Broker, campaign: &str) -> Self {
        let names = Names::of(campaign);
        let config = stream::Config {
            name: names.report_stream(),
            subjects: vec![names.reports("*")],
            storage: StorageType::Memory,
            max_age: REPORT_AGE,
            max_bytes: REPORT_BYTES,
            ..Default::default()
        };
        Self::start(broker, Source::Reports(config.into()), WAITING_REPORTS)
    }

    /// Those that have come so far. It never waits.
    pub fn take(&mut self) -> Vec<Parcel> {
        (0..self.parcels.len()).map_while(|_| self.parcels.try_recv().ok()).collect()
    }

    fn start(broker: &Broker, source: Source, room: usize) -> Self {
        let ((sender, parcels), broker) = (channel(room), broker.clone());
        let assembler = Assembler::default();
        let mut cursor = Cursor { broker: broker.clone(), source, created: 0, next: 1, assembler, parcels: sender };
        let task = Task::spawn(async move {
            loop {
                broker.until(true).await;
                // Whatever has gone wrong, a new consumer is the remedy.
                tokio::select! {
                    _ = cursor.read() => sleep(RETRY_INTERVAL).await,
                    () = broker.until(false) => {}
                }
            }
        });
        Self { parcels, _task: task }
    }
}

impl Cursor {
    /// Returns when a message has gone missing on the way. It may be cancelled at any point.
    async fn read(&mut self) -> Result<(), async_nats::Error> {
        let mut stream = match &self.source {
            Source::Feed(name) => self.broker.jetstream.get_stream(name).await?,
            Source::Reports(config) => {
                let made = self.broker.jetstream.get_or_create_stream(stream::Config::clone(config)).await;
                made.inspect_err(|error| self.broker.notices.tell(format_args!("cannot make a stream: {error}")))?
            }
        };
        let created = stream.cached_info().created;
        if self.created != created.unix_timestamp_nanos() {
            (self.created, self.next, self.assembler) = (created.unix_timestamp_nanos(), 1, Assembler::default());
        }
        let config = pull::Config {
            deliver_policy: DeliverPolicy::ByStartSequence { start_sequence: self.next },
            ack_policy: AckPolicy::None,
            inactive_threshold: ABSENCE,
            memory_storage: true,
            ..Default::default()
        };
        let mut consumer = stream.create_consumer(config).await?;
        if stream.info().await?.created != created {
            return Ok(());
        }

        let mut delivered = 0;
        loop {
            let mut messages = consumer.batch().max_messages(PULL_MESSAGES).expires(PULL_TIME).messages().await?;
            let before = delivered;
            while let Some(message) = messages.next().await.transpose()? {
                let room = self.parcels.reserve().await?;
                let position = message.info()?;
                if position.consumer_sequence != delivered + 1 {
                    return Ok(());
                }
                (delivered, self.next) = (position.consumer_sequence, position.stream_sequence + 1);
                if let Some(parcel) = self.assembler.add(&message) {
                    room.send(parcel);
                }
            }
            if delivered == before && consumer.info().await?.delivered.consumer_sequence != delivered {
                return Ok(());
            }
        }
    }
}
