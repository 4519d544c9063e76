//! From the code that a user names to the edges that a campaign aims at.

use espalier_engine::SourceMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Region, patch};
use crate::{Error, Result, Source};

const PATCH: &str = "patch:";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Region(Region),
    /// A unified diff that the engine was built with.
    Patch(Source),
}

impl Target {
    /// The reverse of [`Self::name`], for which a patch needs its text.
    pub(crate) fn named(name: &str, patch: Option<String>) -> Result<Self> {
        match name.strip_prefix(PATCH).zip(patch) {
            Some((name, text)) => Ok(Self::Patch(Source { name: name.to_owned(), text })),
            None => name.parse().map(Self::Region).map_err(|why| Error::Invalid(format!("the target `{name}`: {why}"))),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Region(region) => region.to_string(),
            Self::Patch(source) => format!("{PATCH}{}", source.name),
        }
    }

    /// The hunks of a patch for which no code is found are added to `unmapped`.
    pub(crate) fn resolve(&self, map: &SourceMap, unmapped: &mut Vec<String>) -> Result<espalier_campaign::Target> {
        let edges = match self {
            Self::Region(region) => region.edges(map)?,
            Self::Patch(source) => patch::edges(source, map, unmapped)?,
        };
        Ok(espalier_campaign::Target { name: self.name(), edges: edges.iter().collect() })
    }
}
