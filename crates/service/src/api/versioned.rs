//! Keeps two editors from silently overwriting each other.

use std::sync::PoisonError;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Context;
use crate::{Error, Result};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Versioned{T}")]
pub struct Versioned<T> {
    /// To be sent back with a change, which is refused if another has come in between.
    pub version: String,
    #[serde(flatten)]
    pub value: T,
}

impl<T: Serialize> Versioned<T> {
    pub(crate) fn of(value: T) -> Self {
        let json = serde_json::to_vec(&value).expect("a result can be written as JSON");
        Self { version: crate::hex(&Sha256::digest(json)[..8]), value }
    }
}

impl Context<'_> {
    /// Makes a change only if what `read` returns still has this version.
    pub(crate) fn if_unchanged<T: Serialize, R>(
        &self,
        version: &str,
        read: impl FnOnce() -> Result<T>,
        change: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        self.alone(|| {
            if Versioned::of(read()?).version != version {
                return Err(Error::Conflict("it has been changed since that version; read it and try again".into()));
            }
            change()
        })
    }

    /// No other request gets between what this reads and what it writes.
    pub(crate) fn alone<R>(&self, edit: impl FnOnce() -> R) -> R {
        let _alone = self.api.editing.lock().unwrap_or_else(PoisonError::into_inner);
        edit()
    }
}
