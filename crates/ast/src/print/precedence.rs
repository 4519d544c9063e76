//! Where parentheses are needed.

use super::{Printer, Start};
use crate::shape::OPTIONAL_LINK;
use crate::{Field, Kind, NodeId, Tree};

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Sequence,
    Assignment,
    Coalesce,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Exponent,
    Unary,
    Update,
    Primary,
    /// Above every expression: asking for it always gives parentheses.
    Parenthesized,
}

impl Precedence {
    fn of(tree: &Tree, id: NodeId) -> Self {
        match tree.kind(id) {
            Kind::SequenceExpression => Self::Sequence,
            Kind::AssignmentExpression
            | Kind::ArrowFunctionExpression
            | Kind::YieldExpression
            | Kind::ConditionalExpression => Self::Assignment,
            Kind::BinaryExpression | Kind::LogicalExpression => Self::of_operator(tree.choice(id)).0,
            Kind::UnaryExpression | Kind::AwaitExpression => Self::Unary,
            Kind::UpdateExpression => Self::Update,
            _ => Self::Primary,
        }
    }

    /// An infix operator's own precedence, and the one that its right operand must have.
    fn of_operator(operator: &str) -> (Self, Self) {
        match operator.as_bytes() {
            b"??" => (Self::Coalesce, Self::BitOr),
            b"||" => (Self::Or, Self::And),
            b"&&" => (Self::And, Self::BitOr),
            b"|" => (Self::BitOr, Self::BitXor),
            b"^" => (Self::BitXor, Self::BitAnd),
            b"&" => (Self::BitAnd, Self::Equality),
            [b'=' | b'!', ..] => (Self::Equality, Self::Relational),
            b"<<" | b">>" | b">>>" => (Self::Shift, Self::Additive),
            b"+" | b"-" => (Self::Additive, Self::Multiplicative),
            b"*" | b"/" | b"%" => (Self::Multiplicative, Self::Exponent),
            b"**" => (Self::Exponent, Self::Exponent),
            _ => (Self::Relational, Self::Shift),
        }
    }

    /// What the two operands of a binary or logical expression must have.
    pub fn of_operands(tree: &Tree, id: NodeId) -> (Self, Self) {
        match Self::of_operator(tree.choice(id)) {
            (Self::Exponent, right) => (Self::Update, right),
            // `??` mixes with neither `||` nor `&&`.
            (Self::Coalesce, right) if tree.choice(tree.child(id, Field::Left)) != "??" => (Self::BitOr, right),
            both => both,
        }
    }

    /// What the object, callee or tag of `id` must have.
    pub fn of_base(tree: &Tree, id: NodeId, base: NodeId) -> Self {
        let (kind, base_kind) = (tree.kind(id), tree.kind(base));
        let ends_chain = base_kind.is(OPTIONAL_LINK) && !kind.is(OPTIONAL_LINK);
        let takes_arguments = kind == Kind::NewExpression && starts_with_call(tree, base);
        if ends_chain || takes_arguments || base_kind == Kind::NumericLiteral {
            Self::Parenthesized
        } else {
            Self::Primary
        }
    }
}

fn starts_with_call(tree: &Tree, mut id: NodeId) -> bool {
    loop {
        id = match tree.kind(id) {
            Kind::MemberExpression => tree.child(id, Field::Object),
            Kind::TaggedTemplateExpression => tree.child(id, Field::Tag),
            kind => return kind == Kind::CallExpression,
        };
    }
}

impl Printer<'_> {
    pub(super) fn needs_parentheses(&self, id: NodeId, required: Precedence) -> bool {
        let tree = self.tree;
        Precedence::of(tree, id) < required
            || self.in_for_head && tree.choice(id) == "in"
            || self.at_start().is_some_and(|start| is_misread(tree, id, start))
    }
}

/// Whether an expression's first token means something else at `start`.
fn is_misread(tree: &Tree, id: NodeId, start: Start) -> bool {
    let brace_opens_block = matches!(start, Start::Statement | Start::ArrowBody);
    match tree.kind(id) {
        Kind::ObjectExpression => brace_opens_block,
        Kind::AssignmentExpression => {
            brace_opens_block && tree.kind(tree.child(id, Field::Left)) == Kind::ObjectPattern
        }
        Kind::FunctionExpression | Kind::ClassExpression => matches!(start, Start::Statement | Start::DefaultExport),
        Kind::Identifier => matches!(start, Start::Statement | Start::ForHead) && tree.name(id) == "let",
        _ => false,
    }
}
