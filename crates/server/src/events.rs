//! Server-sent events. A stream calls one operation again and again, and sends each result that is new.
//!
//! It reads only the workspace, and only as fast as its client does. So no client can hold up a campaign, and a key
//! that is revoked ends its streams.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use espalier_service::api::operations::campaigns::{GetCampaign, ReadObserver};
use espalier_service::api::{Api, Route};
use espalier_service::keys::Key;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use crate::problem::{Refusal, blocking};
use crate::rest::Parameters;

const MAX_OPEN: usize = 64;
/// A client that takes nothing for this long loses its stream.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Stream {
    pub id: &'static str,
    pub summary: &'static str,
    /// Below the API's base. It takes the parameters of the operation.
    pub path: &'static str,
    pub operation: fn() -> &'static Route,
    event: &'static str,
    interval: Duration,
}

pub static STREAMS: [Stream; 2] = [
    Stream {
        id: "watch_campaign",
        summary: "Sends a `status` event, which holds the result of `get_campaign`, whenever that changes.",
        path: "/campaigns/{campaign}/events",
        operation: Route::of::<GetCampaign>,
        event: "status",
        interval: Duration::from_secs(1),
    },
    Stream {
        id: "watch_observer",
        summary: "Sends `steps` events, each of which holds the next result of `read_observer`.",
        path: "/campaigns/{campaign}/observer/events",
        operation: Route::of::<ReadObserver>,
        event: "steps",
        interval: Duration::from_millis(250),
    },
];

/// A result that has a `next` is continued by the request that has it as `after`.
#[derive(Deserialize)]
struct Cursor {
    next: u64,
}

struct Follower {
    stream: &'static Stream,
    api: Arc<Api>,
    key: Key,
    request: Map<String, Value>,
}

pub async fn open(
    stream: &'static Stream,
    State(api): State<Arc<Api>>,
    Extension(key): Extension<Key>,
    Parameters(parameters): Parameters,
) -> Result<impl IntoResponse, Refusal> {
    static OPEN: Semaphore = Semaphore::const_new(MAX_OPEN);
    let too_many =
        |_| Refusal::new(StatusCode::TOO_MANY_REQUESTS, format!("{MAX_OPEN} event streams are open already"));
    let place = OPEN.try_acquire().map_err(too_many)?;
    let request = (stream.operation)().read(parameters, &[]).map_err(Refusal)?;
    let mut follower = Follower { stream, api, key, request };
    let first = follower.ask().await?;

    let (sender, events) = mpsc::channel(1);
    tokio::spawn(async move {
        follower.follow(first, sender).await;
        drop(place);
    });
    Ok(Sse::new(ReceiverStream::new(events).map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default()))
}

impl Follower {
    async fn ask(&mut self) -> Result<String, Refusal> {
        let (api, key, request) = (self.api.clone(), self.key.clone(), self.request.clone());
        let operation = (self.stream.operation)();
        let result = blocking(move || api.dispatch(&key, operation, request)).await?;
        if let Ok(Cursor { next }) = serde_json::from_str(&result) {
            self.request.insert("after".into(), next.into());
        }
        Ok(result)
    }

    /// It ends with a `problem` event if the operation is refused.
    async fn follow(mut self, first: String, client: mpsc::Sender<Event>) {
        let send = async |name, data: &str| {
            client.send_timeout(Event::default().event(name).data(data), PATIENCE).await.is_ok()
        };
        let (mut sent, mut latest) = (String::new(), first);
        while !client.is_closed() && (latest == sent || send(self.stream.event, &latest).await) {
            sent = latest;
            tokio::time::sleep(self.stream.interval).await;
            latest = match self.ask().await {
                Ok(result) => result,
                Err(Refusal(problem)) => {
                    send("problem", &serde_json::json!(problem).to_string()).await;
                    return;
                }
            };
        }
    }
}
