//! Programs from the generator that campaigns use, with no effect on any campaign.

use std::iter::successors;
use std::sync::Arc;

use espalier_generate::{Config, Generator, Model, Mutation, Program, Variant};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::engines::{self, EngineChoice};
use crate::{Error, Result, SEEDS, Scope, Source};

/// How many seeds in a row may fail to change a sample.
const PATIENCE: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
pub struct PreviewRequest {
    pub engine: EngineChoice,
    /// The program to mutate. Without one, programs are generated from nothing.
    pub sample: Option<Source>,
    pub count: usize,
    pub seed: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Previewed {
    pub source: String,
    pub mutations: Vec<Mutation>,
    /// A preview with this seed begins with this program.
    pub seed: u64,
}

pub fn preview(scope: &Scope, request: &PreviewRequest) -> Result<Vec<Previewed>> {
    let sample = request.sample.as_ref().map(Source::without_hashbang);
    let mut parent = sample.map(|sample| sample.parse(None).map(Program::new)).transpose()?;
    let (store, config) = (scope.create()?, Config::default());
    let engine = request.engine.resolve(&store, scope)?;
    let description = engines::describe(&store, &engine, || {})?;
    let mut generator = Generator::new(Arc::new(Model::new(&config, &description)?));
    if let Some(parent) = &mut parent {
        parent.observations = espalier_campaign::observe(&mut engines::executor(&engine, &config)?, &parent.tree)?;
    }

    let first = request.seed.unwrap_or_else(|| fastrand::u64(SEEDS));
    let mut seeds = successors(Some(first), |&seed| Some(Rng::with_seed(seed).u64(SEEDS)));
    let mut next = || {
        let found =
            seeds.by_ref().take(PATIENCE).find_map(|seed| Some((vary(&mut generator, parent.as_ref(), seed)?, seed)));
        let (Variant { tree, mutations, .. }, seed) = found.ok_or(Error::Immutable)?;
        Ok(Previewed { source: espalier_ast::print(&tree), mutations, seed })
    };
    (0..request.count).map(|_| next()).collect()
}

/// A fresh program is the donor, so that the result does not depend on the corpus.
fn vary(generator: &mut Generator, parent: Option<&Program>, seed: u64) -> Option<Variant> {
    let Some(parent) = parent else { return Some(generator.generate(seed)) };
    let donor = Program::new(generator.generate(!seed).tree.compact());
    generator.mutate(parent, &donor, seed)
}
