//! Conversion of functions, classes and the members of objects.

use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, Class, ClassElement, Decorator, Expression, FormalParameters, Function,
    FunctionBody, MethodDefinitionKind, ObjectPropertyKind, PropertyKey, PropertyKind,
};
use oxc_span::GetSpan;

use super::convert::Converter;
use crate::{Flag, Kind, NodeId};

impl<'a> Converter<'a> {
    pub fn function(&mut self, kind: Kind, function: &Function<'a>) -> NodeId {
        node!(self, kind, {
            Id: function.id.as_ref().map(|id| self.variable(&id.name, id.span)),
            Params: self.parameters(&function.params),
            Body: self.function_body(function.body.as_deref()),
        }, [Async: function.r#async, Generator: function.generator])
    }

    pub fn arrow(&mut self, arrow: &ArrowFunctionExpression<'a>) -> NodeId {
        node!(self, Kind::ArrowFunctionExpression, {
            Params: self.parameters(&arrow.params),
            Body: match &arrow.body {
                ArrowFunctionBody::FunctionBody(body) => self.function_body(Some(body)),
                body => self.expression(body.to_expression()),
            },
        }, [Async: arrow.r#async])
    }

    pub fn class(&mut self, kind: Kind, class: &Class<'a>) -> NodeId {
        self.refuse_decorators(&class.decorators);
        node!(self, kind, {
            Id: class.id.as_ref().map(|id| self.variable(&id.name, id.span)),
            SuperClass: self.optional(class.heritage.as_ref().map(|heritage| &heritage.expression)),
            Body: node!(self, Kind::ClassBody, { Body: self.each(&class.body.body, Self::class_member) }),
        })
    }

    pub fn object_member(&mut self, member: &ObjectPropertyKind<'a>) -> NodeId {
        let property = match member {
            ObjectPropertyKind::SpreadProperty(spread) => return self.spread(spread),
            ObjectPropertyKind::ObjectProperty(property) => property,
        };
        let choice = match property.kind {
            PropertyKind::Get => Some("get"),
            PropertyKind::Set => Some("set"),
            PropertyKind::Init => property.method.then_some("method"),
        };
        match (choice, &property.value) {
            (Some(choice), Expression::FunctionExpression(function)) => {
                self.method(Kind::ObjectMethod, choice, &property.key, property.computed, function)
            }
            _ => node!(self, Kind::ObjectProperty, {
                Key: self.key(&property.key),
                Value: self.expression(&property.value),
            }, [Computed: property.computed, Shorthand: property.shorthand]),
        }
    }

    pub fn key(&mut self, key: &PropertyKey<'a>) -> NodeId {
        match key {
            PropertyKey::StaticIdentifier(it) => self.identifier(&it.name),
            PropertyKey::PrivateIdentifier(it) => self.private_name(&it.name),
            _ => self.expression(key.to_expression()),
        }
    }

    fn class_member(&mut self, member: &ClassElement<'a>) -> NodeId {
        self.move_to(member.span());
        let id = match member {
            ClassElement::StaticBlock(it) => {
                return node!(self, Kind::StaticBlock, { Body: self.each(&it.body, Self::statement) });
            }
            ClassElement::MethodDefinition(it) => {
                self.refuse_decorators(&it.decorators);
                let kind = if it.key.is_private_identifier() { Kind::ClassPrivateMethod } else { Kind::ClassMethod };
                let choice = match it.kind {
                    MethodDefinitionKind::Constructor => "constructor",
                    MethodDefinitionKind::Method => "method",
                    MethodDefinitionKind::Get => "get",
                    MethodDefinitionKind::Set => "set",
                };
                self.method(kind, choice, &it.key, it.computed, &it.value)
            }
            ClassElement::PropertyDefinition(it) => {
                self.refuse_decorators(&it.decorators);
                let kind =
                    if it.key.is_private_identifier() { Kind::ClassPrivateProperty } else { Kind::ClassProperty };
                node!(self, kind, {
                    Key: self.key(&it.key),
                    Value: self.optional(it.value.as_ref()),
                }, [Computed: it.computed])
            }
            ClassElement::AccessorProperty(_) => return self.unsupported("An `accessor` field"),
            ClassElement::TSIndexSignature(_) => return self.unsupported("An index signature"),
        };
        self.tree.set_flag(id, Flag::Static, member.r#static());
        id
    }

    fn method(&mut self, kind: Kind, choice: &str, key: &PropertyKey<'a>, computed: bool, it: &Function<'a>) -> NodeId {
        node!(self, kind, {
            Key: self.key(key),
            Params: self.parameters(&it.params),
            Body: self.function_body(it.body.as_deref()),
        }, [Computed: computed, Async: it.r#async, Generator: it.generator], choice)
    }

    fn parameters(&mut self, parameters: &FormalParameters<'a>) -> Vec<NodeId> {
        let mut ids = self.each(&parameters.items, |this, parameter| {
            this.refuse_decorators(&parameter.decorators);
            this.with_default(parameter.initializer.as_deref(), |this| this.binding(&parameter.pattern))
        });
        ids.extend(self.binding_rest(parameters.rest.as_ref().map(|parameter| &parameter.rest)));
        ids
    }

    fn function_body(&mut self, body: Option<&FunctionBody<'a>>) -> NodeId {
        let Some(body) = body else { return self.unsupported("A function without a body") };
        node!(self, Kind::BlockStatement, {
            Directives: self.directives(&body.directives),
            Body: self.each(&body.statements, Self::statement),
        })
    }

    fn refuse_decorators(&mut self, decorators: &[Decorator]) {
        if let Some(decorator) = decorators.first() {
            self.move_to(decorator.span);
            self.unsupported("A decorator");
        }
    }
}
