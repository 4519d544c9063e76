//! Functions to pass as arguments. Each is one that a person might write on a line.

use super::{Inputs, MOST_DEPTH, Theme};
use crate::catalog::{ANY, Type, TypeId};
use crate::value::{Behaviour, Callback, UNDEFINED, Value};

#[derive(Clone, Copy)]
enum Kind {
    Return,
    Echo(usize),
    Select,
    Compare,
    Test,
    Throw,
    Assign,
    Invoke(usize),
}

/// Something that a callback can look at: its argument, or a property of that.
struct Operand {
    key: Option<String>,
    /// A value that it may have.
    sample: Value,
}

impl<'a> Inputs<'a> {
    pub(super) fn callback(&mut self, parameters: &'a [TypeId], returns: TypeId, depth: u32) -> Value {
        let catalog = self.catalog;
        let promised = catalog.promised(returns).filter(|_| catalog.members(&returns).len() == 1 || self.rng.bool());
        let result = promised.unwrap_or(returns);
        let operand = parameters.first().and_then(|&id| self.operand(id));
        let kind = self.kind(parameters, result, operand.as_ref(), depth);
        let Operand { key, sample } = operand.unwrap_or(Operand { key: None, sample: UNDEFINED });
        let does = match kind {
            Kind::Return => Behaviour::Return(self.value(result, depth + 1)),
            Kind::Echo(index) => Behaviour::Argument(index),
            Kind::Select => Behaviour::Argument(0),
            Kind::Compare => Behaviour::Compare(self.pick(&[1, 1, -1])),
            Kind::Test if matches!(sample, Value::Number(_)) && self.rng.bool() => Behaviour::Above(sample),
            Kind::Test => Behaviour::Equal(sample),
            Kind::Assign => Behaviour::Assign(self.key(), self.value(ANY, depth + 2)),
            Kind::Throw => Behaviour::Throw("failed".into()),
            Kind::Invoke(index) => {
                let wanted = match &catalog.types[parameters[index]] {
                    Type::Function { parameters, .. } if depth <= MOST_DEPTH => parameters.first().copied(),
                    _ => None,
                };
                Behaviour::Invoke(index, self.value(wanted.unwrap_or(ANY), depth + 2))
            }
        };
        let key = key.filter(|_| matches!(kind, Kind::Select | Kind::Compare | Kind::Test));
        let r#async = promised.is_some() || (self.is_open(returns) && self.chance(8));
        Value::Function(Box::new(Callback { r#async, key, does }))
    }

    /// One of the kinds that the signature allows.
    fn kind(&mut self, parameters: &[TypeId], result: TypeId, operand: Option<&Operand>, depth: u32) -> Kind {
        let (may_nest, gives_anything) = (depth <= MOST_DEPTH, self.is_open(result));
        let gives = |value: &Value| self.fits(value, result);
        let is_primitive_theme = matches!(self.theme, Theme::Numbers | Theme::Strings);
        let echoes = |index: usize| {
            parameters.get(index).is_some_and(|&id| {
                let fits = operand.is_some_and(|operand| operand.key.is_none() && gives(&operand.sample));
                id == result || gives_anything || (self.is_open(id) && is_primitive_theme && fits)
            })
        };
        let invokes = |index: usize| {
            parameters.get(index).is_some_and(|&id| self.catalog.has(id, |part| matches!(part, Type::Function { .. })))
        };
        let selects = operand.is_some_and(|operand| operand.key.is_some() && gives(&operand.sample));
        let compares = parameters.len() == 2 && gives(&Value::number(0.0));
        let assigns = !is_primitive_theme && parameters.first().is_some_and(|&id| self.is_open(id));
        // A signature that asks for just this result says more than one that takes any.
        let if_asked = |weight| if gives_anything { 1 } else { weight };
        let options = [
            (Kind::Return, may_nest && self.can_make(result), 6),
            (Kind::Echo(0), echoes(0), 6),
            (Kind::Echo(1), echoes(1), 2),
            (Kind::Select, selects, 10),
            (Kind::Compare, compares, if_asked(30)),
            (Kind::Test, operand.is_some() && gives(&Value::Bool(true)), 1 + if_asked(7)),
            (Kind::Invoke(0), invokes(0), 10),
            (Kind::Invoke(1), invokes(1), 10),
            (Kind::Assign, may_nest && assigns && gives(&UNDEFINED), if_asked(6)),
            (Kind::Throw, true, 1),
        ];
        let allowed = options.into_iter().filter_map(|(kind, is_allowed, weight)| is_allowed.then_some((kind, weight)));
        self.weighted(allowed).expect("throwing is always possible")
    }

    fn is_open(&self, id: TypeId) -> bool {
        self.catalog.has(id, |part| match part {
            Type::Generic { .. } => part.bound(self.bindings).is_none(),
            other => matches!(other, Type::Any),
        })
    }

    fn operand(&mut self, id: TypeId) -> Option<Operand> {
        let catalog = self.catalog;
        let member = *self.rng.choice(catalog.members(&id))?;
        let member = catalog.types[member].bound(self.bindings).unwrap_or(member);
        if let Type::Object(shape) = &catalog.types[member] {
            let fields = shape.fields.iter().map(|&field| &catalog.apis[field].parameters[0]);
            let simple = shape.properties.iter().chain(fields).filter(|slot| self.is_simple(slot.r#type));
            let slot = self.rng.choice(simple.collect::<Vec<_>>())?;
            let sample = self.fill(slot, MOST_DEPTH);
            return sample.is_primitive().then(|| Operand { key: Some(slot.name.clone()), sample });
        }
        let value = match catalog.types[member] {
            Type::Any => self.themed(MOST_DEPTH),
            _ if self.is_simple(member) => self.value(member, MOST_DEPTH),
            _ => return None,
        };
        match value {
            Value::Object(record) => {
                self.rng.choice(record.fields).map(|(key, sample)| Operand { key: Some(key), sample })
            }
            sample => sample.is_primitive().then_some(Operand { key: None, sample }),
        }
    }

    /// Making one leads to no more callbacks.
    fn is_simple(&self, id: TypeId) -> bool {
        self.catalog.members(&id).iter().all(|&member| {
            let part = &self.catalog.types[member];
            let part = part.bound(self.bindings).map_or(part, |bound| &self.catalog.types[bound]);
            matches!(part, Type::Generic { .. } | Type::Number { .. } | Type::String(_) | Type::Literal { .. })
        })
    }
}
