//! A program as Espalier understands it. These need no workspace.

use espalier_ast::Tree;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Result, Source};

#[derive(Debug, Serialize, Deserialize)]
pub struct SyntaxRequest {
    pub source: Source,
    /// Without one, a script is tried and then a module.
    pub source_type: Option<SourceType>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceType {
    Script,
    Module,
}

impl SyntaxRequest {
    fn parse(&self) -> Result<Tree> {
        self.source.parse(self.source_type.map(|source_type| match source_type {
            SourceType::Script => espalier_ast::SourceType::Script,
            SourceType::Module => espalier_ast::SourceType::Module,
        }))
    }
}

/// Babel's `Program` node. It stays text, because its strings may hold lone surrogates.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ast(pub Box<RawValue>);

#[derive(Debug, Serialize, Deserialize)]
pub struct Printed {
    pub source: String,
}

pub fn ast(request: &SyntaxRequest) -> Result<Ast> {
    let json = espalier_ast::to_json(&request.parse()?);
    Ok(Ast(RawValue::from_string(json).expect("a tree is written as valid JSON")))
}

pub fn print(request: &SyntaxRequest) -> Result<Printed> {
    Ok(Printed { source: espalier_ast::print(&request.parse()?) })
}
