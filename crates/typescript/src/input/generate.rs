//! New values of a type.

use super::pool::Shelf;
use super::{Inputs, Theme};
use crate::catalog::{ANY, Api, ApiId, Form, ObjectType, Range, Slot, Type, TypeId, UNMAKEABLE};
use crate::value::{Call, Number, THIS, UNDEFINED, Value};

/// Below this depth only the simplest values are made.
const MOST_DEPTH: u32 = 5;

impl<'a> Inputs<'a> {
    pub(super) fn call(&mut self, api: &'a Api, depth: u32) -> Call {
        let receiver = api.receiver.map(|id| self.receiver(id, depth));
        self.call_on(receiver, api, depth)
    }

    fn receiver(&mut self, id: TypeId, depth: u32) -> Value {
        // The receiver must not use up what the arguments need.
        let budget = self.budget;
        let receiver = self.value(id, depth);
        if depth == 0 {
            self.budget = budget;
        }
        receiver
    }

    pub(super) fn call_on(&mut self, receiver: Option<Value>, api: &'a Api, depth: u32) -> Call {
        let outer = self.this;
        self.this = api.receiver.or(outer);
        let args = self.slots(&api.parameters, depth + 1);
        self.this = outer;
        Call { api: api.key.clone(), receiver, args }
    }

    fn is_spent(&self, depth: u32) -> bool {
        self.budget == 0 || depth >= MOST_DEPTH
    }

    pub(super) fn can_make(&self, id: TypeId) -> bool {
        self.catalog.heights[id] < UNMAKEABLE
    }

