//! A real engine to generate for, and Babel to judge what comes out.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use espalier_ast::{parse, print};
use espalier_engine::{Engine, Executor, Limits, Registration, discover};
use espalier_generate::description::{EngineDescription, Native, Shape};
use espalier_generate::{Config, ConfigError, Generator, Model, Program};
use espalier_sandbox::Confinement;

use crate::node::Session;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/tools/tally-with-babel.js");

pub fn quickjs() -> Executor {
    let engine = Engine::new(&Registration::quickjs(), Confinement::Confined).unwrap();
    Executor::new(&engine, Limits::default()).unwrap()
}

pub static QUICKJS: LazyLock<EngineDescription> = LazyLock::new(|| discover(&mut quickjs()).unwrap());

/// QuickJS's built-ins with all syntax allowed, and a native to call.
static ALL_SYNTAX: LazyLock<EngineDescription> = LazyLock::new(|| EngineDescription {
    unsupported_syntax: Default::default(),
    natives: vec![Native { name: "Probe".into(), parameters: vec![Shape::Any] }],
    ..QUICKJS.clone()
});

pub fn try_generator(config: &str) -> Result<Generator, ConfigError> {
    Ok(Generator::new(Arc::new(Model::new(&Config::parse(config)?, &ALL_SYNTAX)?)))
}

pub fn generator(config: &str) -> Generator {
    try_generator(config).unwrap_or_else(|error| panic!("{error}\n{config}"))
}

pub fn program(source: &str) -> Program {
    Program::new(parse(source, None).unwrap_or_else(|error| panic!("{error}\n{source}")).compact())
}

/// How many programs each case looks at: few, unless `ESPALIER_PREVIEWS` asks for more.
pub fn previews() -> usize {
    std::env::var("ESPALIER_PREVIEWS").map_or(200, |count| count.parse().unwrap())
}

pub fn generated(generator: &mut Generator, count: usize) -> Vec<String> {
    (0..count as u64).map(|seed| print(&generator.generate(seed).tree)).collect()
}

#[derive(serde::Deserialize)]
pub struct Tally {
    uses: HashMap<String, usize>,
    programs: HashMap<String, usize>,
    pub refused: Vec<String>,
}

impl Tally {
    pub fn of(sources: &[String], source_type: &str) -> Self {
        thread_local! {
            static BABEL: RefCell<Session> = RefCell::new(Session::start(&format!("require({SCRIPT:?})")));
        }
        let request = serde_json::json!({ "sources": sources, "sourceType": source_type }).to_string();
        serde_json::from_str(&BABEL.with_borrow_mut(|babel| babel.ask(&request))).unwrap()
    }

    pub fn uses(&self, key: &str) -> usize {
        self.uses.get(key).copied().unwrap_or(0)
    }

    pub fn programs(&self, key: &str) -> usize {
        self.programs.get(key).copied().unwrap_or(0)
    }

    /// The last words of the keys that start with `prefix`.
    pub fn seen_under(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.uses.keys().filter_map(move |key| key.strip_prefix(prefix)?.strip_prefix('.'))
    }
}
