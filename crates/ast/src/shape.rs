//! Questions about how a node is written, on which printing, checking and the JSON form must agree.

use crate::{Field, Flag, Kind, KindSet, NodeId, Tree};

/// What may be a key without brackets.
pub(crate) const PLAIN_KEY: KindSet =
    KindSet::of(&[Kind::Identifier, Kind::PrivateName, Kind::StringLiteral, Kind::NumericLiteral, Kind::BigIntLiteral]);

pub(crate) const OPTIONAL_LINK: KindSet = KindSet::of(&[Kind::OptionalMemberExpression, Kind::OptionalCallExpression]);

impl Tree {
    /// Whether an `ObjectProperty` is written as `{ a }`. Its flag is only a wish: a rename may have parted key and value.
    pub(crate) fn is_shorthand(&self, property: NodeId) -> bool {
        if !self.flag(property, Flag::Shorthand) || self.flag(property, Flag::Computed) {
            return false;
        }
        let (key, mut value) = (self.child(property, Field::Key), self.child(property, Field::Value));
        if self.kind(value) == Kind::AssignmentPattern {
            value = self.child(value, Field::Left);
        }
        self.kind(key) == Kind::Identifier && self.kind(value) == Kind::Identifier && self.name(key) == self.name(value)
    }

    /// Whether an `else` after this statement would attach to an `if` inside it.
    pub fn captures_else(&self, mut statement: NodeId) -> bool {
        loop {
            let last = match self.kind(statement) {
                Kind::IfStatement => Field::Alternate,
                Kind::LabeledStatement
                | Kind::WithStatement
                | Kind::WhileStatement
                | Kind::ForStatement
                | Kind::ForInStatement
                | Kind::ForOfStatement => Field::Body,
                _ => return false,
            };
            let Some(inner) = self.optional(statement, last) else { return true };
            statement = inner;
        }
    }
}
