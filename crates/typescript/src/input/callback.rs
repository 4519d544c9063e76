//! Functions to pass as arguments. Each is one that a person might write on a line.

use super::{Inputs, Theme};
use crate::catalog::{ANY, Type, TypeId};
use crate::value::{Behaviour, Callback, UNDEFINED, Value};

#[derive(Clone, Copy)]
enum Kind {
    Return,
    Argument(usize),
    Property,
    Compare,
    Test,
    Throw,
    Assign,
    Invoke(usize),
}

impl<'a> Inputs<'a> {
    pub(super) fn callback(&mut self, parameters: &'a [TypeId], returns: TypeId, depth: u32, too_deep: bool) -> Value {
        let catalog = self.catalog;
        let promised = catalog.promised(returns).filter(|_| catalog.members(&returns).len() == 1 || self.rng.bool());
        let result = promised.unwrap_or(returns);
        let has = |id: &TypeId, test: fn(&Type) -> bool| {
            catalog.members(id).iter().any(|&member| test(&catalog.types[member]))
        };
        let is_open = |id: &TypeId| has(id, |r#type| matches!(r#type, Type::Any | Type::Generic));
        let gives = |value: Value| catalog.fits(&value, result);
        let echoes = |index: usize| {
            parameters.get(index).is_some_and(|id| {
                let themed = match self.theme {
                    Theme::Numbers => gives(Value::number(0.0)),
                    Theme::Strings => gives(Value::String(String::new())),
                    _ => false,
                };
                *id == result || is_open(&result) || (is_open(id) && themed)
            })
        };
        let invokes = |index: usize| {
            parameters.get(index).is_some_and(|id| has(id, |r#type| matches!(r#type, Type::Function { .. })))
        };
        let takes_record = self.theme == Theme::Records && parameters.first().is_some_and(is_open);
        let is_predicate = !parameters.is_empty() && gives(Value::Bool(true));
        let options = [
            (Kind::Return, !too_deep && self.can_make(result), 6),
            (Kind::Argument(0), echoes(0), 6),
            (Kind::Argument(1), echoes(1), 2),
            (Kind::Property, takes_record, 10),
            (Kind::Compare, parameters.len() == 2 && gives(Value::number(0.0)), if is_open(&result) { 1 } else { 30 }),
            (Kind::Test, is_predicate, if is_open(&result) { 2 } else { 8 }),
            (Kind::Invoke(0), invokes(0), 10),
            (Kind::Invoke(1), invokes(1), 10),
            (
                Kind::Assign,
                !too_deep && parameters.first().is_some_and(is_open) && gives(UNDEFINED),
                if is_open(&result) { 1 } else { 6 },
            ),
            (Kind::Throw, true, 1),
        ];
        let kind = self.weighted(options.into_iter().filter(|option| option.1).map(|(kind, _, weight)| (kind, weight)));
        let does = match kind.expect("throwing is always possible") {
            Kind::Return => Behaviour::Return(self.value(result, depth + 1)),
            Kind::Argument(index) => Behaviour::Argument(index),
            Kind::Property => Behaviour::Property(if gives(Value::number(0.0)) { "id" } else { "name" }.into()),
            Kind::Compare => Behaviour::Compare(self.pick(&[1, 1, -1])),
            Kind::Test if self.rng.bool() => Behaviour::Above(Value::number(self.small_number())),
            Kind::Test if self.theme == Theme::Strings => Behaviour::Equal(Value::String(self.word())),
            Kind::Test => Behaviour::Equal(Value::number(self.small_number())),
            Kind::Assign => Behaviour::Assign(self.key(), self.value(ANY, depth + 2)),
            Kind::Throw => Behaviour::Throw("failed".into()),
            Kind::Invoke(index) => {
                let wanted = match &catalog.types[parameters[index]] {
                    Type::Function { parameters, .. } if !too_deep => parameters.first().copied(),
                    _ => None,
                };
                Behaviour::Invoke(index, self.value(wanted.unwrap_or(ANY), depth + 2))
            }
        };
        let r#async = promised.is_some() || (is_open(&returns) && self.chance(8));
        Value::Function(Box::new(Callback { r#async, does }))
    }
}
