//! Small changes to a call that found something.

use super::{Inputs, Theme};
use crate::catalog::{ANY, Form, ObjectType, Type, TypeId, slot_at};
use crate::node::Hint;
use crate::value::{Behaviour, Call, Object, THIS, UNDEFINED, Value};

const LARGEST_CALL: usize = 500;
const DEEPEST_CALL: usize = 16;
const MOST_STEPS: usize = 40;

impl<'a> Inputs<'a> {
    /// With `loose`, the call may break its types, as a caller in JavaScript can.
    pub fn mutate(&mut self, parent: &Call, theme: Theme, hints: &'a [Hint], loose: bool) -> Option<Call> {
        self.begin(theme, hints);
        let mut call = parent.clone();
        if let Some(mut part) = self.rng.choice(parent.parts().collect::<Vec<_>>()) {
            while let Some(child) = self.rng.choice(part.children()) {
                part = child;
            }
            self.recent.push(part.clone());
        }
        if loose && self.chance(60) {
            self.break_types(&mut call);
        } else if !hints.is_empty() && self.chance(30) {
            self.follow_hint(&mut call);
            return (loose || self.catalog.call_fits(&call)).then_some(call);
        } else {
            for _ in 0..self.pick(&[1, 1, 1, 2, 2, 4]) {
                self.change_call(&mut call, 0);
            }
        }
        (call.size() <= LARGEST_CALL && call.parts().all(|part| part.depth() <= DEEPEST_CALL)).then_some(call)
    }

    fn break_types(&mut self, call: &mut Call) {
        if call.args.len() < self.target.parameters.len() && (call.args.is_empty() || self.chance(20)) {
            return call.args.push(self.anything(2));
        }
        let (own, count) = (call.args.len(), call.parts().count());
        let mut parts: Vec<_> = call.args.iter_mut().chain(&mut call.receiver).collect();
        let limit = if own > 0 && self.chance(75) { own } else { count };
        let Some(index) = self.rng.choice(0..limit) else { return };
        let mut value = parts.swap_remove(index);
        // The receiver and the steps have to stay calls.
        while !value.children().is_empty()
            && (matches!(value, Value::Call(_) | Value::After { .. }) && (index >= own || self.rng.bool())
                || self.chance(40))
        {
            if matches!(value, Value::Bytes(..)) {
                break;
            }
            let mut children = value.children_mut();
            value = children.swap_remove(self.rng.usize(..children.len()));
        }
        match value {
            Value::This(()) => {}
            Value::Call(_) if index >= own => {}
            Value::Object(object) if !object.fields.is_empty() && self.rng.bool() => {
                object.fields.remove(self.rng.usize(..object.fields.len()));
            }
            _ if self.chance(30) => *value = if self.rng.bool() { UNDEFINED } else { Value::Null },
            _ => *value = self.anything(2),
        }
    }