    fn slots(&mut self, slots: &'a [Slot], depth: u32) -> Vec<Value> {
        let required = slots.iter().rposition(|slot| !slot.optional).map_or(0, |last| last + 1);
        let count = if self.is_spent(depth) { required } else { self.rng.usize(required..=slots.len()) };
        let mut values = Vec::with_capacity(count);
        for slot in &slots[..count] {
            let repeats = if slot.rest { self.length(slot.r#type, depth).min(5) } else { 1 };
            values.extend((0..repeats).map(|_| self.fill(slot, depth)));
        }
        values
    }

    pub(super) fn fill(&mut self, slot: &'a Slot, depth: u32) -> Value {
        self.slot = &slot.name;
        self.value(slot.r#type, depth)
    }

    fn length(&mut self, element: TypeId, depth: u32) -> usize {
        if self.is_spent(depth) || !self.can_make(element) { 0 } else { self.pick(&[0, 1, 1, 1, 2, 2, 3, 3, 4, 6, 10]) }
    }

    fn list(&mut self, element: TypeId, depth: u32) -> Vec<Value> {
        (0..self.length(element, depth)).map(|_| self.value(element, depth + 1)).collect()
    }

    pub(super) fn value(&mut self, id: TypeId, depth: u32) -> Value {
        let catalog = self.catalog;
        if !self.can_make(id) {
            return UNDEFINED;
        }
        match &catalog.types[id] {
            Type::Union { members } => {
                let spent = self.is_spent(depth);
                let weight = |member: TypeId| match &catalog.types[member] {
                    _ if catalog.heights[member] >= UNMAKEABLE
                        || (spent && catalog.heights[member] > catalog.heights[id]) =>
                    {
                        0
                    }
                    Type::Literal { value, .. } if value.is_nullish() => 1,
                    Type::Generic => 12,
                    _ => 4,
                };
                let member = self.weighted(members.iter().map(|&member| (member, weight(member))));
                self.value(member.expect("the lowest member has a weight"), depth)
            }
            Type::Object(object) => self.object(id, object, depth),
            r#type @ (Type::String(_) | Type::Array { .. } | Type::Bytes { .. }) => {
                self.earlier_result(id).unwrap_or_else(|| self.of(r#type, depth))
            }
            r#type => self.of(r#type, depth),
        }
    }

    fn earlier_result(&mut self, id: TypeId) -> Option<Value> {
        let shelf = match self.rng.u32(..100) {
            0..14 => Shelf::owner(self.target),
            14..20 => Shelf::Results,
            _ => return None,
        };
        self.pool.take(shelf, self.theme, &mut self.rng).filter(|value| self.catalog.fits(value, id)).cloned()
    }

    fn of(&mut self, r#type: &'a Type, depth: u32) -> Value {
        self.budget = self.budget.saturating_sub(1);
        match r#type {
            Type::Any => {
                if self.chance(40) {
                    self.themed(depth)
                } else {
                    self.anything(depth)
                }
            }
            Type::Generic => self.themed(depth),
            Type::Literal { value, .. } => value.clone(),
            Type::Number { integer, range } => Value::number(self.number_in(*range, *integer)),
            Type::String(range) => Value::String(self.string_in(*range)),
            Type::BigInt => Value::BigInt((self.number() as i128).to_string()),
            Type::Date(range) => Value::Date(Number(self.time_in(*range))),
            Type::Symbol => Value::Symbol(self.word()),
            Type::RegExp => self.regexp(),
            Type::Error => self.error(),
            Type::Bytes { class } => self.bytes(class),
            Type::Template { texts, holes } => {
                let mut text = texts[0].clone();
                for (&hole, after) in holes.iter().zip(&texts[1..]) {
                    text += &match self.value(hole, depth) {
                        Value::String(part) => part,
                        _ => self.rng.u32(..100).to_string(),
                    };
                    text += after;
                }
                Value::String(text)
            }
            Type::Array { element } => Value::Array(self.list(*element, depth)),
            Type::Set { element } => Value::Set(self.list(*element, depth)),
            Type::Tuple { elements } => Value::Array(self.slots(elements, depth + 1)),
            Type::Map { key, value } => {
                let keys = if self.can_make(*value) { self.list(*key, depth) } else { Vec::new() };
                Value::Map(keys.into_iter().map(|key| (key, self.value(*value, depth + 1))).collect())
            }
            Type::Promise { element } if depth > MOST_DEPTH || !self.can_make(*element) || self.chance(20) => {
                Value::Rejected(Box::new(self.error()))
            }
            Type::Promise { element } => Value::Resolved(Box::new(self.value(*element, depth + 1))),
            Type::Function { parameters, returns } => self.callback(parameters, *returns, depth, depth > MOST_DEPTH),
            Type::Void | Type::Never | Type::Unsupported { .. } | Type::Union { .. } | Type::Object(_) => UNDEFINED,
        }
    }

    /// A value for a type parameter.
    pub(super) fn themed(&mut self, depth: u32) -> Value {
        let is_simple = self.chance(80);
        match self.theme {
            Theme::Numbers if is_simple => Value::number(self.small_number()),
            Theme::Numbers => Value::number(self.number()),
            Theme::Strings if is_simple => Value::String(self.word()),
            Theme::Strings => Value::String(self.string()),
            Theme::Records => Value::object(vec![
                ("id".into(), Value::number(self.small_number())),
                ("name".into(), Value::String(self.word())),
            ]),
            Theme::Mixed => self.anything(depth),
        }
    }

    pub(super) fn anything(&mut self, depth: u32) -> Value {
        static RARE: [Type; 9] = [
            Type::BigInt,
            Type::Symbol,
            Type::RegExp,
            Type::Error,
            Type::Date(Range { min: None, max: None }),
            Type::Set { element: ANY },
            Type::Map { key: ANY, value: ANY },
            Type::Promise { element: ANY },
            Type::Function { parameters: Vec::new(), returns: ANY },
        ];
        self.budget = self.budget.saturating_sub(1);
        match self.rng.u32(..if self.is_spent(depth) { 11 } else { 24 }) {
            0..2 => UNDEFINED,
            2..4 => Value::Null,
            4 => Value::Bool(self.rng.bool()),
            5..8 => Value::number(self.number()),
            8..11 => Value::String(self.string()),
            11..14 => Value::Array(self.list(ANY, depth + 1)),
            14..17 => Value::object(self.entries(ANY, depth + 1)),
            17 => self.bytes("Uint8Array"),
            18..20 => {
                // Something of the project's own, for `instanceof` and its like.
                let api = &self.catalog.apis[self.rng.usize(..self.catalog.apis.len())];
                let id = if self.rng.bool() { self.target.receiver.unwrap_or(api.returns) } else { api.returns };
                self.value(id, depth + 2)
            }
            _ => {
                let index = self.rng.usize(..RARE.len());
                self.of(&RARE[index], depth + 1)
            }
        }
    }

    fn entries(&mut self, element: TypeId, depth: u32) -> Vec<(String, Value)> {
        let mut fields: Vec<(String, Value)> = Vec::new();
        for _ in 0..self.length(element, depth).min(4) {
            let key = self.key();
            if fields.iter().all(|(known, _)| *known != key) {
                fields.push((key, self.value(element, depth + 1)));
            }
        }
        fields
    }

    fn object(&mut self, id: TypeId, object: &'a ObjectType, depth: u32) -> Value {
        let catalog = self.catalog;
        let spent = self.is_spent(depth);
        self.budget = self.budget.saturating_sub(1);
        if !spent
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
        let Some(maker) = maker else {
            let mut fields = object.index.map_or(Vec::new(), |element| self.entries(element, depth));
            fields.retain(|(key, _)| object.properties.iter().all(|slot| slot.name != *key));
            let eagerness = if spent { 0 } else { self.pick(&[15, 40, 80]) };
            for slot in &object.properties {
                if !slot.optional || (self.can_make(slot.r#type) && self.chance(eagerness)) {
                    fields.push((slot.name.clone(), self.fill(slot, depth + 1)));
                }
            }
            return Value::object(fields);
        };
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
        if steps.is_empty() { made.into() } else { Value::After { object: Box::new(made.into()), steps } }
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
