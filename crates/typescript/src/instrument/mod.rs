//! Adds probes to TypeScript source, and gathers the literals that are worth trying as arguments.
//!
//! Branches are istanbul's: both ways of an `if` or `?:`, each operand of `&&`, `||` and `??`, each
//! `case`, and each default value.

mod pattern;
mod visitor;

use oxc_allocator::Allocator;
use oxc_ast_visit::Visit;
use oxc_parser::Parser;
use oxc_span::SourceType;
pub use pattern::Pattern;

use crate::catalog::{Api, SourceFile};

pub type ProbeId = usize;
pub type UnitId = usize;

/// What every probe of a project stands for.
#[derive(Default)]
pub struct ProbeMap {
    /// They come in pairs, so that a comparison's two outcomes differ in the lowest bit.
    pub probes: Vec<Probe>,
    pub units: Vec<Unit>,
}

#[derive(Clone, Copy)]
pub struct Probe {
    pub unit: UnitId,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Branch,
    /// The start of a function, a loop's body or a `catch`.
    Block,
    /// Only guides the search.
    Guide,
}

/// A function with all that is nested in it, or the top level of a file.
#[derive(Default)]
pub struct Unit {
    pub file: usize,
    /// The unit for its file's top level.
    pub top: UnitId,
    pub name: String,
    pub lines: (usize, usize),
    pub strings: Vec<String>,
    pub numbers: Vec<f64>,
    pub patterns: Vec<Pattern>,
    /// The names of properties that it reads.
    pub keys: Vec<String>,
}

impl ProbeMap {
    /// A file that oxc cannot read gets no probes; it may still run.
    pub fn instrument(&mut self, index: usize, file: &SourceFile) -> String {
        let Ok(source_type) = SourceType::from_path(&file.path) else { return file.text.clone() };
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, &file.text, source_type).parse();
        let mut visitor = visitor::Instrumenter::new(self, index, &file.text);
        visitor.visit_program(&parsed.program);
        visitor.finish()
    }

    /// Whether some test ought to reach the probe.
    pub fn is_goal(&self, probe: ProbeId) -> bool {
        self.probes[probe].role != Role::Guide
    }

    /// The function that implements `api`, or else the top level of its file.
    pub fn unit_of(&self, api: &Api, files: &[SourceFile]) -> Option<UnitId> {
        let name = api.name.split("()").next().unwrap_or_default();
        let in_file = || self.units.iter().enumerate().filter(|(_, unit)| files[unit.file].path == api.source);
        let is_named =
            |unit: &Unit| unit.name.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        // Overloads are declared above the function that implements them.
        let named = in_file().find(|(_, unit)| unit.lines.1 >= api.line && is_named(unit));
        named.or_else(|| in_file().next()).map(|(id, _)| id)
    }
}
