//! A configuration that generates programs shaped like some samples.

use espalier_ast::Tree;
use espalier_generate::Config;
pub use espalier_generate::fit::Closeness;
use espalier_generate::fit::closeness;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engines::EngineChoice;
use crate::{Result, Scope, Source, preview};

/// How many programs the figures are taken from.
pub const PREVIEWS: u64 = 200;

#[derive(Debug, Serialize, Deserialize)]
pub struct FitRequest {
    pub samples: Vec<Source>,
    /// The engine that the previews are made for.
    pub engine: EngineChoice,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Fitted {
    pub config: Config,
    pub closeness: Closeness,
    /// Of the default configuration's previews, to compare with.
    pub default_closeness: Closeness,
}

pub fn fit(scope: &Scope, request: &FitRequest) -> Result<Fitted> {
    let parse = |sample: &Source| sample.without_hashbang().parse(None);
    let samples: Vec<Tree> = request.samples.iter().map(parse).collect::<Result<_>>()?;
    let engine = request.engine.resolve(&scope.open()?, scope)?;
    let measure = |config: &Config| -> Result<_> {
        let mut generator = preview::generator(config, &engine, &request.engine)?;
        let previews: Vec<_> = (0..PREVIEWS).map(|seed| generator.generate(seed).tree).collect();
        Ok(closeness(&samples, &previews))
    };
    let config = espalier_generate::fit::fit(&samples);
    Ok(Fitted { closeness: measure(&config)?, default_closeness: measure(&Config::default())?, config })
}
