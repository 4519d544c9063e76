//! Messages of any size, as JSON with a version, in pieces that NATS will carry.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use async_nats::{HeaderMap, Message};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Broker, VERSION};

/// As in `2/5`. A message without it is whole.
const PIECE: &str = "Espalier-Piece";
const PIECE_BYTES: usize = 256 << 10;
const HEADER_BYTES: usize = 256;
const LARGEST_PARCEL: usize = 128 << 20;
/// The pieces of a sender that has died are dropped after this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The same in every version, so that any two can tell that they differ.
#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: String,
    sender: String,
    body: T,
}

/// A whole message that has not been read yet.
pub struct Parcel {
    /// The last word of its subject: for a report, the worker's session.
    pub session: String,
    /// Beyond the limit, they are cut off.
    pub bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("the versions of Espalier differ: `{sender}` has {version}, and the other side {VERSION}")]
    Version { sender: String, version: String },
    #[error("a message is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("a message has more than {} MB", LARGEST_PARCEL >> 20)]
    TooLarge,
}

impl Parcel {
    pub fn open<T: DeserializeOwned>(&self) -> Result<T, Unreadable> {
        if self.bytes.len() > LARGEST_PARCEL {
            return Err(Unreadable::TooLarge);
        }
        let Envelope::<&RawValue> { version, sender, body } = serde_json::from_slice(&self.bytes)?;
        if version != VERSION {
            return Err(Unreadable::Version { sender, version });
        }
        Ok(serde_json::from_str(body.get())?)
    }
}

pub(crate) fn seal(sender: &str, body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Envelope { version: VERSION.into(), sender: sender.into(), body }).expect("messages are JSON")
}

pub(crate) fn pieces<'a>(bytes: &'a [u8], broker: &Broker) -> impl Iterator<Item = (HeaderMap, Vec<u8>)> + use<'a> {
    let pieces = bytes.chunks(broker.client.max_payload().saturating_sub(HEADER_BYTES).clamp(1, PIECE_BYTES));
    let count = pieces.len();
    pieces.zip(1..).map(move |(piece, number): (_, usize)| {
        let mut headers = HeaderMap::new();
        headers.insert(PIECE, format!("{number}/{count}"));
        (headers, piece.to_vec())
    })
}

/// Joins each sender's pieces. A parcel that lacks one is dropped.
#[derive(Default)]
pub(crate) struct Assembler(HashMap<String, Partial>);

struct Partial {
    bytes: Vec<u8>,
    pieces: usize,
    touched: Instant,
}

impl Assembler {
    pub fn add(&mut self, message: &Message) -> Option<Parcel> {
        let session = message.subject.rsplit('.').next()?.to_owned();
        let (number, count) = position(message).unwrap_or((1, 1));
        let mut bytes = match self.0.remove(&session) {
            _ if number == 1 => Vec::new(),
            partial => partial.filter(|partial| partial.pieces + 1 == number)?.bytes,
        };
        if bytes.len() <= LARGEST_PARCEL {
            bytes.extend_from_slice(&message.payload);
        }
        if number >= count {
            return Some(Parcel { session, bytes });
        }
        self.0.retain(|_, partial| partial.touched.elapsed() < PATIENCE);
        self.0.insert(session, Partial { bytes, pieces: number, touched: Instant::now() });
        None
    }
}

fn position(message: &Message) -> Option<(usize, usize)> {
    let (number, count) = message.headers.as_ref()?.get(PIECE)?.as_str().split_once('/')?;
    number.parse().ok().zip(count.parse().ok())
}
