//! How values relate to types. Values carry no types, so that recorded and stored ones serve as well as new ones.

use std::iter;

use crate::catalog::{ANY, Bindings, Catalog, Form, ObjectType, Slot, Type, TypeId, required, slot_at};
use crate::value::{Behaviour, Call, Object, UNDEFINED, Value};

impl Catalog {
    /// The member of a union that `value` looks like, or the type itself.
    pub fn narrow(&self, value: &Value, id: TypeId) -> Option<&Type> {
        let types = self.members(&id).iter().map(|&member| &self.types[member]);
        let mut similar = types.filter(|r#type| self.resembles(value, r#type));
        let first = similar.next()?;
        let has_all_keys = |r#type: &&Type| match (value, r#type) {
            (Value::Object(object), Type::Object(shape)) => {
                object.fields.iter().all(|(key, _)| shape.type_of(key).is_some())
            }
            _ => true,
        };
        iter::once(first).chain(similar).find(has_all_keys).or(Some(first))
    }

    /// The declared type of each of `value.children()`.
    pub fn child_types(&self, value: &Value, id: TypeId) -> Vec<TypeId> {
        self.parts_of(value, id, self.narrow(value, id))
    }

    fn parts_of(&self, value: &Value, id: TypeId, narrowed: Option<&Type>) -> Vec<TypeId> {
        match (value, narrowed) {
            (Value::Call(call), _) => self.call_types(call),
            (Value::After { steps, .. }, _) => iter::once(id).chain(steps.iter().map(|_| ANY)).collect(),
            (
                Value::Array(items) | Value::Set(items) | Value::Iterator { items, .. },
                Some(Type::Array { element } | Type::Set { element } | Type::Iterator { element, .. }),
            ) => vec![*element; items.len()],
            (Value::Array(items), Some(Type::Tuple { elements })) => slot_types(elements, items.len()).collect(),
            (Value::Map(entries), Some(Type::Map { key, value })) => [*key, *value].repeat(entries.len()),
            (Value::Object(object), Some(Type::Object(shape))) => {
                object.fields.iter().map(|(key, _)| shape.type_of(key).unwrap_or(ANY)).collect()
            }
            (Value::Resolved(_), Some(Type::Promise { element })) => vec![*element],
            (Value::Function(callback), Some(Type::Function { returns, .. }))
                if matches!(callback.does, Behaviour::Return(_)) =>
            {
                vec![if callback.r#async { self.promised(*returns).unwrap_or(ANY) } else { *returns }]
            }
            _ => vec![ANY; value.children().len()],
        }
    }

    /// The declared type of each of `call.parts()`.
    pub fn call_types(&self, call: &Call) -> Vec<TypeId> {
        let Some(api) = self.api(&call.api) else { return vec![ANY; call.parts().count()] };
        let receiver = call.receiver.as_ref().map(|_| api.receiver.unwrap_or(ANY));
        receiver.into_iter().chain(slot_types(&api.parameters, call.args.len())).collect()
    }

    /// What a promise among the type's members resolves to.
    pub fn promised(&self, id: TypeId) -> Option<TypeId> {
        self.members(&id).iter().find_map(|&member| match self.types[member] {
            Type::Promise { element } => Some(element),
            _ => None,
        })
    }

    /// Whether an argument keeps to its type, and to the ranges of decorators.
    pub fn fits(&self, value: &Value, id: TypeId) -> bool {
        self.fits_under(&[], value, id)
    }

    pub fn call_fits(&self, call: &Call) -> bool {
        self.call_fits_under(&[], call)
    }

    pub fn fits_under(&self, bindings: &Bindings, value: &Value, id: TypeId) -> bool {
        self.has(id, |r#type| {
            if let Some(bound) = r#type.bound(bindings) {
                return self.fits(value, bound);
            }
            let bindings = r#type.bindings().unwrap_or(bindings);
            self.resembles(value, r#type)
                && match value {
                    Value::Call(call) => self.call_fits_under(bindings, call),
                    _ => iter::zip(value.children(), self.parts_of(value, id, Some(r#type)))
                        .all(|(part, id)| self.fits_under(bindings, part, id)),
                }
        })
    }

    fn call_fits_under(&self, bindings: &Bindings, call: &Call) -> bool {
        let Some(api) = self.api(&call.api) else { return false };
        let fits = |value, id| self.fits_under(bindings, value, id);
        let fits_slot = |(index, argument)| {
            slot_at(&api.parameters, index)
                .is_some_and(|slot| fits(argument, slot.r#type) || (slot.optional && *argument == UNDEFINED))
        };
        has_room(&api.parameters, call.args.len())
            && call.receiver.iter().zip(api.receiver).all(|(receiver, id)| fits(receiver, id))
            && call.args.iter().enumerate().all(fits_slot)
    }

    pub fn is_awaited(&self, call: &Call) -> bool {
        self.api(&call.api).is_some_and(|api| api.awaited)
    }

    /// Whether the step sets a property that its object cannot do without.
    pub fn is_required_step(&self, step: &Value) -> bool {
        let Value::Call(call) = step else { return false };
        self.api(&call.api).is_some_and(|api| api.form == Form::Field && !api.parameters[0].optional)
    }

    /// Whether a recorded result is surely outside its type. It errs towards no.
    pub fn violates(&self, value: &Value, id: TypeId) -> bool {
        if value.is_nullish() && !self.strict_nulls {
            return false;
        }
        self.members(&id).iter().map(|&member| &self.types[member]).all(|r#type| match (value, r#type) {
            (_, Type::Void | Type::Never | Type::Unsupported { .. }) => false,
            (Value::Opaque(_) | Value::Ref(_) | Value::This(()), _) => false,
            (Value::String(_), Type::Array { .. }) => false,
            (_, Type::Object(shape))
                if shape.literal && shape.properties.iter().all(|slot| slot.optional) && value.is_primitive() =>
            {
                value.is_nullish()
            }
            (Value::Object(object), Type::Object(shape)) if object.class.is_none() => {
                shape.properties.iter().any(|slot| match object.get(&slot.name) {
                    Some(field) => !(slot.optional && field.is_nullish()) && self.violates(field, slot.r#type),
                    None => !slot.optional && self.strict_nulls,
                })
            }
            (Value::Array(items), Type::Array { element }) => items.iter().any(|item| self.violates(item, *element)),
            _ if value.is_primitive() => !self.resembles(value, r#type),
            _ => matches!(
                r#type,
                Type::Number { .. } | Type::String(_) | Type::BigInt | Type::Literal { .. } | Type::Template { .. }
            ),
        })
    }

    /// Looks at the top of `value` only.
    fn resembles(&self, value: &Value, r#type: &Type) -> bool {
        match (value, r#type) {
            (_, Type::Any | Type::Generic { .. }) => true,
            (_, Type::Literal { value: only, .. }) => value == only,
            (Value::Number(number), Type::Number { integer, range }) => {
                range.holds(number.0) && (!integer || number.0.fract() == 0.0)
            }
            (Value::String(text), Type::String(range)) => {
                range.is_open() || range.holds(text.encode_utf16().count() as f64)
            }
            (Value::String(text), Type::Template { texts, .. }) => {
                text.starts_with(&texts[0])
                    && text.ends_with(&texts[texts.len() - 1])
                    && texts.iter().all(|part| text.contains(part))
            }
            (Value::Date(time), Type::Date(range)) => range.holds(time.0),
            (Value::Bytes(own, _), Type::Bytes { class }) => own == class,
            (Value::Iterator { r#async: own, .. }, Type::Iterator { r#async, .. }) => own == r#async,
            (Value::Array(items), Type::Tuple { elements }) => has_room(elements, items.len()),
            (Value::Object(object), Type::Object(shape)) => self.has_shape(object, shape),
            (Value::After { object, .. }, _) => self.resembles(object, r#type),
            (Value::Call(call), Type::Object(shape)) => {
                self.id_of(&call.api).is_some_and(|id| shape.makers.contains(&id))
            }
            (Value::This(()), Type::Object(_))
            | (Value::Undefined(()), Type::Void)
            | (Value::Utf16(_), Type::String(_) | Type::Template { .. })
            | (Value::BigInt(_), Type::BigInt)
            | (Value::Symbol(_), Type::Symbol)
            | (Value::RegExp(..), Type::RegExp)
            | (Value::Error { .. }, Type::Error)
            | (Value::Array(_), Type::Array { .. })
            | (Value::Set(_), Type::Set { .. })
            | (Value::Map(_), Type::Map { .. })
            | (Value::Resolved(_) | Value::Rejected(_), Type::Promise { .. })
            | (Value::Function(_), Type::Function { .. }) => true,
            _ => false,
        }
    }

    /// It has the required keys, and the right value under each that tells a union's members apart.
    fn has_shape(&self, object: &Object, shape: &ObjectType) -> bool {
        shape.literal
            && shape.properties.iter().all(|slot| match (object.get(&slot.name), &self.types[slot.r#type]) {
                (None, _) => slot.optional,
                (Some(field), Type::Literal { value, .. }) => field == value,
                _ => true,
            })
    }
}

impl ObjectType {
    pub fn type_of(&self, key: &str) -> Option<TypeId> {
        self.properties.iter().find(|slot| slot.name == key).map(|slot| slot.r#type).or(self.index)
    }
}

fn slot_types(slots: &[Slot], count: usize) -> impl Iterator<Item = TypeId> {
    (0..count).map(|index| slot_at(slots, index).map_or(ANY, |slot| slot.r#type))
}

fn has_room(slots: &[Slot], count: usize) -> bool {
    count >= required(slots) && (count == 0 || slot_at(slots, count - 1).is_some())
}