    fn change_call(&mut self, call: &mut Call, depth: u32) {
        let Some(api) = self.catalog.api(&call.api) else { return };
        if let (Some(receiver), Some(id)) = (&mut call.receiver, api.receiver)
            && *receiver != THIS
            && (api.parameters.is_empty() || self.chance(45))
        {
            // What the call does now, it may do differently the next time.
            if depth == 0 && self.chance(12) {
                return append(
                    receiver,
                    Call { api: call.api.clone(), receiver: Some(THIS), args: call.args.clone() }.into(),
                );
            }
            return self.change(receiver, id, depth);
        }
        let outer = self.this;
        self.this = api.receiver.or(outer);
        let count = call.args.len();
        match self.rng.u32(..12) {
            0 if count > 0
                && slot_at(&api.parameters, count - 1).is_some_and(|slot| slot.optional)
                && api.form != Form::Field =>
            {
                call.args.pop();
            }
            choice
                if (choice < 3 || count == 0)
                    && let Some(slot) = slot_at(&api.parameters, count) =>
            {
                call.args.push(self.fill(slot, depth + 1))
            }
            _ => {
                if let Some(index) = self.rng.choice(0..count) {
                    let slot = slot_at(&api.parameters, index);
                    self.slot = slot.map_or("", |slot| &slot.name);
                    self.change(&mut call.args[index], slot.map_or(ANY, |slot| slot.r#type), depth + 1);
                }
            }
        }
        self.this = outer;
    }

    fn change(&mut self, value: &mut Value, id: TypeId, depth: u32) {
        let is_compound = matches!(
            value,
            Value::After { .. } | Value::Call(_) | Value::Object(_) | Value::Array(_) | Value::String(_)
        );
        if self.chance(if is_compound { 12 } else { 40 }) || !self.change_in_place(value, id, depth) {
            *value = self.value(id, depth.min(3));
        }
    }

    fn change_in_place(&mut self, value: &mut Value, id: TypeId, depth: u32) -> bool {
        let catalog = self.catalog;
        let r#type = catalog.narrow(value, id);
        if let Some(bound) = r#type.and_then(|r#type| r#type.bound(self.bindings)) {
            return self.under(&[], |this| this.change_in_place(value, bound, depth));
        }
        let bindings = r#type.and_then(Type::bindings).unwrap_or(self.bindings);
        self.under(bindings, |this| this.change_as(value, id, r#type, depth))
            && (!catalog.decorated || self.fits(value, id))
    }

    /// `r#type` is the member of `id` that the value has.
    fn change_as(&mut self, value: &mut Value, id: TypeId, r#type: Option<&'a Type>, depth: u32) -> bool {
        let catalog = self.catalog;
        let is_open = matches!(r#type, None | Some(Type::Any | Type::Generic { .. }));
        match (&mut *value, r#type) {
            (_, Some(Type::Literal { .. } | Type::Template { .. })) => return false,
            (Value::Number(number), _) => number.0 = self.change_number(number.0),
            (Value::Date(time), _) => {
                time.0 += self.change_number(0.0) * self.pick(&[1.0, 3_600_000.0, 86_400_000.0, 2_592_000_000.0])
            }
            (Value::String(text), _) => self.change_string(text),
            (Value::Bytes(_, items), _) => match self.rng.choice(0..items.len()) {
                Some(index) if self.rng.bool() => items[index] = self.byte(),
                _ => self.change_list(items, |this| Some(this.byte())),
            },
            (
                Value::Array(items) | Value::Set(items) | Value::Iterator { items, .. },
                Some(Type::Array { element } | Type::Set { element } | Type::Iterator { element, .. }),
            ) if items.is_empty() || self.rng.bool() => {
                self.change_list(items, |this| this.can_make(*element).then(|| this.value(*element, depth.min(3) + 1)));
            }
            (Value::Function(callback), _) if !matches!(callback.does, Behaviour::Return(_)) => return false,
            (Value::Array(items), _) if is_open && self.rng.bool() => {
                self.change_list(items, |this| Some(this.value(ANY, 3)))
            }
            (Value::Object(object), Some(Type::Object(shape))) if self.chance(35) => {
                return self.change_keys(object, shape, depth);
            }
            (Value::Object(object), Some(Type::Any)) if self.chance(35) => {
                let key = self.key();
                object.fields.retain(|(known, _)| *known != key);
                object.fields.push((key, self.value(ANY, 3)));
            }
            (Value::Call(call), _) => {
                match self.shape_of(call).filter(|_| self.chance(if depth == 0 { 50 } else { 15 })) {
                    Some(shape) if catalog.api(&call.api).is_some_and(|api| api.form != Form::Constant) => {
                        let Some(step) = self.step(shape, depth) else { return false };
                        append(value, step);
                    }
                    _ if call.parts().next().is_none()
                        && catalog.api(&call.api).is_none_or(|api| api.parameters.is_empty()) =>
                    {
                        return false;
                    }
                    _ => self.change_call(call, depth + 1),
                }
            }
            (Value::After { object, steps }, _) => self.change_steps(object, steps, id, depth),
            _ => return self.change_child(value, id, r#type, depth),
        }
        true
    }

    fn change_child(&mut self, value: &mut Value, id: TypeId, r#type: Option<&'a Type>, depth: u32) -> bool {
        let types = self.catalog.child_types(value, id);
        let Some(index) = self.rng.choice(0..types.len()) else { return false };
        if let (Value::Object(object), Some(Type::Object(shape))) = (&*value, r#type) {
            let slot = shape.properties.iter().find(|slot| slot.name == object.fields[index].0);
            self.slot = slot.map_or("", |slot| &slot.name);
        }
        let child = value.children_mut().swap_remove(index);
        // Inside a record that stands for a type parameter, each part keeps its kind.
        if matches!(r#type, Some(Type::Generic { .. })) && self.theme == Theme::Records {
            return self.change_in_place(child, ANY, depth + 1);
        }
        self.change(child, types[index], depth + 1);
        true
    }

    fn change_list(&mut self, items: &mut Vec<Value>, mut make: impl FnMut(&mut Self) -> Option<Value>) {
        let place = self.rng.usize(..=items.len());
        match (self.rng.u32(..10), self.rng.choice(0..items.len())) {
            (0..2, Some(index)) => drop(items.remove(index)),
            (2..4, Some(index)) => items.insert(place, items[index].clone()),
            (4, Some(index)) => items.swap(index, place.saturating_sub(1)),
            (5, Some(index)) if items.len() < MOST_STEPS => items.extend_from_within(index..),
            (6, _) => items.extend((0..4).filter_map(|_| make(self))),
            _ => drop(items.splice(place..place, make(self))),
        }
    }

    fn change_keys(&mut self, object: &mut Object, shape: &'a ObjectType, depth: u32) -> bool {
        let optional: Vec<_> = shape.properties.iter().filter(|slot| slot.optional).collect();
        let (key, value) = match (self.rng.choice(optional), shape.index) {
            (Some(slot), _) if object.get(&slot.name).is_some() => (slot.name.clone(), UNDEFINED),
            (Some(slot), _) => (slot.name.clone(), self.fill(slot, depth.min(3) + 1)),
            (None, Some(element)) if shape.properties.is_empty() => (self.key(), self.value(element, depth.min(3) + 1)),
            _ => return false,
        };
        object.fields.retain(|(known, _)| *known != key);
        object.fields.extend((value != UNDEFINED).then_some((key, value)));
        true
    }

    fn change_steps(&mut self, object: &mut Value, steps: &mut Vec<Value>, id: TypeId, depth: u32) {
        let catalog = self.catalog;
        let shape = if let Value::Call(made) = object { self.shape_of(made) } else { None };
        let shape = shape.or(match catalog.narrow(object, id) {
            Some(Type::Object(shape)) => Some(shape),
            _ => None,
        });
        // The first steps set the properties that an object cannot do without.
        let fixed = steps.iter().take_while(|step| catalog.is_required_step(step)).count();
        match (self.rng.u32(..10), self.rng.choice(0..steps.len()), object) {
            (0..2, _, Value::Call(made)) => self.change_call(made, depth + 1),
            (2..5, Some(index), _) if let Value::Call(step) = &mut steps[index] => self.change_call(step, depth + 1),
            (5..7, Some(index), _)
                if let Value::Call(step) = &steps[index]
                    && let Some(api) = catalog.api(&step.api)
                    && api.form != Form::Field =>
            {
                let count = self.pick(&[1, 1, 3, 8]);
                steps.extend((0..count).map(|_| self.call_on(Some(THIS), api, depth + 1).into()));
            }
            _ => {
                let mut free = steps.split_off(fixed);
                self.change_list(&mut free, |this| this.step(shape?, depth));
                steps.append(&mut free);
            }
        }
        steps.truncate(MOST_STEPS.max(fixed));
    }
}

fn append(value: &mut Value, step: Value) {
    match value {
        Value::After { steps, .. } => steps.push(step),
        _ => *value = Value::After { object: Box::new(std::mem::replace(value, UNDEFINED)), steps: vec![step] },
    }
}
