//! New objects: written out, or made by a call and then taken through more calls.

use super::pool::Shelf;
use super::{Inputs, MOST_DEPTH};
use crate::catalog::{Api, ApiId, Form, ObjectType, Type, TypeId, UNMAKEABLE};
use crate::value::{Call, THIS, Value};

impl<'a> Inputs<'a> {
    pub(super) fn object(&mut self, id: TypeId, object: &'a ObjectType, depth: u32) -> Value {
        let catalog = self.catalog;
        let spent = self.is_spent(depth);
        self.budget = self.budget.saturating_sub(1);
        // The pool does not know under which bindings its objects were made.
        if !spent
            && self.bindings.len() == object.arguments.len()
            && self.chance(30)
            && let Some(known) = self.pool.take(Shelf::Type(id), self.theme, &mut self.rng)
        {
            return known.clone();
        }
        if self.this == Some(id) && !object.literal && self.chance(5) {
            return THIS;
        }
        let ceiling = if spent { catalog.heights[id] } else { UNMAKEABLE };
        let has_callbacks = object
            .properties
            .iter()
            .any(|slot| !slot.optional && matches!(catalog.types[slot.r#type], Type::Function { .. }));
        let may_spell = catalog.literal_height(object) < ceiling;
        let maker = if may_spell && self.chance(if has_callbacks { 8 } else { 85 }) {
            None
        } else {
            self.maker(object, ceiling)
        };
        match maker {
            Some(maker) => self.made_object(maker, object, spent, depth),
            None => self.literal_object(object, spent, depth),
        }
    }

    fn literal_object(&mut self, object: &'a ObjectType, spent: bool, depth: u32) -> Value {
        let mut fields = object.index.map_or(Vec::new(), |element| self.entries(element, depth));
        fields.retain(|(key, _)| object.properties.iter().all(|slot| slot.name != *key));
        let eagerness = if spent { 0 } else { self.pick(&[15, 40, 80]) };
        for slot in &object.properties {
            if !slot.optional || (self.can_make(slot.r#type) && self.chance(eagerness)) {
                fields.push((slot.name.clone(), self.fill(slot, depth + 1)));
            }
        }
        Value::object(fields)
    }

    fn made_object(&mut self, maker: &'a Api, object: &'a ObjectType, spent: bool, depth: u32) -> Value {
        let catalog = self.catalog;
        let made = if self.is_own(maker) {
            self.call_on(Some(THIS), maker, depth + 1)
        } else {
            self.call(maker, depth + u32::from(maker.receiver.is_some()))
        };
        let shape = self.shape_of(&made).unwrap_or(object);
        let mut steps = Vec::new();
        // A constant is shared with other cases, so it is left as it is.
        if maker.form != Form::Constant {
            for &field in shape.fields.iter().filter(|_| maker.form == Form::Constructor) {
                let api = &catalog.apis[field];
                let is_due = !api.parameters[0].optional || (!spent && self.chance(5));
                if is_due && depth <= MOST_DEPTH && self.can_make(api.parameters[0].r#type) {
                    steps.push(self.assignment(api, depth));
                }
            }
            let count = if spent || depth > 1 { 0 } else { self.pick(&[0, 0, 0, 1, 2, 3, 6]) };
            steps.extend((0..count).filter_map(|_| self.step(shape, depth)));
        }
        Value::after(made.into(), steps)
    }

    /// The type that a call makes, which may be a subclass of the one that was asked for.
    pub(super) fn shape_of(&self, made: &Call) -> Option<&'a ObjectType> {
        let catalog = self.catalog;
        catalog.members(&catalog.api(&made.api)?.returns).iter().find_map(|&id| match &catalog.types[id] {
            Type::Object(shape) if !shape.methods.is_empty() || !shape.fields.is_empty() => Some(shape),
            _ => None,
        })
    }

    /// It is a method of the object that the enclosing call is made on.
    fn is_own(&self, api: &Api) -> bool {
        let (Some(this), Some(receiver)) = (self.this, api.receiver) else { return false };
        let makers =
            |id: TypeId| if let Type::Object(shape) = &self.catalog.types[id] { &shape.makers[..] } else { &[] };
        this == receiver || makers(this).first().is_some_and(|maker| makers(receiver).contains(maker))
    }

    fn maker(&mut self, object: &'a ObjectType, ceiling: u32) -> Option<&'a Api> {
        let catalog = self.catalog;
        let usable =
            || object.makers.iter().map(|&id| &catalog.apis[id]).filter(|api| catalog.api_height(api) < ceiling);
        let wanted = self.rng.u32(..10);
        // Choosing the kind first keeps a few constructors from drowning among many methods.
        let this = self.this;
        let preferred = usable().filter(|api| match wanted {
            0..4 if this.is_some() && api.receiver.is_some() && ceiling == UNMAKEABLE => api.receiver == this,
            0..7 => matches!(api.form, Form::Constructor | Form::Constant),
            7..9 => api.receiver.is_none(),
            _ => true,
        });
        let weight = |api: &Api| if api.class_name.as_ref() == Some(&object.name) { 5 } else { 1 };
        self.weighted(preferred.map(|api| (api, weight(api)))).or_else(|| self.weighted(usable().map(|api| (api, 1))))
    }

    fn assignment(&mut self, field: &'a Api, depth: u32) -> Value {
        let value = self.fill(&field.parameters[0], depth + 1);
        Call { api: field.key.clone(), receiver: Some(THIS), args: vec![value] }.into()
    }

    /// A call on an object that is being prepared.
    pub(super) fn step(&mut self, shape: &'a ObjectType, depth: u32) -> Option<Value> {
        let catalog = self.catalog;
        if shape.fields.is_empty() && shape.methods.iter().all(|&id| !catalog.apis[id].mutates) && self.chance(97) {
            return None;
        }
        let list: &[ApiId] = if shape.methods.is_empty() || self.chance(5) { &shape.fields } else { &shape.methods };
        let usable = list.iter().filter(|&&id| catalog.api_height(&catalog.apis[id]) < UNMAKEABLE);
        let api =
            &catalog.apis[self.weighted(usable.map(|&id| (id, if catalog.apis[id].mutates { 30 } else { 1 })))?];
        Some(if api.form == Form::Field {
            self.assignment(api, depth)
        } else {
            self.call_on(Some(THIS), api, depth + 1).into()
        })
    }
}
