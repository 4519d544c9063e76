//! Programs from the generator that campaigns use, with no effect on any campaign.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::successors;
use std::sync::Arc;

use espalier_ast::Kind;
use espalier_engine::{Engine, Profile};
use espalier_generate::config::Nodes;
use espalier_generate::fit::node_mix;
use espalier_generate::{Config, Generator, Model, Mutation, Plan, Program, Variant};
use espalier_store::Store;
use fastrand::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::descriptions::describe;
use crate::engines::{self, EngineChoice};
use crate::{Error, Result, SEEDS, Scope, Source, config, corpus, diff};

/// How many seeds in a row may fail to change a sample.
const PATIENCE: usize = 200;
/// Of all programs together, where a key asks.
const MAX_SERVED_BYTES: usize = 4 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct PreviewRequest {
    pub engine: EngineChoice,
    /// Without one, the campaign's.
    pub config: Option<Source>,
    /// The program to mutate. Without one, programs are generated from nothing.
    pub sample: Option<Subject>,
    /// In the place of the sample's own.
    pub plan: Option<Source>,
    pub count: usize,
    pub seed: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "PreviewSubject")]
pub enum Subject {
    File(Source),
    /// The first digits of the id of one of the campaign's samples.
    Stored(String),
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    pub programs: Vec<Previewed>,
    /// How many nodes of each kind they have in all, the commonest first.
    pub node_mix: Vec<(String, usize)>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Previewed {
    pub source: String,
    pub mutations: Vec<Mutation>,
    /// What the generator was given. The first program's is the preview's.
    pub seed: u64,
    /// From the sample as Espalier prints it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The plan that it inherits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
}

pub fn preview(scope: &Scope, request: &PreviewRequest) -> Result<Preview> {
    let store = scope.open()?;
    let config = request.config.as_ref().map_or_else(|| config::in_force(&store, scope), Source::config)?;
    let sample = request.sample.as_ref().map(|sample| sample.load(&store, scope, request.plan.as_ref())).transpose()?;
    let engine = request.engine.resolve(&store, scope)?;
    let mut generator = generator(&config, &engine, &request.engine)?;
    let observe = |(mut parent, prelude): (Program, Option<Arc<str>>)| -> Result<_> {
        let mut executor = engines::executor(&engine, &config)?;
        parent.observations = espalier_campaign::observe(&mut executor, prelude.as_deref(), &parent.tree)?;
        Ok(parent)
    };
    let parent = sample.map(observe).transpose()?;
    let before = parent.as_ref().map(|parent| espalier_ast::print(&parent.tree));

    let first = request.seed.unwrap_or_else(|| fastrand::u64(SEEDS));
    let mut seeds = successors(Some(first), |&seed| Some(Rng::with_seed(seed).u64(SEEDS)));
    let (mut mix, mut bytes) = (BTreeMap::<Kind, usize>::new(), 0);
    let mut next = || {
        let found =
            seeds.by_ref().take(PATIENCE).find_map(|seed| Some((vary(&mut generator, parent.as_ref(), seed)?, seed)));
        let (Variant { tree, mutations, plan, .. }, seed) = found.ok_or(Error::Immutable)?;
        let source = espalier_ast::print(&tree);
        bytes += source.len();
        if scope.access.is_some() && bytes > MAX_SERVED_BYTES {
            return Err(Error::Invalid(format!(
                "the programs pass {} MiB in all; ask for fewer",
                MAX_SERVED_BYTES >> 20
            )));
        }
        node_mix(&[tree]).into_iter().for_each(|(kind, count)| *mix.entry(kind).or_default() += count);
        let diff = before.as_ref().map(|before| diff::unified(before, &source));
        Ok(Previewed { source, mutations, seed, diff, plan: Some(plan).filter(|plan| !plan.is_empty()) })
    };
    let programs = (0..request.count).map(|_| next()).collect::<Result<_>>()?;
    let mut node_mix: Vec<_> = mix.into_iter().map(|(kind, count)| (kind.name().to_owned(), count)).collect();
    node_mix.sort_by_key(|&(_, count)| Reverse(count));
    Ok(Preview { programs, node_mix })
}

/// Nothing that it makes is run. So unless an engine is named, it may write modules, and V8's natives on request.
pub(crate) fn generator(config: &Config, engine: &Engine, choice: &EngineChoice) -> Result<Generator> {
    let mut description = describe(engine, || {})?;
    if choice.name.is_none() {
        description.unsupported_syntax.remove("Program.sourceType.module");
        let mut settings = config.rules.iter().map(|rule| &rule.nodes).chain([&config.nodes]);
        if description.natives.is_empty() && settings.any(asks_for_natives) {
            description.unsupported_syntax.remove(Kind::V8IntrinsicIdentifier.name());
            description.natives = Profile::load("d8")?.natives();
        }
    }
    Ok(Generator::new(Arc::new(Model::new(config, &description)?)))
}

fn asks_for_natives(nodes: &Nodes) -> bool {
    const NATIVE: Kind = Kind::V8IntrinsicIdentifier;
    let tables = nodes.values().flat_map(|node| node.fields.values()).filter_map(|field| field.kinds.as_ref());
    let listed = tables.flatten().filter(|(kind, _)| *kind == Some(NATIVE)).map(|&(_, weight)| weight);
    listed.chain(nodes.get(&NATIVE).and_then(|node| node.weight)).any(|weight| weight > 0.0)
}

impl Subject {
    /// The program with its plan, and its prelude.
    fn load(&self, store: &Store, scope: &Scope, plan: Option<&Source>) -> Result<(Program, Option<Arc<str>>)> {
        let (tree, own_plan, prelude) = match self {
            Self::File(source) => (source.without_hashbang().parse(None)?, None, None),
            Self::Stored(id) => {
                let sample = corpus::find(store, scope, id)?.entry.sample;
                (corpus::parse(&sample)?, sample.plan, sample.prelude)
            }
        };
        let mut program = Program::new(tree.compact());
        program.plan = match plan {
            Some(plan) => plan.plan(&program.tree)?,
            None => own_plan.map(Arc::unwrap_or_clone).unwrap_or_default(),
        };
        Ok((program, prelude))
    }
}

/// A fresh program is the donor, so that the result does not depend on the corpus.
fn vary(generator: &mut Generator, parent: Option<&Program>, seed: u64) -> Option<Variant> {
    let Some(parent) = parent else { return Some(generator.generate(seed)) };
    let donor = Program::new(generator.generate(!seed).tree.compact());
    generator.mutate(parent, &donor, seed)
}
