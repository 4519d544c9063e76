//! A call with what it does, as it is stored and tested.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::catalog::{Catalog, Type};
use crate::files;
use crate::instrument::ProbeId;
use crate::node::{Ending, Outcome};
use crate::value::{Behaviour, Call, Value};

pub const STORE: &str = "fuzzCases.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub call: Call,
    /// A call that hangs has none.
    pub outcome: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bug: Option<Bug>,
    /// The error is the engine's, so its wording depends on the compiler.
    pub crashed: bool,
    /// It breaks the declared types.
    pub loose: bool,
    /// It depends on, or changes, the state of a module.
    pub stateful: bool,
    #[serde(skip)]
    pub goals: Vec<ProbeId>,
    #[serde(skip)]
    pub stack: String,
    #[serde(skip)]
    pub run_count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Bug {
    Crash,
    Hang,
    NeverSettles,
    WrongType,
}

impl Bug {
    /// What is wrong if a well-typed call ends in this way.
    pub fn suspect(catalog: &Catalog, call: &Call, ending: Ending, result: &Value) -> Option<Self> {
        let returns = catalog.api(&call.api)?.returns;
        // A promise has been awaited, unless it is a class of the project's own, whose result we do not know.
        // What such a callback returns may itself be of the wrong type.
        let passes_on =
            |part: &Value| matches!(part, Value::Function(own) if matches!(own.does, Behaviour::Argument(_)));
        let is_wrong = || {
            let declared = [Some(returns), catalog.promised(returns)];
            !call.contains(passes_on)
                && !catalog.has(returns, |part| matches!(part, Type::Object(shape) if shape.thenable))
                && declared.into_iter().flatten().all(|id| catalog.violates(result, id))
        };
        // Our callbacks may never call back.
        let has_callback = || call.contains(|part| matches!(part, Value::Function(_)));
        match ending {
            Ending::Crashed => Some(Self::Crash),
            Ending::Hung => Some(Self::Hang),
            Ending::Unsettled if !has_callback() => Some(Self::NeverSettles),
            Ending::Returned if is_wrong() => Some(Self::WrongType),
            _ => None,
        }
    }
}

impl Case {
    /// A call that has shown no outcome.
    pub fn new(call: Call, catalog: &Catalog) -> Self {
        Self {
            loose: !catalog.call_fits(&call),
            call,
            outcome: None,
            bug: None,
            crashed: false,
            stateful: false,
            goals: Vec::new(),
            stack: String::new(),
            run_count: 0,
        }
    }

    pub fn is_same_crash(&self, other: &Self) -> bool {
        /// The first frame that is in a file.
        fn site(stack: &str) -> Option<&str> {
            stack.lines().find(|line| line.trim_start().starts_with("at ") && line.contains('/'))
        }
        [self.bug, other.bug] == [Some(Bug::Crash); 2] && site(&self.stack) == site(&other.stack)
    }

    pub fn id(&self) -> String {
        fingerprint(&serde_json::to_string(&self.call).expect("a call is JSON"))
    }
}

pub fn fingerprint(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

impl Outcome {
    /// The same, but for private state.
    pub fn agrees(&self, other: &Self, catalog: &Catalog) -> bool {
        self.visible(catalog) == other.visible(catalog)
    }

    fn visible(&self, catalog: &Catalog) -> Self {
        let mut outcome = self.clone();
        let Self { value, before, after, .. } = &mut outcome;
        let states = [before, after].into_iter().flat_map(|state| state.args.iter_mut().chain([&mut state.receiver]));
        states.chain([value]).for_each(|value| hide(value, catalog));
        outcome
    }

    pub fn threw(&self) -> bool {
        self.ending == Ending::Threw
    }
}

impl Catalog {
    pub fn is_hidden(&self, class: &str, key: &str) -> bool {
        key.starts_with('_')
            || self.classes.get(class).is_some_and(|view| view.hidden.iter().any(|hidden| hidden == key))
    }
}

fn hide(value: &mut Value, catalog: &Catalog) {
    if let Value::Object(object) = value
        && let Some(class) = &object.class
    {
        object.fields.retain(|(key, _)| !catalog.is_hidden(class, key));
    }
    value.children_mut().into_iter().for_each(|child| hide(child, catalog));
}

pub fn load(root: &Path) -> Result<Option<Vec<Case>>> {
    files::read_json(&root.join(STORE))
}

/// One case a line, so that a new case is a new line.
pub fn save<'a>(root: &Path, cases: impl Iterator<Item = &'a Case>) -> Result<()> {
    let lines = cases.map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    files::write(&root.join(STORE), &format!("[\n{}\n]\n", lines.join(",\n")))
}
