use std::io;

use espalier_ast::ParseError;
use espalier_engine::EngineError;
use espalier_generate::ConfigError;

use crate::{FindingKind, Obstacle};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error("there is nothing to reduce: the program {0}")]
    NoFinding(String),
    #[error("the {} oracle does not work on the engine `{engine}`: {cause}", kind.name())]
    Oracle { kind: FindingKind, engine: String, cause: Obstacle },
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

/// Why a job ends. It leaves whatever it was doing by `?`.
pub enum Halt {
    Stopped,
    Failed(EngineError),
}

impl From<EngineError> for Halt {
    fn from(error: EngineError) -> Self {
        Self::Failed(error)
    }
}
