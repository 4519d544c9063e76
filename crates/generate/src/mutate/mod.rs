//! Small changes to an existing program, one file for each mutator.

use serde::{Deserialize, Serialize};

use crate::weights::choices;

choices! {
    /// A way to change a program.
    pub enum Mutator {
        /// Puts a new node in an old one's place.
        Replace = "replace": 3.0,
        /// Adds to a list, or fills an empty field.
        Insert = "insert": 3.0,
        Delete = "delete": 0.5,
        Move = "move": 0.3,
        /// Changes an operator, a flag or a literal's value.
        Property = "property": 2.0,
        /// Puts a variable in an operand's place.
        Operand = "operand": 1.0,
        /// Copies statements from another sample, with their variables rebound.
        Splice = "splice": 1.0,
        /// Copies the whole of another sample.
        Combine = "combine": 0.2,
        Idiom = "idiom": 1.0,
        /// Uses a variable as what it turned out to be at run time.
        Explore = "explore": 2.0,
    }
}

/// One change, as a sample's lineage records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mutation {
    pub mutator: Mutator,
    /// What changed, in the tree's words.
    pub detail: String,
}

impl Serialize for Mutator {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Mutator {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(&name).ok_or_else(|| serde::de::Error::custom(format!("there is no mutator `{name}`")))
    }
}
