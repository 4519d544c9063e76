//! Collects what the probe prints, over however many executions it takes.

use std::collections::BTreeSet;

use espalier_generate::description::{Builtin, Class, EngineDescription, Native};
use serde::Deserialize;

use super::script::SYNTAX;

const NATIVE_SYNTAX: &str = "V8IntrinsicIdentifier";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    /// A step begins.
    Step(String),
    Supported(String),
    Globals(BTreeSet<String>),
    Classes(Vec<Class>),
    /// The step of this name has described a built-in.
    Builtins(String, Vec<Builtin>),
    End,
}

#[derive(Default)]
pub(super) struct Report {
    description: EngineDescription,
    supported: BTreeSet<String>,
    finished: Vec<String>,
    complete: bool,
}

impl Report {
    /// Adds one execution's output. Returns the last step that it began.
    pub fn read(&mut self, printed: &str) -> Result<Option<String>, serde_json::Error> {
        let mut last_step = None;
        // An engine that is killed may leave half a line.
        for line in printed.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
            match serde_json::from_str(line)? {
                Line::Step(step) => last_step = Some(step),
                Line::Supported(feature) => self.supported.extend([feature]),
                Line::Globals(globals) => self.description.globals = globals,
                Line::Classes(classes) => self.description.classes = classes,
                Line::Builtins(step, builtins) => {
                    self.finished.push(step);
                    self.description.builtins.extend(builtins);
                }
                Line::End => self.complete = true,
            }
        }
        Ok(last_step)
    }

    /// The steps that need not be taken again.
    pub fn finished(&self) -> &[String] {
        &self.finished
    }

    pub fn is_complete(&self) -> bool {
        self.complete
    }

    pub fn into_description(mut self, natives: Vec<Native>) -> EngineDescription {
        if natives.is_empty() {
            self.supported.remove(NATIVE_SYNTAX);
        }
        EngineDescription {
            unsupported_syntax: SYNTAX.keys().filter(|feature| !self.supported.contains(*feature)).cloned().collect(),
            natives: if self.supported.contains(NATIVE_SYNTAX) { natives } else { Vec::new() },
            ..self.description
        }
    }
}
