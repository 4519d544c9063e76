//! Conversion of expressions.

use oxc_ast::ast::{
    Argument, ArrayExpressionElement, CallExpression, ChainElement, Expression, ImportExpression, MemberExpression,
    RegExpFlags, RegExpLiteral, SpreadElement, TemplateLiteral,
};
use oxc_span::GetSpan;

use super::convert::{Converter, escape};
use super::{Refusal, nesting};
use crate::{Kind, Name, NodeId};

impl<'a> Converter<'a> {
    pub fn expression(&mut self, expression: &Expression<'a>) -> NodeId {
        use Expression as E;
        let expression = expression.without_parentheses();
        self.move_to(expression.span());
        match expression {
            E::Identifier(it) => self.identifier(&it.name),
            E::BooleanLiteral(it) => node!(self, Kind::BooleanLiteral, {}, [Value: it.value]),
            E::NullLiteral(_) => self.tree.add(Kind::NullLiteral),
            E::NumericLiteral(it) => self.tree.add_number(it.value),
            E::BigIntLiteral(it) => {
                let digits = it.raw.unwrap_or(it.value).replace(['_', 'n'], "");
                self.tree.add_text(Kind::BigIntLiteral, &digits, None)
            }
            E::StringLiteral(it) => self.string(it),
            E::RegExpLiteral(it) => self.regexp(it),
            E::TemplateLiteral(it) => self.template(it),
            E::ThisExpression(_) => self.tree.add(Kind::ThisExpression),
            E::Super(_) => self.tree.add(Kind::Super),
            E::ImportMeta(_) => self.meta_property("import", "meta"),
            E::NewTarget(_) => self.meta_property("new", "target"),
            E::ArrayExpression(it) => node!(self, Kind::ArrayExpression, {
                Elements: self.each(&it.elements, Self::element),
            }),
            E::ObjectExpression(it) => node!(self, Kind::ObjectExpression, {
                Properties: self.each(&it.properties, Self::object_member),
            }),
            E::FunctionExpression(it) => self.function(Kind::FunctionExpression, it),
            E::ArrowFunctionExpression(it) => self.arrow(it),
            E::ClassExpression(it) => self.class(Kind::ClassExpression, it),
            E::UnaryExpression(it) => node!(self, Kind::UnaryExpression, {
                Argument: self.expression(&it.argument),
            }, [], it.operator.as_str()),
            E::UpdateExpression(it) => node!(self, Kind::UpdateExpression, {
                Argument: self.simple_target(&it.argument),
            }, [Prefix: it.prefix], it.operator.as_str()),
            E::BinaryExpression(it) => self.infix(Kind::BinaryExpression, &it.left, it.operator.as_str(), &it.right),
            E::LogicalExpression(it) => self.infix(Kind::LogicalExpression, &it.left, it.operator.as_str(), &it.right),
            E::PrivateInExpression(it) => node!(self, Kind::BinaryExpression, {
                Left: self.private_name(&it.left.name),
                Right: self.expression(&it.right),
            }, [], "in"),
            E::AssignmentExpression(it) => node!(self, Kind::AssignmentExpression, {
                Left: self.target(&it.left),
                Right: self.expression(&it.right),
            }, [], it.operator.as_str()),
            E::ConditionalExpression(it) => node!(self, Kind::ConditionalExpression, {
                Test: self.expression(&it.test),
                Consequent: self.expression(&it.consequent),
                Alternate: self.expression(&it.alternate),
            }),
            E::SequenceExpression(it) => node!(self, Kind::SequenceExpression, {
                Expressions: self.each(&it.expressions, Self::expression),
            }),
            E::ComputedMemberExpression(_) | E::StaticMemberExpression(_) | E::PrivateFieldExpression(_) => {
                self.link(Link::Member(expression.to_member_expression()), 0)
            }
            E::CallExpression(it) => self.link(Link::Call(it), 0),
            E::ChainExpression(it) => self.chain(&it.expression),
            E::ImportExpression(it) => self.dynamic_import(it),
            E::V8IntrinsicExpression(it) => node!(self, Kind::CallExpression, {
                Callee: self.tree.add_name(Kind::V8IntrinsicIdentifier, Name::from(&it.name.name)),
                Arguments: self.each(&it.arguments, Self::argument),
            }),
            E::NewExpression(it) => node!(self, Kind::NewExpression, {
                Callee: self.expression(&it.callee),
                Arguments: self.each(&it.arguments, Self::argument),
            }),
            E::TaggedTemplateExpression(it) => node!(self, Kind::TaggedTemplateExpression, {
                Tag: self.expression(&it.tag),
                Quasi: self.template(&it.quasi),
            }),
            E::YieldExpression(it) => node!(self, Kind::YieldExpression, {
                Argument: self.optional(it.argument.as_ref()),
            }, [Delegate: it.delegate]),
            E::AwaitExpression(it) => node!(self, Kind::AwaitExpression, { Argument: self.expression(&it.argument) }),
            _ => self.unsupported("This expression"),
        }
    }

    pub fn optional(&mut self, expression: Option<&Expression<'a>>) -> Option<NodeId> {
        expression.map(|expression| self.expression(expression))
    }

    pub fn spread(&mut self, spread: &SpreadElement<'a>) -> NodeId {
        node!(self, Kind::SpreadElement, { Argument: self.expression(&spread.argument) })
    }

    fn infix(&mut self, kind: Kind, left: &Expression<'a>, operator: &str, right: &Expression<'a>) -> NodeId {
        node!(self, kind, { Left: self.expression(left), Right: self.expression(right) }, [], operator)
    }

    fn meta_property(&mut self, meta: &str, property: &str) -> NodeId {
        node!(self, Kind::MetaProperty, { Meta: self.identifier(meta), Property: self.identifier(property) })
    }

