//! The one place where a user's files are read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use espalier_ast::{MAX_SOURCE_BYTES, SourceType, Tree};
use espalier_generate::{Config, ConfigError, Plan};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, Result};

/// A program, a configuration or a plan that a user supplies.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    #[serde(deserialize_with = "deserialize_text")]
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20)]
    TooLarge,
    #[error("line {line} is not UTF-8; save the file in that encoding")]
    NotUtf8 { line: usize },
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        match read(path) {
            Ok(text) => Ok(Self { name, text }),
            Err(cause) => Err(Error::Read { name, cause }),
        }
    }

    pub(crate) fn parse(&self, source_type: Option<SourceType>) -> Result<Tree> {
        espalier_ast::parse(&self.text, source_type).map_err(|cause| Error::Syntax { name: self.name.clone(), cause })
    }

    pub(crate) fn config(&self) -> Result<Config> {
        Config::parse(&self.text).map_err(|cause| self.refusal(cause))
    }

    /// Refuses a plan that does not fit the sample.
    pub(crate) fn plan(&self, sample: &Tree) -> Result<Plan> {
        Plan::parse(&self.text).and_then(|plan| plan.check(sample).map(|()| plan)).map_err(|cause| self.refusal(cause))
    }

    fn refusal(&self, cause: ConfigError) -> Error {
        Error::Settings { name: self.name.clone(), cause }
    }

    /// Turns a hashbang into a comment. Not every engine knows them, and no code can go before one.
    pub(crate) fn without_hashbang(&self) -> Self {
        let text = self.text.strip_prefix("#!").map_or_else(|| self.text.clone(), |rest| format!("//{rest}"));
        Self { name: self.name.clone(), text }
    }
}

/// The text, without a byte-order mark.
pub(crate) fn read(path: &Path) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    decode(&bytes)
}

/// Text that arrives in a request is read as a file's would be.
pub(crate) fn deserialize_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    decode(String::deserialize(deserializer)?.as_bytes()).map_err(serde::de::Error::custom)
}

fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let text = str::from_utf8(bytes).map_err(|error| ReadError::NotUtf8 {
        line: bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count(),
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).to_owned())
}
