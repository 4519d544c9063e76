//! How each test runner spells an assertion.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::text::{list, quote};
use crate::case::Bug;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Vitest,
    Jest,
    Mocha,
    Node,
}

/// What a test says about an expression.
pub enum Claim {
    Is(String),
    Equals(String),
    Differs(String),
    InstanceOf(String),
}

/// What is asserted of an error.
pub struct Thrown<'a> {
    pub name: &'a str,
    pub message: Option<&'a str>,
    /// More properties, spelled.
    pub details: Vec<String>,
    pub is_crash: bool,
}

impl FromStr for Framework {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.into()).map_err(|_| "choose vitest, jest, mocha or node")
    }
}

impl Framework {
    fn expects(self) -> bool {
        matches!(self, Self::Vitest | Self::Jest)
    }

    /// The object whose `resetModules` gives a test fresh modules, if the runner has one.
    pub fn module_registry(self) -> Option<&'static str> {
        match self {
            Self::Vitest => Some("vi"),
            Self::Jest => Some("jest"),
            Self::Mocha | Self::Node => None,
        }
    }

    /// The package that has `describe`, `it` and, where they exist, `expect` and the registry.
    pub fn package(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "@jest/globals",
            Self::Mocha => "mocha",
            Self::Node => "node:test",
        }
    }

    /// What asserts: its package, its export and its local name.
    pub fn asserter(self) -> (&'static str, &'static str, &'static str) {
        if self.expects() { (self.package(), "expect", "expect") } else { ("node:assert", "strict", "assert") }
    }

    pub fn assert(self, subject: &str, claim: &Claim) -> String {
        let (matcher, function, expected) = match claim {
            Claim::Is(expected) if self.expects() && expected == "undefined" => {
                return format!("expect({subject}).toBeUndefined();");
            }
            Claim::Is(expected) => ("toBe", "equal", expected),
            Claim::Equals(expected) => ("toStrictEqual", "deepEqual", expected),
            Claim::Differs(expected) => ("not.toStrictEqual", "notDeepEqual", expected),
            Claim::InstanceOf(class) if self.expects() => ("toBeInstanceOf", "", class),
            // `assert.ok` would narrow the subject's type for the lines after it.
            Claim::InstanceOf(class) => return format!("assert.equal({subject} instanceof {class}, true);"),
        };
        if self.expects() {
            format!("expect({subject}).{matcher}({expected});")
        } else {
            format!("assert.{function}{};", list("()", &[subject.into(), expected.clone()]))
        }
    }

    pub fn throws(self, call: &str, awaited: bool, Thrown { name, message, details, is_crash }: Thrown) -> String {
        let mut fields = vec![format!("name: {}", quote(name))];
        fields.extend(message.map(|message| format!("message: {}", quote(message))));
        let fields = list("{}", &[&fields[..], &details].concat());
        // Only the engine's own errors are sure to be of the classes that a test sees.
        let short = match (name, message) {
            ("Error", Some(message)) if !message.is_empty() && details.is_empty() => Some(quote(message)),
            ("TypeError" | "RangeError" | "ReferenceError", None) if is_crash => Some(name.to_owned()),
            _ => None,
        };
        let lazy = format!("{}() => {call}", if awaited { "async " } else { "" });
        match (self.expects(), awaited) {
            (true, true) => format!("await expect({lazy}).rejects.toMatchObject({fields});"),
            (true, false) if let Some(short) = short => format!("expect({lazy}).toThrow({short});"),
            (true, false) => {
                format!("expect({lazy}).toThrow(\n  expect.objectContaining({}),\n);", fields.replace('\n', "\n  "))
            }
            (false, true) => format!("await assert.rejects{};", list("()", &[lazy, fields])),
            (false, false) => format!("assert.throws{};", list("()", &[lazy, fields])),
        }
    }

    /// A likely bug is an expected failure, or is skipped where it would never end or the runner has no such thing.
    pub fn test(self, title: &str, bug: Option<Bug>, body: &str) -> String {
        let function = match (bug, self) {
            (None, _) => "it",
            (Some(Bug::Hang | Bug::NeverSettles), _) | (_, Self::Mocha) => "it.skip",
            (_, Self::Vitest) => "it.fails",
            (_, Self::Jest) => "it.failing",
            (_, Self::Node) => "it.todo",
        };
        format!("{function}({}, {body});", quote(title))
    }
}
