//! An error as a key gets to see it.

use std::fmt::Display;

use espalier_engine::EngineError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A message may quote the request, which may be megabytes long.
const MAX_DETAIL_BYTES: usize = 4000;

/// A problem detail of RFC 9457.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// Always `about:blank`: the status says what kind it is.
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub status: u16,
    /// What is wrong, and how to mend it. It may quote untrusted text.
    pub detail: String,
    /// For the machine's owner alone, as it may name paths.
    #[serde(skip)]
    pub cause: Option<Box<str>>,
}

impl Problem {
    pub fn new(status: u16, detail: impl Display) -> Self {
        let title = http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        let mut detail = crate::activity::redact(&detail.to_string());
        detail.truncate(detail.floor_char_boundary(MAX_DETAIL_BYTES));
        Self { kind: "about:blank".into(), title: title.unwrap_or_default().into(), status, detail, cause: None }
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::hidden(500, "the server failed, and has written why to its standard error", cause)
    }

    fn hidden(status: u16, detail: &str, cause: impl Display) -> Self {
        Self { cause: Some(cause.to_string().into()), ..Self::new(status, detail) }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        use espalier_campaign::Error as Campaign;
        use espalier_store::Error as Store;
        let status = match &error {
            Error::Forbidden(_) => 403,
            Error::NotFound(_) | Error::NoMatch { .. } | Error::NoRevision { .. } => 404,
            Error::Conflict(_) | Error::NotMeasured { .. } | Error::NoSamples(_) => 409,
            Error::Store(Store::Running(_) | Store::Archived(_) | Store::Taken(_) | Store::Stale { .. }) => 409,
            Error::Store(Store::DiskFull) => 507,
            Error::Engine(cause) | Error::Campaign(Campaign::Engine(cause)) if !is_about_the_request(cause) => {
                return Self::hidden(503, "the engine cannot be used; `espalier doctor` on the server says why", error);
            }
            Error::Store(Store::Foreign(_) | Store::Newer { .. } | Store::Io { .. } | Store::Database(_))
            | Error::Campaign(Campaign::Thread(_))
            | Error::Read { .. }
            | Error::Io { .. }
            | Error::Discovery(_) => return Self::internal(error),
            _ => 422,
        };
        Self::new(status, error)
    }
}

/// An engine can fail to start for the flags or the memory that a request gave it.
fn is_about_the_request(error: &EngineError) -> bool {
    matches!(error, EngineError::Start { .. } | EngineError::ScriptTooLarge(_))
}
