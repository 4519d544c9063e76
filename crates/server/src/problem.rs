//! Errors as responses.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use espalier_service::api::Problem;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// A [`Problem`] on its way out. The response carries it in its extensions, for the log.
pub struct Refusal(pub Problem);

impl Refusal {
    pub fn new(status: StatusCode, detail: impl std::fmt::Display) -> Self {
        Self(Problem::new(status.as_u16(), detail))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.0.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, [(CONTENT_TYPE, MEDIA_TYPE)], Json(&self.0)).into_response();
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            StatusCode::TOO_MANY_REQUESTS => Some((RETRY_AFTER, HeaderValue::from_static("1"))),
            _ => None,
        };
        response.headers_mut().extend(advice);
        response.extensions_mut().insert(self.0);
        response
    }
}

/// Runs a call to the service where it may block.
pub async fn blocking<T: Send + 'static>(
    call: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(call).await.unwrap_or_else(|panic| Err(Problem::internal(panic))).map_err(Refusal)
}