    fn element(&mut self, element: &ArrayExpressionElement<'a>) -> Option<NodeId> {
        match element {
            ArrayExpressionElement::SpreadElement(it) => Some(self.spread(it)),
            _ => self.optional(element.as_expression()),
        }
    }

    fn argument(&mut self, argument: &Argument<'a>) -> NodeId {
        match argument {
            Argument::SpreadElement(it) => self.spread(it),
            _ => self.expression(argument.to_expression()),
        }
    }

    fn regexp(&mut self, literal: &RegExpLiteral<'a>) -> NodeId {
        let pattern = literal.regex.pattern.text.as_str();
        let nested_classes = literal.regex.flags.contains(RegExpFlags::V);
        let checked = nesting::refuse_deep_pattern(pattern, nested_classes, self.offset()).and_then(|()| {
            let mut respelt = oxc_allocator::CloneIn::clone_in(literal, self.allocator);
            respelt.regex.pattern.text = self.allocator.alloc_str(&without_control_letters(pattern)).into();
            let parsed = respelt.parse_pattern(self.allocator);
            parsed.map_err(|error| Refusal::from_diagnostic(&error.message, &error.labels))
        });
        if let Err(refusal) = checked {
            self.refuse(refusal);
        }
        // The parsed flags have lost their order.
        let flags = literal.raw.and_then(|raw| raw.as_str().rsplit('/').next());
        self.tree.add_text(Kind::RegExpLiteral, pattern, flags)
    }

    fn template(&mut self, template: &TemplateLiteral<'a>) -> NodeId {
        node!(self, Kind::TemplateLiteral, {
            Quasis: self.each(&template.quasis, |this, quasi| {
                let cooked = quasi.value.cooked.map(|cooked| escape(&cooked, quasi.lone_surrogates));
                this.tree.add_text(Kind::TemplateElement, &quasi.value.raw, cooked.as_deref())
            }),
            Expressions: self.each(&template.expressions, Self::expression),
        })
    }

    fn dynamic_import(&mut self, import: &ImportExpression<'a>) -> NodeId {
        if import.phase.is_some() {
            return self.unsupported("An import phase");
        }
        let arguments = std::iter::once(&import.source).chain(&import.options);
        node!(self, Kind::CallExpression, {
            Callee: self.tree.add(Kind::Import),
            Arguments: arguments.map(|argument| self.expression(argument)).collect::<Vec<_>>(),
        })
    }

    /// Babel gives an `Optional` kind to every link of a chain from its first `?.` on.
    fn chain(&mut self, last: &ChainElement<'a>) -> NodeId {
        let last = match last {
            ChainElement::CallExpression(call) => Link::Call(call),
            ChainElement::TSNonNullExpression(_) => return self.unsupported("This expression"),
            _ => Link::Member(last.to_member_expression()),
        };
        let links = std::iter::successors(Some(last), |link| Link::of(link.base()));
        let first_optional = links.zip(1..).filter(|(link, _)| link.is_optional()).last();
        self.link(last, first_optional.map_or(0, |(_, count)| count))
    }

    /// `optional_links` says how many links, from this one inwards, are of an `Optional` kind.
    pub fn link(&mut self, link: Link<'_, 'a>, optional_links: usize) -> NodeId {
        let base = |this: &mut Self| match Link::of(link.base()) {
            Some(inner) => this.link(inner, optional_links.saturating_sub(1)),
            None => this.expression(link.base()),
        };
        match link {
            Link::Call(call) => {
                let kind = if optional_links > 0 { Kind::OptionalCallExpression } else { Kind::CallExpression };
                node!(self, kind, {
                    Callee: base(self),
                    Arguments: self.each(&call.arguments, Self::argument),
                }, [Optional: call.optional])
            }
            Link::Member(member) => {
                let kind = if optional_links > 0 { Kind::OptionalMemberExpression } else { Kind::MemberExpression };
                node!(self, kind, {
                    Object: base(self),
                    Property: match member {
                        MemberExpression::ComputedMemberExpression(it) => self.expression(&it.expression),
                        MemberExpression::StaticMemberExpression(it) => self.identifier(&it.property.name),
                        MemberExpression::PrivateFieldExpression(it) => self.private_name(&it.field.name),
                    },
                }, [Computed: member.is_computed(), Optional: member.optional()])
            }
        }
    }
}

/// One step of a chain such as `a.b?.().c`.
#[derive(Clone, Copy)]
pub(super) enum Link<'r, 'a> {
    Member(&'r MemberExpression<'a>),
    Call(&'r CallExpression<'a>),
}

impl<'r, 'a> Link<'r, 'a> {
    fn of(expression: &'r Expression<'a>) -> Option<Self> {
        match expression {
            Expression::CallExpression(call) => Some(Self::Call(call)),
            _ => expression.as_member_expression().map(Self::Member),
        }
    }

    fn base(self) -> &'r Expression<'a> {
        match self {
            Self::Member(member) => member.object(),
            Self::Call(call) => &call.callee,
        }
    }

    fn is_optional(self) -> bool {
        match self {
            Self::Member(member) => member.optional(),
            Self::Call(call) => call.optional,
        }
    }
}

/// Spells `\cA` as `\x01`. In a class, oxc takes the first for three characters, and so misjudges a range after it.
fn without_control_letters(pattern: &str) -> String {
    let respell = |unescaped: &str| {
        let mut parts = unescaped.split("\\c");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |spelt, part| match part.bytes().next().filter(u8::is_ascii_alphabetic) {
            Some(letter) => spelt + &format!("\\x{:02x}", letter % 32) + &part[1..],
            None => spelt + "\\c" + part,
        })
    };
    pattern.split("\\\\").map(respell).collect::<Vec<_>>().join("\\\\")
}
