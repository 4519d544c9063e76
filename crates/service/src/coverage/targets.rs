//! From the code that a user names to the edges that a campaign aims at.

use espalier_campaign::Aim;
use espalier_engine::{EdgeSet, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Region, patch};
use crate::{Result, Source};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Region(Region),
    /// A unified diff that the engine was built with.
    Patch(Source),
}

/// Also returns the hunks of patches for which no code was found.
pub(crate) fn aim(engine: &Engine, targets: &[Target]) -> Result<(Aim, Vec<String>)> {
    if targets.is_empty() {
        return Ok(Default::default());
    }
    let (map, mut unmapped) = (engine.source_map()?, Vec::new());
    let resolve = |target: &Target| {
        let (name, edges) = match target {
            Target::Region(region) => (region.to_string(), region.edges(&map)?),
            Target::Patch(source) => (format!("patch:{}", source.name), patch::edges(source, &map, &mut unmapped)?),
        };
        Ok(espalier_campaign::Target { name, edges })
    };
    let targets = targets.iter().map(resolve).collect::<Result<Vec<_>>>()?;
    let inside: EdgeSet = targets.iter().flat_map(|target| target.edges.iter()).collect();
    Ok((Aim::new(targets, &map.around(&inside)), unmapped))
}
