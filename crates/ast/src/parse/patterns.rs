//! Conversion of bindings and assignment targets, which oxc tells apart and Babel does not.

use oxc_ast::ast::{
    AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, AssignmentTargetRest, BindingPattern,
    BindingProperty, BindingRestElement, Expression, SimpleAssignmentTarget,
};
use oxc_span::GetSpan;

use super::convert::Converter;
use super::expressions::Link;
use crate::{Kind, NodeId};

impl<'a> Converter<'a> {
    pub fn binding(&mut self, pattern: &BindingPattern<'a>) -> NodeId {
        match pattern {
            BindingPattern::BindingIdentifier(it) => self.variable(&it.name, it.span),
            BindingPattern::AssignmentPattern(it) => self.with_default(Some(&it.right), |this| this.binding(&it.left)),
            BindingPattern::ObjectPattern(it) => node!(self, Kind::ObjectPattern, {
                Properties: with_rest(
                    self.each(&it.properties, Self::binding_property),
                    self.binding_rest(it.rest.as_deref()),
                ),
            }),
            BindingPattern::ArrayPattern(it) => node!(self, Kind::ArrayPattern, {
                Elements: with_rest(
                    self.each(&it.elements, |this, element| element.as_ref().map(|element| this.binding(element))),
                    self.binding_rest(it.rest.as_deref()),
                ),
            }),
        }
    }

    pub fn binding_rest(&mut self, rest: Option<&BindingRestElement<'a>>) -> Option<NodeId> {
        rest.map(|rest| node!(self, Kind::RestElement, { Argument: self.binding(&rest.argument) }))
    }

    pub fn with_default(&mut self, default: Option<&Expression<'a>>, left: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        match default {
            Some(right) => node!(self, Kind::AssignmentPattern, { Left: left(self), Right: self.expression(right) }),
            None => left(self),
        }
    }

    pub fn target(&mut self, target: &AssignmentTarget<'a>) -> NodeId {
        match target {
            AssignmentTarget::ObjectAssignmentTarget(it) => node!(self, Kind::ObjectPattern, {
                Properties: with_rest(
                    self.each(&it.properties, Self::target_property),
                    self.target_rest(it.rest.as_deref()),
                ),
            }),
            AssignmentTarget::ArrayAssignmentTarget(it) => node!(self, Kind::ArrayPattern, {
                Elements: with_rest(
                    self.each(&it.elements, |this, element| element.as_ref().map(|it| this.target_element(it))),
                    self.target_rest(it.rest.as_deref()),
                ),
            }),
            _ => self.simple_target(target.to_simple_assignment_target()),
        }
    }

    pub fn simple_target(&mut self, target: &SimpleAssignmentTarget<'a>) -> NodeId {
        match (target, target.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _) => self.variable(&it.name, it.span),
            (_, Some(member)) if self.source.ends_in_suffix(member.span()) => self.expression(member.object()),
            (_, Some(member)) => self.link(Link::Member(member), 0),
            _ => self.unsupported("This assignment target"),
        }
    }

    fn binding_property(&mut self, property: &BindingProperty<'a>) -> NodeId {
        node!(self, Kind::ObjectProperty, {
            Key: self.key(&property.key),
            Value: self.binding(&property.value),
        }, [Computed: property.computed, Shorthand: property.shorthand])
    }

    fn target_property(&mut self, property: &AssignmentTargetProperty<'a>) -> NodeId {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => node!(self, Kind::ObjectProperty, {
                Key: self.identifier(&it.binding.name),
                Value: self.with_default(it.init.as_ref(), |this| this.variable(&it.binding.name, it.span)),
            }, [Shorthand: true]),
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => node!(self, Kind::ObjectProperty, {
                Key: self.key(&it.name),
                Value: self.target_element(&it.binding),
            }, [Computed: it.computed]),
        }
    }

    fn target_element(&mut self, element: &AssignmentTargetMaybeDefault<'a>) -> NodeId {
        match element {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                self.with_default(Some(&it.init), |this| this.target(&it.binding))
            }
            _ => self.target(element.to_assignment_target()),
        }
    }

    fn target_rest(&mut self, rest: Option<&AssignmentTargetRest<'a>>) -> Option<NodeId> {
        rest.map(|rest| node!(self, Kind::RestElement, { Argument: self.target(&rest.target) }))
    }
}

fn with_rest<T: From<NodeId>>(mut items: Vec<T>, rest: Option<NodeId>) -> Vec<T> {
    items.extend(rest.map(T::from));
    items
}
