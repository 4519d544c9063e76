//! Printing of expressions and patterns.

use super::{Precedence, Printer};
use crate::{Field, Flag, Kind, NodeId};

impl Printer<'_> {
    /// Prints an expression, in parentheses unless it binds at least as tightly as `required`.
    pub(super) fn expression(&mut self, id: NodeId, required: Precedence) {
        let parenthesized = self.needs_parentheses(id, required);
        self.write_if(parenthesized, "(");
        self.bare_expression(id);
        self.write_if(parenthesized, ")");
    }

    /// Prints `before` and a field in which a comma would end the expression, or nothing if the field is empty.
    #[inline]
    pub(super) fn operand(&mut self, before: &str, id: NodeId, field: Field) {
        if let Some(child) = self.tree.optional(id, field) {
            self.write(before);
            self.expression(child, Precedence::Assignment);
        }
    }

    /// Prints a list with commas on one line.
    #[inline]
    pub(super) fn list(&mut self, open: &str, id: NodeId, field: Field, close: &str) {
        self.write(open);
        self.entries(self.tree.entries(id, field));
        self.write(close);
    }

    fn entries(&mut self, entries: &[Option<NodeId>]) {
        for (index, entry) in entries.iter().enumerate() {
            self.write_if(index > 0, ", ");
            if let Some(entry) = entry {
                self.expression(*entry, Precedence::Assignment);
            }
        }
        self.write_if(entries.last() == Some(&None), ",");
    }

    fn bare_expression(&mut self, id: NodeId) {
        let (tree, start) = (self.tree, self.out.len());
        match tree.kind(id) {
            Kind::Identifier => self.write(&tree.name(id)),
            Kind::V8IntrinsicIdentifier => self.write_all(["%", &tree.name(id)]),
            Kind::PrivateName => self.write_all(["#", &tree.name(tree.child(id, Field::Id))]),
            Kind::StringLiteral => self.write_all(["\"", tree.text(id), "\""]),
            Kind::NumericLiteral => self.number(tree.number(id)),
            Kind::BigIntLiteral => self.write_all([tree.text(id), "n"]),
            Kind::BooleanLiteral => self.write(if tree.flag(id, Flag::Value) { "true" } else { "false" }),
            Kind::NullLiteral => self.write("null"),
            Kind::RegExpLiteral => {
                let (pattern, flags) = tree.texts(id);
                // Two slashes would open a comment.
                self.write_all(["/", if pattern.is_empty() { "(?:)" } else { pattern }, "/", flags.unwrap_or("")]);
            }
            Kind::TemplateLiteral => self.template(id),
            Kind::TemplateElement => self.write(tree.text(id)),
            Kind::ThisExpression => self.write("this"),
            Kind::Super => self.write("super"),
            Kind::Import => self.write("import"),
            Kind::MetaProperty => {
                self.operand("", id, Field::Meta);
                self.operand(".", id, Field::Property);
            }
            Kind::ArrayExpression | Kind::ArrayPattern => self.list("[", id, Field::Elements, "]"),
            Kind::ObjectExpression | Kind::ObjectPattern => self.object(id),
            Kind::ObjectProperty => self.property(id),
            Kind::ObjectMethod => self.method(id),
            Kind::SpreadElement | Kind::RestElement => self.operand("...", id, Field::Argument),
            Kind::FunctionExpression => self.function(id),
            Kind::ArrowFunctionExpression => self.arrow(id),
            Kind::ClassExpression => self.class(id),
            Kind::UnaryExpression => self.prefix(tree.choice(id), id),
            Kind::AwaitExpression => self.prefix("await", id),
            Kind::UpdateExpression if tree.flag(id, Flag::Prefix) => self.prefix(tree.choice(id), id),
            Kind::UpdateExpression => {
                self.operand("", id, Field::Argument);
                self.write(tree.choice(id));
            }
            Kind::BinaryExpression | Kind::LogicalExpression => {
                self.infix(id, tree.choice(id), Precedence::of_operands(tree, id));
            }
            Kind::AssignmentExpression => {
                self.infix(id, tree.choice(id), (Precedence::Primary, Precedence::Assignment))
            }
            Kind::AssignmentPattern => self.infix(id, "=", (Precedence::Primary, Precedence::Assignment)),
            Kind::ConditionalExpression => {
                self.expression(tree.child(id, Field::Test), Precedence::Coalesce);
                self.operand(" ? ", id, Field::Consequent);
                self.operand(" : ", id, Field::Alternate);
            }
            Kind::SequenceExpression => self.list("", id, Field::Expressions, ""),
            Kind::MemberExpression | Kind::OptionalMemberExpression => self.member(id),
            kind @ (Kind::CallExpression | Kind::OptionalCallExpression | Kind::NewExpression) => {
                self.write_if(kind == Kind::NewExpression, "new ");
                self.base(id, Field::Callee);
                self.list("(", id, Field::Arguments, ")");
            }
            Kind::TaggedTemplateExpression => {
                self.base(id, Field::Tag);
                self.bare_expression(tree.child(id, Field::Quasi));
            }
            Kind::YieldExpression => {
                self.write(if tree.flag(id, Flag::Delegate) { "yield*" } else { "yield" });
                self.operand(" ", id, Field::Argument);
            }
            _ => self.node(id),
        }
        self.note_span(id, start);
    }

    fn number(&mut self, number: f64) {
        let small = number as u8;
        if small < 10 && f64::from(small) == number {
            self.out.push(char::from(b'0' + small));
        } else if number.is_finite() {
            self.write(ryu_js::Buffer::new().format_finite(number));
        } else {
            // `Infinity` is a variable, not a literal.
            self.write("1e999");
        }
    }

    fn template(&mut self, id: NodeId) {
        let tree = self.tree;
        let mut quasis = tree.list(id, Field::Quasis).map(|quasi| tree.text(quasi));
        self.write_all(["`", quasis.next().unwrap_or("")]);
        for expression in tree.list(id, Field::Expressions) {
            self.write("${");
            self.expression(expression, Precedence::Sequence);
            self.write_all(["}", quasis.next().unwrap_or("")]);
        }
        self.write("`");
    }

    fn object(&mut self, id: NodeId) {
        let tree = self.tree;
        let mut properties = tree.list(id, Field::Properties);
        if properties.clone().any(|property| tree.kind(property) == Kind::ObjectMethod) {
            self.braces(properties, ",");
        } else if properties.next().is_some() {
            self.list("{ ", id, Field::Properties, " }");
        } else {
            self.write("{}");
        }
    }

    fn property(&mut self, id: NodeId) {
        if !self.tree.is_shorthand(id) {
            self.key(id);
            self.write(": ");
        }
        self.operand("", id, Field::Value);
    }

    fn prefix(&mut self, operator: &str, id: NodeId) {
        let first = operator.as_bytes()[0];
        // `- -a` is not `--a`.
        self.write_if(matches!(first, b'+' | b'-') && self.out.as_bytes().last() == Some(&first), " ");
        self.write(operator);
        self.write_if(first.is_ascii_alphabetic(), " ");
        self.expression(self.tree.child(id, Field::Argument), Precedence::Unary);
    }

    fn infix(&mut self, id: NodeId, operator: &str, (left, right): (Precedence, Precedence)) {
        self.expression(self.tree.child(id, Field::Left), left);
        self.write_all([" ", operator, " "]);
        self.expression(self.tree.child(id, Field::Right), right);
    }

    /// Prints an object, a callee or a tag, and the `?.` after it.
    fn base(&mut self, id: NodeId, field: Field) {
        let base = self.tree.child(id, field);
        self.expression(base, Precedence::of_base(self.tree, id, base));
        self.write_if(self.tree.flag(id, Flag::Optional), "?.");
    }

    fn member(&mut self, id: NodeId) {
        let tree = self.tree;
        self.base(id, Field::Object);
        let property = tree.child(id, Field::Property);
        let dotted = match tree.kind(property) {
            Kind::Identifier => !tree.flag(id, Flag::Computed),
            kind => kind == Kind::PrivateName,
        };
        if dotted {
            self.write_if(!tree.flag(id, Flag::Optional), ".");
            self.bare_expression(property);
        } else {
            self.write("[");
            self.expression(property, Precedence::Sequence);
            self.write("]");
        }
    }
}
