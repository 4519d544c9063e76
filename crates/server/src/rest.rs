//! Mounts the table of operations.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, Query, RawPathParams, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::http::{self, StatusCode};
use axum::response::IntoResponse;
use axum::routing::{any, get, on};
use axum::{Extension, Router};
use espalier_service::api::http::BASE;
use espalier_service::api::{Api, Route, routes};
use espalier_service::keys::Key;
use tokio::time::timeout;
use tokio_stream::StreamExt;

use crate::events::{self, STREAMS, Stream};
use crate::metrics;
use crate::problem::{Refusal, blocking};

/// Room for the largest program, with JSON's escapes.
const MAX_BODY_BYTES: usize = 16 << 20;
const BODY_TIME: Duration = Duration::from_secs(60);

pub fn router(api: Arc<Api>) -> Router {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| crate::openapi().to_string());
    let mount = |router: Router<Arc<Api>>, route: &'static Route| {
        let method: http::Method = route.method.name().parse().expect("it is one of HTTP's");
        let handler = move |api, key, parameters, body| call(route, api, key, parameters, body);
        router.route(&format!("{BASE}{}", route.path), on(method.try_into().expect("it is a common one"), handler))
    };
    let mount_stream = |router: Router<Arc<Api>>, stream: &'static Stream| {
        let handler = move |api, key, parameters| events::open(stream, api, key, parameters);
        router.route(&format!("{BASE}{}", stream.path), get(handler))
    };
    STREAMS
        .iter()
        .fold(routes().iter().fold(Router::new(), mount), mount_stream)
        .route(metrics::PATH, get(metrics::scrape))
        .route(crate::openapi::PATH, get(async || json(DOCUMENT.clone())))
        .method_not_allowed_fallback(wrong_method)
        .route("/api/{*rest}", any(not_found))
        .with_state(api)
}

async fn call(
    route: &'static Route,
    State(api): State<Arc<Api>>,
    Extension(key): Extension<Key>,
    Parameters(parameters): Parameters,
    body: Body,
) -> Result<impl IntoResponse, Refusal> {
    let too_slow = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, format!("the body took more than {BODY_TIME:?}"));
    let body = timeout(BODY_TIME, read(body)).await.map_err(too_slow)??;
    blocking(move || api.dispatch(&key, route, route.read(parameters, &body)?)).await.map(json)
}

async fn read(body: Body) -> Result<Vec<u8>, Refusal> {
    let announced = body.size_hint().lower();
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while announced.max(bytes.len() as u64) <= MAX_BODY_BYTES as u64 {
        let Some(chunk) = chunks.next().await else { return Ok(bytes) };
        bytes.extend_from_slice(&chunk.map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error))?);
    }
    // Most clients read the answer only when they have sent everything.
    tokio::spawn(timeout(BODY_TIME, async move { while let Some(Ok(_)) = chunks.next().await {} }));
    let detail = format!("the body is larger than the limit of {} MiB", MAX_BODY_BYTES >> 20);
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, detail))
}

fn json(text: String) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], text)
}

pub async fn not_found() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, format!("there is no such route; {} lists them", crate::openapi::PATH))
}

async fn wrong_method(method: http::Method) -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
}

/// Those of the path and of the query, decoded.
pub struct Parameters(pub Vec<(String, String)>);

impl<S: Send + Sync> FromRequestParts<S> for Parameters {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let refuse = |detail| Refusal::new(StatusCode::BAD_REQUEST, detail);
        let path = RawPathParams::from_request_parts(parts, state).await.map_err(|error| refuse(error.body_text()))?;
        let Query::<Vec<_>>(query) = Query::try_from_uri(&parts.uri).map_err(|error| refuse(error.body_text()))?;
        Ok(Self(path.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).chain(query).collect()))
    }
}
