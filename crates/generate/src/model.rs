//! A configuration joined with an engine's description: all that generation reads and never changes.

use std::collections::BTreeSet;

use espalier_ast::Kind;

use crate::config::{Nodes, overlaid};
use crate::description::{EngineDescription, Key, Member, Shape};
use crate::idiom::Idioms;
use crate::knowledge::{BuiltinId, Catalog, Span, Want};
use crate::steering::{Tables, check_feasibility};
use crate::text::RegExpPart;
use crate::wasm::WasmPart;
use crate::weights::{Choice, Weights};
use crate::{Config, ConfigError, Mutator};

const MODULES: &str = "Program.sourceType.module";
const FIRST_IDIOM: usize = Mutator::COUNT + Kind::COUNT;

/// Shared by the generators of all jobs.
#[derive(Debug)]
pub struct Model {
    pub(crate) config: Config,
    pub(crate) tables: Tables,
    pub(crate) catalog: Catalog,
    pub(crate) idioms: Idioms,
    pub(crate) regexp: Weights<RegExpPart>,
    pub(crate) wasm: Weights<WasmPart>,
    pub(crate) unsupported_syntax: BTreeSet<String>,
    /// What `using` takes.
    pub(crate) disposable: Want,
    /// What `import()` takes.
    pub(crate) import_parameters: Span,
}

/// Something whose weight adapts to how it fares.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Feature {
    Mutator(Mutator),
    /// Only for aiming.
    Kind(Kind),
    Idiom(usize),
    Builtin(BuiltinId),
}

impl Model {
    /// Refuses a configuration that cannot be satisfied.
    pub fn new(config: &Config, engine: &EngineDescription) -> Result<Self, ConfigError> {
        check_nodes(config, engine)?;
        let mut catalog = Catalog::new(engine, &config.builtins);
        Ok(Self {
            config: config.clone(),
            tables: Tables::new(config.nodes.clone(), &engine.unsupported_syntax),
            idioms: Idioms::load(&config.idiom_files, &config.idioms, &catalog.types)?,
            regexp: supported(&config.regexp, "regexp.", engine),
            wasm: supported(&config.wasm, "wasm.", engine),
            unsupported_syntax: engine.unsupported_syntax.clone(),
            disposable: catalog.wants.add(&disposable(), &catalog.types),
            import_parameters: catalog.wants.add_all(&[Shape::Textual], &catalog.types),
            catalog,
        })
    }

    /// A dense index.
    pub(crate) fn feature(&self, feature: Feature) -> usize {
        match feature {
            Feature::Mutator(mutator) => mutator as usize,
            Feature::Kind(kind) => Mutator::COUNT + kind as usize,
            Feature::Idiom(index) => FIRST_IDIOM + index,
            Feature::Builtin(id) => FIRST_IDIOM + self.idioms.all.len() + id as usize,
        }
    }

    pub(crate) fn feature_at(&self, index: usize) -> Feature {
        let first_builtin = self.feature(Feature::Builtin(0));
        match index {
            ..Mutator::COUNT => Feature::Mutator(Mutator::ALL[index]),
            Mutator::COUNT..FIRST_IDIOM => Feature::Kind(Kind::ALL[index - Mutator::COUNT]),
            _ if index < first_builtin => Feature::Idiom(index - FIRST_IDIOM),
            _ => Feature::Builtin((index - first_builtin) as BuiltinId),
        }
    }

    pub(crate) fn feature_count(&self) -> usize {
        self.feature(Feature::Builtin(self.catalog.builtins.len() as BuiltinId))
    }
}

/// The weights without the parts that the engine lacks, which it names after `prefix`.
fn supported<C: Choice>(weights: &Weights<C>, prefix: &str, engine: &EngineDescription) -> Weights<C> {
    let mut weights = weights.clone();
    let lacking =
        C::DEFAULTS.iter().filter(|(_, name, _)| engine.unsupported_syntax.contains(&[prefix, name].concat()));
    lacking.for_each(|&(part, ..)| weights.set(part, 0.0));
    weights
}

fn check_nodes(config: &Config, engine: &EngineDescription) -> Result<(), ConfigError> {
    let tables = |settings: Nodes| Tables::new(settings, &BTreeSet::new());
    let whole = tables(config.nodes.clone());
    if whole.node(Kind::Program).allows_choice("module") && engine.unsupported_syntax.contains(MODULES) {
        return Err(ConfigError::new("sourceType", "this engine cannot run modules"));
    }
    check_feasibility(config, "", &config.nodes, &whole)?;
    config.rules.iter().enumerate().try_for_each(|(index, rule)| {
        check_feasibility(
            config,
            &format!("rule[{index}]."),
            &rule.nodes,
            &tables(overlaid(&config.nodes, &rule.nodes)),
        )
    })
}

fn disposable() -> Shape {
    let method = |symbol: &str, required| Member {
        key: Key::Symbol(symbol.into()),
        shape: Shape::Type("Function".into()),
        required,
    };
    let object = Shape::Record(vec![method("dispose", true), method("asyncDispose", false)]);
    Shape::OneOf(vec![object.clone(), object.clone(), object, Shape::Type("null".into())])
}
